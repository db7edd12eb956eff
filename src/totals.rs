//! Counts, tallies and the smallest objects of note. Totals merge in any order to the same result, however the
//! work was cut; threads, resuming and shards all rest on that.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::exact::Number;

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

/// The lists of smallest objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Failed,
    Undecided,
    /// Those that passed thanks to a proof.
    Proved,
}

impl List {
    pub const ALL: [List; 3] = [List::Failed, List::Undecided, List::Proved];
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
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

impl From<Tallied> for String {
    fn from(value: Tallied) -> String {
        match value {
            Tallied::Number(number) => number.to_string(),
            Tallied::Spelled(text) => format!("'{text}"),
        }
    }
}

impl TryFrom<String> for Tallied {
    type Error = String;

    fn try_from(stored: String) -> Result<Tallied, String> {
        stored
            .strip_prefix('\'')
            .map_or_else(|| stored.parse().map(Tallied::Number), |text| Ok(Tallied::Spelled(text.into())))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SizeTotals {
    pub counts: Counts,
    /// In the order of the file's tallies.
    pub tallies: Vec<FxHashMap<Tallied, u128>>,
}

impl SizeTotals {
    pub fn tally(&mut self, tally: usize, value: &Tallied, objects: u128) {
        if self.tallies.len() <= tally {
            self.tallies.resize_with(tally + 1, FxHashMap::default);
        }
        match self.tallies[tally].get_mut(value) {
            Some(count) => *count += objects,
            None => drop(self.tallies[tally].insert(value.clone(), objects)),
        }
    }
}

/// Objects in order, each as it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(Key, String)>", from = "Vec<(Key, String)>")]
pub struct Smallest(pub BTreeMap<Key, String>);

impl From<Smallest> for Vec<(Key, String)> {
    fn from(smallest: Smallest) -> Self {
        smallest.0.into_iter().collect()
    }
}

impl From<Vec<(Key, String)>> for Smallest {
    fn from(objects: Vec<(Key, String)>) -> Self {
        Smallest(objects.into_iter().collect())
    }
}

/// The smallest object on which evaluation failed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Failure {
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
    pub failure: Option<Failure>,
}

impl Totals {
    pub fn new(keep: usize) -> Totals {
        Totals { room: keep.max(1), sizes: BTreeMap::new(), lists: Default::default(), failure: None }
    }

    pub fn list(&self, list: List) -> &BTreeMap<Key, String> {
        &self.lists[list as usize].0
    }

    pub fn insert(&mut self, list: List, key: Key, object: String) {
        let objects = &mut self.lists[list as usize].0;
        objects.insert(key, object);
        if objects.len() > self.room {
            objects.pop_last();
        }
    }

    /// Once a list is full, only objects before this one can enter it.
    pub fn bar(&self, list: List) -> Option<&Key> {
        let objects = self.list(list);
        objects.keys().next_back().filter(|_| objects.len() == self.room)
    }

    pub fn fail(&mut self, failure: Failure) {
        self.failure = self.failure.take().into_iter().chain([failure]).min();
    }

    /// How many objects of sizes up to `largest` have been judged.
    pub fn visited(&self, largest: u32) -> u128 {
        self.sizes.range(..=largest).map(|(_, totals)| totals.counts.objects()).sum()
    }

    pub fn merge(&mut self, other: Totals) {
        for (size, theirs) in other.sizes {
            let own = self.sizes.entry(size).or_default();
            own.counts = [own.counts, theirs.counts].into_iter().sum();
            for (tally, values) in theirs.tallies.iter().enumerate() {
                values.iter().for_each(|(value, &objects)| own.tally(tally, value, objects));
            }
        }
        for (list, objects) in List::ALL.into_iter().zip(other.lists) {
            objects.0.into_iter().for_each(|(key, object)| self.insert(list, key, object));
        }
        other.failure.into_iter().for_each(|failure| self.fail(failure));
    }
}
