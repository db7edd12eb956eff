//! The chances in a part of a game with loops, enclosed from below and from above.
//!
//! Each member has a lower bound on the mover's chance to win, and one on the chance to lose. They
//! start at 0, and rise by the rules of play, rounded down, until none changes. A higher bound never
//! lowers another, so they end at the least fixed point in whatever order they are raised.

use std::cmp::Reverse;

use gainsay_language::{Eval, Fault};
use gainsay_math::exact::Number;
use gainsay_math::limits::grouped;
use gainsay_math::work;
use itertools::Itertools;
use smallvec::SmallVec;

use super::keys::Keys;
use super::part::{Link, Part};
use crate::file::rules::named;
use crate::file::spelling::key;

/// Of the fraction, in a fixed-point number.
pub const BITS: usize = 60;
pub const ONE: u64 = 1 << BITS;
/// The rounds of one part, and the results that they look at in all.
const MOST_ROUNDS: u64 = 1_000_000;
const MOST_STEPS: u64 = 10_000_000_000;

/// The mover's least chances to win and to lose.
pub type Bounds = [u64; 2];

struct Term {
    /// The chance of this result, rounded down.
    share: u64,
    /// The place of the bound on the chance that the mover wins after it. The other is its neighbour.
    slot: usize,
}

pub fn of(part: &Part, keys: &Keys, solved: impl Fn(u32) -> Bounds) -> Eval<Vec<Bounds>> {
    if part.is_won_at_once(0) {
        return Ok(vec![[ONE, 0]]);
    }
    let position = |member: usize| keys.position(part.members[member].key);
    // In this order, no error depends on where the walk came into the part.
    let mut sorted = (0..part.members.len()).collect_vec();
    sorted.sort_by_cached_key(|&member| Reverse(key(0, &position(member))));
    let order = ending_order(part, &sorted).map_err(|member| {
        let from = named(&position(member));
        format!("play need not end: from {from}, the players can keep it going for ever")
    })?;

    // The bounds of the positions outside follow those of the members.
    let mut bounds = vec![[0; 2]; order.len()];
    let mut terms = |results: std::ops::Range<usize>| -> Eval<Vec<Term>> {
        let total =
            part.weights[results.clone()].iter().try_fold(Number::ZERO, |a, b| a.plus(b))?;
        let term = |result: usize| {
            let place = match part.links[result] {
                Link::Inside(member) => member as usize,
                Link::Solved(code) => {
                    bounds.push(solved(code));
                    bounds.len() - 1
                }
            };
            let share =
                part.weights[result].times(&Number::Small(ONE as i64))?.floor_over(&total)?;
            let slot = 2 * place + usize::from(!part.moves_again(result));
            Ok(Term { share: share.clamped()? as u64, slot })
        };
        results.map(term).collect()
    };
    let moves = order.iter().map(|&member| part.moves(member).map(&mut terms).collect());
    let moves: Vec<Vec<Vec<Term>>> = moves.collect::<Eval<_>>()?;

    let steps = moves.iter().flatten().map(Vec::len).sum::<usize>().max(1);
    let rounds = MOST_ROUNDS.min(MOST_STEPS / steps as u64);
    for _ in 0..rounds {
        work::spend(steps)?;
        let mut has_risen = false;
        for (&member, moves) in order.iter().zip(&moves) {
            let chances = moves.iter().map(|terms| of_move(terms, bounds.as_flattened()));
            let best = chances.fold([0, ONE], |a, b| [a[0].max(b[0]), a[1].min(b[1])]);
            has_risen |= std::mem::replace(&mut bounds[member], best) != best;
        }
        if !has_risen {
            bounds.truncate(order.len());
            return Ok(bounds);
        }
    }
    let (from, rounds) = (named(&position(sorted[sorted.len() - 1])), grouped(rounds));
    let message = format!("play from {from} ends so slowly that its chances take more than");
    Err(Fault::limit(format!("{message} the limit of {rounds} rounds to settle")).into())
}

#[inline(always)]
fn of_move(terms: &[Term], bounds: &[u64]) -> Bounds {
    let (mut sums, mut least) = ([0; 2], [ONE; 2]);
    for &Term { share, slot } in terms {
        for side in 0..2 {
            sums[side] += u128::from(share) * u128::from(bounds[slot ^ side]);
            least[side] = least[side].min(bounds[slot ^ side]);
        }
    }
    // A mean is never below the least, which keeps a sure win exact.
    [least[0].max((sums[0] >> BITS) as u64), least[1].max((sums[1] >> BITS) as u64)]
}

/// The members in an order in which each move has a result that is earlier or outside, which is how
/// chances spread. Then play ends with probability 1. If there is no such order, each member that is
/// left has a move that stays among those, and `Err` is the last of them.
fn ending_order(part: &Part, members: &[usize]) -> Result<Vec<usize>, usize> {
    // The moves that may stay, how many each member has, and those that may lead to it.
    let (mut stays, mut staying) = (Vec::new(), vec![0; members.len()]);
    let mut sources = vec![SmallVec::<[[u32; 2]; 6]>::new(); members.len()];
    for &member in members {
        for links in part.moves(member).map(|results| &part.links[results]) {
            if links.iter().any(|link| matches!(link, Link::Solved(_))) {
                continue;
            }
            for link in links {
                if let Link::Inside(next) = *link {
                    sources[next as usize].push([member as u32, stays.len() as u32]);
                }
            }
            stays.push(true);
            staying[member] += 1;
        }
    }
    let mut order = members.iter().copied().filter(|&member| staying[member] == 0).collect_vec();
    for place in 0..members.len() {
        let Some(&next) = order.get(place) else { break };
        for [member, own] in sources[next].iter().map(|source| source.map(|at| at as usize)) {
            if std::mem::take(&mut stays[own]) {
                staying[member] -= 1;
                order.extend((staying[member] == 0).then_some(member));
            }
        }
    }
    members.iter().rfind(|&&member| staying[member] > 0).map_or(Ok(order), |&member| Err(member))
}
