//! The functions of the values of partizan games. Where a game is wanted, a number will do.

use gainsay_math::exact::Number;
use gainsay_math::partizan::Game;
use itertools::Itertools;

use super::numbers;
use super::rules::{item, of_counts, takes};
use crate::types::Type;
use crate::{Eval, Value};

pub fn of_a_game(types: &[Type]) -> Option<Type> {
    takes(types, &[Type::Game], Type::Number)
}

pub fn of_a_spelling_or_options(types: &[Type]) -> Option<Type> {
    takes(types, &[Type::Text], Type::Game).or(takes(types, &[Type::Game], Type::Game)).or(takes(
        types,
        &vec![Type::sequence(Type::Game); 2],
        Type::Game,
    ))
}

pub fn of_terms(types: &[Type]) -> Option<Type> {
    if item(types)? == Type::Game { Some(Type::Game) } else { of_counts(types) }
}

pub fn game(arguments: &[Value]) -> Eval<Value> {
    let games = |list: &Value| list.items()?.iter().map(Value::game).try_collect();
    Ok(Value::Game(match arguments {
        [Value::Text(text)] => Game::read(text)?,
        [left, right] => Game::new(games(left)?, games(right)?)?,
        _ => arguments[0].game()?,
    }))
}

pub fn sum(terms: &[Value]) -> Eval<Value> {
    if !terms.iter().any(|term| matches!(term, Value::Game(_))) {
        return numbers::sum(terms).map(Value::Number);
    }
    terms.iter().try_fold(Game::zero(), |sum, term| sum.plus(&term.game()?)).map(Value::Game)
}

pub fn listed(games: &[Game]) -> Value {
    Value::sequence(games.iter().cloned().map(Value::Game))
}

pub fn measured(arguments: &[Value], measure: fn(&Game) -> Eval<Number>) -> Eval<Value> {
    measure(&arguments[0].game()?).map(Value::Number)
}
