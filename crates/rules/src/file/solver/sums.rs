//! Search of misère sums on a graph of moves, impartial or partizan. It is spared where all the
//! parts have been computed tame.
//!
//! What is found is kept, since the next question usually meets the same sums. Yet whether a
//! question passes the limit never depends on earlier ones: it does if it would with nothing kept.

use std::convert::Infallible;

use gainsay_domain::Method;
use gainsay_domain::impartial::words::Summands;
use gainsay_language::{Eval, Fault, NoValue};
use gainsay_math::limits;
use gainsay_math::misere::walk::{Addends, Answers, Board, NIMBER, Step};
use gainsay_math::misere::{Class, ClassId, Classes, TameSum, shrinking_numbers};
use gainsay_math::text::excerpt;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::graph::{Graph, Id, Notes, Obstacle, Parts};
use crate::file::rules::{GameRules, Player};
use crate::file::spelling::spell;

const PLAYERS: [Player; 2] = [Player::Left, Player::Right];

/// Trying a move is one step. Storing a sum is several, so that the limit bounds memory too.
const STEPS_TO_STORE: usize = 8;
/// Both cost as much again for every so many parts of the sum.
const PARTS_TO_A_STEP: usize = 4;
const MOST_KEPT_OUTCOMES: usize = 1_000_000;
/// The graph is dropped once it has this much more than twice what one question added to it, so
/// that filling it again never costs more than the work since it was last dropped.
const SPARE_BYTES: usize = 64 << 20;

/// All that goes by the numbers of positions, and so is dropped together.
#[derive(Default)]
struct Known {
    table: Graph,
    /// `None` for a position that is wild.
    tame: Notes<Option<TameSum>>,
    sums: Sums,
}

pub struct Search {
    method: Method,
    known: Known,
    classes: Classes,
    /// The most bytes that one question has added to the graph.
    heaviest: usize,
}

impl Search {
    pub fn new(method: Method) -> Search {
        Search { method, known: Known::default(), classes: Classes::default(), heaviest: 0 }
    }

    /// Its code.
    pub fn outcome(&mut self, rules: &mut GameRules, sum: &Summands) -> Eval<u32> {
        let ids = self.explore(rules, sum)?;
        let (sums, mut board) = self.known.board(&ids, rules.is_impartial(), self.method);
        let winners = sums.winners(&mut board, &ids, &sum.nimbers);
        let [left, right] = winners.ok_or_else(|| too_large(sum))?.map(u32::from);
        Ok(left | right << 1)
    }

    pub fn class(&mut self, rules: &mut GameRules, sum: &Summands) -> Eval<&Class> {
        let ids = self.explore(rules, sum)?;
        let (sums, mut board) = self.known.board(&ids, rules.is_impartial(), self.method);
        let id = sums.class(&mut board, &ids, &mut self.classes).ok_or_else(|| too_large(sum))?;
        Ok(&self.classes[id])
    }

    /// Puts the positions of a sum into the graph, unless they would not fit an empty one.
    fn explore(&mut self, rules: &mut GameRules, sum: &Summands) -> Eval<Vec<Id>> {
        if self.known.table.bytes() > SPARE_BYTES + 2 * self.heaviest {
            self.known = Known::default();
        }
        let table = &mut self.known.table;
        let before = table.bytes();
        let ids = sum.positions.iter().map(|position| table.explore(rules, position)).collect();
        self.heaviest = self.heaviest.max(table.bytes() - before);
        let obstacle = match ids {
            Ok(ids) => return Ok(ids),
            Err(obstacle) => obstacle,
        };
        self.known = Known::default();
        match obstacle {
            Obstacle::Full if before > 0 => self.explore(rules, sum),
            Obstacle::Full => {
                let (sum, limit) = (spelled(sum), limits::TABLE_BYTES >> 20);
                let cause = format!("reaches positions and moves past the limit of {limit} MB");
                Err(Fault::limit(format!("play from {sum} {cause}")).into())
            }
            Obstacle::Other(cause) => Err(cause),
        }
    }
}

impl Known {
    fn board(
        &mut self,
        ids: &[Id],
        is_impartial: bool,
        method: Method,
    ) -> (&mut Sums, TableBoard<'_>) {
        let uses_tameness = is_impartial && method != Method::Single;
        let Known { table, tame, sums } = self;
        for &id in ids.iter().filter(|_| uses_tameness) {
            let Ok(()) = tame.fill::<Infallible>(table, id, |id, tame| {
                let of_sum = |parts: Parts| {
                    parts.iter().try_fold(TameSum::default(), |sum, id| Some(sum.plus(tame[id]?)))
                };
                let options: Option<Vec<_>> = table.options(id, Player::Left).map(of_sum).collect();
                Ok(options.and_then(|options| TameSum::above(&options)))
            });
        }
        let board =
            TableBoard { table, is_impartial, tame: uses_tameness.then_some(&*tame), steps: 0 };
        (sums, board)
    }
}

fn spelled(sum: &Summands) -> String {
    let positions = sum.positions.iter().map(|position| spell(position));
    let nimbers = sum.nimbers.iter().map(|nimber| format!("nim({nimber})"));
    excerpt(&positions.chain(nimbers).join(" + "))
}

fn too_large(sum: &Summands) -> NoValue {
    let steps = limits::grouped(limits::SEARCH_STEPS);
    let message =
        format!("the misère search of {} is past the limit of {steps} steps", spelled(sum));
    Fault::limit(message).into()
}

/// What a search reads of the game, and the steps that it has taken.
struct TableBoard<'a> {
    table: &'a Graph,
    is_impartial: bool,
    /// If Conway's rule is to be used where every part is tame.
    tame: Option<&'a Notes<Option<TameSum>>>,
    steps: usize,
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
        let steps = steps * (1 + sum.len() / PARTS_TO_A_STEP);
        self.steps += steps;
        gainsay_math::work::spend(8 * steps).ok()?;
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
    fn of(table: &Graph, root: Id) -> Extent {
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
struct Sums {
    wins: Answers<bool>,
    classes: Answers<ClassId>,
    /// The steps that went into `classes`.
    class_steps: usize,
    extents: FxHashMap<Id, Extent>,
}

impl Sums {
    /// `None` if the search is past the limit.
    fn winners(
        &mut self,
        board: &mut TableBoard,
        ids: &[Id],
        nimbers: &[u64],
    ) -> Option<[bool; 2]> {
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
    fn class(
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

    fn most_steps(&mut self, table: &Graph, ids: &[Id], nimbers: &[u64]) -> f64 {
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
