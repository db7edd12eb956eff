//! The values of a position that follow from those of its options.

/// Each is held as a `u32`, its *code*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// The code is the nim-value.
    NimValue,
    /// Bit 0 is set if Left wins by moving first, and bit 1 if Right does. A draw is `DRAWN`, and
    /// in a game of chance the code is a place in a list of chances that the threads share.
    Outcome,
    MisereOutcome,
    /// The code is a place in a list of canonical forms that the threads share.
    Value,
    /// The code is a place in such a list of classes.
    Class,
}

/// The outcomes, by their codes.
pub const LETTERS: [u8; 5] = *b"PLRND";
/// Those of an impartial game, for the player to move.
pub const LOST: u32 = 0;
pub const WON: u32 = 3;
pub const DRAWN: u32 = 4;

pub fn letter(code: u32) -> char {
    LETTERS[code as usize].into()
}
