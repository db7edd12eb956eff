//! Batches against the ordinary evaluator, in a world whose one word is `xs`, the object.

use itertools::Itertools;

use super::*;
use crate::{Brackets, Compiler, Eval, Packed, Reads, Sort, Word, World};

struct Holding(Vec<u32>);

impl World for Holding {
    fn call(&mut self, _: usize, _: &[Value]) -> Eval<Value> {
        Ok(self.subject())
    }

    fn subject(&mut self) -> Value {
        Value::integers(&self.0)
    }
}

const XS: Word = Word {
    name: "xs",
    parameters: &[],
    result: Sort::Numbers(""),
    reads: Reads::Subject,
    meaning: "",
    trap: None,
    offers: crate::Offers::NOTHING,
};

/// Checks every object that the batch answers for, and counts those given up and those that fail by
/// themselves.
fn given_up_and_failing(text: &str, objects: &[Vec<u32>]) -> (usize, usize) {
    let mut compiler = Compiler::new(vec![XS], Vec::new());
    let node = compiler.expression(text).unwrap_or_else(|mistake| panic!("{text}: {mistake:?}"));
    let (program, width) = (&compiler.program, objects.len());
    let mask =
        |chosen: usize| Column::new((0..width).map(|place| (place == chosen).into()).collect(), 1);
    let column =
        |place: usize| Column::new(objects.iter().map(|object| object[place] as i32).collect(), 4);
    let mut single = Evaluator::new(program, Holding(objects[0].clone()));
    let mut batch = Batch::new(
        program,
        &mut single,
        (0..objects[0].len()).map(column).map(Wide::integers),
        width,
    );
    let values = batch.value(&node, &Column::ALL);
    let (mut given_up, mut failing) = (0, 0);
    for (place, object) in objects.iter().enumerate() {
        let alone: &mut Evaluator = &mut Evaluator::plain(program, Holding(object.clone()));
        let expected = alone.value(&node).ok().map(|value| value.spelled(Brackets::Square));
        failing += usize::from(expected.is_none());
        match values.as_ref().filter(|_| batch.given_up.at(place) == 0) {
            Some(values) => {
                let found =
                    values.distribution(&mask(place), width).remove(0).0.spelled(Brackets::Square);
                assert_eq!(Some(found), expected, "{text} on {object:?}");
            }
            None => given_up += 1,
        }
    }
    (given_up, failing)
}

fn all_objects(length: usize, values: std::ops::RangeInclusive<u32>) -> Vec<Vec<u32>> {
    std::iter::repeat_n(values, length).multi_cartesian_product().collect()
}

#[test]
fn common_claims_are_answered_in_columns() {
    let objects = all_objects(4, 1..=4);
    for text in [
        "all(x < 4 for x in xs) or any(x == y + 2 for x in xs if x > 2 for y in xs[1:])",
        "xs == reversed(xs) or xs[:2] < xs[2:] or xs[:3] >= xs",
        "sum(i * x for i, x in enumerate(xs)) - 2 * max(xs) + abs(min(xs) - 3)",
        "sum(a < b for a, b in zip(xs, xs[1:]))",
        "len(distinct(xs)) + sorted(xs)[1] * mex(x - 1 for x in xs)",
        "xor(x - 3 for x in xs if x % 2 == 0) + gcd(x - 2 for x in xs) + (xs[0] - 3) // xs[1] + 2 ** xs[2]",
        "variance(xs) / -3 + mean(xs) * (1 / 2 if xs[0] > 2 else xs[1] / 3)",
        "(xs[0] - 4) // 2 * 100 + (xs[1] - 9) % 4 * 10 + (xs[2] - 3) % 3 + xs[3] // 1 + xs[3] % 1",
        "lcm(x - 2 for x in xs if x != 3) + lcm(xs)",
        "1 < xs[0] <= 12 // (xs[0] - 1)",
        "implies(3 in xs, min(x for x in xs if x > 2) == 3)",
        "(xs[0], 2) in zip(xs[1:], xs[::-1]) and 4 not in xs + [xs[0] + 1]",
        "xs[xs[0] - 1] + xs[-xs[1]] + [x for x in xs + [4] if x > 1][-1]",
        "xs[xs[0] - 3:xs[1]] + xs[xs[2]::-2] + xs[:-xs[3]:3] + [x for x in xs if x > 1][-2:]",
        "[x for x in xs if x > 1] <= xs[xs[0]:] or xs[:xs[1]] == [x for x in xs if x < 4]",
        "[i * x for i, x in enumerate(xs[xs[0] - 1:])] + sorted(x for x in xs if x != 2)",
        "zip(distinct(xs[:xs[0]]), range(xs[1], -xs[2], -2), range(xs[3]))",
        "(xs[1:] if xs[0] > 2 else [7] * (xs[1] - 2)) + xs[:2] * xs[3]",
        "mex([x + 28 for x in xs] + [i for i in range(29) if i != 7 * xs[0]] + [7, 14])",
        "(\"ab\" if xs[0] > 2 else \"b\")[-xs[0] // 3] in [\"a\", \"abc\"[xs[1] % 3]]",
        "[nim(x - 1) for x in xs if x != 2]",
        "sign(xs[0] - 2) * 100 + sign((xs[1] - 3) / -2) * 10 + floor((xs[2] - 3) / 3) + floor(xs[3])",
        "first([x for x in xs if x > 2], -xs[0]) * 10 + index([x for x in xs if x > 1] + [3], 3)",
        "any(sum(c) == xs[0] + xs[1] for c in [c for c in compositions(4) if len(c) > 2])",
        "[xs[0] - 3 & xs[1] - 2, xs[0] - 3 | -xs[1], xs[2] - 3 << xs[3], -5 * xs[2] >> xs[3] - 1]",
        "[isqrt(7 * xs[0]), popcount(xs[1] - 7), bit_length(xs[2] - 3), golden_floor(xs[3] - 3)]",
        "is_prime(xs[0] * xs[1] - 3) or ceil((xs[2] - 3) / 3) == count([x for x in xs if x > 1], xs[3])",
        "all([xs[0] > 1, xs[1] > 1]) != any([x == 4 for x in xs] + [false])",
    ] {
        assert_eq!(given_up_and_failing(text, &objects), (0, 0), "{text}");
    }
}

#[test]
fn just_the_objects_that_fail_are_given_up() {
    let objects = all_objects(4, 1..=4);
    for (text, failing) in [
        ("6 // (xs[0] - 1) > 2", 64),
        ("max(x for x in xs if x > 3)", 81),
        ("xs[xs[0]]", 64),
        ("isqrt(xs[0] - 2)", 64),
        ("1 << xs[0] - 2 | 1 >> xs[1] - 2", 112),
        ("index(xs, 4)", 81),
        ("[x for x in xs if x > 3][-1]", 81),
        ("xs[0] > 1 or xs[4] > 1", 64),
        ("any(x == 4 or 6 % (x - 1) == 1 for x in xs)", 120),
    ] {
        assert_eq!(given_up_and_failing(text, &objects), (failing, failing), "{text}");
    }
}

#[test]
fn what_might_overflow_or_fill_memory_is_given_up() {
    let objects = all_objects(2, 1..=4);
    for text in [
        "xs[0] * 2 ** 30",
        "xs[0] + (2 ** 31 - 3)",
        "xor(xs[0], 2 ** 31 - 1)",
        "xs[0] / 100003 / 100019",
        "len([x + i for x in xs for i in range(600)])",
        "len([[xs[0] + i + j for j in range(200)] for i in range(200)])",
    ] {
        assert_eq!(given_up_and_failing(text, &objects), (16, 0), "{text}");
    }
    assert_eq!(given_up_and_failing("1000 ** xs[0]", &objects), (4, 0));
}

#[test]
fn a_batch_accepts_nothing_that_is_past_the_limit_on_items() {
    let objects = all_objects(2, 1..=2);
    for text in [
        "len([(xs[0], [0] * 10**4) for i in range(1000)])",
        "len([[[0] * 10**4] * 400 for x in xs + [1]])",
        "len([(xs[0], [[0] * 10**4] * 600)] + [(xs[1], [[1] * 10**4] * 600)])",
    ] {
        assert_eq!(given_up_and_failing(text, &objects), (4, 4), "{text}");
    }
}

#[test]
fn packed_sequences_agree_with_their_items() {
    let objects = all_objects(3, 0..=2).into_iter().chain([vec![1, 0, 62], vec![32, 1, 31]]);
    for object in objects {
        let (packed, unfit) =
            Packed::without_zeros(&Wide::Same(Value::integers(&object)), 1).unwrap();
        assert_eq!(!unfit.is_empty(), object.iter().sum::<u32>() > 63);
        let kept = object.into_iter().filter(|&item| item > 0 && unfit.is_empty());
        let mirror = Wide::Packed(packed.map(Packed::reversed)).distribution(&Column::ALL, 1);
        assert!(mirror[0].0.equals(&Value::integers(&kept.rev().collect_vec())));
    }
}

/// A network that sorts every sequence of two values sorts every sequence.
#[test]
fn the_sorting_network_sorts() {
    for length in 1..=11 {
        let text = "all(a <= b for a, b in zip(sorted(xs), sorted(xs)[1:])) and sum(sorted(xs)) == sum(xs)";
        assert_eq!(given_up_and_failing(text, &all_objects(length, 0..=1)), (0, 0));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for length in 12..=63 {
        let objects =
            (0..40).map(|_| (0..length).map(|_| random.u32(0..=4)).collect()).collect_vec();
        assert_eq!(
            given_up_and_failing("sum(i * x for i, x in enumerate(sorted(xs)))", &objects),
            (0, 0)
        );
    }
}
