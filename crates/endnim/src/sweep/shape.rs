//! The bounds on rows, and how many rows of each size they allow.

use gainsay_domain::{Bound, InvalidSettings, Settings};
use gainsay_math::limits::{self, BOXES};

pub const MIN_BOXES: Bound =
    Bound::sweep("min_boxes", 0, BOXES, Some(1), "The fewest boxes in a row.");
pub const MAX_BOXES: Bound = Bound::on_size(
    "max_boxes",
    0,
    BOXES,
    "The most boxes. A sweep needs this, or both max_stacks and max_height.",
);
pub const MIN_STACKS: Bound =
    Bound::sweep("min_stacks", 0, BOXES, None, "The fewest stacks in a row.");
pub const MAX_STACKS: Bound =
    Bound::sweep("max_stacks", 1, BOXES, None, "The most stacks in a row.");
pub const MAX_HEIGHT: Bound = Bound::on_size("max_height", 1, BOXES, "The most boxes in a stack.");

/// In a sweep bounded by `max_boxes` alone.
pub const SWEPT_BOXES: u32 = 63;

#[derive(Clone, Copy)]
pub struct RowBounds {
    pub boxes: (u32, u32),
    pub stacks: (u32, u32),
    pub height: u32,
}

impl RowBounds {
    pub fn new(settings: &Settings) -> Result<RowBounds, InvalidSettings> {
        let (max_stacks, max_height) = (settings.get(&MAX_STACKS), settings.get(&MAX_HEIGHT));
        let filled = max_stacks.zip(max_height).map(|(stacks, height)| stacks * height);
        let most = settings.get(&MAX_BOXES).into_iter().chain(filled).min();
        let most = most.ok_or_else(|| {
            InvalidSettings::lacking("`max_boxes`, or both `max_stacks` and `max_height`")
        })?;
        if most > limits::BOXES {
            let limit = limits::grouped(BOXES);
            let message = format!("rows of {most} boxes are past the limit of {limit}");
            return Err(InvalidSettings::new(&[MAX_HEIGHT.name, MAX_STACKS.name], message));
        }
        if most > SWEPT_BOXES && max_stacks.or(max_height).is_none() {
            let limit = SWEPT_BOXES;
            let message = format!(
                "max_boxes = {most} is past the limit of {limit} for a sweep of all rows; for taller rows add max_stacks"
            );
            return Err(InvalidSettings::new(&[MAX_BOXES.name], message));
        }
        let boxes = settings.range(&MIN_BOXES, &MAX_BOXES, most)?;
        let stacks = settings.range(&MIN_STACKS, &MAX_STACKS, most)?;
        Ok(RowBounds { boxes, stacks, height: max_height.unwrap_or(limits::BOXES) })
    }

    /// The numbers of stacks that a row can have whose size is in this range.
    pub fn stack_counts(&self, least: u32, most: u32) -> std::ops::RangeInclusive<u32> {
        self.stacks.0.max(least.div_ceil(self.height))..=self.stacks.1.min(most)
    }

    /// The rows of each size from 0, a row and its mirror counted once. It stops short where the
    /// counts pass 2^127.
    pub fn rows_by_size(&self) -> Vec<u128> {
        let height = self.height as usize;
        // Twice the count: every row, and every palindrome again.
        let mut doubled = vec![0u128; self.boxes.1 as usize + 1];
        // Entry `n` counts the sequences of `stacks` heights whose sum is below `n`.
        let mut below: Vec<u128> = (0..=doubled.len()).map(|sum| u128::from(sum > 0)).collect();
        let is_allowed = |stacks: u32| (self.stacks.0..=self.stacks.1).contains(&stacks);
        for stacks in 0..=self.stacks.1 {
            let between = |least: usize, end: usize| {
                below.get(end).map(|up_to| up_to - below[least.min(end)])
            };
            for size in stacks as usize..doubled.len().min((2 * stacks as usize + 1) * height + 1) {
                let ways = [
                    is_allowed(stacks).then(|| between(size, size + 1)),
                    (is_allowed(2 * stacks) && size % 2 == 0)
                        .then(|| between(size / 2, size / 2 + 1)),
                    // Two mirrored halves round a central stack of any height.
                    is_allowed(2 * stacks + 1).then(|| {
                        between(size.saturating_sub(height).div_ceil(2), size.div_ceil(2))
                    }),
                ];
                let mut ways = ways.into_iter().flatten();
                match ways.try_fold(doubled[size], |sum, ways| sum.checked_add(ways?)) {
                    Some(sum) => doubled[size] = sum,
                    None => {
                        doubled.truncate(size);
                        break;
                    }
                }
            }
            let longer = (0..below.len()).scan(0u128, |sum, size| {
                let before = *sum;
                *sum = sum.checked_add(between(size.saturating_sub(height), size)?)?;
                Some(before)
            });
            below = longer.collect();
        }
        let rows = |(twice, size): (&u128, u32)| if size < self.boxes.0 { 0 } else { twice / 2 };
        doubled.iter().zip(0..).map(rows).collect()
    }
}
