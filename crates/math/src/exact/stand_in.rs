//! Forms of a number that are cheaper to compute with than lowest terms.

use std::cmp::Ordering;

use super::Number;

/// An operation gives `None` unless it is sure that the same one on `Number`s would succeed, and
/// an order is given only if it is theirs.
pub trait StandIn: Clone {
    fn of(number: &Number) -> Option<Self>;
    fn plus(&self, other: &Self) -> Option<Self>;
    fn times(&self, other: &Self) -> Option<Self>;
    fn negated(&self) -> Self;
    fn reciprocal(&self) -> Option<Self>;
    fn order(&self, other: &Self) -> Option<Ordering>;
    fn greater(&self, other: &Self) -> Option<Self>;

    /// At least the bits of the numerator, and of the denominator, in lowest terms.
    fn bits(&self) -> usize;

    #[inline]
    fn whole(value: i64) -> Option<Self> {
        Self::of(&Number::Small(value))
    }

    #[inline]
    fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.negated())
    }

    #[inline]
    fn over(&self, other: &Self) -> Option<Self> {
        self.times(&other.reciprocal()?)
    }

    #[inline]
    fn abs(&self) -> Option<Self> {
        self.greater(&self.negated())
    }

    fn power(&self, exponent: i64) -> Option<Self> {
        let base = if exponent < 0 { self.reciprocal()? } else { self.clone() };
        let times = exponent.unsigned_abs();
        let Some(top) = times.checked_ilog2() else { return Self::whole(1) };
        if (base.bits() as u64).saturating_mul(times) > crate::limits::BITS as u64 {
            return None;
        }
        (0..top).rev().try_fold(base.clone(), |result, bit| {
            let square = result.times(&result)?;
            if times >> bit & 1 == 1 { square.times(&base) } else { Some(square) }
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::exact::{Enclosure, Unreduced, bits};

    /// A random calculation, done both ways.
    fn calculation<N: StandIn>(depth: u32, random: &mut Rng) -> Option<(Number, N)> {
        if depth == 0 {
            let texts = "0 1 -1 2 1/2 -1/3 0.999 1e-400 -7e-30 3e25 9223372036854775807 \
                         -9223372036854775808 1/9223372036854775807 0.50000000000000000000001";
            let texts: Vec<_> = texts.split(' ').collect();
            let number = random.choice(texts).unwrap().parse().unwrap();
            return N::of(&number).map(|stand_in| (number, stand_in));
        }
        let (a, x) = calculation::<N>(depth - 1, random)?;
        let (b, y) = calculation::<N>(random.u32(..depth), random)?;
        let exponent = random.i64(-3..8);
        let (exact, stand_in) = match random.u8(..7) {
            0 => (a.plus(&b), x.plus(&y)?),
            1 => (a.minus(&b), x.minus(&y)?),
            2 => (a.times(&b), x.times(&y)?),
            3 => (a.over(&b), x.over(&y)?),
            4 => (Ok(a.abs()), x.abs()?),
            5 => (Ok(a.max(b)), x.greater(&y)?),
            _ => (a.power(&Number::Small(exponent)), x.power(exponent)?),
        };
        Some((exact.expect("a stand-in hides no error"), stand_in))
    }

    /// How many results could be told from a number a billionth away.
    fn orders_decided<N: StandIn>() -> usize {
        let mut random = Rng::with_seed(1);
        let mut decided = 0;
        for case in 0..4_000 {
            let Some((exact, stand_in)) = calculation::<N>(case % 4, &mut random) else { continue };
            assert!(bits(&exact.ratio()) <= stand_in.bits(), "{exact}");
            for part in ["0", "1e-9", "1e-17", "-1e-18", "1e-19", "-1e-19", "-1e-40"] {
                let step = exact.times(&part.parse().unwrap()).unwrap();
                let near = exact.plus(&step).unwrap();
                if let Some(order) = stand_in.order(&N::of(&near).unwrap()) {
                    assert_eq!(order, exact.cmp(&near), "{exact} and {near}");
                    decided += usize::from(part == "1e-9");
                }
            }
        }
        decided
    }

    #[test]
    fn stand_ins_order_as_exact_numbers_do() {
        assert!(orders_decided::<Enclosure>() > 3_500);
        assert!(orders_decided::<Unreduced>() > 3_500);
    }

    #[test]
    fn stand_ins_give_up_before_the_limit_on_bits() {
        assert!(Enclosure::whole(2).unwrap().power(10_000_000).is_none());
        assert!(Unreduced::whole(2).unwrap().power(10_000_000).is_none());
        let long = Enclosure::whole(3).unwrap().power(4_000_000).unwrap();
        assert!(long.times(&long).is_none());
    }
}
