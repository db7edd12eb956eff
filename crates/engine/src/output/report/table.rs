//! The CSVs of a results folder on the way in, and the page's tables on the way out.

use std::f64::consts::LOG10_2;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use askama::Template;
use dashu_base::EstimatedLog2;
use dashu_int::UBig;
use dashu_ratio::RBig;
use gainsay_language::significant;
use gainsay_math::limits::grouped;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// In characters. A longer cell may wrap, down to the same width in `report.css`.
const SHORT_CELL: usize = 16;
const CELL_PADDING: usize = 3;
/// As many as fit across a printed page.
const PAGE_WIDTH: usize = 84;
/// The size of a fraction up to this long can be seen at a glance.
const SHORT_FRACTION: usize = 7;
const DECIMAL_DIGITS: usize = 6;

#[derive(Template)]
#[template(path = "table.html")]
pub struct HtmlTable {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Whether the reader can sort and filter it. The rows must come in the order of the first
    /// column.
    pub interactive: bool,
    /// Whether each cell of the second column starts with a verdict.
    pub verdicts: bool,
}

impl HtmlTable {
    pub fn plain(columns: Vec<String>, rows: Vec<Vec<String>>) -> HtmlTable {
        HtmlTable { columns, rows, interactive: false, verdicts: false }
    }

    /// Cuts a wide table into several that fit the page, each with the first column.
    pub fn into_bands(self) -> Vec<HtmlTable> {
        let width = |place: usize| {
            let lengths = self.rows.iter().chain([&self.columns]).map(|row| row[place].len());
            lengths.max().unwrap_or(0).min(SHORT_CELL) + CELL_PADDING
        };
        let mut bands = vec![vec![0]];
        for place in 1..self.columns.len() {
            match bands.last_mut() {
                Some(band)
                    if band.iter().copied().chain([place]).map(width).sum::<usize>()
                        <= PAGE_WIDTH =>
                {
                    band.push(place)
                }
                _ => bands.push(vec![0, place]),
            }
        }
        let table = |band: Vec<usize>| {
            let cut = |row: &Vec<String>| band.iter().map(|&place| row[place].clone()).collect();
            HtmlTable::plain(cut(&self.columns), self.rows.iter().map(cut).collect())
        };
        bands.into_iter().map(table).collect()
    }

    fn is_long(&self, cell: &str) -> bool {
        cell.chars().count() > SHORT_CELL
    }

    /// What stands beside a long fraction.
    fn decimal(&self, cell: &str) -> Option<String> {
        let is_long_fraction = cell.len() > SHORT_FRACTION && cell.contains('/');
        let fraction = Some(cell).filter(|_| is_long_fraction).and_then(as_number)?;
        Some(significant(&fraction.into(), DECIMAL_DIGITS))
    }

    /// For each column, whether it holds only numbers, which are set flush right.
    fn numeric(&self) -> Vec<bool> {
        let is_number =
            |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || ",/-".contains(c));
        let numeric = |place: usize| {
            let mut cells = self.rows.iter().map(|row| &row[place]);
            cells.clone().all(is_number) && cells.any(|cell| !cell.is_empty())
        };
        (0..self.columns.len()).map(numeric).collect()
    }
}

pub fn as_number(text: &str) -> Option<RBig> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(RBig::from_parts(
        above.parse().ok()?,
        below.parse().ok().filter(|below: &UBig| !below.is_zero())?,
    ))
}

/// A count of any magnitude.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Count(pub UBig);

impl Count {
    /// For placing a mark. Minus infinity for zero.
    pub fn log10(&self) -> f64 {
        f64::from(self.0.log2_est()) * LOG10_2
    }

    pub fn spelled(&self) -> String {
        grouped(&self.0)
    }
}

impl TryFrom<String> for Count {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Count> {
        text.parse().map(Count).map_err(|_| anyhow!("`{text}` is not a count"))
    }
}

pub fn open(path: &Path) -> Result<csv::Reader<File>> {
    csv::Reader::from_path(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_rows<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>> {
    open(path)?.deserialize().collect::<Result<_, _>>().with_context(|| damaged(path))
}

pub fn damaged(path: &Path) -> String {
    format!("{} is not as `gainsay run` wrote it", path.display())
}
