//! What the fast forms keep between evaluations.

use std::collections::BTreeSet;

use gainsay_math::exact::{Enclosure, Number, Unreduced};
use rustc_hash::FxHashMap;

use crate::program::{Node, Program};
use crate::{Eval, Evaluator, Span, Value};

/// For each table of each evaluator. What comes after it is full is computed every time.
const MOST_BYTES: usize = 16 << 20;
/// About what an entry takes in a hash table, its digits aside.
const ENTRY_BYTES: usize = 200;
/// From this length on, reducing a fraction costs far more than finding it.
const LONG_BITS: usize = 1_024;

/// A costly part that reads a few variables and nothing of the object, such as `0.999**k`.
pub struct Remembered {
    pub id: usize,
    pub slots: Vec<usize>,
    pub body: Node,
}

impl Remembered {
    pub const MOST_VARIABLES: usize = 3;
}

/// A remembered part, and the values of its variables.
type Key = (usize, [i64; Remembered::MOST_VARIABLES]);

pub(super) struct Table<T> {
    entries: FxHashMap<Key, T>,
    bytes: usize,
}

impl<T: Clone> Table<T> {
    fn new() -> Table<T> {
        Table { entries: FxHashMap::default(), bytes: 0 }
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<T> {
        self.entries.get(key).cloned()
    }

    pub fn offer(&mut self, key: Key, value: &T, bits: usize) {
        let bytes = self.bytes + ENTRY_BYTES + bits / 8;
        if bytes <= MOST_BYTES {
            self.entries.insert(key, value.clone());
            self.bytes = bytes;
        }
    }
}

/// For each cache of the program, a stamp and the stand-in for its value, if it has one.
pub(super) type Caches<N> = Vec<(u64, Option<N>)>;

pub struct Memory {
    values: Table<Value>,
    pub(super) enclosures: Table<Enclosure>,
    pub(super) cached_enclosures: Caches<Enclosure>,
    pub(super) cached_unreduced: Caches<Unreduced>,
    pub(super) splits_plainly: bool,
    long_fractions: BTreeSet<Span>,
}

impl Memory {
    pub fn new(program: &Program) -> Memory {
        Memory {
            values: Table::new(),
            enclosures: Table::new(),
            cached_enclosures: vec![(0, None); program.caches],
            cached_unreduced: vec![(0, None); program.caches],
            splits_plainly: false,
            long_fractions: BTreeSet::new(),
        }
    }

    pub(super) fn note_if_long(&mut self, value: &Value, span: Span) {
        if matches!(value, Value::Number(number) if number.stored_bits() > LONG_BITS) {
            self.long_fractions.insert(span);
        }
    }
}

impl<W: ?Sized> Evaluator<W> {
    /// The words that have had to give a long fraction in lowest terms.
    pub fn long_fractions(&self) -> impl Iterator<Item = Span> {
        self.memory.long_fractions.iter().copied()
    }
}

impl Evaluator {
    /// `None` unless the variables are small whole numbers.
    #[inline]
    pub(super) fn key(&self, part: &Remembered) -> Option<Key> {
        let mut values = [0; Remembered::MOST_VARIABLES];
        for (value, &slot) in values.iter_mut().zip(&part.slots) {
            let Value::Number(Number::Small(whole)) = self.slots[slot] else { return None };
            *value = whole;
        }
        Some((part.id, values))
    }

    #[inline(never)]
    pub(super) fn remembered(&mut self, part: &Remembered) -> Eval<Value> {
        let Some(key) = self.key(part) else { return self.loose(&part.body) };
        if let Some(value) = self.memory.values.get(&key) {
            return Ok(value);
        }
        let value = self.loose(&part.body)?;
        match &value {
            Value::Number(number) => self.memory.values.offer(key, &value, number.stored_bits()),
            Value::Truth(_) => self.memory.values.offer(key, &value, 0),
            _ => {}
        }
        Ok(value)
    }
}
