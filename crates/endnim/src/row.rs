//! Rows of stacks, their moves, and the order that "smallest" means.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use gainsay_domain::impartial::Take;
use gainsay_domain::totals::Key;
use gainsay_language::Fault;
use gainsay_math::limits;
use itertools::Itertools;

use crate::packed;

/// Heights from left to right, none of them zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row(Vec<u32>);

impl Row {
    /// Its place in the order that "smallest" means. A row and its mirror have the same.
    pub fn key(&self) -> Key {
        [&[self.boxes(), self.stacks().len() as u32], self.normal().stacks()].concat()
    }

    pub fn identify(&self) -> (Key, String) {
        (self.key(), self.to_string())
    }

    pub fn new(mut stacks: Vec<u32>) -> Row {
        stacks.retain(|&height| height > 0);
        Row(stacks)
    }

    pub fn checked(heights: impl IntoIterator<Item = i64>) -> Result<Row, Fault> {
        let (mut stacks, mut boxes) = (Vec::new(), 0i64);
        for height in heights {
            if height < 0 {
                return Err(format!("a stack cannot have {height} boxes").into());
            }
            boxes = boxes.saturating_add(height);
            if boxes > limits::BOXES.into() {
                let limit = limits::grouped(limits::BOXES);
                return Err(Fault::limit(format!("the row is past the limit of {limit} boxes")));
            }
            stacks.push(height as u32);
        }
        Ok(Row::new(stacks))
    }

    /// The row of `boxes` boxes in which bit `i` of `cuts` says that a new stack starts after box
    /// `i`.
    #[inline]
    pub fn set_cuts(&mut self, boxes: u32, mut cuts: u64) {
        // The last box ends a stack too.
        cuts |= (1 << boxes) >> 1;
        self.0.clear();
        let mut placed = 0;
        self.0.extend((0..cuts.count_ones()).map(|_| {
            let end = cuts.trailing_zeros() + 1;
            cuts &= cuts - 1;
            end - std::mem::replace(&mut placed, end)
        }));
    }

    /// The same, or its mirror if that is the normal form. It has a box.
    #[inline]
    pub fn set_normal_cuts(&mut self, boxes: u32, cuts: u64) {
        self.set_cuts(boxes, packed::normal(cuts | 1 << (boxes - 1)));
    }

    /// Refills the row from heights that are not zero.
    pub fn set_stacks(&mut self, stacks: impl IntoIterator<Item = u32>) {
        self.0.clear();
        self.0.extend(stacks);
    }

    pub fn stacks(&self) -> &[u32] {
        &self.0
    }

    pub fn boxes(&self) -> u32 {
        self.0.iter().sum()
    }

    pub fn against_mirror(&self) -> Ordering {
        self.0.iter().cmp(self.0.iter().rev())
    }

    pub fn turn_round(&mut self) {
        self.0.reverse();
    }

    /// Turns the row round if its mirror is the greater.
    pub fn normalise(&mut self) {
        if self.against_mirror().is_lt() {
            self.turn_round();
        }
    }

    pub fn normal(&self) -> Row {
        let mut row = self.clone();
        row.normalise();
        row
    }

    /// For rows in normal form, the order of "smallest".
    fn order(&self, other: &Row) -> Ordering {
        (self.boxes(), self.0.len(), &self.0).cmp(&(other.boxes(), other.0.len(), &other.0))
    }

    /// The distinct rows one move away, in normal form and order.
    pub fn options(&self, take: &Take) -> Vec<Row> {
        let mut options = Vec::new();
        for end in [0, self.0.len().saturating_sub(1)] {
            let height = self.0.get(end).copied().unwrap_or(0);
            for amount in (1..=height).filter(|&amount| take.allows(amount)) {
                gainsay_math::work::count(50);
                let mut stacks = self.0.clone();
                stacks[end] -= amount;
                let mut option = Row::new(stacks);
                option.normalise();
                options.push(option);
            }
        }
        options.sort_unstable_by(Row::order);
        options.dedup();
        options
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.0.iter().format(","))
    }
}

impl FromStr for Row {
    type Err = String;

    fn from_str(text: &str) -> Result<Row, String> {
        Ok(Row::checked(gainsay_domain::input::object::numbers(text)?.into_iter().map(i64::from))?)
    }
}
