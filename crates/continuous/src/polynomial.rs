//! Polynomials in fixed-point integers, for arguments from 0 to 1.

use std::array;

/// A number, in units of 2^-96. It must stay below 2^30.
pub type Fixed = i128;
pub const FRACTION_BITS: usize = 96;
pub const ONE: Fixed = 1 << FRACTION_BITS;
pub const DEGREE: usize = 12;

/// The product with a fraction from 0 to 1, rounded down.
#[inline(always)]
fn times(value: Fixed, fraction: Fixed) -> Fixed {
    const HALF: usize = FRACTION_BITS / 2;
    let halves = |whole: Fixed| (whole >> HALF, whole & ((1 << HALF) - 1));
    let ((a, b), (c, d)) = (halves(value), halves(fraction));
    a * c + ((a * d + b * c + ((b * d) >> HALF)) >> HALF)
}

/// Its coefficients, from the constant up.
#[derive(Clone, Copy, Default)]
pub struct Polynomial(pub [Fixed; DEGREE + 1]);

impl Polynomial {
    pub fn from_fn(coefficient: impl FnMut(usize) -> Fixed) -> Polynomial {
        Polynomial(array::from_fn(coefficient))
    }

    pub fn at(&self, s: Fixed) -> Fixed {
        self.0.iter().rfold(0, |higher, coefficient| coefficient + times(higher, s))
    }

    /// The same function, with `origin` as its new 0.
    pub fn shifted(mut self, origin: Fixed) -> Polynomial {
        for lowest in 0..if origin == 0 { 0 } else { DEGREE } {
            for power in (lowest..DEGREE).rev() {
                self.0[power] += times(self.0[power + 1], origin);
            }
        }
        self
    }

    pub fn derivative(&self) -> Polynomial {
        Polynomial::from_fn(|k| self.0.get(k + 1).map_or(0, |higher| higher * (k as Fixed + 1)))
    }

    /// A step of at most `room`, all along which it is at most `ceiling`, or else 0.
    pub fn stays_below(&self, ceiling: Fixed, room: Fixed) -> Fixed {
        // Horner's rule, in which a product with any s from 0 to `step` is at most this one.
        let fits = |step: Fixed| {
            self.0.iter().rfold(0, |higher: Fixed, own| own + times(higher.max(0), step)) <= ceiling
        };
        if self.0[0] > ceiling {
            return 0;
        }
        let (mut good, mut bad) = if fits(room) { (room, room) } else { (0, room) };
        while bad - good > 1 + good / 1024 {
            let middle = (good + bad) / 2;
            if fits(middle) { good = middle } else { bad = middle }
        }
        good
    }
}
