//! The sheet of a position, with its options and the winning moves among them.
//!
//! It calls the words that claims call, so it serves every game that has them, and cannot disagree
//! with a verdict. In a CSV the position itself is the first row, the winning moves are two columns
//! of booleans, and a word that is past a limit has empty cells.

use anyhow::{Result, anyhow};
use gainsay_language::{Eval, Fault, NoValue, Reads, Value, Word};
use itertools::{Itertools, chain};

use crate::picture::canvas::abridged;
use crate::sheet::{LEFT_OUT, Sheet, Style};
use crate::{Domain, ObjectEvaluator, Settings, pairs};

const IMPARTIAL: [&str; 6] = ["nim_value", "misere_value", "genus", "tame", "phi", "pattern"];
const PARTIZAN: [&str; 3] = ["value", "outcome", "misere_outcome"];
const PLAYS: [&str; 2] = ["normal play", "misère play"];
/// A canonical form can fill pages. A CSV has it in full.
const LONGEST_FACT: usize = 400;
const LONGEST_CELL: usize = 48;

/// What a game's moves are like.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    pub are_partizan: bool,
    /// Whether each option is a sequence of positions. The last word of a name then takes one.
    pub split: bool,
}

pub fn sheet(
    domain: &dyn Domain,
    settings: &Settings,
    object: &str,
    style: Style,
    moves: Moves,
) -> Result<Sheet> {
    let mut evaluator = domain.evaluator(&domain.compiler(Vec::new()).program, settings);
    evaluator.change().load(object).map_err(|cause| anyhow!(cause))?;
    let mut survey = Survey { domain, words: domain.words(), evaluator, moves, lines: Vec::new() };
    let sheet = survey.sheet(settings, matches!(style, Style::Csv));
    sheet.map_err(|stop| anyhow!("{object}: {}", stop.fault().message))
}

/// The position or one of its options.
struct Line {
    /// "position", "option", "Left" or "Right".
    role: &'static str,
    value: Value,
    is_sum: bool,
    cells: Vec<String>,
}

impl Line {
    /// Whether the move to it wins, in normal and in misère play, if that is known.
    fn wins(&self) -> [Option<bool>; 2] {
        let known = |place: usize| self.cells.get(place).filter(|cell| !cell.is_empty());
        match self.role {
            "position" => [None; 2],
            "option" => [0, 1].map(|value| known(value).map(|value| value == "0")),
            // After a move it is the opponent's turn.
            player => [1, 2].map(|outcome| {
                known(outcome).map(|outcome| outcome == "P" || player.starts_with(outcome))
            }),
        }
    }
}

struct Survey<'a> {
    domain: &'a dyn Domain,
    words: Vec<Word>,
    evaluator: ObjectEvaluator,
    moves: Moves,
    lines: Vec<Line>,
}

impl Survey<'_> {
    fn sheet(&mut self, settings: &Settings, for_csv: bool) -> Eval<Sheet> {
        self.list_options()?;
        let subject = self.words.iter().find(|word| word.reads == Reads::Subject);
        let mut facts = vec![
            (subject.map_or("position", |word| word.name), self.name(&self.lines[0])),
            ("rules", pairs(&settings.rules)),
        ];
        let are_partizan = self.moves.are_partizan;
        facts.extend(if are_partizan { self.partizan()? } else { self.impartial()? });
        facts.retain(|(_, fact)| !fact.is_empty());
        let words = if are_partizan { &PARTIZAN[..] } else { &IMPARTIAL[..] };
        let (header, rows) = if for_csv { self.csv(words) } else { self.table(words) };
        let header = header.into_iter().map(String::from).collect();
        Ok(Sheet { facts, header, rows, legend: "" })
    }

    fn list_options(&mut self) -> Eval<()> {
        let value = self.evaluator.change().subject();
        self.lines.push(Line { role: "position", value, is_sum: false, cells: Vec::new() });
        let roles: &[_] = match self.moves.are_partizan {
            true => &[("Left", "left_options"), ("Right", "right_options")],
            false => &[("option", "options")],
        };
        for &(role, word) in roles {
            for value in self.call(word, 0)?.items()?.iter().cloned() {
                self.lines.push(Line { role, value, is_sum: self.moves.split, cells: Vec::new() });
            }
        }
        Ok(())
    }

    /// Fills the cells, and gives the facts. Past a limit, only the nim-values are there.
    fn impartial(&mut self) -> Eval<Vec<(&'static str, String)>> {
        let (normal, misere) = IMPARTIAL.split_at(1);
        self.fill(normal)?.map_or(Ok(()), Err)?;
        let limit = self.fill(misere)?;
        let own = &self.lines[0].cells;
        let outcomes = own.iter().map(|value| told(if value == "0" { "P" } else { "N" }));
        let left_out =
            limit.map(|limit| (LEFT_OUT, format!("{}, as {}", misere.join(", "), limit.message)));
        let values = IMPARTIAL.into_iter().zip(own.iter().cloned());
        Ok(values.chain(PLAYS.into_iter().zip(outcomes)).chain(left_out).collect())
    }

    /// Fills the cells, and gives the facts. Each word may be past a limit by itself.
    fn partizan(&mut self) -> Eval<Vec<(&'static str, String)>> {
        let mut limits = Vec::new();
        for word in PARTIZAN {
            if let Some(limit) = self.fill(&[word])? {
                limits.push((LEFT_OUT, format!("{word}, as {limit}")));
                self.lines.iter_mut().for_each(|line| line.cells.push(String::new()));
            }
        }
        let own = &self.lines[0].cells;
        let value = (PARTIZAN[0], abridged(&own[0], LONGEST_FACT));
        let outcomes = PLAYS.into_iter().zip(own[1..].iter().map(|outcome| told(outcome)));
        Ok(chain!([value], outcomes, limits).collect())
    }

    /// Adds the values of these words to every line, or to none if it gives the limit that was met.
    fn fill(&mut self, words: &[&str]) -> Eval<Option<Fault>> {
        let brackets = self.domain.spec().brackets;
        let asked = (0..self.lines.len()).cartesian_product(words);
        let cells = asked.map(|(line, word)| Ok((line, self.call(word, line)?.spelled(brackets))));
        match cells.collect::<Eval<Vec<_>>>().map_err(NoValue::fault) {
            Err(fault) if fault.is_limit() => return Ok(Some(fault)),
            cells => cells?.into_iter().for_each(|(line, cell)| self.lines[line].cells.push(cell)),
        }
        Ok(None)
    }

    fn call(&mut self, name: &str, line: usize) -> Eval<Value> {
        let Line { value, is_sum, .. } = &self.lines[line];
        let mut senses = self.words.iter().positions(|word| word.name == name);
        let word = if *is_sum { senses.next_back() } else { senses.next() };
        let word = word.expect("a sheet asks for the game's words");
        self.evaluator.change().call(word, std::slice::from_ref(value))
    }

    fn name(&self, line: &Line) -> String {
        match &line.value {
            Value::Sequence(parts) if line.is_sum && parts.is_empty() => "nothing".into(),
            Value::Sequence(parts) if line.is_sum => {
                parts.iter().map(|part| self.domain.write(part)).join(" + ")
            }
            position => self.domain.write(position),
        }
    }

    fn csv(&self, words: &[&'static str]) -> (Vec<&'static str>, Vec<Vec<String>>) {
        let row = |line: &Line| {
            let cells = line.cells.iter().cloned().pad_using(words.len(), |_| String::new());
            let wins = line.wins().map(|wins| wins.map_or(String::new(), |wins| wins.to_string()));
            chain!([self.name(line)], cells, [line.role.to_lowercase()], wins).collect()
        };
        let header = [&["object"], words, &["role", "wins_normal", "wins_misere"]].concat();
        (header, self.lines.iter().map(row).collect())
    }

    fn table(&self, words: &[&'static str]) -> (Vec<&'static str>, Vec<Vec<String>>) {
        let row = |line: &Line| {
            let mut row = [&[self.name(line)], &line.cells[..]].concat();
            if self.moves.are_partizan {
                row[1] = abridged(&row[1], LONGEST_CELL);
                row.insert(0, line.role.into());
            }
            let marks = ["* normal", "* misère"].into_iter().zip(line.wins());
            row.push(marks.filter_map(|(mark, wins)| wins?.then_some(mark)).join("  "));
            row
        };
        let start: &[_] = if self.moves.are_partizan { &["player", "option"] } else { &["option"] };
        let header = [start, &words[..self.lines[0].cells.len()], &["winning move"]].concat();
        (header, self.lines[1..].iter().map(row).collect())
    }
}

/// An outcome's letter with its meaning, or nothing if it was not worked out.
fn told(outcome: &str) -> String {
    let meaning = match outcome {
        "P" => "P: the player to move loses",
        "N" => "N: the player to move wins",
        "L" => "L: Left wins, whoever starts",
        "R" => "R: Right wins, whoever starts",
        _ => "",
    };
    meaning.into()
}
