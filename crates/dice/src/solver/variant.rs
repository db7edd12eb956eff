//! The chances of one set under a variant, at every pile solved so far.
//!
//! The first rows are kept. Later ones are replayed on demand, since keeping all of them to the
//! largest horizon would take gigabytes.

mod turn;
mod window;

use self::turn::Chooser;
use self::window::Window;
use super::{Chance, Rack};
use crate::variants::Variant;

/// Rows are kept until they have this many limbs in all.
const KEPT_LIMBS: usize = 1 << 20;
/// After that, a replay can start again from every so many times the largest face.
const CHECKPOINT_FACES: usize = 64;

/// Every method takes the rack that it was started with.
#[derive(Clone, Debug, Default)]
pub struct VariantChances {
    variant: Variant,
    chooser: Chooser,
    front: Window,
    kept: Vec<u64>,
    /// Entry `i` is where the row of pile `i` ends in `kept`.
    ends: Vec<usize>,
    checkpoints: Vec<Window>,
    replay: Option<Window>,
}

impl VariantChances {
    pub fn restart(&mut self, rack: &Rack, variant: Variant) {
        let columns = 0..=variant.last_column();
        self.front.restart(rack.largest_face(), columns.map(|column| variant.wins_at_end(column)));
        self.variant = variant;
        self.kept.clear();
        self.ends.clear();
        self.ends.push(0);
        self.checkpoints.clear();
        self.replay = None;
    }

    /// Solves one more pile, and gives the dice that attain p there.
    pub fn solve_next(&mut self, rack: &Rack) -> &[u32] {
        let best = self.chooser.advance(&mut self.front, rack, self.variant);
        let pile = self.front.pile();
        if self.kept.len() < KEPT_LIMBS {
            self.kept.extend_from_slice(self.front.row(pile).unwrap_or_default());
            self.ends.push(self.kept.len());
        } else if (pile - self.ends.len()).is_multiple_of(CHECKPOINT_FACES * rack.largest_face()) {
            self.checkpoints.push(self.front.clone());
        }
        best
    }

    /// The chance of the player so many places after the mover, at a solved pile or one below 1.
    pub fn seat<N: Chance>(&mut self, rack: &Rack, seat: usize, pile: i64) -> N {
        let is_last = seat + 1 == self.variant.players as usize;
        self.chance(rack, if is_last { self.variant.last_column() } else { seat }, pile)
    }

    /// The chance of a player whose first roll has left this pile.
    pub fn landing<N: Chance>(&mut self, rack: &Rack, pile: i64) -> N {
        self.chance(rack, self.variant.landing_column(), pile)
    }

    fn chance<N: Chance>(&mut self, rack: &Rack, column: usize, pile: i64) -> N {
        if pile < 1 {
            return N::certain(self.variant.wins_at_end(column));
        }
        let numbers = self.variant.last_column() + 2;
        let row = self.row(rack, pile as usize);
        let width = row.len() / numbers;
        N::quotient(&row[column * width..][..width], &row[row.len() - width..])
    }

    fn row(&mut self, rack: &Rack, pile: usize) -> &[u64] {
        if let Some(&end) = self.ends.get(pile) {
            return &self.kept[self.ends[pile - 1]..end];
        }
        if let Some(row) = self.front.row(pile) {
            return row;
        }
        let passed = self.checkpoints.partition_point(|window| window.pile() <= pile);
        let checkpoint = &self.checkpoints[passed - 1];
        let usable = self.replay.take().filter(|replay| {
            replay.row(pile).is_some() || (checkpoint.pile()..pile).contains(&replay.pile())
        });
        let replay = self.replay.insert(usable.unwrap_or_else(|| checkpoint.clone()));
        while replay.pile() < pile {
            self.chooser.advance(replay, rack, self.variant);
        }
        replay.row(pile).expect("the replay has reached the pile")
    }
}
