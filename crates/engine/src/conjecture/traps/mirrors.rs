//! A sweep counts a row and its mirror as one. Where both ways round fare alike it takes the first,
//! so a tally that tells them apart would count that choice, and not the rows.

use std::time::{Duration, Instant};

use anyhow::ensure;
use gainsay_domain::ObjectEvaluator;
use gainsay_domain::input::document::Complaint;
use gainsay_domain::totals::Tallied;
use gainsay_language::{Evaluator, Node, Truth};
use gainsay_math::text::excerpt;

use crate::conjecture::compile::Sources;
use crate::conjecture::file::File;
use crate::conjecture::{Conjecture, Loaded};

/// The search ends after so many rows that meet the assumptions both ways round,
const COMPARED_ROWS: usize = 1_000;
/// or after so many in all, which is those of up to 16 boxes,
const VISITED_ROWS: usize = 33_150;
/// or after this long.
const SEARCH_TIME: Duration = Duration::from_millis(500);

/// Refuses a tally that differs between two equally good ways round of one of the smallest rows.
pub fn refuse_one_sided_tallies(file: &File, loaded: &Loaded) -> Result<(), Complaint> {
    let first = &loaded.conjectures[0];
    if first.claim.tallies.is_empty() || !first.joins_mirrors() {
        return Ok(());
    }
    let deadline = Instant::now() + SEARCH_TIME;
    let rulesets = loaded.conjectures.iter().take_while(|_| Instant::now() < deadline);
    let found = rulesets.filter_map(|each| search(each, deadline)).next();
    let Some(Difference { tally, rows, values }) = found else { return Ok(()) };
    let [row, mirror] = rows.each_ref().map(|row| excerpt(row));
    let [value, other] = values.map(|value| excerpt(&value.to_string()));
    let message = format!(
        "this is {value} on {row} but {other} on its mirror {mirror}, and the two are counted as one"
    );
    Err(Sources::of_claim(file).complaint(tally.span, message).help(
        "count each way round with `gainsay table --ordered --by EXPR`, \
         or write `normal(row)` for `row` to count the greater of the two",
    ))
}

impl Conjecture {
    /// Whether its sweep counts an object and its mirror as one.
    pub fn joins_mirrors(&self) -> bool {
        !self.is_listed() && self.domain.mirror(&self.domain.spec().least_object).is_some()
    }
}

struct Difference<'a> {
    tally: &'a Node,
    rows: [String; 2],
    values: [Tallied; 2],
}

fn search(conjecture: &Conjecture, deadline: Instant) -> Option<Difference<'_>> {
    let claim = &*conjecture.claim;
    let mut evaluator = conjecture.evaluator();
    let (mut visited, mut compared, mut found) = (0, 0, None);
    // An error is how a visit is ended.
    let _ = conjecture.space.in_order(&mut |item| {
        let row = item.spelled();
        visited += 1;
        if let Some(mirror) = conjecture.domain.mirror(&row).filter(|mirror| *mirror != row) {
            let mut pair = Pair { evaluator: &mut evaluator, rows: [row, mirror] };
            let is_kept = |way: &mut Evaluator| {
                claim.assumed(way).ok().filter(|&assumed| assumed != Truth::False)
            };
            if pair.both(is_kept).is_some() {
                compared += 1;
                found = claim.tallies.iter().find_map(|(_, tally)| {
                    let values = pair.both(|way| claim.cell(way, tally).ok());
                    let values = values.filter(|[one, other]| one != other)?;
                    let [one, other] = pair.both(|way| claim.outcome(way).ok())?;
                    (one == other).then(|| Difference { tally, rows: pair.rows.clone(), values })
                });
            }
        }
        let has_room = compared < COMPARED_ROWS && visited < VISITED_ROWS;
        ensure!(found.is_none() && has_room && Instant::now() < deadline);
        Ok(())
    });
    found
}

/// A row and its mirror.
struct Pair<'a> {
    evaluator: &'a mut ObjectEvaluator,
    rows: [String; 2],
}

impl Pair<'_> {
    /// An expression that fails gives nothing here. The sweep will report it.
    fn both<T>(&mut self, ask: impl Fn(&mut Evaluator) -> Option<T>) -> Option<[T; 2]> {
        let mut on = |row: &str| {
            self.evaluator.change().load(row).ok()?;
            ask(&mut **self.evaluator)
        };
        Some([on(&self.rows[0])?, on(&self.rows[1])?])
    }
}
