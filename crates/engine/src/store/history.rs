//! The runs that a results folder keeps, so that any of them can come back without its files.
//!
//! A run is written down before its first results, and again at its end. What a kill leaves out,
//! and results that no kept run accounts for, are learnt from `run.json` whenever this is read.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use gainsay_domain::{Method, Rules};
use gainsay_math::order::Order;
use itertools::Itertools;

use super::kept::{FORMAT, Inquiry, KeptRun, ListedRows, digest_of};
use super::record::{self, RunRecord};
use super::results::Reach;
use super::{Store, versioned};
use crate::conjecture::{self, Conjecture};
use crate::durable;
use crate::sweep::Plan;

const ENDING: &str = "-run.jsonl";

#[derive(Default)]
pub struct History {
    folder: PathBuf,
    /// By id.
    runs: HashMap<String, KeptRun>,
    /// By name, the run whose results the folder showed when this was read.
    current: HashMap<String, Current>,
    /// The runs that are known only by their results.
    adopted: Vec<String>,
    unsaved: HashSet<String>,
    /// By digest.
    unsaved_tables: HashMap<String, ListedRows>,
}

struct Current {
    id: String,
    is_stopped: bool,
}

/// The results in the folder that answer one question.
struct Answers {
    question: Inquiry,
    listed: Option<ListedRows>,
    written: SystemTime,
    rulesets: HashMap<Rules, Reach>,
}

fn date(time: SystemTime) -> String {
    humantime::format_rfc3339_micros(time.max(SystemTime::UNIX_EPOCH)).to_string()
}

/// By the digest of the question. Results that cannot be read are passed over.
fn answers(root: &Path) -> Result<HashMap<String, Answers>> {
    let mut all = HashMap::new();
    for folder in record::folders(root)? {
        let Ok(record) = RunRecord::read(&folder) else { continue };
        let (question, reach) = (Inquiry::answered(&record), Reach::of(&record));
        let written = folder.join(record::FILE).metadata().and_then(|file| file.modified());
        let answers = all.entry(digest_of(&question)).or_insert(Answers {
            question,
            listed: record.listed,
            written: written.unwrap_or_else(|_| SystemTime::now()),
            rulesets: HashMap::new(),
        });
        answers.rulesets.insert(record.rules, reach);
    }
    Ok(all)
}

impl History {
    pub fn folder(root: &Path) -> PathBuf {
        Store::folder(root).join("runs")
    }

    fn file_names(root: &Path) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(History::folder(root)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.ends_with(ENDING))
    }

    pub fn count(root: &Path) -> usize {
        History::file_names(root).count()
    }

    pub fn read_all(root: &Path, warn: fn(&str)) -> Result<History> {
        let mut history = History::read(root, true, warn)?;
        // A run that was killed before its first save has no results to be known by.
        let newest = history.newest_first().unique_by(|run| &run.question.conjecture);
        let unwritten = newest.filter(|run| !run.is_finished());
        let names = unwritten.map(|run| (run.question.conjecture.clone(), run.id.clone()));
        for (name, id) in names.collect_vec() {
            history.current.entry(name).or_insert(Current { id, is_stopped: true });
        }
        Ok(history)
    }

    /// Reads only the runs that may be current, however many are kept.
    pub fn read_current(root: &Path, warn: fn(&str)) -> Result<History> {
        History::read(root, false, warn)
    }

    fn read(root: &Path, wants_all: bool, warn: fn(&str)) -> Result<History> {
        let answers = answers(root)?;
        let mut history = History { folder: History::folder(root), ..History::default() };
        let mut by_question = HashMap::<String, Vec<String>>::new();
        for name in History::file_names(root) {
            let question = name.split('-').next().unwrap_or_default();
            if (wants_all || answers.contains_key(question))
                && let Some(run) = load(&history.folder.join(&name), warn)?
            {
                by_question.entry(question.into()).or_default().push(run.id.clone());
                history.runs.insert(run.id.clone(), run);
            }
        }
        for (question, answers) in answers.into_iter().ordered_by(|a, b| a.0.cmp(&b.0)) {
            history.learn(answers, by_question.remove(&question).unwrap_or_default());
        }
        Ok(history)
    }

    /// Credits results to the run that wrote them, which is one of `ids` unless it was never kept.
    fn learn(&mut self, answers: Answers, mut ids: Vec<String>) {
        let is_kept = |rules| ids.iter().any(|id| self.runs[id].rulesets.contains_key(rules));
        if !answers.rulesets.keys().all(is_kept) {
            let mut run = KeptRun::new(answers.question.clone(), rulesets_behind(&answers));
            run.date = date(answers.written);
            self.adopted.push(run.id.clone());
            ids.push(run.id.clone());
            self.add(run, answers.listed);
        }
        let fit = |id: &String| {
            let run = &self.runs[id];
            let own = answers.rulesets.keys().filter(|rules| run.rulesets.contains_key(rules));
            (own.count(), &run.date)
        };
        let Some(id) = ids.into_iter().max_by_key(fit) else { return };
        let run = self.runs.get_mut(&id).expect("the ids are of runs that were read");
        for (rules, reach) in &answers.rulesets {
            if run.advance(rules, reach) {
                self.unsaved.insert(id.clone());
            }
        }
        let is_done = |rules| answers.rulesets.get(rules).is_some_and(|reach| reach.finished);
        let is_stopped = !run.rulesets.keys().all(is_done);
        // A kill may leave rulesets of two runs side by side.
        let name = answers.question.conjecture;
        if self.current_run(&name).is_none_or(|other| other.date < self.runs[&id].date) {
            self.current.insert(name, Current { id, is_stopped });
        }
    }

    fn add(&mut self, run: KeptRun, listed: Option<ListedRows>) {
        self.unsaved_tables.extend(run.question.listed.clone().zip(listed));
        self.unsaved.insert(run.id.clone());
        self.runs.insert(run.id.clone(), run);
    }

    /// Notes that the rulesets of one file are being run, and gives the run's id. A run that is
    /// only resumed has no `command` of its own.
    pub fn begin(
        &mut self,
        rulesets: &[&Conjecture],
        plan: Plan,
        command: Option<&str>,
        warn: fn(&str),
    ) -> Result<String> {
        let listed = rulesets[0].listed.as_ref().map(|listed| listed.table());
        let question = Inquiry::asked(rulesets[0], plan, listed.as_ref());
        let new = KeptRun::new(question, rulesets.iter().map(|each| each.rules()));
        let mut run = match self.runs.remove(&new.id) {
            Some(run) => run,
            None => load(&self.path(&new), warn)?.unwrap_or(new),
        };
        run.date = date(SystemTime::now());
        run.command = command.map(String::from).or(run.command);
        run.method = rulesets[0].settings.method.to_possible_value().map(|it| it.get_name().into());
        let id = run.id.clone();
        self.add(run, listed);
        Ok(id)
    }

    /// Takes in results that a run has just written.
    pub fn record(&mut self, id: &str, rules: Rules, reach: &Reach) {
        let Some(run) = self.runs.get_mut(id) else { return };
        if reach.finished {
            run.rulesets.insert(rules, Some(reach.clone()));
        } else {
            run.advance(&rules, reach);
        }
        self.unsaved.insert(id.into());
    }

    fn path(&self, run: &KeptRun) -> PathBuf {
        self.folder.join(format!("{}-{}{ENDING}", digest_of(&run.question), run.id))
    }

    fn table_path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{digest}-objects.jsonl"))
    }

    pub fn save(&mut self) -> Result<()> {
        for (digest, table) in std::mem::take(&mut self.unsaved_tables) {
            let rows: durable::Contents = Box::new(|out| {
                table.iter().try_for_each(|row| writeln!(out, "{}", serde_json::to_string(row)?))
            });
            durable::write(self.table_path(&digest), rows)?;
        }
        let unsaved =
            std::mem::take(&mut self.unsaved).iter().map(|id| &self.runs[id]).collect_vec();
        let write = |run: &&KeptRun| durable::write(self.path(run), Box::new(|out| run.write(out)));
        durable::side_by_side(&unsaved, write).into_iter().collect()
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &KeptRun> {
        self.runs.values().ordered_by_key(|run| (&run.date, &run.id)).rev()
    }

    pub fn adopted(&self) -> impl Iterator<Item = &KeptRun> {
        self.adopted.iter().map(|id| &self.runs[id])
    }

    pub fn current_run(&self, name: &str) -> Option<&KeptRun> {
        self.runs.get(&self.current.get(name)?.id)
    }

    pub fn stopped(&self) -> impl Iterator<Item = &KeptRun> {
        let stopped = self.current.values().filter(|run| run.is_stopped);
        stopped.map(|run| &self.runs[&run.id]).ordered_by_key(|run| &run.question.conjecture)
    }

    /// The run whose id is, or begins with, this.
    pub fn find(&self, id: &str) -> Result<&KeptRun> {
        let start = id.trim().to_lowercase();
        let fitting = self.runs.values().filter(|run| run.id.starts_with(&start));
        match fitting.take(2).collect_vec()[..] {
            [run] if !start.is_empty() => Ok(run),
            [_, _] => bail!("more than one run has an id that begins with `{id}`"),
            _ => bail!("no run has the id `{id}`"),
        }
    }

    /// Some rulesets of a run, ready to be swept.
    pub fn restore(&self, run: &KeptRun, rulesets: &[&Rules]) -> Result<Vec<Arc<Conjecture>>> {
        let table = |digest: &String| {
            if let Some(table) = self.unsaved_tables.get(digest) {
                return Ok(table.clone());
            }
            let path = self.table_path(digest);
            let read = || {
                let text = fs::read_to_string(&path)?;
                let table: ListedRows = text.lines().map(serde_json::from_str).try_collect()?;
                ensure!(digest_of(&table) == *digest, "it is damaged");
                Ok(table)
            };
            read().with_context(|| format!("cannot read its objects from {}", path.display()))
        };
        let listed = run.question.listed.as_ref().map(table).transpose()?;
        let method = run.method.as_deref().and_then(|name| Method::from_str(name, false).ok());
        let first = rulesets.first().context("it has no rules")?;
        let stored = run.question.stored(first, listed.as_ref());
        conjecture::restore_under(&stored, rulesets, method.unwrap_or_default())
    }
}

/// A damaged file gets a warning, since it must not keep other runs from working.
fn load(path: &Path, warn: fn(&str)) -> Result<Option<KeptRun>> {
    let text = match fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let text = String::from_utf8_lossy(&text);
    let cause = match KeptRun::decode(&text) {
        Ok(run) => return Ok(Some(run)),
        Err(cause) => cause,
    };
    let format = text.lines().next().and_then(versioned::format_of);
    versioned::refuse_newer(path, format, FORMAT.into())?;
    warn(&format!("the kept run {} is damaged, and is left out: {cause}", path.display()));
    Ok(None)
}

/// A stopped sweep over rules has no results for the rulesets that it never began. They are those
/// of its file, but for a rule with one value throughout, which may have come from `--set`.
fn rulesets_behind(answers: &Answers) -> Vec<Rules> {
    let mut rulesets = answers.rulesets.keys().cloned().collect_vec();
    if answers.question.one_of_many_rules && answers.rulesets.values().any(|it| !it.finished) {
        let mut fixed = rulesets[0].clone();
        fixed.retain(|rule, value| rulesets.iter().all(|other| other.get(rule) == Some(value)));
        let stored = answers.question.stored(&fixed, answers.listed.as_ref());
        rulesets.extend(conjecture::rulesets_of(&stored).unwrap_or_default());
    }
    rulesets
}
