//! What the operators, indexing and slices do to values.

use std::cmp::Ordering;

use gainsay_math::exact::Number;
use gainsay_math::partizan::Game;
use itertools::Itertools;
use smallvec::SmallVec;

use super::extent::{Extent, within_item_limit};
use super::value::Guarded;
use super::{Eval, NoValue, Truth, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Plus,
    Minus,
    Times,
    Over,
    FloorOver,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    ShiftLeft,
    ShiftRight,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "&", "|", "<<", ">>"][self as usize]
    }

    pub fn is_of_bits(self) -> bool {
        use Arithmetic::*;
        matches!(self, BitAnd | BitOr | ShiftLeft | ShiftRight)
    }

    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Eval<Value> {
        let (Value::Number(a), Value::Number(b)) = (left, right) else {
            return match (left, right) {
                (Value::Game(_), _) | (_, Value::Game(_)) => self.on_games(left, right),
                (Value::Real(_), _) | (_, Value::Real(_)) => self.on_reals(left, right),
                _ => self.on_sequences(left, right),
            };
        };
        Ok(Value::Number(match self {
            Arithmetic::Plus => a.plus(b),
            Arithmetic::Minus => a.minus(b),
            Arithmetic::Times => a.times(b),
            Arithmetic::Over => a.over(b),
            Arithmetic::FloorOver => a.floor_over(b),
            Arithmetic::Modulo => a.modulo(b),
            Arithmetic::Power => a.power(b),
            Arithmetic::BitAnd => a.bit_and(b),
            Arithmetic::BitOr => a.bit_or(b),
            Arithmetic::ShiftLeft => a.shifted_left(b),
            Arithmetic::ShiftRight => a.shifted_right(b),
        }?))
    }

    /// The result, if it is sure to be a machine word again.
    #[inline(always)]
    pub fn on_words(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Arithmetic::Plus => left.checked_add(right),
            Arithmetic::Minus => left.checked_sub(right),
            Arithmetic::Times => left.checked_mul(right),
            Arithmetic::FloorOver if right > 0 => Some(left.div_euclid(right)),
            Arithmetic::Modulo if right > 0 => Some(left.rem_euclid(right)),
            Arithmetic::BitAnd => Some(left & right),
            Arithmetic::BitOr => Some(left | right),
            Arithmetic::ShiftLeft if (0..63).contains(&right) => left.checked_mul(1 << right),
            Arithmetic::ShiftRight if right >= 0 => Some(left >> right.min(63)),
            _ => None,
        }
    }

    fn on_games(self, left: &Value, right: &Value) -> Eval<Value> {
        Ok(Value::Game(match (self, left, right) {
            (Arithmetic::Plus, ..) => left.game()?.plus(&right.game()?)?,
            (Arithmetic::Minus, ..) => left.game()?.minus(&right.game()?)?,
            (Arithmetic::Times, Value::Game(game), Value::Number(copies))
            | (Arithmetic::Times, Value::Number(copies), Value::Game(game)) => {
                game.times(copies)?
            }
            _ => return Err(format!("`{}` cannot take a game", self.symbol()).into()),
        }))
    }

    fn on_reals(self, left: &Value, right: &Value) -> Eval<Value> {
        let left = left.real()?;
        Ok(Value::from(match self {
            Arithmetic::Plus => left.plus(&right.real()?),
            Arithmetic::Minus => left.minus(&right.real()?),
            Arithmetic::Times => left.times(&right.real()?),
            Arithmetic::Over => left.over(&right.real()?),
            Arithmetic::Power => left.power(right.number()?),
            _ => Err(format!("`{}` cannot take a real", self.symbol()).into()),
        }?))
    }

    fn on_sequences(self, left: &Value, right: &Value) -> Eval<Value> {
        if let (Value::Number(_), Arithmetic::Times) = (left, self) {
            return self.on_sequences(right, left);
        }
        if self == Arithmetic::Times {
            let length = left.length()?;
            let times = if length == 0 {
                right.whole().map(|_| 0)?
            } else {
                right.whole()?.max(0) as usize
            };
            within_item_limit(extent(left)?.saturating_mul(times))?;
            return Ok(match left {
                Value::Text(text) => Value::text(text.repeat(times)),
                _ => {
                    let items = left.items()?;
                    Value::sequence((0..length * times).map(|index| items[index % length].clone()))
                }
            });
        }
        within_item_limit(extent(left)? + extent(right)?)?;
        Ok(match (left, right) {
            (Value::Text(left), Value::Text(right)) => Value::text(format!("{left}{right}")),
            _ => Value::sequence(left.items()?.iter().chain(right.items()?.iter()).cloned()),
        })
    }
}

/// How much of the limit on items a sequence or a text takes.
fn extent(value: &Value) -> Eval<usize> {
    if let Value::Sequence(items) = value { Ok(Extent::of(items)) } else { value.length() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    pub const ALL: [Comparison; 7] = {
        use Comparison::*;
        [Equal, NotEqual, Less, AtMost, Greater, AtLeast, In]
    };

    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "in", "not in"][self as usize]
    }

    pub fn is_membership(self) -> bool {
        matches!(self, Comparison::In | Comparison::NotIn)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::NotEqual)
    }

    #[inline(always)]
    pub fn accepts(self, order: Ordering) -> bool {
        // For each comparison, a bit for each of less, equal and greater.
        const ACCEPTED: [u8; 8] = [0b010, 0b101, 0b001, 0b011, 0b100, 0b110, 0b010, 0b101];
        ACCEPTED[self as usize] >> (order as i8 + 1) & 1 == 1
    }

    /// Either operand may be loose, but not `Value::Subject`.
    #[inline(always)]
    pub fn apply(self, left: &Value, right: &Value) -> Eval<Truth> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => Ok(self.accepts(left.cmp(right)).into()),
            _ => self.on_any(left, right),
        }
    }

    fn on_any(self, left: &Value, right: &Value) -> Eval<Truth> {
        Ok(match self {
            Comparison::In => contains(right, known(left)?)?,
            Comparison::NotIn => !contains(right, known(left)?)?,
            _ if matches!((left, right), (Value::Game(_), _) | (_, Value::Game(_))) => {
                self.on_games(&left.game()?, &right.game()?)?.into()
            }
            Comparison::Equal => equal(left, right)?,
            Comparison::NotEqual => !equal(left, right)?,
            _ => self.in_each_of(possible_orders(known(left)?, known(right)?)),
        })
    }

    /// It is unknown unless all the orders give one answer.
    fn in_each_of(self, possible: Orders) -> Truth {
        let orders = ORDERS.into_iter().zip(possible).filter(|(_, is_possible)| *is_possible);
        orders.map(|(order, _)| self.accepts(order)).all_equal_value().ok().into()
    }

    fn on_games(self, left: &Game, right: &Game) -> Eval<bool> {
        Ok(match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            _ => left.compare(right)?.is_some_and(|order| self.accepts(order)),
        })
    }
}

const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

/// Whether each of the `ORDERS` is possible.
type Orders = [bool; 3];

/// Of settled values. There is more than one only where enclosures overlap.
fn possible_orders(left: &Value, right: &Value) -> Orders {
    let only = |order: Ordering| [order.is_lt(), order.is_eq(), order.is_gt()];
    match (left, right) {
        (Value::Sequence(left), Value::Sequence(right)) => {
            let pairs = left.iter().zip(right.iter()).map(|(a, b)| possible_orders(a, b));
            let mut so_far = only(Ordering::Equal);
            for [less, equal, greater] in pairs.chain([only(left.len().cmp(&right.len()))]) {
                so_far = [so_far[0] || less, equal, so_far[2] || greater];
                if !equal {
                    break;
                }
            }
            so_far
        }
        (Value::Real(_), _) | (_, Value::Real(_)) => match (left.real(), right.real()) {
            (Ok(left), Ok(right)) => ORDERS.map(|order| left.may_be(order, &right)),
            _ => [true; 3],
        },
        _ => only(left.order(right)),
    }
}

/// `==` of settled values.
#[inline(always)]
fn same(left: &Value, right: &Value) -> Truth {
    match (left, right) {
        (Value::Number(Number::Small(left)), Value::Number(Number::Small(right))) => {
            (left == right).into()
        }
        (Value::Sequence(left), Value::Sequence(right)) if left.len() != right.len() => {
            Truth::False
        }
        (Value::Sequence(left), Value::Sequence(right)) => same_items(left, right),
        (Value::Real(_), _) | (_, Value::Real(_)) => {
            Comparison::Equal.in_each_of(possible_orders(left, right))
        }
        _ => left.equals(right).into(),
    }
}

fn same_items(left: &[Value], right: &[Value]) -> Truth {
    !some(left.iter().zip(right).map(|(a, b)| !same(a, b)))
}

/// Kleene's `or`.
#[inline(always)]
fn some(tests: impl Iterator<Item = Truth>) -> Truth {
    let mut answer = Truth::False;
    for test in tests {
        match test {
            Truth::False => {}
            Truth::True => return test,
            open => answer = open,
        }
    }
    answer
}

/// The value, unless it is unknown or differs within a family.
#[inline]
pub fn known(value: &Value) -> Eval<&Value> {
    match value {
        Value::Truth(truth) => truth.known().map(|_| value),
        Value::Guarded(items) => Err(NoValue::need_whole(first_guard(items))),
        _ => Ok(value),
    }
}

pub fn first_guard(items: &Guarded) -> super::Atom {
    items.iter().find_map(|(_, guard)| *guard).unwrap_or_default()
}

#[inline]
fn equal(left: &Value, right: &Value) -> Eval<Truth> {
    Ok(match (left, right) {
        (Value::Truth(Truth::Unknown), _) | (_, Value::Truth(Truth::Unknown)) => Truth::Unknown,
        (Value::Truth(open @ Truth::Depends(_)), _)
        | (_, Value::Truth(open @ Truth::Depends(_))) => *open,
        (Value::Guarded(items), other) | (other, Value::Guarded(items)) => {
            may_equal(items, &known(other)?.items()?)
        }
        _ => same(left, right),
    })
}

/// False if no choice of the guarded items gives `wanted`.
pub fn may_equal(items: &Guarded, wanted: &[Value]) -> Truth {
    let may_match = |item: &Value, other: &Value| same(item, other) != Truth::False;
    let mut unmatched = wanted.iter();
    let sure_fit = items
        .iter()
        .all(|(item, guard)| guard.is_some() || unmatched.any(|other| may_match(item, other)));
    let mut offered = items.iter();
    if sure_fit && wanted.iter().all(|other| offered.any(|(item, _)| may_match(item, other))) {
        Truth::Depends(first_guard(items))
    } else {
        Truth::False
    }
}

fn contains(collection: &Value, wanted: &Value) -> Eval<Truth> {
    Ok(match (collection, wanted) {
        (Value::Text(text), Value::Text(part)) => text.contains(part.as_str()).into(),
        (Value::Guarded(items), _) => {
            // A sure match comes first, then a match in doubt, and then a sure `unknown`.
            let rank = |(item, guard): &(Value, Option<_>)| match (same(item, wanted), *guard) {
                (Truth::False, _) => None,
                (found, guard) => Some((found == Truth::Unknown && guard.is_none(), guard)),
            };
            match items.iter().filter_map(rank).min() {
                None => Truth::False,
                Some((true, _)) => Truth::Unknown,
                Some((false, guard)) => guard.map_or(Truth::True, Truth::Depends),
            }
        }
        _ => some(collection.items()?.iter().map(|item| same(item, wanted))),
    })
}

#[inline]
pub fn index(collection: &Value, index: i64) -> Eval<Value> {
    let items = match collection {
        Value::Guarded(items) => return guarded_index(items, index),
        Value::Text(text) => return letter(text, index),
        _ => collection.items()?,
    };
    let place = if index < 0 { index + items.len() as i64 } else { index };
    let item = usize::try_from(place).ok().and_then(|place| items.get(place));
    item.cloned().ok_or_else(|| no_item(index, items.len()))
}

#[cold]
fn no_item(index: i64, length: usize) -> NoValue {
    format!("there is no item {index} in a sequence of {length}").into()
}

fn letter(text: &str, index: i64) -> Eval<Value> {
    let letter = match index {
        0.. => text.chars().nth(index as usize),
        _ => text.chars().nth_back(!index as usize),
    };
    letter.map(Value::letter).ok_or_else(|| no_item(index, text.chars().count()))
}

/// Needs only the items from the nearer end up to the one asked for.
fn guarded_index(items: &Guarded, index: i64) -> Eval<Value> {
    let passed = (if index < 0 { !index } else { index } as usize).min(items.len() - 1);
    let (reached, place) = match index {
        0.. => (&items[..=passed], passed),
        _ => (&items[items.len() - 1 - passed..], 0),
    };
    let mut guards = reached.iter().filter_map(|(_, guard)| *guard);
    // An index past the end reaches every item, and so some guard.
    let nearest = if index < 0 { guards.next_back() } else { guards.next() };
    nearest.map_or_else(|| Ok(reached[place].0.clone()), |atom| Err(NoValue::need(atom)))
}

pub fn slice(collection: &Value, bounds: [Option<i64>; 3]) -> Eval<Value> {
    if let Value::Text(text) = collection {
        if text.is_ascii() && bounds[2].is_none() {
            let mut places = sliced_places(text.len(), bounds)?;
            let length = places.len();
            let start = places.next().unwrap_or(0);
            return Ok(Value::text(&text[start..start + length]));
        }
        let letters: SmallVec<[char; 64]> = text.chars().collect();
        let kept = sliced_places(letters.len(), bounds)?.map(|place| letters[place]);
        return Ok(Value::text(kept.collect::<String>()));
    }
    let items = collection.items()?;
    Ok(Value::sequence(sliced_places(items.len(), bounds)?.map(|place| items[place].clone())))
}

/// Converts those bounds of a slice that are given, in order.
pub fn each_bound<T, U, E>(
    bounds: &[Option<T>; 3],
    mut convert: impl FnMut(&T) -> Result<U, E>,
) -> Result<[Option<U>; 3], E> {
    let mut bound = |place: usize| bounds[place].as_ref().map(&mut convert).transpose();
    Ok([bound(0)?, bound(1)?, bound(2)?])
}

/// The places that a slice keeps of a sequence so long.
pub fn sliced_places(
    length: usize,
    [start, stop, step]: [Option<i64>; 3],
) -> Eval<impl ExactSizeIterator<Item = usize>> {
    let (length, step) = (length as i64, step.unwrap_or(1));
    if step == 0 {
        return Err("the step of a slice cannot be 0".into());
    }
    let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let place = |index: i64| (if index < 0 { index + length } else { index }).clamp(least, most);
    let (first, last) = if step > 0 { (least, most) } else { (most, least) };
    let (start, stop) = (start.map_or(first, place), stop.map_or(last, place));
    Ok((0..steps(start, stop, step) as usize)
        .map(move |count| (start + count as i64 * step) as usize))
}

/// How many items Python's `range` has, for a step that is not 0.
fn steps(start: i64, stop: i64, step: i64) -> u64 {
    match (start < stop) == (step > 0) {
        true if step == 1 => start.abs_diff(stop),
        true => start.abs_diff(stop).div_ceil(step.unsigned_abs()),
        false => 0,
    }
}
