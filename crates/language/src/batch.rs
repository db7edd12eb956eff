//! Evaluates an expression for many objects at once, an operator at a time, so that the work is in
//! vector loops.
//!
//! The objects are equally long sequences of small numbers. Each step has a mask of the *live*
//! objects, which are those that would reach it by themselves; values mean nothing elsewhere. Where
//! a step would fail, might overflow or has no form for columns, its objects are *given up*, and
//! the caller evaluates those one by one. So this never reports an error, and `None` gives up all
//! the objects that were live.

mod functions;
mod loops;
mod sequences;
#[cfg(test)]
mod tests;

use super::columns::{Column, ColumnCall, Wide};
use super::fast::may_be_fast;
use super::functions::Function;
use super::operators::{Arithmetic, each_bound};
use super::program::{Kind, Loop, Node, Program};
use super::{Evaluator, Reads, Span, Truth, Value};

/// A column is far larger than a number, so these bound the memory and the stack that one batch may
/// use.
const MOST_ITEMS_MADE: usize = 16_384;
const MOST_DEPTH: usize = 200;

pub struct Batch<'a> {
    /// Its world holds one of the objects.
    single: &'a mut Evaluator,
    subject: Wide,
    width: usize,
    /// Whether anything but a word has looked at the objects.
    pub has_read_items: bool,
    slots: Vec<Wide>,
    /// Each value with the objects that it is right for.
    caches: Vec<Option<(Wide, Column)>>,
    /// The last call of each define with parameters.
    calls: Vec<LastCall>,
    pub given_up: Column,
    pub obstacles: Vec<Obstacle>,
    /// Whether the `None` that is on its way up has been put down to some expression.
    is_explained: bool,
    items_made: usize,
    depth: usize,
}

/// An expression for which objects were given up, though it may well have a value.
pub struct Obstacle {
    pub span: Span,
    pub cause: &'static str,
    pub objects: usize,
}

struct LastCall {
    body: *const Node,
    arguments: Vec<Wide>,
    value: Wide,
    live: Column,
}

impl<'a> Batch<'a> {
    /// `items` has a column for each place in the objects, of which there are `width`.
    pub fn new(
        program: &Program,
        single: &'a mut Evaluator,
        items: impl Iterator<Item = Wide>,
        width: usize,
    ) -> Self {
        debug_assert!(may_be_fast(), "a batch was asked for");
        Batch {
            single,
            subject: Wide::sequence(items),
            slots: vec![Wide::Same(Value::Subject); program.variables.len()],
            caches: vec![None; program.caches],
            width,
            has_read_items: false,
            calls: Vec::new(),
            given_up: Column::NONE,
            obstacles: Vec::new(),
            is_explained: false,
            items_made: 0,
            depth: 0,
        }
    }

    fn give_up(&mut self, objects: &Column) {
        if !objects.is_empty() {
            self.given_up = self.given_up.or(objects);
        }
    }

    fn value(&mut self, node: &Node, live: &Column) -> Option<Wide> {
        Some(match self.unopened(node, live)? {
            Wide::Same(Value::Subject) => {
                self.has_read_items = true;
                self.subject.clone()
            }
            value => value,
        })
    }

    /// The same, but the object itself stays `Value::Subject`, as words want it.
    fn unopened(&mut self, node: &Node, live: &Column) -> Option<Wide> {
        let value = self.within_limits(node, live);
        if value.is_none() && !std::mem::replace(&mut self.is_explained, true) {
            let objects = live.without(&self.given_up).count(self.width);
            self.obstacles.push(Obstacle { span: node.span, cause: self.cause(node), objects });
        }
        value
    }

    /// Why an expression whose parts have columns may have none itself.
    fn cause(&self, node: &Node) -> &'static str {
        match &node.kind {
            _ if node.type_.has_real() => "is a real that varies, so it is evaluated one by one",
            _ if self.items_made > MOST_ITEMS_MADE => {
                "comes after too many long sequences for a batch, so it is evaluated one by one"
            }
            Kind::Arithmetic(_, rest) if rest.iter().any(|step| step.0 == Arithmetic::Over) => {
                "divides by a number that varies, so it is evaluated one by one; \
                 multiply out, or use `//`"
            }
            Kind::Arithmetic(..) => {
                "needs large numbers, fractions or texts, so it is evaluated one by one"
            }
            Kind::Function(Function::Mean | Function::Variance, _) => {
                "divides by a length that varies, so it is evaluated one by one; \
                 multiply out with `sum` and `len`"
            }
            Kind::Function(
                Function::Min | Function::Max | Function::Sorted | Function::Distinct,
                _,
            ) => {
                "orders what are not small whole numbers, so it is evaluated one by one; \
                 order a number for each item, or use `any` or `all`"
            }
            _ => "has no form for batches here, so it is evaluated one by one",
        }
    }

    fn within_limits(&mut self, node: &Node, live: &Column) -> Option<Wide> {
        if self.depth == MOST_DEPTH || self.items_made > MOST_ITEMS_MADE {
            return None;
        }
        self.depth += 1;
        // A column has no room for `unknown`.
        let value = self.compute(node, live);
        let value =
            value.filter(|value| !matches!(value, Wide::Same(Value::Truth(Truth::Unknown))));
        self.depth -= 1;
        if let Some(Wide::Sequences(items)) = &value
            && !matches!(node.kind, Kind::Variable(_) | Kind::Cached { .. } | Kind::Call { .. })
        {
            self.items_made += items.len();
        }
        // Whatever might come near the limit on items is for the ordinary evaluator to accept or
        // refuse.
        value.filter(|value| {
            matches!(node.kind, Kind::Variable(_)) || value.inside() <= MOST_ITEMS_MADE
        })
    }

    fn values(&mut self, nodes: &[Node], live: &Column) -> Option<Vec<Wide>> {
        nodes.iter().map(|node| self.value(node, live)).collect()
    }

    fn compute(&mut self, node: &Node, live: &Column) -> Option<Wide> {
        Some(match &node.kind {
            // The ordinary evaluator would make it whole, where a loop may need only its start.
            Kind::Cached { cache, body, .. }
                if node.is_lazy() && self.single.at_hand(node).is_none() =>
            {
                self.cached(*cache, body, live)?
            }
            Kind::Truth(_)
            | Kind::Number(_)
            | Kind::Text(_)
            | Kind::Subject
            | Kind::Cached { lasting: true, .. } => Wide::Same(self.single.loose(node).ok()?),
            Kind::Given(_) | Kind::Recurrence { .. } => return None,
            Kind::Variable(slot) => self.slots[*slot].clone(),
            Kind::Cached { cache, body, .. } => self.cached(*cache, body, live)?,
            Kind::Call { first_slot, body, arguments } => {
                self.call(*first_slot, body, arguments, live)?
            }
            Kind::Word { index, arguments, reads, .. } => {
                self.word(*index, arguments, *reads, node.span, live)?
            }
            Kind::Function(function, arguments) => {
                let values = self.values(arguments, live)?;
                self.function(*function, values, live)?
            }
            Kind::List(items) => Wide::sequence(self.values(items, live)?),
            Kind::Comprehension(comprehension) => {
                let (Loop { clauses, body }, mut items) = (&**comprehension, Vec::new());
                self.collect(clauses, body, live, &Column::ALL, &mut items)?;
                Wide::guarded(items)
            }
            Kind::Quantifier(is_all, tests) => {
                let unbroken = self.always(*is_all, &tests.clauses, &tests.body, live)?;
                Wide::mask(if *is_all { unbroken } else { unbroken.not() })
            }
            Kind::Not(operand) => Wide::mask(self.those(operand, false, live)),
            Kind::Connective(true, operands) => {
                Wide::mask(self.those_with_all(operands, true, live))
            }
            Kind::Connective(false, operands) => {
                Wide::mask(self.those_with_all(operands, false, live).not())
            }
            Kind::Implies(parts) => {
                let premised = self.those(&parts[0], true, live);
                Wide::mask(self.those(&parts[1], false, &premised).not())
            }
            Kind::Comparison(first, rest) => Wide::mask(self.chain(first, rest, live)?),
            Kind::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.value(first, live)?, |left, (operator, operand)| {
                    let right = self.value(operand, live)?;
                    self.arithmetic(&left, *operator, &right, live)
                })?
            }
            Kind::If(parts) => self.branch(parts, live)?,
            Kind::Index(parts) => {
                let collection = self.value(&parts[0], live)?;
                let index = self.value(&parts[1], live)?;
                self.item(&collection, &index, live)?
            }
            Kind::Slice(collection, parts) => {
                let collection = self.value(collection, live)?;
                let bounds = each_bound(parts, |part| self.value(part, live).ok_or(())).ok()?;
                sequences::slice(&collection, &bounds)?
            }
        })
    }

    fn word(
        &mut self,
        index: usize,
        arguments: &[Node],
        reads: Reads,
        span: Span,
        live: &Column,
    ) -> Option<Wide> {
        let argument = |node| match reads {
            Reads::Arguments => self.unopened(node, live),
            _ => self.value(node, live),
        };
        let arguments = arguments.iter().map(argument).collect::<Option<Vec<_>>>()?;
        let world = self.single.world.shortcuts()?;
        let shared = |argument: &Wide| {
            argument.same().filter(|value| !matches!(value, Value::Subject)).cloned()
        };
        if let Some(numbers) = world.column_of_word(index) {
            return Some(Wide::integers(numbers));
        }
        if let Some(values) = arguments.iter().map(shared).collect::<Option<Vec<_>>>() {
            return world.call_for_batch(index, &values).map(Wide::Same);
        }
        let mut call = ColumnCall {
            arguments: &arguments,
            subject: &self.subject,
            live: live.without(&self.given_up),
            width: self.width,
            left_out: Vec::new(),
        };
        let value = world.call_in_columns(index, &mut call);
        let ColumnCall { left_out, live, .. } = call;
        for (objects, cause) in left_out {
            self.obstacles.push(Obstacle { span, cause, objects: objects.count(self.width) });
            self.give_up(&objects);
        }
        self.is_explained = value.is_none() && live.is_empty();
        value
    }

    fn call(
        &mut self,
        first_slot: usize,
        body: &Node,
        arguments: &[Node],
        live: &Column,
    ) -> Option<Wide> {
        let arguments = arguments.iter().map(|argument| self.unopened(argument, live));
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        if let Some(last) = self.calls.iter().find(|last| std::ptr::eq(last.body, body))
            && last.arguments.iter().zip(&arguments).all(|(old, new)| old.is(new))
            && live.without(&last.live).is_empty()
        {
            return Some(last.value.clone());
        }
        self.slots[first_slot..][..arguments.len()].clone_from_slice(&arguments);
        let value = self.unopened(body, live)?;
        self.calls.retain(|last| !std::ptr::eq(last.body, body));
        self.calls.push(LastCall { body, arguments, value: value.clone(), live: live.clone() });
        Some(value)
    }

    fn cached(&mut self, cache: usize, body: &Node, live: &Column) -> Option<Wide> {
        let live = match &self.caches[cache] {
            Some((value, known)) if live.without(known).is_empty() => return Some(value.clone()),
            Some((_, known)) => live.or(known),
            None => live.clone(),
        };
        let value = self.unopened(body, &live)?;
        self.caches[cache] = Some((value.clone(), live));
        Some(value)
    }

    fn branch(&mut self, [test, then, otherwise]: &[Node; 3], live: &Column) -> Option<Wide> {
        let taken = self.those(test, true, live);
        let left = live.without(&taken).without(&self.given_up);
        match (taken.is_empty(), left.is_empty()) {
            (true, true) => return None,
            (false, true) => return self.unopened(then, &taken),
            (true, false) => return self.unopened(otherwise, &left),
            (false, false) => {}
        }
        self.value(then, &taken)?.choose(&taken, &self.value(otherwise, &left)?)
    }
}
