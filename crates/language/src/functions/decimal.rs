//! An exact number in significant digits.

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::UBig;
use gainsay_math::exact::Number;

/// Rounds halves to even, and keeps trailing zeros. There is an exponent only below 0.0001, or
/// where the digits end before the units. `digits` must not be 0.
pub fn significant(number: &Number, digits: usize) -> String {
    if *number == Number::ZERO {
        return "0".into();
    }
    let sign = if *number < Number::ZERO { "-" } else { "" };
    let ratio = number.ratio();
    let top = ratio.numerator().clone().unsigned_abs();
    let (mut figures, exponent) = rounded(&top, ratio.denominator(), digits);
    let is_plain = (-4..digits as i64).contains(&exponent);
    if is_plain && exponent < 0 {
        return format!("{sign}0.{}{figures}", "0".repeat((-exponent - 1) as usize));
    }
    let point = if is_plain { exponent as usize + 1 } else { 1 };
    if point < digits {
        figures.insert(point, '.');
    }
    if is_plain { format!("{sign}{figures}") } else { format!("{sign}{figures}e{exponent}") }
}

/// The leading digits of a positive fraction, and the power of ten of the first.
fn rounded(top: &UBig, bottom: &UBig, digits: usize) -> (String, i64) {
    let power = |exponent: i64| UBig::from(10u8).pow(exponent.max(0) as usize);
    let too_many = power(digits as i64);
    // From below, so the first exponent at which the rounded digits fit is the right one.
    let bits = top.bit_len() as i64 - bottom.bit_len() as i64;
    let mut exponent = (bits as f64 * std::f64::consts::LOG10_2).floor() as i64 - 2;
    loop {
        let shift = digits as i64 - 1 - exponent;
        let divisor = bottom * power(-shift);
        let (below, rest) = (top * power(shift)).div_rem(&divisor);
        let twice = rest << 1;
        let is_up = twice > divisor || twice == divisor && below.bit(0);
        let figures = below + UBig::from(is_up);
        if figures < too_many {
            return (figures.to_string(), exponent);
        }
        exponent += 1;
    }
}
