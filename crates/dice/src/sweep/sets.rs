//! Dice sets one at a time.

use std::ops::Range;

use anyhow::Result;
use gainsay_domain::worker::halves;
use gainsay_domain::{Item, Sink, Visit};
use gainsay_language::NoValue;
use gainsay_math::exact::rough_binomial;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{DiceSpace, DiceTask, DiceWorker};
use crate::pool::Pool;
use crate::set::{self, DiceSet, Die};
use crate::solver::Family;

/// The sets that have the chosen dice, then one from `next`, then any later ones. Dice are numbered
/// as in `Pool::largest_first`, so a set has the right size exactly when its first die is early
/// enough.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sets {
    pub size: u32,
    candidates: u32,
    /// How many dice a set has in all.
    dice: Range<u32>,
    chosen: Vec<u32>,
    next: Range<u32>,
}

impl Sets {
    pub fn all(size: u32, dice: Range<u32>, pool: &Pool) -> Sets {
        let candidates = pool.rack.len() as u32;
        Sets { size, candidates, dice, chosen: Vec::new(), next: 0..pool.with_largest as u32 }
    }

    /// The same sets, if there are any and the pool is small enough.
    pub fn family(&self, pool: &Pool) -> Option<Family> {
        if pool.rack.len() > Family::MOST_DICE {
            return None;
        }
        let bit = |die: u32| 1u128 << pool.largest_first[die as usize];
        let family = Family {
            required: self.chosen.iter().copied().map(bit).sum(),
            free: (self.next.start..self.candidates).map(bit).sum(),
            one_of: self.next.clone().map(bit).sum(),
            fewest: self.dice.start,
            most: self.dice.end - 1,
        };
        family.tightened()
    }

    /// How many dice are still to choose after the next.
    fn later(&self) -> u32 {
        self.dice.end - 2 - self.chosen.len() as u32
    }

    pub fn weight(&self) -> f64 {
        let typical = self.next.start.midpoint(self.next.end.saturating_sub(1));
        let after_next =
            rough_binomial((self.candidates - typical - 1).into(), self.later().into()).max(1.0);
        self.next.len() as f64 * after_next * self.dice.len() as f64
    }

    fn halves(&self) -> impl Iterator<Item = DiceTask> {
        halves(self.next.clone()).map(|next| DiceTask::Sets(Sets { next, ..self.clone() }))
    }

    pub fn divide(mut self, rest: &mut Vec<DiceTask>) -> Option<Sets> {
        if self.dice.len() > 1 {
            let halves = halves(self.dice.clone()).map(|dice| Sets { dice, ..self.clone() });
            rest.extend(halves.map(DiceTask::Sets));
            return None;
        }
        self.next.end = self.next.end.min(self.candidates - self.later());
        if self.next.len() != 1 {
            rest.extend(self.halves());
        } else if self.later() > 0 {
            self.chosen.push(self.next.start);
            rest.push(DiceTask::Sets(Sets { next: self.next.end..self.candidates, ..self }));
        } else {
            return Some(self);
        }
        None
    }
}

impl DiceWorker {
    pub fn explore_sets(&mut self, mut sets: Sets, sink: &mut Sink, rest: &mut Vec<DiceTask>) {
        let key_start = [sets.size, sets.dice.start];
        if sink.is_past_error(&key_start) {
            return;
        }
        let (claim, evaluator) = (&*self.space.claim, &mut self.evaluator);
        if sets.later() > 0 {
            sets.divide(rest);
            return;
        }
        let order = &evaluator.world.pool.largest_first;
        let mut chosen: SmallVec<[u32; 16]> =
            sets.chosen.iter().map(|&die| order[die as usize]).collect();
        chosen.sort_unstable();
        let mut judged = 0u32;
        while let Some(last) = sets.next.next() {
            let world = evaluator.change();
            let last = world.pool.largest_first[last as usize];
            let (before, after) = chosen.split_at(chosen.partition_point(|&die| die < last));
            world.enter_set(before.iter().chain([&last]).chain(after).copied());
            if sink.has_error() && sink.is_past_error(&set::key(sets.size, world.rack.iter())) {
                continue;
            }
            let result = claim.outcome(evaluator).and_then(|outcome| {
                let proved = evaluator.world.proofs.used;
                claim.judgement(evaluator, outcome, proved)
            });
            let identify = || DiceSet::of(evaluator.world.rack.iter()).identify();
            sink.record(claim, key_start, result.map_err(NoValue::fault), identify);
            // Reading the clock costs as much as part of a set, so it is read less often as the
            // sets prove quick.
            judged += 1;
            if (judged.is_power_of_two() || judged.is_multiple_of(32)) && sink.is_due()
                || sink.is_overdue()
            {
                return rest.extend(sets.halves());
            }
        }
    }
}

/// By size, by number of dice, and then die by die.
pub fn in_order(space: &DiceSpace, visit: &mut Visit) -> Result<()> {
    for size in (1..=space.max_face).filter(|&size| space.sets_of(size) != Some(0)) {
        let pool = Pool::of_size(size, space.shape);
        let dice = pool.rack.iter().map(|faces| Die::new(faces.to_vec()).to_string()).collect_vec();
        let with_largest = &pool.largest_first[..pool.with_largest];
        let all = (0..dice.len() as u32).collect_vec();
        for count in space.dice.0..=space.dice.1.min(dice.len() as u32) {
            for chosen in (0..dice.len() as u32 - 1).combinations(count as usize - 1) {
                let has_size = chosen.iter().any(|die| with_largest.binary_search(die).is_ok());
                let possible = if has_size { &all[..] } else { with_largest };
                let later = possible.partition_point(|die| Some(die) <= chosen.last());
                let start = chosen.iter().flat_map(|&die| [&dice[die as usize], ","]).join("");
                for &last in &possible[later..] {
                    let text = format!("{{{start}{}}}", dice[last as usize]);
                    visit(Item::Normal { size, text: &text })?;
                }
            }
        }
    }
    Ok(())
}
