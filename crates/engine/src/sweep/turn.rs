//! What a thread does between two visits to the board: the work that a job hands to it, and what
//! the job gets back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gainsay_domain::totals::{Description, List, Listing, Totals};
use gainsay_domain::{AnyWorker, Cutoffs, Effort, Sink, StoredTask};
use gainsay_language::Fault;
use itertools::Itertools;

use super::pace::Cost;
use super::shard::Cut;
use super::{Job, Plan};
use crate::conjecture::Conjecture;
use crate::findings;

/// How long a task usually runs before it hands back what is left.
pub const TURN: Duration = Duration::from_millis(100);
/// A thread keeps the solver tables of at most this many sweeps, or of those of its last turn.
const KEPT_WORKERS: usize = 16;
/// A description that takes this long is cheaper to save than to make again.
const SLOW_DESCRIPTION: Duration = Duration::from_micros(30);

/// Side work waits until the sweep has run this many times as long as that work last took.
pub const PATIENCE: f64 = 200.0;

/// Some listed objects, smallest first.
pub type Batch = Vec<(List, Arc<Listing>)>;

#[derive(Clone)]
pub enum Work {
    Sweep(StoredTask),
    /// Cut a task, and keep this shard's part.
    Cut(StoredTask),
    /// Work out witnesses, records and certificates.
    Describe(Batch),
    /// Estimate the time for these tasks, each of which counts so many times.
    Sample(Vec<(StoredTask, f64)>, Effort),
}

pub enum Done {
    Swept(Totals, Vec<StoredTask>),
    Cut(Vec<StoredTask>, String),
    /// As many of the listings as there was time for, from the first.
    Described(Vec<Arc<Description>>),
    Sampled(Option<f64>),
    /// A fault of the machine or of gainsay. The work stays open for the next run.
    BrokeDown(Fault),
}

impl Done {
    pub fn is_full(&self) -> bool {
        matches!(self, Done::BrokeDown(fault) if fault.is_full())
    }
}

pub struct Turn {
    pub ticket: u64,
    pub work: Work,
    /// The sweep whose turn it is, and then those that ride along.
    pub seats: Vec<Seat>,
}

/// What a turn needs of a job.
pub struct Seat {
    pub index: usize,
    pub conjecture: Arc<Conjecture>,
    plan: Plan,
    cutoffs: Cutoffs,
}

impl Seat {
    pub fn new(index: usize, job: &Job) -> Seat {
        let conjecture = job.conjecture().clone();
        Seat { index, conjecture, plan: job.plan(), cutoffs: job.cutoffs() }
    }
}

/// One thread's workers, each with the number of its job.
#[derive(Default)]
pub struct Workers(Vec<(usize, Box<dyn AnyWorker>)>);

impl Workers {
    pub fn retain(&mut self, is_at_work: impl Fn(usize) -> bool) {
        self.0.retain(|(index, _)| is_at_work(*index));
    }

    fn take(&mut self, seat: &Seat) -> Box<dyn AnyWorker> {
        match self.0.iter().position(|(index, _)| *index == seat.index) {
            Some(place) => self.0.swap_remove(place).1,
            None => seat.conjecture.space.worker(),
        }
    }

    fn put_back(&mut self, seats: &[Seat], workers: Vec<Box<dyn AnyWorker>>) {
        self.0.truncate(KEPT_WORKERS.saturating_sub(seats.len()));
        self.0.extend(seats.iter().map(|seat| seat.index).zip(workers));
    }
}

impl Turn {
    pub fn leader(&self) -> &Seat {
        &self.seats[0]
    }

    /// Gives what came of the turn for each seat.
    pub fn perform(&self, kept: &mut Workers, deadline: Instant) -> Vec<(Done, Cost)> {
        let start = Instant::now();
        let mut workers = self.seats.iter().map(|seat| kept.take(seat)).collect_vec();
        let attempt = catch_unwind(AssertUnwindSafe(|| self.attempt(&mut workers, deadline)));
        let attempt = attempt.unwrap_or_else(|_| {
            Err(anyhow!("gainsay itself failed; please report this with the file"))
        });
        kept.put_back(&self.seats, workers);
        let mut outcomes = attempt.unwrap_or_else(|error| {
            let fault = Fault::passing(format!("{error:#}"));
            let broke_down = |_| (Done::BrokeDown(fault.clone()), Cost::default());
            self.seats.iter().map(broke_down).collect()
        });
        // The leader pays for all that the riders do not.
        let paid_by_riders: f64 = outcomes[1..].iter().map(|(_, cost)| cost.paid).sum();
        outcomes[0].1.paid = (start.elapsed().as_secs_f64() - paid_by_riders).max(0.0);
        outcomes
    }

    fn attempt(
        &self,
        workers: &mut [Box<dyn AnyWorker>],
        deadline: Instant,
    ) -> Result<Vec<(Done, Cost)>> {
        let Seat { conjecture, plan, .. } = self.leader();
        let done = match &self.work {
            Work::Sweep(task) => return self.sweep(task, workers, deadline),
            Work::Cut(task) => {
                let shard = plan.shard.context("only a shard cuts tasks")?;
                let cut = Cut::new(&mut *workers[0], task, shard.count)?;
                Done::Cut(cut.share(shard), cut.digest)
            }
            Work::Describe(listings) => describe(conjecture, listings, deadline + TURN)
                .map_or_else(Done::BrokeDown, Done::Described),
            Work::Sample(tasks, effort) => {
                Done::Sampled(workers[0].sample(tasks, *effort)?.seconds)
            }
        };
        Ok(vec![(done, Cost::default())])
    }

    fn sweep(
        &self,
        task: &StoredTask,
        workers: &mut [Box<dyn AnyWorker>],
        deadline: Instant,
    ) -> Result<Vec<(Done, Cost)>> {
        let sink = |seat: &Seat| {
            let mut sink = Sink::new(seat.plan.keep, seat.cutoffs.clone(), deadline);
            sink.pools_sizes = seat.plan.pools_sizes;
            sink
        };
        let mut sinks = self.seats.iter().map(sink).collect_vec();
        let (leader, riders) = workers.split_at_mut(1);
        let rests = leader[0].run_with(riders, task, &mut sinks)?;
        let outcome = |(sink, rest): (Sink, _)| {
            let solving = sink.solving.as_secs_f64();
            let share = solving / self.seats.len() as f64;
            let paid = share + sink.judging.as_secs_f64();
            let done = sink.breakdown.map_or(Done::Swept(sink.totals, rest), Done::BrokeDown);
            (done, Cost { paid, spared: solving - share, solving })
        };
        Ok(sinks.into_iter().zip_eq(rests).map(outcome).collect())
    }
}

/// Describes the first of the listings, and more for as long as there is time.
fn describe(
    conjecture: &Conjecture,
    listings: &[(List, Arc<Listing>)],
    deadline: Instant,
) -> Result<Vec<Arc<Description>>, Fault> {
    let mut evaluator = conjecture.evaluator();
    let start = Instant::now();
    let in_time = listings
        .iter()
        .map(|(list, listing)| findings::describe(conjecture, &mut evaluator, *list, listing))
        .take_while_inclusive(|_| Instant::now() < deadline);
    let made: Vec<Description> = in_time.try_collect()?;
    let is_slow = start.elapsed() >= SLOW_DESCRIPTION * made.len() as u32;
    // Neighbours are often described alike, and then share the memory.
    let shared = made.into_iter().dedup_with_count().flat_map(|(count, description)| {
        let description = Arc::new(Description { is_worth_saving: is_slow, ..description });
        std::iter::repeat_n(description, count)
    });
    Ok(shared.collect())
}
