//! Evaluates a program on an object that is known only in part, such as a row with tall ends.
//!
//! Where the objects that fit may differ, the world is asked to *guess*. For each of them, some
//! sequence of guesses leads to the value that the plain interpreter gives, or else to a fault. So
//! what is true after every sequence is true of them all, and raises no error.
//!
//! Known values go to the plain interpreter's own operators and functions.

mod linear;

use std::cmp::Ordering;
use std::rc::Rc;

use gainsay_math::exact::Number;
use itertools::Itertools;

pub use self::linear::Linear;
use crate::extent::limited_sequence;
use crate::program::{Clause, Kind, Target};
use crate::{
    Arithmetic, Atom, Comparison, Eval, Fault, Function, NoValue, Node, Program, Value, operators,
};

const MOST_STEPS: usize = 100_000;
/// A remainder is guessed among at most so many.
const MOST_REMAINDERS: i64 = 16;

/// A value as far as it is known. Booleans are always known.
#[derive(Clone)]
pub enum Partial {
    Known(Value),
    /// It has at least one unknown.
    Number(Linear),
    /// Some text that passes the test.
    Text(Atom, Rc<dyn Fn(&str) -> bool>),
    /// Some item is not known.
    Items(Vec<Partial>),
    Subject,
}

impl From<Linear> for Partial {
    fn from(number: Linear) -> Partial {
        match number.unknowns().is_empty() {
            true => Partial::Known(Value::Number(number.constant)),
            false => Partial::Number(number),
        }
    }
}

impl From<bool> for Partial {
    fn from(truth: bool) -> Partial {
        Partial::Known(Value::truth(truth))
    }
}

/// Gives the words their values, and makes the guesses.
pub trait PartialWorld {
    fn call(&mut self, word: usize, arguments: &[Partial]) -> Eval<Partial>;

    fn item(&mut self, index: i64) -> Eval<Partial>;

    fn length(&mut self) -> Eval<Partial>;

    /// An answer to a question that these unknowns leave open.
    fn guess(&mut self, unknowns: &[Atom]) -> bool;
}

/// The fault of a part that no further knowledge would make readable. It counts as a limit.
pub fn unreadable(why: &str) -> NoValue {
    Fault::limit(why.into()).into()
}

/// One evaluation, with one sequence of guesses.
pub struct Reader<'a> {
    world: &'a mut dyn PartialWorld,
    slots: Vec<Partial>,
    caches: Vec<Option<Partial>>,
    steps: usize,
}

impl<'a> Reader<'a> {
    pub fn new(program: &Program, world: &'a mut dyn PartialWorld) -> Reader<'a> {
        let slots = vec![Partial::Subject; program.variables.len()];
        Reader { world, slots, caches: vec![None; program.caches], steps: 0 }
    }

    pub fn all(&mut self, conditions: &[Node]) -> Eval<bool> {
        self.meets(false, conditions).map(|is_met| !is_met)
    }

    /// Whether some condition has this value. It stops at the first.
    fn meets(&mut self, value: bool, conditions: &[Node]) -> Eval<bool> {
        for condition in conditions {
            if self.truth(condition)? == value {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn truth(&mut self, node: &Node) -> Eval<bool> {
        match self.value(node)? {
            Partial::Known(Value::Truth(truth)) => truth.known(),
            _ => Err("a boolean is needed here".into()),
        }
    }

    fn value(&mut self, node: &Node) -> Eval<Partial> {
        self.steps += 1;
        let value = match self.steps {
            ..MOST_STEPS => self.compute(node),
            _ => Err(unreadable("it takes too many steps")),
        };
        value.map_err(|error| error.at(node.span))
    }

    fn values(&mut self, nodes: &[Node]) -> Eval<Vec<Partial>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn compute(&mut self, node: &Node) -> Eval<Partial> {
        Ok(match &node.kind {
            Kind::Truth(truth) => (*truth).into(),
            Kind::Number(number) => Partial::Known(Value::Number(number.clone())),
            Kind::Text(text) => Partial::Known(Value::Text(text.clone())),
            Kind::Variable(slot) => self.slots[*slot].clone(),
            Kind::Subject => Partial::Subject,
            Kind::Given(_) => return Err(unreadable("it is a column of a list")),
            Kind::Recurrence { .. } => return Err(unreadable("it is a recurrence")),
            Kind::Word { index, arguments, .. } => {
                let arguments = self.values(arguments)?;
                self.world.call(*index, &arguments)?
            }
            Kind::Cached { cache, body, .. } => match self.caches[*cache].clone() {
                Some(value) => value,
                None => {
                    let value = self.value(body)?;
                    self.caches[*cache].insert(value).clone()
                }
            },
            Kind::Call { first_slot, body, arguments } => {
                let arguments = self.values(arguments)?;
                self.slots[*first_slot..][..arguments.len()].clone_from_slice(&arguments);
                self.value(body)?
            }
            Kind::Function(function, arguments) => {
                let arguments = self.values(arguments)?;
                self.function(*function, arguments)?
            }
            Kind::List(items) => sequence(self.values(items)?)?,
            Kind::Comprehension(each) => {
                let mut items = Vec::new();
                self.each(&each.clauses, &mut |this| {
                    items.push(this.value(&each.body)?);
                    Ok(false)
                })?;
                sequence(items)?
            }
            Kind::Quantifier(is_all, each) => {
                let ends_it = &mut |this: &mut Self| Ok(this.truth(&each.body)? != *is_all);
                (self.each(&each.clauses, ends_it)? != *is_all).into()
            }
            Kind::Not(operand) => (!self.truth(operand)?).into(),
            Kind::Connective(is_and, operands) => {
                (self.meets(!is_and, operands)? != *is_and).into()
            }
            Kind::Implies(parts) => (!self.truth(&parts[0])? || self.truth(&parts[1])?).into(),
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Kind::Arithmetic(first, rest) => {
                let mut left = self.value(first)?;
                for (operator, operand) in rest.iter() {
                    let right = self.value(operand)?;
                    left = self.arithmetic(*operator, left, right)?;
                }
                left
            }
            Kind::Comparison(first, rest) => {
                let mut left = self.value(first)?;
                for (operator, operand) in rest.iter() {
                    let right = self.value(operand)?;
                    if !self.compare(*operator, &left, &right)? {
                        return Ok(false.into());
                    }
                    left = right;
                }
                true.into()
            }
            Kind::Index(parts) => match (self.value(&parts[0])?, self.whole(&parts[1])?) {
                (Partial::Subject, index) => self.world.item(index)?,
                (Partial::Items(items), index) => {
                    let places = Value::sequence((0..items.len() as i64).map(Value::integer));
                    items[operators::index(&places, index)?.whole()? as usize].clone()
                }
                (other, index) => Partial::Known(operators::index(&self.known(&other)?, index)?),
            },
            Kind::Slice(collection, parts) => {
                let collection = self.value(collection)?;
                let bounds = operators::each_bound(parts, |part| self.whole(part))?;
                Partial::Known(operators::slice(&self.known(&collection)?, bounds)?)
            }
        })
    }

    fn whole(&mut self, node: &Node) -> Eval<i64> {
        let value = self.value(node)?;
        self.known(&value)?.whole()
    }

    fn known(&mut self, value: &Partial) -> Eval<Value> {
        let unknowns = match value {
            Partial::Known(value) => return Ok(value.clone()),
            Partial::Subject => return Err(unreadable("it reads the whole object")),
            Partial::Items(items) => {
                return limited_sequence(items.iter().map(|item| self.known(item)));
            }
            Partial::Number(number) => number.unknowns(),
            Partial::Text(unknown, _) => vec![*unknown],
        };
        // That tells the world what was missing.
        self.world.guess(&unknowns);
        Err("it needs the exact value of something that has no bound".into())
    }

    fn items(&mut self, value: &Partial) -> Eval<Vec<Partial>> {
        match value {
            Partial::Items(items) => Ok(items.clone()),
            _ => Ok(self.known(value)?.items()?.iter().cloned().map(Partial::Known).collect()),
        }
    }

    /// Binds the variables in every way that passes the filters, until `visit` returns true.
    fn each(
        &mut self,
        clauses: &[Clause],
        visit: &mut dyn FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<bool> {
        let Some((clause, inner)) = clauses.split_first() else { return visit(self) };
        let source = self.value(&clause.source)?;
        for item in self.items(&source)? {
            self.bind(&clause.target, item)?;
            if self.all(&clause.filters)? && self.each(inner, visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn bind(&mut self, target: &Target, item: Partial) -> Eval<()> {
        match target {
            Target::Variable(slot) => self.slots[*slot] = item,
            Target::Unpack(parts, _) => {
                let items = self.items(&item)?;
                if items.len() != parts.len() {
                    return Err("the names and the items differ in number".into());
                }
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }

    fn function(&mut self, function: Function, arguments: Vec<Partial>) -> Eval<Partial> {
        let items = match &arguments[..] {
            [Partial::Subject] if function == Function::Len => return self.world.length(),
            [Partial::Items(items)] => items,
            _ => &arguments,
        };
        let is_open = items.iter().any(|item| matches!(item, Partial::Number(_)));
        let mut rest = items.iter().skip(1).cloned();
        match function {
            Function::Sum if is_open => rest.try_fold(items[0].clone(), |sum, item| {
                self.arithmetic(Arithmetic::Plus, sum, item)
            }),
            Function::Min | Function::Max if is_open => {
                rest.try_fold(items[0].clone(), |best, item| {
                    let is_less = self.compare(Comparison::Less, &item, &best)?;
                    Ok(if is_less == (function == Function::Min) { item } else { best })
                })
            }
            Function::Abs if is_open => {
                let zero = Partial::Known(Value::integer(0));
                let is_negative = self.compare(Comparison::Less, &items[0], &zero)?;
                let operator = if is_negative { Arithmetic::Minus } else { Arithmetic::Plus };
                self.arithmetic(operator, zero, items[0].clone())
            }
            _ => {
                let known: Vec<_> = arguments.iter().map(|item| self.known(item)).try_collect()?;
                function.apply(&known).map(Partial::Known)
            }
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: Partial, right: Partial) -> Eval<Partial> {
        let Some((a, b)) = open_numbers(&left, &right) else {
            return self.exactly(operator, &left, &right);
        };
        let result = match (operator, &left, &right) {
            (Arithmetic::Plus, ..) => a.plus(&b)?,
            (Arithmetic::Minus, ..) => a.minus(&b)?,
            (Arithmetic::Times, Partial::Known(_), _) => b.times(&a.constant)?,
            (Arithmetic::Times, _, Partial::Known(_)) => a.times(&b.constant)?,
            (Arithmetic::Modulo, ..) if let Some(remainder) = a.remainder(&b)? => remainder.into(),
            (Arithmetic::Modulo, _, Partial::Known(Value::Number(Number::Small(divisor))))
                if (1..=MOST_REMAINDERS).contains(divisor) && a.is_whole() =>
            {
                let guessed = (1..*divisor).find(|_| self.world.guess(&a.unknowns()));
                Number::Small(guessed.unwrap_or(0)).into()
            }
            _ => return self.exactly(operator, &left, &right),
        };
        Ok(result.into())
    }

    fn exactly(&mut self, operator: Arithmetic, a: &Partial, b: &Partial) -> Eval<Partial> {
        operator.apply(&self.known(a)?, &self.known(b)?).map(Partial::Known)
    }

    fn compare(&mut self, operator: Comparison, left: &Partial, right: &Partial) -> Eval<bool> {
        let is_positive = matches!(operator, Comparison::Equal | Comparison::In);
        match (left, right) {
            (Partial::Known(left), Partial::Known(right)) => operator.apply(left, right)?.known(),
            (_, Partial::Items(_) | Partial::Known(Value::Sequence(_)))
                if operator.is_membership() =>
            {
                for item in self.items(right)? {
                    if self.compare(Comparison::Equal, left, &item)? {
                        return Ok(is_positive);
                    }
                }
                Ok(!is_positive)
            }
            _ if let Some((left, right)) = open_numbers(left, right) => {
                let difference = left.minus(&right)?;
                let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
                let possible = orders.filter(|&order| difference.may_be(order));
                let answer = possible.map(|order| operator.accepts(order)).all_equal_value();
                Ok(answer.unwrap_or_else(|_| self.world.guess(&difference.unknowns())))
            }
            (Partial::Text(unknown, may_be), Partial::Known(Value::Text(text)))
            | (Partial::Known(Value::Text(text)), Partial::Text(unknown, may_be))
                if operator.is_equality() =>
            {
                Ok((may_be(text) && self.world.guess(&[*unknown])) == is_positive)
            }
            (Partial::Items(_), _) | (_, Partial::Items(_)) if operator.is_equality() => {
                let (left, right) = (self.items(left)?, self.items(right)?);
                let mut are_equal = left.len() == right.len();
                for (left, right) in left.iter().zip(&right) {
                    are_equal = are_equal && self.compare(Comparison::Equal, left, right)?;
                }
                Ok(are_equal == is_positive)
            }
            _ => operator.apply(&self.known(left)?, &self.known(right)?)?.known(),
        }
    }
}

fn sequence(items: Vec<Partial>) -> Eval<Partial> {
    let known = |item: &Partial| match item {
        Partial::Known(value) => Some(Ok(value.clone())),
        _ => None,
    };
    match items.iter().map(known).collect::<Option<Vec<_>>>() {
        Some(known) => limited_sequence(known.into_iter()).map(Partial::Known),
        None => Ok(Partial::Items(items)),
    }
}

/// Both as numbers, if they are and one is not known.
fn open_numbers(left: &Partial, right: &Partial) -> Option<(Linear, Linear)> {
    let number = |value: &Partial| match value {
        Partial::Known(Value::Number(number)) => Some(number.clone().into()),
        Partial::Number(number) => Some(number.clone()),
        _ => None,
    };
    let is_open = matches!(left, Partial::Number(_)) || matches!(right, Partial::Number(_));
    number(left).zip(number(right)).filter(|_| is_open)
}
