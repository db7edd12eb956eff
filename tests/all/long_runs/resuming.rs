//! Stops, threads, changed bounds and edits.

use super::harness::*;

#[test]
fn a_run_that_is_killed_again_and_again_gives_the_bytes_of_an_unbroken_one() {
    let desk = desk();
    assert!(harass(&desk, ALL, 1) >= 2);
    assert_same(&desk.csvs("results"), &UNBROKEN);
    let leftovers = desk
        .files("results")
        .into_iter()
        .filter(|name| name.contains(".csv.") || name.contains(".json."));
    assert_eq!(leftovers.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_method_may_change_between_stops() {
    let command = "run sweeps/sets.toml sweeps/tall.toml --set max_boxes=22 --keep 20";
    let desk = desk();
    desk.line(&format!("{command} --method bulk --time-limit 1ms --threads 1")).exits(3);
    harass(&desk, &format!("{command} --method single"), 2);
    assert_same(&desk.csvs("results"), &unbroken(command));
}

#[test]
fn stops_change_nothing_under_first_and_keep_0() {
    let (desk, command) = (desk(), "run sweeps --first --keep 0");
    harass(&desk, command, 3);
    assert_same(&desk.csvs("results"), &unbroken(command));
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    for threads in [7, 2].into_iter().take(crate::common::rounds(2) as usize) {
        assert_same(&unbroken(&format!("{ALL} --threads {threads}")), &UNBROKEN);
    }
}

#[test]
fn a_run_saves_by_itself_so_that_a_kill_keeps_its_work() {
    let desk = desk();
    let running = Running::start(&desk, "run endless.toml --threads 1");
    wait_until(|| desk.path("results/summary.csv").exists());
    assert_eq!(running.stop("KILL").code, None);
    let before = objects(&desk, "endless");
    desk.line("run endless.toml --time-limit 1ms").exits(3).says("resuming 1 sweep");
    assert!(0 < before && before <= objects(&desk, "endless"));
}

#[test]
fn raising_or_lowering_the_bound_on_size_reuses_finished_sizes() {
    let cases = [
        ("blocks", "max_boxes", [16, 20, 12]),
        ("tall", "max_boxes", [50, 70, 41]),
        ("families", "max_face", [3, 4, 2]),
        ("heaps", "max_heap", [9, 14, 7]),
    ];
    for (name, bound, [first, higher, lower]) in cases {
        let (desk, command) =
            (desk(), |size| format!("run sweeps/{name}.toml --set {bound}={size}"));
        desk.line(&command(first));
        desk.line(&command(higher)).says("resuming");
        let (csvs, spent) = (desk.csvs("results"), seconds(&desk, name));
        assert_same(&csvs, &unbroken(&command(higher)));
        desk.line(&command(lower)).says("resuming");
        assert_same(&desk.csvs("results"), &unbroken(&command(lower)));
        desk.line(&command(higher));
        assert_same(&desk.csvs("results"), &csvs);
        assert_eq!(seconds(&desk, name), spent, "{name} was swept again");
    }
}

#[test]
fn a_stopped_sweep_can_be_lowered_raised_and_run_with_first() {
    let (desk, command) = (desk(), "run sweeps/tall.toml --keep 20");
    desk.line(&format!("{command} --set max_boxes=900 --time-limit 1ms --threads 1")).exits(3);
    for change in ["--first", "--set max_boxes=101"] {
        desk.line(&format!("{command} {change}")).exits(0).says("resuming");
    }
    desk.line(command).exits(0);
    for (name, text) in desk.csvs("results/tall") {
        assert_eq!(text, UNBROKEN[&format!("tall/{name}")]);
    }
}

#[test]
fn no_edit_or_quick_run_destroys_a_long_runs_progress() {
    let desk = desk();
    desk.line("run endless.toml --time-limit 1500ms --threads 1").exits(3);
    let (done, spent) = (objects(&desk, "endless"), seconds(&desk, "endless"));
    for flags in ["", "--fresh", "--keep 5", "--set take=1,2"] {
        desk.line(&format!("run endless.toml --set max_boxes=6 {flags}")).exits(0);
        assert_eq!(objects(&desk, "endless"), 42);
    }
    desk.line("run endless.toml --fresh --time-limit 1ms --threads 1")
        .exits(3)
        .says("without --fresh resumes");
    desk.write("endless.toml", rows("not tame(row)", 6));
    assert!(!desk.line("run endless.toml").exits(1).stderr.contains("resuming"));

    desk.write("endless.toml", rows("tame(row)", 60) + "title = 'A new title is no new sweep'");
    desk.line("run endless.toml --time-limit 1ms").exits(3).says("resuming");
    assert!(objects(&desk, "endless") >= done && seconds(&desk, "endless") >= spent);
}

#[test]
fn a_fresh_run_that_goes_further_replaces_the_saved_progress() {
    let desk = desk();
    desk.line("run small.toml --set max_boxes=8").exits(0);
    let before = desk.read(&snapshots(&desk)[0]);
    assert!(!desk.line("run small.toml --fresh").exits(0).stderr.contains("resuming"));
    assert_ne!(desk.read(&snapshots(&desk)[0]), before);
}

#[test]
fn slow_records_are_saved_too_until_the_file_changes() {
    let desk = desk();
    let slow = |modulus| {
        rows("false", 14)
            + &format!("record = {{ slow = 'sum(i % {modulus} for i in range(10**6))' }}")
    };
    desk.write("slow.toml", slow(2));
    let filled = || {
        desk.column("results/slow/counterexamples.csv", "slow")
            .iter()
            .filter(|cell| *cell == "500000")
            .count()
    };
    wait_until(|| {
        desk.line("run slow.toml --time-limit 100ms --threads 1").code == Some(3) && filled() > 0
    });
    let before = filled();
    wait_until(|| {
        desk.line("run slow.toml --time-limit 100ms --threads 1").code == Some(3)
            && filled() > 2 * before
    });
    desk.write("slow.toml", slow(1)).line("run slow.toml --time-limit 100ms --threads 1");
    assert_eq!(filled(), 0);
}

#[test]
fn stopping_a_repeat_of_a_finished_run_leaves_its_results_whole() {
    let desk = desk();
    let record = "record = { slow = 'sum(i % 7 for i in range(30000))' }\nexpect = 'refuted'";
    desk.write("slow.toml", rows("false", 10) + record).line("run slow.toml").exits(0);
    let before = desk.csvs("results");
    // With the totals but no descriptions, the repeat has only the lists left to do.
    std::fs::remove_dir_all(desk.path("results/.progress")).unwrap();
    desk.write("bare/slow.toml", rows("false", 10)).line("run bare --out bare/results");
    desk.copy("bare/results/.progress", "results/.progress");
    desk.line("run slow.toml --time-limit 1ms --threads 1").says("resuming");
    assert_same(&desk.csvs("results"), &before);
}
