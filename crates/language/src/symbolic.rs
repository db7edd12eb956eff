//! The symbolic back end: what an expression is for every input of one shape at once.
//!
//! An [`Unfolder`] runs the typed program on variables. Loops of known length are unrolled, and
//! what is left is [`Term`]s over whole numbers, within loops and guards. So
//! `[[x, b] for x in range(a) if x != b]` becomes one [`Run`], whose structure a solver can read,
//! and which a [`Nest`] lists many items at a time. A [`Translator`] makes formulas of terms, for
//! proofs.
//!
//! Terms never fail. Where the plain interpreter might, the unfolder notes a *hazard*, and what it
//! gives is right only for inputs that reach none. A limit on items or bits is no hazard: past one, a
//! kernel gives the true value or an [`Overflow`].

mod functions;
mod kernel;
mod nest;
mod operators;
mod scope;
mod term;
#[cfg(test)]
mod tests;
mod translator;
mod unfold;
mod value;

pub use self::kernel::{Kernel, Overflow};
pub use self::nest::Nest;
pub use self::scope::{Scope, Step};
pub(crate) use self::term::common_divisor;
pub use self::term::{Linear, Operation, Term, TermKind, Terms};
pub use self::translator::Translator;
pub use self::unfold::keys::{Codes, Keys};
pub use self::unfold::{Call, Unfit, Unfolder, Words};
pub use self::value::{Run, Symbolic};
