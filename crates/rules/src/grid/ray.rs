//! A loop whose options are the first few of a list that many positions share.
//!
//! The list is named by its *keys*: the parts of the option that do not read the loop's variable.
//! Each list has a running set of its entries, so a position in a sweep adds only its last option.

mod sets;

use gainsay_language::symbolic::Kernel;
use gainsay_math::limits::ITEMS;
use smallvec::SmallVec;

use self::sets::{SPARE, Sets};
use super::seen::Seen;
use super::table::{Entry, FIRST, ODD, Table};

#[derive(Clone)]
pub struct Ray {
    keys: usize,
    /// From a turn of the loop and the cells, it gives the option's stand-in and cells.
    option: Kernel,
    /// What a turn adds to each cell, if that is constant and every option is there.
    steps: Option<Vec<i64>>,
    /// What it then adds to the place.
    stride: Option<i64>,
    sets: Sets,
    // For each lane: its set, its number of options, and the place of the last.
    own_sets: Vec<u32>,
    counts: Vec<u32>,
    pub lasts: Vec<u32>,
    /// The places of the options before the last, once many lanes of a batch have lacked just those.
    before_lasts: Vec<u32>,
    laggards: usize,
}

/// Another thread has the size before, if so many lanes of a batch are one option behind.
const MANY_LAGGARDS: usize = 8;

impl Ray {
    pub fn new(keys: usize, option: Kernel, steps: Option<Vec<i64>>) -> Ray {
        let (stride, sets, own_sets, counts, lasts, before_lasts, laggards) = Default::default();
        Ray { keys, option, steps, stride, sets, own_sets, counts, lasts, before_lasts, laggards }
    }

    /// Takes from `columns` the number of options, the keys, and the last option.
    #[inline(always)]
    pub fn prepare(&mut self, table: &Table, columns: &mut &[&[i64]], cells: usize) {
        let (own, rest) = columns.split_at(self.keys + cells + 2);
        *columns = rest;
        let (counts, (keys, last)) = (own[0], own[1..].split_at(self.keys));
        self.lasts.clear();
        self.before_lasts.clear();
        self.laggards = 0;
        table.locate(last[0], &last[1..], &mut self.lasts);
        self.stride = self.steps.as_ref().map(|steps| table.stride(steps));
        self.counts.resize(counts.len(), 0);
        for (own, &count) in self.counts.iter_mut().zip(counts) {
            *own = count.clamp(0, u32::MAX.into()) as u32;
        }
        self.sets.find(keys, &self.counts, &mut self.own_sets);
    }

    /// Adds a lane's options to `seen`, but perhaps not the last.
    #[inline(always)]
    pub fn gather(&mut self, table: &Table, cells: &[&[i64]], lane: usize, seen: &mut Seen) {
        let (set, last) = (self.own_sets[lane], self.lasts[lane]);
        let Some(earlier) = self.counts[lane].checked_sub(1) else { return };
        let reached = self.sets.reached(set);
        let caught_up = match self.stride {
            _ if set == SPARE => self.list(table, cells, lane),
            _ if reached == earlier => Ok(()),
            // The box is convex, so it has all that lies between two of its positions.
            Some(stride) if (1..earlier).contains(&reached) && last >= FIRST => {
                self.walk(table, set, i64::from(last), earlier - reached, stride)
            }
            _ if reached + 1 == earlier => self.catch_up(table, cells, lane),
            _ => self.list(table, cells, lane),
        };
        if let Err(obstacle) = caught_up {
            return seen.insert(obstacle);
        }
        seen.unite(self.sets.blocks(set));
        if self.sets.reached(set) == earlier {
            // An obstacle is left out here, and met where the last options are read.
            let _ = self.sets.take_in(set, table.get(last));
        }
    }

    /// Takes in so many options before the last, as other threads have solved them.
    #[inline(always)]
    fn walk(
        &mut self,
        table: &Table,
        set: u32,
        last: i64,
        turns: u32,
        stride: i64,
    ) -> Result<(), Entry> {
        for back in (0..i64::from(turns)).rev() {
            self.sets.take_in(set, table.get((last - (back + 1) * stride) as u32))?;
        }
        Ok(())
    }

    /// Takes in the one option before the last.
    fn catch_up(&mut self, table: &Table, cells: &[&[i64]], lane: usize) -> Result<(), Entry> {
        self.laggards += 1;
        if self.laggards == MANY_LAGGARDS {
            let turns: Vec<_> = self.counts.iter().map(|n| n.saturating_sub(2).into()).collect();
            let columns = [&[&turns[..]], cells].concat();
            if let Ok(options) = self.option.over(&columns, turns.len()) {
                table.locate(options[0], &options[1..], &mut self.before_lasts);
            }
        }
        match self.before_lasts.get(lane) {
            Some(&place) => self.sets.take_in(self.own_sets[lane], table.get(place)),
            None => self.list(table, cells, lane),
        }
    }

    /// Takes in the options before the last that a lane's set lacks.
    #[inline(never)]
    fn list(&mut self, table: &Table, cells: &[&[i64]], lane: usize) -> Result<(), Entry> {
        let (set, earlier) = (self.own_sets[lane], self.counts[lane] - 1);
        if set == SPARE || self.sets.reached(set) > earlier + 1 {
            self.sets.reset(set);
        }
        let mut turns = self.sets.reached(set)..earlier;
        if turns.len() > ITEMS {
            return Err(ODD);
        }
        let mut inputs = [0; 1 + super::MOST_CELLS];
        let inputs = &mut inputs[..1 + cells.len()];
        inputs[1..].iter_mut().zip(cells).for_each(|(input, column)| *input = column[lane]);
        while turns.len() > 8 {
            let next: Vec<_> = turns.by_ref().take(512).map(i64::from).collect();
            let others: Vec<_> = inputs[1..].iter().map(|&cell| vec![cell; next.len()]).collect();
            let columns: Vec<_> = [&next].into_iter().chain(&others).map(Vec::as_slice).collect();
            let options = self.option.over(&columns, next.len()).map_err(|_| ODD)?;
            let mut places = Vec::new();
            table.locate(options[0], &options[1..], &mut places);
            for place in places {
                self.sets.take_in(set, table.get(place))?;
            }
        }
        for turn in turns {
            inputs[0] = turn.into();
            let option: SmallVec<[i64; 8]> = self.option.at(inputs).map_err(|_| ODD)?.collect();
            let place = if option[0] == 0 { table.place(&option[1..]) } else { option[0] as u32 };
            self.sets.take_in(set, table.get(place))?;
        }
        Ok(())
    }
}
