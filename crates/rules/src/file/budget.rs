//! One limit on memory for the tables of all games and threads of a run.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gainsay_language::{Eval, NoValue};
use gainsay_math::limits::RUN_BYTES;

/// Threads seldom need to agree on the total if it changes only in steps.
const STEP: usize = 1 << 16;

static LEASED: AtomicUsize = AtomicUsize::new(0);

/// A part of the limit, which is given back when this is dropped.
#[derive(Default)]
pub struct Lease(usize);

impl Lease {
    /// Makes it cover so many bytes in all. It never shrinks.
    #[inline]
    pub fn set(&mut self, bytes: usize) -> Eval<()> {
        if bytes < self.0 + STEP {
            return Ok(());
        }
        let add = |all: usize| Some(all + bytes - self.0).filter(|&all| all <= RUN_BYTES);
        LEASED.fetch_update(Relaxed, Relaxed, add).map_err(|_| exhausted())?;
        self.0 = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        LEASED.fetch_sub(self.0, Relaxed);
    }
}

pub fn bytes_left() -> usize {
    RUN_BYTES - LEASED.load(Relaxed)
}

/// Where this comes depends on all that the run has asked, so it is no result to be stored.
#[cold]
pub fn exhausted() -> NoValue {
    let limit = RUN_BYTES >> 20;
    NoValue::passing(format!("the positions that play reaches are past the limit of {limit} MB"))
}
