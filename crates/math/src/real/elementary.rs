//! `sqrt`, `log` and `exp`. Each increases, so it is enclosed at the two ends.
//!
//! The series are summed in fixed point, in *units* of 2^-`BITS`. No term is negative and each step
//! rounds down, so a sum is a lower bound, and is short by less than `SHORTFALL` units.

use std::sync::LazyLock;

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{PRECISION, Real, dyadic, magnitude, scaled, shifted};
use crate::exact::Number;
use crate::fault::{Eval, Fault};
use crate::{limits, work};

const BITS: usize = 256;
const SHORTFALL: u32 = 2_048;
const STEPS_OF_A_SERIES: usize = 3_000;

static HALF_LOG_OF_TWO: LazyLock<Real> = LazyLock::new(|| inverse_tanh(IBig::ONE, IBig::from(3)));

impl Real {
    pub fn sqrt(&self) -> Eval<Real> {
        self.require("`sqrt` takes no negative number", |end| *end >= Number::ZERO)?;
        self.increasing(|end| Ok(sqrt(&end.ratio())))
    }

    pub fn log(&self) -> Eval<Real> {
        self.require("`log` takes only positive numbers", |end| *end > Number::ZERO)?;
        self.increasing(log)
    }

    pub fn exp(&self) -> Eval<Real> {
        if self.abs().upper > Number::Small(limits::EXP) {
            let limit = limits::grouped(limits::EXP);
            let message = format!("this is past the limit of ±{limit} for the argument of `exp`");
            return Err(Fault::limit(message).into());
        }
        self.increasing(exp)
    }

    /// For a test that holds from some number on.
    fn require(&self, rule: &str, holds: fn(&Number) -> bool) -> Eval<()> {
        let spelled = || if self.is_point() { self.lower.abridged() } else { self.to_string() };
        match (holds(&self.lower), holds(&self.upper)) {
            (true, _) => Ok(()),
            (_, true) => {
                let message = format!("{rule}, and all that is known of this one is {self}");
                Err(Fault::unsettled(message).into())
            }
            _ => Err(format!("{rule}, but this is {}", spelled()).into()),
        }
    }

    fn increasing(&self, enclose: fn(&Number) -> Eval<Real>) -> Eval<Real> {
        work::count(STEPS_OF_A_SERIES);
        let below = enclose(&self.lower)?;
        let upper = if self.is_point() { below.upper } else { enclose(&self.upper)?.upper };
        self.with(self, below.lower, upper)
    }
}

fn sqrt(value: &RBig) -> Real {
    let (above, below) = (value.numerator().unsigned_abs(), value.denominator());
    let (top, bottom) = (above.sqrt(), below.sqrt());
    if top.sqr() == above && bottom.sqr() == *below {
        return Number::from(RBig::from_parts(top.into(), bottom)).into();
    }
    let shift = PRECISION - magnitude(value) / 2;
    let root = IBig::from(scaled(value, 2 * shift).unsigned_abs().sqrt());
    Real::between(dyadic(root.clone(), shift), dyadic(root + IBig::ONE, shift))
}

/// With x = m 2^e and m between 1/2 and 2, log x = 2 (e atanh(1/3) + atanh((m - 1) / (m + 1))).
fn log(value: &Number) -> Eval<Real> {
    let exponent = magnitude(&value.ratio());
    let (above, below) = shifted(&value.ratio(), -exponent);
    let rest = match above < below {
        true => inverse_tanh(&below - &above, above + below).negated(),
        false => inverse_tanh(&above - &below, above + below),
    };
    let half = HALF_LOG_OF_TWO.times(&Number::Small(exponent as i64).into())?.plus(&rest)?;
    half.plus(&half)
}

/// The sum of z^n / n over odd n, for a fraction z from 0 to 1/3.
///
/// The square is short by under 2 units, and so each power is, as 2/9 + 2/3 + 1 < 2. So each of at
/// most 82 terms is short by under 3, and those that are left out add up to under 3.
fn inverse_tanh(above: IBig, below: IBig) -> Real {
    let mut power = (&above << BITS) / below;
    let square = (&power * &power) >> BITS;
    let (mut sum, mut odd) = (IBig::ZERO, 1u32);
    while !power.is_zero() {
        sum += &power / IBig::from(odd);
        power = (power * &square) >> BITS;
        odd += 2;
    }
    from_below(sum, above.is_zero())
}

/// The series for x / 2^k, which is at most 1/2, and then k squarings.
///
/// Each of at most 257 terms is short by at most 4 units, as 4/2 + 1 + 1 = 4. The first that comes
/// out as 0 and those that follow it add up to at most 8.
fn exp(value: &Number) -> Eval<Real> {
    let size = value.abs();
    let size = size.ratio();
    let halvings = (magnitude(&size) + 2).max(0);
    let small = scaled(&size, BITS as isize - halvings);
    let (mut sum, mut term, mut count) = (IBig::ZERO, IBig::ONE << BITS, 0u32);
    while !term.is_zero() {
        sum += &term;
        count += 1;
        term = ((term * &small) >> BITS) / IBig::from(count);
    }
    let sign: i64 = if *value < Number::ZERO { -1 } else { 1 };
    from_below(sum, size.is_zero()).power(&Number::Small(sign << halvings))
}

fn from_below(units: IBig, is_exact: bool) -> Real {
    let shortfall = if is_exact { 0 } else { SHORTFALL };
    Real::fixed_point(units.clone(), units + IBig::from(shortfall), BITS)
}
