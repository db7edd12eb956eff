//! Cuts text into records and cells.

use gainsay_math::graph::Graph;
use gainsay_math::text::excerpt;
use itertools::Itertools;

/// Stands for any run of spaces and tabs that is not within brackets.
pub const SPACES: char = ' ';
/// For a table of one column, where commas need no quotes. No text that was decoded holds this.
pub const NO_DELIMITER: char = '\x1F';
/// Beside a single column, a spreadsheet may still write empty cells.
const EMPTY_CELLS: [char; 4] = [',', ';', '\t', ' '];

/// The cells of a record, after the line on which it starts.
pub type Record = (usize, Vec<String>);

pub fn records(text: &str, first_line: usize, delimiter: char) -> Result<Vec<Record>, String> {
    let text = if delimiter == SPACES { &text.replace('\t', " ") } else { text };
    let text = with_tight_quotes(text, first_line, delimiter)?;
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter as u8)
        .from_reader(text.as_bytes());
    let numbered = |record: csv::StringRecord| {
        // The crate gives the place at which it began to look, before any empty lines.
        let line = record.position().map_or(1, |place| {
            place.line() as usize
                + text.bytes().skip(place.byte() as usize).take_while(|&byte| byte == b'\n').count()
        });
        let cells = match delimiter {
            SPACES => joined_within_brackets(record.iter().filter(|cell| !cell.is_empty())),
            NO_DELIMITER => record.iter().map(|cell| without_empty_cells(cell).into()).collect(),
            _ => record.iter().map(String::from).collect(),
        };
        (first_line + line - 1, cells)
    };
    reader.into_records().map_ok(numbered).try_collect().map_err(|error| error.to_string())
}

/// Spaces alone are kept, since they may be part of the object.
fn without_empty_cells(cell: &str) -> &str {
    let bare = cell.trim_end_matches(EMPTY_CELLS);
    if bare == cell.trim_end_matches(' ') { cell } else { bare }
}

/// How many more brackets a cell opens than it closes. In graph6 they are letters like any other.
pub fn open_brackets(cell: &str) -> isize {
    let count = |brackets: [char; 3]| cell.matches(brackets).count() as isize;
    let open = count(['(', '[', '{']) - count([')', ']', '}']);
    if open == 0 || Graph::read(cell).is_ok() { 0 } else { open }
}

fn joined_within_brackets<'a>(pieces: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    let mut depth = 0;
    for piece in pieces {
        match cells.last_mut().filter(|_| depth > 0) {
            Some(cell) => cell.extend([" ", piece]),
            None => cells.push(piece.into()),
        }
        depth = (depth + open_brackets(piece)).max(0);
    }
    cells
}

/// Removes the padding round quoted cells, and refuses a quote that does not close its cell. The
/// `csv` crate would take the first as plain text and the second as one long cell.
fn with_tight_quotes(text: &str, first_line: usize, delimiter: char) -> Result<String, String> {
    let ends_cell = |c: char| c == '\n' || c == delimiter;
    let is_padding = |c: char| c.is_whitespace() && !ends_cell(c);
    let mut tight = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once('"') {
        tight += before;
        let unpadded = tight.trim_end_matches(is_padding);
        if !unpadded.chars().next_back().is_none_or(ends_cell) {
            tight.push('"');
            rest = inside;
            continue;
        }
        tight.truncate(unpadded.len());
        let refusal =
            |cause: String| format!("line {}: {cause}", first_line + tight.matches('\n').count());
        let never_closed = || {
            let opening = excerpt(inside.lines().next().unwrap_or_default());
            refusal(format!("the quote in `\"{opening}` is never closed; add the closing `\"`"))
        };
        let (content, after) = inside.split_at(closing_quote(inside).ok_or_else(never_closed)?);
        let (stray, next) =
            after[1..].split_at(after[1..].find(ends_cell).unwrap_or(after.len() - 1));
        match if delimiter == NO_DELIMITER { stray.trim_end_matches(EMPTY_CELLS) } else { stray }
            .trim()
        {
            "" => tight.extend(["\"", content, "\""]),
            _ if content.contains('\n') => return Err(never_closed()),
            stray => {
                let advice = "put the whole cell in quotes, and double those inside it";
                return Err(refusal(format!(
                    "`{}` follows a closing quote; {advice}",
                    excerpt(stray)
                )));
            }
        }
        rest = next;
    }
    Ok(tight + rest)
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(place, _)| place).peekable();
    std::iter::from_fn(|| quotes.next().map(|place| (place, quotes.next_if_eq(&(place + 1)))))
        .find_map(|(place, double)| double.is_none().then_some(place))
}
