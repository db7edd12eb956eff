//! Continuous dice on a grid, for `gainsay verify` and the property tests.
//!
//! A die's worth has the slope (p(x − b) − p(x − a))/(b − a), which is at most 1. So is that of p,
//! away from its jump at 0. Within a cell of width h, a worth thus has a second derivative of at most
//! 2, and is within h²/4 of its chord. The mean of p there is at least that of any worth, and at most
//! h²/4 above its own chord's.

use std::ops::RangeInclusive;

use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_domain::plain::{Deadline, PlainGame, numbers, range};
use gainsay_language::{Eval, Value, Word};
use gainsay_math::exact::Number;
use gainsay_math::real::Real;
use itertools::Itertools;

use crate::limits;

const BITS: usize = 36;
const ONE: i64 = 1 << BITS;

/// A lower and an upper bound, in parts of `ONE`.
type Bounds = [i64; 2];
type Die = [u32; 2];

fn greatest(all: impl Iterator<Item = Bounds>) -> Bounds {
    all.fold([0, 0], |best, one| [best[0].max(one[0]), best[1].max(one[1])])
}

struct Grid {
    /// In each unit of the pile.
    cells: i64,
    /// p of an empty pile.
    empty: i64,
    /// For each point of the grid, the sum of the means of p over the cells before it.
    sums: Vec<Bounds>,
}

impl Grid {
    fn worth(&self, die: Die, point: i64) -> Bounds {
        let sum = |back: u32, side: usize| match point - i64::from(back) * self.cells {
            point @ ..0 => point * self.empty,
            point => self.sums[point as usize][side],
        };
        let total = |side: usize| sum(die[0], side) - sum(die[1], side);
        let cells = i64::from(die[1] - die[0]) * self.cells;
        [ONE - (total(1) + cells - 1) / cells, ONE - total(0) / cells]
    }

    /// A function that is sure to be 1, or 0, at both ends of a cell is so throughout.
    fn off_chord(&self, [low, high]: Bounds) -> Bounds {
        let bend = ONE / (4 * self.cells * self.cells);
        let low = if low == ONE { low } else { (low - bend).max(0) };
        [low, if high == 0 { high } else { (high + bend).min(ONE) }]
    }

    fn extend(&mut self, dice: &[Die], last: i64, deadline: Deadline) -> Eval<()> {
        for point in self.sums.len() as i64..=last {
            if point % self.cells == 0 {
                deadline.check()?;
            }
            let before = dice.iter().map(|&die| self.worth(die, point - 1)).collect_vec();
            let (left, sum) = (greatest(before.iter().copied()), self.sums[point as usize - 1]);
            // A die that starts at 0 reads this very cell, for which the slope of p must do at first.
            let rise = ONE / self.cells;
            self.sums.push([sum[0] + (left[0] - rise).max(0), sum[1] + (left[1] + rise).min(ONE)]);
            let after = dice.iter().map(|&die| self.worth(die, point));
            let [low, right] =
                greatest(after.zip(before).map(|(after, before)| [after[0] + before[0], after[1]]));
            let mean = self.off_chord([low / 2, (left[1] + right + 1) / 2]);
            self.sums[point as usize] = [sum[0] + mean[0], sum[1] + mean[1]];
        }
        Ok(())
    }
}

pub struct PlainIntervals {
    faces: RangeInclusive<u32>,
    counts: RangeInclusive<u32>,
    horizon: u32,
    is_misere: bool,
    dice: Vec<Die>,
    /// For small piles and for large ones.
    grids: [Option<Grid>; 2],
}

impl PlainIntervals {
    pub fn new(settings: &Settings) -> PlainIntervals {
        PlainIntervals {
            faces: range(settings, "face", 1..=limits::FACE),
            counts: range(settings, "dice", 1..=limits::DICE),
            horizon: settings.bounds.get("horizon").copied().unwrap_or(10),
            is_misere: settings.rules.contains_key("play"),
            dice: Vec::new(),
            grids: [None, None],
        }
    }

    /// The greatest worth of some dice at a positive pile.
    fn best_of(&mut self, rolled: &[Die], x: &Number, deadline: Deadline) -> Eval<Bounds> {
        if *x > Number::Small(limits::PILE.into()) {
            return Err("the pile is past its limit".into());
        }
        // A coarser grid for large piles keeps the memory within 100 MB.
        let (which, cells) = if *x <= Number::Small(500) { (0, 4096) } else { (1, 512) };
        let empty = ONE * i64::from(self.is_misere);
        let grid = self.grids[which].get_or_insert(Grid { cells, empty, sums: vec![[0, 0]] });
        let place = &*x.ratio() * RBig::from(cells);
        let whole = |number| i64::try_from(number).expect("it is within the grid");
        let (before, after) = (whole(place.floor()), whole(place.ceil()));
        grid.extend(&self.dice, after, deadline)?;
        let worth = |&die: &Die| {
            let (left, right) = (grid.worth(die, before), grid.worth(die, after));
            let chord = |side: usize| {
                RBig::from(left[side]) + place.fract() * RBig::from(right[side] - left[side])
            };
            grid.off_chord([whole(chord(0).floor()), whole(chord(1).ceil())])
        };
        Ok(greatest(rolled.iter().map(worth)))
    }
}

fn read(object: &str) -> Vec<Die> {
    let ends = object.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
    ends.tuples().map(|(a, b)| [a, b]).collect()
}

fn largest(dice: &[Die]) -> u32 {
    dice.iter().map(|die| die[1]).max().unwrap_or(0)
}

impl PlainGame for PlainIntervals {
    fn is_within_bounds(&self, object: &str) -> bool {
        let dice = read(object);
        self.faces.contains(&largest(&dice)) && self.counts.contains(&(dice.len() as u32))
    }

    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>> {
        let pairs = (0..=size).cartesian_product(0..=size);
        let dice = pairs.filter(|(a, b)| a < b).map(|(a, b)| [a, b]);
        let spell = |set: Vec<Die>| set.iter().map(|[a, b]| format!("[{a},{b}]")).join(",");
        let counts = self.counts.clone().filter(|_| self.faces.contains(&size));
        counts
            .flat_map(|count| dice.clone().combinations(count as usize))
            .filter(|set| largest(set) == size)
            .take(most.saturating_add(1))
            .map(|set| vec![format!("{{{}}}", spell(set))])
            .collect()
    }

    fn load(&mut self, object: &str) -> Result<Value, String> {
        self.dice = read(object);
        self.grids = [None, None];
        Ok(Value::sequence(self.dice.iter().map(|die| Value::integers(die))))
    }

    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value> {
        let (rolled, x, wins_if_empty) = match (word.name, arguments) {
            ("largest_face" | "size", _) => return Ok(Value::integer(largest(&self.dice))),
            ("horizon", _) => return Ok(Value::integer(self.horizon)),
            ("piles", _) => return Ok(Value::sequence((1..=self.horizon).map(Value::integer))),
            ("play", _) => {
                return Ok(Value::text(if self.is_misere { "misere" } else { "normal" }));
            }
            ("p", [x]) => (self.dice.clone(), x.number()?, self.is_misere),
            ("p", [die, x]) => match numbers(die, 0..=limits::FACE)?[..] {
                [a, b] if a < b => (vec![[a, b]], x.number()?, !self.is_misere),
                _ => return Err("that is no interval".into()),
            },
            (name, _) => return Err(format!("`{name}` has no plain value").into()),
        };
        let [low, high] = match *x > Number::ZERO {
            true => self.best_of(&rolled, x, deadline)?,
            false => [ONE * i64::from(wins_if_empty); 2],
        };
        Ok(Real::fixed_point(low, high, BITS).into())
    }
}
