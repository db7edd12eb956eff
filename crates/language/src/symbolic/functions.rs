//! The functions that have a symbolic form. Any other takes only constants.

use super::operators::ratio;
use super::scope::{Scope, Step};
use super::term::{Operation, Term};
use super::unfold::{MOST_RUNS, NOT_WHOLE, TOO_LONG, UNKNOWN_LENGTH, Unfolded, Unfolder};
use super::value::{Run, Symbolic};
use crate::functions::Function;
use crate::operators::Arithmetic;

/// Sorting takes the square of this many terms.
const MOST_SORTED: usize = 16;

/// An item, and whether it is there.
type Guarded = (Term, Symbolic);

impl Unfolder<'_> {
    pub(super) fn function(&mut self, function: Function, arguments: &[Symbolic]) -> Unfolded {
        let whole = |place: usize| arguments[place].term().ok_or(NOT_WHOLE);
        // Two or more arguments may stand for a sequence of them.
        let items = match arguments {
            [collection] => collection.clone(),
            _ => Symbolic::sequence(arguments.iter().cloned()),
        };
        Ok(match function {
            Function::Range => self.range(arguments)?,
            Function::All | Function::Any => {
                self.quantify(function == Function::All, items.runs().ok_or(UNKNOWN_LENGTH)?)?
            }
            Function::Len => {
                let guards = self.guarded(&items)?.into_iter().map(|(guard, _)| (guard, 1));
                Symbolic::Number(self.terms.sum(0, guards))
            }
            Function::Sum => {
                let zero = Symbolic::Number(Term::ZERO);
                self.guarded(&items)?.iter().try_fold(zero.clone(), |sum, (guard, item)| {
                    let item = self.choose(*guard, item, &zero)?;
                    self.arithmetic(Arithmetic::Plus, &sum, &item)
                })?
            }
            Function::Xor => self.total(Operation::Xor, &items)?,
            Function::Gcd => self.total(Operation::Gcd, &items)?,
            Function::Min | Function::Max => self.extreme(function == Function::Min, &items)?,
            Function::Abs => {
                let (number, over) = ratio(&arguments[0]).ok_or(NOT_WHOLE)?;
                let negative = self.terms.minus(Term::ZERO, number);
                Symbolic::over(self.terms.apply(Operation::Max, number, negative), over)
            }
            Function::Sign => {
                let (number, _) = ratio(&arguments[0]).ok_or(NOT_WHOLE)?;
                let sides =
                    [self.terms.less(Term::ZERO, number), self.terms.less(number, Term::ZERO)];
                Symbolic::Number(self.terms.minus(sides[0], sides[1]))
            }
            Function::Floor => {
                let (number, over) = ratio(&arguments[0]).ok_or(NOT_WHOLE)?;
                let over = self.terms.constant(over);
                Symbolic::Number(self.terms.apply(Operation::FloorOver, number, over))
            }
            Function::Sorted => self.sorted(&items)?,
            Function::Reversed => sequence(self.guarded(&items)?.into_iter().rev()),
            Function::Enumerate => {
                let items = items.items().ok_or(UNKNOWN_LENGTH)?;
                Symbolic::sequence((0..).zip(items).map(|(place, item)| {
                    Symbolic::sequence([Symbolic::Number(self.terms.constant(place)), item])
                }))
            }
            Function::Zip => {
                let all: Option<Vec<_>> = arguments.iter().map(Symbolic::items).collect();
                let all = all.ok_or(UNKNOWN_LENGTH)?;
                let places = 0..all.iter().map(Vec::len).min().unwrap_or(0);
                Symbolic::sequence(
                    places.map(|at| Symbolic::sequence(all.iter().map(|of| of[at].clone()))),
                )
            }
            Function::Join => {
                let mut letters = Vec::new();
                for (guard, text) in self.guarded(&items)? {
                    let text = self.choose(guard, &text, &Symbolic::text([]))?;
                    letters.extend_from_slice(text.runs().ok_or(UNKNOWN_LENGTH)?);
                }
                Symbolic::Text(letters.into())
            }
            Function::Words | Function::Tuples => {
                let length = self.terms.as_constant(whole(1)?).ok_or(UNKNOWN_LENGTH)?;
                self.numerals(&arguments[0], length, function == Function::Words)?
            }
            _ => self.of_constants(function, arguments)?,
        })
    }

    fn of_constants(&mut self, function: Function, arguments: &[Symbolic]) -> Unfolded {
        let values: Option<Vec<_>> = arguments.iter().map(|each| each.value(self.terms)).collect();
        let values = values.ok_or("is a function that kernels can take only of constants")?;
        let value = match function.generator() {
            Some(generator) => generator(&values)
                .and_then(|items| items.take(MOST_RUNS + 1).collect())
                .map(|items: Vec<_>| crate::Value::sequence(items)),
            None => function.apply(&values),
        };
        let Ok(value) = value else { return self.fails() };
        Ok(Symbolic::of(&value, self.terms).ok_or("is no number, text or sequence")?)
    }

    fn guarded(&mut self, collection: &Symbolic) -> Unfolded<Vec<Guarded>> {
        let runs = collection.runs().ok_or(UNKNOWN_LENGTH)?.iter();
        let item = |run: &Run| Some((run.guard(self.terms)?, collection.element(&run.item)));
        Ok(runs.map(item).collect::<Option<_>>().ok_or(UNKNOWN_LENGTH)?)
    }

    fn range(&mut self, arguments: &[Symbolic]) -> Unfolded {
        let arguments: Option<Vec<_>> = arguments.iter().map(Symbolic::term).collect();
        let (start, stop, step) = match arguments.ok_or(NOT_WHOLE)?[..] {
            [start, stop, step] => (start, stop, step),
            [start, stop] => (start, stop, Term::ONE),
            ref only => (Term::ZERO, only[0], Term::ONE),
        };
        let shortfall = self.terms.minus(start, stop);
        let count = self.partial(Operation::FloorOver, shortfall, step)?;
        let count = self.terms.minus(Term::ZERO, count);
        let terms = &mut *self.terms;
        let item = |terms: &mut super::Terms, place| {
            let offset = terms.apply(Operation::Times, place, step);
            Symbolic::Number(terms.plus(start, offset))
        };
        if let Some(count) = terms.as_constant(count).filter(|&count| count <= MOST_RUNS as i64) {
            return Ok(Symbolic::sequence((0..count).map(|place| {
                let place = terms.constant(place);
                item(terms, place)
            })));
        }
        let variable = terms.variable(step != Term::ONE || terms.is_natural(start));
        let (start, stop, item) = match step {
            Term::ONE => (start, stop, Symbolic::Number(variable)),
            _ => (Term::ZERO, count, item(terms, variable)),
        };
        let scope = vec![Step::Loop { variable, start, stop, lasts: Term::TRUE }];
        Ok(Symbolic::Sequence([Run { scope, item }].into()))
    }

    /// Every choice of so many of the items, with a loop for each place.
    fn numerals(&mut self, digits: &Symbolic, length: i64, is_text: bool) -> Unfolded {
        let digits = digits.items().ok_or(UNKNOWN_LENGTH)?;
        if !(0..=MOST_RUNS as i64).contains(&length) || digits.is_empty() {
            return Err(TOO_LONG.into());
        }
        let stop = self.terms.constant(digits.len() as i64);
        let (mut scope, mut items) = (Scope::new(), Vec::new());
        for _ in 0..length {
            let variable = self.terms.variable(true);
            scope.push(Step::Loop { variable, start: Term::ZERO, stop, lasts: Term::TRUE });
            items.push(self.item_at(&digits, variable)?);
        }
        let items = Symbolic::sequence(items);
        let item = if is_text { self.function(Function::Join, &[items])? } else { items };
        Ok(Symbolic::Sequence([Run { scope, item }].into()))
    }

    pub(super) fn quantify(&mut self, is_all: bool, tests: &[Run]) -> Unfolded {
        let mut exceptions = Vec::new();
        for run in tests {
            let cause = "runs through a range whose length varies";
            let (guard, test) = run.guard(self.terms).zip(run.item.term()).ok_or(cause)?;
            let decides = if is_all { self.terms.not(test) } else { test };
            exceptions.push(self.terms.all([guard, decides]));
        }
        let is_decided = self.terms.any(exceptions);
        Ok(Symbolic::Truth(if is_all { self.terms.not(is_decided) } else { is_decided }))
    }

    /// For an operation that 0 does not change.
    fn total(&mut self, operation: Operation, items: &Symbolic) -> Unfolded {
        let mut total = Term::ZERO;
        for (guard, item) in self.guarded(items)? {
            let item = self.terms.choose(guard, item.term().ok_or(NOT_WHOLE)?, Term::ZERO);
            total = self.terms.apply(operation, total, item);
        }
        Ok(Symbolic::Number(total))
    }

    fn extreme(&mut self, is_least: bool, items: &Symbolic) -> Unfolded {
        let mut items = self.guarded(items)?.into_iter();
        let Some(first) = items.next() else { return self.fails() };
        let (is_there, extreme) = items.try_fold(first, |best, item| {
            let [least, greatest] = self.in_order(best.clone(), item.clone())?;
            let absent = self.terms.not(greatest.0);
            match greatest.0 {
                _ if is_least => Unfolded::Ok(least),
                Term::TRUE => Ok(greatest),
                _ => Ok((least.0, self.choose(absent, &least.1, &greatest.1)?)),
            }
        })?;
        let is_empty = self.terms.not(is_there);
        self.hazard(is_empty)?;
        Ok(extreme)
    }

    /// The lesser first, and one that is not there last.
    fn in_order(&mut self, a: Guarded, b: Guarded) -> Unfolded<[Guarded; 2]> {
        if let ((Term::TRUE, Symbolic::Number(a)), (Term::TRUE, Symbolic::Number(b))) = (&a, &b) {
            let extreme = |which| (Term::TRUE, Symbolic::Number(self.terms.apply(which, *a, *b)));
            return Ok([Operation::Min, Operation::Max].map(extreme));
        }
        let is_less = self.order(&b.1, &a.1)?[0];
        let reasons = [self.terms.not(a.0), self.terms.all([b.0, is_less])];
        let swaps = self.terms.any(reasons);
        Ok([
            (self.terms.any([a.0, b.0]), self.choose(swaps, &b.1, &a.1)?),
            (self.terms.all([a.0, b.0]), self.choose(swaps, &a.1, &b.1)?),
        ])
    }

    fn sorted(&mut self, items: &Symbolic) -> Unfolded {
        if items.value(self.terms).is_some() {
            return self.of_constants(Function::Sorted, std::slice::from_ref(items));
        }
        let mut items = self.guarded(items)?;
        if items.len() > MOST_SORTED {
            return Err("sorts too many items for a kernel".into());
        }
        for end in 1..items.len() {
            for place in (0..end).rev() {
                let pair = self.in_order(items[place].clone(), items[place + 1].clone())?;
                items[place..place + 2].clone_from_slice(&pair);
            }
        }
        Ok(sequence(items))
    }
}

fn sequence(items: impl IntoIterator<Item = Guarded>) -> Symbolic {
    let run = |(guard, item)| match guard {
        Term::FALSE => None,
        Term::TRUE => Some(Run::sure(item)),
        _ => Some(Run { scope: vec![Step::Guard(guard)], item }),
    };
    Symbolic::Sequence(items.into_iter().filter_map(run).collect())
}
