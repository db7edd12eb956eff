//! A sweep's totals, and what they mean: which sizes are still needed, and what can be reported.

use std::sync::Arc;

use gainsay_domain::Cutoffs;
use gainsay_domain::totals::{List, Tallied, Totals};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Plan;
use super::descriptions::Shown;
use super::tallies::TallyLimits;
use crate::conjecture::Conjecture;
use crate::findings::Findings;

pub struct Standing {
    pub conjecture: Arc<Conjecture>,
    pub plan: Plan,
    /// How many objects within the bounds have been judged.
    pub visited: u128,
    pub totals: Totals,
    tally_limits: TallyLimits,
    /// The tally of one object with each value. A million sizes of one object each share these.
    lone_tallies: FxHashMap<Tallied, Arc<FxHashMap<Tallied, u128>>>,
}

impl Standing {
    pub fn new(conjecture: Arc<Conjecture>, plan: Plan) -> Standing {
        let totals = Totals::new(plan.keep);
        Standing {
            conjecture,
            plan,
            visited: 0,
            totals,
            tally_limits: TallyLimits::default(),
            lone_tallies: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, mut totals: Totals) {
        let largest = self.conjecture.space.largest_size();
        self.visited += totals.visited(largest);
        self.tally_limits.note_values(&totals);
        if self.plan.pools_sizes {
            totals.pool_sizes(largest);
        }
        for tally in totals.sizes.values_mut().flat_map(|totals| &mut totals.tallies) {
            if let Ok((value, 1)) = tally.iter().exactly_one() {
                let shared = self.lone_tallies.entry(value.clone());
                *tally = shared.or_insert_with(|| tally.clone()).clone();
            }
        }
        self.totals.merge(totals);
        self.tally_limits.note_lines(&self.totals);
    }

    pub fn cutoffs(&self) -> Cutoffs {
        let mut cutoffs = Cutoffs::of(&self.totals);
        // Tasks of generated objects hold every size, so `needed_below` cannot keep a tally small.
        if let Some(size) = self.tally_limits.passed_at()
            && self.conjecture.generated.is_some()
        {
            cutoffs.end_at(size);
        }
        cutoffs
    }

    /// The size at which the sweep met an error, and how to say it.
    pub fn error(&self) -> Option<(u32, String)> {
        let on_an_object = self.totals.failure.iter();
        let on_an_object =
            on_an_object.map(|it| (it.key[0], format!("on {}: {}", it.object, it.message)));
        let overflow = self.tally_limits.error(&self.conjecture.claim);
        on_an_object.chain(overflow).min().filter(|&(size, _)| size < self.wanted_below())
    }

    /// Sizes below this are asked for.
    fn wanted_below(&self) -> u32 {
        let first = self.totals.list(List::Failed).first().filter(|_| self.plan.first);
        first.map_or(u32::MAX, |first| first.size()).min(self.conjecture.space.largest_size()) + 1
    }

    /// Sizes below this must be swept. An error's size is among them, to find its smallest object.
    pub fn needed_below(&self) -> u32 {
        let past_error = self.totals.failure.as_ref().map_or(u32::MAX, |error| error.key[0] + 1);
        self.wanted_below().min(past_error).min(self.tally_limits.passed_at().unwrap_or(u32::MAX))
    }

    /// From the size of an error on, the counts are not whole.
    fn reported_below(&self) -> u32 {
        self.error().map_or(self.wanted_below(), |(size, _)| size)
    }

    pub fn shown(&self) -> Shown<'_> {
        Shown { totals: &self.totals, below_size: self.reported_below(), keep: self.plan.keep }
    }

    /// The findings so far, if `open_size` is the least size with work left.
    pub fn findings(&self, open_size: Option<u32>, is_finished: bool, seconds: f64) -> Findings {
        let below = self.reported_below();
        let mut errors = Vec::new();
        let lists = List::ALL.map(|list| {
            let (found, error) = self.shown().found(list);
            errors.extend(error);
            found
        });
        let in_a_list = errors.into_iter().min().map(|(_, message)| message);
        let mut sizes = self.totals.sizes.clone();
        sizes.retain(|&size, _| size < below);
        let whole_below = open_size.map_or(below, |open| open.min(below));
        let is_shard = self.plan.shard.is_some();
        Findings {
            conjecture: self.conjecture.clone(),
            sizes,
            lists,
            error: self.error().map(|(_, message)| message).or(in_a_list),
            is_finished,
            complete_through: whole_below.checked_sub(1).filter(|_| !is_shard),
            is_shard,
            seconds,
        }
    }
}
