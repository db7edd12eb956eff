//! The recurrences of the variants: one pile's chances from those of the piles below.
//!
//! With many players, column `i` is the chance of the player `i` places after the mover. With two,
//! it is the mover's chance after `i` rolls of a turn. Either way the first column is p, and the
//! last belongs to the player whose turn has just ended.

use std::cmp::Ordering;

use super::window::{SLACK, Window};
use crate::set::Play;
use crate::solver::Rack;
use crate::variants::Variant;

impl Variant {
    pub(super) fn last_column(self) -> usize {
        self.max_rolls.max(self.players - 1) as usize
    }

    /// The mover's chance on the pile that the first roll leaves.
    pub(super) fn landing_column(self) -> usize {
        self.players as usize - 1
    }

    /// Whether a column's player has won, or not lost, once the pile is empty.
    pub(super) fn wins_at_end(self, column: usize) -> bool {
        (column >= self.landing_column()) == (self.play == Play::Normal)
    }
}

/// Chooses dice. It holds only storage.
#[derive(Clone, Debug, Default)]
pub struct Chooser {
    scores: Vec<u64>,
    ranked: Vec<u64>,
    chosen: Vec<u32>,
}

impl Chooser {
    /// Moves the window on one pile, and gives the dice that attain p there.
    pub fn advance(&mut self, window: &mut Window, rack: &Rack, variant: Variant) -> &[u32] {
        let blocked = (variant.blocks as usize).min(rack.len() - 1);
        let last = variant.last_column();
        window.open_row();
        for rolls in 1..variant.max_rolls as usize {
            let faces = self.choose(window, rack, rolls + 1, blocked);
            window.set_mean(rolls, faces, rolls + 1);
        }
        let faces = self.choose(window, rack, variant.landing_column(), blocked);
        window.set_mean(0, faces, variant.landing_column());
        if variant.players == 2 {
            window.set_complement(last, 0);
        } else {
            (1..=last).for_each(|seat| window.set_mean(seat, faces, seat - 1));
        }
        // After these rolls the mover may stop.
        for rolls in variant.min_rolls..variant.max_rolls {
            window.raise(rolls as usize, last);
        }
        &self.chosen
    }

    /// Finds the dice whose mean of a column is the greatest once the `blocked` best are gone, and
    /// gives the faces of the first.
    #[inline]
    fn choose<'a>(
        &mut self,
        window: &Window,
        rack: &'a Rack,
        column: usize,
        blocked: usize,
    ) -> &'a [u32] {
        self.scores.clear();
        self.scores.extend(rack.iter().map(|faces| window.score(faces, column)));
        // The mean that is sought lies within the slack of this score.
        let pivot = if blocked == 0 {
            self.scores.iter().fold(0, |most, &score| most.max(score))
        } else {
            self.ranked.clone_from(&self.scores);
            *self.ranked.select_nth_unstable(rack.len() - 1 - blocked).1
        };
        self.chosen.resize(rack.len(), 0);
        let mut close = 0;
        let mut better = 0;
        // Which die leads cannot be predicted, so this loop has no branch on it.
        for (die, &score) in self.scores.iter().enumerate() {
            self.chosen[close] = die as u32;
            close += usize::from(score.abs_diff(pivot) < SLACK);
            better += usize::from(score >= pivot + SLACK);
        }
        self.chosen.truncate(close);
        if close > 1 {
            self.keep_rank(window, rack, column, blocked - better);
        }
        rack.die(self.chosen[0] as usize)
    }

    /// Of some close dice, keeps those that tie with the one at this rank, counted from the best.
    #[inline(never)]
    fn keep_rank(&mut self, window: &Window, rack: &Rack, column: usize, rank: usize) {
        let order = |left: u32, right: u32| match left == right {
            true => Ordering::Equal,
            false => window.compare(rack.die(right as usize), rack.die(left as usize), column),
        };
        let pivot = *self.chosen.select_nth_unstable_by(rank, |&a, &b| order(a, b)).1;
        self.chosen.retain(|&die| order(die, pivot).is_eq());
        self.chosen.sort_unstable();
    }
}
