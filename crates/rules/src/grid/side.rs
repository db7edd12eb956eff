//! The moves of one player, for a batch of positions.
//!
//! First kernels work out where the options are, for all lanes at once. Then the lanes read their
//! options one after another, since a lane may be an option of the next.

use gainsay_language::symbolic::{Kernel, Overflow};

use super::line::Line;
use super::listing::Listing;
use super::ray::Ray;
use super::seen::Seen;
use super::table::Table;

#[derive(Clone)]
pub struct Side {
    /// From the cells, it gives each single move's stand-in and cells, and then the columns that
    /// the rays and the line need.
    pub kernel: Kernel,
    /// For each single move, a place for each lane.
    pub places: Vec<Vec<u32>>,
    pub rays: Vec<Ray>,
    pub listings: Vec<Listing>,
    pub line: Option<Line>,
}

impl Side {
    /// Takes the lanes' numbers and cells, and gives how many lanes are ready.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        table: &Table,
        inputs: &[&[i64]],
        mut width: usize,
    ) -> Result<usize, Overflow> {
        for listing in &mut self.listings {
            width = listing.prepare(table, inputs, width)?;
        }
        let cells = &inputs[1..];
        let columns = self.kernel.over(cells, width)?;
        let (singles, mut columns) = columns.split_at(self.places.len() * inputs.len());
        for (places, option) in self.places.iter_mut().zip(singles.chunks(inputs.len())) {
            places.clear();
            table.locate(option[0], &option[1..], places);
        }
        for ray in &mut self.rays {
            ray.prepare(table, &mut columns, cells.len());
        }
        if let Some(line) = &mut self.line {
            line.prepare(table, &cells[0][..width], columns)?;
        }
        Ok(width)
    }

    pub fn has_only_singles(&self) -> bool {
        self.rays.is_empty() && self.listings.is_empty() && self.line.is_none()
    }

    /// Sets a bit of each lane's word for each entry that its single moves now lead to. The top bit
    /// stands for all that are too large.
    #[inline(always)]
    pub fn gather_singles(&self, table: &Table, words: &mut [u64]) {
        for places in &self.places {
            for (word, &place) in words.iter_mut().zip(places) {
                *word |= 1 << table.get(place).min(63);
            }
        }
    }

    /// All options but those of the line.
    #[inline(always)]
    pub fn gather(&mut self, table: &Table, cells: &[&[i64]], lane: usize, seen: &mut Seen) {
        seen.clear();
        for ray in &mut self.rays {
            ray.gather(table, cells, lane, seen);
        }
        for ray in &self.rays {
            seen.insert(table.get(ray.lasts[lane]));
        }
        for places in &self.places {
            seen.insert(table.get(places[lane]));
        }
        for listing in &self.listings {
            listing.gather(table, lane, seen);
        }
    }
}
