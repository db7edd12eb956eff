//! What a sweep has shown so far: the verdict, and the part of the totals that stands behind it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use gainsay_domain::ObjectEvaluator;
use gainsay_domain::totals::{Counts, Description, List, Listing, Outcome, SizeTotals};
use gainsay_language::{Fault, NoValue};

use crate::conjecture::Conjecture;

/// What a sweep says of a claim. They are in order of precedence: the first that fits is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// Some object could not be judged.
    Error,
    /// The claim is false of an object that meets the assumptions.
    Refuted,
    /// Some objects within the bounds have not been judged.
    Incomplete,
    /// No object meets the assumptions.
    Vacuous,
    /// The answer for some object is unknown.
    Undecided,
    /// The claim is true of every object within the bounds that meets the assumptions.
    Holds,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            ["error", "refuted", "incomplete", "vacuous", "undecided", "holds"][*self as usize],
        )
    }
}

/// An `Err` is a fault of the machine, after which it is worth trying again.
pub fn describe(
    conjecture: &Conjecture,
    evaluator: &mut ObjectEvaluator,
    list: List,
    listing: &Listing,
) -> Result<Description, Fault> {
    let Listing { key, object, .. } = listing;
    let claim = &conjecture.claim;
    // The key of a listed object is its size and its place.
    conjecture.load(evaluator, key.get(1).map(|&place| place as usize), object)?;
    let mut faults = Vec::new();
    let mut description = Description::default();
    faults.extend(claim.outcome(&mut **evaluator).err());
    if list == List::Failed {
        description.witness =
            claim.witness(&mut **evaluator).map_err(|stop| faults.push(stop)).unwrap_or_default();
    }
    if list != List::Proved {
        let cell = |(_, node): &(String, _)| {
            claim.cell(&mut **evaluator, node).map_err(|stop| faults.push(stop)).ok()
        };
        description.records = claim.records.iter().map(cell).collect();
    }
    for fault in faults.into_iter().map(NoValue::fault) {
        let fault = claim.on(object, fault);
        if fault.is_passing() {
            return Err(fault);
        }
        description.error.get_or_insert(fault.message);
    }
    Ok(Description { certificates: evaluator.world.certificates(), ..description })
}

#[derive(Clone)]
pub struct Found {
    pub listing: Arc<Listing>,
    /// Missing only in a run that has not finished.
    pub description: Option<Arc<Description>>,
}

pub struct Findings {
    pub conjecture: Arc<Conjecture>,
    pub sizes: BTreeMap<u32, SizeTotals>,
    /// By `List`. Each has at least its first entry, even if `--keep` is 0.
    pub lists: [Vec<Found>; 3],
    pub error: Option<String>,
    /// Whether there is nothing left to do.
    pub is_finished: bool,
    /// Every object up to this size has been judged. For a shard, that is never so.
    pub complete_through: Option<u32>,
    pub is_shard: bool,
    /// Summed over threads and over resumed runs.
    pub seconds: f64,
}

impl Findings {
    pub fn list(&self, list: List) -> &[Found] {
        &self.lists[list as usize]
    }

    pub fn counts(&self) -> Counts {
        self.sizes.values().map(|totals| totals.counts).sum()
    }

    /// As `RunRecord::is_whole`, for a run with or without `--first`.
    pub fn is_whole(&self, first: bool) -> bool {
        let largest = self.conjecture.space.largest_size();
        let may_be_cut = first && self.conjecture.is_listed() && self.verdict() == Verdict::Refuted;
        self.is_finished && (self.is_shard || !may_be_cut && self.complete_through >= Some(largest))
    }

    pub fn verdict(&self) -> Verdict {
        let counts = self.counts();
        match () {
            () if self.error.is_some() => Verdict::Error,
            () if counts.failed > 0 => Verdict::Refuted,
            () if !self.is_finished || self.is_shard => Verdict::Incomplete,
            () if counts.checked() == 0 => Verdict::Vacuous,
            () if counts.undecided > 0 => Verdict::Undecided,
            () => Verdict::Holds,
        }
    }

    /// Known only once its whole size has been judged.
    pub fn smallest_counterexample(&self) -> Option<&str> {
        let first = &self.list(List::Failed).first()?.listing;
        (Some(first.size()) <= self.complete_through).then_some(&*first.object)
    }

    /// Keeps only what the verdict needs, since a run may have thousands of sweeps with long lists.
    pub fn abridge(&mut self) {
        for list in &mut self.lists {
            list.truncate(1);
            list.shrink_to_fit();
        }
        self.sizes.values_mut().for_each(|totals| totals.tallies = Vec::new());
    }

    /// Whether the smallest counterexample is the one that the file names, if it names one.
    pub fn has_expected_smallest(&self) -> bool {
        let conjecture = &self.conjecture;
        let Some(expected) = &conjecture.statement.expect_smallest else { return true };
        let Some(found) = self.smallest_counterexample() else { return false };
        // A row's mirror is the same object, and will do if the claim fails that way round too.
        let is_mirror = !conjecture.is_listed()
            && conjecture.domain.read(found).is_ok_and(|found| found.key == expected.key);
        let fails_too = || {
            let mut evaluator = conjecture.evaluator();
            evaluator.change().load(&expected.text).is_ok()
                && matches!(conjecture.claim.outcome(&mut *evaluator), Ok(Outcome::Failed))
        };
        found == expected.text || is_mirror && fails_too()
    }
}

/// Whether the rulesets of one file, taken together, came out as the file expects.
pub fn is_as_expected(rulesets: &[&Findings]) -> bool {
    let Some(verdict) = rulesets.iter().map(|findings| findings.verdict()).min() else {
        return true;
    };
    let mut worst = rulesets.iter().filter(|findings| findings.verdict() == verdict);
    verdict.to_string() == rulesets[0].conjecture.statement.expect
        && worst.any(|findings| findings.has_expected_smallest())
}
