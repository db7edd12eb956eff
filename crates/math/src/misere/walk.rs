//! Game-tree search over misère sums, impartial or partizan, for what a class alone cannot tell. It
//! assumes nothing about the game, and does not recurse.
//!
//! A sum is a sorted list of numbered parts and nimbers, so that equal sums share one answer. A
//! `Board` gives the moves, and says when the search has cost too much.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ClassId, Classes, Reach, TameSum};

/// In a sum, the nimber *n is n with this bit set. Any other entry is the number of a part.
pub const NIMBER: u32 = 1 << 31;

pub type Addends = SmallVec<[u32; 4]>;

/// What a search is about to do with a sum.
pub enum Step {
    /// Move to it.
    Reach,
    /// Go through its options, below so many others.
    Open { depth: usize },
    /// Keep its answer.
    Store,
}

/// A game as a search sees it. Wherever there is a `None`, the search is past its limit.
pub trait Board {
    /// Adds what the next move leaves of a part to `sum`, and says whether there was such a move.
    /// `passed` is 0 before the first, and otherwise as the last call left it.
    fn play(
        &mut self,
        part: u32,
        is_right: bool,
        passed: &mut usize,
        sum: &mut Addends,
    ) -> Option<bool>;

    /// Brings a sum to the one form that it shares with equal ones.
    fn arrange(&self, sum: &mut Addends);

    fn spend(&mut self, step: Step, sum: &Addends) -> Option<()>;

    /// In an impartial game it is never Right's turn.
    fn is_impartial(&self) -> bool {
        true
    }

    /// A sum by Conway's rule, if that is to be used and every part is tame.
    fn tame(&self, _parts: &[u32]) -> Option<TameSum> {
        None
    }

    /// No nimber may be past `limits::STATES`.
    fn sum(&self, parts: impl IntoIterator<Item = u32>, nimbers: &[u64]) -> Addends {
        let nimbers = nimbers.iter().filter(|&&size| size > 0).map(|&size| NIMBER | size as u32);
        let mut sum = parts.into_iter().chain(nimbers).collect();
        self.arrange(&mut sum);
        sum
    }
}

/// A sum on the path of a search, and how far through its options the search is.
struct Frame<T> {
    sum: Addends,
    is_right: bool,
    place: usize,
    passed: usize,
    so_far: T,
}

impl<T> Frame<T> {
    /// Puts the next option in `option`, and says whether there was one.
    #[inline(always)]
    fn advance(&mut self, board: &mut impl Board, option: &mut Addends) -> Option<bool> {
        while let Some((before, [part, after @ ..])) = self.sum.split_at_checked(self.place) {
            option.clear();
            before.iter().chain(after).for_each(|&other| option.push(other));
            let has_moved = match part.checked_sub(NIMBER) {
                Some(counters) => {
                    let left = self.passed as u32;
                    self.passed += 1;
                    // The nimber *0 is left out of a sum.
                    option.extend((left > 0).then_some(NIMBER | left));
                    left < counters
                }
                None => board.play(*part, self.is_right, &mut self.passed, option)?,
            };
            if has_moved {
                board.arrange(option);
                return Some(true);
            }
            // Equal parts have the same options.
            self.place += 1 + after.iter().take_while(|&other| other == part).count();
            self.passed = 0;
        }
        Some(false)
    }
}

/// Something about a sum that follows from the same about its options.
trait Property {
    type Answer: Copy;
    type SoFar: Default;

    fn of_tame(&mut self, sum: TameSum) -> Self::Answer;

    /// Takes in an option's answer, and says whether the other options can still matter.
    fn add(&self, so_far: &mut Self::SoFar, option: Self::Answer) -> bool;

    fn conclude(&mut self, so_far: Self::SoFar) -> Self::Answer;
}

/// Whether the player to move wins.
struct Wins;

impl Property for Wins {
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

impl Property for Classes {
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

/// What searches have found, by whether Right is to move. It outlives a question, since the next
/// usually meets the same sums.
#[derive(Default)]
pub struct Answers<A>([FxHashMap<Addends, A>; 2]);

impl Answers<bool> {
    /// Whether the player to move wins.
    pub fn wins(&mut self, board: &mut impl Board, sum: Addends, is_right: bool) -> Option<bool> {
        self.search(board, &mut Wins, sum, is_right)
    }
}

impl Answers<ClassId> {
    /// Every call must pass the same `classes`.
    pub fn class(
        &mut self,
        board: &mut impl Board,
        sum: Addends,
        classes: &mut Classes,
    ) -> Option<ClassId> {
        self.search(board, classes, sum, false)
    }
}

impl<A: Copy> Answers<A> {
    pub fn count(&self) -> usize {
        self.0.iter().map(FxHashMap::len).sum()
    }

    fn search<P: Property<Answer = A>>(
        &mut self,
        board: &mut impl Board,
        property: &mut P,
        mut sum: Addends,
        mut is_right: bool,
    ) -> Option<A> {
        let mut path = Vec::new();
        loop {
            let tame = board.tame(&sum).map(|sum| property.of_tame(sum));
            let mut answer = tame.or_else(|| self.0[usize::from(is_right)].get(&sum).copied());
            if answer.is_none() {
                board.spend(Step::Open { depth: path.len() }, &sum)?;
                let (sum, so_far) = (Addends::from_slice(&sum), P::SoFar::default());
                path.push(Frame { sum, is_right, place: 0, passed: 0, so_far });
            }
            is_right = loop {
                let Some(frame) = path.last_mut() else { return answer };
                if answer.is_none_or(|answer| property.add(&mut frame.so_far, answer))
                    && frame.advance(board, &mut sum)?
                {
                    break !board.is_impartial() && !frame.is_right;
                }
                let done = path.pop()?;
                let own = property.conclude(done.so_far);
                board.spend(Step::Store, &done.sum)?;
                self.0[usize::from(done.is_right)].insert(done.sum, own);
                answer = Some(own);
            };
            board.spend(Step::Reach, &sum)?;
        }
    }
}
