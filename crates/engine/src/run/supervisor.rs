//! Watches a run from the caller's thread: gives sweeps their turns, saves them, and stops them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::Result;
use gainsay_math::order::{self, Order};
use itertools::Itertools;

use super::folder::Checkpoint;
use super::{Cancel, Ending, Event, Folder, Progress, Run, Runner, Sweep};
use crate::background::Background;
use crate::sweep::{Engine, Glance, Job};

const TICK: Duration = Duration::from_millis(100);
/// Saves start often, so that a short run has results too, and slow to the usual interval.
const FIRST_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const USUAL_SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// A slow save stretches the interval to a hundred times its cost, but never so far that a crash
/// loses 30 seconds.
const LONGEST_SAVE_INTERVAL: Duration = Duration::from_secs(25);
const GRACE_TO_DESCRIBE: Duration = Duration::from_millis(200);
/// A stop that comes during a save as slow as this does not wait for a second one.
const SLOW_SAVE: Duration = Duration::from_millis(500);
/// Only so many sweeps are worked on between two saves, so that a stop has few to write.
const MOST_AT_WORK: usize = 64;
const SUMMARY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Supervisor<'a> {
    engine: Engine,
    cores: usize,
    cancel: &'a Cancel,
    folder: Option<&'a mut Folder>,
    on_event: &'a mut dyn FnMut(Event),
    sweeps: Vec<Sweep>,
    /// Each sweep as the caller last heard of it.
    reported: Vec<Glance>,
    /// The sweeps that are neither at work nor finished, in the order of their turns.
    waiting: VecDeque<(usize, Job)>,
    /// Whether a stop came too soon for some long file to be written.
    is_save_cut_short: bool,
}

impl<'a> Supervisor<'a> {
    pub fn start(
        runner: &'a Runner,
        jobs: Vec<Job>,
        folder: Option<&'a mut Folder>,
        on_event: &'a mut dyn FnMut(Event),
    ) -> Result<Supervisor<'a>> {
        let sweep = |job: &Job| {
            let mut findings = job.findings();
            findings.abridge();
            Sweep { plan: job.plan(), findings, revision: None }
        };
        Ok(Supervisor {
            engine: Engine::start(runner.threads)?,
            cores: runner.threads.min(super::cores()),
            cancel: &runner.cancel,
            folder,
            on_event,
            sweeps: jobs.iter().map(sweep).collect(),
            reported: jobs.iter().map(Job::glance).collect(),
            waiting: jobs.into_iter().enumerate().collect(),
            is_save_cut_short: false,
        })
    }

    pub fn finish(mut self) -> Run {
        let ending = self.watch();
        self.waiting.extend(self.engine.board().withdraw(|_| true));
        // Even after a failure, the summary should agree with those results that were written.
        let summarised = self.write_summary();
        if !self.waiting.is_empty() {
            free_in_background(self.waiting);
        }
        let has_unwritten = self.sweeps.iter().any(|sweep| sweep.revision.is_none());
        let ending = ending.and_then(|ending| summarised.map(|()| ending));
        Run {
            sweeps: self.sweeps,
            ending: ending.unwrap_or_else(Ending::Unwritable),
            has_unsaved: has_unwritten || self.is_save_cut_short,
        }
    }

    fn watch(&mut self) -> Result<Ending> {
        let mut last_save = Instant::now();
        let mut last_summary = Instant::now();
        let mut interval = FIRST_SAVE_INTERVAL;
        self.order_turns();
        self.admit();
        loop {
            self.engine.wait(TICK);
            if let Some(reason) = self.cancel.reason() {
                self.wind_up()?;
                return Ok(if self.is_over() {
                    Ending::Finished
                } else {
                    Ending::Interrupted(reason)
                });
            }
            let began = Instant::now();
            let is_due = last_save.elapsed() >= interval;
            let checkpoints = self.take_stock(is_due);
            self.admit();
            self.save(checkpoints)?;
            if is_due || last_summary.elapsed() >= SUMMARY_INTERVAL {
                self.write_summary()?;
                last_summary = Instant::now();
            }
            if is_due {
                interval = (interval * 2)
                    .min(USUAL_SAVE_INTERVAL)
                    .max(began.elapsed() * 100)
                    .min(LONGEST_SAVE_INTERVAL);
                last_save = began;
            }
            if self.engine.board().jobs.is_empty() && !self.is_save_cut_short {
                self.report(&[], true);
                return Ok(Ending::Finished);
            }
            let was_slow = self.is_save_cut_short || is_due && began.elapsed() > SLOW_SAVE;
            if let Some(reason) = self.cancel.reason().filter(|_| was_slow) {
                return Ok(Ending::Interrupted(reason));
            }
        }
    }

    /// Saves what there is time for, the work in hand first.
    fn wind_up(&mut self) -> Result<()> {
        self.engine.wind_down(GRACE_TO_DESCRIBE);
        self.report(&[], true);
        self.save(self.unsaved_at_work())?;
        while !self.cancel.is_late() {
            let unsaved = self.waiting.iter().filter_map(|(index, job)| self.unsaved(*index, job));
            let checkpoints = unsaved.take(MOST_AT_WORK / 2).collect_vec();
            if checkpoints.is_empty() {
                break;
            }
            self.save(checkpoints)?;
        }
        Ok(())
    }

    /// Asks the findings, not the jobs: the signal that stops a run may kill a solver too, which
    /// ends that job but leaves its sweep unfinished.
    fn is_over(&self) -> bool {
        let is_over = |sweep: &Sweep| sweep.revision.is_some() && sweep.findings.is_finished;
        !self.is_save_cut_short && self.sweeps.iter().all(is_over)
    }

    /// Tells the caller of the sweeps at work, and of those whose turn has just ended.
    fn report(&mut self, withdrawn: &[(usize, Job)], is_checkpoint: bool) {
        let mut at_work = withdrawn.iter().map(|(index, job)| (*index, job.glance())).collect_vec();
        at_work.extend(self.engine.board().jobs.iter().map(|(&index, job)| (index, job.glance())));
        order::sort_by_key(&mut at_work, |(index, _)| *index);
        for (index, now) in &at_work {
            let before = std::mem::replace(&mut self.reported[*index], now.clone());
            if let Some(object) = &now.first_counterexample
                && before.first_counterexample.is_none()
            {
                (self.on_event)(Event::Counterexample { sweep: *index, object });
            }
        }
        (self.on_event)(Event::Progress(&Progress {
            at_work,
            waiting: self.waiting.len(),
            is_checkpoint,
            objects: self.reported.iter().map(|sweep| sweep.visited).fold(0, u128::saturating_add),
            cores: self.cores,
        }));
    }

    /// The neediest ruleset of each file comes first, so that a file of many holds up no other.
    fn order_turns(&mut self) {
        let by_time =
            self.waiting.drain(..).ordered_by(|(_, a), (_, b)| a.spent.total_cmp(&b.spent));
        let mut ahead = HashMap::<String, usize>::new();
        let by_rank = by_time.ordered_by_key(|(_, job)| {
            let rank = ahead.entry(job.conjecture().statement.name.clone()).or_default();
            *rank += 1;
            *rank
        });
        self.waiting = by_rank.collect();
    }

    fn admit(&mut self) {
        let room = MOST_AT_WORK.saturating_sub(self.engine.board().jobs.len());
        self.engine.admit(self.waiting.drain(..room.min(self.waiting.len())));
    }

    /// The checkpoints of the sweeps that have finished and, if a save `is_due`, of all others,
    /// which then make way for those that wait.
    fn take_stock(&mut self, is_due: bool) -> Vec<Checkpoint> {
        let makes_way = is_due && !self.waiting.is_empty();
        let withdrawn = self
            .engine
            .board()
            .withdraw(|job| job.is_finished() || makes_way && job.workers() == 0);
        self.report(&withdrawn, is_due);
        let mut checkpoints = Vec::new();
        for (index, job) in withdrawn {
            if job.is_finished() {
                checkpoints.push(Checkpoint::of(index, &job));
            } else {
                checkpoints.extend(self.unsaved(index, &job));
                self.waiting.push_back((index, job));
            }
        }
        if is_due {
            checkpoints.extend(self.unsaved_at_work());
            self.order_turns();
        }
        checkpoints
    }

    fn unsaved(&self, index: usize, job: &Job) -> Option<Checkpoint> {
        let sweep = &self.sweeps[index];
        let is_saved =
            sweep.revision == Some(job.revision) && sweep.findings.is_finished == job.is_finished();
        (!is_saved).then(|| Checkpoint::of(index, job))
    }

    fn unsaved_at_work(&self) -> Vec<Checkpoint> {
        let board = self.engine.board();
        board.jobs.iter().filter_map(|(&index, job)| self.unsaved(index, job)).collect()
    }

    /// Takes the findings into `sweeps`, and writes all to the folder if there is one.
    fn save(&mut self, mut checkpoints: Vec<Checkpoint>) -> Result<()> {
        if checkpoints.is_empty() {
            return Ok(());
        }
        // While some wait, one of them is written too, lest the folder look finished after a kill.
        let last = self.waiting.iter().rfind(|(_, job)| !job.is_swept());
        let last = last.filter(|(index, _)| checkpoints.iter().all(|other| other.index != *index));
        checkpoints.extend(last.and_then(|(index, job)| self.unsaved(*index, job)));

        if let Some(folder) = &mut self.folder {
            self.is_save_cut_short |= !folder.save(&checkpoints, &self.sweeps, self.cancel)?;
            checkpoints.iter_mut().for_each(|checkpoint| checkpoint.findings.abridge());
        }
        let mut names = Vec::new();
        let mut snapshots = Vec::new();
        for Checkpoint { index, revision, snapshot, findings } in checkpoints {
            names.push(findings.conjecture.statement.name.clone());
            self.sweeps[index].revision = Some(revision);
            self.sweeps[index].findings = findings;
            snapshots.push(snapshot);
        }
        let Some(folder) = &mut self.folder else { return Ok(()) };
        free_in_background(snapshots);
        let queued: HashSet<usize> = self.waiting.iter().map(|(index, _)| *index).collect();
        names.iter().try_for_each(|name| {
            folder.retire_earlier_results(name, &self.sweeps, |index| queued.contains(&index))
        })
    }

    fn write_summary(&self) -> Result<()> {
        self.folder.as_deref().map_or(Ok(()), Folder::write_summary)
    }
}

/// Freeing a million listed objects one by one must not hold up a stop.
fn free_in_background(garbage: impl Send + 'static) {
    let _ = Background::start(|| drop(garbage));
}
