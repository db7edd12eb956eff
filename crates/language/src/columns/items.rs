//! Sequences whose length varies within a batch.
//!
//! An object's sequence is the items whose masks have it. So a slice only narrows masks, and an
//! item's *place* is the number of masks before it that have the object.

use std::rc::Rc;

use super::{Column, Items, Wide};

/// Closing the gaps of a sequence takes time as the square of its length.
const MOST_ITEMS_MOVED: usize = 128;

/// The place of each item, and the length.
pub fn places(items: &Items) -> Option<(Vec<Column>, Column)> {
    let mut length = Column::NONE;
    let mut places = Vec::with_capacity(items.len());
    for (_, present) in items.iter() {
        places.push(length.clone());
        length = length.plus(present)?;
    }
    Some((places, length))
}

/// The same sequences without gaps, so that each item has one place for all objects.
pub fn aligned(items: Items) -> Option<Items> {
    if items.windows(2).all(|pair| pair[1].1.without(&pair[0].1).is_empty()) {
        return Some(items);
    }
    if items.len() > MOST_ITEMS_MOVED {
        return None;
    }
    let (places, length) = places(&items)?;
    let mut aligned = Vec::new();
    for place in 0..items.len() {
        let wanted = Column::Same(place as i32);
        let present = wanted.less(&length);
        if present.is_empty() {
            break;
        }
        aligned.push((pick(&items[place..], &places[place..], &wanted)?, present));
    }
    Some(Rc::new(aligned))
}

/// A missing item has the place of the next that is there, so the last with the place is right.
pub fn pick(items: &[(Wide, Column)], places: &[Column], wanted: &Column) -> Option<Wide> {
    let mut found = items.first()?.0.clone();
    for ((item, _), place) in items.iter().zip(places).skip(1) {
        let is_wanted = place.equal(wanted);
        if !is_wanted.is_empty() {
            found = item.choose(&is_wanted, &found)?;
        }
    }
    Some(found)
}

pub fn masked(items: &[(Wide, Column)], mask: &Column) -> impl Iterator<Item = (Wide, Column)> {
    items.iter().map(move |(item, present)| (item.clone(), present.and(mask)))
}
