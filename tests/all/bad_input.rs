//! Bad input gets exit status 2 and a message that names the cause, and changes no earlier result.

use crate::common::Desk;

fn file(domain: &str, claim: &str, rest: &str) -> String {
    format!("domain = '{domain}'\nclaim = '{claim}'\n{rest}\n")
}

fn claiming(claim: &str) -> String {
    file("endnim", claim, "[bounds]\nmax_boxes = 5")
}

fn bounded(domain: &str, bounds: &str) -> String {
    file(domain, "true", &format!("[bounds]\n{bounds}"))
}

/// A folder with results of `a.toml`. Any refused run there also names a changed `a.toml`, which
/// must not be swept.
struct Earlier {
    desk: Desk,
    results: Vec<(String, String)>,
}

impl Earlier {
    fn new() -> Earlier {
        let desk = Desk::new();
        desk.write("a.toml", claiming("true")).line("run a.toml").exits(0);
        desk.write("a.toml", claiming("false"));
        Earlier { results: desk.csvs("results").into_iter().collect(), desk }
    }

    #[track_caller]
    fn refuses(&self, text: &str, flags: &str, pieces: &[&str]) {
        let ran =
            self.desk.write("b.toml", text).line(&format!("run a.toml b.toml {flags}")).exits(2);
        assert_eq!(ran.stdout, "");
        pieces.iter().fold(ran, |ran, piece| ran.says(piece));
        assert_eq!(Vec::from_iter(self.desk.csvs("results")), self.results);
    }
}

#[test]
fn a_mistake_in_an_expression_is_pointed_at_and_gets_a_fix() {
    let earlier = Earlier::new();
    // The column is counted from the start of the expression.
    for (claim, column, fix) in [
        ("true && true", 6, "write `and`"),
        ("true || true", 6, "write `or`"),
        ("boxes = 1", 1, "write `==`"),
        ("true => true", 6, "implies(a, b)"),
        ("true <=> true", 6, "write `iff(a, b)`"),
        ("true iff true", 6, "write `iff(a, b)`"),
        ("tame(row) == boxes > 0", 1, "`iff(a, b)`"),
        ("def f(n): return n", 1, "`def` is Python"),
        ("return boxes > 0", 1, "leave out `return`"),
        ("yield boxes - 1", 1, "one comprehension"),
        ("import math", 1, "need no import"),
        ("from math import gcd", 1, "need no import"),
        ("any(map(lambda h: h > 1, row))", 9, "`lambda` is Python"),
        ("phi(row) == f\"a{boxes}\"", 13, "no f-strings"),
        ("n = boxes", 1, "under [define]"),
        ("math.gcd(row) == 1", 1, "write `gcd(xs)`"),
        ("math.ceil(boxes / 2) == 1", 1, "write `ceil(x)`"),
        ("[1] in itertools.combinations(row, 1)", 8, "write `combinations(s, n)`"),
        ("\"\".join([]) == \"\"", 3, "write `join(texts)`"),
        ("if boxes > 1: true", 1, "`a if test else b`"),
        ("!true", 1, "write `not`"),
        ("boxes ^ 2 > 0", 7, "`xor(a, b)`"),
        ("phi(row) == “a”", 13, "straight quotes"),
        ("boxes > ½", 9, "1/2"),
        ("boxes > 0,5", 1, "decimal point"),
        ("2 boxes > 0", 3, "`*` to multiply"),
        ("for r in options(row): tame(r)", 1, "all(... for x in ...)"),
        ("if true then true", 1, "implies(a, b)"),
        ("all(tame(r) for r in options(row)", 4, "never closed"),
        ("row.count(1) > 0", 4, "no methods"),
        ("nimvalue(row) > 0", 1, "did you mean `nim_value`?"),
        ("row[i] > 0", 5, "for i in"),
        ("p(3) > 0", 1, "a word of dice"),
        ("tame", 1, "write `tame(r: row)`"),
        ("boxes", 1, "no value is truthy"),
        ("[tame(r) for r in options(row)]", 1, "`all(...)`"),
        ("genus(row) == 0", 1, "cannot compare text with a number"),
        ("given.k > 0", 1, "columns of a CSV"),
    ] {
        earlier.refuses(
            &claiming(claim),
            "",
            &[&format!("b.toml:2:{}", column + "claim = '".len()), fix],
        );
    }
}

#[test]
fn a_mistake_in_the_file_is_pointed_at_and_gets_a_fix() {
    let earlier = Earlier::new();
    for (lines, line, fix) in [
        ("asume = 'true'", 3, "did you mean `assume`?"),
        ("max_boxes = 3", 3, "belongs under [bounds]"),
        ("[bounds]\nmax_face = 3", 4, "a bound of dice"),
        ("[bounds]\nmax_boxes = '3'", 4, "without quotes"),
        ("[bounds]\nmax_boxes = 1,000", 4, "plain digits"),
        ("[tally]\nassume = 'true'", 4, "above the first [table]"),
        ("[rules]\nplay = 'misere'", 4, "a rule of dice"),
        ("[rules]\ntake = 2,3", 4, "take = [2, 3]"),
        ("[define]\nf(x) = 'x'", 4, "goes in quotes"),
        ("[define]\nf = 'f'", 4, "not itself"),
        ("[record]\nsize = 'boxes'", 4, "another name"),
        ("assume = boxes > 1", 3, "in quotes"),
        ("assume = “true”", 3, "straight quotes"),
        ("assume: 'true'", 3, "key = value"),
        ("assume =\u{a0}'true'", 3, "non-breaking"),
        ("assume = \"phi(row) == \"a\"\"", 3, "single quotes"),
        ("assume = \"true", 3, "close the quote"),
        ("assume = '''\ntrue and\n  nonsense'''", 5, "unknown name `nonsense`"),
        ("claim = 'false'", 3, "only once"),
        ("```", 3, "backticks"),
        ("expect = 'hold'", 3, "did you mean `holds`?"),
        ("expect_smallest = '[1]'", 3, "expect = \"refuted\""),
        ("objects = '[1,2]'", 3, "objects = [\"[1,2]\"]"),
        ("objects = 'gone.csv'", 3, "relative to the conjecture file"),
        ("objects = ['[1,-2]']", 3, "is negative"),
    ] {
        earlier.refuses(&file("endnim", "true", lines), "", &[&format!("b.toml:{line}:"), fix]);
    }
    earlier.refuses("", "", &["b.toml", "`domain` is missing"]);
    earlier.refuses("domain = 'dice'\nclaim = ['true']", "", &["b.toml:2:9", "one claim"]);
    earlier.refuses(&bounded("die", ""), "", &["b.toml:1:10", "did you mean `dice`?"]);
}

#[test]
fn a_bound_that_is_senseless_or_past_its_limit_is_pointed_at() {
    let earlier = Earlier::new();
    for (domain, bounds, cause) in [
        ("dice", "max_face = 0", "at least 1"),
        ("dice", "max_face = 1001", "limit of 1,000"),
        ("dice", "max_sides = 1001", "limit of 1,000"),
        ("dice", "max_face = 20", "limit of 1,000,000 candidate dice"),
        ("dice", "horizon = 0", "at least 1"),
        ("dice", "horizon = 100001", "limit of 100,000"),
        ("dice", "min_dice = 3\nmax_dice = 2\nmax_face = 3", "is above max_dice"),
        ("dice", "min_sides = 4\nmax_face = 3", "leaves nothing"),
        ("endnim", "max_boxes = 64", "limit of 63"),
        ("endnim", "min_boxes = 4\nmax_boxes = 3", "is above max_boxes"),
        ("endnim", "max_height = 5001\nmax_stacks = 2", "limit of 10,000"),
        ("endnim", "max_stacks = 2", "needs `max_boxes`"),
        ("endnim", "[rules]\ntake = []", "`take` is empty"),
        ("endnim", "[rules]\ntake = [0]", "at least 1"),
        ("endnim", "[rules]\ntake = { subsets_of = 13 }", "limit of 12"),
        ("heap", "max_heap = 30000001", "limit of 30,000,000"),
        ("heap", "[rules]\ncode = '0.8'", "octal"),
    ] {
        earlier.refuses(&bounded(domain, bounds), "", &["--> b.toml:", cause]);
    }
}

#[test]
fn a_value_that_is_senseless_or_past_its_limit_is_refused_by_run_and_by_eval() {
    let earlier = Earlier::new();
    let nested = format!("{}true{}", "(".repeat(201), ")".repeat(201));
    for (domain, claim, cause) in [
        ("dice", "p(100001) > 0", "limit of 100,000"),
        ("dice", "p((1001,), 3) > 0", "limit of 1,000"),
        ("endnim", "nim_value([10001]) > 0", "limit of 10,000 boxes"),
        ("endnim", "nim_value([5000, 5000]) > 0", "limit of 10,000,000 states"),
        ("endnim", "len(range(10000001)) > 0", "limit of 10,000,000 items"),
        ("endnim", "len([1] * 10000001) > 0", "limit of 10,000,000 items"),
        ("endnim", "9 ** 9 ** 9 > 0", "limit of 10,000,000 bits"),
        ("endnim", "1e99999999 > 0", "limit of 10,000,000 bits"),
        ("endnim", &nested, "limit of 200"),
    ] {
        earlier.refuses(&file(domain, claim, "objects = ['1']"), "", &["b.toml:2:", cause]);
        earlier.desk.run(&["eval", "1", claim, "--domain", domain]).exits(2).says(cause);
    }
    let many_sides = format!("({})", "1,".repeat(1001));
    for (domain, object, cause) in [
        ("dice", "(0,1)", "at least 1"),
        ("dice", "{()}", "at least one face"),
        ("dice", "{}", "at least one die"),
        ("dice", "{1,2}", "ambiguous"),
        ("dice", "(1001)", "limit of 1,000"),
        ("dice", &many_sides, "limit of 1,000"),
        ("endnim", "[5000,5001]", "limit of 10,000"),
    ] {
        earlier.refuses(
            &file(domain, "true", &format!("objects = ['{object}']")),
            "",
            &["b.toml:3:12", cause],
        );
        earlier.desk.run(&["eval", object, "1", "--domain", domain]).exits(2).says(cause);
    }
}

#[test]
fn what_is_just_at_a_limit_works() {
    let desk = Desk::new();
    let (nested, sides) =
        (format!("{}1{}", "(".repeat(200), ")".repeat(200)), format!("({})", "1,".repeat(1000)));
    for (object, expression, value) in [
        ("(1)", "p(100000)", "0"),
        ("(1000)", "p(1000)", "1"),
        (&sides, "p(3)", "1"),
        ("[10000]", "nim_value(row)", "10000"),
        ("[1]", "len([1] * 10000000)", "10000000"),
        ("[1]", "2 ** 9999999 > 0", "true"),
        ("[1]", &nested, "1"),
    ] {
        assert_eq!(desk.run(&["eval", object, expression]).exits(0).stdout.trim(), value);
    }
    desk.write("a.toml", file("endnim", "false", "expect = 'refuted'\n[bounds]\nmax_boxes = 63"));
    desk.line("run a.toml --first --keep 1000000").exits(0);
}

#[test]
fn a_file_may_have_one_megabyte_and_no_more() {
    let padded = |length: usize| claiming("true") + &"#".repeat(length - claiming("true").len());
    Desk::new().write("a.toml", padded(1 << 20)).line("run a.toml").exits(0);
    Earlier::new().refuses(&padded((1 << 20) + 1), "", &["b.toml is past the limit of 1 MB"]);
}

#[test]
fn a_bad_flag_is_named() {
    let earlier = Earlier::new();
    for (flags, cause) in [
        ("--keep 1000001", "limit of 1,000,000"),
        ("--keep -1", "at least 0"),
        ("--threads 0", "at least 1"),
        ("--shard 3/3", "from 0 to 2"),
        ("--time-limit 8", "such as 8h"),
        ("--set max_box=3", "did you mean `max_boxes`?"),
        ("--set max_boxes", "KEY=VALUE"),
        ("--set max_boxes=64", "max_boxes comes from --set"),
        ("--set horizon=3", "reaches no file"),
        ("--out a.toml/results", "cannot write to the folder"),
        ("gone.toml", "cannot read gone.toml"),
        ("b", "did you mean b.toml?"),
    ] {
        earlier.refuses(&claiming("true"), flags, &[cause]);
    }
}

#[test]
fn two_files_cannot_share_a_name() {
    let earlier = Earlier::new();
    earlier.desk.write("more/A.toml", claiming("true"));
    earlier.refuses(
        &claiming("true"),
        "more",
        &["two conjectures are named", "a.toml and more/A.toml"],
    );
}

#[test]
fn the_mistakes_of_all_files_are_told_at_once() {
    let earlier = Earlier::new();
    earlier.desk.write("c.toml", claiming("other"));
    earlier.refuses(&claiming("wrong"), "c.toml", &["b.toml:2:", "c.toml:2:"]);
}

#[test]
fn a_conjecture_that_fails_names_the_smallest_object_and_the_others_go_on() {
    let desk = Desk::new();
    desk.write("a.toml", claiming("boxes < 4 or 6 / (row[-1] - 2) != 0"))
        .write("b.toml", claiming("true"));
    desk.line("run .").exits(2).says("on [2,2]: `6 / (row[-1] - 2)`: division by zero");
    assert_eq!(desk.column("results/summary.csv", "verdict"), ["error", "holds"]);
}

#[test]
fn a_tally_with_too_many_values_is_an_error() {
    let desk = Desk::new();
    desk.write("a.toml", bounded("endnim", "max_boxes = 18\n[tally]\neach = 'normal(row)'"));
    desk.line("run a.toml").exits(2).says("limit of 100,000");
}

#[test]
fn assumptions_that_nothing_meets_are_vacuous() {
    let desk = Desk::new();
    desk.write("a.toml", format!("assume = 'boxes > 5'\n{}", claiming("false")));
    desk.line("run a.toml").exits(1).prints("vacuous").says("assumptions");
}

#[test]
fn a_run_of_more_sizes_than_it_could_keep_counts_for_is_refused_at_once() {
    let desk = Desk::new();
    let file = "domain = 'heap'\nclaim = 'nim_value(heaps) < 4'\nrules.take = [1, 3, 4]";
    desk.write("heaps.toml", file);
    desk.line("run heaps.toml --set max_heap=30000000").exits(2).says("1,000,000 sizes");
    desk.line("run heaps.toml --set max_heap=2000000 --set min_heap=1999990").exits(0);
}
