//! Where there is no whole answer, gainsay says what it does know.

use std::process::Stdio;

use crate::common::{Desk, Ran};

fn vacuous(file: &str) -> Ran {
    Desk::new().write("a.toml", format!("claim = 'false'\n{file}")).line("run a.toml").exits(1)
}

#[test]
fn a_vacuous_verdict_names_the_first_assumption_that_leaves_nothing() {
    let rows = |assume: &str| {
        vacuous(&format!("domain = 'endnim'\nassume = {assume}\nbounds.max_boxes = 10"))
    };
    rows("['stacks >= 2', 'boxes > 40', 'row[0] > 1']")
        .says("none meets `boxes > 40` together with those before it");
    rows("['boxes > 40', 'stacks >= 2']").says("none meets `boxes > 40`\n");
    rows("['boxes < 3', 'stacks > 5']").says("none meets `stacks > 5` together");
    rows("'(boxes + 1) * 2 < 9 and (stacks > 5 or boxes > 7) and tame(row)'")
        .says("stacks > 5 or boxes > 7");
    rows("['row[0] < row[-1]', 'stacks == 1', 'boxes > 1']")
        .says("none meets `stacks == 1` together");
}

#[test]
fn so_it_does_for_listed_objects_defines_and_rulesets() {
    vacuous(
        "domain = 'dice'\nobjects = ['{(1,2)}', '{(1,3)}']\nassume = ['big(2)', 'big(3)', 'converges']\n\
         [define]\n'big(n)' = 'largest_face > n'",
    )
    .says("none meets `big(3)` together");
    vacuous(
        "domain = 'endnim'\nassume = ['boxes > 1', 'boxes > 9 + len(take)', 'stacks > 1']\n\
         rules.take = { subsets_of = 3 }\nbounds.max_boxes = 6",
    )
    .says("a (take=1): vacuous")
    .says("none meets `boxes > 9 + len(take)` together");
    vacuous("domain = 'heap'\nobjects = []").says("it has no objects to try");
}

#[test]
#[ignore = "searches to the limit three times"]
fn show_and_explain_give_the_nim_values_of_a_heap_whose_genus_is_past_the_limit() {
    let desk = Desk::new();
    let left_out =
        "misere_value, genus, tame, phi, pattern, as this is past the limit of 10,000,000 states";
    let shown = desk
        .line("show [100] --set code=0.77")
        .exits(0)
        .prints("nim_value       1\n")
        .prints(left_out);
    assert!(shown.stdout.contains("* normal") && !shown.stdout.contains("misère"));
    desk.line("show [100] --set code=0.77 --csv")
        .exits(0)
        .prints("\n[100],1,,,,,,position,,\n")
        .prints("\n\"[49,49]\",0,,,,,,option,true,\n")
        .says(left_out);
    desk.write("k.toml", "domain = 'heap'\nclaim = 'nim_value(heaps) < 9'\nrules.code = '0.77'\nbounds.max_heap = 100");
    desk.line("explain k.toml [100]").exits(0).prints("[49,49]").prints(left_out);
}

#[test]
fn an_unknown_names_the_horizon() {
    let (desk, set) = (Desk::new(), "{(1,4),(2,5),(4,5)}");
    desk.write("a.toml", format!("domain = 'dice'\nclaim = 'converges'\nobjects = ['{set}']"));
    let advice = "within horizon=70; a higher --set horizon=N";
    desk.line("run a.toml --set horizon=70").exits(1).says(advice);
    desk.line("report").exits(0);
    assert!(desk.read("results/report.html").contains(advice));
    for file in ["", "--file a.toml"] {
        let ran = desk.line(&format!("eval {set} converges --set horizon=70 {file}"));
        assert_eq!(ran.exits(0).says(advice).stdout, "unknown\n");
    }
    assert_eq!(desk.line("eval {(1,2),(2,3)} converges").exits(0).stderr, "");
}

#[test]
fn only_a_file_with_expect_is_said_to_expect() {
    let run = |expect: &str| {
        let file = format!("domain = 'heap'\nclaim = 'false'\nbounds.max_heap = 2\n{expect}");
        Desk::new().write("a.toml", file).line("run a.toml").exits(1)
    };
    assert!(!run("").says("add expect = \"refuted\"").stderr.contains("expects"));
    run("expect = 'holds'").says("but the file expects \"holds\"");
    run("expect = 'undecided'").says("but the file expects \"undecided\"");
}

#[test]
fn a_reader_that_has_gone_away_is_no_error() {
    let desk = Desk::new();
    desk.write("a.toml", "domain = 'heap'\nclaim = 'true'\nbounds.max_heap = 3")
        .line("run a.toml")
        .exits(0);
    for command in ["report", "verify", "quotient nim --max 4", "quotient nim --max 4 --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk
            .command(&command.split(' ').collect::<Vec<_>>())
            .stdout(Stdio::from(writer))
            .output();
        assert_eq!(Ran::from(output.unwrap()).exits(0).stderr, "", "{command}");
    }
}
