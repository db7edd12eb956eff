//! The forms in which the solvers give a chance.

use dashu_int::UBig;
use dashu_ratio::RBig;
use gainsay_math::exact::{Enclosure, Interval, Number, StandIn, Unreduced};

use super::orbit::Orbit;
use super::rack::Rack;

pub trait Chance {
    fn certain(wins: bool) -> Self;

    /// p at a pile that was solved under the classic rules.
    fn at(orbit: &mut Orbit, rack: &Rack, pile: usize) -> Self;

    /// From two numbers of equally many limbs, least significant first. The top two bits are clear.
    fn quotient(part: &[u64], whole: &[u64]) -> Self;

    fn complement(self) -> Self;
}

impl Chance for Number {
    fn certain(wins: bool) -> Number {
        Number::Small(wins.into())
    }

    fn at(orbit: &mut Orbit, rack: &Rack, pile: usize) -> Number {
        let (chances, rolled) = orbit.history(rack);
        chances.reduced(pile, &rolled)
    }

    fn quotient(part: &[u64], whole: &[u64]) -> Number {
        unreduced(part, whole).reduced()
    }

    fn complement(self) -> Number {
        (RBig::ONE - &*self.ratio()).into()
    }
}

impl Chance for Option<Unreduced> {
    fn certain(wins: bool) -> Self {
        Unreduced::whole(wins.into())
    }

    fn at(orbit: &mut Orbit, rack: &Rack, pile: usize) -> Self {
        let (chances, rolled) = orbit.history(rack);
        Some(chances.unreduced(pile, &rolled))
    }

    fn quotient(part: &[u64], whole: &[u64]) -> Self {
        Some(unreduced(part, whole))
    }

    fn complement(self) -> Self {
        Unreduced::whole(1)?.minus(&self?)
    }
}

impl Chance for Option<Enclosure> {
    fn certain(wins: bool) -> Self {
        Enclosure::whole(wins.into())
    }

    #[inline]
    fn at(orbit: &mut Orbit, rack: &Rack, pile: usize) -> Self {
        let numerator = orbit.numerator(pile);
        let (chances, rolled) = orbit.history(rack);
        let unit = chances.unit(pile, rolled)?;
        Enclosure::near_half(numerator * unit, unit.reciprocal_bits()?)
    }

    fn quotient(part: &[u64], whole: &[u64]) -> Self {
        let bits = 64 * whole.len();
        // Below the top two limbs, each number loses less than 1.
        let lost = i128::from(whole.len() > 2);
        let [part, whole] = [part, whole].map(|limbs| {
            limbs.iter().rev().take(2).fold(0, |top, &limb| (top << 64) | i128::from(limb))
        });
        let excess = Interval::new(2 * part - whole - lost, 2 * (part + lost) - whole, 0);
        Enclosure::near_half(excess * Interval::new(whole, whole + lost, 1).reciprocal()?, bits)
    }

    #[inline]
    fn complement(self) -> Self {
        Enclosure::whole(1)?.minus(&self?)
    }
}

fn unreduced(part: &[u64], whole: &[u64]) -> Unreduced {
    let [part, whole] = [part, whole].map(|limbs| {
        UBig::from_le_bytes(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
    });
    Unreduced::new(part.into(), whole)
}
