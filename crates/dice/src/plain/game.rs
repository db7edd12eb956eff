//! Expectiminimax for the dice game under any rules, in reduced fractions. Slow on purpose: it
//! shares nothing with the fast solver.

use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_domain::plain::Deadline;
use gainsay_math::order::Order;
use itertools::Itertools;

/// As they are read from their spelling.
#[derive(Clone, Copy)]
pub struct PlainRules {
    pub is_misere: bool,
    pub min_rolls: usize,
    pub max_rolls: usize,
    pub blocks: usize,
    pub players: usize,
}

impl PlainRules {
    pub fn of(settings: &Settings) -> PlainRules {
        let number = |name: &str| settings.rules.get(name).and_then(|text| text.parse().ok());
        let min_rolls = number("min_rolls").unwrap_or(1);
        PlainRules {
            is_misere: settings.rules.get("play").is_some_and(|play| play == "misere"),
            min_rolls,
            max_rolls: number("max_rolls").unwrap_or(min_rolls),
            blocks: number("blocks").unwrap_or(0),
            players: number("players").unwrap_or(2),
        }
    }

    /// Whether this is the game that the proofs are about.
    pub fn is_classic(self) -> bool {
        (self.max_rolls, self.blocks, self.players) == (1, 0, 2)
    }
}

/// Each player's chance: the mover's first, then those of the others in the order of play.
type Seats = Vec<RBig>;

pub struct PlainChances {
    pub dice: Vec<Vec<u32>>,
    pub rules: PlainRules,
    /// The chances once the mover has taken the last counter.
    ended: Seats,
    /// For the piles 1, 2, ...: the chances once the mover has rolled 0, 1, ... `max_rolls` times.
    piles: Vec<Vec<Seats>>,
}

impl PlainChances {
    /// Needs at least one die, and on every die at least one face, none of them zero.
    pub fn new(dice: Vec<Vec<u32>>, rules: PlainRules) -> PlainChances {
        let chance = |seat| RBig::from(u8::from((seat == 0) != rules.is_misere));
        let ended = (0..rules.players).map(chance).collect();
        PlainChances { dice, rules, ended, piles: Vec::new() }
    }

    pub fn classic(dice: Vec<Vec<u32>>, is_misere: bool) -> PlainChances {
        let rules = PlainRules { is_misere, min_rolls: 1, max_rolls: 1, blocks: 0, players: 2 };
        PlainChances::new(dice, rules)
    }

    pub fn largest_face(&self) -> usize {
        self.dice.iter().flatten().max().map_or(0, |&face| face as usize)
    }

    /// Works out the piles up to `k`, unless the deadline passes first.
    pub fn extend(&mut self, k: i64, deadline: Deadline) {
        for pile in (self.piles.len() as i64 + 1..=k).take_while(|_| !deadline.has_passed()) {
            self.piles.push(self.solve(pile));
        }
    }

    /// The chance of the player whose turn starts at a pile of `k`.
    pub fn p(&mut self, k: i64) -> RBig {
        self.seat(0, k)
    }

    /// The same for the player so many places later.
    pub fn seat(&mut self, seat: usize, k: i64) -> RBig {
        self.extend(k, Deadline::default());
        // With no counter left, it was the player before who took the last.
        let seat = if k > 0 { seat } else { (seat + 1) % self.rules.players };
        self.chances(k, 0)[seat].clone()
    }

    /// The mover's chance if the turn starts with a roll of this die.
    pub fn roll(&mut self, faces: &[u32], k: i64) -> RBig {
        self.extend(k, Deadline::default());
        self.mean(faces, k, 0, 0)
    }

    /// The positions of every die that attains p(k), for k ≥ 1.
    pub fn best(&mut self, k: i64) -> Vec<usize> {
        let p = self.p(k);
        self.dice.iter().positions(|die| self.mean(die, k, 0, 0) == p).collect()
    }

    fn solve(&self, pile: i64) -> Vec<Seats> {
        let start = self.rolling(pile, 0);
        let mut stopping = start.clone();
        stopping.rotate_right(1);
        let later = (1..=self.rules.max_rolls).map(|rolled| {
            let may_roll = (rolled < self.rules.max_rolls).then(|| self.rolling(pile, rolled));
            let may_stop = (rolled >= self.rules.min_rolls).then(|| stopping.clone());
            let choices = may_roll.into_iter().chain(may_stop);
            choices.max_by(|a, b| a[0].cmp(&b[0])).expect("min_rolls is at most max_rolls")
        });
        [start].into_iter().chain(later).collect()
    }

    /// The chances if the mover, who has rolled so many times, rolls once more.
    fn rolling(&self, pile: i64, rolled: usize) -> Seats {
        let rated = self.dice.iter().map(|die| (self.mean(die, pile, rolled, 0), die));
        // The sort is stable, so among equals the first die of the set leads.
        let mut ranked = rated.ordered_by(|a, b| b.0.cmp(&a.0));
        let forbidden = self.rules.blocks.min(self.dice.len() - 1);
        let (own, die) = ranked.nth(forbidden).expect("a die is left");
        let others = (1..self.rules.players).map(|seat| self.mean(die, pile, rolled, seat));
        [own].into_iter().chain(others).collect()
    }

    fn mean(&self, faces: &[u32], pile: i64, rolled: usize, seat: usize) -> RBig {
        let landing =
            |&face: &u32| &self.chances(pile.saturating_sub(face.into()), rolled + 1)[seat];
        faces.iter().map(landing).fold(RBig::ZERO, |sum, p| sum + p) / RBig::from(faces.len())
    }

    fn chances(&self, pile: i64, rolled: usize) -> &Seats {
        if pile > 0 { &self.piles[pile as usize - 1][rolled] } else { &self.ended }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(dice: &[&[u32]]) -> PlainChances {
        PlainChances::classic(dice.iter().map(|die| die.to_vec()).collect(), false)
    }

    #[test]
    fn small_piles_have_the_chances_worked_out_from_the_rules() {
        let mut normal = game(&[&[1, 2]]);
        let chances = (0..=4).map(|k| normal.p(k).to_string()).collect_vec();
        assert_eq!(chances, ["0", "1", "1/2", "1/4", "5/8"]);
        assert_eq!(normal.roll(&[1, 1, 3], 4).to_string(), "1/2");
        let mut misere = PlainChances::classic(vec![vec![1, 2]], true);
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
