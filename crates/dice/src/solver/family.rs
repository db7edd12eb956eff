//! Many dice sets at once: some dice required, some free, the rest ruled out, and a range for their
//! number.
//!
//! A family is split only by a question that a claim needs answered, and its members are counted
//! with binomials, so most sets are never visited.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// Bit `i` of a mask stands for die `i` of a rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Family {
    pub required: u128,
    pub free: u128,
    /// Every member has one of these dice: those that show the largest face.
    pub one_of: u128,
    pub fewest: u32,
    pub most: u32,
}

/// A question that cuts a family in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fork {
    Has(usize),
    HasAtLeast(u32),
}

/// The places of the set bits, ascending.
#[inline]
pub fn indices(mask: u128) -> impl Iterator<Item = usize> {
    // Two machine words are quicker to scan than one `u128`.
    let mut word = mask as u64;
    let mut later = (mask >> 64) as u64;
    let mut base = 0;
    std::iter::from_fn(move || {
        if word == 0 {
            if later == 0 {
                return None;
            }
            word = std::mem::take(&mut later);
            base = 64;
        }
        let index = base + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(index)
    })
}

/// Entry `[n][k]` counts the subsets of `n` things that have fewer than `k`.
static SUBSETS_BELOW: LazyLock<Vec<Vec<u128>>> = LazyLock::new(|| {
    let mut table = vec![vec![1; Family::MOST_DICE + 2]];
    table[0][0] = 0;
    for things in 1..=Family::MOST_DICE {
        let above = &table[things - 1];
        let count = |k: usize| if k == 0 { 0 } else { above[k] + above[k - 1] };
        table.push((0..above.len()).map(count).collect());
    }
    table
});

impl Family {
    /// With more candidates the masks and counts would not fit.
    pub const MOST_DICE: usize = 127;

    /// The dice that are not ruled out.
    #[inline]
    pub fn possible(&self) -> u128 {
        self.required | self.free
    }

    /// The same members, with what follows from the rest made explicit; `None` if there are none.
    pub fn tightened(mut self) -> Option<Family> {
        let choices = self.free & self.one_of;
        let unmet = self.required & self.one_of == 0;
        if unmet && choices.count_ones() == 1 {
            self.required |= choices;
            self.free &= !choices;
        }
        let required = self.required.count_ones();
        self.fewest = self.fewest.max(required + u32::from(self.required & self.one_of == 0));
        self.most = self.most.min(required + self.free.count_ones());
        if self.fewest > self.most || (unmet && choices == 0) {
            return None;
        }
        if self.most == required {
            self.free = 0;
        } else if self.fewest == required + self.free.count_ones() {
            self.required |= self.free;
            self.free = 0;
        }
        Some(self)
    }

    /// The members that answer yes, and those that answer no.
    pub fn split(&self, question: Fork) -> [Option<Family>; 2] {
        let halves = match question {
            Fork::Has(die) => {
                let without = Family { free: self.free & !(1 << die), ..*self };
                [Family { required: self.required | (1 << die), ..without }, without]
            }
            Fork::HasAtLeast(count) => {
                [Family { fewest: count, ..*self }, Family { most: count - 1, ..*self }]
            }
        };
        halves.map(Family::tightened)
    }

    /// How many sets a tightened family has.
    pub fn count(&self) -> u128 {
        let required = self.required.count_ones();
        let subsets = |free: u128| {
            let below = &SUBSETS_BELOW[free.count_ones() as usize];
            below[(self.most - required) as usize + 1] - below[(self.fewest - required) as usize]
        };
        let lacking =
            if self.required & self.one_of == 0 { subsets(self.free & !self.one_of) } else { 0 };
        subsets(self.free) - lacking
    }

    /// The sets of a tightened family, smallest first: by number of dice, then die by die.
    pub fn members(&self) -> impl Iterator<Item = u128> + use<> {
        let mut open = vec![*self];
        std::iter::from_fn(move || {
            loop {
                let family = open.pop()?;
                let halves = if family.fewest < family.most {
                    family.split(Fork::HasAtLeast(family.fewest + 1))
                } else if let Some(die) = indices(family.free).next() {
                    let [with, without] = family.split(Fork::Has(die));
                    [without, with]
                } else {
                    return Some(family.required);
                };
                open.extend(halves.into_iter().flatten());
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn members_and_counts_match_a_filter_over_all_subsets() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let required = random.u128(..128) & random.u128(..128);
            let one_of = random.u128(..128);
            let free = random.u128(..128) & !required;
            let fewest = random.u32(1..6);
            let most = random.u32(1..9);
            let expected = (0..128u128)
                .filter(|set| set & !free == required && set & one_of != 0)
                .filter(|set| (fewest..=most).contains(&set.count_ones()))
                .sorted_by_key(|&set| (set.count_ones(), indices(set).collect_vec()))
                .collect_vec();
            let family = Family { required, free, one_of, fewest, most }.tightened();
            assert_eq!(family.map_or(0, |family| family.count()), expected.len() as u128);
            assert_eq!(family.iter().flat_map(Family::members).collect_vec(), expected);
        }
    }

    #[test]
    fn the_largest_family_is_counted_exactly() {
        let all = u128::MAX >> 1;
        let family = Family { required: 0, free: all, one_of: all, fewest: 1, most: 127 };
        assert_eq!(family.count(), all);
    }
}
