//! How long a sweep will take, from samples of its open tasks. Times are seconds on one thread.
//!
//! A sample gets a small share of the time spent so far, so a bound out of reach costs no more.

use std::time::Duration;

use gainsay_domain::sampling::next_rung;
use gainsay_domain::{Effort, StoredTask};
use gainsay_math::order::Order;

use super::Shard;
use super::agenda::Agenda;
use super::turn::{PATIENCE, TURN, Work};

const MOST_SAMPLED_TASKS: usize = 1_000;
const EFFORT: Effort = Effort::patient(Duration::from_millis(25));
/// The time spent is at least this many times that of a sample.
const THRIFT: f64 = 40.0;

pub struct Estimate {
    next_sample: f64,
    /// What the time spent is expected to reach.
    total: Option<f64>,
}

impl Estimate {
    pub fn new() -> Estimate {
        Estimate { next_sample: 1.0, total: None }
    }

    pub fn is_due(&self, spent: f64) -> bool {
        spent >= self.next_sample
    }

    /// A turn that ran late shows how long one object may take, in a sample too.
    pub fn notice_turn(&mut self, seconds: f64) {
        self.next_sample = self.next_sample.max(THRIFT * (seconds - TURN.as_secs_f64()));
    }

    /// `unopened` stand for the sizes that are not on the agenda yet. No other sample is due until
    /// this one has come back.
    pub fn sample(
        &mut self,
        agenda: &Agenda,
        unopened: Vec<(StoredTask, f64)>,
        below_size: u32,
        shard: Option<Shard>,
        spent: f64,
    ) -> Work {
        self.next_sample = f64::INFINITY;
        let shards = shard.map_or(1.0, |shard| f64::from(shard.count));
        let stride = agenda.open().count().div_ceil(MOST_SAMPLED_TASKS);
        let start = agenda.least_open_size().unwrap_or(0);
        let mut rung = start;
        let weighed = agenda.open().filter_map(|work| match work {
            Work::Sweep(task) if task.size >= rung => {
                rung = next_rung(start, task.size);
                Some((task.clone(), 1.0))
            }
            Work::Sweep(task) if fastrand::usize(..stride) == 0 => {
                Some((task.clone(), stride as f64))
            }
            Work::Cut(task) => Some((task.clone(), 1.0 / shards)),
            _ => None,
        });
        let tasks = weighed.chain(unopened).filter(|(task, _)| task.size < below_size);
        let most = EFFORT.most.min(Duration::from_secs_f64(spent / THRIFT));
        Work::Sample(
            tasks.ordered_by_key(|(task, _)| task.size).collect(),
            Effort { most, ..EFFORT },
        )
    }

    /// Takes in a sample that cost so long, and found so much time left.
    pub fn revise(&mut self, left: Option<f64>, spent: f64, cost: f64) {
        let Some(left) = left else {
            self.next_sample = spent + spent.max(THRIFT * cost);
            return;
        };
        let earlier = self.total.filter(|&total| total > spent);
        // Samples of an uneven tree vary, so each only moves the estimate.
        self.total = Some(earlier.map_or(spent + left, |old| 0.6 * old + 0.4 * (spent + left)));
        self.next_sample = spent + (PATIENCE * cost).max(2.0);
    }

    pub fn left(&self, spent: f64) -> Option<f64> {
        self.total.map(|total| total - spent).filter(|&left| left > 0.0)
    }
}
