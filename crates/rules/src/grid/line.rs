//! Loops in a game of one heap that is solved from 0 upwards: those that take amounts from a fixed
//! list, and those that split the heap in two.

use gainsay_language::symbolic::{Kernel, Overflow};
use gainsay_math::limits::HEAP;
use itertools::Itertools;
use multiversion::multiversion;

use super::seen::{Seen, entry_of};
use super::sparse::{Cut, Marks, SparseSpace};
use super::table::{Entry, FIRST, ODD, Table, ZERO};

/// The heaps of a row. Their options by one amount lie side by side.
const ROW: usize = 32;

/// A loop whose turns take amounts that do not depend on the heap, so that they are listed once.
#[derive(Clone)]
pub struct Offsets {
    /// From a turn, it gives whether there is a move, and its amount.
    amount: Kernel,
    /// From a guess at the number of turns and the heap, it gives a better guess or the same.
    guess: Kernel,
    amounts: Vec<u32>,
    /// For each number of turns: how many amounts they have, and the least heap that allows those.
    ranks: Vec<(u32, u32)>,
    /// For each lane.
    turns: Vec<i64>,
    /// The first so many amounts are read for a row at a time, but for the `near` ones, which lead
    /// into the row.
    shared: usize,
    near: Vec<u32>,
}

impl Offsets {
    pub fn new(amount: Kernel, guess: Kernel) -> Offsets {
        let (amounts, turns, near) = Default::default();
        Offsets { amount, guess, amounts, ranks: vec![(0, 0)], turns, shared: 0, near }
    }

    fn prepare(&mut self, heaps: &[i64]) -> Result<(), Overflow> {
        self.turns = vec![self.turns.last().copied().unwrap_or(0); heaps.len()];
        loop {
            let better = self.guess.over(&[&self.turns, heaps], heaps.len())?[0].to_vec();
            if better == self.turns {
                break;
            } else if better.iter().any(|&turns| turns > HEAP.into()) {
                return Err(Overflow);
            }
            self.turns = better;
        }
        for turn in self.ranks.len() as i64 - 1..self.turns.iter().copied().max().unwrap_or(0) {
            let mut least = self.ranks[turn as usize].1;
            if let Some((1, amount)) = self.amount.at(&[turn])?.collect_tuple() {
                let amount = u32::try_from(amount).ok().filter(|&n| n > 0).unwrap_or(u32::MAX);
                self.amounts.push(amount);
                least = least.max(amount);
            }
            self.ranks.push((self.amounts.len() as u32, least));
        }
        gainsay_math::work::count(self.amounts.len() * heaps.len() / 4);
        Ok(())
    }

    /// Visits the options of the row that follows `codes` and starts at this lane.
    #[inline(always)]
    fn read_row(&mut self, codes: &[u16], lane: usize, mut visit: impl FnMut(&[u16; ROW])) {
        let fewest = self.turns[lane..].iter().take(ROW).min().map_or(0, |&turns| turns as usize);
        self.shared = self.ranks[fewest].0 as usize;
        self.near.clear();
        for &amount in &self.amounts[..self.shared] {
            let start = codes.len().wrapping_sub(amount as usize);
            match codes.get(start..).and_then(<[u16]>::first_chunk) {
                Some(options) => visit(options),
                None => self.near.push(amount),
            }
        }
    }

    /// Visits a lane's other options. Fails if an option is no smaller heap.
    #[inline(always)]
    fn read_rest(
        &self,
        codes: &[u16],
        lane: usize,
        mut visit: impl FnMut(u16),
    ) -> Result<(), Entry> {
        let (count, least) = self.ranks[self.turns[lane] as usize];
        if least as usize > codes.len() {
            return Err(ODD);
        }
        for amounts in [&self.near, &self.amounts[self.shared..count as usize]] {
            for &amount in amounts {
                visit(codes[codes.len() - amount as usize]);
            }
        }
        Ok(())
    }
}

/// A loop that takes some counters and splits the rest, with one part running through a range.
#[derive(Clone)]
pub struct Splits {
    pub taken: usize,
    pub are_unequal: bool,
    /// Whether an empty part is left out.
    pub drop_zero: bool,
    /// For each lane, the least and the greatest of that part.
    pub ranges: Vec<(i64, i64)>,
}

impl Splits {
    /// Fails if a part is no smaller heap, or if an empty one that is left out has a value.
    fn cut(&self, lane: usize, values: &[u16]) -> Result<Option<Cut>, Entry> {
        let (heap, (low, high)) = (values.len() as i64, self.ranges[lane]);
        let total = heap - self.taken as i64;
        if low > high {
            return Ok(None);
        } else if low < 0 || high > total {
            return Err(ODD);
        }
        let least = low.min(total - high);
        let most = high.min(total - low).min((total - i64::from(self.are_unequal)).div_euclid(2));
        if least > most {
            Ok(None)
        } else if total - least == heap || least == 0 && self.drop_zero && values[0] != 0 {
            Err(ODD)
        } else {
            Ok(Some(Cut { total: total as usize, least: least as usize, most: most as usize }))
        }
    }
}

#[derive(Clone)]
pub struct Line {
    pub offsets: Vec<Offsets>,
    pub splits: Vec<Splits>,
    pub space: SparseSpace,
    /// Those of the heaps so far.
    codes: Vec<u16>,
    /// For each heap of the row: for a nim-value, its options' marks.
    marks: Box<[Marks; ROW]>,
    /// An outcome needs only the `and` of their codes.
    ands: [u16; ROW],
    cuts: Vec<Cut>,
}

impl Line {
    pub fn new(offsets: Vec<Offsets>, splits: Vec<Splits>) -> Line {
        let space =
            SparseSpace::new(splits.iter().map(|each| each.taken & 1).all_equal_value().ok());
        let (codes, cuts) = Default::default();
        let marks = vec![[false; _]; ROW].try_into().unwrap_or_else(|_| unreachable!());
        Line { offsets, splits, space, codes, marks, ands: [0; ROW], cuts }
    }

    /// The heaps follow one another, and all before them are solved. `columns` has the splits'
    /// ranges.
    pub fn prepare(
        &mut self,
        table: &Table,
        heaps: &[i64],
        columns: &[&[i64]],
    ) -> Result<(), Overflow> {
        self.catch_up(table, heaps[0]);
        for (splits, range) in self.splits.iter_mut().zip(columns.chunks(2)) {
            splits.ranges = range[0].iter().copied().zip(range[1].iter().copied()).collect();
        }
        self.offsets.iter_mut().try_for_each(|offsets| offsets.prepare(heaps))
    }

    fn catch_up(&mut self, table: &Table, heap: i64) {
        for earlier in self.codes.len() as u32..heap as u32 {
            self.codes.push(table.get(FIRST + earlier) - ZERO);
            if self.splits.is_empty() {
                self.space.raise_ceiling(self.codes[earlier as usize]);
            } else {
                self.space.note(&self.codes);
            }
        }
    }

    /// The lanes must come in order, here and for nim-values.
    pub fn gather_outcomes(&mut self, table: &Table, heap: i64, lane: usize, seen: &mut Seen) {
        self.catch_up(table, heap);
        if lane.is_multiple_of(ROW) {
            self.ands = and_row(&mut self.offsets, &self.codes, lane);
        }
        let mut all = self.ands[lane % ROW];
        for offsets in &self.offsets {
            if let Err(obstacle) = offsets.read_rest(&self.codes, lane, |code| all &= code) {
                seen.insert(obstacle);
            }
        }
        if all != u16::MAX {
            seen.insert(ZERO + all);
        }
    }

    /// The entry of a heap whose other options are `seen`.
    pub fn nim_value(
        &mut self,
        table: &Table,
        heap: i64,
        lane: usize,
        seen: &Seen,
    ) -> Result<Entry, Entry> {
        self.catch_up(table, heap);
        let Line { offsets, splits, space, codes, marks, cuts, .. } = self;
        if lane.is_multiple_of(ROW) {
            marks.iter_mut().for_each(|marks| marks[..space.ceiling()].fill(false));
            offsets.iter_mut().for_each(|offsets| mark_row(offsets, codes, lane, marks));
        }
        let marks = &mut marks[lane % ROW];
        for offsets in offsets {
            offsets.read_rest(codes, lane, |code| marks[usize::from(code)] = true)?;
        }
        cuts.clear();
        for splits in splits {
            cuts.extend(splits.cut(lane, codes)?);
        }
        Ok(entry_of(space.mex(codes, cuts, marks, seen)))
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn and_row(offsets: &mut [Offsets], codes: &[u16], lane: usize) -> [u16; ROW] {
    let mut ands = [u16::MAX; ROW];
    for offsets in offsets {
        offsets.read_row(codes, lane, |options| {
            for place in 0..ROW {
                ands[place] &= options[place];
            }
        });
    }
    ands
}

#[inline(never)]
fn mark_row(offsets: &mut Offsets, codes: &[u16], lane: usize, marks: &mut [Marks; ROW]) {
    offsets.read_row(codes, lane, |options| {
        for place in 0..ROW {
            marks[place][usize::from(options[place])] = true;
        }
    });
}
