//! `gainsay prove` for heaps: finds the period of single heaps, and tries the finitely many positions
//! that then settle the claim. docs/methods.md has the method.

#[cfg(test)]
mod tests;

use gainsay_domain::proof::{Proof, Unproved, Watch};
use gainsay_math::limits::{self, grouped};
use gainsay_math::logic::automata::least_solution;
use gainsay_math::misere::{Classes, Search};
use gainsay_math::order;
use itertools::Itertools;

use super::finite::{
    Certificate, METHOD, Period, Question, Reading, Table, count_positions, first_rounds, heaps_of,
    mona_text, periods,
};
use super::rules::HeapRules;
use super::{period, values};

const MOST_SUSPECTS: usize = 8;

pub fn prove(rules: &HeapRules, questions: &[Question], watch: &Watch) -> Result<Proof, Unproved> {
    let readings = questions.iter().flat_map(Question::readings).collect_vec();
    let is_misere = readings.iter().any(|&reading| reading != Reading::NimValue);
    let table = (!readings.is_empty()).then(|| table(rules, is_misere, watch)).transpose()?;
    let table = table.as_ref();
    let (mut failures, gaps) = match periods(questions, table, watch) {
        Ok(gaps) => (by_trial(questions, table, &gaps, watch)?, Some(gaps)),
        Err(Unproved { reason, .. }) => {
            let failures = by_automata(questions, table, watch);
            watch.check()?;
            (failures.map_err(|cause| format!("{reason}, and automata fail: {cause}"))?, None)
        }
    };
    keep_least(&mut failures);
    let suspects = failures.iter().map(|it| format!("[{}]", it.iter().format(","))).collect_vec();
    if let Some(least) = suspects.first() {
        let reason = format!("the claim may be false or raise an error at {least}");
        return Err(Unproved { reason, suspects });
    }
    let values = table.map(|table| table.period);
    let (rest, mona) = match gaps.as_deref().map(count_positions) {
        Some(1) => ("1 position".into(), None),
        Some(positions) => (format!("{} positions", grouped(positions)), None),
        None => ("automata".into(), Some(mona_text(questions, table)?)),
    };
    let period =
        |it: Period| format!("period {} from heap {}", grouped(it.length), grouped(it.from));
    let extent = values.map(period).into_iter().chain([rest]).join(", ");
    let certificate = serde_json::json!(Certificate { values, gaps });
    Ok(Proof { method: METHOD, extent, certificate, mona })
}

/// Some positions on which the claim may fail, with the least among them.
fn by_trial(
    questions: &[Question],
    table: Option<&Table>,
    gaps: &[Vec<Period>],
    watch: &Watch,
) -> Result<Vec<Vec<i64>>, Unproved> {
    let (mut failures, mut tried, positions) = (Vec::new(), 0u64, count_positions(gaps));
    for (question, periods) in questions.iter().zip(gaps) {
        let mut may_fail = question.judge(table);
        first_rounds(periods, |gaps| {
            if may_fail(gaps) != Ok(false) {
                failures.push(heaps_of(gaps));
            }
            tried += 1;
            if !tried.is_multiple_of(1_024) {
                return Ok(());
            }
            keep_least(&mut failures);
            watch.report(format!("{} of {} positions", grouped(tried), grouped(positions)));
            watch.check()
        })?;
    }
    Ok(failures)
}

/// The least position of each number of heaps on which the claim may fail.
fn by_automata(
    questions: &[Question],
    table: Option<&Table>,
    watch: &Watch,
) -> Result<Vec<Vec<i64>>, String> {
    let mut failures = Vec::new();
    for question in questions {
        watch.report(format!("automata for {} heaps", question.heaps()));
        let (fails, heaps) = question.formula(table)?;
        let least = least_solution(&fails, &heaps, &|| watch.is_over());
        if let Some(heaps) = least.map_err(|cause| cause.to_string())? {
            failures.push(heaps.iter().map(|&heap| heap.try_into().unwrap_or(i64::MAX)).collect());
        }
    }
    Ok(failures)
}

fn keep_least(positions: &mut Vec<Vec<i64>>) {
    order::sort_by(positions, |a, b| (a.first(), a.len(), a).cmp(&(b.first(), b.len(), b)));
    positions.truncate(MOST_SUSPECTS);
}

fn table(rules: &HeapRules, is_misere: bool, watch: &Watch) -> Result<Table, Unproved> {
    let goes_on = |heap: u32| {
        watch.report(format!("{} heaps", grouped(heap)));
        !watch.is_over()
    };
    let (columns, period) = if is_misere {
        let (mut search, mut classes) = (Search::new(rules.clone()), Classes::default());
        let rows = (0..=limits::BOXES).take_while(|&heap| goes_on(heap)).map_while(|heap| {
            let class = search.class(&[heap][..usize::from(heap > 0)], &mut classes).ok()?;
            let class = &classes[class];
            Some([class.nim_value, class.term(0), class.tame.into()])
        });
        let (rows, period) = period::search(rules, rows);
        let column = |place: usize| rows.iter().map(|row| row[place]).collect_vec();
        ((0..3).map(column).collect(), period)
    } else {
        let (values, period) = period::search(rules, values::ascending(rules, None, goes_on));
        (vec![values], period)
    };
    watch.check()?;
    let last = grouped(columns[0].len().saturating_sub(1));
    let period = period.ok_or_else(|| format!("the heaps to {last} prove no period"))?;
    Ok(Table { period, columns })
}
