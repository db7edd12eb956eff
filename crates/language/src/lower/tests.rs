//! The lowered tree against the plain interpreter.

use std::collections::BTreeSet;

use super::*;
use crate::random::{Sample, compiler, expression, outcome, words};
use crate::syntax::parse;
use crate::types::Type;

fn note_forms(node: &mut Node, seen: &mut BTreeSet<&str>) {
    seen.extend(node.fast.as_ref().map(|fast| match fast {
        Fast::Value(FastValue::WordOfVariable { .. }) => "word of a variable",
        Fast::Value(FastValue::WordOfSubject { .. }) => "word of the subject",
        Fast::Value(FastValue::FunctionOfOne(..)) => "function of one",
        Fast::Value(FastValue::Arithmetic(..)) => "arithmetic",
        Fast::Value(FastValue::Item(_)) => "item",
        Fast::Value(FastValue::Length(_)) => "length",
        Fast::Value(FastValue::Count(_)) => "count",
        Fast::Value(FastValue::Word { .. }) => "word that offers",
        Fast::Value(FastValue::Extreme(..)) => "extreme",
        Fast::Value(FastValue::Remembered(_)) => "remembered",
        Fast::Test(FastTest::CompareFractions(_)) => "compare fractions",
        Fast::Test(FastTest::Remembered(_)) => "remembered test",
        Fast::Test(FastTest::Compare(..)) => "compare",
        Fast::Test(FastTest::CompareLength(..)) => "compare length",
        Fast::Test(FastTest::IsOnly(test)) if test.question.is_some() => "question",
        Fast::Test(FastTest::IsOnly(_)) => "is only",
        Fast::Test(FastTest::Quantify(_, tests)) if tests.question.is_some() => "run of questions",
        Fast::Test(FastTest::Quantify(..)) => "quantify",
    }));
    if let Kind::Cached { body, .. } = &mut node.kind {
        note_forms(Arc::make_mut(body), seen);
    }
    node.kind.parts_mut().into_iter().for_each(|part| note_forms(part, seen));
}

#[test]
fn lowering_changes_no_value_fault_or_witness() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = BTreeSet::new();
    let mut faults = 0;
    for _ in 0..4_000 {
        let text = expression(&mut random);
        let mut compiler = compiler();
        let plain = compiler.plain(&text, Type::Any).unwrap();
        let mut lowered = plain.clone();
        Lowering::new(&words()).lower(&mut lowered);
        let items: Vec<_> = (0..random.usize(1..5)).map(|_| random.u32(..5)).collect();
        let run = |node, has_shortcuts| {
            outcome(&compiler.program, node, Sample { items: items.clone(), has_shortcuts })
        };
        let expected = run(&plain, false);
        for has_shortcuts in [false, true] {
            let found = run(&lowered, has_shortcuts);
            assert_eq!(found, expected, "{} on {items:?}", parse(&text, 0).unwrap());
        }
        faults += usize::from(expected.is_err());
        note_forms(&mut lowered, &mut seen);
    }
    assert_eq!(seen.len(), 18, "some form was never tried: {seen:?}");
    assert!((100..2_000).contains(&faults), "{faults} faults");
}
