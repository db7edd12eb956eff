//! Solves a block once, for any number of sweeps.
//!
//! The pass counts the rows of each class. A sweep is shown the rows of a class only until it has
//! one result for them all, and takes the rest from that count. So a claim that reads no more than
//! the class adds next to nothing to the pass.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gainsay_domain::Sink;
use gainsay_math::misere::{ClassId, Classes};
use itertools::Itertools;

use super::{BlockSweep, Blocks, Memory, Visit};
use crate::solver::{Block, Group, Kernel};
use crate::sweep::RowTask;
use crate::sweep::batches::Batches;
use crate::sweep::judge::RowJudge;

/// Unless a claim is evaluated, the clock is read after so many ends.
const ENDS_BETWEEN_CHECKS: u32 = 1_024;

/// One of the kernel's classes, in the block so far.
#[derive(Clone, Copy)]
struct Count {
    rows: u64,
    /// A bit for each reader that must still be shown its rows.
    readers: u64,
}

/// A class whose rows a reader is no longer shown.
struct Settled {
    /// The kernel's number for it.
    class: usize,
    /// The place of its result.
    place: usize,
    rows_shown: u64,
}

/// One sweep in the pass.
struct Reader<'a> {
    bit: u64,
    visit: Visit<'a>,
    classes: &'a mut Classes,
    /// Its own number for each of the kernel's classes.
    ids: Vec<ClassId>,
    settled: Vec<Settled>,
    judging: Duration,
}

impl Blocks {
    /// Judges one block for all the sweeps, which have the same rules, or else halves the task.
    pub fn explore(
        mut self,
        sweeps: Vec<(&mut BlockSweep, &mut RowJudge, &mut Sink)>,
        rest: &mut Vec<RowTask>,
    ) {
        if !self.is_one_block() {
            return self.push_halves(rest);
        }
        let start = Instant::now();
        let block = self.layout().block(self.blocks.start);
        let (mut kernels, mut readers): (Vec<_>, Vec<_>) = (sweeps.into_iter().enumerate())
            .map(|(place, (sweep, judge, sink))| Reader::new(place, &block, sweep, judge, sink))
            .unzip();
        let unseen = Count { rows: 0, readers: readers.iter().map(|reader| reader.bit).sum() };
        let mut counts = Vec::new();
        kernels[0].solve(&block, self.ends.clone(), &mut |ends, groups, classes| {
            let mut wanted = 0;
            for group in groups {
                let class = group.class as usize;
                if counts.len() <= class {
                    counts.resize(class + 1, unseen);
                }
                counts[class].rows += u64::from(group.rows);
                wanted |= counts[class].readers;
            }
            self.ends.start = ends + 1;
            let mut worth_asking = self.ends.start.is_multiple_of(ENDS_BETWEEN_CHECKS);
            if wanted != 0 {
                for reader in readers.iter_mut().filter(|reader| wanted & reader.bit != 0) {
                    reader.timed(|reader| reader.read(ends, groups, classes, &mut counts));
                    worth_asking |= std::mem::take(&mut reader.visit.evaluated);
                }
            }
            if worth_asking && readers.iter().any(|reader| reader.visit.sink.is_due()) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        readers.iter_mut().for_each(|reader| reader.timed(|reader| reader.finish(&counts)));
        let judging = readers.iter().map(|reader| reader.judging).sum();
        let solving = start.elapsed().saturating_sub(judging);
        for reader in readers {
            reader.visit.sink.solving += solving;
            reader.visit.sink.judging += reader.judging;
        }
        self.push_halves(rest);
    }
}

impl<'a> Reader<'a> {
    /// Also gives the sweep's kernel.
    fn new(
        place: usize,
        block: &'a Block,
        BlockSweep { kernel, classes, memory, batches }: &'a mut BlockSweep,
        judge: &'a mut RowJudge,
        sink: &'a mut Sink,
    ) -> (&'a mut Kernel, Reader<'a>) {
        if memory.boxes != block.boxes {
            *memory = Memory { boxes: block.boxes, ..Memory::default() };
            // The claim may be far slower at this size, so the batches start small again.
            *batches = Batches::default();
        }
        let reader = Reader {
            bit: 1 << place,
            visit: Visit { block, memory, batches, judge, sink, evaluated: false },
            classes,
            ids: Vec::new(),
            settled: Vec::new(),
            judging: Duration::ZERO,
        };
        (kernel, reader)
    }

    /// A step is too short for a precise clock, which would slow it. A coarse one is right on
    /// average.
    #[inline]
    fn timed(&mut self, step: impl FnOnce(&mut Self)) {
        let before = coarsetime::Instant::now_without_cache_update();
        step(self);
        let after = coarsetime::Instant::now_without_cache_update();
        if after > before {
            self.judging += Duration::from(after - before);
        }
    }

    #[inline]
    fn read(&mut self, ends: u32, groups: &[Group], solved: &Classes, counts: &mut [Count]) {
        for class in self.ids.len()..counts.len() {
            self.ids.push(self.classes.id(solved[class as ClassId].clone()));
        }
        let visit = &mut self.visit;
        let end_cuts = visit.block.end_cuts(ends);
        let settled_before = self.settled.len();
        for group in groups {
            let class = group.class as usize;
            if counts[class].readers & self.bit != 0 {
                visit.group(end_cuts, self.ids[class], group, self.classes);
                if let Some(place) = visit.settled(self.ids[class]) {
                    self.settled.push(Settled { class, place, rows_shown: counts[class].rows });
                }
            }
        }
        for settled in &self.settled[settled_before..] {
            counts[settled.class].readers &= !self.bit;
        }
        visit.evaluated |=
            visit.batches.judge_ready(visit.block.boxes, self.classes, visit.judge, visit.sink);
    }

    /// Hands the sink all that it has not yet had of the block.
    fn finish(&mut self, counts: &[Count]) {
        let Visit { block, memory, batches, judge, sink, .. } = &mut self.visit;
        batches.judge_all(block.boxes, self.classes, judge, sink);
        for settled in self.settled.iter().unique_by(|settled| settled.class) {
            memory.shared[settled.place].rows += counts[settled.class].rows - settled.rows_shown;
        }
        for shared in memory.shared.iter_mut().filter(|shared| shared.rows > 0) {
            sink.count(block.boxes, &shared.judgement, std::mem::take(&mut shared.rows).into());
        }
    }
}
