//! Runs sweeps on every core, and keeps their progress safe. It knows no game.
//!
//! A task is a piece of a sweep. A worker runs one for a moment and hands back totals and what is
//! left, as new tasks. So at any instant a sweep is its totals and its open tasks, and a snapshot
//! of those resumes it exactly.
//!
//! Sweeps whose spaces name the same *pass* can share the work. When one has its turn, those that
//! have the very same task *ride* along: each gets its own totals and the same remainder, which
//! keeps them in step. Nothing else ties them together.

mod agenda;
mod board;
mod descriptions;
mod engine;
mod estimate;
mod fillings;
pub(crate) mod fingerprint;
mod job;
mod merge;
mod pace;
mod shard;
mod snapshot;
mod standing;
mod tallies;
mod turn;

pub(crate) use engine::Engine;
pub use job::{Glance, Job, Plan};
pub use merge::{Merged, merge};
pub use shard::Shard;
pub use snapshot::{Snapshot, Worth};

/// For tests, which take the turns of a sweep by hand.
pub mod parts {
    pub use super::board::Board;
    pub use super::pace::Cost;
    pub use super::shard::Cut;
    pub use super::tallies::TallyLimits;
    pub use super::turn::{Done, Workers};
}
