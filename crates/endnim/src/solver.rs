//! EndNim: a row of stacks, from either end of which a move takes boxes.

mod block;
mod grid;
mod intervals;
mod kernel;
mod lanes;
mod mark;
mod packed;
mod tables;

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{Extent, Ruleset};
use smallvec::{SmallVec, smallvec};

use super::row::Row;

pub use block::{Block, Layout};
pub use kernel::{Group, Kernel};
pub use lanes::Lanes;
pub use packed::PackedSolver;
pub use tables::{Tables, is_surely_within_limit};

/// EndNim under a rule `take`, for the search of sums.
pub struct RowRules(pub Take);

impl Ruleset for RowRules {
    type Part = Row;

    fn moves(&self, row: &Row) -> Vec<SmallVec<[Row; 2]>> {
        let parts =
            |option: Row| if option.stacks().is_empty() { smallvec![] } else { smallvec![option] };
        row.options(&self.0).into_iter().map(parts).collect()
    }

    fn extent(&self, rows: &[Row]) -> Extent {
        let followers =
            |row: &Row| 1.0 + tables::most_followers(row.stacks().iter().copied()) as f64;
        let most_moves =
            |row: &Row| 2.0 * f64::from(row.stacks().iter().copied().max().unwrap_or(0));
        let moves = rows.iter().map(|row| followers(row) * most_moves(row)).sum();
        Extent { positions: rows.iter().map(followers).product(), moves, most_parts: rows.len() }
    }
}
