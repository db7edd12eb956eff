//! A number that is a constant plus multiples of unknowns, each of which is one of 0, 1, 2, ...

use std::cmp::Ordering;
use std::collections::BTreeMap;

use gainsay_math::exact::Number;

use crate::{Atom, Eval};

#[derive(Clone)]
pub struct Linear {
    pub constant: Number,
    /// None is zero.
    factors: BTreeMap<Atom, Number>,
}

impl From<Number> for Linear {
    fn from(constant: Number) -> Linear {
        Linear { constant, factors: BTreeMap::new() }
    }
}

impl Linear {
    /// `least`, and `step` more for each of the unknown.
    pub fn new(least: u32, step: u32, unknown: Atom) -> Linear {
        let factors = (step > 0).then(|| (unknown, Number::Small(step.into())));
        Linear { constant: Number::Small(least.into()), factors: factors.into_iter().collect() }
    }

    pub fn unknowns(&self) -> Vec<Atom> {
        self.factors.keys().copied().collect()
    }

    pub fn plus(&self, other: &Linear) -> Eval<Linear> {
        let mut factors = self.factors.clone();
        for (&unknown, factor) in &other.factors {
            let sum = factors.entry(unknown).or_insert(Number::ZERO);
            *sum = sum.plus(factor)?;
        }
        factors.retain(|_, factor| *factor != Number::ZERO);
        Ok(Linear { constant: self.constant.plus(&other.constant)?, factors })
    }

    pub(super) fn minus(&self, other: &Linear) -> Eval<Linear> {
        self.plus(&other.times(&Number::Small(-1))?)
    }

    pub(super) fn times(&self, multiplier: &Number) -> Eval<Linear> {
        let mut factors = BTreeMap::new();
        for (&unknown, factor) in self.factors.iter().filter(|_| *multiplier != Number::ZERO) {
            factors.insert(unknown, factor.times(multiplier)?);
        }
        Ok(Linear { constant: self.constant.times(multiplier)?, factors })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.factors.values().chain([&self.constant]).all(|part| part.whole().is_ok())
    }

    /// The remainder, if it is the same for all values of the unknowns.
    pub(super) fn remainder(&self, divisor: &Linear) -> Eval<Option<Number>> {
        let divides = |factor: &Number| factor.modulo(&divisor.constant).ok() == Some(Number::ZERO);
        let is_fixed = divisor.factors.is_empty() && self.factors.values().all(divides);
        Ok(is_fixed.then(|| self.constant.modulo(&divisor.constant)).transpose()?)
    }

    /// False only if it never stands so to zero.
    pub(super) fn may_be(&self, order: Ordering) -> bool {
        let sign = self.constant.cmp(&Number::ZERO);
        let tends = |order| self.factors.values().any(|factor| factor.cmp(&Number::ZERO) == order);
        let steps_over_zero = |step: &Number| {
            let is_missed = matches!(self.constant.modulo(step), Ok(rest) if rest != Number::ZERO);
            is_missed && self.factors.len() == 1
        };
        match order {
            _ if order == sign => true,
            Ordering::Equal => tends(sign.reverse()) && !self.factors.values().any(steps_over_zero),
            _ => tends(order),
        }
    }
}
