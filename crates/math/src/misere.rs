//! Genus, tameness, sums and quotients of any impartial ruleset.

mod class;
pub mod quotient;
mod search;
pub mod spelling;
mod tame;
pub mod walk;

pub use self::tame::TameSum;

pub use class::{Class, ClassId, Classes, Reach};
pub use search::{Extent, Ruleset, Search, shrinking_numbers};

use crate::fault::Fault;
use crate::limits;

/// The least number that is not among these.
pub fn mex(values: impl Iterator<Item = u64>) -> u32 {
    let values: Vec<u64> = values.collect();
    let mut is_taken = vec![false; values.len()];
    for &value in values.iter().filter(|&&value| value < values.len() as u64) {
        is_taken[value as usize] = true;
    }
    is_taken.iter().take_while(|&&is_taken| is_taken).count() as u32
}

#[derive(Debug, thiserror::Error)]
#[error("{}", Fault::past(limits::STATES, "states searched for one value"))]
pub struct TooManyStates;

impl From<TooManyStates> for Fault {
    fn from(cause: TooManyStates) -> Fault {
        Fault::limit(cause.to_string())
    }
}
