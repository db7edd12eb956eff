//! Finds the header of an object CSV under any title lines, and names its columns.

use gainsay_math::text::excerpt;
use itertools::Itertools;

use super::HasObject;
use super::cells::{self, NO_DELIMITER, SPACES};
use crate::input::object;

pub const OBJECT: &str = "object";

/// Where a table begins and how its cells are separated.
pub struct Start {
    pub offset: usize,
    pub line: usize,
    pub delimiter: char,
    cells: Vec<String>,
}

/// The first line that names every column needed or, failing that, the first that names `object`.
pub fn find(text: &str, typed_columns: &[String], has_object: HasObject) -> Result<Start, String> {
    let is_complete = |start: &Start| typed_columns.iter().all(|name| has(&start.cells, name));
    if let Some(start) = candidates(text).find(is_complete) {
        return refuse_objects_above(text, &start, has_object).map(|()| start);
    }
    candidates(text).next().ok_or_else(|| match text.lines().find(|line| !line.trim().is_empty()) {
        Some(first) => {
            format!("no column is named `object` (the file starts `{}`)", excerpt(first))
        }
        None => "the file is empty; it needs a header line with a column named `object`".into(),
    })
}

/// The lines that name `object`, and then those that do so after a `#`, as numpy writes a header.
pub fn candidates(text: &str) -> impl Iterator<Item = Start> {
    let delimiters =
        declared_delimiter(text).map_or(vec![',', ';', '\t', '|'], |declared| vec![declared]);
    let after_mark = [&delimiters[..], &[SPACES]].concat();
    let lines = (1..).zip(text.split_inclusive('\n')).scan(0, |end, (line, content)| {
        *end += content.len();
        Some((line, content, *end))
    });
    let lines = lines.filter(|(_, content, _)| content.to_lowercase().contains(OBJECT));
    let plain = lines
        .clone()
        .filter_map(move |(line, content, end)| as_header(line, content, end, &delimiters));
    let commented = lines.filter_map(move |(line, content, end)| {
        as_header(line, content.strip_prefix('#')?, end, &after_mark)
    });
    plain.chain(commented)
}

fn as_header(line: usize, content: &str, end: usize, delimiters: &[char]) -> Option<Start> {
    let splits = delimiters.iter().map(|&delimiter| (delimiter, split_line(content, delimiter)));
    let headers = splits.filter(|(_, cells)| has(cells, OBJECT));
    let (delimiter, cells) = headers
        .max_by_key(|(delimiter, cells)| (*delimiter != SPACES && cells.len() > 1, cells.len()))?;
    let delimiter = if cells.len() > 1 { delimiter } else { NO_DELIMITER };
    Some(Start { offset: end - content.len(), line, delimiter, cells })
}

/// Excel's `sep=;` line.
fn declared_delimiter(text: &str) -> Option<char> {
    let (key, value) = text.lines().next()?.trim_start_matches('"').split_once('=')?;
    value.chars().next().filter(|delimiter| delimiter.is_ascii() && key.eq_ignore_ascii_case("sep"))
}

fn split_line(line: &str, delimiter: char) -> Vec<String> {
    cells::records(line, 1, delimiter)
        .ok()
        .and_then(|mut records| records.pop())
        .unwrap_or_default()
        .1
}

fn has(cells: &[String], name: &str) -> bool {
    cells.iter().any(|cell| same_name(cell, name))
}

fn same_name(cell: &str, name: &str) -> bool {
    cell.trim().chars().flat_map(char::to_lowercase).eq(name.chars().flat_map(char::to_lowercase))
}

/// Sorting a sheet can move its header down, and the rows above it must not pass for a title.
fn refuse_objects_above(text: &str, start: &Start, has_object: HasObject) -> Result<(), String> {
    let place = start.cells.iter().position(|cell| same_name(cell, OBJECT));
    for (line, content) in (1..).zip(text[..start.offset].lines()) {
        let cells = split_line(content, start.delimiter);
        let cell = place.and_then(|place| cells.get(place));
        let is_listed = |cell: &&String| {
            object::parse(cell).map_or_else(
                |_| !cell.trim().is_empty() && has_object(&[cell]),
                |items| !items.is_empty(),
            )
        };
        if let Some(cell) = cell.filter(is_listed) {
            let (cell, header) = (excerpt(cell), start.line);
            return Err(format!(
                "line {line}: the object `{cell}` is above the header on line {header}; move it below"
            ));
        }
    }
    Ok(())
}

/// The header's names, with `object` and the typed columns spelled as the caller spells them.
pub fn names(mut names: Vec<String>, typed_columns: &[String]) -> Result<Vec<String>, String> {
    let twice =
        |name: &str| format!("two columns are named `{}`; rename or remove one", excerpt(name));
    if typed_columns.iter().any(|name| name == OBJECT) {
        return Err(
            "the column `object` holds the objects, so it cannot be declared under [given]".into(),
        );
    }
    for wanted in [OBJECT].into_iter().chain(typed_columns.iter().map(String::as_str)) {
        // Mathematicians do call two things `n` and `N`, so an exact match comes first.
        if wanted != OBJECT && names.iter().any(|name| name == wanted) {
            continue;
        }
        let matches =
            names.iter().positions(|name| same_name(name, wanted) && !typed_columns.contains(name));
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
