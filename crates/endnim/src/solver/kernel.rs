//! The classes of millions of rows at a time, with no table of all rows.
//!
//! A row of n boxes is n - 1 gaps, each cut or not, and its options are its prefixes and suffixes.
//! A *block* fixes the middle gaps and tries every way to cut a few gaps at each end. It needs
//! nothing from outside itself, and has the same shape for every middle, so each middle is one bit
//! lane of a wide word. A value is stored one-hot: plane `v` holds the lanes whose value is `v`.
//! The union over options is then OR, and mex a chain of ANDs.
//!
//! Nothing is assumed of the values. Planes are added until every lane has its mex. Genus terms are
//! left out until some row is found wild, and a block starts again with more of them if some row's
//! terms have not begun to repeat.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{Class, ClassId, Classes};
use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use super::block::Block;
use super::lanes::Lanes;
use super::mark::TameClasses;

/// Planes `2i` and `2i + 1`. They go together because adding the nimber *2 excludes a value and its
/// xor with 1.
type Pair = [Lanes; 2];

/// The pairs that one pass over the options fills, while every row is tame.
const TAME_STEP: usize = 3;

/// One solved interval of boxes, whose planes took so many steps.
///
/// While every row is tame, at `start` stand the misère values 0 and 1, and then the nim-values.
/// Otherwise there stands the mask of wild lanes, and then, for each step, a `Pair` for each
/// channel: the nim-value first and the genus terms after it.
#[derive(Clone, Copy, Default)]
struct Entry {
    start: u32,
    steps: u32,
}

/// The rows of a block that share their ends and their class.
pub struct Group {
    pub class: ClassId,
    pub lanes: Lanes,
    pub rows: u32,
}

/// Is shown each way to cut the ends, by its number in the block, with the rows that it gives.
pub type Visitor<'a> = dyn FnMut(u32, &[Group], &Classes) -> ControlFlow<()> + 'a;

enum Halt {
    /// The visitor has seen enough.
    Asked,
    /// Some row needs more genus terms than are stored.
    Unsettled,
}

#[derive(Default)]
pub struct Kernel {
    take: Take,
    /// The nim-value and the stored genus terms, of which the last two repeat. There are no terms
    /// while every row is tame.
    channels: usize,
    planes: Vec<Pair>,
    used: usize,
    /// The entries of the intervals that end at box `j`, by `Block::node`, for each `j` along the
    /// present path.
    columns: Vec<Vec<Entry>>,
    empty: Entry,
    options: Vec<Entry>,
    /// Options that only some lanes have, with the place of their mask.
    partial_options: Vec<(Entry, usize)>,
    /// For each channel, the lanes that have not found their mex yet.
    open: Vec<Lanes>,
    groups: Vec<Group>,
    values: Vec<u32>,
    tame: TameClasses,
    pub classes: Classes,
}

impl Kernel {
    pub fn new(take: Take) -> Kernel {
        Kernel { take, channels: 1, ..Kernel::default() }
    }

    /// Visits the block's ends in `ends` in order, until the visitor breaks, with the widest
    /// vectors on offer.
    pub fn solve(&mut self, block: &Block, ends: Range<u32>, visit: &mut Visitor) {
        thread_local! {
            /// Tens of megabytes of scratch space, which all the sweeps on a thread share.
            static PLANES: Cell<Vec<Pair>> = const { Cell::new(Vec::new()) };
        }
        self.planes = PLANES.take();
        solve_vectorised(self, block, ends, visit);
        PLANES.set(std::mem::take(&mut self.planes));
    }

    /// The same code without special instructions. It is what runs where there are none.
    ///
    /// `ABREAST` channels share one pass over the options: 2, or 4 where the registers hold as
    /// many.
    #[inline(always)]
    pub fn solve_portably<const ABREAST: usize>(
        &mut self,
        block: &Block,
        mut ends: Range<u32>,
        visit: &mut Visitor,
    ) {
        while let Err(Halt::Unsettled) = self.walk::<ABREAST>(block, &mut ends, visit) {
            self.channels = (self.channels + 1).max(3);
        }
    }

    /// Grows the rows to the right a box at a time, depth first. `ends.start` follows the visits.
    #[inline(always)]
    fn walk<const ABREAST: usize>(
        &mut self,
        block: &Block,
        ends: &mut Range<u32>,
        visit: &mut Visitor,
    ) -> Result<(), Halt> {
        let boxes = block.boxes;
        let free = block.free_gaps;
        self.columns.resize_with(boxes as usize + 1, Vec::new);
        self.columns.iter_mut().for_each(|column| column.resize(block.nodes(), Entry::default()));
        self.open.resize(self.channels, Lanes::NONE);
        self.used = 0;
        self.options.clear();
        self.partial_options.clear();
        self.empty = self.solve_entry::<ABREAST>(block)?;

        // The planes are a stack. A mark is its height where a column begins, so that solving that
        // column again frees the later ones.
        let mut marks = vec![self.used; boxes as usize + 2];
        let order = block.nodes_in_order();
        let mut path_marks = marks.clone();
        let mut first_stale = 1;
        while ends.start < ends.end {
            let right = ends.start >> free;
            let right_cuts = block.end_cuts(right << free);
            for end in first_stale..=boxes {
                self.used = marks[end as usize];
                for &(start, node) in order.iter().filter(|(start, _)| *start < end) {
                    let left = node as u32 & ((1 << free) - 1);
                    let number = (right << free) | left;
                    let whole = start == 0 && end == boxes;
                    if whole && !ends.contains(&number) {
                        continue;
                    }
                    // No later column reads the last, so of that only the path to this node is
                    // kept.
                    if end == boxes && start + 1 < end {
                        self.used = path_marks[start as usize + 1];
                    }
                    let cuts = right_cuts | block.left_cuts(start, node);
                    self.gather_options(block, start, end, node, cuts);
                    let entry = self.solve_entry::<ABREAST>(block)?;
                    self.columns[end as usize][node] = entry;
                    path_marks[start as usize] = self.used;
                    if whole {
                        match self.channels {
                            1 => self.group_tame(entry, block.counted(number)),
                            _ => self.group(entry, block.counted(number)),
                        }
                        ends.start = number + 1;
                        if visit(number, &self.groups, &self.classes).is_break() {
                            return Err(Halt::Asked);
                        }
                    }
                }
                marks[end as usize + 1] = self.used;
            }
            // Counting up by one changes this many of the last gaps, and so of the last columns.
            first_stale = (boxes + 1).saturating_sub(right.trailing_ones() + 1);
        }
        Ok(())
    }

    /// Lists the options of the boxes `start..end`, whose gaps outside the middle are cut as in
    /// `cuts`.
    #[inline(always)]
    fn gather_options(&mut self, block: &Block, start: u32, end: u32, node: usize, cuts: u64) {
        self.options.clear();
        self.partial_options.clear();
        for from_left in [true, false] {
            for amount in 1..=end - start {
                // The boxes taken must be of one stack, so the gaps between them must be uncut.
                let gaps =
                    if from_left { start..start + amount - 1 } else { end - amount..end - 1 };
                let bits_of_gaps = (1 << (amount - 1)) - 1;
                if (cuts >> gaps.start) & bits_of_gaps != 0 {
                    break;
                }
                let ControlFlow::Continue(mask) = block.uncut(gaps) else { break };
                if !self.take.allows(amount) {
                    continue;
                }
                let option = match (amount == end - start, from_left) {
                    (true, _) => self.empty,
                    (_, true) => self.columns[end as usize][block.node_after(start, node, amount)],
                    (_, false) => self.columns[(end - amount) as usize][node],
                };
                match mask {
                    None => self.options.push(option),
                    Some(mask) => self.partial_options.push((option, mask)),
                }
            }
        }
    }

    /// Computes the entry whose options were just gathered.
    #[inline(always)]
    fn solve_entry<const ABREAST: usize>(&mut self, block: &Block) -> Result<Entry, Halt> {
        // A mex is at most the number of options plus two, and a row has at most two options for
        // each box.
        let room = 1 + (block.boxes as usize + 2) * self.channels + TAME_STEP;
        if self.planes.len() < self.used + room {
            self.planes.resize(self.used + 2 * room, [Lanes::NONE; 2]);
        }
        match self.channels {
            1 => self.solve_tame(block),
            // The same code twice: the compiler unrolls the copy whose number of channels it knows.
            4 => self.solve_channels::<ABREAST>(block, 4),
            channels => self.solve_channels::<1>(block, channels),
        }
    }

    /// Halts if the entry is wild in any lane. `Mark` says why two misère planes can tell.
    #[inline(always)]
    fn solve_tame(&mut self, block: &Block) -> Result<Entry, Halt> {
        let (solved, fresh) = self.planes.split_at_mut(self.used);
        let options = &self.options[..];
        let partial_options = &self.partial_options[..];
        let [mut misere, low, next] = unions(solved, options, partial_options, block, 0, 0);
        if options.is_empty() {
            // In misère play a row with no move has the value 1.
            let without =
                |stuck: Lanes, &(_, mask): &(Entry, usize)| stuck.without(*block.mask(mask));
            misere[0] = misere[0] | partial_options.iter().fold(Lanes::ALL, without);
        }
        let mut misere_open = Lanes::ALL;
        let mut open = Lanes::ALL;
        fresh[0] = mex_step(&mut misere_open, misere, Lanes::NONE);
        fresh[1] = mex_step(&mut open, low, Lanes::NONE);
        if !(open ^ misere_open).is_empty() {
            return Err(Halt::Unsettled);
        }
        fresh[2] = mex_step(&mut open, next, Lanes::NONE);
        let mut steps = 1;
        while !open.is_empty() {
            let offset = steps as usize * TAME_STEP;
            let seen = unions::<TAME_STEP>(solved, options, partial_options, block, steps, offset);
            for (found, seen) in fresh[offset..][..TAME_STEP].iter_mut().zip(seen) {
                *found = mex_step(&mut open, seen, Lanes::NONE);
            }
            steps += 1;
        }
        let entry = Entry { start: self.used as u32, steps };
        self.used += steps as usize * TAME_STEP;
        Ok(entry)
    }

    #[inline(always)]
    fn solve_channels<const ABREAST: usize>(
        &mut self,
        block: &Block,
        channels: usize,
    ) -> Result<Entry, Halt> {
        let (solved, fresh) = self.planes.split_at_mut(self.used);
        let options = &self.options[..];
        let partial_options = &self.partial_options[..];
        let open = &mut self.open[..channels];

        let mut wild = Lanes::NONE;
        let mut stuck = if options.is_empty() { Lanes::ALL } else { Lanes::NONE };
        for option in options {
            wild = wild | solved[option.start as usize][0];
        }
        for &(option, mask) in partial_options {
            wild = wild | (solved[option.start as usize][0] & *block.mask(mask));
            stuck = stuck.without(*block.mask(mask));
        }

        let mut pair = 0;
        let mut check_open = Lanes::ALL;
        let mut unsettled = Lanes::NONE;
        loop {
            let offset = 1 + pair as usize * channels;
            let out = &mut fresh[offset..offset + channels];
            let mut any_open = Lanes::NONE;
            let mut excluded = Lanes::NONE;
            let mut repeated = [Lanes::NONE; 2];
            for first in (0..channels / ABREAST).map(|turn| turn * ABREAST) {
                let at = offset + first;
                let unions = unions::<ABREAST>(solved, options, partial_options, block, pair, at);
                for (channel, mut seen) in (first..first + ABREAST).zip(unions) {
                    if channel == channels - 2 {
                        repeated = seen;
                    }
                    if channel == 1 && pair == 0 {
                        // In misère play a row with no move has the value 1.
                        seen[0] = seen[0] | stuck;
                    }
                    let mut still_open = if pair == 0 { Lanes::ALL } else { open[channel] };
                    let found = mex_step(&mut still_open, seen, excluded);
                    out[channel] = found;
                    open[channel] = still_open;
                    any_open = any_open | still_open;
                    if channel > 0 {
                        excluded = found[0] | found[1];
                    }
                }
            }
            // The options' terms repeat, so the next term sees what the one two before it saw, and
            // must equal it.
            let next = mex_step(&mut check_open, repeated, excluded);
            let two_before = out[channels - 2];
            unsettled = unsettled | (next[0] ^ two_before[0]) | (next[1] ^ two_before[1]);
            let normal = out[0];
            let misere = out[1];
            // Tame values are equal, except that 0 and 1 may be swapped.
            wild = match pair {
                0 => wild | ((normal[0] | normal[1]) ^ (misere[0] | misere[1])),
                _ => wild | (normal[0] ^ misere[0]) | (normal[1] ^ misere[1]),
            };
            pair += 1;
            if any_open.is_empty() {
                break;
            }
        }
        if !unsettled.is_empty() {
            return Err(Halt::Unsettled);
        }
        fresh[0][0] = wild;
        let entry = Entry { start: self.used as u32, steps: pair };
        self.used += 1 + pair as usize * channels;
        Ok(entry)
    }

    #[inline(always)]
    fn group_tame(&mut self, entry: Entry, counted: Lanes) {
        self.groups.clear();
        let planes = &self.planes[entry.start as usize..][..entry.steps as usize * TAME_STEP];
        let (misere, normal) = planes.as_flattened().split_at(2);
        let classes = self.tame.below(normal.len(), &mut self.classes);
        let mut add = |class: ClassId, lanes: Lanes| {
            let lanes = lanes & counted;
            if !lanes.is_empty() {
                self.groups.push(Group { class, lanes, rows: lanes.count() });
            }
        };
        for value in 0..2 {
            add(classes[TameClasses::place(value, true)], normal[value].without(misere[value]));
            add(classes[TameClasses::place(value, false)], normal[value] & misere[value]);
        }
        for value in 2..normal.len() {
            add(classes[TameClasses::place(value, false)], normal[value]);
        }
    }

    /// Sorts the lanes of an entry by class.
    #[inline(always)]
    fn group(&mut self, entry: Entry, mut lanes: Lanes) {
        self.groups.clear();
        let planes = &self.planes[entry.start as usize..];
        while let Some(lane) = lanes.first() {
            let wild = planes[0][0];
            let mut alike = if wild.has(lane) { lanes & wild } else { lanes.without(wild) };
            self.values.clear();
            for channel in 0..self.channels {
                let plane =
                    |value: usize| &planes[1 + value / 2 * self.channels + channel][value % 2];
                let mut value = 0;
                while !plane(value).has(lane) {
                    value += 1;
                }
                alike = alike & *plane(value);
                self.values.push(value as u32);
            }
            let class = Class::new(self.values[0], self.values[1..].into(), !wild.has(lane));
            let class = self.classes.id(class);
            self.groups.push(Group { class, lanes: alike, rows: alike.count() });
            lanes = lanes.without(alike);
        }
    }
}

/// The union over the options of a few pairs, which stand at `offset` in the entries that took this
/// step.
#[inline(always)]
fn unions<const ABREAST: usize>(
    solved: &[Pair],
    options: &[Entry],
    partial_options: &[(Entry, usize)],
    block: &Block,
    step: u32,
    offset: usize,
) -> [Pair; ABREAST] {
    let mut unions = [[Lanes::NONE; 2]; ABREAST];
    for option in options {
        if step < option.steps {
            for (seen, planes) in
                unions.iter_mut().zip(&solved[option.start as usize + offset..][..ABREAST])
            {
                *seen = [seen[0] | planes[0], seen[1] | planes[1]];
            }
        }
    }
    for &(option, mask) in partial_options {
        if step < option.steps {
            let mask = *block.mask(mask);
            for (seen, planes) in
                unions.iter_mut().zip(&solved[option.start as usize + offset..][..ABREAST])
            {
                *seen = [seen[0] | (planes[0] & mask), seen[1] | (planes[1] & mask)];
            }
        }
    }
    unions
}

/// The open lanes whose mex is the first or the second value of a pair. They are open no longer.
#[inline(always)]
fn mex_step(open: &mut Lanes, seen: Pair, excluded: Lanes) -> Pair {
    let eligible = open.without(excluded);
    let found = [eligible.without(seen[0]), (eligible & seen[0]).without(seen[1])];
    *open = open.without(found[0] | found[1]);
    found
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx2+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
fn solve_vectorised(kernel: &mut Kernel, block: &Block, ends: Range<u32>, visit: &mut Visitor) {
    const ABREAST: usize = if target_cfg_f!(target_feature = "avx512f") { 4 } else { 2 };
    kernel.solve_portably::<ABREAST>(block, ends, visit);
}
