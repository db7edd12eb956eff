//! The running sets of a ray, by their keys.
//!
//! They do not fit the near caches. So sets whose keys differ only in their lowest bits lie together
//! in a *tile*, and a batch first touches all that it will need in one loop, whose misses overlap.

use std::hint::black_box;

use rustc_hash::FxHashMap;

use crate::grid::seen::{Block, insert};
use crate::grid::table::{ABSENT, Entry};

/// Past this the sets are dropped, and made again as they are needed.
const MOST_BYTES: usize = 192 << 20;
/// The set for keys that are too large to pack. It is never kept.
pub const SPARE: u32 = 0;

#[derive(Clone)]
pub struct Sets {
    /// The first set of each.
    tiles: FxHashMap<u64, u32>,
    /// For each set, how many options it has taken in.
    reached: Vec<u32>,
    blocks: Vec<Block>,
    /// The blocks of each set.
    width: usize,
    /// The tile of each lane.
    names: Vec<u64>,
}

impl Default for Sets {
    fn default() -> Sets {
        let (tiles, names) = Default::default();
        Sets { tiles, reached: vec![0], blocks: vec![[0; 4]], width: 1, names }
    }
}

impl Sets {
    /// Gives a set for each lane that has options, which is good until the next call.
    #[inline(always)]
    pub fn find(&mut self, keys: &[&[i64]], counts: &[u32], found: &mut Vec<u32>) {
        if size_of_val(&*self.blocks) > MOST_BYTES {
            *self = Sets::default();
        }
        self.names.clear();
        self.names.resize(counts.len(), 1);
        found.clear();
        found.resize(counts.len(), SPARE);
        let (high, low, mut excess) = (62 / keys.len().max(1), 2.min(6 / keys.len().max(1)), 0);
        for column in keys {
            for ((name, place), &key) in self.names.iter_mut().zip(&mut *found).zip(*column) {
                let tile = (key >> low).wrapping_add(1 << (high - 1)) as u64;
                excess |= tile >> high;
                *name = *name << high | tile;
                *place = *place << low | key as u32 & ((1 << low) - 1);
            }
        }
        let (mut sets, mut latest) = (self.reached.len() as u32, (0, SPARE));
        for ((set, &name), &count) in found.iter_mut().zip(&self.names).zip(counts) {
            if count == 0 || excess != 0 {
                *set = SPARE;
                continue;
            } else if name != latest.0 {
                latest = (name, *self.tiles.entry(name).or_insert(sets));
                sets += u32::from(latest.1 == sets) << (low * keys.len());
            }
            *set += latest.1;
        }
        self.reached.resize(sets as usize, 0);
        self.blocks.resize(sets as usize * self.width, [0; 4]);
        let mut touched = 0;
        for &set in found.iter() {
            let blocks = self.blocks(set);
            touched |= blocks[0][0] | blocks[blocks.len() - 1][3] | u64::from(self.reached(set));
        }
        black_box(touched);
    }

    #[inline(always)]
    pub fn reached(&self, set: u32) -> u32 {
        self.reached[set as usize]
    }

    #[inline(always)]
    pub fn blocks(&self, set: u32) -> &[Block] {
        &self.blocks[set as usize * self.width..][..self.width]
    }

    pub fn reset(&mut self, set: u32) {
        self.reached[set as usize] = 0;
        self.blocks[set as usize * self.width..][..self.width].fill([0; 4]);
    }

    /// Adds the next option, unless it is unsolved or odd.
    #[inline(always)]
    pub fn take_in(&mut self, set: u32, entry: Entry) -> Result<(), Entry> {
        if entry < ABSENT {
            return Err(entry);
        } else if usize::from(entry >> 8) >= self.width {
            self.widen(usize::from(entry >> 8) + 1);
        }
        self.reached[set as usize] += 1;
        insert(&mut self.blocks[set as usize * self.width..], entry);
        Ok(())
    }

    #[cold]
    fn widen(&mut self, least: usize) {
        let width = least.max(self.width * 5 / 4).min(256);
        let mut blocks = vec![[0; 4]; self.reached.len() * width];
        for (new, old) in blocks.chunks_mut(width).zip(self.blocks.chunks(self.width)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.blocks, self.width) = (blocks, width);
    }
}
