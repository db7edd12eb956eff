//! Objects and files as people type and save them give the result of the clean form, or a message
//! on why not.

use crate::common::Desk;

const FILE: &str = r#"title = "Misère"
domain = "dice"
claim = "all(p(k) - 1 <= -1/8 or p(k) >= 1 and k != 3 for k in piles)"
expect = "refuted"
[rules]
play = "misere"
[bounds]
max_face = 3
horizon = 9
"#;

const READER: &str = r#"domain = "dice"
objects = "list.csv"
claim = "p(given.k) == given.chance"
expect = "refuted"
[given]
k = "number"
chance = "number"
[record]
chance = "given.chance"
note = "given.note"
"#;

const LIST: &str =
    "object,k,chance,note\n\"{(1,2),(2,3)}\",4,0.25,right\n\"{(1,2)}\",2,0.75,misère\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

fn with_list(list: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    desk.write("a.toml", READER).write("list.csv", list);
    desk
}

#[test]
fn an_object_is_the_same_however_it_is_typed() {
    let desk = Desk::new();
    let value = |object, word| desk.run(&["eval", object, word]).exits(0).stdout;
    for dice in
        ["{(1,2),(2,3)}", " { (2, 3), (1, 2), } ", "{(3,2),(2,1)}", "(1,2) (2,3)", "[[1,2],[2,3]]"]
    {
        assert_eq!(value(dice, "dice"), "[(1,2),(2,3)]\n", "{dice}");
    }
    for row in ["[1,2,1]", "[ 1, 2, 1, ]", "1,2,1", "1 2 1", "[1,0,2,1,0]"] {
        assert_eq!(value(row, "row"), "[1,2,1]\n", "{row}");
    }
    assert_eq!(value("[0]", "row"), "[]\n");
}

#[test]
fn a_file_may_list_objects_without_quotes() {
    let desk = Desk::new();
    let file = "domain='endnim'\nclaim='boxes<3'\nobjects=[[1], [1, 2], '4']\nexpect='refuted'\nexpect_smallest=[1,2]";
    desk.write("a.toml", file).line("run a.toml").exits(0);
    assert_eq!(
        desk.read("results/a/counterexamples.csv"),
        "object,size,witness\n\"[1,2]\",3,\n[4],4,\n"
    );
}

#[test]
fn a_conjecture_file_is_the_same_however_it_is_saved() {
    let results = |bytes: &[u8]| {
        let desk = Desk::new();
        desk.write("a.toml", bytes).line("run a.toml").exits(0);
        desk.csvs("results")
    };
    let pasted = FILE.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace('-', "−");
    let clean = results(FILE.as_bytes());
    assert!(clean["summary.csv"].contains("play=misere"));
    for bytes in [
        format!("\u{feff}{FILE}").into_bytes(),
        FILE.replace('\n', "\r\n").into_bytes(),
        FILE.replace("misere", "misère").replace("\"dice\"", "\"Dice\"").into_bytes(),
        pasted.into_bytes(),
        utf16(FILE),
        windows_1252(&FILE.replace("misere", "Misère")),
    ] {
        assert_eq!(results(&bytes), clean, "{}", String::from_utf8_lossy(&bytes));
    }
    let endnim = results(b"domain = 'EndNim'\nclaim = 'tame(row)'\nobjects = ['1']");
    assert!(endnim["summary.csv"].contains("a,endnim,holds"));
}

#[test]
fn a_list_of_objects_is_the_same_however_it_is_saved() {
    let semicolons = "object;k;chance;note\n{(1,2),(2,3)};4;0.25;right\n{(1,2)};2;0.75;misère\n";
    for bytes in [
        LIST.into(),
        semicolons.into(),
        semicolons.replace(';', "\t").into_bytes(),
        semicolons.replace('.', ",").into_bytes(),
        LIST.replace("0.75", "\"0,75\"").replace("0.25", "1/4").into_bytes(),
        format!("sep=;\r\n{}", semicolons.replace('\n', "\r\n")).into_bytes(),
        utf16(&semicolons.replace(';', "\t")),
        format!("\u{feff}Table 1, as printed\n\n{LIST}").into_bytes(),
        LIST.replace("object,k,chance,note", "Object, K ,CHANCE,Note").into_bytes(),
        LIST.replace('\n', "\n,,,\n\n").into_bytes(),
    ] {
        let desk = with_list(&bytes);
        desk.line("run a.toml").exits(0);
        let found = desk.read("results/a/counterexamples.csv");
        assert_eq!(found, "object,size,witness,chance,note\n\"{(1,2)}\",2,,3/4,misère\n");
        assert_eq!(desk.rows("results/summary.csv")[0]["passed"], "1");
    }
}

#[test]
fn an_old_code_page_gets_a_warning_and_is_refused_where_it_could_decide() {
    let desk = with_list(windows_1252(LIST));
    desk.line("run a.toml")
        .exits(0)
        .says("list.csv: line 3 has bytes that are not UTF-8 text; save the file as UTF-8");
    assert_eq!(desk.column("results/a/counterexamples.csv", "note"), ["mis\u{FFFD}re"]);
    let start = "domain = 'dice'\nobjects = 'list.csv'\n";
    for rest in
        ["claim = 'given.note != \"misère\"'", "claim = 'true'\n[tally]\nnote = 'given.note'"]
    {
        desk.write("b.toml", format!("{start}{rest}"))
            .line("run b.toml")
            .exits(2)
            .says("list.csv: on line 3");
    }
    desk.write("list.csv", LIST);
    desk.write("b.toml", windows_1252(&format!("{start}title = 'é'\nclaim = 'true # é'")));
    desk.line("run b.toml").exits(0).says("b.toml: line 3 (and 1 more) has bytes");
    desk.write(
        "b.toml",
        windows_1252(&format!("{start}claim = 'given.note != x'\n[define]\nx = '\"misère\"'")),
    );
    desk.line("run b.toml").exits(2).says("b.toml:5:").says("save the file as UTF-8");
}

/// A desk whose `a.toml` claims this of the Kayles positions in `list.csv`.
fn kayles(list: &str, claim: &str, given: &str) -> Desk {
    let desk = with_list(list);
    let file = format!(
        "domain = 'heap'\nobjects = 'list.csv'\nclaim = '{claim}'\n[rules]\ncode = '0.77'\n"
    );
    desk.write("a.toml", format!("{file}[given]\n{given}"));
    desk
}

fn assert_only_heap_5_fails(desk: &Desk) {
    desk.line("run a.toml").exits(1);
    assert_eq!(desk.column("results/a/counterexamples.csv", "object"), ["[5]"]);
    assert_eq!(desk.column("results/summary.csv", "passed"), ["1"]);
    desk.line("verify").exits(0);
}

#[test]
fn lists_are_read_as_pandas_numpy_and_mathematica_write_them() {
    for list in [
        ",object,g\n0,4.0,1.0\n1,5.0,3.0\n",
        "# object,g\n4,1\n5,3\n",
        "# object g\n4.000000000000000000e+00 1.000000000000000000e+00\n5.000000000000000000e+00 3.0e+00\n",
        "\"object\",\"g\"\n\"{2, 1}\",3\n\"{5}\",3\n",
    ] {
        assert_only_heap_5_fails(&kayles(list, "nim_value(heaps) == given.g", "g = 'number'"));
    }
}

#[test]
fn a_b_file_is_read_by_following_the_advice() {
    let desk = kayles("# Kayles\n4 1\n5 3\n", "nim_value(heaps) == given.g", "g = 'number'");
    let advice = r#"objects = { path = "list.csv", columns = ["object", "g"] }"#;
    desk.line("run a.toml").exits(2).says(advice);
    assert_only_heap_5_fails(
        desk.write("a.toml", desk.read("a.toml").replace("objects = 'list.csv'", advice)),
    );
}

#[test]
fn a_column_of_another_type_is_read_by_following_the_advice() {
    for (list, claim, advice) in [
        (",object,P\n0,4,True\n1,5,TRUE\n", "is_p(heaps) == given.P", "P = \"boolean\""),
        ("object,P\n4,1\n5,no\n", "given.P", "P = \"boolean\""),
        (
            "object,to\n4,\"[2, 1]\"\n5,[1]\n",
            "normal(given.to) in options(heaps)",
            "to = \"numbers\"",
        ),
        ("object;s\n4;(2,1) (3)\n5;(3)\n", "given.s == [[3], [1, 2]]", "s = \"dice\""),
        ("object,a(n)\n4,1\n5,3\n", "nim_value(heaps) == given[\"a(n)\"]", "\"a(n)\" = \"number\""),
    ] {
        kayles(list, claim, "").line("run a.toml").exits(2).says(advice);
        assert_only_heap_5_fails(&kayles(list, claim, advice));
    }
    kayles("object,a(n)\n5,4", "1 == given.a(n)", "")
        .line("run a.toml")
        .exits(2)
        .says("given['a(n)']");
    kayles("object,P\n5,N", "given.P", "P = 'boolean'")
        .line("run a.toml")
        .exits(2)
        .says("line 2, `N`");
}

#[test]
fn another_column_never_changes_a_number() {
    let desk = kayles(
        "object,a,b\n[1],1.234,5\n[2],1,1.000.000\n",
        "given.a < 2",
        "a = 'number'\nb = 'number'",
    );
    desk.line("run a.toml").exits(2).says("line 2: `1.234`").says("1.2340");
    desk.write("list.csv", desk.read("list.csv").replace("1.234", "1.2340"))
        .line("run a.toml")
        .exits(0);
}

#[test]
fn a_list_with_only_a_header_is_vacuous() {
    with_list("object,k,chance,note\n").line("run a.toml").exits(1).prints("vacuous");
}

#[test]
fn a_list_that_could_be_misread_is_refused_with_its_line() {
    for (row, cause) in [
        ("\"(1,2)\",\"1,200\",1,x", "ambiguous"),
        ("(1,2),2,1,x", "put it in quotes"),
        ("\"(1,2)\",2,0,5,x", "no name"),
        ("\"(1,2)\",2,,x", "missing"),
        ("\"(1,2)\",2,n/a,x", "not a number"),
        ("\"(1,2),2,1,x", "never closed"),
        ("Total,2,1,x", "not a dice set"),
    ] {
        let desk = with_list(format!("object,k,chance,note\n{row}\n"));
        desk.line("run a.toml").exits(2).says("list.csv: line 2").says(cause);
    }
    with_list(b"PK\x03\x04\x14\0").line("run a.toml").exits(2).says("spreadsheet");
}

#[test]
fn counterexamples_read_back_with_a_warning_for_each_trap() {
    let desk = Desk::new();
    let (wild, rules) = (
        "domain = 'endnim'\nclaim = 'tame(row)'\nexpect = 'refuted'\n",
        "[rules]\ntake = [2, 3]\n",
    );
    desk.write("a.toml", format!("{wild}{rules}[bounds]\nmax_boxes = 11"))
        .line("run a.toml")
        .exits(0);
    desk.write("b.toml", format!("{wild}objects = 'results/a/counterexamples.csv'\n{rules}"));
    assert!(!desk.line("run b.toml").exits(0).stderr.contains("warning"));
    assert_eq!(
        desk.read("results/b/counterexamples.csv"),
        desk.read("results/a/counterexamples.csv")
    );

    let other_rules = "made under the rules take=2,3, but is read under the rules take=1";
    desk.line("run b.toml --set take=1").exits(1).says(other_rules);
    desk.line("run a.toml --keep 2").exits(0).says("only the 2 smallest");
    desk.line("run b.toml").exits(0).says("cut short by --keep");
    desk.line("run a.toml --shard 0/2").exits(0);
    desk.line("check b.toml").exits(0).says("provisional");
}

#[test]
fn a_search_that_the_normal_form_defeats_gets_a_warning() {
    let desk = Desk::new();
    for (object, trap, fix) in [
        ("[1,3]", "[1, 2] in options(row)", "normal([1, 2]) in options(row)"),
        ("(1,2)", "(2, 1) in dice", "sorted((2, 1)) in dice"),
    ] {
        desk.run(&["eval", object, trap])
            .prints("false")
            .says("warning")
            .says(fix.split(" in ").next().unwrap());
        assert_eq!(desk.run(&["eval", object, fix]).prints("true").stderr, "");
    }
}

#[test]
fn what_a_run_ignores_gets_a_warning() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "domain = 'dice'\nclaim = 'true'\nobjects = ['(1,5)']\n[bounds]\nmax_face = 3\nhorizon = 5",
    );
    let ran = desk
        .line("run a.toml --profile night")
        .exits(0)
        .says("`max_face` has no effect")
        .says("[profile.night]");
    assert!(!ran.stderr.contains("`horizon` has"));
}

#[test]
fn text_never_becomes_a_formula_or_markup_and_reads_back_whole() {
    let desk = Desk::new();
    let file = "title = '<i>x</i>'\ndomain = 'endnim'\nclaim = 'false'\nexpect = 'refuted'\nobjects = ['1']\n";
    let columns = "[record]\n'@a' = '-3'\nb = '\"=1+1\"'\n[tally]\n'+c' = '\"-<i>\"'";
    desk.write("=a.toml", format!("{file}{columns}")).line("run =a.toml").exits(0);
    assert_eq!(
        desk.read("results/=a/counterexamples.csv"),
        "object,size,witness,'@a,b\n[1],1,,-3,'=1+1\n"
    );
    assert_eq!(desk.read("results/=a/tally.csv"), "tally,size,value,count\n'+c,1,'-<i>,1\n");
    assert_eq!(desk.rows("results/summary.csv")[0]["conjecture"], "'=a");
    desk.line("report").exits(0);
    assert!(!desk.read("results/report.html").contains("<i>"));

    desk.write(
        "b.toml",
        "domain='endnim'\nobjects='results/=a/counterexamples.csv'\nclaim='given.b == \"=1+1\"'",
    );
    desk.line("run b.toml").exits(0).prints("holds");
}

#[test]
fn boards_keep_their_bars_hashes_spaces_and_signs() {
    let game = "[game]\npositions = 'words(\".#|+ \", size)'\nsize = 'len(position)'\nmoves = '[position[1:]]'";
    let lengths = |columns: &str, list: &str| {
        let desk = Desk::new();
        let file = format!("objects = {columns}\nclaim = 'false'\nexpect = 'refuted'\n{game}");
        desk.write("a.toml", file).write("list", list).line("run a.toml").exits(0);
        desk.column("results/a/counterexamples.csv", "size").join(" ")
    };
    let named = |names| format!("{{ path = 'list', columns = {names} }}");
    assert_eq!(lengths(&named("['object', 'note']"), "#|.,first\n..|..,second\n"), "3 5");
    assert_eq!(lengths(&named("['object']"), "# Three rows\n##\n#\n#.#\n"), "1 2 3");
    assert_eq!(lengths("'list'", "object\n.\n. \n"), "1 2");
    assert_eq!(lengths("'list'", "object,size\n'+.+,3\n"), "3");
}

#[test]
fn marks_that_are_no_letters_of_the_game_are_punctuation() {
    let named = "{ path = 'list', columns = ['object', 'note'] }";
    for (objects, list) in [
        (named, "#Rows\n####\nLRL|a\n"),
        (named, "LRL;a\n"),
        ("'list'", "Some rows\nobject,note\nLRL,a\n"),
    ] {
        let file = format!("domain = 'toppling'\nobjects = {objects}\nclaim = 'size == 3'");
        Desk::new().write("a.toml", file).write("list", list).line("run a.toml").exits(0);
    }
}
