//! What `--effort` buys, and so how far past the given bounds a census may go.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use gainsay_domain::Scope;
use itertools::Itertools;

use super::census::Example;
use crate::conjecture::Conjecture;

pub const USUAL_EFFORT: usize = 10;
/// The objects that the user asked for may take so many times the effort.
const FOR_GIVEN_BOUNDS: usize = 4;
/// An object that the assumptions skip costs less than one that is kept.
const VISITS_PER_OBJECT: usize = 8;
/// The moves of a game in a file are interpreted.
const SLOWNESS_OF_FILES: usize = 4;
const CENSUS_BYTES: usize = 300 << 20;

/// As a multiple of the usual. All that it buys but two times are counts, so that results repeat.
#[derive(Clone, Copy)]
pub struct Effort(f64);

impl Effort {
    /// Smaller efforts and then this one, so that an early stop has something to show.
    pub fn stages(effort: usize) -> Vec<Effort> {
        let smaller = |&effort: &f64| Some(effort / 8.0).filter(|&smaller| smaller >= 1.0);
        let stages: Vec<f64> = std::iter::successors(Some(effort as f64), smaller).collect();
        stages.into_iter().rev().map(|effort| Effort(effort / USUAL_EFFORT as f64)).collect()
    }

    /// For the objects past the given bounds, whose cost nothing foretells.
    pub fn patience(self) -> Duration {
        Duration::from_secs_f64(15.0 * self.0)
    }

    /// For one hunt. A guess that leaves nothing to explain deserves more.
    pub fn steps_to_hunt(self, is_exact: bool) -> u64 {
        self.linear(40_000_000, 400_000_000) as u64 * if is_exact { 6 } else { 1 }
    }

    /// The same for a proof.
    pub fn time_to_prove(self, is_exact: bool) -> Duration {
        Duration::from_secs_f64(if is_exact { 10.0 } else { 0.3 } * self.0.max(1.0))
    }

    pub fn features(self) -> usize {
        self.root(700, 3_000)
    }

    /// The arithmetic terms for formulas.
    pub fn terms(self) -> usize {
        self.linear(80_000, 400_000)
    }

    /// Those that conditions compare.
    pub fn compared_terms(self) -> usize {
        self.root(4_500, 12_000)
    }

    /// The comparisons that conditions combine.
    pub fn atoms(self) -> usize {
        self.root(8_000, 80_000)
    }

    pub fn beam(self) -> usize {
        self.root(30, 300)
    }

    pub fn rounds(self) -> usize {
        self.root(6, 20)
    }

    fn linear(self, usual: usize, most: usize) -> usize {
        ((usual as f64 * self.0) as usize).min(most)
    }

    fn root(self, usual: usize, most: usize) -> usize {
        ((usual as f64 * self.0.sqrt()).ceil() as usize).min(most)
    }
}

pub struct Reach {
    /// Under bounds that are raised at least as far as the effort goes.
    pub rulesets: Vec<Arc<Conjecture>>,
    /// The largest size within the given bounds.
    pub given_size: u32,
    /// For each ruleset.
    allowance: Allowance,
}

#[derive(Clone, Copy, Default)]
pub struct Allowance {
    objects: usize,
    /// The sum of their sizes and of the lengths of their values, since large objects take longer.
    bulk: usize,
    bytes: usize,
}

impl Allowance {
    pub fn add(&mut self, example: &Example, value: &str) {
        self.objects += 1;
        self.bulk += example.size as usize + value.len();
        self.bytes += 2 * size_of::<Example>() + example.object.len() + 2 * value.len();
    }

    pub fn is_within(self, other: Allowance) -> bool {
        self.objects <= other.objects && self.bulk <= other.bulk && self.bytes <= other.bytes
    }
}

impl Reach {
    pub fn of(rulesets: &[Arc<Conjecture>], effort: Effort) -> Reach {
        let slowness = if rulesets[0].domain.text().is_some() { SLOWNESS_OF_FILES } else { 1 };
        let objects = effort.linear(540_000, 3_000_000);
        let bulk = effort.linear(10_000_000, 100_000_000);
        let all = [objects / slowness, bulk / slowness, CENSUS_BYTES];
        let [objects, bulk, bytes] = all.map(|all| all / rulesets.len());
        let mut reach = Reach {
            rulesets: rulesets.to_vec(),
            given_size: rulesets[0].space.largest_size(),
            allowance: Allowance { objects, bulk, bytes },
        };
        if let Some(bounds) = reach.raised_bounds() {
            let raised = rulesets.iter().map(|each| each.within(bounds.clone()).map(Arc::new));
            reach.rulesets = raised.collect::<Option<_>>().unwrap_or(reach.rulesets);
        }
        reach
    }

    /// For all the objects up to one of this size.
    pub fn allowance(&self, size: u32) -> Allowance {
        let Allowance { objects, bulk, bytes } = self.allowance;
        let factor = if size <= self.given_size { FOR_GIVEN_BOUNDS } else { 1 };
        Allowance { objects: factor * objects, bulk: factor * bulk, bytes }
    }

    /// How many objects of a ruleset may be looked at, the skipped ones too.
    pub fn visits(&self) -> u64 {
        (VISITS_PER_OBJECT * self.allowance.objects) as u64
    }

    pub fn last_size(&self) -> u32 {
        self.rulesets[0].space.largest_size().min(u32::MAX - 1)
    }

    pub fn bounds_through(&self, size: u32) -> BTreeMap<&'static str, u32> {
        let first = &self.rulesets[0];
        let mut bounds = first.settings.bounds.clone();
        if !first.is_listed() {
            bounds.insert(first.domain.spec().size_bound, size);
        }
        bounds
    }

    /// Raises the bound on size step by step, until the objects are more than enough.
    fn raised_bounds(&self) -> Option<BTreeMap<&'static str, u32>> {
        let given = Some(&self.rulesets[0]).filter(|given| !given.is_listed())?;
        let spec = given.domain.spec();
        // With one object to a size, this is where the bulk runs out.
        let last = ((2 * self.allowance.bulk).isqrt() as u32).max(self.given_size);
        let last = last.min(spec.bound(spec.size_bound)?.most);
        let next = |&size: &u32| (size < last).then(|| (size + (size / 8).max(1)).min(last));
        let sizes = std::iter::successors(Some(1), next).merge([self.given_size]).dedup();
        let mut bounds = shape(given);
        let mut raised = None;
        let mut counts = Vec::new();
        for size in sizes {
            if given.space.is_counted_by_listing() && self.would_list_too_many(&counts, size) {
                break;
            }
            bounds.insert(spec.size_bound, size);
            let count = given.within(bounds.clone()).map(|wider| wider.space.objects());
            match count {
                // A lower bound leaves nothing yet.
                None if size < self.given_size => continue,
                None | Some(None) if size > self.given_size => break,
                _ => raised = Some(bounds.clone()),
            }
            match count.flatten().filter(|&count| count <= self.visits().into()) {
                Some(count) => counts.push(count as f64),
                None => break,
            }
        }
        raised
    }

    /// A game in a file holds all the positions of a size at once, so their number is foretold from
    /// the counts so far.
    fn would_list_too_many(&self, counts: &[f64], size: u32) -> bool {
        let growths =
            counts.iter().rev().tuple_windows().map(|(now, before)| now / before.max(1.0));
        let foretold = growths.take(3).fold(1.0, f64::max) * counts.last().unwrap_or(&0.0);
        let may_skip = !self.rulesets[0].claim.assumptions.is_empty();
        let most = if may_skip { self.allowance(0) } else { self.allowance(size) }.objects;
        foretold > 2.0 * most as f64
    }
}

/// The bounds that stay as they are. Where none is on size, the largest of the others stands for
/// it: rows of two stacks may grow tall, and rows of low stacks long.
fn shape(given: &Conjecture) -> BTreeMap<&'static str, u32> {
    let spec = given.domain.spec();
    let mut bounds = given.settings.bounds.clone();
    let caps_objects = |name: &str| {
        name.starts_with("max_") && spec.bound(name).is_some_and(|b| b.scope == Scope::Objects)
    };
    if !bounds.contains_key(spec.size_bound) {
        let caps = bounds.iter().filter(|(name, _)| caps_objects(name));
        if let Some((&largest, _)) = caps.max_by_key(|&(_, &value)| value) {
            bounds.remove(largest);
        }
    }
    bounds
}
