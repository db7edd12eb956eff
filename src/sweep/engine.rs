//! The worker threads, and how they share their time among the sweeps.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use super::work::{Done, Listing, Work};
use super::{Job, Plan};
use crate::conjecture::Conjecture;
use crate::domains::{Bars, Sink, Worker};
use crate::findings::Description;
use crate::limits;

/// How long a task runs before it hands back what is left; less if other threads may be waiting for that.
const TURN: Duration = Duration::from_millis(100);
const SHORT_TURN: Duration = Duration::from_millis(2);
const SAMPLING_EFFORT: Duration = Duration::from_millis(25);
/// A thread keeps the solver tables of at most this many sweeps.
const KEPT_WORKERS: usize = 16;

pub struct Board {
    pub jobs: Vec<Job>,
    /// The jobs that may have work, in no order.
    active: Vec<usize>,
    tickets: u64,
    /// Only describing goes on.
    winding_down: bool,
    closed: bool,
}

struct Shared {
    board: Mutex<Board>,
    work_arrived: Condvar,
    job_finished: Condvar,
}

/// Sweeps in the background until it is dropped. It never waits for its threads: a task in their hands is in every
/// snapshot as still to do, so a slow one cannot hold up a stop.
pub struct Engine {
    shared: Arc<Shared>,
    _pool: rayon::ThreadPool,
}

impl Engine {
    pub fn start(jobs: Vec<Job>, threads: usize) -> Result<Engine> {
        let board = Board { active: (0..jobs.len()).collect(), jobs, tickets: 0, winding_down: false, closed: false };
        let shared =
            Arc::new(Shared { board: Mutex::new(board), work_arrived: Condvar::new(), job_finished: Condvar::new() });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build();
        let pool = pool.with_context(|| format!("cannot start {threads} threads; try fewer with --threads"))?;
        let for_workers = shared.clone();
        pool.spawn_broadcast(move |_| for_workers.work());
        Ok(Engine { shared, _pool: pool })
    }

    /// The jobs. Workers wait for as long as this is held.
    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.shared.lock()
    }

    /// Waits until a job finishes, or for so long.
    pub fn wait(&self, longest: Duration) {
        let board = self.board();
        if !board.active.is_empty() {
            drop(self.shared.job_finished.wait_timeout(board, longest));
        }
    }

    /// Stops sweeping, and gives the lists so long to be described.
    pub fn wind_down(&self, grace: Duration) {
        self.board().winding_down = true;
        self.shared.work_arrived.notify_all();
        let start = Instant::now();
        while start.elapsed() < grace && !self.board().jobs.iter().all(Job::is_described) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.board().closed = true;
        self.shared.work_arrived.notify_all();
    }
}

impl Board {
    /// The next work of the job that has had the least time. The rulesets of one file share one file's time.
    fn take(&mut self) -> Option<(usize, u64, Work)> {
        let used = |job: &Job| job.spent + job.workers() as f64 * TURN.as_secs_f64();
        let file = |&index: &usize| Arc::as_ptr(&self.jobs[index].conjecture.statement);
        let rulesets = self.active.iter().counts_by(file);
        let claim_on_time = |index: &usize| (used(&self.jobs[*index]) * rulesets[&file(index)] as f64).to_bits();
        let order = self.active.iter().copied().sorted_by_cached_key(claim_on_time);
        self.tickets += 1;
        let (ticket, winding_down) = (self.tickets, self.winding_down);
        order.into_iter().find_map(|index| Some((index, ticket, self.jobs[index].take(ticket, winding_down)?)))
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn work(&self) {
        let mut workers: Vec<(usize, Box<dyn Worker>)> = Vec::new();
        let mut board = self.lock();
        while !board.closed {
            let taken = board.take();
            let Board { jobs, active, .. } = &mut *board;
            let before = active.len();
            active.retain(|&index| !jobs[index].is_finished());
            if active.len() < before {
                self.job_finished.notify_all();
            }
            workers.retain(|(index, _)| active.contains(index));
            let Some((index, ticket, work)) = taken else {
                board = self.work_arrived.wait(board).unwrap_or_else(|poisoned| poisoned.into_inner());
                continue;
            };
            let job = &board.jobs[index];
            let turn = if job.has_queue() || rayon::current_num_threads() == 1 { TURN } else { SHORT_TURN };
            let (conjecture, plan, bars) = (job.conjecture.clone(), job.plan, job.bars());
            if job.has_queue() || matches!(work, Work::Describe(_)) {
                self.work_arrived.notify_one();
            }
            drop(board);

            let start = Instant::now();
            let kept = workers.iter().position(|(kept, _)| *kept == index).map(|place| workers.swap_remove(place).1);
            let mut worker = kept.unwrap_or_else(|| conjecture.space.worker());
            let attempt = AssertUnwindSafe(|| perform(&work, &conjecture, &mut *worker, plan, bars, start + turn));
            let done = catch_unwind(attempt)
                .unwrap_or_else(|_| Err(anyhow!("gainsay itself failed; please report this with the file")));
            workers.truncate(KEPT_WORKERS - 1);
            workers.push((index, worker));

            board = self.lock();
            let done = done.unwrap_or_else(|error| Done::BrokeDown(format!("{error:#}")));
            board.jobs[index].complete(ticket, done, start.elapsed().as_secs_f64());
            // A task past the last size needed can come back after its job seemed finished.
            if !board.active.contains(&index) {
                board.active.push(index);
            }
        }
    }
}

pub(super) fn perform(
    work: &Work,
    conjecture: &Conjecture,
    worker: &mut dyn Worker,
    plan: Plan,
    bars: Bars,
    deadline: Instant,
) -> Result<Done> {
    Ok(match work {
        Work::Sweep(task) => {
            let mut sink = Sink::new(plan.keep, bars, deadline);
            let rest = worker.run(task, &mut sink)?;
            sink.breakdown.map_or(Done::Swept(sink.totals, rest), Done::BrokeDown)
        }
        Work::Cut(task) => {
            let (own, digest) = plan.shard.context("only a shard cuts tasks")?.share(worker, task)?;
            Done::Cut(own, digest)
        }
        Work::Describe(listings) => {
            let (mut bench, deadline) = (conjecture.bench(), deadline + TURN);
            let describe = |(list, key, object): &Listing| {
                Ok((key.clone(), Description::of(conjecture, &mut bench, *list, key, object)?))
            };
            let in_time = listings.iter().map(describe).take_while_inclusive(|_| Instant::now() < deadline);
            in_time.collect::<Result<_, String>>().map_or_else(Done::BrokeDown, Done::Described)
        }
        Work::Sample(tasks) => Done::Sampled(worker.sample(tasks, SAMPLING_EFFORT)?.seconds),
    })
}
