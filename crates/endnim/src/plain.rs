//! EndNim from its definition, for `gainsay verify` and the property tests.

pub mod certificate;
pub mod reading;
pub mod verifier;

use std::ops::RangeInclusive;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::{
    PlainRules, PlainSolver, PlainTake, parse_list, read_list, spell_list,
};
use gainsay_domain::plain::{Deadline, PlainGame, range};
use gainsay_domain::proof::{Rechecked, Watch};
use gainsay_language::{Eval, Value, Word, World};
use gainsay_math::{limits, order};
use serde::Deserialize;

use self::certificate::{METHOD, Tiles};
use self::reading::Reading;

/// A move takes from the stack at either end.
#[derive(Clone)]
pub struct RowMoves(pub PlainTake);

fn mirror(row: &[u32]) -> Vec<u32> {
    row.iter().rev().copied().collect()
}

fn normal(mut row: Vec<u32>) -> Vec<u32> {
    row.retain(|&height| height > 0);
    mirror(&row).max(row)
}

fn boxes(row: &[u32]) -> u32 {
    row.iter().sum()
}

impl PlainRules for RowMoves {
    fn options(&self, row: &[u32]) -> Vec<Vec<u32>> {
        let mut options = Vec::new();
        for row in [row, &mirror(row)] {
            if let [end, rest @ ..] = row {
                let remainders = self.0.remainders(*end).into_iter();
                options.extend(remainders.map(|left| normal([&[left], rest].concat())));
            }
        }
        order::sort_by_key(&mut options, |option| (boxes(option), option.len(), option.clone()));
        options.dedup();
        options
    }

    fn position(&self, value: &Value) -> Eval<Vec<u32>> {
        read_list(value).map(normal)
    }

    fn value(&self, row: &[u32]) -> Value {
        Value::integers(row)
    }
}

pub struct PlainEndNim {
    settings: Settings,
    words: Vec<Word>,
    boxes: RangeInclusive<u32>,
    stacks: RangeInclusive<u32>,
    tallest: u32,
    solver: PlainSolver,
    row: Vec<u32>,
}

impl PlainEndNim {
    pub fn new(settings: &Settings, words: Vec<Word>) -> PlainEndNim {
        PlainEndNim {
            settings: settings.clone(),
            words,
            boxes: range(settings, "boxes", 1..=limits::BOXES),
            stacks: range(settings, "stacks", 0..=limits::BOXES),
            tallest: *range(settings, "height", 1..=limits::BOXES).end(),
            solver: PlainSolver::new(RowMoves(PlainTake::of(settings))),
            row: Vec::new(),
        }
    }

    /// Adds the rows that go on from `row` with so many boxes in so many stacks.
    fn complete(
        &self,
        row: &mut Vec<u32>,
        boxes: u32,
        stacks: u32,
        most: usize,
        found: &mut Vec<Vec<String>>,
    ) {
        if boxes < stacks || boxes > stacks * self.tallest || found.len() > most {
            return;
        }
        if stacks == 0 && *row >= mirror(row) {
            found.push(vec![spell_list(row), spell_list(&mirror(row))]);
        }
        for next in 1..=boxes.min(self.tallest) {
            row.push(next);
            self.complete(row, boxes - next, stacks - 1, most, found);
            row.pop();
        }
    }
}

impl PlainGame for PlainEndNim {
    fn is_within_bounds(&self, object: &str) -> bool {
        parse_list(object).is_ok_and(|row| {
            self.boxes.contains(&boxes(&row))
                && self.stacks.contains(&(row.len() as u32))
                && row.iter().all(|&height| height <= self.tallest)
        })
    }

    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>> {
        let mut found = Vec::new();
        if self.boxes.contains(&size) {
            for stacks in self.stacks.clone().take_while(|&stacks| stacks <= size) {
                self.complete(&mut Vec::new(), size, stacks, most, &mut found);
            }
        }
        found
    }

    fn load(&mut self, object: &str) -> Result<Value, String> {
        self.solver.make_room();
        self.row = parse_list(object)?;
        Ok(Value::integers(&self.row))
    }

    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value> {
        let name = word.name;
        self.solver.deadline = deadline;
        match name {
            "boxes" | "size" => Ok(Value::integer(boxes(&self.row))),
            "stacks" => Ok(Value::integer(self.row.len() as i64)),
            "take" => PlainTake::of(&self.settings).value(),
            _ => self.solver.word(name, arguments),
        }
    }

    fn method_of_proof(&self) -> Option<&'static str> {
        Some(METHOD)
    }

    fn recheck_proof(
        &mut self,
        claim: &Claim,
        certificate: &serde_json::Value,
        watch: &Watch,
    ) -> Result<Rechecked, String> {
        let tiles = Tiles::deserialize(certificate).map_err(|error| error.to_string())?;
        let reading = Reading::new(claim, &self.words, &self.settings);
        let game = PlainEndNim::new(&self.settings, self.words.clone());
        verifier::verify(&tiles, &reading, game, watch).map(|()| Rechecked::default())
    }
}

impl World for PlainEndNim {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        let open = |argument: &Value| match argument {
            Value::Subject => Value::integers(&self.row),
            other => other.clone(),
        };
        let (word, arguments) = (self.words[word], arguments.iter().map(open).collect::<Vec<_>>());
        self.word(&word, &arguments, Deadline::default())
    }

    fn subject(&mut self) -> Value {
        Value::integers(&self.row)
    }
}
