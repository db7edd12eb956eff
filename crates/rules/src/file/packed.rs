//! Positions as bytes, which take a tenth of the room of values and can pass between threads. Equal
//! positions have equal bytes.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use gainsay_language::{Eval, Truth, Value};
use gainsay_math::exact::Number;
use gainsay_math::graph::Graph;
use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;
use rustc_hash::FxBuildHasher;

const SMALL: u8 = 0;
const BIG: u8 = 1;
const TEXT: u8 = 2;
const SEQUENCE: u8 = 3;
const FALSE: u8 = 4;
const TRUE: u8 = 5;
const GRAPH: u8 = 6;
/// A canonical form, and after it a graph of that form.
const CLASS: u8 = 7;

/// Numbers packed positions as they come, and keeps the first of each `identity`.
#[derive(Default)]
pub struct PackedSet {
    /// Unlike many small blocks, one large one leaves no gaps, and goes back to the system when it
    /// is freed.
    bytes: Vec<u8>,
    /// Where each is in `bytes`, found by the hash of its own.
    places: IndexMap<Range<usize>, (), FxBuildHasher>,
}

impl PackedSet {
    pub fn hash(position: &[u8]) -> u64 {
        FxBuildHasher.hash_one(identity(position))
    }

    pub fn find(&self, position: &[u8], hash: u64) -> Option<usize> {
        let is_same = |place: &Range<usize>| is_same(&self.bytes[place.clone()], position);
        self.places.raw_entry_v1().index_from_hash(hash, is_same)
    }

    /// Its number. If it is new, `admit` is asked first.
    pub fn insert(
        &mut self,
        position: &[u8],
        hash: u64,
        admit: impl FnOnce() -> Eval<()>,
    ) -> Eval<usize> {
        let is_same = |place: &Range<usize>| is_same(&self.bytes[place.clone()], position);
        let vacancy = match self.places.raw_entry_mut_v1().from_hash(hash, is_same) {
            RawEntryMut::Occupied(known) => return Ok(known.index()),
            RawEntryMut::Vacant(vacancy) => vacancy,
        };
        admit()?;
        let start = self.bytes.len();
        reserve_sparingly(&mut self.bytes, position.len());
        self.bytes.extend_from_slice(position);
        vacancy.insert_hashed_nocheck(hash, start..self.bytes.len(), ());
        Ok(self.places.len() - 1)
    }
}

impl Index<usize> for PackedSet {
    type Output = [u8];

    fn index(&self, number: usize) -> &[u8] {
        &self.bytes[self.places.keys()[number].clone()]
    }
}

/// The bytes that tell a packed position from others.
pub fn identity(packed: &[u8]) -> &[u8] {
    match packed {
        [CLASS, rest @ ..] => take_bytes(&mut &*rest),
        _ => packed,
    }
}

fn is_same(one: &[u8], other: &[u8]) -> bool {
    identity(one) == identity(other)
}

/// Doubling would ask for twice the limit.
pub fn reserve_sparingly<T>(items: &mut Vec<T>, more: usize) {
    /// A block this large is mapped on its own, and so grows without leaving a gap behind.
    const OWN_MAPPING: usize = 32 << 20;
    if items.capacity() - items.len() < more {
        let is_large = size_of_val(&items[..]) > OWN_MAPPING / 32;
        let least = usize::from(is_large) * OWN_MAPPING / size_of::<T>();
        items.reserve_exact((more + items.len() / 8).max(least.saturating_sub(items.len())));
    }
}

pub fn pack(position: &Value, out: &mut Vec<u8>) -> Eval<()> {
    match position {
        Value::Number(Number::Small(number)) => put_small(*number, out),
        Value::Number(Number::Big(ratio)) => {
            out.push(BIG);
            put_bytes(&ratio.numerator().to_le_bytes(), out);
            put_bytes(&ratio.denominator().to_le_bytes(), out);
        }
        Value::Text(text) => {
            out.push(TEXT);
            put_bytes(text.as_bytes(), out);
        }
        Value::Sequence(items) => {
            out.push(SEQUENCE);
            put_count(items.len() as u64, out);
            items.iter().try_for_each(|item| pack(item, out))?;
        }
        Value::Graph(graph) => {
            out.push(GRAPH);
            graph.pack(out);
        }
        Value::Truth(Truth::False) => out.push(FALSE),
        Value::Truth(Truth::True) => out.push(TRUE),
        _ => return Err("a position is a number, a text, a graph or a sequence".into()),
    }
    Ok(())
}

/// As `pack`, but isomorphic graphs have one `identity`. Within a sequence they do not, since the
/// other items may name their vertices.
///
/// The graph is kept as it is numbered, because then the options of different graphs often have the
/// same numbering, and need one canonical form between them.
pub fn pack_class(position: &Value, out: &mut Vec<u8>) -> Eval<()> {
    if let Value::Graph(graph) = position {
        let mut form = Vec::with_capacity(128);
        graph.canonical().pack(&mut form);
        out.push(CLASS);
        put_bytes(&form, out);
    }
    pack(position, out)
}

/// As `pack` does for a sequence of these numbers.
pub fn pack_row(row: &[i64], out: &mut Vec<u8>) {
    out.push(SEQUENCE);
    put_count(row.len() as u64, out);
    row.iter().for_each(|&number| put_small(number, out));
}

/// The bytes must come from `pack` or `pack_class`.
pub fn unpack(mut bytes: &[u8]) -> Value {
    take_value(&mut bytes)
}

fn put_small(number: i64, out: &mut Vec<u8>) {
    out.push(SMALL);
    // The sign goes last, so that a small negative number is short too.
    put_count(((number << 1) ^ (number >> 63)) as u64, out);
}

/// Seven bits to a byte, whose top bit says that more follow.
fn put_count(mut count: u64, out: &mut Vec<u8>) {
    while count >= 0x80 {
        out.push(count as u8 | 0x80);
        count >>= 7;
    }
    out.push(count as u8);
}

fn put_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    put_count(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}

fn take<'a>(length: usize, rest: &mut &'a [u8]) -> &'a [u8] {
    rest.split_off(..length).expect("the bytes were packed")
}

fn take_count(rest: &mut &[u8]) -> u64 {
    let length = 1 + rest.iter().take_while(|&&byte| byte >= 0x80).count();
    take(length, rest).iter().rfold(0, |count, byte| (count << 7) | u64::from(byte & 0x7f))
}

fn take_bytes<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    take(take_count(rest) as usize, rest)
}

fn take_value(rest: &mut &[u8]) -> Value {
    match take(1, rest)[0] {
        SMALL => {
            let folded = take_count(rest);
            Value::integer((folded >> 1) as i64 ^ -((folded & 1) as i64))
        }
        BIG => {
            let numerator = IBig::from_le_bytes(take_bytes(rest));
            let denominator = UBig::from_le_bytes(take_bytes(rest));
            Value::Number(RBig::from_parts(numerator, denominator).into())
        }
        TEXT => Value::text(String::from_utf8_lossy(take_bytes(rest))),
        SEQUENCE => Value::sequence((0..take_count(rest)).map(|_| take_value(rest))),
        GRAPH => Graph::unpack(rest).into(),
        CLASS => {
            take_bytes(rest);
            take_value(rest)
        }
        tag => Value::truth(tag == TRUE),
    }
}
