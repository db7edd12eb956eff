//! Rows whose claim reads the whole row. They wait with others of their class and number of stacks,
//! and are then judged together, in columns. What is left over of several classes shares a batch.
//! Any rows that the columns give up, or that may be listed, are judged one by one.

use std::time::{Duration, Instant};

use gainsay_domain::Sink;
use gainsay_domain::claim::Claim;
use gainsay_domain::totals::{List, Outcome};
use gainsay_language::{Batch, Column, Evaluator, Packed, Wide};
use gainsay_math::misere::{ClassId, Classes};
use itertools::iproduct;

use super::judge::RowJudge;
use crate::world::RowWorld;
use crate::world::columns::{ClassColumn, normal};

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
        judge_columns(&heights, width, key_start, judge, sink)
    };
    for place in alone.places(width) {
        let world = judge.evaluator.change();
        world.know_class(Some(classes.at(place)));
        world.enter(|row| row.set_normal_cuts(boxes, rows[place]));
        judge.record(boxes, sink);
    }
}

/// Counts the rows that the columns settle, and gives the rest.
fn judge_columns(
    heights: &[Wide],
    width: usize,
    key_start: [u32; 2],
    judge: &mut RowJudge,
    sink: &mut Sink,
) -> Column {
    let mut results = BothWays::new(heights, width, judge);
    if sink.wants(List::Failed, &key_start) {
        results.alone = results.alone.or(&results.failed);
    }
    let BothWays { checked, failed, alone, .. } = &results;
    let totals = sink.of_size(key_start[0]);
    for (outcome, those) in [
        (Outcome::Failed, failed),
        (Outcome::Passed, &checked.without(failed)),
        (Outcome::Skipped, &checked.not()),
    ] {
        totals.counts.add(outcome, those.without(alone).count(width) as u128);
    }
    for (tally, values, among) in results.tallies() {
        for (value, rows) in values.distribution(&among, width) {
            totals.tally(tally, &judge.claim.tallied(value), rows as u128);
        }
    }
    results.alone
}

/// The results for a batch of rows in normal form, each read the way round that does worse.
pub struct BothWays {
    pub checked: Column,
    pub failed: Column,
    /// The rows to be judged one by one. The other masks mean nothing for them.
    pub alone: Column,
    ways: [OneWay; 2],
    /// The rows that are tallied together, after the place of their first tally in the totals.
    groups: Vec<(usize, Column)>,
}

impl BothWays {
    pub fn new(heights: &[Wide], width: usize, judge: &mut RowJudge) -> BothWays {
        let claim = &*judge.claim;
        let evaluator = &mut judge.evaluator;
        let mut forwards = OneWay::new(claim, evaluator, heights.iter(), width, |_, _| Column::ALL);
        let backwards = if forwards.has_read_items {
            OneWay::new(claim, evaluator, heights.iter().rev(), width, |checked, failed| {
                checked.without(&forwards.checked).or(&failed.without(&forwards.failed))
            })
        } else {
            OneWay::NOTHING_NEW
        };
        forwards.tallied = forwards.tallied.without(&backwards.tallied);
        let failed = forwards.failed.or(&backwards.failed);
        let groups = match [Outcome::Failed, Outcome::Passed].map(|each| claim.first_tally(each)) {
            [one, other] if one == other => vec![(one, Column::ALL)],
            [of_failed, of_passed] => vec![(of_failed, failed.clone()), (of_passed, failed.not())],
        };
        BothWays {
            checked: forwards.checked.or(&backwards.checked),
            failed,
            alone: forwards.given_up.or(&backwards.given_up),
            ways: [forwards, backwards],
            groups,
        }
    }

    /// The number of each tally with its values, and the rows that count with those values.
    pub fn tallies(&self) -> impl Iterator<Item = (usize, &Wide, Column)> {
        iproduct!(&self.ways, &self.groups).flat_map(move |(way, (first, group))| {
            let among = move || way.tallied.and(group).without(&self.alone);
            (*first..).zip(&way.tallies).map(move |(tally, values)| (tally, values, among()))
        })
    }
}

/// The results for a batch that is read one way round.
struct OneWay {
    checked: Column,
    failed: Column,
    /// The rows that `tallies` are right for.
    tallied: Column,
    tallies: Vec<Wide>,
    given_up: Column,
    /// If only words have read the rows, their mirrors would do the same.
    has_read_items: bool,
}

impl OneWay {
    const NOTHING_NEW: OneWay = OneWay {
        checked: Column::NONE,
        failed: Column::NONE,
        tallied: Column::NONE,
        tallies: Vec::new(),
        given_up: Column::NONE,
        has_read_items: false,
    };

    /// `worse` says, of the checked and the failed rows, which did worse this way round than any
    /// way before.
    fn new<'a>(
        claim: &Claim,
        single: &mut Evaluator<RowWorld>,
        heights: impl Iterator<Item = &'a Wide>,
        width: usize,
        worse: impl FnOnce(&Column, &Column) -> Column,
    ) -> OneWay {
        let mut batch = Batch::new(&claim.program, single, heights.cloned(), width);
        let checked = batch.those_with_all(&claim.assumptions, true, &Column::ALL);
        let failed = batch.those(&claim.statement, false, &checked);
        let tallied = checked.and(&worse(&checked, &failed)).without(&batch.given_up);
        let mut tallies = Vec::new();
        for (_, node) in claim.tallies.iter().filter(|_| !tallied.is_empty()) {
            let Some(values) = batch.value_or_give_up(node, &tallied) else { break };
            tallies.push(values);
        }
        let Batch { given_up, has_read_items, obstacles, .. } = batch;
        single.world.columns.note(&obstacles);
        OneWay { checked, failed, tallied, tallies, given_up, has_read_items }
    }
}
