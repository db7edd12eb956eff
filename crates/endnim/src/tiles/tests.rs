//! Known theorems, random claims against a sweep, and tampering with certificates.

use fastrand::Rng;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::take;
use gainsay_domain::proof::{Unproved, Watch};
use gainsay_domain::totals::Outcome;
use gainsay_domain::{Domain, Method, Settings};
use gainsay_language::{Brackets, Compiler, Evaluator};
use itertools::Itertools;

use super::{MOST_STEPS, Plan, search};
use crate::EndNim;
use crate::plain::PlainEndNim;
use crate::plain::certificate::{Context, Tiles};
use crate::plain::reading::Reading;
use crate::plain::verifier::check_reading;
use crate::row::Row;
use crate::sweep::order;
use crate::sweep::shape::RowBounds;
use crate::world::RowWorld;

fn short_rows() -> Vec<Row> {
    let (shape, mut rows) = (RowBounds { boxes: (1, 9), stacks: (1, 9), height: 9 }, Vec::new());
    let add = |_, stacks: &[u32]| {
        rows.push(Row::new(stacks.to_vec()));
        Ok(())
    };
    order::rows(&shape, add).unwrap();
    rows
}

const CONJECTURE: &str = "(is_p(row) or is_p(row, 1)) == (is_p(row, 2, 2) or is_p(row, 3, 2))";
const SINGLE_BOXES: &str = "implies(row[0] == 1 and row[-1] == 1, nim_value(row) <= 1)";

struct Case {
    claim: Claim,
    settings: Settings,
}

impl Case {
    fn new(statement: &str, take: &[u32]) -> Case {
        let mut compiler = Compiler::new(EndNim::default().words(), Vec::new());
        let statement = compiler.condition(statement).unwrap_or_else(|_| panic!("{statement}"));
        let claim = Claim {
            program: compiler.program,
            brackets: Brackets::Square,
            assumptions: Vec::new(),
            statement,
            tallies: Vec::new(),
            tallies_each_outcome: false,
            records: Vec::new(),
        };
        let mut settings = Settings::default();
        if !take.is_empty() {
            settings.rules.insert("take".into(), take.iter().join(","));
        }
        Case { claim, settings }
    }

    fn bounded(mut self, bound: &'static str, value: u32) -> Case {
        self.settings.bounds.insert(bound, value);
        self
    }

    /// Whatever is found must pass the verifier.
    fn prove_within(&self, steps: u64) -> Result<Tiles, Unproved> {
        let words = EndNim::default().words();
        let reading = Reading::new(&self.claim, &words, &self.settings);
        let tiles = search(&reading, &take::of(&self.settings), &Watch::default(), steps)?;
        assert_eq!(self.recheck(&tiles), Ok(()), "{:?}", self.claim.program.sources);
        Ok(tiles)
    }

    fn prove(&self) -> Result<Tiles, Unproved> {
        self.prove_within(MOST_STEPS)
    }

    fn recheck(&self, tiles: &Tiles) -> Result<(), String> {
        let certificate = serde_json::to_value(tiles).unwrap();
        let mut game = EndNim::default().plain(&self.settings);
        game.recheck_proof(&self.claim, &certificate, &Watch::default()).map(drop)
    }

    fn suspects(&self) -> Vec<String> {
        self.prove().map(drop).unwrap_err().suspects
    }
}

#[test]
fn known_theorems_are_proved_however_they_are_written() {
    for statement in [
        "tame(row)",
        CONJECTURE,
        SINGLE_BOXES,
        r#"pattern(row) not in ["PNNNNNNNNN", "NPNNNNNNNN", "NNNPNNNNNN", "NNNNNPNNNN"]"#,
        r#"phi(row) != "wild" and genus(row) != "2^1520""#,
        "nim_value(row) == misere_value(row) or nim_value(row) + misere_value(row) == 1",
        "(row[0], row[-1]) != (1, 1) or nim_value(row) in range(2)",
        r#"max(row[i] for i in [0, -1]) > 1 or any(outcome(row, nim(k)) == "P" for k in [0, 1])"#,
        r#"iff(is_p(row, 5, 6), outcome(row, nim(3)) == "P")"#,
        r#"implies(stacks == 1, outcome(row) == "N")"#,
    ] {
        if let Err(unproved) = Case::new(statement, &[]).prove() {
            panic!("{statement}: {}", unproved.reason);
        }
    }
}

#[test]
fn the_bounds_that_stay_are_part_of_the_theorem() {
    let case = || Case::new("stacks > 1 and (stacks > 2 or tame(row))", &[]);
    assert_eq!(case().suspects(), ["[1]"]);
    let tiles = case().bounded("min_stacks", 2).prove().unwrap();
    assert!(case().recheck(&tiles).is_err());

    let case = || Case::new("stacks <= 3", &[]);
    let tiles = case().bounded("max_stacks", 3).prove().unwrap();
    assert!(case().bounded("max_stacks", 4).recheck(&tiles).is_err());

    let case = || Case::new("row[0] > 0", &[]);
    assert!(case().prove().is_ok());
    assert_eq!(case().bounded("min_boxes", 0).suspects(), ["[]"]);
}

#[test]
fn late_counterexamples_and_errors_are_found() {
    assert_eq!(Case::new("tame(row)", &[6, 7]).suspects(), ["[12,12,1]"]);
    assert_eq!(Case::new("row[-1] != 30 or stacks != 2", &[]).suspects(), ["[1,30]"]);
    assert_eq!(Case::new("1 / (row[0] - 9) < 2", &[]).suspects(), ["[9]"]);
}

#[test]
fn a_claim_that_reads_the_whole_row_is_refused_at_once() {
    for statement in ["sum(row) > 0", "row[1] > 0", "is_p(row, row)", "len(options(row)) > 0"] {
        let Case { claim, settings } = Case::new(statement, &[]);
        let reason = EndNim::default().prover(&settings, &claim).map(drop).unwrap_err();
        assert!(reason.contains("cannot read `"), "{reason}");
    }
}

#[test]
fn exactly_the_41_tame_subsets_of_1_to_6_are_proved() {
    let is_proved = |take: &Vec<u32>| Case::new("tame(row)", take).prove().is_ok();
    let proved = (1..=6).powerset().skip(1).filter(is_proved).collect_vec();
    assert_eq!(proved.len(), 41);
    assert!(proved.iter().all(|take| take.iter().all(|amount| amount % take[0] == 0)));
}

fn random_claim(random: &mut Rng, depth: u32) -> String {
    const NUMBERS: [&str; 12] = [
        "nim_value(row)",
        "misere_value(row)",
        "genus_term(row, 1)",
        "row[0]",
        "row[-1]",
        "stacks",
        "boxes",
        "row[0] % 2",
        "min(row[0], row[-1])",
        "abs(row[0] - 2 * row[-1])",
        "nim_value(row) + row[-1]",
        "[2, 0, 1][nim_value(row)]",
    ];
    const TESTS: [&str; 11] = [
        "tame(row)",
        "is_p(row)",
        "is_p(row, 1)",
        "is_p(row, 2, 2)",
        "is_p(row, 3, 2)",
        "outcome(row) == 'P'",
        "outcome(row, nim(1), nim(3)) == 'N'",
        "pattern(row)[:4] == 'PNNP'",
        "phi(row) in ['a', 'b', 'b^2']",
        "genus(row) in ['0^120', '1^13', '2^20']",
        "[row[0], nim_value(row)] == [1, 0]",
    ];
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    match (depth, pick(&["number", "number", "test"])) {
        (0, "test") => pick(&TESTS).into(),
        (0, _) => {
            let operator = pick(&["==", "!=", "<", "<=", ">", ">="]);
            let other = pick(&["0", "1", "1", "2", "2", "3", "3/2", "row[-1]", "nim_value(row)"]);
            format!("{} {operator} {other}", pick(&NUMBERS))
        }
        _ => {
            let form = pick(&[
                "(A) or (B)",
                "(A) or (B)",
                "implies(A, B)",
                "not ((A) and (B))",
                "iff(A, B)",
            ]);
            let (a, b) = (random_claim(random, depth - 1), random_claim(random, 0));
            form.replace('A', &a).replace('B', &b)
        }
    }
}

/// A theorem with one digit or comparison changed.
fn mutated(random: &mut Rng) -> String {
    let mut text = [CONJECTURE, SINGLE_BOXES][random.usize(..2)].to_string();
    let places = text.match_indices(['1', '2', '3', '<']).map(|(place, _)| place).collect_vec();
    let place = places[random.usize(..places.len())];
    let new = if &text[place..=place] == "<" { ">".into() } else { random.u32(..4).to_string() };
    text.replace_range(place..=place, &new);
    text
}

#[test]
fn whatever_is_proved_survives_a_sweep() {
    const TAKES: [&[u32]; 8] = [&[], &[], &[], &[1], &[2], &[1, 2], &[2, 3], &[1, 3, 4]];
    let cases: u64 = std::env::var("GAINSAY_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let depth = random.u32(1..=3);
        let statement = if seed % 8 == 0 { mutated(random) } else { random_claim(random, depth) };
        let take = match random.u32(..4) {
            0 => (1..=5).filter(|_| random.bool()).collect(),
            _ => TAKES[random.usize(..TAKES.len())].to_vec(),
        };
        let case = Case::new(&statement, &take);
        let (take, words) = (take::of(&case.settings), EndNim::default().words());

        // The reading must be right of false claims too.
        let contexts = vec![Context::new(random.bool(), [random.u32(..4), random.u32(..2)])];
        let (reads_tame, has_wild_rows) = (random.bool(), random.bool());
        let (exact, stacks) = (random.usize(..3), random.usize(..3));
        let plan = Plan { contexts, reads_tame, has_wild_rows, exact, stacks, is_fine: false };
        let reading = Reading::new(&case.claim, &words, &case.settings);
        let game = PlainEndNim::new(&case.settings, words.clone());
        assert_eq!(
            check_reading(&plan.scheme(&take).unwrap(), &reading, game),
            Ok(()),
            "{statement}"
        );

        match case.prove_within(4_000_000) {
            Ok(_) => proved += 1,
            Err(unproved) => {
                refuted += unproved.suspects.len() as u64;
                continue;
            }
        }
        let mut evaluator =
            Evaluator::plain(&case.claim.program, RowWorld::new(&take, Method::Auto));
        let tall = (0..150).map(|_| (0..random.u32(1..=9)).map(|_| random.u32(1..=12)).collect());
        for mut row in short_rows().into_iter().chain(tall.map(Row::new)) {
            for _ in 0..2 {
                row.turn_round();
                evaluator.change().enter(|entered| entered.clone_from(&row));
                let outcome = case.claim.outcome(&mut evaluator).ok();
                assert_eq!(outcome, Some(Outcome::Passed), "{statement} at {row} under {take:?}");
            }
        }
    }
    println!("{proved} proved and {refuted} refuted of {cases}");
    assert!(proved * 6 >= cases && refuted * 6 >= cases, "{proved} proved, {refuted} refuted");
}

#[test]
fn every_kind_of_tampering_is_caught() {
    type Change = fn(&mut Tiles);
    let changes: [(&str, Change); 13] = [
        ("a summary is missing", |tiles| drop(tiles.summaries.remove(0))),
        ("a summary is missing", |tiles| drop(tiles.summaries.pop())),
        ("a summary is missing", |tiles| tiles.summaries.clear()),
        ("a summary is missing", |tiles| tiles.scheme.ends ^= true),
        ("an edge is missing", |tiles| tiles.fans[0].clear()),
        ("an edge is missing", |tiles| tiles.fans.last_mut().unwrap().clear()),
        ("a line is missing", |tiles| tiles.lines.iter_mut().for_each(|line| line[1].clear())),
        ("the claim may fail", |tiles| tiles.scheme.tame = false),
        ("cannot tell tameness", |tiles| drop(tiles.scheme.contexts.pop())),
        ("after its options", |tiles| tiles.scheme.contexts.swap(0, 1)),
        ("the period is wrong", |tiles| tiles.scheme.period = 0),
        ("too large", |tiles| tiles.scheme.exact = usize::MAX),
        ("malformed", |tiles| tiles.summaries[0].1[0] = usize::MAX),
    ];
    for take in [&[][..], &[2, 4]] {
        let case = Case::new("tame(row)", take);
        let tiles = case.prove().unwrap();
        for (complaint, change) in changes {
            let mut changed = tiles.clone();
            change(&mut changed);
            let error = case.recheck(&changed).unwrap_err();
            assert!(error.contains(complaint), "{error}, not {complaint}, under {take:?}");
        }
        for (fan, lines) in tiles.fans.iter().enumerate() {
            let mut changed = tiles.clone();
            changed.fans[fan].remove(lines.len() / 2);
            assert!(case.recheck(&changed).is_err(), "fan {fan} under {take:?}");
        }
        assert!(Case::new("tame(row)", &[2, 3]).recheck(&tiles).is_err());
        assert!(Case::new("tame(row) and not is_p(row, 2, 2)", take).recheck(&tiles).is_err());
    }
}

#[test]
fn a_stop_or_a_limit_ends_the_search() {
    let case = Case::new("tame(row)", &[2, 4, 5, 6, 8]);
    let watch = Watch::default();
    watch.stop();
    let endnim = EndNim::default();
    let stopped = endnim.prover(&case.settings, &case.claim).unwrap()(&watch);
    assert!(stopped.unwrap_err().reason.contains("stopped"));
    assert!(case.prove_within(100_000).unwrap_err().reason.contains("past the limit on work"));
    // Its lines are long, and most of their cases die out before they end.
    assert!(Case::new("tame(row)", &[4, 9, 11]).prove_within(40_000_000).is_err());
}

#[test]
#[ignore = "it takes some seconds"]
fn two_takes_are_tame_although_their_least_amount_divides_not_all() {
    for take in [&[2, 4, 5, 6, 8][..], &[2, 4, 5, 6, 7, 9]] {
        assert!(Case::new("tame(row)", take).prove().is_ok(), "{take:?}");
    }
    assert_eq!(Case::new("tame(row)", &[12, 13]).suspects(), ["[24,24,1]"]);
}
