//! Conjectures that share a pass over the rows.

use std::sync::LazyLock;

use super::harness::*;
use crate::common::Desk;

const TOGETHER: &str = "run together --keep 20";
const FILES: [(&str, &str, u32); 5] = [
    ("tame", "tame(row)", 27),
    ("shorter", "is_p(row) == is_p(row, 1, 1)", 25),
    ("listed", "boxes < 26 or nim_value(row) != 2", 27),
    ("ends", "nim_value(row) != 9 or row[0] > 1", 26),
    ("error", "boxes < 26 or 1 / (nim_value(row) - 25) < 9", 27),
];

fn desk_with_files() -> Desk {
    let desk = desk();
    for (name, claim, boxes) in FILES {
        let tally = "tally.value = 'nim_value(row)'";
        desk.write(format!("together/{name}.toml"), rows(claim, boxes) + tally);
    }
    desk
}

/// The order of the summary's rows is that in which files were first run.
fn csvs(desk: &Desk) -> Csvs {
    let mut csvs = desk.csvs("results");
    let mut summary: Vec<_> = csvs["summary.csv"].lines().collect();
    summary.sort();
    csvs.insert("summary.csv".into(), summary.join("\n"));
    csvs
}

static ALONE: LazyLock<Csvs> = LazyLock::new(|| {
    let desk = desk_with_files();
    for (name, ..) in FILES {
        desk.line(&format!("run together/{name}.toml --keep 20")).says("finished in");
    }
    assert_eq!(summary(&desk, "error")["verdict"], "error");
    csvs(&desk)
});

#[test]
fn files_that_share_a_pass_give_the_bytes_of_lone_runs() {
    let desk = desk_with_files();
    desk.line(&format!("{TOGETHER} --threads 2")).exits(2);
    assert_same(&csvs(&desk), &ALONE);
    let was_spared = |path: &String| !desk.read(path).contains("\"seconds_spared\":0.0,");
    assert!(snapshots(&desk).iter().any(was_spared));
}

#[test]
fn files_may_be_stopped_and_killed_alone_or_together() {
    let desk = desk_with_files();
    desk.line(&format!("{TOGETHER} --threads 1 --time-limit 40ms"));
    desk.line("run together/listed.toml --keep 20 --threads 1 --time-limit 40ms");
    harass(&desk, "run together/ends.toml together/shorter.toml --keep 20", 4);
    harass(&desk, TOGETHER, 5);
    assert_same(&csvs(&desk), &ALONE);
}

#[test]
fn shards_share_a_pass_too() {
    let desk = desk_with_files();
    for shard in 0..2 {
        desk.line(&format!("{TOGETHER} --shard {shard}/2 --out part{shard}")).says("finished in");
    }
    desk.line("merge part0 part1 --out results").exits(2);
    assert_same(&csvs(&desk), &ALONE);
}
