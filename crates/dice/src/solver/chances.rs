//! Values of p, replayed on demand from the dice that were best.
//!
//! Most claims read only which dice are best, and keeping every value to the largest horizon would
//! take gigabytes.

use std::sync::LazyLock;

use dashu_int::UBig;
use gainsay_math::exact::{Interval, Number, Unreduced};

use super::window::Window;
use crate::limits;
use crate::set::Play;

/// Values up to this pile are kept once computed.
const REMEMBERED_PILES: usize = 10_000;
/// A replay can start again from every so many piles.
const CHECKPOINT_PILES: usize = 256;

/// The faces that were rolled at each pile.
type Rolled<'a, 'b> = &'a dyn Fn(usize) -> &'b [u32];

#[derive(Clone, Debug)]
struct Replay {
    pile: usize,
    window: Window,
    /// Half of the window's denominator.
    scale: UBig,
}

#[derive(Clone, Debug, Default)]
pub struct Chances {
    largest_face: usize,
    play: Play,
    reduced: Vec<Option<Number>>,
    unreduced: Vec<Option<Unreduced>>,
    /// Entry `i` holds 1 over the window's denominator at pile `i + 1`.
    units: Vec<Interval>,
    replay: Option<Box<Replay>>,
    /// Entry `i` is the replay at pile `(i + 1) * CHECKPOINT_PILES`.
    checkpoints: Vec<Replay>,
}

impl Chances {
    pub fn restart(&mut self, largest_face: usize, play: Play) {
        (self.largest_face, self.play) = (largest_face, play);
        self.reduced.clear();
        self.unreduced.clear();
        self.units.clear();
        self.replay = None;
        self.checkpoints.clear();
    }

    /// One over the window's denominator at a pile.
    #[inline]
    pub fn unit<'a>(
        &mut self,
        pile: usize,
        rolled: impl Fn(usize) -> &'a [u32],
    ) -> Option<Interval> {
        static SHARES: LazyLock<Vec<Option<Interval>>> = LazyLock::new(|| {
            (0..=limits::SIDES).map(|sides| Interval::point(sides as i64).reciprocal()).collect()
        });
        while self.units.len() < pile {
            let last = self.units.last().copied().or(SHARES[2])?;
            self.units.push(last * SHARES[rolled(self.units.len() + 1).len()]?);
        }
        Some(self.units[pile - 1])
    }

    pub fn reduced(&mut self, pile: usize, rolled: Rolled) -> Number {
        recalled(&self.reduced, pile).unwrap_or_else(|| {
            let chance = self.replayed(pile, rolled).reduced();
            remembered(&mut self.reduced, pile, chance)
        })
    }

    pub fn unreduced(&mut self, pile: usize, rolled: Rolled) -> Unreduced {
        recalled(&self.unreduced, pile).unwrap_or_else(|| {
            let chance = self.replayed(pile, rolled);
            remembered(&mut self.unreduced, pile, chance)
        })
    }

    fn replayed(&mut self, pile: usize, rolled: Rolled) -> Unreduced {
        if let Some(recent) = self.replay.as_ref().and_then(|replay| replay.chance(pile)) {
            return recent;
        }
        let passed = (pile / CHECKPOINT_PILES).min(self.checkpoints.len());
        let usable = self
            .replay
            .take()
            .filter(|replay| (passed * CHECKPOINT_PILES..=pile).contains(&replay.pile));
        let replay = self.replay.insert(usable.unwrap_or_else(|| match passed.checked_sub(1) {
            Some(last) => Box::new(self.checkpoints[last].clone()),
            None => {
                let window = Window::new(self.largest_face, self.play);
                Box::new(Replay { pile: 0, window, scale: UBig::ONE })
            }
        }));
        // Factors are gathered in a machine word before they go into the big number.
        let mut growth = 1u64;
        while replay.pile < pile {
            replay.pile += 1;
            let faces = rolled(replay.pile);
            replay.window.advance(faces);
            growth *= faces.len() as u64;
            let is_checkpoint = replay.pile == (self.checkpoints.len() + 1) * CHECKPOINT_PILES;
            if is_checkpoint || replay.pile == pile || growth > u64::MAX / limits::SIDES as u64 {
                replay.scale *= std::mem::replace(&mut growth, 1);
            }
            if is_checkpoint {
                self.checkpoints.push((**replay).clone());
            }
        }
        replay.chance_behind(0)
    }
}

impl Replay {
    /// p at a pile that is still in the window.
    fn chance(&self, pile: usize) -> Option<Unreduced> {
        let back = self.pile.checked_sub(pile).filter(|&back| back < self.window.entries())?;
        Some(self.chance_behind(back))
    }

    fn chance_behind(&self, back: usize) -> Unreduced {
        Unreduced::new(self.window.numerator(back) + &self.scale, &self.scale << 1)
    }
}

fn recalled<T: Clone>(known: &[Option<T>], pile: usize) -> Option<T> {
    known.get(pile)?.clone()
}

fn remembered<T: Clone>(known: &mut Vec<Option<T>>, pile: usize, chance: T) -> T {
    if pile <= REMEMBERED_PILES {
        known.resize(known.len().max(pile + 1), None);
        known[pile] = Some(chance.clone());
    }
    chance
}
