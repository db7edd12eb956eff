//! A row as stacks of boxes that touch.

use super::canvas::INK;
use super::columns::{BOX, LEAST_VISIBLE, Layout};

/// The end stacks, from which a move takes, are the darker ones.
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
    canvas.line(
        [(layout.left(0) - 6.0, layout.floor), (layout.left(stacks.len()) + 6.0, layout.floor)],
        INK,
        1.6,
    );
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
}
