//! How the rows of one size are dealt into blocks, so that a row and its mirror are counted once.
//!
//! Gap `i` lies after box `i`, and is bit `i` of a row's cuts. The first and last `free_gaps` gaps
//! are the ends, and the rest the middle. Of a middle and its mirror only one is used; a middle
//! that is its own mirror is counted with only one of each pair of mirrored ends.

use std::ops::{ControlFlow, Range};

use super::lanes::Lanes;

/// With more, a block no longer fits in cache; with fewer, more of the work goes to its middle.
const MOST_FREE_GAPS: u32 = 6;

/// The blocks of one size, from 1 to 63 boxes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub boxes: u32,
    pub free_gaps: u32,
}

impl Layout {
    pub fn new(boxes: u32) -> Layout {
        let to_fill_lanes = Lanes::COUNT.ilog2() + 2;
        let free_gaps = ((boxes - 1).saturating_sub(to_fill_lanes) / 2).min(MOST_FREE_GAPS);
        Layout { boxes, free_gaps }
    }

    fn middle_gaps(&self) -> u32 {
        self.boxes - 1 - 2 * self.free_gaps
    }

    /// A middle is an unordered pair of halves, and the central gap if there is one.
    pub fn middles(&self) -> u64 {
        let halves = 1u64 << (self.middle_gaps() / 2);
        (halves * (halves + 1) / 2) << (self.middle_gaps() % 2)
    }

    pub fn blocks(&self) -> u64 {
        self.middles().div_ceil(Lanes::COUNT as u64)
    }

    /// The ways to cut both ends.
    pub fn ends(&self) -> u32 {
        1 << (2 * self.free_gaps)
    }

    fn middle(&self, index: u64) -> u64 {
        let gaps = self.middle_gaps();
        let has_centre = gaps % 2;
        let pair = index >> has_centre;
        // Pairs are numbered `greater * (greater + 1) / 2 + lesser`, which this inverts.
        let greater = (((8 * u128::from(pair) + 1).isqrt() - 1) / 2) as u64;
        let lesser = pair - greater * (greater + 1) / 2;
        let centre = (index & u64::from(has_centre)) << (gaps / 2);
        greater | centre | mirrored(lesser, gaps)
    }

    pub fn block(&self, index: u64) -> Block {
        let first = index * Lanes::COUNT as u64;
        let gaps = self.middle_gaps() as usize;
        let middles: Vec<u64> =
            (first..self.middles()).take(Lanes::COUNT).map(|index| self.middle(index)).collect();
        let mut used = Lanes::NONE;
        let mut palindromes = Lanes::NONE;
        let mut cut = vec![Lanes::NONE; gaps];
        let mut by_cuts = vec![Lanes::NONE; gaps + 1];
        for (lane, &middle) in middles.iter().enumerate() {
            used.insert(lane);
            by_cuts[middle.count_ones() as usize].insert(lane);
            if middle == mirrored(middle, gaps as u32) {
                palindromes.insert(lane);
            }
            (0..gaps).filter(|gap| (middle >> gap) & 1 == 1).for_each(|gap| cut[gap].insert(lane));
        }
        let mut masks = Vec::new();
        let mut runs = Vec::new();
        for from in 0..gaps {
            let start = masks.len();
            let uncut = cut[from..].iter().scan(used, |uncut, &cut| {
                *uncut = uncut.without(cut);
                (!uncut.is_empty()).then_some(*uncut)
            });
            masks.extend(uncut);
            runs.push(start..masks.len());
        }
        let Layout { boxes, free_gaps } = *self;
        Block { boxes, free_gaps, middles, used, palindromes, by_cuts, masks, runs }
    }
}

/// The low `width` bits in reverse order.
#[inline]
fn mirrored(bits: u64, width: u32) -> u64 {
    bits.reverse_bits().unbounded_shr(64 - width)
}

/// One middle in each lane, with every way to cut the ends.
///
/// Ends are numbered by the right gaps and then the left gaps, each read from the middle outwards.
pub struct Block {
    pub boxes: u32,
    pub free_gaps: u32,
    middles: Vec<u64>,
    used: Lanes,
    palindromes: Lanes,
    /// The lanes by how many cuts their middle has.
    pub by_cuts: Vec<Lanes>,
    /// For each middle gap, a range of `masks`. The first has the lanes that leave that gap uncut,
    /// the second those that also leave the next uncut, and so on while any lane is left.
    runs: Vec<Range<usize>>,
    masks: Vec<Lanes>,
}

impl Block {
    #[inline]
    fn left_and_right(&self, ends: u32) -> (u32, u32) {
        let ways_to_cut_one_end = 1 << self.free_gaps;
        (ends % ways_to_cut_one_end, ends >> self.free_gaps)
    }

    /// The cuts of the ends with this number, as bits of a whole row.
    #[inline]
    pub fn end_cuts(&self, ends: u32) -> u64 {
        let (left, right) = self.left_and_right(ends);
        u64::from(left) | mirrored(right.into(), self.boxes - 1)
    }

    /// The cuts of one lane's middle, as bits of a whole row.
    #[inline]
    pub fn middle_cuts(&self, lane: usize) -> u64 {
        self.middles[lane] << self.free_gaps
    }

    /// The lanes that stand for a row and its mirror, with these ends.
    #[inline]
    pub fn counted(&self, ends: u32) -> Lanes {
        let (left, right) = self.left_and_right(ends);
        if left <= right { self.used } else { self.used.without(self.palindromes) }
    }

    /// A *node* is where an interval starts. Inside the left end it also says how the gaps from
    /// there to the middle are cut: it is a 1 followed by those gaps.
    pub fn nodes(&self) -> usize {
        self.left_end_nodes() + self.boxes as usize
    }

    #[inline]
    fn left_end_nodes(&self) -> usize {
        2 << self.free_gaps
    }

    /// Every start with its node, depth first from the right, so that a node's options are still in
    /// the nearest cache.
    pub fn nodes_in_order(&self) -> Vec<(u32, usize)> {
        let mut order: Vec<_> = (self.free_gaps + 1..self.boxes)
            .rev()
            .map(|start| (start, self.nodes_at(start).start))
            .collect();
        let mut open = vec![(self.free_gaps, 1)];
        while let Some((start, node)) = open.pop() {
            order.push((start, node));
            if let Some(before) = start.checked_sub(1) {
                open.extend([(before, 2 * node + 1), (before, 2 * node)]);
            }
        }
        order
    }

    #[inline]
    fn nodes_at(&self, start: u32) -> Range<usize> {
        match self.free_gaps.checked_sub(start) {
            Some(gaps) => (1 << gaps)..(2 << gaps),
            None => {
                let node = self.left_end_nodes() + start as usize;
                node..node + 1
            }
        }
    }

    /// The node that is left once `amount` boxes are gone from the left.
    #[inline]
    pub fn node_after(&self, start: u32, node: usize, amount: u32) -> usize {
        if start + amount <= self.free_gaps {
            node >> amount
        } else {
            self.nodes_at(start + amount).start
        }
    }

    /// The cuts that a node fixes, as bits of a whole row.
    #[inline]
    pub fn left_cuts(&self, start: u32, node: usize) -> u64 {
        ((node as u64) << start.min(self.free_gaps)) & ((1 << self.free_gaps) - 1)
    }

    /// Which lanes leave uncut those of these gaps that lie in the middle: all, those of a mask, or
    /// none (a break).
    #[inline]
    pub fn uncut(&self, gaps: Range<u32>) -> ControlFlow<(), Option<usize>> {
        let from = gaps.start.saturating_sub(self.free_gaps) as usize;
        let to = (gaps.end.saturating_sub(self.free_gaps) as usize).min(self.runs.len());
        if from >= to {
            return ControlFlow::Continue(None);
        }
        let mask = self.runs[from].start + (to - from - 1);
        if mask < self.runs[from].end {
            ControlFlow::Continue(Some(mask))
        } else {
            ControlFlow::Break(())
        }
    }

    /// The lanes in which, with these ends, some run of `height` gaps has no cut.
    pub fn with_stack_above(&self, height: u32, end_cuts: u64) -> Lanes {
        let mut lanes = Lanes::NONE;
        for start in 0..self.boxes.saturating_sub(height) {
            if (end_cuts >> start).trailing_zeros() >= height {
                match self.uncut(start..start + height) {
                    ControlFlow::Continue(None) => return Lanes::ALL,
                    ControlFlow::Continue(Some(mask)) => lanes = lanes | self.masks[mask],
                    ControlFlow::Break(()) => {}
                }
            }
        }
        lanes
    }

    #[inline]
    pub fn mask(&self, place: usize) -> &Lanes {
        &self.masks[place]
    }
}
