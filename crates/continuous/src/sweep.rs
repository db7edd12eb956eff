//! All sets of intervals within bounds.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::worker::{Task, Worker, halves};
use gainsay_domain::{AnyWorker, InvalidSettings, Item, Settings, Sink, Space, StoredTask, Visit};
use gainsay_language::Evaluator;
use gainsay_math::exact::{binomial, rough_binomial};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::set::{DiceSet, Die};
use crate::settings::{MAX_DICE, MAX_FACE, MIN_DICE};
use crate::world::IntervalWorld;

/// How many have no end past `size`.
fn intervals(size: u32) -> u32 {
    size * (size + 1) / 2
}

pub struct IntervalSpace {
    settings: Settings,
    claim: Arc<Claim>,
    largest: u32,
    counts: RangeInclusive<u32>,
}

impl IntervalSpace {
    pub fn new(settings: &Settings, claim: &Arc<Claim>) -> Result<IntervalSpace, InvalidSettings> {
        let largest = settings.required(&MAX_FACE)?;
        let (fewest, most) =
            settings.range(&MIN_DICE, &MAX_DICE, intervals(largest).min(limits::DICE))?;
        let (settings, claim) = (settings.clone(), claim.clone());
        Ok(IntervalSpace { settings, claim, largest, counts: fewest..=most })
    }

    /// Each size from this one on, with the numbers of dice that it can have.
    fn shapes(&self, from_size: u32) -> impl Iterator<Item = (u32, Range<u32>)> {
        let counts = |size| *self.counts.start()..intervals(size).min(*self.counts.end()) + 1;
        let shapes = (from_size..=self.largest).map(move |size| (size, counts(size)));
        shapes.filter(|(_, counts)| !counts.is_empty())
    }
}

impl Space for IntervalSpace {
    fn largest_size(&self) -> u32 {
        self.largest
    }

    fn objects(&self) -> Option<u128> {
        let sets = |count: u32| binomial(intervals(self.largest).into(), count.into());
        self.counts.clone().try_fold(0u128, |sum, count| sum.checked_add(sets(count)?))
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let task = |(size, counts)| StoredTask::new(&Sets::after(size, Vec::new(), counts));
        self.shapes(from_size).map(task).collect()
    }

    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        self.shapes(0).try_for_each(|(size, counts)| {
            let sets = counts.flat_map(|count| Die::up_to(size).combinations(count as usize));
            sets.map(DiceSet::new)
                .filter(|set| set.largest_face() == size)
                .try_for_each(|set| visit(Item::Normal { size, text: &set.to_string() }))
        })
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        let world = IntervalWorld::new(&self.settings);
        let evaluator = self.settings.method.evaluator(&self.claim.program, world);
        Box::new(IntervalWorker { claim: self.claim.clone(), evaluator })
    }
}

/// The sets of one size that begin with the dice `chosen`, and have `left` more, of which the first
/// is among `next`. A die is its place in `Die::up_to(size)`.
#[derive(Clone, Serialize, Deserialize)]
struct Sets {
    size: u32,
    chosen: Vec<u32>,
    left: Range<u32>,
    next: Range<u32>,
}

impl Sets {
    fn after(size: u32, chosen: Vec<u32>, left: Range<u32>) -> Sets {
        let next = chosen.last().map_or(0, |last| last + 1)..intervals(size) - left.start + 1;
        Sets { size, chosen, left, next }
    }

    /// The chosen dice and the first that may come next.
    fn beginning(&self) -> DiceSet {
        let places = self.chosen.iter().chain([&self.next.start]);
        let die = |&place: &u32| Die::up_to(self.size).nth(place as usize);
        DiceSet::new(places.filter_map(die).collect())
    }
}

impl Task for Sets {
    fn size(&self) -> u32 {
        self.size
    }
}

struct IntervalWorker {
    claim: Arc<Claim>,
    evaluator: Evaluator<IntervalWorld>,
}

impl Worker for IntervalWorker {
    type Task = Sets;

    fn explore(&mut self, task: Sets, sink: &mut Sink, rest: &mut Vec<Sets>) {
        let key_start = [task.size, task.chosen.len() as u32 + task.left.start];
        let least_key = || [&key_start, &task.beginning().identify().0[2..]].concat();
        if sink.has_error() && sink.is_past_error(&least_key()) {
            return;
        }
        let only = self.divide(task, rest).map(|only| only.beginning());
        let Some(set) = only.filter(|set| set.largest_face() == key_start[0]) else { return };
        self.evaluator.change().solver.load(set);
        let result = self.claim.judge(&mut self.evaluator);
        sink.record(&self.claim, key_start, result, || self.evaluator.world.solver.set.identify());
    }

    fn divide(&mut self, mut task: Sets, rest: &mut Vec<Sets>) -> Option<Sets> {
        if task.left.len() > 1 {
            rest.extend(halves(task.left).map(|left| Sets::after(task.size, Vec::new(), left)));
        } else if task.next.len() > 1 {
            rest.extend(halves(task.next.clone()).map(|next| Sets { next, ..task.clone() }));
        } else if task.left.start > 1 {
            task.chosen.push(task.next.start);
            rest.push(Sets::after(task.size, task.chosen, task.left.start - 1..task.left.start));
        } else {
            return Some(task);
        }
        None
    }

    fn weight(&self, task: &Sets) -> f64 {
        let later = intervals(task.size) - task.next.start - 1;
        let endings = task.left.clone().map(|left| rough_binomial(later.into(), (left - 1).into()));
        task.next.len() as f64 * endings.sum::<f64>()
    }
}
