//! The rules of convergence from their definition, for the classic game.

use std::collections::HashSet;

use dashu_base::Abs;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::game::PlainChances;

/// Above this face there are too many windows of signs to try them all.
pub const LARGEST_FACE_FOR_ALL_WINDOWS: usize = 20;

impl PlainChances {
    /// p − 1/2 at the piles `k`, `k − 1`, ..., as many as the largest face.
    pub fn window(&mut self, k: i64) -> Vec<RBig> {
        let half = RBig::ONE / RBig::from(2);
        (0..self.largest_face() as i64).map(|back| self.p(k - back) - &half).collect()
    }

    /// Whether p(k) tends to 1/2, if the sign rules can tell by the last of `piles`, which count up
    /// from 0.
    pub fn converges(&mut self, piles: impl Iterator<Item = i64>) -> Option<bool> {
        if self.largest_face() <= LARGEST_FACE_FOR_ALL_WINDOWS && self.signs_always_die() {
            return Some(true);
        }
        let mut shapes = HashSet::new();
        for k in piles {
            let window = self.window(k);
            if self.sign_cycle(&signs(&window)) != [0] {
                return Some(false);
            }
            let scale = magnitude(&window);
            // A repeat that had not shrunk would have signs that survive.
            if scale.is_zero() || !shapes.insert(window.iter().map(|x| x / &scale).collect_vec()) {
                return Some(true);
            }
        }
        None
    }

    /// Whether the sign automaton goes blank from every window. Takes 2^(largest face) runs.
    pub fn signs_always_die(&self) -> bool {
        let mut doomed = HashSet::from([vec![0; self.largest_face()]]);
        let mut windows = (0..self.largest_face()).map(|_| [1, -1]).multi_cartesian_product();
        windows.all(|mut window| {
            let mut path = HashSet::new();
            while !doomed.contains(&window) {
                if !path.insert(window.clone()) {
                    return false;
                }
                self.advance(&mut window);
            }
            // Only the short cut matters, so the memory is kept small.
            if doomed.len() < 1 << 16 {
                doomed.extend(path);
            }
            true
        })
    }

    /// One shortest period, oldest first, of the signs that these (newest first) force in the end;
    /// `[0]` if they die.
    pub fn sign_cycle(&self, signs: &[i8]) -> Vec<i8> {
        let mut window = signs.to_vec();
        let mut seen = HashSet::new();
        while seen.insert(window.clone()) {
            self.advance(&mut window);
        }
        let start = window.clone();
        let mut cycle = Vec::new();
        while cycle.is_empty() || window != start {
            self.advance(&mut window);
            cycle.push(window[0]);
        }
        cycle
    }

    /// Moves a window of sure wins (1), sure losses (−1) and blanks on by one pile.
    fn advance(&self, window: &mut [i8]) {
        let lands_on =
            |die: &[u32], sign| die.iter().all(|&face| window[face as usize - 1] == sign);
        let wins = self.dice.iter().any(|die| lands_on(die, -1));
        let loses = self.dice.iter().all(|die| lands_on(die, 1));
        window.rotate_right(1);
        window[0] = i8::from(wins) - i8::from(loses);
    }
}

pub fn signs(window: &[RBig]) -> Vec<i8> {
    window.iter().map(|x| x.cmp(&RBig::ZERO) as i8).collect()
}

/// The largest absolute value.
pub fn magnitude(window: &[RBig]) -> RBig {
    window.iter().map(|x| x.clone().abs()).max().unwrap_or_default()
}
