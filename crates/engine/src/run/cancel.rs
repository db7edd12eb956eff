//! The reasons for a run to stop early, and how long it may then take.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// After this, only what must not be lost is still written.
const GRACE_TO_WRITE: Duration = Duration::from_secs(1);

/// A token that stops a run. Cancelling one of its clones, on any thread, cancels them all.
#[derive(Clone, Debug)]
pub struct Cancel {
    made: Instant,
    time_limit: Duration,
    is_asked: Arc<AtomicBool>,
    noticed: Arc<OnceLock<Instant>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    Cancelled,
    TimeLimit,
}

/// As it follows "stopped". On the command line, only a signal cancels.
impl fmt::Display for Interruption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Interruption::Cancelled => "by a signal",
            Interruption::TimeLimit => "at the time limit",
        })
    }
}

impl Default for Cancel {
    fn default() -> Cancel {
        Cancel::after(Duration::MAX)
    }
}

impl Cancel {
    /// A token that also cancels itself, so long from now.
    pub fn after(time_limit: Duration) -> Cancel {
        Cancel {
            made: Instant::now(),
            time_limit,
            is_asked: Arc::default(),
            noticed: Arc::default(),
        }
    }

    /// Stops every run that has this token, now or later.
    pub fn cancel(&self) {
        self.is_asked.store(true, Ordering::Relaxed);
    }

    /// For a signal handler, which can only set a flag.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.is_asked.clone()
    }

    pub fn age(&self) -> Duration {
        self.made.elapsed()
    }

    pub fn reason(&self) -> Option<Interruption> {
        let reason = if self.is_asked.load(Ordering::Relaxed) {
            Interruption::Cancelled
        } else if self.age() >= self.time_limit {
            Interruption::TimeLimit
        } else {
            return None;
        };
        self.noticed.get_or_init(Instant::now);
        Some(reason)
    }

    /// The reason to stop, once it has been known for so long.
    pub fn reason_after(&self, grace: Duration) -> Option<Interruption> {
        self.reason().filter(|_| self.noticed.get().is_some_and(|then| then.elapsed() >= grace))
    }

    pub fn is_late(&self) -> bool {
        self.reason_after(GRACE_TO_WRITE).is_some()
    }
}
