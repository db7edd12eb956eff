//! Evaluates the columns on a page of objects, as a batch where that can be done.

use std::sync::Arc;

use anyhow::Result;
use gainsay_domain::ObjectEvaluator;
use gainsay_domain::batch::Reading;
use gainsay_domain::claim::Claim;
use gainsay_domain::totals::Outcome;
use gainsay_language::{Batch, Column, Evaluator, NoValue, Node, Wide};
use itertools::Itertools;

use super::page::{Page, Sequences, Spelled};
use crate::conjecture::{Conjecture, pairs};

/// Fewer objects are evaluated sooner one by one.
const NARROWEST_BATCH: usize = 4;

/// An object that meets the assumptions, with all spelled as the results spell it.
pub struct Row<'a> {
    pub object: &'a str,
    pub size: u32,
    pub spelled_size: &'a str,
    /// In a list that has columns.
    pub place: Option<usize>,
    pub outcome: Outcome,
    pub cells: &'a [String],
}

/// An object on which an expression has no value.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Unreadable {
    pub size: u32,
    message: String,
}

type Take<'a> = dyn FnMut(&Row) -> Result<()> + 'a;

/// A file's records, and then the columns that a `Question` added.
pub fn columns(claim: &Claim) -> impl Iterator<Item = &(String, Node)> {
    claim.records.iter().chain(&claim.tallies)
}

pub struct Reader {
    conjecture: Arc<Conjecture>,
    evaluator: ObjectEvaluator,
    is_ordered: bool,
}

impl Reader {
    pub fn new(conjecture: &Arc<Conjecture>, is_ordered: bool) -> Reader {
        Reader { conjecture: conjecture.clone(), evaluator: conjecture.evaluator(), is_ordered }
    }

    pub fn read(&mut self, page: &Page, take: &mut Take) -> Result<()> {
        match page {
            Page::Spelled(objects) => {
                self.evaluator.change().foresee(&mut objects.iter().map(|each| &*each.text));
                objects.iter().try_for_each(|each| self.alone(each, take))
            }
            Page::Numbers(page) => self.together(page, take),
        }
    }

    fn alone(&mut self, object: &Spelled, take: &mut Take) -> Result<()> {
        self.evaluator.given = self.conjecture.given(object.place);
        let is_kept = self.as_written(&object.text, object, take)?;
        if object.has_mirror && (self.is_ordered || !is_kept) {
            let mirror = self.conjecture.domain.mirror(&object.text);
            if let Some(mirror) = mirror.filter(|mirror| *mirror != object.text) {
                self.as_written(&mirror, object, take)?;
            }
        }
        Ok(())
    }

    /// Says whether the object meets the assumptions.
    fn as_written(&mut self, object: &str, origin: &Spelled, take: &mut Take) -> Result<bool> {
        let &Spelled { size, place, .. } = origin;
        let conjecture = &*self.conjecture;
        let claim = &*conjecture.claim;
        let failure = |cause: String| {
            let message = match conjecture.is_one_of_many {
                true => format!("on {object} ({}): {cause}", pairs(&conjecture.settings.rules)),
                false => format!("on {object}: {cause}"),
            };
            Unreadable { size, message }
        };
        let describe = |stop: NoValue| claim.describe(&stop.fault());
        self.evaluator.change().load(object).map_err(failure)?;
        let evaluator: &mut Evaluator = &mut *self.evaluator;
        let outcome = claim.outcome(evaluator).map_err(|stop| failure(describe(stop)))?;
        if outcome == Outcome::Skipped {
            return Ok(false);
        }
        let cell = |(name, node): &(String, Node)| match evaluator.value(node) {
            Ok(value) => Ok(value.spelled(claim.brackets)),
            Err(stop) => Err(failure(format!("in the column `{name}`: {}", describe(stop)))),
        };
        let cells: Vec<String> = columns(claim).map(cell).try_collect()?;
        let spelled_size = &size.to_string();
        take(&Row { object, size, spelled_size, place, outcome, cells: &cells })?;
        Ok(true)
    }

    fn together(&mut self, page: &Sequences, take: &mut Take) -> Result<()> {
        let [forwards, backwards] = self.both_ways(page);
        let brackets = self.conjecture.claim.brackets;
        let (size, spelled_size) = (page.size, &page.size.to_string());
        let mut object = String::new();
        let mut cells = Vec::new();
        for (place, numbers) in page.iter().enumerate() {
            if forwards.given_up.at(place) == 1 || backwards.given_up.at(place) == 1 {
                spell(numbers.iter(), &mut object);
                let text = object.clone();
                self.alone(&Spelled { size, text, has_mirror: true, place: None }, take)?;
                continue;
            }
            for (way, is_mirror) in [(&forwards, false), (&backwards, true)] {
                if way.checked.at(place) == 0 {
                    continue;
                }
                match is_mirror {
                    false => spell(numbers.iter(), &mut object),
                    true => spell(numbers.iter().rev(), &mut object),
                }
                cells.clear();
                cells.extend(way.values.iter().map(|values| values.at(place).spelled(brackets)));
                let has_failed = way.failed.at(place) == 1;
                let outcome = if has_failed { Outcome::Failed } else { Outcome::Passed };
                let (object, cells) = (&object, &cells);
                take(&Row { object, size, spelled_size, place: None, outcome, cells })?;
            }
        }
        Ok(())
    }

    fn both_ways(&mut self, page: &Sequences) -> [Reading; 2] {
        if !self.start_batch(page) {
            return [Reading { given_up: Column::ALL, ..Reading::NONE }, Reading::NONE];
        }
        let item = |place: usize| {
            let cells = page.iter().map(|numbers| numbers[place] as i32);
            let bound = page.iter().map(|numbers| numbers[place] as i32).max().unwrap_or(0);
            Wide::integers(Column::new(cells.collect(), bound))
        };
        let mut items = (0..page.length).map(item).collect_vec();
        let forwards = self.one_way(&items, page.count, &Column::ALL);
        let open = match self.is_ordered {
            true => forwards.given_up.not(),
            // Words are blind to the way round.
            false if !forwards.has_read_items => Column::NONE,
            false => forwards.checked.or(&forwards.given_up).not(),
        };
        if open.is_empty() {
            return [forwards, Reading::NONE];
        }
        let differs = |numbers: &[u32]| i32::from(numbers.iter().ne(numbers.iter().rev()));
        let open = open.and(&Column::new(page.iter().map(differs).collect(), 1));
        items.reverse();
        let backwards = self.one_way(&items, page.count, &open);
        [forwards, backwards]
    }

    /// Says whether the page can be a batch.
    fn start_batch(&mut self, page: &Sequences) -> bool {
        let mut first = String::new();
        spell(page.iter().take(1).flatten(), &mut first);
        let world = self.evaluator.change();
        page.count >= NARROWEST_BATCH && world.load(&first).is_ok() && world.start_batch(page.count)
    }

    fn one_way(&mut self, items: &[Wide], width: usize, live: &Column) -> Reading {
        let claim = &*self.conjecture.claim;
        let batch = Batch::new(&claim.program, &mut *self.evaluator, items.iter().cloned(), width);
        Reading::new(claim, batch, live, columns(claim), |_, _| Column::ALL)
    }
}

fn spell<'a>(numbers: impl Iterator<Item = &'a u32>, text: &mut String) {
    text.clear();
    text.push('[');
    for (place, &number) in numbers.enumerate() {
        if place > 0 {
            text.push(',');
        }
        // Formatting would take longer than solving, and most numbers have one digit.
        match char::from_digit(number, 10) {
            Some(digit) => text.push(digit),
            None => text.push_str(&number.to_string()),
        }
    }
    text.push(']');
}
