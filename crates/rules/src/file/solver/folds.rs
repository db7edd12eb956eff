//! How the code of a position follows from those of its options.

use std::sync::{Arc, Mutex};

use gainsay_domain::locked;
use gainsay_language::Eval;
use gainsay_math::misere::{Class, Classes, Reach, mex};
use gainsay_math::partizan::{Forms, Game, SharedForms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::file::budget::Lease;

/// What is remembered of lists of options starts afresh at about so many bytes.
const MOST_REMEMBERED_BYTES: usize = 48 << 20;
const BYTES_OF_A_LIST: usize = 96;
/// In a thread's store and in the shared list together.
const BYTES_OF_A_FORM: usize = 600;

/// Each has a table of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    NimValue,
    Outcome,
    MisereOutcome,
    Value,
    Class,
    /// 1 if the player to move wins. Options after a winning one are skipped.
    Wins,
    MisereWins,
}

pub const RULES: usize = 7;

impl Rule {
    pub fn takes_turns(self) -> bool {
        matches!(self, Rule::Wins | Rule::MisereWins)
    }
}

/// Far fewer lists of options occur than positions.
#[derive(Default)]
struct Remembered {
    codes: FxHashMap<SmallVec<[u32; 7]>, u32>,
    bytes: usize,
    /// The list in hand: how many options Left has, and both players' in order without repeats.
    list: Vec<u32>,
}

impl Remembered {
    #[inline]
    fn code(
        &mut self,
        options: [&mut [u32]; 2],
        work_out: impl FnOnce(&[u32], &[u32]) -> Eval<u32>,
    ) -> Eval<u32> {
        self.list.clear();
        self.list.push(0);
        for side in options {
            self.list[0] = self.list.len() as u32 - 1;
            side.sort_unstable();
            self.list.extend(side.chunk_by(u32::eq).map(|same| same[0]));
        }
        if let Some(&code) = self.codes.get(&self.list[..]) {
            return Ok(code);
        }
        let (left, right) = self.list[1..].split_at(self.list[0] as usize);
        let code = work_out(left, right)?;
        if self.bytes > MOST_REMEMBERED_BYTES {
            (self.codes, self.bytes) = Default::default();
        }
        self.bytes += BYTES_OF_A_LIST + size_of_val(&self.list[..]);
        self.codes.insert(self.list[..].into(), code);
        Ok(code)
    }
}

pub struct Folds {
    pub forms: Forms,
    shared_classes: Arc<Mutex<Classes>>,
    /// A copy of the first of those.
    classes: Vec<Class>,
    reductions: Remembered,
    classes_above: Remembered,
    lease: Lease,
}

impl Folds {
    pub fn new(forms: Arc<SharedForms>, shared_classes: Arc<Mutex<Classes>>) -> Folds {
        let (classes, reductions, classes_above, lease) = Default::default();
        let forms = Forms::new(forms);
        Folds { forms, shared_classes, classes, reductions, classes_above, lease }
    }

    pub fn class(&mut self, code: u32) -> &Class {
        if code as usize >= self.classes.len() {
            let shared = locked(&self.shared_classes);
            self.classes.extend((self.classes.len() as u32..=code).map(|id| shared[id].clone()));
        }
        &self.classes[code as usize]
    }

    /// The code of a sum. Only nim-values and values have one.
    #[inline]
    pub fn sum(&mut self, rule: Rule, one: u32, other: u32) -> Eval<u32> {
        if rule == Rule::NimValue {
            return Ok(one ^ other);
        }
        let sum = self.forms.game(one)?.plus(&self.forms.game(other)?)?;
        Ok(self.forms.code(&sum))
    }

    /// If only one player's options were listed, they are `left`.
    #[inline(always)]
    pub fn above(
        &mut self,
        rule: Rule,
        is_impartial: bool,
        left: &mut [u32],
        right: &mut [u32],
    ) -> Eval<u32> {
        Ok(match rule {
            Rule::NimValue => {
                let bit = |&value| 1u64.checked_shl(value).unwrap_or(0);
                match left.iter().map(bit).fold(0, |all, bit| all | bit).trailing_ones() {
                    64 => mex(left.iter().map(|&value| value.into())),
                    least => least,
                }
            }
            Rule::Wins | Rule::MisereWins => {
                (left.contains(&0) || left.is_empty() && rule == Rule::MisereWins).into()
            }
            Rule::Outcome | Rule::MisereOutcome => {
                let wins = |options: &[u32], opponent: u32| {
                    options.iter().any(|option| option & opponent == 0)
                        || options.is_empty() && rule == Rule::MisereOutcome
                };
                let right = if is_impartial { &*left } else { right };
                u32::from(wins(left, 2)) | u32::from(wins(right, 1)) << 1
            }
            Rule::Value => self.value(left, right)?,
            Rule::Class => self.classes_above.code([left, right], |options, _| {
                let mut classes = locked(&self.shared_classes);
                let mut reach = Reach::default();
                options.iter().for_each(|&option| reach.add(&classes[option]));
                Ok(classes.above(&reach, &Reach::default()))
            })?,
        })
    }

    fn value(&mut self, left: &mut [u32], right: &mut [u32]) -> Eval<u32> {
        let Folds { forms, reductions, lease, .. } = self;
        let remembered = reductions.bytes;
        reductions.code([left, right], |left, right| {
            lease.set(remembered + forms.count() * BYTES_OF_A_FORM)?;
            let mut games =
                |codes: &[u32]| codes.iter().map(|&it| forms.game(it)).collect::<Eval<_>>();
            let game = Game::new(games(left)?, games(right)?)?;
            Ok(forms.code(&game))
        })
    }
}
