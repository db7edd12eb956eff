//! The last n values of x, as integers over a denominator that is left implicit.
//!
//! They start in machine words and move to fixed-width limbs when they outgrow them. From then on
//! the words hold only their leading bits, which settle most comparisons; the limbs settle the
//! rest. Nothing here is approximate.

use std::cmp::Ordering;

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

use crate::set::Play;

#[derive(Clone, Debug, Default)]
pub struct Window {
    /// Entry `i` is x at `i + 1` counters below the next pile. Once there are limbs, it is that
    /// entry divided by a common power of two and rounded down.
    leads: Vec<i64>,
    /// The entries that a die can land on. There are never fewer than `FEWEST_LEADS` leads, so that
    /// the common case has one shape; those past the entries are older values, or stale once there
    /// are limbs.
    entries: usize,
    /// Every entry in two's complement, `width` limbs each, least significant first.
    limbs: Vec<u64>,
    width: usize,
    /// The exponent of that power of two.
    shift: u32,
}

const FEWEST_LEADS: usize = 8;
/// Leads stay within this many bits, so that they can be multiplied by `SCALE`, or twice by a
/// number of sides.
const LEAD_BITS: usize = 41;
/// A step multiplies by at most the limit on sides, which is below 2^10, and the sign needs a bit
/// too.
const HEADROOM: usize = 12;

/// A multiple of every number of sides up to `SCORED_SIDES`.
const SCALE: i64 = 720_720;
pub const SCORED_SIDES: usize = 16;
const SCALE_OVER: [i64; SCORED_SIDES + 1] = {
    let mut table = [0; SCORED_SIDES + 1];
    let mut sides = 1;
    while sides <= SCORED_SIDES {
        table[sides] = SCALE / sides as i64;
        sides += 1;
    }
    table
};

/// The sign in every bit: the limb that extends `word`, and by xor the way to drop its sign.
#[inline(always)]
fn sign_fill(word: i64) -> i64 {
    word >> (i64::BITS - 1)
}

/// The sums of the subsets of the first four leads, and of the next four.
pub struct Landings([[[i64; 4]; 4]; 2]);

impl Landings {
    /// Bit `i` of `faces` stands for the face `i + 1`.
    #[inline(always)]
    pub fn of(&self, faces: u8) -> i64 {
        let [near, far] = &self.0;
        near.as_flattened()[usize::from(faces % 16)] + far.as_flattened()[usize::from(faces / 16)]
    }
}

impl Window {
    /// The window before pile 1, over the denominator 2.
    pub fn new(largest_face: usize, play: Play) -> Window {
        let mut window = Window::default();
        window.restart(largest_face, play);
        window
    }

    pub fn restart(&mut self, largest_face: usize, play: Play) {
        self.leads.clear();
        self.leads.resize(largest_face.max(FEWEST_LEADS), play.final_sign().into());
        self.entries = largest_face;
        self.limbs.clear();
        self.width = 0;
        self.shift = 0;
    }

    pub fn entries(&self) -> usize {
        self.entries
    }

    /// The sum of the leads that a die lands on.
    #[inline]
    pub fn landing(&self, faces: &[u32]) -> i64 {
        faces.iter().fold(0, |sum, &face| sum + self.leads[face as usize - 1])
    }

    /// The landing of every die with distinct faces up to 8.
    #[inline(always)]
    pub fn landings(&self) -> Landings {
        let leads = &self.leads[..FEWEST_LEADS];
        let subset_sums = |first: usize| {
            let [a, b, c, d] = std::array::from_fn(|offset| leads[first + offset]);
            let with = |rest: i64| [rest, a + rest, b + rest, a + b + rest];
            [with(0), with(c), with(d), with(c + d)]
        };
        Landings([subset_sums(0), subset_sums(4)])
    }

    /// A landing times this is its *score*: `SCALE` times its mean. The lesser is the better die.
    /// It is for dice of at most `SCORED_SIDES`.
    #[inline]
    pub fn weight(sides: usize) -> i64 {
        SCALE_OVER[sides]
    }

    /// Scores that differ by more than this order their dice rightly. While it is 0, equal scores
    /// are true ties.
    #[inline]
    pub fn slack(&self) -> i64 {
        // Each lead lost less than 1 to rounding, and so did their mean.
        if self.width == 0 { 0 } else { SCALE }
    }

    /// Orders any two dice exactly by the mean of x that they land on.
    pub fn compare(&self, left: &[u32], right: &[u32]) -> Ordering {
        let left_sides = left.len() as i64;
        let right_sides = right.len() as i64;
        let difference = self.landing(left) * right_sides - self.landing(right) * left_sides;
        if self.width == 0 || difference.abs() >= left_sides * right_sides {
            return difference.cmp(&0);
        }
        self.compare_limbs(left, right)
    }

    fn compare_limbs(&self, left: &[u32], right: &[u32]) -> Ordering {
        let mut carry = 0i128;
        let mut lower_bits = 0u64;
        for limb in 0..self.width {
            let column = |faces| self.column(faces, limb, self.width);
            carry += column(left) * right.len() as i128 - column(right) * left.len() as i128;
            lower_bits |= carry as u64;
            carry >>= 64;
        }
        carry.cmp(&0).then(lower_bits.cmp(&0))
    }

    /// The sum of one limb of the entries that a die lands on. The top limb carries the sign.
    #[inline(always)]
    fn column(&self, faces: &[u32], limb: usize, width: usize) -> i128 {
        let words = faces.iter().map(|&face| self.limbs[(face as usize - 1) * width + limb]);
        if limb + 1 == width {
            words.map(|word| i128::from(word as i64)).sum()
        } else {
            words.map(i128::from).sum()
        }
    }

    /// Moves on one pile, at which this die is best. The denominator grows by its number of sides.
    pub fn advance(&mut self, faces: &[u32]) {
        self.advance_from(self.landing(faces), faces.len(), || faces);
    }

    /// The same, given the die's landing and its number of sides, which are all that is needed
    /// until there are limbs.
    #[inline(always)]
    pub fn advance_from<'a>(
        &mut self,
        landing: i64,
        sides: usize,
        faces: impl FnOnce() -> &'a [u32],
    ) {
        if self.width > 0 {
            return self.advance_limbs(faces());
        }
        let shift_in = |leads: &mut [i64]| {
            let mut entering = -landing;
            let mut magnitudes = 0;
            for lead in leads {
                magnitudes |= entering ^ sign_fill(entering);
                entering = std::mem::replace(lead, entering) * sides as i64;
            }
            magnitudes
        };
        // The same code twice: the compiler unrolls the copy whose length it knows.
        let is_short = self.leads.len() == FEWEST_LEADS;
        let magnitudes = if is_short {
            shift_in(&mut self.leads[..FEWEST_LEADS])
        } else {
            shift_in(&mut self.leads)
        };
        if magnitudes >> LEAD_BITS != 0 {
            self.move_to_limbs();
        }
    }

    #[cold]
    fn move_to_limbs(&mut self) {
        self.width = 2;
        let limbs = |&lead: &i64| [lead as u64, sign_fill(lead) as u64];
        self.limbs.extend(self.leads[..self.entries].iter().flat_map(limbs));
        self.refresh_leads(2);
    }

    #[inline(never)]
    fn advance_limbs(&mut self, faces: &[u32]) {
        // With a constant width the compiler unrolls loops that would cost more than their work.
        match self.width {
            2 => self.advance_by_width(faces, 2),
            3 => self.advance_by_width(faces, 3),
            4 => self.advance_by_width(faces, 4),
            5 => self.advance_by_width(faces, 5),
            width => self.advance_by_width(faces, width),
        }
    }

    #[inline(always)]
    fn advance_by_width(&mut self, faces: &[u32], width: usize) {
        let used = self.limbs.len();
        // The new entry is built past the end, since the old ones are needed until it is whole.
        let mut carry = 0i128;
        for limb in 0..width {
            carry -= self.column(faces, limb, width);
            self.limbs.push(carry as u64);
            carry >>= 64;
        }
        let sides = faces.len() as u128;
        for target in (1..self.entries).rev() {
            let (from, to) = self.limbs[(target - 1) * width..][..2 * width].split_at_mut(width);
            let mut carry = 0u128;
            for limb in 0..width {
                carry += u128::from(from[limb]) * sides;
                to[limb] = carry as u64;
                carry >>= 64;
            }
        }
        self.limbs.copy_within(used..used + width, 0);
        self.limbs.truncate(used);
        self.refresh_leads(width);
    }

    #[inline(always)]
    fn refresh_leads(&mut self, width: usize) {
        let bits = self.bits(width);
        let shift = bits.saturating_sub(LEAD_BITS);
        self.shift = shift as u32;
        for (lead, entry) in self.leads.iter_mut().zip(self.limbs.chunks_exact(width)) {
            let low = entry[shift / 64];
            let high = entry.get(shift / 64 + 1).map_or(sign_fill(low as i64), |&limb| limb as i64);
            let both = (i128::from(high) << 64) | i128::from(low);
            *lead = (both >> (shift % 64)) as i64;
        }
        if bits + HEADROOM > 64 * width {
            self.widen();
        }
    }

    /// The bits that the largest entry needs, its sign aside.
    #[inline(always)]
    fn bits(&self, width: usize) -> usize {
        let magnitude =
            |entry: &[u64], limb: usize| entry[limb] ^ sign_fill(entry[width - 1] as i64) as u64;
        for limb in (0..width).rev() {
            let all =
                self.limbs.chunks_exact(width).fold(0, |all, entry| all | magnitude(entry, limb));
            if all != 0 {
                return 64 * limb + 64 - all.leading_zeros() as usize;
            }
        }
        0
    }

    #[cold]
    fn widen(&mut self) {
        let old = self.width;
        let new = self.width + 1;
        self.limbs.resize(self.entries * new, 0);
        for entry in (0..self.entries).rev() {
            self.limbs.copy_within(entry * old..(entry + 1) * old, entry * new);
            let top = entry * new + old;
            self.limbs[top] = sign_fill(self.limbs[top - 1] as i64) as u64;
        }
        self.width = new;
    }

    /// The sign of x at the pile just solved.
    #[inline]
    pub fn newest_sign(&self) -> i8 {
        match self.leads[0] {
            0 => i8::from(self.limbs[..self.width].iter().any(|&limb| limb != 0)),
            lead => lead.signum() as i8,
        }
    }

    /// The numerator of x at the pile just solved, divided by 2 to the second and rounded down.
    #[inline]
    pub fn newest_lead(&self) -> (i64, u32) {
        (self.leads[0], self.shift)
    }

    /// The numerator of x at `back` piles before the one just solved.
    pub fn numerator(&self, back: usize) -> IBig {
        if self.width == 0 {
            return self.leads[back].into();
        }
        let entry = &self.limbs[back * self.width..][..self.width];
        let bytes: SmallVec<[u8; 64]> = entry.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        IBig::from_le_bytes(&bytes)
    }

    /// Whether this window is the other times a positive number. Neither may be all zero.
    pub fn is_multiple_of(&self, other: &Window) -> bool {
        let Some(pivot) = (0..self.entries).max_by_key(|&back| other.leads[back].abs()) else {
            return false;
        };
        let own_pivot = i128::from(self.leads[pivot]);
        let other_pivot = i128::from(other.leads[pivot]);
        // Rounding moves each of the two products by less than its factors' sum plus one.
        let may_match = |(&own, &theirs): (&i64, &i64)| {
            let own = i128::from(own);
            let theirs = i128::from(theirs);
            let slack = own.abs() + theirs.abs() + own_pivot.abs() + other_pivot.abs() + 2;
            (own * other_pivot - theirs * own_pivot).abs() <= slack
        };
        if !self.leads[..self.entries].iter().zip(&other.leads).all(may_match) {
            return false;
        }
        let own_pivot = self.numerator(pivot);
        let other_pivot = other.numerator(pivot);
        &own_pivot * &other_pivot > IBig::ZERO
            && (0..self.entries).all(|back| {
                self.numerator(back) * &other_pivot == other.numerator(back) * &own_pivot
            })
    }

    /// The largest numerator, without its sign.
    pub fn magnitude(&self) -> UBig {
        let magnitudes = (0..self.entries).map(|back| self.numerator(back).unsigned_abs());
        magnitudes.max().unwrap_or(UBig::ZERO)
    }
}
