//! Scales, their ticks, and the frame that two of them make.

use super::canvas::{Canvas, FAINT, INK, Label};

/// Maps a range of values to a range of pixels.
#[derive(Clone, Copy)]
pub struct Scale {
    pub values: (f64, f64),
    pub pixels: (f64, f64),
}

impl Scale {
    /// Gives each whole number from `first` to `last` a slot of equal width.
    pub fn slots(first: f64, last: f64, pixels: (f64, f64)) -> Scale {
        Scale { values: (first - 0.5, last + 0.5), pixels }
    }

    /// Widens a range to the round whole numbers around it.
    pub fn rounded(low: f64, high: f64, pixels: (f64, f64)) -> Scale {
        // Estimated logarithms of exact powers of ten fall a little to either side.
        let (low, high) = (low + 1e-4, high - 1e-4);
        let step = round_step(high - low, 5.0);
        let top = (high / step).ceil() * step;
        Scale { values: (((low / step).floor() * step).min(top - step), top), pixels }
    }

    pub fn at(&self, value: f64) -> f64 {
        self.pixels.0 + (value - self.values.0) * self.unit()
    }

    /// Pixels from one whole number to the next.
    pub fn unit(&self) -> f64 {
        (self.pixels.1 - self.pixels.0) / (self.values.1 - self.values.0)
    }

    /// Round whole numbers, with at most `most` steps between them.
    pub fn ticks(&self, most: f64) -> impl Iterator<Item = i64> + use<> {
        let step = round_step(self.values.1 - self.values.0, most);
        let multiples =
            (self.values.0 / step).ceil() as i64..=(self.values.1 / step).floor() as i64;
        multiples.map(move |multiple| multiple * step as i64)
    }

    /// Draws this scale as a horizontal axis, with its numbers and name below it if it has a name.
    pub fn draw_across(&self, canvas: &mut Canvas, y: f64, name: Option<Label>) {
        canvas.line([(self.pixels.0, y), (self.pixels.1, y)], INK, 0.8);
        for tick in self.ticks(if self.values.1 < 1000.0 { 10.0 } else { 7.0 }) {
            let x = self.at(tick as f64);
            canvas.line([(x, y), (x, y + 4.0)], INK, 0.8);
            if name.is_some() {
                canvas.text((x, y + 15.0), "middle", Label::plain(tick));
            }
        }
        if let Some(name) = name {
            canvas.text(((self.pixels.0 + self.pixels.1) / 2.0, y + 34.0), "middle", name);
        }
    }

    /// Draws this scale of decimal logarithms as rules behind a plot.
    pub fn draw_powers(&self, canvas: &mut Canvas, across: &Scale) {
        for exponent in self.ticks(7.0) {
            let label = match exponent {
                0 => Label::plain(1),
                _ => Label::PowerOfTen(exponent.to_string().replace('-', "−")),
            };
            across.draw_rule(canvas, self.at(exponent as f64), label);
        }
    }

    /// Draws a faint line along this horizontal scale, labelled on the left.
    pub fn draw_rule(&self, canvas: &mut Canvas, y: f64, label: Label) {
        canvas.line([(self.pixels.0, y), (self.pixels.1, y)], FAINT, 0.8);
        canvas.text((self.pixels.0 - 7.0, y), "end", label);
    }
}

/// The least of 1, 2, 5, 10, 20, ... that covers `span` in `most` steps.
fn round_step(span: f64, most: f64) -> f64 {
    let mut steps =
        (0..18).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    steps.find(|step| step * most >= span).unwrap_or(span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_scale_covers_its_range_and_is_never_empty() {
        let ticks =
            |low, high| Scale::rounded(low, high, (0.0, 1.0)).ticks(7.0).collect::<Vec<_>>();
        assert_eq!(ticks(0.0, 38.2), [0, 10, 20, 30, 40]);
        assert_eq!(ticks(-412.0, -0.3), [-500, -400, -300, -200, -100, 0]);
        assert_eq!(ticks(-0.3, -0.3), [-1, 0]);
        assert_eq!(ticks(0.0, 1.0), [0, 1]);
    }
}
