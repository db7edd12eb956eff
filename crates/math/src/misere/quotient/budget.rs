//! The limits of a search. Many quotients are infinite, so everything that can grow has one.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::limits::grouped;

pub const MAX_ELEMENTS: usize = 10_000;
pub const MAX_POSITIONS: usize = 2_000_000;
pub const MAX_MOVES: usize = 20_000_000;
/// Elements times generators of a proposal before it is reduced.
pub const MAX_PRODUCTS: usize = 10_000_000;
pub const MAX_KEPT_SUMS: usize = 200_000;
/// Proposals for one new position.
pub const MAX_PROPOSALS: usize = 1_000;

/// Why a search ended without a verified quotient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("the time limit was reached")]
    Time,
    #[error("a proposed monoid passed the limit of {} elements", grouped(MAX_ELEMENTS))]
    Elements,
    #[error("the game passed the limit of {} positions", grouped(MAX_POSITIONS))]
    Positions,
    #[error("the game passed the limit of {} moves", grouped(MAX_MOVES))]
    Moves,
    #[error("a proposed monoid passed the limit of {} stored products", grouped(MAX_PRODUCTS))]
    Products,
    #[error("the verifier passed the limit of {} kept sums", grouped(MAX_KEPT_SUMS))]
    KeptSums,
    #[error("one position passed the limit of {} proposals", grouped(MAX_PROPOSALS))]
    Proposals,
}

/// The time or the steps that a search may take. The default has no end.
#[derive(Default)]
pub struct Budget {
    deadline: Option<Instant>,
    steps_left: Option<Cell<u64>>,
}

impl Budget {
    pub fn starting_now(time_limit: Option<Duration>) -> Budget {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Budget { deadline, steps_left: None }
    }

    /// Unlike a time, it ends a search at the same place on every machine.
    pub fn of_steps(steps: u64) -> Budget {
        Budget { deadline: None, steps_left: Some(Cell::new(steps)) }
    }

    /// Counts one step.
    pub fn check(&self) -> Result<(), Limit> {
        if let Some(left) = &self.steps_left {
            left.set(left.get().checked_sub(1).ok_or(Limit::Time)?);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Limit::Time),
            _ => Ok(()),
        }
    }
}
