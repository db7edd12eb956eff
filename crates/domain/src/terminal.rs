//! Tables for a terminal.

use std::io::IsTerminal;

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width, presets};
use itertools::Itertools;

const NARROWEST_TEXT: u16 = 18;

/// Users' text with anything that could steer a terminal made visible.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() && c != '\n';
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// A table without borders. The columns in `numeric` are set flush right.
pub fn table(
    header: &[impl AsRef<str>],
    numeric: &[usize],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let header = header.iter().map(AsRef::as_ref).collect_vec();
    laid_out(&header, numeric, &mut rows.into_iter())
}

fn laid_out(
    header: &[&str],
    numeric: &[usize],
    rows: &mut dyn Iterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header.iter().map(|name| printable(name)));
    table.add_rows(rows.map(|row| row.iter().map(|cell| printable(cell)).collect_vec()));
    if std::io::stdout().is_terminal() {
        table.set_content_arrangement(ContentArrangement::Dynamic);
    }
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        // An object or a number that is broken over lines cannot be copied, so only the last column
        // wraps.
        column.set_constraint(match place + 1 == header.len() {
            true => ColumnConstraint::LowerBoundary(Width::Fixed(NARROWEST_TEXT)),
            false => ColumnConstraint::ContentWidth,
        });
        if numeric.contains(&place) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
