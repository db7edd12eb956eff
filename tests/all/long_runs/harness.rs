//! The sweeps that these tests share, and runs that can be stopped.

use std::collections::BTreeMap;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::{Desk, Ran, shipped};

pub type Csvs = BTreeMap<String, String>;

/// Sweeps of every kind, each long enough to be cut into several tasks. One ends in an error, so
/// the run exits 2.
pub const ALL: &str = "run sweeps --keep 20";
pub const ALL_EXITS: i32 = 2;

/// The results of `ALL` on one thread, without a stop.
pub static UNBROKEN: LazyLock<Csvs> = LazyLock::new(|| {
    let csvs = unbroken(&format!("{ALL} --threads 1"));
    assert_eq!(csvs.len(), 1 + 4 * 9);
    csvs
});

/// A desk with the folder `sweeps`, the quick `small.toml`, and `endless.toml`, which no test will
/// see the end of.
pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy(shipped("tests/long_runs/sweeps"), "sweeps");
    desk.write("small.toml", rows("nim_value(row) != 3", 14) + "expect = 'refuted'");
    desk.write("endless.toml", rows("tame(row)", 60));
    desk
}

pub fn rows(claim: &str, max_boxes: u32) -> String {
    format!("domain = 'endnim'\nclaim = '{claim}'\nbounds = {{ max_boxes = {max_boxes} }}\n")
}

/// The CSVs of a command that runs to its end on a new desk.
pub fn unbroken(command: &str) -> Csvs {
    let desk = desk();
    desk.line(command).says("finished in");
    desk.csvs("results")
}

#[track_caller]
pub fn assert_same(found: &Csvs, expected: &Csvs) {
    assert_eq!(found.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    found.iter().for_each(|(name, text)| assert_eq!(text, &expected[name], "in {name}"));
}

/// The paths of the snapshots in `results`.
pub fn snapshots(desk: &Desk) -> Vec<String> {
    let names = desk.files("results/.progress").into_iter();
    let names = names.filter(|name| name.ends_with(".json") && name != "status.json");
    names.map(|name| format!("results/.progress/{name}")).collect()
}

pub fn summary(desk: &Desk, conjecture: &str) -> BTreeMap<String, String> {
    desk.rows("results/summary.csv")
        .into_iter()
        .find(|row| row["conjecture"] == conjecture)
        .unwrap()
}

pub fn objects(desk: &Desk, conjecture: &str) -> u128 {
    summary(desk, conjecture)["objects"].parse().unwrap()
}

/// The time spent on a sweep, over all the runs that led to its results.
pub fn seconds(desk: &Desk, folder: &str) -> f64 {
    let record: serde_json::Value =
        serde_json::from_str(&desk.read(format!("results/{folder}/run.json"))).unwrap();
    record["seconds"].as_f64().unwrap()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain");
        sleep(Duration::from_millis(5));
    }
}

/// A run in the background. It is killed if its test fails.
pub struct Running(Option<Child>);

impl Running {
    /// Returns once the run listens for signals, which it does before it opens `results`.
    pub fn start(desk: &Desk, command: &str) -> Running {
        let marker = desk.path("results/.progress/.gitignore");
        let _ = std::fs::remove_file(&marker);
        let running =
            Running(Some(desk.command(&command.split(' ').collect::<Vec<_>>()).spawn().unwrap()));
        wait_until(|| marker.exists());
        running
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.0.as_ref().unwrap().id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    pub fn stop(mut self, signal: &str) -> Ran {
        self.signal(signal);
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Stops a command at seeded moments until it ends by itself. Gives how many of its runs took up
/// saved progress.
pub fn harass(desk: &Desk, command: &str, seed: u64) -> usize {
    let (mut random, mut resumed) = (fastrand::Rng::with_seed(seed), 0);
    for round in 0.. {
        let running = Running::start(desk, &format!("{command} --threads {}", random.usize(1..4)));
        // The moments grow later, so that a slow machine gets to the end too.
        sleep(Duration::from_millis(random.u64(..60 + 20 * round)));
        let ran = match round % 4 {
            0 => running.stop("INT"),
            1 => running.stop("KILL"),
            // The first signal starts a save, for the second to land in.
            _ => {
                running.signal("TERM");
                sleep(Duration::from_millis(random.u64(..400)));
                running.stop("KILL")
            }
        };
        resumed += usize::from(ran.stderr.contains("resuming"));
        // Whenever it died, each CSV is whole.
        for (name, text) in desk.csvs("results") {
            assert!(text.ends_with('\n'), "{name}");
            desk.rows(format!("results/{name}"));
        }
        if ran.stderr.contains("finished in") {
            break;
        }
        assert!(matches!(ran.code, None | Some(3)), "{ran:?}");
    }
    resumed
}
