//! The dice game from its definition, in reduced fractions. Slow on purpose: it shares nothing with
//! the fast solver.

use std::collections::HashSet;

use dashu_base::Abs;
use dashu_ratio::RBig;
use itertools::Itertools;

/// Above this face there are too many windows of signs to try them all.
pub const LARGEST_FACE_FOR_ALL_WINDOWS: usize = 20;

pub struct PlainChances {
    dice: Vec<Vec<u32>>,
    /// The chance of the player who finds no counter left.
    finished: RBig,
    /// p(1), p(2), ...
    chances: Vec<RBig>,
}

impl PlainChances {
    /// Needs at least one die, and on every die at least one face, none of them zero.
    pub fn new(dice: Vec<Vec<u32>>, misere: bool) -> Self {
        Self { dice, finished: RBig::from(u8::from(misere)), chances: Vec::new() }
    }

    pub fn largest_face(&self) -> usize {
        self.dice.iter().flatten().max().map_or(0, |&face| face as usize)
    }

    /// The chance that the player to move wins from a pile of `k`.
    pub fn p(&mut self, k: i64) -> RBig {
        self.extend_to(k);
        self.known(k).clone()
    }

    /// The chance of winning from a pile of `k` by rolling this die, then playing well.
    pub fn roll(&mut self, faces: &[u32], k: i64) -> RBig {
        let smallest = faces.iter().min().map_or(0, |&face| i64::from(face));
        self.extend_to(k.saturating_sub(smallest));
        self.known_roll(faces, k)
    }

    /// The positions of every die that attains p(k), for k ≥ 1.
    pub fn best(&mut self, k: i64) -> Vec<usize> {
        let p = self.p(k);
        self.dice.iter().positions(|die| self.known_roll(die, k) == p).collect()
    }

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

    /// Works out the piles up to `k`, for as long as `goes_on`.
    pub fn extend_while(&mut self, k: i64, goes_on: impl Fn() -> bool) {
        for pile in (self.chances.len() as i64 + 1..=k).take_while(|_| goes_on()) {
            let best = self.dice.iter().map(|die| self.known_roll(die, pile)).max();
            self.chances.push(best.expect("a set has a die"));
        }
    }

    fn extend_to(&mut self, k: i64) {
        self.extend_while(k, || true);
    }

    fn known(&self, k: i64) -> &RBig {
        if k > 0 { &self.chances[k as usize - 1] } else { &self.finished }
    }

    fn known_roll(&self, faces: &[u32], k: i64) -> RBig {
        let landings = faces.iter().map(|&face| self.known(k.saturating_sub(face.into())));
        RBig::ONE - landings.fold(RBig::ZERO, |sum, p| sum + p) / RBig::from(faces.len())
    }
}

pub fn signs(window: &[RBig]) -> Vec<i8> {
    window.iter().map(|x| x.cmp(&RBig::ZERO) as i8).collect()
}

/// The largest absolute value.
pub fn magnitude(window: &[RBig]) -> RBig {
    window.iter().map(|x| x.clone().abs()).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(dice: &[&[u32]]) -> PlainChances {
        PlainChances::new(dice.iter().map(|die| die.to_vec()).collect(), false)
    }

    #[test]
    fn small_piles_have_the_chances_worked_out_from_the_rules() {
        let mut normal = game(&[&[1, 2]]);
        let chances = (0..=4).map(|k| normal.p(k).to_string()).collect_vec();
        assert_eq!(chances, ["0", "1", "1/2", "1/4", "5/8"]);
        assert_eq!(normal.roll(&[1, 1, 3], 4).to_string(), "1/2");
        let mut misere = PlainChances::new(vec![vec![1, 2]], true);
        assert_eq!(
            (0..=3).map(|k| misere.p(k).to_string()).collect_vec(),
            ["1", "0", "1/2", "3/4"]
        );
    }

    #[test]
    fn ties_count_as_best() {
        let mut game = game(&[&[1, 2], &[1, 3], &[2, 3]]);
        assert_eq!(
            (1..=13).filter(|&k| game.best(k).contains(&1)).collect_vec(),
            [1, 3, 4, 7, 8, 12, 13]
        );
    }

    #[test]
    fn a_die_can_first_be_strictly_best_at_pile_796() {
        let mut game = game(&[&[2, 3], &[1, 2, 3, 4], &[2, 3, 4, 5]]);
        assert_eq!((1..1000).find(|&k| game.best(k) == [1]), Some(796));
    }

    #[test]
    fn convergence_is_true_false_or_unknown() {
        assert_eq!(game(&[&[1, 2], &[2, 3]]).converges(0..=0), Some(true));
        assert_eq!(game(&[&[1, 3, 5]]).converges(0..=100), Some(false));
        assert_eq!(game(&[&[1, 4], &[2, 5]]).converges(0..=100), Some(false));
        assert_eq!(game(&[&[2, 5], &[4, 7]]).converges(0..=100), None);
    }
}
