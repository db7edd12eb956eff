//! Reduces a claim about every position of a few heaps to one about finitely many. The prover and
//! the checker of its certificates share this, as they share the language, and nothing else.
//!
//! A position is given by its *gaps*, any natural numbers: each heap less the next, and the last
//! heap less 1. If the claim's truth repeats in each gap, then one round of each settles it.
//! Otherwise it is left to automata.

mod arithmetic;
mod repeats;
mod translation;

use gainsay_domain::proof::{Unproved, Watch};
use gainsay_math::limits::grouped;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::arithmetic::mona_text;
pub use self::translation::{Question, questions};

pub const METHOD: &str = "periods";

/// The positions of one proof.
const MOST_POSITIONS: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub from: u32,
    #[serde(rename = "period")]
    pub length: u32,
}

impl Period {
    /// Just past the first round.
    pub fn end(self) -> u64 {
        u64::from(self.from) + u64::from(self.length)
    }

    /// The least number that has the same place in the period.
    pub fn reduce(self, number: u64) -> u64 {
        let past = number.checked_sub(self.from.into());
        past.map_or(number, |past| u64::from(self.from) + past % u64::from(self.length))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// That of the values of single heaps, unless the claim reads none or the game is Nim.
    pub values: Option<Period>,
    /// For each number of heaps, that of the claim's truth in each gap, unless automata decided it.
    pub gaps: Option<Vec<Vec<Period>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    NimValue,
    MisereValue,
    Tame,
}

/// What is known of single heaps.
#[derive(Clone)]
pub struct Table {
    pub period: Period,
    /// By `Reading` and then by heap, through the first round at least.
    pub columns: Vec<Vec<u32>>,
}

impl Table {
    /// A negative heap is read as an empty one.
    pub fn at(&self, reading: Reading, heap: i64) -> i64 {
        self.columns[reading as usize][self.period.reduce(heap.max(0) as u64) as usize].into()
    }
}

/// Largest first.
pub fn heaps_of(gaps: &[i64]) -> Vec<i64> {
    (0..gaps.len()).map(|place| 1 + gaps[place..].iter().sum::<i64>()).collect()
}

/// Visits all the gaps that come before the ends of these first rounds.
pub fn first_rounds<E>(
    periods: &[Period],
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let mut gaps = vec![0; periods.len()];
    loop {
        visit(&gaps)?;
        let can_grow = |&place: &usize| gaps[place] as u64 + 1 < periods[place].end();
        let Some(place) = (0..gaps.len()).find(can_grow) else { return Ok(()) };
        gaps[place] += 1;
        gaps[..place].fill(0);
    }
}

/// For each question and each gap, a period of the claim's truth.
pub fn periods(
    questions: &[Question],
    table: Option<&Table>,
    watch: &Watch,
) -> Result<Vec<Vec<Period>>, Unproved> {
    let gaps: Vec<_> = questions.iter().map(|each| each.periods(table, watch)).try_collect()?;
    if count_positions(&gaps) > MOST_POSITIONS { Err(too_many_positions()) } else { Ok(gaps) }
}

fn too_many_positions() -> Unproved {
    format!("the claim does not repeat within {} positions", grouped(MOST_POSITIONS)).into()
}

pub fn count_positions(gaps: &[Vec<Period>]) -> u64 {
    let product = |all: &Vec<Period>| all.iter().map(|it| it.end()).fold(1, u64::saturating_mul);
    gaps.iter().map(product).fold(0, u64::saturating_add)
}
