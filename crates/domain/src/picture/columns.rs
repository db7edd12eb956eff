//! Pictures of columns that stand side by side on a floor.

use gainsay_math::limits::grouped;
use itertools::Itertools;

use super::canvas::{COLOURS, Canvas, INK, Label, abridged, text_width};

const BOX: f64 = 26.0;
const MOST_WIDTH: f64 = 520.0;
const MOST_HEIGHT: f64 = 260.0;
const MARGIN: f64 = 10.0;
/// Below this many pixels, single boxes would be all outline.
const LEAST_VISIBLE: f64 = 4.0;

#[derive(Clone, Copy)]
struct Layout {
    start: f64,
    floor: f64,
    /// The width of a stack and the height of a box.
    slot: f64,
    level: f64,
}

impl Layout {
    /// A canvas that has the heights written under the floor, or a summary of them where they do
    /// not fit.
    fn start(noun: &str, heights: &[u32], widest_slot: f64) -> (Canvas, Layout) {
        let tallest = heights.iter().copied().max().unwrap_or(0);
        let label_width = text_width(&tallest.to_string()) + 3.0;
        let slot = (MOST_WIDTH / heights.len().max(1) as f64).min(widest_slot.max(label_width));
        let level = (MOST_HEIGHT / f64::from(tallest.max(1))).min(slot.clamp(LEAST_VISIBLE, BOX));
        let summary = match heights.len() {
            0 => Some(format!("no {noun}")),
            count => (slot < label_width)
                .then(|| format!("{} {noun}, of up to {}", grouped(count), grouped(tallest))),
        };
        let span = slot * heights.len() as f64;
        let width = summary.as_deref().map_or(0.0, text_width).max(span) + 2.0 * MARGIN;
        let floor = MARGIN + level * f64::from(tallest);
        let layout = Layout { start: (width - span) / 2.0, floor, slot, level };

        let title =
            format!("The {noun} {}", abridged(&format!("[{}]", heights.iter().join(",")), 200));
        let mut canvas = Canvas::new(title, width, layout.floor + 26.0);
        let below = layout.floor + 14.0;
        match summary {
            Some(summary) => canvas.text((width / 2.0, below), "middle", Label::Plain(summary)),
            None => heights.iter().enumerate().for_each(|(place, height)| {
                let middle = layout.left(place) + slot / 2.0;
                canvas.text((middle, below), "middle", Label::plain(height));
            }),
        }
        (canvas, layout)
    }

    fn left(&self, place: usize) -> f64 {
        self.start + place as f64 * self.slot
    }

    fn shows_each(&self) -> bool {
        self.slot.min(self.level) >= LEAST_VISIBLE
    }
}

/// Stacks of boxes that touch. The end stacks, from which a move takes, are the darker ones.
pub fn row(stacks: &[u32]) -> String {
    let (mut canvas, layout) = Layout::start("stacks", stacks, BOX);
    let outline = if layout.slot >= LEAST_VISIBLE { INK } else { "none" };
    let inner = if layout.slot >= LEAST_VISIBLE { "#e3eef6" } else { "#9cc5e0" };
    for (ends, fill) in [(false, inner), (true, "#7db4d8")] {
        let places =
            (0..stacks.len()).filter(|&place| ends == (place == 0 || place + 1 == stacks.len()));
        let pieces = places.flat_map(|place| {
            let (pieces, boxes_each) =
                if layout.shows_each() { (stacks[place], 1) } else { (1, stacks[place]) };
            let height = (f64::from(boxes_each) * layout.level).max(1.0);
            let corner =
                move |piece| (layout.left(place), layout.floor - f64::from(piece) * height);
            (1..=pieces).map(move |piece| (corner(piece), (layout.slot.max(0.5), height)))
        });
        canvas.boxes(pieces, fill, outline);
    }
    let ends = [layout.left(0) - 6.0, layout.left(stacks.len()) + 6.0];
    canvas.line(ends.map(|x| (x, layout.floor)), INK, 1.6);
    canvas.to_string()
}

/// Piles of counters that stand apart.
pub fn heaps(sizes: &[u32]) -> String {
    let (mut canvas, layout) = Layout::start("heaps", sizes, 1.7 * BOX);
    for (place, &size) in sizes.iter().enumerate() {
        let (middle, half) = (layout.left(place) + layout.slot / 2.0, layout.slot * 0.35);
        if layout.shows_each() {
            let centres = (0..size)
                .map(|level| (middle, layout.floor - (f64::from(level) + 0.5) * layout.level));
            canvas.dots(&centres.collect_vec(), (layout.level * 0.4).min(half), COLOURS[0], false);
        } else {
            let height = (f64::from(size) * layout.level).max(1.0);
            let corner = (middle - half, layout.floor - height);
            canvas.boxes([(corner, (2.0 * half, height))], COLOURS[0], "none");
        }
        canvas.line([(middle - half, layout.floor), (middle + half, layout.floor)], INK, 1.6);
    }
    canvas.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every box is one closed figure.
    fn figures(picture: &str) -> usize {
        picture.matches("zM").count() + picture.matches("z\"").count()
    }

    #[test]
    fn a_small_position_shows_every_box() {
        assert_eq!(figures(&row(&[4, 4, 1])), 9);
        assert!(row(&[]).contains("no stacks"));
    }

    #[test]
    fn tall_stacks_become_bars_with_their_heights() {
        let picture = row(&[9_000, 999, 1]);
        assert_eq!(figures(&picture), 3);
        assert!(picture.contains(">9000</text>") && picture.contains("height=\"296\""));
    }

    #[test]
    fn a_long_row_keeps_to_the_page_and_says_how_long_it_is() {
        let picture = row(&[1; 10_000]);
        assert!(picture.contains("10,000 stacks, of up to 1") && picture.contains("width=\"540\""));
    }

    #[test]
    fn every_counter_is_one_closed_figure() {
        let picture = heaps(&[5, 3]);
        assert_eq!(figures(&picture), 8);
    }
}
