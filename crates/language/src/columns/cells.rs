//! The storage of a column, and the loops that fill it. Buffers are reused, because allocating
//! one costs more than filling it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use multiversion::multiversion;

const MOST_SPARE: usize = 256;

thread_local! {
    static SPARE: RefCell<Vec<Vec<i32>>> = const { RefCell::new(Vec::new()) };
}

pub struct Cells(Vec<i32>);

impl Cells {
    /// It holds whatever was there before.
    pub fn to_fill(width: usize) -> Cells {
        let mut buffer = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        buffer.resize(width, 0);
        Cells(buffer)
    }

    pub fn map(&self, function: impl Fn(i32) -> i32) -> Cells {
        self.zip(self, move |item, _| function(item))
    }

    pub fn zip(&self, others: &Cells, combine: impl Fn(i32, i32) -> i32) -> Cells {
        let mut results = Cells::to_fill(self.len());
        fill(&mut results, self, others, combine);
        results
    }

    /// `then` where this mask has 1, and `otherwise` where it has 0.
    pub fn choose(&self, then: &Cells, otherwise: &Cells) -> Cells {
        let mut results = Cells::to_fill(self.len());
        blend(&mut results, self, then, otherwise);
        results
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2"))]
fn blend(results: &mut [i32], mask: &[i32], then: &[i32], otherwise: &[i32]) {
    for (((result, chosen), a), b) in results.iter_mut().zip(mask).zip(then).zip(otherwise) {
        *result = -chosen & a | (chosen - 1) & b;
    }
}

/// Where a mask has 1.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub fn places(mask: &[i32]) -> Vec<usize> {
    let mut places = Vec::with_capacity(mask.len());
    for (start, chunk) in (0..).step_by(32).zip(mask.chunks(32)) {
        let mut bits = 0;
        for (bit, &item) in (0..).zip(chunk) {
            bits |= (item as u32).wrapping_shl(bit);
        }
        if bits == u32::MAX {
            places.extend(start..start + 32);
            continue;
        }
        for _ in 0..bits.count_ones() {
            places.push(start + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    places
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2"))]
pub fn is_zero(items: &[i32]) -> bool {
    for chunk in items.chunks(256) {
        if chunk.iter().fold(0, |all, item| all | item) != 0 {
            return false;
        }
    }
    true
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2"))]
fn fill<F: Fn(i32, i32) -> i32>(results: &mut [i32], items: &[i32], others: &[i32], combine: F) {
    let (items, others) = (&items[..results.len()], &others[..results.len()]);
    for place in 0..results.len() {
        results[place] = combine(items[place], others[place]);
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| {
            if spare.len() < MOST_SPARE {
                spare.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl FromIterator<i32> for Cells {
    fn from_iter<I: IntoIterator<Item = i32>>(items: I) -> Cells {
        let mut cells = Cells::to_fill(0);
        cells.0.extend(items);
        cells
    }
}

impl Deref for Cells {
    type Target = [i32];

    #[inline]
    fn deref(&self) -> &[i32] {
        &self.0
    }
}

impl DerefMut for Cells {
    #[inline]
    fn deref_mut(&mut self) -> &mut [i32] {
        &mut self.0
    }
}
