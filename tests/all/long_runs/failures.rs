//! Busy folders, full disks and damaged files.

use std::process::Command;

use super::harness::*;
use crate::common::{Desk, PROGRAM, Ran};

/// Runs a command that can write no file of more than so many blocks of 512 bytes.
fn with_room_for(desk: &Desk, blocks: u32, command: &str) -> Ran {
    let script = format!("ulimit -f {blocks} && exec \"$0\" {command}");
    Command::new("sh")
        .args(["-c", &script, PROGRAM])
        .current_dir(desk.path(""))
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_second_run_on_a_busy_folder_is_refused_and_the_first_goes_on() {
    let desk = desk();
    let running = Running::start(&desk, "run endless.toml --threads 1");
    desk.line("run small.toml").exits(2).says("results is in use by another gainsay run");
    assert!(!desk.path("results/small").exists());
    running.stop("INT").exits(3);
    desk.line("run small.toml").exits(0);
    assert_eq!(summary(&desk, "endless")["verdict"], "incomplete");
}

#[test]
fn a_full_disk_loses_no_result_and_the_run_resumes_once_there_is_room() {
    let desk = desk();
    // With these notes `run.json`, the last file written, is far longer than the snapshot.
    desk.write(
        "wide.toml",
        rows("false", 5) + &format!("expect = 'refuted'\nnotes = '{}'", "a".repeat(200_000)),
    );
    desk.line("run wide.toml small.toml").exits(0);
    let (before, higher) = (desk.csvs("results"), "run wide.toml --set max_boxes=9");
    for (blocks, culprit) in
        [(0, "cannot write to the folder"), (4, ".progress"), (200, "run.json")]
    {
        with_room_for(&desk, blocks, higher).exits(2).says("cannot write").says(culprit);
        assert_same(&desk.csvs("results"), &before);
    }
    desk.line(higher).exits(0).says("resuming");
    desk.line(&format!("{higher} --out unbroken")).exits(0);
    assert_same(&desk.csvs("results/wide"), &desk.csvs("unbroken/wide"));
    assert_eq!(summary(&desk, "small")["verdict"], "refuted");
}

#[test]
fn a_damaged_snapshot_is_named_and_never_counted() {
    let desk = desk();
    desk.line("run small.toml --keep 3").exits(0);
    let of_another_sweep = desk.read(&snapshots(&desk)[0]);
    std::fs::remove_dir_all(desk.path("results")).unwrap();
    desk.line("run small.toml").exits(0);
    let (before, path) = (desk.csvs("results"), &snapshots(&desk)[0]);
    let whole = desk.read(path);
    let damages = [
        (String::new(), "cut short"),
        (whole[..whole.len() / 2].into(), "cut short"),
        ("\0".repeat(whole.len()), "cut short"),
        (whole.replacen("\"passed\":1,", "\"passed\":2,", 1), "checksum is wrong"),
        (whole.replacen('{', "[", 1), "header is corrupt"),
        (whole.replacen("\"format\":1", "\"format\":999", 1), "newer gainsay"),
        (of_another_sweep, "another sweep"),
    ];
    for (damaged, cause) in damages {
        desk.write(path, &damaged)
            .line("run small.toml")
            .exits(2)
            .says(path)
            .says(cause)
            .says("--fresh");
        assert_same(&desk.csvs("results"), &before);
        desk.line("run small.toml --fresh").exits(0).says("set aside");
        assert_same(&desk.csvs("results"), &before);
        assert_eq!(desk.read(path.replace(".json", ".damaged")), damaged);
    }
}

#[test]
fn damaged_or_deleted_results_are_made_again_from_saved_progress() {
    let desk = desk();
    desk.line("run small.toml").exits(0);
    let before = desk.csvs("results");
    desk.write("results/small/run.json", "{").write("results/small/statistics.csv", "size");
    std::fs::remove_file(desk.path("results/summary.csv")).unwrap();
    desk.line("run small.toml").exits(0).says("run.json is damaged").says("resuming");
    assert_same(&desk.csvs("results"), &before);
}

#[test]
fn an_unwritable_folder_is_refused_before_the_sweep() {
    let desk = desk();
    desk.write("file", "mine").write("results/endless", "mine");
    for out in ["file", "file/inside", "results"] {
        desk.line(&format!("run endless.toml --out {out}"))
            .exits(2)
            .says(&format!("cannot write to the folder {out}"));
    }
    assert_eq!([desk.read("file"), desk.read("results/endless")], ["mine", "mine"]);
}
