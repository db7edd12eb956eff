//! Calls of words and functions, with less copying of their arguments.

use std::mem::ManuallyDrop;
use std::slice;

use crate::functions::components_of_rest;
use crate::plain::Arguments;
use crate::program::{Kind, Node};
use crate::{Eval, Evaluator, Offers, Value};

impl Evaluator {
    pub(super) fn word_of_variable(&mut self, node: &Node) -> Eval<Value> {
        if let Kind::Word { index, arguments, .. } = &node.kind
            && let [Node { kind: Kind::Variable(slot), .. }] = arguments[..]
            && let settled @ (Value::Number(_) | Value::Sequence(_)) = &self.slots[slot]
        {
            return self.world.call(*index, slice::from_ref(settled));
        }
        self.plain_value(node)
    }

    pub(super) fn word_of_subject(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Word { index, arguments, .. } = &node.kind else { return self.plain_value(node) };
        self.world.call(*index, &ManuallyDrop::new([Value::Subject])[..arguments.len()])
    }

    pub(super) fn offering_word(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Word { index, arguments, offers, .. } = &node.kind else {
            return self.plain_value(node);
        };
        let arguments = self.arguments(arguments, *offers)?;
        let value = self.world.call(*index, &arguments)?;
        self.memory.note_if_long(&value, node.span);
        Ok(value)
    }

    #[inline]
    pub(super) fn arguments(&mut self, nodes: &[Node], offers: Offers) -> Eval<Arguments> {
        let mut values = Arguments::new();
        for node in nodes {
            values.push(if offers.takes_guarded && values.is_empty() {
                self.loose(node).and_then(|value| self.settle_unless_guarded(value))?
            } else {
                self.known(node)?
            });
        }
        Ok(values)
    }

    pub(super) fn components_of_rest(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Function(_, rest) = &node.kind else { return self.plain_value(node) };
        let Kind::Function(_, arguments) = &rest[0].kind else { return self.plain_value(node) };
        let parts = self.known_all(arguments).and_then(|arguments| components_of_rest(&arguments));
        parts.map_err(|error| error.at(rest[0].span))
    }

    pub(super) fn function_of_one(&mut self, node: &Node) -> Eval<Value> {
        let Kind::Function(function, arguments) = &node.kind else { return self.plain_value(node) };
        let argument = self.known(&arguments[0])?;
        let result = function.apply(slice::from_ref(&argument));
        argument.discard();
        result
    }
}
