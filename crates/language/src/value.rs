//! The values of expressions.

use std::cmp::Ordering;
use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use gainsay_math::exact::Number;
use gainsay_math::graph::Graph;
use gainsay_math::partizan::Game;
use gainsay_math::real::Real;

use super::{Atom, Eval, Fault, NoValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    False,
    True,
    /// Neither proved nor refuted: a statement about infinitely many cases, or about reals.
    Unknown,
    /// It may differ between the objects of a family, starting with this atom, but fails on none of
    /// them.
    Depends(Atom),
}

impl From<bool> for Truth {
    #[inline]
    fn from(value: bool) -> Truth {
        if value { Truth::True } else { Truth::False }
    }
}

impl From<Option<bool>> for Truth {
    fn from(value: Option<bool>) -> Truth {
        value.map_or(Truth::Unknown, Truth::from)
    }
}

impl std::ops::Not for Truth {
    type Output = Truth;

    #[inline]
    fn not(self) -> Truth {
        match self {
            Truth::False => Truth::True,
            Truth::True => Truth::False,
            open => open,
        }
    }
}

impl Truth {
    #[inline]
    pub fn known(self) -> Eval<bool> {
        match self {
            Truth::False => Ok(false),
            Truth::True => Ok(true),
            Truth::Unknown => Err(is_unknown()),
            Truth::Depends(atom) => Err(NoValue::need(atom)),
        }
    }
}

#[cold]
fn is_unknown() -> NoValue {
    let message =
        "the value is unknown, and only not, and, or, implies, iff, all, any, == and != take that";
    Fault::unsettled(message.into()).into()
}

/// Items in order, of which those with an atom are there only if it is true.
pub type Guarded = Vec<(Value, Option<Atom>)>;

/// The last two variants, and `Truth::Depends`, are *loose*: they never stand inside a sequence.
#[derive(Clone, Debug)]
pub enum Value {
    Truth(Truth),
    Number(Number),
    Text(Arc<String>),
    Sequence(Rc<Vec<Value>>),
    /// A Nim heap, which no game can take for one of its positions.
    Nimber(u64),
    /// Where the type is a game, the value may also be a `Number`.
    Game(Game),
    Graph(Rc<Graph>),
    /// Never a point: where the type is a real, the value may also be a `Number`.
    Real(Rc<Real>),
    Guarded(Rc<Guarded>),
    /// The object under test, not yet looked at.
    Subject,
}

/// What goes round a sequence of numbers in a domain's spelling.
#[derive(Clone, Copy)]
pub enum Brackets {
    Round,
    Square,
}

impl From<Graph> for Value {
    #[inline]
    fn from(graph: Graph) -> Value {
        Value::Graph(Rc::new(graph))
    }
}

impl From<Real> for Value {
    fn from(real: Real) -> Value {
        if real.is_point() { Value::Number(real.lower().clone()) } else { Value::Real(real.into()) }
    }
}

impl Value {
    #[inline]
    pub fn integer(value: impl Into<i64>) -> Value {
        Value::Number(Number::Small(value.into()))
    }

    #[inline]
    pub fn truth(value: impl Into<Truth>) -> Value {
        Value::Truth(value.into())
    }

    /// Drops it. The compiler's own way is a call that goes through every variant, which is felt in
    /// tight loops.
    #[inline(always)]
    pub fn discard(self) {
        match self {
            plain @ (Value::Number(Number::Small(_)) | Value::Truth(_) | Value::Subject) => {
                std::mem::forget(plain)
            }
            Value::Sequence(items) => drop(items),
            other => drop(other),
        }
    }

    /// Assigns a copy of another value, for the same reason.
    #[inline(always)]
    pub fn set(&mut self, to: &Value) {
        match (&mut *self, to) {
            (Value::Number(Number::Small(own)), Value::Number(Number::Small(new))) => *own = *new,
            (Value::Sequence(own), Value::Sequence(new)) => *own = new.clone(),
            _ => *self = to.clone(),
        }
    }

    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(Arc::new(text.into()))
    }

    /// The text of one letter. Common ones are shared, since loops over texts make so many.
    pub fn letter(letter: char) -> Value {
        thread_local! {
            static ASCII: Vec<Value> = ('\0'..='\x7f').map(Value::text).collect();
        }
        ASCII
            .with(|ascii| ascii.get(letter as usize).cloned())
            .unwrap_or_else(|| Value::text(letter))
    }

    pub fn sequence(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Sequence(Rc::new(items.into_iter().collect()))
    }

    pub fn integers(values: &[u32]) -> Value {
        Value::sequence(values.iter().map(|&value| Value::integer(value)))
    }

    /// A plain sequence if no item is in doubt.
    pub fn guarded(items: Guarded) -> Value {
        if items.iter().any(|(_, guard)| guard.is_some()) {
            Value::Guarded(Rc::new(items))
        } else {
            Value::sequence(items.into_iter().map(|(item, _)| item))
        }
    }

    #[inline]
    pub fn number(&self) -> Eval<&Number> {
        match self {
            Value::Number(number) => Ok(number),
            _ => Err("a number is needed here".into()),
        }
    }

    pub fn real(&self) -> Eval<Real> {
        match self {
            Value::Real(real) => Ok(Real::clone(real)),
            _ => Ok(self.number()?.clone().into()),
        }
    }

    pub fn game(&self) -> Eval<Game> {
        match self {
            Value::Game(game) => Ok(game.clone()),
            Value::Number(number) => Game::number(number),
            _ => Err("a game is needed here".into()),
        }
    }

    #[inline]
    pub fn graph(&self) -> Eval<&Graph> {
        match self {
            Value::Graph(graph) => Ok(graph),
            _ => Err("a graph is needed here".into()),
        }
    }

    pub fn as_text(&self) -> Eval<&str> {
        match self {
            Value::Text(text) => Ok(text),
            _ => Err("text is needed here".into()),
        }
    }

    /// A whole number, clamped to an `i64`.
    #[inline(always)]
    pub fn whole(&self) -> Eval<i64> {
        if let Value::Number(Number::Small(value)) = self { Ok(*value) } else { self.large_whole() }
    }

    #[cold]
    fn large_whole(&self) -> Eval<i64> {
        Ok(self.number()?.clamped()?)
    }

    pub fn wholes(&self) -> Eval<Vec<i64>> {
        self.items()?.iter().map(Value::whole).collect()
    }

    /// The items of a sequence, or the letters of a text.
    #[inline]
    pub fn items(&self) -> Eval<Rc<Vec<Value>>> {
        match self {
            Value::Sequence(items) => Ok(items.clone()),
            Value::Text(text) => Ok(Rc::new(text.chars().map(Value::letter).collect())),
            _ => Err("a sequence is needed here".into()),
        }
    }

    #[inline(always)]
    pub fn into_items(self) -> Eval<Rc<Vec<Value>>> {
        if let Value::Sequence(items) = self { Ok(items) } else { self.items() }
    }

    pub fn length(&self) -> Eval<usize> {
        match self {
            Value::Text(text) => Ok(text.chars().count()),
            _ => Ok(self.items()?.len()),
        }
    }

    /// The one spelling that the CSVs use.
    pub fn spelled(&self, brackets: Brackets) -> String {
        let mut text = String::new();
        self.spell(brackets, &mut text);
        text
    }

    fn spell(&self, brackets: Brackets, out: &mut String) {
        match self {
            Value::Truth(Truth::True) => out.push_str("true"),
            Value::Truth(Truth::False) => out.push_str("false"),
            Value::Truth(_) | Value::Guarded(_) | Value::Subject => out.push_str("unknown"),
            Value::Number(number) => drop(write!(out, "{number}")),
            Value::Text(text) => out.push_str(text),
            Value::Nimber(counters) => drop(write!(out, "nim({counters})")),
            Value::Game(game) => drop(write!(out, "{game}")),
            Value::Graph(graph) => drop(write!(out, "{graph}")),
            Value::Real(real) => drop(write!(out, "{real}")),
            Value::Sequence(items) => {
                let round = matches!(
                    (brackets, items.first()),
                    (Brackets::Round, Some(Value::Number(_) | Value::Real(_)))
                );
                out.push(if round { '(' } else { '[' });
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    item.spell(brackets, out);
                }
                out.push(if round { ')' } else { ']' });
            }
        }
    }

    /// Python's order, for settled values of like type. Games are in an order that only lists them,
    /// and so are reals.
    #[inline(always)]
    pub fn order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Number(Number::Small(left)), Value::Number(Number::Small(right))) => {
                left.cmp(right)
            }
            _ => self.order_slowly(other),
        }
    }

    fn order_slowly(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Number(left), Value::Number(right)) => left.cmp(right),
            (Value::Sequence(left), Value::Sequence(right)) => order_items(left, right),
            (Value::Text(left), Value::Text(right)) => left.cmp(right),
            (Value::Nimber(left), Value::Nimber(right)) => left.cmp(right),
            (Value::Graph(left), Value::Graph(right)) => left.cmp(right),
            (Value::Real(left), Value::Real(right)) => left.cmp(right),
            (Value::Real(_), _) => Ordering::Greater,
            (_, Value::Real(_)) => Ordering::Less,
            (Value::Game(left), Value::Game(right)) => left.listing_order(right),
            (Value::Game(left), Value::Number(right)) => left.listing_order_with(right),
            (Value::Number(left), Value::Game(right)) => right.listing_order_with(left).reverse(),
            _ => matches!(self, Value::Truth(Truth::True))
                .cmp(&matches!(other, Value::Truth(Truth::True))),
        }
    }

    /// Settled values that are equal hash alike.
    pub fn hash_into(&self, state: &mut impl Hasher) {
        match self {
            Value::Truth(truth) => std::mem::discriminant(truth).hash(state),
            Value::Number(number) => number.hash(state),
            Value::Text(text) => text.hash(state),
            Value::Nimber(counters) => counters.hash(state),
            Value::Graph(graph) => graph.hash(state),
            Value::Real(real) => real.hash(state),
            Value::Game(game) => match game.as_number() {
                Some(number) => number.hash(state),
                None => game.hash(state),
            },
            Value::Sequence(items) => {
                items.len().hash(state);
                items.iter().for_each(|item| item.hash_into(state));
            }
            Value::Guarded(_) | Value::Subject => {}
        }
    }

    /// Whether either can stand for the other. Two reals with one enclosure can, though the numbers
    /// may differ: `==` in the language is `Comparison::Equal`.
    #[inline(always)]
    pub fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Number(Number::Small(left)), Value::Number(Number::Small(right))) => {
                left == right
            }
            (Value::Sequence(left), Value::Sequence(right)) => {
                Rc::ptr_eq(left, right) || left.len() == right.len() && equal_items(left, right)
            }
            _ => self.order_slowly(other).is_eq(),
        }
    }
}

fn order_items(left: &[Value], right: &[Value]) -> Ordering {
    let difference = left.iter().zip(right).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
    difference.unwrap_or(left.len().cmp(&right.len()))
}

fn equal_items(left: &[Value], right: &[Value]) -> bool {
    left.iter().zip(right).all(|(a, b)| a.equals(b))
}

/// Refills a sequence in place, unless something else still holds it.
#[inline(always)]
pub fn refill(sequence: &mut Rc<Vec<Value>>, items: impl Iterator<Item = Value>) {
    let own = Rc::make_mut(sequence);
    own.drain(..).for_each(Value::discard);
    own.extend(items);
}
