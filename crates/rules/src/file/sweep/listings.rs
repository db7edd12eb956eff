//! The positions of each size, made once for all the threads of a sweep.

use std::sync::{Arc, Mutex, OnceLock};

use gainsay_domain::locked;
use gainsay_language::{Eval, Fault, NoValue};
use rustc_hash::FxHashMap;

use super::listing::Listing;

/// Past this, the sizes that no thread is at are dropped.
const MOST_KEPT_BYTES: usize = 128 << 20;
/// About what it takes to keep a size that has no position.
const BYTES_OF_A_SLOT: usize = 400;

type Slot = OnceLock<Result<Arc<Listing>, Fault>>;

#[derive(Default)]
struct Kept {
    slots: FxHashMap<u32, Arc<Slot>>,
    bytes: usize,
}

#[derive(Default)]
pub struct Listings(Mutex<Kept>);

impl Listings {
    /// Makes the listing, or waits for the thread that is making it.
    pub fn of_size(
        &self,
        size: u32,
        list: impl FnOnce() -> Eval<Listing>,
    ) -> Result<Arc<Listing>, Fault> {
        let slot = locked(&self.0).slots.entry(size).or_default().clone();
        let make = || {
            let listing = list().map_err(NoValue::fault)?;
            locked(&self.0).admit(listing.bytes() + BYTES_OF_A_SLOT);
            Ok(Arc::new(listing))
        };
        slot.get_or_init(make).clone()
    }

    pub fn forget(&self, size: u32) {
        locked(&self.0).slots.remove(&size);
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
