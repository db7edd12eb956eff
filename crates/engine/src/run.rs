//! Runs sweeps to their end or to a stop, in memory or with a results folder. It prints nothing.

mod cancel;
mod folder;
mod supervisor;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

pub use self::cancel::{Cancel, Interruption};
pub use self::folder::Folder;

use gainsay_math::limits::{self, grouped};

use self::supervisor::Supervisor;
use crate::conjecture::Conjecture;
use crate::findings::Findings;
use crate::sweep::{Glance, Job, Plan, Snapshot};

pub const USUAL_KEEP: usize = 1_000;

/// What all the sweeps of a run share.
#[derive(Clone, Debug)]
pub struct Runner {
    pub threads: usize,
    pub cancel: Cancel,
}

/// What came of running some sweeps.
pub struct Run {
    /// In the order in which they were given.
    pub sweeps: Vec<Sweep>,
    pub ending: Ending,
    /// Whether a stop came too soon for some file to be written.
    pub has_unsaved: bool,
}

pub enum Ending {
    Finished,
    Interrupted(Interruption),
    /// The folder could not be written. What it held is intact.
    Unwritable(anyhow::Error),
}

/// One sweep as it was at its last checkpoint.
pub struct Sweep {
    pub plan: Plan,
    /// Abridged, if a folder holds them in full.
    pub findings: Findings,
    /// That of its job; `None` before the first checkpoint.
    revision: Option<u64>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Runner {
    /// Sweeps from the beginning, and touches no file.
    pub fn in_memory(
        &self,
        conjectures: &[Arc<Conjecture>],
        plan: Plan,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Run> {
        ensure!(
            (1..=limits::THREADS).contains(&self.threads),
            "use from 1 to {} threads",
            grouped(limits::THREADS)
        );
        ensure!(plan.keep <= limits::KEEP, "`keep` is past the limit of {}", grouped(limits::KEEP));
        let begin = |conjecture: &Arc<Conjecture>| {
            Job::new(conjecture.clone(), plan, Snapshot::new(conjecture, &plan))
        };
        let jobs = conjectures.iter().map(begin).collect();
        Ok(Supervisor::start(self, jobs, None, on_event)?.finish())
    }

    /// Goes on with jobs that `folder` has begun, and saves them there as it goes. A run that is
    /// only resumed has no `command` of its own.
    pub fn in_folder(
        &self,
        folder: &mut Folder,
        jobs: Vec<Job>,
        command: Option<&str>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Run> {
        folder.begin_runs(&jobs, command)?;
        let mut run = Supervisor::start(self, jobs, Some(folder), on_event)?.finish();
        if let Err(error) = folder.end_runs(&run.sweeps)
            && !matches!(run.ending, Ending::Unwritable(_))
        {
            run.ending = Ending::Unwritable(error);
        }
        Ok(run)
    }
}

/// News of a run. It arrives on the thread that began the run.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Progress(&'a Progress),
    /// The first counterexample of the sweep at this place in the run.
    Counterexample {
        sweep: usize,
        object: &'a str,
    },
}

/// How far a run has come.
#[derive(Debug)]
pub struct Progress {
    /// The sweeps that have their turn, each with its place in the run.
    pub at_work: Vec<(usize, Glance)>,
    /// How many others wait for theirs.
    pub waiting: usize,
    /// Whether all of them are about to be saved, or just have been.
    pub is_checkpoint: bool,
    /// Those judged so far, under all rulesets.
    pub objects: u128,
    /// The threads that can really run at once.
    cores: usize,
}

impl Progress {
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
