//! One small whole number for each object of a batch. A column of 0s and 1s is also a set of
//! objects, or *mask*.

use std::rc::Rc;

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
    pub const NONE: Column = Column::Same(0);
    pub const ALL: Column = Column::Same(1);

    #[inline]
    pub fn same(value: i64) -> Option<Column> {
        i32::try_from(value).ok().filter(|&value| value != MISSING).map(Column::Same)
    }

    /// Every item must be within `bound` of zero.
    pub fn new(items: Cells, bound: i32) -> Column {
        #[cfg(test)]
        assert!(items.iter().all(|item| item.abs() <= bound));
        Column::Each { items: items.into(), bound }
    }

    #[inline]
    pub fn at(&self, place: usize) -> i32 {
        match self {
            Column::Same(value) => *value,
            Column::Each { items, .. } => items[place],
        }
    }

    /// Its items, spelled out even if they are all the same.
    pub fn cells(&self, width: usize) -> Rc<Cells> {
        match self {
            Column::Same(value) => Rc::new(std::iter::repeat_n(*value, width).collect()),
            Column::Each { items, .. } => items.clone(),
        }
    }

    /// Whether the two are known to be equal, without a look at their items.
    pub(crate) fn is(&self, other: &Column) -> bool {
        match (self, other) {
            (Column::Same(a), Column::Same(b)) => a == b,
            (Column::Each { items: a, .. }, Column::Each { items: b, .. }) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Looks up each item in a table, which must not be empty. A place that it lacks is its last.
    pub fn through(&self, table: &[i32]) -> Column {
        if table.iter().all(|&entry| entry == table[0]) {
            return Column::Same(table[0]);
        }
        let bound = table.iter().fold(0, |bound, entry| entry.abs().max(bound));
        let last = table.len() - 1;
        self.zip(&Column::NONE, bound, move |place, _| table[(place as usize).min(last)])
    }

    #[inline]
    pub fn bound(&self) -> i32 {
        match self {
            Column::Same(value) => value.abs(),
            Column::Each { bound, .. } => *bound,
        }
    }

    /// Every result must be within `bound` of zero.
    pub fn zip(&self, other: &Column, bound: i32, combine: impl Fn(i32, i32) -> i32) -> Column {
        let items = match (self, other) {
            (&Column::Same(a), &Column::Same(b)) => return Column::Same(combine(a, b)),
            (&Column::Same(a), Column::Each { items, .. }) => items.map(move |b| combine(a, b)),
            (Column::Each { items, .. }, &Column::Same(b)) => items.map(move |a| combine(a, b)),
            (Column::Each { items, .. }, Column::Each { items: others, .. }) => {
                items.zip(others, combine)
            }
        };
        Column::new(items, bound)
    }

    pub fn plus(&self, other: &Column) -> Option<Column> {
        match (self, other) {
            (Column::Same(0), column) | (column, Column::Same(0)) => Some(column.clone()),
            _ => Some(self.zip(other, self.bound().checked_add(other.bound())?, |a, b| a + b)),
        }
    }

    pub fn minus(&self, other: &Column) -> Option<Column> {
        Some(self.zip(other, self.bound().checked_add(other.bound())?, |a, b| a - b))
    }

    pub fn times(&self, other: &Column) -> Option<Column> {
        match (self, other) {
            (Column::Same(1), column) | (column, Column::Same(1)) => Some(column.clone()),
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
        self.zip(&Column::NONE, self.bound(), |a, _| a.abs())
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
        let one = |a: i32, b: i32| {
            function(a.into(), b.into()).and_then(|c| c.try_into().ok()).unwrap_or(MISSING)
        };
        let (results, bound) = match (self, other) {
            (Column::Each { items, bound }, &Column::Same(b)) => {
                by_table(items, *bound, |a| one(a, b))
            }
            (&Column::Same(a), Column::Each { items, bound }) => {
                by_table(items, *bound, |b| one(a, b))
            }
            (Column::Each { items, .. }, Column::Each { items: others, .. }) => {
                with_bound(items.zip(others, one))
            }
            (&Column::Same(a), &Column::Same(b)) => match one(a, b) {
                MISSING => return (Column::NONE, Column::ALL),
                value => return (Column::Same(value), Column::NONE),
            },
        };
        if results.iter().fold(true, |all, &result| all & (result != MISSING)) {
            return (Column::new(results, bound), Column::NONE);
        }
        let missing = Column::new(results.map(|result| (result == MISSING).into()), 1);
        (
            Column::new(results.map(|result| if result == MISSING { 0 } else { result }), bound),
            missing,
        )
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
        self.zip(&Column::NONE, self.bound(), move |a, _| a >> bits)
    }

    pub fn low_bits(&self, bits: u32) -> Column {
        let most = (1 << bits) - 1;
        self.zip(&Column::Same(most), most, |a, b| a & b)
    }

    pub fn and(&self, other: &Column) -> Column {
        match (self, other) {
            (Column::Same(0), _) | (_, Column::Same(0)) => Column::NONE,
            (Column::Same(_), mask) | (mask, Column::Same(_)) => mask.clone(),
            _ => self.zip(other, 1, |a, b| a & b),
        }
    }

    pub fn or(&self, other: &Column) -> Column {
        match (self, other) {
            (Column::Same(0), mask) | (mask, Column::Same(0)) => mask.clone(),
            (Column::Same(_), _) | (_, Column::Same(_)) => Column::ALL,
            _ => self.zip(other, 1, |a, b| a | b),
        }
    }

    pub fn without(&self, other: &Column) -> Column {
        match (self, other) {
            (mask, Column::Same(0)) => mask.clone(),
            (Column::Same(0), _) | (_, Column::Same(_)) => Column::NONE,
            _ => self.zip(other, 1, |a, b| a & !b),
        }
    }

    #[inline]
    pub fn not(&self) -> Column {
        Column::ALL.without(self)
    }

    /// `then` in the places of this mask, and `otherwise` in the rest.
    pub fn choose(&self, then: &Column, otherwise: &Column) -> Column {
        let bound = then.bound().max(otherwise.bound());
        match (self, then, otherwise) {
            (Column::Same(truth), ..) => if *truth == 1 { then } else { otherwise }.clone(),
            _ if then.is(otherwise) => then.clone(),
            (_, &Column::Same(a), _) => {
                self.zip(otherwise, bound, move |m, b| -m & a | (m - 1) & b)
            }
            (_, _, &Column::Same(b)) => self.zip(then, bound, move |m, a| -m & a | (m - 1) & b),
            (Column::Each { items, .. }, ..) => {
                let width = items.len();
                Column::new(items.choose(&then.cells(width), &otherwise.cells(width)), bound)
            }
        }
    }

    /// Whether it is known to have every object, without a look at them.
    #[inline]
    pub fn is_all(&self) -> bool {
        matches!(self, Column::Same(1))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Column::Same(value) => *value == 0,
            Column::Each { items, .. } => cells::is_zero(items),
        }
    }

    /// How many places are in this mask, in a batch of `width` objects.
    pub fn count(&self, width: usize) -> usize {
        match self {
            Column::Same(value) => *value as usize * width,
            Column::Each { items, .. } => items.iter().sum::<i32>() as usize,
        }
    }

    pub fn places(&self, width: usize) -> Vec<usize> {
        match self {
            Column::Same(_) => (0..self.count(width)).collect(),
            Column::Each { items, .. } => cells::places(items),
        }
    }

    pub fn first_place(&self) -> Option<usize> {
        match self {
            Column::Same(value) => (*value != 0).then_some(0),
            Column::Each { items, .. } => items.iter().position(|&item| item != 0),
        }
    }
}

/// The function of each item, through a table where the items have few values to choose from.
fn by_table(items: &Cells, bound: i32, function: impl Fn(i32) -> i32) -> (Cells, i32) {
    if bound as usize > items.len() / 2 {
        return with_bound(items.map(function));
    }
    let (table, widest) = with_bound((-bound..=bound).map(function).collect());
    let table = &table[..];
    (items.map(move |item| table[(item + bound) as usize]), widest)
}

fn with_bound(results: Cells) -> (Cells, i32) {
    // `MISSING` stays negative, and so does not count.
    let bound = results.iter().fold(0, |bound, result| result.wrapping_abs().max(bound));
    (results, bound)
}
