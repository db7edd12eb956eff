//! A bound out of reach costs nothing, and all threads share one limit on memory.

use std::io::{BufRead, BufReader};

use crate::common::Desk;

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

#[cfg(target_os = "linux")]
#[test]
fn four_threads_meet_the_limit_on_memory_within_two_gigabytes() {
    for game in [
        "positions = '[\"a\" * size]'\nsize = 'len(position)'\nmoves = '[position + \"b\" * 10000]'",
        "positions = '[size]'\nsize = 'position'\nmoves = '[position * 2]'",
    ] {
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
