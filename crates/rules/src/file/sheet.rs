//! A position of a game in a file, with its options and the winning moves among them.

use anyhow::{Result, anyhow};
use gainsay_domain::impartial;
use gainsay_domain::picture::canvas::abridged;
use gainsay_domain::sheet::{LEFT_OUT, Sheet, Style, told};
use gainsay_domain::{Domain, ObjectWorld, Settings, pairs};
use gainsay_language::{Brackets, Eval, Fault, NoValue, Value, Word, World};
use itertools::Itertools;

use super::FileGame;
use super::spelling::spell;
use super::words::takes_sums;
use super::world::FileWorld;

const WORDS: [&str; 3] = ["value", "outcome", "misere_outcome"];
const PLAYS: [&str; 2] = ["normal play", "misère play"];
/// Each player's name, word for options, and outcome.
const PLAYERS: [(&str, &str, &str); 2] =
    [("Left", "left_options", "L"), ("Right", "right_options", "R")];
/// A canonical form can fill pages. A CSV has it in full.
const LONGEST_FACT: usize = 400;
const LONGEST_CELL: usize = 48;

pub fn sheet(game: &FileGame, settings: &Settings, object: &str, style: Style) -> Result<Sheet> {
    let mut world = FileWorld::new(&game.definition, settings);
    world.load(object).map_err(|cause| anyhow!(cause))?;
    let mut asker = Asker { world, words: game.words(), splits: game.definition.splits };
    if !game.definition.is_impartial_under(&settings.rules) {
        let sheet = partizan(&mut asker, settings, style);
        return sheet.map_err(|stop| anyhow!("{object}: {}", stop.fault().message));
    }
    impartial::sheet::laid_out("position", settings, object, style, |words| {
        let rows = asker.options("options").and_then(|options| {
            let entries = [asker.own()].into_iter().chain(options);
            let row = |entry: Entry| {
                let cells = words.iter().map(|word| asker.cell(word, &entry));
                [Ok(entry.name())].into_iter().chain(cells).collect()
            };
            entries.map(row).collect()
        });
        Ok(rows.map_err(NoValue::fault))
    })
}

/// The position or one of its options.
struct Entry {
    value: Value,
    /// Whether the value is a sequence of positions.
    is_sum: bool,
}

impl Entry {
    fn name(&self) -> String {
        match &self.value {
            Value::Sequence(parts) if self.is_sum && parts.is_empty() => "nothing".into(),
            Value::Sequence(parts) if self.is_sum => parts.iter().map(spell).join(" + "),
            position => spell(position),
        }
    }
}

/// Calls the words that claims call, so that a sheet cannot disagree with a verdict.
struct Asker {
    world: FileWorld,
    words: Vec<Word>,
    splits: bool,
}

impl Asker {
    fn own(&mut self) -> Entry {
        Entry { value: self.world.subject(), is_sum: false }
    }

    fn call(&mut self, name: &str, entry: &Entry) -> Eval<Value> {
        let is_meant = |word: &Word| word.name == name && takes_sums(word) == entry.is_sum;
        let word = self.words.iter().position(is_meant).expect("a sheet asks for the game's words");
        self.world.call(word, std::slice::from_ref(&entry.value))
    }

    fn cell(&mut self, name: &str, entry: &Entry) -> Eval<String> {
        Ok(self.call(name, entry)?.spelled(Brackets::Square))
    }

    fn options(&mut self, word: &str) -> Eval<Vec<Entry>> {
        let own = self.own();
        let options = self.call(word, &own)?.items()?;
        Ok(options.iter().map(|x| Entry { value: x.clone(), is_sum: self.splits }).collect())
    }
}

/// In a CSV the position itself is the first row. A word that is past a limit has empty cells.
fn partizan(asker: &mut Asker, settings: &Settings, style: Style) -> Eval<Sheet> {
    let mut entries = vec![(None, asker.own())];
    for (player, word, letter) in PLAYERS {
        let options = asker.options(word)?.into_iter();
        entries.extend(options.map(|option| (Some((player, letter)), option)));
    }
    let mut limits = Vec::<(&str, Fault)>::new();
    let mut columns = Vec::new();
    for word in WORDS {
        let column = entries.iter().map(|(_, entry)| asker.cell(word, entry)).try_collect();
        columns.push(match column.map_err(NoValue::fault) {
            Err(fault) if fault.is_limit() => {
                limits.push((word, fault));
                vec![String::new(); entries.len()]
            }
            column => column?,
        });
    }

    let mut facts = vec![
        ("position", entries[0].1.name()),
        ("rules", pairs(&settings.rules)),
        (WORDS[0], abridged(&columns[0][0], LONGEST_FACT)),
    ];
    facts.extend(PLAYS.into_iter().zip(columns[1..].iter().map(|column| told(&column[0]).into())));
    facts.retain(|(_, fact)| !fact.is_empty());
    facts.extend(limits.iter().map(|(word, limit)| (LEFT_OUT, format!("{word}, as {limit}"))));

    let for_csv = matches!(style, Style::Csv);
    let mut rows = Vec::new();
    for (place, (mover, entry)) in entries.iter().enumerate() {
        let [value, normal, misere] = [0, 1, 2].map(|word| columns[word][place].as_str());
        // After a move it is the opponent's turn.
        let wins = [normal, misere].map(|outcome| {
            mover.filter(|_| !outcome.is_empty()).map(|(_, own)| outcome == own || outcome == "P")
        });
        let name = entry.name();
        if for_csv {
            let role = mover.map_or("position".into(), |(player, _)| player.to_lowercase());
            let wins = wins.map(|wins| wins.map_or(String::new(), |wins| wins.to_string()));
            rows.push(texts(&[&name, value, normal, misere, &role, &wins[0], &wins[1]]));
        } else if let Some((player, _)) = mover {
            let marks = ["* normal", "* misère"].into_iter().zip(wins);
            let marks = marks.filter_map(|(mark, wins)| wins?.then_some(mark)).join("  ");
            let value = abridged(value, LONGEST_CELL);
            rows.push(texts(&[player, &name, &value, normal, misere, &marks]));
        }
    }
    let header = match for_csv {
        true => [&["object"], &WORDS[..], &["role", "wins_normal", "wins_misere"]].concat(),
        false => [&["player", "option"], &WORDS[..], &["winning move"]].concat(),
    };
    Ok(Sheet { facts, header: texts(&header), rows, legend: "" })
}

fn texts(cells: &[&str]) -> Vec<String> {
    cells.iter().map(ToString::to_string).collect()
}
