//! Holds a results folder against the plain solvers.

mod books;
mod census;
mod hunt;
mod ledger;
mod leeway;
mod proof;
mod recount;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use self::books::{Books, Row};
use self::census::Census;
pub use self::hunt::audit_hunt;
use self::ledger::Stage;
pub use self::ledger::{Audit, Ledger};

use gainsay_domain::plain::Checked;
use gainsay_domain::totals::Outcome;
use gainsay_domain::{Method, certificate, spreadsheet};
use gainsay_language::{Evaluator, Fault, Leeway, NoValue};
use gainsay_math::limits::grouped;

use super::world::PlainWorld;
use crate::conjecture::{self, Conjecture};
use crate::output::terminal::counted;
use crate::store::record::{RunRecord, SummaryRow};
use crate::store::results;

pub struct Effort {
    /// Small sizes are recounted as far as they have this many objects in all.
    pub objects: usize,
    pub solver: Option<String>,
    pub is_stopped: Box<dyn Fn() -> bool + Send + Sync>,
}

pub fn audit(folder: &Path, record: &RunRecord, effort: &Effort, ledger: &Ledger) {
    let attempt = || -> Result<()> {
        // By this method a game's rules and generated objects meet no fast form either.
        let conjecture = conjecture::restore(&record.stored(), Method::Single)?;
        let books = Books::read(folder, &conjecture)?;
        let inconsistencies = books.inconsistencies(record, &conjecture);
        ledger.open().disagreements.extend(inconsistencies);
        ledger.open().rows_listed = books.failed.len() + books.undecided.len();
        let evaluator = Evaluator::plain(&conjecture.claim.program, PlainWorld::new(&conjecture));
        let mut auditor = Auditor {
            ledger,
            record,
            conjecture: &conjecture,
            books: &books,
            evaluator,
            census: None,
        };
        ledger.open().stage = Stage::Certificates;
        auditor.check_certificates(folder, effort)?;
        ledger.open().stage = Stage::Rows;
        auditor.take_census(effort.objects);
        auditor.check_list(&books.failed, Outcome::Failed);
        auditor.check_list(&books.undecided, Outcome::Undecided);
        ledger.open().stage = Stage::Counts;
        auditor.recount(effort.objects);
        ledger.open().stage = Stage::Proof;
        proof::check(folder, record, &conjecture, effort, ledger)
    };
    let result = attempt();
    let mut audit = ledger.open();
    match result {
        Err(error) if error.is::<Stopped>() => return,
        Err(error) => audit.disagreements.push(format!("{}: {error:#}", folder.display())),
        Ok(()) => {}
    }
    if record.error.is_some() {
        audit.not_rechecked.push("the error that ended the sweep".into());
    }
    audit.stage = Stage::Done;
}

#[derive(Debug, thiserror::Error)]
#[error("the audit was stopped")]
struct Stopped;

/// Where `summary.csv` differs from the sweeps' own records, which `audit` holds against their
/// CSVs.
pub fn summary(results: &Path, records: &[(PathBuf, RunRecord)]) -> Vec<String> {
    let path = results.join(results::SUMMARY);
    let rows = csv::Reader::from_path(&path)
        .and_then(|mut reader| reader.deserialize().collect::<Result<Vec<SummaryRow>, _>>());
    let rows = match rows {
        Ok(rows) => rows,
        Err(error) => return vec![format!("{}: {error}", path.display())],
    };
    let expected = records.iter().map(|(_, record)| record.summary.guarded()).collect_vec();
    let by_order = expected.iter().into_group_map_by(|row| row.order());
    let is_expected =
        |row: &SummaryRow| by_order.get(&row.order()).is_some_and(|alike| alike.contains(&row));
    let forged = rows.iter().zip(2..).filter(|(row, _)| !is_expected(row));
    let path = path.display();
    let forged = forged.map(|(SummaryRow { conjecture, .. }, line)| {
        format!("{path} line {line}: the row of {conjecture} is not what its results say")
    });
    let listed: HashSet<_> = rows.iter().map(SummaryRow::order).collect();
    let missing = expected.iter().filter(|row| !listed.contains(&row.order()));
    forged.chain(missing.map(|row| format!("{path}: {} has no row", row.conjecture))).collect()
}

struct Auditor<'a> {
    ledger: &'a Ledger,
    record: &'a RunRecord,
    conjecture: &'a Conjecture,
    books: &'a Books,
    evaluator: Evaluator<PlainWorld>,
    /// Of generated objects, if there was time for it.
    census: Option<Census>,
}

impl Auditor<'_> {
    fn check_certificates(&mut self, folder: &Path, effort: &Effort) -> Result<()> {
        let path = folder.join(certificate::FILE_NAME);
        if !path.exists() {
            return Ok(());
        }
        let text = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let mut without_solver = 0;
        for (line, number) in text.lines().zip(1..) {
            let game = &mut self.evaluator.change().game;
            let checked = game.recheck(line, folder, effort.solver.as_deref());
            // Ctrl-C also reaches the SMT solver, whose failure is then no mismatch.
            ensure!(!(effort.is_stopped)(), Stopped);
            match checked {
                Err(why) => {
                    self.ledger.disagree(format!("{} line {number}: {why}", path.display()))
                }
                Ok(checked) => {
                    self.ledger.open().certificates += 1;
                    without_solver += usize::from(checked == Checked::ExceptBySolver);
                }
            }
        }
        if without_solver > 0 {
            let files = counted(without_solver, "SMT-LIB file");
            self.ledger.open().not_rechecked.push(format!(
                "that {files} are unsatisfiable, as z3 is not installed; --solver names another"
            ));
        }
        Ok(())
    }

    fn take_census(&mut self, most: usize) {
        let Some(space) = &self.conjecture.generated else { return };
        let record = self.record;
        let is_whole = record.finished && record.shard.is_none() && record.error.is_none();
        let leave_out = |why: &str| {
            self.ledger.open().not_rechecked.push(format!("which objects are generated, as {why}"))
        };
        match Census::take(space, self.books, most, recount::time_for(most)) {
            Ok(Some(census)) => self.census = Some(census),
            Ok(None) => leave_out("they take longer than --recount allows"),
            Err(flaw) if is_whole => self.ledger.disagree(format!("{}: {flaw}", self.books.folder)),
            Err(flaw) => leave_out(&format!("that fails {flaw}")),
        }
        if let Some(census) = self.census.as_ref().filter(|_| is_whole) {
            let mut counted = self.books.statistics.iter();
            let refuted = counted.find(|(_, ([.., failed, _], _))| record.first && *failed > 0);
            let last = refuted.map_or(u32::MAX, |(size, _)| *size);
            self.ledger.open().disagreements.extend(census.disagreements(self.books, last));
        }
    }

    fn check_list(&mut self, rows: &[Row], outcome: Outcome) {
        let listed =
            self.conjecture.listed.iter().flat_map(|listed| listed.objects.iter().enumerate());
        let mut lines: HashMap<&str, VecDeque<usize>> = listed
            .map(|(line, listed)| (listed.object.text.as_str(), line))
            .into_grouping_map()
            .collect();
        let mut previous = None;
        let mut too_large = 0;
        let may_be_bare = !self.record.finished || self.record.error.is_some();
        let check_as = |it: &mut Self, row, line| {
            check_row(it.conjecture, &mut it.evaluator, row, line, outcome, may_be_bare)
        };
        for row in rows {
            let mut check = || {
                let text = &row.cells[0];
                let is_swept = !self.conjecture.is_listed();
                let object = row.object(self.conjecture)?;
                if previous.replace(object.key.clone()).is_some_and(|previous| {
                    previous > object.key || is_swept && previous == object.key
                }) {
                    return Err("it is repeated or out of order".into());
                }
                let mut verdict = Err("it is not one of the sweep's objects".into());
                let is_generated = self.conjecture.generated.is_some()
                    && self.census.as_mut().is_none_or(|census| census.claim(text));
                if is_generated || is_swept && self.evaluator.world.game.is_within_bounds(text) {
                    verdict = check_as(self, row, None);
                }
                // An object may be on many lines. Its rows are in their order, so each goes on from
                // the last.
                if let Some(lines) = lines.get_mut(text.as_str()) {
                    for _ in 0..lines.len() {
                        verdict = check_as(self, row, Some(lines[0]));
                        lines.rotate_left(1);
                        if verdict.is_ok() {
                            break;
                        }
                    }
                }
                verdict
            };
            match check() {
                Ok(true) => self.ledger.open().rows += 1,
                Ok(false) => too_large += 1,
                Err(why) => self.ledger.disagree(format!("{}: {}: {why}", row.place, row.cells[0])),
            }
        }
        if too_large > 0 {
            let claim = &self.conjecture.claim;
            let records = claim.program.leeway(claim.records.iter().map(|(_, node)| node));
            let cause = match records.max(leeway::of_outcome(claim)) {
                Leeway::None => "still lack a certificate",
                _ => "which its enclosures neither confirm nor contradict",
            };
            self.ledger.open().not_rechecked.push(format!(
                "{} of the listed rows, which are too large for the plain solver or {cause}",
                grouped(too_large)
            ));
        }
    }
}

/// The outcome of an object as written; `line` is its place among the listed objects.
fn judge(
    conjecture: &Conjecture,
    evaluator: &mut Evaluator<PlainWorld>,
    object: &str,
    line: Option<usize>,
) -> Result<Outcome, Fault> {
    evaluator.given = conjecture.given(line);
    evaluator.change().load(object)?;
    conjecture.claim.outcome(evaluator).map_err(NoValue::fault)
}

/// Whether the row could be rechecked; an `Err` says what is wrong with it. A bare row
/// lacks its witness, records or certificates.
fn check_row(
    conjecture: &Conjecture,
    evaluator: &mut Evaluator<PlainWorld>,
    row: &Row,
    line: Option<usize>,
    expected: Outcome,
    may_be_bare: bool,
) -> Result<bool, String> {
    let claim = &conjecture.claim;
    let outcome = match judge(conjecture, evaluator, &row.cells[0], line) {
        Err(fault) if fault.is_passing() || fault.is_unsettled() => return Ok(false),
        outcome => outcome.map_err(|fault| claim.describe(&fault))?,
    };
    if outcome != expected && may_be_bare && evaluator.world.lacked_certificate {
        return Ok(false);
    }
    if outcome != expected && !leeway::allows_outcomes(claim, [outcome, expected]) {
        return Err(format!("by the plain solver it is {}", format!("{outcome:?}").to_lowercase()));
    }
    let mut is_confirmed = outcome == expected || expected == Outcome::Undecided;
    let witness = match (outcome, expected) {
        // The records may have no value where the assumptions fail.
        (Outcome::Skipped, _) => return Ok(false),
        (Outcome::Failed, Outcome::Failed) => claim.witness(&mut *evaluator),
        _ => Ok(String::new()),
    };
    let evidence = evaluator.world.game.evidence_names();
    let is_evidence =
        |part: &str| part.split_once('=').is_some_and(|(name, _)| evidence.contains(&name));
    let bindings = |witness: &str| witness.split("; ").filter(|part| !is_evidence(part)).join("; ");
    let mut cells =
        vec![("witness", None, witness.map(|witness| bindings(&witness)), bindings(&row.cells[2]))];
    for ((name, node), written) in claim.records.iter().zip(&row.cells[3..]) {
        let computed = claim.cell(&mut *evaluator, node).map(|value| spreadsheet::cell(&value));
        cells.push((name, Some(node), computed, written.clone()));
    }
    for (name, record, computed, written) in
        cells.into_iter().filter(|(.., written)| !may_be_bare || !written.is_empty())
    {
        match computed.map_err(NoValue::fault) {
            Err(fault) if fault.is_passing() => return Ok(false),
            Err(fault) if fault.is_unsettled() => is_confirmed = false,
            Err(fault) => return Err(claim.describe(&fault)),
            Ok(computed) if computed != written => {
                is_confirmed &= leeway::bears_out(claim, record, [&computed, &written])
                    .ok_or_else(|| format!("its {name} is `{computed}`, not `{written}`"))?;
            }
            Ok(_) => {}
        }
    }
    Ok(is_confirmed)
}
