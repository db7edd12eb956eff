//! Where the values of one expression lie along a line, and which of them are labelled.

use gainsay_domain::picture::axis::Scale;
use gainsay_domain::picture::canvas::abridged;

use super::figure::legible;
use super::points::{Dimension, FINEST};

const LONGEST_NAME: usize = 20;

pub struct Axis {
    /// From 0 to 1. Its ticks are whole, so it counts in units of 10 to the `exponent`.
    scale: Scale,
    exponent: i32,
    unit: f64,
    names: Vec<String>,
}

impl Axis {
    /// It reaches `margin` past the values at both ends, and further if there is only one.
    pub fn new(dimension: &Dimension, margin: f64) -> Axis {
        let &Dimension { low, high, is_whole, .. } = dimension;
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let margin = match high - low > high.abs() * FINEST {
            true => margin,
            false => (high.abs() / 10.0).max(if is_whole { 0.5 } else { 1e-300 }),
        };
        let span = high - low + 2.0 * margin;
        let exponent = if is_whole && span < 1e9 { 0 } else { span.log10().floor() as i32 - 1 };
        let unit = 10f64.powi(exponent);
        let values = ((low - margin) / unit, (high + margin) / unit);
        let names = dimension.names.iter().map(|name| label(name)).collect();
        Axis { scale: Scale { values, pixels: (0.0, 1.0) }, exponent, unit, names }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        self.scale.at(value / self.unit)
    }

    /// The shares and labels of as many round values as fit a length, if each needs this room.
    pub fn ticks(&self, length: f64, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let with = |steps: u32| -> Vec<(f64, String)> {
            let tick = |tick| Some((self.scale.at(tick as f64), self.spell(tick)?));
            self.scale.ticks(steps.into()).filter_map(tick).collect()
        };
        let fits = |ticks: &Vec<(f64, String)>| {
            let is_clear = |[(left, one), (right, other)]: &[(f64, String); 2]| {
                (right - left) * length >= (room(one) + room(other)) / 2.0
            };
            ticks.array_windows().all(is_clear)
        };
        let most = if self.names.is_empty() { 12 } else { 40 };
        (2..=most).rev().map(with).find(fits).unwrap_or_else(|| with(1))
    }

    fn spell(&self, tick: i64) -> Option<String> {
        if !self.names.is_empty() {
            return self.names.get(usize::try_from(tick).ok()?).cloned();
        }
        // Read as a decimal, it is printed without the noise of a product of floats.
        let value: f64 = format!("{tick}e{}", self.exponent).parse().ok()?;
        let is_plain = tick == 0 || (-6..=0).contains(&self.exponent);
        Some(if is_plain { value.to_string() } else { format!("{value:e}") })
    }
}

pub fn label(name: &str) -> String {
    if name.is_empty() { "\"\"".into() } else { abridged(&legible(name), LONGEST_NAME) }
}
