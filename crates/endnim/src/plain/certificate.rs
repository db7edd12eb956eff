//! The certificate of a closure of tiles. It is stored, so its fields keep their meaning.

use serde::{Deserialize, Serialize};

pub const METHOD: &str = "tiles";
pub const MOST_CONTEXTS: usize = 30;
/// In a line, counting 0.
pub const MOST_HEIGHTS: usize = 64;

/// Bit 0 is always set, so the union of the classes of a row's options is 0 only if it has none.
/// Bit 1 says that the row is wild, and bit 2 + i that it is P beside context i.
pub type Class = u32;
pub const EXISTS: Class = 1;
pub const WILD: Class = 2;

pub fn bit(context: usize) -> Class {
    4 << context
}

/// A sum of Nim heaps, from the largest and none of them empty, in one kind of play.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Context {
    pub misere: bool,
    pub heaps: Vec<u32>,
}

impl Context {
    pub fn new(misere: bool, heaps: impl IntoIterator<Item = u32>) -> Context {
        let mut heaps: Vec<u32> = heaps.into_iter().filter(|&heap| heap > 0).collect();
        heaps.sort_unstable();
        heaps.reverse();
        Context { misere, heaps }
    }
}

/// How much is known of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scheme {
    /// Each comes after all its options.
    pub contexts: Vec<Context>,
    /// Whether classes have the bit `WILD`.
    pub tame: bool,
    /// Heights up to this one are kept. Each of the next `period` stands for all that are a multiple
    /// of the period above it too.
    pub exact: usize,
    pub period: usize,
    /// Whether a line is split into cases, so that each exact height has a single class.
    pub split: bool,
    /// Whether a summary has the heights at its ends.
    pub ends: bool,
    /// A summary counts its stacks up to this number.
    pub stacks: usize,
}

impl Scheme {
    /// The length of a line.
    pub fn heights(&self) -> usize {
        self.exact + 1 + self.period
    }
}

/// What is known of a middle M.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 5]", into = "[usize; 5]")]
pub struct Summary {
    /// The numbers of the lines of (x, M) and of (M, x).
    pub lines: [usize; 2],
    /// Zeros if M is empty or the scheme keeps no ends.
    pub ends: [usize; 2],
    pub stacks: usize,
}

impl From<[usize; 5]> for Summary {
    fn from([left, right, first, last, stacks]: [usize; 5]) -> Summary {
        Summary { lines: [left, right], ends: [first, last], stacks }
    }
}

impl From<Summary> for [usize; 5] {
    fn from(Summary { lines, ends, stacks }: Summary) -> [usize; 5] {
        [lines[0], lines[1], ends[0], ends[1], stacks]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tiles {
    pub scheme: Scheme,
    /// For each height, the classes that a row may have, in ascending order.
    pub lines: Vec<Vec<Vec<Class>>>,
    /// Sets of lines.
    pub fans: Vec<Vec<usize>>,
    /// With its edges: for each height b from 1, the fan that has the line of (M, b, x).
    pub summaries: Vec<(Summary, Vec<usize>)>,
}
