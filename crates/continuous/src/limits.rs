//! The limits that the manual states for continuous dice. The solver's error bound rests on them.

pub const FACE: u32 = 100;
pub const DICE: u32 = 100;
pub const PILE: u32 = 10_000;
pub const DIGITS: u32 = 15;
/// The polynomials for one set, which take 224 bytes each.
pub const PIECES: usize = 1_000_000;
