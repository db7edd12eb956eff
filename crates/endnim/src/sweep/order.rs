//! Rows in order: by size, by number of stacks, and then by their normal form.

use anyhow::Result;

use super::shape::RowBounds;

/// Shows `visit` the size and the stacks of each.
pub fn rows(shape: &RowBounds, mut visit: impl FnMut(u32, &[u32]) -> Result<()>) -> Result<()> {
    for size in shape.boxes.0..=shape.boxes.1 {
        for stacks in shape.stack_counts(size, size) {
            let mut row = Draft { size, tallest: shape.height, stacks: vec![0; stacks as usize] };
            row.complete(0, size, &mut visit)?;
        }
    }
    Ok(())
}

type Visit<'a> = dyn FnMut(u32, &[u32]) -> Result<()> + 'a;

/// A row whose stacks are chosen from the left.
struct Draft {
    size: u32,
    tallest: u32,
    stacks: Vec<u32>,
}

impl Draft {
    /// Visits each normal form that has `boxes` boxes from this place on.
    fn complete(&mut self, place: usize, boxes: u32, visit: &mut Visit) -> Result<()> {
        let Some(later) = (self.stacks.len() - place).checked_sub(1) else {
            return visit(self.size, &self.stacks);
        };
        let lowest = boxes.saturating_sub(later as u32 * self.tallest).max(1);
        let mut can_be_normal = false;
        for height in lowest..=self.tallest.min(boxes - later as u32) {
            self.stacks[place] = height;
            // A taller stack here only makes the row greater, and its mirror less.
            can_be_normal = can_be_normal || self.can_be_normal(place + 1, boxes - height);
            if can_be_normal {
                self.complete(place + 1, boxes - height, visit)?;
            }
        }
        Ok(())
    }

    /// Whether some normal form starts with the `chosen` stacks. The likeliest has the other boxes
    /// as far left as they go, since that is both the greatest row and the least mirror.
    fn can_be_normal(&self, chosen: usize, boxes: u32) -> bool {
        let spare = boxes - (self.stacks.len() - chosen) as u32;
        let room = self.tallest - 1;
        let height = |place: usize| match place.checked_sub(chosen) {
            None => self.stacks[place],
            Some(filled) => 1 + spare.saturating_sub(filled as u32 * room).min(room),
        };
        let places = 0..self.stacks.len();
        places.clone().map(height).ge(places.rev().map(height))
    }
}
