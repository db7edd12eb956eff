//! What an evaluator keeps for its hooks. It is only storage, and no result depends on it.

use gainsay_math::exact::{Enclosure, Unreduced};
use rustc_hash::FxHashMap;

use crate::program::Program;
use crate::{Span, Value};

/// For each table of each evaluator. What comes after it is full is computed every time.
const MOST_BYTES: usize = 16 << 20;
/// About what an entry takes in a hash table, its digits aside.
const ENTRY_BYTES: usize = 200;
/// From this length on, reducing a fraction costs far more than finding it.
const LONG_BITS: usize = 1_024;

/// A part that reads more variables is not remembered.
pub const MOST_VARIABLES: usize = 3;

/// The id of a remembered node, and the values of its variables.
pub type Key = (usize, [i64; MOST_VARIABLES]);

pub struct Table<T> {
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
pub type Caches<N> = Vec<(u64, Option<N>)>;

pub struct Memory {
    pub values: Table<Value>,
    pub enclosures: Table<Enclosure>,
    pub cached_enclosures: Caches<Enclosure>,
    pub cached_unreduced: Caches<Unreduced>,
    pub splits_plainly: bool,
    pub long_fractions: Vec<Span>,
}

impl Memory {
    pub fn new(program: &Program) -> Memory {
        Memory {
            values: Table::new(),
            enclosures: Table::new(),
            cached_enclosures: vec![(0, None); program.caches],
            cached_unreduced: vec![(0, None); program.caches],
            splits_plainly: false,
            long_fractions: Vec::new(),
        }
    }

    pub fn note_if_long(&mut self, value: &Value, span: Span) {
        if matches!(value, Value::Number(number) if number.stored_bits() > LONG_BITS)
            && !self.long_fractions.contains(&span)
        {
            self.long_fractions.push(span);
        }
    }
}
