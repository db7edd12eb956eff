//! The depth-first walk that gives a position its code, after those of its followers.
//!
//! Nothing here recurses, however long the play. A position is stored only once all that lies below
//! it is known to end without an error, so an error never depends on what was asked before.

use gainsay_language::{Eval, NoValue};
use gainsay_math::limits::LONGEST_PLAY;
use gainsay_math::work;
use itertools::Itertools;

use super::chances::Chances;
use super::folds::{Folds, Rule};
use super::keys::{Key, MORE, RIGHT_TO_MOVE};
use super::options::Options;
use super::table::{Entry, SharedTable, Table};
use crate::file::budget::Lease;
use crate::file::rules::{GameRules, Player, endless, looping};

/// A position on the path. Its options are in the stack from `start` up to those of the next.
struct Frame {
    key: Key,
    start: usize,
    /// Where Right's options start.
    middle: usize,
    height: u32,
}

#[derive(Default)]
pub struct Stack {
    path: Vec<Frame>,
    /// Where each position of the path but the first is among the keys.
    places: Vec<usize>,
    /// The parts of options, and the codes of those that have been visited.
    keys: Vec<Key>,
    codes: Vec<u32>,
    lease: Lease,
}

pub struct Walk<'a> {
    pub rule: Rule,
    /// Whether only the plain interpreter is used. No other walk words its errors as the rules do.
    pub is_plain: bool,
    pub rules: &'a mut GameRules,
    pub options: &'a mut Options,
    pub folds: &'a mut Folds,
    pub chances: &'a Chances,
    pub table: &'a mut Table,
    pub shared: &'a SharedTable,
    pub stack: &'a mut Stack,
}

impl Walk<'_> {
    #[inline]
    pub fn code(&mut self, root: Key) -> Eval<u32> {
        if let Some(entry) = self.table.get(root) {
            return Ok(entry.code);
        } else if self.rules.definition.special_key().is_some() {
            return self.solve_by_parts(root);
        }
        let code = self.solve(root);
        if code.is_err() {
            *self.stack = Stack::default();
        }
        code
    }

    fn solve(&mut self, root: Key) -> Eval<u32> {
        let takes_turns = self.rule.takes_turns();
        self.table.book(self.shared)?;
        let mut next = self.open(root)?;
        let mut height = 0;
        loop {
            // Go through the options that are known, up to the first that is not.
            let Stack { path, keys, codes, .. } = &mut *self.stack;
            while let Some(entry) = keys.get(next).and_then(|key| self.table.get(key & !MORE)) {
                codes[next] = entry.code;
                height = height.max(entry.height);
                next += 1;
            }
            let frame = path.last_mut().expect("the root is on the path");
            frame.height = frame.height.max(std::mem::take(&mut height));
            if let Some(&child) = keys.get(next) {
                self.stack.places.push(next);
                next = self.open(child & !MORE)?;
                continue;
            }
            let entry = self.close()?;
            if entry.height as usize > LONGEST_PLAY + 1 {
                return Err(endless(&self.options.keys.position(root & !RIGHT_TO_MOVE)));
            }
            let Some(place) = self.stack.places.pop() else { return Ok(entry.code) };
            self.stack.codes[place] = entry.code;
            (next, height) = (place + 1, entry.height);
            if takes_turns && entry.code == 0 {
                self.stack.keys.truncate(next);
            }
        }
    }

    /// Puts a position on the path, and says where its options start.
    #[inline(always)]
    fn open(&mut self, key: Key) -> Eval<usize> {
        let Walk { rules, options, table, stack, .. } = self;
        let Stack { path, keys, codes, lease, .. } = &mut **stack;
        // In a loop the path repeats for ever, so it soon meets its position at a power of two.
        let mark = path.len().checked_ilog2().map(|log| path[(1 << log) - 1].key);
        if mark == Some(key) || path.len() > LONGEST_PLAY {
            return Err(self.why_no_end(key));
        }
        let start = keys.len();
        let middle = if self.is_plain {
            let is_admitted = |key| table.get(key).is_some();
            options.by_plain(rules, key, rules.players(), keys, Some(&is_admitted))?
        } else if self.rule.takes_turns() {
            let player = if key & RIGHT_TO_MOVE == 0 { Player::Left } else { Player::Right };
            options.list(rules, key & !RIGHT_TO_MOVE, &[player], keys)?;
            let turn = if rules.is_impartial() { 0 } else { !key & RIGHT_TO_MOVE };
            keys[start..].iter_mut().for_each(|option| *option |= turn);
            let is_lost = |option: &&Key| table.get(**option).is_some_and(|it| it.code == 0);
            if let Some(&winning) = keys[start..].iter().find(is_lost) {
                keys.truncate(start);
                keys.push(winning);
            }
            usize::MAX
        } else {
            let middle = options.list(rules, key, rules.players(), keys)?;
            table.fetch(keys[start..].iter().map(|key| key & !MORE));
            middle
        };
        work::spend(60 + 6 * (keys.len() - start))?;
        if codes.len() < keys.len() {
            // A vector may have room for twice its items.
            lease.set(2 * keys.len() * (size_of::<Key>() + size_of::<u32>()))?;
            codes.resize(keys.len(), 0);
        }
        path.push(Frame { key, start, middle, height: 0 });
        Ok(start)
    }

    /// Takes the last position off the path, once its options have their codes.
    #[inline(always)]
    fn close(&mut self) -> Eval<Entry> {
        let Stack { path, keys, codes, .. } = &mut *self.stack;
        let Frame { key, start, middle, height } = path.pop().expect("the root is on the path");
        let middle = middle.min(keys.len());
        let (mut left, mut right) = codes[start..keys.len()].split_at_mut(middle - start);
        if self.rules.definition.splits {
            left = add_parts(self.folds, self.rule, &keys[start..], left)?;
            right = add_parts(self.folds, self.rule, &keys[middle..], right)?;
        }
        let code = self.folds.above(self.rule, self.rules.is_impartial(), left, right)?;
        keys.truncate(start);
        let entry = Entry { code, height: height + 1 };
        let is_root = path.is_empty();
        if self.may_store(key, is_root) && height as usize <= LONGEST_PLAY {
            self.table.insert(self.shared, key, entry)?;
        }
        Ok(entry)
    }

    /// A position of negative size may be asked about, but no move may lead to it.
    #[inline(always)]
    pub fn may_store(&mut self, key: Key, is_root: bool) -> bool {
        !(self.is_plain && is_root) || {
            let position = self.options.keys.position(key);
            self.rules.admit_move(&position, &position).is_ok()
        }
    }

    #[cold]
    fn why_no_end(&self, last: Key) -> NoValue {
        let path = self.stack.path.iter().map(|frame| frame.key).chain([last]).collect_vec();
        let position = |key: Key| self.options.keys.position(key & !RIGHT_TO_MOVE);
        let Some(repeated) = path.iter().duplicates().next() else {
            return endless(&position(path[0]));
        };
        let mut visits = path.iter().positions(|key| key == repeated);
        let cycle = &path[visits.next().unwrap_or(0)..=visits.next().unwrap_or(0)];
        looping(cycle, position)
    }
}

/// Turns the codes of parts into those of their options.
fn add_parts<'a>(
    folds: &mut Folds,
    rule: Rule,
    keys: &[Key],
    codes: &'a mut [u32],
) -> Eval<&'a mut [u32]> {
    let (mut count, mut earlier) = (0, None);
    for place in 0..codes.len() {
        let code = codes[place];
        codes[count] = earlier.map_or(Ok(code), |earlier| folds.sum(rule, earlier, code))?;
        earlier = (keys[place] & MORE != 0).then_some(codes[count]);
        count += usize::from(earlier.is_none());
    }
    Ok(&mut codes[..count])
}
