//! What an earlier gainsay wrote from the files in `sweeps` still opens. Never remake these to suit
//! a change: raise the format, and add fixtures beside them.

use super::harness::*;
use crate::common::{Desk, shipped};

/// The sweeps that the folders of shards and of results hold.
const SOME: [&str; 3] = ["families", "listed", "rules"];

#[test]
fn saved_progress_of_format_1_resumes_from_every_kind_of_task() {
    let desk = desk();
    desk.copy(shipped("tests/fixtures/snapshot-1"), "results/.progress");
    let saved: String = snapshots(&desk).iter().map(|path| desk.read(path)).collect();
    for kind in ["size", "family", "sets", "blocks", "middles", "rows", "heaps", "places"] {
        assert!(saved.contains(&format!("\\\"{kind}\\\":")), "no task of the kind {kind}");
    }
    desk.line(ALL).exits(ALL_EXITS).says("resuming 9 sweeps");
    assert_same(&desk.csvs("results"), &UNBROKEN);
}

#[test]
fn shards_of_format_1_merge() {
    let desk = desk();
    desk.copy(shipped("tests/fixtures/shards-1"), "shards");
    desk.line("merge shards/0 shards/1 --out results").exits(0);
    let mut merged = desk.csvs("results");
    assert!(
        merged
            .remove("summary.csv")
            .unwrap()
            .lines()
            .all(|row| UNBROKEN["summary.csv"].contains(row))
    );
    let mut expected = UNBROKEN.clone();
    expected.retain(|path, _| SOME.iter().any(|name| path.starts_with(name)));
    assert_same(&merged, &expected);
}

#[test]
fn results_of_format_1_are_shown_reported_verified_and_added_to() {
    let desk = desk();
    desk.copy(shipped("tests/fixtures/results-1"), "results");
    let before = desk.read("results/summary.csv");
    desk.line("status").exits(0).prints("finished").prints("[4,4,1]");
    desk.line("report").exits(0);
    assert!(SOME.iter().all(|name| desk.read("results/report.html").contains(name)));
    desk.line("verify").exits(0);
    desk.line("run small.toml").exits(0);
    let added = desk.read("results/summary.csv").strip_prefix(&before).map(String::from).unwrap();
    assert!(added.starts_with("small,endnim,refuted,"), "{added}");
}

#[test]
fn stopped_runs_of_a_game_file_and_of_generated_objects_open_and_resume() {
    const RUN: &str = "run game.toml generated.toml --keep 5";
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/games-1"), ".");
    desk.copy(shipped("tests/fixtures/games-1/snapshots"), "results/.progress");
    desk.line("verify").exits(0).prints("game: agrees");
    desk.line("report").exits(0);
    desk.line(RUN).exits(0).says("resuming 2 sweeps");
    desk.line(&format!("{RUN} --out unbroken")).exits(0);
    assert_same(&desk.csvs("results"), &desk.csvs("unbroken"));
}
