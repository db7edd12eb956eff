//! The commands around `run`, used as a researcher would.

use crate::common::{Desk, Ran, shipped};

fn explain(name: &str, object: &str) -> Ran {
    Desk::new().run(&["explain", &shipped(&format!("conjectures/{name}.toml")), object]).exits(0)
}

/// The cells of the first line of a table that starts with this one.
#[track_caller]
fn cells<'a>(ran: &'a Ran, first: &str) -> Vec<&'a str> {
    let mut lines = ran.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines
        .find(|cells| cells.first() == Some(&first))
        .unwrap_or_else(|| panic!("no {first} in\n{}", ran.stdout))
}

#[test]
fn run_in_an_empty_folder_points_to_init() {
    let desk = Desk::new();
    desk.line("run").exits(2).says("gainsay init");
    desk.line("run .").exits(2).says("gainsay init");
    assert!(desk.files(".").is_empty());
}

#[test]
fn init_writes_every_shipped_file_and_replaces_none() {
    let desk = Desk::new();
    desk.write("conjectures/endnim-tame.toml", "mine").line("init").exits(0).says("kept your own");
    assert_eq!(desk.files("conjectures"), desk.files(shipped("conjectures")));
    assert_eq!(desk.read("conjectures/endnim-tame.toml"), "mine");
    desk.line("run conjectures/papers/behrens-appendix.toml").exits(0);
    desk.line("run take-2-3-tame").exits(2).says("did you mean conjectures/take-2-3-tame.toml?");
}

#[test]
fn init_writes_the_scripts_for_long_runs_and_replaces_none() {
    let desk = Desk::new();
    desk.write("new/scripts/slurm.sh", "mine").line("init new").exits(0).says("kept your own");
    assert_eq!(
        desk.files("new/scripts"),
        ["common.sh", "overnight.sh", "parallel.sh", "slurm-job.sh", "slurm.sh"]
    );
    assert_eq!(desk.read("new/scripts/slurm.sh"), "mine");
}

#[test]
#[cfg(unix)]
fn a_script_from_init_runs_the_installed_gainsay_and_builds_no_other_crate() {
    let desk = Desk::new();
    desk.write("Cargo.toml", "[package]\nname = \"mine\"").line("init").exits(0);
    let overnight = |path: &str| {
        let mut script = std::process::Command::new(desk.path("scripts/overnight.sh"));
        script
            .args(["conjectures/take-2-3-tame.toml", "--set", "max_boxes=9"])
            .current_dir(desk.path("."));
        Ran::from(script.env_remove("GAINSAY").env("PATH", path).output().unwrap())
    };
    let installed = std::path::Path::new(env!("CARGO_BIN_EXE_gainsay")).parent().unwrap();
    overnight(&format!("{}:/usr/bin:/bin", installed.display())).exits(0);
    assert_eq!(desk.column("results/summary.csv", "smallest_counterexample"), ["[4,4,1]"]);
    overnight("/usr/bin:/bin").exits(2).says("gainsay is not on PATH");
}

#[test]
fn every_starter_runs_as_it_is() {
    let desk = Desk::new();
    for domain in ["dice", "EndNim", "heap"] {
        desk.line(&format!("new {domain} conjectures/{domain}-0.1")).exits(0);
    }
    desk.line("new dice conjectures/heap-0.1.toml").exits(2).says("already exists");
    desk.line("new dice conjectures").exits(2).says("is a folder");
    desk.line("run").exits(0);
    assert_eq!(desk.rows("results/summary.csv").len(), 3);
}

#[test]
fn check_counts_the_objects_and_writes_nothing() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "domain = 'dice'\nclaim = 'p(3) > 0'\n[bounds]\nmax_face = 3\n[profile.more]\nmax_face = 4",
    );
    assert_eq!(cells(&desk.line("check a.toml").exits(0), "a")[1], "127");
    assert_eq!(cells(&desk.line("check a.toml --profile more").exits(0), "a")[1], "32,767");
    assert_eq!(
        cells(&desk.line("check a.toml --profile more --set max_face=2").exits(0), "a")[1],
        "7"
    );
    assert_eq!(desk.files("."), ["a.toml"]);
}

#[test]
fn words_lists_one_domain_or_all() {
    let desk = Desk::new();
    assert!(!desk.line("words endnim").exits(0).prints("genus(r: row)").stdout.contains("best("));
    desk.line("words").exits(0).prints("best(k: number)").prints("max_heap").prints("mex(xs)");
    desk.line("words endnin").exits(2).says("did you mean `endnim`?");
}

#[test]
fn eval_spells_values_as_the_csvs_do() {
    let desk = Desk::new();
    for (arguments, value) in [
        ("(1,2)(2,3) p(8)", "13/32"),
        ("(1,2)(2,3) best(1)", "[(1,2),(2,3)]"),
        ("(1,2) p(1) --set play=misere", "0"),
        ("[4,4,1] genus(row) --set take=2,3", "1^20"),
        ("5 genus(heaps) --set code=0.77", "4^146"),
        ("5,3 nim_value(heaps) --domain heap", "6"),
        ("[2] -boxes", "-2"),
    ] {
        assert_eq!(desk.line(&format!("eval {arguments}")).exits(0).stdout.trim(), value);
    }
    desk.line("eval (2,3,1) genus(row)").exits(2).says("--domain");
    desk.line("eval [1] row[3]+1").exits(2).says("`row[3]`");
}

#[test]
fn show_marks_the_best_dice_and_ties() {
    let desk = Desk::new();
    let ran = desk.line("show (1,2)(2,3)").exits(0);
    assert_eq!(
        cells(&ran, "1"),
        ["1", "1.0000", "=", "1.0000", "=", "(1,2)", "(2,3)", "tie", "1.0000"]
    );
    assert_eq!(cells(&ran, "8"), ["8", "0.4062", "*", "0.3750", "(1,2)", "0.4062"]);
    assert_eq!(cells(&ran, "converges")[1], "true:");
    let csv = desk.line("show (1,2)(2,3) --csv --set horizon=8").exits(0).stdout;
    assert_eq!(csv.lines().last(), Some("8,13/32,3/8,\"(1,2)\",13/32"));
}

#[test]
fn show_tells_an_exact_period_from_an_estimate() {
    let desk = Desk::new();
    desk.line("show (1)(2)").exits(0).prints("3 (exact)").prints("1, 1, 0 for k = 1, 2, 0 mod 3");
    desk.line("show (1,3,5)")
        .exits(0)
        .prints("2 (an estimate")
        .prints("near 2/3")
        .prints("near 1/3");
}

#[test]
fn show_marks_the_winning_moves_of_each_play() {
    let desk = Desk::new();
    let ran = desk.line("show 4").exits(0).prints("4^46");
    assert_eq!(
        ["[]", "[1]", "[2]"].map(|option| cells(&ran, option)[7..].join(" ")),
        ["* normal", "* misère", ""]
    );
    desk.line("show 5,3 --set code=0.77 --csv")
        .exits(0)
        .prints("\"[5,1]\",5,0,5^057,false,wild,PNNNNNNNNN,option,false,true");
}

#[test]
fn show_draws_an_object_of_each_domain() {
    let desk = Desk::new();
    for (place, object) in ["(1,3,5)", "[2,3,1]", "[]", "5,3 --domain heap"].into_iter().enumerate()
    {
        desk.line(&format!("show {object} --svg {place}.svg")).exits(0);
        assert!(desk.read(format!("{place}.svg")).trim_end().ends_with("</svg>"));
    }
    desk.line("show 1 --svg figure.pdf").exits(2).says("rsvg-convert");
    desk.line("show 1 --svg gone/figure.svg").exits(2).says("cannot write gone/figure.svg");
}

#[test]
fn explain_leads_to_the_deciding_case_and_the_piles_around_it() {
    let ran = explain("conjecture-3-ties", "(1,2) (1,3) (2,3)")
        .prints("the claim is false")
        .prints("(at k=3; d=(1,3))");
    assert_eq!(cells(&ran, "5"), ["5", "(1,2)", "best", "0.625000", "5/8"]);
    explain("conjecture-3-one-sided", "(1) (1,2)")
        .prints("(in its one case, d=(1))")
        .prints("len(d) == 2  →  false");
    explain("never-optimal-census", "(1,2) (1,3) (2,3)")
        .prints("(at d=(1,3))")
        .prints("cases, such as k=1)");
    explain("converges-to-half", "(1,3,5)").prints("pile=7; cycle=-+").prints("421/729");
}

#[test]
fn explain_says_how_far_a_die_is_behind_where_the_decimals_cannot() {
    let desk = Desk::new();
    desk.write("a.toml", "domain='dice'\nclaim='p(1000) == 1'\nobjects=['(1,2)']");
    let shown = desk.line("explain a.toml (1,2)(2,3)").exits(0).stdout;
    let row = shown
        .lines()
        .skip_while(|line| !line.starts_with("1000"))
        .find(|line| line.contains("behind"));
    let gap = row.unwrap().split_whitespace().skip_while(|&cell| cell != "by").nth(1).unwrap();
    let is_near =
        format!("abs(abs(p((1,2),1000) - p((2,3),1000)) / {gap} - 1) < 0.05 and {gap} < 1e-50");
    desk.run(&["eval", "(1,2)(2,3)", &is_near]).prints("true");
}

#[test]
fn a_huge_count_is_short_on_the_screen_and_whole_in_the_csv() {
    let desk = Desk::new();
    desk.write("a.toml", "domain='dice'\nclaim='true'\n[bounds]\nmax_face=6")
        .line("run a.toml")
        .prints("~9.22e18");
    assert_eq!(desk.rows("results/summary.csv")[0]["checked"], i64::MAX.to_string());
}

#[test]
fn explain_shows_a_row_with_its_options_and_columns() {
    let ran = explain("take-2-3-tame", "4,4,1").prints("(take=2,3): the claim is false");
    assert_eq!(cells(&ran, "[1,4,1]")[1..4], ["0", "1", "0^120"]);
    explain("open/every-take-is-tame", "4,4,1")
        .prints("(take=2,3): the claim is false")
        .prints("worst of its 63");
    explain("papers/behrens-appendix", "3,1,1").prints("phi(row)  →  ab").prints("given.phi  →  1");
}

#[test]
fn explain_tells_a_pass_a_skip_an_error_and_a_worse_mirror() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "domain='endnim'\nassume='boxes > 1'\nclaim='row[0] >= row[1]'\n[bounds]\nmax_boxes=5",
    );
    desk.line("explain a.toml 2,1")
        .exits(0)
        .prints("the claim is true")
        .prints("mirror [1,2], on which the claim is false");
    desk.line("explain a.toml 1").exits(0).prints("skipped");
    desk.line("explain a.toml 2").exits(2).prints("row[1]  →  error: there is no item 1");
}

#[test]
fn undecided_objects_are_counted_in_the_table_of_verdicts() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "domain='dice'\nclaim='converges'\nexpect='undecided'\nobjects=['(1,2)', '(1,3,5)']",
    );
    let ran = desk.line("run a.toml --set horizon=1").exits(0);
    assert_eq!(cells(&ran, "conjecture")[2..5], ["checked", "failed", "undecided"]);
    assert_eq!(cells(&ran, "a")[1..5], ["undecided", "2", "0", "1"]);
}

#[test]
fn run_and_report_hold_a_sweep_over_rules_to_its_worst_verdict() {
    for (expect, code) in [("refuted", 0), ("holds", 1)] {
        let desk = Desk::new();
        let sweep = "domain='endnim'\nclaim='tame(row)'\n[rules]\ntake={subsets_of=3}\n[bounds]\nmax_boxes=9";
        desk.write("a.toml", format!("expect='{expect}'\n{sweep}"));
        desk.line("run a.toml").exits(code).prints("holds 6, refuted 1");
        desk.line("report").exits(0);
        assert_eq!(desk.read("results/report.html").contains("expected: "), code == 1);
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Desk::new()
            .line(&format!("completions {shell}"))
            .exits(0)
            .prints("explain")
            .prints("time-limit");
    }
}
