//! Indexes, slices and ranges that vary within a batch.

use super::Batch;
use crate::columns::{Column, Items, MOST_ITEMS, Wide, masked, pick, places};
use crate::operators;

/// A negative index counts from the end.
fn from_start(index: &Column, length: &Column) -> Option<Column> {
    Some(index.less(&Column::NONE).choose(&index.plus(length)?, index))
}

/// The item at an index that every object has at the same position.
fn even_item(items: &Items, index: i64) -> Option<Wide> {
    let is_even = |(_, present): &&(Wide, Column)| present.is_all();
    let item = match usize::try_from(index) {
        Ok(place) => items.iter().take_while(is_even).nth(place),
        Err(_) => items.iter().rev().take_while(is_even).nth(usize::try_from(!index).ok()?),
    };
    item.map(|(item, _)| item.clone())
}

impl Batch<'_> {
    pub(super) fn item(&mut self, collection: &Wide, index: &Wide, live: &Column) -> Option<Wide> {
        if let Some(index) = index.same() {
            let index = index.whole().ok()?;
            match collection {
                Wide::Same(value) => return operators::index(value, index).ok().map(Wide::Same),
                Wide::Texts(texts)
                    if let Some(letters) = texts.map(|text| operators::index(text, index)) =>
                {
                    return Some(letters);
                }
                Wide::Packed(packed) if let Some(ends) = packed.end(index) => {
                    self.give_up(&live.and(&ends.equal(&Column::NONE)));
                    return Some(Wide::integers(ends));
                }
                _ if let Some(item) = even_item(&collection.items()?, index) => return Some(item),
                _ => {}
            }
        }
        let items = collection.items()?;
        let (places, length) = places(&items)?;
        let wanted = from_start(&index.numbers()?.whole()?, &length)?;
        self.give_up(&live.without(&Column::NONE.at_most(&wanted).and(&wanted.less(&length))));
        pick(&items, &places, &wanted)
    }
}

pub fn slice(collection: &Wide, bounds: &[Option<Wide>; 3]) -> Option<Wide> {
    let mut shared = [None; 3];
    for (number, bound) in shared.iter_mut().zip(bounds) {
        match bound {
            Some(Wide::Same(value)) => *number = Some(value.whole().ok()?),
            Some(_) => return uneven_slice(collection, bounds),
            None => {}
        }
    }
    match collection {
        Wide::Same(value) => operators::slice(value, shared).ok().map(Wide::Same),
        Wide::Texts(texts) => texts.map(|text| operators::slice(text, shared)),
        _ if let Some(items) = collection.even_items() => {
            let places = operators::sliced_places(items.len(), shared).ok()?;
            Some(Wide::sequence(places.map(|place| items[place].clone())))
        }
        _ => uneven_slice(collection, bounds),
    }
}

fn uneven_slice(collection: &Wide, [start, stop, step]: &[Option<Wide>; 3]) -> Option<Wide> {
    let items = collection.sequence_items()?;
    let step = step.as_ref().map_or(Some(1), shared_step)?;
    let (places, length) = places(&items)?;
    let (least, most) = match step > 0 {
        true => (Column::NONE, length.clone()),
        false => (Column::Same(-1), length.minus(&Column::ALL)?),
    };
    let limit = |bound: &Option<Wide>| match bound {
        Some(bound) => {
            let place = from_start(&bound.numbers()?.whole()?, &length)?;
            Some(Some(place.greatest(&least).least(&most)))
        }
        None => Some(None),
    };
    let start = limit(start)?;
    let stop = limit(stop)?;
    let origin = start.as_ref().unwrap_or(if step > 0 { &least } else { &most });
    let precedes = |a: &Column, b: &Column| if step > 0 { a.less(b) } else { b.less(a) };
    let mut kept = Vec::new();
    for ((item, present), place) in items.iter().zip(&places) {
        let mut present = present.clone();
        if let Some(start) = &start {
            present = present.without(&precedes(place, start));
        }
        if let Some(stop) = &stop {
            present = present.and(&precedes(place, stop));
        }
        if step.abs() > 1 {
            present = present.and(&place.zip(origin, 1, |a, b| ((a - b) % step == 0).into()));
        }
        if !present.is_empty() {
            kept.push((item.clone(), present));
        }
    }
    if step < 0 {
        kept.reverse();
    }
    Some(Wide::guarded(kept))
}

fn shared_step(step: &Wide) -> Option<i32> {
    let Column::Same(step @ (..=-1 | 1..)) = step.numbers()?.whole()? else { return None };
    Some(step)
}

pub fn range(arguments: &[Wide], live: &Column) -> Option<Wide> {
    let whole = |place: usize| arguments[place].numbers()?.whole();
    let mut next = if arguments.len() == 1 { Column::NONE } else { whole(0)? };
    let stop = whole(usize::from(arguments.len() > 1))?;
    let step = arguments.get(2).map_or(Some(1), shared_step)?;
    let mut items = Vec::new();
    while items.len() <= MOST_ITEMS {
        let present = if step > 0 { next.less(&stop) } else { stop.less(&next) };
        if present.and(live).is_empty() {
            return Some(Wide::guarded(items));
        }
        items.push((Wide::integers(next.clone()), present));
        next = next.plus(&Column::Same(step))?;
    }
    None
}

pub fn repeated(items: &Items, times: &Column, live: &Column) -> Option<Wide> {
    let mut copies = Vec::new();
    for copy in 0..MOST_ITEMS / items.len().max(1) {
        let has_copy = Column::Same(copy as i32).less(times);
        if has_copy.and(live).is_empty() {
            return Some(Wide::guarded(copies));
        }
        copies.extend(masked(items, &has_copy));
    }
    None
}
