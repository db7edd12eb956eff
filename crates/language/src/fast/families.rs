//! Forms that keep a family whole where the plain interpreter would ask for every item.

use std::cmp::Ordering;
use std::slice;

use gainsay_math::exact::Number;
use gainsay_math::limits;
use itertools::Itertools;

use crate::extent::{inside, within_item_limit};
use crate::functions::Function;
use crate::operators::{self, first_guard};
use crate::program::{Kind, Node};
use crate::value::Guarded;
use crate::{Atom, Eval, Evaluator, NoValue, Truth, Value};

impl Evaluator {
    pub(super) fn item(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Index(parts) = &node.kind else { return self.plain_value(node) };
        let [collection, index] = &**parts;
        let stored = match collection.kind {
            Kind::Subject => None,
            _ => Some(self.loose(collection)?),
        };
        let index = self.integer(index).or_else(|index| index?.whole())?;
        match stored {
            None | Some(Value::Subject) => {
                match self.world.shortcuts().and_then(|world| world.subject_item(index)) {
                    Some(item) => Ok(Value::integer(item)),
                    None => operators::index(&self.world.subject(), index),
                }
            }
            Some(collection) => operators::index(&collection, index),
        }
    }

    /// A loose collection, with the least and the greatest length that it can have.
    #[inline]
    fn measure(&mut self, node: &Node) -> Eval<(Value, (usize, usize))> {
        let collection = self.loose(node)?;
        if let Value::Subject = collection
            && let Some(world) = self.world.shortcuts()
        {
            return Ok((collection, world.subject_length()?));
        }
        let collection = self.opened(collection);
        let lengths = match &collection {
            Value::Guarded(items) => {
                (items.iter().filter(|(_, guard)| guard.is_none()).count(), items.len())
            }
            settled => settled.length().map(|length| (length, length))?,
        };
        Ok((collection, lengths))
    }

    fn has_at_least(&mut self, length: usize) -> Atom {
        self.world.shortcuts().map_or(0, |world| world.has_at_least(length))
    }

    pub(super) fn length(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Function(_, arguments) = &node.kind else { return self.plain_value(node) };
        match self.measure(&arguments[0])? {
            (_, (least, most)) if least == most => Ok(Value::integer(least as i64)),
            (Value::Guarded(items), _) => Err(NoValue::need_whole(first_guard(&items))),
            (_, (least, most)) => Err(NoValue::need(self.has_at_least((least + most).div_ceil(2)))),
        }
    }

    pub(super) fn compare_length(&mut self, node: &Node) -> Eval<Truth> {
        let Some((length @ Node { kind: Kind::Function(_, arguments), .. }, operator, bound)) =
            node.one_comparison()
        else {
            return self.plain_truth(node);
        };
        let (collection, (least, most)) = self.measure(&arguments[0])?;
        let bound = self.known(bound)?;
        let Value::Number(bound) = &bound else {
            return operator.apply(&self.length(length)?, &bound);
        };
        let holds = |length: usize| operator.accepts(Number::Small(length as i64).cmp(bound));
        let at_least = holds(least);
        Ok(match ((least + 1..most + 1).find(|&length| holds(length) != at_least), &collection) {
            (None, _) => at_least.into(),
            (Some(_), Value::Guarded(items)) => Truth::Depends(first_guard(items)),
            (Some(length), _) => Truth::Depends(self.has_at_least(length)),
        })
    }

    #[inline]
    pub(super) fn settle_unless_guarded(&mut self, value: Value) -> Eval<Value> {
        match self.opened(value) {
            guarded @ Value::Guarded(_) if !self.memory.splits_plainly => Ok(guarded),
            value => self.settle(value),
        }
    }

    pub(super) fn extreme(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Function(function, arguments) = &node.kind else { return self.plain_value(node) };
        let items = &arguments[0];
        let items = match &items.kind {
            Kind::Comprehension(each) => self
                .collected(each, !self.memory.splits_plainly)
                .map_err(|error| error.at(items.span))?,
            _ => self.loose(items)?,
        };
        match self.settle_unless_guarded(items)? {
            Value::Guarded(items) => guarded_extreme(*function, &items)
                .unwrap_or_else(|| Err(NoValue::need_whole(first_guard(&items)))),
            settled => function.apply(slice::from_ref(&settled)),
        }
    }
}

/// Adding an item moves the result one way only. So if all the guarded items together leave it as
/// it is, any choice of them does. `None` means that some member of the family may meet a fault.
fn guarded_extreme(function: Function, items: &Guarded) -> Option<Eval<Value>> {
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
