//! Proofs by induction for games whose positions are a few numbers.

use std::time::{Duration, Instant};

use fastrand::Rng;
use gainsay_domain::claim::Claim;
use gainsay_domain::proof::{Proof, Unproved, Watch};
use gainsay_domain::totals::Outcome;
use gainsay_domain::{Domain, Method, Settings};
use gainsay_rules::file::FileGame;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Desk, cases, shipped};

const HEAP: &str = "positions = '[size]'\nsize = 'position'\n";
const PAIR: &str =
    "positions = '[[a, size - a] for a in range(size + 1)]'\nsize = 'sum(position)'\n";
const NIM: &str = "moves = '[[x, q] for x in range(p)] + [[p, x] for x in range(q)]'";
const CHOMP: &str = "moves = '[[x, min(x, q)] for x in range(1, p)] + [[p, x] for x in range(q)]'";
const HALF: &str = "moves = '[p - t for t in range(1, p + 1) if 2 * t <= p]'";
const THREE: &str = "moves = '[p - t for t in [1, 2] if t <= p]'";
const UNEVEN: &str =
    "left = '[p - t for t in [1, 2] if t <= p]'\nright = '[p - 1] if p > 0 else []'";

/// A claim about a game, in which `p` is the position's first number and `q` its second.
struct Trial {
    game: FileGame,
    claim: Claim,
    settings: Settings,
    text: String,
}

impl Trial {
    fn new(board: &str, moves: &str, claim: &str) -> Option<Trial> {
        let defines = if board.contains("'[size]") {
            "p = 'position'\nq = 'position // 3'"
        } else {
            "p = 'position[0]'\nq = 'position[1]'"
        };
        let text = format!("[game]\n{board}{moves}\n[game.define]\n{defines}\n# {claim}");
        let (game, settings) = (FileGame::new("game", &text).ok()?, Settings::default());
        let mut compiler = game.compiler(Vec::new());
        for (name, body) in game.defines(&settings.rules) {
            compiler.define(&name, body).ok()?;
        }
        let statement = compiler.expression(claim).ok()?;
        let claim = Claim {
            program: compiler.program,
            brackets: game.spec().brackets,
            assumptions: Vec::new(),
            statement,
            tallies: Vec::new(),
            tallies_each_outcome: false,
            records: Vec::new(),
        };
        Some(Trial { game, claim, settings, text })
    }

    fn prove(&self) -> Result<Proof, Unproved> {
        self.prove_within(&Watch::default())
    }

    /// Whatever is found must pass its recheck, unless that meets a limit.
    fn prove_within(&self, watch: &Watch) -> Result<Proof, Unproved> {
        let proof = self.game.prover(&self.settings, &self.claim)?(watch)?;
        match self.recheck(&proof.certificate) {
            Err(flaw) if flaw.contains("could not be held") => return Err(flaw.into()),
            Err(flaw) => panic!("{flaw}: {}", self.text),
            Ok(mona) => assert!(mona == proof.mona, "{}", self.text),
        }
        Ok(proof)
    }

    fn recheck(&self, certificate: &Value) -> Result<Option<String>, String> {
        let settings = Settings { method: Method::Single, ..self.settings.clone() };
        let mut plain = self.game.plain(&settings);
        Ok(plain.recheck_proof(&self.claim, certificate, &Watch::default())?.mona)
    }

    fn survives(&self, positions: usize) {
        let plain = self.game.plain(&self.settings);
        let mut evaluator = self.game.evaluator(&self.claim.program, &self.settings);
        let objects = (1..1_000).flat_map(|size| plain.objects(size, positions)).flatten();
        for object in objects.take(positions) {
            evaluator.change().load(&object).unwrap();
            let outcome = self.claim.outcome(&mut *evaluator);
            assert!(matches!(outcome, Ok(Outcome::Passed)), "{object} of {}", self.text);
        }
    }
}

const THEOREMS: [(&str, &str, &str); 15] = [
    (HEAP, THREE, "implies(xor((p - 5) // 3, p) >= 30, nim_value(position) == p % 3)"),
    (PAIR, NIM, "nim_value(position) == xor(p, q)"),
    (PAIR, NIM, "(misere_outcome(position) == 'P') == (p + q == 1 or p == q > 1)"),
    (PAIR, NIM, "misere_value(position) == xor(p, q, 1 if max(position) <= 1 else 0)"),
    (PAIR, NIM, "nim_value(position) <= size and (outcome(position) == 'N') == (abs(p - q) > 0)"),
    (PAIR, CHOMP, "implies(p >= 1 and p >= q, (outcome(position) == 'P') == (p == q + 1))"),
    (HEAP, HALF, "(outcome(position) == 'P') == (position & (position + 1) == 0)"),
    (HEAP, THREE, "nim_value(position) == [0, 1, 2][p % 3]"),
    (HEAP, THREE, "(outcome(position) == 'P') == any(3 * k == p for k in range(p + 1))"),
    (HEAP, THREE, "(misere_outcome(position) == 'P') == (p in range(1, p + 2, 3))"),
    (HEAP, THREE, "implies(p >= 20, nim_value(position) == -(p % -3 * 2) % 3)"),
    (HEAP, UNEVEN, "outcome(position) == ('P' if p == 0 else 'N' if p <= 1 else 'L')"),
    (
        HEAP,
        "moves = '[[h for h in [x, p - x - 1] if h > 0] for x in range(p)]'\nsplits = true",
        "nim_value(position) == p % 2",
    ),
    (HEAP, UNEVEN, "misere_outcome(position) == ('N' if p in [0, 2] else 'P' if p == 1 else 'L')"),
    (
        PAIR,
        "moves = '[[p - 1, q + 1]] if p > 0 else []'",
        "nim_value(position) == p & 1 and misere_value(position) == 1 - p % 2",
    ),
];

#[test]
fn each_kind_of_theorem_is_proved() {
    for (board, moves, claim) in THEOREMS {
        Trial::new(board, moves, claim).unwrap().prove().expect(claim);
    }
}

#[test]
fn positions_may_be_written_in_any_usual_way() {
    for (positions, size) in [
        ("[[size, b] for b in range(size + 1)]", "position[0]"),
        ("[[size - b, b] for b in range(size // 2 + 1)]", "sum(position)"),
        ("[x for x in tuples(range(size + 1), 2) if sum(x) == size and x[0] >= x[1]]", "p + q"),
        ("[[a, b] for a, b in product([size], range(size + 1))]", "max(position)"),
        ("[[b - 1, a] for a, b in combinations(range(size + 2), 2) if a + b - 1 == size]", "p + q"),
    ] {
        let board = format!("positions = '{positions}'\nsize = '{size}'\n");
        let trial = Trial::new(&board, CHOMP, "(outcome(position) == 'P') == (p == q + 1)");
        trial.unwrap().prove().expect(positions);
    }
}

#[test]
fn what_may_fail_or_never_end_is_unproved_with_the_reason() {
    let parity = "nim_value(position) == p % 2";
    let gapped = "positions = '[size] if size != 900 else []'\nsize = 'position'\n";
    let by_size = "positions = '[size]'\nsize = 'position - (1 if position == 900 else 0)'\n";
    for (board, moves, claim, reason) in [
        (HEAP, THREE, "nim_value(position) == ([0, 1, 2] * 100)[p]", "at 300: the claim or an"),
        (HEAP, THREE, "nim_value(position) == p % 3 and p * p >= 0", "`p * p`, which"),
        (HEAP, THREE, "nim_value(position + 3) == nim_value(position)", "`position` itself"),
        (HEAP, THREE, "nim_value(position) <= 2", "add a lemma"),
        (HEAP, THREE, "golden_floor(p) >= p & 5", "no method reads both"),
        (
            HEAP,
            "moves = '[p - 1] + [-1 for x in [p] if x == 900] if p > 0 else []'",
            parity,
            "at 900",
        ),
        (HEAP, "moves = '[p - [1][p // 900]] if p > 0 else []'", parity, "at 900"),
        (HEAP, "moves = '[p + 1 if p > 900 else p - 1] if p > 0 else []'", parity, "never end"),
        (by_size, "moves = '[p - 1] if p > 0 else []'", parity, "at size 900"),
        // An option that is not listed may have any value.
        (gapped, "moves = '[p - 1] if p > 0 else []'", parity, "fails at 901"),
    ] {
        let unproved = Trial::new(board, moves, claim).expect(claim).prove().expect_err(claim);
        assert!(unproved.reason.contains(reason), "{claim}: {}", unproved.reason);
    }
}

#[test]
fn every_change_to_a_certificate_is_caught() {
    let trial = Trial::new(HEAP, THREE, "implies(p >= 3, nim_value(position) == p % 3)").unwrap();
    let certificate = trial.prove().unwrap().certificate;
    for (place, value, complaint) in [
        ("", json!(null), "cannot be read"),
        ("/from", json!(2), "starts only at size 2"),
        ("/region", json!("none"), "cannot be read"),
        ("/measure", json!([]), "play ends"),
        ("/measure", json!([{"number": 1}]), "shape"),
        ("/base", json!([]), "the step holds"),
        ("/base/1/values/0", json!(2), "other values"),
        ("/base/1/values", json!([]), "shape"),
        ("/base/1/position", json!([2]), "other values"),
    ] {
        let mut changed = certificate.clone();
        *changed.pointer_mut(place).unwrap() = value;
        let flaw = trial.recheck(&changed).expect_err(place);
        assert!(flaw.contains(complaint), "{place}: {flaw}");
    }
    let stored = json!({"from": 1, "region": "listed", "measure": ["size", "sum", {"number": 0}],
        "base": [{"position": [0], "values": [0]}]});
    let trial = Trial::new(HEAP, THREE, "nim_value(position) == p % 3").unwrap();
    assert!(trial.recheck(&stored).unwrap().is_some());

    let board = "positions = '[[size, 0]]'\nsize = 'p'\n";
    let trial =
        Trial::new(board, "moves = '[[p - 1, 1]] if p > 0 else []'", "nim_value(position) >= 0");
    let trial = trial.unwrap();
    let mut certificate = trial.prove().unwrap().certificate;
    certificate["region"] = json!("listed");
    assert!(trial.recheck(&certificate).unwrap_err().contains("stays in the region"));
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Often negative, and now and then an error.
fn number(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(random, &["p", "q", "p", "(p - 5)", "(3 - q)", "2", "(-3)", "size"]).into();
    }
    let [a, b] = [depth - 1, random.u32(..depth)].map(|depth| number(random, depth));
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A // 3)",
        "(A // -2)",
        "(A % 3)",
        "(A % -4)",
        "(A >> 1)",
        "(A << 1)",
        "(A & B)",
        "(A | B)",
        "xor(A, B)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "sign(A)",
        "golden_floor(A)",
        "(A if A < B else 1)",
        "[1, -2, 0][A % 3]",
        "[0, 4][A // 40]",
        "sum([A < B, A == 0])",
        "floor(A / 2)",
    ];
    pick(random, &forms).replace('A', &a).replace('B', &b)
}

fn test(random: &mut Rng) -> String {
    let [a, b] = [2, 1].map(|depth| number(random, depth));
    let forms = [
        "A < B",
        "A == B",
        "A != B",
        "A >= 30",
        "A in range(B, p, 2)",
        "all(A != 3 * k for k in range(B))",
    ];
    pick(random, &forms).replace('A', &a).replace('B', &b)
}

/// With one small number or operator changed.
fn mutant(random: &mut Rng, text: &str) -> String {
    let changes = [
        ("0", "1"),
        ("1", "0"),
        ("1", "2"),
        ("2", "3"),
        ("3", "4"),
        (" + ", " - "),
        (" - ", " + "),
        (" <= ", " < "),
        (" == ", " <= "),
        (" == ", " >= "),
        (" > ", " >= "),
        (" and ", " or "),
        ("max", "min"),
        ("min", "max"),
        ("misere_outcome", "outcome"),
        ("xor", "max"),
        ("(p)", "(q)"),
    ];
    let places =
        changes.iter().flat_map(|&(old, new)| text.match_indices(old).map(move |it| (it, new)));
    let Some(((at, old), new)) = random.choice(places.collect_vec()) else { return text.into() };
    format!("{}{new}{}", &text[..at], &text[at + old.len()..])
}

/// Random moves, with the first period that their values seem to have, which may be false.
fn guessed(random: &mut Rng) -> (String, String) {
    let takes = (0..random.usize(1..4)).map(|_| random.usize(1..6)).collect_vec();
    let (word, terminal) = random.choice([("nim_value", 0), ("misere_value", 1)]).unwrap();
    let mut values = Vec::new();
    for heap in 0..random.usize(8..40) {
        let options =
            takes.iter().filter_map(|&take| values.get(heap.checked_sub(take)?)).collect_vec();
        let mex = (0..).find(|value| !options.contains(&value)).unwrap();
        values.push(if options.is_empty() { terminal } else { mex });
    }
    let period =
        (1..).find(|&shift| values.iter().zip(&values[shift..]).all(|(a, b)| a == b)).unwrap();
    let moves = format!("moves = '[p - t for t in {takes:?} if t <= p]'");
    (moves, format!("{word}(position) == {:?}[p % {period}]", &values[..period]))
}

fn whatever_is_proved_survives(seeds: std::ops::Range<u64>) {
    let (mut proved, mut unproved) = (0, 0);
    for seed in seeds.clone() {
        let random = &mut Rng::with_seed(seed);
        let (mut board, moves, claim) = random.choice(THEOREMS).unwrap();
        let (mut moves, mut claim) = (moves.to_string(), claim.to_string());
        if random.bool() {
            (board, (moves, claim)) = (HEAP, guessed(random));
        }
        match random.u32(..7) {
            0 => claim = mutant(random, &claim),
            1 => moves = mutant(random, &moves),
            2 => claim = format!("({claim}) or {}", test(random)),
            3 => claim = format!("({}) or {}", mutant(random, &claim), test(random)),
            4 => claim = format!("implies({}, {claim})", test(random)),
            5 => moves = moves.replacen("]'", &format!(" if p < 20 or {}]'", test(random)), 1),
            _ => {}
        }
        let Some(trial) = Trial::new(board, &moves, &claim) else { continue };
        // A few random claims have automata that take minutes.
        match trial.prove_within(&Watch::until(Some(Instant::now() + Duration::from_secs(1)))) {
            Ok(_) => {
                trial.survives(if board == HEAP { 700 } else { 1_500 });
                proved += 1;
            }
            Err(_) => unproved += 1,
        }
    }
    println!("{proved} proved, {unproved} unproved");
    assert!(proved.min(unproved) >= seeds.count() / 6, "{proved} proved, {unproved} unproved");
}

#[test]
fn whatever_is_proved_survives_a_sweep() {
    whatever_is_proved_survives(cases(120));
}

#[test]
#[ignore = "takes a minute"]
fn whatever_is_proved_of_further_cases_survives_a_sweep() {
    whatever_is_proved_survives(1_000..1_200);
}

fn verdicts(desk: &Desk, folder: &str, code: i32) -> Vec<Value> {
    let folder = shipped(&format!("tests/fixtures/induction/{folder}"));
    serde_json::from_str(&desk.run(&["prove", &folder, "--json"]).exits(code).stdout).unwrap()
}

#[test]
fn what_is_false_or_out_of_reach_is_not_proved() {
    let desk = Desk::new();
    let answers = [verdicts(&desk, "false", 1), verdicts(&desk, "beyond", 1)].concat();
    let refuted = answers.iter().filter(|answer| answer["verdict"] != "unproved");
    let refuted = refuted.map(|answer| &answer["counterexample"]).collect_vec();
    assert_eq!(refuted, ["[0,256]", "2047"]);
}

#[test]
#[ignore = "takes some seconds, and more with MONA"]
fn the_textbook_theorems_are_proved_and_verified() {
    let desk = Desk::new();
    assert!(verdicts(&desk, "true", 0).len() > 25);
    desk.line("verify").exits(0);
}
