//! Judges one row at a time.

use std::sync::Arc;

use gainsay_domain::Sink;
use gainsay_domain::claim::{Claim, Judgement};
use gainsay_language::{Evaluator, Fault, NoValue};
use serde::{Deserialize, Serialize};

use super::RowTask;
use super::shape::RowBounds;
use crate::world::RowWorld;

pub struct RowJudge {
    pub claim: Arc<Claim>,
    pub evaluator: Evaluator<RowWorld>,
    pub shape: RowBounds,
    /// The rows that an overdue task has left.
    pub postponed: Vec<Vec<u32>>,
}

impl RowJudge {
    /// Judges the row in hand, which is in normal form, both ways round. It is left the way that
    /// the result is for.
    #[inline]
    pub fn both_ways(&mut self) -> Result<Judgement, Fault> {
        let (claim, evaluator) = (&*self.claim, &mut self.evaluator);
        let mut outcome = claim.outcome(evaluator).map_err(NoValue::fault)?;
        let (seen, row) = (evaluator.world.seen, evaluator.world.row());
        let looks_different = match seen.whole {
            true => row.against_mirror().is_ne(),
            false => seen.ends && row.stacks().first() != row.stacks().last(),
        };
        if looks_different {
            evaluator.change().turn_round();
            let mirrored = claim.outcome(evaluator).map_err(NoValue::fault)?;
            if mirrored < outcome {
                outcome = mirrored;
            } else {
                evaluator.change().turn_round();
            }
        }
        claim.judgement(evaluator, outcome, false).map_err(NoValue::fault)
    }

    /// Leaves the row in hand, which is in normal form, to a later task.
    #[cold]
    pub fn postpone(&mut self) {
        self.postponed.push(self.evaluator.world.row().stacks().into());
    }

    /// Records the row in hand, or postpones it if the task is overdue.
    #[inline]
    pub fn record(&mut self, boxes: u32, sink: &mut Sink) {
        if sink.is_overdue() { self.postpone() } else { self.record_now(boxes, sink) }
    }

    /// Judges the row in hand and records it, unless it comes after one that failed.
    #[inline]
    pub fn record_now(&mut self, boxes: u32, sink: &mut Sink) {
        let row = self.evaluator.world.row();
        if sink.has_error() && sink.is_past_error(&row.key()) {
            return;
        }
        let key_start = [boxes, row.stacks().len() as u32];
        let result = self.both_ways();
        sink.record(&self.claim, key_start, result, || self.evaluator.world.row().identify());
    }
}

/// The stacks of the rows that an overdue task handed back, in normal form, to be judged from the
/// last. A block yields hundreds of rows in one step, which under a slow claim may take an hour.
#[derive(Serialize, Deserialize)]
pub struct Postponed(pub Vec<Vec<u32>>);

impl Postponed {
    pub fn rows(&self) -> usize {
        self.0.len()
    }

    pub fn least_size(&self) -> u32 {
        self.0.iter().map(|stacks| stacks.iter().sum()).min().unwrap_or(0)
    }

    pub fn push_halves(mut self, rest: &mut Vec<RowTask>) {
        let later = Postponed(self.0.split_off(self.rows() / 2));
        rest.extend([self, later].into_iter().filter(|half| half.rows() > 0).map(RowTask::Rows));
    }

    pub fn explore(mut self, judge: &mut RowJudge, sink: &mut Sink, rest: &mut Vec<RowTask>) {
        judge.evaluator.change().know_class(None);
        while let Some(stacks) = self.0.pop() {
            let boxes = stacks.iter().sum();
            judge.evaluator.change().enter(|row| row.set_stacks(stacks));
            judge.record_now(boxes, sink);
            if sink.is_due() {
                return self.push_halves(rest);
            }
        }
    }
}
