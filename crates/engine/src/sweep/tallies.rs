//! Watches the limits on tallies. The size at which one is passed does not depend on the order of
//! the work.

use gainsay_domain::claim::Claim;
use gainsay_domain::totals::{Tallied, Totals};
use gainsay_math::limits::{self, grouped};
use gainsay_math::order::Order;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct TallyLimits {
    /// For each tally, the least size at which each value has occurred.
    first_seen: Vec<FxHashMap<Tallied, u32>>,
    /// The least size by which a tally has too many values, and that tally.
    too_many_values: Option<(u32, usize)>,
    too_many_lines: Option<u32>,
    /// At least as many as `tally.csv` has.
    most_lines: usize,
}

impl TallyLimits {
    /// Takes the totals into which the new ones have been merged.
    pub fn note_lines(&mut self, all: &Totals) {
        if self.most_lines > limits::TALLY_LINES {
            self.count_lines(all);
        }
    }

    pub fn note_values(&mut self, new: &Totals) {
        let mut has_news = false;
        for (&size, of_size) in &new.sizes {
            self.first_seen
                .resize_with(self.first_seen.len().max(of_size.tallies.len()), FxHashMap::default);
            for (first_seen, values) in self.first_seen.iter_mut().zip(&of_size.tallies) {
                self.most_lines += values.len();
                for value in values.keys() {
                    if first_seen.get(value).is_none_or(|&first| size < first) {
                        first_seen.insert(value.clone(), size);
                        has_news = true;
                    }
                }
            }
        }
        if has_news {
            let all = self.first_seen.iter().enumerate();
            let crowded = all.filter(|(_, values)| values.len() > limits::TALLY_VALUES);
            let passed_at = |(tally, values): (usize, &FxHashMap<Tallied, u32>)| {
                Some((*values.values().ordered().nth(limits::TALLY_VALUES)?, tally))
            };
            self.too_many_values = crowded.filter_map(passed_at).min();
        }
    }

    pub fn count_lines(&mut self, all: &Totals) {
        self.most_lines = 0;
        self.too_many_lines = all.sizes.iter().find_map(|(&size, of_size)| {
            self.most_lines += of_size.tallies.iter().map(|values| values.len()).sum::<usize>();
            (self.most_lines > limits::TALLY_LINES).then_some(size)
        });
    }

    pub fn passed_at(&self) -> Option<u32> {
        self.too_many_values.map(|(size, _)| size).into_iter().chain(self.too_many_lines).min()
    }

    pub fn error(&self, claim: &Claim) -> Option<(u32, String)> {
        let size = self.passed_at()?;
        let cause = match self.too_many_values.filter(|&(at, _)| at == size) {
            Some((_, tally)) => format!(
                "the tally `{}` is past the limit of {} distinct values",
                claim.tallies[if claim.tallies_each_outcome { 0 } else { tally }].0,
                grouped(limits::TALLY_VALUES)
            ),
            None => format!(
                "the tallies are past the limit of {} lines in all",
                grouped(limits::TALLY_LINES)
            ),
        };
        Some((size, format!("at size {size}, {cause}")))
    }
}
