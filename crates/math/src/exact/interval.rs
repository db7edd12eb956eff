//! Interval arithmetic in integers. Every result is rounded outwards.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

/// The bits kept of the larger end, its sign aside.
const PRECISION: i64 = 62;

/// The numbers from `low` to `high`, times 2 to the `exponent`, which keeps it clear of underflow.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    low: i64,
    high: i64,
    exponent: i64,
}

/// `value` times 2 to the `power`, rounded down.
#[inline(always)]
fn scaled(value: i128, power: i64) -> i128 {
    if power >= 0 { value << power } else { value >> (-power).min(127) }
}

impl Interval {
    pub const ZERO: Interval = Interval { low: 0, high: 0, exponent: 0 };

    #[inline(always)]
    pub fn new(low: i128, high: i128, exponent: i64) -> Interval {
        let magnitudes = low.unsigned_abs() | high.unsigned_abs();
        if magnitudes == 0 {
            return Interval::ZERO;
        }
        let power = PRECISION - i64::from(u128::BITS - magnitudes.leading_zeros());
        Interval {
            low: scaled(low, power) as i64,
            high: -scaled(-high, power) as i64,
            exponent: exponent - power,
        }
    }

    #[inline(always)]
    pub fn point(value: i64) -> Interval {
        Interval::new(value.into(), value.into(), 0)
    }

    pub fn quotient(numerator: &IBig, denominator: &UBig) -> Option<Interval> {
        let around = |value: &IBig| {
            let dropped = value.bit_len().saturating_sub(PRECISION as usize);
            let low = i128::try_from(value >> dropped).ok()?;
            Some(Interval::new(low, low + i128::from(dropped > 0), dropped as i64))
        };
        Some(around(numerator)? * around(denominator.as_ibig())?.reciprocal()?)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.low == 0 && self.high == 0
    }

    /// How all its numbers compare with zero, if they agree.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        Some(self.low.cmp(&0)).filter(|&sign| sign == self.high.cmp(&0))
    }

    /// For positive numbers below 1: at least the bits in the whole part of any reciprocal.
    #[inline]
    pub fn reciprocal_bits(self) -> Option<usize> {
        usize::try_from(1 - self.exponent - i64::from(self.low.checked_ilog2()?)).ok()
    }

    /// It holds `max(x, 0)` for each of its numbers.
    pub fn positive_part(self) -> Interval {
        Interval::new(self.low.max(0).into(), self.high.max(0).into(), self.exponent)
    }

    /// `None` if it holds zero.
    #[inline]
    pub fn reciprocal(self) -> Option<Interval> {
        let sign = self.sign().filter(|sign| sign.is_ne())?;
        let Interval { low, high, exponent } = if sign.is_lt() { -self } else { self };
        let one = 1u128 << (2 * PRECISION);
        let positive = Interval::new(
            (one / high as u128) as i128,
            one.div_ceil(low as u128) as i128,
            -exponent - 2 * PRECISION,
        );
        Some(if sign.is_lt() { -positive } else { positive })
    }
}

impl Neg for Interval {
    type Output = Interval;

    #[inline(always)]
    fn neg(self) -> Interval {
        Interval { low: -self.high, high: -self.low, ..self }
    }
}

impl Add for Interval {
    type Output = Interval;

    #[inline]
    fn add(self, other: Interval) -> Interval {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let exponent = self.exponent.max(other.exponent) - PRECISION;
        let low = |term: Interval| scaled(term.low.into(), term.exponent - exponent);
        Interval::new(low(self) + low(other), -low(-self) - low(-other), exponent)
    }
}

impl Mul for Interval {
    type Output = Interval;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "exponents add")]
    fn mul(self, other: Interval) -> Interval {
        let by_ends = |end: i64| [other.low, other.high].map(|by| i128::from(end) * i128::from(by));
        let [[a, b], [c, d]] = [self.low, self.high].map(by_ends);
        Interval::new(
            a.min(b).min(c.min(d)),
            a.max(b).max(c.max(d)),
            self.exponent + other.exponent,
        )
    }
}
