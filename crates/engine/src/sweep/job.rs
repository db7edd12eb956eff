//! One sweep under way. It hands out work, and takes in what comes of it.

use std::mem::{replace, take};
use std::sync::Arc;

use gainsay_domain::totals::{List, Totals};
use gainsay_domain::{Cutoffs, StoredTask};

use super::agenda::Agenda;
use super::descriptions::{self, Backlog};
use super::estimate::Estimate;
use super::fillings::Fillings;
use super::pace::{Cost, Pace};
use super::snapshot::Described;
use super::standing::Standing;
use super::turn::{Done, Work};
use super::{Shard, Snapshot};
use crate::conjecture::Conjecture;
use crate::findings::Findings;

/// How a sweep is done.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub keep: usize,
    pub first: bool,
    pub shard: Option<Shard>,
    /// Whether all sizes are counted as one, which saves memory. Such a sweep cannot be stored.
    pub pools_sizes: bool,
}

impl Plan {
    /// For the whole of a sweep, size by size.
    pub const fn keeping(keep: usize) -> Plan {
        Plan { keep, first: false, shard: None, pools_sizes: false }
    }
}

/// A look at a sweep that is cheap enough to take many times a second.
#[derive(Clone, Debug)]
pub struct Glance {
    pub visited: u128,
    /// The least size with work left.
    pub size: Option<u32>,
    pub first_counterexample: Option<String>,
    pub error: Option<String>,
    /// On one thread, in this run and those that it resumes.
    pub seconds_spent: f64,
    pub seconds_left: Option<f64>,
    pub is_finished: bool,
}

pub struct Job {
    standing: Standing,
    agenda: Agenda,
    undescribed: Backlog,
    estimate: Estimate,
    /// As its space names it.
    pass: Option<String>,
    pace: Pace,
    fillings: Fillings,
    breakdown: Option<String>,
    /// The seconds that this run has spent on it, side work included.
    pub spent: f64,
    /// Changes whenever the results may have.
    pub revision: u64,
    /// Its snapshot, but for the totals, the tasks and the descriptions.
    saved: Snapshot,
}

impl Job {
    pub fn new(conjecture: Arc<Conjecture>, plan: Plan, mut saved: Snapshot) -> Job {
        let mut agenda = Agenda::default();
        agenda.queue(take(&mut saved.tasks), Work::Sweep);
        agenda.queue(take(&mut saved.uncut), Work::Cut);
        let totals = replace(&mut saved.totals, Totals::new(plan.keep));
        let described = take(&mut saved.described.objects);
        let old_basis = replace(&mut saved.described.basis, Described::basis(&conjecture));
        if old_basis == saved.described.basis {
            descriptions::restore(&totals, described);
        }
        let mut job = Job {
            pass: conjecture.space.pass(),
            pace: Pace::default(),
            fillings: Fillings::default(),
            standing: Standing::new(conjecture, plan),
            agenda,
            undescribed: Backlog::default(),
            estimate: Estimate::new(),
            breakdown: None,
            spent: 0.0,
            revision: 0,
            saved,
        };
        job.absorb(totals);
        job.fillings = Fillings::after(job.standing.visited);
        job.open_sizes();
        job
    }

    /// Sees to it that work is queued for as long as some size is not opened. Shards open all at
    /// once, since they must agree on where their sizes end.
    fn open_sizes(&mut self) {
        let space = &self.standing.conjecture.space;
        if self.saved.opened_below > space.largest_size() {
            return;
        }
        let is_shard = self.standing.plan.shard.is_some();
        match space.first_task(self.saved.opened_below).filter(|_| !is_shard) {
            Some(_) if self.agenda.has_queued_below(self.saved.opened_below) => {}
            Some(task) => {
                let (task, end) = space.widened(task);
                self.saved.opened_below = end;
                self.agenda.queue(vec![task], Work::Sweep);
            }
            None => {
                let as_work = if is_shard { Work::Cut } else { Work::Sweep };
                self.agenda.queue(space.tasks(self.saved.opened_below), as_work);
                self.saved.opened_below = space.largest_size() + 1;
            }
        }
    }

    pub fn conjecture(&self) -> &Arc<Conjecture> {
        &self.standing.conjecture
    }

    pub fn plan(&self) -> Plan {
        self.standing.plan
    }

    fn least_open_size(&self) -> Option<u32> {
        self.agenda.least_open_size().filter(|&size| size < self.standing.needed_below())
    }

    pub fn is_swept(&self) -> bool {
        self.least_open_size().is_none()
    }

    /// Whether the lists are as described as they will get without more sweeping.
    pub fn is_described(&self) -> bool {
        self.breakdown.is_some() || self.undescribed.is_settled()
    }

    pub fn is_finished(&self) -> bool {
        self.breakdown.is_some() || self.is_swept() && self.is_described()
    }

    /// How many threads are giving it a turn of its own.
    pub fn workers(&self) -> usize {
        self.agenda.own_turns()
    }

    pub fn has_queue(&self) -> bool {
        self.agenda.has_queued_below(self.standing.needed_below())
    }

    pub fn cutoffs(&self) -> Cutoffs {
        self.standing.cutoffs()
    }

    /// Hands out the next work under a ticket. While `winding_down`, that is only describing.
    pub fn take(&mut self, ticket: u64, winding_down: bool) -> Option<Work> {
        if self.breakdown.is_some() {
            return None;
        }
        let is_ending = winding_down || self.is_swept();
        if self.undescribed.is_due(self.spent, is_ending) {
            self.undescribed.refill(self.standing.shown(), self.spent);
        }
        let needed_below = self.standing.needed_below();
        let work = match self.undescribed.take() {
            Some(batch) => Work::Describe(batch),
            None if is_ending => return None,
            None if self.estimate.is_due(self.spent) => {
                let unopened = self.conjecture().space.stand_ins(self.saved.opened_below);
                let shard = self.standing.plan.shard;
                self.estimate.sample(&self.agenda, unopened, needed_below, shard, self.spent)
            }
            None => self.agenda.next_below(needed_below)?,
        };
        self.agenda.hand_out(ticket, work.clone());
        self.open_sizes();
        Some(work)
    }

    /// The pass that it is ready to share.
    pub fn pass(&self) -> Option<&str> {
        self.pass.as_deref().filter(|_| self.breakdown.is_none() && self.pace.suits_sharing())
    }

    /// Hands out this very task on another's turn if it is still to do, and says whether it was.
    pub fn ride(&mut self, ticket: u64, task: &StoredTask) -> bool {
        task.size < self.standing.needed_below() && self.agenda.ride(ticket, task)
    }

    pub fn leave_rides(&mut self) {
        self.agenda.leave_rides();
    }

    /// Notes that its turn found the tables full, and says whether emptying them is still worth it.
    pub fn may_empty_tables(&mut self) -> bool {
        self.fillings.allow_another(self.standing.visited)
    }

    /// Takes back the work with this ticket, unless that was a ride which it has left.
    pub fn complete(&mut self, ticket: u64, done: Done, cost: Cost) {
        self.revision += 1;
        if let Done::BrokeDown(fault) = done {
            // The work stays in hand, and so in every snapshot.
            self.breakdown.get_or_insert(fault.message);
            return;
        }
        let Some(work) = self.agenda.take_back(ticket) else { return };
        self.spent += cost.paid;
        match (done, work) {
            (Done::Swept(totals, rest), _) => {
                self.absorb(totals);
                self.agenda.queue(rest, Work::Sweep);
                self.pace.add(cost);
                self.estimate.notice_turn(cost.paid);
                self.saved.seconds += cost.paid;
                self.saved.seconds_spared += cost.spared;
            }
            (Done::Cut(own, digest), Work::Cut(task)) => {
                self.saved.cuts.insert(task.size, digest);
                self.agenda.queue(own, Work::Sweep);
                self.saved.seconds += cost.paid;
            }
            (Done::Described(made), Work::Describe(batch)) => {
                self.undescribed.settle(batch, made, self.standing.shown(), cost.paid);
            }
            (Done::Sampled(alone), _) => {
                let left = alone.map(|seconds| self.pace.price(seconds));
                self.estimate.revise(left, self.spent, cost.paid);
            }
            _ => {}
        }
    }

    fn absorb(&mut self, totals: Totals) {
        self.undescribed.notice(&totals);
        self.standing.add(totals);
    }

    pub fn snapshot(&self) -> Snapshot {
        let totals = &self.standing.totals;
        let mut snapshot = Snapshot { totals: totals.clone(), ..self.saved.clone() };
        snapshot.described.objects = descriptions::worth_saving(totals);
        for work in self.agenda.open() {
            match work {
                Work::Sweep(task) => snapshot.tasks.push(task.clone()),
                Work::Cut(task) => snapshot.uncut.push(task.clone()),
                Work::Describe(_) | Work::Sample(..) => {}
            }
        }
        snapshot
    }

    pub fn glance(&self) -> Glance {
        let first = self.standing.shown().listings(List::Failed).next();
        Glance {
            visited: self.standing.visited,
            size: self.least_open_size(),
            first_counterexample: first.map(|first| first.object.to_string()),
            error: self.standing.error().map(|(_, message)| message),
            seconds_spent: self.saved.seconds,
            seconds_left: self.estimate.left(self.spent),
            is_finished: self.is_finished(),
        }
    }

    pub fn findings(&self) -> Findings {
        let is_finished = self.is_finished() && self.breakdown.is_none();
        let findings =
            self.standing.findings(self.least_open_size(), is_finished, self.saved.seconds);
        Findings { error: self.breakdown.clone().or(findings.error), ..findings }
    }
}
