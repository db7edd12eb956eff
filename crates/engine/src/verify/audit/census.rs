//! What an audit keeps of one pass through generated objects.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gainsay_domain::{GeneratedSpace, Object};
use gainsay_math::order::{self, Order};
use itertools::Itertools;

use super::books::Books;
use crate::store::results::STATISTICS;

#[derive(Default)]
pub struct Census {
    by_size: HashMap<u32, u128>,
    /// All the objects of the least sizes, as many as may be recounted.
    smallest: BTreeMap<u32, Vec<Object>>,
    /// How often each object in the CSVs is generated.
    copies: HashMap<String, u64>,
}

impl Census {
    /// `None` if there is no time to reach the end.
    pub fn take(
        space: &GeneratedSpace,
        books: &Books,
        most: usize,
        time: Duration,
    ) -> Result<Option<Census>, String> {
        let rows = books.failed.iter().chain(&books.undecided);
        let copies = rows.map(|row| (row.cells[0].clone(), 0)).collect();
        let mut census = Census { copies, ..Census::default() };
        let mut kept = 0;
        let mut kept_below = u32::MAX;
        let is_whole = space.scan(Instant::now() + time, |object| {
            let size = object.key[0];
            *census.by_size.entry(size).or_default() += 1;
            if let Some(copies) = census.copies.get_mut(&object.text) {
                *copies += 1;
            }
            if size < kept_below {
                census.smallest.entry(size).or_default().push(object);
                kept += 1;
            }
            if kept > most
                && let Some((size, dropped)) = census.smallest.pop_last()
            {
                kept -= dropped.len();
                kept_below = size;
            }
            ControlFlow::Continue(())
        });
        Ok(is_whole.map_err(|flaw| space.describe(&flaw))?.then_some(census))
    }

    /// The objects of one size in order, unless they were too many to keep.
    pub fn of_size(&self, size: u32) -> Option<Vec<Object>> {
        let none = || (!self.by_size.contains_key(&size)).then(Vec::new);
        let mut objects = self.smallest.get(&size).cloned().or_else(none)?;
        order::sort_by(&mut objects, |a, b| a.key.cmp(&b.key));
        Some(objects)
    }

    /// Whether the object is generated once more than it has been claimed so far.
    pub fn claim(&mut self, object: &str) -> bool {
        let left = self.copies.get_mut(object).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    }

    /// Where the books differ from it, as far as they must be whole: through size `last`.
    pub fn disagreements(&self, books: &Books, last: u32) -> Vec<String> {
        let complaint = |size: &u32| {
            let found = self.by_size.get(size).filter(|_| *size <= last).copied().unwrap_or(0);
            let stated = books.statistics.get(size).map_or(0, |(counts, _)| counts[0]);
            let folder = &books.folder;
            (found != stated).then(|| {
                format!("{folder}/{STATISTICS}: size {size} has {found} objects, not {stated}")
            })
        };
        let sizes = self.by_size.keys().chain(books.statistics.keys()).ordered().dedup();
        sizes.filter_map(complaint).collect()
    }
}
