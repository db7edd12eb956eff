//! Sums, remainders and the like of the features, cheapest first. Terms that agree are merged.

use std::borrow::Cow;
use std::hash::Hasher;
use std::ops::Range;

use dashu_base::Gcd;
use gainsay_language::{Arithmetic, Expr};
use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::features::cost_of_constant;
use super::sample::Sample;

const MOST_COST: u32 = 11;
pub const PROBES: usize = 48;

/// A term's values on a few examples.
pub type Probed = [f64; PROBES];

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Remainder,
    Times,
    Quotient,
    Min,
    Max,
    Xor,
    And,
    Distance,
    Gcd,
    Over,
}

use Operator::*;

impl Operator {
    const ALL: [Operator; 12] =
        [Plus, Minus, Remainder, Times, Quotient, Min, Max, Xor, And, Distance, Gcd, Over];

    /// Most are more natural with a constant than with two terms that vary.
    pub fn cost(self, has_constant: bool) -> u32 {
        match (self, has_constant) {
            (Plus | Minus, _) | (Remainder | Times, true) => 1,
            (Quotient | Gcd, false) | (Xor | And | Distance | Gcd, true) => 4,
            (Remainder | And, false) => 3,
            _ => 2,
        }
    }

    fn commutes(self) -> bool {
        !matches!(self, Minus | Remainder | Quotient | Over)
    }

    /// Not a number where the language has no value, or people would not expect its value.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let (m, n) = (a as i64, b as i64);
        let are_whole = || m as f64 == a && n as f64 == b;
        match self {
            Plus => a + b,
            Minus => a - b,
            Times => a * b,
            Over => a / b,
            Min => a.min(b),
            Max => a.max(b),
            Distance => (a - b).abs(),
            Remainder if n > 0 && are_whole() => m.rem_euclid(n) as f64,
            Quotient if n > 0 && are_whole() => m.div_euclid(n) as f64,
            Xor if m >= 0 && n >= 0 && are_whole() => (m ^ n) as f64,
            And if m >= 0 && n >= 0 && are_whole() => (m & n) as f64,
            Gcd if m >= 0 && n > 0 && are_whole() => (m as u64).gcd(n as u64) as f64,
            _ => f64::NAN,
        }
    }

    fn expr(self, a: &Expr, b: &Expr) -> Expr {
        match self {
            Plus => a.operate(Arithmetic::Plus, b),
            Minus => a.operate(Arithmetic::Minus, b),
            Remainder => a.operate(Arithmetic::Modulo, b),
            Times => a.operate(Arithmetic::Times, b),
            Quotient => a.operate(Arithmetic::FloorOver, b),
            Over => a.operate(Arithmetic::Over, b),
            And => a.operate(Arithmetic::BitAnd, b),
            Min => Expr::call("min", &[a, b]),
            Max => Expr::call("max", &[a, b]),
            Xor => Expr::call("xor", &[a, b]),
            Gcd => Expr::call("gcd", &[a, b]),
            Distance => Minus.expr(a, b).of("abs"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Recipe {
    Constant(u32),
    /// By its place in the sample.
    Feature(usize),
    /// Of two earlier terms.
    Operation(Operator, usize, usize),
}

pub struct Term {
    pub recipe: Recipe,
    pub cost: u32,
    pub probed: Probed,
}

impl Term {
    pub fn is_constant(&self) -> bool {
        matches!(self.recipe, Recipe::Constant(_))
    }
}

pub struct Terms<'a> {
    pub sample: &'a Sample<'a>,
    pub probes: [usize; PROBES],
    pub all: Vec<Term>,
    by_print: FxHashMap<u64, usize>,
}

impl<'a> Terms<'a> {
    /// Every constant and number among the features, and operations until there are `most`.
    pub fn new(sample: &'a Sample, most: usize, with_fractions: bool) -> Terms<'a> {
        let mut terms = Terms {
            sample,
            probes: sample.probes(),
            all: Vec::new(),
            by_print: FxHashMap::default(),
        };
        let constants = sample.constants.numbers.iter();
        let constants =
            constants.map(|&number| (Recipe::Constant(number), cost_of_constant(number)));
        let numbers = sample.features.iter().enumerate().filter(|(_, (term, _))| !term.is_truth());
        let features = numbers.map(|(place, (term, _))| (Recipe::Feature(place), term.cost));
        let mut seen = FxHashSet::default();
        let leaves = constants.chain(features).filter(|&(recipe, _)| {
            let column = terms.column_of(recipe);
            let is_idle = matches!(recipe, Recipe::Feature(_)) && column.iter().all_equal();
            !is_idle && seen.insert(print(&column))
        });
        let leaves = leaves.collect_vec();
        let mut of_cost: Vec<Range<usize>> = Vec::new();
        for cost in 0..=MOST_COST {
            let start = terms.all.len();
            for &(recipe, _) in leaves.iter().filter(|leaf| leaf.1 == cost) {
                let column = terms.column_of(recipe);
                let probed = terms.probed(&column);
                if terms.find(&probed).is_none_or(|plainer| terms.column(plainer) != column) {
                    terms.push(Term { recipe, cost, probed });
                }
            }
            for operator in Operator::ALL.into_iter().filter(|&it| with_fractions || it != Over) {
                terms.combine(operator, cost, &of_cost, most);
            }
            of_cost.push(start..terms.all.len());
        }
        terms
    }

    pub fn probed(&self, column: &[f64]) -> Probed {
        self.probes.map(|place| column[place])
    }

    /// The cheapest term with these values.
    pub fn find(&self, probed: &Probed) -> Option<usize> {
        self.by_print.get(&print(probed)).copied()
    }

    /// What it costs to follow, beside its length. Arithmetic can pack cases and conditions into
    /// a term that is short but obscure, while sums and steps by a constant stay plain.
    pub fn obscurity(&self, recipe: Recipe) -> u32 {
        let Recipe::Operation(operator, a, b) = recipe else { return 0 };
        let operands = [a, b].map(|term| self.all[term].recipe);
        let is_plain =
            matches!(operator, Plus | Minus) || [a, b].iter().any(|&it| self.all[it].is_constant());
        let nesting = |operand| match operand {
            Recipe::Operation(..) => self.obscurity(operand) + if is_plain { 1 } else { 4 },
            _ => 0,
        };
        operands.into_iter().map(nesting).sum()
    }

    /// With its obscurity.
    pub fn full_cost(&self, term: usize) -> u32 {
        self.all[term].cost + self.obscurity(self.all[term].recipe)
    }

    /// Its value on one example of the sample.
    pub fn value(&self, term: usize, place: usize) -> f64 {
        match self.all[term].recipe {
            Recipe::Constant(number) => number.into(),
            Recipe::Feature(feature) => self.sample.features[feature].1[place],
            Recipe::Operation(operator, a, b) => {
                operator.apply(self.value(a, place), self.value(b, place))
            }
        }
    }

    /// Its values on the whole sample.
    pub fn column(&self, term: usize) -> Cow<'a, [f64]> {
        self.column_of(self.all[term].recipe)
    }

    pub fn column_of(&self, recipe: Recipe) -> Cow<'a, [f64]> {
        match recipe {
            Recipe::Constant(number) => vec![number.into(); self.sample.len()].into(),
            Recipe::Feature(place) => self.sample.features[place].1[..].into(),
            Recipe::Operation(operator, a, b) => {
                let (a, b) = (self.column(a), self.column(b));
                a.iter().zip(&*b).map(|(&a, &b)| operator.apply(a, b)).collect()
            }
        }
    }

    pub fn expr(&self, term: usize) -> Expr {
        self.expr_of(self.all[term].recipe)
    }

    pub fn expr_of(&self, recipe: Recipe) -> Expr {
        match recipe {
            Recipe::Constant(number) => number.into(),
            Recipe::Feature(place) => self.sample.features[place].0.expr.clone(),
            Recipe::Operation(operator, a, b) => {
                // People write `2 * n` but `n + 1`.
                let misplaced = if operator == Times { b } else { a };
                let is_swapped = operator.commutes() && self.all[misplaced].is_constant();
                let (a, b) = if is_swapped { (b, a) } else { (a, b) };
                operator.expr(&self.expr(a), &self.expr(b))
            }
        }
    }

    fn is_rare(&self, term: &Term) -> bool {
        matches!(term.recipe, Recipe::Feature(place) if self.sample.features[place].0.is_rare)
    }

    fn push(&mut self, term: Term) {
        self.by_print.entry(print(&term.probed)).or_insert(self.all.len());
        self.all.push(term);
    }

    /// Adds the new terms of this cost that end in this operator.
    fn combine(&mut self, operator: Operator, cost: u32, of_cost: &[Range<usize>], most: usize) {
        let costs = 0..of_cost.len();
        for (has_constant, left, right) in iproduct!([true, false], costs.clone(), costs) {
            if (left + right) as u32 + operator.cost(has_constant) != cost {
                continue;
            }
            for (a, b) in iproduct!(of_cost[left].clone(), of_cost[right].clone()) {
                if self.all.len() >= most {
                    return;
                }
                let (first, second) = (&self.all[a], &self.all[b]);
                let constants =
                    usize::from(first.is_constant()) + usize::from(second.is_constant());
                let divides_constant =
                    first.is_constant() && matches!(operator, Remainder | Quotient);
                let is_repeat = operator.commutes() && a > b || a == b && operator != Times;
                let is_step = has_constant && matches!(operator, Plus | Minus);
                let is_far_fetched = !is_step && (self.is_rare(first) || self.is_rare(second));
                if constants != usize::from(has_constant)
                    || divides_constant
                    || is_repeat
                    || is_far_fetched
                {
                    continue;
                }
                let probed =
                    std::array::from_fn(|i| operator.apply(first.probed[i], second.probed[i]));
                let varies =
                    probed.iter().all(|value| value.is_finite()) && !probed.iter().all_equal();
                if varies && self.find(&probed).is_none() {
                    self.push(Term { recipe: Recipe::Operation(operator, a, b), cost, probed });
                }
            }
        }
    }
}

/// A hash that is mostly blind to rounding errors.
fn print(values: &[f64]) -> u64 {
    let mut hasher = FxHasher::default();
    values.iter().for_each(|&value| hasher.write_u32((value as f32 + 0.0).to_bits()));
    hasher.finish()
}
