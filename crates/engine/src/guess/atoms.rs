//! The simplest conditions: a boolean feature, or a comparison of two terms. Each is the set of the
//! examples that meet it, and those with the same set are merged.

use fixedbitset::FixedBitSet;
use gainsay_language::Comparison::{
    self, AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, NotIn,
};
use gainsay_language::{Arithmetic, Expr, Form};
use gainsay_math::order;
use itertools::{Itertools, chain, iproduct};
use rustc_hash::FxHashMap;

use super::arithmetic::{Operator, Recipe, Terms};
use super::features::cost_of_constant;
use super::sample::bits;

const MOST_COST: u32 = 12;
/// An operation is compared only with terms that are as cheap as this.
const COST_OF_PLAIN_TERM: u32 = 2;
/// An operation as cheap as `a - b` has remainders too.
const COST_OF_PLAIN_OPERATION: u32 = 4;
const MOST_MODULUS: u32 = 16;

#[derive(Clone, Copy)]
enum Test {
    Feature(usize),
    Equal(usize, usize),
    Less(usize, usize),
    /// A term, a modulus, and a bit for each remainder.
    Leaves(usize, u32, u32),
}

pub struct Atom {
    test: Test,
    is_negated: bool,
    subtracts: bool,
    pub cost: u32,
}

/// An atom and its negation.
pub struct Pair {
    /// Where the first is true.
    pub truths: FixedBitSet,
    pub atoms: [Atom; 2],
}

impl Pair {
    pub fn cost(&self) -> u32 {
        self.atoms[0].cost.min(self.atoms[1].cost)
    }
}

/// All that are neither always true nor always false, cheapest first.
pub fn atoms(terms: &Terms) -> Vec<Pair> {
    let mut found = Pairs::default();
    let sample = terms.sample;
    for (place, (term, column)) in sample.features.iter().enumerate() {
        if term.is_truth() {
            let truths = bits(column.iter().map(|&value| value != 0.0));
            found.add(terms, Test::Feature(place), [term.cost, term.cost_of_opposite()], truths);
        }
    }
    let is_operation = |term: usize| matches!(terms.all[term].recipe, Recipe::Operation(..));
    let (operations, leaves): (Vec<usize>, Vec<usize>) =
        (0..terms.all.len()).partition(|&term| is_operation(term));
    let with_column = |&term: &usize| (term, terms.column(term));
    let leaves = leaves.iter().map(with_column).collect_vec();
    let operations = operations
        .iter()
        .filter(|&&term| terms.obscurity(terms.all[term].recipe) <= 1)
        .map(with_column);
    let operations = operations.filter(|(_, column)| column.iter().all(|value| value.is_finite()));
    let operations = operations.collect_vec();
    let cost = |term: usize| {
        terms.full_cost(term)
            + u32::from(is_operation(term))
            + 2 * terms.obscurity(terms.all[term].recipe)
    };

    let has_case =
        |case| bits(sample.examples().map(|it| sample.target.holds(case, it) == Some(true)));
    let cases = (0..sample.target.cases.len()).map(has_case).collect_vec();
    let cheap = operations.iter().filter(|(term, _)| cost(*term) <= COST_OF_PLAIN_OPERATION);
    for ((term, column), modulus) in iproduct!(chain(&leaves, cheap), 2..=MOST_MODULUS) {
        let is_offered = sample.constants.numbers.contains(&modulus) || cost(*term) == 1;
        let cost = cost(*term) + cost_of_constant(modulus);
        if cost >= MOST_COST || !is_offered || column.iter().any(|n| n.fract() != 0.0) {
            continue;
        }
        let own = column.iter().map(|&n| 1 << (n as i64).rem_euclid(modulus.into())).collect_vec();
        // Sets are too many to try, but a case of the target shows which remainders it leaves.
        let of_cases = cases.iter().map(|case| case.ones().fold(0, |set, place| set | own[place]));
        for set in chain((0..modulus).map(|remainder| 1_u32 << remainder), of_cases) {
            let truths = bits(own.iter().map(|bit| bit & set != 0));
            let costs = [cost + set.count_ones(); 2];
            found.add(terms, Test::Leaves(*term, modulus, set), costs, truths);
        }
    }
    let plain = leaves.iter().filter(|(term, _)| cost(*term) <= COST_OF_PLAIN_TERM).collect_vec();
    let pairs = leaves
        .iter()
        .array_combinations()
        .map(|[a, b]| (a, b))
        .chain(iproduct!(plain, &operations));
    for ((a, left), (b, right)) in pairs {
        let costs = [cost(*a) + cost(*b) + 1; 2];
        if costs[0] <= MOST_COST {
            found.add(terms, Test::Equal(*a, *b), costs, compared(left, right, |a, b| a == b));
            found.add(terms, Test::Less(*a, *b), costs, compared(left, right, |a, b| a < b));
            found.add(terms, Test::Less(*b, *a), costs, compared(right, left, |a, b| a < b));
        }
    }
    order::sort_by_key(&mut found.pairs, Pair::cost);
    found.pairs
}

#[inline]
fn compared(left: &[f64], right: &[f64], test: impl Fn(f64, f64) -> bool) -> FixedBitSet {
    const WIDTH: usize = usize::BITS as usize;
    let blocks = left.chunks(WIDTH).zip(right.chunks(WIDTH)).map(|(left, right)| {
        left.iter().zip(right).rfold(0, |block, (&a, &b)| block << 1 | usize::from(test(a, b)))
    });
    FixedBitSet::with_capacity_and_blocks(left.len(), blocks)
}

#[derive(Default)]
struct Pairs {
    pairs: Vec<Pair>,
    places: FxHashMap<FixedBitSet, usize>,
}

impl Pairs {
    /// The costs are of the test and of its negation.
    fn add(&mut self, terms: &Terms, test: Test, costs: [u32; 2], mut truths: FixedBitSet) {
        let subtracts = matches!(test, Test::Equal(_, term) | Test::Less(_, term) | Test::Less(term, _)
            if matches!(terms.all[term].recipe, Recipe::Operation(Operator::Minus, ..)));
        let mut atoms =
            [0, 1].map(|side| Atom { test, is_negated: side == 1, subtracts, cost: costs[side] });
        if truths[0] {
            truths.toggle_range(..);
            atoms.reverse();
        }
        if truths.is_clear() {
            return;
        }
        let Some(&place) = self.places.get(&truths) else {
            self.places.insert(truths.clone(), self.pairs.len());
            return self.pairs.push(Pair { truths, atoms });
        };
        for (known, new) in self.pairs[place].atoms.iter_mut().zip(atoms) {
            if new.rank() < known.rank() {
                *known = new;
            }
        }
    }
}

impl Atom {
    /// At one cost, `a == b + 1` reads better than `a - b == 1`, and `n % 2 == 1` than `n % 2 != 0`.
    fn rank(&self) -> (u32, bool, bool) {
        (self.cost, self.subtracts, self.is_negated && !matches!(self.test, Test::Less(..)))
    }

    /// Of two atoms, which people would write first: the simpler, or that about the first item.
    pub fn place(&self) -> (u32, usize) {
        let (Test::Feature(a) | Test::Equal(a, _) | Test::Less(a, _) | Test::Leaves(a, ..)) =
            self.test;
        (self.cost, a)
    }

    pub fn expr(&self, terms: &Terms) -> Expr {
        let pick = |operators: [Comparison; 2]| operators[usize::from(self.is_negated)];
        // The simpler side stands on the right, but an equation starts with what it explains.
        let is_simpler = |a: usize, b: usize| {
            let simplicity = |term: usize| (!terms.all[term].is_constant(), terms.all[term].cost);
            simplicity(a) < simplicity(b)
        };
        let compare = |a, operator, b| terms.expr(a).compare(operator, terms.expr(b));
        match self.test {
            Test::Feature(place) => {
                let (term, _) = &terms.sample.features[place];
                if self.is_negated { term.opposite() } else { term.expr.clone() }
            }
            Test::Equal(a, b) if terms.all[a].is_constant() => {
                compare(b, pick([Equal, NotEqual]), a)
            }
            Test::Equal(a, b) => compare(a, pick([Equal, NotEqual]), b),
            Test::Less(a, b) if is_simpler(a, b) => compare(b, pick([Greater, AtMost]), a),
            Test::Less(a, b) => compare(a, pick([Less, AtLeast]), b),
            Test::Leaves(term, modulus, set) => {
                let remainder = terms.expr(term).operate(Arithmetic::Modulo, modulus);
                match (0..modulus).filter(|bit| set >> bit & 1 == 1).map(Expr::from).exactly_one() {
                    Ok(one) => remainder.compare(pick([Equal, NotEqual]), one),
                    Err(many) => remainder.compare(pick([In, NotIn]), Form::List(many.collect())),
                }
            }
        }
    }
}
