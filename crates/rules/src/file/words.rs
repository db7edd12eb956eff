//! The words of a game in a file.
//!
//! A word that takes positions may have a second sense, with the same name, that takes a sequence
//! of positions in place of each and means their sum. `takes_sums` tells the two apart.

use gainsay_domain::impartial::words::{class_entries, one_of};
use gainsay_language::{Entry, Eval, Reads, Sort, Trap, Value, Word};
use itertools::Itertools;

use super::definition::Definition;
use super::rules::Player;
use super::world::FileWorld;
use crate::fold::Fold;

type Parameters = &'static [(&'static str, Sort)];

const POSITION: Sort = Sort::Named("position");
const POSITIONS: Sort = Sort::Named("positions");
const OPTIONS: Sort = Sort::Named("options");

pub const OF_POSITION: Parameters = &[("x", POSITION)];
pub const OF_POSITION_AND_TERM: Parameters = &[("x", POSITION), ("j", Sort::Number)];
const OF_PARTS: Parameters = &[("x", Sort::Summands(&POSITION))];

/// The parameters of each second sense, after those of the first.
const SECOND_SENSES: [(Parameters, Parameters); 3] = [
    (OF_POSITION, &[("xs", POSITIONS)]),
    (OF_POSITION_AND_TERM, &[("xs", POSITIONS), ("j", Sort::Number)]),
    (OF_PARTS, &[("xs", Sort::Summands(&POSITIONS))]),
];

const OUTCOME_SPELLING: Trap = Trap::Spelling {
    respell: |text| one_of(text, &["P", "N", "L", "R"], r#"an outcome is "P", "N", "L" or "R""#),
    reader: None,
};

const DRAWN_OUTCOME_SPELLING: Trap = Trap::Spelling {
    respell: |text| one_of(text, &["P", "N", "D"], r#"with loops, an outcome is "P", "N" or "D""#),
    reader: None,
};

pub fn of(definition: &Definition) -> Vec<Word> {
    entries(definition).iter().map(|entry| entry.word).collect()
}

/// Those that only games with loops or chance have.
pub fn special() -> impl Iterator<Item = Word> {
    of_draws().into_iter().chain(of_chance(false)).map(|entry| entry.word)
}

/// Why loops or chance, or the want of chance, leave a game without a word.
pub fn why_lacking(definition: &Definition, name: &str) -> Option<&'static str> {
    let has = |entries: &[Entry<FileWorld>]| entries.iter().any(|entry| entry.word.name == name);
    match (definition.has_chance, definition.has_loops) {
        _ if has(&entries(definition)) => None,
        (true, _) => Some("with chance = true, ask for `win_chance` or `misere_win_chance`"),
        _ if has(&of_chance(false)) => Some("only a game with chance = true has it"),
        (_, true) => Some("it needs play to end, and this game has loops = true"),
        _ => None,
    }
}

/// Whether a word means nothing while the players have different moves.
pub fn needs_impartial(name: &str) -> bool {
    name == "options" || reads_class(name)
}

/// The fold that tells all that a word reads of its first argument.
pub fn fold_of(word: &Word, arguments: usize, is_impartial: bool) -> Option<Fold> {
    Some(match (word.name, arguments) {
        _ if takes_sums(word) => return None,
        ("outcome", 1) => Fold::Outcome,
        ("misere_outcome", 1) => Fold::MisereOutcome,
        ("nim_value" | "value" | "outcome", _) if is_impartial => Fold::NimValue,
        ("value" | "outcome", _) => Fold::Value,
        (name, _) if is_impartial && reads_class(name) => Fold::Class,
        _ => return None,
    })
}

fn reads_class(name: &str) -> bool {
    class_entries::<FileWorld>().iter().any(|entry| entry.word.name == name)
}

pub fn takes_sums(word: &Word) -> bool {
    matches!(word.parameters.first(), Some(("xs", _)))
}

/// A partizan game has the words of an impartial one too, for the rule `impartial`.
pub fn entries(definition: &Definition) -> Vec<Entry<FileWorld>> {
    let mut entries = Vec::from(of_the_rules());
    if definition.has_chance {
        return entries.into_iter().chain(of_chance(definition.has_loops)).collect();
    } else if definition.has_loops {
        return entries.into_iter().chain(of_draws()).collect();
    } else if definition.is_partizan {
        entries.extend(of_the_players());
    }
    entries.extend(of_sums().into_iter().flat_map(with_second_sense));
    match definition.splits {
        true => entries.extend(class_entries().into_iter().flat_map(with_second_sense)),
        false => entries.extend(class_entries()),
    }
    entries
}

fn with_second_sense(entry: Entry<FileWorld>) -> impl Iterator<Item = Entry<FileWorld>> {
    let sense = SECOND_SENSES.into_iter().find(|(first, _)| *first == entry.word.parameters);
    let second = sense.map(|(_, parameters)| {
        let meaning = "The same for a sequence of positions, meaning their sum.";
        Entry { word: Word { parameters, meaning, ..entry.word }, code: entry.code }
    });
    std::iter::once(entry).chain(second)
}

fn of_the_rules() -> [Entry<FileWorld>; 4] {
    [
        Entry::new(("position", &[], POSITION), Reads::Object, "The position.", |world, _| {
            Ok(world.position.clone())
        }),
        Entry::new(("size", &[], Sort::Number), Reads::Object, "Its size.", |world, _| {
            world.size().map(Value::integer)
        }),
        Entry::new(
            ("positions", &[("n", Sort::Number)], POSITIONS),
            Reads::Arguments,
            "The positions of size n, in order.",
            positions,
        ),
        Entry::new(
            ("options", OF_POSITION, OPTIONS),
            Reads::Arguments,
            "Its distinct options, in order. In a game that splits, each is a sorted sequence of \
             positions. With chance, they are the positions of all results.",
            |world, a| {
                world.require_impartial()?;
                options(world, &a[0], Player::Left)
            },
        ),
    ]
}

fn of_the_players() -> [Entry<FileWorld>; 2] {
    [
        Entry::new(
            ("left_options", OF_POSITION, OPTIONS),
            Reads::Arguments,
            "Left's distinct options, in order.",
            |world, a| options(world, &a[0], Player::Left),
        ),
        Entry::new(
            ("right_options", OF_POSITION, OPTIONS),
            Reads::Arguments,
            "Right's distinct options, in order.",
            |world, a| options(world, &a[0], Player::Right),
        ),
    ]
}

fn of_sums() -> [Entry<FileWorld>; 3] {
    [
        Entry::<FileWorld>::new(
            ("outcome", OF_PARTS, Sort::Text),
            Reads::Arguments,
            "Who wins the sum in normal play: \"N\", the next player, \"P\", the previous, or \
             \"L\" or \"R\", Left or Right whoever starts.",
            |world, parts| world.solver.outcome(&world.sum(parts)?).map(Value::text),
        )
        .with_trap(OUTCOME_SPELLING),
        Entry::<FileWorld>::new(
            ("misere_outcome", OF_PARTS, Sort::Text),
            Reads::Arguments,
            "Who wins the sum in misère play.",
            |world, parts| world.solver.misere_outcome(&world.sum(parts)?).map(Value::text),
        )
        .with_trap(OUTCOME_SPELLING),
        Entry::new(
            ("value", OF_PARTS, Sort::Game),
            Reads::Arguments,
            "The canonical form of the sum in normal play.",
            |world, parts| world.solver.value(&world.sum(parts)?).map(Value::Game),
        ),
    ]
}

fn of_draws() -> [Entry<FileWorld>; 2] {
    [
        Entry::<FileWorld>::new(
            ("outcome", OF_POSITION, Sort::Text),
            Reads::Arguments,
            "With `loops = true`: \"N\", \"P\", or \"D\" if neither player can force a win.",
            |world, a| world.solver.outcome_of(Fold::Outcome, &a[0]).map(Value::text),
        )
        .with_trap(DRAWN_OUTCOME_SPELLING),
        Entry::<FileWorld>::new(
            ("misere_outcome", OF_POSITION, Sort::Text),
            Reads::Arguments,
            "With `loops = true`: the same in misère play.",
            |world, a| world.solver.outcome_of(Fold::MisereOutcome, &a[0]).map(Value::text),
        )
        .with_trap(DRAWN_OUTCOME_SPELLING),
    ]
}

fn of_chance(has_loops: bool) -> [Entry<FileWorld>; 3] {
    let chance = if has_loops { Sort::Real } else { Sort::Chance };
    let chances = if has_loops { Sort::Reals } else { Sort::Numbers("numbers") };
    [
        Entry::new(
            ("win_chance", OF_POSITION, chance),
            Reads::Arguments,
            "With `chance = true`: the mover's chance to win, if whoever cannot move loses. With \
             loops it is a real.",
            |world, a| world.solver.win_chance(Fold::Outcome, &a[0]).map(Value::from),
        ),
        Entry::new(
            ("misere_win_chance", OF_POSITION, chance),
            Reads::Arguments,
            "The same if whoever cannot move wins.",
            |world, a| world.solver.win_chance(Fold::MisereOutcome, &a[0]).map(Value::from),
        ),
        Entry::new(
            ("move_chances", OF_POSITION, chances),
            Reads::Arguments,
            "The mover's `win_chance` by each move, in the order of `moves`.",
            |world, a| {
                let chances = world.solver.move_chances(Fold::Outcome, &a[0])?;
                Ok(Value::sequence(chances.into_iter().map(Value::from)))
            },
        ),
    ]
}

fn positions(world: &mut FileWorld, arguments: &[Value]) -> Eval<Value> {
    let size = &arguments[0];
    match u32::try_from(size.whole()?) {
        Ok(size) => world.positions(size),
        Err(_) => Err(format!("{} is not a size", size.number()?.abridged()).into()),
    }
}

pub fn options(world: &mut FileWorld, position: &Value, player: Player) -> Eval<Value> {
    let rules = &mut world.solver.rules;
    rules.letters.admit(position)?;
    let options = rules.options(position, player)?.into_iter();
    let options = match rules.definition.splits {
        true => {
            options.map(|sum| Value::sequence(sum.into_iter().sorted_by(Value::order))).collect()
        }
        false => options.flatten().collect_vec(),
    };
    Ok(Value::sequence(options.into_iter().sorted_by(Value::order).dedup_by(Value::equals)))
}
