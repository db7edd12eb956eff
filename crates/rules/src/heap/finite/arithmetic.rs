//! The question as a formula, for claims that do not repeat soon enough to be tried. A table of
//! values is then a relation between a heap and its value.

use gainsay_language::symbolic::{Operation, Term, Translator};
use gainsay_math::logic::{Formula, Var, mona};
use itertools::Itertools;

use super::{Question, Reading, Table};

/// Each is a case of a formula.
const MOST_VALUES: u64 = 600;

impl Question {
    /// That the claim may fail, with the variables of the heaps, largest first.
    pub fn formula(&self, table: Option<&Table>) -> Result<(Formula, Vec<Var>), String> {
        if table.is_some_and(|table| table.period.end() > MOST_VALUES) {
            return Err(format!("the period ends its first round past heap {MOST_VALUES}"));
        }
        let mut terms = self.terms.clone();
        let heaps = self.gaps.iter().map(|_| terms.variable(true)).collect_vec();
        let (mut gaps, mut tests) = (Vec::new(), Vec::new());
        for (place, &gap) in self.gaps.iter().enumerate() {
            let next = heaps.get(place + 1).copied().unwrap_or(Term::ONE);
            gaps.push((gap, terms.minus(heaps[place], next)));
            tests.push(terms.at_most(next, heaps[place]));
        }
        tests.push(terms.substitute(self.failure, &gaps));
        let mut lookups = Vec::new();
        for (&(reading, heap), &value) in &self.lookups {
            let (heap, variable) = (terms.substitute(heap, &gaps), terms.variable(true));
            let heap = terms.apply(Operation::Max, heap, Term::ZERO);
            tests.push(terms.equal(variable, heap));
            lookups.push((reading, [variable, value]));
        }
        let test = terms.all(tests);
        let mut translator = Translator::new(&mut terms);
        let mut parts = vec![translator.formula(test).map_err(|cause| format!("it {cause}"))?];
        let [heap, value, rounds] = [(); 3].map(|()| translator.fresh());
        for reading in self.readings().unique() {
            let table = table.expect("what is read has a table");
            let relation = relation(table, reading, [heap, value, rounds]);
            for (_, pair) in lookups.iter().filter(|lookup| lookup.0 == reading) {
                parts.push(relation.apply(&[heap, value], &pair.map(|term| translator.var(term))));
            }
        }
        Ok((Formula::all(parts), heaps.iter().map(|&heap| translator.var(heap)).collect()))
    }
}

fn relation(table: &Table, reading: Reading, [heap, value, rounds]: [Var; 3]) -> Formula {
    let (from, length) = (i64::from(table.period.from), i64::from(table.period.length));
    Formula::any((0..from + length).map(|least| {
        let is_meant = match least < from {
            true => Formula::equal([(1, heap)], least),
            false => {
                Formula::exists([rounds], Formula::equal([(1, heap), (-length, rounds)], least))
            }
        };
        is_meant.and(Formula::equal([(1, value)], table.at(reading, least)))
    }))
}

/// What MONA finds valid if the claim never fails.
pub fn mona_text(questions: &[Question], table: Option<&Table>) -> Result<String, String> {
    let never = |(fails, _): (Formula, _)| Formula::forall(fails.free().to_vec(), !fails);
    let parts: Vec<_> =
        questions.iter().map(|each| each.formula(table).map(never)).try_collect()?;
    mona::text(&Formula::all(parts)).map_err(|cause| cause.to_string())
}
