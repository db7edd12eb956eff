//! `counterexamples.csv` and `undecided.csv`, with a plain account of what the list leaves out.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gainsay_domain::input::table::unguard;
use gainsay_math::limits::grouped;

use super::table::{HtmlTable, damaged, open};
use crate::store::record::RunRecord;

/// More than this makes the page slow to open and too large to mail.
const MOST_ROWS: usize = 2_000;
const MOST_BYTES: usize = 1 << 20;

pub struct List {
    pub heading: &'static str,
    pub table: HtmlTable,
    pub extent: String,
}

impl List {
    /// A claim without a loop has no witness, and an empty column would only raise questions.
    pub fn without_blank_witnesses(mut self) -> List {
        let HtmlTable { columns, rows, .. } = &mut self.table;
        if rows.iter().all(|row| row[2].is_empty()) {
            rows.iter_mut().chain([columns]).for_each(|row| drop(row.remove(2)));
        }
        self
    }
}

/// `total` is the summary's count of such objects. There is no list if it is zero.
pub fn read(
    path: &Path,
    heading: &'static str,
    total: &str,
    record: &RunRecord,
) -> Result<Option<List>> {
    if total == "0" || total.is_empty() {
        return Ok(None);
    }
    let cells = |row: &csv::StringRecord| {
        row.iter().map(|cell| unguard(cell, true).to_string()).collect::<Vec<_>>()
    };
    let mut reader = open(path)?;
    let columns = cells(reader.headers().with_context(|| damaged(path))?);
    ensure!(columns.starts_with(&["object", "size", "witness"].map(String::from)), damaged(path));
    let (mut rows, mut listed, mut bytes) = (Vec::new(), 0, 0);
    for row in reader.records() {
        let row = row.with_context(|| damaged(path))?;
        if listed < MOST_ROWS && bytes < MOST_BYTES {
            bytes += row.as_slice().len();
            rows.push(cells(&row));
        }
        listed += 1;
    }

    let (of_total, file) = (grouped(total), path.file_name().unwrap_or_default().display());
    let mut extent = match listed {
        1 if total == "1" => "The only one found.".into(),
        _ if listed.to_string() == total => {
            format!("All {of_total} that were found, the smallest first.")
        }
        _ if listed == record.keep => {
            format!(
                "The smallest {} of {of_total}: the list was cut by --keep {listed}.",
                grouped(listed)
            )
        }
        _ => format!("{} of the {of_total} that were found are listed.", grouped(listed)),
    };
    if rows.len() < listed {
        extent += &format!(" This page has only the first {} rows of {file}.", grouped(rows.len()));
    }
    if !record.finished {
        extent += " The list is provisional: a smaller one may yet be found.";
    }
    Ok(Some(List {
        heading,
        table: HtmlTable { interactive: true, ..HtmlTable::plain(columns, rows) },
        extent,
    }))
}
