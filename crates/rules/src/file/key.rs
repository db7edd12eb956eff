//! The keys of positions. They order them by size and then as `sorted` does, and none begins with
//! another.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use dashu_ratio::RBig;
use gainsay_domain::totals::Key;
use gainsay_language::{Truth, Value};
use gainsay_math::exact::Number;

const END: u32 = 0;
const MORE: u32 = 1;

pub fn key(size: u32, position: &Value) -> Key {
    let mut key = vec![size];
    push_value(position, &mut key);
    key
}

fn push_value(value: &Value, key: &mut Key) {
    match value {
        Value::Number(Number::Small(whole)) => push_integer(IBig::from(*whole) * 2, key),
        Value::Number(number) => push_fraction(number.ratio().into_owned(), key),
        Value::Text(text) => key.extend(text.chars().map(|c| u32::from(c) + 1).chain([END])),
        Value::Sequence(items) => {
            for item in items.iter() {
                key.push(MORE);
                push_value(item, key);
            }
            key.push(END);
        }
        Value::Graph(graph) => {
            key.push(graph.order() as u32);
            push_value(&Value::text(graph.to_string()), key);
        }
        _ => key.push(matches!(value, Value::Truth(Truth::True)).into()),
    }
}

/// The terms of its continued fraction, each doubled, and odd if more follow. Every second term
/// counts against the order.
fn push_fraction(mut rest: RBig, key: &mut Key) {
    for sign in [1, -1].into_iter().cycle() {
        let term = rest.floor();
        rest -= RBig::from(term.clone());
        push_integer((term * 2 + IBig::from(!rest.is_zero())) * IBig::from(sign), key);
        if rest.is_zero() {
            return;
        }
        rest = RBig::ONE / rest;
    }
}

/// One word if it is small. Otherwise an extreme word, its length and its bytes.
fn push_integer(integer: IBig, key: &mut Key) {
    let word = i32::try_from(&integer).map(|small| small.cast_unsigned() ^ (1 << 31));
    if let Some(word) = word.ok().filter(|&word| 0 < word && word < u32::MAX) {
        return key.push(word);
    }
    let flip = if integer < IBig::ZERO { u32::MAX } else { 0 };
    let bytes = integer.unsigned_abs().to_be_bytes();
    let digits = bytes.iter().map(|&byte| u32::from(byte));
    key.extend([u32::MAX, bytes.len() as u32].into_iter().chain(digits).map(|word| word ^ flip));
}
