//! The results folder of a run: where its sweeps begin from, and where they are saved.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::{Cancel, Sweep};
use crate::conjecture::Conjecture;
use crate::durable;
use crate::findings::Findings;
use crate::store::results::{Results, Update};
use crate::store::{History, KeptRun, Store};
use crate::sweep::fingerprint::{self, as_typed, differences, for_one_bound};
use crate::sweep::{Job, Plan, Snapshot, Worth};

/// One sweep at one moment.
pub struct Checkpoint {
    /// Its place in the run.
    pub index: usize,
    pub revision: u64,
    pub snapshot: Snapshot,
    pub findings: Findings,
}

impl Checkpoint {
    pub fn of(index: usize, job: &Job) -> Checkpoint {
        Checkpoint {
            index,
            revision: job.revision,
            snapshot: job.snapshot(),
            findings: job.findings(),
        }
    }
}

/// Progress that an earlier run saved for a sweep.
enum Earlier {
    Resumed,
    /// It is kept until this run has overtaken it.
    Ignored(Worth),
}

/// Holds the lock on the folder until it is dropped.
pub struct Folder {
    root: PathBuf,
    store: Store,
    history: History,
    /// The id of this run of each conjecture.
    ids: BTreeMap<String, String>,
    /// Whether this run records its own times, even where it only repeats finished results.
    is_timed_anew: bool,
    results: Results,
    /// By the sweep's own folder.
    earlier: HashMap<PathBuf, Earlier>,
    /// The conjectures of which this run has written something.
    begun: HashSet<String>,
    warn: fn(&str),
}

fn name(conjecture: &Conjecture) -> &str {
    &conjecture.statement.name
}

impl Folder {
    /// Locks the folder, and makes sure that it can be written before any time is spent.
    pub fn open(root: &Path, conjectures: &[Arc<Conjecture>], warn: fn(&str)) -> Result<Folder> {
        let store = Store::open(root)?;
        let own_folders = conjectures.iter().map(|conjecture| root.join(conjecture.folder()));
        let folders = [root.into(), Store::folder(root), History::folder(root)]
            .into_iter()
            .chain(own_folders);
        for folder in folders.filter(|folder| folder.exists()) {
            durable::remove_leftovers(&folder);
            durable::probe(&folder)?;
        }
        let (results, warnings) = Results::open(root)?;
        warnings.iter().for_each(|warning| warn(warning));
        let folder = Folder {
            root: root.into(),
            store,
            history: History::read_current(root, warn)?,
            ids: BTreeMap::new(),
            is_timed_anew: false,
            results,
            earlier: HashMap::new(),
            begun: HashSet::new(),
            warn,
        };
        folder.history.adopted().for_each(|run| folder.rename_progress_of(run));
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Lets other spellings of a run from version 0.1 find its progress. What fails here is met
    /// again, and reported, if that run is resumed.
    fn rename_progress_of(&self, run: &KeptRun) {
        let restored = self.history.restore(run, &run.rulesets.keys().collect_vec());
        let (Ok(rulesets), Ok(plan)) = (restored, run.question.plan()) else { return };
        let names = |each: &Arc<Conjecture>| {
            Some((as_typed(each, &plan)?, fingerprint::fingerprint(each, &plan)))
        };
        let names = rulesets.iter().filter_map(names).collect_vec();
        durable::side_by_side(&names, |(old, new)| self.store.rename(old, new).is_ok());
    }

    /// Begins from saved progress, if there is any.
    pub fn resume(&mut self, conjecture: Arc<Conjecture>, plan: Plan) -> Result<Job> {
        let new = Snapshot::new(&conjecture, &plan);
        let load = || {
            if let Some(old) = as_typed(&conjecture, &plan) {
                self.store.rename(&old, &new.fingerprint)?;
            }
            let merged = self.store.load(&for_one_bound(&new.fingerprint, &conjecture, &plan))?;
            merged.map_or_else(|| self.store.load(&new.fingerprint), |merged| Ok(Some(merged)))
        };
        let saved = load().map_err(|error| {
            anyhow!(
                "{}: {error:#}\nNo result was changed. Restore that file, or delete it to start \
                 this sweep anew; --fresh starts all anew.",
                conjecture.label()
            )
        })?;
        if saved.is_some() {
            self.earlier.insert(conjecture.folder(), Earlier::Resumed);
        }
        Ok(Job::new(conjecture, plan, saved.unwrap_or(new)))
    }

    /// Begins from nothing.
    pub fn start_over(&mut self, conjecture: Arc<Conjecture>, plan: Plan) -> Result<Job> {
        self.is_timed_anew = true;
        let mut new = Snapshot::new(&conjecture, &plan);
        let merged = for_one_bound(&new.fingerprint, &conjecture, &plan);
        let mut worth = self.worth_saved(&conjecture, plan, &new.fingerprint)?;
        if self.store.has(&merged) {
            worth = self.usable(&conjecture, &merged)?;
            new.fingerprint = merged;
        }
        self.earlier.extend(worth.map(|worth| (conjecture.folder(), Earlier::Ignored(worth))));
        Ok(Job::new(conjecture, plan, new))
    }

    /// Begins from joined shards. They are saved apart unless they serve every bound, and hold all
    /// that the saved progress does.
    pub fn take_merged(
        &mut self,
        conjecture: Arc<Conjecture>,
        plan: Plan,
        mut merged: Snapshot,
    ) -> Result<Job> {
        let usual = fingerprint::fingerprint(&conjecture, &plan);
        let saved = self.worth_saved(&conjecture, plan, &usual)?;
        if merged.fingerprint.is_empty() || saved.is_some_and(|saved| !merged.covers(saved)) {
            merged.fingerprint = for_one_bound(&usual, &conjecture, &plan);
        }
        Ok(Job::new(conjecture, plan, merged))
    }

    fn worth_saved(
        &self,
        conjecture: &Conjecture,
        plan: Plan,
        name: &str,
    ) -> Result<Option<Worth>> {
        if let Some(old) = as_typed(conjecture, &plan)
            && self.usable(conjecture, &old)?.is_some()
        {
            self.usable(conjecture, name)?;
            self.store.rename(&old, name)?;
        }
        self.usable(conjecture, name)
    }

    /// The worth of a snapshot. One that cannot be used is set aside.
    fn usable(&self, conjecture: &Conjecture, name: &str) -> Result<Option<Worth>> {
        self.store.load(name).map(|saved| Some(saved?.worth())).or_else(|error| {
            (self.warn)(&format!("{}: {error:#}; it is set aside", conjecture.label()));
            self.store.set_aside(name).map(|()| None)
        })
    }

    /// For each conjecture that has results but no progress to use, what has changed since.
    pub fn causes_of_restarts(&self, jobs: &[Job]) -> Vec<(&KeptRun, Vec<&'static str>)> {
        let is_new = |job: &&Job| !self.earlier.contains_key(&job.conjecture().folder());
        let cause = |job: &Job| {
            let conjecture = job.conjecture();
            let run = self.history.current_run(&conjecture.statement.name)?;
            let rules = conjecture.rules();
            let nearest = run.rulesets.keys().find_or_first(|other| **other == rules)?;
            let before = self.history.restore(run, &[nearest]).ok()?;
            let sweeps = [(&**conjecture, job.plan()), (&*before[0], run.question.plan().ok()?)];
            Some((run, differences(sweeps))).filter(|(_, causes)| !causes.is_empty())
        };
        let new = jobs.iter().filter(is_new).unique_by(|job| &job.conjecture().statement.name);
        new.filter_map(cause).collect()
    }

    /// Writes down these runs, and the ones that they will replace.
    pub(super) fn begin_runs(&mut self, jobs: &[Job], command: Option<&str>) -> Result<()> {
        for file in jobs.chunk_by(|a, b| name(a.conjecture()) == name(b.conjecture())) {
            let rulesets = file.iter().map(|job| &**job.conjecture()).collect_vec();
            let id = self.history.begin(&rulesets, file[0].plan(), command, self.warn)?;
            self.ids.insert(name(rulesets[0]).into(), id);
        }
        self.history.save()
    }

    pub(super) fn end_runs(&mut self, sweeps: &[Sweep]) -> Result<()> {
        for conjecture in sweeps.iter().map(|sweep| &sweep.findings.conjecture) {
            if let Some(reach) = self.results.written(&conjecture.folder()) {
                self.history.record(&self.ids[name(conjecture)], conjecture.rules(), reach);
            }
        }
        self.history.save()
    }

    /// The runs whose results this one has replaced, though they went further.
    pub fn replaced(&self) -> impl Iterator<Item = &KeptRun> {
        self.ids.iter().filter(|(name, _)| self.begun.contains(*name)).filter_map(|(name, id)| {
            let own = self.history.find(id).ok()?;
            self.history.current_run(name).filter(|earlier| earlier.went_further_than(own))
        })
    }

    fn time_when_first_finished(&self, conjecture: &Conjecture) -> Option<f64> {
        let run = self.history.find(self.ids.get(name(conjecture))?).ok()?;
        let reach = run.rulesets.get(&conjecture.settings.rules)?.as_ref()?;
        (reach.finished && !self.is_timed_anew).then_some(reach.seconds)
    }

    /// Writes progress and results. Gives false if a stop left some long file as it was.
    pub(super) fn save(
        &mut self,
        checkpoints: &[Checkpoint],
        sweeps: &[Sweep],
        cancel: &Cancel,
    ) -> Result<bool> {
        let save_progress = |Checkpoint { index, revision, snapshot, findings }: &Checkpoint| {
            let is_better = match self.earlier.get(&findings.conjecture.folder()) {
                None => true,
                Some(Earlier::Resumed) => *revision > 0,
                Some(Earlier::Ignored(worth)) => snapshot.overtakes(*worth),
            };
            // A sweep's first save is never given up, or short runs could get nowhere.
            let is_late = || sweeps[*index].revision.is_some() && cancel.is_late();
            if is_better { self.store.save(snapshot, &is_late) } else { Ok(true) }
        };
        let updates = checkpoints.iter().map(|Checkpoint { index, snapshot, findings, .. }| {
            let plan = sweeps[*index].plan;
            let seconds = self.time_when_first_finished(&findings.conjecture);
            Update { findings, plan, shard: plan.shard.and(Some(snapshot)), seconds }
        });
        let updates = updates.collect_vec();
        // Each is right without the other, so neither waits for the other.
        let (saved, written) = std::thread::scope(|scope| {
            let saving = scope.spawn(|| durable::side_by_side(checkpoints, save_progress));
            let written = self.results.update(&updates, &|| cancel.is_late());
            (saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), written)
        });
        saved.into_iter().chain([written]).fold_ok(true, |all, is_whole| all && is_whole)
    }

    /// When a file's results are first written, removes those that answer another question.
    /// A sweep that `is_queued` may not replace its old results for a long time.
    pub(super) fn retire_earlier_results(
        &mut self,
        name: &str,
        sweeps: &[Sweep],
        is_queued: impl Fn(usize) -> bool,
    ) -> Result<()> {
        if !self.begun.insert(name.into()) {
            return Ok(());
        }
        let is_kept = |&(index, sweep): &(usize, &Sweep)| {
            sweep.revision.is_some()
                || !is_queued(index)
                || self.results.has_earlier(&sweep.findings, sweep.plan)
        };
        let own =
            sweeps.iter().enumerate().filter(|(_, it)| self::name(&it.findings.conjecture) == name);
        let kept = own.filter(is_kept).map(|(_, it)| it.findings.conjecture.folder()).collect();
        self.results.retire_others(name, &kept)
    }

    pub(super) fn write_summary(&self) -> Result<()> {
        self.results.write_summary()
    }
}
