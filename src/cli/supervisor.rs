//! Watches a run from the main thread: saves it, shows it, stops it, and gives its verdicts.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::conclusion;
use super::progress::Display;
use crate::conjecture::Conjecture;
use crate::durable;
use crate::findings::Findings;
use crate::output::results::{Request, Results, Update};
use crate::output::terminal::exact_time;
use crate::sweep::{Engine, Job, Plan, Progress, Snapshot, Store, Worth};

const TICK: Duration = Duration::from_millis(100);
/// Saves start often, so that a short run has results too, and slow to this.
const USUAL_SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// A slow save stretches the interval to a hundred times its cost, but never so far that a crash loses 30 seconds.
const LONGEST_SAVE_INTERVAL: Duration = Duration::from_secs(25);
const GRACE_TO_DESCRIBE: Duration = Duration::from_millis(200);
/// A stop that comes during a save as slow as this does not wait for a second one.
const SLOW_SAVE: Duration = Duration::from_millis(500);

/// The reasons to stop early.
pub struct Stop {
    start: Instant,
    limit: Option<Duration>,
    signalled: Arc<AtomicBool>,
}

impl Stop {
    pub fn listen(limit: Option<Duration>) -> Result<Stop> {
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, signalled.clone()).context("cannot listen for signals")?;
        }
        // Caught, a file past its quota is an error that can be reported, rather than sudden death.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
            .context("cannot listen for signals")?;
        Ok(Stop { start: Instant::now(), limit, signalled })
    }

    fn reason(&self) -> Option<&'static str> {
        let is_late = self.limit.is_some_and(|limit| self.start.elapsed() >= limit);
        self.signalled.load(Ordering::Relaxed).then_some("by a signal").or(is_late.then_some("at the time limit"))
    }
}

/// Where one sweep begins.
pub struct Start {
    pub conjecture: Arc<Conjecture>,
    pub plan: Plan,
    pub snapshot: Snapshot,
    /// Saved progress that this sweep ignores, and must overtake before it replaces it.
    pub rival: Option<Worth>,
}

/// One sweep as it was last saved.
struct Tracked {
    conjecture: Arc<Conjecture>,
    plan: Plan,
    rival: Option<Worth>,
    /// The revision, and whether it was finished.
    saved: Option<(u64, bool)>,
    findings: Option<Findings>,
}

pub struct Supervisor {
    out: PathBuf,
    pub store: Store,
    results: Results,
    tracked: Vec<Tracked>,
}

impl Supervisor {
    /// Locks the results folder, and makes sure that it can be written before any time is spent.
    pub fn open(out: &Path, conjectures: &[Arc<Conjecture>]) -> Result<Supervisor> {
        let store = Store::open(out)?;
        let folders = conjectures.iter().map(|conjecture| out.join(conjecture.folder()));
        for folder in [out.into(), Store::folder(out)].into_iter().chain(folders).filter(|folder| folder.exists()) {
            durable::remove_leftovers(&folder);
            durable::probe(&folder)?;
        }
        let (results, warnings) = Results::open(out)?;
        warnings.iter().for_each(|warning| say!("warning: {warning}"));
        Ok(Supervisor { out: out.into(), store, results, tracked: Vec::new() })
    }

    /// Begins from `snapshot` rather than from saved progress, which is kept until this sweep has overtaken it.
    pub fn start_over(&self, conjecture: Arc<Conjecture>, plan: Plan, snapshot: Snapshot) -> Result<Start> {
        let rival = match self.store.load(&snapshot.fingerprint) {
            Ok(saved) => saved.map(|saved| saved.worth()),
            Err(error) => {
                say!("warning: {}: {error:#}; it is set aside", conjecture.label());
                self.store.set_aside(&snapshot.fingerprint).map(|()| None)?
            }
        };
        Ok(Start { conjecture, plan, snapshot, rival })
    }

    /// `resumed_by` names the command that goes on after a stop.
    pub fn run(mut self, starts: Vec<Start>, threads: usize, stop: &Stop, resumed_by: &str) -> Result<ExitCode> {
        let mut jobs = Vec::new();
        for Start { conjecture, plan, snapshot, rival } in starts {
            self.tracked.push(Tracked { conjecture: conjecture.clone(), plan, rival, saved: None, findings: None });
            jobs.push(Job::new(conjecture, plan, snapshot));
        }
        let mut display = Display::new(&self.out, &jobs, threads);
        let engine = Engine::start(jobs, threads)?;
        let stopped = self.watch(&engine, &mut display, stop);
        display.clear();
        drop(engine);
        let stopped = stopped.map_err(|error| {
            anyhow!("{error:#}\nThe run has stopped. What was saved before is intact, and {resumed_by} resumes.")
        })?;
        let sweeps = self.tracked.iter().filter_map(|tracked| Some((tracked.plan, tracked.findings.as_ref()?)));
        let status = conclusion::announce(sweeps)?;
        let (elapsed, out) = (exact_time(stop.start.elapsed()), self.out.display());
        match stopped {
            Some(reason) => {
                say!("stopped {reason} after {elapsed}; progress is saved in {out}, and {resumed_by} resumes")
            }
            None => say!("finished in {elapsed}; the results are in {out}"),
        }
        // Freeing a million listed objects one by one would only delay the exit.
        std::mem::forget(self.tracked);
        Ok(stopped.map_or(status, |_| super::STOPPED).into())
    }

    /// Returns once all is finished and saved, or with the reason for stopping sooner.
    fn watch(&mut self, engine: &Engine, display: &mut Display, stop: &Stop) -> Result<Option<&'static str>> {
        let (mut last_save, mut interval) = (Instant::now(), Duration::from_secs(1));
        loop {
            engine.wait(TICK);
            let stopped = stop.reason();
            if stopped.is_some() {
                engine.wind_down(GRACE_TO_DESCRIBE);
            }
            let progress = engine.board().jobs.iter().map(Job::progress).collect_vec();
            let (before, is_due) = (Instant::now(), last_save.elapsed() >= interval);
            display.update(&progress, is_due || stopped.is_some());
            self.save(engine, &progress, is_due || stopped.is_some())?;
            if is_due {
                interval =
                    (interval * 2).min(USUAL_SAVE_INTERVAL).max(before.elapsed() * 100).min(LONGEST_SAVE_INTERVAL);
                last_save = before;
            }
            let stopped = stopped.or(stop.reason().filter(|_| is_due && before.elapsed() > SLOW_SAVE));
            // The signal that stops a run may have killed its solver too. That sweep is stopped, not over.
            let is_over = |tracked: &Tracked| match stopped {
                Some(_) => tracked.findings.as_ref().is_some_and(|findings| findings.is_finished),
                None => matches!(tracked.saved, Some((_, true))),
            };
            if self.tracked.iter().all(is_over) {
                return Ok(None);
            } else if stopped.is_some() {
                return Ok(stopped);
            }
        }
    }

    /// Saves the sweeps that have just finished and, if `everything`, all others that have moved on.
    fn save(&mut self, engine: &Engine, progress: &[Progress], everything: bool) -> Result<()> {
        let mut changed = Vec::new();
        for (index, (tracked, progress)) in self.tracked.iter().zip(progress).enumerate() {
            let is_current = tracked.saved.is_some_and(|(revision, is_finished)| {
                is_finished || revision == progress.revision && !progress.is_finished
            });
            if !is_current && (everything || progress.is_finished) {
                let job = &engine.board().jobs[index];
                changed.push((index, (job.progress().revision, job.is_finished()), job.snapshot(), job.findings()));
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        let (store, tracked, results) = (&self.store, &self.tracked, &mut self.results);
        let keep = |(index, _, snapshot, _): &(usize, _, Snapshot, _)| {
            let is_best = tracked[*index].rival.is_none_or(|rival| snapshot.overtakes(rival));
            if is_best && !snapshot.fingerprint.is_empty() { store.save(snapshot) } else { Ok(()) }
        };
        let updates = changed.iter().map(|(index, _, snapshot, findings)| {
            let Plan { keep, first, shard } = tracked[*index].plan;
            let request = Request { keep, first, shard: shard.map(|shard| shard.to_string()) };
            Ok(Update { findings, request, shard: shard.map(|_| snapshot.encode()).transpose()? })
        });
        // Each is right without the other, so neither waits for the other.
        let (kept, written) = std::thread::scope(|scope| {
            let keeping = scope.spawn(|| durable::side_by_side(&changed, keep).into_iter().collect::<Result<()>>());
            let written = updates.collect::<Result<Vec<_>>>().and_then(|updates| results.update(&updates));
            (keeping.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), written)
        });
        let names = changed.iter().map(|(.., findings)| &findings.conjecture.statement.name);
        let written = written.and_then(|()| names.dedup().try_for_each(|name| self.retire_other_rulesets(name)));
        // Even after a failure, the summary should agree with those results that were written.
        kept.and(written).and(self.results.write_summary())?;
        let mut outdated = Vec::new();
        for (index, state, snapshot, findings) in changed {
            self.tracked[index].saved = Some(state);
            outdated.push((snapshot, self.tracked[index].findings.replace(findings)));
        }
        // Freeing long lists must not hold up a stop.
        let _ = std::thread::Builder::new().spawn(|| drop(outdated));
        Ok(())
    }

    /// When a file's results are first written, removes those of rulesets that it no longer has.
    fn retire_other_rulesets(&mut self, name: &str) -> Result<()> {
        let rulesets = self.tracked.iter().filter(|tracked| tracked.conjecture.statement.name == name);
        if rulesets.clone().any(|ruleset| ruleset.saved.is_some()) {
            return Ok(());
        }
        self.results.retire_others(name, &rulesets.map(|ruleset| ruleset.conjecture.folder()).collect_vec())
    }
}
