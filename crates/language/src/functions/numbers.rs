//! The functions that give a number, or make something of one.

use dashu_ratio::RBig;
use gainsay_math::exact::{ArithmeticError, Number};
use gainsay_math::limits;

use super::decimal::significant;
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

pub fn floor(arguments: &[Value]) -> Eval<Value> {
    Ok(Value::Number(arguments[0].number()?.floor_over(&Number::ONE)?))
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
            let limit = limits::grouped(limits::DIGITS);
            Err(Fault::limit(format!("this is past the limit of {limit} digits in a decimal"))
                .into())
        }
        digits => Ok(Value::text(significant(arguments[0].number()?, digits as usize))),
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
