//! The functions that search, order and regroup the items of sequences and texts.

use gainsay_math::text::excerpt;
use itertools::Itertools;

use crate::extent::{limited_sequence, within_item_limit};
use crate::{Brackets, Eval, Truth, Value};

pub fn is_true(item: &Value) -> bool {
    matches!(item, Value::Truth(Truth::True))
}

/// A result that an empty sequence does not have.
pub fn filled<T>(name: &str, result: Option<T>) -> Eval<T> {
    result.ok_or_else(|| format!("{name} of an empty sequence").into())
}

pub fn sorted(items: &[Value]) -> impl Iterator<Item = Value> {
    items.iter().cloned().sorted_by(Value::order)
}

pub fn zip(arguments: &[Value]) -> Eval<Value> {
    let columns: Vec<_> = arguments.iter().map(Value::items).try_collect()?;
    let rows = 0..columns.iter().map(|column| column.len()).min().unwrap_or(0);
    let across = |row: usize| Value::sequence(columns.iter().map(|column| column[row].clone()));
    limited_sequence(rows.map(across).map(Ok))
}

pub fn enumerate(items: &[Value]) -> Eval<Value> {
    let pair =
        |(place, item): (i64, &Value)| Value::sequence([Value::integer(place), item.clone()]);
    limited_sequence((0..).zip(items).map(pair).map(Ok))
}

pub fn runs(items: &[Value]) -> Eval<Value> {
    let pair = |run: &[Value]| Value::sequence([run[0].clone(), Value::integer(run.len() as i64)]);
    limited_sequence(items.chunk_by(Value::equals).map(pair).map(Ok))
}

pub fn index(arguments: &[Value]) -> Eval<Value> {
    let sought = &arguments[1];
    let place = match (&arguments[0], sought) {
        (Value::Text(text), Value::Text(part)) => {
            text.find(part.as_str()).map(|start| text[..start].chars().count())
        }
        (collection, _) => collection.items()?.iter().position(|item| item.equals(sought)),
    };
    let missing = || format!("`{}` does not occur", excerpt(&sought.spelled(Brackets::Square)));
    Ok(Value::integer(place.ok_or_else(missing)? as i64))
}

pub fn count(arguments: &[Value]) -> Eval<Value> {
    let count = match (&arguments[0], &arguments[1]) {
        (Value::Text(text), Value::Text(part)) => text.matches(part.as_str()).count(),
        (collection, sought) => collection.items()?.iter().filter(|it| it.equals(sought)).count(),
    };
    Ok(Value::integer(count as i64))
}

pub fn replace(arguments: &[Value]) -> Eval<Value> {
    let [text, old, new] =
        [arguments[0].as_text()?, arguments[1].as_text()?, arguments[2].as_text()?];
    let [all, lost, gained] = [text, old, new].map(|text| text.chars().count());
    let times = text.matches(old).count();
    within_item_limit(times.saturating_mul(gained).saturating_add(all - times * lost))?;
    Ok(Value::text(text.replace(old, new)))
}

pub fn split(arguments: &[Value]) -> Eval<Value> {
    match arguments[1].as_text()? {
        "" => Err("the separator cannot be empty; `[c for c in text]` has the letters".into()),
        separator => {
            limited_sequence(arguments[0].as_text()?.split(separator).map(Value::text).map(Ok))
        }
    }
}

pub fn join(items: &[Value]) -> Eval<Value> {
    let mut length = 0;
    for item in items {
        length += item.length()?;
        within_item_limit(length)?;
    }
    items.iter().map(Value::as_text).collect::<Eval<String>>().map(Value::text)
}

/// How a sequence repeats at its end.
pub struct Tail {
    pub start: usize,
    pub period: usize,
}

/// The longest tail that has at least half the items and three repeats, with its least period. If
/// there is none, the tail is empty and its period is 0.
///
/// By Fine and Wilf's theorem, all such tails have the same least period.
pub fn periodic_tail(items: &[Value]) -> Tail {
    let count = items.len();
    let from_end = |place: usize| &items[count - 1 - place];
    // The Z-algorithm, backwards: for each shift, how many items from the end agree with those that
    // stand so much earlier. `furthest` is the shift whose agreement reaches furthest.
    let mut agreeing: Vec<usize> = vec![0];
    let mut furthest = 0;
    for period in 1..=count / 3 {
        let reach = furthest + agreeing[furthest];
        let mut length =
            if period < reach { agreeing[period - furthest].min(reach - period) } else { 0 };
        while period + length < count && from_end(length).equals(from_end(period + length)) {
            length += 1;
        }
        let tail = period + length;
        if 2 * tail >= count && tail >= 3 * period {
            return Tail { start: count - tail, period };
        }
        agreeing.push(length);
        if tail > reach {
            furthest = period;
        }
    }
    Tail { start: count, period: 0 }
}
