//! From any options to the canonical form: the simplicity theorem, and else the removal of
//! dominated options and the bypassing of reversible ones.

use std::ops::Bound;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::DRAFT;
use super::store::{Store, best_stop};
use super::{Closed, Form, Game, LEFT, RIGHT, Shape, Side, numbers};
use crate::exact::Number;
use crate::fault::Eval;

impl Store {
    pub fn reduced(&mut self, mut options: [Vec<Game>; 2]) -> Eval<Game> {
        for side in &mut options {
            side.sort_unstable_by_key(Game::place);
            side.dedup();
        }
        // No nimber dominates another, so a large one would cost the square of its options.
        if let Some(closed) = Closed::by_mex_rule(&options) {
            return self.closed(closed);
        }
        let [left, right] = options;
        let options = [self.undominated(LEFT, left)?, self.undominated(RIGHT, right)?];
        if let Some(number) = self.number_between(&options)? {
            return self.closed(number.into());
        }
        if let Some(closed) = Closed::with_options(&options) {
            return self.closed(closed);
        }
        let shape = Shape::Braced(options.each_ref().map(|side| side[..].into()));
        let draft = Game(Rc::new(Form::new(shape, DRAFT)?));
        self.draft_comparisons = FxHashMap::default();
        let [left, right] = options;
        let options = [self.bypassed(LEFT, left, &draft)?, self.bypassed(RIGHT, right, &draft)?];
        match Closed::with_options(&options) {
            Some(closed) => self.closed(closed),
            None => self.braced(options),
        }
    }

    fn undominated(&mut self, side: Side, options: Vec<Game>) -> Eval<Vec<Game>> {
        let mut best = Vec::with_capacity(options.len());
        for option in options {
            if self.any_is_as_good(side, &best, &option)? {
                continue;
            }
            for place in (0..best.len()).rev() {
                if self.is_as_good(side, &option, &best[place])? {
                    best.swap_remove(place);
                }
            }
            best.push(option);
        }
        Ok(best)
    }

    /// The simplest number that no player has an option as good as. The game equals it, and is no
    /// number if there is none.
    fn number_between(&mut self, options: &[Vec<Game>; 2]) -> Eval<Option<Number>> {
        let stops = [LEFT, RIGHT].map(|side| best_stop(&options[side], side));
        if matches!(stops, [Some(left), Some(right)] if left > right) {
            return Ok(None);
        }
        let mut bounds = [Bound::Unbounded; 2];
        for side in [LEFT, RIGHT] {
            let Some(stop) = stops[side] else { continue };
            let number = self.closed(stop.clone().into())?;
            let is_reached = self.any_is_as_good(side, &options[side], &number)?;
            bounds[side] = if is_reached { Bound::Excluded(stop) } else { Bound::Included(stop) };
        }
        Ok(numbers::simplest(bounds[LEFT], bounds[RIGHT]))
    }

    /// A player's undominated options of `game`, with each reversible one replaced.
    fn bypassed(&mut self, side: Side, mut pending: Vec<Game>, game: &Game) -> Eval<Vec<Game>> {
        let mut kept = Vec::with_capacity(pending.len());
        let mut replacements = FxHashSet::default();
        while let Some(option) = pending.pop() {
            let Some(reply) = self.reversing_reply(side, &option, game)? else {
                kept.push(option);
                continue;
            };
            let next = self.options(&reply, side)?;
            self.take_steps(next.len())?;
            pending.extend(next.iter().filter(|next| replacements.insert(next.place())).cloned());
        }
        if replacements.is_empty() { Ok(kept) } else { self.undominated(side, kept) }
    }

    /// An answer to a player's option that leaves the opponent at least as well off as in `game`.
    fn reversing_reply(&mut self, side: Side, option: &Game, game: &Game) -> Eval<Option<Game>> {
        for reply in self.options(option, 1 - side)?.iter() {
            if self.is_as_good(1 - side, reply, game)? {
                return Ok(Some(reply.clone()));
            }
        }
        Ok(None)
    }
}
