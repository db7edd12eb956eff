//! `gainsay report` on results folders, some of them too large or too odd for a quick run to make.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Desk;
use serde_json::{Value, json};

const LIST: &str = "object,size,witness\n";
const STATISTICS: &str = "size,objects,checked,passed,failed,undecided\n";
const TALLY: &str = "tally,size,value,count\n";

/// Writes the results of a refuted EndNim conjecture, with these changes to its record and its
/// summary.
fn sweep(results: &Desk, name: &str, changes: Value) -> PathBuf {
    let (conjecture, rules) = name.split_once('/').unwrap_or((name, ""));
    let mut record = json!({
        "format": 1, "program_version": "0.1.0", "assume": [], "claim": "calm(row)",
        "text": "[define]\n'calm(r)' = 'tame(r)'", "rules": {}, "bounds": {}, "keep": 1000,
        "first": false, "finished": true, "seconds": 0.0, "title": null, "source": null, "notes": null,
        "shard": null, "error": null, "generated": false, "one_of_many_rules": !rules.is_empty(),
        "summary": {
            "conjecture": conjecture, "domain": "endnim", "verdict": "refuted", "expected": "refuted",
            "objects": "9", "checked": "9", "passed": "7", "failed": "2", "undecided": "0", "rules": rules,
            "smallest_counterexample": "[4,4,1]", "complete_through": "10", "bounds": "max_boxes=10",
        },
    });
    for (key, value) in changes.as_object().unwrap() {
        let part = if record.get(key).is_some() { &mut record } else { &mut record["summary"] };
        part[key] = value.clone();
    }
    let folder = results.path(name);
    fs::create_dir_all(&folder).unwrap();
    write(&folder, "run.json", &record.to_string());
    write(&folder, "counterexamples.csv", &format!("{LIST}\"[4,4,1]\",9,\n\"[5,4,1]\",10,\n"));
    write(&folder, "undecided.csv", &format!("{LIST}\"[7,7]\",14,\n"));
    write(&folder, "statistics.csv", &format!("{STATISTICS}9,4,4,3,1,0\n10,5,5,4,1,0\n"));
    write(&folder, "tally.csv", TALLY);
    folder
}

fn write(folder: &Path, file: &str, text: &str) {
    fs::write(folder.join(file), text).unwrap();
}

#[track_caller]
fn page_with(results: &Desk, pieces: &[&str]) -> String {
    results.line("report .").exits(0);
    let page = results.read("report.html");
    pieces.iter().for_each(|piece| assert!(page.contains(piece), "the page lacks {piece}"));
    page
}

#[test]
fn a_refutation_is_shown_with_its_statement_bounds_lists_and_pictures() {
    let results = Desk::new();
    sweep(&results, "calm", json!({"expected": "holds", "undecided": "1"}));
    page_with(
        &results,
        &["calm(r) = tame(r)", "max_boxes=10", "false for 2 of the 9", "expected: holds"],
    );
    page_with(
        &results,
        &["All 2 that", "<td>[5,4,1]</td>", "The stacks [4,4,1]", "Undecided", "<td>[7,7]</td>"],
    );
}

#[test]
fn each_domain_gets_its_own_picture_and_an_unknown_one_gets_none() {
    let results = Desk::new();
    sweep(&results, "a", json!({"domain": "heap"}));
    sweep(&results, "b", json!({"domain": "chomp"}));
    let dice = sweep(&results, "c", json!({"domain": "dice", "rules": {"play": "misere"}}));
    write(&dice, "counterexamples.csv", &format!("{LIST}\"{{(1,2),(2,3)}}\",3,k=796\n"));
    let page = page_with(
        &results,
        &["The heaps [4,4,1]", "best dice in {(1,2),(2,3)}, misère play", ">800</text>"],
    );
    assert_eq!(page.matches("<h3>The smallest counterexample").count(), 2);
}

#[test]
fn users_text_never_becomes_markup() {
    let (results, text) = (Desk::new(), "</title><xmp onload='x'>&amp;");
    let fields = [
        "title",
        "source",
        "notes",
        "claim",
        "text",
        "error",
        "conjecture",
        "verdict",
        "domain",
        "expected",
    ];
    let folder = sweep(&results, "odd", fields.into_iter().map(|field| (field, text)).collect());
    write(
        &folder,
        "counterexamples.csv",
        &format!("object,size,witness,{text}\n[1],1,{text},'=1+1\n{text},1,,\n"),
    );
    write(&folder, "tally.csv", &format!("{TALLY}{text},1,<xmp>,1\n"));
    let page = page_with(&results, &["&#60;xmp onload=&#39;x&#39;&#62;&#38;amp;", "<td>=1+1</td>"]);
    assert!(!page.contains("<xmp") && !page.contains("onload='"));
}

#[test]
fn huge_counts_are_exact_and_a_cut_list_says_so() {
    let (results, huge) = (Desk::new(), i128::MAX.to_string());
    let folder = sweep(&results, "huge", json!({"failed": huge, "keep": 2}));
    write(&folder, "statistics.csv", &format!("{STATISTICS}7,{huge},{huge},0,{huge},0\n"));
    let exact = ">170,141,183,460,469,231,731,687,303,715,884,105,727</div></td>";
    let page = page_with(&results, &["cut by --keep 2", "logarithmic", ">40</tspan>"]);
    assert!(page.replace("<wbr>", "").contains(exact));
    assert!(!page.contains("NaN") && !page.contains(" inf"));
}

#[test]
fn long_lists_and_wide_tallies_are_abridged_openly() {
    let results = Desk::new();
    let folder = sweep(&results, "long", json!({"failed": "5000", "keep": 9000}));
    let fill = |file, header: &str, count: u32, line: fn(u32) -> String| {
        write(
            &folder,
            file,
            &(1..=count).map(line).fold(header.to_string(), |text, line| text + &line),
        );
    };
    fill("counterexamples.csv", LIST, 5000, |n| format!("[{n}],{n},\n"));
    fill("statistics.csv", STATISTICS, 10_000, |n| format!("{n},{n},{n},{n},0,0\n"));
    fill("tally.csv", TALLY, 100_000, |n| format!("t,{},{n},2\n", n.div_ceil(10)));
    let notes = [
        "only the first 2,000 rows",
        "9,800 sizes in the middle",
        "commonest 199 of 100,000",
        "pools 157",
    ];
    let page = page_with(&results, &notes);
    assert!(page.contains("<td>99,801 others</td><td class=\"number\">199,602</td>"));
    assert!(page.len() < 1_000_000);
}

#[test]
fn only_a_long_fraction_has_a_decimal_beside_it() {
    let results = Desk::new();
    let tiny = format!("-2/3{}", "0".repeat(400));
    let cells = ["13/32", "123456789", "1234567/0", "65443/131072", &tiny];
    let rows = cells.map(|cell| format!("[1],1,,{cell}\n")).concat();
    let folder = sweep(&results, "calm", json!({}));
    write(&folder, "counterexamples.csv", &format!("object,size,witness,chance\n{rows}"));
    let page = page_with(&results, &["=\"0.499290\">65443/131072<", "=\"-6.66667e-401\">"]);
    assert_eq!(page.matches("data-decimal=").count(), 2);
}

#[test]
fn a_wide_tally_is_cut_into_tables_that_keep_every_count() {
    let results = Desk::new();
    let rows = (1..=30).map(|size| format!("t,{size},v,{}\n", 700 + size)).collect::<Vec<_>>();
    write(&sweep(&results, "t", json!({})), "tally.csv", &format!("{TALLY}{}", rows.concat()));
    let page = page_with(&results, &[]);
    assert_eq!(page.matches("<td>v</td>").count(), 3);
    (701..=730).for_each(|count| assert_eq!(page.matches(&format!(">{count}</td>")).count(), 1));
}

#[test]
fn tallied_numbers_are_in_order_of_value() {
    let results = Desk::new();
    write(
        &sweep(&results, "t", json!({})),
        "tally.csv",
        &format!("{TALLY}t,9,10,1\nt,10,'-1/2,1\nt,10,9,1\n"),
    );
    let page = page_with(&results, &[]);
    let places = ["-1/2", "9", "10"]
        .map(|value| page.rfind(&format!("<tr><td class=\"number\">{value}<")).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn a_shard_a_stopped_run_and_an_error_never_read_as_holds() {
    let results = Desk::new();
    sweep(&results, "a", json!({"verdict": "holds", "failed": "0", "shard": "2/5"}));
    sweep(&results, "b", json!({"verdict": "incomplete", "failed": "0", "finished": false}));
    sweep(&results, "c", json!({"finished": false}));
    let broken = sweep(&results, "d", json!({"verdict": "error", "error": "[3] divides by zero"}));
    fs::remove_file(broken.join("statistics.csv")).unwrap();
    let page = page_with(
        &results,
        &["shard 2/5 only", ">incomplete<", "stopped early", "provisional", "by zero"],
    );
    assert!(!page.contains(">holds<") && !page.contains("expected:"));
}

#[test]
fn an_unfinished_size_is_in_the_tables_but_not_in_the_charts() {
    let page = |changes: Value, unfinished: [&str; 2], pieces: &[&str]| {
        let results = Desk::new();
        let folder = sweep(&results, "t", changes);
        let [counts, tallied] = unfinished;
        write(
            &folder,
            "statistics.csv",
            &format!("{STATISTICS}9,4,4,3,1,0\n10,5,5,4,1,0\n{counts}"),
        );
        write(&folder, "tally.csv", &format!("{TALLY}t,9,a,4\nt,10,a,5\n{tallied}"));
        let page = page_with(&results, pieces);
        let charts = page.split("<div class=\"chart\">").skip(1);
        let drawn = charts.filter_map(|chart| Some(chart.split_once("</svg>")?.0.to_string()));
        drawn.collect::<Vec<_>>()
    };
    let (whole, unfinished) = (page(json!({}), ["", ""], &[]), ["11,1,1,1,0,0\n", "t,11,b,1\n"]);
    assert_eq!(whole.len(), 2);
    let marks =
        ["part of max_boxes=10; done through size 10", "11 (partial)</t", "From size 11 on"];
    assert_eq!(page(json!({"finished": false}), unfinished, &marks), whole);
    let listed = json!({"finished": false, "complete_through": "", "generated": true});
    assert!(page(listed, unfinished, &["part of the list", "9 (partial)"]).is_empty());
    let shard = json!({"shard": "0/2", "complete_through": ""});
    assert!(page(shard, unfinished, &["part of max_boxes=10<", "From size 9 on"]).is_empty());
}

#[test]
fn counts_after_first_never_stand_beside_the_whole_bound() {
    let desk = Desk::new();
    let shown = |objects: &str| {
        desk.write("a.toml", format!("domain = 'endnim'\nclaim = 'boxes != 3'\n{objects}"));
        let terminal = desk.line("run a.toml --first --out .").exits(1).stdout;
        (terminal, page_with(&desk, &[]))
    };
    let (terminal, page) = shown("bounds.max_boxes = 9");
    assert!(terminal.contains("refuted (done through size 3)"), "{terminal}");
    assert!(terminal.contains("part of max_boxes=9"), "{terminal}");
    assert!(page.contains("part of max_boxes=9; done through size 3"));
    let (terminal, page) = shown("objects = [[1], [3], [4]]");
    assert!(terminal.contains("part of listed objects") && page.contains("part of the list"));
    let (terminal, page) = shown("bounds.max_boxes = 3");
    assert!(!terminal.contains("part") && !page.contains("part of max"), "{terminal}");
    let (terminal, page) = shown("bounds.max_boxes = 9\nrules.take = [[1], [2]]");
    assert_eq!(terminal.matches("refuted (done through size 3)").count(), 2);
    assert!(page.contains("part of max_boxes=9; done through size 3"));
}

#[test]
fn a_sweep_over_rules_is_one_table() {
    let results = Desk::new();
    for (rules, verdict) in [("take=1", "holds"), ("take=1,2", "holds"), ("take=2,3", "refuted")] {
        sweep(&results, &format!("calm/{rules}"), json!({"verdict": verdict}));
    }
    let page = page_with(&results, &["3 rulesets", "holds: 2", "refuted: 1", "<td>take=2,3</td>"]);
    assert_eq!((page.matches("<section").count(), page.matches("<table>").count()), (1, 1));
}

#[test]
fn missing_or_damaged_results_are_named_and_the_last_page_stays() {
    let results = Desk::new();
    let refusal = || results.line("report .").exits(2).stderr;
    assert!(refusal().contains("holds no results"));
    let folder = sweep(&results, "calm", json!({}));
    let page = page_with(&results, &[]);
    write(&folder, "statistics.csv", &format!("{STATISTICS}9,1.7E+38,4,3,1,0\n"));
    assert!(refusal().contains("statistics.csv") && refusal().contains("`1.7E+38` is not a count"));
    write(&folder, "counterexamples.csv", "object\n[1]\n");
    assert!(refusal().contains("counterexamples.csv"));
    assert_eq!(results.read("report.html"), page);
}
