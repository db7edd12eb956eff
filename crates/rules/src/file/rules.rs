//! Evaluates a game's expressions, on one thread and under one ruleset. It remembers no position.

mod results;

use std::ops::ControlFlow;
use std::sync::Arc;

use gainsay_domain::input::document::Complaint;
use gainsay_domain::{Method, Rules, Settings, pairs};
use gainsay_language::{
    Choices, Entry, Eval, Evaluator, Fault, NoValue, Node, Program, Reads, Reason, Sort, Value,
    World,
};
use gainsay_math::exact::Number;
use gainsay_math::limits::{LONGEST_PLAY, grouped};
use gainsay_math::text::excerpt;
use gainsay_math::work;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

pub use self::results::MoveResult;
use super::definition::{Definition, Expressions};
use super::letters::Letters;
use super::spelling::spell;

/// A game must have a position of some size up to this.
const LATEST_START: u32 = 1_000;
const MOST_STEPS_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Player {
    Left,
    Right,
}

/// What a game's expressions can read.
pub(super) struct Inputs {
    position: Value,
    size: u32,
}

pub(super) const WORDS: [Entry<Inputs>; 2] = [
    Entry::new(("position", &[], Sort::Named("position")), Reads::Object, "", |inputs, _| {
        Ok(inputs.position.clone())
    }),
    Entry::new(("size", &[], Sort::Whole), Reads::Object, "", |inputs, _| {
        Ok(Value::integer(inputs.size))
    }),
];

impl Inputs {
    /// Their places in `WORDS`.
    pub const POSITION: usize = 0;
    pub const SIZE: usize = 1;

    fn evaluator(program: &Program, method: Method) -> Evaluator<Inputs> {
        method.evaluator(program, Inputs { position: Value::integer(0), size: 0 })
    }
}

impl World for Inputs {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (WORDS[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        self.position.clone()
    }
}

pub struct GameRules {
    pub definition: Arc<Definition>,
    pub(super) letters: Letters,
    is_impartial: bool,
    /// Whether it unfolds its expressions for a proof, and not for a kernel.
    pub(super) is_for_logic: bool,
    /// The rules that were set, as messages name them.
    pub(super) ruleset: String,
    /// Whether the normal forms of small positions have been tested under those.
    pub(super) is_tested: bool,
    pub(super) expressions: Expressions,
    evaluator: Evaluator<Inputs>,
}

impl GameRules {
    pub fn new(definition: &Arc<Definition>, settings: &Settings) -> GameRules {
        let expressions =
            definition.compile(&settings.rules).expect("a parameter has one type under all rules");
        GameRules {
            definition: definition.clone(),
            letters: Letters::of(&definition.source, &settings.rules),
            is_impartial: definition.is_impartial_under(&settings.rules),
            is_for_logic: false,
            ruleset: pairs(&settings.rules),
            is_tested: settings.rules.is_empty(),
            evaluator: Inputs::evaluator(&expressions.program, settings.method),
            expressions,
        }
    }

    /// With no fast form.
    pub fn plain(definition: &Arc<Definition>, rules: &Rules) -> GameRules {
        let (rules, method) = (rules.clone(), Method::Single);
        GameRules::new(definition, &Settings { rules, method, ..Settings::default() })
    }

    pub fn is_impartial(&self) -> bool {
        self.is_impartial
    }

    /// Those whose options are worth listing.
    pub fn players(&self) -> &'static [Player] {
        if self.is_impartial { &[Player::Left] } else { &[Player::Left, Player::Right] }
    }

    /// As `positions` gives them, whatever their own sizes.
    pub fn listed(&mut self, size: u32) -> Eval<Vec<Value>> {
        self.evaluator.change().size = size;
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let listed = evaluator.value(&self.expressions.positions).and_then(Value::into_items);
        let listed =
            listed.map_err(|stop| self.blame(stop, format!("`positions` of size {size}")))?;
        Ok(std::rc::Rc::unwrap_or_clone(listed))
    }

    /// Adds the positions of the least sizes that can be listed, until there are so many.
    pub fn list_first(&mut self, most: usize, positions: &mut Vec<Value>) {
        for size in 0..=LATEST_START {
            if positions.len() >= most || work::is_overspent() {
                return;
            }
            self.evaluator.change().size = size;
            let evaluator: &mut Evaluator = &mut self.evaluator;
            _ = evaluator.for_each_item(&self.expressions.positions, &mut |position| {
                positions.push(position);
                match positions.len() < most {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
        }
    }

    /// What `normal` makes of a position. One of negative size stays, so that it is still refused.
    pub fn normal(&mut self, position: &Value) -> Eval<Value> {
        if self.expressions.normal.is_none() || self.admit_move(position, position).is_err() {
            return Ok(position.clone());
        }
        let size = if self.expressions.normal_reads_size { self.size(position)? } else { 0 };
        *self.evaluator.change() = Inputs { position: position.clone(), size };
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let normal = evaluator.value(self.expressions.normal.as_ref().expect("there is one"));
        normal.map_err(|stop| self.blame(stop, format!("`normal` of {}", named(position))))
    }

    /// One of the positions of a size.
    pub fn draw(&mut self, size: u32, choices: &mut Choices) -> Option<Value> {
        self.evaluator.change().size = size;
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let position = evaluator.draw(&self.expressions.positions, choices).ok()??;
        self.size(&position).is_ok_and(|own| own == size).then_some(position)
    }

    /// In order and without repeats.
    pub fn positions(&mut self, size: u32) -> Eval<Vec<Value>> {
        let mut positions = self.listed(size)?;
        positions.sort_by(Value::order);
        positions.dedup_by(|one, other| one.equals(other));
        for position in &positions {
            let own = self.size(position)?;
            if own != size {
                let position = named(position);
                let message = format!(
                    "`positions` lists {position} under size {size}, but its `size` is {own}"
                );
                return Err(message.into());
            }
        }
        Ok(positions)
    }

    pub fn size(&mut self, position: &Value) -> Eval<u32> {
        self.evaluator.change().position.set(position);
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let size = evaluator.value(&self.expressions.size).and_then(|size| {
            u32::try_from(size.whole()?).map_err(|_| {
                let size = excerpt(&spell(&size));
                format!("a size is from 0 to {}, not {size}", grouped(u32::MAX)).into()
            })
        });
        size.map_err(|stop| self.blame(stop, format!("`size` of {}", named(position))))
    }

    /// Each option is a sum, which is one position unless the game splits. If the game is
    /// impartial, they are the same for both players. They may repeat. In a game of chance they are
    /// the positions of all results.
    pub fn options(&mut self, position: &Value, player: Player) -> Eval<Vec<SmallVec<[Value; 2]>>> {
        let options = self.unchecked_options(position, player)?;
        options.iter().flatten().try_for_each(|part| self.admit_move(position, part))?;
        Ok(options)
    }

    /// Refuses a move to a negative size. Play may reach a position that has no size at all.
    pub fn admit_move(&mut self, from: &Value, to: &Value) -> Eval<()> {
        self.evaluator.change().position.set(to);
        match (&mut self.evaluator as &mut Evaluator).value(&self.expressions.size) {
            Ok(Value::Number(size)) if size < Number::ZERO => {
                let (from, to, size) = (named(from), named(to), size.abridged());
                let message = format!(
                    "the move {from} -> {to} leads to the negative size {size}; does it lack a \
                     condition?"
                );
                Err(message.into())
            }
            _ => Ok(()),
        }
    }

    /// The same as `options`, for a caller that sees to `admit_move`.
    pub fn unchecked_options(
        &mut self,
        position: &Value,
        player: Player,
    ) -> Eval<Vec<SmallVec<[Value; 2]>>> {
        self.move_from(position)?;
        let sides = match player {
            _ if self.is_impartial => 0..self.expressions.moves.len(),
            Player::Left => 0..1,
            Player::Right => 1..2,
        };
        let mut options = Vec::new();
        for side in sides {
            self.add_options(side, &mut options).map_err(|stop| {
                let key = self.definition.source.moves[side].0;
                self.blame(stop, format!("`{key}` of {}", named(position)))
            })?;
        }
        Ok(options)
    }

    /// Makes it the position whose moves are evaluated.
    fn move_from(&mut self, position: &Value) -> Eval<()> {
        let size = if self.expressions.moves_read_size { self.size(position)? } else { 0 };
        let inputs = self.evaluator.change();
        inputs.position.set(position);
        inputs.size = size;
        Ok(())
    }

    fn add_options(&mut self, side: usize, options: &mut Vec<SmallVec<[Value; 2]>>) -> Eval<()> {
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let listed = evaluator.value(&self.expressions.moves[side])?.into_items()?;
        work::spend(100 + 40 * listed.len())?;
        options.reserve(listed.len());
        for option in std::rc::Rc::unwrap_or_clone(listed) {
            if self.definition.has_chance {
                options.extend(results::of(&option)?.into_iter().map(|it| smallvec![it.position]));
                continue;
            }
            options.push(match self.definition.splits {
                true => option.into_items()?.iter().cloned().collect(),
                false => smallvec![option],
            });
        }
        Ok(())
    }

    /// The fault's span is in the game's program, and would mean nothing in the claim's.
    fn blame(&self, mut stop: NoValue, place: String) -> NoValue {
        if let Reason::Fault(fault) = &mut *stop.0 {
            fault.message = format!("in {place}: {}", self.expressions.program.describe(fault));
            fault.span = None;
        }
        stop
    }
}

pub(super) fn named(position: &Value) -> String {
    excerpt(&spell(position))
}

/// The cycle ends where it starts.
pub(super) fn looping<T: Copy>(cycle: &[T], position: impl Fn(T) -> Value) -> NoValue {
    let spelled = |steps: &[T]| steps.iter().map(|&step| named(&position(step))).join(" -> ");
    let help = "if it may, add loops = true directly under [game]";
    if cycle.len() <= MOST_STEPS_SHOWN {
        return format!("play can loop: {}; {help}", spelled(cycle)).into();
    }
    let start = spelled(&cycle[..MOST_STEPS_SHOWN - 2]);
    let end = spelled(&cycle[cycle.len() - 2..]);
    let moves = grouped(cycle.len() - 1);
    format!("play can loop: {start} -> ... -> {end}, in {moves} moves; {help}").into()
}

pub(super) fn endless(position: &Value) -> NoValue {
    let (position, limit) = (named(position), grouped(LONGEST_PLAY));
    Fault::limit(format!("play from {position} goes on past the limit of {limit} moves")).into()
}

/// The first item of `positions` at the least size that has one. A size at which it fails is passed
/// over, since the bounds may leave that size out.
fn first_listed(program: &Program, positions: &Node) -> Result<Value, Option<NoValue>> {
    let mut evaluator = Inputs::evaluator(program, Method::Single);
    let mut failure = None;
    for size in (1..=LATEST_START).chain([0]) {
        evaluator.change().size = size;
        let mut first = None;
        let listed = (&mut evaluator as &mut Evaluator).for_each_item(positions, &mut |position| {
            first = Some(position);
            ControlFlow::Break(())
        });
        match (first, listed.map_err(NoValue::fault)) {
            (Some(position), _) => return Ok(position),
            (None, Err(mut fault)) => {
                let is_limit = fault.is_limit();
                fault.message = format!("at size {size}: {}", fault.message);
                failure.get_or_insert(fault.into());
                if is_limit {
                    break;
                }
            }
            (None, Ok(())) => {}
        }
    }
    Err(failure)
}

/// A position to name in a message.
pub(super) fn least(definition: &Definition) -> Option<String> {
    let (program, positions) = definition.compile_positions()?;
    first_listed(&program, &positions).ok().as_ref().map(named)
}

/// A small position, whose size is known.
pub(super) fn first_position(definition: &Arc<Definition>) -> Result<Value, Complaint> {
    let source = &definition.source;
    let mut rules = GameRules::plain(definition, &Rules::new());
    let Expressions { program, positions, .. } = &rules.expressions;
    let position = first_listed(program, positions).map_err(|failure| match failure {
        Some(stop) => {
            let fault = stop.fault();
            definition.complain(fault.span.unwrap_or(positions.span), fault.message)
        }
        None => Complaint::at(
            source.positions.place.clone(),
            format!("`positions` is empty at every size up to {}", grouped(LATEST_START)),
        ),
    })?;
    let size = rules.size(&position);
    size.map_err(|stop| Complaint::at(source.size.place.clone(), stop.fault().message))?;
    Ok(position)
}
