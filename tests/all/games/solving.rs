//! Games in files are solved as the built-in games are, and bad ones are refused.

mod random;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Desk, Ran};

const ENDNIM: &str = r#"
[game]
positions = "compositions(size)"
size = "sum(position)"
moves = """[rest for row in (position, reversed(position)) if len(row) > 0
    for left in range(row[0]) if take == [] or row[0] - left in take
    for rest in [([left] if left > 0 else []) + row[1:]]]"""
[game.rules]
take = [1, 2, 3, 4, 5, 6, 7, 8]
"#;

const KAYLES: &str = r#"
[game]
positions = "[size]"
size = "position"
moves = "[[a, position - k - a] for k in (1, 2) for a in range(position - k + 1)]"
splits = true
"#;

/// A game of numbers with these further lines.
fn heap_game(lines: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", format!("[game]\npositions = '[size]'\nsize = 'position'\n{lines}"));
    desk
}

fn eval(desk: &Desk, object: &str, expression: &str) -> Ran {
    desk.run(&["eval", "--file", "game.toml", object, expression])
}

/// The rows of `gainsay table`, without the header.
fn table(desk: &Desk, flags: &str, columns: &[&str]) -> Vec<Vec<String>> {
    let arguments = ["table"].into_iter().chain(flags.split(' ')).chain(columns.iter().copied());
    let ran = desk.run(&arguments.collect::<Vec<_>>()).exits(0);
    csv::Reader::from_reader(ran.stdout.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The misère words, and some sums, of the position `x`.
fn everything_about(x: &str) -> String {
    "(nim_value(X), misere_value(X), genus(X), genus_term(X, 5), tame(X), phi(X), pattern(X), \
     outcome(X, nim(1)), misere_outcome(X), misere_outcome(X, X), \
     misere_outcome(X, nim(4), nim(5)))"
        .replace('X', x)
}

#[test]
fn endnim_as_a_file_has_the_values_of_the_built_in_game() {
    let desk = Desk::new();
    desk.write("game.toml", ENDNIM);
    for take in ["1,2,3,4,5,6,7,8", "2,3"] {
        let values = |source: &str, position| -> BTreeMap<_, _> {
            let rows = table(
                &desk,
                &format!("{source} --set take={take}"),
                &[&everything_about(position)],
            );
            rows.into_iter().map(|row| (row[0].clone(), row[2].clone())).collect()
        };
        let ours = values("game.toml --set max_size=8", "position");
        assert_eq!(ours.len(), 255);
        assert_eq!(ours, values("endnim --ordered --set max_boxes=8", "row"));
    }
}

#[test]
fn kayles_as_a_file_has_the_values_of_the_built_in_game() {
    let desk = Desk::new();
    desk.write("game.toml", KAYLES);
    let ours = table(&desk, "game.toml --set max_size=13", &[&everything_about("position")]);
    let sums = table(&desk, "game.toml --set max_size=13", &["genus([position, 5])"]);
    let built_in = "heap --set code=0.77 --set max_heap=13";
    let cells = |rows: Vec<Vec<String>>| rows.into_iter().map(|row| row[2].clone());
    assert_eq!(ours.len(), 13);
    assert!(cells(ours).eq(cells(table(&desk, built_in, &[&everything_about("heaps")]))));
    assert!(cells(sums).eq(cells(table(&desk, built_in, &["genus(heaps + [5])"]))));
}

#[test]
fn games_in_files_have_the_quotients_of_the_built_in_ones() {
    let desk = Desk::new();
    desk.write("rows.toml", ENDNIM).write("kayles.toml", KAYLES);
    let report = |arguments: &str| -> Value {
        serde_json::from_str(&desk.line(&format!("quotient {arguments} --json")).exits(0).stdout)
            .unwrap()
    };
    let ours = report("kayles.toml --max 12");
    assert_eq!(ours["order"], 24);
    assert_eq!(ours["largest_verified"], report("0.77 --max 12")["largest_verified"]);
    for flags in ["--max 7", "--max 9 --set take=2,3"] {
        let ours = report(&format!("rows.toml {flags}"));
        assert_eq!(ours["growth"], report(&format!("endnim {flags}"))["growth"]);
    }
    desk.line("quotient toppling --max 3").exits(2).says("partizan");
}

#[test]
fn threads_shards_and_resuming_give_the_same_results() {
    let desk = Desk::new();
    desk.write(
        "c.toml",
        "domain = 'toppling'\nclaim = 'outcome(position) == misere_outcome(position)'\n\
         expect = 'refuted'\nbounds.max_size = 6\ntally.outcome = 'outcome(position)'",
    );
    desk.line("run c.toml --out one --threads 1").exits(0);
    let wanted = desk.csvs("one");
    for (outcome, rows) in [("L", 81), ("N", 567), ("R", 81)] {
        assert!(wanted["c/tally.csv"].contains(&format!("outcome,6,{outcome},{rows}\n")));
    }
    desk.line("run c.toml --out resumed --threads 3 --set max_size=4").exits(0);
    desk.line("run c.toml --out resumed --threads 3").exits(0).says("resuming");
    assert_eq!(desk.csvs("resumed"), wanted);
    desk.line("run c.toml --out a --shard 0/2");
    desk.line("run c.toml --out b --shard 1/2");
    desk.line("merge a b --out merged").exits(0);
    assert_eq!(desk.csvs("merged"), wanted);
    desk.line("check c.toml").exits(0).prints("1,092");
    desk.line("run c.toml --out first --first --set max_size=1000").exits(0);
}

#[test]
fn long_play_is_solved() {
    let desk = heap_game("moves = '[position - k for k in (1, 2) if k <= position]'");
    let asked = "(nim_value(position), genus(position), misere_outcome(position, 2))";
    eval(&desk, "10000", asked).exits(0).prints("[1,1^031,N]");
    let desk = heap_game("left = '[position - 1] if position > 0 else []'\nright = '[]'");
    let asked = "(value(position), outcome(position), misere_outcome(position, nim(1)))";
    eval(&desk, "10000", asked).exits(0).prints("[10000,L,R]");
}

#[test]
fn positions_may_be_any_numbers() {
    let desk = Desk::new();
    desk.write(
        "game.toml",
        "[game]\npositions = '[size]'\nsize = 'abs(position)'\n\
         moves = '[position / -4] if abs(position) > 1/10 else []'",
    );
    eval(&desk, "1", "[nim_value(x) for x in (4**40, -4**41, 1/3, -1/11)]")
        .exits(0)
        .prints("[0,1,1,0]");
}

#[test]
fn play_that_loops_is_refused_with_its_cycle() {
    let desk = heap_game("moves = '[[], [0], [1, 4], [2], [3], [4]][position]'");
    eval(&desk, "1", "outcome(position)").exits(0).prints("N");
    let refused = eval(&desk, "5", "outcome(position)").says("play can loop: 4 -> 3 -> 2 -> 4");
    assert_ne!(refused.code, Some(0));
    let desk = heap_game("left = '[(position + 1) % 100]'\nright = '[]'");
    eval(&desk, "0", "value(position)").says("0 -> 1 ->").says("99 -> 0, in 100 moves");
}

#[test]
#[ignore = "follows a million moves"]
fn play_that_never_ends_is_refused() {
    let desk = heap_game("moves = '[position + 1]'");
    eval(&desk, "7", "outcome(position)").says("play from 7 goes on past the limit");
}

#[test]
#[ignore = "fills 512 MB"]
fn earlier_questions_neither_bring_a_sum_within_the_limit_nor_put_it_past() {
    let desk = Desk::new();
    desk.write(
        "game.toml",
        "[game]\npositions = '[(size, \"a\")]'\nsize = 'position[0]'\n\
         moves = '[(position[0] - 1, position[1])] if position[0] > 0 else []'\n\
         define = { a = '(270, \"a\" * 10**6)', b = '(271, \"b\" * 10**6)' }",
    );
    let apart = "(misere_outcome(a, position), misere_outcome(b, position))";
    eval(&desk, "[1,a]", apart).exits(0).prints("[P,N]");
    let refused =
        eval(&desk, "[1,a]", "(misere_outcome(a, position), misere_outcome(a, b))").says("512 MB");
    assert!(!refused.stderr.contains("never end"));
}

#[test]
fn a_sum_that_is_too_large_is_refused() {
    let desk = heap_game("left = 'range(position)'\nright = 'range(position // 2)'");
    eval(&desk, "9", "misere_outcome([position] * 20000)").says("the misère search of 9 + 9");
    eval(&desk, "9", "misere_outcome(position, nim(10**12))").says("past the limit");
}

#[test]
fn a_size_that_disagrees_ends_the_sweep_there() {
    let desk = Desk::new();
    desk.write(
        "c.toml",
        "claim = 'true'\nbounds.max_size = 9\n\
         [game]\npositions = '[size]'\nsize = 'min(position, 4)'\nmoves = '[]'",
    );
    desk.line("run c.toml");
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["error"]);
    assert_eq!(desk.column("results/c/statistics.csv", "size"), ["1", "2", "3", "4"]);
    assert!(desk.read("results/c/run.json").contains("lists 5 under size 5"));
    desk.line("check c.toml").exits(2).says("lists 5 under size 5");
}
