//! Which types the operators take and give. An `Err` says what is wrong.

use gainsay_math::exact::Number;
use itertools::Itertools;

use crate::functions::Function;
use crate::operators::{Arithmetic, Comparison};
use crate::program::{Kind, Node};
use crate::types::Type;

pub fn arithmetic(operator: Arithmetic, left: &Type, operand: &Node) -> Result<Type, String> {
    let is_collection = |found: &Type| matches!(found, Type::Sequence(_) | Type::Text);
    let (left, right) = (&left.rearranged(), &operand.type_.rearranged());
    let result = match (operator, left, right) {
        (_, Type::Real, other) | (_, other, Type::Real) => {
            use Arithmetic::{Minus, Over, Plus, Power, Times};
            let is_whole_power = operator == Power && *right != Type::Real;
            let takes_reals = is_whole_power || matches!(operator, Plus | Minus | Times | Over);
            (takes_reals && other.fits(&Type::Real)).then_some(Type::Real)
        }
        (Arithmetic::Plus | Arithmetic::Minus, ..) if left.join(right) == Some(Type::Game) => {
            Some(Type::Game)
        }
        (Arithmetic::Times, Type::Game, times) | (Arithmetic::Times, times, Type::Game) => {
            times.fits(&Type::Number).then_some(Type::Game)
        }
        (Arithmetic::Plus, ..) => {
            left.join(right).filter(|sum| sum.fits(&Type::Number) || is_collection(sum))
        }
        (Arithmetic::Times, Type::Any, Type::Any | Type::Whole | Type::Number)
        | (Arithmetic::Times, Type::Whole | Type::Number, Type::Any) => Some(Type::Any),
        (Arithmetic::Times, many, times) | (Arithmetic::Times, times, many)
            if is_collection(many) && times.fits(&Type::Number) =>
        {
            Some(many.clone())
        }
        _ if !left.fits(&Type::Number) || !right.fits(&Type::Number) => None,
        _ if operator == Arithmetic::FloorOver || operator.is_of_bits() => Some(Type::Whole),
        (Arithmetic::Over, ..) => Some(Type::Number),
        // A negative exponent gives a fraction.
        (Arithmetic::Power, ..) if !matches!(operand.kind, Kind::Number(Number::Small(0..))) => {
            Some(Type::Number)
        }
        _ => Type::Whole.join(left).and_then(|left| left.join(right)),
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

const HINT_ON_A_GRAPH: &str = "`graph(...)` makes a graph of its spelling";
pub const HINT_ON_A_REAL: &str =
    "a real is known only by its enclosure; `floor(x)`, `lower(x)` and `upper(x)` are exact";

/// The likely cause of a clash between two types.
pub fn hint_on_clash(clashing: [&Type; 2]) -> Option<&'static str> {
    use Type::{Game, Graph, Mixed, Number, Real, Sequence, Text};
    Some(match clashing.map(Type::widened) {
        [Number, Sequence(_) | Mixed(_)] | [Sequence(_) | Mixed(_), Number] => {
            "a sequence of one item is written `[3]` or `(3,)`"
        }
        [Text, Sequence(item)] | [Sequence(item), Text] if *item == Text => {
            "`join(...)` makes a text of letters, and `t[::-1]` reverses a text"
        }
        [Game, Text] | [Text, Game] => "`game(...)` makes a game of its spelling",
        [Graph, Text] | [Text, Graph] => HINT_ON_A_GRAPH,
        [Real, Number] | [Number, Real] => HINT_ON_A_REAL,
        [Number, Game] => "`mean_value(g)` is the number that g equals, if `is_number(g)`",
        _ => return None,
    })
}

/// Advice for an operator on bits that is given a test, or a power that is given a real.
pub fn hint_on_operands(operator: Arithmetic, operands: [&Type; 2]) -> Option<&'static str> {
    let advice = match operator {
        Arithmetic::Power if *operands[1] == Type::Real => {
            return Some("an exponent is a whole number; write `exp(y * log(x))` for `x ** y`");
        }
        Arithmetic::BitAnd => "write `and` between tests",
        Arithmetic::BitOr => "write `or` between tests",
        Arithmetic::ShiftLeft | Arithmetic::ShiftRight => "write `implies(a, b)` between tests",
        _ => return None,
    };
    operands.contains(&&Type::Truth).then_some(advice)
}

/// Advice for a function that orders its arguments, if there are games in them.
pub fn hint_on_games(function: Function, arguments: &[Type]) -> Option<String> {
    let advice = "games are only partly ordered: write `all(g >= h for h in ...)`, \
                  or list them with `distinct`";
    let has_games = !arguments.iter().all(Type::is_totally_ordered);
    (has_games && matches!(function, Function::Min | Function::Max | Function::Sorted))
        .then(|| advice.into())
}

/// Advice for a function that is given a real, if it takes an exact number in its place.
pub fn hint_on_reals(function: Function, arguments: &[Type]) -> Option<String> {
    use Function::{Count, Distinct, Index, Max, Min, Period, Preperiod, Runs, Sorted};
    let advice = match function {
        Min | Max | Sorted | Distinct | Runs | Index | Count | Period | Preperiod => {
            "enclosures may leave the order of two reals open: compare them within `all(...)` or \
             `any(...)`, or take `min` or `max` of the reals alone"
        }
        _ if function.result(&[Type::Real]).is_some() => return None,
        _ => HINT_ON_A_REAL,
    };
    arguments.iter().any(Type::has_real).then(|| advice.into())
}

/// Advice for a function that is given a graph for its vertices, or a spelling for its graph.
pub fn hint_on_graphs(function: Function, arguments: &[Type]) -> Option<String> {
    let fits_with = |from: Type, to: Type| {
        let swapped = |found: &Type| if *found == from { to.clone() } else { found.clone() };
        function.result(&arguments.iter().map(swapped).collect_vec()).is_some()
    };
    if fits_with(Type::Graph, Type::sequence(Type::Whole)) {
        return Some("a graph is no sequence: write `vertices(g)` or `edges(g)`".into());
    }
    (fits_with(Type::Text, Type::Graph) && !fits_with(Type::Text, Type::Whole))
        .then(|| HINT_ON_A_GRAPH.into())
}

pub fn listed(arguments: &[Type]) -> String {
    if arguments.is_empty() {
        "no arguments".into()
    } else {
        arguments.iter().take(8).join(" and ")
    }
}
