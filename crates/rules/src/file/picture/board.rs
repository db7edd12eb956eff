//! Cells on a square grid, with the numbers of their rows and columns.

use gainsay_domain::picture::canvas::{Canvas, FAINT, GREY, INK, Label, abridged, text_width};
use gainsay_language::{Brackets, Value};
use itertools::Itertools;

const CELL: f64 = 30.0;
const MOST_SIDE: f64 = 600.0;
const LEAST_LETTERED: f64 = 16.0;
const MARGIN: f64 = 10.0;

struct Cell {
    row: i64,
    column: i64,
    mark: String,
}

/// Pairs of a row and a column, perhaps with a mark after them; or rows of letters.
fn cells(position: &Value) -> Option<Vec<Cell>> {
    let lettered = |rows: Vec<&str>| {
        let cells = (0..).zip(rows).flat_map(|(row, text)| {
            let cell = move |(column, mark): (i64, char)| Cell { row, column, mark: mark.into() };
            (0..).zip(text.chars()).map(cell)
        });
        cells.filter(|cell| cell.mark != " ").collect_vec()
    };
    if let Value::Text(text) = position {
        return Some(lettered(text.split(['/', '|', '\n']).collect()));
    }
    let items = position.items().ok()?;
    if let Ok(rows) = items.iter().map(Value::as_text).collect() {
        return Some(lettered(rows));
    }
    let cell = |item: &Value| {
        let parts = item.items().ok()?;
        let [row, column, marks @ ..] = &parts[..] else { return None };
        let mark = marks.iter().at_most_one().ok()?;
        let mark = mark.map_or(".".into(), |mark| abridged(&mark.spelled(Brackets::Square), 3));
        Some(Cell { row: row.whole().ok()?, column: column.whole().ok()?, mark })
    };
    items.iter().map(cell).collect()
}

pub fn draw(position: &Value) -> Option<String> {
    let cells = cells(position)?;
    let ends = |of: fn(&Cell) -> i64| cells.iter().map(of).minmax().into_option();
    let Some(((top, bottom), (left, right))) = ends(|it| it.row).zip(ends(|it| it.column)) else {
        return Some(super::nothing("no cells"));
    };
    let (rows, columns) = (bottom.abs_diff(top) as f64 + 1.0, right.abs_diff(left) as f64 + 1.0);
    let side = (MOST_SIDE / rows.max(columns)).min(CELL);
    let room = |ends: [i64; 2]| {
        ends.map(|end| text_width(&end.to_string())).into_iter().fold(0.0, f64::max)
    };
    let start = (MARGIN + room([top, bottom]) + 6.0, MARGIN + 20.0);
    let x = |column: i64| start.0 + column.abs_diff(left) as f64 * side;
    let y = |row: i64| start.1 + row.abs_diff(top) as f64 * side;
    let title = format!("A board of {rows} by {columns} cells, of which {} are there", cells.len());
    let width = x(right) + side.max(room([left, right])) + MARGIN;
    let mut canvas = Canvas::new(title, width, y(bottom) + side + MARGIN);

    let is_lettered = side >= LEAST_LETTERED;
    if is_lettered {
        let places = (top..=bottom).cartesian_product(left..=right);
        canvas.boxes(
            places.map(|(row, column)| ((x(column), y(row)), (side, side))),
            "none",
            FAINT,
        );
    }
    let square = |cell: &Cell| ((x(cell.column), y(cell.row)), (side.max(1.0), side.max(1.0)));
    for fill in cells.iter().map(|cell| super::tint(&cell.mark)).unique() {
        let alike = cells.iter().filter(|cell| super::tint(&cell.mark) == fill);
        canvas.boxes(alike.map(square), fill, if is_lettered { INK } else { GREY });
    }
    for cell in cells.iter().filter(|cell| is_lettered && cell.mark != ".") {
        let middle = (x(cell.column) + side / 2.0, y(cell.row) + side / 2.0);
        canvas.text(middle, "middle", Label::plain(&cell.mark));
    }
    let stride = |room: f64| (room / side).ceil() as usize;
    for row in (top..=bottom).step_by(stride(LEAST_LETTERED)) {
        canvas.text((start.0 - 6.0, y(row) + side / 2.0), "end", Label::plain(row));
    }
    for column in (left..=right).step_by(stride(room([left, right]) + 4.0)) {
        canvas.text((x(column) + side / 2.0, start.1 - 12.0), "middle", Label::plain(column));
    }
    Some(canvas.to_string())
}
