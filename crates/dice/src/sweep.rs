//! All dice sets within bounds, and the choice between judging them by families or one by one.

mod families;
mod sets;

use std::sync::{Arc, OnceLock};

use gainsay_domain::claim::Claim;
use gainsay_domain::sampling;
use gainsay_domain::worker::{SlowPart, Task, Worker};
use gainsay_domain::{
    AnyWorker, InvalidSettings, Method, Settings, Sink, Space, StoredTask, Visit,
};
use gainsay_language::{Evaluator, Span};
use serde::{Deserialize, Serialize};

use self::families::Branch;
use self::sets::Sets;
use super::pool::{DieBounds, Pool, subsets};
use super::settings::{MAX_DICE, MAX_FACE, MAX_REPEATS, MAX_SIDES, MIN_DICE, MIN_SIDES};
use super::solver::Family;
use super::variants::Variant;
use super::world::DiceWorld;
use crate::limits;

/// Sizes with no more sets than this are not worth sampling.
const FEW_SETS: u128 = 200;
/// A node of the tree of families costs about as much as judging this many single sets.
const SETS_PER_NODE: f64 = 4.0;
const PATHS_TO_CHOOSE: usize = 4;

const FORCES: &str = "needs every die decided, which forces single sets; `in`, `any`, `all`, \
                      `min`, `max`, `gcd`, `lcm` and `len(dice)` do not";
const IS_REDUCED: &str = "is a long fraction that must be put in lowest terms; compare it \
                          directly, or through + - * / **, `abs`, `min`, `max`, `sum` or `mean`";

#[derive(Clone)]
pub struct DiceSpace {
    settings: Settings,
    claim: Arc<Claim>,
    /// Families are sound only under the classic rules.
    method: Method,
    max_face: u32,
    shape: DieBounds,
    /// For each size, how many dice have no larger face.
    candidates: Vec<u64>,
    dice: (u32, u32),
    /// For each size, whether it is swept by families. The first worker to need that finds out.
    is_by_families: Arc<[OnceLock<bool>]>,
}

impl DiceSpace {
    pub fn new(settings: &Settings, claim: &Arc<Claim>) -> Result<DiceSpace, InvalidSettings> {
        let max_face = settings.required(&MAX_FACE)?;
        let repeats = settings.value(&MAX_REPEATS);
        let most_sides = (max_face * repeats).min(MAX_SIDES.most);
        let shape =
            DieBounds { sides: settings.range(&MIN_SIDES, &MAX_SIDES, most_sides)?, repeats };
        let candidates = shape.counts(max_face).ok_or_else(|| {
            let limit = limits::grouped(limits::CANDIDATE_DICE);
            let keys = if repeats > 1 { "max_face, max_repeats" } else { "max_face" };
            let message = format!(
                "these bounds are past the limit of {limit} candidate dice; lower {keys} or max_sides"
            );
            InvalidSettings::new(&[MAX_FACE.name], message)
        })?;
        let dice = settings.range(&MIN_DICE, &MAX_DICE, candidates[max_face as usize] as u32)?;
        let is_classic = Variant::of(settings).is_classic();
        Ok(DiceSpace {
            settings: settings.clone(),
            claim: claim.clone(),
            method: if is_classic { settings.method } else { Method::Single },
            max_face,
            shape,
            candidates,
            dice,
            is_by_families: (0..=max_face).map(|_| OnceLock::new()).collect(),
        })
    }

    fn sets_up_to(&self, size: u32) -> Option<u128> {
        subsets(*self.candidates.get(size as usize)?, self.dice.0, self.dice.1)
    }

    fn sets_of(&self, size: u32) -> Option<u128> {
        Some(self.sets_up_to(size)? - self.sets_up_to(size - 1)?)
    }
}

impl Space for DiceSpace {
    fn largest_size(&self) -> u32 {
        self.max_face
    }

    fn objects(&self) -> Option<u128> {
        self.sets_up_to(self.max_face)
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let sizes =
            (from_size.max(1)..=self.max_face).filter(|&size| self.sets_of(size) != Some(0));
        sizes.map(|size| StoredTask::new(&DiceTask::Size(size))).collect()
    }

    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        sets::in_order(self, visit)
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        let evaluator =
            self.settings.method.evaluator(&self.claim.program, DiceWorld::new(&self.settings));
        let space = self.clone();
        Box::new(DiceWorker { space, evaluator, pool_size: 0, forcing: Vec::new() })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiceTask {
    /// Every set with this largest face.
    Size(u32),
    Family(Box<Branch>),
    Sets(Sets),
}

impl Task for DiceTask {
    fn size(&self) -> u32 {
        match self {
            DiceTask::Size(size) => *size,
            DiceTask::Family(branch) => branch.size,
            DiceTask::Sets(sets) => sets.size,
        }
    }
}

/// Judges dice sets, one at a time or by families.
struct DiceWorker {
    space: DiceSpace,
    evaluator: Evaluator<DiceWorld>,
    pool_size: u32,
    /// The expressions seen so far to need every die of a family decided.
    forcing: Vec<Span>,
}

impl DiceWorker {
    fn prepare(&mut self, size: u32) {
        if self.pool_size != size {
            self.evaluator.change().set_pool(Pool::of_size(size, self.space.shape));
            self.pool_size = size;
        }
    }

    fn all_sets(&self, size: u32) -> Sets {
        let pool = &self.evaluator.world.pool;
        let (fewest, most) = self.space.dice;
        Sets::all(size, fewest..most.min(pool.rack.len() as u32) + 1, pool)
    }

    /// The family of all the sets of a size, if that is the cheaper form to sweep.
    fn cheaper_family(&mut self, size: u32) -> Option<Family> {
        let all = self.all_sets(size).family(&self.evaluator.world.pool)?;
        let is_cheaper = match self.space.method {
            Method::Single => false,
            Method::Bulk => true,
            Method::Auto => {
                all.count() > FEW_SETS && self.nodes(size, all) * SETS_PER_NODE < all.count() as f64
            }
        };
        is_cheaper.then_some(all)
    }

    /// These sets as a family, if their size is swept that way. A shard's may have been cut as
    /// single sets all the same.
    fn as_family(&mut self, sets: &Sets) -> Option<Family> {
        let choices = self.space.is_by_families.clone();
        let choose = || self.cheaper_family(sets.size).is_some();
        let is_by_families = *choices.get(sets.size as usize)?.get_or_init(choose);
        is_by_families.then(|| sets.family(&self.evaluator.world.pool))?
    }

    fn parts(&mut self, task: DiceTask, rest: &mut Vec<DiceTask>) -> Option<DiceTask> {
        match task {
            DiceTask::Size(size) => {
                rest.push(match self.cheaper_family(size) {
                    Some(all) => Branch::root(size, all),
                    None => DiceTask::Sets(self.all_sets(size)),
                });
                None
            }
            DiceTask::Family(branch) => self.divide_family(branch, rest).map(DiceTask::Family),
            DiceTask::Sets(sets) => sets.divide(rest).map(DiceTask::Sets),
        }
    }

    /// Estimates the nodes in a family's tree. It counts, and never looks at the clock, so every
    /// shard agrees.
    fn nodes(&mut self, size: u32, family: Family) -> f64 {
        let mut random = fastrand::Rng::with_seed(0);
        self.evaluator.world.proofs.skip_solver = true;
        let estimates = (0..PATHS_TO_CHOOSE).filter_map(|_| {
            let root = vec![(Branch::root(size, family), 1.0)];
            sampling::total_cost(self, root, &mut random, |worker, task, rest| {
                worker.parts(task, rest);
                Some(1.0)
            })
        });
        let nodes = estimates.sum::<f64>() / PATHS_TO_CHOOSE as f64;
        self.evaluator.world.proofs.skip_solver = false;
        nodes
    }
}

impl Worker for DiceWorker {
    type Task = DiceTask;

    fn explore(&mut self, task: DiceTask, sink: &mut Sink, rest: &mut Vec<DiceTask>) {
        self.prepare(task.size());
        match task {
            DiceTask::Size(size) => rest.push(DiceTask::Sets(self.all_sets(size))),
            DiceTask::Family(branch) => self.explore_family(branch, sink, rest),
            DiceTask::Sets(sets) => match self.as_family(&sets) {
                Some(family) => rest.push(Branch::root(sets.size, family)),
                None => self.explore_sets(sets, sink, rest),
            },
        }
    }

    fn divide(&mut self, task: DiceTask, rest: &mut Vec<DiceTask>) -> Option<DiceTask> {
        self.prepare(task.size());
        // A plain split needs whole sets where the sweep does not, so it says nothing of the claim.
        let forcing = std::mem::take(&mut self.forcing);
        self.evaluator.split_plainly(true);
        let whole = self.parts(task, rest);
        self.evaluator.split_plainly(false);
        self.forcing = forcing;
        whole
    }

    fn weight(&self, task: &DiceTask) -> f64 {
        match task {
            DiceTask::Size(size) => self.space.sets_of(*size).map_or(1e60, |sets| sets as f64),
            DiceTask::Family(branch) => branch.family.count() as f64,
            DiceTask::Sets(sets) => sets.weight(),
        }
    }

    fn kind(&self, task: &DiceTask) -> i32 {
        match task {
            DiceTask::Size(_) => 1,
            DiceTask::Family(branch) => -(branch.family.required.count_ones() as i32),
            DiceTask::Sets(_) => 0,
        }
    }

    fn slow_parts(&self) -> Vec<SlowPart> {
        let forcing = self.forcing.iter().map(|&span| SlowPart { span, cause: FORCES });
        let long = self.evaluator.long_fractions();
        forcing.chain(long.map(|span| SlowPart { span, cause: IS_REDUCED })).collect()
    }
}
