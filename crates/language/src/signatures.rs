//! Which types the operators take and give. An `Err` says what is wrong.

use itertools::Itertools;

use super::operators::{Arithmetic, Comparison};
use super::types::Type;

pub fn arithmetic(operator: Arithmetic, left: &Type, right: &Type) -> Result<Type, String> {
    let is_collection = |found: &Type| matches!(found, Type::Sequence(_) | Type::Text);
    let (left, right) = (&left.rearranged(), &right.rearranged());
    let result = match (operator, left, right) {
        (Arithmetic::Plus | Arithmetic::Minus, ..) if left.join(right) == Some(Type::Game) => {
            Some(Type::Game)
        }
        (Arithmetic::Times, Type::Game, times) | (Arithmetic::Times, times, Type::Game) => {
            times.fits(&Type::Number).then_some(Type::Game)
        }
        (Arithmetic::Plus, ..) => {
            left.join(right).filter(|sum| sum.fits(&Type::Number) || is_collection(sum))
        }
        (Arithmetic::Times, Type::Any, Type::Any | Type::Number)
        | (Arithmetic::Times, Type::Number, Type::Any) => Some(Type::Any),
        (Arithmetic::Times, many, times) | (Arithmetic::Times, times, many)
            if is_collection(many) && times.fits(&Type::Number) =>
        {
            Some(many.clone())
        }
        _ => (left.fits(&Type::Number) && right.fits(&Type::Number)).then_some(Type::Number),
    };
    result.ok_or_else(|| format!("`{}` cannot take {left} and {right}", operator.symbol()))
}

pub fn comparison(operator: Comparison, left: &Type, right: &Type) -> Result<(), String> {
    if operator.is_membership() {
        let common = right.item().and_then(|item| item.join(left));
        return common.map(drop).ok_or_else(|| format!("cannot look for {left} in {right}"));
    }
    match left.join(right) {
        None => Err(format!("cannot compare {left} with {right}")),
        Some(Type::Game) => Ok(()),
        Some(common) if operator.is_equality() || common.is_totally_ordered() => Ok(()),
        Some(_) => Err(format!("{left} has no order, as games are only partly ordered")),
    }
}

/// Advice for a function that orders its arguments, if there are games in them.
pub fn hint_on_games(function: &str, arguments: &[Type]) -> Option<String> {
    let advice = "games are only partly ordered: write `all(g >= h for h in ...)`, \
                  or list them with `distinct`";
    let has_games = !arguments.iter().all(Type::is_totally_ordered);
    (has_games && matches!(function, "min" | "max" | "sorted")).then(|| advice.into())
}

pub fn listed(arguments: &[Type]) -> String {
    if arguments.is_empty() {
        "no arguments".into()
    } else {
        arguments.iter().take(8).join(" and ")
    }
}
