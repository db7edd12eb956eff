//! The language by example, in a world with one word: `open`, which is unknown.

mod functions;

use super::*;

struct Bare;

impl World for Bare {
    fn call(&mut self, _: usize, _: &[Value]) -> Eval<Value> {
        Ok(Value::Truth(Truth::Unknown))
    }

    fn subject(&mut self) -> Value {
        Value::sequence([])
    }
}

const OPEN: Word = Word {
    name: "open",
    parameters: &[],
    result: Sort::Truth,
    reads: Reads::Proof,
    meaning: "",
    trap: None,
    offers: crate::Offers::NOTHING,
};

/// The value, or the mistake or fault after a word that says which.
fn run(defines: &[(&str, &str)], text: &str) -> String {
    let attempt = || {
        let mut compiler = Compiler::new(vec![OPEN], Vec::new());
        let compiled = defines.iter().try_for_each(|(name, body)| compiler.define(name, body));
        let node = match compiled
            .and_then(|()| compiler.check_defines())
            .and_then(|()| compiler.expression(text))
        {
            Ok(node) => node,
            Err(mistake) => return format!("mistake: {}", mistake.message),
        };
        let evaluator: &mut Evaluator = &mut Evaluator::new(&compiler.program, Bare);
        let describe =
            |error: NoValue| format!("fault: {}", compiler.program.describe(&error.fault()));
        evaluator.value(&node).map_or_else(describe, |value| value.spelled(Brackets::Square))
    };
    gainsay_math::limits::with_full_stack(attempt).unwrap()
}

fn assert_values(cases: &[(&str, &str)]) {
    for (text, value) in cases {
        assert_eq!(run(&[], text), *value, "{text}");
    }
}

fn assert_all_start(start: &str, texts: &[&str]) {
    for text in texts {
        assert!(run(&[], text).starts_with(start), "{text} gave {}", run(&[], text));
    }
}

#[test]
fn arithmetic_is_exact_with_pythons_precedence() {
    assert_values(&[
        ("0.1 + 0.2 == 0.3", "true"),
        ("1/3 + 1/6", "1/2"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("2 ** -2", "1/4"),
        ("10 - 3 - 2", "5"),
        ("7 // 2 * 2 + 7 % -2", "5"),
        ("2 ** 64 - 1", "18446744073709551615"),
        ("- - 3 * -(1 + 1)", "-6"),
        ("9223372036854775807 + 1 - 2 * 3", "9223372036854775802"),
        ("abs(-9223372036854775807 - 1)", "9223372036854775808"),
        ("[-7 // 2, -7 % 2, 3 * 2 / 4 * 2]", "[-4,1,3]"),
        ("not 1 == 2 and 1 < 2 < 3", "true"),
        ("3 > 2 > 2", "false"),
        ("1 if false else 2 if true else 3", "2"),
    ]);
}

#[test]
fn sequences_and_text_behave_as_in_python() {
    assert_values(&[
        ("(1, 2) == [1, 2]", "true"),
        ("(3,) + (4,) * 2 + 0 * [1] + [5] * -1", "[3,4,4]"),
        ("[1, 2, 3, 4, 5][::-2]", "[5,3,1]"),
        ("[1, 2, 3][-10:10**30]", "[1,2,3]"),
        ("[1, 2, 3][5:0:-1]", "[3,2]"),
        ("[1, 2, 3][2:1]", "[]"),
        ("'misère'[3] + 'abc'[1:] * 2", "èbcbc"),
        ("'PN' in 'NPN'", "true"),
        ("[1, 2] < [1, 2, 0] < [2]", "true"),
        ("(1, 'a')[1]", "a"),
        ("[a * b for a, b in zip([1, 2, 3], [4, 5]) if a > 0]", "[4,10]"),
        ("[i + len(s) for i, (s, _) in enumerate([('ab', 1), ('c', 2)])]", "[2,2]"),
        ("[y for x in range(3) for y in range(x)]", "[0,0,1]"),
        (
            "[x for x in range(5, 0, -2)] + range(2**70, 2**70 + 1)",
            "[5,3,1,1180591620717411303424]",
        ),
    ]);
}

#[test]
fn every_function_has_its_meaning() {
    assert_values(&[
        ("[sum([]), sum(x > 1 for x in [1, 2, 3]), sum(1, 1/2)]", "[0,2,3/2]"),
        ("[min(3, 1, 2), max([1/2, 1/3]), abs(-1/2), len('ab')]", "[1,1/2,1/2,2]"),
        (
            "[gcd(12, -18), gcd([]), gcd(0, 0), gcd(5, 0), lcm(4, 6), lcm([]), lcm(0, 3)]",
            "[6,0,0,5,12,1,0]",
        ),
        ("[xor(5, 3), xor([]), xor(-1, 2**70) + 2**70]", "[6,0,-1]"),
        ("[sorted([2, 1, 2]), distinct([2, 1, 2]), reversed([1, 2])]", "[[1,2,2],[1,2],[2,1]]"),
        ("[mean(1, 2), variance([1, 2, 3]), mex([0, 0, 1, 3, -1]), mex([])]", "[3/2,2/3,2,0]"),
        (
            "[all([]), any([]), all([true, false]), implies(false, false)]",
            "[true,false,false,true]",
        ),
    ]);
}

#[test]
fn unknown_follows_kleenes_rules_and_is_an_error_elsewhere() {
    assert_values(&[
        ("open and false", "false"),
        ("open or true", "true"),
        ("open and true", "unknown"),
        ("not open", "unknown"),
        ("open == open", "unknown"),
        ("iff(open, true)", "unknown"),
        ("[iff(a, b) for a, b in tuples([false, true], 2)]", "[true,false,false,true]"),
        ("implies(open, true)", "true"),
        ("implies(true, open)", "unknown"),
        ("any(open or x == 2 for x in [1, 2])", "true"),
        ("all([open or x == 2 for x in [1, 2]])", "unknown"),
    ]);
    assert_all_start(
        "fault",
        &[
            "1 if open else 2",
            "[open]",
            "sum(open for x in [1])",
            "open < true",
            "open in [true]",
            "[1 for x in [1] if open]",
        ],
    );
}

#[test]
fn evaluation_stops_once_the_answer_is_known() {
    assert_values(&[
        ("false and 1/0 == 1", "false"),
        ("implies(false, 1/0 == 1)", "true"),
        ("2 < 1 < 1/0", "false"),
        ("any(1/x == 1 for x in [1, 0])", "true"),
        ("open and 1/0 == 1", "fault: `1/0`: division by zero"),
    ]);
}

#[test]
fn what_cannot_be_typed_is_refused_and_what_cannot_be_computed_is_a_fault() {
    assert_all_start(
        "mistake",
        &[
            "1 and true",
            "1 == true",
            "1 == 'a'",
            "true + 1",
            "[1] + ['a']",
            "max(3)",
            "1 in 2",
            "3[0]",
            "len(1)",
        ],
    );
    assert_all_start(
        "fault",
        &[
            "[1][1/2]",
            "[1][1]",
            "range(1/2)",
            "2 ** (1/2)",
            "gcd(1/2, 1)",
            "min([])",
            "mean([])",
            "[1][::0]",
            "1 % 0",
        ],
    );
    assert_all_start(
        "fault",
        &[
            "range(10**7 + 1)",
            "[0] * 10**30",
            "3 ** 10**7",
            "[a for a, b in [[1]]]",
            "range(0, 1, 0)",
            "[] * (1/2)",
        ],
    );
}

#[test]
fn the_limit_on_items_counts_what_is_inside_them() {
    let defines = [("half", "[[0] * 999] * 6000"), ("huge", "2 ** 2 ** 20")];
    for text in [
        "[range(i, i + 10**5) for i in range(10**6)]",
        "[[0] * 17] * 10**6",
        "[half, half]",
        "half + half",
        "zip(half, half)",
        "enumerate([[0] * 999] * 10**4)",
        "[huge for i in range(10**4)]",
        "range(huge, huge + 10**4)",
        "['a' * 10**6] * 10**4",
    ] {
        let result = run(&defines, &format!("len({text})"));
        assert!(result.contains("past the limit of 10,000,000 items"), "{text} gave {result}");
    }
    assert_values(&[
        ("len([[0] * 16] * 10**6)", "1000000"),
        ("len([[0] * 1000] * 10**4)", "10000"),
    ]);
}

#[test]
fn defines_and_variables_shadow_the_vocabulary_and_see_only_what_is_above() {
    let defines = [
        ("open", "not open"),
        ("len(x)", "7"),
        ("twice(x)", "x + x"),
        ("less(a, b)", "a - b"),
        ("x", "100"),
    ];
    assert_eq!(run(&defines, "open"), "unknown");
    assert_eq!(run(&defines, "(len([]), twice(2), twice('a'), twice([1]))"), "[7,4,aa,[1,1]]");
    assert_eq!(run(&defines, "less(10, less(5, less(2, 1)))"), "6");
    assert_eq!(
        run(&defines, "[[x + sum for x in range(x)] for sum, x in [(x, 2)]]"),
        "[[100,101]]"
    );
    assert!(run(&[("f(n)", "f(n)")], "1").starts_with("mistake"));
}

#[test]
fn pythons_words_are_not_reserved_and_the_advice_on_them_works() {
    assert_values(&[("[lambda + def for lambda, def in [(1, 2)]]", "[3]")]);
    let defines = [("n", "11"), ("s", "[3, 1, 3]"), ("t", "[1, 3]")];
    for (name, value) in [
        ("log2", "3.459431..3.459432"),
        ("bin", "[1,1,0,1]"),
        ("bit_count", "3"),
        ("startswith", "false"),
        ("endswith", "true"),
        ("pairwise", "[[3,1],[1,3]]"),
        ("accumulate", "[3,4,7]"),
    ] {
        let advised = python::advice(name).unwrap().split('`').nth(1).unwrap();
        assert_eq!(run(&defines, advised), value, "{name}");
    }
}

#[test]
fn a_part_that_reads_a_loop_variable_is_never_reused() {
    assert_values(&[(
        "[sum(x * y for y in range(3)) + sum(z for z in range(3)) for x in range(3)]",
        "[3,6,9]",
    )]);
}

#[test]
fn a_fault_knows_whether_it_is_a_limit() {
    for (text, is_limit) in [("3 ** 10**7", true), ("[0] * 10**8", true), ("1 / 0", false)] {
        let mut compiler = Compiler::new(Vec::new(), Vec::new());
        let node = compiler.expression(text).unwrap();
        let evaluator: &mut Evaluator = &mut Evaluator::new(&compiler.program, Bare);
        assert_eq!(evaluator.value(&node).unwrap_err().fault().is_limit(), is_limit, "{text}");
    }
}

#[test]
fn a_word_can_have_a_type_that_is_made_at_run_time() {
    const PAIR: Sort = Sort::Named("pair");
    let swap = Word { name: "swap", parameters: &[("x", PAIR)], result: PAIR, ..OPEN };
    let mut compiler = Compiler::new(vec![swap], Vec::new());
    let pair = types::Type::of_items(vec![types::Type::Text, types::Type::Number]);
    compiler.named_types.insert("pair", pair);
    assert!(compiler.condition("swap(('a', 1))[1] > 0").is_ok());
    assert_eq!(
        compiler.expression("swap(1)").err().unwrap().message,
        "`swap` cannot take a number"
    );
}

#[test]
fn whole_numbers_are_told_from_fractions() {
    let mut compiler = Compiler::new(Vec::new(), Vec::new());
    compiler.define("twice(x)", "2 * x").unwrap();
    compiler.define("halved(n)", "1 if n == 0 else halved(n - 1) / 2").unwrap();
    compiler.define("doubled(n)", "1 if n == 0 else doubled(n - 1) * 2").unwrap();
    compiler.allow_recursion(1..3);
    let wholes = "-3 + 2 ** 70 % 5; 0.5 // 0.1; twice(2); abs(-1); floor(0.5); len('a'); doubled(3); \
                  sum(k > 1 for k in range(3)); max(n for _, n in runs('aab')); compositions(3)[0][0]";
    let fractions = "4 / 2; 2 ** -1; 0.5 ** 2; 3 % 0.7; twice(0.5); abs(0.5); mean(1, 2); halved(3); \
                     sum(1, 0.5); [1, 0.5][0]; 1 if true else 0.5; first([1], 0.5); left_stop(1)";
    for (texts, wanted) in [(wholes, Type::Whole), (fractions, Type::Number)] {
        for text in texts.split("; ") {
            assert_eq!(compiler.expression(text).unwrap().type_, wanted, "{text}");
        }
    }
}

#[test]
fn what_is_typed_whole_is_never_a_fraction() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut wholes = 0;
    for _ in 0..4_000 {
        let text = random::expression(&mut random);
        let mut compiler = random::compiler();
        let node = compiler.expression(&text).unwrap();
        if node.type_ == Type::sequence(Type::Whole)
            && let Ok(value) = random::plain_outcome(&compiler.program, &node, &[2, 0, 3])
        {
            assert!(!value.contains('/'), "{text} gave {value}");
            wholes += 1;
        }
    }
    assert!(wholes > 200, "{wholes}");
}
