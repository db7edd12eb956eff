//! Which methods are tried, and in what order.

use std::ops::RangeInclusive;

use gainsay_domain::smt::{self, Answer, SolverError};
use itertools::Itertools;

use super::history::{History, Recurrence};
use super::{invariant, obligation, patterns};
use crate::certificate::Proof;
use crate::set::{DiceSet, Die, Play};
use crate::settings::Limits;
use crate::solver::Game;

/// Up to here induction is quick and gives the plainest certificate. Beyond, an invariant is
/// usually the quicker.
const SHALLOW: u32 = 4;

/// How far the orbit is watched before an invariant is guessed. A long horizon earns a second,
/// later guess.
const FIRST_LOOK: u32 = 512;
const LAST_LOOK: u32 = 4_096;

/// A proof that `die` is strictly best at no pile at all, or None if none was found.
pub fn prove_never_strictly_best(
    set: &DiceSet,
    die: &Die,
    play: Play,
    limits: Limits,
) -> Result<Option<Proof>, SolverError> {
    let Some(place) = set.dice().iter().position(|other| other == die) else {
        return Ok(None);
    };
    let Some(depth) = feasible_depth(set, limits.proof_depth) else {
        return Ok(None);
    };
    // The base case of every induction below. Pile 1 is always tried, which settles a set of one
    // die.
    let mut game = Game::new(set, play);
    if (1..=depth.max(1) as usize).any(|pile| game.best(pile) == [place as u32]) {
        return Ok(None);
    }
    if let Some(proof) = prove_by_induction(set, die, 0..=depth.min(SHALLOW))? {
        return Ok(Some(proof));
    }
    if let Some(recurrence) = recurrence(set, Some(die), limits) {
        for piles in looks(limits) {
            let Some(history) = History::play(&recurrence, play, piles) else { return Ok(None) };
            let found = invariant::find(&recurrence, &[], &history, limits.invariant_depth);
            let proof =
                found.map(|(pile, cones)| Proof::Invariant { die: die.to_string(), pile, cones });
            if let Some(proof) = confirmed(set, proof)? {
                return Ok(Some(proof));
            }
        }
    }
    prove_by_induction(set, die, SHALLOW + 1..=depth)
}

/// A proof that p(k) tends to 1/2, for a set that the sign rules leave open; None if none was
/// found.
pub fn prove_convergence(
    set: &DiceSet,
    play: Play,
    limits: Limits,
) -> Result<Option<Proof>, SolverError> {
    let Some(recurrence) = recurrence(set, None, limits) else { return Ok(None) };
    let patterns = patterns::lasting(set);
    for history in looks(limits).filter_map(|piles| History::play(&recurrence, play, piles)) {
        let found = invariant::find(&recurrence, &patterns, &history, limits.invariant_depth);
        let proof = found.map(|(pile, cones)| Proof::ConvergenceInvariant { pile, cones });
        if let Some(proof) = confirmed(set, proof)? {
            return Ok(Some(proof));
        }
    }
    Ok(None)
}

/// None where no invariant is to be sought.
fn recurrence(set: &DiceSet, idle: Option<&Die>, limits: Limits) -> Option<Recurrence> {
    let wanted = limits.invariant_depth > 0 && set.largest_face() <= invariant::LARGEST_FACE;
    wanted.then(|| Recurrence::new(set, idle))?
}

fn looks(limits: Limits) -> impl Iterator<Item = usize> {
    let looks = [FIRST_LOOK, limits.horizon.clamp(FIRST_LOOK, LAST_LOOK)];
    looks.into_iter().dedup().map(|piles| piles as usize)
}

/// The proof, if z3 accepts the very file that its certificate will have.
fn confirmed(set: &DiceSet, proof: Option<Proof>) -> Result<Option<Proof>, SolverError> {
    let Some(file) = proof.as_ref().and_then(|proof| obligation::text(set, proof)) else {
        return Ok(None);
    };
    match smt::ask(&file)? {
        Answer::Unsat => Ok(proof),
        Answer::OutOfSteps => Ok(None),
        Answer::Sat => Err(SolverError::Failed(format!(
            "it refuted the invariant found for {set}: a bug in gainsay or in z3"
        ))),
    }
}

/// z3's step limit does not bound the time that it spends reading a problem, so sizes have limits
/// of their own.
const MOST_TERMS: usize = 20_000;
const DEEPEST: u32 = 256;

/// The greatest depth up to `wanted` whose problem is small enough to pose.
fn feasible_depth(set: &DiceSet, wanted: u32) -> Option<u32> {
    let terms_per_pile: usize = set.dice().iter().map(|die| die.faces().len()).sum();
    let affordable = (MOST_TERMS / terms_per_pile).checked_sub(1)? as u32;
    Some(wanted.min(affordable).min(DEEPEST))
}

/// A die that is not strictly best at so many piles in a row is not at the next. This gives
/// the proof at the least of `depths` that has one. The caller has checked the base case up to the
/// last of them.
fn prove_by_induction(
    set: &DiceSet,
    die: &Die,
    depths: RangeInclusive<u32>,
) -> Result<Option<Proof>, SolverError> {
    let proof = |depth| Proof::Induction { die: die.to_string(), depth };
    let ask =
        |depth| smt::ask(&obligation::text(set, &proof(depth)).expect("the die is in the set"));
    // A step that holds at one depth holds at all greater ones: double, then bisect.
    let (mut low, last) = depths.into_inner();
    let mut high = loop {
        if low > last {
            return Ok(None);
        }
        let depth = (2 * low).max(4).min(last);
        match ask(depth)? {
            Answer::Unsat => break depth,
            Answer::Sat => low = depth + 1,
            Answer::OutOfSteps => return Ok(None),
        }
    };
    while low < high {
        let middle = low.midpoint(high);
        if ask(middle)? == Answer::Unsat { high = middle } else { low = middle + 1 }
    }
    Ok(Some(proof(high)))
}

#[cfg(test)]
mod tests;
