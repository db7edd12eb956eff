//! The work that a sweep has yet to do: what is queued, and what is in a worker's hands.

use std::collections::BTreeMap;

use gainsay_domain::StoredTask;
use rustc_hash::FxHashMap;

use super::turn::Work;

#[derive(Default)]
pub struct Agenda {
    /// By size. Within one, the newest goes first, which keeps the queue short.
    queued: BTreeMap<u32, Vec<Work>>,
    /// By ticket.
    in_hand: FxHashMap<u64, Work>,
    /// The tickets of the work in hand that rides on another sweep's turn.
    rides: Vec<u64>,
}

impl Agenda {
    pub fn queue(&mut self, tasks: Vec<StoredTask>, as_work: fn(StoredTask) -> Work) {
        for task in tasks {
            self.queued.entry(task.size).or_default().push(as_work(task));
        }
    }

    pub fn has_queued_below(&self, size: u32) -> bool {
        self.queued.range(..size).next().is_some()
    }

    /// Takes work of the least size off the queue.
    pub fn next_below(&mut self, size: u32) -> Option<Work> {
        let mut least = self.queued.first_entry().filter(|least| *least.key() < size)?;
        let work = least.get_mut().pop();
        if least.get().is_empty() {
            least.remove();
        }
        work
    }

    pub fn hand_out(&mut self, ticket: u64, work: Work) {
        self.in_hand.insert(ticket, work);
    }

    /// Hands out this very task if it is queued, and says whether it was.
    pub fn ride(&mut self, ticket: u64, task: &StoredTask) -> bool {
        let Some(queued) = self.queued.get_mut(&task.size) else { return false };
        let is_same = |work: &Work| matches!(work, Work::Sweep(own) if own == task);
        let Some(place) = queued.iter().rposition(is_same) else { return false };
        self.in_hand.insert(ticket, queued.remove(place));
        self.rides.push(ticket);
        if queued.is_empty() {
            self.queued.remove(&task.size);
        }
        true
    }

    /// Queues again the tasks that are riding. Their tickets are then void.
    pub fn leave_rides(&mut self) {
        for ticket in std::mem::take(&mut self.rides) {
            if let Some(Work::Sweep(task)) = self.in_hand.remove(&ticket) {
                self.queue(vec![task], Work::Sweep);
            }
        }
    }

    pub fn own_turns(&self) -> usize {
        self.in_hand.len() - self.rides.len()
    }

    pub fn take_back(&mut self, ticket: u64) -> Option<Work> {
        self.rides.retain(|&ride| ride != ticket);
        self.in_hand.remove(&ticket)
    }

    pub fn open(&self) -> impl Iterator<Item = &Work> {
        self.queued.values().flatten().chain(self.in_hand.values())
    }

    pub fn least_open_size(&self) -> Option<u32> {
        let in_hand = self.in_hand.values().filter_map(|work| match work {
            Work::Sweep(task) | Work::Cut(task) => Some(task.size),
            Work::Describe(_) | Work::Sample(..) => None,
        });
        in_hand.chain(self.queued.keys().next().copied()).min()
    }
}
