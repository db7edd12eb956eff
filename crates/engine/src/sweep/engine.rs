//! The worker threads.
//!
//! Their solvers' tables share a limit on memory. A turn that finds them full has every thread drop
//! its own, and is then tried again alone, so it fails only if its first object alone is too large.

use std::sync::{Arc, Condvar, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Job;
use super::board::Board;
use super::pace::Cost;
use super::turn::{Done, TURN, Turn, Work, Workers};
use crate::background::{self, Locked};

/// A turn is this short if other threads may be waiting for what is left of its task.
const SHORT_TURN: Duration = Duration::from_millis(2);

#[derive(Default)]
struct Shared {
    board: Locked<Board>,
    work_arrived: Condvar,
    job_finished: Condvar,
    stood_by: Condvar,
}

/// Sweeps in the background until it is dropped. It never waits for its threads: a task in their
/// hands is in every snapshot as still to do, so a slow one cannot hold up a stop.
pub struct Engine {
    shared: Arc<Shared>,
    _pool: rayon_core::ThreadPool,
}

impl Engine {
    pub fn start(threads: usize) -> Result<Engine> {
        let shared = Arc::new(Shared::default());
        let pool = background::pool(threads)?;
        let for_workers = shared.clone();
        pool.spawn_broadcast(move |_| for_workers.work());
        Ok(Engine { shared, _pool: pool })
    }

    /// The jobs. Workers wait for as long as this is held.
    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.shared.board.open()
    }

    pub fn admit(&self, jobs: impl IntoIterator<Item = (usize, Job)>) {
        self.board().jobs.extend(jobs);
        self.shared.work_arrived.notify_all();
    }

    /// Waits until a job finishes, or for so long.
    pub fn wait(&self, longest: Duration) {
        let board = self.board();
        if !board.jobs.values().any(Job::is_finished) {
            drop(self.shared.job_finished.wait_timeout(board, longest));
        }
    }

    /// Stops sweeping, and gives the lists so long to be described.
    pub fn wind_down(&self, grace: Duration) {
        self.board().winding_down = true;
        self.shared.work_arrived.notify_all();
        let start = Instant::now();
        while start.elapsed() < grace && !self.board().jobs.values().all(Job::is_described) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.board().closed = true;
        self.shared.work_arrived.notify_all();
        self.shared.stood_by.notify_all();
    }
}

impl Shared {
    fn work(&self) {
        let mut workers = Workers::default();
        let mut to_repeat = None;
        let mut board = self.board.open();
        while !board.closed {
            if board.is_emptying {
                workers = Workers::default();
                board = self.stand_by(board);
                continue;
            }
            let turn = to_repeat.take().or_else(|| board.take());
            if board.jobs.values().any(Job::is_finished) {
                self.job_finished.notify_all();
            }
            workers.retain(|index| board.jobs.contains_key(&index));
            let Some(turn) = turn else {
                board = self.work_arrived.wait(board).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let has_queue = board.jobs.get(&turn.leader().index).is_some_and(Job::has_queue);
            let length =
                if has_queue || rayon_core::current_num_threads() == 1 { TURN } else { SHORT_TURN };
            if matches!(turn.work, Work::Describe(_)) || board.jobs.values().any(Job::has_queue) {
                self.work_arrived.notify_one();
            }
            drop(board);

            let mut outcomes = turn.perform(&mut workers, Instant::now() + length);

            board = self.board.open();
            if outcomes.iter().any(|(done, _)| done.is_full()) {
                if board.is_emptying {
                    to_repeat = Some(turn);
                    continue;
                }
                if board.jobs.get_mut(&turn.leader().index).is_some_and(Job::may_empty_tables) {
                    board.is_emptying = true;
                    drop(board);
                    outcomes = self.perform_alone(&turn, &mut workers).unwrap_or(outcomes);
                    board = self.board.open();
                    board.is_emptying = false;
                    self.work_arrived.notify_all();
                }
            }
            board.complete(&turn, outcomes);
        }
    }

    fn stand_by<'a>(&self, mut board: MutexGuard<'a, Board>) -> MutexGuard<'a, Board> {
        board.standing_by += 1;
        self.stood_by.notify_all();
        let waited = self.work_arrived.wait_while(board, |it| it.is_emptying && !it.closed);
        board = waited.unwrap_or_else(PoisonError::into_inner);
        board.standing_by -= 1;
        board
    }

    /// The shortest turn, once no thread has a table. `None` if the engine closes first.
    fn perform_alone(&self, turn: &Turn, workers: &mut Workers) -> Option<Vec<(Done, Cost)>> {
        *workers = Workers::default();
        self.work_arrived.notify_all();
        let others = rayon_core::current_num_threads() - 1;
        let waited =
            self.stood_by.wait_while(self.board.open(), |it| it.standing_by < others && !it.closed);
        let is_closed = waited.unwrap_or_else(PoisonError::into_inner).closed;
        (!is_closed).then(|| turn.perform(workers, Instant::now()))
    }
}
