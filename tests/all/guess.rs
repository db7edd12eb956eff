//! `gainsay guess`

use std::io::{BufRead, BufReader};

use crate::common::{Desk, Ran, rounds, shipped};
use itertools::Itertools;
use serde_json::Value;

const MIRROR: &str = "domain = 'endnim'
assume = 'stacks >= 2 and row == reversed(row)'
claim = 'nim_value(row) == 0  # the second player copies the first'
bounds.max_boxes = 12";

/// Arguments are parted by `;`. A low effort keeps the tests quick.
fn ask(desk: &Desk, arguments: &str) -> Ran {
    let effort = if arguments.contains("--effort") { None } else { Some("--effort=2") };
    let all =
        ["guess", "--json"].into_iter().chain(effort).chain(arguments.split(';').map(str::trim));
    desk.run(&all.collect_vec())
}

/// Each file must hold as it is, in a real sweep.
fn proposals(desk: &Desk, arguments: &str) -> Vec<Value> {
    let proposals: Vec<Value> =
        serde_json::from_str(&ask(desk, arguments).exits(0).stdout).unwrap();
    assert!((1..=10).contains(&proposals.len()));
    for proposal in &proposals {
        desk.run(&["run", proposal["file"].as_str().unwrap()]).exits(0);
    }
    proposals
}

fn told(proposal: &Value) -> String {
    ["kind", "expression"].map(|key| proposal[key].as_str().unwrap()).join(": ")
}

fn all_told(arguments: &str) -> Vec<String> {
    proposals(&Desk::new(), arguments).iter().map(told).collect()
}

#[test]
fn a_refuted_claim_gets_its_exact_exception() {
    let desk = Desk::new();
    desk.write("mirror.toml", MIRROR).line("run mirror.toml").exits(1).says("gainsay guess");
    let found = proposals(&desk, "mirror.toml");
    assert_eq!(
        found.iter().map(told).collect_vec(),
        ["iff: stacks % 2 == 0 or min(row) != max(row)"]
    );
    assert!(found[0]["bounds"]["max_boxes"].as_u64() > Some(12));

    desk.write("expected.toml", format!("expect = 'refuted'\n{MIRROR}"));
    assert!(!desk.line("run expected.toml").exits(0).stderr.contains("gainsay guess"));
}

#[test]
#[ignore = "guesses for seconds"]
fn a_number_gets_a_formula_in_one_piece_or_two_or_else_bounds() {
    let two_stacks = "--set=min_stacks=2; --set=max_stacks=2; --set=max_height=9";
    assert_eq!(all_told(&format!("endnim; nim_value(row); {two_stacks}")), ["equals: xor(row)"]);
    assert_eq!(
        all_told("endnim; len(options(row)); --set=max_boxes=8"),
        ["equals: row[0] if row == row[::-1] else row[0] + row[-1]"]
    );
    assert_eq!(
        all_told("endnim; nim_value(row); --set=max_boxes=8")[0],
        "at_most: row[0] + row[-1]"
    );
    let negated = all_told("endnim; 0 - nim_value(row); --set=max_boxes=8");
    assert!(negated.iter().any(|it| it.starts_with("at_least")), "{negated:?}");
}

#[test]
fn a_graph_is_read_for_its_sizes_degrees_and_parts() {
    let desk = Desk::new();
    let cases = [
        (
            "[graph(size, [f for f in edges(position) if f != e]) for e in edges(position)]",
            "nim_value(position)",
            "len(edges(position)) % 2",
        ),
        (
            "[remove(position, [v]) for v in vertices(position) if len(neighbours(position, v)) == 1]",
            "len(options(position)) > 0",
            "len(neighbours(position, v)) == 1",
        ),
        (
            "[path(0) for c in components(position) if len(vertices(c)) == 3]",
            "outcome(position) == 'N'",
            "len(vertices(part)) == 3",
        ),
    ];
    for (moves, target, wanted) in cases.into_iter().rev().take(rounds(3) as usize) {
        desk.write("g.toml", format!("[game]\npositions = 'graphs(size)'\nsize = 'len(vertices(position))'\nmoves = '{moves}'"));
        let found = proposals(&desk, &format!("g.toml; {target}; --set=max_size=5; --effort=1"));
        assert!(told(&found[0]).contains(wanted), "{found:?}");
    }
}

/// The one proposal about the P-positions, which `prove` must prove too.
fn p_positions(game: &str) -> String {
    let desk = Desk::new();
    desk.write("game.toml", game);
    let found =
        proposals(&desk, "game.toml; outcome(position) == 'P'; --set=max_size=9; --effort=1");
    assert_eq!((found.len(), &found[0]["proved"]), (1, &Value::Bool(true)), "{found:?}");
    desk.run(&["prove", found[0]["file"].as_str().unwrap()]).exits(0);
    told(&found[0])
}

#[test]
fn textbook_games_are_solved_and_proved_from_their_rules() {
    assert_eq!(
        p_positions("domain = 'wythoff'"),
        "iff: min(position) == golden_floor(max(position) - min(position))"
    );
    let half = "[game]\npositions = '[size]'\nsize = 'position'
        moves = '[position - k for k in range(1, position // 2 + 1)]'";
    assert_eq!(p_positions(half), "iff: position & (position + 1) == 0");
    let chomp = "[game]\npositions = '[[size, b] for b in range(size + 1)]'\nsize = 'position[0]'
        moves = '''[o for a, b in [position]
            for o in [[x, min(x, b)] for x in range(1, a)] + [[a, x] for x in range(b)]]'''";
    assert_eq!(p_positions(chomp), "iff: position[0] == position[1] + 1");
    let named = format!("define = {{ a = 'position[0]', b = 'position[1]' }}\n{chomp}");
    assert_eq!(p_positions(&named), "iff: a == b + 1");
}

#[test]
#[ignore = "guesses for seconds"]
fn remainders_and_rotations_are_known() {
    let found = all_told("heap; nim_value(heaps) == 0; --set=take=1,3,4; --set=max_heap=20");
    assert!(found.contains(&"iff: heap % 7 in [0, 2]".into()), "{found:?}");
    let repeats = "any(row == row[:n] * (stacks // n) for n in range(1, stacks))";
    let found = all_told(&format!("endnim; tame(row) and {repeats}; --set=max_boxes=8"));
    assert_eq!(found, ["iff: row in [row[i:] + row[:i] for i in range(1, len(row))]"]);
}

#[test]
#[ignore = "guesses for seconds"]
fn counterexamples_past_the_census_are_read_from_results() {
    let desk = Desk::new();
    desk.write(
        "late.toml",
        "domain = 'endnim'\nclaim = 'tame(row)'\nrules.take = [6, 7]\nbounds.max_boxes = 9",
    );
    desk.line("run late.toml --set max_boxes=27 --set max_stacks=5").exits(1);
    let found = proposals(&desk, "late.toml; --effort=1");
    let repair = found.iter().find(|it| it["kind"] == "if").unwrap();
    desk.run(&[
        "run",
        repair["file"].as_str().unwrap(),
        "--set=max_boxes=27",
        "--set=max_stacks=4",
    ])
    .exits(0);

    // No hunt is likely to meet this one.
    let claim = "claim = '[heap, nim_value(heaps)] != [76542, 0]'";
    desk.write(
        "far.toml",
        format!("domain = 'heap'\n{claim}\nrules.take = [1]\nbounds.max_heap = 9"),
    );
    desk.line("run far.toml --set max_heap=77000 --out old").exits(1);
    ask(&desk, "far.toml; --effort=1").says("is constant");
    assert!(!ask(&desk, "far.toml; --from=old; --effort=1").stderr.contains("is constant"));
}

#[test]
#[ignore = "guesses for seconds"]
fn what_the_type_or_an_assumption_gives_is_not_proposed() {
    let desk = Desk::new();
    let proposes = |arguments: &str, bound: &str| {
        let found: Vec<Value> = serde_json::from_str(&ask(&desk, arguments).stdout).unwrap();
        found.iter().map(told).contains(bound)
    };
    let dice = "--set=max_face=4; --set=max_dice=2; --effort=1";
    assert!(!proposes(&format!("dice; p(3); {dice}"), "at_most: 1"));
    assert!(proposes(&format!("dice; p(3) + 1; {dice}"), "at_most: 2"));
    let rows = "endnim; nim_value(row); --set=max_boxes=8; --effort=1";
    assert!(!proposes(&format!("{rows}; --where=nim_value(row) < 3"), "at_most: 2"));
    assert!(proposes(&format!("{rows}; --where=nim_value(row) // 3 == 0"), "at_most: 2"));
}

#[test]
#[ignore = "guesses for seconds"]
fn each_value_of_a_text_gets_its_condition() {
    let found = proposals(&Desk::new(), "toppling; outcome(position); --set=max_size=5");
    let left = found.iter().find(|it| it["target"] == r#"outcome(position) == "L""#).unwrap();
    assert_eq!(told(left), r#"iff: position[0] == "L" and position[-1] == "L""#);
    assert_eq!(found.len(), 3);
}

#[test]
#[ignore = "guesses for seconds"]
fn a_period_has_its_start_and_its_step() {
    let period = |arguments| {
        let found = proposals(&Desk::new(), arguments);
        let found = found.iter().find(|it| it["kind"] == "period").unwrap();
        ["period", "from", "step"].map(|key| found[key].to_string()).join(" ")
    };
    assert_eq!(period("heap; nim_value(heaps); --set=code=0.77; --set=max_heap=50"), "12 71 \"0\"");
    assert_eq!(
        period(
            "heap; nim_value(heaps) - heap / 4; --set=code=0.77; --set=max_heap=50; --where=heap % 2 == 0"
        ),
        "12 72 \"-3\""
    );
    assert_eq!(period("heap; outcome(heaps); --set=take=1,3,4; --set=max_heap=9"), "7 1 \"0\"");
}

#[test]
#[ignore = "guesses for seconds"]
fn a_repair_leaves_nothing_undecided_and_keeps_most_of_what_passed() {
    let desk = Desk::new();
    let file = shipped("conjectures/converges-to-half.toml");
    let found = proposals(&desk, &file);
    assert_eq!(found[0]["kind"], "if");
    let passed = |file: &str| {
        desk.run(&["run", file, "--set=max_face=5", "--fresh", "--out=kept"]).exits(0);
        let name = std::path::Path::new(file).file_stem().unwrap().to_str().unwrap();
        let rows = desk.rows("kept/summary.csv");
        rows.iter().find(|row| row["conjecture"] == name).unwrap()["passed"].parse::<u32>().unwrap()
    };
    assert!(10 * passed(found[0]["file"].as_str().unwrap()) >= 7 * passed(&file));
}

#[test]
fn a_guess_that_only_a_large_object_refutes_is_not_proposed() {
    let desk = Desk::new();
    let target = "nim_value(heaps) == 0 and nim_value([heap]) + heap != 30 * 50";
    let found = proposals(&desk, &format!("heap; {target}; --set=take=1,2; --set=max_heap=20"));
    assert!(found.iter().map(told).contains("only_if: heap % 3 == 0"));
    assert!(found.iter().all(|it| it["kind"] != "iff" && it["kind"] != "period"));
}

#[test]
#[ignore = "guesses for seconds"]
fn solvers_words_are_used_only_when_offered_and_never_to_restate() {
    let question = "endnim; misere_value(row); --set=max_boxes=8";
    assert!(all_told(question).iter().all(|it| !it.contains("_value")));
    let offered = all_told(&format!("{question}; --using=nim_value(row)"));
    assert!(
        offered[0].starts_with("equals") && offered[0].contains("nim_value(row)"),
        "{offered:?}"
    );

    let desk = Desk::new();
    let ran =
        ask(&desk, "endnim; nim_value(row) == 0; --using=nim_value( row ); --set=max_boxes=8");
    assert!(!ran.says("restate").stdout.contains("\"iff\""));
    assert!(!ask(&desk, "endnim; sum(row) % 2 == 0; --set=max_boxes=8").stdout.contains("\"iff\""));
}

#[test]
fn a_rule_that_is_swept_can_be_read() {
    let desk = Desk::new();
    let rules = "rules.take = { each = '[range(1, n + 1) for n in range(1, 9)]' }";
    desk.write("a.toml", format!("domain = 'heap'\nbounds.max_heap = 20\n{rules}"));
    let found = proposals(&desk, "a.toml; nim_value(heaps)");
    assert_eq!(told(&found[0]), "equals: heap % (max(take) + 1)");
}

#[test]
#[ignore = "guesses for seconds"]
fn files_find_their_game_and_their_list_from_any_folder() {
    let desk = Desk::new();
    let game = "[game]\npositions = '[size]'\nsize = 'position'
        moves = '[position - k for k in range(1, most + 1) if k <= position]'\nrules.most = 2";
    let list = (1..=60).map(|n| format!("{n},{}\n", n % 4)).join("");
    desk.write("in/game.toml", game).write("in/list.csv", format!("object,g\n{list}"));
    desk.write(
        "in/a.toml",
        "domain = 'game.toml'\nobjects = 'list.csv'\ngiven.g = 'number'\ndefine.g = 'nim_value(position)'",
    );
    let found =
        proposals(&desk, "in/game.toml; nim_value(position); --set=max_size=9; --set=most=3");
    assert_eq!(told(&found[0]), "equals: position % 4");
    let found = proposals(&desk, "in/a.toml; g; --set=most=3; --using=given.g; --out=deep/er");
    assert_eq!(told(&found[0]), "equals: given.g");
}

#[test]
#[ignore = "guesses for seconds"]
fn results_repeat_and_no_file_is_replaced() {
    let desk = Desk::new();
    desk.write("guesses/endnim-only_if.toml", "mine");
    let question = "endnim; nim_value(row) == 0; --set=max_boxes=8; --effort=3";
    let first = ask(&desk, &format!("{question}; --threads=1")).exits(0).prints("only_if-2.toml");
    let files = desk.files("guesses");
    assert_eq!(ask(&desk, &format!("{question}; --threads=3")).stdout, first.stdout);
    assert_eq!(desk.files("guesses"), files);
    assert_eq!(desk.read("guesses/endnim-only_if.toml"), "mine");
}

#[test]
fn finding_nothing_is_an_answer() {
    let desk = Desk::new();
    let nothing = |arguments| ask(&desk, arguments).exits(1).prints("[]");
    nothing("endnim; tame(row); --set=max_boxes=8").says("is constant: it is true");
    nothing("endnim; boxes; --set=max_boxes=8; --where=stacks > boxes").says("no object");
    nothing("endnim; boxes; --set=min_boxes=40; --set=max_boxes=40").says("too many objects");
    nothing("heap; nim_value(heaps) % 2 == 0; --set=code=0.6; --set=max_heap=9")
        .says("no guess survived");
    assert!(!desk.path("guesses").exists());
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    let desk = Desk::new();
    desk.write("file", "");
    for (arguments, cause) in [
        ("endnim; --set=max_boxes=8", "name a TARGET"),
        ("endnim; boxes", "--set max_boxes=N"),
        ("endnim; nim_valu(row); --set=max_boxes=8", "did you mean `nim_value`"),
        ("endnim; boxes; --using=stack; --set=max_boxes=8", "did you mean `stacks`"),
        ("endnim; 1 / nim_value(row); --set=max_boxes=8", "on [1,1]"),
        ("endnim; [phi(row)]; --set=max_boxes=8", "a sequence of texts"),
        ("endnim; boxes; --set=max_boxes=8; --out=file", "cannot make the folder"),
        ("endnim; boxes; --set=max_boxes=8; --effort=1001", "past the limit"),
    ] {
        ask(&desk, arguments).exits(2).says(cause);
    }
}

#[test]
fn a_failure_past_the_given_bounds_only_ends_the_sweep() {
    let desk = Desk::new();
    let ran =
        ask(&desk, "heap; nim_value(heaps) + 0 / (90 - heap); --set=take=1; --set=max_heap=9");
    ran.exits(0).prints("\"max_heap\": 89").says("on [90]");
}

#[test]
#[ignore = "guesses for seconds"]
fn what_was_solved_of_an_unfinished_size_still_refutes() {
    let desk = Desk::new();
    // The pattern breaks at [40], and the target fails at [40,40], the last of that size.
    let target = "nim_value(heaps) == 0 and max(heaps) + 0 / (8 * 10 - sum(heaps)) < 5 * 8";
    let settings = "--set=take=1; --set=max_heaps=2; --set=max_heap=9";
    let ran = ask(&desk, &format!("heap; {target}; {settings}")).says("ends before size 40");
    assert!(!ran.prints("\"only_if\"").stdout.contains("\"iff\""));
}

#[cfg(unix)]
#[test]
#[ignore = "guesses for seconds"]
fn an_interrupt_keeps_what_has_survived() {
    let desk = Desk::new();
    desk.write("mirror.toml", MIRROR);
    let mut child = desk.command(&["guess", "mirror.toml", "--effort=1000"]).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    progress.find(|line| line.ends_with("1 proposal so far")).unwrap();
    // SAFETY: it only sends a signal, to our own child.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    Ran::from(child.wait_with_output().unwrap()).exits(3).prints("exactly when");
    desk.line("run guesses --set max_boxes=12").exits(0);
}
