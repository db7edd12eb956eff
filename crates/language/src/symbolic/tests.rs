//! Holds what the unfolder gives, listed by a nest, to the plain interpreter.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::*;

struct Pair([i64; 2]);

const WORDS: [Entry<Pair>; 2] = [
    Entry::new(("a", &[], Sort::Whole), Reads::Object, "", |pair, _| Ok(Value::integer(pair.0[0]))),
    Entry::new(("b", &[], Sort::Whole), Reads::Object, "", |pair, _| Ok(Value::integer(pair.0[1]))),
];

impl World for Pair {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (WORDS[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        Value::Subject
    }
}

/// `N` is a number, `T` a truth, `S` a short sequence, `W` a text and `R` a range.
const GRAMMAR: [(char, &[&str]); 5] = [
    (
        'N',
        &[
            "a",
            "b",
            "k",
            "k",
            "2",
            "0",
            "(N + N)",
            "(N - N)",
            "(N * N)",
            "(N // N)",
            "(N % N)",
            "(2 ** (N % 70))",
            "(N ** 3)",
            "min(S)",
            "max(S)",
            "min(N, N)",
            "max(N, N)",
            "abs(N)",
            "sum(S)",
            "len(S)",
            "xor(S)",
            "gcd(S)",
            "S[N]",
            "S[-1]",
            "(N if T else N)",
            "sign(N)",
            "floor(N / 3 + 1 / 2)",
            "sum(i * x for i, x in enumerate(S))",
            "len(W)",
            "sum(T, T)",
            "sum(x * y for x, y in zip(S, S))",
            "(N * 2 ** 60)",
            "(N & N)",
            "(N | N)",
            "(N << N % 70 - 1)",
            "(N >> N)",
            "isqrt(N)",
            "ceil(N / 3)",
            "popcount(N)",
            "bit_length(N)",
            "golden_floor(N)",
            "count(S, N)",
            "count(W + W, W)",
            "index(S, N)",
            "index(W + W, W)",
            "first(S, N)",
            "[5, 3, 1][N]",
        ],
    ),
    (
        'T',
        &[
            "N < N",
            "N == N",
            "k * k <= N",
            "k * (k + 1) // 2 < N",
            "2 ** k <= N",
            "3 * k > N",
            "2 * k <= N",
            "(k - 2) * k < N",
            "k * b < N",
            "min(k, N) >= N",
            "max(k, N) < N",
            "N <= N / 2",
            "N < N <= N",
            "N in S",
            "N not in R",
            "S < S",
            "S == S",
            "(T and T)",
            "(T or T)",
            "(not T)",
            "implies(T, T)",
            "all(x > N for x in S)",
            "any([T, T])",
            "W in W",
            "W <= W",
            "is_prime(N)",
            "1 << k <= N",
            "golden_floor(k) + isqrt(k) < N",
        ],
    ),
    (
        'S',
        &[
            "[a, b]",
            "[k]",
            "[N, N, N]",
            "[x for x in S if x > N]",
            "(S + S)",
            "(S * 2)",
            "S[1:]",
            "S[::-1]",
            "sorted(S)",
            "reversed(S)",
            "distinct(S)",
            "[x - 2 * y for x, y in product(S, S)]",
            "[x - 2 * y for x, y in combinations(S, 2)]",
            "[sum(s) for s in subsets(S[:3])]",
            "(S if T else S)",
        ],
    ),
    (
        'W',
        &[
            "'ab'",
            "('a' if a > k else 'b')",
            "''",
            "replace(W + W, W, W)",
            "(W if T else W)",
            "('a' if T else 'b')",
            "(W + W)",
            "W[N]",
            "W[:1]",
            "join([W, W])",
        ],
    ),
    (
        'R',
        &[
            "range(a)",
            "range(1, a + 1)",
            "range(b, a)",
            "range(a, b, -2)",
            "range(3)",
            "range(0, a, b)",
            "[x - 2 * y for x, y in product(range(a), range(b))]",
            "[x - 2 * y for x, y in tuples(range(b, 3), 2)]",
        ],
    ),
];

fn random(pattern: &str, depth: usize, rng: &mut Rng) -> String {
    let fill = |symbol: char| match GRAMMAR.iter().find(|(own, _)| *own == symbol) {
        Some((_, forms)) => {
            let choices = if depth == 0 { 2 + usize::from(symbol == 'N') * 4 } else { forms.len() };
            random(forms[rng.usize(..choices)], depth.saturating_sub(1), rng)
        }
        None => symbol.into(),
    };
    pattern.chars().map(fill).collect()
}

struct Unfolding {
    compiler: Compiler,
    node: Node,
    terms: Terms,
    inputs: [Term; 2],
    runs: Vec<Run>,
    hazards: Vec<Scope>,
}

fn unfold(text: &str) -> Result<Unfolding, Unfit> {
    let mut compiler = Compiler::new(WORDS.map(|entry| entry.word).into(), Vec::new());
    let node = compiler.expression(text).unwrap_or_else(|mistake| panic!("{text}: {mistake:?}"));
    let mut terms = Terms::default();
    let inputs = [terms.variable(true), terms.variable(false)];
    let mut words =
        |_: &mut Terms, word: usize, _: &[Symbolic]| Some(Symbolic::Number(inputs[word]));
    let mut unfolder = Unfolder::new(&compiler.program, &mut terms, &mut words);
    let runs = unfolder.unfold(&node)?.runs().unwrap().to_vec();
    let hazards = unfolder.hazards;
    Ok(Unfolding { compiler, node, terms, inputs, runs, hazards })
}

impl Unfolding {
    fn points(&self, scope: &[Step], output: Term, at: [i64; 2]) -> Result<Vec<i64>, Overflow> {
        let mut found = Vec::new();
        let mut nest = Nest::new(&self.terms, &self.inputs, scope, &[output]);
        let _ = nest.run(&[&[at[0]], &[at[1]]], 1, &mut |columns, _| {
            found.extend(columns[0]);
            ControlFlow::Continue(())
        })?;
        if scope.is_empty() {
            let mut kernel = Kernel::new(&self.terms, &self.inputs, &[output]);
            assert_eq!(kernel.at(&at).unwrap().collect_vec(), found);
        }
        Ok(found)
    }

    /// `None` at a hazard or an overflow.
    fn items(&self, at: [i64; 2]) -> Option<Vec<i64>> {
        for hazard in &self.hazards {
            self.points(hazard, Term::ZERO, at).ok().filter(Vec::is_empty)?;
        }
        let points = |run: &Run| self.points(&run.scope, run.item.term().unwrap(), at).ok();
        let all: Option<Vec<_>> = self.runs.iter().map(points).collect();
        Some(all?.concat().into_iter().sorted().collect())
    }

    fn plain_items(&self, at: [i64; 2]) -> Option<Vec<i64>> {
        let evaluator: &mut Evaluator = &mut Evaluator::plain(&self.compiler.program, Pair(at));
        Some(evaluator.value(&self.node).ok()?.wholes().ok()?.into_iter().sorted().collect())
    }
}

#[test]
fn random_comprehensions_list_what_the_plain_interpreter_does() {
    let mut rng = Rng::with_seed(21);
    let (mut agreed, mut failed) = (0, 0);
    for case in 0..3_000 {
        let pattern =
            ["[N for k in R if T]", "[N + j for k in R for j in R if T if j < N]"][case % 2];
        let text = random(pattern, 1 + case % 3, &mut rng);
        let Ok(unfolding) = unfold(&text) else { continue };
        for _ in 0..4 {
            let at = [rng.i64(0..9), rng.i64(-3..6)];
            let plain = unfolding.plain_items(at);
            failed += usize::from(plain.is_none());
            if let Some(items) = unfolding.items(at) {
                agreed += usize::from(!items.is_empty());
                assert_eq!(Some(items), plain, "{text} at {at:?}");
            }
        }
    }
    assert!(agreed > 2_000 && failed > 300, "{agreed} agreed, {failed} failed");
}

#[test]
fn a_filter_that_can_only_turn_false_ends_its_loop() {
    for (filter, is_absorbed) in [
        ("k * k <= a", true),
        ("2 ** k <= a and k * (k + 1) // 2 < a", true),
        ("min(a - k, b - 2 * k) >= 0", true),
        ("k * k >= a", false),
        ("(k - 9) * (k - 9) <= a", false),
        ("k * b <= a", false),
    ] {
        let unfolding = unfold(&format!("[k for k in range(1, a + 1) if {filter}]")).unwrap();
        assert_eq!(unfolding.runs[0].scope.len() == 1, is_absorbed, "{filter}");
        assert_eq!(unfolding.items([2_000, 90]), unfolding.plain_items([2_000, 90]), "{filter}");
    }
}

#[test]
fn common_forms_unfold_and_agree() {
    for text in [
        "[count(w, 'aa') + 4 * index(w + 'ab', 'ab') for w in words('ab', 5)]",
        "[index(replace(w, 'aa', 'bc') + 'c', 'c') + 9 * count(replace(w, 'b', 'a'), 'a') for w in words('abc', 4)]",
        "[sum([x for x in s[:3] if x > 0] < [x for x in s[3:] if x != b], distinct(s[:3]) == distinct(s[3:])) \
         + 3 * s[0] for s in tuples([0, 1, 2], 6)]",
        "[first([x for x in s if x > b], -1) + 9 * len(distinct(s)) for s in tuples(range(1, a), 3)]",
        "[x << y | y >> 1 for x, y in product(range(b, a), range(a)) if is_prime(x + y)]",
        "[x - y for x, y in combinations([x for x in [a, b, 3, a] if x > 1], 2)]",
    ] {
        let unfolding = unfold(text).unwrap_or_else(|unfit| panic!("{text}: {unfit:?}"));
        for at in [[5, 1], [4, -2], [6, 2]] {
            assert_eq!(unfolding.items(at).unwrap(), unfolding.plain_items(at).unwrap(), "{text}");
        }
    }
}

#[test]
fn what_is_past_a_limit_is_left_to_the_plain_interpreter() {
    assert_eq!(unfold("[k for k in range(a * 10**9)]").unwrap().items([1, 0]), None);
    assert!(unfold("[k for k in range(10**9) if k < a]").is_err());
    assert!(unfold("[[a][1:][b + 2**62] + [][b] for k in range(a)]").is_err());
}

#[test]
fn what_has_no_symbolic_form_is_named() {
    let text = "[k for k in range(a) if mex([k, b]) > 0]";
    let Unfit { span, .. } = unfold(text).err().unwrap();
    assert_eq!(&text[span.start as usize..span.end as usize], "mex([k, b])");
}

#[test]
fn a_formula_is_refused_for_its_real_cause() {
    let too_large = "has a number that is past a machine word";
    for (part, expected) in [
        ("2**70", too_large),
        ("1 << 70", too_large),
        ("a << 70", too_large),
        ("2**40 * 2**40", too_large),
        ("lcm(2**40, 3**30)", too_large),
        ("1180591620717411303424", too_large),
        ("a >> 70", "shifts by more than 61 places"),
        ("2**a", "takes a power of, or to, a number that varies"),
    ] {
        let mut compiler = Compiler::new(WORDS.map(|entry| entry.word).into(), Vec::new());
        let claim = compiler.condition(&format!("a < {part}")).unwrap();
        let mut terms = Terms::default();
        let a = terms.variable(true);
        let mut words = |_: &mut Terms, _: usize, _: &[Symbolic]| Some(Symbolic::Number(a));
        let unfolder = Unfolder::new(&compiler.program, &mut terms, &mut words);
        let Unfit { span, cause } = unfolder.for_logic(None).claim(&[], &claim).unwrap_err();
        assert_eq!((&*compiler.program.quote(span), cause), (part, expected));
    }
}
