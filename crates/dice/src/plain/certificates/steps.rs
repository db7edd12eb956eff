//! What a counterexample to each kind of step would be, from the rules. Variable j is p(k − j) −
//! 1/2.

use std::collections::HashSet;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::formula::Relation::{Above, AtLeast, Equal};
use super::formula::{Formula, Linear};
use crate::plain::game::PlainChances;

pub struct Cone {
    pub facets: Vec<Vec<RBig>>,
    pub next: Vec<usize>,
}

impl Cone {
    /// The window whose newest pile is k − `back` is inside.
    fn holds(&self, back: usize) -> Formula {
        Formula::all(self.facets.iter().map(|facet| {
            let terms = facet.iter().enumerate().map(|(i, a)| Linear::variable(back + i).times(a));
            Linear::sum(terms.collect()).versus(AtLeast, &Linear::default())
        }))
    }
}

/// The other dice attain the best at the `depth` piles below k, and yet `die` beats them at k.
pub fn induction(dice: &[Vec<u32>], die: usize, depth: usize) -> Formula {
    let others = without(dice, die);
    let idle = (1..=depth).map(|back| best_of(dice, &others, back));
    Formula::all(idle.chain([strictly_best(dice, die)]))
}

/// For each cone: the window below k is in it, and is `forbidden` or steps into none of the cone's
/// next.
pub fn invariant(dice: &[Vec<u32>], cones: &[Cone], forbidden: &Formula) -> Vec<Formula> {
    let fails_in = |cone: &Cone| {
        let leaves = Formula::any(cone.next.iter().map(|&next| cones[next].holds(0))).negated();
        let fails = Formula::any([forbidden.clone(), leaves]);
        Formula::all([cone.holds(1), best_of(dice, dice, 0), fails])
    };
    cones.iter().map(fails_in).collect()
}

/// At pile k.
pub fn strictly_best(dice: &[Vec<u32>], die: usize) -> Formula {
    let own = worth(&dice[die], 0);
    Formula::all(without(dice, die).iter().map(|rival| own.versus(Above, &worth(rival, 0))))
}

/// The window below k lies within ±1, and is at ±1 wherever some stretch of a surviving sign cycle
/// is.
pub fn in_a_lasting_pattern(game: &PlainChances) -> Formula {
    let width = game.largest_face();
    let starts = (0..width).map(|_| [-1, 0, 1]).multi_cartesian_product();
    let cycles = starts.map(|start| game.sign_cycle(&start)).filter(|cycle| *cycle != [0]);
    let cycles: HashSet<Vec<i8>> = cycles.collect();
    let (least, most) = (Linear::constant(-1), Linear::constant(1));
    let at_sign = |(x, &sign): (Linear, &i8)| match sign {
        0 => Formula::all([x.versus(AtLeast, &least), most.versus(AtLeast, &x)]),
        _ => x.versus(Equal, &Linear::constant(sign)),
    };
    let stretch = |cycle: &[i8], offset: usize| {
        let newest_first = cycle.iter().rev().cycle().skip(offset);
        Formula::all((1..=width).map(Linear::variable).zip(newest_first).map(at_sign))
    };
    Formula::any(cycles.iter().flat_map(|cycle| (0..cycle.len()).map(|at| stretch(cycle, at))))
}

/// At pile k − `back`, x is at least the worth of each of `dice` and equals that of one of
/// `attaining`.
fn best_of(dice: &[Vec<u32>], attaining: &[Vec<u32>], back: usize) -> Formula {
    let x = Linear::variable(back);
    let bounds = Formula::all(dice.iter().map(|die| x.versus(AtLeast, &worth(die, back))));
    let attained = Formula::any(attaining.iter().map(|die| x.versus(Equal, &worth(die, back))));
    Formula::all([bounds, attained])
}

/// Minus the mean of x over the piles that `die` can leave from k − `back`.
fn worth(die: &[u32], back: usize) -> Linear {
    let landings = die.iter().map(|&face| Linear::variable(back + face as usize));
    Linear::sum(landings.collect()).times(&(RBig::NEG_ONE / RBig::from(die.len())))
}

fn without(dice: &[Vec<u32>], die: usize) -> Vec<Vec<u32>> {
    [&dice[..die], &dice[die + 1..]].concat()
}
