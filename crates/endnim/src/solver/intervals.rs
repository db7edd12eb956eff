//! The marks of any 512 rows at once, one to a lane, from those of all their intervals of boxes.
//!
//! A *plane* holds the lanes in which an interval has some value. An interval has the value `v` if
//! it has no lesser one and no option has `v`, so one pass over the intervals settles a few values.
//! Passes go on until every whole row has its value.

use gainsay_domain::impartial::Take;
use multiversion::multiversion;

use super::lanes::{Lanes, WORDS, transpose};
use super::mark::Mark;

const MOST_BOXES: usize = 63;
/// The values that one pass settles. Their planes stay in registers.
const ABREAST: usize = 4;

/// How much of a mark to work out.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    NimValue,
    Whole,
}

pub struct Intervals {
    rows: Box<Rows>,
    /// For each interval, the lanes in which its value is still to be found.
    open: Vec<Lanes>,
    /// Scratch for one pass.
    planes: Vec<Lanes>,
}

/// The rows in hand.
struct Rows {
    take: Take,
    /// The size of the longest.
    boxes: usize,
    /// For each box, the lanes in which it is of one stack with the box before it.
    joined: [Lanes; MOST_BOXES + 1],
    of_size: [Lanes; MOST_BOXES + 1],
    /// Each listed amount that some lane can take, with the lanes in which so many boxes from each
    /// start are of one stack.
    amounts: Vec<(usize, [Lanes; MOST_BOXES])>,
}

impl Intervals {
    pub fn new(take: Take) -> Intervals {
        let none = [Lanes::NONE; MOST_BOXES + 1];
        let rows = Rows { take, boxes: 0, joined: none, of_size: none, amounts: Vec::new() };
        Intervals { rows: Box::new(rows), open: Vec::new(), planes: Vec::new() }
    }

    /// Appends the marks of these packed rows, none of which is empty.
    pub fn solve(&mut self, rows: &[u64], detail: Detail, marks: &mut Vec<Mark>) {
        for rows in rows.chunks(Lanes::COUNT) {
            solve_vectorised(self, rows, detail, marks);
        }
    }

    #[inline(always)]
    fn solve_lanes(&mut self, rows: &[u64], detail: Detail, marks: &mut Vec<Mark>) {
        let mut square = [Lanes::NONE; 64];
        let (whole_entries, last_entry) = rows.as_chunks::<WORDS>();
        for (entry, rows) in square.iter_mut().zip(whole_entries) {
            entry.0 = *rows;
        }
        if !last_entry.is_empty() {
            square[whole_entries.len()].0[..last_entry.len()].copy_from_slice(last_entry);
        }
        transpose(&mut square);
        let used = self.rows.load(&square);

        square.fill(Lanes::NONE);
        self.find_marks(used, detail, &mut square);
        transpose(&mut square);
        let mut found = [[Mark::EMPTY_ROW; WORDS]; 64];
        for (found, entry) in found.iter_mut().zip(&square) {
            *found = entry.0.map(|bits| Mark(bits as u8));
        }
        marks.extend_from_slice(&found.as_flattened()[..rows.len()]);
    }

    /// Fills a plane for each bit of the marks.
    #[inline(always)]
    fn find_marks(&mut self, used: Lanes, detail: Detail, bits: &mut [Lanes; 64]) {
        let intervals = place(0, self.rows.boxes + 1);
        self.open.resize(self.open.len().max(intervals), Lanes::NONE);
        let mut unsolved = used;
        let mut least = 0;
        if detail == Detail::Whole {
            let [zero, one, misere_zero, _, wild] = self.pass::<5, BothPlays>(1);
            bits[0] = one;
            bits[Mark::SWAPPED.ilog2() as usize] = (zero ^ misere_zero).without(wild);
            bits[Mark::WILD.ilog2() as usize] = wild;
            unsolved = unsolved.without(zero | one);
            least = 2;
        }
        while !unsolved.is_empty() {
            // No value is greater than the number of boxes.
            let found = match least {
                0 => self.pass::<ABREAST, NimValues<true>>(1),
                _ => self.pass::<ABREAST, NimValues<false>>(least),
            };
            for (value, lanes) in (least..).zip(found) {
                unsolved = unsolved.without(lanes);
                for bit in
                    (0..Mark::NIM_VALUE.count_ones() as usize).filter(|b| value >> b & 1 == 1)
                {
                    bits[bit] = bits[bit] | lanes;
                }
            }
            least += ABREAST;
        }
    }

    /// The planes of the whole rows. Those of intervals below `shortest` boxes must be empty.
    #[inline(always)]
    fn pass<const N: usize, R: Rule<N>>(&mut self, shortest: usize) -> [Lanes; N] {
        let is_listed = self.rows.take.listed().is_some();
        let room = N * if is_listed { self.open.len() } else { self.rows.boxes };
        self.planes.resize(self.planes.len().max(room), Lanes::NONE);
        let planes = self.planes.as_chunks_mut().0;
        if is_listed {
            self.rows.pass_by_amounts::<N, R>(&mut self.open, planes)
        } else {
            self.rows.pass_by_reach::<N, R>(&mut self.open, planes, shortest)
        }
    }
}

/// Where the boxes `start..end` stand in a list of all intervals.
#[inline(always)]
fn place(start: usize, end: usize) -> usize {
    end * (end + 1) / 2 + start
}

impl Rows {
    /// Takes up the rows whose stacks end as in these planes. Gives the lanes that have a row.
    #[inline(always)]
    fn load(&mut self, ends_stack: &[Lanes; 64]) -> Lanes {
        assert!(ends_stack[MOST_BOXES].is_empty(), "a packed row has at most {MOST_BOXES} boxes");
        self.boxes = ends_stack.iter().rposition(|lanes| !lanes.is_empty()).map_or(0, |i| i + 1);
        let mut longer = Lanes::NONE;
        for size in (1..=self.boxes).rev() {
            self.of_size[size] = ends_stack[size - 1].without(longer);
            self.joined[size] = longer.without(ends_stack[size - 1]);
            longer = longer | ends_stack[size - 1];
        }
        self.amounts.clear();
        if let Some(&most) = self.take.listed().and_then(|amounts| amounts.last()) {
            let mut in_one_stack = [Lanes::ALL; MOST_BOXES];
            for amount in 1..=self.boxes.min(most as usize) {
                if self.take.allows(amount as u32) {
                    self.amounts.push((amount, in_one_stack));
                }
                let mut any = Lanes::NONE;
                for (lanes, &joined) in
                    in_one_stack.iter_mut().zip(&self.joined[amount..self.boxes])
                {
                    *lanes = *lanes & joined;
                    any = any | *lanes;
                }
                if any.is_empty() {
                    break;
                }
            }
        }
        longer
    }

    /// Where any amount may be taken, the moves at one end reach the interval that is one box
    /// shorter and, if that box was not the last of its stack, all that those moves reach from it.
    #[inline(always)]
    fn pass_by_reach<const N: usize, R: Rule<N>>(
        &self,
        open: &mut [Lanes],
        by_right_moves: &mut [[Lanes; N]],
        shortest: usize,
    ) -> [Lanes; N] {
        let mut whole = [Lanes::NONE; N];
        for end in shortest..=self.boxes {
            let starts = end - shortest + 1;
            let open = &mut open[place(0, end)..][..starts];
            let by_right_moves = &mut by_right_moves[..starts];
            let joined = &self.joined[..starts];
            let goes_on = self.joined[end];
            by_right_moves[starts - 1] = R::EMPTY_ROW;
            let mut left = R::EMPTY_ROW;
            let mut found = R::EMPTY_ROW;
            for start in (0..starts).rev() {
                let right = &mut by_right_moves[start];
                found = R::settle(&mut open[start], with(left, right, Lanes::ALL), Lanes::NONE);
                left = with(found, &left, joined[start]);
                *right = with(found, right, goes_on);
            }
            whole = with(whole, &found, self.of_size[end]);
        }
        whole
    }

    #[inline(always)]
    fn pass_by_amounts<const N: usize, R: Rule<N>>(
        &self,
        open: &mut [Lanes],
        found: &mut [[Lanes; N]],
    ) -> [Lanes; N] {
        let mut whole = [Lanes::NONE; N];
        for end in 1..=self.boxes {
            found[place(end - 1, end - 1)] = R::EMPTY_ROW;
            found[place(end, end)] = R::EMPTY_ROW;
            for start in (0..end).rev() {
                let mut seen = [Lanes::NONE; N];
                let mut stuck = Lanes::ALL;
                for (amount, in_one_stack) in &self.amounts {
                    if *amount > end - start {
                        break;
                    }
                    let from_left = in_one_stack[start];
                    let from_right = in_one_stack[end - amount];
                    seen = with(seen, &found[place(start + amount, end)], from_left);
                    seen = with(seen, &found[place(start, end - amount)], from_right);
                    stuck = stuck.without(from_left | from_right);
                }
                found[place(start, end)] = R::settle(&mut open[place(start, end)], seen, stuck);
            }
            whole = with(whole, &found[place(0, end)], self.of_size[end]);
        }
        whole
    }
}

/// Some planes together with these lanes of some more.
#[inline(always)]
fn with<const N: usize>(mut planes: [Lanes; N], more: &[Lanes; N], lanes: Lanes) -> [Lanes; N] {
    for plane in 0..N {
        planes[plane] = planes[plane] | (more[plane] & lanes);
    }
    planes
}

/// What the `N` planes of a pass mean.
trait Rule<const N: usize> {
    const EMPTY_ROW: [Lanes; N];

    /// An interval's planes, from the union of its options' planes and the lanes with no option.
    fn settle(open: &mut Lanes, seen: [Lanes; N], stuck: Lanes) -> [Lanes; N];
}

/// The next few nim-values, which may be the first.
struct NimValues<const FIRST: bool>;

impl<const FIRST: bool> Rule<ABREAST> for NimValues<FIRST> {
    const EMPTY_ROW: [Lanes; ABREAST] = {
        let mut planes = [Lanes::NONE; ABREAST];
        planes[0] = if FIRST { Lanes::ALL } else { Lanes::NONE };
        planes
    };

    #[inline(always)]
    fn settle(open: &mut Lanes, mut seen: [Lanes; ABREAST], _: Lanes) -> [Lanes; ABREAST] {
        let mut still_open = if FIRST { Lanes::ALL } else { *open };
        for plane in &mut seen {
            (*plane, still_open) = (still_open.without(*plane), still_open & *plane);
        }
        *open = still_open;
        seen
    }
}

/// The values 0 and 1 in normal play, the same in misère play, and wildness. [`Mark`] says why
/// greater values need no misère planes.
struct BothPlays;

impl Rule<5> for BothPlays {
    const EMPTY_ROW: [Lanes; 5] = [Lanes::ALL, Lanes::NONE, Lanes::NONE, Lanes::ALL, Lanes::NONE];

    #[inline(always)]
    fn settle(open: &mut Lanes, seen: [Lanes; 5], stuck: Lanes) -> [Lanes; 5] {
        let [zero, one, misere_zero, misere_one, wild] = seen;
        // In misère play a row with no move has the value 1.
        let misere_zero = misere_zero | stuck;
        *open = zero & one;
        [
            Lanes::ALL.without(zero),
            zero.without(one),
            Lanes::ALL.without(misere_zero),
            misere_zero.without(misere_one),
            wild | (*open ^ (misere_zero & misere_one)),
        ]
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx2", "x86_64+avx2"))]
fn solve_vectorised(solver: &mut Intervals, rows: &[u64], detail: Detail, marks: &mut Vec<Mark>) {
    solver.solve_lanes(rows, detail, marks);
}
