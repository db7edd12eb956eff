//! Solves positions in batches. In a sweep their options are nearly always solved already, and
//! otherwise a stack sees to those first.

use std::sync::RwLock;

use gainsay_language::symbolic::Overflow;
use gainsay_math::limits::HEAP;
use gainsay_math::work;
use itertools::{Itertools, chain};
use multiversion::multiversion;
use smallvec::SmallVec;

use super::listing::Listing;
use super::seen::{Seen, entry_of};
use super::side::Side;
use super::table::{Entry, ODD, OUTSIDE, Table, UNSOLVED, ZERO};
use crate::fold::Fold;

const LANES: usize = 256;
static LANE_NUMBERS: [i64; LANES] = {
    let (mut numbers, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        numbers[lane] = lane as i64;
        lane += 1;
    }
    numbers
};
/// The cells of all the positions that wait for their options.
const MOST_WAITING: usize = 1 << 24;

/// About so many positions can be solved in order for each that has to look for its options.
const DESCENT_COST: i64 = 32;

type Columns<'a> = SmallVec<[&'a [i64]; 8]>;

#[derive(Clone)]
pub struct Solver {
    fold: Fold,
    pub sides: Vec<Side>,
    /// Every move once more, to tell which options are unsolved.
    moves: Vec<Listing>,
    /// If it solves heaps from 0 upwards, the first that is unsolved or odd.
    frontier: Option<i64>,
    /// How many lanes to try next. A batch that stops early has wasted its later ones.
    width: usize,
    places: Vec<u32>,
    seen: Seen,
}

impl Solver {
    pub fn new(fold: Fold, sides: Vec<Side>, moves: Vec<Listing>, ascends: bool) -> Solver {
        let (frontier, places, seen) = (ascends.then_some(0), Vec::new(), Seen::default());
        Solver { fold, sides, moves, frontier, width: LANES, places, seen }
    }

    pub fn solve(&mut self, table: &RwLock<Table>, cells: &[&[i64]], codes: &mut Vec<u32>) -> bool {
        match self.frontier {
            Some(_) => self.ascend(table, cells[0], codes),
            None => self.on_demand(table, cells, codes),
        }
    }

    pub fn splits_tried(&self) -> u64 {
        self.sides.iter().flat_map(|side| &side.line).map(|line| line.space.splits_tried).sum()
    }

    /// Solves all heaps up to these, and a few more so that the next question finds its answer.
    fn ascend(&mut self, table: &RwLock<Table>, heaps: &[i64], codes: &mut Vec<u32>) -> bool {
        let highest = heaps.iter().copied().max().unwrap_or(0);
        if highest > HEAP.into() {
            return false;
        }
        while let Some(next) = self.frontier.filter(|&next| next <= highest) {
            if work::is_overspent() {
                return false;
            }
            let splits = self.splits_tried();
            let batch = (next..).take(self.width).collect_vec();
            codes.clear();
            let obstacle = self.attempt(table, &[&batch], codes);
            work::count((self.splits_tried() - splits) as usize / 4);
            self.frontier = Some(next + codes.len() as i64);
            if obstacle.is_some() {
                // Play may never reach that heap, but a line reads all heaps as solved.
                let has_line = self.sides.iter().any(|side| side.line.is_some());
                if has_line {
                    break;
                }
                return self.on_demand(table, &[heaps], codes);
            }
        }
        table.read().unwrap().recall(&[heaps], codes)
    }

    fn on_demand(&mut self, table: &RwLock<Table>, cells: &[&[i64]], codes: &mut Vec<u32>) -> bool {
        codes.clear();
        while codes.len() < cells[0].len() {
            let lanes = codes.len()..cells[0].len().min(codes.len() + self.width);
            let batch: Columns = cells.iter().map(|column| &column[lanes.clone()]).collect();
            let Some(obstacle) = self.attempt(table, &batch, codes) else { continue };
            let position = cells.iter().map(|column| column[codes.len()]).collect();
            if obstacle == ODD || !self.descend(table, position) {
                return false;
            }
        }
        true
    }

    /// Solves a position after all that it needs. If that fails, the play that led there is odd.
    fn descend(&mut self, table: &RwLock<Table>, mut stack: Vec<i64>) -> bool {
        let cells = stack.len();
        // Where the positions of the play in hand start. Each has its unsolved options above it.
        let mut play: Vec<usize> = Vec::new();
        let (mut columns, mut codes) = (vec![Vec::new(); cells], Vec::new());
        let volume = stack.iter().fold(1, |all: i64, cell| all.saturating_mul(cell + 1));
        let (mut obstacle, mut descents) = (Some(UNSOLVED), 0);
        while obstacle != Some(ODD) && !stack.is_empty() {
            let top = stack.len() - cells;
            if obstacle == Some(UNSOLVED) {
                descents += 1;
                if descents == volume / DESCENT_COST + DESCENT_COST {
                    self.fill_below(table, &stack[..cells]);
                }
                // A play that loops comes to repeat what it did halfway.
                let halfway = play.get(play.len() / 2).map(|&start| &stack[start..start + cells]);
                let loops = halfway == Some(&stack[top..]);
                play.push(top);
                if loops || !self.push_unsolved(&table.read().unwrap(), &mut stack, top) {
                    break;
                }
            }
            play.pop_if(|&mut start| start + cells == stack.len());
            let options = &stack[play.last().map_or(0, |start| start + cells)..];
            for (cell, column) in columns.iter_mut().enumerate() {
                column.clear();
                column.extend(options.rchunks(cells).take(self.width).map(|option| option[cell]));
            }
            codes.clear();
            let batch: Columns = columns.iter().map(Vec::as_slice).collect();
            obstacle = self.attempt(table, &batch, &mut codes);
            if work::is_overspent() {
                return false;
            }
            stack.truncate(stack.len() - codes.len() * cells);
        }
        let table = table.read().unwrap();
        let places = play.iter().map(|&start| table.place(&stack[start..start + cells]));
        places.for_each(|place| table.set(place, ODD));
        stack.is_empty()
    }

    /// Solves the positions with no greater cell than this one, for as long as they need no other.
    fn fill_below(&mut self, table: &RwLock<Table>, corner: &[i64]) {
        let (mut next, mut codes) = (vec![0; corner.len()], Vec::new());
        let mut columns = vec![Vec::new(); corner.len()];
        while next != corner && !work::is_overspent() {
            while next != corner && columns[0].len() < LANES {
                columns.iter_mut().zip(&next).for_each(|(column, &cell)| column.push(cell));
                let last = (0..next.len()).rfind(|&cell| next[cell] < corner[cell]).unwrap_or(0);
                next[last] += 1;
                next[last + 1..].fill(0);
            }
            codes.clear();
            let batch: Columns = columns.iter().map(Vec::as_slice).collect();
            if self.attempt(table, &batch, &mut codes).is_some() || codes.is_empty() {
                return;
            }
            drop(batch);
            columns.iter_mut().for_each(|column| drop(column.drain(..codes.len())));
        }
    }

    /// The least goes on top, since it is likely to be an option of the others.
    fn push_unsolved(&mut self, table: &Table, stack: &mut Vec<i64>, top: usize) -> bool {
        let position = &stack[top..];
        let inputs: Columns = chain([&LANE_NUMBERS[..1]], position.chunks(1)).collect();
        let (mut found, room) = (Vec::new(), MOST_WAITING.saturating_sub(stack.len()));
        if !self.moves.iter_mut().all(|each| each.unsolved(table, &inputs, &mut found, room)) {
            return false;
        }
        let options = found.chunks(position.len()).sorted_unstable().dedup().collect_vec();
        drop(inputs);
        stack.extend(options.into_iter().rev().flatten());
        true
    }

    /// Appends the codes of some first lanes. If the next is odd or has unsolved options, says so.
    fn attempt(
        &mut self,
        table: &RwLock<Table>,
        cells: &[&[i64]],
        codes: &mut Vec<u32>,
    ) -> Option<Entry> {
        let (width, before) = (cells[0].len(), codes.len());
        work::count(100 + 8 * width);
        let Some(obstacle) = self.try_batch(table, cells, codes) else {
            // The fault may be that of any lane.
            self.width = width.div_ceil(2);
            return (width == 1).then_some(ODD);
        };
        let solved = codes.len() - before;
        let wanted = if solved == width { self.width.max(2 * width) } else { 2 * solved + 1 };
        self.width = wanted.min(LANES);
        obstacle
    }

    /// `None` if the batch overflows, or does not fit the table.
    fn try_batch(
        &mut self,
        shared: &RwLock<Table>,
        cells: &[&[i64]],
        codes: &mut Vec<u32>,
    ) -> Option<Option<Entry>> {
        let (width, table) = (cells[0].len(), shared.read().unwrap());
        self.places.clear();
        table.locate(&[0; LANES][..width], cells, &mut self.places);
        if self.places.contains(&OUTSIDE) {
            drop(table);
            let has_grown = shared.write().unwrap().grow(cells);
            return if has_grown { self.try_batch(shared, cells, codes) } else { None };
        }
        fold_lanes(self, &table, cells, codes).ok()
    }

    /// Where all moves are single, the entries of the lanes whose options are solved and small.
    #[inline(always)]
    fn quick_entries(&self, table: &Table, entries: &mut [Entry]) {
        let mut words = [[0; LANES]; 2];
        for (side, words) in self.sides.iter().zip(&mut words) {
            side.gather_singles(table, words);
        }
        let right = &words[self.sides.len() - 1];
        for ((entry, &left), &right) in entries.iter_mut().zip(&words[0]).zip(right) {
            let code = match self.fold {
                Fold::NimValue => (left >> ZERO).trailing_ones() as Entry,
                fold => winner(fold, 0, left >> ZERO) | winner(fold, 1, right >> ZERO),
            };
            let is_clear = (left | right) & (1 << UNSOLVED | 1 << ODD | 1 << 63) == 0;
            *entry = if is_clear { ZERO + code } else { UNSOLVED };
        }
    }

    #[inline(always)]
    fn entry(&mut self, table: &Table, cells: &[&[i64]], lane: usize) -> Entry {
        let Solver { fold, sides, seen, .. } = self;
        let (mut winners, is_impartial) = (0, sides.len() == 1);
        for (player, side) in sides.iter_mut().enumerate() {
            side.gather(table, cells, lane, seen);
            if let Some(line) = side.line.as_mut().filter(|_| *fold != Fold::NimValue) {
                line.gather_outcomes(table, cells[0][lane], lane, seen);
            }
            match (seen.obstacle(), *fold, &mut side.line) {
                (Some(obstacle), ..) => return obstacle,
                (_, Fold::NimValue, None) => return entry_of(seen.mex()),
                (_, Fold::NimValue, Some(line)) => {
                    return line.nim_value(table, cells[0][lane], lane, seen).unwrap_or(ODD);
                }
                _ => {}
            }
            winners |= winner(*fold, player, seen.low_codes());
        }
        ZERO + if is_impartial { 3 * winners } else { winners }
    }
}

/// A player's bit of an outcome, from a bit for each code among their options.
#[inline(always)]
fn winner(fold: Fold, player: usize, options: u64) -> Entry {
    // The outcomes in which the other player loses by moving first.
    let good = [0b0011, 0b0101][player];
    Entry::from(options & good != 0 || options == 0 && fold == Fold::MisereOutcome) << player
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn fold_lanes(
    solver: &mut Solver,
    table: &Table,
    cells: &[&[i64]],
    codes: &mut Vec<u32>,
) -> Result<Option<Entry>, Overflow> {
    let (mut width, mut entries) = (solver.places.len(), [UNSOLVED; LANES]);
    if solver.places.iter().any(|&place| table.get(place) == UNSOLVED) {
        let inputs: Columns = chain([&LANE_NUMBERS[..]], cells.iter().copied()).collect();
        for side in &mut solver.sides {
            width = side.prepare(table, &inputs, width)?;
        }
        if solver.sides.iter().all(Side::has_only_singles) {
            solver.quick_entries(table, &mut entries[..width]);
        }
    }
    let mut obstacle = None;
    if entries[..width].contains(&UNSOLVED) {
        for (lane, entry) in entries[..width].iter_mut().enumerate() {
            let place = solver.places[lane];
            let known = table.get(place);
            if known != UNSOLVED {
                *entry = known;
            } else if *entry == UNSOLVED {
                *entry = solver.entry(table, cells, lane);
            }
            if *entry != known {
                table.set(place, *entry);
            }
            if *entry < ZERO {
                (obstacle, width) = (Some(*entry), lane);
                break;
            }
        }
    } else {
        for (&place, &entry) in solver.places.iter().zip(&entries[..width]) {
            table.set(place, entry);
        }
    }
    codes.extend(entries[..width].iter().map(|&entry| u32::from(entry - ZERO)));
    Ok(obstacle)
}
