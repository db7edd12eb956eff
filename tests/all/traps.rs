//! What is legal but seldom meant gets a warning, and a mistake gets a hint that fits it.

use crate::common::{Desk, Ran};

fn in_kayles(heap: &str, expression: &str) -> Ran {
    Desk::new().run(&["eval", heap, expression, "--set", "code=0.77"])
}

fn check_kayles(claim: &str, rest: &str) -> Ran {
    let file = format!(
        "domain = 'heap'\nclaim = '{claim}'\n[rules]\ncode = '0.77'\n[bounds]\nmax_heap = 7\n{rest}"
    );
    Desk::new().write("a.toml", file).line("run a.toml --threads 1")
}

#[test]
fn a_text_that_a_word_never_gives_is_respelled() {
    for (expression, advice) in [
        (r#"genus(heaps) != "2^2""#, r#"write "2^20""#),
        (r#""4^{146}" == genus(heaps)"#, r#"write "4^146""#),
        (r#"genus(heaps) not in ["0^120", "1"]"#, r#"write "1^031""#),
        (r#""3" in [genus(x) for x in options(heaps)]"#, r#"write "3^31""#),
        (r#"any(genus(heaps) == g for n, g in [("a", "2^20"), ("b", "0")])"#, r#"write "0^120""#),
        (r#"(genus(heaps), phi(heaps)) == ("2^20", "b²")"#, r#"write "b^2""#),
        (r#"genus(heaps) == "wild""#, "is not a genus"),
        (r#"phi(heaps) == "ba""#, r#"write "ab""#),
        (r#"phi(heaps) == "c^2""#, r#"write "b^2""#),
        (r#"phi(heaps) == "tame""#, r#"or "wild""#),
        (r#"pattern(heaps) == "nnpnn nnnnn""#, r#"write "NNPNNNNNNN""#),
        (r#"pattern(heaps) == "P""#, "ten letters"),
    ] {
        let ran = in_kayles("7", expression).exits(0).says("never gives").says(advice);
        assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    }
    let defines = "[define]\ng = 'genus(heaps)'\nknown = '[\"2^2\"]'\n'among(x, xs)' = 'x in xs'";
    check_kayles("not among(g, known)", defines).says("a.toml:9:").says(r#"write "2^20""#);
}

#[test]
fn what_is_meant_gets_no_warning() {
    for expression in [
        r#"genus(heaps) == "2^20" and phi(heaps) in ["wild", "b", "ab^2", "1", "a", "abc"]"#,
        r#"genus(heaps)[0] == "2" and pattern(heaps)[:2] != "PP" and "P" in pattern(heaps)"#,
        r#"genus(heaps) == read_genus("2^2")"#,
        "is_p(heaps, 2) and not is_p([heap]) and any(is_p(heaps, n) for n in range(4))",
        "is_p(heaps, nim_value(heaps))",
    ] {
        assert_eq!(in_kayles("7", expression).prints("true").stderr, "", "{expression}");
    }
}

#[test]
fn every_genus_that_is_given_reads_as_itself() {
    let claim = "all(read_genus(genus([h])) == genus([h]) for h in range(33))";
    in_kayles("1", claim).prints("true");
    Desk::new().run(&["eval", "1", claim]).prints("true");
}

#[test]
fn a_genus_is_read_as_books_print_it() {
    let printed = "0 1 2 5 10 0^0 1^1 2^2 0^1 1^0 4^{146} 4¹⁴⁶ 4^14646 4^14 2^0520 8^8[10]";
    let full = "0^120 1^031 2^20 5^57 10^(10)8 0^02 1^13 2^20 0^120 1^031 4^146 4^146 4^146 4^146 2^0520 8^8(10)";
    let expression =
        format!("[read_genus(g) for g in {:?}]", printed.split(' ').collect::<Vec<_>>());
    assert_eq!(in_kayles("1", &expression).stdout, format!("[{}]\n", full.replace(' ', ",")));
    for text in ["", "2^", "2^5", "x", "2^(10"] {
        in_kayles("1", &format!("read_genus('{text}')")).exits(2).says("is not a genus");
    }
}

#[test]
fn a_column_in_shorthand_is_named_and_read_genus_cures_it() {
    let desk = Desk::new();
    let file = "domain = 'heap'\nobjects = 'a.csv'\nclaim = 'genus(heaps) == given.genus'\n[rules]\ncode = '0.77'";
    desk.write("a.csv", "object,genus\n1,1^031\n7,2^2\n2,2\n5,4^{146}\n").write("a.toml", file);
    desk.line("run a.toml")
        .exits(1)
        .says("on line 3")
        .says(r#"write "2^20""#)
        .says("`read_genus(given.genus)`");
    desk.write("a.toml", file.replace("given.genus", "read_genus(given.genus)"));
    assert!(!desk.line("run a.toml").exits(0).stderr.contains("warning"));
    desk.line("verify").exits(0);
}

#[test]
fn a_number_from_the_object_is_no_heap_of_its_game() {
    check_kayles("is_p(heap) == (heap == 1)", "").says("write `is_p([heap])`");
    check_kayles("is_p([heap]) == (heap == 1)", "").exits(1).prints("[4]");
    check_kayles("lost(heap - 1)", "[define]\n'lost(n)' = 'is_p(n)'").says("write `is_p([n])`");
    in_kayles("4", "all(is_p(h, 2) for h in heaps)").says("write `is_p([h], 2)`");
    in_kayles("4", "is_p(max(heaps))").says("write `is_p([max(heaps)])`");
    assert_eq!(
        Desk::new().run(&["eval", "4", "is_p(heap)", "--domain", "heap"]).prints("false").stderr,
        ""
    );
}

#[test]
fn a_define_that_cannot_take_its_arguments_is_shown_at_the_call() {
    let ran = check_kayles("f(3) and f(heaps)", "[define]\n'f(x)' = 'x + 1 > 1'");
    ran.exits(2).says("a.toml:2:19").says("`f` fails at `x + 1`");
}

#[test]
fn each_hint_fits_and_works() {
    for (wrong, hint, right, value) in [
        (
            "max(heaps, key=f)",
            "max((f(x), x) for x in xs)[1]",
            "max((-x, x) for x in heaps)[1]",
            "5",
        ),
        (
            "max(heaps, default=0)",
            "if len(xs) > 0 else 0",
            "max(heaps) if len(heaps) > 0 else 0",
            "6",
        ),
        ("heap > 1 & heap < 9", "write `and`", "heap > 1 and heap < 9", "true"),
        ("heap & ~2", "`(-x - 1)`", "heap & (-2 - 1)", "4"),
        ("nim_value(heap)", "nim_value([heap])", "nim_value([heap])", "3"),
    ] {
        in_kayles("[6,5]", wrong).exits(2).says(hint);
        assert_eq!(in_kayles("[6,5]", right).stdout.trim(), value);
    }
}

#[test]
fn a_chain_between_two_tests_is_refused_and_an_honest_one_is_not() {
    let check = |claim: &str| {
        let file = format!("domain = 'heap'\nclaim = '{claim}'\nbounds.max_heap = 9");
        Desk::new().write("a.toml", file).line("check a.toml")
    };
    for (claim, cure) in [
        ("nim_value(heaps) == 0 == heap % 3 == 0", "`iff(nim_value(heaps) == 0, heap % 3 == 0)`"),
        ("heap > 0 == size != len(heaps)", "`iff(heap > 0, size != len(heaps))`"),
        ("heap > size != len(heaps) > size", "`not iff(heap > size, len(heaps) > size)`"),
        ("all(k < heap == size > 2 for k in heaps)", "`iff(k < heap, size > 2)`"),
    ] {
        let refusal = check(claim).exits(2).stderr;
        assert!(refusal.contains(cure), "{refusal}");
    }
    for claim in [
        "0 < heap <= 3",
        "heap == size == sum(heaps)",
        "heap == size == sum(heaps) != 0",
        "0 <= heap == size < 10",
        "0 <= heap != len(heaps) < 10",
        "(heap > 0) == (size > 0)",
    ] {
        assert!(!check(claim).exits(0).stderr.contains("iff"), "{claim}");
    }
}
