//! Looks for a row that makes a failure of the closure real: among those that its folded heights
//! stand for, and among the least rows of few stacks, which a sweep by boxes reaches late.

use gainsay_domain::Method;
use gainsay_domain::impartial::Take;
use gainsay_domain::proof::{Unproved, Watch};
use gainsay_domain::totals::Outcome;
use gainsay_language::Evaluator;
use itertools::{Itertools, iproduct};

use crate::plain::certificate::Scheme;
use crate::plain::reading::Reading;
use crate::row::Row;
use crate::world::RowWorld;

const MOST_STACKS: usize = 5;
const MOST_BOXES: u32 = 64;
/// The rows of one number of stacks that are tried at first.
const FEWEST_ROWS: u64 = 100;
const MOST_UNFOLDED: usize = 256;

pub struct Suspects<'a> {
    reading: &'a Reading<'a>,
    watch: &'a Watch,
    evaluator: Evaluator<RowWorld>,
    rows: u64,
    most_rows: u64,
    /// By the number of stacks, the most boxes that have been tried.
    tried: [u32; MOST_STACKS + 1],
    least: Option<Row>,
}

impl<'a> Suspects<'a> {
    pub fn new(
        reading: &'a Reading<'a>,
        take: &Take,
        watch: &'a Watch,
        most_rows: u64,
    ) -> Suspects<'a> {
        let evaluator = Evaluator::new(&reading.claim.program, RowWorld::new(take, Method::Auto));
        let tried = [0; MOST_STACKS + 1];
        Suspects { reading, watch, evaluator, rows: FEWEST_ROWS, most_rows, tried, least: None }
    }

    fn try_row(&mut self, row: Row) {
        let is_within = self.reading.stacks.contains(&(row.stacks().len() as u32))
            && row.boxes() >= self.reading.least_boxes;
        let rank = |row: &Row| (row.key(), row.against_mirror().is_lt());
        let is_less = self.least.as_ref().is_none_or(|least| rank(&row) < rank(least));
        if is_within && is_less && !self.watch.is_over() {
            self.evaluator.change().enter(|entered| entered.clone_from(&row));
            let outcome = self.reading.claim.outcome(&mut self.evaluator);
            if !matches!(outcome, Ok(Outcome::Passed | Outcome::Skipped)) {
                self.least = Some(row);
            }
        }
    }

    pub fn unfold(&mut self, scheme: &Scheme, folded: &[usize]) {
        let heights = |&height: &usize| {
            let count = if height > scheme.exact { 4 } else { 1 };
            (height as u32..).step_by(scheme.period).take(count)
        };
        for row in folded.iter().map(heights).multi_cartesian_product().take(MOST_UNFOLDED) {
            self.try_row(Row::new(row));
        }
    }

    /// Says whether some row is found, after looking further than before if `is_likely`.
    pub fn look(&mut self, is_likely: bool) -> Result<bool, Unproved> {
        if is_likely {
            self.rows = self.most_rows.min(4 * self.rows);
        }
        for (boxes, stacks) in iproduct!(1..=MOST_BOXES, 1..=MOST_STACKS) {
            // About how many rows have no more boxes. Two tall stacks cost as much as three.
            let lengths = 1..=stacks.max(3) as u64;
            let count = lengths.fold(1, |count, length| count * u64::from(boxes) / length);
            let is_less = self.least.as_ref().is_none_or(|least| boxes <= least.boxes());
            if boxes > self.tried[stacks] && count <= self.rows && is_less {
                self.tried[stacks] = boxes;
                for cuts in (1..boxes).combinations(stacks - 1) {
                    let ends = [0].into_iter().chain(cuts).chain([boxes]);
                    let heights = ends.tuple_windows().map(|(from, to)| to - from);
                    self.try_row(Row::new(heights.collect()));
                }
                self.watch.check()?;
            }
        }
        Ok(self.least.is_some())
    }

    pub fn conclude(mut self, reason: String) -> Unproved {
        self.rows = self.most_rows;
        // What was found before a stop is still a suspect.
        let _ = self.look(false);
        match self.least {
            Some(row) => Unproved {
                reason: format!("the claim is false or has no value at {row}"),
                suspects: vec![row.to_string()],
            },
            None => reason.into(),
        }
    }
}
