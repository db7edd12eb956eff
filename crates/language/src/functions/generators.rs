//! The sequences that a loop can run through without holding them.

use std::iter;

use gainsay_math::exact::Number;
use gainsay_math::work;
use itertools::Itertools;

use super::{Generated, Generator};
use crate::extent::{Extent, limited_sequence, within_item_limit};
use crate::{Eval, Value};

/// All the items at once. A long sequence is first measured, so that a refusal takes no memory.
pub fn held(generator: Generator, arguments: &[Value]) -> Eval<Value> {
    let mut items = generator(arguments)?;
    within_item_limit(items.size_hint().0)?;
    let mut kept = Vec::new();
    let mut extent = Extent::default();
    for item in items.by_ref() {
        let item = item?;
        work::spend(10)?;
        extent.add(&item)?;
        kept.push(item);
        if !extent.is_small() {
            break;
        }
    }
    if extent.is_small() {
        return Ok(Value::Sequence(kept.into()));
    }
    for item in items {
        work::spend(40)?;
        extent.add(&item?)?;
    }
    limited_sequence(generator(arguments)?)
}

/// The start, the step and the length of a range.
pub fn progression(arguments: &[Value]) -> Eval<(Number, Number, i64)> {
    let [zero, one] = [0, 1].map(Value::integer);
    let (start, stop, step) = match arguments {
        [start, stop, step] => (start, stop, step),
        [start, stop] => (start, stop, &one),
        _ => (&zero, &arguments[0], &one),
    };
    start.whole()?;
    stop.whole()?;
    if step.whole()? == 0 {
        return Err("the step of a range cannot be 0".into());
    }
    let start = start.number()?.clone();
    let step = step.number()?.clone();
    let count = start.minus(stop.number()?)?.floor_over(&step)?.negated().clamped()?.max(0);
    within_item_limit(count as usize)?;
    Ok((start, step, count))
}

pub fn range(arguments: &[Value]) -> Eval<Generated> {
    let (mut next, step, count) = progression(arguments)?;
    Ok(Box::new((0..count).map(move |_| {
        let following = next.plus(&step)?;
        Ok(Value::Number(std::mem::replace(&mut next, following)))
    })))
}

pub fn product(factors: &[Value]) -> Eval<Generated> {
    let factors: Vec<_> = factors.iter().map(items_of).try_collect()?;
    Ok(sequences(factors.into_iter().multi_cartesian_product()))
}

pub fn combinations(arguments: &[Value]) -> Eval<Generated> {
    let items = items_of(&arguments[0])?;
    let chosen = count(&arguments[1])?.min(items.len() + 1);
    Ok(sequences(items.combinations(chosen)))
}

pub fn subsets(arguments: &[Value]) -> Eval<Generated> {
    Ok(sequences(items_of(&arguments[0])?.powerset()))
}

pub fn tuples(arguments: &[Value]) -> Eval<Generated> {
    let items = arguments[0].items()?;
    numerals(items.len(), count(&arguments[1])?, move |places| {
        Value::sequence(places.iter().map(|&place| items[place].clone()))
    })
}

pub fn words(arguments: &[Value]) -> Eval<Generated> {
    let letters = arguments[0].items()?;
    let letters: Vec<String> =
        letters.iter().map(|letter| letter.as_text().map(String::from)).try_collect()?;
    let length = count(&arguments[1])?;
    let longest = letters.iter().map(|letter| letter.chars().count()).max().unwrap_or(0);
    within_item_limit(longest.saturating_mul(length))?;
    numerals(letters.len(), length, move |places| {
        Value::text(places.iter().map(|&place| letters[place].as_str()).collect::<String>())
    })
}

pub fn compositions(arguments: &[Value]) -> Eval<Generated> {
    parts(&arguments[0], |parts| parts.len().checked_sub(2))
}

pub fn partitions(arguments: &[Value]) -> Eval<Generated> {
    parts(&arguments[0], |parts| {
        (0..parts.len().checked_sub(1)?).rfind(|&at| at == 0 || parts[at - 1] > parts[at])
    })
}

/// Ways to write a total as a sum, from all ones upwards. The next adds 1 to the last part that
/// can grow, and makes ones of what is left after it.
fn parts(total: &Value, last_to_grow: fn(&[usize]) -> Option<usize>) -> Eval<Generated> {
    let total = count(total)?;
    within_item_limit(total)?;
    let advance = move |parts: &mut Vec<usize>| {
        let place = last_to_grow(parts)?;
        let rest: usize = parts.drain(place + 1..).sum();
        parts[place] += 1;
        parts.extend(iter::repeat_n(1, rest - 1));
        Some(())
    };
    Ok(stepping(Some(vec![1; total]), advance, |parts| {
        Value::sequence(parts.iter().map(|&part| Value::integer(part as i64)))
    }))
}

/// An item for every list of so many digits in a base, counting up from zeros.
fn numerals(
    base: usize,
    length: usize,
    item: impl Fn(&[usize]) -> Value + 'static,
) -> Eval<Generated> {
    within_item_limit(length)?;
    let advance = move |digits: &mut Vec<usize>| {
        let place = digits.iter().rposition(|digit| digit + 1 < base)?;
        digits[place] += 1;
        digits[place + 1..].fill(0);
        Some(())
    };
    Ok(stepping((base > 0 || length == 0).then(|| vec![0; length]), advance, item))
}

/// An item for each of a series of lists. `advance` makes a list the next in place, if there is one.
fn stepping(
    mut next: Option<Vec<usize>>,
    advance: impl Fn(&mut Vec<usize>) -> Option<()> + 'static,
    item: impl Fn(&[usize]) -> Value + 'static,
) -> Generated {
    Box::new(iter::from_fn(move || {
        let mut list = next.take()?;
        let made = item(&list);
        next = advance(&mut list).map(|()| list);
        Some(Ok(made))
    }))
}

fn items_of(collection: &Value) -> Eval<impl ExactSizeIterator<Item = Value> + Clone + use<>> {
    let items = collection.items()?;
    Ok((0..items.len()).map(move |place| items[place].clone()))
}

fn sequences(lists: impl Iterator<Item = Vec<Value>> + 'static) -> Generated {
    Box::new(lists.map(|items| Ok(Value::Sequence(items.into()))))
}

pub fn count(value: &Value) -> Eval<usize> {
    match value.whole()? {
        ..0 => Err(format!("n must be at least 0, not {}", value.number()?.abridged()).into()),
        count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
    }
}
