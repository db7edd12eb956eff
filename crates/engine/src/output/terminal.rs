//! Tables and figures for people.

use std::collections::HashMap;
use std::time::Duration;

use gainsay_domain::terminal::{printable, table};
use gainsay_domain::{Bound, Domain, Scope};
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use crate::store::record::{RunRecord, SummaryRow};

/// A count with more digits would push a table off the screen. The CSVs have it whole.
const LONGEST_COUNT: usize = 15;

/// A sweep over more rulesets than this is summed up, with a few of each verdict.
pub const MOST_RULESETS: usize = 24;
const EXAMPLES: usize = 3;

/// Such as `3 min` or `4 years`: the precision that an estimate deserves.
pub fn rough_time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3_600.0, "h"), (60.0, "min")];
    match UNITS.into_iter().find(|(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("{} {unit}", rough_count(seconds / length)),
        None if seconds < 1.0 => "under 1 s".into(),
        None => format!("{seconds:.0} s"),
    }
}

pub fn rough_count(count: f64) -> String {
    match count {
        ..9.95 => format!("{count:.1}"),
        ..1e6 => grouped(count.round()),
        _ => format!("{count:.1e}"),
    }
}

fn short_count(count: &str) -> String {
    match count.parse::<f64>() {
        Ok(large) if count.len() > LONGEST_COUNT => format!("~{large:.2e}"),
        _ => grouped(count),
    }
}

pub fn exact_time(duration: Duration) -> String {
    match duration.as_secs() {
        ..60 => format!("{:.1} s", duration.as_secs_f64()),
        seconds => humantime::format_duration(Duration::from_secs(seconds)).to_string(),
    }
}

pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// One sweep's line in a table of verdicts.
pub struct Line {
    pub row: SummaryRow,
    pub is_listed: bool,
    pub is_one_of_many: bool,
    /// Whether it got to the end of its bounds, or of its shard.
    pub is_finished: bool,
    pub shard: Option<String>,
    pub is_proved: bool,
    /// The least counterexample that a hunt has found.
    pub hunted: Option<String>,
}

impl From<&RunRecord> for Line {
    fn from(record: &RunRecord) -> Line {
        Line {
            row: record.summary.clone(),
            is_listed: record.is_listed(),
            is_one_of_many: record.one_of_many_rules,
            is_finished: record.is_whole(),
            shard: record.shard.clone(),
            is_proved: record.proved_by.is_some(),
            hunted: record.hunted.clone(),
        }
    }
}

impl Line {
    fn verdict(&self) -> String {
        match (&self.shard, self.is_finished, self.row.complete_through.as_str()) {
            (Some(shard), true, _) => format!("{} (shard {shard} done)", self.row.verdict),
            (Some(shard), false, _) => format!("{} (part of shard {shard})", self.row.verdict),
            (None, true, _) => self.row.verdict.clone(),
            (None, false, "") if self.row.verdict == "refuted" => "refuted (may be partial)".into(),
            (None, false, "") => self.row.verdict.clone(),
            (None, false, size) => format!("{} (done through size {size})", self.row.verdict),
        }
    }

    /// The hunted counterexample, unless the sweep has one of its own.
    fn late(&self) -> Option<&str> {
        self.hunted.as_deref().filter(|_| self.row.failed == "0")
    }

    fn scope(&self, with_rules: bool) -> String {
        let parts = [
            (self.is_listed, "listed objects"),
            (true, &self.row.bounds),
            (with_rules, &self.row.rules),
        ];
        parts
            .into_iter()
            .filter(|(shown, text)| *shown && !text.is_empty())
            .map(|(_, text)| text)
            .join("; ")
    }
}

/// Each line between a first and a last cell of its own. A column of undecided objects is there
/// only if some are.
fn verdict_table(
    lines: &[&Line],
    first: &str,
    cells: fn(&Line) -> (String, Option<String>),
) -> String {
    let has_undecided = lines.iter().any(|line| line.row.undecided != "0");
    let mut header = vec![first, "verdict", "checked", "failed"];
    header.extend(has_undecided.then_some("undecided"));
    let numeric = (2..header.len()).collect_vec();
    header.push("smallest counterexample");
    header.extend(cells(lines[0]).1.map(|_| "within"));
    let row = |line: &&Line| {
        let ((first, last), row) = (cells(line), &line.row);
        let proof = if line.is_proved { ", proved for every size" } else { "" };
        let hunt = line.late().map(|object| format!(", but a hunt refuted it by {object}"));
        let verdict = line.verdict() + proof + &hunt.unwrap_or_default();
        let mut cells = vec![first, verdict, short_count(&row.checked), short_count(&row.failed)];
        cells.extend(has_undecided.then(|| short_count(&row.undecided)));
        cells.push(row.smallest_counterexample.clone());
        cells.extend(last);
        cells
    };
    table(&header, &numeric, lines.iter().map(row))
}

pub fn shown_per_verdict(rulesets: usize) -> usize {
    if rulesets > MOST_RULESETS { EXAMPLES } else { rulesets }
}

/// One table for the plain conjectures, and one for each sweep over rules.
pub fn verdicts(lines: &[Line]) -> String {
    let (rulesets, plain): (Vec<&Line>, Vec<&Line>) =
        lines.iter().partition(|line| line.is_one_of_many);
    let mut tables = Vec::new();
    if !plain.is_empty() {
        tables.push(verdict_table(&plain, "conjecture", |line| {
            let part = part_of(&line.row, line.is_finished && line.shard.is_none());
            (line.row.conjecture.clone(), Some(format!("{part}{}", line.scope(true))))
        }));
    }
    for sweep in rulesets.chunk_by(|a, b| a.row.conjecture == b.row.conjecture) {
        let verdicts = sweep.iter().map(|line| &line.row.verdict).ordered().dedup_with_count();
        let mut tally = verdicts.map(|(count, verdict)| format!("{verdict} {count}")).collect_vec();
        let proved = sweep.iter().filter(|line| line.is_proved).count();
        tally.extend((proved > 0).then(|| format!("proved for every size {proved}")));
        let hunted = sweep.iter().filter_map(|line| line.late()).count();
        tally.extend((hunted > 0).then(|| format!("refuted by a hunt {hunted}")));
        let (name, scope) = (printable(&sweep[0].row.conjecture), sweep[0].scope(false));
        let title = format!("{name} within {scope}: {}", tally.join(", "));
        let mut seen = HashMap::<(&str, bool), usize>::new();
        let mut shown = sweep.to_vec();
        shown.retain(|&line| {
            let seen = seen.entry((&line.row.verdict, line.late().is_some())).or_default();
            *seen += 1;
            *seen <= shown_per_verdict(sweep.len())
        });
        let mut body = verdict_table(&shown, "rules", |line| (line.row.rules.clone(), None));
        if let more @ 1.. = sweep.len() - shown.len() {
            body += &format!("\nand {}; summary.csv has them all", counted(more, "more ruleset"));
        }
        tables.push(format!("{title}\n{body}"));
    }
    tables.join("\n\n")
}

/// What goes before the bounds. The results of a list do not show whether `--first` left any out.
pub fn part_of(row: &SummaryRow, is_whole: bool) -> &'static str {
    match is_whole {
        true => "",
        false if row.verdict == "refuted" && row.complete_through.is_empty() => "all or part of ",
        false => "part of ",
    }
}

/// What to say of an unknown: the bounds on the search for a proof, of those that have a value.
pub fn advice_on_unknown(
    domain: &dyn Domain,
    value_of: &dyn Fn(&Bound) -> Option<u64>,
) -> Option<String> {
    let on_proofs = domain.spec().bounds.iter().filter(|bound| bound.scope != Scope::Objects);
    let values = on_proofs.filter_map(|bound| Some((bound.name, value_of(bound)?))).ordered();
    let (example, _) = *values.as_slice().first()?;
    let within = values.map(|(name, value)| format!("{name}={value}")).join(", ");
    Some(format!(
        "no proof either way was found within {within}; a higher --set {example}=N may find one"
    ))
}
