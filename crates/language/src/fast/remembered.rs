//! Costly parts that read a few variables and nothing of the world, such as `0.999**k`, are
//! computed once for each value of those.

use gainsay_math::exact::Number;

use super::FastForm;
use crate::memory::{Key, MOST_VARIABLES};
use crate::program::{Kind, Node};
use crate::{Eval, Evaluator, Truth, Value};

#[inline]
pub fn is_worth_remembering(Node { kind, traits, .. }: &Node) -> bool {
    !traits.reads_world
        && traits.is_costly
        && (1..=MOST_VARIABLES).contains(&traits.variables.len())
        && !matches!(kind, Kind::List(_) | Kind::Comprehension(_) | Kind::Slice(..))
}

/// Only the largest such parts are.
pub fn is_remembered(part: &Node, whole: &Node) -> bool {
    whole.traits.reads_world && is_worth_remembering(part)
}

impl Evaluator {
    /// `None` unless the variables are small whole numbers.
    #[inline]
    pub(super) fn key(&self, part: &Node) -> Option<Key> {
        let mut values = [0; MOST_VARIABLES];
        for (value, &slot) in values.iter_mut().zip(&part.traits.variables) {
            let Value::Number(Number::Small(whole)) = self.slots[slot] else { return None };
            *value = whole;
        }
        Some((part.id, values))
    }

    pub(super) fn remembered(&mut self, part: &Node) -> Eval<Value> {
        let Some(key) = self.key(part) else { return self.afresh(part) };
        if let Some(value) = self.memory.values.get(&key) {
            return Ok(value);
        }
        let value = self.afresh(part)?;
        match &value {
            Value::Number(number) => self.memory.values.offer(key, &value, number.stored_bits()),
            Value::Real(real) => {
                let bits = real.lower().stored_bits() + real.upper().stored_bits();
                self.memory.values.offer(key, &value, bits)
            }
            Value::Truth(_) => self.memory.values.offer(key, &value, 0),
            _ => {}
        }
        Ok(value)
    }

    pub(super) fn remembered_truth(&mut self, part: &Node) -> Eval<Truth> {
        let Value::Truth(truth) = self.remembered(part)? else {
            return Err("a boolean is needed here".into());
        };
        Ok(truth)
    }

    /// By the form that it would have if it were not remembered.
    fn afresh(&mut self, part: &Node) -> Eval<Value> {
        let hook = FastForm::of(part).hook();
        match part.kind {
            Kind::Quantifier(..)
            | Kind::Not(_)
            | Kind::Connective(..)
            | Kind::Implies(_)
            | Kind::Comparison(..) => (hook.truth)(self, part).map(Value::Truth),
            _ => (hook.value)(self, part),
        }
    }
}
