//! Loops and guards, and what their terms tell of where a loop can end.

use std::cmp::Ordering;

use super::term::{Operation, Term, TermKind, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The variable counts from `start` to just below `stop`, as long as `lasts` is true. Once that
    /// is false, it would be for every later value.
    Loop {
        variable: Term,
        start: Term,
        stop: Term,
        lasts: Term,
    },
    Guard(Term),
}

impl Step {
    pub(super) fn terms(self) -> Vec<Term> {
        match self {
            Step::Loop { variable, start, stop, lasts } => vec![variable, start, stop, lasts],
            Step::Guard(test) => vec![test],
        }
    }

    pub(super) fn map(self, new: impl Fn(Term) -> Term) -> Step {
        match self {
            Step::Loop { variable, start, stop, lasts } => {
                let [variable, start, stop, lasts] = [variable, start, stop, lasts].map(new);
                Step::Loop { variable, start, stop, lasts }
            }
            Step::Guard(test) => Step::Guard(new(test)),
        }
    }
}

/// Outermost first. Its *points* are the values of its variables that pass every guard.
pub type Scope = Vec<Step>;

impl Terms {
    /// Whether a scope has its one point, unless it has a loop.
    pub fn guard(&mut self, scope: &[Step]) -> Option<Term> {
        let guard = |step: &Step| if let Step::Guard(guard) = *step { Some(guard) } else { None };
        Some(self.all(scope.iter().map(guard).collect::<Option<Vec<_>>>()?))
    }

    /// The same points, with each guard that can be made part of the loop before it so made. Every
    /// other guard comes straight after the last loop that it reads.
    pub fn narrowed(&mut self, scope: &[Step]) -> Scope {
        let mut narrowed = Scope::new();
        for &step in scope {
            let Step::Guard(guard) = step else {
                narrowed.push(step);
                continue;
            };
            for test in self.bounds_in(guard) {
                let is_read = |step: &Step| match *step {
                    Step::Loop { variable, .. } => self.reads(test, variable),
                    Step::Guard(_) => false,
                };
                let last = narrowed.iter().rposition(is_read);
                if last.is_some_and(|last| self.absorb(&mut narrowed[last], test)) {
                    continue;
                }
                let place = last.map_or(0, |last| last + 1);
                match narrowed.get_mut(place) {
                    Some(Step::Guard(other)) => *other = self.all([*other, test]),
                    _ => narrowed.insert(place, Step::Guard(test)),
                }
            }
        }
        narrowed
    }

    /// Its conjuncts, with `min(a, b) >= c` as two and `max(a, b) <= c` likewise.
    fn bounds_in(&mut self, guard: Term) -> Vec<Term> {
        let mut bounds = Vec::new();
        for test in self.conjuncts(guard) {
            let extreme = |&(atom, factor): &(Term, i64)| match (&self[atom], factor) {
                (&TermKind::Apply(Operation::Min, a, b), ..0)
                | (&TermKind::Apply(Operation::Max, a, b), 1..) => Some((atom, factor, [a, b])),
                _ => None,
            };
            if let TermKind::IsNegative(number) = self[test]
                && let Some((atom, factor, parts)) =
                    self.linear(number).multiples.iter().find_map(extreme)
                && self.within([number]).len() < MOST_PARTS_OF_A_BOUND
            {
                for part in parts {
                    let number = self.sum(0, [(number, 1), (atom, -factor), (part, factor)]);
                    let test = self.less(number, Term::ZERO);
                    bounds.extend(self.bounds_in(test));
                }
            } else {
                bounds.push(test);
            }
        }
        bounds
    }

    /// Says whether the loop now does the test itself.
    fn absorb(&mut self, step: &mut Step, test: Term) -> bool {
        let (Step::Loop { variable, start, stop, lasts }, &TermKind::IsNegative(number)) =
            (step, &self[test])
        else {
            return false;
        };
        match self.affine(number, *variable) {
            Some((factor @ 1.., rest)) => {
                let [most, factor] = [self.sum(factor - 1, [(rest, -1)]), self.constant(factor)];
                let end = self.apply(Operation::FloorOver, most, factor);
                *stop = self.apply(Operation::Min, *stop, end);
            }
            Some((factor, rest)) => {
                let [least, factor] = [self.sum(-factor, [(rest, 1)]), self.constant(-factor)];
                let first = self.apply(Operation::FloorOver, least, factor);
                *start = self.apply(Operation::Max, *start, first);
            }
            None if self.trend(number, *variable) == Some(Ordering::Greater) => {
                *lasts = self.all([*lasts, test]);
            }
            None => return false,
        }
        true
    }

    /// `Greater` if the term never falls as the variable grows, and `Less` if it never rises.
    pub fn trend(&self, term: Term, variable: Term) -> Option<Ordering> {
        use Operation::*;
        use Ordering::{Equal, Greater};
        let together =
            |a: Ordering, b: Ordering| (a == b || a == Equal || b == Equal).then(|| a.then(b));
        let mut trends = rustc_hash::FxHashMap::<Term, Option<Ordering>>::default();
        for each in self.within([term]) {
            let is_above = |term, least| self.as_constant(term).is_some_and(|value| value > least);
            let trend = || match self[each] {
                _ if each == variable => Some(Greater),
                ref kind if kind.parts().iter().all(|part| trends[part] == Some(Equal)) => {
                    Some(Equal)
                }
                TermKind::Sum(ref sum) => sum.multiples.iter().try_fold(Equal, |all, (atom, n)| {
                    together(all, if *n > 0 { trends[atom]? } else { trends[atom]?.reverse() })
                }),
                TermKind::Apply(Min | Max, a, b) => together(trends[&a]?, trends[&b]?),
                TermKind::Apply(Times, a, b) if self.is_natural(a) && self.is_natural(b) => {
                    together(trends[&a]?, trends[&b]?)
                }
                TermKind::Apply(Power, a, b) if self.is_natural(a) && is_above(b, 0) => trends[&a],
                TermKind::Apply(Power, a, b) if is_above(a, 0) => trends[&b],
                TermKind::Apply(FloorOver | ShiftRight, a, b) if is_above(b, 0) => trends[&a],
                TermKind::Apply(Isqrt | GoldenFloor, a, _) => trends[&a],
                _ => None,
            };
            let trend = trend();
            trends.insert(each, trend);
        }
        trends[&term]
    }
}

/// Taking a bound apart can double it for each `min` that it has.
const MOST_PARTS_OF_A_BOUND: usize = 24;
