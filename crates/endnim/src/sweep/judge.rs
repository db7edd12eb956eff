//! Judges one row at a time.

use std::sync::Arc;

use gainsay_domain::Sink;
use gainsay_domain::claim::{Claim, Judgement};
use gainsay_language::{Evaluator, Fault, NoValue};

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
