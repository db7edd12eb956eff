//! `gainsay verify` accepts true results, and names what was tampered with.

use crate::common::{Desk, Ran};

const ROWS: &str = "domain = 'endnim'\nclaim = 'tame(row)'\nexpect = 'refuted'\nrules.take = [2, 3]\n\
                    bounds.max_boxes = 16\nrecord.genus = 'genus(row)'\ntally.phi = 'phi(row)'";
/// Between them these sets need every rule of convergence.
const DICE: &str = "domain = 'dice'\nclaim = 'converges'\nexpect = 'refuted'\n\
                    bounds = { max_face = 5, max_sides = 2, max_dice = 3, horizon = 60 }";
const PROOFS: &str = "domain = 'dice'\nclaim = 'all(never_strictly_best(d) for d in dice[1:2])'\nexpect = 'refuted'\n\
                      objects = ['{(1,2),(1,3),(2,3)}', '{(1,2),(1,3),(3,5)}', '{(1,2),(2,3)}']";

fn swept(text: &str) -> Desk {
    let desk = Desk::new();
    desk.write("c.toml", text).line("run c.toml").exits(0);
    desk.line("verify").exits(0).prints("c: agrees");
    desk
}

/// Replaces some text in a file of the results, sees `verify` object, and puts the text back.
#[track_caller]
fn assert_caught(desk: &Desk, file: &str, (from, to): (&str, &str), named: &str) {
    let path = format!("results/{file}");
    let original = desk.read(&path);
    assert!(original.contains(from), "{file} has no {from}");
    desk.write(&path, original.replacen(from, to, 1))
        .line("verify --recount 700")
        .exits(1)
        .prints(named);
    desk.write(&path, original);
}

#[test]
fn a_forged_changed_or_dropped_row_is_named() {
    let (desk, file) = (swept(ROWS), "c/counterexamples.csv");
    assert_caught(
        &desk,
        file,
        ("[4,4,1]", "[4,3,2]"),
        "line 2: [4,3,2]: by the plain solver it is passed",
    );
    assert_caught(&desk, file, ("1^20", "1^31"), "its genus is `1^20`, not `1^31`");
    assert_caught(
        &desk,
        file,
        ("\"[4,4,1]\",9,,1^20\n", ""),
        "size 9 has 1 to list, but 0 are listed",
    );
    assert_caught(&desk, file, ("[4,4,1]", "[4,4,x]"), "[4,4,x]");
    let last = desk.read("results/c/counterexamples.csv").lines().last().unwrap().to_string();
    assert_caught(&desk, file, (&last, "\"[16]\",16,,1^20"), "[16]");
}

#[test]
fn a_changed_count_is_named_and_what_was_not_rechecked_is_said() {
    let desk = swept(ROWS);
    desk.line("verify").prints("not rechecked: the counts of sizes 14 to 16");
    assert_caught(
        &desk,
        "c/statistics.csv",
        ("\n5,10,10,10,0,0", "\n5,11,11,11,0,0"),
        "size 5 has 10 objects",
    );
    assert_caught(
        &desk,
        "c/statistics.csv",
        ("\n16,16512,", "\n16,16513,"),
        "its totals are not those of statistics.csv",
    );
    assert_caught(&desk, "c/tally.csv", ("phi,1,1,1", "phi,1,a,1"), "at size 1, `phi` is");
    assert_caught(&desk, "summary.csv", ("refuted", "holds"), "summary.csv line 2");
    assert_caught(
        &desk,
        "c/run.json",
        ("\"verdict\": \"refuted\"", "\"verdict\": \"holds\""),
        "the verdict refuted, not holds",
    );
}

#[test]
fn a_damaged_certificate_of_convergence_or_divergence_is_named() {
    let (desk, file) = (swept(DICE), "c/certificates.jsonl");
    let damages = [
        ("\"cycle\":\"-+\"", "\"cycle\":\"-++\""),
        ("\"kind\":\"signs_die\"", "\"kind\":\"zero_window\",\"pile\":3"),
        (
            "\"kind\":\"shrinking_window\",\"earlier\":",
            "\"kind\":\"shrinking_window\",\"earlier\":9",
        ),
        ("\"play\":\"normal\"", "\"play\":\"misere\""),
        ("{\"format\"", "\"format\""),
    ];
    damages
        .into_iter()
        .for_each(|damage| assert_caught(&desk, file, damage, "certificates.jsonl line"));
}

#[test]
#[ignore = "needs z3"]
fn a_damaged_or_missing_proof_for_all_piles_is_named() {
    let (desk, file) = (swept(PROOFS), "c/certificates.jsonl");
    assert_caught(&desk, file, ("\"depth\":3", "\"depth\":1"), "certificates.jsonl line");
    assert_caught(
        &desk,
        file,
        (
            "\"strictly_best\",\"die\":\"(2,3)\",\"pile\":2",
            "\"strictly_best\",\"die\":\"(2,3)\",\"pile\":1",
        ),
        "line 1",
    );
    let induction = desk
        .read("results/c/certificates.jsonl")
        .lines()
        .find(|line| line.contains("induction"))
        .unwrap()
        .to_string();
    assert_caught(&desk, file, (&format!("{induction}\n"), ""), "1 undecided");
    let solver_files: Vec<_> =
        desk.files("results/c").into_iter().filter(|name| name.ends_with(".smt2")).collect();
    assert_eq!(solver_files.len(), 2);
    for name in solver_files {
        assert_caught(
            &desk,
            &format!("c/{name}"),
            ("(check-sat)", "(assert false)\n(check-sat)"),
            &name,
        );
    }
}

#[test]
#[ignore = "waits for a time limit"]
fn a_recount_gives_up_within_an_object_that_would_take_minutes() {
    let (desk, set) = (Desk::new(), "{(1,2),(2,3),(1,2,7)}");
    let cases = [
        ("far", set, "p(25000) > 0"),
        ("roll", set, "q((1, 2), 25000) > 0"),
        ("best", set, "len(best(25000)) > 0"),
        ("piles", set, "all(len(best(k)) > 0 for k in piles)"),
        ("signs", "{(2,5),(4,7)}", "converges or horizon > 0"),
    ];
    for (name, set, claim) in cases {
        let text = format!(
            "domain = 'dice'\nclaim = '{claim}'\nobjects = ['{set}']\nbounds.horizon = 25000"
        );
        desk.write(format!("slow/{name}.toml"), text);
    }
    desk.line("run slow").exits(0);
    cases.iter().fold(desk.line("verify --recount 1 --threads 5").exits(0), |verified, (name, ..)| {
        verified.prints(&format!(
            "{name}: agrees; rechecked 0 listed rows, 0 certificates, and the counts of 0 objects through size 6\n  \
             not rechecked: the counts of size 7 (beyond that they add up), as they take longer than --recount allows"
        ))
    });
}

#[test]
fn nim_values_of_large_heaps_are_rechecked_without_their_game_trees() {
    let kayles = "domain = 'heap'\nclaim = 'nim_value([heap]) == nim_value([heap - 12])'\nexpect = 'refuted'\n\
                  rules.code = '0.77'\nbounds = { min_heap = 12, max_heap = 100 }";
    let officers = "domain = 'heap'\nclaim = 'nim_value(heaps) < 200'\nrules.code = '0.6'\nbounds.max_heap = 1000";
    let desk = swept(kayles);
    desk.line("verify").prints("the counts of 89 objects through size 100\n");
    assert_caught(&desk, "c/counterexamples.csv", ("[82]", "[83]"), "[83]");
    swept(officers).line("verify").prints("the counts of 1,000 objects through size 1000\n");
}

/// Results whose one listed row takes the plain solver minutes.
fn slow_to_recheck() -> Desk {
    let desk = Desk::new();
    let text = "domain = 'dice'\nclaim = 'p(25000) < 0'\nexpect = 'refuted'\nobjects = ['{(1,2),(2,3),(1,2,7)}']";
    desk.write("c.toml", text).line("run c.toml").exits(0);
    desk
}

#[test]
fn at_the_time_limit_it_says_what_is_left_and_still_names_a_mismatch() {
    let desk = slow_to_recheck();
    desk.line("verify --time-limit 1s")
        .exits(3)
        .prints("c: incomplete")
        .prints("not rechecked: 1 of the listed rows, and the counts, as verify was stopped")
        .says("stopped at the time limit");
    desk.write(
        "results/c/statistics.csv",
        desk.read("results/c/statistics.csv").replace("7,1,1,0", "7,1,1,1"),
    );
    desk.line("verify --time-limit 1s").exits(1).prints("the counts of size 7 do not add up");
}

#[test]
#[cfg(unix)]
fn it_shows_progress_and_stops_on_ctrl_c() {
    use std::io::BufRead;

    let desk = slow_to_recheck();
    let mut verify = desk.command(&["verify"]).spawn().unwrap();
    let mut messages = std::io::BufReader::new(verify.stderr.take().unwrap()).lines();
    let first = messages.next().unwrap().unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", verify.id())])
        .status()
        .unwrap();
    Ran::from(verify.wait_with_output().unwrap()).exits(3).prints("c: incomplete");
    assert!(first.starts_with("still rechecking c; so far 0 listed rows"), "{first}");
}
