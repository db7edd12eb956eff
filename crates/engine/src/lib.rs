//! From a conjecture file to its results, for any game.

pub mod conjecture;
pub mod durable;
pub mod findings;
pub mod guess;
pub mod output;
pub mod run;
pub mod sweep;
pub mod table;
pub mod vacuity;
pub mod verify;
