//! `gainsay hunt`, and what the other commands make of what it finds.

use serde_json::Value;

use crate::common::{Desk, Ran, shipped};

const LATE: &str =
    "domain = 'endnim'\nclaim = 'tame(row)'\nrules.take = [6, 7]\nbounds.max_boxes = 8\n";
const LIST: &str = "results/t/hunted.csv";

fn game(claim: &str, positions: &str, size: &str, moves: &str) -> String {
    format!(
        "claim = '{claim}'\nbounds.max_size = 5\n\
         [game]\npositions = '{positions}'\nsize = '{size}'\nmoves = '{moves}'\n"
    )
}

fn first(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()[0].take()
}

/// Hunts a file with so many tries, and has `verify` recheck what it finds.
fn hunted(file: &str, tries: u32) -> Value {
    let desk = Desk::new();
    let ran = desk.write("t.toml", file).line(&format!("hunt t.toml --json --tries {tries}"));
    assert!(matches!(ran.code, Some(0 | 1)), "{ran:?}");
    assert!(!desk.line("verify").exits(0).stdout.contains("not rechecked"));
    first(&ran.stdout)
}

fn is_shown(desk: &Desk) -> bool {
    let is_shown = first(&desk.line("status --json").exits(0).stdout)["hunted"] == "[12,12,1]";
    assert_eq!(desk.line("status").stdout.contains("holds, but a hunt refuted it"), is_shown);
    desk.line("report").exits(0);
    assert_eq!(desk.read("results/report.html").contains("refuted by a hunt"), is_shown);
    is_shown
}

#[test]
fn each_game_shrinks_to_its_least_counterexample() {
    let dice = "domain = 'dice'\nclaim = '0 < p(60) < 1'\n\
        bounds = { max_face = 3, max_dice = 2, min_sides = 2, max_sides = 2 }";
    let heaps = "domain = 'heap'\nclaim = 'nim_value(heaps) < 2 * heap - 1 or heap < 40'\n\
        bounds = { max_heap = 5, min_heaps = 2, max_heaps = 2 }\nassume = 'heaps[1] % 7 == 0'";
    let word = game("not \"LRRLRL\" in position", "words(\"LR\", size)", "len(position)", "[]");
    let generated = "domain = 'endnim'\nclaim = 'row[0] < 70'\n\
        objects.each = '[[3 * a, b] for a in range(1, 50) for b in [5]]'";
    for (file, least) in [
        (LATE, "[12,12,1]"),
        (dice, "{(8,9),(9,10)}"),
        (heaps, "[64,63]"),
        (&word, "LRRLRL"),
        (generated, "[72,5]"),
    ] {
        assert_eq!(hunted(file, 30_000)["counterexample"], least);
    }
}

#[test]
fn a_row_is_listed_the_way_round_that_fails() {
    let file = "domain = 'endnim'\nclaim = 'row[-1] - row[0] < 30'\nbounds.max_boxes = 8";
    assert_eq!(hunted(file, 30_000)["counterexample"], "[1,31]");
}

#[test]
fn only_what_positions_lists_is_drawn() {
    for items in [
        "partitions(size)",
        "[c for c in compositions(size) if len(c) % 2 == 0] + [[size]]",
        "tuples(range(7, 1, -3), size)",
        "combinations(range(2, size), 3)",
        "subsets(range(size))",
        "product([1, 4], range(size)) if size % 2 == 0 else [[9]]",
    ] {
        let positions = format!("[[size] + x for x in ({items})]");
        let file = game("position in positions(size)", &positions, "position[0]", "[]");
        let found = hunted(&format!("assume = 'size < 9'\n{file}"), 300);
        assert!(found["counterexample"].is_null() && found["met"].as_u64() > Some(9), "{found}");
    }
}

#[test]
fn graphs_and_trees_are_drawn_past_their_generators_and_shrink_to_the_least() {
    let degrees = "[len(neighbours(position, v)) for v in vertices(position)]";
    let connected = "[g for g in graphs(size) if len(components(g)) == 1]";
    let hunt = |claim: &str, positions| {
        let desk = Desk::new();
        desk.write("t.toml", game(claim, positions, "len(vertices(position))", "[]"));
        let found = first(&desk.line("hunt t.toml --json --tries 4000").stdout);
        desk.line("verify").exits(0);
        found
    };
    assert_eq!(hunt(&format!("sum(d > 11 for d in {degrees}) < 2"), "trees(size)")["size"], 24);
    // The star, which has no edge to spare.
    assert_eq!(
        hunt(&format!("max({degrees}) < 13"), connected)["counterexample"],
        "MsaCCA?_C?O?_?_??"
    );
    let found =
        hunt("len(components(position)) == size - len(edges(position)) == 1", "trees(size)");
    assert!(
        found["counterexample"].is_null() && found["largest_size"].as_u64() > Some(40),
        "{found}"
    );
    for positions in ["trees(size)", connected] {
        let file = game("position in positions(size)", positions, "len(vertices(position))", "[]");
        let found = hunted(&format!("assume = 'size < 7'\n{file}"), 1000);
        assert!(found["counterexample"].is_null() && found["met"].as_u64() > Some(9), "{found}");
    }
}

#[test]
fn with_tries_the_threads_change_nothing_and_the_seed_does() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "domain = 'wythoff'\nclaim = 'nim_value(position) <= size'\nbounds.max_size = 5",
    );
    let hunt = |flags| {
        let mut found =
            first(&desk.line(&format!("hunt t.toml --json --tries 2000 {flags}")).stdout);
        found["seed"].take();
        found
    };
    let once = hunt("--threads 1");
    assert_eq!(once["tried"], 2000);
    assert_eq!(once, hunt("--threads 3"));
    assert_ne!(once, hunt("--seed 1"));
}

#[test]
fn costly_failing_and_undecided_objects_are_counted_and_refute_nothing() {
    let moves = "[position + 1] if position >= 50 else []";
    let endless = hunted(&game("outcome(position) == \"P\"", "[size]", "position", moves), 60);
    let failing = hunted(&game("1 / (size % 9) > 0", "[size]", "position", "[]"), 60);
    let unknown = "domain = 'dice'\nclaim = 'has_formula'\nbounds = { max_face = 2, horizon = 1 }";
    for (found, count) in
        [(endless, "costly"), (failing, "errors"), (hunted(unknown, 20), "undecided")]
    {
        assert!(found["counterexample"].is_null() && found[count].as_u64() > Some(0), "{found}");
    }
}

#[test]
fn full_tables_are_emptied_and_the_hunt_goes_on() {
    let desk = Desk::new();
    let moves = "[position[1:], position[:-1]] if len(position) > 0 else []";
    desk.write(
        "t.toml",
        game("nim_value(position) < 3", "words(\"ab\", size)", "len(position)", moves),
    );
    let mut hunt = desk.command(&["hunt", "t.toml", "--tries", "3000", "--json"]);
    let ran = Ran::from(hunt.env("GAINSAY_TABLES_MB", "1").output().unwrap()).exits(0);
    let found = first(&ran.stdout);
    assert!(found["costly"].as_u64() > Some(0) && found["met"].as_u64() > Some(2_500), "{found}");
}

#[test]
fn a_counterexample_follows_its_claim_through_later_runs_and_hunts() {
    let desk = Desk::new();
    desk.write("t.toml", LATE).line("hunt t.toml --tries 30000").exits(1).prints("[12,12,1]");
    desk.line("status").exits(0).prints("[12,12,1]");
    desk.line("run t.toml").exits(0).prints("holds, but a hunt refuted it by [12,12,1]");
    assert!(is_shown(&desk));
    let list = desk.read(LIST);
    desk.line("hunt t.toml --tries 1").exits(0).says("an earlier hunt");
    assert_eq!(desk.read(LIST), list);

    desk.write("t.toml", LATE.replace("tame(row)", "tame(row) or true"));
    desk.line("hunt t.toml --tries 1").exits(0);
    assert!(is_shown(&desk), "the results are still those of the first claim");
    desk.line("run t.toml").exits(0);
    assert!(!is_shown(&desk));
    desk.write("t.toml", LATE).line("run t.toml --set max_boxes=9").exits(0);
    assert!(is_shown(&desk));
    assert_eq!(desk.read(LIST), list);
}

#[test]
fn what_prove_finds_past_the_bounds_is_kept() {
    let desk = Desk::new();
    desk.write("t.toml", LATE).line("prove t.toml").exits(1).prints("refuted");
    desk.line("status").prints("but a hunt refuted it");
    desk.line("verify").exits(0).prints("1 hunted counterexample");
}

#[test]
fn verify_refuses_an_object_that_passes_or_is_not_the_claims() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        game(
            "size < 9",
            "[size] if size % 5 == 0 else [size] if size < 3 else [] ",
            "position",
            "[]",
        ),
    );
    desk.line("hunt t.toml --tries 99").exits(1);
    desk.write(LIST, "object,size,witness\n5,5,\n").line("verify").exits(1).prints("is passed");
    desk.write("t.toml", game("size < 9", "[2 * size]", "position // 2", "[]"));
    desk.line("hunt t.toml --tries 99").exits(1);
    desk.write(LIST, "object,size,witness\n21,10,\n").line("verify").exits(1).prints("not one of");
}

#[test]
fn a_list_is_refused_and_an_expected_counterexample_is_missed() {
    let desk = Desk::new();
    desk.write("l.toml", "domain = 'endnim'\nclaim = 'tame(row)'\nobjects = ['[1]']");
    desk.line("hunt l.toml").exits(2).says("lists its objects");
    desk.write("t.toml", format!("expect = 'refuted'\n{LATE}"));
    desk.line("hunt l.toml t.toml --tries 5").exits(1).says("expects a counterexample");
    desk.line("hunt t.toml --tries 30000").exits(0);
}

#[test]
fn the_hunts_of_format_1_stay_good() {
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/hunts-1"), "results").line("verify").exits(0);
    desk.write("t.toml", LATE).line("run t.toml").exits(0).prints("refuted it by [12,12,1]");
}
