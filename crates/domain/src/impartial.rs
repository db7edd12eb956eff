//! What impartial games share: their words, sheets and plain solver, and the rule `take`.

pub mod plain;
pub mod take;
pub mod words;

pub use self::take::Take;
