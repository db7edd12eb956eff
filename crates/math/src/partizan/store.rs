//! A thread's one copy of each canonical form, what it remembers of them, and the limits on work.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Closed, Form, Game, LEFT, Map, Options, RIGHT, Shape, Side, numbers};
use crate::exact::Number;
use crate::fault::{Eval, Fault};
use crate::limits;

/// About what a form takes, its options and digits aside, and what a remembered result takes.
const FORM_BYTES: usize = 300;
const RESULT_BYTES: usize = 32;
/// Forms that nothing holds are dropped once the store has doubled, and grown by this much too.
const SPARE_BYTES: usize = 48 << 20;
/// Memory counts as work, so that the limit on steps bounds both.
const BYTES_IN_A_STEP: usize = 4;
/// A sum goes down through both its parts, and then compares options of the result.
const MOST_CALLS: usize = 3 * limits::GAME_NESTING;

/// The places of two forms.
pub type Pair = (u32, u32);

#[derive(Default)]
pub struct Store {
    /// Each comes after its options.
    forms: IndexMap<Shape, Game, FxBuildHasher>,
    options_of_closed: FxHashMap<(u32, Side), Rc<[Game]>>,
    pub comparisons: FxHashMap<Pair, bool>,
    /// Those with the game that is being reduced.
    pub draft_comparisons: FxHashMap<Pair, bool>,
    pub sums: FxHashMap<Pair, Game>,
    pub negatives: FxHashMap<u32, Game>,
    pub images: FxHashMap<(Map, u32), Game>,
    bytes: usize,
    bytes_after_clearing: usize,
    /// Of the operation in hand.
    steps: usize,
    calls: usize,
}

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// Does one operation, within the limits.
pub fn with_store<T>(operation: impl FnOnce(&mut Store) -> T) -> T {
    STORE.with_borrow_mut(|store| {
        if store.bytes > 2 * store.bytes_after_clearing + SPARE_BYTES {
            store.clear_unused();
        }
        store.steps = 0;
        store.calls = 0;
        operation(store)
    })
}

impl Store {
    pub fn closed(&mut self, closed: Closed) -> Eval<Game> {
        self.intern(Shape::Closed(closed))
    }

    /// The options must be those of a canonical form that has no closed one.
    pub fn braced(&mut self, options: [Vec<Game>; 2]) -> Eval<Game> {
        self.intern(Shape::Braced(options.map(|mut options| {
            options.sort_unstable_by(Game::listing_order);
            options.into()
        })))
    }

    fn intern(&mut self, shape: Shape) -> Eval<Game> {
        if let Some(game) = self.forms.get(&shape) {
            return Ok(game.clone());
        }
        let form = Form::new(shape, self.forms.len() as u32)?;
        if form.nesting > limits::GAME_NESTING {
            return Err(too_deep().into());
        }
        self.take_memory(form.bytes())?;
        let game = Game(Rc::new(form));
        self.forms.insert(game.0.shape.clone(), game.clone());
        Ok(game)
    }

    #[inline]
    pub fn options(&mut self, game: &Game, side: Side) -> Eval<Rc<[Game]>> {
        match &game.0.shape {
            Shape::Braced(options) => Ok(options[side].clone()),
            Shape::Closed(closed) => self.closed_options(closed, (game.place(), side)),
        }
    }

    fn closed_options(&mut self, closed: &Closed, key: (u32, Side)) -> Eval<Rc<[Game]>> {
        if let Some(options) = self.options_of_closed.get(&key) {
            return Ok(options.clone());
        }
        let options = closed.options(key.1)?.map(|option| self.closed(option));
        let options: Rc<[Game]> = options.collect::<Eval<_>>()?;
        self.take_memory(RESULT_BYTES + size_of_val(&*options))?;
        self.options_of_closed.insert(key, options.clone());
        Ok(options)
    }

    #[inline]
    pub fn take_steps(&mut self, steps: usize) -> Eval<()> {
        self.steps += steps;
        crate::work::spend(4 * steps)?;
        if self.steps > limits::GAME_STEPS {
            return Err(Fault::past(limits::GAME_STEPS, "steps in one operation on games").into());
        }
        Ok(())
    }

    fn take_memory(&mut self, bytes: usize) -> Eval<()> {
        self.bytes += bytes;
        self.take_steps(bytes / BYTES_IN_A_STEP)
    }

    pub fn take_room_for_result(&mut self) -> Eval<()> {
        self.take_memory(RESULT_BYTES)
    }

    /// Makes a recursive call, unless the stack might not hold it.
    #[inline]
    pub fn deeper<T>(&mut self, call: impl FnOnce(&mut Store) -> Eval<T>) -> Eval<T> {
        if self.calls == MOST_CALLS {
            return Err(too_deep().into());
        }
        self.calls += 1;
        let result = call(self);
        self.calls -= 1;
        result
    }

    /// Forgets every result, and the forms that only the store holds.
    pub fn clear_unused(&mut self) {
        let forms = std::mem::take(self).forms;
        // From the last, so that dropping a form frees its options before they are looked at.
        let is_held = |game: &Game| Rc::strong_count(&game.0) > 1;
        let held: Vec<Game> = forms.into_values().rev().filter(is_held).collect();
        for game in held.into_iter().rev() {
            game.0.place.set(self.forms.len() as u32);
            self.bytes += game.0.bytes();
            self.forms.insert(game.0.shape.clone(), game);
        }
        self.bytes_after_clearing = self.bytes;
    }

    #[cfg(test)]
    pub fn forms(&self) -> usize {
        self.forms.len()
    }
}

impl Form {
    /// It must not equal a number unless it is closed.
    pub fn new(shape: Shape, place: u32) -> Eval<Form> {
        let (stops, birthday, options) = match &shape {
            Shape::Closed(closed) => {
                ([closed.number.clone(), closed.number.clone()], closed.birthday()?, [&[][..]; 2])
            }
            Shape::Braced(options) => {
                (stops(options), birthday(options)?, options.each_ref().map(|side| &**side))
            }
        };
        let options = || options.into_iter().flatten();
        Ok(Form {
            place: Cell::new(place),
            rounded_stops: stops.each_ref().map(numbers::rounded),
            stops,
            nesting: options().map(|option| option.0.nesting + 1).max().unwrap_or(0),
            parts: options().fold(1, |parts, option| option.0.parts.saturating_add(parts)),
            birthday,
            thermograph: OnceCell::new(),
            shape,
        })
    }

    fn bytes(&self) -> usize {
        FORM_BYTES
            + match &self.shape {
                Shape::Closed(closed) => closed.number.stored_bits() / 8,
                Shape::Braced(options) => options.iter().map(|side| size_of_val(&**side)).sum(),
            }
    }
}

/// The best that a player can stop at by moving to one of these.
pub fn best_stop(options: &[Game], side: Side) -> Option<&Number> {
    let stops = options.iter().map(|option| &option.0.stops[1 - side]);
    if side == LEFT { stops.max() } else { stops.min() }
}

fn stops(options: &Options) -> [Number; 2] {
    [LEFT, RIGHT].map(|side| {
        best_stop(&options[side], side).expect("a game with no move for a player is whole").clone()
    })
}

fn birthday(options: &Options) -> Eval<Number> {
    let latest = options.iter().flat_map(|side| side.iter()).map(Game::birthday).max();
    Ok(latest.unwrap_or(&Number::ZERO).plus(&Number::ONE)?)
}

pub fn too_deep() -> Fault {
    Fault::past(limits::GAME_NESTING, "levels of nesting in a game")
}
