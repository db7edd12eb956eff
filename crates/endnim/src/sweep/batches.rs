//! Rows whose claim reads the whole row. They wait with others of their class and number of stacks,
//! and are then judged together, in columns. What is left over of several classes shares a batch.
//! Any rows that the columns give up, or that may be listed, are judged one by one.

use std::time::{Duration, Instant};

use gainsay_domain::Sink;
use gainsay_domain::batch::{Reading, Verdicts};
use gainsay_language::{Batch, Column, Packed, Wide};
use gainsay_math::misere::{ClassId, Classes};

use super::judge::RowJudge;
use crate::packed::normal;
use crate::world::columns::ClassColumn;

/// Wide enough to spread the cost of walking the claim, and narrow enough for its columns to stay
/// in cache.
pub const WIDTH: usize = 1_024;
const MOST_STACKS: usize = 64;
/// Waiting rows must be judged before a task can end. So the shelves are cleared now and then, and
/// more often if that takes longer than this.
const PAUSE: Duration = Duration::from_millis(20);
const LONGEST_ROUND: usize = 1 << 22;

#[derive(Default)]
pub struct Batches {
    /// The cuts of the waiting rows, by class and then number of stacks.
    shelves: Vec<Vec<u64>>,
    full: Vec<usize>,
    /// The rows added since the shelves were cleared, and how many there may be.
    added: usize,
    round: usize,
}

impl Batches {
    #[inline(always)]
    pub fn add(&mut self, class: ClassId, stacks: u32, cuts: u64) {
        let shelf = class as usize * MOST_STACKS + stacks as usize;
        if self.shelves.len() <= shelf {
            self.shelves.resize_with(shelf + 1, Vec::new);
        }
        let rows = &mut self.shelves[shelf];
        rows.push(cuts);
        if rows.len() == WIDTH {
            self.full.push(shelf);
        }
        self.added += 1;
    }

    /// Judges the rows that have waited long enough, and says whether there were any.
    #[inline]
    pub fn judge_ready(
        &mut self,
        boxes: u32,
        classes: &Classes,
        judge: &mut RowJudge,
        sink: &mut Sink,
    ) -> bool {
        let any_ready = !self.full.is_empty() || self.added > self.round;
        while let Some(shelf) = self.full.pop() {
            let rows = &mut self.shelves[shelf];
            let class = ClassColumn::same(&classes[(shelf / MOST_STACKS) as ClassId]);
            judge_batch(rows, boxes, class, judge, sink);
            rows.clear();
        }
        if self.added > self.round {
            self.judge_all(boxes, classes, judge, sink);
        }
        any_ready
    }

    pub fn judge_all(
        &mut self,
        boxes: u32,
        classes: &Classes,
        judge: &mut RowJudge,
        sink: &mut Sink,
    ) {
        if self.added == 0 {
            return;
        }
        let start = Instant::now();
        (0..MOST_STACKS).for_each(|stacks| self.clear(stacks, boxes, classes, judge, sink));
        self.round = match start.elapsed() {
            time if time > PAUSE => self.round.min(self.added) / 2,
            time if time > PAUSE / 8 => (2 * self.added).clamp(self.round, LONGEST_ROUND),
            _ => (8 * self.added).clamp(self.round, LONGEST_ROUND),
        };
        self.full.clear();
        self.added = 0;
    }

    /// Judges the rows with so many stacks, of all classes together.
    fn clear(
        &mut self,
        stacks: usize,
        boxes: u32,
        classes: &Classes,
        judge: &mut RowJudge,
        sink: &mut Sink,
    ) {
        let mut rows = Vec::new();
        let mut ids = Vec::new();
        for (id, shelf) in (0..).zip(self.shelves.iter_mut().skip(stacks).step_by(MOST_STACKS)) {
            rows.append(shelf);
            ids.resize(rows.len(), id);
        }
        for (rows, ids) in rows.chunks(WIDTH).zip(ids.chunks(WIDTH)) {
            let ids = Column::new(ids.iter().copied().collect(), ids[ids.len() - 1]);
            judge_batch(rows, boxes, ClassColumn::new(&ids, classes, rows.len()), judge, sink);
        }
    }
}

/// The rows are given by their cuts, and have equally many stacks.
fn judge_batch(
    rows: &[u64],
    boxes: u32,
    classes: ClassColumn,
    judge: &mut RowJudge,
    sink: &mut Sink,
) {
    let Some(&first) = rows.first() else { return };
    let key_start = [boxes, first.count_ones() + 1];
    if sink.is_past_error(&key_start) {
        return;
    }
    let width = rows.len();
    let alone = if sink.is_overdue() {
        Column::ALL
    } else {
        let world = judge.evaluator.change();
        world.enter(|row| row.set_normal_cuts(boxes, first));
        world.columns.start_batch(width, Some(classes.clone()));
        // The last box ends a stack too.
        let normals = Packed::new(rows.to_vec()).map(|cuts| normal(cuts | 1 << (boxes - 1)));
        let heights: Vec<_> = normals.items().iter().map(|(height, _)| height.clone()).collect();
        both_ways(&heights, width, judge).count(&judge.claim, width, &key_start, sink)
    };
    for place in alone.places(width) {
        let world = judge.evaluator.change();
        world.know_class(Some(classes.at(place)));
        world.enter(|row| row.set_normal_cuts(boxes, rows[place]));
        judge.record(boxes, sink);
    }
}

/// Judges a batch of rows in normal form, and their mirrors if those may fare otherwise.
pub fn both_ways(heights: &[Wide], width: usize, judge: &mut RowJudge) -> Verdicts {
    let RowJudge { claim, evaluator, .. } = judge;
    let mut read = |heights: &mut dyn Iterator<Item = &Wide>, earlier: &Reading| {
        let batch = Batch::new(&claim.program, evaluator, heights.cloned(), width);
        let reading = Reading::tallied(claim, batch, earlier);
        evaluator.world.columns.note(&reading.obstacles);
        reading
    };
    let forwards = read(&mut heights.iter(), &Reading::NONE);
    let backwards = match forwards.has_read_items {
        true => read(&mut heights.iter().rev(), &forwards),
        false => Reading::NONE,
    };
    Verdicts::new(claim, forwards, backwards)
}
