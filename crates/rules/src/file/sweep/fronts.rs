//! Keeps the threads of a sweep in a wavefront.
//!
//! A position's options are mostly a little smaller, and earlier in the order. A thread that came to
//! it before the thread at the last size had come to those would solve them too, and far more slowly.
//! No result depends on this.

use std::ops::Range;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use gainsay_domain::locked;
use rustc_hash::FxHashMap;

use crate::file::unfolded::Layout;

/// A thread that has handed back its task is expected to go on from there within this time.
const LINGERING: Duration = Duration::from_millis(5);
const NAP: Duration = Duration::from_micros(50);

#[derive(Default)]
pub struct Fronts(Mutex<FxHashMap<ThreadId, Front>>);

struct Front {
    layout: Layout,
    /// As `Listing::progress` gives it.
    progress: f64,
    left_at: Option<Instant>,
}

impl Fronts {
    pub fn advance(&self, layout: Layout, progress: f64) {
        locked(&self.0).insert(thread::current().id(), Front { layout, progress, left_at: None });
    }

    pub fn leave(&self) {
        if let Some(front) = locked(&self.0).get_mut(&thread::current().id()) {
            front.left_at.get_or_insert_with(Instant::now);
        }
    }

    /// Waits until the other threads are about a size behind this stretch, or further on, and says
    /// whether that was in time.
    pub fn wait(&self, layout: Layout, stretch: Range<f64>, is_late: impl Fn() -> bool) -> bool {
        // The last size has fewer positions, so a like one comes later in it.
        let margin = layout.cells() as f64 / stretch.end;
        let needed = stretch.start.floor().min(stretch.end - 1.0 + margin);
        let own = thread::current().id();
        let is_behind = |(thread, front): (&ThreadId, &Front)| {
            *thread != own
                && front.layout == layout
                && front.progress < needed
                && front.left_at.is_none_or(|time| time.elapsed() < LINGERING)
        };
        while locked(&self.0).iter().any(is_behind) {
            if is_late() {
                return false;
            }
            thread::sleep(NAP);
        }
        true
    }
}
