//! Fills one table of classes over two end heights, from its edges.

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{Class, ClassId, Classes, Reach};
use rustc_hash::FxHashMap;

use super::mark::TameClasses;

/// Past this many, the remembered unions are dropped.
const MOST_UNIONS: usize = 1 << 18;

/// A line for each left height from 0, with a place for each right height from 0.
pub struct Grid<'a> {
    pub entries: &'a mut [ClassId],
    pub width: usize,
    /// Entries whose two heights add up to more are not wanted.
    pub most_boxes: usize,
    /// The middle is its own mirror, and entries whose right end is the taller are not wanted.
    pub is_folded: bool,
}

impl Grid<'_> {
    /// Each left height but 0, with the greatest right height that is wanted beside it.
    fn lines(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Grid { width, most_boxes, .. } = *self;
        (1..(self.entries.len() / width).min(most_boxes))
            .map(move |left| (left, (width - 1).min(most_boxes - left)))
    }
}

#[derive(Default)]
pub struct Filler {
    tame: TameClasses,
    /// What moves on the left reach in each column, and moves on the right in the line in hand.
    down: Vec<LowValues>,
    high_down: Vec<u64>,
    high_along: Vec<u64>,
    /// The digest of each class, and of each entry of the grid in hand.
    of_class: Vec<Digest>,
    of_entry: Vec<Digest>,
    /// The class of a row by the union of its options' digests.
    above: FxHashMap<Digest, ClassId>,
    reach: Reach,
}

/// Sets of the nim-values below 64 and of the misère values below 2.
#[derive(Clone, Copy, Default)]
struct LowValues {
    normal: u64,
    misere: u64,
}

impl Filler {
    pub fn fill(&mut self, take: &Take, mut grid: Grid, classes: &mut Classes) {
        if let Some(amounts) = take.listed() {
            self.fill_by_amounts(amounts, grid, classes);
        } else if self.fill_while_tame(&mut grid, classes).is_none() {
            fill_by_reach(grid, classes);
        }
    }

    /// Any amount may be taken. It gives up at the first wild row.
    fn fill_while_tame(&mut self, grid: &mut Grid, classes: &mut Classes) -> Option<()> {
        // A mex is at most the number of options.
        let values = grid.entries.len() / grid.width + grid.width;
        let words = values / 64;
        let Filler { tame, down, high_down, high_along, .. } = self;
        let tame = tame.below(values, classes);
        down.clear();
        high_down.clear();
        high_down.resize(grid.width * words, 0);
        for (right, &edge) in grid.entries[..grid.width].iter().enumerate().skip(1) {
            down.push(reach_of(&classes[edge], &mut high_down[right * words..][..words])?);
        }
        for (left, last) in grid.lines() {
            let diagonal = if grid.is_folded { left } else { usize::MAX };
            let last = last.min(diagonal);
            let (edge, line) = grid.entries[left * grid.width..][..=last].split_first_mut()?;
            high_along.clear();
            high_along.resize(words, 0);
            let mut along = reach_of(&classes[*edge], high_along)?;
            for (right, (entry, down)) in (1..).zip(line.iter_mut().zip(down.iter_mut())) {
                if right == diagonal {
                    // So far this column is the mirror of this line.
                    *down = along;
                    high_down[right * words..][..words].copy_from_slice(high_along);
                }
                let normal = least_missing(along.normal | down.normal);
                let misere = least_missing(along.misere | down.misere) & 3;
                if (normal & 3 == 0) != (misere == 0) {
                    return None;
                }
                let nim_value = match normal {
                    0 => 64 + take_mex(high_along, &mut high_down[right * words..][..words]),
                    _ => normal.trailing_zeros() as usize,
                };
                *entry = tame[TameClasses::place(nim_value, normal & 3 != misere)];
                for reach in [&mut along, down] {
                    reach.normal |= normal;
                    reach.misere |= misere;
                }
            }
        }
        Some(())
    }

    fn fill_by_amounts(&mut self, amounts: &[u32], grid: Grid, classes: &mut Classes) {
        let width = grid.width;
        // Only the lines that a move can reach are kept, each at its height modulo their number.
        let lines = grid.entries.len() / width;
        let reachable = |amount: &&u32| (**amount as usize) < lines;
        let kept = amounts.iter().rfind(reachable).map_or(1, |&most| most as usize + 1);
        let kept = kept.next_power_of_two();
        let line_start = |left: usize| (left & (kept - 1)) * width;
        let mut digests = std::mem::take(&mut self.of_entry);
        digests.resize(digests.len().max(kept.min(lines) * width), 0);
        for (digest, &edge) in digests.iter_mut().zip(&grid.entries[..width]).skip(1) {
            *digest = self.digest(edge, classes);
        }
        let lowered = |height: usize| {
            amounts.iter().map_while(move |&amount| height.checked_sub(amount as usize))
        };
        for (left, last) in grid.lines() {
            let start = line_start(left);
            digests[start..=start + last].fill(0);
            for lower in lowered(left) {
                let ranges =
                    [start..start + last + 1, line_start(lower)..line_start(lower) + last + 1];
                let [line, options] = digests.get_disjoint_mut(ranges).expect("the lines differ");
                line.iter_mut().zip(options).for_each(|(union, option)| *union |= *option);
            }
            let line = &mut digests[start..=start + last];
            line[0] = self.digest(grid.entries[left * width], classes);
            for right in 1..=last {
                let union = lowered(right).fold(line[right], |union, lower| union | line[lower]);
                let class = self.above.get(&union).copied().unwrap_or_else(|| {
                    let by_left = lowered(left).map(|lower| lower * width + right);
                    let by_right = lowered(right).map(|lower| left * width + lower);
                    self.learn(union, by_left.chain(by_right).map(|at| grid.entries[at]), classes)
                });
                grid.entries[left * width + right] = class;
                line[right] = self.digest(class, classes);
            }
        }
        self.of_entry = digests;
    }

    #[cold]
    fn learn(
        &mut self,
        union: Digest,
        options: impl Iterator<Item = ClassId>,
        classes: &mut Classes,
    ) -> ClassId {
        self.reach.clear();
        options.for_each(|option| self.reach.add(&classes[option]));
        let class = classes.above(&self.reach, &Reach::default());
        if self.above.len() == MOST_UNIONS {
            self.above.clear();
        }
        if union & TOO_LARGE == 0 {
            self.above.insert(union, class);
        }
        class
    }

    #[inline]
    fn digest(&mut self, class: ClassId, classes: &Classes) -> Digest {
        while self.of_class.len() <= class as usize {
            self.of_class.push(digest(&classes[self.of_class.len() as ClassId]));
        }
        self.of_class[class as usize]
    }
}

/// The lowest bit that is not set, or 0.
#[inline]
fn least_missing(bits: u64) -> u64 {
    !bits & bits.wrapping_add(1)
}

/// The values of one option, if it is tame. A nim-value from 64 up goes into `high`, unless it is
/// too great to matter.
#[inline]
fn reach_of(option: &Class, high: &mut [u64]) -> Option<LowValues> {
    let value = option.nim_value;
    if let Some(word) = (value as usize / 64).checked_sub(1).and_then(|word| high.get_mut(word)) {
        *word |= 1 << (value % 64);
    }
    let misere = if value < 2 { 1u64.unbounded_shl(option.term(0)) } else { 0 };
    option.tame.then_some(LowValues { normal: 1u64.unbounded_shl(value), misere })
}

/// Finds the least value that is in neither set, and puts it in both.
#[inline]
fn take_mex(one: &mut [u64], other: &mut [u64]) -> usize {
    for (word, (one, other)) in one.iter_mut().zip(other).enumerate() {
        let bit = least_missing(*one | *other);
        if bit != 0 {
            *one |= bit;
            *other |= bit;
            return 64 * word + bit.trailing_zeros() as usize;
        }
    }
    unreachable!("the sets have room for more values than there are options")
}

/// Any amount may be taken, and rows may be wild.
fn fill_by_reach(grid: Grid, classes: &mut Classes) {
    let mut down = vec![Reach::default(); grid.width];
    for (left, last) in grid.lines() {
        let mut along = Reach::default();
        for (right, down) in (1..=last).zip(&mut down) {
            let place = left * grid.width + right;
            down.add(&classes[grid.entries[place - grid.width]]);
            along.add(&classes[grid.entries[place - 1]]);
            grid.entries[place] = classes.above(&along, down);
        }
    }
}

/// A class as a set of values for the nim-value and each of the first genus terms, and two flags.
/// The union over a row's options decides its class, unless one of them is too large to fit.
type Digest = u128;

const DIGEST_TERMS: u64 = 6;
const DIGEST_VALUES: u32 = 18;
const WILD: Digest = 1 << 126;
const TOO_LARGE: Digest = 1 << 127;

#[cold]
fn digest(class: &Class) -> Digest {
    let terms = || (0..DIGEST_TERMS).map(|j| class.term(j));
    let values = || terms().chain([class.nim_value]);
    let repeats_in_time = Class::new(class.nim_value, terms().collect(), class.tame) == *class;
    if !repeats_in_time || values().any(|value| value >= DIGEST_VALUES) {
        return TOO_LARGE;
    }
    let sets = values().fold(0, |sets, value| sets << DIGEST_VALUES | 1 << value);
    if class.tame { sets } else { sets | WILD }
}

#[cfg(test)]
mod tests {
    use super::super::mark::tame_class;
    use super::*;

    /// No row is known to be wild where any amount may be taken, so the edges are made up.
    #[test]
    fn any_edges_give_the_classes_that_every_amount_listed_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut classes = Classes::default();
        let mut filler = Filler::default();
        let mut wild_inside_tame_edges = 0;
        for case in 0..300 {
            let width = random.usize(2..7);
            let mut entries = vec![0; width * random.usize(2..7)];
            entries.fill_with(|| {
                let value = random.u32(..5);
                let mut class = tame_class(value, value < 2 && random.bool());
                class.tame = case % 4 > 0 || random.bool();
                classes.id(class)
            });
            let [any, listed] = [Take::any(), Take::amounts((1..7).collect())].map(|take| {
                let mut entries = entries.clone();
                let grid = Grid { entries: &mut entries, width, most_boxes: 12, is_folded: false };
                filler.fill(&take, grid, &mut classes);
                entries
            });
            assert_eq!(any, listed, "case {case}");
            wild_inside_tame_edges +=
                u32::from(case % 4 > 0 && any.iter().any(|&class| !classes[class].tame));
        }
        assert!(wild_inside_tame_edges > 0);
    }
}
