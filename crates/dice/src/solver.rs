//! The stochastic subtraction game (Sietsema 2022): pick a die, roll it, and take that many
//! counters.
//!
//! With x(k) = p(k) - 1/2, the recurrence is x(k) = max over dice of -mean(x(k - face)). It is
//! homogeneous, so the solver works in integers over a common denominator and never needs a gcd.

mod chance;
mod chances;
mod family;
mod orbit;
mod rack;
mod variant;
mod window;

use dashu_ratio::RBig;
use gainsay_math::exact::Number;

use super::set::{DiceSet, Die};
use super::variants::Variant;

pub use chance::Chance;
pub use family::{Family, Fork, indices};
pub use orbit::Orbit;
pub use rack::Rack;
pub use window::Window;

/// One dice set, solved as far as it is asked.
pub struct Game {
    pub rack: Rack,
    pub orbit: Orbit,
}

impl Game {
    pub fn new(set: &DiceSet, rules: impl Into<Variant>) -> Game {
        let rack: Rack = set.dice().iter().map(Die::faces).collect();
        Game { orbit: Orbit::new(&rack, rules.into()), rack }
    }

    /// The mover's chance to win with `pile` counters.
    pub fn p(&mut self, pile: i64) -> RBig {
        self.seat(0, pile)
    }

    /// The same if `die` is rolled first.
    pub fn roll(&mut self, die: &Die, pile: i64) -> RBig {
        self.orbit.extend(&self.rack, pile.max(0) as usize);
        let total = die.faces().iter().rev().fold(RBig::ZERO, |total, &face| {
            let loss: Number = self.orbit.loss_after_roll(&self.rack, pile - i64::from(face));
            total + &*loss.ratio()
        });
        RBig::ONE - total / RBig::from(die.faces().len())
    }

    /// The chance of the player so many places after the mover, fewer than there are players.
    pub fn seat(&mut self, seat: usize, pile: i64) -> RBig {
        self.orbit.extend(&self.rack, pile.max(0) as usize);
        self.orbit.seat::<Number>(&self.rack, seat, pile).ratio().into_owned()
    }

    /// The places in the set of the dice that attain p(`pile`), for a pile of at least 1.
    pub fn best(&mut self, pile: usize) -> &[u32] {
        self.orbit.extend(&self.rack, pile);
        self.orbit.best(pile)
    }
}
