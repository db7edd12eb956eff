//! Arithmetic that can be decided: first-order formulas over the natural numbers with addition, and
//! either the bit operators or `golden_floor`.

pub mod automata;
mod formula;
pub mod mona;
pub mod plain;
#[cfg(test)]
mod tests;

pub use formula::{Base, BitOp, Formula, Node, Terms, Undecided, Var};
