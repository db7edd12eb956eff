//! Rows bounded in stacks or height: chooses how each task is solved and judged.

use std::ops::{ControlFlow, Range};

use gainsay_domain::impartial::Take;
use gainsay_domain::{Method, Sink};

use super::RowTask;
use super::judge::RowJudge;
use super::low::LowRows;
use super::middles::{Middle, Middles, Visitor};
use super::mixed::MixedJudge;
use super::shape::SWEPT_BOXES;
use super::tall::TallRows;
use crate::solver::{PackedSolver, Tables};

/// A heavier task is only cut up, so that a sample of the tree soon comes to its end.
const HEAVIEST_TASK: f64 = 8e6;
/// With stacks no taller than this on average, a table would serve too few rows.
const LOW_STACK: u32 = 5;

pub struct ShapedSweep {
    method: Method,
    packed: PackedSolver,
    tables: Tables,
}

impl ShapedSweep {
    pub fn new(take: &Take, method: Method) -> ShapedSweep {
        ShapedSweep { method, packed: PackedSolver::new(take), tables: Tables::new(take.clone()) }
    }

    pub fn explore(
        &mut self,
        task: Middles,
        judge: &mut RowJudge,
        sink: &mut Sink,
        rest: &mut Vec<RowTask>,
    ) {
        let shape = judge.shape;
        let stacks = task.stacks().start;
        if sink.is_past_error(&[task.least_size(), stacks]) {
            return;
        }
        let is_single = self.method == Method::Single;
        let is_light = task.stacks().len() == 1 && task.weight(&shape) <= HEAVIEST_TASK;
        let most_boxes = task.greatest_size().min(stacks * shape.height);
        if !task.is_one_middle() && (is_single || !is_light) {
            task.divide(&shape, rest);
        } else if stacks == 0 {
            if task.least_size() == 0 {
                judge_alone([], judge, sink);
            }
        } else if stacks == 1 {
            for height in task.possible_next(&shape).rev() {
                judge_alone([height], judge, sink);
            }
        } else if is_single {
            task.walk(&shape, &mut Singly { judge, sink }, rest);
        } else {
            let mut judge = MixedJudge::new(judge, sink);
            if most_boxes <= SWEPT_BOXES.min(LOW_STACK * stacks) {
                task.walk(&shape, &mut LowRows::new(&mut judge, &mut self.packed), rest);
            } else {
                task.walk(&shape, &mut TallRows::new(&mut judge, &mut self.tables, stacks), rest);
            }
            judge.hand_over();
        }
    }
}

/// Judges a row by itself. Its class is worked out only if the claim asks for it.
fn judge_alone(stacks: impl IntoIterator<Item = u32>, judge: &mut RowJudge, sink: &mut Sink) {
    let world = judge.evaluator.change();
    world.know_class(None);
    world.enter(|row| {
        row.set_stacks(stacks);
        row.normalise();
    });
    let boxes = world.row().boxes();
    judge.record(boxes, sink);
}

pub struct Singly<'a> {
    pub judge: &'a mut RowJudge,
    pub sink: &'a mut Sink,
}

impl Visitor for Singly<'_> {
    fn visit(&mut self, middle: &Middle, left: u32, rights: Range<u32>) -> ControlFlow<()> {
        // Tall ends go first, so that the table is built at once at nearly its full size.
        for right in rights.rev() {
            let stacks = [left].into_iter().chain(middle.stacks.iter().copied()).chain([right]);
            judge_alone(stacks, self.judge, self.sink);
        }
        unless_due(self.sink)
    }
}

pub fn unless_due(sink: &Sink) -> ControlFlow<()> {
    if sink.is_due() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
