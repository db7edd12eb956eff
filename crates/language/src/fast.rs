//! Quicker ways to evaluate common shapes of expression. `lower` says where each applies.
//!
//! Each gives the value or the fault that the plain interpreter gives. On a family it may answer
//! where the plain one would ask for a split, since it reads no more of the object than it needs.

mod families;
mod fractions;
mod memory;

use std::mem::ManuallyDrop;
use std::slice;
use std::sync::Arc;

use gainsay_math::exact::Number;

use super::eval::Arguments;
use super::functions::Function;
use super::loops::Kleene;
use super::operators::{self, Arithmetic, Comparison, first_guard};
use super::program::{Kind, Node};
use super::{Atom, Eval, Evaluator, NoValue, Offers, Span, Truth, Value};

pub(super) use memory::{Memory, Remembered};

#[derive(Clone)]
pub(super) enum Fast {
    Value(FastValue),
    Test(FastTest),
}

#[derive(Clone)]
pub(super) enum FastValue {
    /// `word(x)`, without copying `x`.
    WordOfVariable {
        word: usize,
        slot: usize,
    },
    /// A word of the object itself, or of nothing.
    WordOfSubject {
        word: usize,
        arguments: usize,
    },
    /// `function(x)`, without a list of arguments.
    FunctionOfOne(&'static Function, Arc<Node>),
    /// A run of operators, in machine words for as long as they will do.
    Arithmetic(Arc<Node>, Arc<[(Arithmetic, Node)]>),
    /// `xs[i]`, without reading the rest of the object.
    Item(Arc<[Node; 2]>),
    /// `len(xs)`, without reading the items.
    Length(Arc<Node>),
    /// `sum(a < b for x in xs)`, without listing the terms.
    Count(Arc<SimpleLoop>),
    /// A word that offers something.
    Word {
        word: usize,
        arguments: Arc<[Node]>,
        offers: Offers,
    },
    /// `min`, `max`, `gcd` or `lcm` of a sequence, which needs a guarded item only if that could
    /// change the result.
    Extreme(&'static Function, Arc<Node>),
    Remembered(Arc<Remembered>),
}

#[derive(Clone)]
pub(super) enum FastTest {
    /// One comparison, in machine words if they will do.
    Compare(Comparison, Arc<[Node; 2]>),
    /// `len(xs) < n`, which splits a family only where the length crosses `n`.
    CompareLength(Comparison, Arc<[Node; 2]>),
    /// Comparisons of long fractions, without reducing them.
    CompareFractions(Arc<Node>),
    IsOnly(Arc<IsOnly>),
    Remembered(Arc<Remembered>),
    /// `all` or `any`, after the truth that decides it.
    Quantify(bool, Arc<SimpleLoop>),
}

/// One variable over one stored sequence, with no filter.
pub(super) struct SimpleLoop {
    pub slot: usize,
    pub source: Node,
    pub body: Node,
    /// The body, if it is a question about the loop's variable and one that stays fixed.
    pub question: Option<Question>,
}

/// `xs == [x]` or `xs != [x]`, without building the list.
pub(super) struct IsOnly {
    pub collection: Node,
    pub item: Node,
    pub list: Span,
    pub is_equal: bool,
    pub question: Option<Question>,
}

/// `word(x) == [y]` or `word(x) != [y]` of two variables, which a world may answer directly.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub word: usize,
    pub argument: usize,
    pub item: usize,
    pub is_equal: bool,
}

impl Evaluator {
    #[inline(always)]
    pub(super) fn fast_value(&mut self, fast: &FastValue, node: &Node) -> Eval<Value> {
        match fast {
            &FastValue::WordOfVariable { word, slot } => match &self.slots[slot] {
                settled @ (Value::Number(_) | Value::Sequence(_)) => {
                    self.world.call(word, slice::from_ref(settled))
                }
                _ => self.plain_value(node),
            },
            &FastValue::WordOfSubject { word, arguments } => {
                self.world.call(word, &ManuallyDrop::new([Value::Subject])[..arguments])
            }
            FastValue::FunctionOfOne(function, argument) => self.apply_to_one(function, argument),
            FastValue::Arithmetic(first, rest) => self.arithmetic(first, rest),
            FastValue::Item(parts) => self.item(parts),
            FastValue::Length(collection) => self.length(collection),
            FastValue::Count(terms) => self.count(terms),
            FastValue::Word { word, arguments, offers } => {
                self.offering_word(*word, arguments, *offers, node.span)
            }
            FastValue::Extreme(function, items) => self.extreme(function, items),
            FastValue::Remembered(part) => self.remembered(part),
        }
    }

    #[inline(always)]
    pub(super) fn fast_truth(&mut self, fast: &FastTest) -> Eval<Truth> {
        match fast {
            FastTest::Compare(operator, operands) => self.compare(*operator, operands),
            FastTest::CompareLength(operator, operands) => self.compare_length(*operator, operands),
            FastTest::CompareFractions(test) => self.compare_fractions(test),
            FastTest::Remembered(part) => match self.remembered(part)? {
                Value::Truth(truth) => Ok(truth),
                _ => self.truth(&part.body),
            },
            FastTest::IsOnly(test) => self.is_only(test),
            FastTest::Quantify(decisive, tests) => self.quantify_simply(*decisive, tests),
        }
    }

    /// The value if it is a small whole number, and otherwise what `loose` gives. Copying a `Value`
    /// that was just written stalls the processor, so such numbers are taken out at once.
    #[inline(always)]
    fn integer(&mut self, node: &Node) -> Result<i64, Eval<Value>> {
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

    #[inline(never)]
    fn apply_to_one(&mut self, function: &Function, argument: &Node) -> Eval<Value> {
        let argument = self.known(argument)?;
        let result = function.apply(slice::from_ref(&argument));
        argument.discard();
        result
    }

    #[inline(never)]
    fn arithmetic(&mut self, first: &Node, rest: &[(Arithmetic, Node)]) -> Eval<Value> {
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

    #[inline(never)]
    fn offering_word(
        &mut self,
        word: usize,
        arguments: &[Node],
        offers: Offers,
        span: Span,
    ) -> Eval<Value> {
        let arguments = self.arguments(arguments, offers)?;
        let value = self.world.call(word, &arguments)?;
        self.memory.note_if_long(&value, span);
        Ok(value)
    }

    #[inline]
    fn arguments(&mut self, nodes: &[Node], offers: Offers) -> Eval<Arguments> {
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

    #[inline(never)]
    fn item(&mut self, [collection, index]: &[Node; 2]) -> Eval<Value> {
        let stored = match collection.kind {
            Kind::Subject => None,
            _ => Some(self.loose(collection)?),
        };
        let index = self.integer(index).or_else(|index| index?.whole())?;
        match stored {
            None | Some(Value::Subject) => {
                match self.world.shortcuts().and_then(|world| world.subject_item(index)) {
                    Some(item) => Ok(Value::integer(item)),
                    None => operators::index(&self.world.subject(), index),
                }
            }
            Some(collection) => operators::index(&collection, index),
        }
    }

    #[inline(never)]
    fn compare(&mut self, operator: Comparison, [left, right]: &[Node; 2]) -> Eval<Truth> {
        let (left, right) = match self.integer(left) {
            Ok(left) => match self.integer(right) {
                Ok(right) => return Ok(operator.accepts(left.cmp(&right)).into()),
                Err(right) => (Value::integer(left), right?),
            },
            Err(left) => (left?, self.loose(right)?),
        };
        operator.apply(&self.opened(left), &self.opened(right))
    }

    #[inline(never)]
    fn is_only(&mut self, test: &IsOnly) -> Eval<Truth> {
        if let Some(Question { word, argument, item, is_equal }) = test.question
            && let Some(world) = self.world.shortcuts()
            && let Some(answer) = world.gives_only(word, &self.slots[argument], &self.slots[item])
        {
            return Ok((answer == is_equal).into());
        }
        let collection = self.loose(&test.collection)?;
        let item = self.known(&test.item).map_err(|error| error.at(test.list))?;
        let equal = match self.opened(collection) {
            Value::Guarded(items) => operators::may_equal(&items, &[item]),
            collection => matches!(&collection.items()?[..], [only] if only.equals(&item)).into(),
        };
        Ok(if test.is_equal { equal } else { !equal })
    }

    /// A loose collection, with the least and the greatest length that it can have.
    #[inline]
    fn measure(&mut self, node: &Node) -> Eval<(Value, (usize, usize))> {
        let collection = self.loose(node)?;
        if let Value::Subject = collection
            && let Some(world) = self.world.shortcuts()
        {
            return Ok((collection, world.subject_length()?));
        }
        let collection = self.opened(collection);
        let lengths = match &collection {
            Value::Guarded(items) => {
                (items.iter().filter(|(_, guard)| guard.is_none()).count(), items.len())
            }
            settled => settled.length().map(|length| (length, length))?,
        };
        Ok((collection, lengths))
    }

    fn has_at_least(&mut self, length: usize) -> Atom {
        self.world.shortcuts().map_or(0, |world| world.has_at_least(length))
    }

    #[inline(never)]
    fn length(&mut self, collection: &Node) -> Eval<Value> {
        match self.measure(collection)? {
            (_, (least, most)) if least == most => Ok(Value::integer(least as i64)),
            (Value::Guarded(items), _) => Err(NoValue::need_whole(first_guard(&items))),
            (_, (least, most)) => Err(NoValue::need(self.has_at_least((least + most).div_ceil(2)))),
        }
    }

    #[inline(never)]
    fn compare_length(&mut self, operator: Comparison, operands: &[Node; 2]) -> Eval<Truth> {
        let (collection, (least, most)) = self.measure(&operands[0])?;
        let bound = self.known(&operands[1])?;
        let Value::Number(bound) = &bound else {
            return operator.apply(&self.length(&operands[0])?, &bound);
        };
        let holds = |length: usize| operator.accepts(Number::Small(length as i64).cmp(bound));
        let at_least = holds(least);
        Ok(match ((least + 1..most + 1).find(|&length| holds(length) != at_least), &collection) {
            (None, _) => at_least.into(),
            (Some(_), Value::Guarded(items)) => Truth::Depends(first_guard(items)),
            (Some(length), _) => Truth::Depends(self.has_at_least(length)),
        })
    }

    #[inline(never)]
    fn quantify_simply(&mut self, decisive: bool, tests: &SimpleLoop) -> Eval<Truth> {
        let mut answer = Kleene::new(decisive.into());
        match self.open(&tests.source)? {
            Value::Guarded(items) => {
                for (item, guard) in items.iter() {
                    self.slots[tests.slot].set(item);
                    if answer.is_decided_by(self.truth(&tests.body), *guard)? {
                        break;
                    }
                }
            }
            source => {
                let items = source.into_items()?;
                let mut skipped = 0;
                if let Some(Question { word, item, is_equal, .. }) = tests.question
                    && let Some(world) = self.world.shortcuts()
                {
                    let undecisive = is_equal != decisive;
                    skipped = world.run_of_answers(word, &items, &self.slots[item], undecisive);
                }
                for item in &items[skipped..] {
                    self.slots[tests.slot].set(item);
                    if answer.is_decided_by(self.truth(&tests.body), None)? {
                        break;
                    }
                }
            }
        }
        Ok(answer.so_far)
    }

    #[inline(never)]
    fn count(&mut self, terms: &SimpleLoop) -> Eval<Value> {
        let mut count = 0;
        for item in self.known(&terms.source)?.into_items()?.iter() {
            self.slots[terms.slot].set(item);
            let holds = self.truth(&terms.body)?.known();
            count += i64::from(holds.map_err(|error| error.at(terms.body.span))?);
        }
        Ok(Value::integer(count))
    }
}
