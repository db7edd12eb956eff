//! Expectiminimax for the dice game under any rules, in reduced fractions.

use dashu_ratio::RBig;
use gainsay_domain::Settings;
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

pub struct PlainTurns {
    dice: Vec<Vec<u32>>,
    rules: PlainRules,
    /// The chances once the mover has taken the last counter.
    ended: Seats,
    /// For the piles 1, 2, ...: the chances once the mover has rolled 0, 1, ... `max_rolls` times.
    piles: Vec<Vec<Seats>>,
}

impl PlainTurns {
    /// Needs at least one die, and on every die at least one face, none of them zero.
    pub fn new(dice: Vec<Vec<u32>>, rules: PlainRules) -> PlainTurns {
        let chance = |seat| RBig::from(u8::from((seat == 0) != rules.is_misere));
        let ended = (0..rules.players).map(chance).collect();
        PlainTurns { dice, rules, ended, piles: Vec::new() }
    }

    /// Works out the piles up to `k`, for as long as `goes_on`. The other methods need that done.
    pub fn extend_while(&mut self, k: i64, goes_on: impl Fn() -> bool) {
        for pile in (self.piles.len() as i64 + 1..=k).take_while(|_| goes_on()) {
            self.piles.push(self.solve(pile));
        }
    }

    /// The chance of the player so many places after the one whose turn starts at a pile of `k`.
    pub fn seat(&self, seat: usize, k: i64) -> RBig {
        // With no counter left, it was the player before who took the last.
        let seat = if k > 0 { seat } else { (seat + 1) % self.rules.players };
        self.chances(k, 0)[seat].clone()
    }

    /// The mover's chance if the turn starts with a roll of this die.
    pub fn roll(&self, faces: &[u32], k: i64) -> RBig {
        self.mean(faces, k, 0, 0)
    }

    /// The positions of every die that attains p(k), for k ≥ 1.
    pub fn best(&self, k: i64) -> Vec<usize> {
        let p = self.seat(0, k);
        self.dice.iter().positions(|die| self.roll(die, k) == p).collect()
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
        let mut ranked = rated.sorted_by(|a, b| b.0.cmp(&a.0));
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
