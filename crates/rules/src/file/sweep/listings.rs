//! The positions of each size, made once for all the threads of a sweep.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use gainsay_language::{Eval, Fault, NoValue};

use super::listing::Listing;

/// Past this, the sizes that no thread is at are dropped.
const MOST_KEPT_BYTES: usize = 128 << 20;
/// About what it takes to keep a size that has no position.
const BYTES_OF_A_SLOT: usize = 400;

type Slot = OnceLock<Result<Arc<Listing>, Fault>>;

#[derive(Default)]
struct Kept {
    slots: BTreeMap<u32, Arc<Slot>>,
    bytes: usize,
}

#[derive(Default)]
pub struct Listings(Mutex<Kept>);

impl Listings {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the listing, or waits for the thread that is making it.
    pub fn of_size(
        &self,
        size: u32,
        list: impl FnOnce() -> Eval<Listing>,
    ) -> Result<Arc<Listing>, Fault> {
        let slot = self.kept().slots.entry(size).or_default().clone();
        let make = || {
            let listing = list().map_err(NoValue::fault)?;
            self.kept().admit(listing.bytes() + BYTES_OF_A_SLOT);
            Ok(Arc::new(listing))
        };
        slot.get_or_init(make).clone()
    }

    pub fn forget(&self, size: u32) {
        self.kept().slots.remove(&size);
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
