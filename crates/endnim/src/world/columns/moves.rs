//! The moves of packed rows, without branches so that they vectorise.

use gainsay_domain::impartial::Take;
use gainsay_language::{Cells, Column, Packed};
use multiversion::multiversion;

use super::answers::Asked;
use crate::packed::{greater, starts_lower};

/// The distinct options of the live rows in normal form and order, each with the rows that have it.
pub fn options(from: &Asked, take: &Take) -> Vec<Asked> {
    let width = from.rows.words().len();
    let mirrors = from.rows.map(Packed::reversed);
    // In normal form the first stack is the taller end.
    let heights = from.live.choose(&from.rows.measure(Packed::first), &Column::NONE);
    let tallest = heights.cells(width).iter().fold(0, |most, &height| height.max(most)) as u32;
    let mut options = Vec::new();
    for amount in (1..=tallest).rev().filter(|&amount| take.allows(amount)) {
        let (pair, counts) = taking(amount, from.rows.words(), mirrors.words());
        let counts = Column::new(counts, 2);
        for (earlier, rows) in (0..).zip(pair) {
            let live = from.live.and(&Column::Same(earlier).less(&counts));
            if !live.is_empty() {
                options.push(Asked { rows: Packed::new(rows), live });
            }
        }
    }
    options
}

/// The two rows, in order, that taking an amount can leave, and how many of them each row has.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512cd+avx512bw+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn taking(amount: u32, rows: &[u64], mirrors: &[u64]) -> ([Vec<u64>; 2], Cells) {
    let mut lesser = vec![0; rows.len()];
    let mut later = vec![0; rows.len()];
    let mut counts = Cells::to_fill(rows.len());
    let passed_over = (1 << (amount - 1)) - 1;
    let results = lesser.iter_mut().zip(&mut later).zip(counts.iter_mut());
    for (((lesser, later), count), (&row, &mirror)) in results.zip(rows.iter().zip(mirrors)) {
        let kept = (u64::MAX >> amount).unbounded_shr(row.leading_zeros());
        let last_box = kept ^ kept >> 1;
        let left = greater(row >> amount, mirror & kept | last_box);
        let right = greater(mirror >> amount, row & kept | last_box);
        let has_left = (row & passed_over == 0) & (row != 0);
        // The left stack is as tall, so it too allows the amount.
        let has_both = has_left & (mirror & passed_over == 0) & (left != right);
        let as_many = right.count_ones() == left.count_ones();
        let is_right_less =
            (right.count_ones() < left.count_ones()) | as_many & starts_lower(right, left);
        let is_swapped = has_both & is_right_less;
        *lesser = if is_swapped { right } else { left };
        *later = if is_swapped { left } else { right };
        *count = i32::from(has_left) + i32::from(has_both);
    }
    ([lesser, later], counts)
}
