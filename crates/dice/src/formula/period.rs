//! Finds a period of the best dice, and proves that it lasts. docs/methods.md has the argument.

use dashu_int::IBig;
use itertools::Itertools;

use super::algebra::{Polynomial, first_relation};
use super::piles::Piles;

const FIRST_LOOK: usize = 32;

/// The best dice repeat every `length` piles, from pile `from` to pile `until`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub length: usize,
    pub from: usize,
    pub until: usize,
}

/// g(k) = weights[0] g(k − stride) + weights[1] g(k − 2 stride) + ...
#[derive(Clone, Debug)]
pub struct Recurrence {
    pub stride: usize,
    pub weights: Vec<IBig>,
}

pub enum Search {
    /// The recurrences keep every margin that is positive so for ever.
    Proved(Period, Vec<Recurrence>),
    /// The longest-lived period that was seen, if any.
    Unproved(Option<Period>),
}

pub fn search(piles: &mut Piles, last: usize) -> Search {
    let mut longest: Option<Period> = None;
    loop {
        piles.extend((piles.last() * 2).max(FIRST_LOOK).min(last));
        if let Some(period) = seen(piles) {
            if let Some(recurrences) = prove(piles, period) {
                return Search::Proved(period, recurrences);
            }
            longest = Some(period);
        }
        if piles.last() == last {
            return Search::Unproved(longest.map(|period| followed(piles, period)));
        }
    }
}

/// The period that reaches furthest back from the last pile, if it covers half of the piles and
/// repeats often enough to settle the ties.
fn seen(piles: &Piles) -> Option<Period> {
    let until = piles.last();
    let repeats = piles.largest_face + 1;
    let period = |length: usize| {
        let differs = |&pile: &usize| piles.best(pile) != piles.best(pile + length);
        Period { length, from: (1..=until - length).rfind(differs).unwrap_or(0) + 1, until }
    };
    (1..=until / repeats)
        .map(period)
        .filter(|period| until + 1 - period.from >= (repeats * period.length).max(until / 2))
        .min_by_key(|period| period.from)
}

/// The same period, as far as it holds.
fn followed(piles: &Piles, period: Period) -> Period {
    let holds = |&pile: &usize| piles.best(pile) == piles.best(pile - period.length);
    Period { until: (period.until..=piles.last()).take_while(holds).last().unwrap_or(0), ..period }
}

fn prove(piles: &Piles, period: Period) -> Option<Vec<Recurrence>> {
    let mut recurrences: Vec<Recurrence> = Vec::new();
    for top in period.until + 1 - period.length..=period.until {
        for die in (0..piles.dice()).filter(|die| !piles.best(top).contains(die)) {
            let margins = Margins { piles, period, die, top };
            if !recurrences.iter().any(|known| margins.stay_positive_by(known)) {
                recurrences.push(margins.find_recurrence()?);
            }
        }
    }
    Some(recurrences)
}

/// The margins of one die at the piles `top`, `top` − period, and so on, all of them positive.
struct Margins<'a> {
    piles: &'a Piles,
    period: Period,
    die: usize,
    top: usize,
}

impl Margins<'_> {
    fn back(&self, piles: usize) -> IBig {
        self.piles.margin(self.die, self.top - piles)
    }

    /// How far back lie the margins on which a relation must hold, for it to hold for ever.
    fn samples(&self) -> impl Iterator<Item = usize> {
        (0..self.piles.largest_face).map(|periods| periods * self.period.length)
    }

    /// How far back from each sample the period reaches.
    fn room(&self) -> usize {
        self.top - (self.piles.largest_face - 1) * self.period.length - self.period.from
    }

    /// A longer stride sets the dominant root further apart from the rest. One with many divisors
    /// also merges the roots that differ by a root of unity.
    fn find_recurrence(&self) -> Option<Recurrence> {
        let doubling = (0..16).flat_map(|doublings| [12 << doublings, 20 << doublings]);
        (1..=10)
            .chain(doubling)
            .map(|periods| periods * self.period.length)
            .map_while(|stride| self.shortest_recurrence(stride))
            .find(|recurrence| self.stay_positive_by(recurrence))
    }

    fn shortest_recurrence(&self, stride: usize) -> Option<Recurrence> {
        let samples = |lag| self.samples().map(|sample| self.back(sample + lag)).collect();
        let relation = first_relation(&mut (0..=self.room()).step_by(stride).map(samples))?;
        // Early on the quotients may not be whole, and then the recurrence fails its check.
        let (newest, older) = relation.split_first().filter(|(newest, _)| !newest.is_zero())?;
        Some(Recurrence { stride, weights: older.iter().map(|weight| -weight / newest).collect() })
    }

    fn stay_positive_by(&self, recurrence: &Recurrence) -> bool {
        let Recurrence { stride, weights } = recurrence;
        let holds = |back: usize| {
            let terms = weights.iter().zip(1..).map(|(c, i)| c * self.back(back + i * stride));
            self.back(back) == terms.sum::<IBig>()
        };
        let grows = |back: usize| self.back(back) * 2 >= &weights[0] * self.back(back + stride);
        weights.len() * stride <= self.room()
            && first_dominates(weights)
            && self.samples().all(holds)
            && (0..(weights.len() - 1) * stride).step_by(self.period.length).all(grows)
    }
}

/// Whether c1 is positive, and the sum of |ci| (2 / c1)^i over the negative ci is at most 1.
fn first_dominates(weights: &[IBig]) -> bool {
    let negative = weights.iter().zip(1..).map(|(c, i)| c.min(&IBig::ZERO) << i).collect_vec();
    let slack: Polynomial = negative.into_iter().rev().chain([IBig::ONE]).collect();
    weights.first().is_some_and(|first| *first > IBig::ZERO && slack.at(first) >= IBig::ZERO)
}
