//! A position as one word: its cells side by side, or else its place in a shared list of bytes.
//!
//! A position may have several keys, since a move by masks keeps the packing that it starts from.
//! `Keys::of` always gives the same one.

use std::sync::{Arc, Mutex};

use gainsay_domain::locked;
use gainsay_language::{Eval, Value};
use gainsay_math::exact::Number;
use itertools::Itertools;

use crate::file::budget::Lease;
use crate::file::packed::{PackedSet, pack, pack_class, pack_row, unpack};
use crate::file::unfolded::Layout;

/// From the top: two flags, three bits for the kind, six for the widths of a cell and a row,
/// and the cells under a leading 1. The first cell is the lowest. No key is 0.
pub type Key = u64;

/// Marks each part of an option but its last.
pub const MORE: Key = 1 << 63;
/// Marks a position in which Right is to move.
pub const RIGHT_TO_MOVE: Key = 1 << 62;
/// Marks a result after which the same player moves. There `MORE` marks all of a move but its last.
pub const AGAIN: Key = RIGHT_TO_MOVE;
/// Stands for an option that leaves nothing. It has no moves, and is no position.
pub const NOTHING: Key = LISTED | BODY;

pub const CELL_BITS: u32 = 52;
const WIDTH_SHIFT: u32 = CELL_BITS + 1;
const KIND_SHIFT: u32 = WIDTH_SHIFT + 6;
const BODY: Key = (1 << WIDTH_SHIFT) - 1;
const LISTED: Key = 7 << KIND_SHIFT;

/// Up to this, the six bits are the width of a cell. The rest of their values are for boards.
const WIDEST: u32 = 31;
const WIDEST_ON_A_BOARD: u32 = 2;
const LONGEST_ROW: u32 = 16;

const MOST_CELLS: usize = 128;
const SHARDS: usize = 8;
/// What a listed position takes beside its own bytes.
const BYTES_OF_A_LISTING: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number = 1,
    Row,
    /// One with a negative number.
    SignedRow,
    SignedNumber,
    Text,
    /// An ascending row of small numbers, with a cell for each number up to its last that says
    /// whether it is there. Its last number serves as the leading 1.
    Subset,
}

/// How cells are packed: each as a *digit* of `width` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    pub kind: Kind,
    pub width: u32,
    pub cells: u32,
    /// In a *board*, which is a list of rows or texts of one length, that length.
    pub row: Option<u32>,
}

impl Packing {
    /// `None` for a listed position.
    pub fn of(key: Key) -> Option<Packing> {
        use Kind::*;
        let kinds = [Number, Row, SignedRow, SignedNumber, Text, Subset];
        let kind = *kinds.get((key >> KIND_SHIFT) as usize - 1)?;
        let widths = (key >> WIDTH_SHIFT) as u32 & 63;
        let (width, row) = match widths.checked_sub(WIDEST + 1) {
            Some(both) => (both % WIDEST_ON_A_BOARD + 1, Some(both / WIDEST_ON_A_BOARD + 1)),
            None => (widths, None),
        };
        let bits = Key::BITS - (key & BODY).leading_zeros();
        let cells = if kind == Subset { bits } else { (bits - 1) / width };
        Some(Packing { kind, width, cells, row })
    }

    /// A number that is the same for two packed keys if their packings are.
    #[inline(always)]
    pub fn mark(key: Key) -> Key {
        key & !BODY | Key::from((key & BODY).leading_zeros())
    }

    /// The key whose digits are all 0, if the cells fit one.
    pub fn blank(self) -> Option<Key> {
        let bits = self.cells.checked_mul(self.width).filter(|&bits| bits <= CELL_BITS)?;
        let widths = match (self.width, self.row) {
            (..=WIDEST, None) => self.width,
            (..=WIDEST_ON_A_BOARD, Some(row @ 1..=LONGEST_ROW)) => {
                WIDEST + (row - 1) * WIDEST_ON_A_BOARD + self.width
            }
            _ => return None,
        };
        let leading_one = Key::from(self.kind != Kind::Subset) << bits;
        Some((self.kind as Key) << KIND_SHIFT | Key::from(widths) << WIDTH_SHIFT | leading_one)
    }

    pub fn is_signed(self) -> bool {
        matches!(self.kind, Kind::SignedRow | Kind::SignedNumber)
    }

    /// The bits of one cell.
    pub fn field(self, cell: usize) -> Key {
        ((1 << self.width) - 1) << (cell as u32 * self.width)
    }

    pub fn digit_at(self, key: Key, cell: usize) -> u64 {
        (key & self.field(cell)) >> (cell as u32 * self.width)
    }

    /// The digit of the number 0.
    fn zero(self) -> i64 {
        i64::from(self.is_signed()) << (self.width - 1)
    }
}

pub fn is_listed(key: Key) -> bool {
    key & LISTED == LISTED
}

#[derive(Default)]
pub struct Shard {
    positions: PackedSet,
    bytes: usize,
    lease: Lease,
}

/// The positions that do not pack into a word.
pub type Listed = [Mutex<Shard>; SHARDS];

pub struct Keys {
    /// In order. The digit of a letter is its place here.
    letters: Vec<char>,
    /// Those of the first code points, and a digit that is too wide for any other.
    digits: [u64; 128],
    listed: Arc<Listed>,
    scratch: Vec<u8>,
}

impl Keys {
    pub fn new(letters: &[char], listed: Arc<Listed>) -> Keys {
        let digits = std::array::from_fn(|code| place_of(letters, code as i64));
        Keys { letters: letters.into(), digits, listed, scratch: Vec::new() }
    }

    /// What each digit stands for, in order.
    pub fn alphabet(&self, packing: Packing) -> impl ExactSizeIterator<Item = i64> {
        let count =
            if packing.kind == Kind::Text { self.letters.len() } else { 1 << packing.width };
        (0..count).map(move |digit| self.cell(packing, digit as u64))
    }

    fn cell(&self, packing: Packing, digit: u64) -> i64 {
        match packing.kind {
            Kind::Text => self.letters[digit as usize] as i64,
            _ => digit as i64 - packing.zero(),
        }
    }

    #[inline]
    pub fn digit(&self, packing: Packing, cell: i64) -> Option<u64> {
        let digit = match (packing.kind, self.digits.get(cell as usize)) {
            (Kind::Text, Some(&digit)) => digit,
            (Kind::Text, None) => place_of(&self.letters, cell),
            _ => cell.wrapping_add(packing.zero()) as u64,
        };
        (digit >> packing.width == 0).then_some(digit)
    }

    #[inline]
    fn packed(&self, layout: Layout, row: Option<u32>, cells: &[i64]) -> Option<Key> {
        let (kind, bits) = if let Layout::Text(_) = layout {
            (Kind::Text, self.letters.len().next_power_of_two().ilog2())
        } else {
            let is_signed = cells.iter().any(|&cell| cell < 0);
            let all = cells.iter().fold(0, |all, cell| all | cell ^ cell >> 63);
            let bits = i64::BITS - all.leading_zeros() + u32::from(is_signed);
            match (layout, is_signed) {
                (Layout::Number, false) => (Kind::Number, WIDEST),
                (Layout::Number, true) => (Kind::SignedNumber, WIDEST),
                (_, false) => (Kind::Row, bits),
                (_, true) => (Kind::SignedRow, bits),
            }
        };
        let packing =
            Packing { kind, width: bits.max(1), cells: cells.len().try_into().ok()?, row };
        let blank = packing.blank()?;
        let add = |body: Key, &cell| Some(body << packing.width | self.digit(packing, cell)?);
        Some(blank | cells.iter().try_rfold(0, add)?)
    }

    pub fn subset(layout: Layout, cells: &[i64]) -> Option<Key> {
        let fits = matches!(layout, Layout::Numbers(_))
            && cells.is_sorted_by(|a, b| a < b)
            && cells.iter().all(|cell| (0..CELL_BITS.into()).contains(cell));
        let blank = Packing { kind: Kind::Subset, width: 1, cells: 0, row: None }
            .blank()
            .filter(|_| fits)?;
        Some(cells.iter().fold(blank, |key, cell| key | 1 << cell))
    }

    #[inline]
    pub fn of_cells(&mut self, layout: Layout, cells: &[i64]) -> Eval<Key> {
        if let Some(key) = self.packed(layout, None, cells) {
            return Ok(key);
        }
        self.scratch.clear();
        match layout {
            Layout::Numbers(_) => pack_row(cells, &mut self.scratch),
            _ => pack(&layout.position(cells.iter().copied()), &mut self.scratch)?,
        }
        self.list()
    }

    pub fn of(&mut self, position: &Value) -> Eval<Key> {
        let packed = match short_layout(position) {
            Some((layout, cells)) => self.packed(layout, None, &cells),
            None => self.board(position),
        };
        if let Some(key) = packed {
            return Ok(key);
        }
        self.scratch.clear();
        pack_class(position, &mut self.scratch)?;
        self.list()
    }

    fn board(&self, position: &Value) -> Option<Key> {
        let Value::Sequence(rows) = position else { return None };
        // Most lists of cells are turned away here, before anything is allocated.
        let is_wide = |cell: &Value| matches!(cell, Value::Number(Number::Small(it)) if it >> WIDEST_ON_A_BOARD > 0);
        if rows.iter().any(|row| matches!(row, Value::Sequence(row) if row.iter().any(is_wide))) {
            return None;
        }
        let (layouts, rows): (Vec<_>, Vec<_>) =
            rows.iter().map(short_layout).collect::<Option<_>>()?;
        let layout =
            layouts.into_iter().all_equal_value().ok().filter(|&it| it != Layout::Number)?;
        self.packed(layout, Some(layout.cells().try_into().ok()?), &rows.concat())
    }

    /// The key of the bytes in `scratch`.
    fn list(&self) -> Eval<Key> {
        let hash = PackedSet::hash(&self.scratch);
        let number = (hash >> 32) as usize % SHARDS;
        let Shard { positions, bytes, lease } = &mut *locked(&self.listed[number]);
        let place = positions.insert(&self.scratch, hash, || {
            // A block has an eighth to spare, and one of the shards may be copied as it grows.
            let wanted = *bytes + BYTES_OF_A_LISTING + self.scratch.len() * 3 / 2;
            lease.set(wanted).map(|()| *bytes = wanted)
        })?;
        Ok(LISTED | (place * SHARDS + number) as Key)
    }

    /// Fills `cells`, if the position has a `short_layout`.
    pub fn unpack(&self, key: Key, cells: &mut Vec<i64>) -> Option<Layout> {
        let Some(packing) = Packing::of(key) else {
            let layout;
            (layout, *cells) = short_layout(&self.position(key))?;
            return Some(layout);
        };
        Some(self.cells(packing, key, cells)).filter(|_| packing.row.is_none())
    }

    /// The rows of a board follow one another.
    fn cells(&self, packing: Packing, key: Key, cells: &mut Vec<i64>) -> Layout {
        let digits = (0..packing.cells as usize).map(|cell| packing.digit_at(key, cell));
        cells.clear();
        match packing.kind {
            Kind::Subset => cells.extend((0..).zip(digits).filter(|it| it.1 == 1).map(|it| it.0)),
            _ => cells.extend(digits.map(|digit| self.cell(packing, digit))),
        }
        match packing.kind {
            Kind::Number | Kind::SignedNumber => Layout::Number,
            Kind::Text => Layout::Text(cells.len()),
            _ => Layout::Numbers(cells.len()),
        }
    }

    pub fn position(&self, key: Key) -> Value {
        let Some(packing) = Packing::of(key) else {
            let place = (key & BODY) as usize;
            return unpack(&locked(&self.listed[place % SHARDS]).positions[place / SHARDS]);
        };
        let mut cells = Vec::new();
        let layout = self.cells(packing, key, &mut cells);
        let flat = |cells: &[i64]| layout.position(cells.iter().copied());
        match packing.row {
            Some(row) => Value::sequence(cells.chunks(row as usize).map(flat)),
            None => flat(&cells),
        }
    }
}

/// A longer position is seldom one of many with its length, so no kernel would pay.
pub fn short_layout(position: &Value) -> Option<(Layout, Vec<i64>)> {
    let is_long = match position {
        Value::Text(text) => text.chars().nth(MOST_CELLS).is_some(),
        Value::Sequence(items) => items.len() > MOST_CELLS,
        _ => false,
    };
    if is_long { None } else { Layout::of(position) }
}

fn place_of(letters: &[char], code: i64) -> u64 {
    letters.binary_search_by_key(&code, |&letter| letter as i64).map_or(u64::MAX, |at| at as u64)
}
