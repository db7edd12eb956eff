//! A text as a row of standing dominoes.

use gainsay_domain::picture::canvas::{COLOURS, Canvas, INK, Label, abridged, text_width};
use gainsay_math::limits::grouped;
use itertools::Itertools;

const SLOT: f64 = 24.0;
const HEIGHT: f64 = 48.0;
const MOST_WIDTH: f64 = 520.0;
const MARGIN: f64 = 14.0;
const LEAST_LETTERED: f64 = 12.0;

/// Left's are blue and Right's red, by custom. The letters go below, for print without colour.
fn colour(letter: char) -> &'static str {
    match letter {
        'L' => COLOURS[0],
        'R' => COLOURS[1],
        _ => "#bbb",
    }
}

pub fn row(text: &str) -> String {
    let letters = text.chars().collect_vec();
    let slot = (MOST_WIDTH / letters.len().max(1) as f64).min(SLOT);
    let summary = match letters.len() {
        0 => Some("no dominoes".to_owned()),
        count => (slot < LEAST_LETTERED).then(|| format!("{} dominoes", grouped(count))),
    };
    let span = slot * letters.len() as f64;
    let width = summary.as_deref().map_or(0.0, text_width).max(span) + 2.0 * MARGIN;
    let middle = |place: usize| (width - span) / 2.0 + (place as f64 + 0.5) * slot;
    let floor = MARGIN + HEIGHT;

    let title = format!("The dominoes {}", abridged(text, 200));
    let mut canvas = Canvas::new(title, width, floor + 26.0);
    for fill in letters.iter().copied().map(colour).unique() {
        let places = letters.iter().positions(|&letter| colour(letter) == fill);
        let boxes =
            places.map(|place| ((middle(place) - slot / 4.0, MARGIN), (slot / 2.0, HEIGHT)));
        canvas.boxes(boxes, fill, if summary.is_none() { INK } else { "none" });
    }
    canvas.line([(MARGIN - 6.0, floor), (width - MARGIN + 6.0, floor)], INK, 1.6);
    match summary {
        Some(summary) => canvas.text((width / 2.0, floor + 14.0), "middle", Label::Plain(summary)),
        None => letters.iter().enumerate().for_each(|(place, letter)| {
            canvas.text((middle(place), floor + 14.0), "middle", Label::plain(letter));
        }),
    }
    canvas.to_string()
}
