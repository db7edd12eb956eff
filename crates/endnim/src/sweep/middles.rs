//! The task for rows bounded in stacks or height: a tree of their middle stacks.

use std::ops::{ControlFlow, Range};

use gainsay_domain::worker::halves;
use gainsay_language::Packed;
use serde::{Deserialize, Serialize};

use super::RowTask;
use super::shape::{RowBounds, SWEPT_BOXES};
use crate::packed::pushed;

/// The rows of some sizes and stack counts whose middle starts as given, and whose next height is
/// in `next`. Once the middle is whole, `next` is for the left end. Of a middle and its mirror,
/// only the greater is used.
#[derive(Clone, Serialize, Deserialize)]
pub struct Middles {
    sizes: Range<u32>,
    stacks: Range<u32>,
    middle: Vec<u32>,
    next: Range<u32>,
}

/// A whole middle. The rows that have it differ in their end stacks.
pub struct Middle<'a> {
    pub stacks: &'a [u32],
    pub boxes: u32,
    /// As a packed row, if it fits in one.
    pub packed: u64,
    /// No row still to come has a taller left end, a taller right end, or more boxes in the two.
    pub most_left: u32,
    pub most_right: u32,
    pub most_in_ends: u32,
}

/// Is shown the rows of a task, which have two stacks or more.
pub trait Visitor {
    fn enter(&mut self, _middle: &Middle) {}

    /// Takes the rows with one left end, and says whether to go on.
    fn visit(&mut self, middle: &Middle, left: u32, rights: Range<u32>) -> ControlFlow<()>;

    /// Judges any rows that still wait.
    fn finish(&mut self) {}
}

impl Middles {
    pub fn all(shape: &RowBounds, least: u32, most: u32) -> Middles {
        let stacks = shape.stack_counts(least, most);
        let stacks = *stacks.start()..stacks.end() + 1;
        Middles { sizes: least..most + 1, stacks, middle: Vec::new(), next: 1..most + 1 }
    }

    pub fn least_size(&self) -> u32 {
        self.sizes.start
    }

    pub fn greatest_size(&self) -> u32 {
        self.sizes.end - 1
    }

    pub fn stacks(&self) -> Range<u32> {
        self.stacks.clone()
    }

    /// How many stacks are still to choose after the next.
    fn later(&self) -> u32 {
        (self.stacks.end - 1 - self.middle.len() as u32).saturating_sub(1)
    }

    pub fn is_one_middle(&self) -> bool {
        self.stacks.len() == 1 && self.later() <= 1
    }

    /// The heights that a stack can have, with so many boxes placed and so many stacks to come.
    fn heights(&self, shape: &RowBounds, placed: u32, later: u32) -> Range<u32> {
        let least = self.sizes.start.saturating_sub(placed + later * shape.height).max(1);
        least..self.sizes.end.saturating_sub(placed + later).min(shape.height + 1).max(least)
    }

    pub fn possible_next(&self, shape: &RowBounds) -> Range<u32> {
        let possible = self.heights(shape, self.middle.iter().sum(), self.later());
        let start = possible.start.max(self.next.start);
        start..possible.end.min(self.next.end).max(start)
    }

    pub fn weight(&self, shape: &RowBounds) -> f64 {
        let (placed, next, later) =
            (self.middle.iter().sum::<u32>(), self.possible_next(shape), self.later());
        if self.is_one_middle() && later == 1 {
            return next.map(|left| self.heights(shape, placed + left, 0).len() as f64).sum();
        }
        // The later stacks are limited by their height, and by the boxes left for them.
        let room = f64::from(self.sizes.end.saturating_sub(placed + next.start.midpoint(next.end)));
        let by_boxes = (1..=later.min(100))
            .map(f64::from)
            .fold(1.0, |ways, k| ways * ((room - k + 1.0) / k).max(1.0));
        let by_height = (0..later.min(100))
            .fold(1.0, |ways: f64, _| (ways * f64::from(shape.height)).min(1e200));
        (next.len() * self.stacks.len()).max(1) as f64 * by_boxes.min(by_height)
    }

    pub fn divide(mut self, shape: &RowBounds, rest: &mut Vec<RowTask>) -> Option<Middles> {
        if self.stacks.len() > 1 {
            let halves =
                halves(self.stacks.clone()).map(|stacks| Middles { stacks, ..self.clone() });
            rest.extend(halves.map(RowTask::Middles));
            return None;
        }
        if self.stacks.start == 0 {
            return Some(self);
        }
        self.next = self.possible_next(shape);
        if self.next.len() != 1 {
            self.push_halves(rest);
        } else if self.is_one_middle() {
            return Some(self);
        } else {
            self.middle.push(self.next.start);
            self.next = 1..self.sizes.end;
            if !self.is_one_middle() || self.middle.iter().ge(self.middle.iter().rev()) {
                rest.push(RowTask::Middles(self));
            }
        }
        None
    }

    fn push_halves(&self, rest: &mut Vec<RowTask>) {
        let halves = halves(self.next.clone()).map(|next| Middles { next, ..self.clone() });
        rest.extend(halves.map(RowTask::Middles));
    }

    /// Visits the rows of a task that has one number of stacks, and pushes what the visitor leaves.
    pub fn walk(mut self, shape: &RowBounds, visitor: &mut impl Visitor, rest: &mut Vec<RowTask>) {
        let next = self.possible_next(shape);
        let placed = self.middle.iter().fold((0, 0), pushed);
        let mut left_over = Vec::new();
        let _ = self.walk_from(shape, placed, next, visitor, &mut left_over);
        visitor.finish();
        left_over.iter().rev().for_each(|task| task.push_halves(rest));
    }

    fn walk_from(
        &mut self,
        shape: &RowBounds,
        placed: (u32, u64),
        mut next: Range<u32>,
        visitor: &mut impl Visitor,
        left_over: &mut Vec<Middles>,
    ) -> ControlFlow<()> {
        let flow = if self.later() <= 1 {
            self.walk_ends(shape, placed, &mut next, visitor)
        } else {
            if let (2, Some(&first)) = (self.later(), self.middle.first()) {
                // A middle that ends higher than it starts is less than its mirror.
                next.end = next.end.min(first + 1);
            }
            next.try_for_each(|height| {
                self.middle.push(height);
                let placed = pushed(placed, &height);
                let next = self.heights(shape, placed.0, self.later());
                let flow = self.walk_from(shape, placed, next, visitor, left_over);
                self.middle.pop();
                flow
            })
        };
        if flow.is_break() && !next.is_empty() {
            left_over.push(Middles { next, ..self.clone() });
        }
        flow
    }

    #[inline]
    fn walk_ends(
        &self,
        shape: &RowBounds,
        (boxes, packed): (u32, u64),
        lefts: &mut Range<u32>,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        let against_mirror = if boxes <= SWEPT_BOXES {
            // Where they first differ, the one that has no cut yet has the taller stack.
            let difference = packed ^ Packed::reversed(packed);
            let first = difference & difference.wrapping_neg();
            (first & !packed).cmp(&(first & packed))
        } else {
            self.middle.iter().cmp(self.middle.iter().rev())
        };
        if against_mirror.is_lt() || lefts.start >= lefts.end {
            return ControlFlow::Continue(());
        }
        let most_in_ends = self.greatest_size() - boxes;
        let middle = Middle {
            stacks: &self.middle,
            boxes,
            packed,
            most_left: lefts.end - 1,
            most_right: shape.height.min(most_in_ends - 1),
            most_in_ends,
        };
        visitor.enter(&middle);
        // Tall ends go first, so that what is left of the task is within the table that it made.
        lefts.rev().try_for_each(|left| {
            let mut rights = self.heights(shape, boxes + left, 0);
            if against_mirror.is_eq() {
                rights.end = rights.end.min(left + 1).max(rights.start);
            }
            visitor.visit(&middle, left, rights)
        })
    }
}
