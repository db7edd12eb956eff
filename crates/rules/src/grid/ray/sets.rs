//! The running sets of a ray, in an open table by their names.
//!
//! They do not fit the near caches. So a batch touches all that it will need in short loops, whose
//! misses overlap.

use std::hint::black_box;

use crate::grid::seen::{Block, insert};
use crate::grid::table::{ABSENT, Entry};

/// Past this the sets are dropped, and made again as they are needed.
const MOST_BYTES: usize = 128 << 20;
pub const UNNAMED: u64 = 0;
/// The slot for all that have no name.
pub const SPARE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Slot {
    name: u64,
    set: u32,
    /// How many options the set has taken in.
    reached: u32,
}

#[derive(Clone)]
pub struct Sets {
    /// Their number is a power of two, and at most half are in use.
    slots: Vec<Slot>,
    blocks: Vec<Block>,
    sets: usize,
    /// The blocks of each set.
    width: usize,
}

impl Default for Sets {
    fn default() -> Sets {
        Sets { slots: vec![Slot::default(); 2], blocks: vec![[0; 4]], sets: 1, width: 1 }
    }
}

impl Sets {
    /// Gives a slot for each name, which is good until the next call.
    pub fn find(&mut self, names: &[u64], found: &mut Vec<u32>) {
        if size_of_val(&*self.slots) + size_of_val(&*self.blocks) > MOST_BYTES {
            *self = Sets::default();
        }
        let wanted = (2 * (self.sets + names.len())).next_power_of_two();
        if wanted > self.slots.len() {
            let old = std::mem::replace(&mut self.slots, vec![Slot::default(); wanted]);
            for slot in old.into_iter().filter(|slot| slot.name != UNNAMED) {
                let place = self.probe(slot.name);
                self.slots[place] = slot;
            }
        }
        let mut touched = 0;
        for &name in names {
            touched |= self.slots[self.home(name)].name;
        }
        found.resize(names.len(), 0);
        for (found, &name) in found.iter_mut().zip(names) {
            let place = self.probe(name);
            if self.slots[place].name != name {
                self.slots[place] = Slot { name, set: self.sets as u32, reached: 0 };
                self.sets += 1;
            }
            *found = place as u32;
        }
        self.blocks.resize(self.sets * self.width, [0; 4]);
        for &slot in found.iter() {
            let blocks = self.blocks(slot);
            touched |= blocks[0][0] | blocks[blocks.len() - 1][3];
        }
        black_box(touched);
    }

    #[inline(always)]
    fn home(&self, name: u64) -> usize {
        let hash = name.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The place that has this name, or is to have it.
    #[inline(always)]
    fn probe(&self, name: u64) -> usize {
        let mut place = self.home(name);
        while self.slots[place].name != name
            && (self.slots[place].name != UNNAMED || place == SPARE as usize)
        {
            place = (place + 1) & (self.slots.len() - 1);
        }
        place
    }

    #[inline(always)]
    pub fn reached(&self, slot: u32) -> u32 {
        self.slots[slot as usize].reached
    }

    #[inline(always)]
    pub fn blocks(&self, slot: u32) -> &[Block] {
        &self.blocks[self.slots[slot as usize].set as usize * self.width..][..self.width]
    }

    pub fn reset(&mut self, slot: u32) {
        let slot = &mut self.slots[slot as usize];
        slot.reached = 0;
        self.blocks[slot.set as usize * self.width..][..self.width].fill([0; 4]);
    }

    /// Adds the next option, unless it is unsolved or odd.
    #[inline(always)]
    pub fn take_in(&mut self, slot: u32, entry: Entry) -> Result<(), Entry> {
        if entry < ABSENT {
            return Err(entry);
        } else if usize::from(entry >> 8) >= self.width {
            self.widen(usize::from(entry >> 8) + 1);
        }
        let slot = &mut self.slots[slot as usize];
        slot.reached += 1;
        insert(&mut self.blocks[slot.set as usize * self.width..], entry);
        Ok(())
    }

    #[cold]
    fn widen(&mut self, least: usize) {
        let width = least.max(self.width * 5 / 4).min(256);
        let mut blocks = vec![[0; 4]; self.sets * width];
        for (new, old) in blocks.chunks_mut(width).zip(self.blocks.chunks(self.width)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.blocks, self.width) = (blocks, width);
    }
}
