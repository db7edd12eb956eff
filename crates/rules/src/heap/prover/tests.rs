//! Holds proofs by a period to the ordinary solver, and their checker to damaged certificates.

use std::time::{Duration, Instant};

use fastrand::Rng;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::PlainTake;
use gainsay_domain::plain::Deadline;
use gainsay_domain::totals::Outcome;
use gainsay_domain::{Domain, Settings};
use gainsay_language::Brackets;
use serde_json::{Value, json};

use super::*;
use crate::heap::finite::questions;
use crate::heap::plain::rare::RareHeaps;
use crate::heap::plain::{HeapMoves, PlainNimValues};
use crate::heap::{Heap, settings};

struct Case {
    settings: Settings,
    claim: Claim,
}

impl Case {
    /// The game is a code, the amounts to take, or empty for Nim.
    fn new(game: &str, heaps: u32, assumption: &str, statement: &str) -> Case {
        let rule = if game.contains('.') { "code" } else { "take" };
        let rules = (!game.is_empty()).then(|| (rule.into(), game.into())).into_iter().collect();
        let bounds = [("min_heaps", heaps), ("max_heaps", heaps)].into();
        let mut compiler = Heap::default().compiler(Vec::new());
        let [assumption, statement] = [assumption, statement].map(|text| {
            compiler.condition(text).unwrap_or_else(|it| panic!("{text}: {}", it.message))
        });
        let claim = Claim {
            program: compiler.program,
            brackets: Brackets::Square,
            assumptions: vec![assumption],
            statement,
            tallies: Vec::new(),
            tallies_each_outcome: false,
            records: Vec::new(),
        };
        Case { settings: Settings { bounds, rules, ..Settings::default() }, claim }
    }

    fn prove(&self) -> Result<Proof, Unproved> {
        Heap::default().prover(&self.settings, &self.claim)?(&Watch::default())
    }

    fn recheck(&self, certificate: &Value) -> Result<Option<String>, String> {
        let mut plain = Heap::default().plain(&self.settings);
        plain.recheck_proof(&self.claim, certificate, &Watch::default()).map(|it| it.mona)
    }

    /// By the ordinary solver: the least position on which the claim is false, or raises an error
    /// that is no limit.
    fn least_failure(&self, heaps: u32, max_heap: u32) -> Option<String> {
        let mut evaluator = Heap::default().evaluator(&self.claim.program, &self.settings);
        let positions = (1..=max_heap).combinations_with_replacement(heaps as usize);
        let positions = positions.map(|heaps| heaps.into_iter().rev().collect_vec()).sorted();
        positions.map(|heaps| format!("[{}]", heaps.iter().format(","))).find(|position| {
            evaluator.change().load(position).unwrap();
            match self.claim.outcome(&mut *evaluator) {
                Ok(outcome) => !matches!(outcome, Outcome::Passed | Outcome::Skipped),
                Err(stop) => !stop.fault().is_limit(),
            }
        })
    }
}

fn period_within(rules: &HeapRules, last: u32) -> (Vec<u32>, Option<Period>) {
    period::search(rules, values::ascending(rules, Some(last), |_| true))
}

#[test]
fn textbook_theorems_are_proved_and_rechecked() {
    for (game, heaps, assumption, statement) in [
        ("0.77", 1, "heap >= 71", "nim_value([heap + 12]) == nim_value(heaps)"),
        ("0.77", 1, "heap >= 83", "nim_value([heap - 12]) == nim_value(heaps)"),
        ("0.77", 1, "true", "nim_value(heaps) <= 8 and outcome(heaps) == 'N'"),
        ("0.77", 2, "heaps[0] == heaps[1]", "outcome(heaps) == 'P'"),
        ("0.77", 9, "true", "nim_value(heaps) < 16"),
        ("1,3,4", 1, "true", "nim_value(heaps) == [0, 1, 0, 1, 2, 3, 2][heap % 7]"),
        ("1,3,4", 1, "true", "tame(heaps) and iff(is_p(heaps), heap % 7 in [1, 3])"),
        ("1,2,3", 4, "true", "nim_value(heaps) == xor(h % 4 for h in heaps)"),
        ("1,2,3", 1, "true", "iff(misere_outcome(heaps) == 'P', heap % (max(take) + 1) == 1)"),
        ("0.127", 1, "heap >= 46578", "nim_value([heap + 4]) == nim_value(heaps)"),
        ("", 1, "true", "nim_value(heaps) == heap"),
        ("", 3, "outcome(heaps) == 'P'", "heaps[0] <= heaps[1] + heaps[2] and sum(heaps) % 2 == 0"),
        ("1,2,3", 2, "true", "nim_value(heaps) == xor(heaps) % 4"),
    ] {
        let case = Case::new(game, heaps, assumption, statement);
        let proof = case.prove().unwrap_or_else(|it| panic!("{statement}: {}", it.reason));
        assert_eq!(case.recheck(&proof.certificate), Ok(proof.mona), "{statement}");
    }
}

#[test]
fn a_late_failure_or_error_is_the_least_suspect() {
    for (game, assumption, statement, least) in [
        ("0.77", "heap >= 60", "nim_value([heap + 12]) == nim_value(heaps)", "[70]"),
        ("0.77", "true", "nim_value([100000 - heap]) <= 8", "[100001]"),
        ("0.77", "true", "[0, 1][heap // 2500] < 2", "[5000]"),
        ("1,2", "heap > 70000", "heap & (heap - 1) > 0 or nim_value(heaps) == 2", "[262144]"),
        ("1,2", "heap > 70000", "heap % 1001 > 0 or outcome(heaps) == 'N'", "[72072]"),
    ] {
        let suspects = Case::new(game, 1, assumption, statement).prove().unwrap_err().suspects;
        assert_eq!(suspects.first().map(String::as_str), Some(least), "{statement}");
    }
}

#[test]
fn what_no_period_settles_is_refused_with_its_cause() {
    for (game, heaps, statement, cause) in [
        ("0.77", 1, "misere_value(heaps) < 99", "misère play"),
        ("1,2", 2, "misere_value(heaps) < 99", "misère play"),
        ("1,2", 1, "genus(heaps) != ''", "`genus(heaps)` is not read"),
        ("1,2", 1, "heap * heap != 2 * heap + 7", "multiplies two numbers"),
        ("1,2", 17, "true", "at most 16 heaps"),
    ] {
        let reason = Case::new(game, heaps, "true", statement).prove().unwrap_err().reason;
        assert!(reason.contains(cause), "{statement}: {reason}");
    }
}

#[test]
fn a_damaged_or_misplaced_certificate_is_rejected() {
    let statement = "nim_value([heap + 12]) == nim_value(heaps)";
    let case = Case::new("0.77", 1, "heap >= 71", statement);
    let sound = case.prove().unwrap().certificate;
    assert_eq!(sound["values"], json!({ "from": 71, "period": 12 }));
    for (place, damage, why) in [
        ("", json!([]), "cannot be read"),
        ("/values", json!(null), "must have a period"),
        ("/values/from", json!(70), "breaks at heap 82"),
        ("/values/from", json!(72), "not the least"),
        ("/values/from", json!(u32::MAX), "no heaps"),
        ("/values/from", json!(-1), "cannot be read"),
        ("/values/period", json!(0), "no heaps"),
        ("/values/period", json!(6), "breaks"),
        ("/values/period", json!(24), "not the least"),
        ("/gaps", json!(null), "does not repeat"),
        ("/gaps", json!([]), "does not repeat"),
        ("/gaps/0", json!([]), "does not repeat"),
        ("/gaps/0/0/from", json!(0), "does not repeat"),
        ("/gaps/0/0/period", json!(0), "does not repeat"),
    ] {
        let mut certificate = sound.clone();
        *certificate.pointer_mut(place).unwrap() = damage;
        let cause = case.recheck(&certificate).unwrap_err();
        assert!(cause.contains(why), "{place}: {cause}");
    }
    for (other, why) in [
        (Case::new("0.07", 1, "heap >= 71", statement), "breaks"),
        (Case::new("0.77", 2, "heap >= 71", statement), "does not repeat"),
        (Case::new("0.77", 1, "heap >= 70", statement), "not true at [70]"),
    ] {
        assert!(other.recheck(&sound).unwrap_err().contains(why), "{why}");
    }
}

/// Any number that the heaps decide.
fn number(random: &mut Rng, heaps: u32, is_misere: bool, depth: u32) -> String {
    let (small, far) = (random.u32(1..6), random.u32(..60));
    let heap = format!("heaps[{}]", random.u32(..heaps));
    let kind = if depth == 0 { random.u32(..4) } else { random.u32(..18) };
    let mut part = || number(random, heaps, is_misere, depth.saturating_sub(1));
    match kind {
        0 => [small, far][depth as usize % 2].to_string(),
        1 | 2 => heap,
        3 => "nim_value(heaps)".into(),
        4 | 5 if is_misere => format!("misere_value([{}])", part()),
        4..=6 => format!("nim_value([{}])", part()),
        7 => format!("({} + {})", part(), part()),
        8 => format!("({} - {})", part(), part()),
        9 => format!("({} * {small} - {far})", part()),
        10 => format!("({} % {small})", part()),
        11 => format!("({} // {small})", part()),
        12 => format!("{}({}, {})", ["min", "max", "xor"][far as usize % 3], part(), part()),
        13 => format!("({} {} {small})", part(), ["&", "|", ">>"][far as usize % 3]),
        14 => format!("({} if {} < {} else {})", part(), part(), part(), part()),
        15 => format!("abs({} - {far})", part()),
        16 => format!("[2, 0, 1, 5][{} % {small}]", part()),
        _ => format!("({} * {})", part(), part()),
    }
}

/// An assumption and a statement: a true one, a true one that is slightly altered, or any.
fn claim(random: &mut Rng, table: &Table, heaps: u32, is_misere: bool) -> (String, String) {
    let (values, Period { from, length }) = (&table.columns[0], table.period);
    let mut altered = |number: u32| match random.u8(..6) {
        0 => number + 1,
        1 => number.saturating_sub(1),
        _ => number,
    };
    let (start, shift, most) =
        (altered(from), altered(length), altered(*values.iter().max().unwrap()));
    let round = (0..length).map(|at| table.at(Reading::NimValue, (at + from * length).into()));
    let mut round = round.map(|value| value as u32).collect_vec();
    round[0] = altered(round[0]);
    let late = format!("heaps[-1] >= {start}");
    match random.u8(..10) {
        0 => (late, format!("nim_value([h + {shift} for h in heaps]) == nim_value(heaps)")),
        1 => (late, format!("nim_value(heaps) == xor({round:?}[h % {length}] for h in heaps)")),
        2 => ("true".into(), format!("nim_value(heaps) <= {most}")),
        _ => {
            let operators = ["<", "<=", "!=", "!=", ">=", "=="];
            let [a, b] = [(); 2].map(|()| operators[random.usize(..operators.len())]);
            let [w, x, y, z] = [1, 0, 3, 2].map(|depth| number(random, heaps, is_misere, depth));
            (format!("{w} {a} {x}"), format!("{y} {b} {z}"))
        }
    }
}

fn assert_repeats(asked: &Question, table: &Table, gaps: &[Period], random: &mut Rng, told: &str) {
    let mut may_fail = asked.judge(Some(table));
    for _ in 0..100 {
        let far = gaps.iter().map(|_| random.i64(0..1 << 12) >> random.u8(..12)).collect_vec();
        let near = far.iter().zip(gaps).map(|(&gap, it)| it.reduce(gap as u64) as i64);
        if let (Ok(a), Ok(b)) = (may_fail(&far), may_fail(&near.collect_vec())) {
            assert_eq!(a, b, "{told} at {far:?}");
        }
    }
}

/// Whether they came to an answer, which must be the least failure of the trials.
fn automata_agree(asked: &[Question], table: &Table, gaps: &[Vec<Period>], told: &str) -> bool {
    let watch = Watch::until(Some(Instant::now() + Duration::from_secs(1)));
    let Ok(found) = by_automata(asked, Some(table), &watch) else { return false };
    let mut tried = by_trial(asked, Some(table), gaps, &Watch::default()).unwrap();
    keep_least(&mut tried);
    assert_eq!(found.first(), tried.first(), "{told}");
    true
}

#[test]
fn what_is_proved_survives_a_larger_sweep_and_what_is_said_to_repeat_does() {
    let cases = std::env::var("GAINSAY_CASES").map_or(50, |cases| cases.parse().unwrap());
    let (mut random, watch) = (Rng::with_seed(22), Watch::default());
    let (mut tried, mut proved, mut refuted, mut compared) = (0, 0, 0, 0);
    while tried < 40 * cases {
        let game = match random.bool() {
            true => format!("{}.{:03o}", 4 * u8::from(random.u8(..8) == 0), random.u32(1..512)),
            false => (0..3).map(|_| random.u32(1..9)).sorted().dedup().join(","),
        };
        let rules = settings::game(&Case::new(&game, 1, "true", "true").settings);
        let (values, Some(period)) = period_within(&rules, 200) else { continue };
        let known = Table { period, columns: vec![values] };
        for _ in 0..20 {
            let (heaps, is_misere) =
                ([1, 1, 2, 3][random.usize(..4)], !rules.splits() && random.bool());
            let (assumption, statement) = claim(&mut random, &known, heaps, is_misere);
            let told = format!("{game}, {heaps} heaps: if {assumption} then {statement}");
            let case = Case::new(&game, heaps, &assumption, &statement);
            tried += 1;
            let Ok(asked) = questions(&case.claim, &Heap::default().words(), &case.settings) else {
                continue;
            };
            let table =
                if is_misere { table(&rules, true, &watch).unwrap() } else { known.clone() };
            let periods = asked[0].periods(Some(&table), &watch).ok();
            if let Some(periods) = &periods {
                assert_repeats(&asked[0], &table, periods, &mut random, &told);
            }
            let gaps = Vec::from_iter(periods);
            if gaps.is_empty() || count_positions(&gaps) > 5_000 {
                continue;
            }
            if tried % 8 == 0 && heaps < 3 && table.period.end() < 24 {
                compared += u32::from(automata_agree(&asked, &table, &gaps, &told));
            }
            let max_heap = [1_000, 60, 20][heaps as usize - 1];
            match case.prove() {
                Ok(proof) => {
                    assert_eq!(case.least_failure(heaps, max_heap), None, "{told}");
                    if proved % 4 == 0 {
                        assert_eq!(case.recheck(&proof.certificate), Ok(proof.mona), "{told}");
                    }
                    proved += 1;
                }
                Err(Unproved { suspects, .. }) if heaps == 1 => {
                    if let Some(least) = case.least_failure(heaps, max_heap) {
                        assert_eq!(suspects.first(), Some(&least), "{told}");
                        refuted += 1;
                    }
                }
                Err(_) => {}
            }
        }
    }
    println!("{tried} tried, {proved} proved, {refuted} refuted, {compared} also by automata");
    assert!(compared > tried / 100, "{compared} of {tried}");
    assert!(proved > tried / 5 && refuted > tried / 10, "{proved} and {refuted} of {tried}");
}

#[test]
#[ignore = "takes seconds"]
fn two_thousand_heaps_settle_the_known_numbers_of_small_games() {
    let is_settled = |rules: &HeapRules| period_within(rules, 2_000).1.is_some();
    let codes = (1..512).map(|code| HeapRules::octal(&format!("0.{code:03o}")).unwrap());
    assert_eq!(codes.filter(is_settled).count(), 291);
    let sets = (1..=10).powerset().skip(1).map(HeapRules::Subtraction);
    assert_eq!(sets.filter(is_settled).count(), 1_023);
}

#[test]
fn the_checkers_nim_values_are_those_of_the_definition() {
    let mut random = Rng::with_seed(5);
    for _ in 0..40 {
        let digits = vec![4 * random.u32(..2), random.u32(..8), random.u32(..8), random.u32(..8)];
        let moves = HeapMoves { take: PlainTake(None), code: Some(digits) };
        let (mut rare, mut plain) = (RareHeaps::new(&moves), PlainNimValues::default());
        for heap in 0..600 {
            let wanted = plain.of(&[heap], &moves, Deadline::default()).ok();
            assert_eq!(rare.next_value().ok(), wanted, "{:?} at {heap}", moves.code);
        }
    }
}

#[test]
fn the_plain_solver_reads_a_single_heap_past_the_limit_on_sums() {
    let word = Heap::default().words().into_iter().find(|word| word.name == "nim_value").unwrap();
    let mut plain = Heap::default().plain(&Case::new("0.77", 1, "true", "true").settings);
    let heaps = gainsay_language::Value::integers(&[12_003]);
    let value = plain.word(&word, &[heaps], Deadline::default());
    assert_eq!(value.and_then(|value| value.whole()).ok(), Some(8));
}
