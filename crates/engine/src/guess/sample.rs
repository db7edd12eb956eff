//! The examples that guesses are drawn from, with the value of each feature on each.
//!
//! The values are floats, as they only suggest. `trial` decides, and exactly.

use fixedbitset::FixedBitSet;
use gainsay_language::Value;
use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::census::Example;
use super::effort::Effort;
use super::features::{Constants, Feature, features};
use super::roots::Roots;
use super::target::Target;

const SMALLEST: usize = 160;
const AT_RANDOM: usize = 640;
/// So that a rare case is well known too.
const OF_EACH_CASE: usize = 200;
/// Of the strays with each value, or of all if the target is a number.
const STRAYS: usize = 100;

pub struct Sample<'a> {
    pub target: Target<'a>,
    /// In the census.
    places: IndexSet<usize>,
    /// How many of them there were before any counterexample.
    pub drawn: usize,
    /// Those that have a value on every example, cheapest first.
    pub features: Vec<(Feature, Vec<f64>)>,
    pub constants: Constants,
}

impl<'a> Sample<'a> {
    pub fn draw(target: Target<'a>, roots: &Roots, effort: Effort) -> Sample<'a> {
        let census = &target.census;
        let small = census.small();
        let mut random = fastrand::Rng::with_seed(0);
        let mut places: IndexSet<usize> = (0..small.min(SMALLEST)).collect();
        places.extend(random.choose_multiple(0..small, AT_RANDOM));
        for (case, truth) in (0..target.cases.len()).cartesian_product([true, false]) {
            let is_such =
                |&place: &usize| target.holds(case, &census.examples[place]) == Some(truth);
            let lacking =
                OF_EACH_CASE.saturating_sub(places.iter().copied().filter(is_such).count());
            places.extend((0..census.complete).filter(is_such).take(8));
            places.extend(random.choose_multiple((0..small).filter(is_such), lacking));
        }
        let value = |&place: &usize| (!target.is_number()).then_some(census.examples[place].value);
        let strays = (census.swept..census.examples.len()).ordered_by_key(value).collect_vec();
        for alike in strays.chunk_by(|a, b| value(a) == value(b)) {
            places.extend(random.choose_multiple(alike.iter().copied(), STRAYS));
        }
        let examples = places.iter().map(|&place| &census.examples[place]).collect_vec();
        let largest = census.within_bounds().last().map_or(0, |example| example.size);
        let (terms, constants) = roots.terms(target.reader, &examples, largest);
        let features = features(&terms, &constants, effort.features());
        let mut sample = Sample {
            target,
            places: IndexSet::new(),
            drawn: places.len(),
            features: features.into_iter().map(|term| (term, Vec::new())).collect(),
            constants,
        };
        sample.add(places.into_iter().collect());
        sample
    }

    pub fn add(&mut self, places: Vec<usize>) {
        let known = self.len();
        self.places.extend(places);
        let exprs = self.features.iter().map(|(term, _)| &term.expr).collect_vec();
        let examples = self.examples().skip(known).collect_vec();
        let rows = self.target.reader.read(&exprs, &examples, |_, _, value| match value {
            Some(Value::Number(number)) => float(&number),
            Some(Value::Truth(truth)) => truth.known().map_or(f64::NAN, f64::from),
            _ => f64::NAN,
        });
        for (place, (_, column)) in self.features.iter_mut().enumerate() {
            column.extend(rows.iter().map(|row| row[place]));
        }
        self.features.retain(|(_, column)| column.iter().all(|value| value.is_finite()));
    }

    /// Of a set of the census's examples, those that are here.
    pub fn part_of(&self, set: &FixedBitSet) -> FixedBitSet {
        bits(self.places.iter().map(|&place| set.contains(place)))
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        self.places.iter().map(|&place| &self.target.census.examples[place])
    }

    /// A few examples that tell most terms apart: small ones, the latest counterexamples, and others.
    pub fn probes<const COUNT: usize>(&self) -> [usize; COUNT] {
        let latest = (self.drawn..self.len()).rev().take(COUNT / 3);
        let others = fastrand::Rng::with_seed(0).choose_multiple(0..self.drawn, COUNT);
        let chosen = chain!(0..self.drawn.min(COUNT / 6), latest, others).unique().collect_vec();
        std::array::from_fn(|place| chosen[place % chosen.len()])
    }
}

pub fn float(number: &Number) -> f64 {
    match number {
        Number::Small(whole) => *whole as f64,
        Number::Big(ratio) => ratio.to_f64_fast(),
    }
}

pub fn bits(truths: impl Iterator<Item = bool>) -> FixedBitSet {
    let truths = truths.collect_vec();
    let block = |truths: &[bool]| truths.iter().rfold(0, |block, &is| block << 1 | usize::from(is));
    let blocks = truths.chunks(usize::BITS as usize).map(block);
    FixedBitSet::with_capacity_and_blocks(truths.len(), blocks)
}
