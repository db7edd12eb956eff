//! Finds the header of an object CSV under any title lines, and names its columns.

use itertools::Itertools;

use super::cells::Records;
use crate::input::object;
use crate::input::text::excerpt;

pub const OBJECT: &str = "object";

/// Where a table begins and how its cells are separated.
pub struct Start {
    pub offset: usize,
    pub line: usize,
    pub delimiter: Option<char>,
    cells: Vec<String>,
}

/// The first line that names every column needed or, failing that, the first that names `object`.
pub fn find(text: &str, number_columns: &[String]) -> Result<Start, String> {
    let delimiters = declared_delimiter(text).map_or(vec![',', ';', '\t', '|'], |declared| vec![declared]);
    let mut lacking_columns = None;
    let mut offset = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        let splits = delimiters.iter().map(|&delimiter| (delimiter, split_line(content, Some(delimiter))));
        let headers = splits.filter(|(_, cells)| has(cells, OBJECT));
        if let Some((delimiter, cells)) = headers.max_by_key(|(_, cells)| cells.len()) {
            let start = Start { offset, line, delimiter: (cells.len() > 1).then_some(delimiter), cells };
            if number_columns.iter().all(|name| has(&start.cells, name)) {
                return refuse_objects_above(text, &start).map(|()| start);
            }
            lacking_columns.get_or_insert(start);
        }
        offset += content.len();
    }
    lacking_columns.ok_or_else(|| match text.lines().find(|line| !line.trim().is_empty()) {
        Some(first) => format!(
            "no column is named `object` (the file starts `{}`); put a header line with that name above the objects",
            excerpt(first)
        ),
        None => "the file is empty; it needs a header line with a column named `object`".into(),
    })
}

/// Excel's `sep=;` line.
fn declared_delimiter(text: &str) -> Option<char> {
    let (key, value) = text.lines().next()?.trim_start_matches('"').split_once('=')?;
    value.chars().next().filter(|_| key.eq_ignore_ascii_case("sep"))
}

fn split_line(line: &str, delimiter: Option<char>) -> Vec<String> {
    Records::new(line, 1, delimiter).next().and_then(Result::ok).map(|(_, cells)| cells).unwrap_or_default()
}

fn has(cells: &[String], name: &str) -> bool {
    cells.iter().any(|cell| same_name(cell, name))
}

fn same_name(cell: &str, name: &str) -> bool {
    cell.trim().chars().flat_map(char::to_lowercase).eq(name.chars().flat_map(char::to_lowercase))
}

/// Sorting a sheet can move its header down, and the rows above it must not pass for a title.
fn refuse_objects_above(text: &str, start: &Start) -> Result<(), String> {
    let place = start.cells.iter().position(|cell| same_name(cell, OBJECT));
    for (line, content) in (1..).zip(text[..start.offset].lines()) {
        let cells = split_line(content, start.delimiter);
        let cell = place.and_then(|place| cells.get(place));
        if let Some(cell) = cell.filter(|cell| object::numbers(cell).is_ok() || object::groups(cell).is_ok()) {
            let (cell, header) = (excerpt(cell), start.line);
            return Err(format!(
                "line {line}: the object `{cell}` is above the header on line {header}; move it below"
            ));
        }
    }
    Ok(())
}

/// The header's names, with `object` and the number columns spelled as the caller spells them.
pub fn names(mut names: Vec<String>, number_columns: &[String]) -> Result<Vec<String>, String> {
    let twice = |name: &str| format!("two columns are named `{}`; rename or remove one", excerpt(name));
    if number_columns.iter().any(|name| name == OBJECT) {
        return Err("the column `object` holds the objects, so it cannot be declared a number".into());
    }
    for wanted in [OBJECT].into_iter().chain(number_columns.iter().map(String::as_str)) {
        // Mathematicians do call two things `n` and `N`, so an exact match comes first.
        if wanted != OBJECT && names.iter().any(|name| name == wanted) {
            continue;
        }
        let matches = names.iter().positions(|name| same_name(name, wanted) && !number_columns.contains(name));
        match matches.collect_vec()[..] {
            [place] => names[place] = wanted.to_string(),
            [] => {
                let found = excerpt(&names.iter().filter(|name| !name.is_empty()).join(", "));
                return Err(format!("no column is named `{wanted}`; the columns are {found}"));
            }
            _ => return Err(twice(wanted)),
        }
    }
    let repeated = names.iter().filter(|name| !name.is_empty()).duplicates().next().cloned();
    repeated.map_or(Ok(names), |name| Err(twice(&name)))
}
