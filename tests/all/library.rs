//! The library as a program outside sees it.

use std::time::Duration;

use gainsay::{Cancel, Conjecture, Event, Findings, Runner, Verdict, evaluate};

/// One stack is a win for the first player, and so are two stacks unless they are equal.
const FIRST_PLAYER_WINS: &str = "domain = 'endnim'\nclaim = 'nim_value(row) > 0'\n\
    bounds = { max_boxes = 6, max_stacks = 2 }";
const ENDLESS: &str = "domain = 'endnim'\nclaim = 'nim_value(row) >= 0'\nbounds.max_boxes = 60";

fn run(runner: Runner, text: &str, settings: &[&str]) -> Vec<Findings> {
    runner.run(&Conjecture::parse(text, settings).unwrap(), |_| {}).unwrap()
}

fn listed(findings: &Findings) -> Vec<&str> {
    findings.counterexamples().collect()
}

#[test]
fn a_run_counts_every_object_and_lists_the_smallest_counterexamples() {
    let findings = &run(Runner::new().keep(2), FIRST_PLAYER_WINS, &[])[0];
    assert_eq!(findings.verdict(), Verdict::Refuted);
    assert!(findings.is_finished());
    let counts = [findings.objects(), findings.passed(), findings.failed(), findings.undecided()];
    assert_eq!(counts, [15, 12, 3, 0]);
    assert_eq!(listed(findings), ["[1,1]", "[2,2]"]);
}

#[test]
fn keeping_none_still_names_the_smallest_and_first_ends_at_its_size() {
    let findings = &run(Runner::new().keep(0).first(true), FIRST_PLAYER_WINS, &[])[0];
    assert_eq!(findings.smallest_counterexample(), Some("[1,1]"));
    assert_eq!((findings.failed(), listed(findings).len()), (1, 0));
}

#[test]
fn a_file_is_loaded_with_its_settings_and_nothing_is_written_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wins.toml");
    std::fs::write(&path, FIRST_PLAYER_WINS).unwrap();
    let conjecture = Conjecture::load(&path, &["max_stacks=1"]).unwrap();
    let findings = &Runner::new().run(&conjecture, |_| {}).unwrap()[0];
    assert_eq!((findings.verdict(), findings.passed()), (Verdict::Holds, 6));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn more_rulesets_than_are_worked_on_at_once_each_have_their_findings() {
    let text = "domain = 'endnim'\nclaim = 'nim_value(row) > 0'\n\
        rules.take = { subsets_of = 7 }\nbounds.max_boxes = 1";
    let all = run(Runner::new(), text, &[]);
    assert_eq!(all.len(), 127);
    for findings in all {
        let can_move = findings.rules().starts_with("take=1");
        assert_eq!(findings.verdict(), if can_move { Verdict::Holds } else { Verdict::Refuted });
    }
}

#[test]
fn events_tell_of_one_counterexample_and_end_with_every_object_counted() {
    let conjecture = Conjecture::parse(FIRST_PLAYER_WINS, &[]).unwrap();
    let mut found = Vec::new();
    let mut last = None;
    let note = |event: Event| match event {
        Event::Counterexample { sweep, object, .. } => found.push((sweep, object.to_string())),
        Event::Progress(progress) => last = Some((progress.objects(), progress.time_left())),
        _ => {}
    };
    Runner::new().threads(1).run(&conjecture, note).unwrap();
    assert_eq!(found, [(0, "[1,1]".into())]);
    assert_eq!(last, Some((15, Some(Duration::ZERO))));
}

#[test]
fn a_cancelled_run_gives_what_it_has_found_and_never_says_that_the_claim_holds() {
    let cancel = Cancel::new();
    let mut seen = 0;
    let cancel_once_begun = |event: Event| {
        if let Event::Progress(progress) = event
            && progress.objects() > 0
        {
            seen = progress.objects();
            cancel.cancel();
        }
    };
    let runner = Runner::new().threads(1).cancelled_by(&cancel);
    let all = runner.run(&Conjecture::parse(ENDLESS, &[]).unwrap(), cancel_once_begun).unwrap();
    assert_eq!((all[0].verdict(), all[0].is_finished()), (Verdict::Incomplete, false));
    assert!(seen > 0 && all[0].passed() >= seen);
}

#[test]
fn a_time_limit_stops_a_run() {
    let cancel = Cancel::after(Duration::from_millis(50));
    let all = run(Runner::new().threads(1).cancelled_by(&cancel), ENDLESS, &[]);
    assert_eq!(all[0].verdict(), Verdict::Incomplete);
}

#[test]
fn a_claim_that_cannot_be_evaluated_names_the_object() {
    let text = "domain = 'endnim'\nclaim = '1 / (boxes - 3) != 0'\nbounds.max_boxes = 5";
    let findings = &run(Runner::new(), text, &[])[0];
    assert_eq!(findings.verdict(), Verdict::Error);
    assert!(findings.error().unwrap().starts_with("on ["), "{:?}", findings.error());
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    let refusal = |text, setting| Conjecture::parse(text, &[setting]).unwrap_err().to_string();
    assert!(refusal("domain = 'endnim'\nclaim = 'boxs > 0'", "max_boxes=3").contains("`boxs`"));
    assert!(refusal(ENDLESS, "max_boxes").contains("KEY=VALUE"));
    assert!(refusal(ENDLESS, "max_face=3").contains("`max_face` is not a key of endnim"));
    assert!(Conjecture::load("absent.toml", &[]).unwrap_err().to_string().contains("absent.toml"));
    let conjecture = Conjecture::parse(ENDLESS, &[]).unwrap();
    for runner in [Runner::new().threads(0), Runner::new().keep(usize::MAX)] {
        assert!(runner.run(&conjecture, |_| {}).is_err());
    }
}

#[test]
fn an_expression_is_evaluated_under_the_settings() {
    let value = |settings| evaluate("endnim", "[5]", "nim_value(row)", settings);
    assert_eq!(value(&[]).unwrap(), "5");
    assert_eq!(value(&["take=1,2"]).unwrap(), "2");
    assert!(value(&["max_face=3"]).unwrap_err().to_string().contains("does not apply"));
}
