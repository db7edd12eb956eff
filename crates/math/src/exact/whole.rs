//! What only whole numbers have: bits, roots and primality. Negative ones behave as in Python.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{ArithmeticError, Exact, Number, within_limit};
use crate::limits;

impl Number {
    #[inline]
    fn bitwise(
        &self,
        other: &Number,
        small: fn(i64, i64) -> i64,
        big: fn(IBig, IBig) -> IBig,
    ) -> Exact {
        match (self, other) {
            (Number::Small(left), Number::Small(right)) => Ok(Number::Small(small(*left, *right))),
            _ => within_limit(big(self.whole()?, other.whole()?).into()),
        }
    }

    #[inline]
    pub fn xor(&self, other: &Number) -> Exact {
        self.bitwise(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn bit_and(&self, other: &Number) -> Exact {
        self.bitwise(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn bit_or(&self, other: &Number) -> Exact {
        self.bitwise(other, |a, b| a | b, |a, b| a | b)
    }

    /// A longer shift would give the same: 0, -1 or a number past the limit.
    fn as_shift(&self) -> Result<usize, ArithmeticError> {
        let places = self.clamped()?.min(limits::BITS as i64);
        places.try_into().map_err(|_| ArithmeticError::Negative("the length of a shift"))
    }

    pub fn shifted_left(&self, places: &Number) -> Exact {
        within_limit((self.whole()? << places.as_shift()?).into())
    }

    pub fn shifted_right(&self, places: &Number) -> Exact {
        Ok(RBig::from(self.whole()? >> places.as_shift()?).into())
    }

    pub fn popcount(&self) -> Exact {
        Ok(Number::Small(self.whole()?.unsigned_abs().count_ones() as i64))
    }

    pub fn bit_length(&self) -> Exact {
        Ok(Number::Small(self.whole()?.unsigned_abs().bit_len() as i64))
    }

    pub fn isqrt(&self) -> Exact {
        match self.clamped()? {
            ..0 => Err(ArithmeticError::Negative("the argument of isqrt")),
            _ => Ok(RBig::from(self.whole()?.sqrt()).into()),
        }
    }

    /// Its product with the golden ratio, rounded down.
    pub fn golden_floor(&self) -> Exact {
        let number = self.whole()?;
        let root = IBig::from((number.sqr() * 5u8).sqrt());
        // The root is irrational unless it is 0, so its negative rounds the other way.
        let root = if number < IBig::ZERO { !root } else { root };
        within_limit(((number + root) >> 1).into())
    }

    pub fn is_prime(&self) -> Result<bool, ArithmeticError> {
        let number = u64::try_from(self.whole()?.max(IBig::ZERO));
        number.map(is_prime).map_err(|_| ArithmeticError::TooLargeToTest)
    }
}

/// Miller and Rabin's test. No composite of 64 bits passes it for the first twelve primes, and the
/// least that does for the first four is 3,215,031,751 (OEIS A014233).
pub fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES[..if number < 3_215_031_751 { 4 } else { 12 }].iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| match odd >> bit & 1 {
            0 => times(power, power),
            _ => times(times(power, power), base),
        });
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}
