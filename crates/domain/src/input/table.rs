//! A CSV of objects as people save it. Whatever could be read in two ways is refused, with the line
//! and a fix.

mod cells;
mod header;
mod headerless;
mod number;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use self::cells::{NO_DELIMITER, open_brackets};
use self::header::OBJECT;
use self::number::Style;
use gainsay_math::graph::Graph;
use gainsay_math::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectTable {
    /// `object`, then the other named columns in the file's order.
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    /// Counted from 1, as an editor does.
    pub line: usize,
    pub cells: Vec<String>,
}

/// What the conjecture file says of a table.
#[derive(Default)]
pub struct Layout {
    /// The names of the columns, for a file without a header.
    pub names: Option<Vec<String>>,
    /// The columns that are not text. They must be there, and come back under these names.
    pub typed: Vec<String>,
    /// Those of them that come back spelled as `-12`, `13/32`, `0.4062` or `1.5e-7`.
    pub numbers: Vec<String>,
}

/// Whether the game reads any of these texts as one of its objects.
pub type HasObject<'a> = &'a dyn Fn(&[&str]) -> bool;

pub fn read(text: &str, layout: &Layout, has_object: HasObject) -> Result<ObjectTable, String> {
    let (delimiter, records) = match &layout.names {
        Some(names) => {
            let (delimiter, records) = headerless::records(text, names.len(), has_object)?;
            (delimiter, [vec![(0, names.clone())], records].concat())
        }
        None => {
            let start = header::find(text, &layout.typed, has_object)?;
            (start.delimiter, cells::records(&text[start.offset..], start.line, start.delimiter)?)
        }
    };
    let mut records = records.into_iter();
    let (header_line, written) = records.next().unwrap_or_default();
    let guarded = is_own_header(&written);
    let tidy = |cells: Vec<String>| {
        cells.iter().map(|cell| unguard(cell, guarded).to_string()).collect_vec()
    };
    let written = tidy(written);
    let names =
        header::names(written.clone(), &layout.typed).map_err(|cause| match layout.names {
            Some(_) => format!("in `columns`, {cause}"),
            None => format!("line {header_line}: {cause}"),
        })?;

    let others = names.iter().positions(|name| !name.is_empty() && name != OBJECT);
    let kept = names.iter().positions(|name| name == OBJECT).chain(others).collect_vec();
    let columns = kept.iter().map(|&place| names[place].clone()).collect();
    let mut table = ObjectTable { columns, rows: Vec::new() };
    for (line, cells) in records {
        let padded = cells.get(kept[0]).cloned().unwrap_or_default();
        let mut cells = tidy(cells);
        // Files joined end to end repeat their header.
        if cells.iter().all(String::is_empty) || cells == written {
            continue;
        }
        check_shape(&cells, &names, &kept, delimiter)
            .map_err(|cause| format!("line {line}: {cause}"))?;
        // A space may be a letter of the game, so the game trims its own objects.
        if padded.trim() == cells[kept[0]] {
            cells[kept[0]] = padded;
        }
        let cells = kept.iter().map(|&place| std::mem::take(&mut cells[place])).collect();
        table.rows.push(TableRow { line, cells });
    }
    clean_numbers(&mut table, &layout.numbers, delimiter == ';')?;
    Ok(table)
}

/// A file of graphs as nauty writes it: one on each line, and perhaps `>>graph6<<` before the first.
pub fn read_graphs(text: &str) -> Result<ObjectTable, String> {
    let lines = (1..).zip(text.lines().map(|line| line.trim().trim_start_matches(Graph::HEADER)));
    let row = |(line, content): (usize, &str)| match Graph::read(content) {
        Ok(_) => Ok(TableRow { line, cells: vec![content.into()] }),
        Err(cause) => Err(format!("line {line}, `{}`: {cause}", excerpt(content))),
    };
    let rows = lines.filter(|(_, content)| !content.is_empty()).map(row).try_collect()?;
    Ok(ObjectTable { columns: vec![OBJECT.into()], rows })
}

/// How many columns a file seems to have, if no line of it could be a header.
pub fn width_without_header(text: &str, has_object: HasObject) -> Option<usize> {
    header::candidates(text).next().is_none().then(|| headerless::likely_width(text, has_object))?
}

/// Whether a list of results, `table` or `show` wrote it.
fn is_own_header(names: &[String]) -> bool {
    matches!(
        names.iter().map(|name| name.trim()).collect_vec()[..],
        [OBJECT, "size", ..] | ["rules", OBJECT, "size", ..] | [.., "wins_normal", "wins_misere"]
    )
}

pub(crate) const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\n'];

/// Trims a cell, or removes the `'` with which gainsay kept it from becoming a spreadsheet formula.
pub fn unguard(cell: &str, guarded: bool) -> &str {
    let formula = |rest: &&str| guarded && rest.starts_with(FORMULA_STARTS);
    cell.strip_prefix('\'').filter(formula).unwrap_or(cell.trim())
}

/// Checks that a row has a cell under each name, and nothing under no name. `kept` starts with the
/// object's place.
fn check_shape(
    cells: &[String],
    names: &[String],
    kept: &[usize],
    delimiter: char,
) -> Result<(), String> {
    let delimiter = if delimiter == NO_DELIMITER { ',' } else { delimiter };
    let joined = |cells: &[String]| excerpt(&cells.join(&delimiter.to_string()));
    let object = cells.get(kept[0]).map_or("", String::as_str);
    let mut depths = cells.iter().skip(kept[0]).scan(0, |depth, cell| {
        *depth += open_brackets(cell);
        Some(*depth)
    });
    if let Some(more @ 1..) = depths.position(|depth| depth <= 0) {
        let whole = joined(&cells[kept[0]..=kept[0] + more]);
        return Err(format!(
            "`{whole}` is split over {} cells; put it in quotes: \"{whole}\"",
            more + 1
        ));
    }
    // Unnamed columns on the left are the row numbers that pandas and R write.
    let leftmost = names.iter().take_while(|name| name.is_empty()).count();
    let unnamed = |place: &usize| names.get(*place).is_none_or(String::is_empty);
    if let Some(place) =
        (leftmost..cells.len()).filter(unnamed).find(|&place| !cells[place].is_empty())
    {
        return Err(format!(
            "`{}` in `{}` is in column {}, which has no name; name it, or put quotes around a cell that contains `{}`",
            excerpt(&cells[place]),
            joined(cells),
            place + 1,
            delimiter.escape_default(),
        ));
    }
    if let Some(&place) = kept.iter().find(|&&place| place >= cells.len()) {
        let (row, name) = (joined(cells), excerpt(&names[place]));
        return Err(format!(
            "`{row}` has no cell for the column `{name}`; give each row a cell for every column"
        ));
    }
    if object.is_empty() {
        return Err(format!("`{}` has no object; fill it in or remove the row", joined(cells)));
    }
    Ok(())
}

fn clean_numbers(
    table: &mut ObjectTable,
    number_columns: &[String],
    semicolons: bool,
) -> Result<(), String> {
    let places = table.columns.iter().positions(|name| number_columns.contains(name)).collect_vec();
    let all_cells =
        table.rows.iter().flat_map(|row| places.iter().map(|&place| row.cells[place].as_str()));
    let style = Style::of(all_cells, semicolons);
    for TableRow { line, cells } in &mut table.rows {
        for &place in &places {
            let (cell, column) = (&cells[place], &table.columns[place]);
            if cell.is_empty() {
                return Err(format!(
                    "line {line}: the number in the column `{column}` is missing; fill it in"
                ));
            }
            let refusal = |cause| {
                format!("line {line}: `{}` in the column `{column}` {cause}", excerpt(cell))
            };
            cells[place] = style.clean(cell).map_err(refusal)?;
        }
    }
    Ok(())
}
