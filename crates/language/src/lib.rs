//! The claim language: a typed, exact subset of Python's expressions. It knows no game; a
//! vocabulary is data.
//!
//! Text goes through `lexer` and `syntax` to a tree, and through `check` to a typed `program`.
//! What that means is said by `eval`, `loops` and `stream`, the plain interpreter, with
//! `operators` and `functions`. The rest of evaluation is only for speed, and is tested against it:
//! `lower` gives nodes the forms in `fast`, and `batch` evaluates many like objects at once.

mod batch;
mod check;
mod compose;
mod eval;
mod extent;
mod fast;
mod functions;
mod lexer;
mod loops;
mod lower;
mod operators;
mod print;
mod program;
mod python;
#[cfg(test)]
mod random;
mod recurrence;
mod signatures;
mod stream;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;
mod traps;
mod types;
mod value;
mod vocabulary;

pub use self::print::{literal, tidy};
pub use batch::{Batch, Cells, Column, ColumnCall, Obstacle, Packed, Wide};
pub use check::{Compiler, Given};
pub use compose::Input;
pub use eval::Evaluator;
pub use functions::{FUNCTIONS, Tail, periodic_tail, significant};
pub use gainsay_math::fault::{Atom, Eval, Fault, NoValue, Reason, Span};
pub use lexer::texts_in;
pub use operators::{Arithmetic, Comparison};
pub use program::{Node, Program};
pub use syntax::{Clause, Expr, Form, parse};
pub use trace::Trace;
pub use traps::{TrapFinder, Warning};
pub use types::{Type, TypeName};
pub use value::{Brackets, Truth, Value, refill};
pub use vocabulary::{Entry, NamedTypes, Offers, Reads, Shortcuts, Sort, Trap, Word, World};

/// A mistake in an expression, found before anything runs.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// The name that means nothing here, so that the caller can say where it does.
    unknown_name: Option<Box<str>>,
}

impl Mistake {
    fn new(span: Span, message: impl Into<String>) -> Mistake {
        Mistake { span, message: message.into(), help: None, unknown_name: None }
    }

    fn unknown_name(span: Span, name: &str) -> Mistake {
        let mistake = Mistake::new(span, format!("unknown name `{name}`"));
        Mistake { unknown_name: Some(name.into()), ..mistake }
    }

    pub fn is_unknown_name(&self, name: &str) -> bool {
        self.unknown_name.as_deref() == Some(name)
    }

    fn help(self, help: impl Into<String>) -> Mistake {
        Mistake { help: Some(help.into()), ..self }
    }
}

/// "did you mean `x`?" for the known name nearest to a wrong one, if any is near.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let distance = |name: &'a str| (strsim::osa_distance(&wrong, &name.to_lowercase()), name);
    let (distance, name) = known.into_iter().map(distance).min()?;
    (distance <= wrong.len().div_ceil(3) && distance < name.len())
        .then(|| format!("did you mean `{name}`?"))
}
