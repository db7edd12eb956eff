//! All that the page says about one conjecture.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gainsay_domain::picture::canvas::abridged;
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::list::{self, List};
use super::table::HtmlTable;
use super::verdict::{self, Badge};
use super::{counts, tally};
use crate::conjecture::stored_settings;
use crate::store::record::RunRecord;
use crate::store::results::{COUNTEREXAMPLES, STATISTICS, UNDECIDED};

pub struct Section {
    /// In a sweep over rules, the first ruleset's record, for the statement that all share.
    pub record: RunRecord,
    pub defines: Vec<(String, String)>,
    /// The expressions of its game, unless that is built in.
    pub game: Vec<(String, String)>,
    /// One for each verdict that occurs.
    pub verdicts: Vec<Badge>,
    pub expected: Option<String>,
    pub meaning: String,
    pub cautions: Vec<String>,
    pub scope: String,
    pub rules: String,
    pub checked: String,
    pub smallest: String,
    pub facts: Vec<(&'static str, String)>,
    pub gallery: Gallery,
    pub lists: Vec<List>,
    pub charts: Vec<Chart>,
}

/// A picture of counts, and the exact counts behind it.
pub struct Chart {
    pub heading: String,
    pub expression: Option<String>,
    /// Of the sizes that were completed, as a part of one would look like a dip or a change of
    /// shares.
    pub svg: Option<String>,
    pub caption: Vec<String>,
    pub tables: Vec<HtmlTable>,
    /// What the tables leave out.
    pub omitted: Option<String>,
}

impl Section {
    /// Takes the sweeps of one conjecture: a single one, or one for each ruleset.
    pub fn read(sweeps: &[(PathBuf, RunRecord)]) -> Result<Section> {
        let (folder, record) = &sweeps[0];
        let mut section = Section::outline(record);
        if sweeps.len() > 1 {
            section.compare_rules(&sweeps.iter().map(|(_, record)| record).collect_vec());
        } else {
            section.add_details(folder, record)?;
        }
        Ok(section)
    }

    fn outline(record: &RunRecord) -> Section {
        Section {
            record: record.clone(),
            defines: [expressions(record, "define"), expressions(record, "recurrence")].concat(),
            game: record.game.as_deref().map(game_entries).unwrap_or_default(),
            verdicts: vec![Badge::of(record)],
            expected: verdict::missed_expectation(&[record]).map(String::from),
            meaning: verdict::meaning(record),
            cautions: verdict::cautions(record),
            scope: verdict::scope(record),
            rules: record.summary.rules.clone(),
            checked: grouped(&record.summary.checked),
            smallest: record.summary.smallest_counterexample.clone(),
            facts: Vec::new(),
            gallery: Gallery::default(),
            lists: Vec::new(),
            charts: Vec::new(),
        }
    }

    fn add_details(&mut self, folder: &Path, record: &RunRecord) -> Result<()> {
        let summary = &record.summary;
        self.facts = vec![
            ("objects", grouped(&summary.objects)),
            ("checked", grouped(&summary.checked)),
            ("passed", grouped(&summary.passed)),
            ("failed", grouped(&summary.failed)),
            ("undecided", grouped(&summary.undecided)),
            ("complete through size", summary.complete_through.clone()),
        ];
        self.facts.retain(|(_, value)| !value.is_empty());
        // A run that met an error may have left nothing but its record.
        if record.error.is_some() && !folder.join(STATISTICS).exists() {
            return Ok(());
        }

        let read = |name, heading, total| list::read(&folder.join(name), heading, total, record);
        let failed = read(COUNTEREXAMPLES, "Counterexamples", &summary.failed)?;
        let undecided = read(UNDECIDED, "Undecided objects", &summary.undecided)?;
        let smallest = failed.iter().flat_map(|list| &list.table.rows).unique_by(|row| &row[0]);
        self.gallery = Gallery::draw(smallest.map(|row| (record, &*row[0], &*row[2])));
        if let Some(object) = record.hunted.as_deref().filter(|_| summary.failed == "0") {
            self.gallery =
                Gallery { is_hunted: true, ..Gallery::draw([(record, object, "")].into_iter()) };
        }
        self.lists =
            failed.into_iter().chain(undecided).map(List::without_blank_witnesses).collect();

        let size_name = record.domain().map_or("size", |domain| domain.spec().size_name);
        self.charts.extend(counts::read(folder, record, size_name)?);
        self.charts.extend(tally::read(folder, record, size_name, &expressions(record, "tally"))?);
        Ok(())
    }

    fn compare_rules(&mut self, records: &[&RunRecord]) {
        let counted =
            records.iter().map(|record| Badge::of(record).word).ordered().dedup_with_count();
        self.verdicts = counted
            .map(|(n, word)| Badge { label: format!("{word}: {}", grouped(n)), word })
            .collect();
        self.expected = verdict::missed_expectation(records).map(String::from);
        self.meaning = match records.iter().any(|record| record.proved_by.is_some()) {
            true => "Each ruleset has its own verdict. Only “proved” goes past the bounds on size.",
            false => "Each ruleset has its own verdict, which says nothing beyond the bounds.",
        }
        .into();
        let stopped = records.iter().filter(|record| record.error.is_none());
        let unhunted = stopped.map(|&record| RunRecord { hunted: None, ..record.clone() });
        self.cautions = unhunted.flat_map(|record| verdict::cautions(&record)).unique().collect();
        self.rules = format!("{} rulesets", grouped(records.len()));
        (self.checked, self.smallest) = Default::default();

        let same_scope = records.iter().map(|record| verdict::scope(record)).all_equal();
        type Column = (&'static str, fn(&RunRecord) -> String);
        let mut columns: Vec<Column> = vec![
            ("rules", |record| record.summary.rules.clone()),
            ("verdict", |record| Badge::of(record).label),
            ("smallest counterexample", |record| record.summary.smallest_counterexample.clone()),
            ("hunted counterexample", |record| record.hunted.clone().unwrap_or_default()),
            ("checked", |record| grouped(&record.summary.checked)),
            ("failed", |record| grouped(&record.summary.failed)),
            ("undecided", |record| grouped(&record.summary.undecided)),
            ("complete through", |record| record.summary.complete_through.clone()),
            ("error", |record| record.error.clone().unwrap_or_default()),
        ];
        if !same_scope {
            columns.push(("bounds", verdict::scope));
            self.scope = "differ by ruleset".into();
        }

        let says_something = |cell: String| !cell.is_empty() && cell != "0";
        columns.retain(|(name, cell)| {
            *name == "rules" || records.iter().map(|record| cell(record)).any(says_something)
        });
        let table = HtmlTable {
            columns: columns.iter().map(|(name, _)| name.to_string()).collect(),
            rows: records
                .iter()
                .map(|record| columns.iter().map(|(_, cell)| cell(record)).collect())
                .collect(),
            interactive: true,
            verdicts: true,
        };
        let extent =
            "Each ruleset’s lists and tallies are in its own folder of the results.".into();
        self.lists = vec![List { heading: "Verdicts by ruleset", table, extent }];

        let refuted =
            records.iter().filter(|record| !record.summary.smallest_counterexample.is_empty());
        self.gallery = Gallery::draw(
            refuted.map(|&record| (record, &*record.summary.smallest_counterexample, "")),
        );
    }
}

/// The names and expressions in one table of the conjecture file, such as `[define]`.
fn expressions(record: &RunRecord, table: &str) -> Vec<(String, String)> {
    let file: toml::Table = record.text.parse().unwrap_or_default();
    let entries = file.get(table).and_then(toml::Value::as_table).into_iter().flatten();
    entries
        .filter_map(|(name, text)| Some((name.clone(), text.as_str()?.trim().to_string())))
        .collect()
}

/// The entries of `[game]` that decide the game, and then its defines and its parameters' defaults.
fn game_entries(text: &str) -> Vec<(String, String)> {
    let file: toml::Table = text.parse().unwrap_or_default();
    let game = file.get("game").and_then(toml::Value::as_table).into_iter().flatten();
    let entries = game
        .filter(|(key, _)| *key != "picture")
        .flat_map(|entry| entry.1.as_table().map_or(vec![entry], |inner| inner.iter().collect()));
    let spelled = |value: &toml::Value| match value.as_str() {
        Some(expression) => expression.trim().to_string(),
        None => value.to_string(),
    };
    entries.map(|(key, value)| (key.clone(), spelled(value))).collect()
}

/// Pictures of the smallest counterexamples.
#[derive(Default)]
pub struct Gallery {
    pub figures: Vec<Figure>,
    pub is_wide: bool,
    pub is_hunted: bool,
}

pub struct Figure {
    pub svg: String,
    pub object: String,
    /// The witness, or else the rules that tell this sweep from the others of its file.
    pub remark: String,
}

impl Gallery {
    /// Takes counterexamples as their sweep, object and witness, and draws as many as have room.
    pub fn draw<'a>(found: impl Iterator<Item = (&'a RunRecord, &'a str, &'a str)>) -> Gallery {
        let mut found = found.peekable();
        let domain = found.peek().and_then(|(record, ..)| record.domain());
        let is_wide = domain.is_some_and(|domain| domain.spec().has_wide_pictures);
        let room = if is_wide { 2 } else { 6 };
        Gallery {
            figures: found.take(room).filter_map(figure).collect(),
            is_wide,
            is_hunted: false,
        }
    }
}

fn figure((record, object, witness): (&RunRecord, &str, &str)) -> Option<Figure> {
    let domain = record.domain()?;
    let settings = stored_settings(&*domain, &record.bounds, &record.rules).ok()?;
    let bindings = witness.split("; ").filter_map(|binding| binding.split_once('=')).collect_vec();
    let svg = domain.picture(&settings, object, Some(&bindings))?;
    let shows_rules = witness.is_empty() && record.one_of_many_rules;
    let remark = if shows_rules { &record.summary.rules } else { witness };
    Some(Figure { svg, object: abridged(object, 56), remark: abridged(remark, 120) })
}
