//! The cut of a dice shard follows the splits that the evaluator asks for, so a change to the
//! evaluator could orphan stored shards. These were written by c50e6e5, for a claim with
//! `best(k) == [d]` and one with `len(dice) < n`. Never remake them to suit a change.

use crate::common::{Desk, shipped};

const RUN: &str = "run best.toml few.toml --keep 5";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/dice-shards-1"), ".");
    desk
}

/// Runs shard 1 into `rest`, and merges it with the stored shard 0.
fn complete(desk: &Desk, stored_by: &str, method: &str, says: &str) {
    desk.line(&format!("{RUN} --method {method} --shard 1/2 --out rest")).exits(0).says(says);
    desk.line(&format!("merge {stored_by}/finished rest --out merged")).exits(0);
    assert_eq!(desk.csvs("merged"), desk.csvs("whole"), "{stored_by}, then {method}");
}

#[test]
fn a_stopped_shard_resumes_by_either_method_and_merges() {
    for (stored_by, method) in [("auto", "auto"), ("auto", "single"), ("single", "single")] {
        let desk = desk();
        desk.copy(format!("{stored_by}/stopped"), "rest/.progress");
        complete(&desk, stored_by, method, "resuming 2 sweeps");
    }
}

#[test]
fn a_new_shard_is_cut_as_a_stored_one_was() {
    for method in ["auto", "single"] {
        complete(&desk(), method, method, "finished in");
    }
}
