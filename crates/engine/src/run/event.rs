//! What a run tells its caller as it goes.

use std::time::Duration;

use crate::sweep::Glance;

/// News of a run. It arrives on the thread that began the run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Comes about ten times a second, and at the end.
    Progress(&'a Progress),
    /// A sweep has met its first counterexample. A smaller one may yet be found.
    #[non_exhaustive]
    Counterexample {
        /// The sweep's place among the findings of the run.
        sweep: usize,
        /// As the results spell it.
        object: &'a str,
    },
}

/// How far a run has come.
#[derive(Debug)]
pub struct Progress {
    /// The sweeps that have their turn, each with its place in the run.
    #[doc(hidden)]
    pub at_work: Vec<(usize, Glance)>,
    /// How many others wait for theirs.
    #[doc(hidden)]
    pub waiting: usize,
    /// Whether all of them are about to be saved, or just have been.
    #[doc(hidden)]
    pub is_checkpoint: bool,
    pub(super) objects: u128,
    /// The threads that can really run at once.
    pub(super) cores: usize,
}

impl Progress {
    /// How many objects have been judged so far, under all rulesets.
    pub fn objects(&self) -> u128 {
        self.objects
    }

    /// A rough estimate, once a second or so of work has made one possible.
    pub fn time_left(&self) -> Option<Duration> {
        let longest = self.unfinished().try_fold(0.0, |longest, sweep| {
            self.seconds_until_done(sweep).map(|seconds| seconds.max(longest))
        });
        Some(Duration::try_from_secs_f64(longest?).unwrap_or(Duration::MAX))
            .filter(|left| !left.is_zero() || self.waiting == 0)
    }

    /// By the clock. Time is shared evenly, so until this sweep ends each other one takes as much,
    /// or all that it needs.
    #[doc(hidden)]
    pub fn seconds_until_done(&self, sweep: &Glance) -> Option<f64> {
        let own = sweep.seconds_left?;
        let share = |other: &Glance| other.seconds_left.map_or(own, |theirs| theirs.min(own));
        let at_work: f64 = self.unfinished().map(share).sum();
        Some((at_work + self.waiting as f64 * own) / self.cores as f64)
    }

    fn unfinished(&self) -> impl Iterator<Item = &Glance> {
        self.at_work.iter().map(|(_, sweep)| sweep).filter(|sweep| !sweep.is_finished)
    }
}
