//! Forms that keep a family whole where the plain interpreter would ask for every item.

use std::cmp::Ordering;
use std::slice;

use gainsay_math::limits;
use itertools::Itertools;

use crate::extent::{inside, within_item_limit};
use crate::functions::Function;
use crate::operators::{self, first_guard};
use crate::program::{Kind, Node};
use crate::value::Guarded;
use crate::{Eval, Evaluator, NoValue, Value};

impl<W: ?Sized> Evaluator<W> {
    /// Turns these forms off, or on again. Shards are cut along the plain splits, so that they fit
    /// together whichever version cut them.
    pub fn split_plainly(&mut self, is_plain: bool) {
        self.memory.splits_plainly = is_plain;
    }
}

impl Evaluator {
    #[inline]
    pub(super) fn settle_unless_guarded(&mut self, value: Value) -> Eval<Value> {
        match self.opened(value) {
            guarded @ Value::Guarded(_) if !self.memory.splits_plainly => Ok(guarded),
            value => self.settle(value),
        }
    }

    #[inline(never)]
    pub(super) fn extreme(&mut self, function: &Function, items: &Node) -> Eval<Value> {
        let items = match &items.kind {
            Kind::Comprehension(each) => self
                .collected(each, !self.memory.splits_plainly)
                .map_err(|error| error.at(items.span))?,
            _ => self.loose(items)?,
        };
        match self.settle_unless_guarded(items)? {
            Value::Guarded(items) => guarded_extreme(function, &items)
                .unwrap_or_else(|| Err(NoValue::need_whole(first_guard(&items)))),
            settled => function.apply(slice::from_ref(&settled)),
        }
    }
}

/// Adding an item moves the result one way only. So if all the guarded items together leave it as
/// it is, any choice of them does. `None` means that some member of the family may meet a fault.
fn guarded_extreme(function: &Function, items: &Guarded) -> Option<Eval<Value>> {
    let bits = items.iter().filter_map(|(item, _)| match item {
        Value::Number(number) => Some(number.stored_bits()),
        _ => None,
    });
    // No partial `lcm` is longer than this.
    if bits.sum::<usize>() > limits::BITS {
        return None;
    }
    let fold = |items: Vec<Value>| function.apply(&[Value::Sequence(items.into())]).ok();
    let utmost = fold(items.iter().map(|(item, _)| item.clone()).collect())?;
    let sure = items.iter().filter(|(_, guard)| guard.is_none()).map(|(item, _)| item.clone());
    let sure = fold(sure.collect());
    if sure.as_ref().is_some_and(|sure| sure.equals(&utmost)) {
        return Some(Ok(utmost));
    }
    // The item that settles it is the best to ask about, and else any that moves it.
    let mut mover = None;
    for (item, guard) in items {
        let Some(guard) = *guard else { continue };
        let with = fold(sure.iter().chain([item]).cloned().collect_vec())?;
        if with.equals(&utmost) {
            return Some(Err(NoValue::need(guard)));
        }
        if sure.as_ref().map(|sure| sure.order(&with)) != Some(Ordering::Equal) {
            mover.get_or_insert(guard);
        }
    }
    mover.map(|guard| Err(NoValue::need(guard)))
}

/// `a + b`, where one is guarded.
pub(super) fn joined(parts: [Value; 2]) -> Eval<Value> {
    let mut items = Guarded::new();
    for part in &parts {
        match part {
            Value::Guarded(guarded) => items.extend_from_slice(guarded),
            settled => items.extend(settled.items()?.iter().map(|item| (item.clone(), None))),
        }
    }
    if within_item_limit(items.iter().map(|(item, _)| 1 + inside(item)).sum()).is_err() {
        parts.iter().try_for_each(|part| operators::known(part).map(drop))?;
    }
    Ok(Value::guarded(items))
}
