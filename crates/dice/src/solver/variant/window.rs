//! The chances at the last few piles, as whole numbers over one denominator.
//!
//! The denominator grows only when a mean would not be whole, and then by enough for many piles.
//! So a pile costs a few additions and one exact division for each chance, and allocates nothing.

use std::cmp::Ordering;

use crate::limits;

/// Bits that stay free above the denominator, so that the sum over a die's faces fits.
const HEADROOM: u32 = limits::SIDES.ilog2() + 1;
const LEAD_BITS: u32 = 63 - HEADROOM;
/// A mean of leads loses less than 1 in the leads, and less than 2 in the division.
pub const SLACK: u64 = 3;

/// What it takes to divide by a number of sides with multiplications alone.
#[derive(Clone, Copy)]
struct Divisor {
    twos: u32,
    odd: u64,
    /// Of the odd part, modulo 2^64.
    inverse: u64,
    /// Just under 2^64 over the sides.
    share: u64,
}

static DIVISORS: [Divisor; limits::SIDES + 1] = {
    let mut table = [Divisor { twos: 0, odd: 1, inverse: 1, share: 0 }; limits::SIDES + 1];
    let mut sides = 1;
    while sides <= limits::SIDES {
        let twos = sides.trailing_zeros();
        let odd = sides as u64 >> twos;
        // Each step of Newton's method doubles the bits that are right.
        let mut inverse = odd;
        while odd.wrapping_mul(inverse) != 1 {
            inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        }
        table[sides] = Divisor { twos, odd, inverse, share: u64::MAX / sides as u64 };
        sides += 1;
    }
    table
};

/// A ring of rows, one for each pile. A row has a number for each column, and then the denominator.
#[derive(Clone, Debug, Default)]
pub struct Window {
    /// That of the newest row.
    pile: usize,
    /// A power of two, and more than the largest face.
    rows: usize,
    /// The numbers in a row.
    stride: usize,
    /// The limbs in a number, least significant first.
    width: usize,
    limbs: Vec<u64>,
    /// The leading bits of each number, all at one scale.
    leads: Vec<u64>,
    /// The leading zeros in the top two limbs of the denominator.
    zeros: u32,
}

impl Window {
    /// The window at pile 0, where each column is certain one way or the other.
    pub fn restart(&mut self, largest_face: usize, certain: impl Iterator<Item = bool>) {
        self.limbs.clear();
        self.limbs.extend(certain.chain([true]).map(u64::from));
        self.pile = 0;
        self.rows = (largest_face + 1).next_power_of_two();
        self.stride = self.limbs.len();
        self.width = 1;
        for _ in 0..self.rows.ilog2() {
            self.limbs.extend_from_within(..);
        }
        self.refresh_leads();
    }

    pub fn pile(&self) -> usize {
        self.pile
    }

    /// Starts the next row. Every column of it must then be set.
    #[inline]
    pub fn open_row(&mut self) {
        self.pile += 1;
    }

    /// The limbs of a pile's row, if it is in the window.
    #[inline]
    pub fn row(&self, pile: usize) -> Option<&[u64]> {
        let back = self.pile.checked_sub(pile).filter(|&back| back < self.rows)?;
        Some(&self.limbs[self.slot(back as u32, 0) * self.width..][..self.stride * self.width])
    }

    #[inline(always)]
    fn slot(&self, back: u32, column: usize) -> usize {
        (self.pile.wrapping_sub(back as usize) & (self.rows - 1)) * self.stride + column
    }

    #[inline(always)]
    fn number(&self, slot: usize) -> &[u64] {
        &self.limbs[slot * self.width..][..self.width]
    }

    /// The mean of a column over the piles that a die leaves, at the scale of the leads. The true
    /// mean is at least this, and less than `SLACK` more.
    #[inline(always)]
    pub fn score(&self, faces: &[u32], column: usize) -> u64 {
        let sum: u64 = faces.iter().map(|&face| self.leads[self.slot(face, column)]).sum();
        high_product(sum, DIVISORS[faces.len()].share)
    }

    /// Orders two dice exactly by that mean.
    pub fn compare(&self, left: &[u32], right: &[u32], column: usize) -> Ordering {
        let mut carry = 0i128;
        let mut lower_bits = 0u64;
        for limb in 0..self.width {
            let sum = |faces| self.sum(faces, column, limb) as i128;
            carry += sum(left) * right.len() as i128 - sum(right) * left.len() as i128;
            lower_bits |= carry as u64;
            carry >>= 64;
        }
        carry.cmp(&0).then(lower_bits.cmp(&0))
    }

    #[inline(always)]
    fn sum(&self, faces: &[u32], column: usize, limb: usize) -> u128 {
        let word = |&face: &u32| self.limbs[self.slot(face, column) * self.width + limb];
        faces.iter().map(word).map(u128::from).sum()
    }

    /// Sets the column `target` of the newest row to that mean.
    #[inline]
    pub fn set_mean(&mut self, target: usize, faces: &[u32], column: usize) {
        let target = self.slot(0, target);
        // With a constant width the sum stays in registers.
        while !match self.width {
            1 => self.divide([0; 1], target, faces, column),
            2 => self.divide([0; 2], target, faces, column),
            3 => self.divide([0; 3], target, faces, column),
            4 => self.divide([0; 4], target, faces, column),
            5 => self.divide([0; 5], target, faces, column),
            6 => self.divide([0; 6], target, faces, column),
            width => self.divide(vec![0; width], target, faces, column),
        } {
            self.make_divisible(faces.len() as u64);
        }
    }

    /// Stores the mean if it is whole, and says whether it is. `sum` starts as zero.
    #[inline(always)]
    fn divide(
        &mut self,
        mut sum: impl AsMut<[u64]>,
        target: usize,
        faces: &[u32],
        column: usize,
    ) -> bool {
        let sum = sum.as_mut();
        let width = sum.len();
        for &face in faces {
            let term = &self.limbs[self.slot(face, column) * width..][..width];
            let mut carry = false;
            for (limb, &term) in sum.iter_mut().zip(term) {
                (*limb, carry) = limb.carrying_add(term, carry);
            }
        }
        // Division from the low end leaves no borrow just when it is exact.
        let Divisor { twos, odd, inverse, .. } = DIVISORS[faces.len()];
        let mut borrow = 0;
        for limb in sum.iter_mut() {
            let (rest, wrapped) = limb.overflowing_sub(borrow);
            *limb = rest.wrapping_mul(inverse);
            borrow = high_product(*limb, odd) + u64::from(wrapped);
        }
        if borrow != 0 || sum[0].trailing_zeros() < twos {
            return false;
        }
        let mean = &mut self.limbs[target * width..][..width];
        for limb in 0..width {
            let above = sum.get(limb + 1).copied().unwrap_or(0);
            mean[limb] = (joined(above, sum[limb]) >> (twos % 64)) as u64;
        }
        self.leads[target] = lead(mean, self.zeros);
        true
    }

    /// Sets the column `target` of the newest row to 1 less another of its columns.
    #[inline]
    pub fn set_complement(&mut self, target: usize, column: usize) {
        let [target, part, whole] = [target, column, self.stride - 1].map(|at| self.slot(0, at));
        let width = self.width;
        let mut borrow = false;
        for limb in 0..width {
            let [whole, part] = [whole, part].map(|slot| self.limbs[slot * width + limb]);
            (self.limbs[target * width + limb], borrow) = whole.borrowing_sub(part, borrow);
        }
        self.leads[target] = lead(self.number(target), self.zeros);
    }

    /// Raises the column `target` of the newest row to another of its columns, if that is greater.
    #[inline]
    pub fn raise(&mut self, target: usize, column: usize) {
        let [target, other] = [target, column].map(|at| self.slot(0, at));
        let limbs = |slot| self.number(slot).iter().rev();
        let order = self.leads[target].cmp(&self.leads[other]);
        if order.then_with(|| limbs(target).cmp(limbs(other))).is_lt() {
            let width = self.width;
            self.limbs.copy_within(other * width..(other + 1) * width, target * width);
            self.leads[target] = self.leads[other];
        }
    }

    /// Multiplies every number by a power of `sides`, which is at least 2.
    #[cold]
    fn make_divisible(&mut self, sides: u64) {
        let factor = sides.pow(u64::from(u32::MAX).ilog(sides));
        if self.zeros < HEADROOM + factor.ilog2() + 1 {
            self.widen();
        }
        for number in self.limbs.chunks_exact_mut(self.width) {
            let mut carry = 0;
            for limb in number {
                (*limb, carry) = limb.carrying_mul(factor, carry);
            }
        }
        self.refresh_leads();
    }

    fn widen(&mut self) {
        let old = self.width;
        self.width += 1;
        self.limbs.resize(self.leads.len() * self.width, 0);
        for slot in (0..self.leads.len()).rev() {
            self.limbs.copy_within(slot * old..(slot + 1) * old, slot * self.width);
            self.limbs[slot * self.width + old] = 0;
        }
    }

    /// A window widens only when it must, so the top two limbs have at least `LEAD_BITS` bits.
    fn refresh_leads(&mut self) {
        self.zeros = top(self.number(self.stride - 1)).leading_zeros();
        self.leads.clear();
        let numbers = self.limbs.chunks_exact(self.width);
        self.leads.extend(numbers.map(|number| lead(number, self.zeros)));
    }
}

#[inline(always)]
fn high_product(left: u64, right: u64) -> u64 {
    left.carrying_mul(right, 0).1
}

#[inline(always)]
fn joined(high: u64, low: u64) -> u128 {
    (u128::from(high) << 64) | u128::from(low)
}

/// The top two limbs, with zero below a lone one.
#[inline(always)]
fn top(number: &[u64]) -> u128 {
    match *number {
        [.., low, high] => joined(high, low),
        _ => joined(number[0], 0),
    }
}

#[inline(always)]
fn lead(number: &[u64], zeros: u32) -> u64 {
    (top(number) << zeros >> (u128::BITS - LEAD_BITS)) as u64
}
