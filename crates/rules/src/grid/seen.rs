//! The set of entries among a position's options.

use super::table::{Entry, ODD, UNSOLVED, ZERO};

/// The bits of 256 entries.
pub type Block = [u64; 4];

#[derive(Clone)]
pub struct Seen {
    blocks: Box<[Block; 256]>,
    /// Later blocks are empty.
    used: usize,
}

impl Default for Seen {
    fn default() -> Seen {
        Seen { blocks: Box::new([[0; 4]; 256]), used: 1 }
    }
}

#[inline(always)]
pub fn insert(blocks: &mut [Block], entry: Entry) {
    blocks[usize::from(entry >> 8)][usize::from(entry >> 6 & 3)] |= 1 << (entry & 63);
}

impl Seen {
    #[inline(always)]
    pub fn clear(&mut self) {
        // Two stores are quicker than a call.
        self.blocks[..2].fill([0; 4]);
        if self.used > 2 {
            self.blocks[2..self.used].fill([0; 4]);
        }
        self.used = 1;
    }

    #[inline(always)]
    pub fn insert(&mut self, entry: Entry) {
        insert(&mut self.blocks[..], entry);
        self.used = self.used.max(usize::from(entry >> 8) + 1);
    }

    #[inline(always)]
    pub fn extend(&mut self, entries: impl Iterator<Item = Entry>) {
        let mut low = 0;
        for entry in entries {
            if entry < 64 { low |= 1 << entry } else { self.insert(entry) }
        }
        self.blocks[0][0] |= low;
    }

    #[inline(always)]
    pub fn unite(&mut self, blocks: &[Block]) {
        let unite = |own: &mut Block, other: &Block| {
            *own = [own[0] | other[0], own[1] | other[1], own[2] | other[2], own[3] | other[3]];
        };
        // A loop is slow to start, and most sets are short.
        match blocks {
            [only] => unite(&mut self.blocks[0], only),
            &[low, high] => {
                unite(&mut self.blocks[0], &low);
                unite(&mut self.blocks[1], &high);
            }
            _ => {
                for (own, other) in self.blocks.iter_mut().zip(blocks) {
                    unite(own, other);
                }
            }
        }
        self.used = self.used.max(blocks.len());
    }

    /// `ODD` or `UNSOLVED`, if an option is.
    #[inline(always)]
    pub fn obstacle(&self) -> Option<Entry> {
        let low = self.blocks[0][0];
        let worst = if low >> ODD & 1 == 1 { ODD } else { UNSOLVED };
        (low & (1 << UNSOLVED | 1 << ODD) != 0).then_some(worst)
    }

    /// A bit for each of the first codes.
    #[inline(always)]
    pub fn low_codes(&self) -> u64 {
        self.blocks[0][0] >> ZERO
    }

    #[inline(always)]
    pub fn has_code(&self, code: usize) -> bool {
        let entry = code + usize::from(ZERO);
        self.blocks.as_flattened().get(entry >> 6).is_some_and(|word| word >> (entry & 63) & 1 == 1)
    }

    /// The least code that it lacks.
    #[inline(always)]
    pub fn mex(&self) -> usize {
        let words = self.blocks.as_flattened();
        let (mut place, mut word) = (0, words[0] | ((1 << ZERO) - 1));
        while word == u64::MAX {
            place += 1;
            word = words.get(place).copied().unwrap_or(0);
        }
        place * 64 + word.trailing_ones() as usize - usize::from(ZERO)
    }
}

/// The entry of a nim-value. One that is too large for the table is odd.
#[inline(always)]
pub fn entry_of(code: usize) -> Entry {
    Entry::try_from(code + usize::from(ZERO)).unwrap_or(ODD)
}
