//! A number that is known only by a proven enclosure. Its ends are exact numbers, and every result
//! is rounded outwards in integers, so it is the same on every machine.

mod elementary;
mod spelling;

use std::cmp::Ordering;

use dashu_base::{BitTest, DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;

use crate::exact::Number;
use crate::fault::{Eval, Fault, NoValue};
use crate::{limits, work};

/// The significant bits that an end keeps.
const PRECISION: isize = 192;
const USUAL_DIGITS: u32 = 6;

/// Some number from `lower` to `upper`. Rust's `==` and `<` are of these fields, and say nothing of
/// the numbers; `may_be` does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Real {
    lower: Number,
    upper: Number,
    /// The decimal places that are spelled.
    digits: u32,
}

impl From<Number> for Real {
    fn from(point: Number) -> Real {
        Real::between(point.clone(), point)
    }
}

impl Real {
    pub fn between(lower: Number, upper: Number) -> Real {
        assert!(lower <= upper, "the ends of an enclosure are in order");
        Real { lower, upper, digits: USUAL_DIGITS }
    }

    /// Both ends are over 2 to the `fraction_bits`.
    pub fn fixed_point<N: Into<IBig>>(lower: N, upper: N, fraction_bits: usize) -> Real {
        let [lower, upper] = [lower, upper].map(|end| dyadic(end.into(), fraction_bits as isize));
        Real::between(lower, upper)
    }

    /// It and all that is computed from it are spelled to at least so many places.
    pub fn spelled_to(self, digits: u32) -> Real {
        Real { digits: self.digits.max(digits), ..self }
    }

    pub fn lower(&self) -> &Number {
        &self.lower
    }

    pub fn upper(&self) -> &Number {
        &self.upper
    }

    pub fn is_point(&self) -> bool {
        self.lower == self.upper
    }

    pub fn contains(&self, number: &Number) -> bool {
        self.lower <= *number && *number <= self.upper
    }

    pub fn overlaps(&self, other: &Real) -> bool {
        self.lower <= other.upper && other.lower <= self.upper
    }

    /// Whether the enclosures leave room for the two numbers to be in this order.
    pub fn may_be(&self, order: Ordering, other: &Real) -> bool {
        match order {
            Ordering::Less => self.lower < other.upper,
            Ordering::Equal => self.overlaps(other),
            Ordering::Greater => self.upper > other.lower,
        }
    }

    pub fn negated(&self) -> Real {
        Real { lower: self.upper.negated(), upper: self.lower.negated(), digits: self.digits }
    }

    pub fn greatest(&self, other: &Real) -> Real {
        Real {
            lower: Ord::max(&self.lower, &other.lower).clone(),
            upper: Ord::max(&self.upper, &other.upper).clone(),
            digits: self.digits.max(other.digits),
        }
    }

    pub fn least(&self, other: &Real) -> Real {
        self.negated().greatest(&other.negated()).negated()
    }

    pub fn abs(&self) -> Real {
        self.greatest(&self.negated()).greatest(&Number::ZERO.into())
    }

    pub fn plus(&self, other: &Real) -> Eval<Real> {
        self.with(other, self.lower.plus(&other.lower)?, self.upper.plus(&other.upper)?)
    }

    pub fn minus(&self, other: &Real) -> Eval<Real> {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Real) -> Eval<Real> {
        let (a, b, c, d) = (&self.lower, &self.upper, &other.lower, &other.upper);
        let products = [a.times(c)?, a.times(d)?, b.times(c)?, b.times(d)?];
        let (lower, upper) = products.into_iter().minmax().into_option().expect("there are four");
        self.with(other, lower, upper)
    }

    pub fn over(&self, other: &Real) -> Eval<Real> {
        if !other.is_point() && other.contains(&Number::ZERO) {
            return Err(Fault::unsettled(format!("the divisor is {other}, so it may be 0")).into());
        }
        let (lower, upper) = (Number::ONE.over(&other.upper)?, Number::ONE.over(&other.lower)?);
        self.times(&Real { lower, upper, digits: other.digits })
    }

    pub fn power(&self, exponent: &Number) -> Eval<Real> {
        let times = exponent.clamped()?;
        if Number::Small(times) != *exponent {
            return Err(Fault::past(63, "bits in the exponent of a real").into());
        }
        let one = Real::from(Number::ONE);
        let base = if times < 0 { one.over(self)? } else { self.clone() };
        let times = times.unsigned_abs();
        (0..u64::BITS - times.leading_zeros()).rev().try_fold(one, |result, bit| {
            // Without `abs`, a square could seem to be negative.
            let size = result.abs();
            let square = size.times(&size)?;
            if times >> bit & 1 == 1 { square.times(&base) } else { Ok(square) }
        })
    }

    /// The result of an operation on both, from its exact ends. A point stays exact.
    fn with(&self, other: &Real, lower: Number, upper: Number) -> Eval<Real> {
        work::count(500);
        let digits = self.digits.max(other.digits);
        if lower == upper {
            return Ok(Real { lower, upper, digits });
        }
        let upper = rounded_down(upper.negated())?.negated();
        Ok(Real { lower: rounded_down(lower)?, upper, digits })
    }
}

/// A short fraction stays as it is.
fn rounded_down(end: Number) -> Eval<Number> {
    if end.stored_bits() <= PRECISION as usize {
        return Ok(end);
    }
    let (ratio, most) = (end.ratio(), limits::BITS_OF_REAL as isize);
    let magnitude = magnitude(&ratio);
    if magnitude > most {
        return Err(too_large());
    }
    let shift = (PRECISION - magnitude).min(most);
    Ok(dyadic(scaled(&ratio, shift), shift))
}

fn too_large() -> NoValue {
    let limit = limits::grouped(limits::BITS_OF_REAL);
    Fault::limit(format!("the result is past the limit of {limit} bits in a real")).into()
}

/// Unless the value is 0, its size is within a factor of 2 of 2 to this power.
pub fn magnitude(value: &RBig) -> isize {
    let above = value.numerator().unsigned_abs().bit_len();
    above as isize - value.denominator().bit_len() as isize
}

/// The value times 2 to the `shift`, as a numerator and a denominator that are not reduced.
fn shifted(value: &RBig, shift: isize) -> (IBig, IBig) {
    let below = value.denominator() << (-shift).max(0) as usize;
    (value.numerator() << shift.max(0) as usize, below.into())
}

/// The same, rounded down.
fn scaled(value: &RBig, shift: isize) -> IBig {
    let (above, below) = shifted(value, shift);
    above.div_euclid(below)
}

/// The units over 2 to the `shift`.
pub(crate) fn dyadic(units: IBig, shift: isize) -> Number {
    RBig::from_parts(units << (-shift).max(0) as usize, UBig::ONE << shift.max(0) as usize).into()
}
