//! EndNim from its definition, for `gainsay verify` and the property tests.

use std::ops::RangeInclusive;

use gainsay_domain::Settings;
use gainsay_domain::impartial::plain::{
    PlainRules, PlainSolver, PlainTake, parse_list, read_list, spell_list,
};
use gainsay_domain::plain::{Deadline, PlainGame, range};
use gainsay_language::{Eval, Value, Word};
use gainsay_math::limits;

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
    type Part = u32;

    fn options(&self, row: &[u32]) -> Vec<Vec<u32>> {
        let mut options = Vec::new();
        for row in [row, &mirror(row)] {
            if let [end, rest @ ..] = row {
                let remainders = self.0.remainders(*end).into_iter();
                options.extend(remainders.map(|left| normal([&[left], rest].concat())));
            }
        }
        options.sort_by_cached_key(|option| (boxes(option), option.len(), option.clone()));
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
    boxes: RangeInclusive<u32>,
    stacks: RangeInclusive<u32>,
    tallest: u32,
    solver: PlainSolver<RowMoves>,
    row: Vec<u32>,
}

impl PlainEndNim {
    pub fn new(settings: &Settings) -> PlainEndNim {
        PlainEndNim {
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
            "take" => self.solver.rules.0.value(),
            _ => self.solver.word(name, arguments),
        }
    }
}
