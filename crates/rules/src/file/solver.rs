//! Values and outcomes of the positions of a game in a file, and of their sums.
//!
//! Where no `grid` serves, a `walk` folds the values of a position's `options` into its own, and keeps them by `keys` in a
//! `table` that the threads share. Normal play adds the values of a sum's parts. Misère play never
//! does, and leaves `sums` to a search. With loops or chance, `tarjan` walks in place of `walk`.

mod chances;
mod draws;
mod enclosures;
mod folds;
mod kernels;
mod keys;
mod masks;
mod options;
mod part;
mod sums;
mod table;
mod tarjan;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::{Arc, Mutex};

use gainsay_domain::Method;
use gainsay_domain::impartial::words::Summands;
use gainsay_language::symbolic::Unfit;
use gainsay_language::{Eval, Reason, Value};
use gainsay_math::misere::{Class, Classes};
use gainsay_math::partizan::{Game, SharedForms};
use gainsay_math::real::Real;

use self::chances::{Chances, mean};
use self::folds::{Folds, RULES, Rule};
use self::kernels::Kernels;
use self::keys::{Key, Keys, Listed, RIGHT_TO_MOVE, short_layout};
use self::options::Options;
use self::sums::Search;
use self::table::{SharedTable, Table};
use self::walk::{Stack, Walk};
use super::grid::{Grids, SharedGrids};
use super::normal;
use super::rules::{GameRules, MoveResult};
use super::unfolded::Layout;
use crate::fold::{Fold, letter};

const FETCHED_AT_ONCE: usize = 16;

/// What the threads know of one game under one ruleset.
#[derive(Default)]
pub struct SharedValues {
    grids: Arc<SharedGrids>,
    tables: [SharedTable; RULES],
    listed: Arc<Listed>,
    forms: Arc<SharedForms>,
    classes: Arc<Mutex<Classes>>,
    chances: Chances,
}

pub struct Solver {
    pub rules: GameRules,
    is_plain: bool,
    shared: Arc<SharedValues>,
    grids: Grids,
    tables: [Table; RULES],
    options: Options,
    folds: Folds,
    stack: Stack,
    search: Search,
}

/// What keeps the moves of positions like this one from running as kernels, if anything.
pub fn unfit(rules: &mut GameRules, position: &Value) -> Option<Unfit> {
    let span = rules.expressions.positions.span;
    let whole = |cause| Some(Unfit { span, cause });
    let mut options = Options::new(Keys::new(rules.letters.all(), Arc::default()));
    if let Some(span) = rules.expressions.normal.as_ref().map(|normal| normal.span) {
        let key = options.normal_key(rules, position).ok()?;
        let cause = "is worked out for each option, so it pays only if many positions are alike";
        return options.masks(rules, key).is_none().then_some(Unfit { span, cause });
    }
    let Some((layout, cells)) = short_layout(position) else {
        let key = options.keys.of(position).ok()?;
        let cause = "lists positions that are nested, long or fractions; write each as one text or \
                     one flat list of up to 128 whole numbers";
        return whole(cause).filter(|_| options.masks(rules, key).is_none());
    };
    let key = options.key(rules, layout, &cells).ok()?;
    let is_signed = cells.iter().any(|&cell| cell < 0);
    Kernels::new(rules, layout, is_signed).err().filter(|_| options.masks(rules, key).is_none())
}

impl Solver {
    pub fn new(rules: GameRules, method: Method, shared: Arc<SharedValues>) -> Solver {
        Solver {
            is_plain: method == Method::Single,
            grids: Grids::new(shared.grids.clone()),
            tables: Default::default(),
            options: Options::new(Keys::new(rules.letters.all(), shared.listed.clone())),
            folds: Folds::new(shared.forms.clone(), shared.classes.clone()),
            stack: Stack::default(),
            search: Search::new(method),
            rules,
            shared,
        }
    }

    /// Of an impartial game.
    pub fn nim_value(&mut self, sum: &Summands) -> Eval<u64> {
        self.admit(sum)?;
        sum.positions.iter().try_fold(sum.nim_sum_of_heaps(), |all, position| {
            Ok(all ^ u64::from(self.code(Fold::NimValue, position)?))
        })
    }

    /// The canonical form in normal play.
    pub fn value(&mut self, sum: &Summands) -> Eval<Game> {
        if self.rules.is_impartial() {
            return Game::nimber(self.nim_value(sum)?);
        }
        self.admit(sum)?;
        sum.positions.iter().try_fold(Game::nimber(sum.nim_sum_of_heaps())?, |all, position| {
            let code = self.code(Fold::Value, position)?;
            all.plus(&self.game(code)?)
        })
    }

    pub fn outcome(&mut self, sum: &Summands) -> Eval<char> {
        if sum.positions.len() == 1 && sum.nimbers.is_empty() {
            self.outcome_of(Fold::Outcome, sum.positions[0])
        } else if self.rules.is_impartial() {
            Ok(if self.nim_value(sum)? == 0 { 'P' } else { 'N' })
        } else {
            self.value(sum)?.outcome()
        }
    }

    pub fn misere_outcome(&mut self, sum: &Summands) -> Eval<char> {
        self.admit(sum)?;
        if self.stays_whole(sum) && sum.nimbers.is_empty() {
            return self.code(Fold::MisereOutcome, sum.positions[0]).map(letter);
        }
        if self.stays_whole(sum)
            && self.rules.is_impartial()
            && let Some(is_p) = self.class(sum)?.is_p_beside(&sum.nimbers)
        {
            return Ok(if is_p { 'P' } else { 'N' });
        }
        self.search.outcome(&mut self.rules, sum).map(letter)
    }

    /// Of one position. Here and below, the fold is `Outcome` or `MisereOutcome`.
    pub fn outcome_of(&mut self, fold: Fold, position: &Value) -> Eval<char> {
        self.admit_one(position)?;
        self.code(fold, position).map(letter)
    }

    /// The mover's, in a game of chance.
    pub fn win_chance(&mut self, fold: Fold, position: &Value) -> Eval<Real> {
        self.admit_one(position)?;
        self.code(fold, position).map(|code| self.shared.chances.of(code))
    }

    /// The same after each move of the position as it is written.
    pub fn move_chances(&mut self, fold: Fold, position: &Value) -> Eval<Vec<Real>> {
        self.admit_one(position)?;
        let moves = self.rules.moves_of_chance(position)?;
        let of_move = |results: &Vec<MoveResult>| {
            let next = results.iter().map(|result| self.win_chance(fold, &result.position));
            let next = next.collect::<Eval<Vec<Real>>>()?;
            let end = |is_upper: bool| {
                mean(results.iter().zip(&next).map(|(MoveResult { weight, again, .. }, next)| {
                    let end = if *again == is_upper { next.upper() } else { next.lower() };
                    (weight, end.clone(), *again)
                }))
            };
            Ok(Real::between(end(false)?, end(true)?))
        };
        moves.iter().map(of_move).collect()
    }

    /// Of the positions of a sum, in an impartial game.
    pub fn class(&mut self, sum: &Summands) -> Eval<&Class> {
        self.admit(sum)?;
        if !self.stays_whole(sum) {
            return self.search.class(&mut self.rules, sum);
        }
        let code = self.code(Fold::Class, sum.positions[0])?;
        Ok(self.folds.class(code))
    }

    /// What a code of `Fold::Value` stands for.
    pub fn game(&mut self, code: u32) -> Eval<Game> {
        self.folds.forms.game(code)
    }

    /// Takes a column for each cell, and makes `codes` those of the lanes. If it says false, the
    /// positions must be asked about one by one.
    pub fn codes(
        &mut self,
        fold: Fold,
        layout: Layout,
        cells: &[&[i64]],
        codes: &mut Vec<u32>,
    ) -> bool {
        let has_fold = match fold {
            Fold::NimValue => self.rules.is_impartial(),
            Fold::Class => self.rules.is_impartial() && !self.rules.definition.splits,
            Fold::MisereOutcome => !self.rules.definition.splits,
            Fold::Outcome | Fold::Value => true,
        };
        if self.is_plain || !has_fold || cells.is_empty() || normal::admit(&mut self.rules).is_err()
        {
            return false;
        } else if self.grids.codes(&self.rules, fold, layout, cells, codes) {
            return true;
        }
        codes.clear();
        let mut position = vec![0; cells.len()];
        let keys = (0..cells[0].len()).map(|lane| {
            position.iter_mut().zip(cells).for_each(|(cell, column)| *cell = column[lane]);
            let key = self.options.key(&mut self.rules, layout, &position)?;
            if matches!(layout, Layout::Text(_)) && keys::is_listed(key) {
                self.rules.letters.admit(&self.options.keys.position(key))?;
            }
            Ok(key)
        });
        let Ok(keys) = keys.collect::<Eval<Vec<Key>>>() else { return false };
        keys.chunks(FETCHED_AT_ONCE).all(|keys| {
            self.tables.iter().for_each(|table| table.fetch(keys.iter().copied()));
            keys.iter().all(|&key| self.fold(fold, key, false).map(|code| codes.push(code)).is_ok())
        })
    }

    fn admit(&mut self, sum: &Summands) -> Eval<()> {
        sum.positions.iter().try_for_each(|position| self.admit_one(position))
    }

    fn admit_one(&mut self, position: &Value) -> Eval<()> {
        normal::admit(&mut self.rules)?;
        Ok(self.rules.letters.admit(position)?)
    }

    /// Whether it has one position, which play never makes into several.
    fn stays_whole(&self, sum: &Summands) -> bool {
        sum.positions.len() == 1 && !self.rules.definition.splits
    }

    fn code(&mut self, fold: Fold, position: &Value) -> Eval<u32> {
        if !self.is_plain {
            let key = match short_layout(position) {
                Some((layout, cells)) => {
                    let (columns, mut codes) = (Vec::from_iter(cells.chunks(1)), Vec::new());
                    if !cells.is_empty()
                        && self.grids.codes(&self.rules, fold, layout, &columns, &mut codes)
                    {
                        return Ok(codes[0]);
                    }
                    self.options.key(&mut self.rules, layout, &cells)?
                }
                None => self.options.normal_key(&mut self.rules, position)?,
            };
            match self.fold(fold, key, false) {
                Err(stop) if !matches!(&*stop.0, Reason::Fault(it) if it.is_passing()) => {}
                code => return code,
            }
        }
        let key = self.options.normal_key(&mut self.rules, position)?;
        self.fold(fold, key, true)
    }

    #[inline]
    fn fold(&mut self, fold: Fold, key: Key, is_plain: bool) -> Eval<u32> {
        let (is_impartial, splits) = (self.rules.is_impartial(), self.rules.definition.splits);
        let is_outcome = matches!(fold, Fold::Outcome | Fold::MisereOutcome);
        let is_ordinary = self.rules.definition.special_key().is_none();
        let may_skip = is_outcome
            && is_ordinary
            && !is_plain
            && self.options.masks(&self.rules, key).is_some_and(|masks| masks.is_safe);
        let mut walk = |rule, key| self.walk(rule, is_plain).code(key);
        match fold {
            _ if may_skip => {
                let rule = if fold == Fold::Outcome { Rule::Wins } else { Rule::MisereWins };
                let left = walk(rule, key)?;
                Ok(left | if is_impartial { left } else { walk(rule, key | RIGHT_TO_MOVE)? } << 1)
            }
            Fold::NimValue => walk(Rule::NimValue, key),
            Fold::Outcome if is_impartial && is_ordinary => {
                Ok(3 * walk(Rule::NimValue, key)?.min(1))
            }
            Fold::Outcome if splits => {
                let value = walk(Rule::Value, key)?;
                let outcome = self.game(value)?.outcome()?;
                Ok((0..3).find(|&code| letter(code) == outcome).unwrap_or(3))
            }
            Fold::Outcome => walk(Rule::Outcome, key),
            Fold::MisereOutcome => walk(Rule::MisereOutcome, key),
            Fold::Value if is_impartial => {
                let nimber = Game::nimber(walk(Rule::NimValue, key)?.into())?;
                Ok(self.folds.forms.code(&nimber))
            }
            Fold::Value => walk(Rule::Value, key),
            Fold::Class => walk(Rule::Class, key),
        }
    }

    #[inline(always)]
    fn walk(&mut self, rule: Rule, is_plain: bool) -> Walk<'_> {
        let Solver { rules, shared, tables, options, folds, stack, .. } = self;
        let chances = &shared.chances;
        let (table, shared) = (&mut tables[rule as usize], &shared.tables[rule as usize]);
        Walk { rule, is_plain, rules, options, folds, chances, table, shared, stack }
    }
}
