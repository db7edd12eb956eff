//! The values of partizan games in normal play, as canonical forms.
//!
//! Each thread keeps one copy of each form in its `store`, so equal games are the same pointer.
//! `comparison`, `reduction`, `arithmetic` and `images` work there. Sums of a number, ups and a
//! nimber are kept in `closed` form, and have their options made only if they are needed.

mod arithmetic;
mod closed;
mod comparison;
mod images;
mod numbers;
mod reading;
mod reduction;
mod shared;
mod spelling;
mod store;
#[cfg(test)]
mod tests;
mod thermograph;

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use self::closed::Closed;
use self::images::Map;
pub use self::shared::{Forms, SharedForms};
use self::store::with_store;
use self::thermograph::Thermograph;
use crate::exact::Number;
use crate::fault::Eval;

/// A canonical form. It is cheap to clone, and stays on the thread that made it.
#[derive(Clone)]
pub struct Game(Rc<Form>);

/// A player, as a place in a pair.
type Side = usize;
const LEFT: Side = 0;
const RIGHT: Side = 1;

type Options = [Rc<[Game]>; 2];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    Closed(Closed),
    /// Any other game. Both players have options, in the order of `Game::listing_order`.
    Braced(Options),
}

struct Form {
    shape: Shape,
    /// Its place in the store, under which results are remembered.
    place: Cell<u32>,
    stops: [Number; 2],
    /// See `numbers::rounded`.
    rounded_stops: [i64; 2],
    /// How deep the braces of its spelling nest.
    nesting: usize,
    /// The games in its spelling, with repeats. It saturates.
    parts: usize,
    birthday: Number,
    thermograph: OnceCell<Box<Thermograph>>,
}

impl Game {
    /// The value of `{left|right}`.
    pub fn new(left: Vec<Game>, right: Vec<Game>) -> Eval<Game> {
        with_store(|store| store.reduced([left, right]))
    }

    pub fn zero() -> Game {
        Game::nimber(0).expect("zero is within every limit")
    }

    pub fn nimber(star: u64) -> Eval<Game> {
        with_store(|store| store.closed(Closed { number: Number::ZERO, ups: 0, star }))
    }

    pub fn number(number: &Number) -> Eval<Game> {
        let closed = Closed::from(numbers::dyadic(number)?.clone());
        with_store(|store| store.closed(closed))
    }

    pub fn plus(&self, other: &Game) -> Eval<Game> {
        with_store(|store| store.sum(self, other))
    }

    pub fn minus(&self, other: &Game) -> Eval<Game> {
        self.plus(&other.negated()?)
    }

    pub fn negated(&self) -> Eval<Game> {
        with_store(|store| store.negative(self))
    }

    /// The sum of so many copies, or of its negative.
    pub fn times(&self, copies: &Number) -> Eval<Game> {
        with_store(|store| store.multiple(self, copies))
    }

    /// `None` if they are confused with each other.
    pub fn compare(&self, other: &Game) -> Eval<Option<Ordering>> {
        with_store(|store| store.compare(self, other))
    }

    /// Who wins: `L`eft, `R`ight, the `N`ext player or the `P`revious one.
    pub fn outcome(&self) -> Eval<char> {
        Ok(match self.compare(&Game::zero())? {
            Some(Ordering::Greater) => 'L',
            Some(Ordering::Less) => 'R',
            Some(Ordering::Equal) => 'P',
            None => 'N',
        })
    }

    pub fn as_number(&self) -> Option<&Number> {
        self.as_closed()?.as_number()
    }

    pub fn is_nimber(&self) -> bool {
        self.as_closed().is_some_and(|closed| closed.number == Number::ZERO && closed.ups == 0)
    }

    pub fn is_infinitesimal(&self) -> bool {
        self.0.stops.iter().all(|stop| *stop == Number::ZERO)
    }

    /// Those of the canonical form, in the order of its spelling.
    pub fn left_options(&self) -> Eval<Rc<[Game]>> {
        with_store(|store| store.options(self, LEFT))
    }

    pub fn right_options(&self) -> Eval<Rc<[Game]>> {
        with_store(|store| store.options(self, RIGHT))
    }

    /// It must be all small.
    pub fn atomic_weight(&self) -> Eval<Game> {
        with_store(|store| store.image(&Map::AtomicWeight, self))
    }

    /// With a tax on each move, which must be dyadic and above -1.
    pub fn cooled(&self, tax: &Number) -> Eval<Game> {
        with_store(|store| store.cooled(self, tax))
    }

    pub fn left_stop(&self) -> &Number {
        &self.0.stops[LEFT]
    }

    pub fn right_stop(&self) -> &Number {
        &self.0.stops[RIGHT]
    }

    pub fn birthday(&self) -> &Number {
        &self.0.birthday
    }

    pub fn mean_value(&self) -> Eval<Number> {
        Ok(self.thermograph()?.mean.clone())
    }

    /// That of a number is -1 over its denominator.
    pub fn temperature(&self) -> Eval<Number> {
        match self.as_number() {
            Some(number) => Ok(numbers::unit(number).negated()),
            None => Ok(self.thermograph()?.temperature.clone()),
        }
    }

    /// A total order that depends on the values alone, and so is the same on every thread. It does
    /// not say which game is better.
    pub fn listing_order(&self, other: &Game) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        match (&self.0.shape, &other.0.shape) {
            (Shape::Closed(one), Shape::Closed(other)) => one.cmp(other),
            (Shape::Braced(ours), Shape::Braced(theirs)) if self.0.nesting == other.0.nesting => {
                let side = if ours[LEFT] == theirs[LEFT] { RIGHT } else { LEFT };
                match ours[side].iter().zip(theirs[side].iter()).find(|(a, b)| a != b) {
                    Some((one, other)) => one.listing_order(other),
                    None => ours[side].len().cmp(&theirs[side].len()),
                }
            }
            _ => self.0.nesting.cmp(&other.0.nesting),
        }
    }

    /// The same against a number, which need not be dyadic.
    pub fn listing_order_with(&self, number: &Number) -> Ordering {
        self.as_closed().map_or(Ordering::Greater, |closed| closed.cmp(&number.clone().into()))
    }

    fn as_closed(&self) -> Option<&Closed> {
        if let Shape::Closed(closed) = &self.0.shape { Some(closed) } else { None }
    }

    fn place(&self) -> u32 {
        self.0.place.get()
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}
