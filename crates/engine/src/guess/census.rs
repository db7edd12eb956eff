//! The target's exact value on every object, smallest first, as far as the effort goes. It is worked
//! out once, so that trying a guess needs no solver. After those come *strays*: single objects of
//! any size, which a hunt or an earlier run has met.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gainsay_language::{Comparison, Expr};
use gainsay_math::order;
use indexmap::IndexSet;

use super::effort::{Allowance, Effort, Reach};
use crate::conjecture::{Conjecture, pairs};
use crate::table::{Format, Gather, Row, Table, Unreadable};

const LONGEST_WAIT_FOR_ROWS: Duration = Duration::from_millis(50);

pub struct Example {
    pub object: Box<str>,
    pub size: u32,
    pub ruleset: u32,
    /// In a list that has columns.
    pub place: Option<u32>,
    /// The place of its value in `Census::values`.
    pub value: u32,
}

/// An object after the number of its ruleset.
pub type Stray = (u32, String);

pub struct Census {
    /// An object and its mirror are two.
    pub examples: Vec<Example>,
    /// As the results spell them.
    pub values: IndexSet<String>,
    /// How many of the examples lie within `bounds`.
    pub complete: usize,
    /// How many come before the strays.
    pub swept: usize,
    pub bounds: BTreeMap<&'static str, u32>,
    /// An assumption in place of bounds, where a file names more objects than were taken.
    pub size_limit: Option<Expr>,
    is_listed: bool,
    pub notes: Vec<String>,
}

impl Census {
    pub fn take(
        rulesets: &[Arc<Conjecture>],
        effort: Effort,
        threads: usize,
        progress: &dyn Fn(usize),
    ) -> Result<Census> {
        let reach = Reach::of(rulesets, effort);
        let mut taker = Taker {
            reach: &reach,
            threads,
            deadline: Instant::now() + effort.patience(),
            examples: Vec::new(),
            values: IndexSet::new(),
            progress,
        };
        let mut stop: Option<Stop> = None;
        for ruleset in 0..rulesets.len() {
            stop = stop.into_iter().chain(taker.take(ruleset)?).min_by_key(|stop| stop.size);
        }
        let Taker { mut examples, values, .. } = taker;
        order::sort_by_key(&mut examples, |example| example.size);
        let mut notes = Vec::new();
        let end = stop.as_ref().map_or(reach.last_size() + 1, |stop| stop.size);
        if let Some(Stop { cause: Some(cause), .. }) = stop {
            notes.push(format!("the sweep ends before size {end}: {cause}"));
        } else if end <= reach.given_size {
            notes.push(format!(
                "the sweep ends before size {end}, short of the given bounds; --effort extends it"
            ));
        }
        let is_listed = rulesets[0].is_listed();
        let last_size = end.saturating_sub(1);
        Ok(Census {
            complete: examples.partition_point(|example| example.size < end),
            swept: examples.len(),
            bounds: reach.bounds_through(last_size),
            size_limit: (is_listed && end <= reach.given_size)
                .then(|| Expr::name("size").compare(Comparison::AtMost, last_size)),
            is_listed,
            examples,
            values,
            notes,
        })
    }

    /// The examples that proposals speak of.
    pub fn within_bounds(&self) -> &[Example] {
        &self.examples[..self.complete]
    }

    /// Says which those are.
    pub fn within(&self) -> String {
        let listed = self.is_listed.then(|| "the file's objects".to_string());
        let bounds = Some(pairs(&self.bounds)).filter(|bounds| !bounds.is_empty());
        let limit = self.size_limit.as_ref().map(Expr::to_string);
        itertools::chain!(listed, limit, bounds).collect::<Vec<_>>().join("; ")
    }

    /// How many examples are small enough for guesses to be drawn from them.
    pub fn small(&self) -> usize {
        (self.complete / 4).max(self.complete.div_ceil(2).min(1_000))
    }

    pub fn spelling(&self, example: &Example) -> &str {
        &self.values[example.value as usize]
    }
}

/// The first size that is not complete.
#[derive(Debug, thiserror::Error)]
#[error("the census is complete")]
struct Stop {
    size: u32,
    /// Unless the effort is spent.
    cause: Option<String>,
}

struct Taker<'a> {
    reach: &'a Reach,
    threads: usize,
    deadline: Instant,
    examples: Vec<Example>,
    values: IndexSet<String>,
    progress: &'a dyn Fn(usize),
}

impl Taker<'_> {
    fn take(&mut self, ruleset: usize) -> Result<Option<Stop>> {
        let reach = self.reach;
        let table = Table {
            conjectures: [reach.rulesets[ruleset].clone()].into(),
            format: Format::default(),
            is_ordered: true,
            threads: self.threads,
        };
        let mut spent = Allowance::default();
        let mut last_size = 0;
        let begin = |_: &Conjecture| Rows { rows: Vec::new(), begun: coarsetime::Instant::now() };
        let ending = table.stream::<Rows>(reach.visits(), begin, &mut |_, Rows { rows, .. }, _| {
            for (mut example, value) in rows {
                last_size = example.size;
                spent.add(&example, &value);
                if !spent.is_within(reach.allowance(example.size)) {
                    bail!(Stop { size: example.size, cause: None });
                }
                example.ruleset = ruleset as u32;
                example.value = self.values.insert_full(value).0 as u32;
                self.examples.push(example);
            }
            (self.progress)(self.examples.len());
            if last_size > reach.given_size && Instant::now() > self.deadline {
                let cause = "the objects have grown slow, so a faster machine may get further";
                let size = round(last_size - 1).max(reach.given_size) + 1;
                bail!(Stop { size, cause: Some(cause.into()) });
            }
            Ok(())
        });
        let error = match ending.map_err(anyhow::Error::downcast) {
            Ok(left_out) => return Ok(left_out.map(|size| Stop { size, cause: None })),
            Err(Ok(stop)) => return Ok(Some(stop)),
            Err(Err(error)) => error,
        };
        // Any other error is in the listing of a size that has not begun.
        let size = error.downcast_ref().map_or(last_size + 1, |fault: &Unreadable| fault.size);
        if size <= reach.given_size {
            return Err(error.context("nothing can be guessed, since an expression fails"));
        }
        Ok(Some(Stop { size, cause: Some(format!("{error:#}")) }))
    }
}

/// Keeps three binary digits, so that runs at slightly different speeds mostly end alike.
fn round(size: u32) -> u32 {
    let dropped = size.checked_ilog2().unwrap_or(0).saturating_sub(2);
    size >> dropped << dropped
}

/// Examples, each with the target's value.
struct Rows {
    rows: Vec<(Example, String)>,
    begun: coarsetime::Instant,
}

impl Gather for Rows {
    fn add(&mut self, row: &Row) {
        let example = Example {
            object: row.object.into(),
            size: row.size,
            ruleset: 0,
            place: row.place.map(|place| place as u32),
            value: 0,
        };
        self.rows.push((example, row.cells[0].clone()));
    }

    fn is_full(&self) -> bool {
        self.begun.elapsed() > LONGEST_WAIT_FOR_ROWS.into()
    }
}
