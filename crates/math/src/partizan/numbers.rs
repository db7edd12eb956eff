//! Dyadic numbers as games.

use std::ops::Bound;

use dashu_base::BitTest;
use dashu_int::IBig;

use crate::exact::Number;
use crate::fault::Eval;
use crate::real;

const ROUNDED_PLACES: usize = 24;

pub fn dyadic(number: &Number) -> Eval<&Number> {
    if number.ratio().denominator().count_ones() == 1 {
        return Ok(number);
    }
    let number = number.abridged();
    Err(format!("{number} is not a game, as its denominator is not a power of 2").into())
}

/// Its places after the binary point.
fn places(number: &Number) -> usize {
    number.ratio().denominator().bit_len() - 1
}

/// One over its denominator, which is how far its options are from it.
pub fn unit(number: &Number) -> Number {
    real::dyadic(IBig::ONE, places(number) as isize)
}

/// The number times `2^to_places`, rounded down.
fn scaled(number: &Number, to_places: usize) -> IBig {
    (number.ratio().numerator() << to_places) >> places(number)
}

/// A machine word that never falls as the number grows. So where two of these differ, they give the
/// order of their numbers.
pub fn rounded(number: &Number) -> i64 {
    let beyond = if *number < Number::ZERO { i64::MIN } else { i64::MAX };
    i64::try_from(scaled(number, ROUNDED_PLACES)).unwrap_or(beyond)
}

pub fn birthday(number: &Number) -> Eval<Number> {
    let whole = number.abs().floor_over(&Number::ONE)?;
    Ok(match places(number) {
        0 => whole,
        places => whole.plus(&Number::Small(places as i64 + 1))?,
    })
}

/// The number that is born first of those within the bounds, if there are any.
pub fn simplest(lower: Bound<&Number>, upper: Bound<&Number>) -> Option<Number> {
    let finest = |bound| match bound {
        Bound::Included(number) | Bound::Excluded(number) => places(number),
        Bound::Unbounded => 0,
    };
    // It has at most one place more than the bounds, so count in units of that place.
    let places = finest(lower).max(finest(upper)) + 1;
    let end = |bound, inward: IBig| match bound {
        Bound::Included(number) => Some(scaled(number, places)),
        Bound::Excluded(number) => Some(scaled(number, places) + inward),
        Bound::Unbounded => None,
    };
    let units = match (end(lower, IBig::ONE), end(upper, IBig::NEG_ONE)) {
        (Some(least), Some(most)) if least > most => return None,
        (Some(least), most) if least > IBig::ZERO => simplest_positive(least, most, places),
        (least, Some(most)) if most < IBig::ZERO => {
            -simplest_positive(-most, least.map(|least| -least), places)
        }
        _ => IBig::ZERO,
    };
    Some(real::dyadic(units, places as isize))
}

/// The least whole number from `least` to `most`, or else the one with the fewest places.
fn simplest_positive(least: IBig, most: Option<IBig>, places: usize) -> IBig {
    let below = least - IBig::ONE;
    let whole = ((&below >> places) + IBig::ONE) << places;
    match most {
        Some(most) if most < whole => {
            let first_difference = (below ^ &most).bit_len() - 1;
            (most >> first_difference) << first_difference
        }
        _ => whole,
    }
}
