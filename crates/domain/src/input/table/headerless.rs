//! A file whose columns are named elsewhere, such as an OEIS b-file.

use gainsay_math::text::excerpt;
use itertools::Itertools;

use super::HasObject;
use super::cells::{self, Record, SPACES};
use crate::input::object;

/// From the least likely to stand inside a cell to the most.
const DELIMITERS: [char; 5] = ['\t', '|', ';', ',', SPACES];
const COMMENT: char = '#';
/// How many pieces of a file are shown to the game for each mark.
const MOST_TRIED: usize = 1_000;

/// The delimiter, and the records without the comments.
pub fn records(
    text: &str,
    columns: usize,
    has_object: HasObject,
) -> Result<(char, Vec<Record>), String> {
    let letters = marks_in_objects(text, has_object);
    let rows = without_comments(text, &letters);
    let delimiter = delimiter(&rows, columns, &letters)?;
    if letters.contains(&COMMENT) {
        refuse_rows_like_comments(text, delimiter, columns)?;
    }
    Ok((delimiter, cells::records(&rows, 1, delimiter)?))
}

/// The marks that are letters of this game, as in the board `.#|..`, and so are not punctuation.
fn marks_in_objects(text: &str, has_object: HasObject) -> Vec<char> {
    let is_letter = |mark: &char| {
        let parts = |c: char| c != *mark && (c.is_whitespace() || "\",;".contains(c));
        let pieces = text.split(parts).filter(|piece| piece.contains(*mark)).take(MOST_TRIED);
        has_object(&pieces.filter(|piece| object::parse(piece).is_err()).collect_vec())
    };
    [COMMENT, '|', ';'].into_iter().filter(is_letter).collect()
}

/// Where `#` is a letter, a comment needs a space and some words after it.
fn is_comment(line: &str, letters: &[char]) -> bool {
    line.trim()
        .strip_prefix(COMMENT)
        .is_some_and(|rest| !letters.contains(&COMMENT) || rest.starts_with(char::is_whitespace))
}

/// The same lines, with comments made empty.
fn without_comments(text: &str, letters: &[char]) -> String {
    text.lines().map(|line| if is_comment(line, letters) { "" } else { line }).join("\n")
}

fn refuse_rows_like_comments(text: &str, delimiter: char, columns: usize) -> Result<(), String> {
    let is_remark = |line: &str| is_comment(line, &[COMMENT]);
    let is_row = |line: &str| {
        let records = cells::records(line, 1, delimiter).unwrap_or_default();
        records.iter().any(|(_, cells)| width(cells) == columns && cells[0].trim() == "#")
    };
    let neighbours = [""].into_iter().chain(text.lines()).chain([""]).tuple_windows();
    for (line, (above, content, below)) in (1..).zip(neighbours) {
        let is_among_remarks = content.trim() == "#" && (is_remark(above) || is_remark(below));
        if is_among_remarks || is_remark(content) && is_row(content) {
            return Err(format!(
                "line {line}: `{}` may be a comment or a row for the position `#`; remove the \
                 comment, or put the position in quotes",
                excerpt(content)
            ));
        }
    }
    Ok(())
}

fn is_whole(cell: &str) -> bool {
    cells::open_brackets(cell) == 0 && !cell.ends_with([',', ';']) && !cell.starts_with([',', ';'])
}

fn width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

/// The delimiter that gives the records this many cells, or does so for longest.
fn delimiter(text: &str, columns: usize, letters: &[char]) -> Result<char, String> {
    let fits = |(_, cells): &Record| {
        [0, columns].contains(&width(cells)) && cells.iter().all(|cell| is_whole(cell))
    };
    let first_misfit = |delimiter: char| match cells::records(text, 1, delimiter) {
        Ok(records) => {
            records.into_iter().find(|record| !fits(record)).map_or(usize::MAX, |(line, _)| line)
        }
        Err(_) => 0,
    };
    // A lone column is parted by spaces, so that the `1 1` of a b-file is never one object.
    let candidates = DELIMITERS.into_iter().filter(|&delimiter| {
        delimiter == SPACES && (columns == 1 || text.contains([' ', '\t']))
            || columns > 1 && text.contains(delimiter)
    });
    let (in_objects, candidates): (Vec<_>, Vec<_>) =
        candidates.partition(|mark| letters.contains(mark));
    let best = candidates.into_iter().max_set_by_key(|&delimiter| first_misfit(delimiter));
    if best.first().is_none_or(|&best| first_misfit(best) < usize::MAX)
        && let Some(&mark) = in_objects.iter().find(|&&mark| first_misfit(mark) == usize::MAX)
    {
        return Err(format!(
            "`{mark}` is a letter of this game's positions, so it cannot also part the {columns} \
             columns; part them by commas or tabs, or name fewer `columns`"
        ));
    }
    if best == [',', SPACES] && first_misfit(SPACES) == usize::MAX {
        let (line, content) =
            (1..).zip(text.lines()).find(|(_, line)| line.contains(',')).unwrap_or_default();
        let advice = "part the cells by tabs or semicolons";
        return Err(format!(
            "line {line}: `{}` can be cut at its commas or at its spaces; {advice}",
            excerpt(content)
        ));
    }
    Ok(best.first().copied().unwrap_or(','))
}

/// How many cells the first record seems to have.
pub fn likely_width(text: &str, has_object: HasObject) -> Option<usize> {
    let letters = marks_in_objects(text, has_object);
    let text = without_comments(text, &letters);
    let first = text.lines().find(|line| !line.trim().is_empty())?;
    let splits = DELIMITERS
        .into_iter()
        .filter(|mark| !letters.contains(mark))
        .filter_map(|delimiter| cells::records(first, 1, delimiter).ok()?.pop());
    let mut widths = splits
        .filter(|(_, cells)| cells.iter().all(|cell| is_whole(cell)))
        .map(|(_, cells)| width(&cells));
    Some(widths.find(|&width| width > 1).unwrap_or(1))
}
