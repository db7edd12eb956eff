//! A conjecture's compiled expressions, and how they judge one object.

use gainsay_language::{Brackets, Eval, Evaluator, Fault, NoValue, Node, Program, Truth, Value};
use itertools::Itertools;
use smallvec::SmallVec;

use crate::totals::{List, Outcome, Tallied};

pub struct Claim {
    pub program: Program,
    pub brackets: Brackets,
    pub assumptions: Vec<Node>,
    pub statement: Node,
    pub tallies: Vec<(String, Node)>,
    /// Whether its one tally is kept apart for each outcome; see `first_tally`.
    pub tallies_each_outcome: bool,
    pub records: Vec<(String, Node)>,
}

/// What an object adds to the totals.
#[derive(Clone)]
pub struct Judgement {
    pub outcome: Outcome,
    /// Whether a proof was used on the way.
    pub proved: bool,
    pub tallies: SmallVec<[Tallied; 2]>,
    /// The place of the first of them in the totals.
    pub first_tally: u8,
}

impl Judgement {
    /// The list that the object is a candidate for.
    #[inline]
    pub fn list(&self) -> Option<List> {
        match self.outcome {
            Outcome::Failed => Some(List::Failed),
            Outcome::Undecided => Some(List::Undecided),
            Outcome::Passed if self.proved => Some(List::Proved),
            _ => None,
        }
    }
}

/// The outcome for an object whose assumptions are not false.
#[inline]
pub fn outcome(assumed: Truth, claimed: Truth) -> Outcome {
    match (assumed, claimed) {
        (_, Truth::True) => Outcome::Passed,
        (Truth::True, Truth::False) => Outcome::Failed,
        _ => Outcome::Undecided,
    }
}

impl Claim {
    #[inline]
    pub fn assumed(&self, evaluator: &mut Evaluator) -> Eval<Truth> {
        evaluator.all(&self.assumptions)
    }

    #[inline]
    pub fn claimed(&self, evaluator: &mut Evaluator) -> Eval<Truth> {
        evaluator.truth(&self.statement)
    }

    /// Whether the claim is true, or an assumption false.
    pub fn implied(&self, evaluator: &mut Evaluator) -> Eval<Truth> {
        if self.assumed(evaluator)? == Truth::False {
            Ok(Truth::True)
        } else {
            self.claimed(evaluator)
        }
    }

    /// The outcome for an object that is wholly known.
    #[inline]
    pub fn outcome(&self, evaluator: &mut Evaluator) -> Eval<Outcome> {
        Ok(match self.assumed(evaluator)? {
            Truth::False => Outcome::Skipped,
            assumed => outcome(assumed, self.claimed(evaluator)?),
        })
    }

    /// The result for an object that is wholly known, in a game without proofs or mirrors.
    #[inline]
    pub fn judge(&self, evaluator: &mut Evaluator) -> Result<Judgement, Fault> {
        let outcome = self.outcome(evaluator);
        outcome
            .and_then(|outcome| self.judgement(evaluator, outcome, false))
            .map_err(NoValue::fault)
    }

    /// Completes an outcome with its tallies.
    #[inline]
    pub fn judgement(
        &self,
        evaluator: &mut Evaluator,
        outcome: Outcome,
        proved: bool,
    ) -> Eval<Judgement> {
        let mut tallies = SmallVec::new();
        if outcome != Outcome::Skipped {
            for (_, node) in &self.tallies {
                tallies.push(self.cell(evaluator, node)?);
            }
        }
        Ok(Judgement { outcome, proved, tallies, first_tally: self.first_tally(outcome) as u8 })
    }

    /// The place in the totals of the first tally of an object with this outcome.
    #[inline]
    pub fn first_tally(&self, outcome: Outcome) -> usize {
        if self.tallies_each_outcome { outcome as usize } else { 0 }
    }

    /// The value of a tally or a record.
    pub fn cell(&self, evaluator: &mut Evaluator, node: &Node) -> Eval<Tallied> {
        evaluator.value(node).map(|value| self.tallied(value))
    }

    pub fn tallied(&self, value: Value) -> Tallied {
        match value {
            Value::Number(number) => Tallied::Number(number),
            Value::Game(ref game) if let Some(number) = game.as_number() => {
                Tallied::Number(number.clone())
            }
            value => Tallied::Spelled(value.spelled(self.brackets)),
        }
    }

    pub fn witness(&self, evaluator: &mut Evaluator) -> Eval<String> {
        let bindings = evaluator.witness(&self.program, self.brackets, &self.statement)?;
        Ok(bindings.iter().map(|(name, value)| format!("{name}={value}")).join("; "))
    }

    pub fn describe(&self, fault: &Fault) -> String {
        self.program.describe(fault)
    }

    /// The same fault, with a message that names the object and the expression.
    pub fn on(&self, object: &str, mut fault: Fault) -> Fault {
        fault.message = format!("on {object}: {}", self.describe(&fault));
        fault
    }
}
