//! Rows of a few tall stacks. Those that share a middle are read off one table, a line at a time.

use std::ops::{ControlFlow, Range};

use gainsay_language::Column;

use super::batches::WIDTH;
use super::middles::{Middle, Visitor};
use super::mixed::{MixedJudge, MixedRows};
use super::shaped::{Singly, unless_due};
use crate::solver::{Tables, is_surely_within_limit};
use crate::world::columns::ClassColumn;

pub struct TallRows<'a, 'b> {
    judge: &'a mut MixedJudge<'b>,
    tables: &'a mut Tables,
    /// Whether the tables have the middle in hand.
    is_solved: bool,
    /// The waiting rows, in normal form: a list for each stack, their sizes and their classes.
    heights: Vec<Vec<i32>>,
    sizes: Vec<i32>,
    classes: Vec<i32>,
}

impl<'a, 'b> TallRows<'a, 'b> {
    pub fn new(judge: &'a mut MixedJudge<'b>, tables: &'a mut Tables, stacks: u32) -> Self {
        let heights = vec![Vec::new(); stacks as usize];
        TallRows { judge, tables, is_solved: false, heights, sizes: vec![], classes: vec![] }
    }

    /// Adds rows to those that wait, each turned round or each not.
    #[inline]
    fn add(&mut self, middle: &Middle, left: u32, rights: Range<u32>, is_turned: bool) {
        if rights.is_empty() {
            return;
        }
        let classes = &self.tables.swept_line(left)[rights.start as usize..rights.end as usize];
        self.classes.extend(classes.iter().map(|&class| class as i32));
        self.sizes.extend(rights.clone().map(|right| (left + middle.boxes + right) as i32));
        let last = self.heights.len() - 1;
        let place = |stack: usize| if is_turned { last - stack } else { stack };
        self.heights[place(0)].resize(self.sizes.len(), left as i32);
        for (stack, &height) in (1..).zip(middle.stacks) {
            self.heights[place(stack)].resize(self.sizes.len(), height as i32);
        }
        self.heights[place(last)].extend(rights.map(|right| right as i32));
    }

    fn judge_batch(&mut self) {
        let width = self.sizes.len();
        let heights = self.heights.iter_mut().map(emptied).collect();
        let rows = MixedRows { heights, sizes: emptied(&mut self.sizes), width };
        let ids = emptied(&mut self.classes);
        let classes = ClassColumn::new(&ids, &self.tables.classes, width);
        for place in self.judge.in_columns(&rows, Some(classes)).places(width) {
            self.judge.alone(&rows, place, &self.tables.classes[ids.at(place) as u32]);
        }
    }
}

/// Moves numbers that are not negative into a column.
fn emptied(numbers: &mut Vec<i32>) -> Column {
    let bound = numbers.iter().fold(0, |all, number| all | number);
    Column::new(numbers.drain(..).collect(), bound)
}

impl Visitor for TallRows<'_, '_> {
    fn enter(&mut self, middle: &Middle) {
        let Middle { stacks, most_left, most_right, most_in_ends, .. } = *middle;
        // Near the limit on states, each row must be accepted or refused by itself.
        self.is_solved =
            is_surely_within_limit(stacks.iter().copied().chain([most_left, most_right]));
        if self.is_solved {
            self.tables.sweep_middle(stacks, most_left, most_right, most_in_ends);
        }
    }

    fn visit(&mut self, middle: &Middle, left: u32, mut rights: Range<u32>) -> ControlFlow<()> {
        if !self.is_solved {
            let MixedJudge { judge, sink, .. } = self.judge;
            return Singly { judge, sink }.visit(middle, left, rights);
        }
        let mut flow = ControlFlow::Continue(());
        while !rights.is_empty() {
            let end = rights.end.min(rights.start + (WIDTH - self.sizes.len()) as u32);
            // The middle is no less than its mirror, so the ends decide the normal form.
            let first_turned = (left + 1).clamp(rights.start, end);
            self.add(middle, left, rights.start..first_turned, false);
            self.add(middle, left, first_turned..end, true);
            rights.start = end;
            if self.sizes.len() == WIDTH {
                self.judge_batch();
                flow = unless_due(self.judge.sink);
            }
        }
        flow
    }

    fn finish(&mut self) {
        if !self.sizes.is_empty() {
            self.judge_batch();
        }
    }
}
