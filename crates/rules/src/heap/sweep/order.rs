//! Positions in order: by largest heap, by number of heaps, and then heap by heap.

use anyhow::Result;
use gainsay_domain::{Item, Visit};

use super::HeapSpace;
use crate::heap::position::Heaps;

pub fn positions(space: &HeapSpace, visit: &mut Visit) -> Result<()> {
    if space.has_empty {
        visit(Item::Normal { size: 0, text: &Heaps::default().to_string() })?;
    }
    for size in space.sizes.0..=space.sizes.1 {
        for count in space.counts.0..=space.counts.1 {
            let mut heaps = vec![1; count as usize];
            heaps[0] = size;
            loop {
                visit(Item::Normal { size, text: &Heaps::new(heaps.clone()).to_string() })?;
                let can_grow = |&place: &usize| heaps[place] < heaps[place - 1];
                let Some(place) = (1..heaps.len()).rfind(can_grow) else { break };
                heaps[place] += 1;
                heaps[place + 1..].fill(1);
            }
        }
    }
    Ok(())
}
