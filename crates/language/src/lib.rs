//! The claim language: a typed, exact subset of Python's expressions. It knows no game; a
//! vocabulary is data.
//!
//! Text goes through `lexer` and `parser` to a `syntax` tree, and through `check` to a typed
//! `program`. Back ends read that program, and it knows none of them:
//!
//! - `plain`, the plain interpreter, is the meaning of the language.
//! - `fast` hooks quicker forms into it, and `batch` evaluates many like objects at once. They are
//!   only for speed, are tested against it, and leave to it whatever they have no form for.
//! - `partial` reads a claim on an object that is known only in part, for proofs.
//! - `trace` tells why a value is what it is, and `traps` finds what is legal but seldom meant.
//!
//! A game declares its [`Word`]s, and gives them values in a [`World`]:
//!
//! ```
//! use gainsay_language::*;
//!
//! struct Heap(u32);
//!
//! impl World for Heap {
//!     fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
//!         (WORDS[word].code)(self, arguments)
//!     }
//!
//!     fn subject(&mut self) -> Value {
//!         Value::integer(self.0)
//!     }
//! }
//!
//! const WORDS: [Entry<Heap>; 1] =
//!     [Entry::new(("n", &[], Sort::Whole), Reads::Object, "", |heap, _| Ok(heap.subject()))];
//!
//! let mut compiler = Compiler::new(vec![WORDS[0].word], Vec::new());
//! let total = compiler.expression("sum(k * k for k in range(n))").unwrap();
//! assert_eq!(total.type_, Type::Whole);
//!
//! let evaluator: &mut Evaluator = &mut Evaluator::new(&compiler.program, Heap(4));
//! assert_eq!(evaluator.value(&total).unwrap().spelled(Brackets::Square), "14");
//! ```

mod batch;
mod check;
mod choices;
mod columns;
mod compose;
mod extent;
mod fast;
mod functions;
mod lexer;
mod memory;
mod mistake;
mod operators;
mod parser;
pub mod partial;
mod plain;
mod print;
mod program;
mod python;
#[cfg(test)]
mod random;
pub mod symbolic;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;
mod traps;
mod types;
mod value;
mod vocabulary;
mod weights;
mod world;

pub use self::print::{literal, tidy};
pub use batch::{Batch, Obstacle};
pub use check::{Compiler, Given};
pub use choices::{Choices, Grain, Shape, Tape};
pub use columns::{Cells, Column, ColumnCall, Packed, Wide};
pub use compose::Input;
pub use functions::{Function, Tail, periodic_tail, significant};
pub use gainsay_math::fault::{Atom, Eval, Fault, NoValue, Reason, Span};
pub use lexer::texts_in;
pub use mistake::{Mistake, suggestion};
pub use operators::{Arithmetic, Comparison};
pub use parser::parse;
pub use plain::{Edge, Evaluator};
pub use program::{Leeway, Node, Program};
pub use syntax::{Clause, Expr, Form};
pub use trace::Trace;
pub use traps::{TrapFinder, Warning};
pub use types::{Type, TypeName};
pub use value::{Brackets, Truth, Value, refill};
pub use vocabulary::{Entry, NamedTypes, Offers, Reads, Sort, Trap, Word};
pub use weights::weighted_faces;
pub use world::{Shortcuts, World};
