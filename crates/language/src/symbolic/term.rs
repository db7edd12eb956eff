//! Expressions over whole numbers of any size. A truth is 0 or 1, and a letter is its code point.

use std::ops::Index;

use gainsay_math::exact::is_prime;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::scope::{Scope, Step};
use crate::functions::Function;

/// A place in [`Terms`]. A term comes after its parts, and terms that are built alike are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const ZERO: Term = Term(0);
    pub const ONE: Term = Term(1);
    pub const FALSE: Term = Term::ZERO;
    pub const TRUE: Term = Term::ONE;
}

/// Each gives 0 where the language gives no whole number. Those of one number ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Times,
    FloorOver,
    Modulo,
    Power,
    Min,
    Max,
    BitAnd,
    BitOr,
    Xor,
    ShiftRight,
    Gcd,
    Isqrt,
    Popcount,
    BitLength,
    GoldenFloor,
    IsPrime,
}

impl Operation {
    /// For a function of one whole number.
    pub(crate) fn of(function: Function) -> Option<Operation> {
        Some(match function {
            Function::Isqrt => Operation::Isqrt,
            Function::Popcount => Operation::Popcount,
            Function::BitLength => Operation::BitLength,
            Function::GoldenFloor => Operation::GoldenFloor,
            Function::IsPrime => Operation::IsPrime,
            _ => return None,
        })
    }

    /// `None` if the result may not fit.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        use Operation::*;
        Some(match self {
            Times => a.checked_mul(b)?,
            FloorOver | Modulo if b == 0 => 0,
            FloorOver => a.checked_div(b)? - i64::from(a % b != 0 && (a ^ b) < 0),
            Modulo => a.checked_rem(b)? + if a % b != 0 && (a ^ b) < 0 { b } else { 0 },
            Power | ShiftRight if b < 0 => 0,
            Power => a.checked_pow(b.try_into().ok()?)?,
            ShiftRight => a >> b.min(63),
            Min => a.min(b),
            Max => a.max(b),
            BitAnd => a & b,
            BitOr => a | b,
            Xor => a ^ b,
            Gcd => common_divisor(a.checked_abs()?, b.checked_abs()?),
            Isqrt => a.max(0).isqrt(),
            IsPrime => is_prime(a.max(0) as u64).into(),
            Popcount => a.unsigned_abs().count_ones().into(),
            BitLength => (u64::BITS - a.unsigned_abs().leading_zeros()).into(),
            GoldenFloor => {
                let root = i128::from(a).pow(2).checked_mul(5)?.isqrt();
                // The root is irrational unless it is 0, so its negative rounds the other way.
                ((i128::from(a) + if a < 0 { !root } else { root }) >> 1).try_into().ok()?
            }
        })
    }
}

/// Neither may be `i64::MIN`.
#[inline]
pub fn common_divisor(a: i64, b: i64) -> i64 {
    // The library refuses two zeros.
    if a == 0 { b.abs() } else { dashu_base::Gcd::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64 }
}

/// A constant plus multiples of terms that are no sums, in ascending order and none of them zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: i64,
    pub multiples: SmallVec<[(Term, i64); 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    /// With a number of its own.
    Variable(usize),
    /// A constant is a sum too.
    Sum(Linear),
    Apply(Operation, Term, Term),
    IsZero(Term),
    IsNegative(Term),
    Not(Term),
    All(Box<[Term]>),
    If(Term, Term, Term),
    /// Whether the scope has a point. Only an unfolder for logic makes one, and no kernel takes it.
    Exists(Box<[Step]>),
}

impl TermKind {
    pub fn parts(&self) -> SmallVec<[Term; 3]> {
        match *self {
            TermKind::Variable(_) => SmallVec::new(),
            TermKind::Sum(ref sum) => sum.multiples.iter().map(|&(term, _)| term).collect(),
            TermKind::Apply(_, a, b) => [a, b][..].into(),
            TermKind::IsZero(a) | TermKind::IsNegative(a) | TermKind::Not(a) => [a][..].into(),
            TermKind::All(ref tests) => tests[..].into(),
            TermKind::If(test, a, b) => [test, a, b].into(),
            TermKind::Exists(ref scope) => scope.iter().flat_map(|step| step.terms()).collect(),
        }
    }
}

#[derive(Clone)]
pub struct Terms {
    /// Each with whether it is known never to be negative.
    all: IndexMap<TermKind, bool, FxBuildHasher>,
    has_overflowed: bool,
}

impl Default for Terms {
    fn default() -> Terms {
        let mut terms = Terms { all: IndexMap::default(), has_overflowed: false };
        assert_eq!([terms.constant(0), terms.constant(1)], [Term::ZERO, Term::ONE]);
        terms
    }
}

impl Index<Term> for Terms {
    type Output = TermKind;

    fn index(&self, term: Term) -> &TermKind {
        self.all.get_index(term.0 as usize).expect("a term belongs to its own `Terms`").0
    }
}

impl Terms {
    /// Whether a constant has grown past a machine word, after which no term can be trusted.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    fn add(&mut self, kind: TermKind, is_natural: bool) -> Term {
        Term(self.all.insert_full(kind, is_natural).0 as u32)
    }

    /// A new one. If it `is_natural`, it must never be given a negative value.
    pub fn variable(&mut self, is_natural: bool) -> Term {
        self.add(TermKind::Variable(self.all.len()), is_natural)
    }

    /// Whether it is known never to be negative.
    pub fn is_natural(&self, term: Term) -> bool {
        self.all[term.0 as usize]
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.sum(value, [])
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        let TermKind::Sum(sum) = &self[term] else { return None };
        sum.multiples.is_empty().then_some(sum.constant)
    }

    pub fn linear(&self, term: Term) -> Linear {
        match &self[term] {
            TermKind::Sum(sum) => sum.clone(),
            _ => Linear { constant: 0, multiples: [(term, 1)][..].into() },
        }
    }

    /// The constant plus these multiples.
    pub fn sum(&mut self, constant: i64, multiples: impl IntoIterator<Item = (Term, i64)>) -> Term {
        self.sum_of(constant, &mut multiples.into_iter())
    }

    fn sum_of(&mut self, constant: i64, multiples: &mut dyn Iterator<Item = (Term, i64)>) -> Term {
        let mut constant = i128::from(constant);
        let mut factors = Vec::<(Term, i128)>::new();
        for (term, times) in multiples {
            let part = self.linear(term);
            let add = |to: &mut i128, n| *to = to.saturating_add(i128::from(times) * i128::from(n));
            add(&mut constant, part.constant);
            for (atom, factor) in part.multiples {
                let place = factors.partition_point(|known| known.0 < atom);
                if factors.get(place).is_none_or(|known| known.0 != atom) {
                    factors.insert(place, (atom, 0));
                }
                add(&mut factors[place].1, factor);
            }
        }
        let mut fit = |value: i128| {
            self.has_overflowed |= value.unsigned_abs() >= 1 << 62;
            if self.has_overflowed { 0 } else { value as i64 }
        };
        let constant = fit(constant);
        let multiples = factors.into_iter().map(|(atom, factor)| (atom, fit(factor)));
        let sum = Linear { constant, multiples: multiples.filter(|each| each.1 != 0).collect() };
        if let (0, [(atom, 1)]) = (constant, &sum.multiples[..]) {
            return *atom;
        }
        let rises = |&(atom, factor): &(Term, i64)| factor > 0 && self.is_natural(atom);
        let is_natural = constant >= 0 && sum.multiples.iter().all(rises);
        self.add(TermKind::Sum(sum), is_natural)
    }

    pub fn plus(&mut self, a: Term, b: Term) -> Term {
        self.sum(0, [(a, 1), (b, 1)])
    }

    pub fn minus(&mut self, a: Term, b: Term) -> Term {
        self.sum(0, [(a, 1), (b, -1)])
    }

    pub fn apply(&mut self, operation: Operation, a: Term, b: Term) -> Term {
        use Operation::*;
        match (operation, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) if let Some(value) = operation.apply(a, b) => {
                return self.constant(value);
            }
            (Times, Some(times), None) => return self.sum(0, [(b, times)]),
            (Times, None, Some(times)) => return self.sum(0, [(a, times)]),
            (Power, None, Some(2)) => return self.apply(Times, a, a),
            (FloorOver | Power, _, Some(1)) | (Xor | BitOr | ShiftRight, _, Some(0)) => return a,
            (Xor | BitOr, Some(0), _) => return b,
            (Min | Max, ..) => match [self.less(a, b), self.less(b, a)] {
                [Term::FALSE, _] => return if operation == Min { b } else { a },
                [_, Term::FALSE] => return if operation == Min { a } else { b },
                _ => {}
            },
            _ => {}
        }
        let naturals = [a, b].map(|term| self.is_natural(term));
        let is_natural = match operation {
            Times => a == b || naturals == [true; 2],
            FloorOver | Min | BitOr | Xor => naturals == [true; 2],
            Max | BitAnd => naturals.contains(&true),
            Power | ShiftRight | GoldenFloor => naturals[0],
            Modulo => naturals[1],
            Gcd | Isqrt | Popcount | BitLength | IsPrime => true,
        };
        let commutes = matches!(operation, Times | Min | Max | BitAnd | BitOr | Xor | Gcd);
        let (a, b) = if commutes { (a.min(b), a.max(b)) } else { (a, b) };
        self.add(TermKind::Apply(operation, a, b), is_natural)
    }

    /// The difference that it tests for zero has a positive first factor.
    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let difference = self.minus(a, b);
        match self.linear(difference).multiples.first() {
            None => self.constant((difference == Term::ZERO).into()),
            Some((_, ..0)) => self.equal(b, a),
            Some(_) => self.add(TermKind::IsZero(difference), true),
        }
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let difference = self.minus(a, b);
        let margin = self.sum(-1, [(difference, -1)]);
        match (self.is_natural(difference), self.is_natural(margin)) {
            (true, _) => Term::FALSE,
            (_, true) => Term::TRUE,
            _ => self.add(TermKind::IsNegative(difference), true),
        }
    }

    pub fn not(&mut self, test: Term) -> Term {
        match (test, &self[test]) {
            (Term::FALSE, _) => Term::TRUE,
            (Term::TRUE, _) => Term::FALSE,
            (_, &TermKind::Not(inner)) => inner,
            (_, &TermKind::IsNegative(number)) => self.at_most(Term::ZERO, number),
            _ => self.add(TermKind::Not(test), true),
        }
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let next = self.plus(b, Term::ONE);
        self.less(a, next)
    }

    /// The tests that must all be true for this one to be.
    pub fn conjuncts(&self, test: Term) -> Vec<Term> {
        match &self[test] {
            TermKind::All(tests) => tests.to_vec(),
            _ if test == Term::TRUE => Vec::new(),
            _ => vec![test],
        }
    }

    pub fn all(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        self.all_of(&mut tests.into_iter())
    }

    fn all_of(&mut self, tests: &mut dyn Iterator<Item = Term>) -> Term {
        let tests = tests.flat_map(|test| self.conjuncts(test));
        match tests.sorted_unstable().dedup().collect_vec()[..] {
            [] => Term::TRUE,
            [only] | [only @ Term::FALSE, ..] => only,
            ref tests => self.add(TermKind::All(tests.into()), true),
        }
    }

    pub fn any(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        let opposites = tests.into_iter().map(|test| self.not(test)).collect_vec();
        let none = self.all(opposites);
        self.not(none)
    }

    pub fn choose(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        match test {
            Term::TRUE => then,
            Term::FALSE => otherwise,
            _ if then == otherwise => then,
            _ if (then, otherwise) == (Term::ONE, Term::ZERO) => test,
            _ => {
                let is_natural = self.is_natural(then) && self.is_natural(otherwise);
                self.add(TermKind::If(test, then, otherwise), is_natural)
            }
        }
    }

    /// Whether one of the scopes has a point.
    pub fn any_point(&mut self, scopes: &[Scope]) -> Term {
        let mut cases = Vec::new();
        for scope in scopes {
            let outside = scope.iter().take_while(|step| matches!(step, Step::Guard(_))).count();
            let mut tests = scope[..outside].iter().flat_map(|step| step.terms()).collect_vec();
            if outside < scope.len() {
                tests.push(self.add(TermKind::Exists(scope[outside..].into()), true));
            }
            cases.push(self.all(tests));
        }
        self.any(cases)
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    /// Those that were made since there were so many.
    pub(super) fn since(&self, count: usize) -> impl Iterator<Item = Term> + use<> {
        (count as u32..self.all.len() as u32).map(Term)
    }

    /// These terms and all their parts, each once and after its own parts.
    pub fn within(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.below(Vec::from_iter(roots))
    }

    fn below(&self, mut pending: Vec<Term>) -> Vec<Term> {
        let mut found = rustc_hash::FxHashSet::default();
        while let Some(term) = pending.pop() {
            if found.insert(term) {
                pending.extend(self[term].parts());
            }
        }
        found.into_iter().sorted_unstable().collect()
    }

    pub fn reads(&self, term: Term, variable: Term) -> bool {
        self.within([term]).contains(&variable)
    }

    /// The term as `factor * variable + rest`, if the rest does not read the variable.
    pub fn affine(&mut self, term: Term, variable: Term) -> Option<(i64, Term)> {
        let own = self.linear(term).multiples.into_iter().find(|each| each.0 == variable);
        let factor = own.map_or(0, |each| each.1);
        let rest = self.sum(0, [(term, 1), (variable, -factor)]);
        (!self.reads(rest, variable)).then_some((factor, rest))
    }

    /// The term with other terms for some variables. A natural one must get no negative value.
    pub fn substitute(&mut self, term: Term, values: &[(Term, Term)]) -> Term {
        let mut new: FxHashMap<Term, Term> = values.iter().copied().collect();
        for old in self.within([term]) {
            let rebuilt =
                match self[old].clone() {
                    TermKind::Variable(_) => new.get(&old).copied().unwrap_or(old),
                    TermKind::Sum(sum) => self
                        .sum(sum.constant, sum.multiples.iter().map(|(atom, n)| (new[atom], *n))),
                    TermKind::Apply(operation, a, b) => self.apply(operation, new[&a], new[&b]),
                    TermKind::IsZero(number) => self.equal(new[&number], Term::ZERO),
                    TermKind::IsNegative(number) => self.less(new[&number], Term::ZERO),
                    TermKind::Not(test) => self.not(new[&test]),
                    TermKind::All(tests) => self.all(tests.iter().map(|test| new[test])),
                    TermKind::If(test, a, b) => self.choose(new[&test], new[&a], new[&b]),
                    TermKind::Exists(scope) => self
                        .any_point(&[scope.iter().map(|step| step.map(|old| new[&old])).collect()]),
                };
            new.insert(old, rebuilt);
        }
        new[&term]
    }
}
