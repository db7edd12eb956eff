//! Rows of many low stacks. They are packed, and the batch solves them if the claim asks.

use std::ops::{ControlFlow, Range};

use gainsay_language::Packed;

use super::batches::WIDTH;
use super::middles::{Middle, Visitor};
use super::mixed::{MixedJudge, MixedRows};
use super::shaped::unless_due;
use crate::packed::normal;
use crate::solver::PackedSolver;

pub struct LowRows<'a, 'b> {
    judge: &'a mut MixedJudge<'b>,
    /// For the rows that are judged alone.
    solver: &'a mut PackedSolver,
    waiting: Vec<u64>,
}

impl<'a, 'b> LowRows<'a, 'b> {
    pub fn new(judge: &'a mut MixedJudge<'b>, solver: &'a mut PackedSolver) -> Self {
        LowRows { judge, solver, waiting: Vec::with_capacity(2 * WIDTH) }
    }

    /// Judges a batch of the waiting rows.
    fn judge_batch(&mut self) {
        let width = self.waiting.len().min(WIDTH);
        let packed = Packed::new(self.waiting.drain(..width).collect()).map(normal);
        let items = packed.items();
        let heights = items.iter().filter_map(|(height, _)| height.numbers()?.whole()).collect();
        let sizes = packed.measure(Packed::sum);
        let rows = MixedRows { heights, sizes, width };
        let alone = self.judge.in_columns(&rows, None);
        if !alone.is_empty() {
            let places = alone.places(width);
            let unsolved: Vec<_> = places.iter().map(|&place| packed.words()[place]).collect();
            let mut classes = Vec::new();
            self.solver.classes(&unsolved, &mut classes);
            for (place, class) in places.into_iter().zip(classes) {
                self.judge.alone(&rows, place, &self.solver.classes[class]);
            }
        }
    }
}

impl Visitor for LowRows<'_, '_> {
    #[inline]
    fn visit(&mut self, middle: &Middle, left: u32, rights: Range<u32>) -> ControlFlow<()> {
        let start = (middle.packed << 1 | 1) << (left - 1);
        for right in rights {
            self.waiting.push(start | 1 << (left + middle.boxes + right - 1));
        }
        if self.waiting.len() < WIDTH {
            return ControlFlow::Continue(());
        }
        self.judge_batch();
        unless_due(self.judge.sink)
    }

    fn finish(&mut self) {
        if !self.waiting.is_empty() {
            self.judge_batch();
        }
    }
}
