//! A number that is a constant plus multiples of unknowns, each of which is one of 0, 1, 2, ...

use std::cmp::Ordering;

use gainsay_math::exact::Number;

use crate::{Atom, Eval};

#[derive(Clone)]
pub struct Linear {
    pub constant: Number,
    /// In the order of the unknowns. None is zero.
    factors: Vec<(Atom, Number)>,
}

impl From<Number> for Linear {
    fn from(constant: Number) -> Linear {
        Linear { constant, factors: Vec::new() }
    }
}

impl Linear {
    /// `least`, and `step` more for each of the unknown.
    pub fn new(least: u32, step: u32, unknown: Atom) -> Linear {
        let factors = (step > 0).then(|| (unknown, Number::Small(step.into())));
        Linear { constant: Number::Small(least.into()), factors: factors.into_iter().collect() }
    }

    pub fn unknowns(&self) -> Vec<Atom> {
        self.factors.iter().map(|(unknown, _)| *unknown).collect()
    }

    fn multipliers(&self) -> impl Iterator<Item = &Number> {
        self.factors.iter().map(|(_, factor)| factor)
    }

    pub fn plus(&self, other: &Linear) -> Eval<Linear> {
        let mut factors = self.factors.clone();
        for (unknown, factor) in &other.factors {
            match factors.binary_search_by_key(unknown, |own| own.0) {
                Ok(place) => factors[place].1 = factors[place].1.plus(factor)?,
                Err(place) => factors.insert(place, (*unknown, factor.clone())),
            }
        }
        factors.retain(|(_, factor)| *factor != Number::ZERO);
        Ok(Linear { constant: self.constant.plus(&other.constant)?, factors })
    }

    pub(super) fn minus(&self, other: &Linear) -> Eval<Linear> {
        self.plus(&other.times(&Number::Small(-1))?)
    }

    pub(super) fn times(&self, multiplier: &Number) -> Eval<Linear> {
        let mut factors = Vec::new();
        for (unknown, factor) in self.factors.iter().filter(|_| *multiplier != Number::ZERO) {
            factors.push((*unknown, factor.times(multiplier)?));
        }
        Ok(Linear { constant: self.constant.times(multiplier)?, factors })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.multipliers().chain([&self.constant]).all(|part| part.whole().is_ok())
    }

    /// The remainder, if it is the same for all values of the unknowns.
    pub(super) fn remainder(&self, divisor: &Linear) -> Eval<Option<Number>> {
        let divides = |factor: &Number| factor.modulo(&divisor.constant).ok() == Some(Number::ZERO);
        let is_fixed = divisor.factors.is_empty() && self.multipliers().all(divides);
        Ok(is_fixed.then(|| self.constant.modulo(&divisor.constant)).transpose()?)
    }

    /// False only if it never stands so to zero.
    pub(super) fn may_be(&self, order: Ordering) -> bool {
        let sign = self.constant.cmp(&Number::ZERO);
        let tends = |order| self.multipliers().any(|factor| factor.cmp(&Number::ZERO) == order);
        let steps_over_zero = |step: &Number| {
            let is_missed = matches!(self.constant.modulo(step), Ok(rest) if rest != Number::ZERO);
            is_missed && self.factors.len() == 1
        };
        match order {
            _ if order == sign => true,
            Ordering::Equal => tends(sign.reverse()) && !self.multipliers().any(steps_over_zero),
            _ => tends(order),
        }
    }
}
