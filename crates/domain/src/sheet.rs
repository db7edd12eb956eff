//! One object in full, for `show` and `explain`.

use anyhow::Result;
use gainsay_language::Trace;
use itertools::{Itertools, chain};

use crate::{spreadsheet, terminal};

#[derive(Clone, Copy)]
pub enum Style<'a> {
    /// For reading.
    Table,
    /// With exact values.
    Csv,
    /// What bears on this evaluation.
    Evidence(&'a Trace),
}

/// The name of the fact that says what is missing from a sheet, and why.
pub const LEFT_OUT: &str = "not worked out";

pub struct Sheet {
    pub facts: Vec<(&'static str, String)>,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub legend: &'static str,
}

impl Sheet {
    pub fn text(&self) -> String {
        let width = self.facts.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let facts =
            self.facts.iter().map(|(name, value)| format!("{name:width$}  {value}")).join("\n");
        let body = (!self.rows.is_empty()).then(|| {
            format!("{}\n{}", terminal::table(&self.header, &[], self.rows.clone()), self.legend)
        });
        chain([facts], body).filter(|part| !part.is_empty()).join("\n\n").trim_end().into()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let guarded = |cell: &String| spreadsheet::guarded_unless_number(cell).into_owned();
        let rows = self.rows.iter().map(|row| row.iter().map(guarded).collect());
        spreadsheet::csv_bytes(&self.header, rows)
    }
}
