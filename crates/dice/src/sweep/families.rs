//! Dice sets a family at a time, after Lazy SmallCheck: evaluate on a partly known set, and decide
//! a die only when the answer depends on it.

use gainsay_domain::Sink;
use gainsay_domain::claim::{self, Judgement};
use gainsay_domain::totals::{Key, Outcome};
use gainsay_language::{Atom, Eval, Fault, NoValue, Reason, Truth};
use serde::{Deserialize, Serialize};

use super::{DiceTask, DiceWorker};
use crate::set::{self, DiceSet};
use crate::solver::{Family, Orbit, indices};
use crate::world::question;

#[derive(Clone, Serialize, Deserialize)]
pub struct Branch {
    pub size: u32,
    pub family: Family,
    /// It only saves time, so it is not stored.
    #[serde(skip)]
    inherited: Inherited,
}

/// What was settled for a family that held this one.
#[derive(Clone, Default)]
struct Inherited {
    orbit: Option<Orbit>,
    assumed: Option<Truth>,
    claimed: Option<Truth>,
    proved: bool,
    /// The assumptions hang on this atom, but neither answer to it rules the sets out.
    postponed: Option<Atom>,
}

impl Branch {
    pub fn root(size: u32, family: Family) -> DiceTask {
        DiceTask::Family(Box::new(Branch { size, family, inherited: Inherited::default() }))
    }
}

/// The one result of a family whose members all fare alike.
type Leaf = Result<Judgement, Fault>;

impl DiceWorker {
    pub fn explore_family(
        &mut self,
        branch: Box<Branch>,
        sink: &mut Sink,
        rest: &mut Vec<DiceTask>,
    ) {
        let (size, family) = (branch.size, branch.family);
        if sink.has_error()
            && self.smallest(family).is_some_and(|(key, _)| sink.is_past_error(&key))
        {
            return;
        }
        match self.resolve(branch, rest) {
            None => {}
            Some(Ok(judgement)) => {
                sink.count(size, &judgement, family.count());
                if let Some(list) =
                    judgement.list().filter(|&list| sink.wants(list, &[size, family.fewest]))
                {
                    let rack = &self.evaluator.world.pool.rack;
                    for member in family.members() {
                        let dice = || indices(member).map(|die| rack.die(die));
                        let key = set::key(size, dice());
                        if !sink.wants(list, &key) {
                            break;
                        }
                        sink.offer(list, key, || DiceSet::of(dice()).to_string());
                    }
                }
            }
            Some(Err(fault)) => {
                if let Some((key, text)) = self.smallest(family) {
                    sink.fail(&self.space.claim, &fault, key, text);
                }
            }
        }
    }

    fn smallest(&self, family: Family) -> Option<(Key, String)> {
        let rack = &self.evaluator.world.pool.rack;
        let member = family.members().next()?;
        Some(DiceSet::of(indices(member).map(|die| rack.die(die))).identify())
    }

    pub fn divide_family(
        &mut self,
        branch: Box<Branch>,
        rest: &mut Vec<DiceTask>,
    ) -> Option<Box<Branch>> {
        let whole = Branch { inherited: Inherited::default(), ..*branch };
        // A single set has no parts, and judging it here could mean a call to the solver.
        (whole.family.free == 0 || self.resolve(branch, rest).is_some()).then(|| whole.into())
    }

    /// Judges a family, or else pushes its halves.
    fn resolve(&mut self, mut branch: Box<Branch>, rest: &mut Vec<DiceTask>) -> Option<Leaf> {
        self.evaluator.change().enter_family(branch.family, branch.inherited.orbit.take());
        let atom = match self.judge(branch.family, &mut branch.inherited).map_err(|stop| *stop.0) {
            Ok(judgement) => return Some(Ok(judgement)),
            Err(Reason::Fault(fault)) => return Some(Err(fault)),
            Err(Reason::Need(atom)) => atom,
            Err(Reason::NeedWhole(atom, span)) => {
                self.forcing.extend(span.filter(|span| !self.forcing.contains(span)));
                atom
            }
        };
        branch.inherited.orbit = Some(std::mem::take(&mut self.evaluator.world.orbit));
        let mut halves = branch.family.split(question(atom)).into_iter().flatten();
        if let Some(first) = halves.next() {
            // The half with fewer dice goes on top: it fills the lists with small sets sooner.
            if let Some(second) = halves.next() {
                let other = Branch { family: first, ..(*branch).clone() };
                rest.push(DiceTask::Family(Box::new(other)));
                branch.family = second;
            } else {
                branch.family = first;
            }
            rest.push(DiceTask::Family(branch));
        }
        None
    }

    fn judge(&mut self, family: Family, settled: &mut Inherited) -> Eval<Judgement> {
        let assumed = match settled.assumed {
            Some(assumed) => assumed,
            None => self.space.claim.assumed(&mut self.evaluator)?,
        };
        let doubt = if let Truth::Depends(atom) = assumed { Some(atom) } else { None };
        match doubt {
            None => settled.assumed = Some(assumed),
            // Splitting now would have both halves solve the same piles, which pays only if one
            // half is dropped.
            Some(atom) if settled.postponed != doubt && self.rules_out_half(family, atom) => {
                return Err(NoValue::need(atom));
            }
            Some(_) => settled.postponed = doubt,
        }
        settled.proved |= self.evaluator.world.proofs.used;
        let claim = &*self.space.claim;
        if assumed == Truth::False {
            return claim.judgement(&mut self.evaluator, Outcome::Skipped, false);
        }
        let claimed = match settled.claimed {
            Some(claimed) => claimed,
            None => claim.claimed(&mut self.evaluator).map_err(|stop| stop.unless(doubt))?,
        };
        if let Truth::Depends(atom) = claimed {
            return Err(NoValue::need(doubt.unwrap_or(atom)));
        }
        settled.claimed = Some(claimed);
        settled.proved |= self.evaluator.world.proofs.used;
        if let Some(atom) = doubt {
            return Err(NoValue::need(atom));
        }
        claim.judgement(&mut self.evaluator, claim::outcome(assumed, claimed), settled.proved)
    }

    /// Whether the assumptions are false outright for one answer to this atom.
    fn rules_out_half(&mut self, family: Family, atom: Atom) -> bool {
        let (orbit, proved) =
            (self.evaluator.world.orbit.clone(), self.evaluator.world.proofs.used);
        let rules_out = family.split(question(atom)).into_iter().any(|half| {
            half.is_none_or(|half| {
                self.evaluator.change().enter_family(half, Some(orbit.clone()));
                matches!(self.space.claim.assumed(&mut self.evaluator), Ok(Truth::False))
            })
        });
        self.evaluator.change().enter_family(family, Some(orbit));
        self.evaluator.world.proofs.used = proved;
        rules_out
    }
}
