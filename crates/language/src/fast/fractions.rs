//! Comparisons of long fractions without reducing them: first by enclosures, then by unreduced
//! fractions, which settle ties, and last by the plain interpreter.
//!
//! Parts are read in the plain order, and a stand-in hides no error. So a fault or a need that is
//! met here is the one that the plain interpreter would meet.

use gainsay_math::exact::{Enclosure, Number, StandIn, Unreduced};

use super::remembered::is_worth_remembering;
use crate::extent::{items_in_fraction, within_item_limit};
use crate::functions::Function;
use crate::memory::{Caches, Memory};
use crate::operators::Arithmetic;
use crate::plain::LASTING;
use crate::program::{Clause, Digits, Kind, Node};
use crate::{Atom, Eval, Evaluator, NoValue, Shortcuts, Truth, Value};

/// `Ok(None)` means that this form of number cannot tell.
type Attempt<T> = Eval<Option<T>>;

/// Unwraps an attempt, or passes on why it has no value.
macro_rules! sure {
    ($attempt:expr) => {
        match $attempt? {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

trait Form: StandIn {
    fn of_word(world: &mut dyn Shortcuts, word: usize, arguments: &[Value]) -> Attempt<Self>;
    fn of_remembered(evaluator: &mut Evaluator, part: &Node) -> Attempt<Self>;
    fn caches(memory: &mut Memory) -> &mut Caches<Self>;
}

impl Form for Enclosure {
    fn of_word(world: &mut dyn Shortcuts, word: usize, arguments: &[Value]) -> Attempt<Self> {
        world.enclosure(word, arguments)
    }

    fn of_remembered(evaluator: &mut Evaluator, part: &Node) -> Attempt<Self> {
        let Some(key) = evaluator.key(part) else { return evaluator.fresh_stand_in(part) };
        if let Some(known) = evaluator.memory.enclosures.get(&key) {
            return Ok(Some(known));
        }
        let enclosure = sure!(evaluator.fresh_stand_in(part));
        evaluator.memory.enclosures.offer(key, &enclosure, 0);
        Ok(Some(enclosure))
    }

    fn caches(memory: &mut Memory) -> &mut Caches<Self> {
        &mut memory.cached_enclosures
    }
}

impl Form for Unreduced {
    fn of_word(world: &mut dyn Shortcuts, word: usize, arguments: &[Value]) -> Attempt<Self> {
        world.unreduced(word, arguments)
    }

    fn of_remembered(evaluator: &mut Evaluator, part: &Node) -> Attempt<Self> {
        evaluator.remembered(part).map(converted)
    }

    fn caches(memory: &mut Memory) -> &mut Caches<Self> {
        &mut memory.cached_unreduced
    }
}

#[inline]
fn converted<N: Form>(value: Value) -> Option<N> {
    if let Value::Number(number) = &value { N::of(number) } else { None }
}

/// `sum`, `mean`, `min` or `max` of items that come one by one. For `min` they are negated.
struct Fold<N> {
    is_sum: bool,
    is_negated: bool,
    /// Of the items that every member of the family has.
    result: Option<N>,
    count: i64,
    guarded: Vec<(N, Atom)>,
    /// At least what the items would take of the limit.
    extent: usize,
}

impl<N: Form> Fold<N> {
    fn add(&mut self, item: N, guard: Option<Atom>) -> Option<()> {
        self.extent += items_in_fraction(item.bits());
        within_item_limit(self.extent).ok()?;
        let item = if self.is_negated { item.negated() } else { item };
        if let Some(guard) = guard {
            self.guarded.push((item, guard));
            return Some(());
        }
        self.count += 1;
        self.result = Some(match &self.result {
            None => item,
            Some(total) if self.is_sum => total.plus(&item)?,
            Some(greatest) => greatest.greater(&item)?,
        });
        Some(())
    }

    fn finish(self) -> Attempt<N> {
        for (item, guard) in &self.guarded {
            match self.result.as_ref().map(|greatest| item.order(greatest)) {
                Some(None) => return Ok(None),
                Some(Some(order)) if order.is_le() => {}
                _ => return Err(NoValue::need(*guard)),
            }
        }
        Ok(self.result.map(|result| if self.is_negated { result.negated() } else { result }))
    }
}

impl Evaluator {
    pub(super) fn compare_fractions(&mut self, comparison: &Node) -> Eval<Truth> {
        if let Some(holds) = self.chain_of::<Enclosure>(comparison)? {
            return Ok(holds.into());
        }
        match self.chain_of::<Unreduced>(comparison)? {
            Some(holds) => Ok(holds.into()),
            None => self.compare(comparison),
        }
    }

    fn chain_of<N: Form>(&mut self, comparison: &Node) -> Attempt<bool> {
        let Kind::Comparison(first, rest) = &comparison.kind else { return Ok(None) };
        let mut left: N = sure!(self.stand_in(first));
        for (operator, operand) in rest.iter() {
            let right = sure!(self.stand_in(operand));
            let Some(order) = left.order(&right) else { return Ok(None) };
            if !operator.accepts(order) {
                return Ok(Some(false));
            }
            left = right;
        }
        Ok(Some(true))
    }

    #[inline(always)]
    fn stand_in<N: Form>(&mut self, node: &Node) -> Attempt<N> {
        match &node.kind {
            Kind::Number(number) => Ok(N::of(number)),
            _ if is_worth_remembering(node) => N::of_remembered(self, node),
            _ => self.fresh_stand_in(node),
        }
        .map_err(|error| error.at(node.span))
    }

    fn fresh_stand_in<N: Form>(&mut self, node: &Node) -> Attempt<N> {
        match &node.kind {
            Kind::Word { index, arguments, offers, .. } if offers.stand_ins => {
                let arguments = self.arguments(arguments, *offers)?;
                let Some(world) = self.world.shortcuts() else { return Ok(None) };
                N::of_word(world, *index, &arguments)
            }
            &Kind::Cached { cache, lasting, ref body, .. } => {
                let (stamp, known) = &N::caches(&mut self.memory)[cache];
                if *stamp >= self.stamp {
                    return Ok(known.clone());
                }
                let found = self.stand_in(body)?;
                let stamp = if lasting { LASTING } else { self.stamp };
                N::caches(&mut self.memory)[cache] = (stamp, found.clone());
                Ok(found)
            }
            _ if node.traits.digits == Digits::Few => self.loose(node).map(converted),
            Kind::Arithmetic(first, rest) => self.run(first, rest),
            Kind::Function(function, arguments) => self.function_of(*function, arguments),
            Kind::Call { first_slot, body, arguments } => {
                self.pass(*first_slot, arguments)?;
                self.stand_in(body)
            }
            Kind::If(parts) => self.branch(parts).and_then(|branch| self.stand_in(branch)),
            _ => self.loose(node).map(converted),
        }
    }

    fn run<N: Form>(&mut self, first: &Node, rest: &[(Arithmetic, Node)]) -> Attempt<N> {
        let mut result: N = sure!(self.stand_in(first));
        for (operator, operand) in rest {
            let next = match operator {
                Arithmetic::Plus => result.plus(&sure!(self.stand_in(operand))),
                Arithmetic::Minus => result.minus(&sure!(self.stand_in(operand))),
                Arithmetic::Times => result.times(&sure!(self.stand_in(operand))),
                Arithmetic::Over => result.over(&sure!(self.stand_in(operand))),
                Arithmetic::Power => match self.loose(operand)? {
                    Value::Number(Number::Small(exponent)) => result.power(exponent),
                    _ => None,
                },
                _ => None,
            };
            let Some(next) = next else { return Ok(None) };
            result = next;
        }
        Ok(Some(result))
    }

    fn function_of<N: Form>(&mut self, function: Function, arguments: &[Node]) -> Attempt<N> {
        if function == Function::Abs {
            return Ok(sure!(self.stand_in::<N>(&arguments[0])).abs());
        }
        let mut fold = Fold::<N> {
            is_sum: matches!(function, Function::Sum | Function::Mean),
            is_negated: function == Function::Min,
            result: None,
            count: 0,
            guarded: Vec::new(),
            extent: 0,
        };
        match arguments {
            [only] => {
                let Kind::Comprehension(each) = &only.uncached().kind else { return Ok(None) };
                let walked = self.walk(&each.clauses, &each.body, None, &mut fold);
                let doubt = fold.guarded.first().map(|&(_, guard)| guard);
                sure!(walked.map_err(|error| error.unless(doubt).at(only.span)));
            }
            _ => {
                for argument in arguments {
                    sure!(self.walk(&[], argument, None, &mut fold));
                }
            }
        }
        let count = fold.count;
        let result = sure!(fold.finish());
        Ok(if function == Function::Mean {
            N::whole(count).and_then(|n| result.over(&n))
        } else {
            Some(result)
        })
    }

    /// Folds in the items of a comprehension, which are there only if `guard` is true.
    fn walk<N: Form>(
        &mut self,
        clauses: &[Clause],
        body: &Node,
        guard: Option<Atom>,
        fold: &mut Fold<N>,
    ) -> Attempt<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return Ok(fold.add(sure!(self.stand_in(body)), guard));
        };
        let gave_up = self.each(clause, |this, bound, own| {
            if own.is_some() && (fold.is_sum || this.memory.splits_plainly) {
                return Ok(true);
            }
            let step = bound.and_then(|()| match this.passes(&clause.filters)? {
                true => Ok(this.walk(inner, body, guard.or(own), fold)?.is_none()),
                false => Ok(false),
            });
            step.map_err(|error| error.unless(own))
        })?;
        Ok((!gave_up).then_some(()))
    }
}
