//! A grid as a walled board, with the marker in its first cell.

use gainsay_domain::picture::canvas::{COLOURS, Canvas, INK, Label, text_width};

const CELL: f64 = 34.0;
const MOST_SIDE: f64 = 480.0;
/// Room for the labels, above the board and to its left.
const START: f64 = 26.0;
const MARGIN: f64 = 10.0;
const DOWN: &str = "← Left";
const ALONG: &str = "Right →";

/// A cell adds 1 for a wall below it, and 2 for a wall on its right.
pub fn board(grid: &[Vec<u32>]) -> String {
    let columns = grid.iter().map(Vec::len).max().unwrap_or(0);
    let cell = (MOST_SIDE / columns.max(grid.len()).max(1) as f64).min(CELL);
    let corner =
        |row: usize, column: usize| (START + column as f64 * cell, START + row as f64 * cell);
    let (right, bottom) = corner(grid.len(), columns);
    let least = START + text_width(ALONG);
    let title = format!("A maze of {} by {columns} cells", grid.len());
    let mut canvas = Canvas::new(title, right.max(least) + MARGIN, bottom.max(least) + MARGIN);

    let cells = || {
        let rows = grid.iter().enumerate();
        rows.flat_map(|(row, line)| (0..line.len()).map(move |column| (row, column)))
    };
    let has = |row: usize, column: usize| grid.get(row).is_some_and(|line| column < line.len());
    canvas.boxes(
        cells().map(|(row, column)| (corner(row, column), (cell, cell))),
        "#f7f7f7",
        "#ccc",
    );
    for (row, column) in cells() {
        let walls = grid[row][column];
        let far = corner(row + 1, column + 1);
        let sides = [
            (row == 0 || !has(row - 1, column), [corner(row, column), corner(row, column + 1)]),
            (column == 0, [corner(row, column), corner(row + 1, column)]),
            (walls & 1 != 0 || !has(row + 1, column), [corner(row + 1, column), far]),
            (walls & 2 != 0 || !has(row, column + 1), [corner(row, column + 1), far]),
        ];
        for (_, ends) in sides.into_iter().filter(|(is_wall, _)| *is_wall) {
            canvas.line(ends, INK, (cell / 12.0).max(0.5));
        }
    }
    if has(0, 0) {
        canvas.dots(&[(START + cell / 2.0, START + cell / 2.0)], cell / 4.0, COLOURS[2], false);
    }
    canvas.text((START, 11.0), "start", Label::plain(ALONG));
    // Turned on its side, the arrow points down.
    canvas.side_text(START + text_width(DOWN) / 2.0, Label::plain(DOWN));
    canvas.to_string()
}
