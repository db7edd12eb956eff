//! A number known to lie near a short fraction.
//!
//! The fraction is exact, so it cancels: a chance within 2^-5000 of 1/2 is still told from 1/2.

use std::cmp::Ordering;

use super::{Interval, Number, StandIn};
use crate::limits;

/// It lies in `centre + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Enclosure {
    centre: Short,
    offset: Interval,
    bits: usize,
}

/// A fraction, not always in lowest terms. Its denominator is positive, and neither part is
/// `i64::MIN`.
#[derive(Clone, Copy, Debug)]
struct Short(i64, i64);

impl Short {
    const ZERO: Short = Short(0, 1);

    #[inline(always)]
    fn new(numerator: i64, denominator: i64) -> Option<Short> {
        match numerator {
            0 => Some(Short::ZERO),
            i64::MIN => None,
            _ => Some(Short(numerator, denominator)),
        }
    }

    #[inline(always)]
    fn plus(self, other: Short) -> Option<Short> {
        let (Short(a, b), Short(c, d)) =
            if self.1 >= other.1 { (self, other) } else { (other, self) };
        if b % d == 0 {
            return Short::new(a.checked_add(c.checked_mul(b / d)?)?, b);
        }
        Short::new(a.checked_mul(d)?.checked_add(c.checked_mul(b)?)?, b.checked_mul(d)?)
    }

    #[inline(always)]
    fn times(self, other: Short) -> Option<Short> {
        Short::new(self.0.checked_mul(other.0)?, self.1.checked_mul(other.1)?)
    }

    #[inline]
    fn interval(self) -> Option<Interval> {
        let Short(numerator, denominator) = self;
        Some(match denominator.count_ones() {
            1 => Interval::new(numerator.into(), numerator.into(), -i64::from(denominator.ilog2())),
            _ => Interval::point(numerator) * Interval::point(denominator).reciprocal()?,
        })
    }

    #[inline]
    fn scale(self, interval: Interval) -> Option<Interval> {
        let is_zero = self.0 == 0 || interval.is_zero();
        Some(if is_zero { Interval::ZERO } else { self.interval()? * interval })
    }
}

impl Enclosure {
    /// A number in `1/2 + offset` whose numerator and denominator have at most so many bits.
    #[inline]
    pub fn near_half(offset: Interval, bits: usize) -> Option<Enclosure> {
        Enclosure::new(Short(1, 2), offset, bits)
    }

    #[inline(always)]
    fn new(centre: Short, offset: Interval, bits: usize) -> Option<Enclosure> {
        (bits <= limits::BITS).then_some(Enclosure { centre, offset, bits })
    }

    #[inline]
    fn interval(&self) -> Option<Interval> {
        Some(self.centre.interval()? + self.offset)
    }

    /// An interval that holds the difference, times the positive number that comes with it.
    #[inline(always)]
    fn scaled_difference(&self, other: &Enclosure) -> Option<(Interval, i64)> {
        let offset = self.offset + -other.offset;
        Some(match self.centre.plus(other.negated().centre) {
            Some(Short(0, _)) => (offset, 1),
            Some(Short(top, bottom)) => {
                (Interval::point(top) + offset * Interval::point(bottom), bottom)
            }
            None => (self.interval()? + -other.interval()?, 1),
        })
    }
}

impl StandIn for Enclosure {
    #[inline]
    fn of(number: &Number) -> Option<Enclosure> {
        if let Number::Small(value) = *number
            && let Some(centre) = Short::new(value, 1)
        {
            let bits = (value.unsigned_abs() | 1).ilog2() as usize + 1;
            return Enclosure::new(centre, Interval::ZERO, bits);
        }
        let ratio = number.ratio();
        let bits = super::bits(&ratio);
        let short =
            || Short::new(ratio.numerator().try_into().ok()?, ratio.denominator().try_into().ok()?);
        match short() {
            Some(centre) => Enclosure::new(centre, Interval::ZERO, bits),
            None => {
                let interval = Interval::quotient(ratio.numerator(), ratio.denominator())?;
                Enclosure::new(Short::ZERO, interval, bits)
            }
        }
    }

    #[inline]
    fn plus(&self, other: &Enclosure) -> Option<Enclosure> {
        let bits = self.bits + other.bits + 1;
        match self.centre.plus(other.centre) {
            Some(centre) => Enclosure::new(centre, self.offset + other.offset, bits),
            None => Enclosure::new(Short::ZERO, self.interval()? + other.interval()?, bits),
        }
    }

    fn times(&self, other: &Enclosure) -> Option<Enclosure> {
        let bits = self.bits + other.bits;
        let Some(centre) = self.centre.times(other.centre) else {
            return Enclosure::new(Short::ZERO, self.interval()? * other.interval()?, bits);
        };
        let mixed = self.centre.scale(other.offset)? + other.centre.scale(self.offset)?;
        Enclosure::new(centre, mixed + self.offset * other.offset, bits)
    }

    #[inline(always)]
    fn negated(&self) -> Enclosure {
        Enclosure { centre: Short(-self.centre.0, self.centre.1), offset: -self.offset, ..*self }
    }

    fn reciprocal(&self) -> Option<Enclosure> {
        let Short(top, bottom) = self.centre;
        if top == 0 {
            return Enclosure::new(Short::ZERO, self.offset.reciprocal()?, self.bits);
        }
        // 1/(c + e) = 1/c - (e/c)/(c + e).
        let centre = Short(bottom * top.signum(), top.abs());
        let offset = match self.offset.is_zero() {
            true => Interval::ZERO,
            false => -centre.scale(self.offset)? * self.interval()?.reciprocal()?,
        };
        Enclosure::new(centre, offset, self.bits)
    }

    #[inline]
    fn order(&self, other: &Enclosure) -> Option<Ordering> {
        self.scaled_difference(other)?.0.sign()
    }

    #[inline]
    fn greater(&self, other: &Enclosure) -> Option<Enclosure> {
        let (lead, scale) = other.scaled_difference(self)?;
        if let Some(sign) = lead.sign() {
            return Some(if sign.is_gt() { *other } else { *self });
        }
        let gain = Short(1, scale).scale(lead.positive_part())?;
        Enclosure::new(self.centre, self.offset + gain, self.bits.max(other.bits))
    }

    fn bits(&self) -> usize {
        self.bits
    }
}
