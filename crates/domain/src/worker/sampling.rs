//! Estimates the cost of a whole tree from a few of its nodes.
//!
//! This is Chen's stratified form of Knuth's estimate: of the tasks that look alike, one is kept at
//! random and stands for them all. It is unbiased however they are grouped, and steadier than
//! single paths on an uneven tree.
//!
//! Nothing can interrupt one object, and one near a high bound may take hours. So a sample first
//! climbs to the bound on rungs of sizes, and gives up on the way if they turn out slow.

use std::time::Instant;

use super::Worker;
use crate::{Cutoffs, Sink};

/// The size to try after `size`, on a climb from `start`. It is near enough to cost little more
/// than the climb so far.
pub fn next_rung(start: u32, size: u32) -> u32 {
    size.saturating_add(1 + (size.saturating_sub(start) / 2).min(size / 16))
}

/// Judges the least piece of a task, chosen at random, and says whether that was done in time.
pub fn probe<E: Worker>(worker: &mut E, mut task: E::Task, deadline: Instant) -> bool {
    let mut parts = Vec::new();
    while Instant::now() < deadline {
        if let Some(piece) = worker.divide(task, &mut parts) {
            worker.explore(piece, &mut Sink::new(1, Cutoffs::closed(), Instant::now()), &mut parts);
            break;
        }
        let Some(part) = fastrand::choice(parts.drain(..)) else { break };
        task = part;
    }
    Instant::now() < deadline
}

/// One estimate for tasks that each count so many times. `step` costs one task and pushes its
/// parts, or gives up.
pub fn total_cost<E: Worker>(
    worker: &mut E,
    mut arrivals: Vec<(E::Task, f64)>,
    random: &mut fastrand::Rng,
    mut step: impl FnMut(&mut E, E::Task, &mut Vec<E::Task>) -> Option<f64>,
) -> Option<f64> {
    // In order of their names, each with its task and how many that stands for.
    let mut strata: Vec<((u64, i32), E::Task, f64)> = Vec::new();
    let (mut parts, mut total) = (Vec::new(), 0.0);
    loop {
        for (task, times) in arrivals.drain(..) {
            // The exponent of the weight, read from its bits so that it is the same on every
            // machine.
            let name = (worker.weight(&task).to_bits() >> 52, worker.kind(&task));
            match strata.binary_search_by_key(&name, |stratum| stratum.0) {
                Err(place) => strata.insert(place, (name, task, times)),
                Ok(place) => {
                    let (_, kept, stands_for) = &mut strata[place];
                    *stands_for += times;
                    if random.f64() * *stands_for < times {
                        *kept = task;
                    }
                }
            }
        }
        let Some((_, task, times)) = strata.pop() else { return Some(total) };
        total += step(worker, task, &mut parts)? * times;
        arrivals.extend(parts.drain(..).map(|part| (part, times)));
    }
}
