//! Counts, tallies and the smallest objects of note. Totals merge in any order to the same result,
//! however the work was cut; threads, resuming and shards all rest on that.

mod lists;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use self::lists::Smallest;
pub use self::lists::{Description, List, Listing};

use gainsay_math::exact::Number;

/// An object's place in the order of "smallest". Its first item is the object's size.
pub type Key = Vec<u32>;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Failed,
    Undecided,
    Passed,
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub failed: u128,
    pub undecided: u128,
    pub passed: u128,
    pub skipped: u128,
}

impl Counts {
    #[inline]
    pub fn add(&mut self, outcome: Outcome, objects: u128) {
        *match outcome {
            Outcome::Failed => &mut self.failed,
            Outcome::Undecided => &mut self.undecided,
            Outcome::Passed => &mut self.passed,
            Outcome::Skipped => &mut self.skipped,
        } += objects;
    }

    pub fn checked(&self) -> u128 {
        self.passed + self.failed + self.undecided
    }

    pub fn objects(&self) -> u128 {
        self.checked() + self.skipped
    }

    /// How many objects are candidates for a list, at most.
    pub fn listed(&self, list: List) -> u128 {
        match list {
            List::Failed => self.failed,
            List::Undecided => self.undecided,
            List::Proved => self.passed,
        }
    }

    /// In the order of the CSVs' columns.
    pub fn columns(&self) -> [u128; 5] {
        [self.objects(), self.checked(), self.passed, self.failed, self.undecided]
    }
}

impl std::iter::Sum for Counts {
    fn sum<I: Iterator<Item = Counts>>(all: I) -> Counts {
        all.fold(Counts::default(), |a, b| Counts {
            failed: a.failed + b.failed,
            undecided: a.undecided + b.undecided,
            passed: a.passed + b.passed,
            skipped: a.skipped + b.skipped,
        })
    }
}

/// Numbers sort by value, and the rest as they are spelled. Stored, the latter begin with a quote.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum Tallied {
    Number(Number),
    Spelled(String),
}

impl fmt::Display for Tallied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Tallied::Number(number) => number.fmt(f),
            Tallied::Spelled(text) => text.fmt(f),
        }
    }
}

impl Serialize for Tallied {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Tallied::Number(number) => serializer.collect_str(number),
            Tallied::Spelled(text) => serializer.collect_str(&format_args!("'{text}")),
        }
    }
}

impl TryFrom<String> for Tallied {
    type Error = String;

    fn try_from(stored: String) -> Result<Tallied, String> {
        stored.strip_prefix('\'').map_or_else(
            || stored.parse().map(Tallied::Number),
            |text| Ok(Tallied::Spelled(text.into())),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SizeTotals {
    pub counts: Counts,
    /// In the order of the file's tallies. Copies share each until it changes.
    pub tallies: Vec<Arc<FxHashMap<Tallied, u128>>>,
}

impl SizeTotals {
    #[inline]
    pub fn tally(&mut self, tally: usize, value: &Tallied, objects: u128) {
        if self.tallies.len() <= tally {
            self.tallies.resize_with(tally + 1, Arc::default);
        }
        let counts = Arc::make_mut(&mut self.tallies[tally]);
        match counts.get_mut(value) {
            Some(count) => *count += objects,
            None => drop(counts.insert(value.clone(), objects)),
        }
    }

    pub fn merge(&mut self, other: SizeTotals) {
        self.counts = [self.counts, other.counts].into_iter().sum();
        if self.tallies.is_empty() {
            self.tallies = other.tallies;
            return;
        }
        for (tally, values) in other.tallies.iter().enumerate() {
            values.iter().for_each(|(value, &objects)| self.tally(tally, value, objects));
        }
    }
}

/// The smallest object on which evaluation failed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EvaluationError {
    pub key: Key,
    pub object: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// The length of each list. It is at least 1, so that the smallest counterexample is known.
    room: usize,
    pub sizes: BTreeMap<u32, SizeTotals>,
    lists: [Smallest; 3],
    /// From its size on, the counts are not whole.
    pub failure: Option<EvaluationError>,
}

impl Totals {
    pub fn new(keep: usize) -> Totals {
        let (sizes, lists, failure) = Default::default();
        Totals { room: keep.max(1), sizes, lists, failure }
    }

    pub fn list(&self, list: List) -> &BTreeSet<Arc<Listing>> {
        &self.lists[list as usize].0
    }

    pub fn insert(&mut self, list: List, listing: Arc<Listing>) {
        let objects = &mut self.lists[list as usize].0;
        objects.insert(listing);
        if objects.len() > self.room {
            objects.pop_last();
        }
    }

    /// Once a list is full, only objects before this one can enter it.
    pub fn cutoff(&self, list: List) -> Option<Key> {
        let objects = self.list(list);
        objects.last().filter(|_| objects.len() == self.room).map(|last| last.key.to_vec())
    }

    pub fn fail(&mut self, failure: EvaluationError) {
        self.failure = self.failure.take().into_iter().chain([failure]).min();
    }

    /// How many objects of sizes up to `largest` have been judged.
    pub fn visited(&self, largest: u32) -> u128 {
        self.sizes.range(..=largest).map(|(_, totals)| totals.counts.objects()).sum()
    }

    /// Counts all the sizes up to `largest` as size 0.
    pub fn pool_sizes(&mut self, largest: u32) {
        let beyond = self.sizes.split_off(&(largest + 1));
        for totals in std::mem::replace(&mut self.sizes, beyond).into_values() {
            self.sizes.entry(0).or_default().merge(totals);
        }
    }

    pub fn merge(&mut self, other: Totals) {
        for (size, theirs) in other.sizes {
            self.sizes.entry(size).or_default().merge(theirs);
        }
        for (list, objects) in List::ALL.into_iter().zip(other.lists) {
            objects.0.into_iter().for_each(|listing| self.insert(list, listing));
        }
        other.failure.into_iter().for_each(|failure| self.fail(failure));
    }
}
