//! Loops of one variable over a stored sequence, and the questions that a world can answer for a
//! whole run of such a loop.

use gainsay_math::work;

use crate::operators::{self, Comparison};
use crate::plain::Kleene;
use crate::program::{Clause, Kind, Loop, Node, Target};
use crate::{Eval, Evaluator, Offers, Truth, Value};

/// One variable over one stored sequence, with no filter.
pub fn is_simple(each: &Loop) -> bool {
    matches!(&each.clauses[..], [clause @ Clause { target: Target::Variable(_), .. }]
        if clause.filters.is_empty() && clause.generator().is_none() && !clause.source.is_lazy())
}

/// `word(x) == [y]` or `word(x) != [y]`, with the slots of the two variables.
pub struct Question {
    word: usize,
    argument: usize,
    item: usize,
    is_equal: bool,
}

impl Question {
    #[inline(always)]
    pub fn of(node: &Node) -> Option<Question> {
        let (left, operator, right) = node.one_comparison()?;
        if let Kind::Word { index, arguments, offers: Offers::NOTHING, .. } = &left.kind
            && let Kind::List(items) = &right.kind
            && let [Node { kind: Kind::Variable(argument), .. }] = arguments[..]
            && let [Node { kind: Kind::Variable(item), .. }] = items[..]
            && operator.is_equality()
        {
            let is_equal = operator == Comparison::Equal;
            return Some(Question { word: *index, argument, item, is_equal });
        }
        None
    }
}

impl Evaluator {
    pub(super) fn is_only(&mut self, node: &Node) -> Eval<Truth> {
        if let Some(Question { word, argument, item, is_equal }) = Question::of(node)
            && let Some(world) = self.world.shortcuts()
            && let Some(answer) = world.gives_only(word, &self.slots[argument], &self.slots[item])
        {
            return Ok((answer == is_equal).into());
        }
        let Some((collection, operator, Node { kind: Kind::List(items), span, .. })) =
            node.one_comparison()
        else {
            return self.plain_truth(node);
        };
        let collection = self.loose(collection)?;
        let item = self.known(&items[0]).map_err(|error| error.at(*span))?;
        let equal = match self.opened(collection) {
            Value::Guarded(items) => operators::may_equal(&items, &[item]),
            collection => matches!(&collection.items()?[..], [only] if only.equals(&item)).into(),
        };
        Ok(if operator == Comparison::Equal { equal } else { !equal })
    }

    pub(super) fn quantify_simply(&mut self, node: &Node) -> Eval<Truth> {
        let Kind::Quantifier(is_all, tests) = &node.kind else { return self.plain_truth(node) };
        let Clause { target: Target::Variable(slot), ref source, .. } = tests.clauses[0] else {
            return self.plain_truth(node);
        };
        let mut answer = Kleene::new(Truth::from(!is_all));
        match self.open(source)? {
            Value::Guarded(items) => {
                for (item, guard) in items.iter() {
                    self.slots[slot].set(item);
                    if answer.is_decided_by(self.truth(&tests.body), *guard)? {
                        break;
                    }
                }
            }
            source => {
                let items = source.into_items()?;
                work::spend(8 * items.len())?;
                let mut skipped = 0;
                if let Some(Question { word, argument, item, is_equal }) = Question::of(&tests.body)
                    && argument == slot
                    && item != slot
                    && let Some(world) = self.world.shortcuts()
                {
                    let undecisive = is_equal == *is_all;
                    skipped = world.run_of_answers(word, &items, &self.slots[item], undecisive);
                }
                for item in &items[skipped..] {
                    self.slots[slot].set(item);
                    if answer.is_decided_by(self.truth(&tests.body), None)? {
                        break;
                    }
                }
            }
        }
        Ok(answer.so_far)
    }

    pub(super) fn count(&mut self, node: &Node) -> Eval<Value> {
        if let Kind::Function(_, arguments) = &node.kind
            && let Kind::Comprehension(terms) = &arguments[0].kind
            && let Clause { target: Target::Variable(slot), ref source, .. } = terms.clauses[0]
        {
            let mut count = 0;
            for item in self.known(source)?.into_items()?.iter() {
                work::spend(8)?;
                self.slots[slot].set(item);
                let holds = self.truth(&terms.body)?.known();
                count += i64::from(holds.map_err(|error| error.at(terms.body.span))?);
            }
            return Ok(Value::integer(count));
        }
        self.plain_value(node)
    }
}
