//! Cooling and atomic weights. Each takes a game to an *image*, which is made from the images of
//! its options.

use std::cmp::Ordering;

use super::store::{Store, best_stop};
use super::{Closed, Game, LEFT, RIGHT, Side, numbers};
use crate::exact::Number;
use crate::fault::Eval;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Map {
    Cooling(Number),
    AtomicWeight,
    /// To a nimber that is larger than any in the game.
    RemoteStar,
}

/// A step in this player's favour.
const FORWARD: [Number; 2] = [Number::ONE, Number::Small(-1)];

impl Store {
    pub fn cooled(&mut self, game: &Game, tax: &Number) -> Eval<Game> {
        // At -1 the result would depend on the form, as 1/2 > 0 would give {1|0}, which is not.
        if numbers::dyadic(tax).is_err() || *tax <= Number::Small(-1) {
            return Err(format!(
                "a game cannot be cooled by {}: it takes a number above -1 whose denominator is \
                 a power of 2",
                tax.abridged()
            )
            .into());
        }
        self.image(&Map::Cooling(tax.clone()), game)
    }

    /// Goes from the ends of play upward, with a list in place of recursion.
    pub fn image(&mut self, map: &Map, game: &Game) -> Eval<Game> {
        let key = |game: &Game| (map.clone(), game.place());
        let mut pending = vec![game.clone()];
        while let Some(part) = pending.last().cloned() {
            self.take_steps(1)?;
            if self.images.contains_key(&key(&part)) {
                pending.pop();
                continue;
            }
            let image = match self.image_by_formula(map, &part)? {
                Some(image) => image,
                None => {
                    let (mut images, waiting) = ([Vec::new(), Vec::new()], pending.len());
                    for side in [LEFT, RIGHT] {
                        for option in self.options(&part, side)?.iter() {
                            self.take_steps(1)?;
                            match self.images.get(&key(option)) {
                                Some(image) => images[side].push(image.clone()),
                                None => pending.push(option.clone()),
                            }
                        }
                    }
                    if pending.len() > waiting {
                        continue;
                    }
                    self.image_by_options(map, &part, images)?
                }
            };
            self.take_room_for_result()?;
            self.images.insert(key(&part), image);
        }
        Ok(self.images[&key(game)].clone())
    }

    fn image_by_formula(&mut self, map: &Map, game: &Game) -> Eval<Option<Game>> {
        let image: Closed = match (map, game.as_closed()) {
            (Map::Cooling(tax), _) if *tax == Number::ZERO => return Ok(Some(game.clone())),
            (Map::Cooling(tax), _) if *tax > game.temperature()? => game.mean_value()?.into(),
            (Map::Cooling(_), _) | (_, None) => return Ok(None),
            (Map::AtomicWeight, Some(closed)) if closed.number != Number::ZERO => {
                return Err(format!(
                    "only an all-small game has an atomic weight, and play in this one can reach \
                     the number {}",
                    closed.number.abridged()
                )
                .into());
            }
            (Map::AtomicWeight, Some(closed)) => Number::Small(closed.ups).into(),
            // Each move that takes an up away adds a star.
            (Map::RemoteStar, Some(closed)) => {
                Closed { number: Number::ZERO, ups: 0, star: (closed.star | 1).saturating_add(1) }
            }
        };
        self.closed(image).map(Some)
    }

    fn image_by_options(&mut self, map: &Map, game: &Game, images: [Vec<Game>; 2]) -> Eval<Game> {
        match map {
            Map::Cooling(tax) => self.taxed(images, tax).and_then(|taxed| self.reduced(taxed)),
            Map::AtomicWeight => self.weight_from(game, images),
            Map::RemoteStar => {
                let largest = images.into_iter().flatten().max_by(Game::listing_order);
                Ok(largest.expect("a game in braces has options"))
            }
        }
    }

    /// Each player's options, made so much worse for that player.
    fn taxed(&mut self, mut options: [Vec<Game>; 2], tax: &Number) -> Eval<[Vec<Game>; 2]> {
        for (side, change) in options.iter_mut().zip([tax.negated(), tax.clone()]) {
            let change = self.closed(change.into())?;
            for option in side {
                *option = self.sum(option, &change)?;
            }
        }
        Ok(options)
    }

    /// The weights of the options, taxed by 2. If that gives an integer, any that fits between them
    /// may be meant, and the game's order against a remote star tells which.
    fn weight_from(&mut self, game: &Game, weights: [Vec<Game>; 2]) -> Eval<Game> {
        let options = self.taxed(weights, &Number::Small(2))?;
        let weight = self.reduced(options.clone())?;
        if weight.as_number().is_none_or(|number| numbers::unit(number) != Number::ONE) {
            return Ok(weight);
        }
        let star = self.image(&Map::RemoteStar, game)?;
        match self.compare(game, &star)? {
            Some(Ordering::Greater) => self.first_integer_past(RIGHT, &options[RIGHT]),
            Some(Ordering::Less) => self.first_integer_past(LEFT, &options[LEFT]),
            _ => self.closed(Number::ZERO.into()),
        }
    }

    /// The worst integer for a player that none of these options is as good as.
    fn first_integer_past(&mut self, side: Side, options: &[Game]) -> Eval<Game> {
        let stop = best_stop(options, side).expect("a game in braces has options");
        let forward = &FORWARD[side];
        let behind = stop.floor_over(forward)?.times(forward)?;
        let integer = self.closed(behind.clone().into())?;
        match self.any_is_as_good(side, options, &integer)? {
            true => self.closed(behind.plus(forward)?.into()),
            false => Ok(integer),
        }
    }
}
