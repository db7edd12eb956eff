//! The expression that guesses are about, with its values in a census.

use gainsay_language::TypeName;
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::census::{Census, Example};
use super::phrase::{Phrase, quoted};

const MOST_CASES: usize = 4;
const UNKNOWN: &str = "unknown";

pub struct Target<'a> {
    pub phrase: Phrase,
    pub census: &'a Census,
    kind: TypeName,
    /// Beside `Census::values`, if they are numbers.
    numbers: Vec<Number>,
    /// None for a number.
    pub cases: Vec<Case>,
}

/// That the target has one of its values.
pub struct Case {
    pub statement: Phrase,
    value: u32,
}

impl<'a> Target<'a> {
    pub fn new(phrase: Phrase, kind: TypeName, census: &'a Census) -> Target<'a> {
        let mut target = Target { phrase, census, kind, numbers: Vec::new(), cases: Vec::new() };
        match target.kind {
            TypeName::Number => {
                let number = |value: &String| value.parse().expect("a number reads back");
                target.numbers = census.values.iter().map(number).collect();
            }
            TypeName::Boolean => {
                let value = census.values.get_index_of("true").map_or(u32::MAX, |at| at as u32);
                target.cases.push(Case { statement: target.phrase.clone(), value });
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

    /// An expression for the value that is spelled so.
    pub fn literal(&self, spelling: &str) -> Phrase {
        match self.kind {
            TypeName::Text => quoted(spelling),
            TypeName::Game if spelling.parse::<Number>().is_err() => {
                quoted(spelling).fill("game($)")
            }
            // `(3)` would be a number.
            _ => Phrase::tight(spelling.replace(['(', '{'], "[").replace([')', '}'], "]")),
        }
    }

    fn commonest_cases(&self) -> Vec<Case> {
        let counts = self.census.within_bounds().iter().map(|example| example.value).counts();
        // Of two values, what holds for one tells all about the other.
        let skipped = usize::from(counts.len() == 2);
        let values = counts.into_iter().sorted_by_key(|&(value, count)| (!count, value));
        let case = |(value, _): (u32, usize)| {
            let literal = self.literal(&self.census.values[value as usize]);
            Case { statement: self.phrase.infix("==", &literal), value }
        };
        values.skip(skipped).take(MOST_CASES).map(case).collect()
    }
}
