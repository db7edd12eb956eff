//! Judges batches whose rows have equally many stacks, but any sizes and classes.

use gainsay_domain::Sink;
use gainsay_domain::batch::Verdicts;
use gainsay_domain::totals::{List, Outcome, Tallied};
use gainsay_language::{Column, Wide};
use gainsay_math::misere::Class;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::batches::both_ways;
use super::judge::RowJudge;
use crate::world::columns::ClassColumn;

/// Fewer rows are judged sooner one by one.
const NARROWEST_BATCH: usize = 4;
const OUTCOMES: [Outcome; 3] = [Outcome::Skipped, Outcome::Passed, Outcome::Failed];

/// Rows in normal form.
pub struct MixedRows {
    pub heights: Vec<Column>,
    pub sizes: Column,
    pub width: usize,
}

/// It keeps its own counts until `hand_over`, because the sink is slow to take a row at a time.
pub struct MixedJudge<'a> {
    pub judge: &'a mut RowJudge,
    pub sink: &'a mut Sink,
    /// By size: the rows with each of `OUTCOMES`, and then those that were judged alone.
    outcomes: Vec<[u64; 4]>,
    /// Each tally with each of its values.
    values: IndexSet<(usize, Tallied), FxBuildHasher>,
    /// By size and place in `values`.
    tallied: FxHashMap<(u32, u32), u64>,
}

impl<'a> MixedJudge<'a> {
    pub fn new(judge: &'a mut RowJudge, sink: &'a mut Sink) -> Self {
        let values = IndexSet::default();
        MixedJudge { judge, sink, outcomes: Vec::new(), values, tallied: FxHashMap::default() }
    }

    /// Counts the rows that the columns settle, and gives the rest, which must be judged alone.
    pub fn in_columns(&mut self, rows: &MixedRows, classes: Option<ClassColumn>) -> Column {
        if rows.width < NARROWEST_BATCH || self.sink.is_overdue() {
            return Column::ALL;
        }
        self.take_up(rows, 0);
        let world = self.judge.evaluator.change();
        world.columns.start_batch(rows.width, classes);
        world.columns.sizes = Some(rows.sizes.clone());
        let heights: Vec<_> = rows.heights.iter().cloned().map(Wide::integers).collect();
        let mut results = both_ways(&heights, rows.width, self.judge);
        if !results.failed.is_empty() {
            let stacks = heights.len() as u32;
            let is_wanted = |size| i32::from(self.sink.wants(List::Failed, &[size as u32, stacks]));
            let by_size: Vec<_> = (0..=rows.sizes.bound()).map(is_wanted).collect();
            results.alone = results.alone.or(&results.failed.and(&rows.sizes.through(&by_size)));
        }
        self.count(rows, &results);
        results.alone
    }

    pub fn alone(&mut self, rows: &MixedRows, place: usize, class: &Class) {
        self.judge.evaluator.change().know_class(Some(class));
        self.take_up(rows, place);
        self.judge.record(rows.sizes.at(place) as u32, self.sink);
    }

    fn take_up(&mut self, rows: &MixedRows, place: usize) {
        let stacks = rows.heights.iter().map(|heights| heights.at(place) as u32);
        self.judge.evaluator.change().enter(|row| row.set_stacks(stacks));
    }

    fn count(&mut self, rows: &MixedRows, results: &Verdicts) {
        let sizes = rows.sizes.cells(rows.width);
        let kinds = results.failed.choose(&Column::Same(2), &results.checked);
        let kinds = results.alone.choose(&Column::Same(3), &kinds);
        self.outcomes.resize(self.outcomes.len().max(rows.sizes.bound() as usize + 1), [0; 4]);
        for (&size, &kind) in sizes.iter().zip(kinds.cells(rows.width).iter()) {
            self.outcomes[size as usize][kind as usize] += 1;
        }
        for (tally, values, among) in results.tallies() {
            let places = among.places(rows.width);
            let mut numbers = FxHashMap::default();
            for (key, &place) in values.keys(&places).into_iter().zip(&places) {
                let number = *numbers.entry(key).or_insert_with(|| {
                    let value = self.judge.claim.tallied(values.at(place));
                    self.values.insert_full((tally, value)).0 as u32
                });
                *self.tallied.entry((sizes[place] as u32, number)).or_default() += 1;
            }
        }
    }

    pub fn hand_over(self) {
        for (size, counts) in (0..).zip(self.outcomes) {
            for (outcome, rows) in OUTCOMES.into_iter().zip(counts).filter(|&(_, rows)| rows > 0) {
                self.sink.of_size(size).counts.add(outcome, rows.into());
            }
        }
        for ((size, number), rows) in self.tallied {
            let (tally, value) = &self.values[number as usize];
            self.sink.of_size(size).tally(*tally, value, rows.into());
        }
    }
}
