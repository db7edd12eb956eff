//! The plain interpreter: what each kind of expression means, on one object or on a whole family.
//!
//! Whatever is returned for a family is right for each of its members, errors included. Where the
//! members may differ, the answer is a loose value or a `Need`, and the caller splits the family.
//!
//! Another back end may set a `Hook` for a node, which then stands in for its meaning.

mod draw;
mod edges;
mod loops;
mod recurrence;
mod stream;

use smallvec::SmallVec;

pub use self::edges::Edge;
pub(super) use self::loops::Kleene;
use self::recurrence::Recurrences;
use super::extent::limited_sequence;
use super::functions::Function;
use super::memory::Memory;
use super::operators::{self, Comparison};
use super::program::{Kind, Node, Program};
use super::{Eval, Reads, Truth, Value, World};

/// The stamp of a cached value that holds for every object.
pub(super) const LASTING: u64 = u64::MAX;

/// How one node is evaluated, where a value is wanted and where a truth is.
#[derive(Clone, Copy)]
pub(super) struct Hook {
    pub value: fn(&mut Evaluator, &Node) -> Eval<Value>,
    pub truth: fn(&mut Evaluator, &Node) -> Eval<Truth>,
}

impl Hook {
    pub const PLAIN: Hook =
        Hook { value: <Evaluator>::plain_value, truth: <Evaluator>::plain_truth };
}

/// A world with the memory to evaluate a program in it. A reference to the evaluator of any one
/// world coerces to `&mut Evaluator`, which has the methods.
pub struct Evaluator<W: ?Sized = dyn World> {
    /// By `Node::id`. The plain interpreter has none.
    pub(super) hooks: Vec<Hook>,
    pub(super) slots: Vec<Value>,
    /// Each value after the stamp of the object that it is right for.
    caches: Vec<(u64, Value)>,
    pub(super) stamp: u64,
    pub(super) memory: Memory,
    recurrences: Box<Recurrences>,
    /// The `given` columns of the object in hand.
    pub given: Vec<Value>,
    pub world: W,
}

impl<W> Evaluator<W> {
    /// The plain interpreter alone, which meets no fast form and asks for no `Shortcuts`.
    pub fn plain(program: &Program, world: W) -> Evaluator<W> {
        let slots = vec![Value::Subject; program.variables.len()];
        let caches = vec![(0, Value::Subject); program.caches];
        Evaluator {
            hooks: Vec::new(),
            slots,
            caches,
            stamp: 1,
            memory: Memory::new(program),
            recurrences: Box::new(Recurrences::new(&program.recurrences)),
            given: Vec::new(),
            world,
        }
    }
}

impl<W: ?Sized> Evaluator<W> {
    /// The world, for putting another object in it. What was computed for the last is forgotten.
    #[inline]
    pub fn change(&mut self) -> &mut W {
        self.stamp += 1;
        &mut self.world
    }
}

pub(super) type Arguments = SmallVec<[Value; 4]>;

impl Evaluator {
    /// A value that is the same for the whole family. It may be `unknown`.
    pub fn value(&mut self, node: &Node) -> Eval<Value> {
        match self.loose(node)? {
            unknown @ Value::Truth(Truth::Unknown) => Ok(unknown),
            value => self.settle(value).map_err(|error| error.at(node.span)),
        }
    }

    /// The same, but `unknown` is an error.
    #[inline(always)]
    pub(super) fn known(&mut self, node: &Node) -> Eval<Value> {
        match self.loose(node)? {
            settled @ (Value::Number(_) | Value::Sequence(_)) => Ok(settled),
            value => self.settle(value),
        }
    }

    /// A value that may differ within the family.
    #[inline(always)]
    pub(super) fn loose(&mut self, node: &Node) -> Eval<Value> {
        match self.at_hand(node) {
            Some(value) => Ok(value.clone()),
            None => self.compute(node).map_err(|error| error.at(node.span)),
        }
    }

    /// A value that is stored, and so is worth no call.
    #[inline(always)]
    pub(super) fn at_hand(&self, node: &Node) -> Option<&Value> {
        match node.kind {
            Kind::Variable(slot) => Some(&self.slots[slot]),
            Kind::Cached { cache, .. } => {
                let (stamp, value) = &self.caches[cache];
                (*stamp >= self.stamp).then_some(value)
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn store(&mut self, cache: usize, lasting: bool, value: Value) {
        self.caches[cache] = (if lasting { LASTING } else { self.stamp }, value);
    }

    #[inline(always)]
    pub(super) fn compute(&mut self, node: &Node) -> Eval<Value> {
        (self.hook(node).value)(self, node)
    }

    #[inline(always)]
    pub fn truth(&mut self, node: &Node) -> Eval<Truth> {
        (self.hook(node).truth)(self, node).map_err(|error| error.at(node.span))
    }

    #[inline(always)]
    fn hook(&self, node: &Node) -> &Hook {
        self.hooks.get(node.id).unwrap_or(&Hook::PLAIN)
    }

    pub(super) fn plain_value(&mut self, node: &Node) -> Eval<Value> {
        match &node.kind {
            Kind::Number(value) => Ok(Value::Number(value.clone())),
            Kind::Text(text) => Ok(Value::Text(text.clone())),
            Kind::Variable(slot) => Ok(self.slots[*slot].clone()),
            Kind::Subject => Ok(Value::Subject),
            Kind::Given(column) => {
                Ok(self.given.get(*column).ok_or("this object is not in the list")?.clone())
            }
            Kind::Word { index, arguments, reads, .. } => {
                self.word(*index, arguments, *reads == Reads::Arguments)
            }
            Kind::Cached { cache, lasting, body, .. } => {
                let value = self.loose(body)?;
                self.store(*cache, *lasting, value.clone());
                Ok(value)
            }
            Kind::Call { first_slot, body, arguments } => {
                self.pass(*first_slot, arguments)?;
                self.loose(body)
            }
            Kind::Recurrence { index, arguments, .. } => self.recur(*index, arguments),
            Kind::Function(Function::First, arguments) => {
                self.first_item(&arguments[0], &arguments[1])
            }
            Kind::Function(function, arguments) => function.apply(&self.known_all(arguments)?),
            Kind::List(items) => limited_sequence(items.iter().map(|item| self.known(item))),
            Kind::Comprehension(comprehension) => self.collected(comprehension, false),
            Kind::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.known(first)?, |left, (operator, operand)| {
                    operator.apply(&left, &self.known(operand)?)
                })
            }
            Kind::If(parts) => self.branch(parts).and_then(|branch| self.loose(branch)),
            Kind::Index(parts) => {
                let collection = self.open(&parts[0])?;
                operators::index(&collection, self.known(&parts[1])?.whole()?)
            }
            Kind::Slice(collection, parts) => {
                let collection = self.known(collection)?;
                let bounds = operators::each_bound(parts, |part| self.known(part)?.whole())?;
                operators::slice(&collection, bounds)
            }
            Kind::Truth(_)
            | Kind::Quantifier(..)
            | Kind::Not(_)
            | Kind::Connective(..)
            | Kind::Implies(_)
            | Kind::Comparison(..) => self.truth(node).map(Value::Truth),
        }
    }

    pub(super) fn plain_truth(&mut self, node: &Node) -> Eval<Truth> {
        match &node.kind {
            Kind::Truth(value) => Ok((*value).into()),
            Kind::Not(operand) => Ok(!self.truth(operand)?),
            Kind::Connective(is_and, operands) => self.connect(Truth::from(!is_and), operands),
            Kind::Implies(parts) => {
                let mut answer = Kleene::new(Truth::True);
                if !answer.is_decided_by(self.truth(&parts[0]).map(|premise| !premise), None)? {
                    answer.is_decided_by(self.truth(&parts[1]), None)?;
                }
                Ok(answer.so_far)
            }
            Kind::Quantifier(is_all, tests) => {
                self.quantify(Truth::from(!is_all), &tests.clauses, &tests.body)
            }
            Kind::Comparison(first, rest) => self.chain(first, rest),
            _ => match self.loose(node)? {
                Value::Truth(truth) => Ok(truth),
                _ => Err("a boolean is needed here".into()),
            },
        }
    }

    /// The branch that an `if` takes.
    #[inline]
    pub(super) fn branch<'n>(&mut self, [test, then, otherwise]: &'n [Node; 3]) -> Eval<&'n Node> {
        Ok(if self.truth(test)?.known()? { then } else { otherwise })
    }

    /// Kleene's `and` of any number of conditions.
    #[inline]
    pub fn all(&mut self, conditions: &[Node]) -> Eval<Truth> {
        if conditions.is_empty() { Ok(Truth::True) } else { self.connect(Truth::False, conditions) }
    }

    fn connect(&mut self, decisive: Truth, operands: &[Node]) -> Eval<Truth> {
        let mut answer = Kleene::new(decisive);
        for operand in operands {
            if answer.is_decided_by(self.truth(operand), None)? {
                break;
            }
        }
        Ok(answer.so_far)
    }

    /// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
    #[inline(never)]
    fn chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Eval<Truth> {
        let mut answer = Kleene::new(Truth::False);
        let mut left = self.open(first)?;
        for (operator, operand) in rest {
            let link = self.open(operand).and_then(|right| {
                let link = operator.apply(&left, &right);
                left = right;
                link
            });
            if answer.is_decided_by(link, None)? {
                break;
            }
        }
        Ok(answer.so_far)
    }

    fn word(&mut self, index: usize, arguments: &[Node], takes_subject: bool) -> Eval<Value> {
        let mut values = Arguments::new();
        for argument in arguments {
            values.push(match self.loose(argument)? {
                Value::Subject if takes_subject => Value::Subject,
                value => self.settle(value)?,
            });
        }
        self.world.call(index, &values)
    }

    /// Binds a define's parameters. All arguments come first, since one may call the same define.
    pub(super) fn pass(&mut self, first_slot: usize, arguments: &[Node]) -> Eval<()> {
        let mut values = Arguments::new();
        for argument in arguments {
            values.push(self.loose(argument)?);
        }
        self.slots[first_slot..].iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        Ok(())
    }

    pub(super) fn known_all(&mut self, nodes: &[Node]) -> Eval<Arguments> {
        let mut values = Arguments::new();
        for node in nodes {
            values.push(self.known(node)?);
        }
        Ok(values)
    }

    #[inline]
    pub(super) fn settle(&mut self, value: Value) -> Eval<Value> {
        let value = self.opened(value);
        operators::known(&value)?;
        Ok(value)
    }

    /// A loose value, with the object spelled out.
    #[inline(always)]
    pub(super) fn open(&mut self, node: &Node) -> Eval<Value> {
        self.loose(node).map(|value| self.opened(value))
    }

    #[inline(always)]
    pub(super) fn opened(&mut self, value: Value) -> Value {
        if let Value::Subject = value { self.world.subject() } else { value }
    }
}
