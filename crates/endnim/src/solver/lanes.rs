//! A wide word with one bit for each row. Plain loops over its parts compile to whatever vectors
//! there are.

use std::ops::{BitAnd, BitOr, BitXor};

pub(super) const WORDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub(super) [u64; WORDS]);

impl Lanes {
    pub const COUNT: usize = 64 * WORDS;
    pub const NONE: Lanes = Lanes([0; WORDS]);
    pub const ALL: Lanes = Lanes([u64::MAX; WORDS]);

    #[inline(always)]
    fn zip(mut self, other: Lanes, combine: impl Fn(u64, u64) -> u64) -> Lanes {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    pub fn without(self, other: Lanes) -> Lanes {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// Turns a number for each lane into a plane for each of their bits, or back. Word `w` of entry `i`
/// is the number for bit `i` of word `w`.
#[inline(always)]
pub fn transpose(square: &mut [Lanes; 64]) {
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}

/// Cuts the bits into squares of side `2 * SIDE`, and swaps two opposite quarters of each.
#[inline(always)]
fn swap_corners<const SIDE: usize>(square: &mut [Lanes; 64]) {
    let low_bits = u64::MAX / ((1 << SIDE) + 1);
    for band in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = band.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let change = upper.zip(*lower, |a, b| (a >> SIDE ^ b) & low_bits);
            *upper = upper.zip(change, |a, change| a ^ change << SIDE);
            *lower = *lower ^ change;
            // Stops the compiler from vectorising across planes, which takes gathers.
            std::hint::black_box(());
        }
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);
