//! Where a worker puts what it finds during one task.

use std::time::{Duration, Instant};

use gainsay_language::Fault;

use crate::claim::{Claim, Judgement};
use crate::totals::{EvaluationError, Key, List, Listing, SizeTotals, Totals};

/// Long enough that only a slow claim gets this late, and not a quick one on a busy machine.
const GRACE: Duration = Duration::from_secs(1);

/// What is already known elsewhere. It saves work, and cannot change the merged totals.
#[derive(Clone, Default)]
pub struct Cutoffs {
    lists: [Option<Key>; 3],
    failure: Option<Key>,
}

impl Cutoffs {
    /// Admits nothing to any list, as in most of a real sweep.
    pub fn closed() -> Cutoffs {
        Cutoffs { lists: [(); 3].map(|()| Some(Key::new())), failure: None }
    }

    pub fn of(totals: &Totals) -> Cutoffs {
        let failure = totals.failure.as_ref().map(|failure| failure.key.clone());
        Cutoffs { lists: List::ALL.map(|list| totals.cutoff(list)), failure }
    }

    /// Puts every object from this size on past an error.
    pub fn end_at(&mut self, size: u32) {
        self.failure = self.failure.take().into_iter().chain([vec![size]]).min();
    }
}

pub struct Sink {
    pub totals: Totals,
    /// A fault of the machine. The task must be thrown away and done again.
    pub breakdown: Option<Fault>,
    /// In a task that can be shared, the time for what would serve any claim.
    pub solving: Duration,
    /// In such a task, the time for this claim alone.
    pub judging: Duration,
    /// Whether objects that are judged alike may all be counted under the size of the least.
    pub pools_sizes: bool,
    cutoffs: Cutoffs,
    deadline: Instant,
    overdue: coarsetime::Instant,
}

impl Sink {
    pub fn new(keep: usize, cutoffs: Cutoffs, deadline: Instant) -> Sink {
        let left = (deadline + GRACE).saturating_duration_since(Instant::now());
        let overdue = coarsetime::Instant::now_without_cache_update() + left.into();
        Sink {
            totals: Totals::new(keep),
            breakdown: None,
            solving: Duration::ZERO,
            judging: Duration::ZERO,
            pools_sizes: false,
            cutoffs,
            deadline,
            overdue,
        }
    }

    /// Whether the worker should hand back what is left.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.breakdown.is_some() || Instant::now() >= self.deadline
    }

    pub fn make_due(&mut self) {
        self.deadline = Instant::now();
    }

    /// Whether the worker should hand back what is left even in the middle of a step. Unlike
    /// `is_due`, this is cheap enough to ask for every object.
    #[inline]
    pub fn is_overdue(&self) -> bool {
        coarsetime::Instant::now_without_cache_update() >= self.overdue
    }

    #[inline]
    pub fn of_size(&mut self, size: u32) -> &mut SizeTotals {
        self.totals.sizes.entry(size).or_default()
    }

    #[inline]
    pub fn count(&mut self, size: u32, judgement: &Judgement, objects: u128) {
        let totals = self.of_size(size);
        totals.counts.add(judgement.outcome, objects);
        for (tally, value) in (judgement.first_tally.into()..).zip(&judgement.tallies) {
            totals.tally(tally, value, objects);
        }
    }

    /// Whether an object whose key starts like this could enter the list.
    #[inline]
    pub fn wants(&self, list: List, key: &[u32]) -> bool {
        self.cutoffs.lists[list as usize].as_ref().is_none_or(|cutoff| key < cutoff.as_slice())
    }

    pub fn offer(&mut self, list: List, key: Key, object: impl FnOnce() -> String) {
        if self.wants(list, &key) {
            self.totals.insert(list, Listing::new(key, object()).into());
            if let Some(cutoff) = self.totals.cutoff(list) {
                self.cutoffs.lists[list as usize] = Some(cutoff);
            }
        }
    }

    #[inline]
    pub fn has_error(&self) -> bool {
        self.cutoffs.failure.is_some()
    }

    /// Whether objects whose keys start like this come after one that failed, and so need not be
    /// looked at.
    #[inline]
    pub fn is_past_error(&self, key: &[u32]) -> bool {
        self.cutoffs.failure.as_ref().is_some_and(|failure| key > failure.as_slice())
    }

    pub fn fail(&mut self, claim: &Claim, fault: &Fault, key: Key, object: String) {
        if fault.is_passing() {
            self.breakdown = Some(claim.on(&object, fault.clone()));
        } else if !self.is_past_error(&key) {
            self.cutoffs.failure = Some(key.clone());
            self.totals.fail(EvaluationError { key, object, message: claim.describe(fault) });
        }
    }

    /// Takes one object's result. `identify` gives its key and its spelling, and is called only if
    /// they are needed.
    #[inline]
    pub fn record(
        &mut self,
        claim: &Claim,
        key_start: [u32; 2],
        result: Result<Judgement, Fault>,
        identify: impl FnOnce() -> (Key, String),
    ) {
        match result {
            Ok(judgement) => {
                self.count(key_start[0], &judgement, 1);
                if let Some(list) = judgement.list().filter(|&list| self.wants(list, &key_start)) {
                    let (key, object) = identify();
                    self.offer(list, key, || object);
                }
            }
            Err(fault) => {
                let (key, object) = identify();
                self.fail(claim, &fault, key, object);
            }
        }
    }
}
