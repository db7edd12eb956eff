//! Game-tree search over misère sums, for what a class alone cannot tell. It assumes nothing about
//! the game.
//!
//! A sum is a sorted list of numbered parts and nimbers, so that equal sums share one entry in the
//! tables. The tables outlive a question, since the next usually meets the same positions.

use std::hash::Hash;
use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{ClassId, Classes, Reach, TooManyStates};
use crate::limits;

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

/// In a sum, the nimber *n is n with this bit set. Any other entry is the number of a part.
const NIMBER: u32 = 1 << 31;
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

type Sum = SmallVec<[u32; 4]>;
type Moves = Rc<[SmallVec<[u32; 2]>]>;

pub struct Search<R: Ruleset> {
    pub rules: R,
    parts: IndexSet<R::Part, FxBuildHasher>,
    moves: FxHashMap<u32, Moves>,
    outcomes: FxHashMap<Sum, bool>,
    classes: FxHashMap<Sum, ClassId>,
    stored_moves: usize,
    /// Since the tables were empty.
    moves_tried: usize,
    /// The most that one question has added to the tables.
    heaviest: usize,
    allowance: Allowance,
}

/// How far `size` and `moves_tried` may go.
#[derive(Clone, Copy, Default)]
struct Allowance {
    states: usize,
    moves: usize,
}

impl Allowance {
    /// For a search that starts from empty tables.
    fn of(states: f64, moves: f64) -> Allowance {
        let is_trial = states.max(moves) > limits::STATES as f64;
        Allowance { states: limits::STATES, moves: if is_trial { TRIAL_MOVES } else { usize::MAX } }
    }
}

// Whether a question meets the limit never depends on earlier ones: it does if it would with empty
// tables.
impl<R: Ruleset> Search<R> {
    pub fn new(rules: R) -> Search<R> {
        Search {
            rules,
            parts: IndexSet::default(),
            moves: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            classes: FxHashMap::default(),
            stored_moves: 0,
            moves_tried: 0,
            heaviest: 0,
            allowance: Allowance::default(),
        }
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
        self.allowance =
            Allowance { states: self.size() + limits::STATES, ..Allowance::of(states, moves) };
        self.ask(parts, nimbers, |search, sum| search.outcome(sum, 0))
    }

    /// The class of a sum. Every call must pass the same `classes`.
    pub fn class(
        &mut self,
        parts: &[R::Part],
        classes: &mut Classes,
    ) -> Result<ClassId, TooManyStates> {
        let Extent { positions, moves, .. } = self.rules.extent(parts);
        self.allowance = Allowance::of(positions, moves);
        let mut classify = |search: &mut Self| {
            search.ask(parts, &[], |search, sum| search.classify(sum, classes, 0))
        };
        // This search skips nothing. If it fits beside what the tables already hold, it would fit
        // alone.
        if self.moves_tried > 0
            && self.is_within_allowance()
            && !self.is_crowded()
            && let Ok(class) = classify(self)
            && self.is_within_allowance()
        {
            return Ok(class);
        }
        self.forget();
        classify(self)
    }

    fn ask<T>(
        &mut self,
        parts: &[R::Part],
        nimbers: &[u64],
        question: impl FnOnce(&mut Self, Sum) -> T,
    ) -> T {
        let mut sum: Sum = parts.iter().map(|part| self.number(part.clone())).collect();
        sum.extend(
            nimbers.iter().filter(|&&nimber| nimber > 0).map(|&nimber| NIMBER | nimber as u32),
        );
        sum.sort_unstable();
        let before = self.size();
        let answer = question(self, sum);
        self.heaviest = self.heaviest.max(self.size() - before);
        answer
    }

    fn is_crowded(&self) -> bool {
        self.size() > SPARE_STATES + 2 * self.heaviest
    }

    fn is_within_allowance(&self) -> bool {
        self.size() <= self.allowance.states && self.moves_tried <= self.allowance.moves
    }

    fn forget(&mut self) {
        self.parts = IndexSet::default();
        self.moves = FxHashMap::default();
        self.outcomes = FxHashMap::default();
        self.classes = FxHashMap::default();
        self.stored_moves = 0;
        self.moves_tried = 0;
    }

    fn size(&self) -> usize {
        self.outcomes.len() + self.classes.len() + self.stored_moves
    }

    fn spend(&mut self, moves: usize) -> Result<(), TooManyStates> {
        self.moves_tried += moves;
        if self.moves_tried > self.allowance.moves { Err(TooManyStates) } else { Ok(()) }
    }

    fn number(&mut self, part: R::Part) -> u32 {
        self.parts.insert_full(part).0 as u32
    }

    /// Calls `visit` on each option of a sum until it returns true, and says whether it did.
    fn any_option(
        &mut self,
        sum: &Sum,
        depth: usize,
        mut visit: impl FnMut(&mut Self, Sum) -> Result<bool, TooManyStates>,
    ) -> Result<bool, TooManyStates> {
        if self.size() > self.allowance.states || depth > DEEPEST {
            return Err(TooManyStates);
        }
        for (index, &part) in sum.iter().enumerate() {
            // Equal parts have the same options.
            if sum[..index].last() == Some(&part) {
                continue;
            }
            let replaced = |by: &[u32]| {
                let mut option: Sum =
                    sum[..index].iter().chain(&sum[index + 1..]).chain(by).copied().collect();
                option.sort_unstable();
                option
            };
            if part & NIMBER != 0 {
                for smaller in NIMBER..part {
                    self.spend(1)?;
                    // The nimber *0 is left out of a sum.
                    let left: &[u32] = if smaller == NIMBER { &[] } else { &[smaller] };
                    if visit(self, replaced(left))? {
                        return Ok(true);
                    }
                }
            } else {
                for left in self.moves_of(part)?.iter() {
                    self.spend(1)?;
                    if visit(self, replaced(left))? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn moves_of(&mut self, part: u32) -> Result<Moves, TooManyStates> {
        if let Some(moves) = self.moves.get(&part) {
            return Ok(moves.clone());
        }
        let found = self.rules.moves(&self.parts[part as usize]);
        let moves: Moves = found
            .into_iter()
            .map(|left| left.into_iter().map(|p| self.number(p)).collect())
            .collect();
        self.stored_moves += moves.len();
        self.moves.insert(part, moves.clone());
        self.spend(moves.len()).map(|()| moves)
    }

    fn outcome(&mut self, sum: Sum, depth: usize) -> Result<bool, TooManyStates> {
        if let Some(&known) = self.outcomes.get(&sum) {
            return Ok(known);
        }
        let mut can_move = false;
        let can_win = self.any_option(&sum, depth, |search, option| {
            can_move = true;
            search.outcome(option, depth + 1)
        })?;
        self.stored_moves += sum.len() / PARTS_TO_A_STATE;
        self.outcomes.insert(sum, can_move && !can_win);
        Ok(can_move && !can_win)
    }

    fn classify(
        &mut self,
        sum: Sum,
        classes: &mut Classes,
        depth: usize,
    ) -> Result<ClassId, TooManyStates> {
        if let Some(&known) = self.classes.get(&sum) {
            return Ok(known);
        }
        let mut reach = Reach::default();
        self.any_option(&sum, depth, |search, option| {
            let class = search.classify(option, classes, depth + 1)?;
            reach.add(&classes[class]);
            Ok(false)
        })?;
        let class = classes.above(&reach, &Reach::default());
        self.stored_moves += sum.len() / PARTS_TO_A_STATE;
        self.classes.insert(sum, class);
        Ok(class)
    }
}
