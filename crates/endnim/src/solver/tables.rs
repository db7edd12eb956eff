//! The class of any row, from a table over its two end heights.
//!
//! While both end stacks last, moves leave the middle alone. So the rows that share a middle form
//! one table, each entry of which follows from its row and column, and whose edges come from the
//! tables of two shorter middles.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{ClassId, Classes, Reach, TooManyStates};
use gainsay_math::order::Order;
use gainsay_math::{limits, work};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::grid::{Filler, Grid};

/// Past either of these the tables are dropped, which keeps memory flat.
const CACHED_ENTRIES: usize = 12_000_000;
const CACHED_TABLES: usize = 200_000;

/// Part of a row, sharing its storage with the other parts.
#[derive(Clone)]
struct Middle {
    row: Rc<[u32]>,
    start: u32,
    end: u32,
}

impl Middle {
    fn new(stacks: &[u32]) -> Middle {
        Middle { row: stacks.into(), start: 0, end: stacks.len() as u32 }
    }
}

impl Borrow<[u32]> for Middle {
    fn borrow(&self) -> &[u32] {
        &self.row[self.start as usize..self.end as usize]
    }
}

impl Hash for Middle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[u32]>::hash(self.borrow(), state);
    }
}

impl PartialEq for Middle {
    fn eq(&self, other: &Middle) -> bool {
        <[u32]>::eq(self.borrow(), Borrow::<[u32]>::borrow(other))
    }
}

impl Eq for Middle {}

/// The classes for left heights `0..=left` and right heights `0..=right`.
#[derive(Clone, Copy)]
struct EndClasses {
    start: usize,
    left: u32,
    right: u32,
}

impl EndClasses {
    fn place(&self, left: u32, right: u32) -> usize {
        self.start + left as usize * (self.right as usize + 1) + right as usize
    }

    fn covers(&self, left: u32, right: u32) -> bool {
        left <= self.left && right <= self.right
    }
}

#[derive(Default)]
pub struct Tables {
    take: Take,
    pub classes: Classes,
    /// The classes of single stacks, by height.
    singles: Vec<ClassId>,
    tables: FxHashMap<Middle, EndClasses>,
    entries: Vec<ClassId>,
    filler: Filler,
    latest: Latest,
}

/// The table that `sweep_middle` made last. It is not cached with the others, which it would crowd
/// out.
#[derive(Default)]
struct Latest {
    middle: Vec<u32>,
    /// The greatest left height, right height and sum of the two.
    extent: [u32; 3],
    entries: Vec<ClassId>,
}

impl Tables {
    pub fn new(take: Take) -> Tables {
        Tables { take, ..Tables::default() }
    }

    /// The class of a row with no empty stacks.
    pub fn class(&mut self, stacks: &[u32]) -> Result<ClassId, TooManyStates> {
        let &[left, ref middle @ .., right] = stacks else {
            return Ok(self.single(stacks.first().copied().unwrap_or(0)));
        };
        // Checked before the cache, so that the answer does not depend on what was asked earlier.
        if has_too_many_followers(stacks) {
            return Err(TooManyStates);
        }
        let table = match self.tables.get(middle) {
            Some(table) if table.covers(left, right) => *table,
            _ => {
                let moves = self.take.listed().map_or(0, <[u32]>::len);
                let steps = most_followers(stacks.iter().copied()) * (2 + moves / 2);
                work::spend(steps + 50 * stacks.len().pow(2)).map_err(|_| TooManyStates)?;
                self.make_room();
                self.table(Middle::new(middle), left, right)
            }
        };
        Ok(self.entries[table.place(left, right)])
    }

    /// Solves the rows with this middle whose ends are at most `left` and `right`, and together at
    /// most `both`. They must be within the limit on states. If the middle is its own mirror, rows
    /// whose right end is the taller are left out.
    pub fn sweep_middle(&mut self, middle: &[u32], left: u32, right: u32, both: u32) {
        let extent = [left, right, both];
        let is_covered = self.latest.extent.iter().zip(extent).all(|(&had, asked)| had >= asked);
        if is_covered && self.latest.middle == middle {
            return;
        }
        self.make_room();
        let table = self.append_table(&Middle::new(middle), left, right, Some(both));
        middle.clone_into(&mut self.latest.middle);
        self.latest.extent = extent;
        self.latest.entries.clear();
        self.latest.entries.extend(self.entries.drain(table.start..));
    }

    /// The classes that `sweep_middle` found for one left end, by the height of the right end.
    #[inline]
    pub fn swept_line(&self, left: u32) -> &[ClassId] {
        let width = self.latest.extent[1] as usize + 1;
        &self.latest.entries[left as usize * width..][..width]
    }

    fn make_room(&mut self) {
        if self.entries.len() > CACHED_ENTRIES || self.tables.len() > CACHED_TABLES {
            self.tables.clear();
            self.entries.clear();
        }
    }

    fn single(&mut self, height: u32) -> ClassId {
        if self.singles.len() <= height as usize {
            let mut reach = Reach::default();
            let none = Reach::default();
            self.singles.clear();
            for next in 0..(height as usize + 1).next_power_of_two() {
                if let Some(amounts) = self.take.listed() {
                    reach.clear();
                    for below in amounts.iter().map_while(|&less| next.checked_sub(less as usize)) {
                        reach.add(&self.classes[self.singles[below]]);
                    }
                } else if let Some(&below) = self.singles.last() {
                    reach.add(&self.classes[below]);
                }
                self.singles.push(self.classes.above(&reach, &none));
            }
        }
        self.singles[height as usize]
    }

    fn table(&mut self, middle: Middle, left: u32, right: u32) -> EndClasses {
        let (left, right) = match self.tables.get(&middle) {
            Some(table) if table.covers(left, right) => return *table,
            Some(table) => grown(table, left, right),
            None => (left, right),
        };
        let table = self.append_table(&middle, left, right, None);
        self.tables.insert(middle, table);
        table
    }

    /// Makes a table at the end of the entries: all of it, or with `both` what a sweep needs.
    fn append_table(
        &mut self,
        middle: &Middle,
        left: u32,
        right: u32,
        both: Option<u32>,
    ) -> EndClasses {
        let stacks: &[u32] = middle.borrow();
        let shorter = stacks.first().zip(stacks.last()).map(|(&first, &last)| {
            let without_left =
                self.table(Middle { start: middle.start + 1, ..middle.clone() }, first, right);
            let without_right =
                self.table(Middle { end: middle.end - 1, ..middle.clone() }, left, last);
            (without_left, first, without_right, last)
        });
        let table = EndClasses { start: self.entries.len(), left, right };
        self.entries.resize(table.place(left, right) + 1, 0);
        for height in 1..=right {
            self.entries[table.place(0, height)] = match shorter {
                Some((without_left, first, ..)) => self.entries[without_left.place(first, height)],
                None => self.single(height),
            };
        }
        for height in 1..=left {
            self.entries[table.place(height, 0)] = match shorter {
                Some((.., without_right, last)) => self.entries[without_right.place(height, last)],
                None => self.single(height),
            };
        }
        let entries = &mut self.entries[table.start..];
        let grid = Grid {
            entries,
            width: right as usize + 1,
            most_boxes: both.unwrap_or(left + right) as usize,
            is_folded: both.is_some() && stacks.iter().eq(stacks.iter().rev()),
        };
        self.filler.fill(&self.take, grid, &mut self.classes);
        table
    }
}

/// The size for a table that was too small. It overshoots, so that questions about ever taller rows
/// stay cheap.
fn grown(old: &EndClasses, left: u32, right: u32) -> (u32, u32) {
    let grow = |old: u32, asked: u32| if asked > old { asked.max(old + old / 2) } else { old };
    let wide_left = grow(old.left, left);
    let wide_right = grow(old.right, right);
    if wide_left as usize * wide_right as usize > limits::STATES {
        (left, right)
    } else {
        (wide_left, wide_right)
    }
}

/// A quick test that the followers of a row are within the limit on states. Some rows that fail it
/// are within the limit too.
pub fn is_surely_within_limit(stacks: impl Iterator<Item = u32>) -> bool {
    most_followers(stacks) <= limits::STATES
}

/// The empty row aside.
#[inline]
pub fn most_followers(stacks: impl Iterator<Item = u32>) -> usize {
    // A follower is part of one stack, or has an end in each of two.
    let mut boxes = 0;
    let mut followers = 0;
    for height in stacks.map(|height| height as usize) {
        followers += height * (boxes + 1);
        boxes += height;
    }
    followers
}

/// Whether more distinct rows than the limit can be left of this one, mirror images counted apart.
fn has_too_many_followers(stacks: &[u32]) -> bool {
    if is_surely_within_limit(stacks.iter().copied()) {
        return false;
    }
    let boxes = stacks.iter().sum::<u32>() as usize;
    work::count(100 * boxes);
    // A follower is a substring of the row's cuts, and sorted suffixes count the distinct ones.
    let cuts = stacks
        .iter()
        .flat_map(|&height| (1..=height).map(move |box_| u8::from(box_ == height)))
        .collect_vec();
    let suffixes = (0..boxes).map(|start| &cuts[start..boxes - 1]).ordered();
    let new_prefixes = |(before, suffix): (&[u8], &[u8])| {
        suffix.len() - before.iter().zip(suffix).take_while(|(a, b)| a == b).count()
    };
    suffixes.tuple_windows().map(new_prefixes).sum::<usize>() > limits::STATES
}
