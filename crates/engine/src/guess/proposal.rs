//! A guess, and the conjecture that it becomes once it has survived.

use gainsay_language::Comparison::{AtLeast, AtMost, Equal};
use gainsay_language::Expr;

use super::period::Period;
use super::target::Target;
use crate::conjecture::Derived;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Iff,
    If,
    OnlyIf,
    Equals,
    AtMost,
    AtLeast,
    Period,
}

impl Kind {
    /// Whether it leaves nothing to explain.
    pub fn is_exact(self) -> bool {
        matches!(self, Kind::Iff | Kind::Equals)
    }

    pub fn name(self) -> &'static str {
        ["iff", "if", "only_if", "equals", "at_most", "at_least", "period"][self as usize]
    }

    fn words(self) -> &'static str {
        ["exactly when", "if", "only if", "is", "is at most", "is at least", "has"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub kind: Kind,
    /// The condition or formula.
    pub expr: Expr,
    pub cost: u32,
    /// For a condition, which of the target's cases it is about.
    pub case: usize,
    pub period: Option<Period>,
}

impl Guess {
    pub fn new(kind: Kind, expr: Expr, cost: u32) -> Guess {
        Guess { kind, expr, cost, case: 0, period: None }
    }
}

#[derive(Clone)]
pub struct Proposal {
    pub guess: Guess,
    /// The target, or for a condition the statement that it has one of its values.
    pub subject: Expr,
    /// Of the cases that one of its kind could explain.
    pub share: f64,
    pub conjecture: Derived,
    /// The bounds of the sweep that it survived.
    pub within: String,
    /// If it is proved, the bounds that stay in the theorem.
    pub proved: Option<String>,
}

impl Proposal {
    pub fn new(guess: Guess, share: f64, target: &Target) -> Proposal {
        let Guess { kind, expr, period, .. } = &guess;
        let subject = match kind {
            Kind::Iff | Kind::If | Kind::OnlyIf => target.cases[guess.case].statement.clone(),
            _ => target.expr.clone(),
        };
        let start = period.as_ref().map(|it| it.size.compare(AtLeast, it.from));
        let (assumption, claim) = match kind {
            Kind::If => (Some(expr.clone()), subject.clone()),
            Kind::OnlyIf => (Some(subject.clone()), expr.clone()),
            Kind::Iff | Kind::Equals | Kind::Period => (start, subject.compare(Equal, expr)),
            Kind::AtMost => (None, subject.compare(AtMost, expr)),
            Kind::AtLeast => (None, subject.compare(AtLeast, expr)),
        };
        let census = &target.census;
        let within = census.within();
        let told = period.as_ref().map_or(expr.to_string(), Period::summary);
        let conjecture = Derived {
            title: format!("{} {} {told}", subject.on_one_line(), kind.words()),
            notes: format!(
                "Proposed by gainsay guess, and not proved. It explains {} of the cases within {within}.",
                percent(share)
            ),
            assumptions: census.size_limit.iter().cloned().chain(assumption).collect(),
            claim,
            bounds: census.bounds.clone(),
        };
        Proposal { guess, subject, share, conjecture, within, proved: None }
    }

    pub fn mark_as_proved(&mut self, bounds: String) {
        self.conjecture.notes =
            "Proposed and proved by gainsay guess. `gainsay prove` stores its certificate.".into();
        self.proved = Some(bounds);
    }
}

/// Rounded down, so that 100% means all.
pub fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share).floor())
}
