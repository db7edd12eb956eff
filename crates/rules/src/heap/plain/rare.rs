//! The nim-values of millions of heaps, each as the least value that no option has.
//!
//! Call a value *common* if it has an odd number of bits under a mask. The xor of two common values
//! is not common, so only a split with a *rare* part can reach one. That holds for any mask.

use gainsay_domain::plain::Deadline;
use gainsay_language::{Eval, NoValue};
use gainsay_math::limits::grouped;

use super::HeapMoves;

const MOST_SPLITS: u64 = 100_000_000_000;

pub struct RareHeaps {
    /// The moves that leave one heap or none.
    whole: HeapMoves,
    /// The amounts that a split may take.
    takes: Vec<usize>,
    values: Vec<u16>,
    /// How many heaps have each value. Its length is a power of two.
    counts: Vec<usize>,
    mask: u16,
    /// From heap 1.
    rare: Vec<usize>,
    splits: u64,
}

impl RareHeaps {
    pub fn new(moves: &HeapMoves) -> RareHeaps {
        let digits = moves.code.iter().flatten();
        let takes = digits.clone().enumerate().filter(|(_, digit)| **digit >= 4).map(|it| it.0);
        let code = moves.code.as_ref().map(|_| digits.map(|digit| digit % 4).collect());
        let (whole, takes) = (HeapMoves { take: moves.take.clone(), code }, takes.collect());
        let (values, rare) = Default::default();
        RareHeaps { whole, takes, values, counts: vec![0], mask: 0, rare, splits: 0 }
    }

    pub fn of(&mut self, heap: usize, deadline: Deadline) -> Eval<u32> {
        while self.values.len() <= heap {
            deadline.check()?;
            self.next_value().map_err(NoValue::passing)?;
        }
        Ok(self.values[heap].into())
    }

    /// That of the next heap, from 0.
    pub fn next_value(&mut self) -> Result<u32, String> {
        let heap = self.values.len();
        let value = u16::try_from(self.mex(heap)).ok().filter(|_| self.splits <= MOST_SPLITS);
        let value =
            value.ok_or_else(|| format!("heap {} is too dear to recheck", grouped(heap)))?;
        self.values.push(value);
        self.counts.resize(self.counts.len().max((usize::from(value) + 1).next_power_of_two()), 0);
        self.counts[usize::from(value)] += 1;
        if self.takes.is_empty() || heap == 0 {
            return Ok(value.into());
        } else if heap.is_power_of_two() {
            let rare_heaps = |mask: &u16| -> usize {
                let counts = self.counts.iter().enumerate();
                counts.filter(|&(value, _)| !is_common(value, *mask)).map(|it| it.1).sum()
            };
            let masks = 0..self.counts.len().min(1 << 10) as u16;
            self.mask = masks.min_by_key(rare_heaps).unwrap_or(0);
            let is_rare = |&heap: &usize| !is_common(self.values[heap].into(), self.mask);
            self.rare = (1..=heap).filter(is_rare).collect();
        } else if !is_common(value.into(), self.mask) {
            self.rare.push(heap);
        }
        Ok(value.into())
    }

    fn mex(&mut self, heap: usize) -> usize {
        let (values, mut is_reached) = (&self.values[..], vec![false; self.counts.len() + 1]);
        for [left, _] in self.whole.remainders(heap as u32) {
            is_reached[usize::from(values[left as usize])] = true;
        }
        let totals = Vec::from_iter(self.takes.iter().filter_map(|&taken| heap.checked_sub(taken)));
        for &total in &totals {
            for &part in self.rare.iter().take_while(|&&part| part < total) {
                is_reached[usize::from(values[part] ^ values[total - part])] = true;
            }
        }
        // The splits whose smaller part is below this have been tried.
        let (mut tried, mut value) = (1, 0);
        loop {
            if is_reached[value] {
                value += 1;
            } else if is_common(value, self.mask) || totals.iter().all(|total| tried > total / 2) {
                self.splits += (totals.len() * (self.rare.len() + tried)) as u64;
                return value;
            } else {
                for &total in &totals {
                    for part in tried..(tried + 64).min(total / 2 + 1) {
                        is_reached[usize::from(values[part] ^ values[total - part])] = true;
                    }
                }
                tried += 64;
            }
        }
    }
}

fn is_common(value: usize, mask: u16) -> bool {
    (value & usize::from(mask)).count_ones() % 2 == 1
}
