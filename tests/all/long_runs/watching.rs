//! Signals, time limits and `status`.

use super::harness::*;

#[test]
fn an_interrupt_a_termination_or_a_hangup_saves_and_exits_3() {
    for signal in ["INT", "TERM", "HUP"] {
        let desk = desk();
        Running::start(&desk, "run endless.toml --threads 1")
            .stop(signal)
            .exits(3)
            .says("stopped by a signal");
        assert_eq!(summary(&desk, "endless")["verdict"], "incomplete");
        assert_eq!(snapshots(&desk).len(), 1);
    }
}

#[test]
fn a_stop_does_not_wait_for_an_object_that_takes_hours() {
    let desk = desk();
    desk.write(
        "slow.toml",
        rows("all(i + j + boxes > 0 for i in range(10**6) for j in range(10**6))", 1),
    );
    desk.line("run slow.toml --time-limit 200ms").exits(3).says("stopped at the time limit");
    assert_eq!(objects(&desk, "slow"), 0);
}

#[test]
fn a_stopped_run_is_complete_through_exactly_the_sizes_that_it_says() {
    let desk = desk();
    let run = || desk.line("run endless.toml --time-limit 300ms").exits(3);
    wait_until(|| run().stdout.contains("done through size"));
    let through: u32 = summary(&desk, "endless")["complete_through"].parse().unwrap();
    let counted = |size: u32| {
        let rows = desk.rows("results/endless/statistics.csv");
        rows.iter()
            .find(|row| row["size"] == size.to_string())
            .map_or(0, |row| row["objects"].parse().unwrap())
    };
    // Half of all compositions and palindromes together.
    let rows_of = |size: u32| ((1u64 << (size - 1)) + (1 << (size / 2))) / 2;
    assert!((1..=through).all(|size| counted(size) == rows_of(size)));
    assert!(through < 60 && counted(through + 1) <= rows_of(through + 1));
}

#[test]
fn no_counterexample_is_called_the_smallest_until_its_size_is_complete() {
    let desk = desk();
    desk.write("wide.toml", rows("nim_value(row) < 0", 60));
    let running = Running::start(&desk, "run wide.toml --set min_boxes=60 --threads 1");
    wait_until(|| desk.path("results/summary.csv").exists() && objects(&desk, "wide") > 0);
    running.stop("INT").exits(3);
    let row = summary(&desk, "wide");
    assert_eq!(
        [&row["verdict"], &row["smallest_counterexample"], &row["complete_through"]],
        ["refuted", "", "59"]
    );
    assert!(!desk.rows("results/wide/counterexamples.csv").is_empty());
}

#[test]
fn the_time_limit_is_shared_among_files_however_many_rulesets_they_have() {
    let desk = desk();
    desk.write(
        "many.toml",
        rows("nim_value(row) >= 0", 60) + "rules = { take = { subsets_of = 2 } }",
    );
    desk.line("run many.toml endless.toml small.toml --time-limit 3s --threads 1").exits(3);
    let rulesets = ["1", "2", "1,2"].map(|take| seconds(&desk, &format!("many/take={take}")));
    let ratio = rulesets.iter().sum::<f64>() / seconds(&desk, "endless");
    assert!(
        rulesets.iter().all(|&seconds| seconds > 0.0) && (0.3..2.5).contains(&ratio),
        "{rulesets:?}, {ratio}"
    );
    assert_eq!(summary(&desk, "small")["complete_through"], "14");
}

#[test]
fn status_tells_a_running_sweep_from_a_stopped_one_and_a_finished_one() {
    let desk = desk();
    desk.line("status").exits(2).says("results");
    desk.line("run small.toml").exits(0);
    desk.line("status").exits(0).prints("results: finished").prints("refuted");

    let running = Running::start(&desk, "run endless.toml --threads 1");
    desk.line("status").exits(0).prints("results: running");
    wait_until(|| desk.line("status").stdout.contains("done through size"));
    desk.line("status")
        .exits(0)
        .prints("time left")
        .prints("/s")
        .prints("no counterexample")
        .prints("refuted");
    running.stop("KILL");
    desk.line("status").exits(0).prints("results: stopped").prints("incomplete (done through size");
}
