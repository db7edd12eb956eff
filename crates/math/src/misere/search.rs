//! The search of misère sums for a game whose moves are code. Parts are numbered as they are met,
//! and the limit is on the states that are stored.

use std::hash::Hash;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::walk::{Addends, Answers, Board, Step};
use super::{ClassId, Classes, TooManyStates};
use crate::{limits, work};

/// An impartial game, in which a move replaces one part of a sum by any number of parts.
pub trait Ruleset {
    type Part: Clone + Eq + Hash;

    fn moves(&self, part: &Self::Part) -> Vec<SmallVec<[Self::Part; 2]>>;

    fn extent(&self, parts: &[Self::Part]) -> Extent;
}

/// Estimates of the most that a search from a sum can meet.
pub struct Extent {
    pub positions: f64,
    /// Summed over all the single parts that can arise.
    pub moves: f64,
    pub most_parts: usize,
}

/// How many positions can arise from parts of these sizes that only ever shrink, as nimbers do.
pub fn shrinking_numbers(sizes: impl Iterator<Item = u64>) -> f64 {
    // Entry `n` counts the ascending choices so far that end in at most `n`.
    let mut ways = vec![1.0];
    for largest in sizes.sorted_unstable() {
        ways.resize(largest as usize + 1, ways[ways.len() - 1]);
        (1..ways.len()).for_each(|size| ways[size] += ways[size - 1]);
        if ways[ways.len() - 1] > limits::STATES as f64 {
            return f64::INFINITY;
        }
    }
    ways[ways.len() - 1]
}

const DEEPEST: usize = 100_000;
/// A sum that may be past the limit is tried for this many moves, since a search often skips most
/// of it. That makes a refusal quick.
const TRIAL_MOVES: usize = 3_000_000;
/// The tables are dropped once they hold this much more than twice what the heaviest question added
/// to them, so that filling them again never costs more than the work since they were last dropped.
const SPARE_STATES: usize = 1_000_000;
/// A long sum counts as several states, or the tables would fill the memory before they met the
/// limit.
const PARTS_TO_A_STATE: usize = 4;

type Moves = Box<[SmallVec<[u32; 2]>]>;

pub struct Search<R: Ruleset> {
    pub rules: R,
    met: Met<R::Part>,
    wins: Answers<bool>,
    classes: Answers<ClassId>,
    /// The most that one question has added to the tables.
    heaviest: usize,
}

/// The parts that were met since the tables were empty, and what that has cost.
struct Met<P> {
    parts: IndexMap<P, Option<Moves>, FxBuildHasher>,
    spent: Cost,
}

impl<P: Eq + Hash> Met<P> {
    fn new() -> Met<P> {
        Met { parts: IndexMap::default(), spent: Cost::default() }
    }

    fn number(&mut self, part: P) -> u32 {
        let entry = self.parts.entry(part);
        let number = entry.index() as u32;
        entry.or_default();
        number
    }
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Answers and moves that are stored.
    states: usize,
    /// Moves that were made or tried.
    moves: usize,
}

impl Cost {
    /// What is allowed a search that starts from empty tables.
    fn allowed(states: f64, moves: f64) -> Cost {
        let is_trial = states.max(moves) > limits::STATES as f64;
        Cost { states: limits::STATES, moves: if is_trial { TRIAL_MOVES } else { usize::MAX } }
    }

    fn is_within(self, allowed: Cost) -> bool {
        self.states <= allowed.states && self.moves <= allowed.moves
    }
}

// Whether a question meets the limit never depends on earlier ones: it does if it would with empty
// tables.
impl<R: Ruleset> Search<R> {
    pub fn new(rules: R) -> Search<R> {
        let (wins, classes) = Default::default();
        Search { rules, met: Met::new(), wins, classes, heaviest: 0 }
    }

    /// Whether the misère sum of these parts and nimbers is a P-position.
    pub fn is_p(&mut self, parts: &[R::Part], nimbers: &[u64]) -> Result<bool, TooManyStates> {
        if nimbers.iter().any(|&nimber| nimber > limits::STATES as u64) {
            return Err(TooManyStates);
        }
        let Extent { positions, moves, most_parts } = self.rules.extent(parts);
        let states = positions * shrinking_numbers(nimbers.iter().copied());
        let room = states * (1 + (most_parts + nimbers.len()) / PARTS_TO_A_STATE) as f64 + moves;
        // What this search skips depends on the numbers of the parts, so one that might meet the
        // limit starts afresh.
        if room > limits::STATES as f64 || self.is_crowded() {
            self.forget();
        }
        let allowed =
            Cost { states: self.met.spent.states + limits::STATES, ..Cost::allowed(states, moves) };
        let (mut board, sum) = Attempt::new(&self.rules, &mut self.met, allowed, parts, nimbers);
        let wins = self.wins.wins(&mut board, sum, false);
        self.heaviest = self.heaviest.max(board.added());
        Ok(!wins.ok_or(TooManyStates)?)
    }

    /// The class of a sum. Every call must pass the same `classes`.
    pub fn class(
        &mut self,
        parts: &[R::Part],
        classes: &mut Classes,
    ) -> Result<ClassId, TooManyStates> {
        let Extent { positions, moves, .. } = self.rules.extent(parts);
        let allowed = Cost::allowed(positions, moves);
        let mut classify = |search: &mut Self| {
            let (mut board, sum) =
                Attempt::new(&search.rules, &mut search.met, allowed, parts, &[]);
            let class = search.classes.class(&mut board, sum, classes);
            search.heaviest = search.heaviest.max(board.added());
            class.ok_or(TooManyStates)
        };
        // This search skips nothing. If it fits beside what the tables already hold, it would fit
        // alone.
        if self.met.spent.moves > 0
            && self.met.spent.is_within(allowed)
            && !self.is_crowded()
            && let Ok(class) = classify(self)
            && self.met.spent.is_within(allowed)
        {
            return Ok(class);
        }
        self.forget();
        classify(self)
    }

    fn is_crowded(&self) -> bool {
        self.met.spent.states > SPARE_STATES + 2 * self.heaviest
    }

    fn forget(&mut self) {
        self.met = Met::new();
        self.wins = Answers::default();
        self.classes = Answers::default();
    }
}

/// The board for one question.
struct Attempt<'a, R: Ruleset> {
    rules: &'a R,
    met: &'a mut Met<R::Part>,
    allowed: Cost,
    states_before: usize,
}

impl<'a, R: Ruleset> Attempt<'a, R> {
    fn new(
        rules: &'a R,
        met: &'a mut Met<R::Part>,
        allowed: Cost,
        parts: &[R::Part],
        nimbers: &[u64],
    ) -> (Self, Addends) {
        let parts: Addends = parts.iter().map(|part| met.number(part.clone())).collect();
        let attempt = Attempt { rules, allowed, states_before: met.spent.states, met };
        let sum = attempt.sum(parts, nimbers);
        (attempt, sum)
    }

    fn added(&self) -> usize {
        self.met.spent.states - self.states_before
    }

    #[cold]
    fn work_out(&mut self, part: usize) -> Option<&Moves> {
        let found = self.rules.moves(self.met.parts.get_index(part)?.0).into_iter();
        let moves: Moves = found
            .map(|left| left.into_iter().map(|part| self.met.number(part)).collect())
            .collect();
        self.met.spent.states += moves.len();
        let is_allowed = self.spend_moves(moves.len());
        is_allowed.and(Some(self.met.parts[part].insert(moves)))
    }

    fn spend_moves(&mut self, moves: usize) -> Option<()> {
        self.met.spent.moves += moves;
        work::spend(16 * moves).ok()?;
        (self.met.spent.moves <= self.allowed.moves).then_some(())
    }
}

impl<R: Ruleset> Board for Attempt<'_, R> {
    #[inline(always)]
    fn play(&mut self, part: u32, _: bool, passed: &mut usize, sum: &mut Addends) -> Option<bool> {
        let moves = match &self.met.parts[part as usize] {
            Some(moves) => moves,
            None => self.work_out(part as usize)?,
        };
        let Some(left) = moves.get(*passed) else { return Some(false) };
        *passed += 1;
        left.iter().for_each(|&part| sum.push(part));
        Some(true)
    }

    #[inline]
    fn arrange(&self, sum: &mut Addends) {
        sum.sort_unstable();
    }

    #[inline]
    fn spend(&mut self, step: Step, sum: &Addends) -> Option<()> {
        let states = &mut self.met.spent.states;
        match step {
            Step::Reach => self.spend_moves(1),
            Step::Open { depth } => {
                (*states <= self.allowed.states && depth <= DEEPEST).then_some(())
            }
            Step::Store => {
                *states += 1 + sum.len() / PARTS_TO_A_STATE;
                Some(())
            }
        }
    }
}
