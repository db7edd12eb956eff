//! Objects and rulesets that `each` generates.

use std::time::Duration;

use super::harness::*;
use crate::common::Desk;

/// 8,703 rows, in no order of size.
const ROWS: &str = "[r for n in [14, 3, 9, 1, 8, 2, 7, 4, 6, 5] for r in compositions(n)]";
const ENDLESS: &str = "[[a, b, c] for a in range(1, 999) for b in range(1, 999) \
                       for c in range(1, 999) for _ in range(999)]";
const CLAIM: &str = "claim = 'nim_value(row) != 3'\nexpect = 'refuted'\n\
                     tally.genus = 'genus(row)'\nrecord.tame = 'tame(row)'";

fn file(domain: &str, each: &str, rest: &str) -> String {
    format!("domain = '{domain}'\nobjects = {{ each = '{each}' }}\n{rest}\n")
}

fn desk_with(text: String) -> Desk {
    let desk = Desk::new();
    desk.write("a.toml", text);
    desk
}

#[test]
fn generated_objects_give_the_bytes_of_the_same_list() {
    let cases = [
        ("endnim", "[r for n in [9, 3, 7, 3] for r in compositions(n)] + [[], [70, 1]]", CLAIM),
        ("endnim", "compositions(11)", &format!("{CLAIM}\nrules.take = [2, 3]")),
        ("endnim", "[[n, 1] for n in [9, 4, 2, 4, 7]]", "claim = '1 / (boxes % 5) < 1'"),
        ("heap", "[p for n in [6, 4] for p in partitions(n)]", "claim = 'nim_value(heaps) > 0'"),
        ("dice", "combinations(combinations([4, 1, 3, 2], 2), 2)", "claim = 'p(4) > 1/2'"),
    ];
    for (domain, each, rest) in cases {
        let desk = desk_with(file(domain, each, rest));
        let list = desk.run(&["eval", "[1]", each]).exits(0).stdout;
        let list: Vec<serde_json::Value> = serde_json::from_str(&list).unwrap();
        let list: Vec<String> = list.iter().map(ToString::to_string).collect();
        desk.write("list/a.toml", format!("domain = '{domain}'\nobjects = {list:?}\n{rest}"));
        let table = |file: &str| desk.line(&format!("table {file}")).exits(0).stdout;
        assert_eq!(table("a.toml"), table("list/a.toml"));
        for flags in ["--keep 30", "--keep 30 --first"] {
            let generated = desk.line(&format!("run a.toml {flags}")).says("finished in");
            let listed = desk.line(&format!("run list {flags} --method single --out listed"));
            assert_eq!((generated.code, generated.stdout), (listed.code, listed.stdout));
            assert_same(&desk.csvs("results"), &desk.csvs("listed"));
            desk.line("verify --recount 100").exits(0).prints("agrees");
        }
    }
}

#[test]
fn stops_and_shards_give_the_bytes_of_one_run() {
    let desk = desk_with(file("endnim", ROWS, CLAIM));
    desk.line("run a.toml --keep 50 --threads 1 --out whole").exits(0);
    harass(&desk, "run a.toml --keep 50", 13);
    assert_same(&desk.csvs("results"), &desk.csvs("whole"));
    assert_eq!(objects(&desk, "a"), 8_703);
    for shard in 0..5 {
        desk.line(&format!("run a.toml --keep 50 --shard {shard}/5 --out s{shard}")).exits(0);
    }
    desk.line("merge s4 s0 s3 s1 s2 --out merged").exits(0);
    assert_same(&desk.csvs("merged"), &desk.csvs("whole"));
    desk.line("check a.toml --sample-for 10s").exits(0).prints("  8,703  ");
    desk.line("report").exits(0);
    assert!(desk.read("results/report.html").contains("8,703 listed"));
}

#[test]
fn an_endless_stream_stops_and_resumes_and_has_no_smallest_object_yet() {
    let desk = desk_with(file("endnim", ENDLESS, "claim = 'false'"));
    let running = Running::start(&desk, "run a.toml --keep 3");
    wait_until(|| desk.path("results/summary.csv").exists() && objects(&desk, "a") > 0);
    running.stop("INT").exits(3);
    let before = summary(&desk, "a");
    assert_eq!([&before["smallest_counterexample"], &before["complete_through"]], ["", ""]);
    let before = objects(&desk, "a");
    let running = Running::start(&desk, "run a.toml --keep 3");
    wait_until(|| objects(&desk, "a") > before);
    running.stop("INT").exits(3).says("resuming");
    desk.line("check a.toml --sample-for 10ms").exits(0).prints("at least");
    desk.line("verify --recount 0").exits(0).prints("not rechecked: which objects are generated");
}

#[test]
fn a_generator_that_yields_nothing_can_be_stopped() {
    let barren = ENDLESS.replace("range(999)]", "range(999) if a + b + c + _ < 0]");
    let desk = desk_with(file("endnim", &barren, "claim = 'true'"));
    let running = Running::start(&desk, "run a.toml");
    std::thread::sleep(Duration::from_millis(100));
    running.stop("INT").exits(3).prints("incomplete");
}

#[test]
fn an_edited_generator_starts_anew() {
    let desk = Desk::new();
    for (each, define, expected) in
        [("compositions(n)", 4, 8), ("compositions(n)", 5, 16), ("partitions(n)", 5, 7)]
    {
        desk.write("a.toml", file("endnim", each, &format!("claim='true'\ndefine.n='{define}'")));
        assert!(!desk.line("run a.toml").exits(0).stderr.contains("resuming"));
        assert_eq!(objects(&desk, "a"), expected);
    }
}

#[test]
fn a_flaw_is_refused_with_its_place_and_item() {
    let late = |item: &str| format!("[{item} for n in range(9000) for _ in range(9000)]");
    let cases = [
        ("[[1], [-2]]".into(), ["item 2 of `objects`: `[-2]` is no object of endnim", "a.toml:2:"]),
        ("[row]".into(), ["`each` cannot use `row`", "a.toml:2:22"]),
        ("[[1]] + nothing".into(), ["unknown name `nothing`", "a.toml:2:29"]),
        ("[sorted(range(10**9))]".into(), ["past the limit", "a.toml:2:"]),
        (late("[-n]"), ["item 9,001 of `objects`", "`[-1]` is no object of endnim"]),
        (late("[1 // (1 - n)]"), ["item 9,001 of `objects`", "division by zero"]),
    ];
    for (each, [first, second]) in cases {
        let desk = desk_with(file("endnim", &each, "claim = 'true'"));
        desk.line("run a.toml").exits(2).says(first).says(second);
        desk.line("check a.toml --sample-for 10s").exits(2).says(first).says(second);
    }
}

#[test]
fn verify_notices_objects_that_were_not_generated() {
    let desk = desk_with(file("endnim", "[[2, 2], [3, 3], [3, 3], [9]]", "claim = 'boxes > 6'"));
    desk.line("run a.toml").exits(1);
    for (name, old, new, complaint) in [
        ("counterexamples.csv", "[2,2]", "[1,3]", "not one of the sweep's objects"),
        ("statistics.csv", "9,1,1,1", "9,2,1,1", "size 9 has 1 objects, not 2"),
    ] {
        let path = format!("results/a/{name}");
        let honest = desk.read(&path);
        desk.write(&path, honest.replace(old, new));
        desk.line("verify --recount 0").exits(1).prints(complaint);
        desk.write(&path, honest);
    }
}

#[test]
fn generated_rulesets_are_those_of_a_list_and_many_are_summed_up() {
    let with = |take: &str| rows("tame(row)", 9) + &format!("rules.take = {take}");
    let desk = desk_with(with("{ each = '[s for s in subsets(range(1, 6)) if len(s) > 0]' }"));
    let ran = desk.line("run a.toml").prints("more rulesets; summary.csv has them all");
    assert!(ran.stdout.lines().count() <= 9, "{}", ran.stdout);
    assert_eq!(desk.rows("results/summary.csv").len(), 31);
    desk.write("a.toml", with("{ subsets_of = 5 }")).line("run a.toml --out listed");
    assert_same(&desk.csvs("results"), &desk.csvs("listed"));

    for (each, message) in [
        ("subsets([1, 2])", "item 1, `[]`, is no `take`"),
        ("combinations(range(1, 99), 4)", "limit of 4,095 rulesets"),
        ("[take]", "`each` cannot use `take`"),
        ("[]", "is empty"),
    ] {
        desk.write("a.toml", with(&format!("{{ each = '{each}' }}")));
        desk.line("run a.toml").exits(2).says(message).says("a.toml:4:");
    }
    let both = "rules.play = { each = '[\"normal\", \"misere\"]' }\nclaim = 'p(1) == 1'";
    desk.write("a.toml", file("dice", "[[[1, 2]]]", both));
    desk.line("run a.toml").exits(1).prints("holds 1, refuted 1");
}
