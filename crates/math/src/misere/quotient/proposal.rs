//! Mends a proposal at its least failure. Nothing here is trusted: the verifier judges whatever
//! comes out.
//!
//! The monoid is multiplied by counters of single atoms until the failing sum is the least of its
//! element. Each element is then marked P or N by playing its least sum, and elements that no
//! context tells apart are merged. The new proposal is right up to and including the failure, so
//! the least failure rises every time.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::atoms::Atoms;
use super::budget::{Budget, Limit, MAX_ELEMENTS};
use super::monoid::Generated;
use super::{Bipartite, Element, Monoid, Quotient};

pub fn mend(
    atoms: &Atoms,
    wrong: &Quotient,
    failure: &[u32],
    budget: &Budget,
) -> Result<Quotient, Limit> {
    let mut finer = wrong.clone();
    // The first place where the least sum of the failure's element falls short of it shows what to
    // count.
    while let Some(atom) = first_excess(failure, &finer.least_sum(finer.image_of_sum(failure))) {
        let copies = failure.iter().filter(|&&other| other == atom).count() as u32;
        finer = with_counter(&finer, atom, Counter::reaching(copies), budget)?;
    }
    let is_p = outcomes_of_least_sums(atoms, &finer, budget)?;
    reduce(&finer, &is_p, budget)
}

fn first_excess(sum: &[u32], lesser: &[u32]) -> Option<u32> {
    (0..sum.len()).find(|&place| lesser.get(place) != sum.get(place)).map(|place| sum[place])
}

/// Counts exactly below `threshold`, and from there modulo `period`.
#[derive(Clone, Copy)]
struct Counter {
    threshold: u32,
    period: u32,
}

impl Counter {
    /// Most periods are 2. An atom that keeps failing in greater numbers gets periods with more
    /// divisors, and a threshold well beyond the failure, so that an infinite quotient meets a
    /// limit in few steps.
    fn reaching(copies: u32) -> Counter {
        let period = [840, 60, 12, 4].into_iter().find(|&period| period <= copies).unwrap_or(2);
        Counter { threshold: copies + copies / 2 + 1, period }
    }

    fn add(self, x: u32, y: u32) -> u32 {
        (x + y)
            .checked_sub(self.threshold)
            .map_or(x + y, |excess| self.threshold + excess % self.period)
    }
}

fn with_counter(
    coarse: &Quotient,
    counted: u32,
    counter: Counter,
    budget: &Budget,
) -> Result<Quotient, Limit> {
    let sources =
        (0..).zip(&coarse.images).map(|(atom, &image)| (image, u32::from(atom == counted)));
    let product = |(x, m), (y, n)| (coarse.monoid().product(x, y), counter.add(m, n));
    let fine = Monoid::generate((Monoid::IDENTITY, 0), sources, product, budget)?;
    Ok(marked(fine, |(element, _)| coarse.bipartite.is_p[element as usize]))
}

/// The options of a least sum are lesser sums, so their elements come earlier and are already
/// marked.
fn outcomes_of_least_sums(
    atoms: &Atoms,
    quotient: &Quotient,
    budget: &Budget,
) -> Result<Vec<bool>, Limit> {
    let monoid = quotient.monoid();
    let moves_by_generator = monoid.generators().map(|generator| {
        let options =
            atoms.options(monoid.source(generator)).map(|option| quotient.image_of_sum(option));
        (monoid.without_one(generator), options.unique().collect_vec())
    });
    let moves_by_generator = moves_by_generator.collect_vec();
    let mut is_p = vec![false];
    for element in monoid.elements().skip(1) {
        budget.check()?;
        let wins = moves_by_generator.iter().any(|(without_one, options)| {
            without_one[element as usize].is_some_and(|rest| {
                options.iter().any(|&option| is_p[monoid.product(rest, option) as usize])
            })
        });
        is_p.push(!wins);
    }
    Ok(is_p)
}

/// Moore's minimisation: split P from N, then split classes until every generator respects them.
fn reduce(fine: &Quotient, is_p: &[bool], budget: &Budget) -> Result<Quotient, Limit> {
    let monoid = fine.monoid();
    // A class goes by its first element.
    let mut class: Vec<Element> = Vec::new();
    let mut count = classify(&mut class, is_p.iter().map(|&is_p| (u32::from(is_p), 0)));
    loop {
        let before = count;
        for generator in monoid.generators() {
            budget.check()?;
            let old = std::mem::take(&mut class);
            let key =
                |x: Element| (old[x as usize], old[monoid.times_generator(x, generator) as usize]);
            count = classify(&mut class, monoid.elements().map(key));
            if count > MAX_ELEMENTS {
                return Err(Limit::Elements);
            }
        }
        if count == before {
            break;
        }
    }
    let sources = fine.images.iter().map(|&image| class[image as usize]);
    let product = |x, y| class[monoid.product(x, y) as usize];
    let reduced = Monoid::generate(Monoid::IDENTITY, sources, product, budget)?;
    Ok(marked(reduced, |first| is_p[first as usize]))
}

fn marked<T>(generated: Generated<T>, is_p: impl Fn(T) -> bool) -> Quotient {
    let Generated { monoid, values, images } = generated;
    let is_p = values.into_iter().map(is_p).collect();
    Quotient { bipartite: Rc::new(Bipartite { monoid, is_p }), images }
}

fn classify(class: &mut Vec<Element>, keys: impl Iterator<Item = (u32, u32)>) -> usize {
    let mut first_with = FxHashMap::default();
    class.extend((0..).zip(keys).map(|(element, key)| *first_with.entry(key).or_insert(element)));
    first_with.len()
}
