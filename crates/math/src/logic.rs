//! Arithmetic that can be decided: first-order formulas over the natural numbers with addition, and
//! either the bit operators or `golden_floor`.

pub mod automata;
mod formula;
pub mod mona;

pub use formula::{Base, BitOp, Formula, Node, Terms, Undecided, Var};
