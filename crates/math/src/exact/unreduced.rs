//! Exact fractions that are never put in lowest terms.
//!
//! The denominators that meet in a claim mostly divide one another, so sums and comparisons take
//! linear time, where reducing takes quadratic time.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::{BitTest, Gcd, Signed, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Number, StandIn};
use crate::limits;

/// The numerator and the denominator, which is not zero.
#[derive(Clone, Debug)]
pub struct Unreduced(Arc<(IBig, UBig)>);

impl Unreduced {
    pub fn new(numerator: IBig, denominator: UBig) -> Unreduced {
        Unreduced(Arc::new((numerator, denominator)))
    }

    pub fn reduced(self) -> Number {
        let (numerator, denominator) = Arc::unwrap_or_clone(self.0);
        RBig::from_parts(numerator, denominator).into()
    }

    fn limited(numerator: IBig, denominator: UBig) -> Option<Unreduced> {
        Some(Unreduced::new(numerator, denominator)).filter(|new| new.bits() <= limits::BITS)
    }

    /// What each must be multiplied by, above and below, to reach their least common denominator.
    fn cofactors(&self, other: &Unreduced) -> [UBig; 2] {
        let [own, others] = [&self.0.1, &other.0.1];
        if own == others {
            return [UBig::ONE; 2];
        }
        let common = own.gcd(others);
        [others / &common, own / &common]
    }
}

impl StandIn for Unreduced {
    fn of(number: &Number) -> Option<Unreduced> {
        let (numerator, denominator) = number.ratio().into_owned().into_parts();
        Some(Unreduced::new(numerator, denominator))
    }

    fn plus(&self, other: &Unreduced) -> Option<Unreduced> {
        let [own, others] = self.cofactors(other);
        Unreduced::limited(&self.0.0 * &own + &other.0.0 * others, &self.0.1 * own)
    }

    fn times(&self, other: &Unreduced) -> Option<Unreduced> {
        Unreduced::limited(&self.0.0 * &other.0.0, &self.0.1 * &other.0.1)
    }

    fn negated(&self) -> Unreduced {
        Unreduced::new(-&self.0.0, self.0.1.clone())
    }

    fn reciprocal(&self) -> Option<Unreduced> {
        let (numerator, denominator) = &*self.0;
        (!numerator.is_zero())
            .then(|| Unreduced::new(numerator.signum() * denominator, numerator.unsigned_abs()))
    }

    fn order(&self, other: &Unreduced) -> Option<Ordering> {
        let [own, others] = self.cofactors(other);
        Some((&self.0.0 * own).cmp(&(&other.0.0 * others)))
    }

    fn greater(&self, other: &Unreduced) -> Option<Unreduced> {
        Some(if self.order(other)?.is_lt() { other } else { self }.clone())
    }

    fn abs(&self) -> Option<Unreduced> {
        Some(if self.0.0.is_negative() { self.negated() } else { self.clone() })
    }

    fn bits(&self) -> usize {
        // The length of a negative number may be counted in two's complement, and so one short.
        (self.0.0.bit_len() + 1).max(self.0.1.bit_len())
    }
}
