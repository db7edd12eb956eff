//! Writes the results folder: the CSVs, `run.json` and the certificates.

mod tables;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gainsay_domain::spreadsheet::csv_writer;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

pub use self::tables::{list_header, list_row, tables};

use gainsay_domain::totals::List;
use gainsay_domain::{certificate, smt};
use gainsay_language::Node;

use super::annex::Annex;
use super::hunted::StoredHunt;
use super::proof::StoredProof;
use super::record::{self, RunRecord, SummaryRow, Types};
use crate::conjecture::pairs;
use crate::durable::{self, Contents};
use crate::findings::Findings;
use crate::sweep::{Plan, Snapshot};

pub const SUMMARY: &str = "summary.csv";
pub const COUNTEREXAMPLES: &str = "counterexamples.csv";
pub const UNDECIDED: &str = "undecided.csv";
pub const STATISTICS: &str = "statistics.csv";
pub const TALLY: &str = "tally.csv";
/// A shard's totals, for `merge`.
pub const SHARD: &str = "shard.json";

/// All that is written of one sweep.
pub struct Update<'a> {
    pub findings: &'a Findings,
    pub plan: Plan,
    /// For a shard's `shard.json`.
    pub shard: Option<&'a Snapshot>,
    /// The time that it took when it was first finished. A repeat states that, and so leaves every
    /// byte as it was.
    pub seconds: Option<f64>,
}

/// How far the results of one sweep go.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reach {
    pub verdict: String,
    pub objects: u128,
    pub checked: u128,
    pub complete_through: Option<u32>,
    pub finished: bool,
    pub seconds: f64,
}

impl Reach {
    pub fn of(RunRecord { summary, finished, seconds, .. }: &RunRecord) -> Reach {
        Reach {
            verdict: summary.verdict.clone(),
            objects: summary.objects.parse().unwrap_or(0),
            checked: summary.checked.parse().unwrap_or(0),
            complete_through: summary.complete_size(),
            finished: *finished,
            seconds: *seconds,
        }
    }
}

pub fn summary_row(findings: &Findings) -> SummaryRow {
    let conjecture = &findings.conjecture;
    let [objects, checked, passed, failed, undecided] =
        findings.counts().columns().map(|count| count.to_string());
    SummaryRow {
        conjecture: conjecture.statement.name.clone(),
        domain: conjecture.domain.spec().name.clone(),
        verdict: findings.verdict().to_string(),
        expected: conjecture.statement.expect.into(),
        objects,
        checked,
        passed,
        failed,
        undecided,
        smallest_counterexample: findings.smallest_counterexample().unwrap_or_default().into(),
        complete_through: findings
            .complete_through
            .filter(|_| !conjecture.is_listed())
            .map_or(String::new(), |size| size.to_string()),
        bounds: pairs(&conjecture.bounds()),
        rules: pairs(&conjecture.rules()),
    }
}

fn run_record(findings: &Findings, plan: Plan) -> RunRecord {
    let (conjecture, statement) = (&findings.conjecture, &findings.conjecture.statement);
    let claim = &conjecture.claim;
    let types = |named: &[(String, Node)]| {
        named.iter().map(|(name, node)| (name.clone(), node.type_name())).into_map()
    };
    RunRecord {
        format: record::FORMAT,
        program_version: env!("CARGO_PKG_VERSION").into(),
        z3_version: conjecture.needs_solver().then(smt::version).flatten(),
        title: statement.title.clone(),
        source: statement.source.clone(),
        notes: statement.notes.clone(),
        assume: statement.assume.clone(),
        claim: statement.claim.clone(),
        text: statement.text.clone(),
        game: conjecture.domain.text().map(|game| game.whole.clone()),
        rules: conjecture.rules(),
        bounds: conjecture.bounds(),
        listed: conjecture.listed.as_ref().map(|listed| listed.table()),
        generated: conjecture.generated.is_some(),
        one_of_many_rules: conjecture.is_one_of_many,
        types: Types { record: types(&claim.records), tally: types(&claim.tallies) },
        keep: plan.keep,
        first: plan.first,
        shard: plan.shard.map(|shard| shard.to_string()),
        summary: summary_row(findings),
        error: findings.error.clone(),
        finished: findings.is_finished,
        seconds: (findings.seconds * 1000.0).round() / 1000.0,
        proved_by: None,
        hunted: None,
    }
}

impl RunRecord {
    /// Whether this is the finished form of a sweep that `other` has counted but not yet listed in
    /// full.
    fn completes(&self, other: &RunRecord) -> bool {
        self.finished
            && !other.finished
            && self.summary == other.summary
            && self.question() == other.question()
    }

    /// A digest of what was asked.
    fn question(&self) -> u64 {
        let RunRecord { text, game, bounds, rules, listed, keep, first, shard, .. } = self;
        let asked = (text, game, bounds, rules, listed, keep, first, shard);
        std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(asked)
    }
}

/// A results folder that this process alone writes.
pub struct Results {
    root: PathBuf,
    /// The summary, by the folder that each row speaks of.
    rows: HashMap<PathBuf, SummaryRow>,
    /// The question that each folder answered when the run began.
    earlier: HashMap<PathBuf, u64>,
    written: HashMap<PathBuf, Reach>,
}

impl Results {
    /// Also gives a warning for each earlier result that cannot be read, and so has no row in the
    /// summary.
    pub fn open(root: &Path) -> Result<(Results, Vec<String>)> {
        let (rows, earlier, written) = Default::default();
        let mut results = Results { root: root.into(), rows, earlier, written };
        let mut warnings = Vec::new();
        for folder in record::folders(root)? {
            match RunRecord::read(&folder) {
                Ok(record) => {
                    results.earlier.insert(folder.clone(), record.question());
                    results.rows.insert(folder, record.summary);
                }
                Err(error) => warnings
                    .push(format!("{error:#}; it is left out of {SUMMARY} until it is run again")),
            }
        }
        Ok((results, warnings))
    }

    /// What this run last wrote in a sweep's folder.
    pub fn written(&self, folder: &Path) -> Option<&Reach> {
        self.written.get(&self.root.join(folder))
    }

    /// Whether a sweep's folder holds an earlier answer to the same question.
    pub fn has_earlier(&self, findings: &Findings, plan: Plan) -> bool {
        let earlier = self.earlier.get(&self.root.join(findings.conjecture.folder()));
        earlier.is_some_and(|&earlier| earlier == run_record(findings, plan).question())
    }

    /// Replaces the results of these sweeps. If some cannot be written, the others are even so.
    /// Once `is_late`, long results are left as they were, and this gives false.
    pub fn update(
        &mut self,
        updates: &[Update],
        is_late: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool> {
        let written = durable::side_by_side(updates, |update| self.write_folder(update, is_late));
        let (rows, mut errors): (Vec<_>, Vec<_>) = written.into_iter().partition_result();
        for (folder, row, reach) in rows {
            self.written.insert(folder.clone(), reach);
            self.rows.insert(folder, row);
        }
        let is_whole = errors.is_empty();
        errors.retain(|error| !durable::was_given_up(error));
        errors.into_iter().next().map_or(Ok(is_whole), Err)
    }

    /// Writes one sweep's folder, and gives it with its row for the summary.
    fn write_folder(
        &self,
        update: &Update,
        is_late: &dyn Fn() -> bool,
    ) -> Result<(PathBuf, SummaryRow, Reach)> {
        let &Update { findings, plan, shard, seconds } = update;
        let folder = self.root.join(findings.conjecture.folder());
        let mut record = run_record(findings, plan);
        if !record.finished
            && let Ok(earlier) = RunRecord::read(&folder)
            && earlier.completes(&record)
        {
            return Ok((folder, record.summary, Reach::of(&earlier)));
        }
        record.seconds = seconds.filter(|_| record.finished).unwrap_or(record.seconds);

        let listed = List::ALL.iter().flat_map(|&list| findings.list(list).iter().take(plan.keep));
        let described = listed.flat_map(|found| &found.description);
        let certificates =
            described.flat_map(|description| &description.certificates).unique().collect_vec();
        // Solver files go first, and one by one: there may be more than can be open at once.
        let mut wanted = HashSet::new();
        let domain = &findings.conjecture.domain;
        for file in certificates.iter().filter_map(|certificate| domain.smt_file(certificate)) {
            let path = folder.join(&file.name);
            if (findings.is_finished || !path.exists())
                && let Some(text) = (file.text)()
            {
                durable::write(path, durable::text(text))?;
            }
            wanted.insert(file.name);
        }
        let mut files: Vec<(&str, Contents)> = tables(findings, plan.keep).into();
        if !certificates.is_empty() {
            let lines = || certificates.iter().map(|certificate| certificate.line());
            files.push((
                certificate::FILE_NAME,
                Box::new(move |out| lines().try_for_each(|line| writeln!(out, "{line}"))),
            ));
        }
        if let Some(snapshot) = shard {
            files.push((SHARD, Box::new(|out| snapshot.write(out))));
        }
        files.push((record::FILE, durable::text(serde_json::to_string_pretty(&record)? + "\n")));
        wanted.extend(files.iter().map(|(name, _)| name.to_string()));
        let placed = |(name, contents)| (folder.join(name), durable::hurried(contents, is_late));
        durable::write_all(&files.into_iter().map(placed).collect_vec())?;
        wanted.extend(StoredProof::bring_back(&self.root, &findings.conjecture)?);
        wanted.extend(StoredHunt::bring_back(&self.root, &findings.conjecture)?);
        remove_results(&folder, &wanted)?;
        let reach = Reach::of(&record);
        Ok((folder, record.summary, reach))
    }

    /// Removes what an earlier run of this conjecture wrote, but for the folders in `kept`.
    pub fn retire_others(&mut self, name: &str, kept: &HashSet<PathBuf>) -> Result<()> {
        let own = self.root.join(name);
        for folder in record::ruleset_folders(&own).into_iter().chain([own]) {
            if folder.strip_prefix(&self.root).is_ok_and(|within| kept.contains(within)) {
                continue;
            }
            // Without its record a folder is no result, however little else is removed before a
            // kill.
            durable::remove(&folder.join(record::FILE))?;
            remove_results(&folder, &HashSet::new())?;
            // It stays if the user has put anything else there.
            let _ = fs::remove_dir(&folder);
            self.rows.remove(&folder);
        }
        Ok(())
    }

    pub fn write_summary(&self) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let rows = self.rows.iter().ordered_by_key(|&(folder, row)| (row.order(), folder));
        let contents: Contents = Box::new(|out| {
            let mut writer = csv_writer(out);
            for (_, row) in rows.as_slice() {
                writer.serialize(row.guarded())?;
            }
            writer.flush()
        });
        durable::write(self.root.join(SUMMARY), contents)
    }
}

/// Whether gainsay writes, and so may replace or remove, a file of this name in a sweep's folder.
pub fn is_own_file(name: &str) -> bool {
    let digest = name
        .strip_suffix(".smt2")
        .and_then(|stem| stem.rsplit_once('-'))
        .map_or("", |parts| parts.1);
    let is_solver_file = digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    let tables = [COUNTEREXAMPLES, UNDECIDED, STATISTICS, TALLY];
    let others = [SHARD, record::FILE, certificate::FILE_NAME];
    is_solver_file || chain!(tables, others, StoredProof::FILES, StoredHunt::FILES).contains(&name)
}

fn remove_results(folder: &Path, wanted: &HashSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_own_file(&name) && !wanted.contains(&name) {
            durable::remove(&entry.path())?;
        }
    }
    Ok(())
}
