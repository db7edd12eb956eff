//! Writes the results folder: the CSVs, `run.json` and the certificates.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::record::{self, RunRecord, SummaryRow};
use crate::conjecture::{Stored, pairs};
use crate::durable;
use crate::findings::{Findings, Found};
use crate::prover::certificate;
use crate::totals::{List, Tallied};

pub const SUMMARY: &str = "summary.csv";
pub const COUNTEREXAMPLES: &str = "counterexamples.csv";
pub const UNDECIDED: &str = "undecided.csv";
pub const STATISTICS: &str = "statistics.csv";
pub const TALLY: &str = "tally.csv";
/// A shard's totals, for `merge`.
pub const SHARD: &str = "shard.json";

/// How a run was asked for, as far as that shows in its results.
pub struct Request {
    pub keep: usize,
    pub first: bool,
    pub shard: Option<String>,
}

/// All that is written of one sweep.
pub struct Update<'a> {
    pub findings: &'a Findings,
    pub request: Request,
    /// The contents of `shard.json`.
    pub shard: Option<Vec<u8>>,
}

/// Text that a spreadsheet would take for a formula gets a leading `'`.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) { format!("'{text}").into() } else { text.into() }
}

pub fn cell(value: &Tallied) -> String {
    match value {
        Tallied::Number(number) => number.to_string(),
        Tallied::Spelled(text) => guarded(text).into(),
    }
}

pub fn csv_bytes(
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::Any(b'\n')).from_writer(Vec::new());
    writer.write_record(header.into_iter().map(|name| guarded(name.as_ref()).into_owned()))?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

pub fn summary_row(findings: &Findings) -> SummaryRow {
    let conjecture = &findings.conjecture;
    let [objects, checked, passed, failed, undecided] = findings.counts().columns().map(|count| count.to_string());
    SummaryRow {
        conjecture: conjecture.statement.name.clone(),
        domain: conjecture.domain.facts().name.into(),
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
            .filter(|_| conjecture.listed.is_none())
            .map_or(String::new(), |size| size.to_string()),
        bounds: pairs(&conjecture.bounds()),
        rules: pairs(&conjecture.rules()),
    }
}

fn run_record(findings: &Findings, request: &Request) -> RunRecord {
    let (conjecture, statement) = (&findings.conjecture, &findings.conjecture.statement);
    RunRecord {
        format: record::FORMAT,
        program_version: env!("CARGO_PKG_VERSION").into(),
        title: statement.title.clone(),
        source: statement.source.clone(),
        notes: statement.notes.clone(),
        assume: statement.assume.clone(),
        claim: statement.claim.clone(),
        text: statement.text.clone(),
        rules: conjecture.rules(),
        bounds: conjecture.bounds(),
        listed: conjecture.listed.as_ref().map(|listed| listed.table()),
        one_of_many_rules: conjecture.is_one_of_many,
        keep: request.keep,
        first: request.first,
        shard: request.shard.clone(),
        summary: summary_row(findings),
        error: findings.error.clone(),
        finished: findings.is_finished,
        seconds: (findings.seconds * 1000.0).round() / 1000.0,
    }
}

impl RunRecord {
    /// Whether this is the finished form of a sweep that `other` has counted but not yet listed in full.
    fn completes(&self, other: &RunRecord) -> bool {
        fn sweep(record: &RunRecord) -> impl PartialEq {
            (&record.summary, &record.text, &record.listed, record.keep, record.first, &record.shard)
        }
        self.finished && !other.finished && sweep(self) == sweep(other)
    }

    pub fn stored(&self) -> Stored<'_> {
        let RunRecord { text, bounds, rules, .. } = self;
        Stored {
            name: &self.summary.conjecture,
            text,
            bounds,
            rules,
            listed: self.listed.as_deref(),
            is_one_of_many: self.one_of_many_rules,
        }
    }
}

/// The four CSVs of one sweep, by name.
pub fn tables(findings: &Findings, keep: usize) -> Result<[(&'static str, Vec<u8>); 4]> {
    let claim = &findings.conjecture.claim;
    let list = |list: List| {
        let header =
            ["object", "size", "witness"].into_iter().chain(claim.records.iter().map(|(name, _)| name.as_str()));
        let row = |Found { object, size, description }: &Found| {
            let witness =
                description.as_ref().map_or(String::new(), |description| guarded(&description.witness).into());
            let records = description
                .iter()
                .flat_map(|description| &description.records)
                .map(|value| value.as_ref().map_or(String::new(), cell));
            [object.clone(), size.to_string(), witness]
                .into_iter()
                .chain(records.pad_using(claim.records.len(), |_| String::new()))
                .collect()
        };
        csv_bytes(header, findings.list(list).iter().take(keep).map(row))
    };
    let statistics = findings.sizes.iter().map(|(&size, totals)| {
        [size.into()].into_iter().chain(totals.counts.columns()).map(|number: u128| number.to_string()).collect()
    });
    let mut tallies = Vec::new();
    for (place, (name, _)) in claim.tallies.iter().enumerate().sorted_by_key(|(_, (name, _))| name) {
        for (size, totals) in &findings.sizes {
            let values = totals.tallies.get(place).into_iter().flatten().sorted_unstable();
            tallies
                .extend(values.map(|(value, count)| {
                    vec![guarded(name).into(), size.to_string(), cell(value), count.to_string()]
                }));
        }
    }
    Ok([
        (COUNTEREXAMPLES, list(List::Failed)?),
        (UNDECIDED, list(List::Undecided)?),
        (STATISTICS, csv_bytes(["size", "objects", "checked", "passed", "failed", "undecided"], statistics)?),
        (TALLY, csv_bytes(["tally", "size", "value", "count"], tallies)?),
    ])
}

/// A results folder that this process alone writes.
pub struct Results {
    root: PathBuf,
    /// The summary, by the folder that each row speaks of.
    rows: BTreeMap<PathBuf, SummaryRow>,
}

impl Results {
    /// Also gives a warning for each earlier result that cannot be read, and so has no row in the summary.
    pub fn open(root: &Path) -> Result<(Results, Vec<String>)> {
        let read = |folder: PathBuf| match RunRecord::read(&folder) {
            Ok(record) => Ok((folder, record.summary)),
            Err(error) => Err(format!("{error:#}; it is left out of {SUMMARY} until it is run again")),
        };
        let (rows, warnings) = record::folders(root)?.into_iter().map(read).partition_result();
        Ok((Results { root: root.into(), rows }, warnings))
    }

    /// Replaces the results of these sweeps. If some cannot be written, the others are even so.
    pub fn update(&mut self, updates: &[Update]) -> Result<()> {
        let written = durable::side_by_side(updates, |Update { findings, request, shard }| {
            self.write(findings, request, shard.as_deref())
        });
        let (rows, errors): (Vec<_>, Vec<_>) = written.into_iter().partition_result();
        self.rows.extend(rows);
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// Writes one sweep's folder, and gives it with its row for the summary.
    pub fn write(&self, findings: &Findings, request: &Request, shard: Option<&[u8]>) -> Result<(PathBuf, SummaryRow)> {
        let (folder, record) = (self.root.join(findings.conjecture.folder()), run_record(findings, request));
        if RunRecord::read(&folder).is_ok_and(|earlier| earlier.completes(&record)) {
            return Ok((folder, record.summary));
        }
        let listed = List::ALL.iter().flat_map(|&list| findings.list(list).iter().take(request.keep));
        let certificates = listed
            .flat_map(|found| &found.description)
            .flat_map(|description| &description.certificates)
            .unique()
            .collect_vec();
        // Solver files go first, and one by one: there may be more than can be open at once.
        let mut wanted = Vec::new();
        for certificate in &certificates {
            wanted.extend(certificate.smt_name());
            if findings.is_finished || certificate.smt_name().is_some_and(|name| !folder.join(name).exists()) {
                certificate
                    .smt_files()
                    .into_iter()
                    .try_for_each(|(name, text)| durable::write(folder.join(name), text.into()))?;
            }
        }
        let mut files = Vec::from(tables(findings, request.keep)?);
        if !certificates.is_empty() {
            files.push((
                certificate::FILE_NAME,
                certificates.iter().map(|certificate| certificate.to_line() + "\n").join("").into(),
            ));
        }
        files.extend(shard.map(|bytes| (SHARD, bytes.into())));
        files.push((record::FILE, (serde_json::to_string_pretty(&record)? + "\n").into()));
        wanted.extend(files.iter().map(|(name, _)| name.to_string()));
        durable::write_all(&files.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect_vec())?;
        remove_results(&folder, &wanted)?;
        Ok((folder, record.summary))
    }

    /// Removes what an earlier run of this conjecture wrote for rulesets other than those in `current`.
    pub fn retire_others(&mut self, name: &str, current: &[PathBuf]) -> Result<()> {
        let own = self.root.join(name);
        let is_stale = |folder: &PathBuf| !current.iter().any(|current| self.root.join(current) == *folder);
        for folder in record::ruleset_folders(&own).into_iter().chain([own]).filter(is_stale) {
            remove_results(&folder, &[])?;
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
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::Any(b'\n')).from_writer(Vec::new());
        for row in self.rows.values().sorted_by_cached_key(|row| row.order()) {
            writer.serialize(SummaryRow { conjecture: guarded(&row.conjecture).into(), ..row.clone() })?;
        }
        durable::write(self.root.join(SUMMARY), writer.into_inner()?)
    }
}

/// Removes the files that gainsay writes in a sweep's folder, but for those that are `wanted`.
fn remove_results(folder: &Path, wanted: &[String]) -> Result<()> {
    let wanted: std::collections::HashSet<&str> = wanted.iter().map(String::as_str).collect();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let digest = name.strip_suffix(".smt2").and_then(|stem| stem.rsplit_once('-')).map_or("", |parts| parts.1);
        let is_solver_file = digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_own = [COUNTEREXAMPLES, UNDECIDED, STATISTICS, TALLY, SHARD, record::FILE, certificate::FILE_NAME]
            .contains(&name.as_str());
        if (is_own || is_solver_file) && !wanted.contains(name.as_str()) {
            durable::remove(&entry.path())?;
        }
    }
    Ok(())
}
