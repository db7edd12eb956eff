use std::cell::Cell;

use fastrand::Rng;
use itertools::Itertools;

use super::automata::least_solution;
use super::{BitOp, Formula, Node, Undecided, Var, mona, plain};
use crate::exact::Number;

const VARS: [Var; 3] = [Var(0), Var(1), Var(2)];
const X: Var = VARS[0];
const Y: Var = VARS[1];
const Z: Var = VARS[2];
/// Brute force tries the numbers up to this.
const MOST: i64 = 6;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GAINSAY_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn least(formula: &Formula, order: &[Var]) -> Option<Vec<u64>> {
    least_solution(formula, order, &|| false).unwrap()
}

fn is(var: Var, value: i64) -> Formula {
    Formula::equal([(1, var)], value)
}

fn small(var: Var) -> Formula {
    Formula::at_most([(1, var)], MOST)
}

/// The same formula, but in the Fibonacci base.
fn in_fibonacci(formula: Formula) -> Formula {
    formula.and(Formula::exists([X, Y], Formula::golden_floor(X, Y)))
}

fn random(rng: &mut Rng, depth: u32, is_golden: bool, is_bounded: bool) -> Formula {
    let [x, y, z] = [(); 3].map(|()| VARS[rng.usize(..3)]);
    let terms = [x, y, z].map(|var| (rng.i64(-2..=2), var));
    let (constant, kind) = (rng.i64(-5..=9), rng.u32(if depth == 0 { 0..3 } else { 3..10 }));
    let op = [BitOp::And, BitOp::Or, BitOp::Xor][rng.usize(..3)];
    let mut part = || random(rng, depth - 1, is_golden, is_bounded);
    let bound = |var| if is_bounded { small(var) } else { Formula::constant(true) };
    match kind {
        0 => Formula::equal(terms, constant),
        1 => Formula::at_most(terms, constant),
        2 if is_golden => Formula::golden_floor(x, y),
        2 => Formula::bits(op, x, y, z),
        3 => part().and(part()),
        4 => part().or(part()),
        5 => part().iff(part()),
        6 => Formula::exists([x, y], Formula::all([bound(x), bound(y), part(), !part()])),
        7 => Formula::forall([x], bound(x).implies(part())),
        8 => Formula::exists([x], bound(x).and(part()).or(bound(x).and(part()))),
        _ => part().apply(&VARS, &[x, y, z]),
    }
}

fn points() -> impl Iterator<Item = [i64; 3]> {
    itertools::iproduct!(0..=MOST, 0..=MOST, 0..=MOST).map(Into::into)
}

fn brute_force(formula: &Formula, at: [i64; 3]) -> bool {
    let value = |var: &Var| at[var.0 as usize];
    let sum = |terms: &[(i128, Var)]| terms.iter().map(|t| t.0 * value(&t.1) as i128).sum::<i128>();
    let with = |vars: &[Var], values: Vec<i64>| {
        let mut at = at;
        vars.iter().zip(values).for_each(|(var, value)| at[var.0 as usize] = value);
        at
    };
    match formula.node() {
        Node::Equal(terms, constant) => sum(terms) == *constant,
        Node::AtMost(terms, constant) => sum(terms) <= *constant,
        Node::Bits(BitOp::And, [x, y, z]) => value(x) & value(y) == value(z),
        Node::Bits(BitOp::Or, [x, y, z]) => value(x) | value(y) == value(z),
        Node::Bits(BitOp::Xor, [x, y, z]) => value(x) ^ value(y) == value(z),
        Node::Golden([x, y]) => value(x) * 1618 / 1000 == value(y),
        Node::Not(inner) => !brute_force(inner, at),
        Node::All(parts) => parts.iter().all(|part| brute_force(part, at)),
        Node::Any(parts) => parts.iter().any(|part| brute_force(part, at)),
        Node::Exists(vars, body) => (vars.iter().map(|_| 0..=MOST).multi_cartesian_product())
            .any(|values| brute_force(body, with(vars, values))),
        Node::Apply(body, vars) => {
            brute_force(body, with(body.free(), vars.iter().map(value).collect()))
        }
    }
}

#[test]
fn random_formulas_have_the_solutions_that_brute_force_finds() {
    let mut mixed = 0;
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let formula = random(rng, seed as u32 / 2 % 4, seed % 2 == 1, true);
        let (solutions, others): (Vec<_>, Vec<_>) =
            points().partition(|&at| brute_force(&formula, at));
        mixed += u64::from(!solutions.is_empty() && !others.is_empty());
        for (formula, points, truth) in
            [(formula.clone(), solutions, true), (!formula, others, false)]
        {
            // The least from a random corner on, by the variables in a random order.
            let (corner, mut order) = ([(); 3].map(|()| rng.i64(0..4)), VARS);
            rng.shuffle(&mut order);
            let within =
                |var: Var| small(var).and(Formula::at_most([(-1, var)], -corner[var.0 as usize]));
            let expected = (points.iter().filter(|at| (0..3).all(|i| at[i] >= corner[i])))
                .map(|at| order.map(|var| at[var.0 as usize] as u64).to_vec())
                .min();
            let bounded = Formula::all(VARS.map(within)).and(formula.clone());
            assert_eq!(least(&bounded, &order), expected, "seed {seed}, {truth}");
            for at in rng.choose_multiple(&points, 5) {
                let values = VARS.map(|var| (var, at[var.0 as usize] as u64));
                assert_eq!(plain::holds(&formula, &values), Ok(true), "seed {seed}");
                assert_eq!(plain::holds(&!formula.clone(), &values), Ok(false), "seed {seed}");
            }
        }
    }
    assert!(mixed > seeds(200).end / 3, "only {mixed} formulas told points apart");
}

#[test]
fn large_numbers_are_added_and_multiplied_by_the_golden_ratio() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let (x, factor) = (rng.i64(0..1 << (10 + seed % 12 * 4)), rng.i64(1..8));
        let golden = Number::Small(x).golden_floor().unwrap().to_string().parse::<i64>().unwrap();
        let sum = Formula::equal([(factor, X), (1, Y), (-1, Z)], -77);
        let xor = Formula::exists([Z], is(Z, 1000).and(Formula::bits(BitOp::Xor, X, Z, Y)));
        for (relation, y) in [(Formula::golden_floor(X, Y), golden), (xor, x ^ 1000)] {
            let formula = Formula::all([is(X, x), relation, sum.clone()]);
            let z = (factor * x + y + 77) as u64;
            assert_eq!(least(&formula, &VARS), Some(vec![x as u64, y as u64, z]));
            let has_sum = Formula::exists([X, Y], formula);
            assert_eq!(plain::holds(&has_sum, &[(Z, z)]), Ok(true));
            assert_eq!(plain::holds(&has_sum, &[(Z, z + 1)]), Ok(false));
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_free_numbers_and_must_be_a_numeral() {
    let has_multiple = Formula::exists([Y], Formula::equal([(9, X), (-1, Y)], -100));
    let is_even = Formula::exists([Y], Formula::equal([(1, X), (-2, Y)], 0));
    let twins =
        Formula::equal([(1, X), (-1, Y)], 0).and(is_even.clone()).and(!is_even.apply(&[X], &[Y]));
    for never in [!has_multiple, twins] {
        assert_eq!(least(&never, &[X]), None);
        assert_eq!(least(&in_fibonacci(never), &[X]), None);
    }
}

#[test]
fn the_golden_sequences_are_complementary() {
    let lower = Formula::exists([Y], Formula::golden_floor(Y, X));
    let plus = Formula::equal([(1, Y), (1, Z), (-1, X)], 0);
    let upper = Formula::exists([Y, Z], Formula::golden_floor(Y, Z).and(plus));
    let both_or_neither = lower.iff(upper);
    assert_eq!(least(&both_or_neither, &[X]), Some(vec![0]));
    assert_eq!(least(&both_or_neither.and(!is(X, 0)), &[X]), None);
}

#[test]
fn what_cannot_be_decided_is_refused() {
    let refusal =
        |formula: &Formula| least_solution(formula, &[Y], &|| false).unwrap_err().to_string();
    let mixed = Formula::golden_floor(X, Y).and(Formula::bits(BitOp::Or, X, Y, Z));
    assert!(refusal(&mixed).contains("no method reads both"));
    assert_eq!(mona::text(&mixed), Err(Undecided::TwoBases));
    assert!(refusal(&is(X, i64::MAX).and(Formula::equal([(3, X), (-1, Y)], 0))).contains("2^64"));

    let steep = Formula::equal([(1 << 40, X), (-1, Y)], 0);
    let asked = Cell::new(0);
    let stop = || asked.replace(asked.get() + 1) == 3;
    assert_eq!(least_solution(&steep, &[], &stop), Err(Undecided::Stopped));

    let endless = Formula::exists([X, Y], Formula::equal([(2, X), (-2, Y)], 1));
    assert!(matches!(plain::holds(&endless, &[]), Err(Undecided::TooLarge(_))));
}

#[test]
#[ignore = "fills the memory that automata may have"]
fn automata_stop_at_their_limit() {
    let steep = Formula::equal([(1 << 40, X), (-1, Y)], 0);
    assert!(least_solution(&steep, &[], &|| false).unwrap_err().to_string().contains("nodes"));
}

#[test]
#[ignore = "needs mona"]
fn mona_agrees_on_random_sentences() {
    let is_valid = |formula: &Formula| {
        let script = r#"printf %s "$0" | mona -q /dev/stdin"#;
        let text = mona::text(formula).unwrap();
        let output = std::process::Command::new("sh").args(["-c", script, &text]).output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(said.starts_with("Formula is "), "{said}");
        said.starts_with("Formula is valid")
    };
    // Its carries are enough for every sum.
    let has_sum = Formula::exists([Z], Formula::equal([(1, X), (1, Y), (-1, Z)], 0));
    assert!(is_valid(&in_fibonacci(has_sum)));
    let mut valid = 0;
    for seed in seeds(80) {
        let formula = random(&mut Rng::with_seed(seed), 2, seed % 2 == 1, false);
        let exception = least(&!formula.clone(), &VARS);
        assert_eq!(is_valid(&formula), exception.is_none(), "seed {seed}");
        valid += u64::from(exception.is_none());
        if let Some(at) = exception {
            let before = |i: usize| {
                let same = (0..i).map(|j| is(VARS[j], at[j] as i64));
                Formula::all(same).and(Formula::at_most([(1, VARS[i])], at[i] as i64 - 1))
            };
            let there = Formula::all((0..3).map(|i| is(VARS[i], at[i] as i64)));
            let earlier = Formula::any((0..3).map(before)).implies(formula.clone());
            assert!(is_valid(&earlier.and(there.implies(!formula))), "seed {seed}");
        }
    }
    assert!(valid > 0);
}
