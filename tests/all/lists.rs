//! Lists of objects whose letters depend on the rules.

use crate::common::Desk;

const GAME: &str = "[game]\npositions = 'words(marks, size)'\nsize = 'len(position)'\n\
    moves = '[position[1:]]'\nrules.marks = '.x'";
const NO_HEADER: &str = "{ path = 'list', columns = ['object'] }";

fn desk(objects: &str, list: &str, more: &str) -> Desk {
    let desk = Desk::new();
    let file = format!("objects = {objects}\nclaim = 'true'\n{more}\n{GAME}");
    desk.write("a.toml", file).write("list", list);
    desk
}

#[test]
fn a_mark_that_only_a_rule_makes_a_letter_is_no_comment() {
    for (more, flags) in [
        ("rules.marks = '.#'", ""),
        ("", "--set marks=.#"),
        ("rules.marks = { each = '[\".#\", \".#x\"]' }", ""),
    ] {
        let desk = desk(NO_HEADER, "# Three rows\n##\n..\n#.#\n", more);
        desk.line(&format!("run a.toml {flags}")).exits(0);
        assert!(desk.column("results/summary.csv", "objects").iter().all(|count| count == "3"));
    }
}

#[test]
fn rules_that_need_the_columns_still_decide_the_letters() {
    let objects = "{ path = 'list', columns = ['object', 'note'] }";
    let more = "define.n = 'given.note'\nrules.marks = { each = '[\".#\"]' }";
    let desk = desk(objects, "..,a\n#.,b\n", more);
    desk.line("run a.toml").exits(0);
    assert_eq!(desk.column("results/summary.csv", "objects"), ["2"]);
}

#[test]
fn what_is_an_object_under_some_rules_is_never_passed_over() {
    let some = "rules.marks = { each = '[\".x\", \".#\"]' }";
    desk(NO_HEADER, "..\n#.\n", some).line("run a.toml").exits(2).says("line 2");
    desk("'list'", "#.\nobject\n..\n", "rules.marks = '.#'").line("run a.toml").exits(2).says("#.");
    let two = "{ path = 'list', columns = ['object', 'note'] }";
    desk(two, ".|.\n", "rules.marks = '.|'")
        .line("run a.toml")
        .exits(2)
        .says("is a letter of this");
}
