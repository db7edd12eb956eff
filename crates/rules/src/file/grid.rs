//! Hands a game in a file to a [`Grid`], where its positions are a few numbers.

use std::sync::{Arc, Mutex};

use gainsay_language::symbolic::Terms;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::rules::GameRules;
use super::unfolded::Layout;
use crate::fold::Fold;
use crate::grid::{Game, Grid, GridReader, MOST_CELLS};

/// `None` where the rules are not for a grid.
type ByKind<T> = FxHashMap<(Fold, Layout), Option<T>>;

/// Those of one game under one ruleset.
#[derive(Default)]
pub struct SharedGrids(Mutex<ByKind<Arc<Grid>>>);

/// One thread's way into them.
pub struct Grids {
    shared: Arc<SharedGrids>,
    readers: ByKind<GridReader>,
}

impl Grids {
    pub fn new(shared: Arc<SharedGrids>) -> Grids {
        Grids { shared, readers: FxHashMap::default() }
    }

    /// Takes a column for each cell, and sets `codes` to a code for each lane, or else declines.
    pub fn codes(
        &mut self,
        rules: &GameRules,
        fold: Fold,
        layout: Layout,
        cells: &[&[i64]],
        codes: &mut Vec<u32>,
    ) -> bool {
        if matches!(layout, Layout::Text(_))
            || layout.cells() > MOST_CELLS
            || rules.definition.special_key().is_some()
        {
            return false;
        } else if fold == Fold::Outcome && rules.definition.splits {
            let is_solved = self.codes(rules, Fold::NimValue, layout, cells, codes);
            codes.iter_mut().for_each(|code| *code = if *code == 0 { 0 } else { 0b11 });
            return is_solved;
        }
        let reader = self.readers.entry((fold, layout)).or_insert_with(|| {
            let new = || Grid::new(unfold(rules, layout)?, fold).map(Arc::new);
            let mut shared = self.shared.0.lock().unwrap();
            shared.entry((fold, layout)).or_insert_with(new).clone().map(GridReader::new)
        });
        reader.as_mut().is_some_and(|reader| reader.codes(cells, codes))
    }
}

fn unfold(rules: &GameRules, layout: Layout) -> Option<Game> {
    let mut terms = Terms::default();
    let position =
        layout.symbolic(&(0..layout.cells()).map(|_| terms.variable(true)).collect_vec());
    let size = rules.unfold_size(&mut terms, &position).ok()?;
    let (mut options, mut hazards) = (Vec::new(), size.hazards);
    for &player in rules.players() {
        let own = rules.unfold_options(&mut terms, &position, player).ok()?;
        options.push(own.value);
        hazards.extend(own.hazards);
    }
    let splits = rules.definition.splits;
    Some(Game { terms, position, size: size.value, options, splits, hazards })
}

#[cfg(test)]
mod tests;
