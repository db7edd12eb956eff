//! The ruleset: each atom's options, with identical game trees stored once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// The atom without a move. It changes no sum, so it is left out of them.
pub const ZERO: u32 = 0;

const END_OF_OPTION: u32 = u32::MAX;

pub type Sum = SmallVec<[u32; 2]>;

pub struct Atoms {
    /// Each atom's options, sorted and laid end to end.
    options: IndexSet<Box<[u32]>, FxBuildHasher>,
}

impl Atoms {
    pub fn new() -> Atoms {
        Atoms { options: IndexSet::from_iter([Box::default()]) }
    }

    pub fn count(&self) -> u32 {
        self.options.len() as u32
    }

    /// The atom with exactly these options, added if it is new.
    pub fn intern(&mut self, mut options: Vec<Sum>) -> u32 {
        for option in &mut options {
            option.retain(|atom| *atom != ZERO);
            option.sort_unstable();
        }
        options.sort_unstable();
        options.dedup();
        let flat = options.iter().flat_map(|option| option.iter().copied().chain([END_OF_OPTION]));
        self.options.insert_full(flat.collect()).0 as u32
    }

    pub fn options(&self, atom: u32) -> impl Iterator<Item = &[u32]> {
        let options = self.options[atom as usize].split_inclusive(|&part| part == END_OF_OPTION);
        options.map(|option| &option[..option.len() - 1])
    }
}
