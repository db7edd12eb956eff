//! All rows within bounds: by blocks where the bounds keep most rows of a size, else by their
//! middles.

mod batches;
mod blocks;
mod judge;
mod low;
mod middles;
mod mixed;
pub mod order;
pub mod shape;
mod shaped;
mod tall;

use std::ops::Range;
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::{Take, take};
use gainsay_domain::worker::{Member, SlowPart, Task, Worker};
use gainsay_domain::{
    AnyWorker, InvalidSettings, Item, Method, Settings, Sink, Space, StoredTask, Visit,
};
use gainsay_math::limits;
use serde::{Deserialize, Serialize};

use self::blocks::{BlockSweep, Blocks};
use self::judge::{Postponed, RowJudge};
use self::middles::Middles;
use self::shape::{MAX_STACKS, RowBounds, SWEPT_BOXES};
use self::shaped::ShapedSweep;
use super::world::RowWorld;

/// A row in a block is about this much cheaper than a row by itself, so blocks pay if as many as
/// one in so many are kept.
const BLOCK_ADVANTAGE: u128 = 64;

#[derive(Clone)]
pub struct RowSpace {
    shape: RowBounds,
    /// Unlike the shape's, it is not lowered to the bound on size.
    max_stacks: u32,
    take: Take,
    claim: Arc<Claim>,
    method: Method,
    rows_by_size: Arc<[u128]>,
}

impl RowSpace {
    pub fn new(settings: &Settings, claim: &Arc<Claim>) -> Result<RowSpace, InvalidSettings> {
        let shape = RowBounds::new(settings)?;
        let max_stacks = settings.get(&MAX_STACKS).unwrap_or(limits::BOXES);
        Ok(RowSpace {
            shape,
            max_stacks,
            take: take::of(settings),
            claim: claim.clone(),
            method: settings.method,
            rows_by_size: shape.rows_by_size().into(),
        })
    }

    fn rows(&self, size: u32) -> u128 {
        self.rows_by_size.get(size as usize).copied().unwrap_or(u128::MAX)
    }

    fn suits_blocks(&self, size: u32) -> bool {
        let advantage = match self.method {
            Method::Auto => BLOCK_ADVANTAGE,
            Method::Bulk => BLOCK_ADVANTAGE.pow(2),
            Method::Single => return false,
        };
        // There are 2^(size - 1) rows, and a row and its mirror count as one.
        let rows_in_blocks = || (1u128 << size) / 4;
        (1..=SWEPT_BOXES).contains(&size) && self.rows(size) * advantage >= rows_in_blocks()
    }
}

impl Space for RowSpace {
    fn largest_size(&self) -> u32 {
        self.shape.boxes.1
    }

    fn objects(&self) -> Option<u128> {
        (0..=self.largest_size())
            .try_fold(0u128, |sum, size| sum.checked_add(*self.rows_by_size.get(size as usize)?))
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let mut sizes =
            (from_size..=self.largest_size()).filter(|&size| self.rows(size) > 0).peekable();
        let mut earlier = (0..from_size.min(self.largest_size()))
            .fold(0, |sum, size| self.rows(size).saturating_add(sum));
        let mut tasks = Vec::new();
        while let Some(least) = sizes.next() {
            let (mut most, mut rows) = (least, self.rows(least));
            let task = if self.suits_blocks(least) {
                RowTask::Blocks(Blocks::all(least))
            } else {
                // One table serves rows of many sizes, so sizes go in bands that each double the
                // rows so far.
                while let Some(size) = sizes.next_if(|&size| {
                    !self.suits_blocks(size) && self.rows(size).saturating_add(rows) <= earlier
                }) {
                    (most, rows) = (size, self.rows(size).saturating_add(rows));
                }
                RowTask::Middles(Middles::all(&self.shape, least, most))
            };
            earlier = earlier.saturating_add(rows);
            tasks.push(StoredTask::new(&task));
        }
        tasks
    }

    fn band(&self, sizes: Range<u32>) -> Option<StoredTask> {
        let shape = RowBounds { stacks: (self.shape.stacks.0, self.max_stacks), ..self.shape };
        Some(StoredTask::new(&RowTask::Middles(Middles::all(&shape, sizes.start, sizes.end - 1))))
    }

    fn pass(&self) -> Option<String> {
        Some(format!("blocks of rows under {:?}", self.take))
    }

    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        order::rows(&self.shape, |size, numbers| visit(Item::Numbers { size, numbers }))
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        let evaluator =
            self.method.evaluator(&self.claim.program, RowWorld::new(&self.take, self.method));
        let claim = self.claim.clone();
        let judge = RowJudge { claim, evaluator, shape: self.shape, postponed: Vec::new() };
        let shaped = ShapedSweep::new(&self.take, self.method);
        Box::new(RowWorker { judge, blocks: BlockSweep::new(&self.take), shaped })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowTask {
    Blocks(Blocks),
    Middles(Middles),
    Rows(Postponed),
}

impl Task for RowTask {
    fn size(&self) -> u32 {
        match self {
            RowTask::Blocks(blocks) => blocks.boxes,
            RowTask::Middles(middles) => middles.least_size(),
            RowTask::Rows(rows) => rows.least_size(),
        }
    }
}

struct RowWorker {
    judge: RowJudge,
    blocks: BlockSweep,
    shaped: ShapedSweep,
}

impl Worker for RowWorker {
    type Task = RowTask;

    fn explore(&mut self, task: RowTask, sink: &mut Sink, rest: &mut Vec<RowTask>) {
        match task {
            RowTask::Blocks(blocks) => {
                blocks.explore(vec![(&mut self.blocks, &mut self.judge, sink)], rest)
            }
            RowTask::Middles(middles) => self.shaped.explore(middles, &mut self.judge, sink, rest),
            RowTask::Rows(rows) => rows.explore(&mut self.judge, sink, rest),
        }
        Postponed(std::mem::take(&mut self.judge.postponed)).push_halves(rest);
    }

    fn explore_together(
        members: &mut [Member<RowWorker>],
        task: RowTask,
        rest: &mut Vec<RowTask>,
    ) -> Option<RowTask> {
        let RowTask::Blocks(blocks) = task else { return Some(task) };
        let sweeps = members.iter_mut().map(|Member { worker, sink, .. }| {
            (&mut worker.blocks, &mut worker.judge, &mut **sink)
        });
        blocks.explore(sweeps.collect(), rest);
        for Member { worker, own_rest, .. } in members {
            Postponed(std::mem::take(&mut worker.judge.postponed)).push_halves(own_rest);
        }
        None
    }

    fn divide(&mut self, task: RowTask, rest: &mut Vec<RowTask>) -> Option<RowTask> {
        match task {
            RowTask::Blocks(blocks) => blocks.divide(rest).map(RowTask::Blocks),
            RowTask::Middles(middles) => {
                middles.divide(&self.judge.shape, rest).map(RowTask::Middles)
            }
            RowTask::Rows(_) => Some(task),
        }
    }

    fn slow_parts(&self) -> Vec<SlowPart> {
        self.judge.evaluator.world.columns.slow_parts()
    }

    fn weight(&self, task: &RowTask) -> f64 {
        match task {
            RowTask::Blocks(blocks) => blocks.rows(),
            RowTask::Middles(middles) => middles.weight(&self.judge.shape),
            RowTask::Rows(rows) => rows.rows() as f64,
        }
    }
}
