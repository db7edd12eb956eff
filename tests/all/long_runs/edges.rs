//! Runs that are very large, that load for ever, or that meet what earlier runs and users left in
//! the folder.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::harness::*;
use crate::common::{Desk, PROGRAM, Ran};

const IDLE_AT_FIRST: &str = "domain = 'dice'\nclaim = 'all(any(best(k) == [d] for k in range(1, 6)) for d in dice)'\nexpect = 'refuted'\n";

fn many_rulesets(subsets_of: u32, max_boxes: u32) -> String {
    rows("nim_value(row) >= 0", max_boxes)
        + &format!("rules.take = {{ subsets_of = {subsets_of} }}")
}

#[test]
fn a_list_that_is_retested_at_a_shorter_horizon_or_in_another_domain_gets_a_warning() {
    let desk = Desk::new();
    desk.write("late.toml", format!("{IDLE_AT_FIRST}bounds = {{ max_face = 3, horizon = 300 }}"));
    desk.write(
        "again.toml",
        format!("{IDLE_AT_FIRST}objects = 'results/late/counterexamples.csv'"),
    );
    desk.line("run late.toml").exits(0);
    desk.line("run again.toml")
        .exits(0)
        .says("made at horizon=300, but is retested at horizon=100");
    assert!(!desk.line("run again.toml --set horizon=300").exits(0).stderr.contains("warning"));
    desk.line("run late.toml again.toml").exits(0).says("before this run of late replaces it");

    desk.write("rows.toml", rows("false", 3)).line("run rows.toml");
    desk.write(
        "heaps.toml",
        "domain = 'heap'\nclaim = 'true'\nobjects = 'results/rows/counterexamples.csv'",
    );
    desk.line("run heaps.toml").says("lists objects of endnim, but is read in heap");
}

#[test]
fn a_run_never_replaces_the_list_that_it_reads() {
    let desk = desk();
    desk.line("run small.toml").exits(0);
    let list = desk.read("results/small/counterexamples.csv");
    symlink("results/small/counterexamples.csv", desk.path("link.csv")).unwrap();
    for path in ["results/small/counterexamples.csv", "link.csv"] {
        desk.write("small.toml", format!("domain = 'endnim'\nclaim = 'true'\nobjects = '{path}'"));
        desk.line("run small.toml").exits(2).says("would replace");
        desk.line("run small.toml --out elsewhere").exits(0);
        assert_eq!(desk.read("results/small/counterexamples.csv"), list);
    }
}

#[test]
fn a_report_that_is_older_than_the_results_is_pointed_out() {
    let desk = desk();
    desk.line("run small.toml").exits(0);
    desk.line("report").exits(0);
    assert!(!desk.line("run small.toml").stderr.contains("report.html"));
    desk.line("run small.toml --set max_boxes=15").says("report.html is older than the results");
    desk.line("status").prints("report.html is older than the results");
    desk.line("report").exits(0);
    assert!(!desk.line("status").stdout.contains("report.html"));
}

#[test]
fn a_repeat_without_saved_progress_changes_no_byte() {
    let desk = desk();
    desk.line("run small.toml").exits(0);
    let record = desk.read("results/small/run.json");
    let (before, _) = record.split_once("\"seconds\"").unwrap();
    desk.write("results/small/run.json", format!("{before}\"seconds\": 77.0\n}}\n"));
    fs::remove_dir_all(desk.path("results/.progress")).unwrap();
    desk.line("run small.toml").exits(0);
    assert_eq!(seconds(&desk, "small"), 77.0);
    desk.line("run small.toml --fresh").exits(0);
    assert_ne!(seconds(&desk, "small"), 77.0);
}

#[test]
fn a_result_that_is_a_link_is_written_through_it() {
    let desk = desk();
    desk.write("kept/list.csv", "old").write("results/small/notes", "");
    fs::set_permissions(desk.path("kept/list.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../../kept/list.csv", desk.path("results/small/counterexamples.csv")).unwrap();
    symlink("../../kept/new.csv", desk.path("results/small/statistics.csv")).unwrap();
    desk.line("run small.toml").exits(0);
    assert!(desk.path("results/small/counterexamples.csv").is_symlink());
    assert!(
        desk.read("kept/list.csv").starts_with("object,")
            && desk.read("kept/new.csv").starts_with("size,")
    );
    let mode = |path| desk.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("kept/list.csv"), mode("kept/new.csv") & 0o111), (0o640, 0));
}

#[test]
fn a_stop_does_not_wait_for_files_that_load_for_hours() {
    let desk = desk();
    let for_hours = "all(i + j >= 0 for i in range(10**6) for j in range(10**6))";
    desk.write("assumed.toml", many_rulesets(2, 3) + &format!("\nassume = '{for_hours}'"));
    desk.write("constant.toml", rows("lcm(range(1, 1000000)) % boxes == 0", 5));
    for file in ["assumed", "constant"] {
        desk.line(&format!("run {file}.toml --time-limit 1ms"))
            .exits(3)
            .says("at the time limit while loading");
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn a_hangup_is_ignored_under_nohup() {
    let desk = desk();
    let script = "trap '' HUP; \"$0\" run endless.toml --time-limit 2s --threads 1 & \
        until [ -e results/.progress/lock ]; do sleep 0.01; done; kill -s HUP $!; wait $!";
    let ran: Ran = Command::new("sh")
        .args(["-c", script, PROGRAM])
        .current_dir(desk.path(""))
        .output()
        .unwrap()
        .into();
    ran.exits(3).says("stopped at the time limit");
}

#[test]
fn more_rulesets_than_are_worked_on_at_once_stop_and_resume_to_the_same_bytes() {
    let desk = desk();
    desk.write("many.toml", many_rulesets(7, 7));
    desk.line("run many.toml --out unbroken").exits(0);
    assert_eq!(desk.rows("unbroken/summary.csv").len(), 127);

    // Earlier results of another question must not stay beside a part of the new ones.
    desk.line("run many.toml --set max_boxes=2").exits(0);
    desk.line("run many.toml --set max_boxes=40 --time-limit 100ms").exits(3);
    assert!(
        desk.column("results/summary.csv", "bounds").iter().all(|bounds| bounds == "max_boxes=40")
    );
    desk.line("status").prints("results: stopped");
    desk.line("run many.toml").exits(0);
    assert_same(&desk.csvs("results"), &desk.csvs("unbroken"));
}

#[test]
fn what_a_kill_left_of_an_old_ruleset_is_removed() {
    let desk = desk();
    desk.write("many.toml", many_rulesets(2, 4)).line("run many.toml").exits(0);
    fs::remove_file(desk.path("results/many/take=1,2/run.json")).unwrap();
    desk.write("many.toml", many_rulesets(1, 4)).line("run many.toml").exits(0);
    assert!(desk.files("results/many").iter().all(|file| file.starts_with("take=1/")));
}

#[test]
fn status_remembers_a_stopped_sweep_while_another_is_resumed() {
    let desk = desk();
    desk.write("other.toml", rows("boxes > 0", 60));
    desk.line("run endless.toml other.toml --time-limit 200ms").exits(3);
    let running = Running::start(&desk, "run endless.toml --threads 1");
    wait_until(|| desk.line("status").stdout.contains("other (stopped)"));
    running.stop("INT").exits(3);
    let status = desk.line("status").stdout;
    assert_eq!(status.matches("no counterexample").count(), 2, "{status}");
}

#[test]
fn status_hears_the_heartbeat_of_a_run_whose_lock_cannot_be_seen() {
    let desk = desk();
    let running = Running::start(&desk, "run endless.toml --threads 1");
    assert!(desk.path("results/.progress/heartbeat").exists());
    running.stop("INT").exits(3);
    assert!(!desk.path("results/.progress/heartbeat").exists());
    for machine in ["", "another node"] {
        desk.write("results/.progress/heartbeat", machine)
            .line("status")
            .prints("results: running");
    }
    let heartbeat =
        fs::File::options().write(true).open(desk.path("results/.progress/heartbeat")).unwrap();
    heartbeat.set_modified(std::time::UNIX_EPOCH).unwrap();
    desk.line("status").prints("results: stopped");
}

#[test]
fn records_too_long_for_a_list_are_refused_at_the_first_such_object_whatever_the_threads() {
    let desk = desk();
    // With 16,510 counterexamples, each has about 60 kB.
    desk.write(
        "long.toml",
        rows("false", 15) + "record.text = '\"x\" * (70_000 if boxes == 3 else 1)'",
    );
    for threads in [1, 3] {
        let command = format!("run long.toml --keep 100000 --threads {threads} --out {threads}");
        desk.line(&command).exits(2).says("on [3]: its records are past the limit of");
    }
    assert_same(&desk.csvs("1"), &desk.csvs("3"));
    assert_eq!(desk.column("1/long/counterexamples.csv", "text")[..5], ["x", "x", "x", "", ""]);
    desk.line("run long.toml").exits(1);
}

#[test]
#[ignore = "takes a minute, and a gigabyte"]
fn long_tallies_and_lists_are_written_and_resumed_within_two_gigabytes() {
    let desk = desk();
    let tallies = "domain = 'endnim'\nclaim = 'true'\nbounds = { max_stacks = 2, max_height = 2000 }\n\
        tally = { first = 'max(row)', last = 'min(row)' }";
    desk.write("tallies.toml", tallies);
    desk.write(
        "lists.toml",
        rows("stacks < 3", 21) + "expect = 'refuted'\nrules.take = [[1, 2], [2, 3], [1, 3]]",
    );
    for command in
        ["tallies.toml", "lists.toml --keep 1000000"].into_iter().flat_map(|command| [command; 2])
    {
        let script = format!("ulimit -v 2000000 && exec \"$0\" run {command} --threads 2");
        let output =
            Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(desk.path("")).output();
        Ran::from(output.unwrap()).exits(0);
    }
    assert_eq!(desk.read("results/lists/take=1,3/counterexamples.csv").lines().count(), 1_000_001);
}

#[test]
#[ignore = "needs z3"]
fn the_record_names_the_version_of_z3_if_the_claim_needs_it() {
    let desk = desk();
    desk.write(
        "proved.toml",
        "domain = 'dice'\nclaim = 'converges_by_invariant'\nobjects = ['{(1,2)}']",
    );
    desk.line("run proved.toml small.toml").exits(0);
    assert!(desk.read("results/proved/run.json").contains("\"z3_version\": \"Z3 version "));
    assert!(!desk.read("results/small/run.json").contains("z3"));
}
