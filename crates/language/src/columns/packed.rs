//! A column of short sequences of positive numbers, each in one machine word.
//!
//! Bit `k - 1` is set for each running total `k`. So the empty sequence is 0, the highest bit gives
//! the sum, and the sum can be at most 63.

use std::cell::OnceCell;
use std::rc::Rc;

use multiversion::multiversion;

use super::wide::Items;
use super::{Cells, Column, Wide};

const PAST_GREATEST_SUM: u64 = 64;

#[derive(Clone)]
pub struct Packed(Rc<Words>);

struct Words {
    words: Vec<u64>,
    unpacked: OnceCell<Items>,
}

impl PartialEq for Packed {
    fn eq(&self, other: &Packed) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.words() == other.words()
    }
}

impl Packed {
    pub fn new(words: Vec<u64>) -> Packed {
        Packed(Rc::new(Words { words, unpacked: OnceCell::new() }))
    }

    /// Packs whole numbers and leaves out their zeros. The mask has the objects with a negative
    /// item or too great a sum, whose words are 0.
    pub fn without_zeros(sequence: &Wide, width: usize) -> Option<(Packed, Column)> {
        if let Wide::Packed(packed) = sequence {
            return Some((packed.clone(), Column::NONE));
        }
        let mut words = vec![0; width];
        let mut sums = vec![0; width];
        for (item, present) in sequence.items()?.iter() {
            let item = item.numbers()?.whole()?.times(present)?;
            append(&mut words, &mut sums, &item.cells(width));
        }
        let unfit = finish(&mut words, &sums);
        Some((Packed::new(words), Column::new(unfit, 1)))
    }

    pub fn words(&self) -> &[u64] {
        &self.0.words
    }

    pub fn map(&self, function: impl Fn(u64) -> u64) -> Packed {
        Packed::new(mapped(self.words(), function))
    }

    /// A number from 0 to 63 for each sequence.
    pub fn measure(&self, function: impl Fn(u64) -> u32) -> Column {
        Column::new(measured(self.words(), self.words(), move |word, _| function(word)), 63)
    }

    pub(super) fn equal(&self, other: &Packed) -> Column {
        Column::new(measured(self.words(), other.words(), |a, b| (a == b).into()), 1)
    }

    /// The first or the last item, for index 0 or -1. It is 0 where there is none.
    pub(crate) fn end(&self, index: i64) -> Option<Column> {
        match index {
            0 => Some(self.measure(Packed::first)),
            -1 => Some(self.measure(|word| Packed::sum(word) - Packed::sum(word ^ top_bit(word)))),
            _ => None,
        }
    }

    pub(super) fn choose(&self, mask: &Column, otherwise: &Packed) -> Packed {
        let mask = mask.cells(self.words().len());
        let pairs = self.words().iter().zip(otherwise.words()).zip(mask.iter());
        Packed::new(pairs.map(|((&a, &b), &chosen)| if chosen == 1 { a } else { b }).collect())
    }

    /// A column for each place, as far as the longest sequence goes.
    pub fn items(&self) -> Items {
        self.0.unpacked.get_or_init(|| Rc::new(unpack(self.words()))).clone()
    }

    #[inline(always)]
    pub fn sum(word: u64) -> u32 {
        64 - word.leading_zeros()
    }

    #[inline(always)]
    pub fn first(word: u64) -> u32 {
        if word == 0 { 0 } else { word.trailing_zeros() + 1 }
    }

    #[inline(always)]
    pub fn reversed(word: u64) -> u64 {
        // Each running total `k` short of the sum becomes `sum - k`.
        let top = top_bit(word);
        ((word ^ top).reverse_bits() >> 1).unbounded_shr(word.leading_zeros()) | top
    }
}

#[inline(always)]
fn top_bit(word: u64) -> u64 {
    (1u64 << 63).unbounded_shr(word.leading_zeros())
}

/// Until `finish`, the words are one bit further up, so that a total of 0 has a place.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2+bmi1+bmi2"))]
fn append(words: &mut [u64], sums: &mut [u64], items: &[i32]) {
    for ((word, sum), &item) in words.iter_mut().zip(sums).zip(items) {
        // A negative item becomes a huge one.
        *sum = sum.wrapping_add(u64::from(item as u32));
        *word |= 1 << (*sum % PAST_GREATEST_SUM);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2+bmi1+bmi2"))]
fn finish(words: &mut [u64], sums: &[u64]) -> Cells {
    let mut unfit = Cells::to_fill(words.len());
    for ((word, &sum), unfit) in words.iter_mut().zip(sums).zip(unfit.iter_mut()) {
        *word = if sum < PAST_GREATEST_SUM { *word >> 1 } else { 0 };
        *unfit = (sum >= PAST_GREATEST_SUM).into();
    }
    unfit
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512cd+avx512bw+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn mapped<F: Fn(u64) -> u64>(words: &[u64], function: F) -> Vec<u64> {
    let mut results = words.to_vec();
    for word in &mut results {
        *word = function(*word);
    }
    results
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512cd+avx512bw+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn measured<F: Fn(u64, u64) -> u32>(words: &[u64], others: &[u64], function: F) -> Cells {
    let mut results = Cells::to_fill(words.len());
    for ((result, &word), &other) in results.iter_mut().zip(words).zip(others) {
        *result = function(word, other) as i32;
    }
    results
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512cd+avx512bw+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn unpack(words: &[u64]) -> Vec<(Wide, Column)> {
    let mut rest = words.to_vec();
    let mut columns = Vec::new();
    loop {
        let mut items = Cells::to_fill(rest.len());
        for (item, word) in items.iter_mut().zip(&mut rest) {
            let first = Packed::first(*word);
            *item = first as i32;
            *word = word.wrapping_shr(first);
        }
        let mut least = i32::MAX;
        let mut greatest = 0;
        for &item in items.iter() {
            least = least.min(item);
            greatest = greatest.max(item);
        }
        if greatest == 0 {
            return columns;
        }
        let items = Column::new(items, greatest);
        let present = if least > 0 { Column::ALL } else { Column::NONE.less(&items) };
        columns.push((Wide::integers(items), present));
    }
}
