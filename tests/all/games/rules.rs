//! What a game's rules mean: their texts, letters, sizes and recurrences.

use crate::common::Desk;

const HEAP: &str = "[game]\npositions = '[size]'\nsize = 'position'\n";
const ROWS: &str = "[game]\npositions = 'words(cells, size)'\nsize = 'len(position)'\n\
    moves = '[position[:i] for i in range(len(position))]'\n";

fn checked(desk: &Desk) -> Vec<String> {
    desk.column("results/summary.csv", "checked")
}

#[test]
fn a_text_keeps_its_spaces_wherever_a_rule_is_set() {
    for (rules, default, flags, counts) in [
        ("", "LR ", &[][..], &["12"][..]),
        ("rules.cells = ' L'", "L", &[], &["6"]),
        ("", "L", &["--set", "cells=\" LR\""], &["12"]),
        ("rules.cells = ['L ', 'LR ']", "L", &[], &["6", "12"]),
        ("rules.cells = { each = '[\"L \", \" L\"]' }", "L", &[], &["6", "6"]),
    ] {
        let desk = Desk::new();
        let claim = "claim = 'not \" \" in position'\nbounds.max_size = 2";
        desk.write("a.toml", format!("{claim}\n{rules}\n{ROWS}rules.cells = '{default}'"));
        desk.run(&[&["run", "a.toml"], flags].concat()).exits(1);
        assert_eq!(checked(&desk), counts);
        desk.line("verify").exits(0);
    }
}

#[test]
fn a_space_is_padding_unless_it_is_a_letter() {
    for (cells, size) in [("LR", "1"), ("LR ", "3")] {
        let desk = Desk::new();
        desk.write("g.toml", format!("{ROWS}rules.cells = '{cells}'"));
        desk.run(&["eval", "--domain", "g.toml", " L ", "size"]).exits(0).prints(size);
    }
}

#[test]
fn a_foreign_letter_is_refused_unless_the_game_allows_it() {
    let desk = Desk::new();
    let game = format!("{ROWS}rules.cells = 'LR'\n");
    desk.write("g.toml", &game);
    desk.line("eval --domain g.toml lrlr size").exits(2).says("holds 'l'").says("`letters`");
    desk.line("eval --domain g.toml lrlr size --set cells=lr").exits(0).prints("4");
    desk.line("eval --domain g.toml L outcome('Lx')").says("holds 'x'");
    desk.write("rows.csv", "object\nLR\nL.R\n");
    for objects in ["{ each = '[\"LR\", \"L.R\"]' }", "['LR', 'L.R']", "'rows.csv'"] {
        desk.write("a.toml", format!("domain = 'g.toml'\nclaim = 'true'\nobjects = {objects}"));
        desk.write("g.toml", &game).line("run a.toml").exits(2).says("L.R holds '.'");
        desk.write("g.toml", format!("{game}letters = '.'")).line("run a.toml").exits(0);
    }
}

#[test]
fn a_move_to_a_negative_size_is_an_error() {
    let desk = Desk::new();
    for moves in [
        "moves = '[position - k for k in (1, 3)] if position > 0 else []'",
        "left = '[]'\nright = '[[0, position - 3]] if position > 0 else []'\nsplits = true",
    ] {
        desk.write("g.toml", format!("{HEAP}{moves}"));
        for asked in ["outcome(1)", "(outcome(-2),outcome(1))", "options(1)"] {
            let asked = format!("eval --file g.toml 1 {asked}");
            let set = if moves.starts_with("left") { "--set impartial=true" } else { "" };
            desk.line(&format!("{asked} {set}")).says("1 -> -2 leads to the negative size -2");
        }
        let claim = "claim = 'outcome(position) == \"N\"'\nbounds.max_size = 5";
        desk.write("a.toml", format!("domain = 'g.toml'\n{claim}")).line("run a.toml");
        assert_eq!(desk.column("results/summary.csv", "verdict"), ["error"]);
    }
}

#[test]
fn rules_may_recurse_and_so_may_a_conjecture_beside_them() {
    let desk = Desk::new();
    let moves = "moves = '[position - fib(k) for k in range(1, 9) if fib(k) <= position]'";
    let fib = "'fib(k)' = '1 if k < 2 else fib(k - 1) + fib(k - 2)'";
    // OEIS A001581.
    let claim = "claim = '(outcome(position) == \"P\") == (position in [4, 10, 14, 20, 24, 30]) \
        and total(4) == 12'\nbounds.max_size = 32\n";
    let own = "recurrence.'total(n)' = '0 if n < 0 else fib(n) + total(n - 1)'\n";
    desk.write("a.toml", format!("{claim}{own}{HEAP}{moves}\n[game.recurrence]\n{fib}"));
    desk.line("run a.toml").exits(0);
    assert_eq!(checked(&desk), ["32"]);
    desk.line("verify").exits(0);
    for table in ["game.define", "recurrence"] {
        desk.write("a.toml", format!("{claim}{HEAP}{moves}\n[{table}]\n{fib}"));
        desk.line("run a.toml").exits(2).says("[game.recurrence]");
    }
}
