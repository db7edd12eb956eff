//! How many objects of a batch have each value.

use gainsay_math::exact::Number;
use rustc_hash::FxHashMap;

use super::{Column, Wide};
use crate::Value;

impl Wide {
    /// The values of the objects in `among`, in a batch of `width`, with how many have each. A
    /// value may come more than once.
    pub fn distribution(&self, among: &Column, width: usize) -> Vec<(Value, usize)> {
        let mut counts = match self {
            Wide::Same(value) => vec![(value.clone(), among.count(width))],
            Wide::Truths(mask) => vec![
                (Value::truth(true), among.and(mask).count(width)),
                (Value::truth(false), among.without(mask).count(width)),
            ],
            _ => {
                let places = among.places(width);
                let keys = self.keys(&places);
                let mut groups = FxHashMap::<u64, (usize, usize)>::default();
                for (key, place) in keys.into_iter().zip(places) {
                    groups.entry(key).or_insert((place, 0)).1 += 1;
                }
                groups.into_values().map(|(place, count)| (self.at(place), count)).collect()
            }
        };
        counts.retain(|&(_, count)| count > 0);
        counts
    }

    /// A number for each of these objects. Those that have the same have the same value.
    pub fn keys(&self, places: &[usize]) -> Vec<u64> {
        let mut keys = vec![0; places.len()];
        self.for_each_column(&mut |column| extend_keys(&mut keys, column, places));
        keys
    }

    /// Objects that agree in all these columns have the same value.
    fn for_each_column(&self, visit: &mut dyn FnMut(&Column)) {
        match self {
            Wide::Same(_) => {}
            Wide::Truths(column) | Wide::Nimbers(column) => visit(column),
            Wide::Numbers(ratio) => visit(&ratio.numerators),
            Wide::Texts(texts) => visit(&texts.places),
            Wide::Packed(packed) => Wide::Sequences(packed.items()).for_each_column(visit),
            Wide::Sequences(items) => {
                for (item, present) in items.iter() {
                    item.for_each_column(&mut |column| {
                        visit(&present.choose(column, &Column::NONE))
                    });
                    visit(present);
                }
            }
        }
    }

    pub fn at(&self, place: usize) -> Value {
        match self {
            Wide::Same(value) => value.clone(),
            Wide::Truths(mask) => Value::truth(mask.at(place) == 1),
            Wide::Numbers(ratio) => Value::Number(Number::fraction(
                ratio.numerators.at(place).into(),
                ratio.denominator.unsigned_abs().into(),
            )),
            Wide::Texts(texts) => texts.at(place),
            Wide::Nimbers(counters) => Value::Nimber(counters.at(place) as u64),
            Wide::Packed(packed) => Wide::Sequences(packed.items()).at(place),
            Wide::Sequences(items) => {
                let own = items.iter().filter(|(_, present)| present.at(place) == 1);
                Value::sequence(own.map(|(item, _)| item.at(place)))
            }
        }
    }
}

/// Appends the column's items to the keys as digits, after renumbering the keys if they are long.
fn extend_keys(keys: &mut [u64], column: &Column, places: &[usize]) {
    let Column::Each { items, bound } = column else { return };
    if keys.iter().fold(0, |all, key| all | key) > u32::MAX.into() {
        let mut numbers = FxHashMap::default();
        for key in keys.iter_mut() {
            let next = numbers.len() as u64;
            *key = *numbers.entry(*key).or_insert(next);
        }
    }
    let base = 2 * *bound as u64 + 1;
    for (key, &place) in keys.iter_mut().zip(places) {
        *key = *key * base + u64::from(items[place].abs_diff(-bound));
    }
}
