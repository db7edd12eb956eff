//! The limits that the manual states for dice.

pub use gainsay_math::limits::{SIDES, grouped};

pub const FACE: u32 = 1_000;
pub const CANDIDATE_DICE: u64 = 1_000_000;
pub const HORIZON: u32 = 100_000;
pub const REPEATS: u32 = 100;
pub const ROLLS: u32 = 100;
pub const PLAYERS: u32 = 100;
pub const BLOCKS: u32 = 1_000_000;
/// The least common multiple of the sides, for a formula or an invariant.
pub const SCALE: usize = 2_520;
