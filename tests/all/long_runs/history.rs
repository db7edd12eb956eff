//! Earlier results come back, and only a change of meaning starts a sweep anew.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::harness::*;
use crate::common::{Desk, shipped};

const GAME: &str = "[game]\npositions = '[size]'\nsize = 'position'\nrules.most = 2\n\
    moves = '[position - k for k in steps(1, most) if k <= position]'\n\
    define.'steps(a, b)' = 'range(a, b + 1)'\n";

fn runs(desk: &Desk) -> Vec<Value> {
    serde_json::from_str(&desk.line("status --all --json").exits(0).stdout).unwrap()
}

fn current(desk: &Desk, name: &str) -> Option<Value> {
    runs(desk).into_iter().find(|run| run["conjecture"] == name && run["current"] == true)
}

fn id(desk: &Desk, name: &str) -> String {
    current(desk, name).unwrap()["id"].as_str().unwrap().into()
}

/// Every file of a conjecture's results, but for what a kill left half written, and a shard's
/// progress, which may have gone on.
fn bytes(desk: &Desk, name: &str) -> Csvs {
    let files = desk.files(format!("results/{name}")).into_iter();
    let whole = files.filter(|file| !file.starts_with('.') && !file.contains("/."));
    let whole = whole.filter(|file| !file.ends_with("shard.json"));
    whole.map(|file| (file.clone(), desk.read(format!("results/{name}/{file}")))).collect()
}

/// The time in the snapshots, which stays the same while nothing is swept again.
fn work_done(desk: &Desk) -> Vec<Value> {
    let body = |path| serde_json::from_str::<Value>(desk.read(path).lines().nth(1).unwrap());
    snapshots(desk).into_iter().map(|path| body(path).unwrap()["seconds"].clone()).collect()
}

#[test]
fn a_run_that_goes_less_far_names_the_one_that_it_replaces_which_comes_back_unswept() {
    let night =
        |claim| rows(claim, 8) + "rules.take = [[1, 2], [2, 3]]\nprofile.night.max_boxes = 14";
    let usual = "nim_value(row) <= 2";
    for (claim, flags) in [
        (usual, ""),
        ("nim_value(row) <= 4", ""),
        ("1 / (boxes - 5) != 0", "--profile night"),
        (usual, "--profile night --first"),
        (usual, "--profile night --set take=2,3"),
        (usual, "--fresh"),
    ] {
        let desk = Desk::new();
        desk.write("a.toml", night(usual)).line("run a.toml --profile night").exits(1);
        let (before, id) = (bytes(&desk, "a"), id(&desk, "a"));
        let ran = desk.write("a.toml", night(claim)).line(&format!("run a.toml {flags}"));
        ran.says("went further").says(&format!("gainsay resume {id}"));
        desk.line("status").prints("1 other run");
        desk.line("status --all").prints(&id).prints("gainsay run a.toml --profile night");
        fs::remove_file(desk.path("a.toml")).unwrap();
        let work = work_done(&desk);
        let resumed = desk.line(&format!("resume {}", &id[..8])).exits(1);
        assert!(!resumed.stderr.contains("went further"), "{resumed:?}");
        assert_same(&bytes(&desk, "a"), &before);
        assert_eq!((work_done(&desk), runs(&desk).len()), (work, 2));
    }
}

#[test]
fn a_kept_run_needs_neither_its_game_nor_its_list() {
    let desk = Desk::new();
    let file = "domain = 'game.toml'\nobjects = 'list.csv'\ngiven.g = 'number'\n\
        claim = 'nim_value(position) == given.g'";
    desk.write("in/a.toml", file).write("in/game.toml", GAME);
    desk.write("in/list.csv", "object,g\n4,1\n5,0\n").line("run in/a.toml --keep 3").exits(1);
    let (before, id) = (bytes(&desk, "a"), id(&desk, "a"));
    desk.write("in/list.csv", "object,g\n4,1\n").line("run in/a.toml").exits(0);
    fs::remove_dir_all(desk.path("in")).unwrap();
    desk.line(&format!("resume {id}")).exits(1);
    assert_same(&bytes(&desk, "a"), &before);
}

#[test]
fn resume_alone_goes_on_with_the_stopped_runs_and_refuses_what_it_cannot_do() {
    let desk = desk();
    desk.line("resume").exits(2).says("cannot read the folder results");
    desk.line("run small.toml").exits(0);
    let first = id(&desk, "small");
    desk.line("resume").exits(0).says("no run in results is stopped");
    desk.line("resume xyz").exits(2).says("no run has the id `xyz`");
    desk.line("run small.toml --first").exits(0);
    let both = format!("resume {first} {}", id(&desk, "small"));
    desk.line(&both).exits(2).says("one at a time");
    desk.line("run endless.toml --time-limit 50ms").exits(3);
    let before = objects(&desk, "endless");
    let ran = desk.line("resume --time-limit 50ms").exits(3).says("a run of endless");
    assert!(objects(&desk, "endless") >= before && !ran.stderr.contains("a run of small"));
}

#[test]
fn a_damaged_kept_run_is_named_and_a_newer_one_is_refused() {
    let desk = desk();
    desk.line("run small.toml").exits(0);
    let id = id(&desk, "small");
    let path = format!("results/.progress/runs/{}", desk.files("results/.progress/runs")[0]);
    let whole = desk.read(&path);
    desk.write(&path, whole.replace("\"format\":1", "\"format\":2"));
    desk.line("run small.toml").exits(2).says("newer gainsay");
    desk.write(&path, whole.replace("!= 3", "!= 4"));
    desk.line("run small.toml --first").exits(0).says(&path).says("damaged");
    desk.line(&format!("resume {id}")).exits(0);
}

#[test]
fn merged_results_come_back_without_their_shards_even_if_those_were_uneven() {
    let desk = desk();
    desk.line("run small.toml --shard 0/2 --out parts/0 --set max_boxes=15").exits(0);
    for shard in 0..2 {
        desk.line(&format!("run small.toml --shard {shard}/2 --out parts/{shard}")).exits(0);
    }
    desk.line("merge parts/0 parts/1 --out results").exits(0);
    let (before, id) = (bytes(&desk, "small"), id(&desk, "small"));
    assert_eq!(snapshots(&desk).len(), 1);
    fs::remove_dir_all(desk.path("parts")).unwrap();
    desk.line("run small.toml --set max_boxes=9").says(&id);
    let work = work_done(&desk);
    desk.line(&format!("resume {id}")).exits(0);
    assert_same(&bytes(&desk, "small"), &before);
    assert_eq!(work_done(&desk), work);
}

#[test]
fn layout_restarts_no_sweep_and_what_does_is_named() {
    let file = "assume = 'position > 1'\nclaim = 'f(position, 1) <= 3'\n\
        objects.each = 'range(1, 20)'\nrecurrence.'g(n)' = '0 if n == 0 else g(n - 1)'\n\
        define.'f(x, y)' = 'nim_value(x) + g(y)'\ntally.t = 'position % 2'\n"
        .to_string()
        + GAME;
    let desk = Desk::new();
    desk.write("a.toml", &file).line("run a.toml").exits(0);
    for (tidy, untidy) in [
        ("1) <= 3", "1)<=3 # at most"),
        ("position > 1", "((position)>1)"),
        ("range(1, 20)", "range( 1,20 )"),
        ("f(x, y)", "f(x,y)"),
        ("nim_value(x) + g(y)", "(nim_value(x))+g(y)"),
        ("'g(n)'", "'g( n )'"),
        ("position % 2", "position%2"),
        ("position - k for", "(position-k) for"),
        ("steps(a, b)", "steps(a,b)"),
        ("b + 1", "(b+1)"),
    ] {
        assert!(file.contains(tidy));
        desk.write("a.toml", file.replace(tidy, untidy)).line("run a.toml").says("resuming");
    }
    assert_eq!(snapshots(&desk).len(), 1);
    for (old, new, flags, cause) in [
        ("", "", "--keep 7", "--keep"),
        ("", "", "--set most=3", "the rules"),
        ("% 2", "% 3", "", "[tally]"),
        ("<= 3", "<= 4", "", "the claim"),
        ("> 1", "> 2", "", "`assume`"),
        ("1, 20", "1, 21", "", "the objects"),
        ("+ g(y)", "- g(y)", "", "[define] or [recurrence]"),
        ("b + 1", "b + 2", "", "the game"),
    ] {
        desk.write("a.toml", &file).line("run a.toml").exits(0);
        let ran = desk.write("a.toml", file.replace(old, new)).line(&format!("run a.toml {flags}"));
        ran.says(&format!("starting from the beginning, as its last run differs in {cause}\n"));
    }
}

#[test]
fn rules_too_long_for_a_folders_name_get_a_short_one_each() {
    let desk = Desk::new();
    let file = "claim = 'len(word) > 0'\nbounds.max_size = 3\n\
        rules.word.each = '[c * n for c, n in [[\"a\", 250], [\"a\", 251], [\"é\", 200], [\"é\", 201]]]'\n";
    desk.write("a.toml", format!("{file}{GAME}rules.word = 'a'")).line("run a.toml").exits(0);
    assert_eq!(desk.rows("results/summary.csv").len(), 4);
    assert!(desk.path(format!("results/a/word={}/run.json", "a".repeat(250))).exists());
    desk.line("verify").exits(0);
    desk.line("run a.toml --set word=b").exits(0);
    assert!(desk.files("results/a").iter().all(|file| !file.contains('/')));
}

#[test]
fn results_from_before_runs_were_kept_get_ids_and_come_back() {
    let desk = desk();
    desk.copy(shipped("tests/fixtures/results-1"), "results");
    let before = desk.csvs("results");
    let ids = ["families", "listed", "rules"].map(|name| {
        desk.write(format!("other/{name}.toml"), rows("true", 1));
        id(&desk, name)
    });
    desk.line("run other").exits(0).says(&ids[2]);
    desk.line(&format!("resume {}", ids.join(" "))).exits(0);
    assert_same(&desk.csvs("results"), &before);
    assert_eq!(runs(&desk).len(), 6);
}

#[test]
fn a_stopped_sweep_over_rules_from_before_runs_were_kept_resumes_with_all_its_rulesets() {
    let desk = desk();
    desk.write("a.toml", rows("true", 40) + "rules.take.subsets_of = 3");
    desk.line("run a.toml --time-limit 20ms").exits(3);
    let before = id(&desk, "a");
    for gone in ["results/.progress/runs", "results/a/take=1,3"] {
        fs::remove_dir_all(desk.path(gone)).unwrap();
    }
    assert_eq!(id(&desk, "a"), before);
}

#[test]
fn progress_and_shards_that_were_named_after_their_layout_are_found() {
    let fixture = |name| shipped(&format!("tests/fixtures/untidy-1/{name}"));
    let typed = fs::read_to_string(fixture("untidy.toml")).unwrap();
    let respaced = typed.replace("<=3", " <=  3");
    assert_ne!(typed, respaced);
    // Other spellings find it through the text in `run.json`.
    for (text, has_results) in [(&typed, false), (&respaced, true)] {
        let desk = Desk::new();
        desk.write("untidy.toml", text).copy(fixture("snapshots"), "results/.progress");
        if has_results {
            desk.copy(fixture("results"), "results");
        }
        let work = work_done(&desk);
        desk.line("run untidy.toml --keep 3").exits(1).says("resuming 1 sweep");
        assert_eq!(work_done(&desk), work);
        assert_same(&desk.csvs("results"), &desk.csvs(fixture("results")));
    }
    let desk = Desk::new();
    desk.copy(fixture("shards"), "shards").line("merge shards/0 shards/1 --out results").exits(1);
    assert_same(&desk.csvs("results"), &desk.csvs(fixture("results")));
}

/// This also fails if a change to the printing of expressions renames saved progress.
#[test]
fn kept_runs_of_format_1_come_back_from_their_saved_progress() {
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/runs-1/progress"), "results/.progress");
    let (kept, work) = (runs(&desk), work_done(&desk));
    assert_eq!(kept.len(), 2);
    for run in kept {
        assert_eq!((&run["current"], &run["finished"]), (&json!(false), &json!(true)));
        desk.line(&format!("resume {}", run["id"].as_str().unwrap())).exits(1);
    }
    assert_same(&desk.csvs("results"), &desk.csvs(shipped("tests/fixtures/runs-1/results")));
    assert_eq!((work_done(&desk), runs(&desk).len()), (work, 2));
}

#[test]
fn after_many_random_runs_edits_stops_and_kills_every_result_comes_back_byte_for_byte() {
    const CLAIMS: [&str; 6] = [
        "nim_value(row) <= 3",
        "(nim_value(row)<=3)",
        "nim_value(row) != 2",
        "tame(row)",
        "1 / (boxes - 7) != 0",
        "sum(range(300 * boxes)) % 5 != stacks",
    ];
    const EXTRAS: [&str; 6] = [
        "",
        "# A comment",
        "tally.n = 'stacks'",
        "record.n = 'nim_value(row)'",
        "rules.take = [[1, 2], [2, 3], [1, 3]]",
        "objects = 'list.csv'",
    ];
    const FLAGS: [&str; 7] =
        ["", "", " --first", " --keep 2", " --set take=2,3", " --fresh", " --shard 1/2"];
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(19));
    let mut finished = BTreeMap::<String, (&str, Csvs)>::new();
    let mut cut_short = 0;
    for step in 0..crate::common::rounds(200) as usize {
        let name = ["a", "b"][step % 2];
        if step < 2 || random.bool() {
            let [claim, extra] = [CLAIMS, EXTRAS].map(|all| random.choice(all).unwrap());
            desk.write(format!("{name}.toml"), rows(claim, random.u32(6..11)) + extra);
            desk.write("list.csv", format!("object\n\"[1,{}]\"\n[7]\n", random.u32(1..4)));
        }
        let earlier = finished.iter().filter(|(_, (of, _))| *of == name).map(|(id, _)| id);
        let command = match random.choice(earlier.collect::<Vec<_>>()) {
            Some(id) if random.usize(..8) == 0 => format!("resume {id}"),
            _ => format!("run {name}.toml{}", random.choice(FLAGS).unwrap()),
        };
        let ran = match random.choice(["", "", "", "INT", "KILL", "KILL"]).unwrap() {
            "" => desk.line(&command),
            signal => {
                let running = Running::start(&desk, &command);
                std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
                running.stop(signal)
            }
        };
        if !ran.stderr.contains("finished in") {
            assert!(matches!(ran.code, None | Some(3)), "{command}: {ran:?}");
            cut_short += 1;
            continue;
        }
        let now = bytes(&desk, name);
        let before = finished.insert(id(&desk, name), (name, now.clone()));
        if let Some((_, before)) = before.filter(|_| !command.contains("--fresh")) {
            assert_same(&now, &before);
        }
    }
    let fewest = crate::common::rounds(60) as usize;
    assert!(cut_short > 0 && finished.len() > fewest, "{cut_short}, {}", finished.len());

    for file in ["a.toml", "b.toml", "list.csv"] {
        fs::remove_file(desk.path(file)).unwrap();
    }
    for (id, (name, before)) in &finished {
        desk.line(&format!("resume {id}")).says("finished in");
        assert_same(&bytes(&desk, name), before);
    }
}
