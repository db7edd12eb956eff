//! `--shard` and `merge`.

use super::harness::*;
use crate::common::{Desk, Ran};

fn run_shard(desk: &Desk, command: &str, index: u32, count: u32) -> Ran {
    desk.line(&format!("{command} --shard {index}/{count} --out s{index}"))
}

/// Runs five shards, one of them with a stop, and merges them in no order.
fn merge_five(desk: &Desk, command: &str) -> Ran {
    run_shard(desk, &format!("{command} --time-limit 1ms --threads 1"), 3, 5);
    (0..5).for_each(|index| drop(run_shard(desk, command, index, 5).says("finished in")));
    desk.line("merge s4 s0 s3 s1 s2 --out results")
}

#[test]
#[ignore = "sweeps of every kind in five shards take seconds"]
fn five_merged_shards_give_the_bytes_and_exit_status_of_one_run() {
    let desk = desk();
    merge_five(&desk, ALL).exits(ALL_EXITS).says("division by zero");
    assert_same(&desk.csvs("results"), &UNBROKEN);
}

#[test]
fn shards_merge_under_first_keep_0_and_either_method() {
    let dice = "run sweeps/families.toml sweeps/sets.toml --set max_face=4";
    let rows = "run sweeps/blocks.toml sweeps/rules.toml sweeps/error.toml --set max_boxes=18";
    let commands = [
        format!("{dice} --method bulk --keep 0"),
        format!("{dice} --method single --first"),
        format!("{rows} --first --keep 0"),
    ];
    for command in commands {
        let desk = desk();
        merge_five(&desk, &command).says("finished in");
        assert_same(&desk.csvs("results"), &unbroken(&command));
    }
}

#[test]
fn shards_and_merged_results_both_go_on_to_a_higher_bound() {
    let (desk, higher) = (desk(), "run small.toml --set max_boxes=18");
    merge_five(&desk, "run small.toml").exits(0);
    desk.line(higher).exits(0).says("resuming");
    let expected = unbroken(higher);
    assert_same(&desk.csvs("results"), &expected);
    merge_five(&desk, higher).exits(0);
    assert_same(&desk.csvs("results"), &expected);
}

#[test]
fn what_only_some_shards_have_swept_is_never_taken_for_whole() {
    let (desk, higher) = (desk(), "run small.toml --set max_boxes=18");
    run_shard(&desk, higher, 1, 5).exits(0);
    merge_five(&desk, "run small.toml").exits(0);
    assert_same(&desk.csvs("results"), &unbroken("run small.toml"));
    desk.line(higher).exits(0);
    assert_same(&desk.csvs("results"), &unbroken(higher));
}

#[test]
fn a_shard_that_first_ran_to_a_lower_bound_merges_with_one_that_did_not() {
    let desk = desk();
    desk.write(
        "bands.toml",
        "domain = 'endnim'\nclaim = 'tame(row)'\nbounds = { max_stacks = 3, max_boxes = 80 }",
    );
    run_shard(&desk, "run bands.toml --set max_boxes=40", 0, 2).exits(0);
    (0..2).for_each(|index| drop(run_shard(&desk, "run bands.toml", index, 2).exits(0)));
    desk.line("merge s0 s1 --out merged").exits(0).says("is swept again here");
    desk.line("run bands.toml --out whole").exits(0);
    assert_same(&desk.csvs("merged"), &desk.csvs("whole"));
}

#[test]
fn a_shard_alone_never_says_that_a_conjecture_holds() {
    let desk = desk();
    desk.line("run endless.toml --set max_boxes=10 --shard 0/2").exits(0).prints("shard 0/2 done");
    let row = summary(&desk, "endless");
    assert_eq!([&row["verdict"], &row["complete_through"]], ["incomplete", ""]);
}

#[test]
fn merge_names_a_missing_repeated_mismatched_or_damaged_shard_and_writes_nothing() {
    let desk = desk();
    (0..3).for_each(|index| drop(run_shard(&desk, "run small.toml", index, 3).exits(0)));
    let refuses = |folders: &str| {
        let ran = desk.line(&format!("merge {folders} --out results")).exits(2);
        assert!(!desk.path("results").exists());
        ran
    };
    refuses("s0 s2").says("missing: shard 1/3");
    refuses("s0 s2 nowhere").says("nowhere");
    desk.copy("s1", "again");
    refuses("s0 s1 s2 again").says("repeated: shard 1/3 in s1 and shard 1/3 in again");
    desk.write("edited/small.toml", rows("nim_value(row) != 4", 14));
    let odd_ones = [
        ("small.toml --shard 1/4", "the number of shards"),
        ("small.toml --shard 1/3 --set max_boxes=13", "their bounds"),
        ("small.toml --shard 1/3 --set take=1,2", "their rules"),
        ("small.toml --shard 1/3 --keep 7", "--keep"),
        ("small.toml --shard 1/3 --first", "--first"),
        ("small.toml --shard 1/3 --method single --fresh", "cut size"),
        ("edited/small.toml --shard 1/3", "the text of the conjecture"),
    ];
    for (arguments, difference) in odd_ones {
        desk.line(&format!("run {arguments} --out odd")).exits(0);
        refuses("s0 odd s2").says("in odd does not match").says(difference);
    }
    desk.line("run small.toml --out odd").exits(0);
    refuses("s0 odd s2").says("odd/small is not a shard");
    desk.write("again/small/shard.json", desk.read("s0/small/shard.json"));
    refuses("s0 again s2").says("shard 1/3 in again does not match");
    desk.write("again/small/shard.json", &desk.read("s1/small/shard.json")[..200]);
    refuses("s0 again s2").says("shard 1/3 in again cannot be used").says("cut short");
    desk.line("merge s0 s1 s2 --out s1").exits(2).says("a folder of its own");
}

#[test]
fn merge_names_a_shard_that_is_running_or_was_stopped() {
    let desk = desk();
    let running = Running::start(&desk, "run endless.toml --shard 0/1 --threads 1");
    desk.line("merge results --out whole")
        .exits(2)
        .says("the shard in results is unfinished: it is still running");
    running.stop("TERM").exits(3);
    desk.line("merge results --out whole").exits(2).says("shard 0/1 in results is unfinished");
}
