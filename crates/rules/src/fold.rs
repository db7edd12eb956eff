//! The values of a position that follow from those of its options.

/// Each is held as a `u32`, its *code*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// The code is the nim-value.
    NimValue,
    /// Bit 0 is set if Left wins by moving first, and bit 1 if Right does.
    Outcome,
    MisereOutcome,
    /// The code is a place in a list of canonical forms that the threads share.
    Value,
    /// The code is a place in such a list of classes.
    Class,
}

/// The outcomes, by their codes.
pub const LETTERS: [u8; 4] = *b"PLRN";

pub fn letter(code: u32) -> char {
    LETTERS[code as usize].into()
}
