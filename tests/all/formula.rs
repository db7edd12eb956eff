//! `gainsay formula`, `has_formula` and their certificates.

use crate::common::{Desk, Ran, shipped};
use dashu_ratio::RBig;
use itertools::Itertools;
use serde_json::{Value, json};

const FIXTURE: &str = "tests/fixtures/certificates-1/periodic.jsonl";

fn formula(dice: &str, play: &str) -> Value {
    let ran = Desk::new().line(&format!("formula {dice} --json --set play={play}"));
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
    ran.exits(if answer["proved"] == true { 0 } else { 1 });
    answer
}

fn numbers(texts: &Value) -> Vec<RBig> {
    texts.as_array().unwrap().iter().map(|text| text.as_str().unwrap().parse().unwrap()).collect()
}

/// From the rules, by pile. Pile 0 has 0, as in the series.
fn chances(dice: &[Vec<usize>], play: &str, last: usize) -> Vec<RBig> {
    let finished = RBig::from(u8::from(play == "misere"));
    let mut p = vec![RBig::ZERO];
    for k in 1..=last {
        let after = |&face: &usize| if face < k { &p[k - face] } else { &finished };
        let roll = |die: &Vec<usize>| {
            RBig::ONE - die.iter().map(after).fold(RBig::ZERO, |a, b| a + b) / RBig::from(die.len())
        };
        let best = dice.iter().map(roll).max().unwrap();
        p.push(best);
    }
    p
}

fn assert_is_the_game(dice: &[Vec<usize>], play: &str) {
    const LAST: usize = 300;
    let set = dice.iter().map(|die| format!("({})", die.iter().join(","))).join(",");
    let answer = formula(&format!("{{{set}}}"), play);
    assert_eq!(answer["proved"], true, "{set}");
    let p = chances(dice, play, LAST);
    let above = numbers(&answer["numerator"]);
    let below = numbers(&answer["denominator"]);
    assert!(below[0] > RBig::ZERO);
    for k in 0..=LAST {
        let terms = below.iter().zip(p[..=k].iter().rev());
        let product = terms.fold(RBig::ZERO, |sum, (c, p)| sum + c * p);
        assert_eq!(&product, above.get(k).unwrap_or(&RBig::ZERO), "{set} at pile {k}");
    }
    let limits = numbers(&answer["limits"]);
    let distance = |k: usize| (&p[k] - &limits[k % limits.len()]).to_f64().value().abs();
    let rate = (LAST - 12..=LAST).map(distance).fold(0.0, f64::max).powf(1.0 / LAST as f64);
    assert!((rate - answer["rate"].as_f64().unwrap()).abs() < 0.025, "{set}: {rate}");
}

#[test]
fn every_single_die_has_its_formula() {
    for die in (1..=6).powerset().skip(1) {
        assert_is_the_game(&[die], "normal");
    }
}

#[test]
fn the_series_limit_and_rate_are_those_of_the_game() {
    for play in ["normal", "misere"] {
        assert_is_the_game(&[vec![1, 1, 2]], play);
        assert_is_the_game(&[vec![1], vec![4]], play);
        assert_is_the_game(&[vec![1, 4], vec![2, 5]], play);
        assert_is_the_game(&[vec![1, 3], vec![1, 2, 5]], play);
    }
    assert_is_the_game(&[vec![1, 2], vec![1, 2, 4]], "normal");
    assert_is_the_game(&[vec![1, 3], vec![1, 3, 5]], "normal");
}

#[test]
fn the_period_is_the_least_and_the_fraction_is_in_lowest_terms() {
    for (dice, period, from) in
        [("{(1,2),(2,4)}", 1, 7), ("{(1,2),(1,4)}", 8, 3), ("{(1,2),(1,2,4)}", 23, 14)]
    {
        let answer = formula(dice, "normal");
        assert_eq!((&answer["period"], &answer["from"]), (&json!(period), &json!(from)));
    }
    // The chances are 1, 0, 1, 0, ...
    let answer = formula("{(1)}", "normal");
    assert_eq!(answer["numerator"], json!(["0", "1"]));
    assert_eq!(answer["denominator"], json!(["1", "0", "-1"]));
}

#[test]
fn a_period_that_is_only_seen_is_not_proved() {
    let desk = Desk::new();
    desk.line("formula {(1,3),(2,5)}")
        .exits(1)
        .prints("2 from pile 172, which breaks at pile 2,774");
    desk.line("formula {(2,3),(3,4,5)}").exits(1).prints("unproved");
    desk.line("eval {(1,2),(2,3)} has_formula").prints("unknown");
}

#[test]
fn what_has_no_formula_is_refused_by_name() {
    let desk = Desk::new();
    desk.line("formula [2,3,1]").exits(2).says("`endnim`");
    desk.line("formula {(1,33)}").exits(2).says("past the limit of 32");
    for rule in ["min_rolls", "max_rolls", "blocks", "players"] {
        desk.line(&format!("formula {{(1,2)}} --set {rule}=3")).exits(2).says(rule);
        desk.line(&format!("eval {{(1,2)}} has_formula --set {rule}=3")).exits(2).says(rule);
    }
}

/// The results of a sweep of the sets in the fixture.
fn certified() -> Desk {
    let desk = Desk::new();
    let objects = r#"["{(1,2)}", "{(1,2),(1,4)}", "{(1,3),(1,2,3)}"]"#;
    desk.write("f.toml", format!("domain = 'dice'\nobjects = {objects}\nclaim = 'has_formula'"));
    desk.line("run f.toml").exits(0);
    desk
}

#[test]
fn new_and_stored_certificates_verify() {
    let desk = certified();
    desk.line("verify").exits(0).prints("3 certificates");
    desk.write("results/f/certificates.jsonl", desk.read(shipped(FIXTURE)));
    desk.line("verify").exits(0).prints("3 certificates");
}

#[test]
fn a_damaged_certificate_is_rejected() {
    let desk = certified();
    let stored = desk.read(shipped(FIXTURE));
    let sound: Value = serde_json::from_str(stored.lines().nth(2).unwrap()).unwrap();
    let rejects = |certificate: Value, why: &str| {
        desk.write("results/f/certificates.jsonl", format!("{stored}{certificate}\n"));
        desk.line("verify").exits(1).prints(why);
    };
    for (place, damage, why) in [
        ("/dice", json!("{(1,2),(2,3)}"), "differ"),
        ("/proof/period", json!(0), "do not hold"),
        ("/proof/period", json!(4), "differ"),
        ("/proof/from", json!(2), "differ"),
        ("/proof/from", json!(4), "starts before"),
        ("/proof/pile", json!(20), "do not hold"),
        ("/proof/recurrences", json!([]), "no recurrence"),
        ("/proof/recurrences/0/stride", json!(12), "multiple"),
        ("/proof/recurrences/0/stride", json!(800), "no recurrence"),
        ("/proof/recurrences/0/weights", json!([]), "weights"),
        ("/proof/recurrences/0/weights/0", json!("1/0"), "no fraction"),
        ("/proof/recurrences/0/weights/1", json!("0"), "no recurrence"),
        ("/proof/recurrences/0/weights/1", json!("-1"), "dominate"),
    ] {
        let mut certificate = sound.clone();
        *certificate.pointer_mut(place).unwrap() = damage;
        rejects(certificate, why);
    }
}

#[test]
fn the_shipped_conjecture_runs_without_z3_and_verifies() {
    let desk = Desk::new();
    let mut command = desk.command(&["run", &shipped("conjectures/proofs/closed-forms.toml")]);
    Ran::from(command.env("PATH", "").output().unwrap()).exits(0);
    desk.line("verify").exits(0).prints("2 certificates");
}

#[test]
fn a_heap_game_has_its_least_period_and_start() {
    let desk = Desk::new();
    for (game, period, from) in [
        ("0.77", 12, 71),
        (".165", 1_550, 5_181),
        ("4.005", 79, 31),
        ("0.127", 4, 46_578),
        ("--domain heap --set take=1,3,4", 7, 0),
        ("--set code=0.07", 34, 53),
    ] {
        let ran = desk.line(&format!("formula {game} --json")).exits(0);
        let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((&answer["period"], &answer["from"]), (&json!(period), &json!(from)), "{game}");
        assert_eq!(answer["proved"], true);
    }
}

#[test]
fn a_heap_game_is_searched_as_far_as_max_heap_and_no_further() {
    let desk = Desk::new();
    desk.line("formula 0.77 --set max_heap=167").exits(0).prints("proved for all heaps");
    desk.line("formula 0.77 --set max_heap=166").exits(1).prints("a proof needs heaps to 167");
    desk.line("formula 0.6 --set max_heap=3000").exits(1).prints("no period");
    desk.line("formula --domain heap").exits(2).says("Nim has no period");
    desk.line("formula 0.78").exits(2).says("`8`");
    desk.line("formula 0.77 --set take=1").exits(2).says("only one");
    desk.line("formula --domain endnim").exits(2).says("`endnim`");
}
