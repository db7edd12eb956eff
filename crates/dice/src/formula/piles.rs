//! The game in integers. With S the least common multiple of the dice's sides and n the largest
//! face, the *value* of pile k is (2p(k) − 1) S^(k + n).

use dashu_int::IBig;
use itertools::Itertools;

use crate::set::{DiceSet, Die, Play};

pub struct Piles {
    /// For each die, its faces and what the value that many piles back is multiplied by.
    dice: Vec<Vec<(usize, IBig)>>,
    pub scale: IBig,
    pub largest_face: usize,
    /// From pile 1 − n on.
    values: Vec<IBig>,
    /// From pile 1 on.
    best: Vec<Vec<usize>>,
}

impl Piles {
    pub fn new(set: &DiceSet, scale: usize, play: Play) -> Piles {
        let largest_face = set.largest_face() as usize;
        let power = |exponent: usize| IBig::from(scale).pow(exponent);
        let terms = |die: &Die| {
            let term = |(count, &face): (usize, &u32)| {
                (face as usize, -power(face as usize) * count / die.faces().len())
            };
            die.faces().iter().dedup_with_count().map(term).collect()
        };
        let finished = IBig::from(play.final_sign());
        Piles {
            dice: set.dice().iter().map(terms).collect(),
            scale: scale.into(),
            largest_face,
            values: (1..=largest_face).map(|exponent| &finished * power(exponent)).collect(),
            best: Vec::new(),
        }
    }

    pub fn dice(&self) -> usize {
        self.dice.len()
    }

    /// The last pile that is solved.
    pub fn last(&self) -> usize {
        self.best.len()
    }

    pub fn extend(&mut self, last: usize) {
        for pile in self.last() + 1..=last {
            let mut worths = (0..self.dice()).map(|die| self.worth(die, pile)).collect_vec();
            let best = (0..self.dice()).max_set_by_key(|&die| &worths[die]);
            self.values.push(worths.swap_remove(best[0]));
            self.best.push(best);
        }
    }

    pub fn value(&self, pile: usize) -> &IBig {
        &self.values[pile + self.largest_face - 1]
    }

    /// The values that decide the pile after this one.
    pub fn window(&self, pile: usize) -> Vec<IBig> {
        self.values[pile..pile + self.largest_face].to_vec()
    }

    pub fn best(&self, pile: usize) -> &[usize] {
        &self.best[pile - 1]
    }

    /// By how much a die falls short of the best.
    pub fn margin(&self, die: usize, pile: usize) -> IBig {
        self.value(pile) - self.worth(die, pile)
    }

    fn worth(&self, die: usize, pile: usize) -> IBig {
        let own = pile + self.largest_face - 1;
        self.dice[die].iter().map(|(face, weight)| weight * &self.values[own - face]).sum()
    }
}
