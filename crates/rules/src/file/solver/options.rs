//! Lists the options of a key: by masks, else by kernels, else by the plain interpreter.
//! Each is in its normal form.

use gainsay_language::{Eval, Value};
use gainsay_math::exact::Number;
use rustc_hash::FxHashMap;

use super::kernels::{Kernels, end_option};
use super::keys::{AGAIN, Key, Keys, MORE, NOTHING, Packing};
use super::masks::Masks;
use crate::file::normal::Normals;
use crate::file::rules::{GameRules, MoveResult, Player};
use crate::file::unfolded::Layout;

const MOST_NORMAL_KEYS: usize = 1 << 20;

/// The keys whose sizes need no check as parts of options. With `None`, no part is checked, but the
/// position itself is.
pub type IsAdmitted<'a> = Option<&'a dyn Fn(Key) -> bool>;

pub struct Options {
    pub keys: Keys,
    /// By the marks of their packings.
    masks: FxHashMap<Key, Option<Masks>>,
    /// By layout, and by whether a cell is negative.
    kernels: FxHashMap<(Layout, bool), Option<Kernels>>,
    cells: Vec<i64>,
    normals: Normals,
    /// The same for the keys that masks give.
    normal_keys: FxHashMap<Key, Key>,
}

impl Options {
    pub fn new(keys: Keys) -> Options {
        let (masks, kernels, cells, normals, normal_keys) = Default::default();
        Options { keys, masks, kernels, cells, normals, normal_keys }
    }

    /// The key of a position's normal form.
    #[inline]
    pub fn normal_key(&mut self, rules: &mut GameRules, position: &Value) -> Eval<Key> {
        self.normals.key(rules, position, |normal| self.keys.of(normal))
    }

    fn normalise(&mut self, rules: &mut GameRules, parts: &mut [Key]) -> Eval<()> {
        if self.normal_keys.len() > MOST_NORMAL_KEYS {
            self.normal_keys.clear();
        }
        for part in parts.iter_mut().filter(|part| **part != NOTHING) {
            let key = *part & !MORE;
            if !self.normal_keys.contains_key(&key) {
                let normal = self.normal_key(rules, &self.keys.position(key))?;
                self.normal_keys.insert(key, normal);
            }
            *part = *part & MORE | self.normal_keys[&key];
        }
        Ok(())
    }

    #[inline(always)]
    pub fn masks(&mut self, rules: &GameRules, key: Key) -> Option<&Masks> {
        let make = || Masks::new(rules, &self.keys, Packing::of(key)?);
        self.masks.entry(Packing::mark(key)).or_insert_with(make).as_ref()
    }

    /// The key of a position under which its moves are listed most quickly.
    #[inline]
    pub fn key(&mut self, rules: &mut GameRules, layout: Layout, cells: &[i64]) -> Eval<Key> {
        if rules.definition.has_normal_forms {
            let position = layout.position(cells.iter().copied());
            rules.letters.admit(&position)?;
            return self.normal_key(rules, &position);
        }
        let subset = Keys::subset(layout, cells).filter(|&key| self.masks(rules, key).is_some());
        subset.map_or_else(|| self.keys.of_cells(layout, cells), Ok)
    }

    /// Adds the options of these players to `out`, and says where those of the first end. They are
    /// in no order. Unless `by_plain` fails too, it fails only for a position of negative size.
    #[inline]
    pub fn list(
        &mut self,
        rules: &mut GameRules,
        key: Key,
        players: &[Player],
        out: &mut Vec<Key>,
    ) -> Eval<usize> {
        let (start, has_normal_forms) = (out.len(), rules.definition.has_normal_forms);
        if let Some(masks) = self.masks(rules, key).filter(|masks| !masks.has_hazard(key)) {
            masks.list(key, players[0], out);
            let middle = out.len();
            players[1..].iter().for_each(|&player| masks.list(key, player, out));
            if has_normal_forms {
                self.normalise(rules, &mut out[start..])?;
            }
            return Ok(middle);
        }
        // Kernels would store every long spelling, and `normal` is interpreted in any case.
        if !has_normal_forms && let Some(middle) = self.by_kernels(rules, key, players, out) {
            return Ok(middle);
        }
        out.truncate(start);
        self.by_plain(rules, key, players, out, None)
    }

    /// Adds the results of all the moves of chance to `out`, and their weights. It is as `by_plain`
    /// if it is told which keys are admitted, and otherwise as `list`.
    pub fn results(
        &mut self,
        rules: &mut GameRules,
        key: Key,
        is_admitted: IsAdmitted,
        out: &mut Vec<Key>,
        weights: &mut Vec<Number>,
    ) -> Eval<()> {
        let mut staked = Vec::with_capacity(32);
        if is_admitted.is_none()
            && !rules.definition.has_normal_forms
            && self.by_kernels(rules, key, &[Player::Left], &mut staked).is_some()
            && !staked.contains(&NOTHING)
        {
            for &[stake, result] in staked.as_chunks().0 {
                weights.push(Number::Small((stake / 2) as i64));
                out.push(result | (stake % 2 * AGAIN));
            }
            return Ok(());
        }
        let from = self.keys.position(key);
        if is_admitted.is_none() {
            rules.admit_move(&from, &from)?;
        }
        for results in rules.unchecked_moves_of_chance(&from)? {
            let start = out.len();
            for MoveResult { weight, position, again } in results {
                let key = self.normal_key(rules, &position)?;
                if is_admitted.is_some_and(|is_admitted| !is_admitted(key)) {
                    rules.admit_move(&from, &position)?;
                }
                weights.push(weight);
                out.push(key | MORE | (Key::from(again) * AGAIN));
            }
            end_option(out, start);
        }
        Ok(())
    }

    pub fn by_kernels(
        &mut self,
        rules: &GameRules,
        key: Key,
        players: &[Player],
        out: &mut Vec<Key>,
    ) -> Option<usize> {
        let Options { keys, kernels, cells, .. } = self;
        let layout = keys.unpack(Some(key).filter(|&key| key != NOTHING)?, cells)?;
        let is_signed = cells.iter().any(|&cell| cell < 0);
        let make = || Kernels::new(rules, layout, is_signed).ok();
        let kernels = kernels.entry((layout, is_signed)).or_insert_with(make).as_mut()?;
        kernels.list(cells, players[0], keys, out)?;
        let middle = out.len();
        players[1..].iter().try_for_each(|&player| kernels.list(cells, player, keys, out))?;
        Some(middle)
    }

    /// The same, in the order of the rules.
    pub fn by_plain(
        &mut self,
        rules: &mut GameRules,
        key: Key,
        players: &[Player],
        out: &mut Vec<Key>,
        is_admitted: IsAdmitted,
    ) -> Eval<usize> {
        if key == NOTHING {
            return Ok(out.len());
        }
        let position = &self.keys.position(key);
        if is_admitted.is_none() {
            rules.admit_move(position, position)?;
        }
        let mut middle = None;
        for &player in players {
            for option in rules.unchecked_options(position, player)? {
                let start = out.len();
                for part in &option {
                    let key = self.normal_key(rules, part)?;
                    if is_admitted.is_some_and(|is_admitted| !is_admitted(key)) {
                        rules.admit_move(position, part)?;
                    }
                    out.push(key | MORE);
                }
                end_option(out, start);
            }
            middle.get_or_insert(out.len());
        }
        Ok(middle.unwrap_or(out.len()))
    }
}
