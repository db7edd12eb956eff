//! Judges many objects at once, in columns. Those that the columns give up are left to be judged
//! one by one.

use gainsay_language::{Batch, Column, Node, Obstacle, Wide};
use itertools::iproduct;

use crate::Sink;
use crate::claim::Claim;
use crate::totals::{List, Outcome};

/// The results for a batch that is read one way round.
pub struct Reading {
    /// The objects that meet the assumptions.
    pub checked: Column,
    pub failed: Column,
    /// The other masks mean nothing for these.
    pub given_up: Column,
    /// The objects that `values` are right for, unless they were given up.
    pub valued: Column,
    pub values: Vec<Wide>,
    /// If only words have read the objects, their mirrors would do the same.
    pub has_read_items: bool,
    pub obstacles: Vec<Obstacle>,
}

impl Reading {
    pub const NONE: Reading = Reading {
        checked: Column::NONE,
        failed: Column::NONE,
        given_up: Column::NONE,
        valued: Column::NONE,
        values: Vec::new(),
        has_read_items: false,
        obstacles: Vec::new(),
    };

    /// Judges the `live` objects. Given the checked and the failed ones, `wanted` says on which to
    /// evaluate the `columns`.
    pub fn new<'a>(
        claim: &Claim,
        mut batch: Batch,
        live: &Column,
        columns: impl IntoIterator<Item = &'a (String, Node)>,
        wanted: impl FnOnce(&Column, &Column) -> Column,
    ) -> Reading {
        let checked = batch.those_with_all(&claim.assumptions, true, live);
        let failed = batch.those(&claim.statement, false, &checked);
        let valued = checked.and(&wanted(&checked, &failed));
        let column = |(_, node): &(String, Node)| {
            let live = valued.without(&batch.given_up);
            if live.is_empty() { None } else { batch.value_or_give_up(node, &live) }
        };
        let values = columns.into_iter().map_while(column).collect();
        let Batch { given_up, has_read_items, obstacles, .. } = batch;
        Reading { checked, failed, given_up, valued, values, has_read_items, obstacles }
    }

    /// For a sweep. If an `earlier` reading took the objects the other way round, only those that
    /// now do worse are tallied.
    pub fn tallied(claim: &Claim, batch: Batch, earlier: &Reading) -> Reading {
        Reading::new(claim, batch, &Column::ALL, &claim.tallies, |checked, failed| {
            checked.without(&earlier.checked).or(&failed.without(&earlier.failed))
        })
    }
}

/// The results for a batch in a sweep, where each object counts the way round that does worse.
pub struct Verdicts {
    pub checked: Column,
    pub failed: Column,
    /// The objects to be judged one by one. The other masks mean nothing for them.
    pub alone: Column,
    ways: [Reading; 2],
    /// The objects that are tallied together, after the place of their first tally in the totals.
    groups: Vec<(usize, Column)>,
}

impl Verdicts {
    /// In a game without mirrors, `backwards` is `Reading::NONE`.
    pub fn new(claim: &Claim, mut forwards: Reading, backwards: Reading) -> Verdicts {
        forwards.valued = forwards.valued.without(&backwards.valued);
        let failed = forwards.failed.or(&backwards.failed);
        let groups = match [Outcome::Failed, Outcome::Passed].map(|each| claim.first_tally(each)) {
            [one, other] if one == other => vec![(one, Column::ALL)],
            [of_failed, of_passed] => vec![(of_failed, failed.clone()), (of_passed, failed.not())],
        };
        Verdicts {
            checked: forwards.checked.or(&backwards.checked),
            failed,
            alone: forwards.given_up.or(&backwards.given_up),
            ways: [forwards, backwards],
            groups,
        }
    }

    /// The number of each tally with its values, and the objects that count with those values.
    pub fn tallies(&self) -> impl Iterator<Item = (usize, &Wide, Column)> {
        iproduct!(&self.ways, &self.groups).flat_map(move |(way, (first, group))| {
            let among = move || way.valued.and(group).without(&self.alone);
            (*first..).zip(&way.values).map(move |(tally, values)| (tally, values, among()))
        })
    }

    /// Counts the objects that the columns settle, and gives the rest, which include any that may be
    /// listed. All their keys begin with `key_start`, and that with their size.
    pub fn count(
        mut self,
        claim: &Claim,
        width: usize,
        key_start: &[u32],
        sink: &mut Sink,
    ) -> Column {
        if sink.wants(List::Failed, key_start) {
            self.alone = self.alone.or(&self.failed);
        }
        let Verdicts { checked, failed, alone, .. } = &self;
        let totals = sink.of_size(key_start[0]);
        for (outcome, those) in [
            (Outcome::Failed, failed),
            (Outcome::Passed, &checked.without(failed)),
            (Outcome::Skipped, &checked.not()),
        ] {
            totals.counts.add(outcome, those.without(alone).count(width) as u128);
        }
        for (tally, values, among) in self.tallies() {
            for (value, objects) in values.distribution(&among, width) {
                totals.tally(tally, &claim.tallied(value), objects as u128);
            }
        }
        self.alone
    }
}
