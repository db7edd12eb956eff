//! The sparse-space method, for moves that split a heap in two.
//!
//! A heap is *rare* if its nim-value has an even number of bits under a mask, and otherwise
//! *common*. Two common heaps add up to a rare value. So the few splits with a rare part give all
//! the common values among the options, and the least common value that they lack bounds the mex.
//! The other splits are tried only until every value below that has appeared.
//!
//! If all splits take an even number of counters, or all an odd one, a heap's parity may count as
//! one more bit. Any mask gives the right values, and a good one gives them soon.

use super::seen::Seen;

/// Splits into a smaller part from `least` to `most`, and the rest of `total`.
#[derive(Clone, Copy)]
pub struct Cut {
    pub total: usize,
    pub least: usize,
    pub most: usize,
}

/// A mark for each nim-value. The few more keep neighbours in different lines of the cache.
pub type Marks = [bool; (1 << 16) + 320];

#[derive(Clone, Default)]
pub struct SparseSpace {
    /// That of the counters which every split takes, if they agree.
    parity: Option<usize>,
    /// Its lowest bit is for the parity. It is 0 while no mask leaves few heaps rare.
    mask: usize,
    /// With their nim-values, in ascending order.
    rare: Vec<(u32, u16)>,
    /// The common values below the ceiling, for even heaps and for odd ones.
    common: [Vec<u16>; 2],
    /// A power of two above every nim-value so far.
    ceiling: usize,
    pub splits_tried: u64,
}

impl SparseSpace {
    pub fn new(parity: Option<usize>) -> SparseSpace {
        SparseSpace { parity, ceiling: 1, ..SparseSpace::default() }
    }

    pub fn ceiling(&self) -> usize {
        self.ceiling
    }

    pub fn raise_ceiling(&mut self, value: u16) {
        self.ceiling = self.ceiling.max((usize::from(value) + 1).next_power_of_two());
    }

    #[cfg(test)]
    pub fn has_mask(&self) -> bool {
        self.mask != 0
    }

    fn bits(&self, heap: usize, value: u16) -> usize {
        usize::from(value) << 1 | self.parity.map_or(0, |taken| (heap + taken) & 1)
    }

    fn is_rare(&self, heap: usize, value: u16) -> bool {
        (self.bits(heap, value) & self.mask).count_ones().is_multiple_of(2)
    }

    /// Takes note of the last of these nim-values.
    pub fn note(&mut self, values: &[u16]) {
        let (heap, value) = (values.len() - 1, values[values.len() - 1]);
        let has_risen = usize::from(value) >= self.ceiling;
        self.raise_ceiling(value);
        if heap >= 32 && heap.is_power_of_two() {
            self.choose_mask(values);
        } else if self.mask != 0 && self.is_rare(heap, value) {
            self.rare.push((heap as u32, value));
        }
        if has_risen || heap.is_power_of_two() {
            let values = || (0..self.ceiling).map(|value| value as u16);
            self.common = [0, 1].map(|heap| values().filter(|&v| !self.is_rare(heap, v)).collect());
        }
    }

    /// The Walsh-Hadamard transform gives the rare heaps less the common ones, for every mask.
    fn choose_mask(&mut self, values: &[u16]) {
        let mut excess = vec![0i64; 2 * self.ceiling];
        values.iter().enumerate().for_each(|(heap, &value)| excess[self.bits(heap, value)] += 1);
        for bit in (0..excess.len().ilog2()).map(|place| 1 << place) {
            for low in (0..excess.len()).filter(|low| low & bit == 0) {
                let (a, b) = (excess[low], excess[low + bit]);
                (excess[low], excess[low + bit]) = (a + b, a - b);
            }
        }
        let good = (1..excess.len()).filter(|&mask| excess[mask] < -(values.len() as i64) / 4);
        self.mask = good.min_by_key(|&mask| excess[mask]).unwrap_or(0);
        let heaps = (0..).zip(values.iter().copied()).filter(|_| self.mask != 0);
        self.rare = heaps.filter(|&(heap, value)| self.is_rare(heap as usize, value)).collect();
    }

    /// The nim-value of the heap after `values`, whose other options are marked or `seen`.
    pub fn mex(
        &mut self,
        values: &[u16],
        cuts: &mut [Cut],
        marks: &mut Marks,
        seen: &Seen,
    ) -> usize {
        let lacks = |marks: &Marks, value: usize| {
            !(value < self.ceiling && marks[value] || seen.has_code(value))
        };
        let mut bound = self.ceiling;
        if self.mask != 0 {
            for &Cut { total, least, most } in cuts.iter() {
                for (least, most) in [(least, most), (total - most, total - least)] {
                    mark_rare(self.rare_between(least, most), values, total, marks);
                }
            }
            self.splits_tried += (cuts.len() * self.rare.len()) as u64;
            let mut common = self.common[values.len() & 1].iter().map(|&value| value.into());
            bound = common.find(|&value| lacks(marks, value)).unwrap_or(bound);
        }
        let (mut mex, mut stretch) = (0, 16);
        loop {
            while !lacks(marks, mex) {
                mex += 1;
            }
            if mex >= bound || cuts.iter().all(|cut| cut.least > cut.most) {
                gainsay_math::work::count(mex);
                return mex;
            }
            for Cut { total, least, most } in cuts.iter_mut().filter(|cut| cut.least <= cut.most) {
                let end = (*least + stretch).min(*most + 1);
                mark_pairs(
                    &values[*least..end],
                    &values[*total + 1 - end..=*total - *least],
                    marks,
                );
                self.splits_tried += (end - *least) as u64;
                *least = end;
            }
            stretch += stretch / 64 * 16 + 16;
        }
    }

    fn rare_between(&self, least: usize, most: usize) -> &[(u32, u16)] {
        let below = |end: usize| match (self.rare.first(), self.rare.last()) {
            (Some(first), _) if end <= first.0 as usize => 0,
            (_, Some(last)) if end > last.0 as usize => self.rare.len(),
            _ => self.rare.partition_point(|&(heap, _)| (heap as usize) < end),
        };
        &self.rare[below(least)..below(most + 1)]
    }
}

fn mark_rare(rare: &[(u32, u16)], values: &[u16], total: usize, marks: &mut Marks) {
    let sum = |(heap, value): (u32, u16)| usize::from(value ^ values[total - heap as usize]);
    let (fours, rest) = rare.as_chunks();
    for &[a, b, c, d] in fours {
        for sum in [sum(a), sum(b), sum(c), sum(d)] {
            marks[sum] = true;
        }
    }
    for &each in rest {
        marks[sum(each)] = true;
    }
}

/// Pairs the first of the smaller parts with the last of the larger, and so on.
fn mark_pairs(smaller: &[u16], larger: &[u16], marks: &mut Marks) {
    let ((smaller, small_rest), (large_rest, larger)) =
        (smaller.as_chunks::<8>(), larger.as_rchunks::<8>());
    for (smaller, larger) in smaller.iter().zip(larger.iter().rev()) {
        for place in 0..8 {
            marks[usize::from(smaller[place] ^ larger[7 - place])] = true;
        }
    }
    for (a, b) in small_rest.iter().zip(large_rest.iter().rev()) {
        marks[usize::from(a ^ b)] = true;
    }
}
