//! Rechecks a proof by a period: the values from the rules, the theorem's window, and then the claim
//! by the plain interpreter.

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::PlainSolver;
use gainsay_domain::proof::{Rechecked, Unproved, Watch};
use gainsay_language::{Eval, Evaluator, Truth, Value, Word, World};
use gainsay_math::limits::{self, grouped};
use itertools::Itertools;
use serde::Deserialize;

use super::HeapMoves;
use super::rare::RareHeaps;
use crate::heap::finite::{
    Certificate, Period, Question, Reading, Table, first_rounds, heaps_of, mona_text, periods,
    questions,
};

/// Positions of all sizes, on which the translation and its periods are held to the interpreter.
const RANDOM_POSITIONS: usize = 1_000;
/// The same, for the least positions where there is no period.
const SMALL_POSITIONS: u32 = 1 << 16;

pub fn recheck(
    claim: &Claim,
    words: &[Word],
    settings: &Settings,
    moves: &HeapMoves,
    certificate: &serde_json::Value,
    watch: &Watch,
) -> Result<Rechecked, Unproved> {
    let Certificate { values, gaps } = Certificate::deserialize(certificate)
        .map_err(|cause| format!("the certificate cannot be read: {cause}"))?;
    let questions = questions(claim, words, settings)?;
    let readings = questions.iter().flat_map(Question::readings).collect_vec();
    if readings.is_empty() != values.is_none() {
        return Err("it must have a period just if the claim reads values".into());
    }
    let is_misere = readings.iter().any(|&reading| reading != Reading::NimValue);
    let table = values.map(|period| table(moves, period, is_misere, watch)).transpose()?;
    let table = table.as_ref();
    if gaps != periods(&questions, table, watch).ok() {
        watch.check()?;
        return Err("the claim does not repeat as the certificate says".into());
    }
    let mona = gaps.is_none().then(|| mona_text(&questions, table)).transpose()?;
    let small = |question: &Question| {
        let length = 1 << (SMALL_POSITIONS.ilog2() / question.heaps().max(2) as u32);
        vec![Period { from: 0, length }; question.heaps()]
    };
    let gaps = gaps.unwrap_or_else(|| questions.iter().map(small).collect());
    let min_heap = settings.bounds.get("min_heap").map_or(1, |&least| least.into());
    let world = PeriodicWorld {
        words: words.to_vec(),
        moves: moves.clone(),
        code: settings.rules.get("code").cloned(),
        table: table.cloned(),
        heaps: Vec::new(),
    };
    let mut plain = Evaluator::plain(&claim.program, world);
    let mut random = fastrand::Rng::with_seed(0);
    for (question, periods) in questions.iter().zip(&gaps) {
        let mut may_fail = question.judge(table);
        let mut check = |gaps: &[i64], may_overflow: bool| {
            plain.change().heaps = heaps_of(gaps);
            let is_within = plain.world.largest() >= min_heap;
            if is_within && !matches!(claim.implied(&mut plain), Ok(Truth::True))
                || may_fail(gaps).unwrap_or(!may_overflow)
            {
                let heaps = plain.world.heaps.iter().format(",");
                return Err(format!("the claim is not true at [{heaps}]").into());
            }
            watch.check()
        };
        first_rounds(periods, |gaps| check(gaps, mona.is_some()))?;
        // A bound on the values may have settled the claim without any of them being tried.
        if let (Some(period), 1) = (values, periods.len()) {
            first_rounds(&[period], |gaps| check(gaps, true))?;
        }
        for _ in 0..RANDOM_POSITIONS {
            let gap = |_| random.i64(0..1 << 32) >> random.u32(0..=32);
            check(&periods.iter().map(gap).collect_vec(), true)?;
        }
    }
    Ok(Rechecked { mona })
}

/// The values of single heaps, if they prove that this is their least period and its least start.
fn table(
    moves: &HeapMoves,
    period: Period,
    is_misere: bool,
    watch: &Watch,
) -> Result<Table, Unproved> {
    let (from, length) = (period.from as usize, period.length as usize);
    let (most_taken, splits) = match (&moves.code, &moves.take.0) {
        (Some(digits), _) => {
            (digits.iter().rposition(|&digit| digit != 0), digits.iter().any(|&digit| digit >= 4))
        }
        (None, Some(amounts)) => (amounts.iter().max().map(|&most| most as usize), false),
        (None, None) => return Err("Nim has no period".into()),
    };
    let agreements = most_taken.unwrap_or(0) + if splits { from.max(1) + length } else { 0 };
    let heaps = from.max(1) + agreements + length;
    let most = if is_misere { limits::BOXES } else { limits::HEAP };
    if length == 0 || heaps > most as usize + 1 || is_misere && splits {
        return Err(format!("no heaps up to {} can prove such a period", grouped(most)).into());
    }
    let (mut nim_values, mut solver) = (RareHeaps::new(moves), PlainSolver::new(moves.clone()));
    let mut columns = vec![Vec::new(); if is_misere { 3 } else { 1 }];
    for heap in 0..heaps {
        if heap.is_multiple_of(256) {
            watch.report(format!("{} of {} heaps", grouped(heap), grouped(heaps)));
            watch.check()?;
        }
        columns[Reading::NimValue as usize].push(nim_values.next_value()?);
        if is_misere {
            let id = solver.solve(&[heap as u32][..heap.min(1)]);
            let id = id.map_err(|_| "the heaps are too large for the plain solver")?;
            columns[Reading::MisereValue as usize].push(solver.term(id, 0));
            columns[Reading::Tame as usize].push(solver.is_tame(id).into());
        }
        if heap >= from + length && columns.iter().any(|it| it[heap] != it[heap - length]) {
            return Err(format!("the period breaks at heap {}", grouped(heap)).into());
        }
    }
    let repeats = |heap: usize, after: usize| columns.iter().all(|it| it[heap] == it[heap + after]);
    let is_period = |part: usize| (from..from + length - part).all(|heap| repeats(heap, part));
    let mut divisors = (1..length).filter(|&part| length.is_multiple_of(part));
    if from > 0 && repeats(from - 1, length) || divisors.any(is_period) {
        return Err("the period or its start is not the least".into());
    }
    Ok(Table { period, columns })
}

/// A position of any size, whose heaps have their values from the table.
struct PeriodicWorld {
    words: Vec<Word>,
    moves: HeapMoves,
    code: Option<String>,
    table: Option<Table>,
    heaps: Vec<i64>,
}

impl PeriodicWorld {
    fn largest(&self) -> i64 {
        self.heaps.first().copied().unwrap_or(0)
    }

    fn heaps_in(&self, positions: &[Value]) -> Eval<Vec<i64>> {
        let heaps = positions.iter().map(|position| match position {
            Value::Subject => Ok(self.heaps.clone()),
            position => position.wholes(),
        });
        let heaps: Vec<i64> = heaps.flatten_ok().try_collect()?;
        if heaps.iter().any(|&heap| heap < 0) {
            Err("a heap is negative".into())
        } else {
            Ok(heaps)
        }
    }

    fn read(&self, reading: Reading, heap: i64) -> Eval<i64> {
        match &self.table {
            Some(table) if (reading as usize) < table.columns.len() => Ok(table.at(reading, heap)),
            None if reading == Reading::NimValue && self.moves.is_nim() => Ok(heap),
            _ => Err("the proof has no such values".into()),
        }
    }

    fn nim_value(&self, positions: &[Value]) -> Eval<i64> {
        let heaps = self.heaps_in(positions)?;
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ self.read(Reading::NimValue, heap)?))
    }

    fn of_one_heap(&self, reading: Reading, positions: &[Value]) -> Eval<i64> {
        let heap = self.heaps_in(positions)?.into_iter().at_most_one();
        self.read(reading, heap.map_err(|_| "there are several heaps")?.unwrap_or(0))
    }
}

impl World for PeriodicWorld {
    fn call(&mut self, word: usize, parts: &[Value]) -> Eval<Value> {
        let misere_value = || self.of_one_heap(Reading::MisereValue, parts);
        let letter = |value: i64| Value::text(if value == 0 { "P" } else { "N" });
        Ok(match self.words[word].name {
            "heap" | "size" => Value::integer(self.largest()),
            "code" => Value::text(self.code.as_ref().ok_or("no `code` is set")?),
            "take" => self.moves.take.value()?,
            "nim_value" => Value::integer(self.nim_value(parts)?),
            "outcome" => letter(self.nim_value(parts)?),
            "misere_value" => Value::integer(misere_value()?),
            "misere_outcome" => letter(misere_value()?),
            "is_p" => Value::truth(misere_value()? == 0),
            "tame" => Value::truth(self.of_one_heap(Reading::Tame, parts)? == 1),
            name => return Err(format!("`{name}` has no period").into()),
        })
    }

    fn subject(&mut self) -> Value {
        Value::sequence(self.heaps.iter().map(|&heap| Value::integer(heap)))
    }
}
