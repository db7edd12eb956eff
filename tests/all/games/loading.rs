//! Finding, reading and storing a game's file.

use std::fs;

use crate::common::{Desk, shipped};

const HEAP: &str = "[game]\npositions = '[size]'\nsize = 'position'\n";
const SUBTRACTION: &str = "moves = 'lower(position)'\n\
    define.'lower(h)' = '[h - n for n in amounts if n <= h]'\n\
    rules.amounts = [1, 2]\n";
const NO_ZERO: &str =
    "claim = 'nim_value(position) > 0'\nexpect = 'refuted'\nbounds.max_size = 9\n";

/// A conjecture in a folder, about a game beside it.
fn subtraction(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("work/take.toml", format!("{HEAP}{SUBTRACTION}"));
    desk.write("work/zero.toml", format!("domain = 'take.toml'\n{NO_ZERO}{more}"));
    desk
}

fn smallest(desk: &Desk) -> Vec<String> {
    desk.column("results/summary.csv", "smallest_counterexample")
}

#[test]
fn a_game_is_found_beside_its_conjecture_or_in_it_and_is_not_run_itself() {
    let desk = subtraction("expect_smallest = 3");
    desk.write("work/inline.toml", format!("{NO_ZERO}{HEAP}{SUBTRACTION}"));
    desk.line("run work").exits(0);
    assert_eq!(desk.column("results/summary.csv", "domain"), ["inline", "take"]);
    assert_eq!(smallest(&desk), ["3", "3"]);
    desk.line("run work/take.toml").exits(2).says("this game has no `claim`");
}

#[test]
fn a_claim_under_the_game_is_not_passed_over() {
    let desk = subtraction("");
    desk.write("work/slip.toml", format!("{HEAP}moves = '[]'\nclaim = 'true'"));
    desk.line("run work").exits(2).says("move `claim` above the first [table]");
}

#[test]
fn parameters_are_set_and_swept() {
    let desk = subtraction("rules.amounts = { each = '[range(1, n) for n in (2, 3, 5)]' }");
    desk.line("run work").exits(0);
    assert_eq!(smallest(&desk), ["2", "3", "5"]);
    desk.line("verify").exits(0);
    desk.line("run work --set amounts=1,2,3").exits(0);
    assert_eq!(smallest(&desk), ["4"]);
    desk.line("run work --set amount=1").exits(2).says("did you mean `amounts`?");
    desk.line("eval --domain work/take.toml 5 lower(7) --set amounts=[]").exits(0).prints("[]");
    desk.line("quotient work/take.toml --max 6 --set amounts=1").exits(0).prints("amounts=1");
}

#[test]
fn every_ruleset_has_one_folder_of_its_own() {
    let desk = Desk::new();
    let rules = "rules.tag = ['a', '../b']\nbounds.max_size = 1\n";
    desk.write("tags.toml", format!("claim = 'true'\n{rules}{HEAP}moves = '[]'\nrules.tag = 'a'"));
    let plays = "rules.play = ['normal', 'misere']\nobjects = ['{(1,2)}']";
    desk.write("plays.toml", format!("domain = 'dice'\nclaim = 'true'\n{plays}"));
    desk.line("run .").exits(0);
    let files = desk.files("results");
    let folders: Vec<_> = files.iter().filter_map(|file| file.strip_suffix("/run.json")).collect();
    assert_eq!(
        folders,
        ["plays/play=misere", "plays/play=normal", "tags/tag=..%2Fb", "tags/tag=a"]
    );
    desk.line("verify").exits(0);
}

#[test]
fn an_edited_game_does_not_resume_but_a_reworded_or_renamed_one_does() {
    let desk = subtraction("");
    desk.line("run work").exits(0);
    desk.write("work/same.toml", format!("# Subtraction\n{HEAP}{SUBTRACTION}"));
    desk.write("work/zero.toml", format!("domain = 'same.toml'\n{NO_ZERO}"));
    desk.line("run work").exits(0).says("resuming");
    for (old, new, first) in [("[1, 2]", "[1, 2, 3]", "4"), ("n <= h", "n < h", "1")] {
        desk.write("work/same.toml", format!("{HEAP}{}", SUBTRACTION.replace(old, new)));
        assert!(!desk.line("run work").exits(0).stderr.contains("resuming"));
        assert_eq!(smallest(&desk), [first]);
    }
}

#[test]
fn results_need_no_file_and_shards_of_two_games_do_not_merge() {
    let desk = subtraction("");
    desk.line("run work --shard 0/2 --out a").exits(0);
    desk.line("run work --shard 1/2 --out b").exits(0);
    desk.write("work/take.toml", format!("{HEAP}moves = '[]'"));
    desk.line("run work --shard 1/2 --out other").exits(0);
    fs::remove_dir_all(desk.path("work")).unwrap();
    desk.line("merge a other --out results").exits(2).says("the text of the game");
    desk.line("merge a b --out results").exits(0);
    assert_eq!(desk.column("results/zero/counterexamples.csv", "object"), ["3", "6", "9"]);
    desk.line("verify").exits(0);
    desk.line("report").exits(0);
    assert!(desk.read("results/report.html").contains("moves = lower(position)"));
}

#[test]
fn positions_are_listed_and_generated() {
    let desk = Desk::new();
    desk.write("rows.csv", "object\nRL\n L \n\"\"\"\"\"\"\n");
    for objects in ["['RL', '\"L\"', '']", "'rows.csv'", "{ each = '[\"RL\", \"L\", \"\"]' }"] {
        let claim = "claim = 'false'\nexpect = 'refuted'";
        desk.write("a.toml", format!("domain = 'toppling'\nobjects = {objects}\n{claim}"));
        desk.line("run a.toml").exits(0);
        assert_eq!(desk.column("results/a/counterexamples.csv", "object"), ["\"\"", "L", "RL"]);
        desk.line("verify").exits(0);
    }
}

#[test]
fn a_position_of_another_type_is_refused() {
    let desk = Desk::new();
    desk.run(&["eval", "--domain", "wythoff", "(3, 4,)", "position"]).exits(0).prints("[3,4]");
    for (position, cause) in [
        ("[1,000]", "starts with a zero"),
        ("[[1,2]]", "a position is a sequence of numbers"),
        ("[1,2", "is missing at the end"),
        ("[1,-5]", "a size is from 0"),
    ] {
        desk.run(&["eval", "--domain", "wythoff", position, "size"]).exits(2).says(cause);
    }
}

#[test]
fn the_words_of_impartial_games_need_the_rule() {
    let desk = Desk::new();
    desk.write("a.toml", "domain = 'toppling'\nclaim = 'tame(position)'\nbounds.max_size = 2");
    desk.line("run a.toml").exits(2).says("`tame` has no meaning here").says("a.toml:2");
    desk.line("run a.toml --set impartial=true").exits(0);
    desk.line("eval --domain toppling LR options(position)").exits(2).says("impartial = true");
}

#[test]
fn a_mistake_points_into_the_file_of_the_game() {
    let desk = subtraction("");
    for (lines, cause, place) in [
        ("moves = '[\"a\"]'", "a sequence of numbers for a position such as 1", "4:9"),
        ("moves = '[[1, 2]]'", "add splits = true", "4:9"),
        ("moves = 'position - 1'", "put even one in [ ]", "4:9"),
        ("moves = '[1]'\nsplits = true", "each option is a sequence", "4:9"),
        ("move = '[]'", "did you mean `moves`?", "4:1"),
        ("left = '[]'", "the game has no `right`", "1:2"),
        ("moves = '[]'\nleft = '[]'", "but not both", "4:9"),
        ("moves = '[]'\npicture = 'mace'", "did you mean `maze`?", "5:11"),
        ("moves = '[]'\nrules.k = 1\ndefine.f = 'k + kk'", "unknown name `kk`", "6:17"),
        ("moves = '[]'\nrules.size = 1", "already has a meaning", "5:7"),
        ("moves = '[]'\nrules.k = [[1]]", "a parameter is a number", "5:11"),
        ("moves = '[]'\n[rules]\nk = 1", "write [game.rules]", "5:2"),
    ] {
        desk.write("work/take.toml", format!("{HEAP}{lines}"));
        desk.line("run work").exits(2).says(cause).says(&format!("work/take.toml:{place}"));
    }
    for (positions, size, cause) in [
        ("[position]", "1", "no `position`"),
        ("\"abc\"", "1", "must list positions"),
        ("range(0)", "1", "empty at every size"),
        ("[1 / 0]", "1", "at size 1: division by zero"),
        ("[size]", "size", "cannot use `size`"),
        ("[size]", "position * k", "cannot use a parameter"),
    ] {
        let game = format!("positions = '{positions}'\nsize = '{size}'\nmoves = '[]'\nrules.k = 1");
        desk.write("work/take.toml", format!("[game]\n{game}"));
        desk.line("run work").exits(2).says(cause).says("work/take.toml:");
    }
}

#[test]
fn a_mistake_in_the_conjecture_keeps_its_place_after_the_defines_of_the_game() {
    subtraction("tally.t = 'lower(3) + nope'").line("run work").exits(2).says("zero.toml:5:23");
    subtraction("define.amounts = '[1]'").line("run work").exits(2).says("already defines");
    let recurrence = "recurrence.'f(n)' = 'sum(f(m) for m in lower(n)) + 1'";
    subtraction(recurrence).line("eval --file work/zero.toml 3 f(3)").exits(0).prints("7");
}

#[test]
fn starters_and_the_games_from_init_work_as_they_are() {
    let desk = Desk::new();
    desk.line("new game games/mine").exits(0);
    desk.line("table games/mine.toml outcome(position) --set max_size=5").exits(0).prints("5,5,P");
    desk.line("words games/mine.toml").exits(0).prints("power");
    desk.line("new games/mine.toml ideas/first").exits(0);
    desk.line("new maze ideas/second").exits(0);
    desk.line("run ideas").exits(0);
    desk.line("init new").exits(0);
    assert_eq!(desk.files("new/games"), desk.files(shipped("games")));
    desk.line("eval --domain new/games/wythoff.toml [3,5] outcome(position)").exits(0).prints("P");
}

#[test]
fn a_position_stays_text_in_a_spreadsheet_and_reads_back() {
    let desk = Desk::new();
    let game = "[game]\npositions = 'words(\"+=\", size)'\nsize = 'len(position)'\nmoves = '[]'";
    desk.write("signs.toml", format!("{NO_ZERO}{game}")).line("run signs.toml --keep 2").exits(0);
    assert_eq!(smallest(&desk), ["'+"]);
    assert_eq!(desk.column("results/signs/counterexamples.csv", "object"), ["'+", "'="]);
    let again = "domain = 'signs.toml'\nobjects = 'results/signs/counterexamples.csv'";
    desk.write("again.toml", format!("{again}\nclaim = 'size == 1'"));
    desk.line("run again.toml").exits(0);
    desk.line("verify").exits(0).prints("rechecked 2 listed rows");
    desk.line("table toppling value(position) --set max_size=1").exits(0).prints("R,1,-1\n");
}
