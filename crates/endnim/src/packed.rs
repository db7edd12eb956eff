//! Rows of up to 63 boxes in one word, without branches so that they vectorise.
//!
//! In a *packed* row, bit `i` is set if box `i` from the left is the last of its stack. So the
//! highest bit gives the size, and the empty row is 0.

use gainsay_language::Packed;

#[inline(always)]
pub fn normal(row: u64) -> u64 {
    greater(row, Packed::reversed(row))
}

/// For rows of one size. Where they first differ, the one that ends its stack has the lower.
#[inline(always)]
pub fn starts_lower(row: u64, other: u64) -> bool {
    let difference = row ^ other;
    row & difference & difference.wrapping_neg() != 0
}

#[inline(always)]
pub fn greater(row: u64, other: u64) -> u64 {
    if starts_lower(row, other) { other } else { row }
}

/// The size and the packed form of a row with one more stack. The form is right if it fits.
#[inline]
pub fn pushed((boxes, packed): (u32, u64), &height: &u32) -> (u32, u64) {
    (boxes + height, packed | 1u64.unbounded_shl(boxes + height - 1))
}
