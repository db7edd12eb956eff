//! The conjectures that come with gainsay, and the results that are committed.

use crate::common::{Desk, Ran, shipped};

#[test]
fn the_committed_results_are_those_of_the_default_run_and_the_plain_solvers_agree() {
    let desk = Desk::new();
    desk.run(&["run", &shipped("conjectures")]).exits(0).says("not running the conjectures in");
    assert!(
        desk.csvs("results") == desk.csvs(shipped("results")),
        "results/ is stale: run `cargo run --release -- run`"
    );
    desk.run(&["verify", &shipped("results"), "--recount", "300"]).exits(0).prints("not rechecked");
}

#[test]
fn the_papers_other_statements_come_out_as_expected() {
    let desk = Desk::new();
    desk.run(&["run", &shipped("conjectures/papers")]).exits(0);
    let wrong = [
        "[3,1,1]",
        "[1,3,2]",
        "[4,1,1]",
        "[1,3,1,1]",
        "[4,1,2]",
        "[1,3,1,2]",
        "[2,3,1,1]",
        "[4,1,1,1]",
    ];
    assert_eq!(desk.column("results/behrens-appendix/counterexamples.csv", "object"), wrong);
    assert_eq!(
        desk.column("results/behrens-table-2/counterexamples.csv", "computed"),
        ["ab^2", "ab^2", "ac", "ac"]
    );
}

#[test]
fn every_sweep_has_an_overnight_profile_that_loads() {
    let ran = Desk::new().run(&[
        "check",
        &shipped("conjectures/open"),
        &shipped("conjectures/theorems/three-stacks.toml"),
        "--profile",
        "overnight",
        "--sample-for",
        "1ms",
    ]);
    ran.exits(0).prints("max_height=2000");
    for entry in std::fs::read_dir(shipped("conjectures"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        assert!(
            std::fs::read_to_string(entry.path()).unwrap().contains("[profile.overnight]"),
            "{entry:?}"
        );
    }
}

#[test]
fn the_theorems_have_no_small_counterexample() {
    let desk = Desk::new();
    for (name, bound) in [
        ("two-takes-are-tame", "max_boxes=16"),
        ("two-takes-are-tame-when-tall", "max_height=12"),
        ("three-stacks", "max_height=30"),
        ("gap-between-ends", "max_boxes=16"),
        ("single-boxes-at-both-ends", "max_boxes=16"),
    ] {
        desk.run(&["run", &shipped(&format!("conjectures/theorems/{name}.toml")), "--set", bound])
            .exits(0);
    }
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["holds"; 7]);
}

#[test]
#[ignore = "sweeps for seconds"]
fn a_take_whose_least_amount_divides_the_others_is_tame() {
    let desk = Desk::new();
    let file = shipped("conjectures/theorems/dividing-take-is-tame.toml");
    desk.run(&["run", &file, "--set", "max_boxes=12"]).exits(0).says("leave out 236 rulesets");
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["holds"; 275]);
}

#[test]
#[ignore = "sweeps for seconds"]
fn all_but_two_of_the_other_takes_have_a_wild_row_of_three_stacks() {
    let desk = Desk::new();
    desk.run(&[
        "run",
        &shipped("conjectures/theorems/other-takes-are-tame.toml"),
        "--first",
        "--keep",
        "1",
    ])
    .exits(0);
    let rows = desk.rows("results/summary.csv");
    let tame: Vec<_> =
        rows.iter().filter(|row| row["verdict"] != "refuted").map(|row| &row["rules"]).collect();
    assert_eq!(rows.len(), 236);
    assert_eq!(tame, ["take=2,4,5,6,8", "take=2,4,5,6,7,9"]);
}

#[test]
fn of_the_subsets_of_three_only_two_and_three_is_wild() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "domain = 'endnim'\nclaim = 'tame(row)'\nrules.take = { subsets_of = 3 }\nbounds.max_boxes = 12",
    );
    desk.line("run t.toml").exits(1);
    let rows = desk.rows("results/summary.csv");
    let wild: Vec<_> = rows.iter().filter(|row| row["verdict"] != "holds").collect();
    assert_eq!((rows.len(), wild.len()), (7, 1));
    assert_eq!([&wild[0]["rules"], &wild[0]["smallest_counterexample"]], ["take=2,3", "[4,4,1]"]);
    desk.line("verify").exits(0);

    // One ruleset replaces the sweep's results, and leaves no row of theirs behind.
    desk.line("run t.toml --set take=1,2").exits(0);
    assert_eq!(desk.column("results/summary.csv", "rules"), ["take=1,2"]);
}

#[test]
fn a_list_of_octal_codes_is_swept_like_a_list_of_takes() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "domain = 'heap'\nclaim = 'tame(heaps)'\nrules.code = ['0.77', '0.07', '0.33']\nbounds.max_heap = 12",
    );
    desk.line("run t.toml").exits(1);
    assert_eq!(
        desk.column("results/summary.csv", "rules"),
        ["code=0.07", "code=0.33", "code=0.77"]
    );
    assert_eq!(desk.column("results/summary.csv", "smallest_counterexample"), ["[10]", "", "[5]"]);
}

#[test]
fn a_file_that_needs_z3_says_how_to_install_it() {
    let desk = Desk::new();
    let mut command = desk.command(&["run", &shipped("conjectures/proofs")]);
    Ran::from(command.env("PATH", "").output().unwrap()).exits(2).says("apt install z3");
    assert!(!desk.path("results").exists());
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn every_idle_die_of_the_census_is_proved_idle_and_a_second_solver_agrees() {
    let desk = Desk::new();
    desk.run(&["run", &shipped("conjectures/proofs")]).exits(0);
    let certificates = desk.read("results/never-optimal-for-all-piles/certificates.jsonl");
    assert_eq!(certificates.lines().count(), 109);
    desk.line("verify --solver cvc5 --recount 300").exits(0).prints("109 certificates");
}

#[test]
#[ignore = "needs z3"]
fn a_die_with_a_late_witness_is_unknown_until_the_horizon_reaches_it() {
    let desk = Desk::new();
    let ask = |horizon: &str| {
        desk.run(&[
            "eval",
            "{(2,3),(1,2,3,4),(2,3,4,5)}",
            "never_strictly_best((1,2,3,4))",
            "--set",
            horizon,
        ])
    };
    assert_eq!([ask("horizon=795").stdout, ask("horizon=796").stdout], ["unknown\n", "false\n"]);
}

#[test]
#[ignore = "sweeps for seconds"]
fn the_theorems_about_the_games_in_files_hold_and_each_game_has_a_refuted_control() {
    let desk = Desk::new();
    desk.run(&["run", &shipped("conjectures/games")]).exits(0);
    let rows = desk.rows("results/summary.csv");
    for game in std::fs::read_dir(shipped("games")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = game.file_stem().unwrap().to_str().unwrap();
        for verdict in ["holds", "refuted"] {
            let is_met = rows.iter().any(|row| row["domain"] == name && row["verdict"] == verdict);
            assert!(is_met, "no conjecture about {name} is {verdict}");
        }
    }
    desk.line("verify --recount 600").exits(0);
}

#[test]
#[ignore = "sweeps for seconds"]
fn the_papers_questions_have_the_published_answers_under_each_variant() {
    let desk = Desk::new();
    desk.run(&["run", &shipped("conjectures/variants"), "--keep", "3"]).exits(0);
    let rows = desk.rows("results/summary.csv");
    let counts = |question: &str| -> Vec<String> {
        let rows = rows.iter().filter(|row| row["conjecture"].ends_with(question));
        rows.map(|row| format!("{}/{}", row["failed"], row["checked"])).collect()
    };
    // Blocking, continuous, dynamic, players, rolls and weighted, each with its rulesets.
    assert_eq!(
        counts("-idle"),
        ["1/2925", "11/165", "0/220", "30/2925", "35/2925", "27/2925", "38/2925", "100/680"]
    );
    assert_eq!(
        counts("-conjecture-3"),
        ["253/261", "0/75", "249/261", "226/261", "243/261", "251/261", "227/261", "72/110"]
    );
    assert_eq!(
        counts("-limit"),
        [
            "0/193", "0/175", "0/175", "7/193", "1/193", "0/193", "0/193", "0/193", "0/193",
            "0/35821"
        ]
    );
    desk.line("verify --recount 30").exits(0);
}
