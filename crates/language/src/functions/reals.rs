//! The functions that give a real, and what the others do with one. Where a real is wanted, a
//! number will do.

use gainsay_math::exact::Number;
use gainsay_math::real::Real;

use super::numbers;
use super::rules::takes;
use crate::types::Type;
use crate::{Brackets, Eval, Fault, Value};

pub fn of_a_real(types: &[Type]) -> Option<Type> {
    takes(types, &[Type::Real], Type::Real)
}

pub fn enclosed(arguments: &[Value], function: fn(&Real) -> Eval<Real>) -> Eval<Value> {
    function(&arguments[0].real()?).map(Value::from)
}

pub fn end(arguments: &[Value], end: fn(&Real) -> &Number) -> Eval<Value> {
    Ok(Value::Number(end(&arguments[0].real()?).clone()))
}

pub fn abs(arguments: &[Value]) -> Eval<Value> {
    Ok(match &arguments[0] {
        Value::Real(real) => real.abs().into(),
        exact => Value::Number(exact.number()?.abs()),
    })
}

/// The items combined, or `None` if none of them is a real.
#[inline]
pub fn folded(items: &[Value], combine: fn(&Real, &Real) -> Eval<Real>) -> Option<Eval<Value>> {
    items.iter().any(|item| matches!(item, Value::Real(_))).then(|| {
        let step = |total: Real, item: &Value| combine(&total, &item.real()?);
        items[1..].iter().try_fold(items[0].real()?, step).map(Value::from)
    })
}

pub fn mean(items: &[Value]) -> Eval<Value> {
    match folded(items, Real::plus) {
        Some(sum) => sum?.real()?.over(&Number::Small(items.len() as i64).into()).map(Value::from),
        None => numbers::mean("mean", numbers::sum(items)?, items).map(Value::Number),
    }
}

/// A function that rounds its first argument, and so has a value for a real if both ends give it.
#[inline]
pub fn rounded(arguments: &[Value], round: fn(&[Value]) -> Eval<Value>) -> Eval<Value> {
    let [Value::Real(real), rest @ ..] = arguments else { return round(arguments) };
    let at = |end: &Number| round(&[&[Value::Number(end.clone())][..], rest].concat());
    let (low, high) = (at(real.lower())?, at(real.upper())?);
    if low.equals(&high) {
        return Ok(low);
    }
    let [low, high] = [low, high].map(|value| value.spelled(Brackets::Square));
    let message = format!(
        "the enclosure {real} does not settle this, as its ends give {low} and {high}; use the \
         real itself, or round `lower(x)` or `upper(x)`"
    );
    Err(Fault::unsettled(message).into())
}
