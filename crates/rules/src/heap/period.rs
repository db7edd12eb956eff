//! The periodicity theorem of Guy and Smith. If no move takes more than `k` counters, and the
//! nim-values of `n` and `n + p` agree for every `n` from `s >= 1` to below `2s + p + k`, then they
//! agree for every `n` from `s` on. If no move splits a heap, then `k` agreements are enough, and
//! for anything that a heap's options decide, such as its misère value.

use super::finite::Period;
use super::rules::HeapRules;

/// Each search has twice the heaps of the last. A game that is not yet periodic at the end is within
/// reach only if it has a sparse space.
const SEARCHED: std::ops::RangeInclusive<u32> = 1 << 10..=1 << 20;

/// How many heaps from 0 have to follow a period for it to be proved.
pub fn window(rules: &HeapRules, period: Period) -> Option<usize> {
    let first_round = period.from.max(1) as usize + period.length as usize;
    Some(if rules.splits() { 2 * first_round } else { first_round } + rules.most_taken()?)
}

/// The least period that the values of the heaps from 0 prove, with its least start.
pub fn proved(rules: &HeapRules, values: &[impl PartialEq]) -> Option<Period> {
    let is_proved = |&period: &Period| window(rules, period).is_some_and(|n| n <= values.len());
    tails(values).filter(is_proved).last()
}

/// The longest tail with three rounds of a period and an eighth of the values. It proves nothing.
pub fn seen(values: &[u32]) -> Option<Period> {
    let is_long = |period: &Period| {
        values.len() - period.from as usize >= (3 * period.length as usize).max(values.len() / 8)
    };
    tails(values).filter(is_long).last()
}

/// The least period of each tail, shortest first, from its longest border as Knuth, Morris and Pratt
/// find it.
fn tails<T: PartialEq>(values: &[T]) -> impl Iterator<Item = Period> {
    let (mut borders, mut border) = (Vec::<u32>::with_capacity(values.len()), 0);
    let from_end = |place: usize| &values[values.len() - 1 - place];
    (0..values.len()).map(move |place| {
        while border > 0 && from_end(border) != from_end(place) {
            border = borders[border - 1] as usize;
        }
        border += usize::from(place > 0 && from_end(border) == from_end(place));
        borders.push(border as u32);
        Period { from: (values.len() - 1 - place) as u32, length: (place + 1 - border) as u32 }
    })
}

/// Takes the values of the heaps from 0 until they prove a period, or there are no more.
pub fn search<T: PartialEq>(
    rules: &HeapRules,
    mut source: impl Iterator<Item = T>,
) -> (Vec<T>, Option<Period>) {
    let mut values = Vec::new();
    loop {
        // Late heaps are the dearest, so it takes few more than the proof needs.
        let wanted = values.len() + (values.len() / 12).max(32);
        values.extend(source.by_ref().take(wanted - values.len()));
        let period = proved(rules, &values);
        if period.is_some() || values.len() < wanted {
            return (values, period);
        }
    }
}

/// The period of the nim-values, which is sought as larger heaps are asked for.
#[derive(Default)]
pub struct Periodicity {
    searched: u32,
    period: Option<Period>,
}

impl Periodicity {
    /// A heap with the same nim-value, which is small if smaller heaps prove a period.
    pub fn reduce(
        &mut self,
        rules: &HeapRules,
        heap: u32,
        mut value: impl FnMut(u32) -> Option<u32>,
    ) -> Option<u32> {
        loop {
            let end = (2 * self.searched).max(*SEARCHED.start());
            if self.period.is_some() || end > heap.min(*SEARCHED.end()) {
                return Some(self.period.map_or(heap, |period| period.reduce(heap.into()) as u32));
            }
            let values = (0..end).map(&mut value).collect::<Option<Vec<_>>>()?;
            (self.searched, self.period) = (end, proved(rules, &values));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_counts_only_once_it_has_lasted_long_enough_for_the_longest_move() {
        let values = Vec::from_iter((0..100).map(|heap| if heap < 10 { 9 } else { heap % 5 }));
        for (code, needed) in [("0.77", 32), ("0.700070", 35), ("0.33", 17)] {
            let rules = HeapRules::octal(code).unwrap();
            assert_eq!(proved(&rules, &values[..needed]), Some(Period { from: 10, length: 5 }));
            assert_eq!(proved(&rules, &values[..needed - 1]), None, "{code}");
        }
        assert_eq!(proved(&HeapRules::Nim, &values), None);
    }
}
