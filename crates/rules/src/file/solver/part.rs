//! A *part* of a game: positions that can all be reached from each other, and their moves.

use std::ops::Range;

use gainsay_math::exact::Number;

use super::keys::{AGAIN, Key, MORE};

/// Where an option or a result leads.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// Out of the part, to a position with this code.
    Solved(u32),
    /// To the member in this place.
    Inside(u32),
}

pub struct Member {
    pub key: Key,
    /// The places of its options or results in `keys`, `weights` and `links`.
    pub results: Range<usize>,
}

pub struct Part<'a> {
    pub members: &'a [Member],
    /// Marked with `MORE` and `AGAIN`.
    pub keys: &'a [Key],
    /// Only a game of chance has any.
    pub weights: &'a [Number],
    pub links: &'a [Link],
    pub is_misere: bool,
}

impl Part<'_> {
    /// The places of the results of each move of a member.
    pub fn moves(&self, member: usize) -> impl Iterator<Item = Range<usize>> {
        let Range { mut start, end } = self.members[member].results;
        self.keys[start..end].split_inclusive(|key| key & MORE == 0).map(move |results| {
            start += results.len();
            start - results.len()..start
        })
    }

    pub fn moves_again(&self, result: usize) -> bool {
        self.keys[result] & AGAIN != 0
    }

    /// Whether the player to move wins there for want of a move.
    pub fn is_won_at_once(&self, member: usize) -> bool {
        self.is_misere && self.members[member].results.is_empty()
    }
}
