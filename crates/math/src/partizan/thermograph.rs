//! Thermographs from temperature 0 upward, for the mean and the temperature.
//!
//! A wall gives the stop of the game, cooled by `t`, when one player starts. It is counted in that
//! player's favour, so that the same code serves both.

use itertools::Itertools;

use super::{Game, LEFT, RIGHT, Shape, Side};
use crate::exact::Number;
use crate::fault::Eval;

pub struct Thermograph {
    walls: [Wall; 2],
    pub temperature: Number,
    pub mean: Number,
}

/// Pieces in order, of which the first starts at 0 and the last has no end.
type Wall = Vec<Piece>;

/// The line `base + slope * t`, from `t = start` on.
#[derive(Clone)]
struct Piece {
    start: Number,
    base: Number,
    slope: i64,
}

impl Piece {
    fn at(&self, t: &Number) -> Eval<Number> {
        Ok(self.base.plus(&t.times(&Number::Small(self.slope))?)?)
    }

    fn starting_at(&self, start: &Number) -> Piece {
        Piece { start: start.clone(), ..self.clone() }
    }
}

impl Game {
    pub(super) fn thermograph(&self) -> Eval<&Thermograph> {
        if let Some(known) = self.0.thermograph.get() {
            return Ok(known);
        }
        let thermograph = match &self.0.shape {
            Shape::Closed(closed) => with_mast([vec![], vec![]], Number::ZERO, &closed.number),
            Shape::Braced(options) => {
                for option in options.iter().flat_map(|side| side.iter()) {
                    option.thermograph()?;
                }
                let of = |side: Side| scaffold(&options[side], side);
                from_scaffolds([of(LEFT)?, of(RIGHT)?])?
            }
        };
        Ok(self.0.thermograph.get_or_init(|| thermograph))
    }
}

/// The best that a player gets by moving, less the tax `t`.
fn scaffold(options: &[Game], side: Side) -> Eval<Wall> {
    let mut best = Wall::new();
    for option in options {
        let taxed = option.thermograph()?.walls[1 - side].iter().map(|piece| Piece {
            start: piece.start.clone(),
            base: piece.base.negated(),
            slope: -piece.slope - 1,
        });
        best = if best.is_empty() { taxed.collect() } else { greater(&best, &taxed.collect())? };
    }
    Ok(best)
}

/// The stretches on which both walls are straight: the start, the end and the two pieces.
fn stretches<'w>(
    one: &'w Wall,
    other: &'w Wall,
) -> impl Iterator<Item = (&'w Number, Option<&'w Number>, [&'w Piece; 2])> {
    let starts = |wall: &'w Wall| wall.iter().map(|piece| &piece.start);
    let corners = starts(one).merge(starts(other)).dedup().collect_vec();
    (0..corners.len()).map(move |place| {
        let start = corners[place];
        let piece = |wall: &'w Wall| &wall[wall.partition_point(|piece| piece.start <= *start) - 1];
        (start, corners.get(place + 1).copied(), [piece(one), piece(other)])
    })
}

fn greater(one: &Wall, other: &Wall) -> Eval<Wall> {
    let mut wall = Wall::new();
    for (start, end, [mut upper, mut lower]) in stretches(one, other) {
        if (upper.at(start)?, upper.slope) < (lower.at(start)?, lower.slope) {
            std::mem::swap(&mut upper, &mut lower);
        }
        wall.push(upper.starting_at(start));
        if lower.slope > upper.slope {
            // The slopes are 0 and -1.
            let crossing = upper.base.minus(&lower.base)?;
            if end.is_none_or(|end| crossing < *end) {
                wall.push(lower.starting_at(&crossing));
            }
        }
    }
    wall.dedup_by_key(|piece| piece.slope);
    Ok(wall)
}

/// The game freezes where the scaffolds first meet.
fn from_scaffolds(scaffolds: [Wall; 2]) -> Eval<Box<Thermograph>> {
    let mut meeting = None;
    for (start, end, [left, right]) in stretches(&scaffolds[LEFT], &scaffolds[RIGHT]) {
        let gap = left.base.plus(&right.base)?;
        let t = match -(left.slope + right.slope) {
            0 if gap == Number::ZERO => start.clone(),
            0 => continue,
            closing => gap.over(&Number::Small(closing))?,
        };
        if end.is_none_or(|end| t <= *end) {
            meeting = Some((left.at(&t)?, t));
            break;
        }
    }
    let (mean, temperature) = meeting.expect("the last pieces slope towards each other");
    Ok(with_mast(scaffolds, temperature, &mean))
}

fn with_mast(mut walls: [Wall; 2], temperature: Number, mean: &Number) -> Box<Thermograph> {
    for (wall, base) in walls.iter_mut().zip([mean.clone(), mean.negated()]) {
        wall.retain(|piece| piece.start < temperature);
        wall.push(Piece { start: temperature.clone(), base, slope: 0 });
    }
    Box::new(Thermograph { walls, temperature, mean: mean.clone() })
}
