//! A loop whose options are the first few of a list that many positions share.
//!
//! The list is named by its *keys*: the parts of the option that do not read the loop's variable.
//! Each list has a running set of its entries, so a position in a sweep adds only its last option.

use gainsay_language::symbolic::Kernel;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::seen::{Block, Seen, insert};
use super::table::{ABSENT, Entry, FIRST, ODD, Table};

/// Past this the sets are dropped, and made again as they are needed.
const MOST_BYTES: usize = 128 << 20;
/// The set for keys that are too large to pack. It is never kept.
const SPARE: u32 = 0;

#[derive(Clone)]
pub struct Ray {
    keys: usize,
    /// From a turn of the loop and the cells, it gives the option's stand-in and cells.
    option: Kernel,
    /// What a turn adds to each cell, if that is constant and every option is there.
    steps: Option<Vec<i64>>,
    slots: FxHashMap<u64, u32>,
    /// For each slot, how many options its set has taken in.
    reached: Vec<u32>,
    sets: Vec<Block>,
    blocks: usize,
    /// For each lane: its slot, its number of options, and the place of the last.
    lanes: [Vec<u32>; 3],
    stride: Option<i64>,
    packed: Vec<u64>,
}

impl Ray {
    pub fn new(keys: usize, option: Kernel, steps: Option<Vec<i64>>) -> Ray {
        Ray {
            keys,
            option,
            steps,
            slots: FxHashMap::default(),
            reached: vec![0],
            sets: vec![[0; 4]],
            blocks: 1,
            lanes: Default::default(),
            stride: None,
            packed: Vec::new(),
        }
    }

    /// Takes from `columns` the number of options, the keys, and the last option.
    pub fn prepare(&mut self, table: &Table, columns: &mut &[&[i64]], cells: usize) {
        let (own, rest) = columns.split_at(self.keys + cells + 2);
        *columns = rest;
        let (keys, last) = own[1..].split_at(self.keys);
        if self.reached.len() * (self.blocks + 1) * size_of::<Block>() > MOST_BYTES {
            *self = Ray::new(self.keys, self.option.clone(), self.steps.take());
        }
        self.lanes.iter_mut().for_each(Vec::clear);
        let [slots, counts, lasts] = &mut self.lanes;
        counts.extend(own[0].iter().map(|&count| count.clamp(0, u32::MAX.into()) as u32));
        table.locate(last[0], &last[1..], lasts);
        self.stride = self.steps.as_ref().map(|steps| table.stride(steps));

        let bits = 62 / self.keys.max(1);
        self.packed.clear();
        self.packed.resize(counts.len(), 0);
        let mut excess = 0;
        for column in keys {
            for (packed, &key) in self.packed.iter_mut().zip(*column) {
                let key = key.wrapping_add(1 << (bits - 1)) as u64;
                excess |= key >> bits;
                *packed = *packed << bits | key;
            }
        }
        let mut next = self.reached.len() as u32;
        slots.extend(self.packed.iter().zip(&*counts).map(|(&packed, &count)| {
            if excess != 0 || count == 0 {
                return SPARE;
            }
            let slot = *self.slots.entry(packed).or_insert(next);
            next += u32::from(slot == next);
            slot
        }));
        self.reached.resize(next as usize, 0);
        self.sets.resize(next as usize * self.blocks, [0; 4]);
    }

    #[inline(always)]
    pub fn gather(&mut self, table: &Table, cells: &[&[i64]], lane: usize, seen: &mut Seen) {
        let [slot, count, last] = [0, 1, 2].map(|column| self.lanes[column][lane]);
        if count == 0 {
            return;
        }
        let (slot, is_kept) = (slot as usize, slot != SPARE);
        let reached = self.reached[slot];
        let advanced = match self.stride {
            _ if is_kept && reached == count - 1 => self.take_in(slot, table.get(last)),
            // The box is convex, so it has all that lies between two of its positions.
            Some(stride) if is_kept && (1..=count).contains(&reached) && last >= FIRST => {
                (0..i64::from(count - reached)).rev().try_for_each(|back| {
                    self.take_in(slot, table.get((i64::from(last) - back * stride) as u32))
                })
            }
            _ => self.list(table, cells, lane),
        };
        match advanced {
            Ok(()) => seen.unite(&self.sets[slot * self.blocks..][..self.blocks]),
            Err(obstacle) => seen.insert(obstacle),
        }
    }

    #[inline(always)]
    fn take_in(&mut self, slot: usize, entry: Entry) -> Result<(), Entry> {
        if entry < ABSENT {
            return Err(entry);
        }
        if usize::from(entry >> 8) >= self.blocks {
            self.widen(usize::from(entry >> 8) + 1);
        }
        insert(&mut self.sets[slot * self.blocks..], entry);
        self.reached[slot] += 1;
        Ok(())
    }

    #[cold]
    fn widen(&mut self, least: usize) {
        let blocks = least.max(self.blocks * 5 / 4).min(256);
        let mut sets = vec![[0; 4]; self.reached.len() * blocks];
        for (new, old) in sets.chunks_mut(blocks).zip(self.sets.chunks(self.blocks)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.sets, self.blocks) = (sets, blocks);
    }

    /// Takes in the options that a lane's set lacks, one by one.
    #[inline(never)]
    fn list(&mut self, table: &Table, cells: &[&[i64]], lane: usize) -> Result<(), Entry> {
        let (slot, count) = (self.lanes[0][lane] as usize, self.lanes[1][lane]);
        if count as usize > gainsay_math::limits::ITEMS {
            return Err(ODD);
        }
        if slot == SPARE as usize || self.reached[slot] > count {
            self.reached[slot] = 0;
            self.sets[slot * self.blocks..][..self.blocks].fill([0; 4]);
        }
        let mut inputs: SmallVec<[i64; 8]> = cells.iter().map(|column| column[lane]).collect();
        inputs.insert(0, 0);
        while count - self.reached[slot] > 8 {
            let turns = (self.reached[slot]..count).take(512).map(i64::from);
            let mut columns: Vec<_> = inputs.iter().map(|&cell| vec![cell; turns.len()]).collect();
            columns[0] = turns.collect();
            let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
            let options = self.option.over(&columns, columns[0].len()).map_err(|_| ODD)?;
            let mut places = Vec::new();
            table.locate(options[0], &options[1..], &mut places);
            places.into_iter().try_for_each(|place| self.take_in(slot, table.get(place)))?;
        }
        for turn in self.reached[slot]..count {
            inputs[0] = turn.into();
            let option: SmallVec<[i64; 8]> = self.option.at(&inputs).map_err(|_| ODD)?.collect();
            let place = if option[0] == 0 { table.place(&option[1..]) } else { option[0] as u32 };
            self.take_in(slot, table.get(place))?;
        }
        Ok(())
    }
}
