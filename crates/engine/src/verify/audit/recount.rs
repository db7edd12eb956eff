//! Sweeps the small sizes again, one object at a time, and compares everything.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use gainsay_domain::plain::Deadline;
use gainsay_domain::spreadsheet::{self, guarded};
use gainsay_domain::totals::{Counts, Outcome};
use gainsay_language::{Fault, Leeway, NoValue, Truth};
use itertools::Itertools;

use super::books::ListsBySize;
use super::{Auditor, leeway};
use crate::store::results::{STATISTICS, TALLY};

/// Even a few objects can be slow. `--recount` buys time at this rate.
const TIME_FOR_AN_OBJECT: Duration = Duration::from_millis(4);
const LEAST_TIME: Duration = Duration::from_secs(2);
const OUT_OF_TIME: &str = "as they take longer than --recount allows";
const ONLY_CONSISTENT: &str =
    "some counts, which the plain solver's enclosures neither confirm nor contradict";

/// The spellings on which to try an object, and its place among the listed objects.
type Case = (Vec<String>, Option<usize>);

#[derive(Default)]
struct Recount {
    counts: Counts,
    tallies: BTreeMap<(String, String), u128>,
    failed: Vec<String>,
    undecided: Vec<String>,
}

enum Obstacle {
    /// Why the size cannot be recounted.
    OutOfReach(&'static str),
    Mismatch(String),
}

pub fn time_for(objects: usize) -> Duration {
    LEAST_TIME.max(TIME_FOR_AN_OBJECT * objects.min(1 << 30) as u32)
}

impl Auditor<'_> {
    pub fn recount(&mut self, most: usize) {
        let last_counted = self.books.statistics.keys().next_back().copied();
        let largest = self.conjecture.space.largest_size();
        let complete = match self.conjecture.is_listed() {
            _ if self.record.shard.is_some() => None,
            true => last_counted.filter(|_| self.record.finished),
            false => self.record.summary.complete_size().min(Some(largest)),
        };
        self.evaluator.change().deadline = Deadline(Some(Instant::now() + time_for(most)));
        let lists = self.books.lists_by_size();
        let undecided = self.books.undecided.iter().map(|row| row.cells[0].as_str()).collect();
        let mut reason = "as they are not complete";
        for size in complete.into_iter().flat_map(|complete| 0..=complete) {
            let room = most - self.ledger.open().recounted;
            let cases = self
                .cases(size, room)
                .ok_or(Obstacle::OutOfReach("as they have more objects than --recount allows"));
            match cases.and_then(|cases| self.count(&cases, &undecided)) {
                Ok(recount) => self.compare(size, recount, &lists),
                Err(Obstacle::Mismatch(why)) => {
                    return self.ledger.disagree(format!("{}: {why}", self.books.folder));
                }
                Err(Obstacle::OutOfReach(why)) => {
                    reason = why;
                    break;
                }
            }
        }
        let through = self.ledger.open().recounted_through;
        let first_left = self.books.statistics.keys().find(|&&size| Some(size) > through);
        if let Some((first, last)) = first_left.zip(last_counted) {
            let sizes = if *first == last {
                format!("size {last}")
            } else {
                format!("sizes {first} to {last}")
            };
            let gap = format!("the counts of {sizes} (beyond that they add up), {reason}");
            self.ledger.open().not_rechecked.push(gap);
        }
    }

    fn cases(&self, size: u32, most: usize) -> Option<Vec<Case>> {
        if self.conjecture.generated.is_some() {
            let objects = self.census.as_ref()?.of_size(size)?;
            return Some(objects.into_iter().map(|object| (vec![object.text], None)).collect());
        }
        let Some(listed) = &self.conjecture.listed else {
            let objects = self.evaluator.world.game.objects(size, most);
            let cases = objects.into_iter().map(|ways| (ways, None)).collect_vec();
            return Some(cases).filter(|cases| cases.len() <= most);
        };
        let first_line =
            |size: u32| listed.objects.partition_point(|listed| listed.object.key[0] < size);
        let lines = first_line(size)..first_line(size + 1);
        let case = |line: usize| (vec![listed.objects[line].object.text.clone()], Some(line));
        (lines.len() <= most).then(|| lines.map(case).collect())
    }

    fn count(&mut self, cases: &[Case], undecided: &HashSet<&str>) -> Result<Recount, Obstacle> {
        let claim = &self.conjecture.claim;
        let mut recount = Recount::default();
        let deadline = self.evaluator.world.deadline;
        for (ways, line) in cases {
            if deadline.has_passed() {
                return Err(Obstacle::OutOfReach(OUT_OF_TIME));
            }
            let obstacle = |fault: Fault| match fault.is_passing() {
                true if deadline.has_passed() => Obstacle::OutOfReach(OUT_OF_TIME),
                true => Obstacle::OutOfReach("as they are too large for the plain solver"),
                false if fault.is_unsettled() => {
                    Obstacle::OutOfReach("as the plain solver leaves a part of the file unsettled")
                }
                false => Obstacle::Mismatch(format!(
                    "on {}, the plain solver fails: {}",
                    ways[0],
                    claim.describe(&fault)
                )),
            };
            let outcomes: Vec<Outcome> = ways
                .iter()
                .map(|way| super::judge(self.conjecture, &mut self.evaluator, way, *line))
                .try_collect()
                .map_err(obstacle)?;
            let worst = outcomes.iter().position_min().unwrap_or(0);
            let object = &ways[worst];
            let outcome = outcomes[worst];
            if worst + 1 < ways.len() {
                super::judge(self.conjecture, &mut self.evaluator, object, *line)
                    .map_err(obstacle)?;
            }
            if outcome == Outcome::Undecided
                && self.evaluator.world.lacked_certificate
                && !self.must_be_certified(undecided.contains(object.as_str()))
            {
                return Err(Obstacle::OutOfReach(
                    "as they rest on proofs whose certificates were not kept",
                ));
            }
            self.evaluator.change().lacked_certificate = false;
            let judgement = claim
                .judgement(&mut self.evaluator, outcome, false)
                .map_err(NoValue::fault)
                .map_err(obstacle)?;
            if self.evaluator.world.lacked_certificate {
                return Err(Obstacle::OutOfReach(
                    "as their tallies rest on proofs whose certificates were not kept",
                ));
            }
            recount.counts.add(outcome, 1);
            for ((name, _), value) in claim.tallies.iter().zip(&judgement.tallies) {
                let key = (guarded(name).into(), spreadsheet::cell(value));
                *recount.tallies.entry(key).or_default() += 1;
            }
            match outcome {
                Outcome::Failed => recount.failed.push(object.clone()),
                Outcome::Undecided => recount.undecided.push(object.clone()),
                _ => {}
            }
        }
        Ok(recount)
    }

    /// Whether every proof about the object in hand was written, so that one without a certificate
    /// does not exist.
    fn must_be_certified(&mut self, is_listed: bool) -> bool {
        let summary = &self.record.summary;
        let is_uncut =
            |count: &String| count.parse().is_ok_and(|count: usize| count <= self.record.keep);
        let is_checked =
            matches!(self.conjecture.claim.assumed(&mut self.evaluator), Ok(Truth::True));
        self.record.finished
            && (is_listed
                || is_checked
                    && [&summary.passed, &summary.failed, &summary.undecided]
                        .into_iter()
                        .all(is_uncut))
    }

    fn compare(&mut self, size: u32, recount: Recount, lists: &ListsBySize) {
        let mut audit = self.ledger.open();
        let (books, claim) = (self.books, &*self.conjecture.claim);
        let found = &mut audit.disagreements;
        let unlisted = ([0; 5], format!("{}/{STATISTICS}", books.folder));
        let (stated, place) = books.statistics.get(&size).unwrap_or(&unlisted);
        let columns = recount.counts.columns();
        let mut differs = *stated != columns;
        if differs && !leeway::allows_counts(claim, [*stated, columns]) {
            let spell = |[objects, checked, passed, failed, undecided]: [u128; 5]| {
                format!(
                    "{objects} objects, {checked} checked, {passed} passed, {failed} failed, {undecided} undecided"
                )
            };
            let (counted, stated) = (spell(columns), spell(*stated));
            found.push(format!("{place}: size {size} has {counted}, not {stated}"));
        }
        let [.., failed, undecided] = *stated;
        let stated = books.tallies.get(&size).cloned().unwrap_or_default();
        let counts = |key: &(String, String)| {
            [&stated, &recount.tallies].map(|counts| counts.get(key).copied().unwrap_or(0))
        };
        for key @ (tally, value) in stated.keys().merge(recount.tallies.keys()).dedup() {
            let both @ [stated, counted] = counts(key);
            differs |= stated != counted;
            let unknown = || counts(&(tally.clone(), leeway::UNKNOWN.into()));
            let is_wrong = stated != counted && !leeway::allows_tally(claim, key, both, unknown());
            found.extend(is_wrong.then(|| {
                format!(
                    "{}/{TALLY}: at size {size}, `{tally}` is {value} for {counted} objects, not {stated}",
                    books.folder
                )
            }));
        }
        let rows = lists.each_ref().map(|rows| rows.get(&size.to_string()).into_iter().flatten());
        match leeway::of_outcome(claim) {
            Leeway::None => {
                for (rows, objects) in rows.into_iter().zip([&recount.failed, &recount.undecided]) {
                    let wrong = rows.zip(objects).find(|(row, object)| row.cells[0] != **object);
                    found.extend(wrong.map(|(row, object)| {
                        format!("{}: {object} belongs here, not {}", row.place, row.cells[0])
                    }));
                }
            }
            // A counterexample may be on either list, unless `--keep` has cut one.
            Leeway::Enclosures => {
                let listed = rows.into_iter().flatten().map(|row| &row.cells[0]).collect_vec();
                let are_whole = listed.len() as u128 == failed.saturating_add(undecided);
                let listed: HashSet<_> = listed.into_iter().collect();
                let missed = recount.failed.iter().find(|it| are_whole && !listed.contains(it));
                found.extend(missed.map(|it| format!("{place}: {it} fails, but is not listed")));
            }
            Leeway::Ends => {}
        }
        if differs
            && audit.disagreements.is_empty()
            && !audit.not_rechecked.iter().any(|gap| gap == ONLY_CONSISTENT)
        {
            audit.not_rechecked.push(ONLY_CONSISTENT.into());
        }
        audit.recounted += columns[0] as usize;
        audit.recounted_through = Some(size);
    }
}
