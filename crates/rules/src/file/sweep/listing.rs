//! The positions of some sizes, in order and without repeats.

use std::ops::Range;

use gainsay_language::{Eval, Value};
use itertools::Itertools;

use crate::file::packed::{pack, unpack};
use crate::file::unfolded::Layout;

/// Fewer positions are judged sooner one by one.
const FEWEST_IN_COLUMNS: usize = 8;

pub enum Listing {
    /// A column of sizes, and one for each cell.
    Columns(Layout, Vec<Vec<i32>>),
    Packed {
        size: u32,
        bytes: Vec<u8>,
        starts: Vec<usize>,
    },
}

impl Listing {
    /// Takes positions that are in order.
    pub fn of_values(size: u32, positions: &[Value]) -> Eval<Listing> {
        if let Some(listing) = Listing::in_columns(size, positions) {
            return Ok(listing);
        }
        let (mut bytes, mut starts) = (Vec::new(), Vec::new());
        for position in positions {
            starts.push(bytes.len());
            pack(position, &mut bytes)?;
        }
        Ok(Listing::Packed { size, bytes, starts })
    }

    fn in_columns(size: u32, positions: &[Value]) -> Option<Listing> {
        let (layout, _) = Layout::of(positions.get(FEWEST_IN_COLUMNS - 1)?)?;
        let mut columns = vec![Vec::new(); 1 + layout.cells()];
        for position in positions {
            let (_, cells) = Layout::of(position).filter(|(own, _)| *own == layout)?;
            for (column, cell) in columns.iter_mut().zip([size.into()].into_iter().chain(cells)) {
                column.push(cell.try_into().ok()?);
            }
        }
        Some(Listing::Columns(layout, columns))
    }

    /// Takes positions in any order.
    pub fn sorted(layout: Layout, mut columns: Vec<Vec<i32>>) -> Listing {
        if is_ordered(&columns, |a, b| a > b) {
            columns.iter_mut().for_each(|column| column.reverse());
        } else if !is_ordered(&columns, |a, b| a < b) {
            let (order, mut spare) = (order(&columns), Vec::new());
            for column in &mut columns {
                spare.clear();
                spare.extend(order.iter().map(|&(_, place)| column[place as usize]));
                std::mem::swap(column, &mut spare);
            }
        }
        Listing::Columns(layout, columns)
    }

    pub fn count(&self) -> usize {
        match self {
            Listing::Columns(_, columns) => columns[0].len(),
            Listing::Packed { starts, .. } => starts.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Listing::Columns(_, columns) => columns.len() * size_of_val(&columns[0][..]),
            Listing::Packed { bytes, starts, .. } => bytes.len() + size_of_val(&starts[..]),
        }
    }

    /// Its columns, if they are long enough for batches.
    pub fn columns(&self) -> Option<(Layout, &[Vec<i32>])> {
        let Listing::Columns(layout, columns) = self else { return None };
        (self.count() >= FEWEST_IN_COLUMNS).then_some((*layout, columns))
    }

    pub fn layout(&self) -> Option<Layout> {
        self.columns().map(|(layout, _)| layout)
    }

    /// How far a sweep has come at a place: its size, and the share of that size which is before it.
    pub fn progress(&self, place: usize) -> f64 {
        let size = self.size(place.min(self.count() - 1));
        let own = self.places_of(size);
        f64::from(size) + (place - own.start) as f64 / own.len() as f64
    }

    pub fn size(&self, place: usize) -> u32 {
        match self {
            Listing::Columns(_, columns) => columns[0][place].cast_unsigned(),
            Listing::Packed { size, .. } => *size,
        }
    }

    pub fn places_of(&self, size: u32) -> Range<usize> {
        let Listing::Columns(_, columns) = self else { return 0..self.count() };
        let below = |end: u32| columns[0].partition_point(|own| own.cast_unsigned() < end);
        below(size)..below(size + 1)
    }

    pub fn position(&self, place: usize) -> Value {
        match self {
            Listing::Columns(layout, columns) => {
                layout.position(columns[1..].iter().map(|column| column[place].into()))
            }
            Listing::Packed { bytes, starts, .. } => unpack(&bytes[starts[place]..]),
        }
    }
}

/// Whether each row comes before the next, by the first cell in which they differ.
fn is_ordered(columns: &[Vec<i32>], is_before: impl Fn(i32, i32) -> bool) -> bool {
    const STRETCH: usize = 1_024;
    (1..columns[0].len()).step_by(STRETCH).all(|start| {
        let mut rises = [0; STRETCH];
        let rises = &mut rises[..STRETCH.min(columns[0].len() - start)];
        for column in columns.iter().rev() {
            for ((rise, a), b) in rises.iter_mut().zip(&column[start - 1..]).zip(&column[start..]) {
                *rise = i32::from(is_before(*a, *b)) | i32::from(a == b) & *rise;
            }
        }
        rises.iter().fold(1, |all, rise| all & rise) == 1
    })
}

/// The places of the distinct rows in order. With each goes a number whose digits are as many of its
/// first cells as fit, so that most comparisons look at nothing else.
fn order(columns: &[Vec<i32>]) -> Vec<(u64, u32)> {
    let mut rows = (0..columns[0].len() as u32).map(|place| (0u64, place)).collect_vec();
    let (mut rest, mut room) = (columns, u64::MAX);
    while let Some((column, later)) = rest.split_first() {
        let least = column.iter().copied().fold(i32::MAX, i32::min);
        let base = u64::from(column.iter().copied().fold(least, i32::max).abs_diff(least)) + 1;
        if base > room {
            break;
        }
        for ((number, _), cell) in rows.iter_mut().zip(column) {
            *number = *number * base + u64::from(cell.abs_diff(least));
        }
        (rest, room) = (later, room / base);
    }
    let cells = |place: u32| rest.iter().map(move |column| column[place as usize]);
    let compare =
        |a: &(u64, u32), b: &(u64, u32)| a.0.cmp(&b.0).then_with(|| cells(a.1).cmp(cells(b.1)));
    // The stable sort makes use of stretches that are in order.
    rows.sort_by(compare);
    rows.dedup_by(|a, b| compare(a, b).is_eq());
    rows
}
