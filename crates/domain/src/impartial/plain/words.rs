//! The words that every impartial game shares, on the plain solver.

use gainsay_language::{Eval, Fault, Value};
use itertools::Itertools;

use super::{Id, PlainSolver, TooLarge};

impl From<TooLarge> for Fault {
    fn from(_: TooLarge) -> Fault {
        Fault::passing("too large for the plain solver".into())
    }
}

impl PlainSolver {
    pub fn word(&mut self, name: &str, arguments: &[Value]) -> Eval<Value> {
        Ok(match (name, arguments) {
            ("normal", [x]) => self.rules.value(&self.rules.position(x)?),
            ("options", [x]) => {
                let options = self.rules.options(&self.rules.position(x)?);
                Value::sequence(options.iter().map(|option| self.rules.value(option)))
            }
            ("is_p", parts) => {
                let as_part = |part: &Value| -> Eval<Value> {
                    let Value::Number(_) = part else { return Ok(part.clone()) };
                    let size = part.whole()?.try_into();
                    Ok(Value::Nimber(size.map_err(|_| "a Nim heap cannot be negative")?))
                };
                let parts: Vec<_> = parts.iter().map(as_part).try_collect()?;
                Value::truth(self.is_misere_p(&parts)?)
            }
            ("misere_outcome", parts) => letter(self.is_misere_p(parts)?),
            ("outcome", parts) => {
                normal_outcome(parts, |x| self.solved(x).map(|id| self.nodes[id].nim_value))?
            }
            (_, [x, rest @ ..]) => {
                let id = self.solved(x)?;
                match (name, rest) {
                    ("nim_value", _) => Value::integer(self.nodes[id].nim_value),
                    ("misere_value", _) => Value::integer(self.term(id, 0)),
                    ("genus_term", [j]) if j.whole()? < i64::MAX => {
                        let j =
                            j.whole()?.try_into().map_err(|_| "genus terms are numbered from 0")?;
                        Value::integer(self.genus_term(id, j))
                    }
                    ("genus", _) => Value::text(self.genus(id)),
                    ("tame", _) => Value::truth(self.is_tame(id)),
                    ("phi", _) => Value::text(self.phi(id)),
                    ("pattern", _) => Value::text(self.pattern(id)?),
                    _ => return Err(TooLarge.into()),
                }
            }
            _ => return Err(format!("`{name}` has no value here").into()),
        })
    }

    fn is_misere_p(&mut self, parts: &[Value]) -> Eval<bool> {
        let mut positions = Vec::new();
        let mut nimbers = Vec::new();
        for part in parts {
            match part {
                Value::Nimber(counters) => nimbers.push(*counters),
                position => positions.push(self.solved(position)?),
            }
        }
        Ok(self.is_p(positions, nimbers)?)
    }

    fn solved(&mut self, value: &Value) -> Eval<Id> {
        Ok(self.solve(&self.rules.position(value)?)?)
    }
}

/// By the Sprague-Grundy theorem.
pub fn normal_outcome(
    parts: &[Value],
    mut nim_value: impl FnMut(&Value) -> Eval<u32>,
) -> Eval<Value> {
    let mut nim_sum = 0;
    for part in parts {
        nim_sum ^= match part {
            Value::Nimber(counters) => *counters,
            position => nim_value(position)?.into(),
        };
    }
    Ok(letter(nim_sum == 0))
}

fn letter(is_p: bool) -> Value {
    Value::text(if is_p { "P" } else { "N" })
}
