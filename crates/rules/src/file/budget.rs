//! One limit on memory for the tables of all games and threads of a run.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gainsay_language::{Eval, Fault, NoValue};
use gainsay_math::limits::RUN_BYTES;

/// Threads seldom need to agree on the total if it changes only in steps.
const STEP: usize = 1 << 16;

const VARIABLE: &str = "GAINSAY_TABLES_MB";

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
        let limit = limit()?;
        let add = |all: usize| Some(all + bytes - self.0).filter(|&all| all <= limit);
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

fn limit() -> Eval<usize> {
    static LIMIT: LazyLock<Option<usize>> = LazyLock::new(|| {
        let Some(megabytes) = std::env::var_os(VARIABLE) else { return Some(RUN_BYTES) };
        megabytes.to_str()?.trim().parse::<NonZeroUsize>().ok()?.get().checked_mul(1 << 20)
    });
    LIMIT.ok_or_else(|| NoValue::passing(format!("{VARIABLE} must be a number, such as 4000")))
}

pub fn bytes_left() -> Eval<usize> {
    Ok(limit()? - LEASED.load(Relaxed))
}

/// Where this comes depends on all that the run has asked, so it is no result to be stored.
#[cold]
pub fn exhausted() -> NoValue {
    let limit = limit().unwrap_or_default() >> 20;
    let cause = format!("the positions that play reaches are past the limit of {limit} MB");
    Fault::full(format!("{cause}, which {VARIABLE} can raise")).into()
}
