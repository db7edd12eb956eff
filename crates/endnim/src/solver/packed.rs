//! The values of any packed rows, many at a time.

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{ClassId, Classes};

use super::intervals::{Detail, Intervals};
use super::lanes::Lanes;
use super::mark::{Mark, tame_class};
use super::tables::Tables;
use crate::row::Row;

/// The table of short rows grows to at most this many, which a cache can still hold.
const MOST_SHORT_ROWS: usize = 1 << 20;

pub struct PackedSolver {
    pub classes: Classes,
    intervals: Intervals,
    /// The marks of the first packed rows. It doubles once it has missed as many as it would gain.
    short: Vec<Mark>,
    missed: usize,
    /// The classes of tame rows, by mark.
    tame: Vec<ClassId>,
    /// For the genus of a wild row.
    tables: Tables,
    marks: Vec<Mark>,
    long_rows: Vec<u64>,
    long_marks: Vec<Mark>,
}

impl PackedSolver {
    pub fn new(take: &Take) -> PackedSolver {
        let mut classes = Classes::default();
        let tame = (0..Mark::SWAPPED + 2)
            .map(|bits| tame_class(Mark(bits).nim_value().into(), bits >= Mark::SWAPPED))
            .map(|class| classes.id(class))
            .collect();
        PackedSolver {
            classes,
            intervals: Intervals::new(take.clone()),
            short: vec![Mark::EMPTY_ROW],
            missed: 0,
            tame,
            tables: Tables::new(take.clone()),
            marks: Vec::new(),
            long_rows: Vec::new(),
            long_marks: Vec::new(),
        }
    }

    /// Replaces `out` with the nim-value of each row.
    pub fn nim_values(&mut self, rows: &[u64], out: &mut Vec<u8>) {
        self.mark(rows, Detail::NimValue);
        out.clear();
        out.extend(self.marks.iter().map(|mark| mark.nim_value()));
    }

    /// Replaces `out` with the class of each row, as its number in `self.classes`.
    pub fn classes(&mut self, rows: &[u64], out: &mut Vec<ClassId>) {
        self.mark(rows, Detail::Whole);
        out.clear();
        let mut wild = Row::default();
        out.extend(self.marks.iter().zip(rows).map(|(mark, &row)| {
            self.tame.get(usize::from(mark.0)).copied().unwrap_or_else(|| {
                wild.set_cuts(row.ilog2() + 1, row);
                let id = self.tables.class(wild.stacks()).expect("63 boxes are within the limit");
                self.classes.id(self.tables.classes[id].clone())
            })
        }));
    }

    /// Those of the rows that are tame, each with the number of its class.
    pub fn tame_classes(&mut self, rows: &[u64]) -> impl Iterator<Item = (u64, ClassId)> {
        self.mark(rows, Detail::Whole);
        let marked = rows.iter().zip(&self.marks);
        marked.filter_map(|(&row, mark)| Some((row, *self.tame.get(usize::from(mark.0))?)))
    }

    fn mark(&mut self, rows: &[u64], detail: Detail) {
        self.grow_table();
        self.marks.clear();
        let known = self.short.len() as u64;
        let count_below = |limit: u64| rows.iter().filter(|&&row| row < limit).count();
        let short_rows = count_below(known);
        // A lane costs as much whether or not it has a row.
        let waste = Lanes::COUNT.div_ceil(rows.len().max(1));
        self.missed += (count_below(MOST_SHORT_ROWS as u64) - short_rows) * waste;
        if short_rows == 0 {
            return self.intervals.solve(rows, detail, &mut self.marks);
        }
        self.long_rows.clear();
        self.long_marks.clear();
        if short_rows < rows.len() {
            self.long_rows.extend(rows.iter().filter(|&&row| row >= known));
            self.intervals.solve(&self.long_rows, detail, &mut self.long_marks);
        }
        let mut long_marks = self.long_marks.iter();
        self.marks.extend(rows.iter().map(|&row| match row < known {
            true => self.short[row as usize],
            false => *long_marks.next().expect("each long row was solved"),
        }));
    }

    fn grow_table(&mut self) {
        while self.short.len() < MOST_SHORT_ROWS && self.missed >= self.short.len() {
            let known = self.short.len();
            self.missed -= known;
            for first in (known..2 * known).step_by(Lanes::COUNT) {
                self.long_rows.clear();
                self.long_rows.extend((first as u64..2 * known as u64).take(Lanes::COUNT));
                self.intervals.solve(&self.long_rows, Detail::Whole, &mut self.short);
            }
        }
    }
}
