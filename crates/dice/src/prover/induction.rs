//! Plain induction: a die that is not strictly best at some number of piles in a row is not at the
//! next.

use std::ops::RangeInclusive;

use gainsay_domain::smt::{self, Answer, SolverError};

use super::obligation;
use crate::certificate::Proof;
use crate::set::{DiceSet, Die};

/// z3's step limit does not bound the time that it spends reading a problem, so sizes have limits
/// of their own.
const MOST_TERMS: usize = 20_000;
const DEEPEST: u32 = 256;

/// The greatest depth up to `wanted` whose problem is small enough to pose.
pub fn feasible_depth(set: &DiceSet, wanted: u32) -> Option<u32> {
    let terms_per_pile: usize = set.dice().iter().map(|die| die.faces().len()).sum();
    let affordable = (MOST_TERMS / terms_per_pile).checked_sub(1)? as u32;
    Some(wanted.min(affordable).min(DEEPEST))
}

/// The proof at the least of `depths` that has one. The caller has checked the base case up to the
/// last of them.
pub fn prove(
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
