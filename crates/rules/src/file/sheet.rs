//! The sheet of a position in a game with loops or chance, with what each move leads to.
//!
//! It is laid out as `gainsay_domain::options` does for other games.

use gainsay_domain::picture::canvas::abridged;
use gainsay_domain::sheet::{LEFT_OUT, Sheet};
use gainsay_domain::{Rules, pairs};
use gainsay_language::{Brackets, Eval, NoValue, Value};
use gainsay_math::exact::to_decimal;
use gainsay_math::real::Real;
use itertools::{Itertools, chain, izip};

use super::rules::{MoveResult, Player};
use super::spelling::spell;
use super::words;
use super::world::FileWorld;
use crate::fold::Fold;

/// A CSV has both in full.
const LONGEST_MOVE: usize = 120;
const LONGEST_FRACTION: usize = 15;
const OF_DRAWS: &str = "N: the player to move wins   P: loses   D: neither can force a win";
const OF_CHANCES: &str = "A move lists weight × position, and has the chances of whoever makes \
                          it.   * best   ? too close to call";

/// Under one kind of play, the value of the position and then of each move. A move's is followed by
/// whether it wins or is best, unless that is unknown.
type Column = Vec<(String, Option<bool>)>;

pub fn of(world: &mut FileWorld, position: &Value, rules: &Rules, for_csv: bool) -> Eval<Sheet> {
    let has_chance = world.solver.rules.definition.has_chance;
    let (words, role, marks) = match has_chance {
        true => (["win_chance", "misere_win_chance"], "move", ["best_normal", "best_misere"]),
        false => (["outcome", "misere_outcome"], "option", ["wins_normal", "wins_misere"]),
    };
    let options = words::options(world, position, Player::Left)?.into_items()?;
    let names = match has_chance {
        true => world.solver.rules.moves_of_chance(position)?.iter().map(|it| name(it)).collect(),
        false => options.iter().map(spell).collect_vec(),
    };
    let mut facts = vec![("position", spell(position)), ("rules", pairs(rules))];
    let mut columns = Vec::new();
    for (word, fold) in words.into_iter().zip([Fold::Outcome, Fold::MisereOutcome]) {
        let column = match has_chance {
            true => chances(world, fold, position, for_csv),
            false => chain([position], options.iter()).map(|x| outcome(world, fold, x)).collect(),
        };
        let column = match column.map_err(NoValue::fault) {
            Err(fault) if fault.is_limit() => {
                facts.push((LEFT_OUT, format!("{word}, as {fault}")));
                vec![(String::new(), Some(false)); names.len() + 1]
            }
            column => column?,
        };
        facts.push((word, column[0].0.clone()));
        columns.push(column);
    }
    facts.retain(|(_, fact)| !fact.is_empty());

    let lines = izip!(0.., chain([spell(position)], names), &columns[0], &columns[1]);
    let row = |(line, name, normal, misere): (usize, String, &(String, _), &(String, _))| {
        let mut row = vec![name, normal.0.clone(), misere.0.clone()];
        if for_csv {
            row.push(if line == 0 { "position" } else { role }.into());
            row.extend([normal, misere].map(|(value, is_best)| {
                match line == 0 || value.is_empty() {
                    true => String::new(),
                    false => Value::truth(*is_best).spelled(Brackets::Square),
                }
            }));
        } else {
            let mark = |(play, is_best)| match is_best {
                Some(false) => None,
                Some(true) => Some(format!("* {play}")),
                None => Some(format!("? {play}")),
            };
            row[0] = abridged(&row[0], LONGEST_MOVE);
            let plays = [("normal", normal.1), ("misère", misere.1)];
            row.push(plays.into_iter().filter_map(mark).join("  "));
        }
        row
    };
    let header = match for_csv {
        true => [&["object"][..], &words, &["role"], &marks].concat(),
        false => {
            [&[role][..], &words, &[if has_chance { "best" } else { "winning move" }]].concat()
        }
    };
    Ok(Sheet {
        facts,
        header: header.into_iter().map(String::from).collect(),
        rows: lines.skip(usize::from(!for_csv)).map(row).collect(),
        legend: if has_chance { OF_CHANCES } else { OF_DRAWS },
    })
}

fn name(results: &[MoveResult]) -> String {
    let name = |MoveResult { weight, position, again }: &MoveResult| {
        format!("{weight} × {}{}", spell(position), if *again { " again" } else { "" })
    };
    results.iter().map(name).join(", ")
}

fn outcome(world: &mut FileWorld, fold: Fold, position: &Value) -> Eval<(String, Option<bool>)> {
    let letter = world.solver.outcome_of(fold, position)?;
    Ok((letter.into(), Some(letter == 'P')))
}

fn chances(world: &mut FileWorld, fold: Fold, position: &Value, for_csv: bool) -> Eval<Column> {
    let own = world.solver.win_chance(fold, position)?;
    let moves = world.solver.move_chances(fold, position)?;
    let spelled = |chance: &Real| match Value::from(chance.clone()) {
        Value::Number(exact) if !for_csv && exact.to_string().len() > LONGEST_FRACTION => {
            to_decimal(&exact.ratio(), 6)
        }
        value => value.spelled(Brackets::Square),
    };
    let is_best = |place: usize| {
        let mut rivals = chain(&moves[..place], &moves[place + 1..]);
        let is_beaten = rivals.clone().any(|rival| rival.lower() > moves[place].upper());
        (is_beaten || rivals.all(|rival| rival.upper() <= moves[place].lower()))
            .then_some(!is_beaten)
    };
    let of_moves = moves.iter().enumerate().map(|(place, it)| (spelled(it), is_best(place)));
    Ok(chain([(spelled(&own), None)], of_moves).collect())
}
