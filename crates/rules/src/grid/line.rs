//! Loops in a game of one heap that is solved from 0 upwards: those that take amounts from a fixed
//! list, and those that split the heap in two.

use gainsay_language::symbolic::{Kernel, Overflow};
use gainsay_math::limits::HEAP;
use itertools::Itertools;
use multiversion::multiversion;

use super::seen::{Seen, entry_of};
use super::sparse::{Cut, Marks, SparseSpace};
use super::table::{Entry, FIRST, ODD, Table, ZERO};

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
    /// For outcomes: each lane's `and` over the first `shared` amounts, but for the `near` ones,
    /// which lead to other lanes.
    rows: Vec<u16>,
    shared: usize,
    near: Vec<u32>,
}

impl Offsets {
    pub fn new(amount: Kernel, guess: Kernel) -> Offsets {
        let (amounts, turns, rows, near) = Default::default();
        Offsets { amount, guess, amounts, ranks: vec![(0, 0)], turns, rows, shared: 0, near }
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
        Ok(())
    }

    /// The lanes are the heaps that follow `codes`.
    fn prepare_rows(&mut self, codes: &[u16]) {
        let fewest = self.turns.iter().copied().min().unwrap_or(0);
        self.shared = self.ranks[fewest as usize].0 as usize;
        self.rows = vec![u16::MAX; self.turns.len()];
        self.near.clear();
        and_rows(codes, &self.amounts[..self.shared], &mut self.rows, &mut self.near);
    }

    /// `None` if one leads to no smaller heap.
    fn of(&self, lane: usize, heap: usize) -> Option<&[u32]> {
        let (count, least) = self.ranks[self.turns[lane] as usize];
        (least as usize <= heap).then(|| &self.amounts[..count as usize])
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn and_rows(codes: &[u16], amounts: &[u32], rows: &mut [u16], near: &mut Vec<u32>) {
    for &amount in amounts {
        match codes.len().checked_sub(amount as usize) {
            Some(start) if amount as usize >= rows.len() => {
                rows.iter_mut().zip(&codes[start..]).for_each(|(row, code)| *row &= code);
            }
            _ => near.push(amount),
        }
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
    fn cut(&self, lane: usize, values: &[u16]) -> Result<Option<Cut>, ()> {
        let (heap, (low, high)) = (values.len() as i64, self.ranges[lane]);
        let total = heap - self.taken as i64;
        if low > high {
            return Ok(None);
        } else if low < 0 || high > total {
            return Err(());
        }
        let least = low.min(total - high);
        let most = high.min(total - low).min((total - i64::from(self.are_unequal)).div_euclid(2));
        if least > most {
            Ok(None)
        } else if total - least == heap || least == 0 && self.drop_zero && values[0] != 0 {
            Err(())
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
    marks: Box<Marks>,
    cuts: Vec<Cut>,
}

impl Line {
    pub fn new(offsets: Vec<Offsets>, splits: Vec<Splits>) -> Line {
        let space =
            SparseSpace::new(splits.iter().map(|each| each.taken & 1).all_equal_value().ok());
        let (codes, cuts) = Default::default();
        Line { offsets, splits, space, codes, marks: Box::new([false; _]), cuts }
    }

    /// The heaps follow one another, and all before them are solved. `columns` has the splits'
    /// ranges.
    pub fn prepare(
        &mut self,
        table: &Table,
        heaps: &[i64],
        columns: &[&[i64]],
        is_outcome: bool,
    ) -> Result<(), Overflow> {
        self.catch_up(table, heaps[0]);
        for (splits, range) in self.splits.iter_mut().zip(columns.chunks(2)) {
            splits.ranges = range[0].iter().copied().zip(range[1].iter().copied()).collect();
        }
        for offsets in &mut self.offsets {
            offsets.prepare(heaps)?;
            if is_outcome {
                offsets.prepare_rows(&self.codes);
            }
        }
        Ok(())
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

    /// An outcome needs only the `and` of its options' codes.
    pub fn gather_outcomes(&mut self, table: &Table, heap: i64, lane: usize, seen: &mut Seen) {
        self.catch_up(table, heap);
        for offsets in &self.offsets {
            match offsets.of(lane, heap as usize) {
                None => seen.insert(ODD),
                Some([]) => {}
                Some(amounts) => {
                    let rest = offsets.near.iter().chain(&amounts[offsets.shared..]);
                    let codes = rest.map(|&amount| self.codes[heap as usize - amount as usize]);
                    seen.insert(ZERO + codes.fold(offsets.rows[lane], |all, code| all & code));
                }
            }
        }
    }

    /// The entry of a heap whose other options are `seen`.
    pub fn nim_value(&mut self, table: &Table, heap: i64, lane: usize, seen: &Seen) -> Entry {
        self.catch_up(table, heap);
        let Line { offsets, splits, space, codes, marks, cuts } = self;
        marks[..space.ceiling()].fill(false);
        for offsets in offsets {
            let Some(amounts) = offsets.of(lane, codes.len()) else { return ODD };
            mark(codes, amounts, marks);
        }
        cuts.clear();
        for splits in splits {
            let Ok(cut) = splits.cut(lane, codes) else { return ODD };
            cuts.extend(cut);
        }
        entry_of(space.mex(codes, cuts, marks, seen))
    }
}

#[inline(never)]
fn mark(codes: &[u16], amounts: &[u32], marks: &mut Marks) {
    let mut mark = |&amount: &u32| marks[usize::from(codes[codes.len() - amount as usize])] = true;
    let (fours, rest) = amounts.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut mark));
    rest.iter().for_each(mark);
}
