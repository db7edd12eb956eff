//! The mover's chances in a game of chance. A position's code is a place in one of these lists.

use std::sync::Mutex;

use gainsay_domain::locked;
use gainsay_language::Eval;
use gainsay_math::exact::Number;
use gainsay_math::real::Real;
use gainsay_math::work;

use super::enclosures::{self, BITS, Bounds, ONE};
use super::keys::Keys;
use super::part::{Link, Part};
use crate::file::budget::Lease;

/// Beside its digits.
const BYTES_OF_A_FRACTION: usize = 128;

#[derive(Default)]
pub struct Chances(Mutex<Lists>);

/// A game with loops has only the second.
#[derive(Default)]
struct Lists {
    exact: Vec<Number>,
    enclosed: Vec<Bounds>,
    bytes: usize,
    lease: Lease,
}

impl Lists {
    fn make_room(&mut self, bytes: usize) -> Eval<()> {
        self.lease.set(self.bytes + bytes).map(|()| self.bytes += bytes)
    }
}

impl Chances {
    /// It is one point unless the game has loops.
    pub fn of(&self, code: u32) -> Real {
        let lists = locked(&self.0);
        match lists.enclosed.get(code as usize) {
            Some(&[wins, loses]) => Real::fixed_point(wins, ONE - loses, BITS),
            None => lists.exact[code as usize].clone().into(),
        }
    }

    /// The code of a part that is one position, which does not lead to itself.
    pub fn solve(&self, part: &Part) -> Eval<u32> {
        let mut best = Number::Small(part.is_won_at_once(0).into());
        for results in part.moves(0) {
            best = best.max(mean(results.map(|result| {
                let Link::Solved(code) = part.links[result] else { unreachable!("no play loops") };
                let next = locked(&self.0).exact[code as usize].clone();
                (&part.weights[result], next, part.moves_again(result))
            }))?);
        }
        let mut lists = locked(&self.0);
        lists.make_room(BYTES_OF_A_FRACTION + best.stored_bits() / 8)?;
        lists.exact.push(best);
        Ok(lists.exact.len() as u32 - 1)
    }

    /// The codes of the members of any part.
    pub fn enclose(&self, part: &Part, keys: &Keys) -> Eval<Vec<u32>> {
        let bounds = enclosures::of(part, keys, |code| locked(&self.0).enclosed[code as usize])?;
        let mut lists = locked(&self.0);
        lists.make_room(2 * size_of_val(&bounds[..]))?;
        let first = lists.enclosed.len() as u32;
        lists.enclosed.extend(bounds);
        Ok((first..lists.enclosed.len() as u32).collect())
    }
}

/// The chance of whoever makes a move. Each result is a weight, the chance of whoever moves next,
/// and whether that is the same player.
pub fn mean<'a>(results: impl Iterator<Item = (&'a Number, Number, bool)>) -> Eval<Number> {
    let (mut sum, mut total) = (Number::ZERO, Number::ZERO);
    for (weight, next, again) in results {
        let words = (next.stored_bits() + weight.stored_bits()) / 64;
        work::spend(50 + 30 * words + words * words / 4)?;
        let own = if again { next } else { Number::ONE.minus(&next)? };
        (sum, total) = (sum.plus(&weight.times(&own)?)?, total.plus(weight)?);
    }
    Ok(sum.over(&total)?)
}
