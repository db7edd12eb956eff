//! The operators, indexing and slices on symbolic values.

use std::iter::{once, repeat_n};

use itertools::{Itertools, chain};

use super::scope::Step;
use super::term::{Operation, Term, Terms};
use super::unfold::{MOST_RUNS, NOT_WHOLE, TOO_LONG, UNKNOWN_LENGTH, Unfolded, Unfolder};
use super::value::{Run, Symbolic};
use crate::operators::{Arithmetic, Comparison, each_bound, sliced_places};

/// A number as a numerator and a denominator.
pub(super) fn ratio(number: &Symbolic) -> Option<(Term, i64)> {
    match *number {
        Symbolic::Fraction(numerator, denominator) => Some((numerator, denominator)),
        _ => Some((number.term()?, 1)),
    }
}

impl Unfolder<'_> {
    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        a: &Symbolic,
        b: &Symbolic,
    ) -> Unfolded {
        let (Some((left, left_over)), Some((right, right_over))) = (ratio(a), ratio(b)) else {
            return self.on_collections(operator, a, b);
        };
        let over = left_over.checked_mul(right_over).ok_or(TOO_LONG)?;
        let terms = &mut *self.terms;
        let numerator = match operator {
            Arithmetic::Plus => terms.sum(0, [(left, right_over), (right, left_over)]),
            Arithmetic::Minus => terms.sum(0, [(left, right_over), (right, -left_over)]),
            Arithmetic::Times => terms.apply(Operation::Times, left, right),
            Arithmetic::Over => {
                let divisor = terms.as_constant(right).filter(|&n| n > 0).ok_or(NOT_WHOLE)?;
                let over = left_over.checked_mul(divisor).ok_or(TOO_LONG)?;
                return Ok(Symbolic::over(terms.sum(0, [(left, right_over)]), over));
            }
            _ if over > 1 => return Err(NOT_WHOLE.into()),
            Arithmetic::FloorOver => self.partial(Operation::FloorOver, left, right)?,
            Arithmetic::Modulo => self.partial(Operation::Modulo, left, right)?,
            Arithmetic::Power => self.partial(Operation::Power, left, right)?,
            Arithmetic::BitAnd => terms.apply(Operation::BitAnd, left, right),
            Arithmetic::BitOr => terms.apply(Operation::BitOr, left, right),
            Arithmetic::ShiftRight => self.partial(Operation::ShiftRight, left, right)?,
            Arithmetic::ShiftLeft => {
                let two = terms.constant(2);
                let power = self.partial(Operation::Power, two, right)?;
                self.terms.apply(Operation::Times, left, power)
            }
        };
        Ok(Symbolic::over(numerator, over))
    }

    /// A division, or else an operation whose second operand must not be negative.
    pub(super) fn partial(&mut self, operation: Operation, a: Term, b: Term) -> Unfolded<Term> {
        let fails = match operation {
            Operation::FloorOver | Operation::Modulo => self.terms.equal(b, Term::ZERO),
            _ => self.terms.less(b, Term::ZERO),
        };
        self.hazard(fails)?;
        Ok(self.terms.apply(operation, a, b))
    }

    fn on_collections(&mut self, operator: Arithmetic, a: &Symbolic, b: &Symbolic) -> Unfolded {
        let (many, runs, times) = match (operator, a.runs(), b.runs()) {
            (Arithmetic::Plus, Some(left), Some(right)) => {
                return Ok(a.with_runs(chain(left, right).cloned()));
            }
            (_, Some(runs), _) => (a, runs, b),
            (_, _, runs) => (b, runs.ok_or(UNKNOWN_LENGTH)?, a),
        };
        let times = times.term().and_then(|times| self.terms.as_constant(times));
        let times = times.ok_or(UNKNOWN_LENGTH)?.max(0) as usize;
        if times.saturating_mul(runs.len().max(1)) > MOST_RUNS {
            return Err(TOO_LONG.into());
        }
        Ok(many.with_runs(repeat_n(runs, times).flatten().cloned()))
    }

    pub(super) fn compare(
        &mut self,
        operator: Comparison,
        a: &Symbolic,
        b: &Symbolic,
    ) -> Unfolded<Term> {
        use Comparison::*;
        let test = match operator {
            Equal | NotEqual => self.order(a, b)?[1],
            Less | AtLeast => self.order(a, b)?[0],
            Greater | AtMost => self.order(b, a)?[0],
            In | NotIn => self.contains(b, a)?,
        };
        let is_opposite = matches!(operator, NotEqual | AtLeast | AtMost | NotIn);
        Ok(if is_opposite { self.terms.not(test) } else { test })
    }

    /// Whether the first is less, and whether they are equal.
    pub(super) fn order(&mut self, a: &Symbolic, b: &Symbolic) -> Unfolded<[Term; 2]> {
        if let (Some((a, a_over)), Some((b, b_over))) = (ratio(a), ratio(b)) {
            let difference = self.terms.sum(0, [(a, b_over), (b, -a_over)]);
            let is_less = self.terms.less(difference, Term::ZERO);
            return Ok([is_less, self.terms.equal(difference, Term::ZERO)]);
        }
        let Some((a, b)) = a.sure_runs().zip(b.sure_runs()) else {
            return self.order_guarded(a, b);
        };
        let mut rest =
            [a.len() < b.len(), a.len() == b.len()].map(|is| self.terms.constant(is.into()));
        for (a, b) in a.iter().zip(b).rev() {
            let [is_less, is_equal] = self.order(&a.item, &b.item)?;
            rest = [
                self.terms.choose(is_equal, rest[0], is_less),
                self.terms.all([is_equal, rest[1]]),
            ];
        }
        Ok(rest)
    }

    /// Orders every tail of the first against every tail of the second.
    fn order_guarded(&mut self, a: &Symbolic, b: &Symbolic) -> Unfolded<[Term; 2]> {
        let (a, b) = (self.guarded(a)?, self.guarded(b)?);
        if a.len() * b.len() > MOST_RUNS {
            return Err(TOO_LONG.into());
        }
        let choose = |terms: &mut Terms, test, then: [Term; 2], otherwise: [Term; 2]| {
            [0, 1].map(|side| terms.choose(test, then[side], otherwise[side]))
        };
        let mut tails = vec![[Term::FALSE, Term::TRUE]; b.len() + 1];
        for (place, (guard, _)) in b.iter().enumerate().rev() {
            tails[place] = choose(self.terms, *guard, [Term::TRUE, Term::FALSE], tails[place + 1]);
        }
        for (is_there, item) in a.iter().rev() {
            // The orders if this item is there.
            let mut with = vec![[Term::FALSE; 2]; b.len() + 1];
            for (place, (guard, other)) in b.iter().enumerate().rev() {
                let [is_less, is_equal] = self.order(item, other)?;
                let both = choose(self.terms, is_equal, tails[place + 1], [is_less, Term::FALSE]);
                with[place] = choose(self.terms, *guard, both, with[place + 1]);
            }
            for (tail, with) in tails.iter_mut().zip(with) {
                *tail = choose(self.terms, *is_there, with, *tail);
            }
        }
        Ok(tails[0])
    }

    fn contains(&mut self, collection: &Symbolic, wanted: &Symbolic) -> Unfolded<Term> {
        let mut cases = Vec::new();
        if let (Symbolic::Text(_), Some(part)) = (collection, wanted.cells())
            && part.len() != 1
        {
            let letters = collection.cells().ok_or(UNKNOWN_LENGTH)?;
            for start in 0..(letters.len() + 1).saturating_sub(part.len()) {
                let window = Symbolic::text(letters[start..start + part.len()].iter().copied());
                cases.push(self.order(&window, wanted)?[1]);
            }
            return Ok(self.terms.any(cases));
        }
        if matches!(collection, Symbolic::Text(_)) && wanted.cells().is_none() {
            return Err(UNKNOWN_LENGTH.into());
        }
        for run in collection.runs().ok_or(UNKNOWN_LENGTH)? {
            let tests = match (&run.scope[..], wanted) {
                (
                    &[Step::Loop { variable, start, stop, lasts: Term::TRUE }],
                    &Symbolic::Number(n),
                ) if run.item == Symbolic::Number(variable) => {
                    [self.terms.at_most(start, n), self.terms.less(n, stop)]
                }
                _ if self.is_for_logic => {
                    let is_equal = self.order(&collection.element(&run.item), wanted)?[1];
                    [self.somewhere(&run.scope, is_equal)?, Term::TRUE]
                }
                _ => {
                    let is_there = run.guard(self.terms).ok_or(UNKNOWN_LENGTH)?;
                    [is_there, self.order(&collection.element(&run.item), wanted)?[1]]
                }
            };
            cases.push(self.terms.all(tests));
        }
        Ok(self.terms.any(cases))
    }

    pub(super) fn choose(&mut self, test: Term, then: &Symbolic, otherwise: &Symbolic) -> Unfolded {
        if let Term::TRUE | Term::FALSE = test {
            return Ok(if test == Term::TRUE { then } else { otherwise }.clone());
        }
        if let (Some((a, a_over)), Some((b, b_over))) = (ratio(then), ratio(otherwise)) {
            let [a, b] = [self.terms.sum(0, [(a, b_over)]), self.terms.sum(0, [(b, a_over)])];
            let chosen = self.terms.choose(test, a, b);
            return Ok(match then {
                Symbolic::Truth(_) => Symbolic::Truth(chosen),
                _ => Symbolic::over(chosen, a_over.checked_mul(b_over).ok_or(TOO_LONG)?),
            });
        }
        let (a, b) = then.runs().zip(otherwise.runs()).ok_or(UNKNOWN_LENGTH)?;
        let is_cell = |run: &Run| run.scope.is_empty() && run.item.runs().is_none();
        if a.len() == b.len() && chain(a, b).all(is_cell) {
            let items = a.iter().zip(b).map(|(a, b)| self.choose(test, &a.item, &b.item));
            return Ok(then.with_runs(items.map_ok(Run::sure).collect::<Unfolded<Vec<_>>>()?));
        }
        let opposite = self.terms.not(test);
        let guarded = |(test, run): (Term, &Run)| Run {
            scope: chain(once(Step::Guard(test)), run.scope.iter().copied()).collect(),
            item: run.item.clone(),
        };
        let runs = chain(a.iter().map(|run| (test, run)), b.iter().map(|run| (opposite, run)));
        Ok(then.with_runs(runs.map(guarded)))
    }

    pub(super) fn index(&mut self, collection: &Symbolic, place: Term) -> Unfolded {
        let runs = collection.sure_runs().ok_or(UNKNOWN_LENGTH)?;
        let is_from_the_end = self.terms.less(place, Term::ZERO);
        let place = self.terms.sum(0, [(place, 1), (is_from_the_end, runs.len() as i64)]);
        let length = self.terms.constant(runs.len() as i64);
        let outside = [self.terms.less(place, Term::ZERO), self.terms.at_most(length, place)];
        let outside = self.terms.any(outside);
        self.hazard(outside)?;
        match self.terms.as_constant(place) {
            // After an overflow, the hazard may have missed it.
            Some(place) => Ok(collection.element(&runs.get(place as usize).ok_or(TOO_LONG)?.item)),
            None => self.item_at(&collection.items().ok_or(UNKNOWN_LENGTH)?, place),
        }
    }

    /// The place must be that of an item.
    pub(super) fn item_at(&mut self, items: &[Symbolic], place: Term) -> Unfolded {
        let Some((first, rest)) = items.split_first() else { return self.fails() };
        let numbers = items.iter().map(|item| self.terms.as_constant(item.term()?));
        if let Symbolic::Number(start) = *first
            && let Some(numbers) = numbers.collect::<Option<Vec<_>>>()
            && let Ok(step) = numbers.iter().tuple_windows().map(|(a, b)| b - a).all_equal_value()
        {
            return Ok(Symbolic::Number(self.terms.sum(0, [(start, 1), (place, step)])));
        }
        // A formula is as deep as its choices are nested.
        if self.is_for_logic && rest.len() > 2 {
            let (front, back) = items.split_at(items.len() / 2);
            let in_back = self.terms.sum(-(front.len() as i64), [(place, 1)]);
            let is_in_front = self.terms.less(in_back, Term::ZERO);
            let (front, back) = (self.item_at(front, place)?, self.item_at(back, in_back)?);
            return self.choose(is_in_front, &front, &back);
        }
        (1..).zip(rest).try_fold(first.clone(), |other, (own, item)| {
            let own = self.terms.constant(own);
            let is_meant = self.terms.equal(place, own);
            self.choose(is_meant, item, &other)
        })
    }

    pub(super) fn slice(&mut self, collection: &Symbolic, bounds: [Option<Term>; 3]) -> Unfolded {
        let cause = "is cut at a place that varies; loop over the places, as in \
                     `for i in range(len(position))`";
        let known = each_bound(&bounds, |&bound| self.terms.as_constant(bound).ok_or(cause))?;
        let runs = collection.sure_runs().ok_or(UNKNOWN_LENGTH)?;
        let Ok(places) = sliced_places(runs.len(), known) else { return self.fails() };
        Ok(collection.with_runs(places.map(|place| runs[place].clone())))
    }
}
