//! `gainsay table`, and `eval` with a file.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::common::{Desk, shipped};
use itertools::Itertools;

const ENDS: &str = r#"
domain = "endnim"
assume = ["row[0] <= row[-1] + 1"]
claim = "nim_value(row) != row[0]"

[bounds]
max_boxes = 11

[define]
"twice(n)" = "2 * n"

[record]
g = "nim_value(row)"

[tally]
tallest = "max(row)"
"#;

/// Arguments are parted by `|`.
fn table(desk: &Desk, args: &str) -> String {
    desk.run(&["table"].into_iter().chain(args.split('|')).collect_vec()).exits(0).stdout
}

fn cells(csv: &str) -> Vec<Vec<String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn it_has_the_lines_that_a_sweep_lists_when_every_object_fails() {
    let row = r#"g = "nim_value(row)"
        genus = "genus(row)"
        part = "[row[1:], sum(row[:1]) / 3, tame(row)]"
        slow = "2 ** (70 * sum(row[:1]))""#;
    let dice = r#"p = "p(5)""#;
    let heaps = r#"g = "nim_value(heaps)""#;
    for (domain, assume, bounds, records) in [
        ("endnim", "true", "min_boxes = 0\nmax_boxes = 10", row),
        ("endnim", "true", "max_boxes = 12\n[rules]\ntake = [1, 3]", r#"g = "genus(row)""#),
        ("endnim", "row[0] < row[-1] or row[0] == 2", "max_boxes = 11", r#"r = "row[1:]""#),
        ("endnim", "6 / row[0] > 2", "max_stacks = 6\nmax_height = 3\nmin_stacks = 3", row),
        ("endnim", "true", "min_boxes = 61\nmax_boxes = 66\nmax_stacks = 2", row),
        ("dice", "true", "max_face = 3", dice),
        ("dice", "len(dice) != 2", "max_face = 4\nmin_sides = 2\nmax_dice = 3", dice),
        ("heap", "true", "min_heap = 2\nmax_heap = 5\nmin_heaps = 2\nmax_heaps = 4", heaps),
    ] {
        let desk = Desk::new();
        let head = format!("domain = '{domain}'\nassume = ['{assume}']\nclaim = 'false'");
        desk.write("all.toml", format!("{head}\n[record]\n{records}\n[bounds]\n{bounds}"));
        desk.line("run all.toml --keep 100000 --method single").exits(1);
        let mut listed = cells(&desk.read("results/all/counterexamples.csv"));
        listed.iter_mut().for_each(|row| drop(row.remove(2)));
        assert!(listed.len() > 100, "{bounds}");
        for threads in ["1", "3"] {
            assert_eq!(cells(&table(&desk, &format!("all.toml|--threads|{threads}"))), listed);
        }
    }
}

#[test]
fn ordered_rows_are_all_there_once() {
    let rows = cells(&table(&Desk::new(), "endnim|first=row[0]|--ordered|--set|max_boxes=9"));
    assert_eq!(rows.iter().map(|row| &row[0]).unique().count(), 511);
    assert_eq!(rows.len(), 511);
    assert!(rows.iter().all(|row| row[0].starts_with(&format!("[{}", row[2]))));
}

#[test]
fn counts_agree_with_a_tally_and_with_the_failures() {
    let desk = Desk::new();
    desk.write("ends.toml", ENDS).line("run ends.toml --keep 100000").exits(1);
    let mut expected = BTreeMap::<u32, [u32; 2]>::new();
    for row in desk.rows("results/ends/tally.csv") {
        let count: u32 = row["count"].parse().unwrap();
        expected.entry(row["value"].parse().unwrap()).or_default()[0] += count;
    }
    for row in desk.column("results/ends/counterexamples.csv", "object") {
        let heights = row.trim_matches(['[', ']']).split(',').map(|each| each.parse().unwrap());
        expected.entry(heights.max().unwrap()).or_default()[1] += 1;
    }
    let line = |(value, [all, failed]): (u32, [u32; 2])| {
        format!("{value},{all},{},{failed},0\n", all - failed)
    };
    let lines = expected.into_iter().map(line).join("");
    let header = "value,objects,passed,failed,undecided\n";
    assert_eq!(table(&desk, "ends.toml|--by|max(row)"), format!("{header}{lines}"));
}

#[test]
fn undecided_objects_are_counted_apart() {
    let desk = Desk::new();
    let bounds = "max_face = 5\nmin_sides = 3\nmax_dice = 1\nhorizon = 4";
    desk.write("half.toml", format!("domain = 'dice'\nclaim = 'converges'\n[bounds]\n{bounds}"));
    assert_eq!(cells(&table(&desk, "half.toml|--by|len(dice)")), [["1", "16", "15", "0", "1"]]);
    assert!(table(&desk, "half.toml|converges").contains("\"{(1,3,5)}\",5,unknown\n"));
}

#[test]
fn counts_agree_with_the_lines_of_a_table() {
    let desk = Desk::new();
    desk.write("ends.toml", ENDS);
    desk.write("dice.toml", "domain = 'dice'\nclaim = 'p(4) > 1/2'\nbounds.max_face = 3");
    for (source, value, claim) in [
        ("ends.toml|--ordered", "row[-1]", "nim_value(row) != row[0]"),
        ("dice.toml", "len(best(3))", "p(4) > 1/2"),
    ] {
        let mut expected = BTreeMap::<u32, [u32; 4]>::new();
        for row in cells(&table(&desk, &format!("{source}|{value}|{claim}"))) {
            let [.., value, claim] = &row[..] else { panic!("{row:?}") };
            let counts = expected.entry(value.parse().unwrap()).or_default();
            counts[0] += 1;
            counts[if claim == "true" { 1 } else { 2 }] += 1;
        }
        let lines = expected.iter().map(|(value, counts)| {
            [value].into_iter().chain(counts).map(u32::to_string).collect_vec()
        });
        assert_eq!(cells(&table(&desk, &format!("{source}|--by|{value}"))), lines.collect_vec());
    }
    let by_size = table(&desk, "endnim|--by|boxes|--ordered|--set|max_boxes=4|--format|bfile");
    assert_eq!(by_size, "1 1\n2 2\n3 4\n4 8\n");
}

#[test]
fn lists_and_sweeps_over_rules_need_no_claim() {
    let desk = Desk::new();
    desk.write("rows.csv", "object,note\n\"[1,2]\",=1+1\n[2],\"a,\"\"b\"\"\"\n");
    desk.write("list.toml", "domain = 'endnim'\nobjects = 'rows.csv'\nrules.take = [[1], [2]]");
    assert_eq!(
        table(&desk, "list.toml|g=nim_value(row)|given.note|--ordered"),
        r#"rules,object,size,g,given.note
take=1,[2],2,0,"a,""b"""
take=1,"[1,2]",3,1,'=1+1
take=2,[2],2,1,"a,""b"""
take=2,"[1,2]",3,1,'=1+1
"#
    );
    let counts = "rules,value,objects\ntake=1,0,1\ntake=1,1,1\ntake=2,1,2\n";
    assert_eq!(table(&desk, "list.toml|--by|nim_value(row)"), counts);
    assert_eq!(table(&desk, "list.toml|--by|nim_value(row)|--ordered"), counts);
    desk.line("table list.toml boxes --format bfile").exits(2).says("choose the rules with --set");
    desk.line("eval --file list.toml [2] boxes").exits(2).says("such as take=2");
    desk.line("eval --file list.toml [1,2] given.note --set take=1").exits(0).prints("=1+1");
}

#[test]
fn generated_objects_come_smallest_first_and_as_written() {
    let desk = Desk::new();
    let each = "[r for n in range(9, 0, -1) for r in compositions(n)]";
    desk.write("all.toml", format!("domain = 'endnim'\nobjects.each = '{each}'"));
    let generated = cells(&table(&desk, "all.toml|genus(row)"));
    assert!(generated.iter().map(|row| &row[1]).is_sorted());
    let swept = cells(&table(&desk, "endnim|genus(row)|--ordered|--set|max_boxes=9"));
    assert_eq!(generated.iter().sorted().collect_vec(), swept.iter().sorted().collect_vec());
    assert_eq!(table(&desk, "all.toml|--by|boxes > 1"), "value,objects\nfalse,1\ntrue,510\n");
    desk.line("eval --file all.toml [20] boxes").exits(0).prints("20");
}

#[test]
fn each_format_keeps_text_as_text() {
    let desk = Desk::new();
    let written = |format: &str| {
        let columns = r#"a_b='-50% \\x{y}'|n=-boxes/2|boxes==1|row"#;
        table(&desk, &format!("endnim|{columns}|--set|max_boxes=1|--format|{format}"))
    };
    assert_eq!(written("csv").lines().nth(1), Some(r"[1],1,'-50% \x{y},-1/2,true,[1]"));
    assert_eq!(
        written("latex"),
        r"\begin{tabular}{lrlrll}
object & size & a\_b & n & boxes==1 & row \\
\hline
{[1]} & 1 & -50\% \textbackslash{}x\{y\} & $-$1/2 & true & {[1]} \\
\end{tabular}
"
    );
    let json = written("json");
    let (header, row) = json.split_once('\n').unwrap();
    let header: serde_json::Value = serde_json::from_str(header).unwrap();
    let types = header["columns"].as_array().unwrap().iter().map(|column| &column["type"]);
    assert_eq!(types.collect_vec(), ["text", "number", "text", "number", "boolean", "sequence"]);
    assert_eq!(row.trim_end(), r#"["[1]","1","-50% \\x{y}","-1/2","true","[1]"]"#);
    let kayles = "heap|nim_value(heaps)|--set|code=0.77|--set|max_heap=4|--format|bfile";
    assert_eq!(table(&desk, kayles), "1 1\n2 2\n3 3\n4 1\n");
}

#[test]
fn a_count_that_depends_on_the_way_round_is_refused() {
    let desk = Desk::new();
    let file = |more: &str, tally: &str| {
        let tallies = format!("tally = {{ g = 'nim_value(row)', t = '{tally}' }}");
        format!("domain = 'endnim'\nbounds.max_boxes = 14\n{more}\n{tallies}")
    };
    for (more, tally, message) in [
        ("claim = 'true'", "row[0] < row[-1]", "false on [2,1] but true on its mirror [1,2]"),
        ("claim = 'false'", "row", "on [2,1]"),
        ("claim = 'true'", "nim_value(row[1:])", "on [2,1]"),
        ("claim = 'true'\nassume = 'row[0] == row[-1]'", "row[:2]", "on [1,2,1,1]"),
        ("claim = 'true'\nassume = 'boxes == 14'", "row[0]", "mirror [6,8]"),
        ("claim = 'true'\nrules.take = [[1], [2, 3]]", "row[0] * len(take[1:])", "on [2,1]"),
    ] {
        desk.write("a.toml", file(more, tally));
        for line in
            [&["check", "a.toml"][..], &["run", "a.toml"], &["table", "a.toml", "--by", tally]]
        {
            let ran = desk.run(line).exits(2).says(message).says("--ordered").says("`normal(row)`");
            assert_eq!(ran.stdout, "");
        }
        desk.run(&["table", "a.toml", "--by", tally, "--ordered"]).exits(0);
        desk.run(&["table", "a.toml", tally]).exits(0);
    }
    assert!(!desk.path("results").exists());
    // In each of these, something other than chance decides the way round, or it does not matter.
    for (more, tally) in [
        ("claim = 'true'", "normal(row)[0]"),
        ("claim = 'true'\nassume = 'row[0] < row[-1]'", "row[0]"),
        ("claim = 'row[0] <= row[-1]'\nexpect = 'refuted'", "row[0]"),
        ("claim = 'true'\nbounds.max_stacks = 2", "sum(row[:2])"),
        ("claim = 'true'\nobjects = ['[1,2]', '[2,1]']", "row[0]"),
        ("claim = 'true'\nobjects.each = 'compositions(4)'", "row[0]"),
    ] {
        desk.write("a.toml", file(more, tally)).line("run a.toml").exits(0);
        desk.run(&["table", "a.toml", "--by", tally]).exits(0);
    }
    let ordered = table(&desk, "endnim|--by|row[0] < row[-1]|--ordered|--set|max_boxes=4");
    assert_eq!(ordered, "value,objects\nfalse,12\ntrue,3\n");
}

#[test]
fn stored_results_with_a_tally_that_is_now_refused_still_verify_and_report() {
    let desk = Desk::new();
    desk.copy(shipped("tests/fixtures/one-sided-tally-1"), "results");
    desk.line("verify results").exits(0).prints("agrees");
    desk.line("report results").exits(0);
    assert!(desk.read("results/report.html").contains("left_lower"));
}

#[test]
fn a_bfile_of_counts_has_its_zeros() {
    let desk = Desk::new();
    let counts =
        |args: &str| table(&desk, &format!("endnim|--format|bfile|--set|max_boxes=5|{args}"));
    assert_eq!(counts("--by|boxes|--where|boxes in [2, 4]"), "1 0\n2 2\n3 0\n4 6\n5 0\n");
    assert_eq!(counts("--by|size|--where|boxes in [2, 4]|--ordered"), "1 0\n2 2\n3 0\n4 8\n5 0\n");
    assert_eq!(counts("--by|boxes|--where|false|--set|min_boxes=4"), "4 0\n5 0\n");
    for way in ["", "|--ordered"] {
        let args = format!("--by|3 - 2 * boxes|--where|boxes < 3{way}");
        assert_eq!(counts(&args), "-1 2\n0 0\n1 1\n");
    }
    let line = "table endnim --by boxes --format bfile --set max_boxes=3";
    desk.line(line).exits(0).says("up to reversal");
    assert_eq!(desk.line(&format!("{line} --ordered")).exits(0).stderr, "");
    assert_eq!(desk.line("table heap --by size --format bfile --set max_heap=3").stderr, "");
}

#[test]
fn what_is_no_bfile_is_refused_with_advice() {
    for (args, cause, advice) in [
        ("endnim boxes --set max_boxes=4", "[2] and [1,1] both have size 2", "--by size"),
        (
            "heap heap --where heap!=2 --set max_heap=4",
            "between [1] and [3]",
            "give size 2 a value",
        ),
        ("heap 2/heap --set max_heap=4", "on [3]: a b-file holds only integers", "numerator"),
        ("heap --by heap/2 --set max_heap=4", "only integers, not 1/2", "numerator"),
        ("heap heap>1 --set max_heap=4", "true or false", "1 if ... else 0"),
        ("heap --by genus(heaps) --set max_heap=4", "not a number", "--format csv"),
        ("heap heaps --set max_heap=4", "not a number", "--format csv"),
        ("heap --by 10**heap --set max_heap=40", "limit of 100,000 lines", "--format csv"),
    ] {
        Desk::new().line(&format!("table {args} --format bfile")).exits(2).says(cause).says(advice);
    }
}

#[test]
fn heaps_can_start_at_zero() {
    let desk = Desk::new();
    let kayles = "heap|nim_value(heaps)|--set|code=0.77|--set|min_heap=0|--set|max_heap=4";
    assert_eq!(table(&desk, &format!("{kayles}|--format|bfile")), "0 0\n1 1\n2 2\n3 3\n4 1\n");
    for (counts, objects, smallest) in [
        ("max_heaps = 1", 4, "[]"),
        ("max_heaps = 3", 20, "[]"),
        ("min_heaps = 2\nmax_heaps = 2", 6, "[1,1]"),
    ] {
        let bounds = format!("[bounds]\nmin_heap = 0\nmax_heap = 3\n{counts}");
        desk.write("a.toml", format!("domain = 'heap'\nclaim = 'false'\n{bounds}"));
        desk.line("run a.toml").exits(1);
        let listed = desk.column("results/a/counterexamples.csv", "object");
        assert_eq!((listed.len(), &*listed[0]), (objects, smallest));
        assert_eq!(cells(&table(&desk, "a.toml")).iter().map(|row| &*row[0]).collect_vec(), listed);
        desk.line("verify results").exits(0);
    }
}

#[test]
fn a_latex_table_that_is_longer_than_a_page_is_a_longtable() {
    let rows =
        |rows: u32| table(&Desk::new(), &format!("heap|--set|max_heap={rows}|--format|latex"));
    assert!(
        rows(35).starts_with("\\begin{tabular}{lr}\n") && rows(35).ends_with("\\end{tabular}\n")
    );
    let long = rows(36);
    let (comment, long) = long.split_once('\n').unwrap();
    assert!(comment.starts_with('%') && comment.ends_with("\\usepackage{longtable}"));
    assert!(
        long.starts_with("\\begin{longtable}{lr}\nobject & size \\\\\n\\hline\n\\endhead\n{[1]}")
    );
    assert!(long.ends_with("{[36]} & 36 \\\\\n\\end{longtable}\n"));
    let signs = table(&Desk::new(), "heap|g ≤ 1='±↑é中'|--set|max_heap=1|--format|latex");
    assert!(signs.contains(r"g $\le$ 1") && signs.contains(r"$\pm$$\uparrow$é\texttt{[U+4E2D]}"));
}

/// Compiles a table, and gives its number of pages.
fn pages(desk: &Desk, preamble: &str, table: &str) -> usize {
    let start = format!("\\documentclass[12pt]{{article}}{preamble}\\begin{{document}}");
    desk.write("a.tex", format!("{start}\n{table}\\end{{document}}\n"));
    let mut pdflatex = Command::new("pdflatex");
    pdflatex
        .args(["-interaction=nonstopmode", "-halt-on-error", "a.tex"])
        .current_dir(desk.path(""));
    let output = pdflatex.env("TEXMFVAR", desk.path("fonts")).output().unwrap();
    let log = String::from_utf8_lossy(&std::fs::read(desk.path("a.log")).unwrap()).into_owned();
    assert!(output.status.success(), "{log}");
    assert!(!log.contains("Overfull \\vbox") && !log.contains("Missing character"), "{log}");
    let (_, rest) = log.split_once("Output written on a.pdf (").unwrap();
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_tables_compile_and_lose_no_row_off_the_page() {
    let desk = Desk::new();
    let latex = |args: &str| table(&desk, &format!("{args}|--format|latex"));
    assert_eq!(pages(&desk, "", &latex("heap|heap ≤ 3|n=-heap|--set|max_heap=35")), 1);
    assert_eq!(pages(&desk, "\\usepackage{longtable}", &latex("heap|--set|max_heap=150")), 5);

    let letters = (' '..='\u{4ff}').chain('\u{2000}'..='\u{2aff}').chain("中😀𝒢𝒩𝒫".chars());
    let mut list = csv::Writer::from_path(desk.path("letters.csv")).unwrap();
    list.write_record(["object", "letters"]).unwrap();
    for (heap, letters) in (1..).zip(&letters.filter(|c| !c.is_control()).chunks(8)) {
        list.write_record([format!("[{heap}]"), format!("x{}x", letters.format(""))]).unwrap();
    }
    list.flush().unwrap();
    desk.write("letters.toml", "domain = 'heap'\nobjects = 'letters.csv'");
    assert!(pages(&desk, "\\usepackage{longtable}", &latex("letters.toml|given.letters")) > 10);
}

#[test]
fn every_csv_guards_a_position_that_looks_like_a_formula() {
    let desk = Desk::new();
    let game = "[game]\npositions = 'words(\"-+\", size)'\nsize = 'len(position)'\n";
    let cuts = "'[position[:i] for i in range(1, len(position))]'";
    for moves in [format!("moves = {cuts}"), format!("left = {cuts}\nright = {cuts}")] {
        desk.write("signs.toml", format!("{game}{moves}"));
        let shown = desk.line("show --domain signs.toml --csv +-+").exits(0).stdout;
        let objects = cells(&shown).into_iter().map(|row| row[0].clone()).unique().sorted();
        assert_eq!(objects.collect_vec(), ["'+", "'+-", "'+-+"]);
        let rows = table(&desk, "signs.toml|position|--set|max_size=1");
        assert!(rows.contains("'+,1,'+\n") && rows.contains("'-,1,'-\n"), "{rows}");
        assert!(table(&desk, "signs.toml|--by|position|--set|max_size=1").contains("\n'+,1\n"));
    }
}

#[test]
fn mistakes_are_shown_where_they_are() {
    let desk = Desk::new();
    desk.write("ends.toml", ENDS).write("bad.toml", ENDS.replace("2 * n", "2 * m"));
    for (line, message) in [
        ("table endnim boxes", "add --set max_boxes=N"),
        ("table dice", "add --set max_face=N"),
        ("table endnin", "did you mean `endnim`?"),
        ("table ends", "did you mean ends.toml?"),
        ("table ends.toml --set max_face=3", "not a key of endnim"),
        ("table ends.toml boxes 1+bxes", "the expression:1:3"),
        ("table ends.toml --where boxes", "--where:1:1"),
        ("table bad.toml boxes", "bad.toml:10:"),
        ("table ends.toml g=1", "two columns are named `g`"),
        ("table ends.toml 1 2 --format bfile", "exactly one column"),
        ("table ends.toml --by 1/(boxes-3)", "on [3]"),
        ("table endnim --by row --ordered --set max_boxes=40", "100,000 distinct values"),
    ] {
        desk.line(line).exits(2).says(message);
    }
}

#[test]
fn a_failing_column_ends_an_endless_table_at_its_object() {
    let ran = Desk::new().line("table endnim q=6//(boxes+stacks-13) --set max_boxes=60");
    let ran = ran.exits(2).says("on [1,1,2,1,1,1]: in the column `q`: `6//(boxes+stacks-13)`");
    assert!(ran.stdout.ends_with("\"[3,1,1,1,1]\",7,-6\n"), "{}", ran.stdout);
}

#[cfg(unix)]
#[test]
fn it_ends_when_its_reader_does_and_stops_at_a_signal() {
    let desk = Desk::new();
    let start = |condition: &str| {
        let args = ["table", "endnim", "--set", "max_boxes=60", "--where", condition];
        let mut child = desk.command(&args).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.nth(1).unwrap().unwrap(), "[1],1");
        (child, lines)
    };
    for condition in ["true", "boxes == 1"] {
        let (mut child, lines) = start(condition);
        drop(lines);
        assert_eq!(child.wait().unwrap().code(), Some(0));
        let (mut child, _unread) = start(condition);
        // SAFETY: it signals this test's own child.
        unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn eval_takes_a_files_defines_and_gives_types() {
    let desk = Desk::new();
    desk.write("ends.toml", ENDS);
    let value = |line: &str| desk.line(line).exits(0).stdout;
    assert_eq!(value("eval --file ends.toml [20,1] twice(boxes)"), "42\n");
    let json = value("eval --file ends.toml [2,1] boxes/2 --json");
    assert_eq!(json, "{\"type\":\"number\",\"value\":\"3/2\"}\n");
    assert_eq!(value("eval [2,1] row --json"), "{\"type\":\"sequence\",\"value\":\"[2,1]\"}\n");
    desk.line("eval --file ends.toml [1] twise(1)").exits(2).says("did you mean `twice`?");
}

#[test]
fn pairs_are_counted_as_the_listed_objects_have_them() {
    let desk = Desk::new();
    let records = |csv: String| -> Vec<Vec<String>> {
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
    };
    for (source, one, other) in [
        ("endnim|--set|max_boxes=11", "size", "nim_value(row)"),
        ("endnim|--set|max_boxes=7|--ordered", "row[:2]", "'a,' if row[0] > 1 else ',]' # why"),
        ("endnim|--set|max_boxes=7", "outcome(row)", "genus(row)"),
        ("dice|--set|max_face=3", "p(3)", "dice[0]"),
        ("toppling|--set|max_size=4", "value(position)", "size > 2"),
    ] {
        let listed = records(table(&desk, &format!("{source}|{one}|{other}")));
        let expected = listed.iter().map(|row| row[2..].to_vec()).counts();
        let counted = records(table(&desk, &format!("{source}|--by|{one}|--by|{other}")));
        assert_eq!(counted.len(), expected.len(), "{source}");
        for row in counted {
            assert_eq!(row[2], expected[&row[..2]].to_string(), "{source}: {row:?}");
        }
    }
}

#[test]
fn pairs_have_every_format_and_the_outcomes_of_a_claim() {
    let desk = Desk::new();
    let pascal = |format: &str| {
        let by = "--by|size|--by|k=stacks|--ordered";
        table(&desk, &format!("endnim|--set|max_boxes=10|{by}|--format|{format}"))
    };
    assert!(pascal("csv").starts_with("size,k,objects\n1,1,1\n2,1,1\n"));
    assert!(pascal("csv").ends_with("10,9,9\n10,10,1\n"));
    assert!(pascal("bfile").starts_with("1 1\n2 1\n3 1\n4 1\n5 2\n6 1\n7 1\n8 3\n"));
    assert!(pascal("latex").contains("{rrr}\nsize & k & objects"));
    assert!(pascal("json").contains("[\"4\",\"2\",\"3\"]"));
    let gaps = "endnim|--set|max_boxes=2|--by|2 * size|--by|2 * stacks|--format|bfile";
    assert_eq!(table(&desk, gaps), "2 1\n3 0\n4 1\n5 0\n6 1\n");

    desk.write("a.toml", "domain = 'endnim'\nclaim = 'row[0] < 2'\nbounds.max_boxes = 3");
    let fared = table(&desk, "a.toml|--by|size|--by|stacks");
    assert!(fared.ends_with("3,1,1,0,1,0\n3,2,1,0,1,0\n3,3,1,1,0,0\n"), "{fared}");
    desk.line("table a.toml --by size --by row[0]<row[-1] --where max(row)<9 --set max_boxes=6")
        .exits(2)
        .says("--ordered");
}

#[test]
fn a_list_of_objects_in_place_of_a_conjecture_is_pointed_to_objects() {
    let desk = Desk::new();
    desk.write("few.g6", "A_\nBw\n").write("many.g6", "Bw\n".repeat(400_000));
    desk.write("rows.csv", "object,g\n\"[1,2]\",3\n");
    for file in ["few.g6", "many.g6", "rows.csv"] {
        for command in ["table", "run"] {
            let ran = desk.line(&format!("{command} {file}")).exits(2);
            ran.says("is not a conjecture").says(&format!("objects = \"{file}\""));
        }
    }
    // A conjecture may have any name, and a mistake in it keeps its place.
    desk.write("a.txt", "domain = 'endnim'\nbounds.max_boxes = 2").line("table a.txt").exits(0);
    desk.write("a.txt", "domain = endnim").line("table a.txt").exits(2).says("a.txt:1:");
}
