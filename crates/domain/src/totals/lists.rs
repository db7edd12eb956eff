//! The smallest objects of note. A list can hold a million, so all its copies share them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize, Serializer};

use super::{Key, Tallied};
use crate::certificate::Certificate;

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

/// What is worked out for a listed object after the sweep has found it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub witness: String,
    /// `None` where the expression failed.
    pub records: Vec<Option<Tallied>>,
    pub certificates: Vec<Certificate>,
    pub error: Option<String>,
    /// Whether it is cheaper to save than to work out again.
    #[serde(skip, default = "was_saved")]
    pub is_worth_saving: bool,
}

fn was_saved() -> bool {
    true
}

impl Description {
    /// Roughly the length of its cells.
    pub fn bytes(&self) -> usize {
        let bytes = |cell: &Tallied| match cell {
            Tallied::Number(number) => number.stored_bits() / 3,
            Tallied::Spelled(text) => text.len(),
        };
        self.witness.len() + self.records.iter().flatten().map(bytes).sum::<usize>()
    }
}

/// One object of a list. Listings compare by their keys.
#[derive(Debug)]
pub struct Listing {
    pub key: Box<[u32]>,
    /// As it is written.
    pub object: Box<str>,
    pub description: OnceLock<Arc<Description>>,
}

impl Listing {
    pub fn new(key: Key, object: String) -> Listing {
        Listing { key: key[..].into(), object: object[..].into(), description: OnceLock::new() }
    }

    pub fn size(&self) -> u32 {
        self.key[0]
    }
}

impl Ord for Listing {
    fn cmp(&self, other: &Listing) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Listing {
    fn partial_cmp(&self, other: &Listing) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Listing {
    fn eq(&self, other: &Listing) -> bool {
        self.key == other.key
    }
}

impl Eq for Listing {}

/// Stored as pairs of a key and an object.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<(Box<[u32]>, Box<str>)>")]
pub struct Smallest(pub BTreeSet<Arc<Listing>>);

impl Serialize for Smallest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|listing| (&listing.key, &listing.object)))
    }
}

impl From<Vec<(Box<[u32]>, Box<str>)>> for Smallest {
    fn from(objects: Vec<(Box<[u32]>, Box<str>)>) -> Smallest {
        let listing =
            |(key, object)| Arc::new(Listing { key, object, description: OnceLock::new() });
        Smallest(objects.into_iter().map(listing).collect())
    }
}
