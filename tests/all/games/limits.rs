//! A bound out of reach costs nothing, and all threads share one limit on memory.

use std::io::{BufRead, BufReader};

use crate::common::{Desk, Ran};

/// Each size has one position, which takes twice as long as the last.
const DOUBLING: &str = "bounds.max_size = 1000000\n[game]\npositions = '[[size, 0]]'\n\
    size = 'position[0]'\nmoves = '[[position[0], position[1] * 2 + k] for k in (1, 2) \
    if position[1] < 2 ** position[0]]'";

#[test]
fn sizes_that_a_sweep_has_not_reached_are_not_in_its_snapshot() {
    let desk = Desk::new();
    desk.write("a.toml", format!("claim = 'size < 5'\nexpect = 'refuted'\n{DOUBLING}"));
    desk.line("run a.toml --first").exits(0);
    let files = desk.files("results");
    let bytes = |file| desk.path("results").join(file).metadata().unwrap().len();
    assert!(files.iter().map(bytes).sum::<u64>() < 1_000_000);
    desk.line("run a.toml --set max_size=3000").exits(0).says("resuming");
    assert_eq!(desk.column("results/summary.csv", "checked"), ["3000"]);
}

#[test]
fn the_lines_of_a_table_do_not_wait_for_far_larger_objects() {
    let desk = Desk::new();
    desk.write("a.toml", DOUBLING);
    let column = "nim_value(position) if size > 40 else 0";
    let mut table = desk.command(&["table", "a.toml", column, "--threads", "1"]).spawn().unwrap();
    let line = BufReader::new(table.stdout.take().unwrap()).lines().nth(37);
    table.kill().unwrap();
    table.wait().unwrap();
    assert_eq!(line.unwrap().unwrap(), "\"[37,0]\",37,0");
}

const ENDLESS: [&str; 2] = [
    "positions = '[\"a\" * size]'\nsize = 'len(position)'\nmoves = '[position + \"b\" * 10000]'",
    "positions = '[size]'\nsize = 'position'\nmoves = '[position * 2]'",
];

#[test]
fn one_position_that_does_not_fit_is_refused_whatever_the_threads() {
    for game in ENDLESS {
        let desk = Desk::new();
        desk.write("a.toml", format!("claim = 'nim_value(position) < 4'\n[game]\n{game}"));
        for arguments in ["--threads 1", "--threads 4"] {
            let run = format!("run a.toml --set max_size=10 {arguments}");
            run_within("8", &desk, &run).exits(2).says("past the limit of 8 MB");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "fills 800 MB four times"]
fn four_threads_meet_the_limit_on_memory_within_two_gigabytes() {
    for game in ENDLESS {
        let desk = Desk::new();
        let claim = "claim = 'nim_value(position) < 4'\nbounds.max_size = 10";
        desk.write("a.toml", format!("{claim}\n[game]\n{game}"));
        let script = "ulimit -v 2000000 && exec \"$0\" run a.toml --threads 4";
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, crate::common::PROGRAM]).current_dir(desk.path(""));
        let ended = shell.output().unwrap();
        assert!(ended.status.code().is_some_and(|code| code != 0));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("past the limit of 800 MB"));
    }
}

fn run_within(megabytes: &str, desk: &Desk, arguments: &str) -> Ran {
    let arguments: Vec<&str> = arguments.split(' ').collect();
    desk.command(&arguments).env("GAINSAY_TABLES_MB", megabytes).output().unwrap().into()
}

/// Each position has a play of its own of so many moves, so their values do not help each other.
fn chains(moves: u32, positions: u32) -> String {
    format!(
        "claim = 'nim_value(position) == 0'\nexpect = 'refuted'\nbounds.max_size = {positions}\n\
         record.value = 'value(position)'\n[game]\nsize = 'position[0]'\n\
         positions = '[[size, {moves} + size % 3, 0, 0, 0, 0, 0]]'\n\
         moves = '[position[:1] + [position[1] - 1] + position[2:]] if position[1] > 0 else []'"
    )
}

#[test]
fn a_sweep_empties_full_tables_and_goes_on() {
    let desk = Desk::new();
    let dominoes = "domain = 'toppling'\nrules.colours = 'LRE'\nbounds.max_size = 8\n\
                    claim = 'value(position) != game(\"0\")'";
    desk.write("chains.toml", chains(50, 1_500)).write("dominoes.toml", dominoes);
    for name in ["chains", "dominoes"] {
        let run = format!("run {name}.toml --keep 50 --out {name}");
        desk.line(&run).exits(0);
        run_within("2", &desk, &format!("table {name}.toml value(position)")).says("limit of 2 MB");
        for options in ["1 --threads 1", "3 --threads 3"] {
            run_within("2", &desk, &format!("{run}{options}")).exits(0);
            assert_eq!(desk.csvs(format!("{name}{}", &options[..1])), desk.csvs(name));
        }
    }
}

#[test]
fn a_sweep_that_would_fill_the_tables_for_every_few_positions_is_refused() {
    let desk = Desk::new();
    desk.write("a.toml", chains(4_000, 1_000));
    run_within("2", &desk, "run a.toml --threads 1 --set max_size=10").exits(0);
    run_within("2", &desk, "run a.toml --threads 1").exits(2).says("limit of 2 MB");
    run_within("lots", &desk, "run a.toml").exits(2).says("GAINSAY_TABLES_MB must be a number");
}
