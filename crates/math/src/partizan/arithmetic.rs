//! Sums, negatives and multiples of games.

use dashu_base::{BitTest, UnsignedAbs};

use super::store::Store;
use super::{Game, LEFT, RIGHT, Side};
use crate::exact::Number;
use crate::fault::Eval;

impl Store {
    pub fn sum(&mut self, one: &Game, other: &Game) -> Eval<Game> {
        self.take_steps(1)?;
        if let (Some(one), Some(other)) = (one.as_closed(), other.as_closed()) {
            return self.closed(one.plus(other)?);
        }
        for (part, rest) in [(one, other), (other, one)] {
            if part.as_number() == Some(&Number::ZERO) {
                return Ok(rest.clone());
            }
        }
        let pair = (one.place().min(other.place()), one.place().max(other.place()));
        if let Some(sum) = self.sums.get(&pair) {
            return Ok(sum.clone());
        }
        let left = self.deeper(|store| store.options_of_sum(LEFT, one, other))?;
        let right = self.deeper(|store| store.options_of_sum(RIGHT, one, other))?;
        let sum = self.reduced([left, right])?;
        self.take_room_for_result()?;
        self.sums.insert(pair, sum.clone());
        Ok(sum)
    }

    /// They are not both numbers, so by the translation theorem a number's options are left out.
    fn options_of_sum(&mut self, side: Side, one: &Game, other: &Game) -> Eval<Vec<Game>> {
        let mut sums = Vec::new();
        for (part, rest) in [(one, other), (other, one)] {
            if part.as_number().is_none() {
                for option in self.options(part, side)?.iter() {
                    sums.push(self.sum(option, rest)?);
                }
            }
        }
        Ok(sums)
    }

    pub fn negative(&mut self, game: &Game) -> Eval<Game> {
        if let Some(closed) = game.as_closed() {
            return self.closed(closed.negated());
        }
        if let Some(negative) = self.negatives.get(&game.place()) {
            return Ok(negative.clone());
        }
        let mut options = [Vec::new(), Vec::new()];
        for side in [LEFT, RIGHT] {
            for option in self.options(game, side)?.iter() {
                options[1 - side].push(self.negative(option)?);
            }
        }
        let negative = self.braced(options)?;
        self.take_room_for_result()?;
        self.negatives.insert(game.place(), negative.clone());
        Ok(negative)
    }

    pub fn multiple(&mut self, game: &Game, copies: &Number) -> Eval<Game> {
        let count = copies.whole()?.unsigned_abs();
        let part = if *copies < Number::ZERO { self.negative(game)? } else { game.clone() };
        let mut total = self.closed(Number::ZERO.into())?;
        for bit in (0..count.bit_len()).rev() {
            total = self.sum(&total, &total)?;
            if count.bit(bit) {
                total = self.sum(&total, &part)?;
            }
        }
        Ok(total)
    }
}
