//! A box of positions with an entry for each, which grows as it is needed.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use gainsay_math::limits::GRID_POSITIONS;
use gainsay_math::work;
use itertools::Itertools;
use multiversion::multiversion;

/// One of the first three, or `ZERO` plus a code.
pub type Entry = u16;
pub const UNSOLVED: Entry = 0;
pub const ODD: Entry = 1;
/// What stands in for an option whose guard is false.
pub const ABSENT: Entry = 2;
pub const ZERO: Entry = 3;

/// The places before this hold their own numbers, so that a stand-in is read as any option is.
pub const FIRST: u32 = 4;
/// The place of every position that is not in the box.
pub const OUTSIDE: u32 = UNSOLVED as u32;

/// The outermost axis is the size, in place of one cell, so that a sweep walks the entries in order.
pub struct Table {
    entries: Box<[AtomicU16]>,
    /// The size as a multiple of each cell. That of the pivot is 1.
    factors: Vec<i64>,
    pivot: usize,
    /// For each cell. That of the pivot bounds the size.
    extents: Vec<i64>,
    /// How far a step of each cell moves a place.
    weights: Vec<i64>,
}

impl Table {
    pub fn new(factors: Vec<i64>, pivot: usize) -> Table {
        Table::with_extents(vec![1; factors.len()], factors, pivot)
    }

    fn with_extents(extents: Vec<i64>, factors: Vec<i64>, pivot: usize) -> Table {
        let (mut weights, mut stride) = (vec![0; extents.len()], 1);
        for cell in (0..extents.len()).rev().filter(|&cell| cell != pivot) {
            weights[cell] = stride;
            stride *= extents[cell];
        }
        weights.iter_mut().zip(&factors).for_each(|(weight, factor)| *weight += factor * stride);
        let length = (stride * extents[pivot]) as usize + FIRST as usize;
        // SAFETY: zero is a valid integer. Pages that are never written then cost nothing.
        let entries = unsafe { Box::new_zeroed_slice(length).assume_init() };
        let table = Table { entries, factors, pivot, extents, weights };
        (0..FIRST).for_each(|place| table.set(place, place as Entry));
        table
    }

    #[inline(always)]
    pub fn get(&self, place: u32) -> Entry {
        self.entries[place as usize].load(Relaxed)
    }

    /// Threads may race to solve a position, since they find the same.
    #[inline(always)]
    pub fn set(&self, place: u32, entry: Entry) {
        self.entries[place as usize].store(entry, Relaxed);
    }

    /// Whether all these positions are solved, and if so their codes.
    pub fn recall(&self, cells: &[&[i64]], codes: &mut Vec<u32>) -> bool {
        codes.clear();
        self.locate(&[0], cells, codes);
        if self.get(codes[0]) < ZERO {
            return false;
        } else if cells[0].len() > 1 {
            codes.clear();
            self.locate(&vec![0; cells[0].len()], cells, codes);
        }
        codes
            .iter_mut()
            .all(|code| self.get(*code).checked_sub(ZERO).map(|own| *code = own.into()).is_some())
    }

    /// How far these steps of the cells move a place.
    pub fn stride(&self, steps: &[i64]) -> i64 {
        let step = |sum: i64, (a, b): (&i64, &i64)| sum.wrapping_add(a.wrapping_mul(*b));
        steps.iter().zip(&self.weights).fold(0, step)
    }

    pub fn place(&self, cells: &[i64]) -> u32 {
        let size = || cells.iter().zip(&self.factors).map(|(cell, n)| cell * n).sum::<i64>();
        let is_inside = cells.iter().zip(&self.extents).all(|(cell, &end)| (0..end).contains(cell))
            && size() < self.extents[self.pivot];
        if is_inside { FIRST + self.stride(cells) as u32 } else { OUTSIDE }
    }

    /// Appends a place for each lane: its stand-in, or where that is 0, the place of its cells.
    pub fn locate(&self, stand_ins: &[i64], cells: &[&[i64]], places: &mut Vec<u32>) {
        let start = places.len();
        places.resize(start + stand_ins.len(), 0);
        locate(self, stand_ins, cells, &mut places[start..]);
    }

    /// Makes room for these positions, unless they are odd or the box would be past its limit.
    pub fn grow(&mut self, cells: &[&[i64]]) -> bool {
        if cells.iter().copied().flatten().any(|cell| !(0..GRID_POSITIONS).contains(cell)) {
            return false;
        }
        let size = |lane: usize| cells.iter().zip(&self.factors).map(|(c, n)| c[lane] * n).sum();
        let mut most = cells.iter().map(|column| *column.iter().max().unwrap_or(&0)).collect_vec();
        most[self.pivot] = (0..cells[0].len()).map(size).max().unwrap_or(0);
        let outgrown = self.extents.iter().zip(&most).filter(|(extent, most)| most >= extent);
        let outgrown = outgrown.map(|(&extent, _)| extent).collect_vec();
        if outgrown.is_empty() {
            return true;
        }
        // Axes of one length tend to be outgrown together, and one copy then serves them all.
        let ample = self.extents.iter().zip(&most).map(|(&extent, &most)| {
            let is_next = extent > 8 && outgrown.contains(&extent);
            widened(extent, most.max(if is_next { extent } else { 0 }), 2)
        });
        let tight = self.extents.iter().zip(&most).map(|(&old, &most)| widened(old, most, 16));
        let fits = |extents: &Vec<i64>| {
            extents.iter().fold(1, |all: i64, &each| all.saturating_mul(each)) <= GRID_POSITIONS
        };
        let Some(extents) = [ample.collect(), tight.collect()].into_iter().find(fits) else {
            return false;
        };
        if work::spend(extents.iter().product::<i64>() as usize).is_err() {
            return false;
        }
        let mut grown = Table::with_extents(extents, self.factors.clone(), self.pivot);
        let inner = (0..cells.len()).filter(|&cell| cell != self.pivot);
        let axes = std::iter::once(self.pivot).chain(inner);
        let axes = axes.map(|cell| [self.extents[cell], grown.extents[cell]].map(|n| n as usize));
        let axes = axes.collect_vec();
        copy(&mut self.entries[FIRST as usize..], &mut grown.entries[FIRST as usize..], &axes);
        *self = grown;
        true
    }
}

/// Above `most`, by steps of one part in `parts`. A long axis is odd, since strides that are powers
/// of two share few lines of the cache.
fn widened(mut extent: i64, most: i64, parts: i64) -> i64 {
    while extent <= most {
        extent = if extent < 4 { extent + 1 } else { (extent + extent / parts + 1) | 1 };
    }
    extent
}

/// Each axis has its old extent and its new one. Blank stretches stay untouched.
fn copy(old: &mut [AtomicU16], new: &mut [AtomicU16], axes: &[[usize; 2]]) {
    if axes[1..].iter().all(|[old, new]| old == new) {
        for (old, new) in old.chunks_mut(2048).zip(new.chunks_mut(2048)) {
            if old.iter_mut().fold(0, |any, entry| any | *entry.get_mut()) != UNSOLVED {
                old.iter_mut().zip(new).for_each(|(old, new)| *new.get_mut() = *old.get_mut());
            }
        }
    } else {
        let strides = [old.len() / axes[0][0], new.len() / axes[0][1]];
        let slices = old.chunks_mut(strides[0]).zip(new.chunks_mut(strides[1]));
        slices.for_each(|(old, new)| copy(old, new, &axes[1..]));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn locate(table: &Table, stand_ins: &[i64], cells: &[&[i64]], places: &mut [u32]) {
    match cells.len() {
        1 => locate_by::<1>(table, stand_ins, cells, places),
        2 => locate_by::<2>(table, stand_ins, cells, places),
        3 => locate_by::<3>(table, stand_ins, cells, places),
        4 => locate_by::<4>(table, stand_ins, cells, places),
        5 => locate_by::<5>(table, stand_ins, cells, places),
        _ => locate_by::<{ super::MOST_CELLS }>(table, stand_ins, cells, places),
    }
}

#[inline(always)]
fn locate_by<const N: usize>(table: &Table, stand_ins: &[i64], cells: &[&[i64]], out: &mut [u32]) {
    let stand_ins = &stand_ins[..out.len()];
    let cells: [&[i64]; N] = std::array::from_fn(|cell| &cells[cell][..out.len()]);
    let own = |all: &[i64]| -> [i64; N] { std::array::from_fn(|cell| all[cell]) };
    let (factors, extents, weights) =
        (own(&table.factors), own(&table.extents), own(&table.weights));
    let sizes = extents[table.pivot];
    // Within the box all fits 32 bits, whose products have vector instructions.
    let times = |a: i64, b: i64| (u64::from(a as u32) * u64::from(b as u32)) as i64;
    for (lane, out) in out.iter_mut().enumerate() {
        let (mut place, mut size, mut signs) = (i64::from(FIRST), 0i64, 0);
        for cell in 0..N {
            let number = cells[cell][lane];
            place = place.wrapping_add(times(number, weights[cell]));
            size = size.wrapping_add(times(number, factors[cell]));
            signs |= number | (extents[cell] - 1).wrapping_sub(number);
        }
        let place = if signs | (sizes - 1).wrapping_sub(size) < 0 { OUTSIDE.into() } else { place };
        *out = if stand_ins[lane] != 0 { stand_ins[lane] } else { place } as u32;
    }
}
