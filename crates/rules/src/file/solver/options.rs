//! Lists the options of a key: by masks, else by kernels, else by the plain interpreter.

use gainsay_language::Eval;
use rustc_hash::FxHashMap;

use super::kernels::{Kernels, end_option};
use super::keys::{Key, Keys, MORE, NOTHING, Packing};
use super::masks::Masks;
use crate::file::rules::{GameRules, Player};
use crate::file::unfolded::Layout;

pub struct Options {
    pub keys: Keys,
    /// By the marks of their packings.
    masks: FxHashMap<Key, Option<Masks>>,
    /// By layout, and by whether a cell is negative.
    kernels: FxHashMap<(Layout, bool), Option<Kernels>>,
    cells: Vec<i64>,
}

impl Options {
    pub fn new(keys: Keys) -> Options {
        let (masks, kernels) = Default::default();
        Options { keys, masks, kernels, cells: Vec::new() }
    }

    #[inline(always)]
    pub fn masks(&mut self, rules: &GameRules, key: Key) -> Option<&Masks> {
        let make = || Masks::new(rules, &self.keys, Packing::of(key)?);
        self.masks.entry(Packing::mark(key)).or_insert_with(make).as_ref()
    }

    /// The key of a position under which its moves are listed most quickly.
    #[inline]
    pub fn key(&mut self, rules: &GameRules, layout: Layout, cells: &[i64]) -> Eval<Key> {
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
        if let Some(masks) = self.masks(rules, key).filter(|masks| !masks.has_hazard(key)) {
            masks.list(key, players[0], out);
            let middle = out.len();
            players[1..].iter().for_each(|&player| masks.list(key, player, out));
            return Ok(middle);
        }
        let start = out.len();
        if let Some(middle) = self.by_kernels(rules, key, players, out) {
            return Ok(middle);
        }
        out.truncate(start);
        if key != NOTHING {
            let position = self.keys.position(key);
            rules.admit_move(&position, &position)?;
        }
        self.by_plain(rules, key, players, out, |_| true)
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

    /// The same in the order of the rules, and with a check of the size of each part that is not
    /// yet admitted.
    pub fn by_plain(
        &mut self,
        rules: &mut GameRules,
        key: Key,
        players: &[Player],
        out: &mut Vec<Key>,
        is_admitted: impl Fn(Key) -> bool,
    ) -> Eval<usize> {
        if key == NOTHING {
            return Ok(out.len());
        }
        let position = self.keys.position(key);
        let mut middle = None;
        for &player in players {
            for option in rules.unchecked_options(&position, player)? {
                let start = out.len();
                for part in &option {
                    let key = self.keys.of(part)?;
                    if !is_admitted(key) {
                        rules.admit_move(&position, part)?;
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
