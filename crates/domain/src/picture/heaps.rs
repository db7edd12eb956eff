//! A sum of heaps as piles of counters that stand apart.

use itertools::Itertools;

use super::canvas::{COLOURS, INK};
use super::columns::{BOX, Layout};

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
            canvas.boxes(
                [((middle - half, layout.floor - height), (2.0 * half, height))],
                COLOURS[0],
                "none",
            );
        }
        canvas.line([(middle - half, layout.floor), (middle + half, layout.floor)], INK, 1.6);
    }
    canvas.to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_counter_is_one_closed_figure() {
        let picture = super::heaps(&[5, 3]);
        assert_eq!(picture.matches("zM").count() + picture.matches("z\"").count(), 8);
    }
}
