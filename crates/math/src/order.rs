//! Stable sorting that is compiled only once.
//!
//! The standard library compiles its whole sort anew for each closure, and for each iterator that is
//! collected into a `BTreeMap`. These share one, at the price of a call for each comparison, so they
//! are for all but the innermost loops.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::vec::IntoIter;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let places = places_in_order(items.len(), &|a, b| compare(&items[a], &items[b]));
    rearrange(places, &mut |a, b| items.swap(a, b));
}

/// Each key is worked out once, from the first item to the last.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    let places = places_in_order(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    rearrange(places, &mut |a, b| items.swap(a, b));
}

fn places_in_order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings to each place the item from the place that is named there, a cycle at a time.
fn rearrange(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..places.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut places[at], at);
            if from == start {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

/// The same for iterators.
pub trait Order: Iterator + Sized {
    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }

    fn ordered_by(
        self,
        compare: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        sort_by(&mut items, compare);
        items.into_iter()
    }

    fn ordered_by_key<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        sort_by_key(&mut items, key);
        items.into_iter()
    }

    /// Of two entries with one key, the later stays.
    fn into_map<K: Ord, V>(self) -> BTreeMap<K, V>
    where
        Self: Iterator<Item = (K, V)>,
    {
        let mut map = BTreeMap::new();
        map.extend(self);
        map
    }
}

impl<I: Iterator> Order for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_as_the_standard_library_does_and_keeps_ties_in_order() {
        for count in 0..200usize {
            let items = || (0..count).map(|place| ((place * place + count * place) % 23, place));
            let mut expected: Vec<_> = items().collect();
            expected.sort_by_key(|item| item.0);
            assert_eq!(items().ordered().as_slice(), expected);
            assert_eq!(items().ordered_by(|a, b| a.0.cmp(&b.0)).as_slice(), expected);
            assert_eq!(items().ordered_by_key(|item| item.0).as_slice(), expected);
            assert_eq!(items().into_map(), items().collect::<BTreeMap<_, _>>());
        }
    }
}
