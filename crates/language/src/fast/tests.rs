//! The fast forms against the plain interpreter.

use std::collections::BTreeSet;

use super::loops::Question;
use super::*;
use crate::parser::parse;
use crate::random::{Sample, compiler, expression, outcome, plain_outcome};

#[test]
fn fast_forms_change_no_value_fault_or_witness() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = BTreeSet::new();
    let mut faults = 0;
    for _ in 0..4_000 {
        let text = expression(&mut random);
        let mut compiler = compiler();
        let node = compiler.expression(&text).unwrap();
        let program = &compiler.program;
        let items: Vec<_> = (0..random.usize(1..5)).map(|_| random.u32(..5)).collect();
        let expected = plain_outcome(program, &node, &items);
        for has_shortcuts in [false, true] {
            let found = outcome(program, &node, Sample { items: items.clone(), has_shortcuts });
            assert_eq!(found, expected, "{} on {items:?}", parse(&text, 0).unwrap());
        }
        faults += usize::from(expected.is_err());
        // Three of the forms have two cases.
        let is_second_case = |form, node: &Node| match (form, &node.kind) {
            (FastForm::IsOnly, _) => Question::of(node).is_some(),
            (FastForm::Quantify, Kind::Quantifier(_, tests)) => Question::of(&tests.body).is_some(),
            (FastForm::Remembered, Kind::Comparison(..)) => true,
            _ => false,
        };
        let nodes = forms(program).into_iter().zip(&program.nodes);
        seen.extend(nodes.map(|(form, node)| (form as usize, is_second_case(form, node))));
    }
    let cases = FastForm::Remembered as usize + 1 + 3;
    assert_eq!(seen.len(), cases, "some form was never tried: {seen:?}");
    assert!((100..2_000).contains(&faults), "{faults} faults");
}
