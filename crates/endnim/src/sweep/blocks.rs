//! All rows of a size, a block at a time.
//!
//! The kernel hands over rows in groups that share their class and their ends. Evaluation notes how
//! much of a row it read, and its result is reused for every row that agrees on as much. So a claim
//! about classes is evaluated a few times for each size. Rows for which it reads the whole row go
//! to `batches`.

mod pass;

use std::ops::Range;

use gainsay_domain::Sink;
use gainsay_domain::claim::Judgement;
use gainsay_domain::impartial::Take;
use gainsay_domain::worker::halves;
use gainsay_math::misere::{ClassId, Classes};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::RowTask;
use super::batches::Batches;
use super::judge::RowJudge;
use crate::row::Row;
use crate::solver::{Block, Group, Kernel, Lanes, Layout};

const ENOUGH_PARTS: u64 = 1_024;

/// The rows of some blocks that have some of the ends.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blocks {
    pub boxes: u32,
    /// Stored, so that a release may choose otherwise and still resume.
    free_gaps: u32,
    blocks: Range<u64>,
    ends: Range<u32>,
}

impl Blocks {
    pub fn all(boxes: u32) -> Blocks {
        let layout = Layout::new(boxes);
        let (blocks, ends) = (0..layout.blocks(), 0..layout.ends());
        Blocks { boxes, free_gaps: layout.free_gaps, blocks, ends }
    }

    fn layout(&self) -> Layout {
        Layout { boxes: self.boxes, free_gaps: self.free_gaps }
    }

    pub fn rows(&self) -> f64 {
        let lanes = |block: u64| (block * Lanes::COUNT as u64).min(self.layout().middles());
        (lanes(self.blocks.end) - lanes(self.blocks.start)) as f64 * self.ends.len() as f64
    }

    fn is_one_block(&self) -> bool {
        self.blocks.end - self.blocks.start == 1
    }

    pub fn divide(self, rest: &mut Vec<RowTask>) -> Option<Blocks> {
        // Each part of a block solves its middle again, so blocks are cut only where there are too
        // few to share out.
        let layout = self.layout();
        let fewest_ends =
            (layout.blocks().saturating_mul(layout.ends().into()) / ENOUGH_PARTS).max(256);
        if self.is_one_block() && self.ends.len() as u64 <= fewest_ends {
            return Some(self);
        }
        self.push_halves(rest);
        None
    }

    fn push_halves(&self, rest: &mut Vec<RowTask>) {
        if self.is_one_block() {
            let halves = halves(self.ends.clone()).map(|ends| Blocks { ends, ..self.clone() });
            rest.extend(halves.map(RowTask::Blocks));
        } else {
            let halves =
                halves(self.blocks.clone()).map(|blocks| Blocks { blocks, ..self.clone() });
            rest.extend(halves.map(RowTask::Blocks));
        }
    }
}

/// What rows have in common: their class, their end heights with the taller first, and their number
/// of stacks. What is left out is zero.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Likeness {
    class: ClassId,
    ends: [u8; 2],
    stacks: u8,
}

impl std::hash::Hash for Likeness {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let [taller, shorter] = self.ends.map(u64::from);
        state.write_u64(
            u64::from(self.class) << 24 | taller << 16 | shorter << 8 | u64::from(self.stacks),
        );
    }
}

/// What is known of all the rows with some likeness.
#[derive(Clone, Copy)]
enum Known {
    /// They share the result at this place.
    Shared(usize),
    NeedsEnds,
    NeedsStacks,
    NeedsWholeRow,
}

struct Shared {
    judgement: Judgement,
    /// Whether the result is for the mirror of the normal form.
    is_turned: bool,
    /// Rows not yet handed to the sink.
    rows: u64,
}

/// The results for one size.
#[derive(Default)]
struct Memory {
    boxes: u32,
    /// What is known from the class alone.
    by_class: Vec<Option<Known>>,
    by_more: FxHashMap<Likeness, Known>,
    shared: Vec<Shared>,
}

impl Memory {
    #[inline]
    fn of_class(&self, class: ClassId) -> Option<Known> {
        *self.by_class.get(class as usize)?
    }

    fn note(&mut self, likeness: Likeness, known: Known) {
        if let Likeness { class, ends: [0, 0], stacks: 0 } = likeness {
            self.by_class.resize(self.by_class.len().max(class as usize + 1), None);
            self.by_class[class as usize] = Some(known);
        } else {
            self.by_more.insert(likeness, known);
        }
    }

    /// Follows what is known as far as `row` can tell. The likeness is that of the last step.
    #[inline]
    fn recall(&self, row: Likeness) -> (Likeness, Option<Known>) {
        let mut likeness = Likeness { class: row.class, ends: [0, 0], stacks: 0 };
        let mut known = self.of_class(row.class);
        loop {
            match known {
                Some(Known::NeedsEnds) if row.ends[0] > 0 => likeness.ends = row.ends,
                Some(Known::NeedsStacks) if row.stacks > 0 => likeness.stacks = row.stacks,
                _ => return (likeness, known),
            }
            known = self.by_more.get(&likeness).copied();
        }
    }
}

#[derive(Default)]
pub struct BlockSweep {
    kernel: Kernel,
    /// Numbered apart from the kernel's, since another sweep's kernel may solve the next block.
    classes: Classes,
    memory: Memory,
    batches: Batches,
}

impl BlockSweep {
    pub fn new(take: &Take) -> BlockSweep {
        BlockSweep { kernel: Kernel::new(take.clone()), ..BlockSweep::default() }
    }
}

struct Visit<'a> {
    block: &'a Block,
    memory: &'a mut Memory,
    batches: &'a mut Batches,
    judge: &'a mut RowJudge,
    sink: &'a mut Sink,
    /// Whether the claim was evaluated lately, which may have taken any time.
    evaluated: bool,
}

impl Visit<'_> {
    /// The place of the result for the rows of a class, if from now on they need only be counted.
    #[inline]
    fn settled(&self, class: ClassId) -> Option<usize> {
        let Some(Known::Shared(place)) = self.memory.of_class(class) else { return None };
        let boxes = self.block.boxes;
        let shape = self.judge.shape;
        let keeps_every_row = shape.stacks.0 <= 1 && shape.stacks.1.min(shape.height) >= boxes;
        let list = self.memory.shared[place].judgement.list();
        let may_be_listed = list.is_some_and(|list| self.sink.wants(list, &[boxes]));
        (keeps_every_row && !may_be_listed).then_some(place)
    }

    /// Settles a group all at once, else in parts by number of stacks, else row by row.
    fn group(&mut self, end_cuts: u64, class: ClassId, group: &Group, classes: &Classes) {
        let (block, shape) = (self.block, self.judge.shape);
        let low_enough;
        let mut group = group;
        if shape.height < block.boxes {
            let lanes = group.lanes.without(block.with_stack_above(shape.height, end_cuts));
            if lanes.is_empty() {
                return;
            }
            low_enough = Group { lanes, rows: lanes.count(), ..*group };
            group = &low_enough;
        }
        let ends = self.end_heights(end_cuts);
        // An end with no cut runs on into the middle, and so differs from lane to lane.
        let ends = if u32::from(ends[0]) <= block.free_gaps { ends } else { [0, 0] };
        let mut likeness = Likeness { class, ends, stacks: 0 };
        if shape.stacks.0 <= 1 && shape.stacks.1 >= block.boxes {
            match self.memory.recall(likeness).1 {
                Some(Known::Shared(place)) => {
                    return self.count(place, end_cuts, group.lanes, group.rows);
                }
                Some(Known::NeedsStacks) => {}
                _ => return self.row_by_row(end_cuts, class, group.lanes, classes),
            }
        }
        for (stacks, &with_as_many) in (end_cuts.count_ones() + 1..).zip(&block.by_cuts) {
            let lanes = group.lanes & with_as_many;
            if (shape.stacks.0..=shape.stacks.1).contains(&stacks) && !lanes.is_empty() {
                likeness.stacks = stacks as u8;
                match self.memory.recall(likeness).1 {
                    Some(Known::Shared(place)) => self.count(place, end_cuts, lanes, lanes.count()),
                    _ => self.row_by_row(end_cuts, class, lanes, classes),
                }
            }
        }
    }

    #[inline]
    fn end_heights(&self, cuts: u64) -> [u8; 2] {
        let boxes = self.block.boxes;
        let (left, right) =
            ((cuts.trailing_zeros() + 1).min(boxes), boxes + cuts.leading_zeros() - 64);
        [left.max(right) as u8, left.min(right) as u8]
    }

    /// Counts rows that share a result, and lists those that are small enough.
    #[inline]
    fn count(&mut self, place: usize, end_cuts: u64, lanes: Lanes, rows: u32) {
        let shared = &mut self.memory.shared[place];
        shared.rows += u64::from(rows);
        let fewest_stacks = [self.block.boxes, end_cuts.count_ones() + 1];
        if shared.judgement.list().is_some_and(|list| self.sink.wants(list, &fewest_stacks)) {
            lanes.for_each(|lane| self.offer(place, end_cuts | self.block.middle_cuts(lane)));
        }
    }

    fn offer(&mut self, place: usize, cuts: u64) {
        let (shared, boxes) = (&self.memory.shared[place], self.block.boxes);
        let key_start = [boxes, cuts.count_ones() + 1];
        if let Some(list) =
            shared.judgement.list().filter(|&list| self.sink.wants(list, &key_start))
        {
            let mut row = Row::default();
            row.set_normal_cuts(boxes, cuts);
            if shared.is_turned {
                row.turn_round();
            }
            self.sink.offer(list, row.key(), || row.to_string());
        }
    }

    fn row_by_row(&mut self, end_cuts: u64, class: ClassId, lanes: Lanes, classes: &Classes) {
        let (block, shape) = (self.block, self.judge.shape);
        let reads_whole_rows = matches!(self.memory.of_class(class), Some(Known::NeedsWholeRow));
        lanes.for_each(|lane| {
            let cuts = end_cuts | block.middle_cuts(lane);
            let stacks = cuts.count_ones() + 1;
            if !(shape.stacks.0..=shape.stacks.1).contains(&stacks) {
                return;
            }
            if reads_whole_rows {
                self.batches.add(class, stacks, cuts)
            } else {
                self.row(cuts, class, classes)
            }
        });
    }

    #[inline(never)]
    fn row(&mut self, cuts: u64, class: ClassId, classes: &Classes) {
        let (boxes, stacks) = (self.block.boxes, cuts.count_ones() + 1);
        if self.sink.is_past_error(&[boxes, stacks]) {
            return;
        }
        let likeness = Likeness { class, ends: self.end_heights(cuts), stacks: stacks as u8 };
        match self.memory.recall(likeness) {
            (_, Some(Known::Shared(place))) => {
                self.memory.shared[place].rows += 1;
                self.offer(place, cuts);
            }
            (_, Some(_)) => self.batches.add(class, stacks, cuts),
            (unknown_from, None) => {
                self.evaluated = true;
                self.judge.evaluator.change().know_class(Some(&classes[class]));
                self.judge.evaluator.change().enter(|row| row.set_normal_cuts(boxes, cuts));
                if self.sink.is_overdue() {
                    self.judge.postpone()
                } else {
                    self.learn(unknown_from, likeness)
                }
            }
        }
    }

    /// Judges the row in hand, and remembers the result for the rows that agree with it on all that
    /// was read.
    fn learn(&mut self, mut likeness: Likeness, row: Likeness) {
        let result = self.judge.both_ways();
        let world = &self.judge.evaluator.world;
        let memory = &mut *self.memory;
        match &result {
            Ok(judgement) if !world.seen.whole => {
                if world.seen.ends && likeness.ends[0] == 0 {
                    memory.note(likeness, Known::NeedsEnds);
                    likeness.ends = row.ends;
                }
                if world.seen.stacks && likeness.stacks == 0 {
                    memory.note(likeness, Known::NeedsStacks);
                    likeness.stacks = row.stacks;
                }
                memory.note(likeness, Known::Shared(memory.shared.len()));
                memory.shared.push(Shared {
                    judgement: judgement.clone(),
                    is_turned: world.row().against_mirror().is_lt(),
                    rows: 0,
                });
            }
            _ => memory.note(likeness, Known::NeedsWholeRow),
        }
        self.sink.record(&self.judge.claim, [memory.boxes, row.stacks.into()], result, || {
            world.row().identify()
        });
    }
}
