//! The functions that give a number, or make something of one.

use dashu_int::UBig;
use dashu_ratio::RBig;
use gainsay_math::exact::{ArithmeticError, Number, nearest_units};
use gainsay_math::limits;
use gainsay_math::real::magnitude;

use super::sequences::{filled, sorted};
use crate::{Eval, Fault, Value};

#[inline]
pub fn total(
    items: &[Value],
    start: Number,
    combine: impl Fn(&Number, &Number) -> Result<Number, ArithmeticError>,
) -> Eval<Number> {
    items.iter().try_fold(start, |total, item| match item {
        Value::Truth(truth) => Ok(combine(&total, &Number::Small(truth.known()?.into()))?),
        _ => Ok(combine(&total, item.number()?)?),
    })
}

pub fn sum(items: &[Value]) -> Eval<Number> {
    total(items, Number::ZERO, Number::plus)
}

pub fn mean(name: &str, total: Number, items: &[Value]) -> Eval<Number> {
    filled(name, items.first())?;
    Ok(total.over(&Number::Small(items.len() as i64))?)
}

pub fn variance(items: &[Value]) -> Eval<Value> {
    let squares = total(items, Number::ZERO, |total, item| total.plus(&item.times(item)?))?;
    let centre = mean("variance", sum(items)?, items)?;
    Ok(Value::Number(mean("variance", squares, items)?.minus(&centre.times(&centre)?)?))
}

pub fn mex(items: &[Value]) -> Eval<Value> {
    let step = |next: i64, item: Value| next + i64::from(item.equals(&Value::integer(next)));
    Ok(Value::integer(sorted(items).fold(0, step)))
}

pub fn sign(arguments: &[Value]) -> Eval<Value> {
    Ok(Value::integer(arguments[0].number()?.cmp(&Number::ZERO) as i64))
}

pub fn computed(
    arguments: &[Value],
    compute: impl Fn(&Number) -> Result<Number, ArithmeticError>,
) -> Eval<Value> {
    Ok(Value::Number(compute(arguments[0].number()?)?))
}

pub fn floor(arguments: &[Value]) -> Eval<Value> {
    computed(arguments, |number| number.floor_over(&Number::ONE))
}

pub fn ceil(arguments: &[Value]) -> Eval<Value> {
    computed(arguments, |number| Ok(number.negated().floor_over(&Number::ONE)?.negated()))
}

pub fn numerator(arguments: &[Value]) -> Eval<Value> {
    Ok(Value::Number(RBig::from(arguments[0].number()?.ratio().numerator().clone()).into()))
}

pub fn denominator(arguments: &[Value]) -> Eval<Value> {
    Ok(Value::Number(RBig::from(arguments[0].number()?.ratio().denominator().clone()).into()))
}

pub fn decimal(arguments: &[Value]) -> Eval<Value> {
    match arguments[1].whole()? {
        ..1 => Err("a decimal needs at least 1 digit".into()),
        digits if digits > limits::DIGITS as i64 => {
            Err(Fault::past(limits::DIGITS, "digits in a decimal").into())
        }
        digits => Ok(Value::text(significant(arguments[0].number()?, digits as usize))),
    }
}

/// Rounds halves to even, and keeps trailing zeros. There is an exponent only below 0.0001, or
/// where the digits end before the units. `digits` must not be 0.
pub fn significant(number: &Number, digits: usize) -> String {
    if *number == Number::ZERO {
        return "0".into();
    }
    let sign = if *number < Number::ZERO { "-" } else { "" };
    let (mut figures, exponent) = rounded(&number.ratio(), digits);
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

/// The leading digits of a fraction that is not 0, and the power of ten of the first.
fn rounded(value: &RBig, digits: usize) -> (String, i64) {
    let too_many = UBig::from(10u8).pow(digits);
    // From below, so the first exponent at which the rounded digits fit is the right one.
    let mut exponent = (magnitude(value) as f64 * std::f64::consts::LOG10_2).floor() as i64 - 2;
    loop {
        let figures = nearest_units(value, digits as i64 - 1 - exponent);
        if figures < too_many {
            return (figures.to_string(), exponent);
        }
        exponent += 1;
    }
}

pub fn nim(arguments: &[Value]) -> Eval<Value> {
    match arguments[0].whole()? {
        // A larger number was clamped.
        counters if (0..i64::MAX).contains(&counters) => Ok(Value::Nimber(counters as u64)),
        _ => {
            let counters = arguments[0].number()?.abridged();
            Err(format!("a Nim heap cannot have {counters} counters").into())
        }
    }
}
