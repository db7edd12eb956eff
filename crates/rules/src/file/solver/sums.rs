//! Search of misère sums of the positions of a table, impartial or partizan.
//!
//! What is found is kept, since the next question usually meets the same sums. Yet whether a
//! question passes the limit never depends on earlier ones: it does if it would with nothing kept.

use gainsay_math::limits;
use gainsay_math::misere::{ClassId, Classes, Reach, TameSum, shrinking_numbers};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{PLAYERS, Winners};
use crate::file::rules::Player;
use crate::file::table::{Id, Notes, PositionTable};

/// In a sum, the nimber *n is n with this bit set.
const NIMBER: u32 = 1 << 31;
/// Trying a move is one step. Storing a sum is several, so that the limit bounds memory too.
const STEPS_TO_STORE: usize = 8;
/// Both cost as much again for every so many parts of the sum.
const PARTS_TO_A_STEP: usize = 4;
const MOST_KEPT_OUTCOMES: usize = 1_000_000;

/// The parts that have a move, in the order of `Board::sum`.
type Sum = SmallVec<[u32; 4]>;
/// With whether Right is to move, which in an impartial game is never so.
type State = (Sum, bool);

/// What a search reads of the game.
pub struct Board<'a> {
    pub table: &'a PositionTable,
    pub is_impartial: bool,
    /// If Conway's rule is to be used where every part is tame.
    pub tame: Option<&'a Notes<Option<TameSum>>>,
}

impl Board<'_> {
    fn sum(&self, parts: impl Iterator<Item = u32>) -> Sum {
        let rank = |&part: &u32| match part.checked_sub(NIMBER) {
            Some(counters) => ((counters, 0), part),
            None => (self.table.rank(part), part),
        };
        let has_moves = |&part: &u32| part > NIMBER || part < NIMBER && self.table.has_moves(part);
        let mut sum: Sum = parts.filter(has_moves).collect();
        sum.sort_unstable_by_key(rank);
        sum
    }

    fn tame_sum(&self, parts: &[u32]) -> Option<TameSum> {
        let tame = self.tame?;
        parts.iter().try_fold(TameSum::default(), |sum, &part| {
            Some(sum.plus(match part.checked_sub(NIMBER) {
                Some(counters) => TameSum::of_nimbers(&[counters.into()]),
                None => tame[part]?,
            }))
        })
    }
}

/// A sum on the path of a search, and how far through its options the search is.
struct Frame<Q: Question> {
    state: State,
    part: usize,
    /// The counters of a nimber, or the parts of a position's options, that were gone through.
    passed: usize,
    so_far: Q::SoFar,
}

impl<Q: Question> Frame<Q> {
    fn next_option(&mut self, board: &Board) -> Option<State> {
        let (sum, is_right) = &self.state;
        loop {
            let &part = sum.get(self.part)?;
            let others = sum[..self.part].iter().chain(&sum[self.part + 1..]).copied();
            let option = if part & NIMBER != 0 {
                let smaller = NIMBER + self.passed as u32;
                self.passed += 1;
                (smaller < part).then(|| board.sum(others.chain([smaller])))
            } else {
                let player = PLAYERS[usize::from(*is_right)];
                board.table.options_after(part, player, self.passed).next().map(|parts| {
                    self.passed += parts.iter().len();
                    board.sum(others.chain(parts.iter()))
                })
            };
            if let Some(option) = option {
                return Some((option, !board.is_impartial && !is_right));
            }
            // Equal parts have the same options.
            self.part += sum[self.part..].iter().take_while(|&&other| other == part).count();
            self.passed = 0;
        }
    }
}

/// Something about a sum that follows from the same about its options.
trait Question {
    type Answer: Copy;
    type SoFar: Default;

    fn of_tame(&mut self, sum: TameSum) -> Self::Answer;

    /// Takes in an option's answer, and says whether the other options can still matter.
    fn add(&self, so_far: &mut Self::SoFar, option: Self::Answer) -> bool;

    fn conclude(&mut self, so_far: Self::SoFar) -> Self::Answer;
}

/// Whether the player to move wins.
struct Wins;

impl Question for Wins {
    type Answer = bool;
    /// Whether the opponent wins from the last option tried.
    type SoFar = bool;

    fn of_tame(&mut self, sum: TameSum) -> bool {
        !sum.is_p()
    }

    fn add(&self, so_far: &mut bool, opponent_wins: bool) -> bool {
        *so_far = opponent_wins;
        opponent_wins
    }

    /// A player who has no move wins too.
    fn conclude(&mut self, opponent_wins: bool) -> bool {
        !opponent_wins
    }
}

impl Question for Classes {
    type Answer = ClassId;
    type SoFar = Reach;

    fn of_tame(&mut self, sum: TameSum) -> ClassId {
        self.id(sum.class())
    }

    fn add(&self, reach: &mut Reach, option: ClassId) -> bool {
        reach.add(&self[option]);
        true
    }

    fn conclude(&mut self, reach: Reach) -> ClassId {
        self.above(&reach, &Reach::default())
    }
}

#[derive(Default)]
struct Answers<A> {
    known: FxHashMap<State, A>,
    steps: usize,
}

impl<A: Copy> Answers<A> {
    /// `None` once the steps pass the limit.
    fn search<Q>(&mut self, board: &Board, question: &mut Q, mut state: State) -> Option<A>
    where
        Q: Question<Answer = A>,
    {
        let mut path = Vec::<Frame<Q>>::new();
        loop {
            let tame = board.tame_sum(&state.0).map(|sum| question.of_tame(sum));
            let mut answer = tame.or_else(|| self.known.get(&state).copied());
            if answer.is_none() {
                self.spend(STEPS_TO_STORE, &state)?;
                path.push(Frame { state, part: 0, passed: 0, so_far: Q::SoFar::default() });
            }
            state = loop {
                let Some(frame) = path.last_mut() else { return answer };
                if answer.is_none_or(|answer| question.add(&mut frame.so_far, answer))
                    && let Some(option) = frame.next_option(board)
                {
                    break option;
                }
                let Frame { state, so_far, .. } = path.pop()?;
                let own = question.conclude(so_far);
                self.known.insert(state, own);
                answer = Some(own);
            };
            self.spend(1, &state)?;
        }
    }

    fn spend(&mut self, steps: usize, (sum, _): &State) -> Option<()> {
        self.steps += steps * (1 + sum.len() / PARTS_TO_A_STEP);
        (self.steps <= limits::SEARCH_STEPS).then_some(())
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
    extents: FxHashMap<Id, Extent>,
}

impl Sums {
    /// `None` if the search is past the limit.
    pub fn winners(&mut self, board: &Board, ids: &[Id], nimbers: &[u64]) -> Option<Winners> {
        if let Some(sum) = board.tame_sum(ids) {
            return Some([!sum.plus(TameSum::of_nimbers(nimbers)).is_p(); 2]);
        }
        if nimbers.iter().any(|&nimber| nimber > limits::STATES as u64) {
            return None;
        }
        // What this search skips depends on what is kept, so one that might meet the limit starts
        // afresh.
        if self.wins.known.len() > MOST_KEPT_OUTCOMES
            || self.most_steps(board.table, ids, nimbers) > limits::SEARCH_STEPS as f64
        {
            self.wins = Answers::default();
        }
        self.wins.steps = 0;
        let nimbers = nimbers.iter().map(|&nimber| NIMBER | nimber as u32);
        let sum = board.sum(ids.iter().copied().chain(nimbers));
        let left = self.wins.search(board, &mut Wins, (sum.clone(), false))?;
        Some([left, self.wins.search(board, &mut Wins, (sum, !board.is_impartial))?])
    }

    /// `None` if the search is past the limit. Every call must pass the same `classes`.
    pub fn class(&mut self, board: &Board, ids: &[Id], classes: &mut Classes) -> Option<ClassId> {
        // This search skips nothing. If it fits beside the earlier ones, it would fit alone.
        let is_alone = self.classes.steps == 0;
        let class = self.classes.search(board, classes, (board.sum(ids.iter().copied()), false));
        if class.is_none() {
            self.classes = Answers::default();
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
