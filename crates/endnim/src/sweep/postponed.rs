//! Rows that an overdue task handed back unjudged. A block yields hundreds of rows in one step, so
//! under a slow claim it could otherwise run for an hour with nothing to save and nothing for other
//! threads to take.

use gainsay_domain::Sink;
use serde::{Deserialize, Serialize};

use super::RowTask;
use super::judge::RowJudge;

/// The stacks of each row, in normal form. The last row is judged first.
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
        rest.extend([self, later].into_iter().filter(|half| half.rows() > 0).map(Into::into));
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
