//! Lays out the points, the axes, the titles and the key.

use fixedbitset::FixedBitSet;
use gainsay_domain::picture::canvas::{Point, abridged, text_width};
use gainsay_math::order;
use itertools::Itertools;

use super::axis::Axis;
use super::colours::{Colouring, Key, SHADES};
use super::figure::{Colour, FAINT, Figure, INK, Marks};
use super::points::{Dimension, Points};
use super::raster::pixel;

const LARGEST_FIELD: Point = (640.0, 520.0);
const LARGEST_CELL: f64 = 80.0;
/// Cells of this size have gaps between them, so that they can be counted.
const PARTED_CELL: f64 = 12.0;
const TOP: f64 = 64.0;
const LINE: f64 = 20.0;
const KEY_WIDTH: f64 = 14.0;

/// Whether whole values take up a third of the grid around them, as a triangle does, and are more
/// than the graph of a function.
pub fn fills_grid(points: &Points) -> bool {
    let (x, y, count) = (&points.dimensions[0], &points.dimensions[1], points.spots.len() as f64);
    let (columns, rows) = (slots(x), slots(y));
    x.is_whole && y.is_whole && count > columns.max(rows) && 3.0 * count >= columns * rows
}

fn slots(dimension: &Dimension) -> f64 {
    dimension.high - dimension.low + 1.0
}

pub fn draw(points: &Points, title: &str, caption: &str) -> Figure {
    let (x, y) = (&points.dimensions[0], &points.dimensions[1]);
    let cell = fills_grid(points).then(|| cell(slots(x), slots(y)));
    let (width, height) = cell
        .map_or(LARGEST_FIELD, |cell| ((cell.0 * slots(x)).round(), (cell.1 * slots(y)).round()));
    let cell = cell.map(|_| (width / slots(x), height / slots(y)));
    let [across, up] = [x, y].map(|dimension| {
        let margin = (dimension.high - dimension.low).max(0.0) * 0.025;
        let margin = if dimension.names.is_empty() { margin } else { margin.max(0.5) };
        Axis::new(dimension, if cell.is_some() { 0.5 } else { margin })
    });
    let rows = up.ticks(height, |_| LINE);
    let left = (rows.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max) + 44.0).ceil();
    let bottom = TOP + height;

    let mut figure = Figure::new(title, (left, TOP), (width, height));
    for (share, label) in rows {
        let y = (bottom - share * height).round();
        figure.lines.push(Marks::one(INK, (left - 6.0, y - 0.5), (5.0, 1.0)));
        figure
            .field
            .extend(cell.is_none().then(|| Marks::one(FAINT, (left, y - 0.5), (width, 1.0))));
        figure.text((left - 10.0, y), "end", &label);
    }
    for (share, label) in across.ticks(width, |label| text_width(label) + 12.0) {
        let x = (left + share * width).round();
        figure.lines.push(Marks::one(INK, (x - 0.5, bottom + 1.0), (1.0, 5.0)));
        figure
            .field
            .extend(cell.is_none().then(|| Marks::one(FAINT, (x - 0.5, TOP), (1.0, height))));
        figure.text((x, bottom + 17.0), "middle", &label);
    }
    figure.lines.push(Marks::one(INK, (left - 1.0, TOP), (1.0, height + 1.0)));
    figure.lines.push(Marks::one(INK, (left, bottom), (width, 1.0)));
    figure.text((left, 18.0), "start", &abridged(title, 80));
    figure.text((left, 18.0 + LINE), "start", &abridged(caption, 80));
    let name = abridged(&x.title, 70);
    let middle = (left + width / 2.0).max(text_width(&name) / 2.0);
    figure.text((middle, bottom + 42.0), "middle", &name);
    figure.side_text(TOP + height / 2.0, &abridged(&y.title, 60));

    let Colouring { palette, of_spots, key } = Colouring::of(points);
    let mut centres = vec![Vec::new(); palette.len()];
    for (spot, &colour) in points.spots.iter().zip(&of_spots) {
        let (x, y) = (across.share(spot.values[0]), up.share(spot.values[1]));
        centres[usize::from(colour)].push((left + x * width, bottom - y * height));
    }
    let mut groups = palette.iter().copied().zip(centres).collect_vec();
    let shown = keep_visible(&mut groups, (left + width, bottom));
    let dot = (220.0 / (shown as f64).sqrt()).clamp(2.0, 7.0);
    let parted = |cell: Point| {
        if cell.0.min(cell.1) >= PARTED_CELL { (cell.0 - 1.0, cell.1 - 1.0) } else { cell }
    };
    let (size, is_round) = (cell.map_or((dot, dot), parted), cell.is_none());
    let marks =
        groups.into_iter().map(|(colour, centres)| Marks { colour, size, is_round, centres });
    figure.field.extend(marks);
    draw_key(&mut figure, &key, &palette, left + width + 26.0, height);
    figure
}

/// The size of a cell: square unless the grid is long and thin, and in whole pixels if it is large.
fn cell(columns: f64, rows: f64) -> Point {
    let side = |room: f64| if room >= 3.0 { room.min(LARGEST_CELL).floor() } else { room };
    let (width, height) = (side(LARGEST_FIELD.0 / columns), side(LARGEST_FIELD.1 / rows));
    let least = width.min(height);
    if columns.max(rows) <= 2.5 * columns.min(rows) { (least, least) } else { (width, height) }
}

/// Puts rarer colours later, so that they lie on top, and keeps only the top mark on each pixel.
/// Gives how many are left.
fn keep_visible(groups: &mut [(Colour, Vec<Point>)], (right, bottom): Point) -> usize {
    let pixel = |at: f64| pixel(at) as usize;
    let row = pixel(right) + 1;
    let mut taken = FixedBitSet::with_capacity(row * (pixel(bottom) + 2));
    order::sort_by_key(groups, |(_, centres)| centres.len());
    for (_, centres) in groups.iter_mut() {
        centres.retain(|&(x, y)| !taken.put(pixel(y) * row + pixel(x)));
    }
    groups.reverse();
    taken.count_ones(..)
}

fn draw_key(figure: &mut Figure, key: &Key, palette: &[Colour], left: f64, height: f64) {
    let (Key::Legend(title, _) | Key::Bar(title, _)) = key else { return };
    figure.text((left, TOP + 6.0), "start", &abridged(title, 32));
    let (top, beside) = (TOP + 28.0, left + KEY_WIDTH + 9.0);
    if let Key::Legend(_, names) = key {
        for (line, (name, &colour)) in names.iter().zip(palette).enumerate() {
            let y = top + line as f64 * LINE;
            figure.lines.push(Marks::one(colour, (left, y - 7.0), (KEY_WIDTH, KEY_WIDTH)));
            figure.text((beside, y), "start", name);
        }
    } else if let Key::Bar(_, axis) = key {
        let length = (height - 28.0).clamp(128.0, SHADES as f64);
        // Each shade reaches under the next, so that no seam shows.
        for (shade, &colour) in palette.iter().enumerate().step_by(2) {
            let reach = length * (1.0 - shade as f64 / SHADES as f64);
            figure.lines.push(Marks::one(colour, (left, top), (KEY_WIDTH, reach)));
        }
        for (share, label) in axis.ticks(length, |_| 1.5 * LINE) {
            let y = (top + (1.0 - share) * length).round();
            figure.lines.push(Marks::one(INK, (left + KEY_WIDTH, y - 0.5), (4.0, 1.0)));
            figure.text((beside, y), "start", &label);
        }
    }
}
