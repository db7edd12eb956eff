//! The moves of a game of chance, each of which is a list of results.

use gainsay_language::{Eval, Evaluator, Value};
use gainsay_math::exact::Number;
use gainsay_math::work;

use super::{GameRules, named};

/// One is drawn, in proportion to the weights of its move.
pub struct MoveResult {
    pub weight: Number,
    pub position: Value,
    /// Whether the same player moves next.
    pub again: bool,
}

impl GameRules {
    /// In the order of the rules.
    pub fn moves_of_chance(&mut self, position: &Value) -> Eval<Vec<Vec<MoveResult>>> {
        let moves = self.unchecked_moves_of_chance(position)?;
        moves.iter().flatten().try_for_each(|to| self.admit_move(position, &to.position))?;
        Ok(moves)
    }

    /// The same, for a caller that sees to `admit_move`.
    pub fn unchecked_moves_of_chance(&mut self, position: &Value) -> Eval<Vec<Vec<MoveResult>>> {
        self.move_from(position)?;
        let evaluator: &mut Evaluator = &mut self.evaluator;
        let moves = evaluator.value(&self.expressions.moves[0]).and_then(Value::into_items);
        let moves = moves.and_then(|moves| moves.iter().map(of).collect());
        moves.map_err(|stop| self.blame(stop, format!("`moves` of {}", named(position))))
    }
}

pub(super) fn of(one_move: &Value) -> Eval<Vec<MoveResult>> {
    let results = one_move.items()?;
    work::spend(100 + 80 * results.len())?;
    if results.is_empty() {
        return Err("a move has no result; leave it out, or give it one".into());
    }
    let read = |result: &Value| match &result.items()?[..] {
        [Value::Number(weight), to, _] if *weight <= Number::ZERO => {
            let (to, weight) = (named(to), weight.abridged());
            Err(format!("a weight must be positive, but the result {to} has {weight}").into())
        }
        [Value::Number(weight), position, Value::Truth(again)] => Ok(MoveResult {
            weight: weight.clone(),
            position: position.clone(),
            again: again.known()?,
        }),
        _ => Err("a result is (weight, position, again)".into()),
    };
    results.iter().map(read).collect()
}
