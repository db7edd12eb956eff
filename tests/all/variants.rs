//! The variants of the dice game.

mod plain;
mod showing;

use crate::common::Desk;
use itertools::Itertools;

const SET: &str = "{(1,2),(1,3),(2,3)}";

fn flags(rules: &str) -> Vec<&str> {
    rules.split_whitespace().flat_map(|rule| ["--set", rule]).collect()
}

fn value(set: &str, expression: &str, rules: &str) -> String {
    let ran = Desk::new().run(&[vec!["eval", set, expression], flags(rules)].concat());
    ran.exits(0).stdout.trim().into()
}

#[test]
fn each_variant_has_its_known_chances() {
    for (rules, chances) in [
        ("", "9/16, 13/32, 33/64, 69/128"),
        ("min_rolls=2", "1/16, 5/16, 43/64, 27/32"),
        ("max_rolls=2", "7/16, 19/32, 39/64, 19/32"),
        ("blocks=1", "9/16, 13/32, 33/64, 33/64"),
        ("players=3", "9/16, 9/16, 21/64, 21/128"),
        ("players=3 play=misere", "9/16, 7/16, 43/64, 107/128"),
    ] {
        for chance in ["p(k)", "p_seat(0, k)", "p_in(dice, k)", "p(best(k)[-1], k)"] {
            let found = value(SET, &format!("[{chance} for k in range(7, 11)]"), rules);
            assert_eq!(found, format!("({})", chances.replace(' ', "")), "{chance} under {rules}");
        }
    }
}

/// The rules of two players, in the claim language: `w(j, k)` is the mover's chance after j rolls.
const TWO_PLAYERS: &str = r#"
domain = "dice"
claim = """all(p(k) == w(0, k) and p_seat(1, k) == 1 - w(0, k)
    and all(p(d, k) == roll(d, 0, k) for d in dice + [(2, 9)])
    and best(k) == [d for d in dice if roll(d, 0, k) == w(0, k)] for k in piles)"""
objects = ["{(1)}", "{(1),(2),(1,3)}", "{(1,2),(1,1,3),(1,2,4),(1,2,3,4,5)}", "{(1,2,3),(1,2,4)}"]
[bounds]
horizon = 130
[rules]
play = ["normal", "misere"]
min_rolls = [1, 2]
max_rolls = { each = "range(2, 4)" }
blocks = [0, 1, 2]
[recurrence]
"roll(d, j, k)" = "mean(w(j + 1, k - f) for f in d)"
"go(j, k)" = "sorted(roll(d, j, k) for d in dice)[max(0, len(dice) - 1 - blocks)]"
"w(j, k)" = """(1 if play == "normal" else 0) if k <= 0 else go(j, k) if j < min_rolls
    else 1 - w(0, k) if j == max_rolls else max(go(j, k), 1 - w(0, k))"""
"#;

const MANY_PLAYERS: &str = r#"
domain = "dice"
claim = """all(all(p_seat(i, k) == w(i, k) for i in range(0, players))
    and best(k) == [d for d in dice if roll(d, 0, k) == w(0, k)] for k in piles)"""
[bounds]
max_face = 3
max_dice = 2
horizon = 60
[rules]
play = ["normal", "misere"]
players = [2, 3, 4]
[recurrence]
"roll(d, i, k)" = "mean(w((i - 1) % players, k - f) for f in d)"
"pick(k)" = "[d for d in dice if all(roll(d, 0, k) >= roll(e, 0, k) for e in dice)][0]"
"w(i, k)" = """roll(pick(k), i, k) if k > 0
    else 1 if (i == players - 1) == (play == "normal") else 0"""
"#;

#[test]
fn the_words_obey_the_rules_as_recurrences_state_them() {
    for (file, rulesets) in [(TWO_PLAYERS, 24), (MANY_PLAYERS, 6)] {
        let desk = Desk::new();
        desk.write("a.toml", file).line("run a.toml --method bulk").exits(0);
        assert_eq!(desk.column("results/summary.csv", "verdict"), vec!["holds"; rulesets]);
    }
}

#[test]
fn far_piles_are_replayed_in_any_order() {
    let obeys = "all(p_seat(1, k) == mean(p(k - f) for f in best(k)[0]) \
                 and sum(p_seat(i, k) for i in range(0, 3)) == 1 \
                 for k in [9000 - 97 * n for n in range(0, 70)])";
    assert_eq!(value("{(1,2,3),(1,2,4)}", obeys, "players=3"), "true");
}

#[test]
fn defaults_leave_the_results_as_they_are() {
    let desk = Desk::new();
    desk.write("a.toml", "domain = 'dice'\nclaim = 'p(9) < 2/3'\nbounds.max_face = 3");
    desk.line("run a.toml --out classic").exits(1);
    let defaults = flags("max_rolls=1 min_rolls=1 blocks=0 players=2");
    desk.run(&[vec!["run", "a.toml"], defaults].concat()).exits(1);
    assert_eq!(desk.csvs("results/a"), desk.csvs("classic/a"));
    assert_eq!(desk.column("results/summary.csv", "rules"), [""]);
}

#[test]
fn the_classic_game_in_a_sweep_goes_by_the_rule_that_is_swept() {
    for (rule, folder) in [
        ("play = ['normal', 'misere']", "play=normal"),
        ("players = [2, 3]", "players=2"),
        ("max_rolls = [1, 2]", "max_rolls=default"),
    ] {
        let desk = Desk::new();
        let file = format!("domain = 'dice'\nclaim = 'true'\nbounds.max_face = 2\nrules.{rule}");
        desk.write("a.toml", file).line("run a.toml").exits(0);
        assert!(desk.path(format!("results/a/{folder}/run.json")).exists(), "{folder}");
    }
}

#[test]
fn rules_that_make_no_game_are_refused_by_name_in_any_order() {
    let desk = Desk::new();
    desk.write("a.toml", "domain = 'dice'\nclaim = 'true'\nbounds.max_face = 2");
    for (rules, cause) in [
        ("min_rolls=2 max_rolls=1", "min_rolls = 2 is above max_rolls = 1"),
        ("players=3 blocks=1", "players = 3 does not go with blocks = 1"),
        ("players=3 max_rolls=2", "players = 3 does not go with max_rolls = 2"),
        ("players=1", "players must be at least 2"),
        ("min_rolls=0", "min_rolls must be at least 1"),
        ("blocks=-1", "blocks must be at least 0"),
        ("blocks=1.5", "blocks must be a whole number"),
        ("max_rolls=101", "max_rolls = 101 is past the limit of 100"),
    ] {
        let reversed = rules.split(' ').rev().join(" ");
        for command in ["run a.toml", "table a.toml", "eval {(1,2)} p(3)", "show {(1,2)}"] {
            for rules in [rules, &reversed] {
                desk.line(&format!("{command} {}", flags(rules).join(" "))).exits(2).says(cause);
            }
        }
    }
    desk.write("b.toml", desk.read("a.toml") + "\n[rules]\nmin_rolls = 3");
    desk.line("run b.toml --set max_rolls=2").exits(2).says("max_rolls comes from --set");
    desk.line("run b.toml --set players=3 --set min_rolls=1 --set max_rolls=1").exits(0);
    desk.line("eval {(1,2)} p_seat(3,5) --set players=3").exits(2).says("seats are 0 to 2, not 3");
}

#[test]
fn words_that_need_a_proof_are_refused_under_a_variant() {
    let desk = Desk::new();
    let words = ["converges", "converges_by_invariant", "converges_in(dice)"];
    for (word, rule) in words.into_iter().chain(["never_strictly_best(dice[0])"]).zip([
        "min_rolls=2",
        "max_rolls=2",
        "blocks=1",
        "players=3",
    ]) {
        desk.write("a.toml", format!("domain = 'dice'\nclaim = '{word}'\nbounds.max_face = 2"));
        let name = word.split('(').next().unwrap();
        let asked = [format!("table dice {word} --set max_face=2"), format!("eval {SET} {word}")];
        for command in asked.iter().map(String::as_str).chain(["run a.toml"]) {
            let ran = desk.line(&format!("{command} --set {rule}")).exits(2);
            ran.says(&format!("`{name}`")).says(&rule.replace('=', " = "));
        }
    }
}

#[test]
fn weighted_dice_are_swept_once_each_and_in_order() {
    let gcd = |a: usize, b: usize| (1..=a.max(b)).rfind(|d| a % d + b % d == 0).unwrap();
    for (faces, repeats, sides) in [(1, 3, 1..=3), (3, 2, 1..=6), (3, 6, 4..=12), (5, 3, 2..=4)] {
        let is_swept = |die: &Vec<usize>| {
            let times = die.iter().counts().into_values().collect_vec();
            times.iter().all(|&times| times <= repeats) && times.into_iter().reduce(gcd) == Some(1)
        };
        let expected = sides
            .clone()
            .flat_map(|sides| (1..=faces).combinations_with_replacement(sides))
            .filter(is_swept)
            .sorted_by_key(|die| die.last().copied())
            .map(|die| format!("{{({})}}", die.iter().join(",")))
            .collect_vec();
        let desk = Desk::new();
        let bounds = format!(
            "max_face = {faces}\nmax_repeats = {repeats}\nmin_sides = {}\nmax_sides = {}",
            sides.start(),
            sides.end()
        );
        let file = format!("domain = 'dice'\nclaim = 'false'\n[bounds]\nmax_dice = 1\n{bounds}");
        desk.write("a.toml", file).line("run a.toml --keep 1000").exits(1);
        assert_eq!(desk.column("results/a/counterexamples.csv", "object"), expected);
        desk.write("table.csv", desk.line("table a.toml").exits(0).stdout);
        assert_eq!(desk.column("table.csv", "object"), expected);
    }
}

#[test]
fn families_and_shards_of_weighted_dice_agree_with_single_sets() {
    let desk = Desk::new();
    let file = "domain = 'dice'\nclaim = 'converges and len(best(7)) == 1'\n\
                [bounds]\nmax_face = 3\nmax_repeats = 2\nmax_dice = 3\nhorizon = 12";
    desk.write("a.toml", file);
    desk.line("run a.toml --method single --out single").exits(1);
    desk.line("run a.toml --method bulk --out bulk").exits(1);
    desk.line("run a.toml --shard 0/2 --out part0");
    desk.line("run a.toml --shard 1/2 --out part1");
    desk.line("merge part0 part1 --out results").exits(1);
    // There are 19 dice.
    assert_eq!(desk.column("single/summary.csv", "checked"), ["1159"]);
    assert_eq!(desk.csvs("bulk/a"), desk.csvs("single/a"));
    assert_eq!(desk.csvs("results/a"), desk.csvs("single/a"));
}
