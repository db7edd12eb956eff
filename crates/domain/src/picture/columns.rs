//! The layout of a picture of columns that stand side by side on a floor.

use gainsay_math::limits::grouped;
use itertools::Itertools;

use super::canvas::{Canvas, Label, abridged, text_width};

pub const BOX: f64 = 26.0;
const MOST_WIDTH: f64 = 520.0;
const MOST_HEIGHT: f64 = 260.0;
const MARGIN: f64 = 10.0;
/// Below this many pixels, single boxes would be all outline.
pub const LEAST_VISIBLE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Layout {
    start: f64,
    pub floor: f64,
    /// The width of a stack and the height of a box.
    pub slot: f64,
    pub level: f64,
}

impl Layout {
    /// A canvas that has the heights written under the floor, or a summary of them where they do
    /// not fit.
    pub fn start(noun: &str, heights: &[u32], widest_slot: f64) -> (Canvas, Layout) {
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
        let layout = Layout {
            start: (width - span) / 2.0,
            floor: MARGIN + level * f64::from(tallest),
            slot,
            level,
        };

        let title =
            format!("The {noun} {}", abridged(&format!("[{}]", heights.iter().join(",")), 200));
        let mut canvas = Canvas::new(title, width, layout.floor + 26.0);
        let below = layout.floor + 14.0;
        match summary {
            Some(summary) => canvas.text((width / 2.0, below), "middle", Label::Plain(summary)),
            None => heights.iter().enumerate().for_each(|(place, height)| {
                canvas.text(
                    (layout.left(place) + slot / 2.0, below),
                    "middle",
                    Label::plain(height),
                );
            }),
        }
        (canvas, layout)
    }

    pub fn left(&self, place: usize) -> f64 {
        self.start + place as f64 * self.slot
    }

    pub fn shows_each(&self) -> bool {
        self.slot.min(self.level) >= LEAST_VISIBLE
    }
}
