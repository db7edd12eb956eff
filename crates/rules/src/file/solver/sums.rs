//! Search of misère sums of the positions of a table, impartial or partizan.
//!
//! What is found is kept, since the next question usually meets the same sums. Yet whether a
//! question passes the limit never depends on earlier ones: it does if it would with nothing kept.

use gainsay_math::limits;
use gainsay_math::misere::walk::{Addends, Answers, Board, NIMBER, Step};
use gainsay_math::misere::{ClassId, Classes, TameSum, shrinking_numbers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{PLAYERS, Winners};
use crate::file::rules::Player;
use crate::file::table::{Id, Notes, PositionTable};

/// Trying a move is one step. Storing a sum is several, so that the limit bounds memory too.
const STEPS_TO_STORE: usize = 8;
/// Both cost as much again for every so many parts of the sum.
const PARTS_TO_A_STEP: usize = 4;
const MOST_KEPT_OUTCOMES: usize = 1_000_000;

/// What a search reads of the game, and the steps that it has taken.
pub struct TableBoard<'a> {
    pub table: &'a PositionTable,
    pub is_impartial: bool,
    /// If Conway's rule is to be used where every part is tame.
    pub tame: Option<&'a Notes<Option<TameSum>>>,
    pub steps: usize,
}

impl Board for TableBoard<'_> {
    fn play(
        &mut self,
        part: Id,
        is_right: bool,
        passed: &mut usize,
        sum: &mut Addends,
    ) -> Option<bool> {
        let mut options = self.table.options_after(part, PLAYERS[usize::from(is_right)], *passed);
        let Some(left) = options.next() else { return Some(false) };
        *passed += left.iter().len();
        sum.extend(left.iter());
        Some(true)
    }

    fn arrange(&self, sum: &mut Addends) {
        sum.retain(|&mut part| part > NIMBER || self.table.has_moves(part));
        sum.sort_unstable_by_key(|&part| match part.checked_sub(NIMBER) {
            Some(counters) => ((counters, 0), part),
            None => (self.table.rank(part), part),
        });
    }

    fn spend(&mut self, step: Step, sum: &Addends) -> Option<()> {
        let steps = match step {
            Step::Reach => 1,
            Step::Open { .. } => STEPS_TO_STORE,
            Step::Store => 0,
        };
        self.steps += steps * (1 + sum.len() / PARTS_TO_A_STEP);
        (self.steps <= limits::SEARCH_STEPS).then_some(())
    }

    fn is_impartial(&self) -> bool {
        self.is_impartial
    }

    fn tame(&self, parts: &[u32]) -> Option<TameSum> {
        let tame = self.tame?;
        parts.iter().try_fold(TameSum::default(), |sum, &part| {
            Some(sum.plus(match part.checked_sub(NIMBER) {
                Some(counters) => TameSum::of_nimbers(&[counters.into()]),
                None => tame[part]?,
            }))
        })
    }
}

/// Bounds on what can become of one part of a sum.
#[derive(Clone, Copy)]
struct Extent {
    followers: f64,
    most_moves: f64,
}

impl Extent {
    fn of(table: &PositionTable, root: Id) -> Extent {
        let mut seen = FxHashSet::from_iter([root]);
        let mut waiting = vec![root];
        let mut most_moves = 0;
        while let Some(id) = waiting.pop() {
            let splits =
                |player: &Player| table.options(id, *player).any(|parts| parts.iter().len() > 1);
            if PLAYERS.iter().any(splits) {
                return Extent { followers: f64::INFINITY, most_moves: 0.0 };
            }
            most_moves = most_moves.max(table.children(id).len());
            waiting.extend(table.children(id).filter(|&child| seen.insert(child)));
        }
        Extent { followers: seen.len() as f64, most_moves: most_moves as f64 }
    }
}

#[derive(Default)]
pub struct Sums {
    wins: Answers<bool>,
    classes: Answers<ClassId>,
    /// The steps that went into `classes`.
    class_steps: usize,
    extents: FxHashMap<Id, Extent>,
}

impl Sums {
    /// `None` if the search is past the limit.
    pub fn winners(
        &mut self,
        board: &mut TableBoard,
        ids: &[Id],
        nimbers: &[u64],
    ) -> Option<Winners> {
        if let Some(sum) = board.tame(ids) {
            return Some([!sum.plus(TameSum::of_nimbers(nimbers)).is_p(); 2]);
        }
        if nimbers.iter().any(|&nimber| nimber > limits::STATES as u64) {
            return None;
        }
        // What this search skips depends on what is kept, so one that might meet the limit starts
        // afresh.
        if self.wins.count() > MOST_KEPT_OUTCOMES
            || self.most_steps(board.table, ids, nimbers) > limits::SEARCH_STEPS as f64
        {
            self.wins = Answers::default();
        }
        let sum = board.sum(ids.iter().copied(), nimbers);
        let left = self.wins.wins(board, sum.clone(), false)?;
        Some([left, self.wins.wins(board, sum, !board.is_impartial)?])
    }

    /// `None` if the search is past the limit. Every call must pass the same `classes`.
    pub fn class(
        &mut self,
        board: &mut TableBoard,
        ids: &[Id],
        classes: &mut Classes,
    ) -> Option<ClassId> {
        // This search skips nothing. If it fits beside the earlier ones, it would fit alone.
        let is_alone = self.class_steps == 0;
        board.steps = self.class_steps;
        let sum = board.sum(ids.iter().copied(), &[]);
        let class = self.classes.class(board, sum, classes);
        self.class_steps = board.steps;
        if class.is_none() {
            (self.classes, self.class_steps) = Default::default();
        }
        if class.is_some() || is_alone { class } else { self.class(board, ids, classes) }
    }

    fn most_steps(&mut self, table: &PositionTable, ids: &[Id], nimbers: &[u64]) -> f64 {
        let mut states = PLAYERS.len() as f64 * shrinking_numbers(nimbers.iter().copied());
        let mut steps = STEPS_TO_STORE as f64 + nimbers.iter().sum::<u64>() as f64;
        for &id in ids {
            let extent = self.extents.entry(id).or_insert_with(|| Extent::of(table, id));
            states *= extent.followers;
            steps += extent.most_moves;
        }
        // The 1 is a margin for rounding.
        states * (steps + 1.0) * (1 + (ids.len() + nimbers.len()) / PARTS_TO_A_STEP) as f64
    }
}
