//! `gainsay prove`, and what the other commands make of its proofs. Each method has its own tests.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Desk, Ran, shipped};

const TAME: &str = "domain = 'endnim'\nclaim = 'tame(row)'\nbounds.max_boxes = 8\n";
const PROOF: &str = "results/t/proof.json";
const MONA: &str = "results/t/proof.mona";
const RECHECKED: &str = "rechecked the proof for every size";

/// Nim on one heap, of which a move takes one or two.
fn take_two(claim: &str) -> String {
    format!(
        "claim = '{claim}'\nbounds.max_size = 9\n[game]\npositions = '[size]'\nsize = 'position'\n\
         moves = '[position - t for t in [1, 2] if t <= position]'\n"
    )
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn proved(file: &str) -> Desk {
    let desk = Desk::new();
    desk.write("t.toml", file).line("prove t.toml").exits(0).prints("proved");
    desk
}

fn is_shown_as_proved(desk: &Desk) -> bool {
    let is_proved = parsed(&desk.line("status --json").exits(0).stdout)[0]["proved"] == true;
    assert_eq!(desk.line("status").stdout.contains("proved for every size"), is_proved);
    desk.line("report").exits(0);
    let badge = r#"<span class="verdict" data-verdict="proved">"#;
    assert_eq!(desk.read("results/report.html").contains(badge), is_proved);
    is_proved
}

#[test]
fn a_proof_is_shown_and_rechecked_and_the_csvs_keep_their_verdict() {
    let desk = Desk::new();
    desk.write("t.toml", TAME).line("run t.toml").exits(0).says("`gainsay prove`");
    assert!(!is_shown_as_proved(&desk));
    let verdicts = parsed(&desk.line("prove t.toml --json").exits(0).stdout);
    let expected = json!([{"conjecture": "t", "rules": "", "verdict": "proved", "method": "tiles",
        "counterexample": null, "reason": null}]);
    assert_eq!(verdicts, expected);
    assert!(is_shown_as_proved(&desk));
    assert_eq!(parsed(&desk.line("status --all --json").stdout)[0]["proved"], true);
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["holds"]);
    desk.line("verify").exits(0).prints(RECHECKED);
}

#[test]
fn a_proof_follows_its_theorem_through_later_runs() {
    let desk = proved(TAME);
    let proof = desk.read(PROOF);
    let ran = desk.line("run t.toml --set max_boxes=9 --set max_height=4 --fresh").exits(0);
    assert!(!ran.prints("proved for every size").stderr.contains("gainsay prove"));
    for (file, flags) in [
        (TAME.replace("tame(row)", "boxes < 9"), ""),
        (format!("{TAME}assume = 'stacks > 1'"), ""),
        (format!("{TAME}objects = ['[1,2]']"), ""),
        (TAME.into(), "--set take=1,2"),
        (TAME.into(), "--set max_stacks=3"),
    ] {
        desk.write("t.toml", &file).line(&format!("run t.toml {flags}")).exits(0);
        assert!(!desk.path(PROOF).exists(), "{file} {flags}");
        // Nor is it believed if somebody puts it there.
        assert!(!is_shown_as_proved(desk.write(PROOF, &proof)), "{file} {flags}");
        desk.line("verify").exits(1).prints("proof.json is about another claim");
    }
    desk.write("t.toml", TAME.replace("(row)", "( row )")).line("run t.toml").exits(0);
    assert_eq!(desk.read(PROOF), proof);

    fs::remove_dir_all(desk.path("results/.progress")).unwrap();
    desk.line("run t.toml").exits(0);
    assert_eq!(desk.read(PROOF), proof);
}

#[test]
fn a_proof_is_bound_to_the_defines_and_the_game() {
    let file = take_two("nim_value(position) == position % m") + "[define]\nm = '3'\n";
    let desk = proved(&file);
    for other in [file.replace("'3'", "'3 + position // 10'"), file.replace("2]", "2, 12]")] {
        desk.write("t.toml", other).line("run t.toml").exits(0);
        assert!(!is_shown_as_proved(&desk));
        assert_eq!(desk.files("results/t").iter().find(|name| name.starts_with("proof")), None);
    }
    desk.write("t.toml", &file).line("run t.toml").exits(0);
    assert!(is_shown_as_proved(&desk) && desk.path(MONA).exists());
}

#[test]
fn each_ruleset_has_its_own_answer_and_a_counterexample_may_lie_past_the_bounds() {
    let desk = Desk::new();
    let file = format!("{TAME}rules.take = [[1, 2], [2, 3]]\n");
    let verdicts = parsed(&desk.write("t.toml", &file).line("prove t.toml --json").exits(1).stdout);
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["proved", "refuted"]);
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["holds", "holds"]);
    assert!(desk.path("results/t/take=1,2/proof.json").exists());
    assert!(!desk.path("results/t/take=2,3/proof.json").exists());

    desk.write("t.toml", file + "expect = 'refuted'");
    desk.line("prove t.toml --set max_boxes=9").exits(0).prints("by [4,4,1]");
    desk.write("t.toml", take_two("nim_value(position) == position % 3 and position != 500"));
    desk.line("prove t.toml").exits(1).prints("refuted").prints("by 500");
}

#[test]
fn what_a_sweep_leaves_in_doubt_or_no_method_reads_is_unproved_with_the_reason() {
    let dice = "domain = 'dice'\nclaim = 'p(1) >= 0'\nbounds.max_face = 2";
    for (file, flags, reason) in [
        (format!("{TAME}objects = ['[1,2]']"), "", "names its objects"),
        (format!("{TAME}tally.third = 'normal(row)[2]'"), "", "the sweep met an error"),
        (format!("{TAME}assume = 'boxes > 8'"), "", "meets the assumptions"),
        (TAME.into(), "--set max_boxes=60 --time-limit 300ms --threads 1", "did not end"),
        (dice.into(), "", "no method"),
    ] {
        let desk = Desk::new();
        let ran = desk.write("t.toml", file).line(&format!("prove t.toml {flags}"));
        ran.exits(1).prints("unproved").prints(reason);
        assert!(!desk.path(PROOF).exists());
    }
    let ran = Desk::new().write("t.toml", dice).line("run t.toml").exits(0);
    assert!(!ran.stderr.contains("prove"));
}

#[test]
fn a_changed_envelope_is_caught() {
    let desk = proved(TAME);
    let text = desk.read(PROOF);
    for (place, value, complaint) in [
        ("/format", json!(2), "needs a newer gainsay"),
        ("/format", json!(0), "damaged"),
        ("/method", json!("faith"), "faith"),
        ("/certificate", json!(null), "proof.json: "),
        ("/theorem/claim", json!("true"), "another claim"),
        ("/theorem/game", json!("heap"), "another claim"),
        ("/theorem/rules", json!({"take": "2,3"}), "another claim"),
        ("/theorem/bounds", json!({"max_stacks": 2}), "another claim"),
    ] {
        let mut proof = parsed(&text);
        *proof.pointer_mut(place).unwrap() = value;
        desk.write(PROOF, proof.to_string()).line("verify").exits(1).prints(complaint);
    }
    desk.write(PROOF, &text[..text.len() / 2]).line("verify").exits(1).prints("damaged");
    assert!(!is_shown_as_proved(&desk));
    desk.write(PROOF, &text).write(MONA, "true;").line("verify").exits(1).prints("proof.mona");

    // A true certificate, in the envelope of a claim that is false just past the bounds.
    desk.line("run t.toml --set take=2,3").exits(0);
    let mut proof = parsed(&text);
    proof["theorem"]["rules"] = json!({"take": "2,3"});
    desk.write(PROOF, proof.to_string()).line("verify").exits(1).prints("proof.json: ");
}

#[test]
fn the_step_for_mona_is_held_to_the_proof_even_without_mona() {
    let desk = proved(&take_two("nim_value(position) == position % 3"));
    let verify = || Ran::from(desk.command(&["verify"]).env("PATH", "").output().unwrap());
    assert!(!verify().exits(0).prints("mona is not installed").stdout.contains(RECHECKED));
    desk.write(MONA, "true;");
    verify().exits(1).prints("proof.mona is not the step");
    fs::remove_file(desk.path(MONA)).unwrap();
    verify().exits(1).prints("proof.mona is missing");
}

#[test]
#[cfg(unix)]
fn a_step_that_mona_does_not_find_valid_is_a_mismatch() {
    let desk = proved(&take_two("nim_value(position) == position % 3"));
    // It ends well, and says something else.
    std::os::unix::fs::symlink("/bin/echo", desk.path("mona")).unwrap();
    let ran = Ran::from(desk.command(&["verify"]).env("PATH", desk.path("")).output().unwrap());
    ran.exits(1).prints("MONA does not find it valid");
}

#[test]
#[ignore = "needs mona"]
fn mona_finds_the_stored_steps_valid() {
    let ran = Desk::new().run(&["verify", &shipped("tests/fixtures/proofs-1")]).exits(0);
    assert_eq!(ran.stdout.matches(RECHECKED).count(), 3);
}

#[test]
fn the_proofs_of_format_1_stay_good() {
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/proofs-1"), "results").line("verify --recount 50").exits(0);
    let sweeps = parsed(&desk.line("status --json").stdout);
    let methods: Vec<_> = sweeps.as_array().unwrap().iter().map(|each| &each["method"]).collect();
    assert_eq!(methods, ["induction", "periods", "tiles"]);
}
