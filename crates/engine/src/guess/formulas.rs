//! Formulas and tight bounds for a number.

use fixedbitset::FixedBitSet;
use gainsay_math::order::{self, Order};
use itertools::{Itertools, iproduct};

use super::arithmetic::{Operator, Probed, Recipe, Terms};
use super::conditions::Conditions;
use super::effort::Effort;
use super::proposal::{Guess, Kind};
use super::ranking::{Candidate, worth};
use super::sample::{bits, float};

/// So many bounds of each kind are compared on the whole sample.
const BOUNDS_COMPARED: usize = 3_000;
/// So many formulas that are mostly right are tried as one of two cases.
const NEAR_MISSES: usize = 3;

pub struct Formulas<'a> {
    terms: &'a Terms<'a>,
    values: Vec<f64>,
    probed: Probed,
}

impl<'a> Formulas<'a> {
    pub fn new(terms: &'a Terms) -> Formulas<'a> {
        let sample = terms.sample;
        let values = sample.examples().map(|it| float(sample.target.number(it))).collect_vec();
        Formulas { terms, probed: terms.probed(&values), values }
    }

    pub fn exact(&self, effort: Effort) -> Option<Guess> {
        let in_one = self.in_one_piece();
        // Two cases cost at least this much.
        let in_two =
            in_one.as_ref().is_none_or(|it| it.cost > 9).then(|| self.in_two_cases(effort));
        in_one.into_iter().chain(in_two.flatten()).min_by_key(|guess| guess.cost)
    }

    /// A term, or an operation on two. The second of those is looked up, given the first.
    fn in_one_piece(&self) -> Option<Guess> {
        use Operator::*;
        let terms = self.terms;
        let alone = terms.all.iter().filter(|term| agree(&term.probed, &self.probed));
        let mut recipes = alone.map(|term| (term.recipe, term.cost)).collect_vec();
        let inverses = [(Plus, Minus), (Minus, Plus), (Xor, Xor), (Times, Over), (Over, Times)];
        for ((b, term), (operator, inverse)) in iproduct!(terms.all.iter().enumerate(), inverses) {
            let rest = std::array::from_fn(|i| inverse.apply(self.probed[i], term.probed[i]));
            if let Some(a) = terms.find(&rest) {
                let has_constant = terms.all[a].is_constant() || term.is_constant();
                let cost = terms.all[a].cost + term.cost + operator.cost(has_constant);
                recipes.push((Recipe::Operation(operator, a, b), cost));
            }
        }
        recipes.iter_mut().for_each(|(recipe, cost)| *cost += terms.obscurity(*recipe));
        order::sort_by_key(&mut recipes, |&(_, cost)| cost);
        let mut recipes = recipes.into_iter().take(BOUNDS_COMPARED);
        let (recipe, cost) =
            recipes.find(|&(recipe, _)| agree(&terms.column_of(recipe), &self.values))?;
        Some(Guess::new(Kind::Equals, terms.expr_of(recipe), cost))
    }

    /// A term that is mostly right, another for the rest, and a condition that chooses.
    fn in_two_cases(&self, effort: Effort) -> Option<Guess> {
        let terms = self.terms;
        let compared = Terms::new(terms.sample, effort.compared_terms(), false);
        let mut conditions = None;
        let mut guesses = Vec::new();
        let promising = self.most_often_right(|_| true).into_iter().take(NEAR_MISSES);
        for usual in promising {
            let misses = self.misses(usual);
            let missed = misses.ones().collect_vec();
            if missed.is_empty() {
                continue;
            }
            let fits = |&term: &usize| {
                missed.iter().all(|&place| is_close(terms.value(term, place), self.values[place]))
            };
            for other in (0..terms.all.len()).filter(fits).take(NEAR_MISSES) {
                let conditions =
                    conditions.get_or_insert_with(|| Conditions::new(&compared, effort));
                let Some(choice) = conditions.separate([&misses, &self.misses(other)]).exact else {
                    continue;
                };
                let expr = terms.expr(other).or_else(choice.expr, terms.expr(usual));
                let cost = terms.full_cost(usual) + terms.full_cost(other) + choice.cost + 1;
                guesses.push(Guess::new(Kind::Equals, expr, cost));
            }
        }
        guesses.into_iter().min_by_key(|guess| guess.cost)
    }

    /// Each explains the examples where it is attained.
    pub fn bounds(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (kind, sign) in [(Kind::AtMost, 1.0), (Kind::AtLeast, -1.0)] {
            let is_bound = |bound: &[f64], values: &[f64]| {
                bound.iter().zip(values).all(|(&b, &v)| sign * (b - v) > 0.0 || is_close(b, v))
            };
            let likely = self.most_often_right(|probed| is_bound(probed, &self.probed));
            for term in likely.into_iter().take(BOUNDS_COMPARED) {
                let column = self.terms.column(term);
                if is_bound(&column, &self.values) {
                    let guess = Guess::new(kind, self.terms.expr(term), self.terms.full_cost(term));
                    let attained = column.iter().zip(&self.values).map(|(&b, &v)| is_close(b, v));
                    candidates.push(Candidate { guess, explained: bits(attained) });
                }
            }
        }
        candidates
    }

    /// The terms that pass a test and equal the target on some probe, the best for its cost first.
    fn most_often_right(&self, test: impl Fn(&Probed) -> bool) -> Vec<usize> {
        let passing = self.terms.all.iter().enumerate().filter(|(_, term)| test(&term.probed));
        let rated = passing.filter_map(|(place, term)| {
            let hits =
                term.probed.iter().zip(&self.probed).filter(|&(&a, &b)| is_close(a, b)).count();
            (hits > 0).then(|| {
                (worth(hits as f64 / self.probed.len() as f64, self.terms.full_cost(place)), place)
            })
        });
        rated.ordered_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, place)| place).collect()
    }

    fn misses(&self, term: usize) -> FixedBitSet {
        bits(self.terms.column(term).iter().zip(&self.values).map(|(&a, &b)| !is_close(a, b)))
    }
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * b.abs()
}

fn agree(left: &[f64], right: &[f64]) -> bool {
    left.iter().zip(right).all(|(&a, &b)| is_close(a, b))
}
