//! The expression that guesses are about, with its values in a census.

use gainsay_language::{Comparison, Expr, TypeName, Value};
use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};

use super::census::{Census, Example, Stray};
use super::reader::Reader;

const MOST_CASES: usize = 4;
const UNKNOWN: &str = "unknown";

pub struct Target<'a> {
    pub expr: Expr,
    pub census: Census,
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
    pub fn new(expr: Expr, kind: TypeName, census: Census, reader: &'a Reader) -> Target<'a> {
        Target { expr, census, reader, kind, numbers: Vec::new(), cases: Vec::new() }
    }

    /// Adds to the census those that meet the assumptions and give the target a value.
    pub fn learn(&mut self, strays: &[Stray]) {
        let Target { census, reader, .. } = self;
        let first = &reader.rulesets[0];
        let example = |(ruleset, object): &Stray| {
            let size = first.domain.read(object).ok()?.key[0];
            let object = object.as_str().into();
            Some(Example { object, size, ruleset: *ruleset, place: None, value: 0 })
        };
        let strays = strays.iter().filter_map(example).collect_vec();
        let assumptions = reader.assumptions();
        let exprs = chain([&self.expr], &assumptions).collect_vec();
        let spell =
            |_, _: &Example, value: Option<Value>| Some(value?.spelled(first.claim.brackets));
        let rows = reader.read(&exprs, &strays.iter().collect_vec(), spell);
        for (stray, row) in strays.into_iter().zip(rows) {
            if let [Some(value), assumed @ ..] = &row[..]
                && assumed.iter().all(|truth| truth.as_deref() == Some("true"))
            {
                let value = census.values.insert_full(value.clone()).0 as u32;
                census.examples.push(Example { value, ..stray });
            }
        }
        if self.is_number() {
            let new = self.census.values.iter().skip(self.numbers.len());
            self.numbers
                .extend(new.map(|value| value.parse::<Number>().expect("a number reads back")));
        }
    }

    /// Settles which values conditions will be about.
    pub fn choose_cases(&mut self) {
        self.cases = match self.kind {
            TypeName::Number => Vec::new(),
            TypeName::Boolean => {
                let value = self.census.values.insert_full("true".into()).0 as u32;
                vec![Case { statement: self.expr.clone(), value }]
            }
            _ => self.commonest_cases(),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.census.examples.iter().map(|example| example.value).all_equal()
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
        let counts = self.census.examples.iter().map(|example| example.value).counts();
        // Of two values, what holds for one tells all about the other.
        let skipped = usize::from(counts.len() == 2);
        let values = counts.into_iter().ordered_by_key(|&(value, count)| (!count, value));
        let case = |(value, _): (u32, usize)| {
            let example = self.census.examples.iter().find(|example| example.value == value)?;
            let literal = self.literals(&[example])?.pop()?;
            Some(Case { statement: self.expr.compare(Comparison::Equal, literal), value })
        };
        values.skip(skipped).take(MOST_CASES).filter_map(case).collect()
    }
}
