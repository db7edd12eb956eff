//! The limit on items. It counts what is inside the items too, or sequences of long sequences could
//! exhaust memory and take every other sweep of the run down with them.

use gainsay_math::limits;

use super::{Eval, Fault, Value};

/// A pair or another short sequence is one item.
const MOST_IN_A_TUPLE: usize = 16;
const BITS_IN_AN_ITEM: usize = 1_024;
const ITEMS_IN_A_GAME: usize = 4;
const VERTICES_IN_AN_ITEM: usize = 4;
/// So many take a few megabytes at most.
const FEW_ITEMS: usize = 20_000;

/// The items of a sequence that is being made.
#[derive(Default)]
pub struct Extent(usize);

impl Extent {
    pub fn of(items: &[Value]) -> usize {
        items.iter().map(counts_as).sum()
    }

    pub fn is_small(&self) -> bool {
        self.0 <= FEW_ITEMS
    }

    #[inline]
    pub fn add(&mut self, item: &Value) -> Eval<()> {
        self.0 += counts_as(item);
        within_item_limit(self.0)
    }
}

#[inline]
fn counts_as(item: &Value) -> usize {
    match inside(item) {
        ..=MOST_IN_A_TUPLE if matches!(item, Value::Sequence(_)) => 1,
        held => held.max(1),
    }
}

/// The items in a value at every depth. A sequence never takes more of the limit than this.
#[inline]
pub fn inside(value: &Value) -> usize {
    match value {
        Value::Number(number) => number.stored_bits() / BITS_IN_AN_ITEM,
        Value::Text(text) => text.len() * 8 / BITS_IN_AN_ITEM,
        Value::Sequence(items) => items.len() + items.iter().map(inside).sum::<usize>(),
        Value::Real(real) => {
            2 + (real.lower().stored_bits() + real.upper().stored_bits()) / BITS_IN_AN_ITEM
        }
        Value::Game(_) => ITEMS_IN_A_GAME,
        Value::Graph(graph) => 2 + graph.order() / VERTICES_IN_AN_ITEM,
        Value::Truth(_) | Value::Nimber(_) | Value::Guarded(_) | Value::Subject => 0,
    }
}

/// The most that a number takes of the limit, if neither of its terms has more than so many bits.
#[inline]
pub fn items_in_fraction(bits: usize) -> usize {
    (2 * (bits + 64)).div_ceil(BITS_IN_AN_ITEM)
}

/// Stops at the item that fails or passes the limit.
pub fn limited_sequence(items: impl Iterator<Item = Eval<Value>>) -> Eval<Value> {
    let mut kept = Vec::with_capacity(items.size_hint().0.min(limits::ITEMS));
    let mut extent = Extent::default();
    for item in items {
        let item = item?;
        extent.add(&item)?;
        kept.push(item);
    }
    Ok(Value::Sequence(kept.into()))
}

#[inline]
pub fn within_item_limit(count: usize) -> Eval<()> {
    if count > limits::ITEMS {
        return Err(Fault::past(limits::ITEMS, "items in a sequence").into());
    }
    Ok(())
}
