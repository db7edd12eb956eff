//! Chooses among guesses, by what each newly explains for its length.

use fixedbitset::FixedBitSet;
use gainsay_math::order::Order;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::census::Example;
use super::proposal::{Guess, Kind};
use super::sample::bits;
use super::target::Target;

/// The share of the cases that a guess explains, less the share that its length must earn. That
/// grows ever faster, since long guesses are both hard to read and apt to fit by luck.
pub fn worth(share: f64, cost: u32) -> f64 {
    share - f64::from(cost * (cost + 4)) / 700.0
}

#[derive(Clone)]
pub struct Candidate {
    pub guess: Guess,
    /// The examples where a condition settles the target, or where a formula equals it.
    pub explained: FixedBitSet,
}

impl From<Guess> for Candidate {
    fn from(guess: Guess) -> Candidate {
        Candidate { guess, explained: FixedBitSet::new() }
    }
}

/// Guesses that answer the same question: a case of the target, and a kind that is not exact.
type Topic = (usize, Kind);

/// What there is to explain, in the sample or in the census.
pub struct Ranking {
    /// For each topic, the examples that an answer could explain.
    cases: FxHashMap<Topic, FixedBitSet>,
    examples: usize,
}

impl Ranking {
    pub fn new<'a>(target: &Target, examples: impl Iterator<Item = &'a Example>) -> Ranking {
        let examples = examples.collect_vec();
        let those = |test: &dyn Fn(&Example) -> bool| bits(examples.iter().map(|it| test(it)));
        let mut cases = FxHashMap::default();
        for case in 0..target.cases.len() {
            cases.insert((case, Kind::If), those(&|it| target.holds(case, it) == Some(true)));
            cases.insert((case, Kind::OnlyIf), those(&|it| target.holds(case, it) == Some(false)));
        }
        if target.is_number() {
            cases.extend([Kind::AtMost, Kind::AtLeast].map(|kind| ((0, kind), those(&|_| true))));
        }
        Ranking { cases, examples: examples.len() }
    }

    /// The share of the cases that it explains.
    pub fn share(&self, Candidate { guess, explained }: &Candidate) -> f64 {
        let cases = self.cases.get(&(guess.case, guess.kind));
        let all = cases.map_or(self.examples, |cases| cases.count_ones(..));
        explained.count_ones(..) as f64 / all as f64
    }

    /// Whether it fits the examples better than the luckiest guess of its cost would.
    pub fn is_beyond_chance(&self, candidate: &Candidate) -> bool {
        const BITS_PER_COST: f64 = 4.0;
        let Candidate { guess, explained } = candidate;
        let count = |kind| self.cases[&(guess.case, kind)].count_ones(..);
        let explained = explained.count_ones(..);
        let evidence = match guess.kind {
            Kind::Iff => surprise(count(Kind::If), count(Kind::If), self.examples),
            Kind::If | Kind::OnlyIf => surprise(explained, count(guess.kind), self.examples),
            _ => explained as f64,
        };
        evidence >= BITS_PER_COST * f64::from(guess.cost)
    }

    /// The best, in order. Each explains something that the truisms and those before it do not.
    pub fn best<'a>(
        &self,
        candidates: &'a [Candidate],
        truisms: &[Candidate],
        most: usize,
    ) -> Vec<&'a Candidate> {
        let mut open = self.cases.clone();
        for Candidate { guess, explained } in truisms {
            if guess.kind.is_exact() {
                return Vec::new();
            }
            open.entry((guess.case, guess.kind)).and_modify(|open| open.difference_with(explained));
        }
        let (whole, mut partial): (Vec<_>, Vec<_>) =
            candidates.iter().partition(|it| !open.contains_key(&(it.guess.case, it.guess.kind)));
        let whole =
            whole.into_iter().ordered_by_key(|it| (it.guess.period.is_some(), it.guess.cost));
        let mut best = whole.unique_by(|it| (it.guess.case, it.guess.kind)).collect_vec();
        if let [formula, period] = best[..]
            && (formula.guess.kind, period.guess.kind) == (Kind::Equals, Kind::Period)
            && formula.guess.cost > period.guess.cost
        {
            best.remove(0);
        }
        for Candidate { guess, explained } in &best {
            let is_answered = |case: usize| case == guess.case || guess.kind == Kind::Period;
            let answered = open.iter_mut().filter(|((case, _), _)| is_answered(*case));
            answered.for_each(|(_, open)| open.difference_with(explained));
        }
        while best.len() < most {
            let gain = |Candidate { guess, explained }: &Candidate| {
                let topic = (guess.case, guess.kind);
                let new = open[&topic].intersection_count(explained);
                worth(new as f64 / self.cases[&topic].count_ones(..) as f64, guess.cost)
            };
            partial.retain(|candidate| gain(candidate) > 0.0);
            // A sufficient condition repairs a claim, and so comes sooner.
            let merit =
                |it: &Candidate| gain(it) * if it.guess.kind == Kind::OnlyIf { 0.5 } else { 1.0 };
            let Some(&next) = partial.iter().min_by(|a, b| merit(b).total_cmp(&merit(a))) else {
                break;
            };
            let topic = (next.guess.case, next.guess.kind);
            open.entry(topic).and_modify(|open| open.difference_with(&next.explained));
            best.push(next);
        }
        best
    }
}

/// In bits, how unlikely it is that `drawn` examples out of `all` are each among `marked` ones.
fn surprise(drawn: usize, marked: usize, all: usize) -> f64 {
    (0..drawn).map(|before| ((all - before) as f64 / (marked - before) as f64).log2()).sum()
}
