//! Runs sweeps to their end or to a stop, in memory or with a results folder. It prints nothing.

mod cancel;
mod event;
mod folder;
mod history;
mod kept;
mod supervisor;

use std::sync::Arc;

use anyhow::{Result, ensure};

pub use self::cancel::{Cancel, Interruption};
pub use self::event::{Event, Progress};
pub use self::folder::Folder;
pub use self::history::History;
pub use self::kept::KeptRun;

use gainsay_math::limits::{self, grouped};

use self::supervisor::Supervisor;
use crate::conjecture::Conjecture;
use crate::findings::Findings;
use crate::sweep::{Job, Plan, Shard, Snapshot};

pub const USUAL_KEEP: usize = 1_000;

/// How to run a conjecture. By default it uses every core, and is never cancelled.
#[derive(Clone, Debug)]
#[must_use]
pub struct Runner {
    threads: usize,
    plan: Plan,
    cancel: Cancel,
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

impl Default for Runner {
    fn default() -> Runner {
        Runner {
            threads: cores(),
            plan: Plan { keep: USUAL_KEEP, first: false, shard: None },
            cancel: Cancel::new(),
        }
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Runner {
    /// A runner with the defaults of `gainsay run`.
    pub fn new() -> Runner {
        Runner::default()
    }

    /// Uses this many threads. The findings do not depend on it.
    pub fn threads(self, threads: usize) -> Runner {
        Runner { threads, ..self }
    }

    /// Lists this many counterexamples, rather than 1,000. The counts are exact regardless.
    pub fn keep(self, keep: usize) -> Runner {
        Runner { plan: Plan { keep, ..self.plan }, ..self }
    }

    /// Whether to finish the least size that has a counterexample, and report no larger one.
    pub fn first(self, first: bool) -> Runner {
        Runner { plan: Plan { first, ..self.plan }, ..self }
    }

    /// Stops once this token is cancelled.
    pub fn cancelled_by(self, cancel: &Cancel) -> Runner {
        Runner { cancel: cancel.clone(), ..self }
    }

    pub fn shard(self, shard: Option<Shard>) -> Runner {
        Runner { plan: Plan { shard, ..self.plan }, ..self }
    }

    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// Sweeps from the beginning, and touches no file.
    pub fn in_memory(
        &self,
        conjectures: &[Arc<Conjecture>],
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Run> {
        ensure!(
            (1..=limits::THREADS).contains(&self.threads),
            "use from 1 to {} threads",
            grouped(limits::THREADS)
        );
        ensure!(
            self.plan.keep <= limits::KEEP,
            "`keep` is past the limit of {}",
            grouped(limits::KEEP)
        );
        let begin = |conjecture: &Arc<Conjecture>| {
            Job::new(conjecture.clone(), self.plan, Snapshot::new(conjecture, &self.plan))
        };
        let jobs = conjectures.iter().map(begin).collect();
        Ok(Supervisor::start(self, jobs, None, on_event)?.finish())
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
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
