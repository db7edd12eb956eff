//! Generators, streaming and the functions of numbers, sequences and texts.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::*;

/// The lists are those of Python's `itertools`, and the counts those of OEIS A000041.
#[test]
fn generators_give_their_items_in_order() {
    assert_values(&[
        ("product([1, 2], 'ab', [0])", "[[1,a,0],[1,b,0],[2,a,0],[2,b,0]]"),
        ("[product([1, 2]), product([1], [])]", "[[[1],[2]],[]]"),
        ("[s * n for n, s in product([1, 2], 'a')]", "[a,aa]"),
        ("combinations([3, 1, 2, 1], 2)", "[[3,1],[3,2],[3,1],[1,2],[1,1],[2,1]]"),
        ("[combinations([1], 0), combinations([1], 10**30)]", "[[[]],[]]"),
        ("tuples([2, 1], 2)", "[[2,2],[2,1],[1,2],[1,1]]"),
        ("[tuples([], 0), tuples([], 2), tuples([7], 3)]", "[[[]],[],[[7,7,7]]]"),
        ("words('Lé', 2) + words(['ab', 'c'], 2)", "[LL,Lé,éL,éé,abab,abc,cab,cc]"),
        ("words('LR', 0) == ['']", "true"),
        ("subsets([1, 2, 3])", "[[],[1],[2],[3],[1,2],[1,3],[2,3],[1,2,3]]"),
        ("compositions(4)", "[[1,1,1,1],[1,1,2],[1,2,1],[1,3],[2,1,1],[2,2],[3,1],[4]]"),
        ("partitions(5)", "[[1,1,1,1,1],[2,1,1,1],[2,2,1],[3,1,1],[3,2],[4,1],[5]]"),
        ("[compositions(0), partitions(0), subsets([])]", "[[[]],[[]],[[]]]"),
        ("[len(partitions(n)) for n in [10, 20, 30]]", "[42,627,5604]"),
        ("partitions(9) == distinct(reversed(sorted(c)) for c in compositions(9))", "true"),
        (
            "compositions(16) == distinct(compositions(16)) and len(compositions(16)) == 2**15",
            "true",
        ),
    ]);
    assert_all_start("fault", &["compositions(-1)", "partitions(1/2)", "combinations([1], -1)"]);
    assert_all_start("mistake", &["product()", "subsets(3)", "words([1], 2)", "tuples(2, [1])"]);
}

#[test]
fn a_loop_takes_only_the_items_that_it_needs() {
    let defines = [
        ("rows", "compositions(60)"),
        ("mirrored(n)", "[c + reversed(c) for c in compositions(n)] if n > 0 else []"),
    ];
    for text in [
        "any(max(c) == 5 for c in compositions(60))",
        "not all(len(s) < 2 for s in subsets(range(200)))",
        "any(3 in c for c in [[1]] + rows + rows)",
        "any(3 in c for c in mirrored(60))",
        "first([w for w in words('ab', 99) if 'bb' in w], '')[-3:] == 'abb'",
        "first([1 / x for x in [1, 0]], 1 / 0) == 1",
        "first([x for x in [1] if x > 1], 7) == 7",
    ] {
        assert_eq!(run(&defines, text), "true", "{text}");
    }
}

#[test]
fn a_loop_may_pass_the_limit_that_a_held_sequence_may_not() {
    let long = "product([[0] * 10**4], range(1001))";
    assert_eq!(run(&[], &format!("sum(i for _, i in {long})")), "500500");
    for text in [
        long,
        "compositions(1000)",
        "subsets(range(99))",
        "product(range(10**4), range(10**4))",
        "partitions(10**30)",
        "words(['a' * 10**4], 10**4)",
    ] {
        let result = run(&[], &format!("len({text})"));
        assert!(
            result.starts_with(&format!("fault: `{text}`: this is past the limit")),
            "{result}"
        );
    }
}

#[test]
fn a_define_can_be_run_through_within_a_loop_over_itself() {
    let defines = [
        ("f(n)", "[100 * n + 10 * len(c) + k for c in compositions(n) for k in range(n)]"),
        ("g", "[10 * len(c) + k for c in compositions(2) for k in range(2)]"),
    ];
    for (lazy, held) in [
        ("[(a, b) for a in f(2) for b in f(3)]", "product(f(2), f(3))"),
        ("[(a, b) for a in g for b in g]", "product([20, 21, 10, 11], g)"),
    ] {
        assert_eq!(run(&defines, lazy), run(&defines, held));
    }
    assert_eq!(run(&defines, "any(a == 21 for a in g) and len(g) == 4"), "true");
}

#[test]
fn any_sequence_can_be_run_through_without_holding_it() {
    let mut compiler = Compiler::new(Vec::new(), Vec::new());
    compiler.define("many", "[[a, b] for a in range(10**6) for b in range(10**6)]").unwrap();
    let node = compiler.expression("[[7]] + [p for p in many + many if p[1] != 1]").unwrap();
    let evaluator: &mut Evaluator = &mut Evaluator::new(&compiler.program, Bare);
    let mut seen = Vec::new();
    let mut visit = |item: Value| {
        seen.push(item.spelled(Brackets::Square));
        if seen.len() == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    evaluator.for_each_item(&node, &mut visit).unwrap();
    assert_eq!(seen, ["[7]", "[0,0]", "[0,2]"]);
}

/// The digits are those of Python's `decimal` module.
#[test]
fn numbers_have_signs_parts_and_decimals() {
    assert_values(&[
        (
            "[sign(-1/3), sign(0), sign(2**70), floor(-7/2), floor(7/2), floor(3)]",
            "[-1,0,1,-4,3,3]",
        ),
        ("[numerator(6/-4), denominator(6/-4), numerator(0), denominator(5)]", "[-3,2,0,1]"),
        ("[decimal(x, 3) for x in [0, 1, -2/3, 123.4, 1234]]", "[0,1.00,-0.667,123,1.23e3]"),
        ("[decimal(x, 2) for x in [0.125, 0.135, 9.96, 99.5, 9.94]]", "[0.12,0.14,10,1.0e2,9.9]"),
        ("[decimal(x, 1) for x in [0.0001, 0.00009, 10**400]]", "[0.0001,9e-5,1e400]"),
        ("decimal(2**-80, 5)", "8.2718e-25"),
    ]);
    assert_all_start("fault", &["decimal(1, 0)", "decimal(1, 10**9)", "nim(-1)", "nim(2**63)"]);
    assert_all_start("mistake", &["nim(1) + 1", "nim(1) == 1"]);
}

#[test]
fn sequences_and_texts_are_searched_and_regrouped() {
    assert_values(&[
        ("runs([1, 1, 2, 1]) + runs([])", "[[1,2],[2,1],[1,1]]"),
        ("join(c * (n + 1) for c, n in runs('LLRé'))", "LLLRRéé"),
        ("[index([5, 6, 6], 6), index('éab', 'ab'), index([[1], []], [])]", "[1,1,1]"),
        ("['éab'[0], 'abé'[-1], 'éab'[::-1], join(reversed('éab'))]", "[é,é,baé,baé]"),
        ("join([]) == '' and 'ab'[5:] == '' and 'L' < 'LR' < 'R'", "true"),
        ("sum(c == 'L' for c in 'LRL') + len(first('éa', ''))", "3"),
    ]);
    assert_all_start("fault", &["index([1], 2)", "'a'[1]", "'a'[-2]", "join(['a' * 10**6] * 11)"]);
    assert_all_start("mistake", &["index([1], 'a')", "first([1], 'a')", "join([1])"]);
}

/// The values are Python's, and those of `golden_floor` come from 200 digits of its `decimal`.
#[test]
fn whole_numbers_of_any_size_and_sign_have_bits_and_roots() {
    assert_values(&[
        (
            "[1 | 6 & 3 << 1 + 1, 1 << 4 >> 2, -7 >> 1, -6 & 7, -6 | 1, 5 & 4 == 4, 0 < 7 & 3 < 4]",
            "[5,4,-4,2,-5,true,true]",
        ),
        (
            "[-2**70 - 1 & 2**72 - 1, -2**70 | 2**65 + 1]",
            "[3541774862152233910271,-1143698132569992200191]",
        ),
        (
            "[-2**70 & -2**64 - 5, 2**64 + 6 & -3, -2**64 | -2**65]",
            "[-1180591620717411303424,18446744073709551620,-18446744073709551616]",
        ),
        (
            "[1 << 63, -1 << 63, -3 << 64, 0 << 10**9]",
            "[9223372036854775808,-9223372036854775808,-55340232221128654848,0]",
        ),
        (
            "[-2**70 - 1 >> 68, -2**64 >> 64, -2**130 >> 128, -5 >> 10**30, 2**70 >> 10**30, 5 >> 64]",
            "[-5,-1,-4,-1,0,0]",
        ),
        (
            "[isqrt(n) for n in [0, 15, 16, 2**63 - 1, 10**40 - 1]]",
            "[0,3,4,3037000499,99999999999999999999]",
        ),
        (
            "[(popcount(n), bit_length(n)) for n in [0, 11, -11, -2**63, 3**99]]",
            "[[0,0],[3,4],[3,4],[1,64],[82,157]]",
        ),
        ("[golden_floor(n) for n in range(-4, 7)]", "[-7,-5,-4,-2,0,1,3,4,6,8,9]"),
        (
            "[golden_floor(n) for n in [1836311903, 2971215073, -2**63, 10**25]]",
            "[2971215072,4807526976,-14923729446516375051,16180339887498948482045868]",
        ),
        ("[ceil(7/2), ceil(-7/2), ceil(3), ceil(-1/3)]", "[4,-3,3,0]"),
        ("bit_length(1 << 9999999)", "10000000"),
    ]);
    assert_all_start(
        "fault",
        &[
            "1 << -1",
            "1 >> -2**70",
            "1/2 & 1",
            "1 | 1/2",
            "0 << 1/2",
            "1/2 >> 0",
            "2 << 9999999",
            "1 << 10**30",
            "isqrt(-1)",
            "isqrt(1/4)",
            "popcount(1/2)",
            "golden_floor(1/2)",
        ],
    );
    assert_all_start("mistake", &["true & true", "1 == 1 | true", "[1] & [1]", "'a' << 1", "|1|"]);
}

#[test]
fn a_bit_operator_between_two_comparisons_needs_brackets() {
    let defines = [("a", "1"), ("b", "2")];
    for text in ["a == 1 & b == 2", "a < 3 | b < 5", "0 < a < 2 & (b) > 1"] {
        assert!(run(&defines, text).ends_with("before both comparisons"), "{text}");
    }
    assert_eq!(run(&defines, "a < (3 | b) < 5 and 0 < a & 3 < 2 and a | b > 2 > a & b"), "true");
}

/// The composites are the least strong pseudoprimes to the first primes, OEIS A014233.
#[test]
fn primes_are_told_exactly_up_to_the_limit() {
    assert_values(&[
        (
            "all(is_prime(n) == (n > 1 and all(n % d > 0 for d in range(2, isqrt(n) + 1))) \
             for n in range(-9, 9000))",
            "true",
        ),
        (
            "any(is_prime(n) for n in [1373653, 25326001, 3215031751, 2152302898747, 3474749660383, \
             341550071728321, 3825123056546413051, 2**64 - 1, -2**70])",
            "false",
        ),
        ("all(is_prime(n) for n in [2**31 - 1, 2**61 - 1, 2**64 - 59])", "true"),
    ]);
    assert!(run(&[], "is_prime(2**64)").contains("past the limit of 64 bits"));
    assert_all_start("fault", &["is_prime(5/2)"]);
}

/// The values are those of Python's methods.
#[test]
fn texts_are_counted_replaced_and_split() {
    assert_values(&[
        ("[count('aaaéa', part) for part in ['a', 'aa', '', 'b']]", "[4,1,6,0]"),
        ("[count([1, 2, 1], 1), count([[1], []], []), count(['ab'], 'a')]", "[2,1,0]"),
        (
            "[replace('aaaé', old, '-') for old in ['aa', '', 'é', 'b']]",
            "[-aé,-a-a-a-é-,aaa-,aaaé]",
        ),
        ("[split('.a..é', '.'), split('aaa', 'aa'), len(split('', '.'))]", "[[,a,,é],[,a],1]"),
    ]);
    assert_all_start("fault", &["split('a', '')", "replace('a' * 10**6, 'a', 'b' * 10**6)"]);
    assert_all_start("mistake", &["count([1], 'a')", "split('a')", "replace([1], 1, 2)"]);
    let defines = [("count", "2"), ("split(n)", "[n, count]")];
    assert_eq!(run(&defines, "[ceil + count for ceil in split(1)]"), "[3,4]");
}

#[test]
fn periods_agree_with_their_definition() {
    let mut expected = Vec::new();
    for length in 0..=12 {
        for xs in std::iter::repeat_n(0..2, length).multi_cartesian_product() {
            let fits = |&(period, start): &(usize, usize)| {
                length - start >= 3 * period
                    && (start + period..length).all(|i| xs[i] == xs[i - period])
            };
            let tails = (1..=length).cartesian_product(0..=length / 2).filter(fits).collect_vec();
            let period = tails.iter().map(|tail| tail.0).min().unwrap_or(0);
            let start = tails.iter().map(|tail| tail.1).min().unwrap_or(length);
            expected.push(format!("[{period},{start}]"));
        }
    }
    let all = "[(period(xs), preperiod(xs)) for n in range(13) for xs in tuples([0, 1], n)]";
    assert_eq!(run(&[], all), format!("[{}]", expected.join(",")));
    // Trying each period in turn would take billions of steps here.
    assert_values(&[("period([1] * 10**5 + [2] + [0] * (10**5 - 1))", "0")]);
}
