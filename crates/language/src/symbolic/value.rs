//! A value whose shape is known, and whose numbers and letters are terms.

use std::sync::Arc;

use gainsay_math::exact::Number;

use super::scope::Scope;
use super::term::{Term, Terms};
use crate::{Truth, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Symbolic {
    Truth(Term),
    Number(Term),
    /// Over a constant that is above 1. It need not be in lowest terms.
    Fraction(Term, i64),
    /// Its items are the letters' code points, as numbers.
    Text(Arc<[Run]>),
    /// The items are in order only if no run has a loop.
    Sequence(Arc<[Run]>),
}

/// An item for each point of a scope.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub scope: Scope,
    pub item: Symbolic,
}

impl Run {
    pub fn sure(item: Symbolic) -> Run {
        Run { scope: Scope::new(), item }
    }

    /// Whether its one item is there, unless it has a loop.
    pub fn guard(&self, terms: &mut Terms) -> Option<Term> {
        terms.guard(&self.scope)
    }
}

impl Symbolic {
    pub fn sequence(items: impl IntoIterator<Item = Symbolic>) -> Symbolic {
        Symbolic::Sequence(items.into_iter().map(Run::sure).collect())
    }

    pub fn text(letters: impl IntoIterator<Item = Term>) -> Symbolic {
        Symbolic::Text(letters.into_iter().map(Symbolic::Number).map(Run::sure).collect())
    }

    pub fn of(value: &Value, terms: &mut Terms) -> Option<Symbolic> {
        Some(match value {
            Value::Truth(Truth::False) => Symbolic::Truth(Term::FALSE),
            Value::Truth(Truth::True) => Symbolic::Truth(Term::TRUE),
            Value::Number(Number::Small(number)) => Symbolic::Number(terms.constant(*number)),
            Value::Number(Number::Big(ratio)) => {
                let over = ratio.denominator().try_into().ok()?;
                Symbolic::over(terms.constant(ratio.numerator().try_into().ok()?), over)
            }
            Value::Text(text) => Symbolic::text(text.chars().map(|c| terms.constant(c as i64))),
            Value::Sequence(items) => {
                let runs = items.iter().map(|item| Symbolic::of(item, terms).map(Run::sure));
                Symbolic::Sequence(runs.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub(super) fn over(numerator: Term, denominator: i64) -> Symbolic {
        match denominator {
            1 => Symbolic::Number(numerator),
            _ => Symbolic::Fraction(numerator, denominator),
        }
    }

    /// Its value, if it has no variable.
    pub fn value(&self, terms: &Terms) -> Option<Value> {
        Some(match *self {
            Symbolic::Truth(test) => Value::truth(terms.as_constant(test)? == 1),
            Symbolic::Number(number) => Value::integer(terms.as_constant(number)?),
            Symbolic::Fraction(number, over) => {
                Value::Number(Number::fraction(terms.as_constant(number)?, over as u64))
            }
            Symbolic::Text(_) => {
                let letter = |code| char::from_u32(terms.as_constant(code)?.try_into().ok()?);
                Value::text(self.cells()?.into_iter().map(letter).collect::<Option<String>>()?)
            }
            Symbolic::Sequence(_) => {
                let items = self.items()?.into_iter().map(|item| item.value(terms));
                Value::sequence(items.collect::<Option<Vec<_>>>()?)
            }
        })
    }

    /// Of a whole number or a truth.
    pub fn term(&self) -> Option<Term> {
        let (Symbolic::Truth(term) | Symbolic::Number(term)) = *self else { return None };
        Some(term)
    }

    pub fn runs(&self) -> Option<&[Run]> {
        let (Symbolic::Text(runs) | Symbolic::Sequence(runs)) = self else { return None };
        Some(runs)
    }

    /// Its runs, if each is just one item.
    pub(super) fn sure_runs(&self) -> Option<&[Run]> {
        self.runs().filter(|runs| runs.iter().all(|run| run.scope.is_empty()))
    }

    /// A text or a sequence, as this one is.
    pub(super) fn with_runs(&self, runs: impl IntoIterator<Item = Run>) -> Symbolic {
        let runs = runs.into_iter().collect();
        if let Symbolic::Text(_) = self { Symbolic::Text(runs) } else { Symbolic::Sequence(runs) }
    }

    /// What a loop over it makes of the item of one of its runs.
    pub(super) fn element(&self, item: &Symbolic) -> Symbolic {
        match self {
            Symbolic::Text(_) => self.with_runs([Run::sure(item.clone())]),
            _ => item.clone(),
        }
    }

    /// The items or letters, if their number is known.
    pub fn items(&self) -> Option<Vec<Symbolic>> {
        Some(self.sure_runs()?.iter().map(|run| self.element(&run.item)).collect())
    }

    /// All its numbers, truths and letters in order, if their number is known.
    pub fn cells(&self) -> Option<Vec<Term>> {
        let Some(runs) = self.runs() else { return Some(vec![self.term()?]) };
        let cells = |run: &Run| run.item.cells().filter(|_| run.scope.is_empty());
        Some(runs.iter().map(cells).collect::<Option<Vec<_>>>()?.concat())
    }
}
