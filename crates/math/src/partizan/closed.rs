//! Sums of a number, ups and a nimber, such as `1^2*3`, for which all is known by formula.

use dashu_ratio::RBig;

use super::{Game, LEFT, RIGHT, Side, numbers};
use crate::exact::Number;
use crate::fault::{Eval, Fault};

/// Its `Ord` is only for listing.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Closed {
    pub number: Number,
    /// Negative for downs. It is never `i64::MIN`.
    pub ups: i64,
    pub star: u64,
}

/// An up in this player's favour.
const UP: [i64; 2] = [1, -1];

impl From<Number> for Closed {
    fn from(number: Number) -> Closed {
        Closed { number, ups: 0, star: 0 }
    }
}

pub fn too_many_ups() -> Fault {
    Fault::past(63, "bits in a count of ups")
}

impl Closed {
    pub fn as_number(&self) -> Option<&Number> {
        (self.ups == 0 && self.star == 0).then_some(&self.number)
    }

    pub fn plus(&self, other: &Closed) -> Eval<Closed> {
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups != i64::MIN);
        let number = self.number.plus(&other.number)?;
        Ok(Closed { number, ups: ups.ok_or_else(too_many_ups)?, star: self.star ^ other.star })
    }

    pub fn negated(&self) -> Closed {
        Closed { number: self.number.negated(), ups: -self.ups, star: self.star }
    }

    pub fn is_at_most(&self, other: &Closed) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        match other.ups.saturating_sub(self.ups) {
            ..0 => false,
            0 => self.star == other.star,
            1 => self.star ^ other.star != 1,
            2.. => true,
        }
    }

    pub fn birthday(&self) -> Eval<Number> {
        let ups = self.ups.unsigned_abs();
        // Each move that takes an up away adds a star.
        let last = if ups == 0 { self.star } else { (self.star ^ (ups % 2)).max(1) };
        let days = RBig::from(u128::from(ups) + u128::from(last));
        Ok(numbers::birthday(&self.number)?.plus(&days.into())?)
    }

    /// A player's options in the canonical form. A nimber may have very many.
    pub fn options(&self, side: Side) -> Eval<Box<dyn Iterator<Item = Closed> + '_>> {
        let with = |ups, star| Closed { number: self.number.clone(), ups, star };
        let nimbers = |count| Box::new((0..count).map(move |star| with(0, star)));
        let only = |option: Option<Closed>| Box::new(option.into_iter());
        Ok(match (self.ups * UP[side], self.star) {
            (0, 0) => only(self.number_option(side)?),
            (0, star) => nimbers(star),
            (1, 1) => nimbers(2),
            (1.., _) => nimbers(1),
            (..0, star) => only(Some(with(self.ups + UP[side], star ^ 1))),
        })
    }

    fn number_option(&self, side: Side) -> Eval<Option<Closed>> {
        let unit = numbers::unit(&self.number);
        let favour = self.number.cmp(&Number::ZERO) as i64 * UP[side];
        if unit == Number::ONE && favour <= 0 {
            return Ok(None);
        }
        let option = if side == LEFT { self.number.minus(&unit) } else { self.number.plus(&unit) };
        Ok(Some(option?.into()))
    }

    /// The closed form of a game that is no number, if its options show one. They do if they are
    /// those of its canonical form.
    pub fn with_options(options: &[Vec<Game>; 2]) -> Option<Closed> {
        Closed::by_mex_rule(options)
            .or_else(|| Closed::with_ups(options, LEFT))
            .or_else(|| Closed::with_ups(options, RIGHT))
    }

    /// Where every option is one number plus a nimber, and both players have the same mex.
    pub fn by_mex_rule(options: &[Vec<Game>; 2]) -> Option<Closed> {
        let number = &options[LEFT].first()?.as_closed()?.number;
        let star = mex(&options[LEFT], number)?;
        let agree = !options[RIGHT].is_empty() && mex(&options[RIGHT], number)? == star;
        agree.then(|| Closed { number: number.clone(), ups: 0, star })
    }

    fn with_ups(options: &[Vec<Game>; 2], side: Side) -> Option<Closed> {
        let [reply] = &options[1 - side][..] else { return None };
        let reply = reply.as_closed()?;
        let nimbers = if reply.as_number().is_some() { 2 } else { 1 };
        let fits = reply.ups * UP[side] >= 0
            && options[side].len() == nimbers
            && mex(&options[side], &reply.number)? == nimbers as u64;
        let up_star = Closed { number: Number::ZERO, ups: UP[side], star: 1 };
        fits.then(|| reply.plus(&up_star).ok())?
    }
}

/// The least nimber that no option adds to the number, if each of them adds one.
fn mex(options: &[Game], number: &Number) -> Option<u64> {
    let star = |option: &Game| {
        let closed = option.as_closed()?;
        (closed.ups == 0 && closed.number == *number).then_some(closed.star)
    };
    let mut stars: Vec<u64> = options.iter().map(star).collect::<Option<_>>()?;
    stars.sort_unstable();
    Some(stars.into_iter().fold(0, |mex, star| mex + u64::from(star == mex)))
}
