//! Proven enclosures of p(x) and p(d, x).
//!
//! For x ≤ 0, p(x) is 0, or 1 in misère play. Otherwise p = Tp, where Tf(x) is the greatest *worth*
//! of a die, and [a,b] is worth 1 less the mean of f from x − b to x − a. The solver builds some f
//! from pieces of polynomials, equal to p for x ≤ 0, and checks that |f − Tf| ≤ r on every step. How
//! it finds the pieces is no part of the proof.
//!
//! **Then |f − p| ≤ r(2x + 2).** Let E(x) be the greatest |f − p| up to x. Neither a mean nor a
//! maximum enlarges an error, E never falls, and no die takes less than [0,1] does, in distribution.
//! So E(x) ≤ r + the mean of E from x − 1 to x. Take the least λ with E(x) ≤ λ(2x + 2) from −1 to
//! some pile. That mean is at most λ(2x + 1), so λ > r would not be the least. A worth is a mean of
//! f, and so has the same bound.
//!
//! **Rounding.** A piece holds the integral of f, so a worth is a difference of two pieces, and
//! its gap to f is a polynomial. A shift rounds 78 products by under one unit each, and enlarges
//! none by over 2^13 in the sum of the coefficients. A gap takes two shifts and the derivative of a
//! third, which makes under 14 · 78 · 2^13 < 2^24 units. The integral jumps by under 12 units from
//! each piece to the next, so by under 2^24 in all. The few other roundings leave the sum below
//! `ROUNDING`, and r is that plus the tolerance. A worth has a slope of at most 1, so rounding x
//! costs one unit.

use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_language::{Eval, Fault, Value};
use gainsay_math::exact::Number;
use gainsay_math::limits::grouped;
use gainsay_math::real::Real;
use gainsay_math::work;
use itertools::Itertools;

use crate::limits;
use crate::polynomial::{DEGREE, FRACTION_BITS, Fixed, ONE, Polynomial};
use crate::set::{DiceSet, Die};
use crate::settings::DIGITS;

const ROUNDING: Fixed = 1 << 26;
/// No shift or gap overflows if a piece's coefficients, but for the constant, are within this. Those
/// of the true integral are at most 1.
const LARGEST_COEFFICIENT: Fixed = 16 * ONE;

/// A chance lies from `low` to `high`.
#[derive(Clone, Copy)]
pub struct Chance {
    pub low: Fixed,
    pub high: Fixed,
}

impl Chance {
    fn sure(wins: bool) -> Chance {
        Chance { low: ONE * Fixed::from(wins), high: ONE * Fixed::from(wins) }
    }

    pub fn value(self, digits: u32) -> Value {
        Real::fixed_point(self.low, self.high, FRACTION_BITS).spelled_to(digits).into()
    }
}

/// A positive pile: `unit` and a further `t`, which is rounded down, and is 1 for a whole pile.
#[derive(Clone, Copy)]
struct Pile {
    unit: i64,
    t: Fixed,
}

/// The integral of f from 0, as a polynomial in the distance from `start`.
#[derive(Clone, Copy)]
struct Piece {
    start: Fixed,
    integral: Polynomial,
}

impl Piece {
    fn onwards_from(&self, t: Fixed) -> Polynomial {
        self.integral.shifted(t - self.start)
    }
}

/// The piles from one whole number to the next.
struct Unit {
    pieces: Vec<Piece>,
    /// Whether p is exactly 1 throughout, or exactly 0.
    sure: Option<bool>,
}

/// It solves unit after unit as far as it is asked, so no answer depends on earlier questions.
pub struct Solver {
    pub set: DiceSet,
    pub is_misere: bool,
    tolerance: Fixed,
    units: Vec<Unit>,
    pieces: usize,
}

impl Solver {
    pub fn new(set: DiceSet, settings: &Settings) -> Solver {
        // An enclosure at the largest pile then takes half of the width that is allowed.
        let shares = 10i128.pow(settings.value(&DIGITS)) * 4 * (2 * Fixed::from(limits::PILE) + 3);
        let is_misere = gainsay_domain::PLAY.of(&settings.rules) == Some("misere");
        Solver { set, is_misere, tolerance: ONE / shares - ROUNDING, units: Vec::new(), pieces: 0 }
    }

    pub fn load(&mut self, set: DiceSet) {
        (self.set, self.pieces) = (set, 0);
        self.units.clear();
    }

    /// p(x).
    pub fn chance(&mut self, x: &Number) -> Eval<Chance> {
        let Some(pile) = self.solve_to(x)? else { return Ok(Chance::sure(self.is_misere)) };
        let worths = self.set.dice().iter().map(|&die| self.worth(die, pile));
        Ok(worths.fold(Chance::sure(false), |best, worth| Chance {
            low: best.low.max(worth.low),
            high: best.high.max(worth.high),
        }))
    }

    /// p(d, x).
    pub fn roll(&mut self, die: Die, x: &Number) -> Eval<Chance> {
        Ok(self.solve_to(x)?.map_or(Chance::sure(!self.is_misere), |pile| self.worth(die, pile)))
    }

    /// `None` if the pile is empty.
    fn solve_to(&mut self, x: &Number) -> Eval<Option<Pile>> {
        if *x <= Number::ZERO {
            return Ok(None);
        }
        if *x > Number::Small(limits::PILE.into()) {
            let (pile, limit) = (x.abridged(), grouped(limits::PILE));
            let cause = format!("the pile {pile} is past the limit of {limit}");
            return Err(Fault::limit(cause).into());
        }
        let x = x.ratio();
        let unit = i64::try_from(x.ceil()).expect("the pile is within its limit") - 1;
        let t = ((&*x - RBig::from(unit)) * RBig::from(ONE)).floor();
        while self.units.len() as i64 <= unit {
            let next = self.next_unit()?;
            self.pieces += next.pieces.len();
            self.units.push(next);
        }
        work::spend(50 * self.set.dice().len())?;
        Ok(Some(Pile { unit, t: t.try_into().expect("it is at most 1") }))
    }

    fn worth(&self, die: Die, Pile { unit, t }: Pile) -> Chance {
        let (first, last) = (unit - i64::from(die.b), unit - i64::from(die.a));
        if let Some(wins) = self.sure_roll(first + i64::from(t == ONE), last) {
            return Chance::sure(wins);
        }
        let mean = (self.integral(last, t) - self.integral(first, t)) / Fixed::from(die.b - die.a);
        let error = (self.tolerance + ROUNDING) * Fixed::from(2 * (unit + 1) + 3);
        Chance { low: (ONE - mean - error).max(0), high: (ONE - mean + error).min(ONE) }
    }

    /// Whether a roll that lands in these units surely wins, or surely loses.
    fn sure_roll(&self, first: i64, last: i64) -> Option<bool> {
        let sure = |unit: i64| match usize::try_from(unit) {
            Ok(unit) => self.units.get(unit)?.sure,
            Err(_) => Some(self.is_misere),
        };
        let other_wins = sure(last)?;
        (first..last).all(|unit| sure(unit) == Some(other_wins)).then_some(!other_wins)
    }

    fn integral(&self, unit: i64, t: Fixed) -> Fixed {
        let (piece, _) = self.piece(unit, t);
        piece.integral.at(t - piece.start)
    }

    /// The piece that holds a point, and where it ends.
    fn piece(&self, unit: i64, t: Fixed) -> (Piece, Fixed) {
        let Ok(unit) = usize::try_from(unit) else {
            let (mut integral, p) = (Polynomial::default(), ONE * Fixed::from(self.is_misere));
            (integral.0[0], integral.0[1]) = (p * Fixed::from(unit), p);
            return (Piece { start: 0, integral }, ONE);
        };
        let pieces = &self.units[unit].pieces;
        let next = pieces.partition_point(|piece| piece.start <= t);
        (pieces[next - 1], pieces.get(next).map_or(ONE, |piece| piece.start))
    }

    /// Keeps each piece for as long as it serves about as well as a new one. So the kink where the
    /// best die changes, which each roll copies and smooths, is in the end forgotten.
    fn next_unit(&self) -> Eval<Unit> {
        let (unit, dice) = (self.units.len() as i64, self.set.dice());
        let is_end = |end: &u32| dice.iter().any(|die| [die.a, die.b].contains(end));
        let ends = (1..=self.set.largest_face()).filter(is_end).collect_vec();
        let mut step = Step {
            dice,
            behind: vec![Polynomial::default(); self.set.largest_face() as usize + 1],
            tolerance: self.tolerance,
        };
        let (mut pieces, mut t) = (Vec::<Piece>::new(), 0);
        while t < ONE {
            work::spend(150 * ends.len() + 300 * dice.len())?;
            let mut room = ONE - t;
            for &end in &ends {
                let (piece, stop) = self.piece(unit - i64::from(end), t);
                step.behind[end as usize] = piece.onwards_from(t);
                room = room.min(stop - t);
            }
            let old = pieces.last().map(|piece| piece.onwards_from(t));
            let mut length = old.map_or(0, |old| step.checked_length(old, room));
            if length < room {
                let new =
                    step.series(old.map_or_else(|| self.integral(unit - 1, ONE), |old| old.0[0]));
                let is_bounded = new.0[1..].iter().all(|term| term.abs() <= LARGEST_COEFFICIENT);
                let longer = if is_bounded { step.checked_length(new, room) } else { 0 };
                if length < longer - longer / 256 {
                    pieces.push(Piece { start: t, integral: new });
                    length = longer;
                }
            }
            if length == 0 || self.pieces + pieces.len() > limits::PIECES {
                let limit = grouped(limits::PIECES);
                let cause = format!("p beyond the pile {unit} is past the limit of {limit} pieces");
                return Err(Fault::limit(cause + "; fewer `digits` need fewer").into());
            }
            t += length;
        }
        pieces.shrink_to_fit();
        let sure = |die: &Die| self.sure_roll(unit - i64::from(die.b), unit - i64::from(die.a));
        let sure = match dice.iter().any(|die| sure(die) == Some(true)) {
            true => Some(true),
            false => dice.iter().all(|die| sure(die) == Some(false)).then_some(false),
        };
        Ok(Unit { pieces, sure })
    }
}

/// What the worths depend on, onwards from one pile.
struct Step<'a> {
    dice: &'a [Die],
    /// The integral of f, so many units back. A die that starts at 0 reads the piece on trial.
    behind: Vec<Polynomial>,
    tolerance: Fixed,
}

impl Step<'_> {
    /// One coefficient of a die's worth.
    fn worth(&self, die: &Die, power: usize) -> Fixed {
        let [near, far] = [die.a, die.b].map(|end| self.behind[end as usize].0[power]);
        ONE * Fixed::from(power == 0) - (near - far) / Fixed::from(die.b - die.a)
    }

    /// The Taylor series of an integral that starts at this value, and follows the leading die.
    fn series(&mut self, value: Fixed) -> Polynomial {
        let mut leaders = self.dice.iter().collect_vec();
        self.behind[0].0[0] = value;
        for power in 0..DEGREE {
            if leaders.len() > 1 {
                leaders = leaders.into_iter().max_set_by_key(|die| self.worth(die, power));
            }
            self.behind[0].0[power + 1] = self.worth(leaders[0], power) / (power as Fixed + 1);
        }
        self.behind[0]
    }

    /// How far no worth is above this integral's f by more than the tolerance, and some worth is not
    /// below it by more.
    fn checked_length(&mut self, integral: Polynomial, room: Fixed) -> Fixed {
        self.behind[0] = integral;
        let f = integral.derivative();
        let (mut unbeaten, mut attained) = (room, 0);
        for die in self.dice {
            let lead = Polynomial::from_fn(|power| self.worth(die, power) - f.0[power]);
            let lag = Polynomial(lead.0.map(|term| -term));
            unbeaten = lead.stays_below(self.tolerance, unbeaten);
            attained = lag.stays_below(self.tolerance, unbeaten).max(attained);
        }
        unbeaten.min(attained)
    }
}
