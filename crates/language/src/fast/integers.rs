//! Arithmetic and comparisons in machine words, for as long as those will do.

use gainsay_math::exact::Number;

use super::families;
use crate::operators::{self, Arithmetic};
use crate::program::{Kind, Node};
use crate::{Eval, Evaluator, Truth, Value};

impl Evaluator {
    /// The value if it is a small whole number, and otherwise what `loose` gives. Copying a `Value`
    /// that was just written stalls the processor, so such numbers are taken out at once.
    #[inline(always)]
    pub(super) fn integer(&mut self, node: &Node) -> Result<i64, Eval<Value>> {
        if let Kind::Number(Number::Small(value)) = node.kind {
            return Ok(value);
        }
        let result = match self.at_hand(node) {
            Some(Value::Number(Number::Small(value))) => return Ok(*value),
            Some(other) => return Err(Ok(other.clone())),
            None => self.compute(node),
        };
        if let Ok(Value::Number(Number::Small(value))) = result {
            std::mem::forget(result);
            return Ok(value);
        }
        Err(result.map_err(|error| error.at(node.span)))
    }

    pub(super) fn arithmetic(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Arithmetic(first, rest) = &node.kind else { return self.plain_value(node) };
        let mut result = match self.integer(first) {
            Ok(result) => result,
            Err(first) => return self.exact_arithmetic(first?, None, rest),
        };
        for (place, (operator, operand)) in rest.iter().enumerate() {
            let operand = match self.integer(operand) {
                Ok(operand) if let Some(next) = operator.on_words(result, operand) => {
                    result = next;
                    continue;
                }
                Ok(operand) => Value::integer(operand),
                Err(operand) => operand?,
            };
            return self.exact_arithmetic(Value::integer(result), Some(operand), &rest[place..]);
        }
        Ok(Value::integer(result))
    }

    /// The rest of such a run, whose next operand may have been evaluated already.
    #[inline(never)]
    fn exact_arithmetic(
        &mut self,
        first: Value,
        mut next: Option<Value>,
        rest: &[(Arithmetic, Node)],
    ) -> Eval<Value> {
        let mut result = self.operand(first, rest[0].0)?;
        for (operator, operand) in rest {
            if *operator != Arithmetic::Plus {
                operators::known(&result)?;
            }
            let operand = next.take().map_or_else(|| self.loose(operand), Ok)?;
            result = match (result, self.operand(operand, *operator)?) {
                (left @ Value::Guarded(_), right) | (left, right @ Value::Guarded(_)) => {
                    families::joined([left, right])?
                }
                (left, right) => operator.apply(&left, &right)?,
            };
        }
        Ok(result)
    }

    #[inline]
    fn operand(&mut self, value: Value, operator: Arithmetic) -> Eval<Value> {
        if operator == Arithmetic::Plus {
            self.settle_unless_guarded(value)
        } else {
            self.settle(value)
        }
    }

    pub(super) fn compare(&mut self, node: &Node) -> Eval<Truth> {
        let Some((left, operator, right)) = node.one_comparison() else {
            return self.plain_truth(node);
        };
        let (left, right) = match self.integer(left) {
            Ok(left) => match self.integer(right) {
                Ok(right) => return Ok(operator.accepts(left.cmp(&right)).into()),
                Err(right) => (Value::integer(left), right?),
            },
            Err(left) => (left?, self.loose(right)?),
        };
        operator.apply(&self.opened(left), &self.opened(right))
    }
}
