//! The functions that have a symbolic form. Any other takes only constants.

use gainsay_math::limits;
use itertools::Itertools;

use super::operators::ratio;
use super::scope::{Scope, Step};
use super::term::{Operation, Term};
use super::translator::OVERFLOWS;
use super::unfold::{MOST_RUNS, NOT_WHOLE, TOO_LONG, UNKNOWN_LENGTH, Unfolded, Unfolder};
use super::value::{Run, Symbolic};
use crate::Value;
use crate::functions::Function;
use crate::operators::Arithmetic;

/// Sorting takes the square of this many terms.
const MOST_SORTED: usize = 16;

/// An item, and whether it is there.
pub(super) type Guarded = (Term, Symbolic);

impl Unfolder<'_> {
    pub(super) fn function(&mut self, function: Function, arguments: &[Symbolic]) -> Unfolded {
        if !matches!(function, Function::Range | Function::Words | Function::Tuples)
            && let Some(values) =
                arguments.iter().map(|each| each.value(self.terms)).collect::<Option<Vec<_>>>()
        {
            return self.of_constants(function, &values);
        }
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
            Function::Floor | Function::Ceil => {
                let (number, over) = ratio(&arguments[0]).ok_or(NOT_WHOLE)?;
                let lift = if function == Function::Ceil { over - 1 } else { 0 };
                let [number, over] =
                    [self.terms.sum(lift, [(number, 1)]), self.terms.constant(over)];
                Symbolic::Number(self.terms.apply(Operation::FloorOver, number, over))
            }
            _ if let Some(operation) = Operation::of(function) => {
                if function == Function::Isqrt {
                    let is_negative = self.terms.less(whole(0)?, Term::ZERO);
                    self.hazard(is_negative)?;
                }
                let term = self.terms.apply(operation, whole(0)?, Term::ZERO);
                match function {
                    Function::IsPrime => Symbolic::Truth(term),
                    _ => Symbolic::Number(term),
                }
            }
            Function::Count => {
                let starts = self.occurrences(&arguments[0], &arguments[1])?;
                Symbolic::Number(self.terms.sum(0, starts.into_iter().map(|start| (start, 1))))
            }
            Function::Index => self.place_of(&arguments[0], &arguments[1])?,
            Function::Replace => self.replace(&arguments[0], &arguments[1], &arguments[2])?,
            Function::First => {
                let items = self.guarded(&arguments[0])?;
                items.iter().try_rfold(arguments[1].clone(), |later, (guard, item)| {
                    self.choose(*guard, item, &later)
                })?
            }
            Function::Product => product(arguments)?,
            Function::Combinations => {
                let count = self.terms.as_constant(whole(1)?).ok_or(UNKNOWN_LENGTH)?;
                let Ok(count) = usize::try_from(count) else { return self.fails() };
                if self.is_for_logic
                    && let Some([Run { scope, item: Symbolic::Number(_) }]) = arguments[0].runs()
                    && let [Step::Loop { .. }] = scope[..]
                {
                    return self.rising(&arguments[0], count as i64);
                }
                let items = self.guarded(&arguments[0])?;
                choices(items.iter().combinations(count.min(items.len() + 1)))
            }
            Function::Subsets => choices(self.guarded(&items)?.iter().powerset()),
            Function::Sorted => sequence(self.sorted(&items)?),
            Function::Distinct => {
                let mut items = self.sorted(&items)?;
                for place in 1..items.len() {
                    let is_new = self.order(&items[place - 1].1, &items[place].1)?[0];
                    items[place].0 = self.terms.all([items[place].0, is_new]);
                }
                sequence(items)
            }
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
            _ if self.is_for_logic => return Err("is read only where it is a constant".into()),
            _ => return Err("is a function that kernels can take only of constants".into()),
        })
    }

    fn of_constants(&mut self, function: Function, values: &[Value]) -> Unfolded {
        let value = match function.generator() {
            Some(generator) => generator(values)
                .and_then(|items| items.take(MOST_RUNS + 1).collect())
                .map(|items: Vec<_>| Value::sequence(items)),
            None => function.apply(values),
        };
        let Ok(value) = value else { return self.fails() };
        let cause =
            if value.number().is_ok() { OVERFLOWS } else { "is no number, text or sequence" };
        Ok(Symbolic::of(&value, self.terms).ok_or(cause)?)
    }

    pub(super) fn guarded(&mut self, collection: &Symbolic) -> Unfolded<Vec<Guarded>> {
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
        if self.terms.as_constant(count).is_some_and(|count| count > limits::ITEMS as i64) {
            return self.fails();
        }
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

    /// For each item, whether what is sought starts there. In a text, occurrences do not overlap.
    fn occurrences(&mut self, collection: &Symbolic, sought: &Symbolic) -> Unfolded<Vec<Term>> {
        let length = match collection {
            Symbolic::Text(_) => sought.cells().ok_or(UNKNOWN_LENGTH)?.len(),
            _ => 1,
        };
        let mut starts = Vec::new();
        match length {
            0 => return Err("looks for an empty text".into()),
            1 => {
                for (guard, item) in self.guarded(collection)? {
                    let is_equal = self.order(&item, sought)?[1];
                    starts.push(self.terms.all([guard, is_equal]));
                }
            }
            _ => {
                let letters = collection.cells().ok_or(UNKNOWN_LENGTH)?;
                for window in letters.windows(length) {
                    let is_equal = self.order(&Symbolic::text(window.iter().copied()), sought)?[1];
                    let overlaps = self.terms.any(starts.iter().rev().take(length - 1).copied());
                    starts.push(self.terms.choose(overlaps, Term::FALSE, is_equal));
                }
                starts.resize(letters.len(), Term::FALSE);
            }
        }
        Ok(starts)
    }

    fn place_of(&mut self, collection: &Symbolic, sought: &Symbolic) -> Unfolded {
        let starts = self.occurrences(collection, sought)?;
        let occurs = self.terms.any(starts.iter().copied());
        let is_missing = self.terms.not(occurs);
        self.hazard(is_missing)?;
        let items = self.guarded(collection)?.into_iter().zip(starts);
        Ok(Symbolic::Number(items.rfold(Term::ZERO, |place, ((guard, _), start)| {
            let later = self.terms.plus(guard, place);
            self.terms.choose(start, Term::ZERO, later)
        })))
    }

    fn replace(&mut self, text: &Symbolic, old: &Symbolic, new: &Symbolic) -> Unfolded {
        let starts = self.occurrences(text, old)?;
        let new = new.cells().filter(|new| old.cells().is_some_and(|old| old.len() == new.len()));
        let new = new.ok_or("may change the length of the text")?;
        let mut runs = text.runs().ok_or(UNKNOWN_LENGTH)?.to_vec();
        for (place, start) in starts.into_iter().enumerate() {
            for (run, &letter) in runs[place..].iter_mut().zip(&new) {
                run.item = self.choose(start, &Symbolic::Number(letter), &run.item)?;
            }
        }
        Ok(text.with_runs(runs))
    }

    /// Every choice of so many of the items, with a loop for each place.
    fn numerals(&mut self, digits: &Symbolic, length: i64, is_text: bool) -> Unfolded {
        if !(0..=MOST_RUNS as i64).contains(&length) {
            return Err(TOO_LONG.into());
        }
        let (mut scope, mut items) = (Scope::new(), Vec::new());
        for _ in 0..length {
            if let Some([Run { scope: own, item: Symbolic::Number(digit) }]) = digits.runs()
                && let [Step::Loop { variable: old, start, stop, lasts: Term::TRUE }] = own[..]
            {
                let variable = self.terms.variable(self.terms.is_natural(old));
                scope.push(Step::Loop { variable, start, stop, lasts: Term::TRUE });
                items.push(Symbolic::Number(self.terms.substitute(*digit, &[(old, variable)])));
                continue;
            }
            let digits = digits.items().filter(|all| !all.is_empty()).ok_or(UNKNOWN_LENGTH)?;
            let [variable, stop] =
                [self.terms.variable(true), self.terms.constant(digits.len() as i64)];
            scope.push(Step::Loop { variable, start: Term::ZERO, stop, lasts: Term::TRUE });
            items.push(self.item_at(&digits, variable)?);
        }
        let items = Symbolic::sequence(items);
        let item = if is_text { self.function(Function::Join, &[items])? } else { items };
        Ok(Symbolic::Sequence([Run { scope, item }].into()))
    }

    /// The combinations of a range: the tuples whose places in it rise.
    fn rising(&mut self, range: &Symbolic, length: i64) -> Unfolded {
        let tuples = self.numerals(range, length, false)?;
        let mut run = tuples.runs().ok_or(UNKNOWN_LENGTH)?[0].clone();
        let places = run.scope.iter().map(|step| step.terms()[0]).collect_vec();
        let rises = places.windows(2).map(|pair| Step::Guard(self.terms.less(pair[0], pair[1])));
        run.scope.extend(rises);
        Ok(tuples.with_runs([run]))
    }

    pub(super) fn quantify(&mut self, is_all: bool, tests: &[Run]) -> Unfolded {
        let mut exceptions = Vec::new();
        for run in tests {
            let cause = "runs through a range whose length varies";
            let (guard, test) = (run.guard(self.terms), run.item.term().ok_or(cause)?);
            let decides = if is_all { self.terms.not(test) } else { test };
            exceptions.push(match guard {
                Some(guard) => self.terms.all([guard, decides]),
                None if self.is_for_logic => self.somewhere(&run.scope, decides)?,
                None => return Err(cause.into()),
            });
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

    fn sorted(&mut self, items: &Symbolic) -> Unfolded<Vec<Guarded>> {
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
        Ok(items)
    }
}

/// A choice is there if all its items are. One too many stays, so that the length is refused.
fn choices<'i>(choices: impl Iterator<Item = Vec<&'i Guarded>>) -> Symbolic {
    let run = |chosen: Vec<&Guarded>| Run {
        scope: chosen.iter().filter(|it| it.0 != Term::TRUE).map(|it| Step::Guard(it.0)).collect(),
        item: Symbolic::sequence(chosen.iter().map(|it| it.1.clone())),
    };
    Symbolic::Sequence(choices.take(MOST_RUNS + 1).map(run).collect())
}

fn product(factors: &[Symbolic]) -> Unfolded {
    let runs: Option<Vec<_>> = factors.iter().map(Symbolic::runs).collect();
    let choices = runs.ok_or(UNKNOWN_LENGTH)?.into_iter().multi_cartesian_product();
    let run = |chosen: Vec<&Run>| {
        let scope: Scope = chosen.iter().flat_map(|run| run.scope.clone()).collect();
        let items = factors.iter().zip(chosen).map(|(factor, run)| factor.element(&run.item));
        let are_apart = scope.iter().filter(|step| matches!(step, Step::Loop { .. })).all_unique();
        are_apart.then(|| Run { scope, item: Symbolic::sequence(items) })
    };
    let runs: Option<_> = choices.take(MOST_RUNS + 1).map(run).collect();
    Ok(Symbolic::Sequence(runs.ok_or("takes one range twice; write `tuples(s, 2)`")?))
}

fn sequence(items: impl IntoIterator<Item = Guarded>) -> Symbolic {
    let run = |(guard, item)| match guard {
        Term::FALSE => None,
        Term::TRUE => Some(Run::sure(item)),
        _ => Some(Run { scope: vec![Step::Guard(guard)], item }),
    };
    Symbolic::Sequence(items.into_iter().filter_map(run).collect())
}
