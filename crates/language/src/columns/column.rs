//! One small whole number for each object of a batch. A column of 0s and 1s is also a set of
//! objects, or *mask*.

use std::rc::Rc;

use self::Column::{Each, Same};
use super::cells::{self, Cells};

/// Marks a place where a partial function has no value. No column holds it, since it is past every
/// bound.
const MISSING: i32 = i32::MIN;

#[derive(Clone)]
pub enum Column {
    Same(i32),
    /// No item is further from zero than `bound`. So one test for the whole column rules out
    /// overflow.
    Each {
        items: Rc<Cells>,
        bound: i32,
    },
}

impl Column {
    pub const NONE: Column = Same(0);
    pub const ALL: Column = Same(1);

    #[inline]
    pub fn same(value: i64) -> Option<Column> {
        i32::try_from(value).ok().filter(|&value| value != MISSING).map(Same)
    }

    /// Every item must be within `bound` of zero.
    pub fn new(items: Cells, bound: i32) -> Column {
        #[cfg(test)]
        assert!(items.iter().all(|item| item.abs() <= bound));
        Each { items: items.into(), bound }
    }

    #[inline]
    pub fn at(&self, place: usize) -> i32 {
        match self {
            Same(value) => *value,
            Each { items, .. } => items[place],
        }
    }

    /// Its items, spelled out even if they are all the same.
    pub fn cells(&self, width: usize) -> Rc<Cells> {
        match self {
            Same(value) => Rc::new(std::iter::repeat_n(*value, width).collect()),
            Each { items, .. } => items.clone(),
        }
    }

    /// Whether the two are known to be equal, without a look at their items.
    pub(crate) fn is(&self, other: &Column) -> bool {
        match (self, other) {
            (Same(a), Same(b)) => a == b,
            (Each { items: a, .. }, Each { items: b, .. }) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Looks up each item in a table, which must not be empty. A place that it lacks is its last.
    pub fn through(&self, table: &[i32]) -> Column {
        if table.iter().all(|&entry| entry == table[0]) {
            return Same(table[0]);
        }
        let bound = table.iter().fold(0, |bound, entry| entry.abs().max(bound));
        let last = table.len() - 1;
        self.map(bound, move |place| table[(place as usize).min(last)])
    }

    #[inline]
    pub fn bound(&self) -> i32 {
        match self {
            Same(value) => value.abs(),
            Each { bound, .. } => *bound,
        }
    }

    /// Every result must be within `bound` of zero.
    fn map(&self, bound: i32, function: impl Fn(i32) -> i32) -> Column {
        match self {
            Same(value) => Same(function(*value)),
            Each { items, .. } => Column::new(items.map(function), bound),
        }
    }

    /// Every result must be within `bound` of zero.
    pub fn zip(&self, other: &Column, bound: i32, combine: impl Fn(i32, i32) -> i32) -> Column {
        match (self, other) {
            (&Same(a), _) => other.map(bound, move |b| combine(a, b)),
            (_, &Same(b)) => self.map(bound, move |a| combine(a, b)),
            (Each { items: a, .. }, Each { items: b, .. }) => Column::new(a.zip(b, combine), bound),
        }
    }

    pub fn plus(&self, other: &Column) -> Option<Column> {
        match (self, other) {
            (Same(0), column) | (column, Same(0)) => Some(column.clone()),
            _ => Some(self.zip(other, self.bound().checked_add(other.bound())?, |a, b| a + b)),
        }
    }

    pub fn minus(&self, other: &Column) -> Option<Column> {
        Some(self.zip(other, self.bound().checked_add(other.bound())?, |a, b| a - b))
    }

    pub fn times(&self, other: &Column) -> Option<Column> {
        match (self, other) {
            (Same(1), column) | (column, Same(1)) => Some(column.clone()),
            _ => Some(self.zip(other, self.bound().checked_mul(other.bound())?, |a, b| a * b)),
        }
    }

    pub fn xor(&self, other: &Column) -> Option<Column> {
        self.bitwise(other, |a, b| a ^ b)
    }

    pub(crate) fn bitwise(
        &self,
        other: &Column,
        combine: impl Fn(i32, i32) -> i32,
    ) -> Option<Column> {
        // With negative operands the result can be the power of two itself.
        let greater = self.bound().max(other.bound()).unsigned_abs();
        let bound = i32::try_from((greater + 1).next_power_of_two()).ok()?;
        Some(self.zip(other, bound, combine))
    }

    pub fn abs(&self) -> Column {
        self.map(self.bound(), |a| a.abs())
    }

    pub fn least(&self, other: &Column) -> Column {
        self.zip(other, self.bound().max(other.bound()), i32::min)
    }

    pub fn greatest(&self, other: &Column) -> Column {
        self.zip(other, self.bound().max(other.bound()), i32::max)
    }

    /// A function too slow to vectorise, with the mask of the places where it has no value that
    /// fits.
    pub fn partial(
        &self,
        other: &Column,
        function: impl Fn(i64, i64) -> Option<i64>,
    ) -> (Column, Column) {
        let one = |(&a, &b): (&i32, &i32)| {
            function(a.into(), b.into()).and_then(|c| c.try_into().ok()).unwrap_or(MISSING)
        };
        self.partial_by(other, &|items, others| items.iter().zip(others).map(one).collect())
    }

    fn partial_by(
        &self,
        other: &Column,
        apply: &dyn Fn(&[i32], &[i32]) -> Cells,
    ) -> (Column, Column) {
        let pairwise = |a: &Column, b: &Column, width| apply(&a.cells(width), &b.cells(width));
        let (results, bound) = match (self, other) {
            // A table is quicker where the items have few values to choose from.
            (Each { items, bound }, Same(_)) | (Same(_), Each { items, bound })
                if *bound as usize <= items.len() / 2 =>
            {
                let bound = *bound;
                let values = Column::new((-bound..=bound).collect(), bound);
                let [a, b] = [self, other].map(|it| if let Same(_) = it { it } else { &values });
                let (table, widest) = with_bound(pairwise(a, b, 2 * bound as usize + 1));
                let table = &table[..];
                (items.map(move |item| table[(item + bound) as usize]), widest)
            }
            (Each { items, .. }, _) | (_, Each { items, .. }) => {
                with_bound(pairwise(self, other, items.len()))
            }
            (&Same(a), &Same(b)) => match apply(&[a], &[b])[0] {
                MISSING => return (Column::NONE, Column::ALL),
                value => return (Same(value), Column::NONE),
            },
        };
        if results.iter().fold(true, |all, &result| all & (result != MISSING)) {
            return (Column::new(results, bound), Column::NONE);
        }
        let missing = Column::new(results.map(|result| (result == MISSING).into()), 1);
        let results = results.map(|result| if result == MISSING { 0 } else { result });
        (Column::new(results, bound), missing)
    }

    pub fn equal(&self, other: &Column) -> Column {
        self.zip(other, 1, |a, b| (a == b).into())
    }

    pub fn less(&self, other: &Column) -> Column {
        self.zip(other, 1, |a, b| (a < b).into())
    }

    pub fn at_most(&self, other: &Column) -> Column {
        self.zip(other, 1, |a, b| (a <= b).into())
    }

    /// The quotient and the remainder by a power of two need no division, and so vectorise.
    pub fn shifted_down(&self, bits: u32) -> Column {
        self.map(self.bound(), move |a| a >> bits)
    }

    pub fn low_bits(&self, bits: u32) -> Column {
        let most = (1 << bits) - 1;
        self.map(most, move |a| a & most)
    }

    pub fn and(&self, other: &Column) -> Column {
        match (self, other) {
            (Same(0), _) | (_, Same(0)) => Column::NONE,
            (Same(_), mask) | (mask, Same(_)) => mask.clone(),
            (Each { items: a, .. }, Each { items: b, .. }) => {
                Column::new(a.zip(b, |a, b| a & b), 1)
            }
        }
    }

    pub fn or(&self, other: &Column) -> Column {
        match (self, other) {
            (Same(0), mask) | (mask, Same(0)) => mask.clone(),
            (Same(_), _) | (_, Same(_)) => Column::ALL,
            (Each { items: a, .. }, Each { items: b, .. }) => {
                Column::new(a.zip(b, |a, b| a | b), 1)
            }
        }
    }

    pub fn without(&self, other: &Column) -> Column {
        match (self, other) {
            (mask, Same(0)) => mask.clone(),
            (Same(0), _) | (_, Same(_)) => Column::NONE,
            (Same(_), _) => other.map(1, |b| 1 & !b),
            (Each { items: a, .. }, Each { items: b, .. }) => {
                Column::new(a.zip(b, |a, b| a & !b), 1)
            }
        }
    }

    #[inline]
    pub fn not(&self) -> Column {
        Column::ALL.without(self)
    }

    /// `then` in the places of this mask, and `otherwise` in the rest.
    pub fn choose(&self, then: &Column, otherwise: &Column) -> Column {
        let Each { items: mask, .. } = self else {
            return if self.is_all() { then } else { otherwise }.clone();
        };
        let pick = |m: i32, a: i32, b: i32| -m & a | (m - 1) & b;
        let items = match (then, otherwise) {
            _ if then.is(otherwise) => return then.clone(),
            (&Same(a), &Same(b)) => mask.map(move |m| pick(m, a, b)),
            (&Same(a), Each { items, .. }) => mask.zip(items, move |m, b| pick(m, a, b)),
            (Each { items, .. }, &Same(b)) => mask.zip(items, move |m, a| pick(m, a, b)),
            (Each { items: a, .. }, Each { items: b, .. }) => mask.choose(a, b),
        };
        Column::new(items, then.bound().max(otherwise.bound()))
    }

    /// Whether it is known to have every object, without a look at them.
    #[inline]
    pub fn is_all(&self) -> bool {
        matches!(self, Same(1))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Same(value) => *value == 0,
            Each { items, .. } => cells::is_zero(items),
        }
    }

    /// How many places are in this mask, in a batch of `width` objects.
    pub fn count(&self, width: usize) -> usize {
        match self {
            Same(value) => *value as usize * width,
            Each { items, .. } => items.iter().sum::<i32>() as usize,
        }
    }

    pub fn places(&self, width: usize) -> Vec<usize> {
        match self {
            Same(_) => (0..self.count(width)).collect(),
            Each { items, .. } => cells::places(items),
        }
    }

    pub fn first_place(&self) -> Option<usize> {
        match self {
            Same(value) => (*value != 0).then_some(0),
            Each { items, .. } => items.iter().position(|&item| item != 0),
        }
    }
}

fn with_bound(results: Cells) -> (Cells, i32) {
    // `MISSING` stays negative, and so does not count.
    let bound = results.iter().fold(0, |bound, result| result.wrapping_abs().max(bound));
    (results, bound)
}
