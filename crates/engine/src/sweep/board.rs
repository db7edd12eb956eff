//! The sweeps at work, and how they share the threads' time.

use std::collections::BTreeMap;

use gainsay_domain::worker::MOST_IN_A_PASS;
use gainsay_math::order::Order;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Job;
use super::pace::Cost;
use super::turn::{Done, Seat, TURN, Turn, Work};

#[derive(Default)]
pub struct Board {
    /// By the caller's numbers.
    pub jobs: BTreeMap<usize, Job>,
    /// The length of the turns that each conjecture has led, under all its rulesets. One that is
    /// under way counts in full. Rides are free, so sharing takes no turn from any other file.
    seconds_by_name: FxHashMap<String, f64>,
    tickets: u64,
    /// Only describing goes on.
    pub(super) winding_down: bool,
    /// Some thread wants all tables dropped, and the others must stand by.
    pub(super) is_emptying: bool,
    pub(super) standing_by: usize,
    pub(super) closed: bool,
}

impl Board {
    /// Takes jobs back. What a worker still has of them stays open, and is lost when it comes in.
    pub fn withdraw(&mut self, is_wanted: impl Fn(&Job) -> bool) -> Vec<(usize, Job)> {
        let mut withdrawn = self.jobs.extract_if(.., |_, job| is_wanted(job)).collect_vec();
        withdrawn.iter_mut().for_each(|(_, job)| job.leave_rides());
        withdrawn
    }

    /// The next work of the job that has had the least time. The rulesets of one file share one
    /// file's time.
    pub fn take(&mut self) -> Option<Turn> {
        let time_had = |job: &Job| {
            let of_file =
                self.seconds_by_name.get(&job.conjecture().statement.name).copied().unwrap_or(0.0);
            let own = job.spent + job.workers() as f64 * TURN.as_secs_f64();
            (of_file.max(0.0).to_bits(), own.to_bits())
        };
        self.tickets += 1;
        let ticket = self.tickets;
        let mut neediest_first = self.jobs.iter_mut().ordered_by_key(|(_, job)| time_had(job));
        let mut turn = neediest_first.find_map(|(&index, job)| {
            let work = job.take(ticket, self.winding_down)?;
            Some(Turn { ticket, work, seats: vec![Seat::new(index, job)] })
        })?;
        self.add_riders(&mut turn);
        self.charge(&turn, TURN.as_secs_f64());
        Some(turn)
    }

    fn add_riders(&mut self, turn: &mut Turn) {
        let leader = turn.leader().index;
        let Work::Sweep(task) = &turn.work else { return };
        let Some(pass) = self.jobs[&leader].pass().map(String::from) else { return };
        let riders = self.jobs.iter_mut().filter_map(|(&index, job)| {
            let rides = index != leader && job.pass() == Some(&pass) && job.ride(turn.ticket, task);
            rides.then(|| Seat::new(index, job))
        });
        turn.seats.extend(riders.take(MOST_IN_A_PASS - 1));
    }

    /// Takes in what came of a turn for each of its seats.
    pub fn complete(&mut self, turn: &Turn, outcomes: Vec<(Done, Cost)>) {
        let seconds: f64 = outcomes.iter().map(|(_, cost)| cost.paid).sum();
        self.charge(turn, seconds - TURN.as_secs_f64());
        for (seat, (done, cost)) in turn.seats.iter().zip_eq(outcomes) {
            // A task past the last size needed can come back after its job has finished.
            if let Some(job) = self.jobs.get_mut(&seat.index) {
                job.complete(turn.ticket, done, cost);
            }
        }
    }

    fn charge(&mut self, turn: &Turn, seconds: f64) {
        let name = turn.leader().conjecture.statement.name.clone();
        *self.seconds_by_name.entry(name).or_default() += seconds;
    }
}
