//! The periodicity theorem of Guy and Smith. If no move takes more than `k` counters, and the
//! nim-values of `n` and `n + p` agree for every `n` from `s >= 1` to below `2s + p + k`, then they
//! agree for every `n` from `s` on.

/// Each search has twice the heaps of the last. A game that is not yet periodic at the end is within
/// reach only if it has a sparse space.
const SEARCHED: std::ops::RangeInclusive<u32> = 1 << 10..=1 << 20;

pub struct Periodicity {
    most_taken: usize,
    searched: u32,
    /// Its start and its length.
    period: Option<(u32, u32)>,
}

impl Periodicity {
    pub fn new(most_taken: usize) -> Periodicity {
        Periodicity { most_taken, searched: SEARCHED.start() / 2, period: None }
    }

    /// A heap with the same nim-value, which is small if smaller heaps prove a period.
    pub fn reduce(&mut self, heap: u32, mut value: impl FnMut(u32) -> Option<u32>) -> Option<u32> {
        while self.period.is_none() && 2 * self.searched <= heap.min(*SEARCHED.end()) {
            let (start, end) = (self.searched / 2, 2 * self.searched);
            let length = least_period(&(start..end).map(&mut value).collect::<Option<Vec<_>>>()?);
            let is_proved = 2 * (start as usize + length) + self.most_taken <= end as usize;
            (self.searched, self.period) = (end, is_proved.then_some((start, length as u32)));
        }
        let period = self.period.filter(|&(start, _)| heap >= start);
        Some(period.map_or(heap, |(start, length)| start + (heap - start) % length))
    }
}

/// By the longest border of each prefix, as Knuth, Morris and Pratt find it.
fn least_period(values: &[u32]) -> usize {
    let (mut borders, mut border) = (vec![0], 0);
    for value in &values[1..] {
        while border > 0 && values[border] != *value {
            border = borders[border - 1];
        }
        border += usize::from(values[border] == *value);
        borders.push(border);
    }
    values.len() - border
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_counts_only_once_it_has_lasted_long_enough_for_the_longest_move() {
        let values = |heap| Some(if heap < 3_000 { heap % 5 } else { heap % 7 });
        assert_eq!(Periodicity::new(502).reduce(100_000, values), Some(260));
        assert_eq!(Periodicity::new(1_015).reduce(100_000, values), Some(4_100));
    }
}
