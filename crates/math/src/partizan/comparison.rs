//! The partial order of games.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::store::{Pair, Store};
use super::{Game, LEFT, RIGHT, Side};
use crate::fault::Eval;

/// The place of the game that is being reduced, which is not in the store.
pub const DRAFT: u32 = u32::MAX;
/// A table of comparisons starts afresh at this length, which keeps it within 2^21 slots.
const MOST_REMEMBERED: usize = 1_800_000;

impl Store {
    pub fn compare(&mut self, one: &Game, other: &Game) -> Eval<Option<Ordering>> {
        Ok(if one == other {
            Some(Ordering::Equal)
        } else if self.is_at_most(one, other)? {
            Some(Ordering::Less)
        } else {
            self.is_at_most(other, one)?.then_some(Ordering::Greater)
        })
    }

    /// Whether a player likes `one` at least as much as `other`.
    #[inline]
    pub fn is_as_good(&mut self, side: Side, one: &Game, other: &Game) -> Eval<bool> {
        if side == LEFT { self.is_at_most(other, one) } else { self.is_at_most(one, other) }
    }

    #[inline]
    fn is_at_most(&mut self, low: &Game, high: &Game) -> Eval<bool> {
        self.take_steps(1)?;
        let lows = low.0.rounded_stops;
        let highs = high.0.rounded_stops;
        if lows[LEFT] > highs[LEFT] || lows[RIGHT] > highs[RIGHT] {
            return Ok(false);
        }
        if lows[LEFT] < highs[RIGHT] || low == high {
            return Ok(true);
        }
        if let (Some(low), Some(high)) = (low.as_closed(), high.as_closed()) {
            return Ok(low.is_at_most(high));
        }
        let pair = (low.place(), high.place());
        if let Some(&answer) = self.table_for(pair).get(&pair) {
            return Ok(answer);
        }
        let answer = self.deeper(|store| {
            Ok(!store.has_good_move(LEFT, low, high)? && !store.has_good_move(RIGHT, high, low)?)
        })?;
        let table = self.table_for(pair);
        if table.len() == MOST_REMEMBERED {
            table.clear();
        }
        table.insert(pair, answer);
        Ok(answer)
    }

    /// Whether a player has an option of `game` that is as good as `target`. They are not both
    /// numbers, so by the number avoidance theorem a move in a number need not be tried.
    fn has_good_move(&mut self, side: Side, game: &Game, target: &Game) -> Eval<bool> {
        if game.as_number().is_some() {
            return Ok(false);
        }
        let options = self.options(game, side)?;
        self.any_is_as_good(side, &options, target)
    }

    pub fn any_is_as_good(&mut self, side: Side, games: &[Game], target: &Game) -> Eval<bool> {
        for game in games {
            if self.is_as_good(side, game, target)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn table_for(&mut self, (low, high): Pair) -> &mut FxHashMap<Pair, bool> {
        if low.max(high) == DRAFT { &mut self.draft_comparisons } else { &mut self.comparisons }
    }
}
