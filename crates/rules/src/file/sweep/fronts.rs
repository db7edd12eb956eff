//! Keeps the threads of a sweep in a wavefront.
//!
//! A position's options are mostly a little smaller, and earlier in the order. A thread that came to
//! it before the thread at the last size had come to those would solve them too, and far more slowly.
//! No result depends on this.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::file::unfolded::Layout;

/// A thread that has handed back its task is expected to go on from there within this time.
const LINGERING: Duration = Duration::from_millis(5);
const NAP: Duration = Duration::from_micros(50);

#[derive(Default)]
pub struct Fronts(Mutex<FxHashMap<ThreadId, Front>>);

struct Front {
    layout: Layout,
    /// A size and some cells. Its thread has solved all that it has before these.
    row: Vec<i32>,
    left_at: Option<Instant>,
}

impl Fronts {
    fn all(&self) -> MutexGuard<'_, FxHashMap<ThreadId, Front>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn advance(&self, layout: Layout, row: Vec<i32>) {
        self.all().insert(thread::current().id(), Front { layout, row, left_at: None });
    }

    pub fn leave(&self) {
        if let Some(front) = self.all().get_mut(&thread::current().id()) {
            front.left_at.get_or_insert_with(Instant::now);
        }
    }

    /// Waits until the other threads are past this row, and says whether that was in time.
    pub fn wait(&self, layout: Layout, row: &[i32], is_late: impl Fn() -> bool) -> bool {
        let own = thread::current().id();
        let is_behind = |(thread, front): (&ThreadId, &Front)| {
            *thread != own
                && front.layout == layout
                && *front.row <= *row
                && front.left_at.is_none_or(|time| time.elapsed() < LINGERING)
        };
        while self.all().iter().any(is_behind) {
            if is_late() {
                return false;
            }
            thread::sleep(NAP);
        }
        true
    }
}
