//! The positions of each size, made once for all the threads of a sweep.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gainsay_language::{Eval, Fault, NoValue, Value};

use crate::file::packed::{pack, unpack};
use crate::file::rules::GameRules;

/// Past this, the sizes that no thread is at are dropped.
const MOST_KEPT_BYTES: usize = 128 << 20;

/// The positions of one size, in order.
pub struct Listing {
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

impl Listing {
    fn new(rules: &mut GameRules, size: u32) -> Eval<Listing> {
        let mut listing = Listing { bytes: Vec::new(), starts: Vec::new() };
        for position in rules.positions(size)? {
            listing.starts.push(listing.bytes.len());
            pack(&position, &mut listing.bytes)?;
        }
        Ok(listing)
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn position(&self, place: usize) -> Value {
        unpack(&self.bytes[self.starts[place]..])
    }
}

type Slot = OnceLock<Result<Arc<Listing>, Fault>>;

#[derive(Default)]
struct Kept {
    slots: BTreeMap<u32, Arc<Slot>>,
    bytes: usize,
}

#[derive(Default)]
pub struct Listings(Mutex<Kept>);

impl Listings {
    /// Makes the listing, or waits for the thread that is making it.
    pub fn of_size(&self, rules: &mut GameRules, size: u32) -> Result<Arc<Listing>, Fault> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = kept().slots.entry(size).or_default().clone();
        let make = || {
            let listing = Listing::new(rules, size).map_err(NoValue::fault)?;
            kept().admit(listing.bytes.len() + size_of_val(&listing.starts[..]));
            Ok(Arc::new(listing))
        };
        slot.get_or_init(make).clone()
    }
}

impl Kept {
    fn admit(&mut self, bytes: usize) {
        if self.bytes > MOST_KEPT_BYTES {
            let is_idle = |slot: &Slot| match slot.get() {
                Some(Ok(listing)) => Arc::strong_count(listing) == 1,
                _ => false,
            };
            self.slots.retain(|_, slot| !is_idle(slot));
            self.bytes = 0;
        }
        self.bytes += bytes;
    }
}
