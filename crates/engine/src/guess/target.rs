//! The expression that guesses are about, with its values in a census.

use gainsay_language::{Comparison, Expr, TypeName};
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::census::{Census, Example};
use super::reader::Reader;

const MOST_CASES: usize = 4;
const UNKNOWN: &str = "unknown";

pub struct Target<'a> {
    pub expr: Expr,
    pub census: &'a Census,
    pub reader: &'a Reader,
    kind: TypeName,
    /// Beside `Census::values`, if they are numbers.
    numbers: Vec<Number>,
    /// None for a number.
    pub cases: Vec<Case>,
}

/// That the target has one of its values.
pub struct Case {
    pub statement: Expr,
    value: u32,
}

impl<'a> Target<'a> {
    pub fn new(expr: Expr, kind: TypeName, census: &'a Census, reader: &'a Reader) -> Target<'a> {
        let mut target =
            Target { expr, census, reader, kind, numbers: Vec::new(), cases: Vec::new() };
        match target.kind {
            TypeName::Number => {
                let number = |value: &String| value.parse().expect("a number reads back");
                target.numbers = census.values.iter().map(number).collect();
            }
            TypeName::Boolean => {
                let value = census.values.get_index_of("true").map_or(u32::MAX, |at| at as u32);
                target.cases.push(Case { statement: target.expr.clone(), value });
            }
            _ => target.cases = target.commonest_cases(),
        }
        target
    }

    pub fn is_number(&self) -> bool {
        self.kind == TypeName::Number
    }

    pub fn number(&self, example: &Example) -> &Number {
        &self.numbers[example.value as usize]
    }

    /// `None` if it is unknown.
    pub fn holds(&self, case: usize, example: &Example) -> Option<bool> {
        let is_unknown = self.kind == TypeName::Boolean && self.census.spelling(example) == UNKNOWN;
        (!is_unknown).then(|| example.value == self.cases[case].value)
    }

    /// Its values on these examples, as expressions.
    pub fn literals(&self, examples: &[&Example]) -> Option<Vec<Expr>> {
        let rows = self.reader.read(&[&self.expr], examples, |_, _, value| Expr::literal(&value?));
        rows.into_iter().flatten().collect()
    }

    fn commonest_cases(&self) -> Vec<Case> {
        let counts = self.census.within_bounds().iter().map(|example| example.value).counts();
        // Of two values, what holds for one tells all about the other.
        let skipped = usize::from(counts.len() == 2);
        let values = counts.into_iter().sorted_by_key(|&(value, count)| (!count, value));
        let case = |(value, _): (u32, usize)| {
            let example = self.census.examples.iter().find(|example| example.value == value)?;
            let literal = self.literals(&[example])?.pop()?;
            Some(Case { statement: self.expr.compare(Comparison::Equal, literal), value })
        };
        values.skip(skipped).take(MOST_CASES).filter_map(case).collect()
    }
}
