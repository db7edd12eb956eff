//! One limit on memory for the tables of all threads.
//!
//! Whether a question is past the limit depends on that question alone. But once the tables together
//! pass it, they keep nothing spare and grow one at a time, and a game whose questions need much of
//! it is left to fewer threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gainsay_math::limits::TABLE_BYTES;

use super::table::Obstacle;

/// A table reports its size each time that it has grown by this much.
const STEP: usize = 1 << 20;
const SPARE_BYTES: usize = 64 << 20;

static HELD: AtomicUsize = AtomicUsize::new(0);
static RIGHT_TO_GROW: Mutex<()> = Mutex::new(());

fn is_crowded() -> bool {
    HELD.load(Ordering::Relaxed) > TABLE_BYTES
}

/// Whether to drop a table of so many bytes. Filling it again then never costs more than the work
/// since it was last dropped.
pub fn is_overgrown(bytes: usize, heaviest_question: usize) -> bool {
    let spare = bytes.saturating_sub(2 * heaviest_question);
    spare > SPARE_BYTES || spare > STEP && is_crowded()
}

/// The most bytes that one question about a game has added to a table.
#[derive(Default)]
pub struct Heaviest(AtomicUsize);

impl Heaviest {
    pub fn note(&self, bytes: usize) {
        self.0.fetch_max(bytes, Ordering::Relaxed);
    }

    pub fn most_threads(&self) -> usize {
        (TABLE_BYTES / (2 * self.0.load(Ordering::Relaxed) + 1)).max(1)
    }
}

/// What one table has reported.
#[derive(Default)]
pub struct Share(usize);

impl Drop for Share {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0, Ordering::Relaxed);
    }
}

/// How far a table may grow for one question.
pub struct Room {
    before: usize,
    right_to_grow: Option<MutexGuard<'static, ()>>,
}

impl Room {
    /// For a table that has so many bytes already.
    pub fn after(before: usize) -> Room {
        Room { before, right_to_grow: None }
    }

    /// Waits until no other table is growing in a crowd.
    pub fn wait(&mut self) {
        let lock = || RIGHT_TO_GROW.lock().unwrap_or_else(PoisonError::into_inner);
        self.right_to_grow.get_or_insert_with(lock);
    }

    pub fn admit(&mut self, bytes: usize, share: &mut Share) -> Result<(), Obstacle> {
        // Filling this much shows that the question would not fit, unless the table was large.
        if bytes > TABLE_BYTES + self.before.min(SPARE_BYTES) {
            return Err(Obstacle::Full);
        }
        if bytes < share.0 + STEP {
            return Ok(());
        }
        HELD.fetch_add(bytes - share.0, Ordering::Relaxed);
        share.0 = bytes;
        if self.right_to_grow.is_none() && is_crowded() {
            self.right_to_grow = RIGHT_TO_GROW.try_lock().ok();
            if self.right_to_grow.is_none() && bytes / 2 > self.before {
                return Err(Obstacle::Crowded);
            }
            self.wait();
        }
        Ok(())
    }
}
