use super::*;

const CLEAN: &str = "object,p,note\n\"[1,2]\",0.5,misère\n[3],-12,\n";

/// In a game whose objects are numbers.
fn read(text: &str, layout: &Layout) -> Result<ObjectTable, String> {
    super::read(text, layout, &|cells| {
        cells.iter().any(|cell| crate::input::object::parse(cell).is_ok())
    })
}

fn read_text(text: &str) -> Result<ObjectTable, String> {
    read(text, &Layout { names: None, typed: vec!["p".into()], numbers: vec!["p".into()] })
}

fn contents(table: ObjectTable) -> Vec<Vec<String>> {
    [table.columns].into_iter().chain(table.rows.into_iter().map(|row| row.cells)).collect()
}

/// The cleaned cells of a number column, from a file with this delimiter.
fn numbers(delimiter: char, cells: &[&str]) -> Result<Vec<String>, String> {
    let rows = cells.iter().map(|cell| format!("[1]{delimiter}\"{cell}\"\n")).join("");
    Ok(read_text(&format!("object{delimiter}p\n{rows}"))?
        .rows
        .into_iter()
        .map(|row| row.cells[1].clone())
        .collect())
}

#[test]
fn each_way_of_saving_gives_the_clean_table() {
    let expected = [["object", "p", "note"], ["[1,2]", "0.5", "misère"], ["[3]", "-12", ""]];
    let forms = [
        ("clean", CLEAN),
        ("semicolons", "object;p;note\n[1,2];0,5;misère\n[3];-12;"),
        ("tabs", "object\tp\tnote\n[1,2]\t0.5\tmisère\n[3]\t-12\t\n"),
        ("a sep line", "sep=:\nobject:p:note\n[1,2]:0.5:misère\n[3]:-12:\n"),
        ("quoted decimal commas", "object,p,note\n\"[1,2]\",\"0,5\",misère\n[3],−12,\n"),
        (
            "titles",
            "Object, p and \"more\nObject\n,,\nobject,p,note\n\"[1,2]\",0.5,misère\n[3],-12,\n",
        ),
        ("case and padding", " OBJECT , \"P\" , note \n \"[1,2]\" , 0.5 , misère \n[3], -12, \n"),
        ("empty rows", "object,p,note\r\n\r\n\"[1,2]\",0.5,misère\r\n,,\r\n \r\n[3],-12,\r\n\r\n"),
        ("empty columns", "object,,p,note,,\n\"[1,2]\",,0.5,misère,,,\n[3],,-12,\n"),
        ("object last", "p,note,object\n0.5,misère,\"[1,2]\"\n-12,,[3]\n"),
        ("row numbers", ",object,p,note\n0,\"[1,2]\",0.5,misère\n1,[3],-12,\n"),
        ("numpy", "# object,p,note\n\"[1,2]\",0.5,misère\n[3],-12,\n"),
        ("a comment", "# object,p\nobject,p,note\n\"[1,2]\",0.5,misère\n[3],-12,\n"),
        ("joined files", "object,p,note\n\"[1,2]\",0.5,misère\nobject,p,note\n[3],-12,\n"),
    ];
    for (form, text) in forms {
        assert_eq!(contents(read_text(text).expect(form)), expected, "{form}");
    }
}

#[test]
fn a_header_alone_is_a_table_without_rows() {
    assert_eq!(contents(read_text("Object;P").unwrap()), [["object", "p"]]);
}

#[test]
fn a_single_column_needs_no_quotes() {
    let table = read("object\n[1,2]\n\"[3,4]\",,\n5,6\n", &Layout::default()).unwrap();
    assert_eq!(contents(table), [["object"], ["[1,2]"], ["[3,4]"], ["5,6"]]);
}

#[test]
fn names_that_differ_only_in_case_can_be_two_columns() {
    assert_eq!(
        contents(read_text("object,P,p\n[1],x,+2").unwrap()),
        [["object", "P", "p"], ["[1]", "x", "2"]]
    );
}

#[test]
fn rows_know_their_line_in_the_file() {
    let table =
        read_text("Title\nobject,p,note\n[1],1,\"two\n\"\"lines\"\"\"\n\n[2],2,x\n").unwrap();
    assert_eq!(table.rows.iter().map(|row| row.line).collect_vec(), [3, 6]);
    assert_eq!(table.rows[0].cells[2], "two\n\"lines\"");
}

#[test]
fn numbers_come_back_in_one_spelling() {
    let written = [
        "+007",
        "−3 / 04",
        ".5",
        "5.",
        "1,5E-07",
        "2e+3",
        "1 234 567",
        "1'234.5",
        "1,234.5",
        "1.234,5",
    ];
    let clean = ["7", "-3/4", "0.5", "5", "1.5e-7", "2e3", "1234567", "1234.5", "1234.5", "1234.5"];
    assert_eq!(numbers(',', &written).unwrap(), clean);
}

#[test]
fn the_rest_of_the_file_settles_a_mark_before_three_digits() {
    let first =
        |delimiter, cells: &[&str]| numbers(delimiter, cells).map(|numbers| numbers[0].clone());
    assert_eq!(first(',', &["1.234"]).unwrap(), "1.234");
    assert_eq!(first(';', &["1,234", "0,5"]).unwrap(), "1.234");
    assert_eq!(first(';', &["1.234", "0.5"]).unwrap(), "1.234");
    assert_eq!(first(',', &["1,234", "1,234,567"]).unwrap(), "1234");
    assert_eq!(first(';', &["1.234", "2.345,6"]).unwrap(), "1234");
    for (delimiter, cells) in
        [(',', ["1,234", "7"]), (';', ["1.234", "7"]), ('\t', ["1.234", "0,5"])]
    {
        let message = first(delimiter, &cells).unwrap_err();
        assert!(
            message.starts_with("line 2: `1")
                && message.contains("write 1234 for the whole number, or 1.2340")
        );
    }
}

#[test]
fn other_cells_never_change_the_value_that_a_cell_has_alone() {
    let cells = [
        "1.234",
        "1,234",
        "0.5",
        "0,5",
        "1.000.000",
        "1,000,000",
        "1.234,5",
        "1,234.5",
        "1 234",
        "12.345",
        "7",
    ];
    for (delimiter, cell) in [',', ';', '\t'].into_iter().cartesian_product(cells) {
        let Ok(alone) = numbers(delimiter, &[cell]) else { continue };
        for (second, third) in cells.into_iter().cartesian_product(cells) {
            let among = numbers(delimiter, &[cell, second, third]);
            assert!(
                among.iter().all(|among| among[0] == alone[0]),
                "{cell} beside {second} and {third}"
            );
        }
    }
}

#[test]
fn a_file_without_a_header_is_cut_in_the_one_way_that_fits() {
    let layout = Layout { names: Some(vec!["object".into(), "p".into()]), ..Layout::default() };
    for text in [
        "# \"A title\n[1, 2] 3\n\n  4\t 5 \n",
        "\"[1, 2]\",3\n4, 5",
        "[1, 2];3\n # aside\n4;5",
        "object p\n\"[1, 2]\" 3\n4 5",
    ] {
        assert_eq!(
            contents(read(text, &layout).expect(text)),
            [["object", "p"], ["[1, 2]", "3"], ["4", "5"]]
        );
    }
    for (text, cause) in [
        ("1 0,5\n", "at its commas or at its spaces"),
        ("#\n1 1\n2 2 2\n", "line 3"),
        ("1 1\n2", "line 2"),
    ] {
        assert!(read(text, &layout).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn bars_and_hashes_are_letters_in_a_game_that_has_them() {
    let is_board = |cell: &str| cell.chars().all(|c| ".#|".contains(c));
    let has_board = |cells: &[&str]| cells.iter().copied().any(is_board);
    let rows = |text: &str, names: &[&str]| {
        let names = (!names.is_empty()).then(|| names.iter().map(|&name| name.into()).collect());
        let table = super::read(text, &Layout { names, ..Layout::default() }, &|cells| {
            cells.iter().copied().any(is_board)
        })?;
        Ok::<_, String>(table.rows.iter().map(|row| row.cells.join(" ")).join(", "))
    };
    let (one, two) = (&["object"][..], &["object", "note"][..]);
    for (text, names) in [
        ("..|..,a\n#.|..,b\n#,c", two),
        ("# Three boards\n..|..;a\n#.|..;b\n#;c", two),
        ("# Three boards\n..|.. a\n#.|.. b\n\"#\" c", two),
        ("# Three boards\nobject,note\n..|..,a\n#.|..,b\n#,c", &[]),
        ("object|note\n\"..|..\"|a\n\"#.|..\"|b\n#|c", &[]),
    ] {
        assert_eq!(rows(text, names).expect(text), "..|.. a, #.|.. b, # c");
    }
    assert_eq!(rows("# Boards\n.|.\n#.#\n##\n#\n", one).unwrap(), ".|., #.#, ##, #");
    for (text, names, cause) in [
        ("..|..\n.#|..", two, "`|` is a letter"),
        (".. 1\n# 0", two, "line 2: `# 0` may be a comment or a row"),
        ("# Boards\n#\n..", one, "line 2: `#` may be a comment or a row"),
        ("#.|..\nobject\n..", &[], "above the header"),
        ("object|note\n..|..|a", &[], "put quotes around a cell that contains `|`"),
    ] {
        assert!(rows(text, names).unwrap_err().contains(cause), "{text}");
    }
    assert_eq!(width_without_header("#.|..|..", &has_board), Some(1));

    let b_file = Layout { names: Some(vec!["object".into(), "g".into()]), ..Layout::default() };
    for text in ["#\n#A002186\n# 5\n####\n1 2", "1|2", "1;2"] {
        assert_eq!(contents(read(text, &b_file).expect(text))[1..], [["1", "2"]]);
    }
}

#[test]
fn only_lists_that_gainsay_wrote_lose_their_formula_guards() {
    let row = |header: &str| {
        read_text(&format!("{header},p,a,b\n[1],1,,'-1/2,'=A1,'tis")).unwrap().rows.remove(0).cells
    };
    assert_eq!(row("object,size,witness")[3..], ["-1/2", "=A1", "'tis"]);
    assert_eq!(read("object,a\n[1],'=A1", &Layout::default()).unwrap().rows[0].cells[1], "'=A1");
}

#[test]
fn a_refusal_names_the_line_the_value_and_the_cause() {
    let cases = [
        (
            "object,p,a\n[1,2],3\n",
            "line 2: `[1,2]` is split over 2 cells; put it in quotes: \"[1,2]\"",
        ),
        ("object,p\n[1],0,5\n", "line 2: `5` in `[1],0,5` is in column 3, which has no name"),
        ("object,p,a\n[1],1\n", "line 2: `[1],1` has no cell for the column `a`"),
        ("object,p\n,1\n", "line 2: `,1` has no object"),
        ("object,p\n\"[1],1\n[2],2\n", "line 2: the quote in `\"[1],1` is never closed"),
        ("object,p\n\"[1,2],1\n\"[2,3]\",2\n", "line 2: the quote in `\"[1,2],1` is never closed"),
        ("object,p\n\"[1]\"x,1\n", "line 2: `x` follows a closing quote"),
        ("object,p,a,a\n", "line 1: two columns are named `a`"),
        ("object,Object,p\n", "line 1: two columns are named `object`"),
        ("Title\nobject,q\n", "line 2: no column is named `p`; the columns are object, q"),
        ("row,p\n[1],1\n", "no column is named `object` (the file starts `row,p`)"),
        ("[1],1\nobject,p\n[2],2\n", "line 1: the object `[1]` is above the header on line 2"),
        ("object,p\n[1],\n", "line 2: the number in the column `p` is missing"),
        ("object,p\n[1],02-Jan\n", "line 2: `02-Jan` in the column `p` is not a number"),
        ("object,p\n[1],1 1/2\n", "is not a number"),
        ("object;p\n[1];1,2,3\n", "is not a number"),
        ("object,p\n[1],1/0\n", "divides by zero"),
        ("object,p\n[1],1e999999\n", "exponent"),
        ("\n", "the file is empty"),
    ];
    for (text, cause) in cases {
        let message = read_text(text).expect_err(text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn what_the_csv_crate_writes_is_read_back() {
    let mut random = fastrand::Rng::with_seed(0);
    for delimiter in b",;\t".repeat(100) {
        let mut rows = vec![vec!["object".to_string(), "p".into(), "note".into()]];
        for _ in 0..random.usize(..5) {
            let letters = ['a', ',', ';', '\t', '"', '\n', ' ', 'é'];
            let inside: String =
                (0..random.usize(..=6)).filter_map(|_| random.choice(letters)).collect();
            let note = if random.bool() { format!("a{inside}b") } else { String::new() };
            rows.push(vec!["[1,2]".into(), "1/3".into(), note]);
        }
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.write_record(row)).unwrap();
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        assert_eq!(contents(read_text(&text).unwrap()), rows);
    }
}
