//! What `--effort` buys. All but one of these are counts, so that results repeat.

use std::time::Duration;

pub const USUAL_EFFORT: usize = 10;

/// As a multiple of the usual.
#[derive(Clone, Copy)]
pub struct Effort(f64);

impl Effort {
    /// Smaller efforts and then this one, so that an early stop has something to show.
    pub fn stages(effort: usize) -> Vec<Effort> {
        let smaller = |&effort: &f64| Some(effort / 8.0).filter(|&smaller| smaller >= 1.0);
        let stages: Vec<f64> = std::iter::successors(Some(effort as f64), smaller).collect();
        stages.into_iter().rev().map(|effort| Effort(effort / USUAL_EFFORT as f64)).collect()
    }

    /// The objects of the census.
    pub fn objects(self) -> usize {
        self.linear(540_000, 3_000_000)
    }

    /// The sum of their sizes and of the lengths of their values, since large objects take longer.
    pub fn bulk(self) -> usize {
        self.linear(10_000_000, 100_000_000)
    }

    /// For the objects past the given bounds, whose cost nothing foretells.
    pub fn patience(self) -> Duration {
        Duration::from_secs_f64(15.0 * self.0)
    }

    pub fn features(self) -> usize {
        self.root(600, 3_000)
    }

    /// The arithmetic terms for formulas.
    pub fn terms(self) -> usize {
        self.linear(80_000, 400_000)
    }

    /// Those that conditions compare.
    pub fn compared_terms(self) -> usize {
        self.root(4_000, 12_000)
    }

    /// The comparisons that conditions combine.
    pub fn atoms(self) -> usize {
        self.root(8_000, 80_000)
    }

    pub fn beam(self) -> usize {
        self.root(30, 300)
    }

    pub fn rounds(self) -> usize {
        self.root(6, 20)
    }

    fn linear(self, usual: usize, most: usize) -> usize {
        ((usual as f64 * self.0) as usize).min(most)
    }

    fn root(self, usual: usize, most: usize) -> usize {
        ((usual as f64 * self.0.sqrt()).ceil() as usize).min(most)
    }
}
