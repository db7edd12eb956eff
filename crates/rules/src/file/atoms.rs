//! The positions of a game in a file as the atoms of a misère quotient: those that it lists, and
//! any others that play reaches from them.

use std::sync::Arc;

use anyhow::anyhow;
use gainsay_domain::Settings;
use gainsay_language::NoValue;
use gainsay_math::misere::quotient::{AtomSource, Layout, Limit, QuotientBuilder};
use rustc_hash::FxHashSet;

use super::definition::Definition;
use super::graph::{Graph, Id, Notes, Obstacle};
use super::rules::{GameRules, Player};
use super::spelling::spell;

struct FileAtoms {
    rules: GameRules,
    table: Graph,
    /// Each position's number in the quotient. One without moves has none, as it changes no sum.
    numbers: Notes<Option<u32>>,
    /// By those numbers.
    added: Vec<Id>,
    /// Those of them that have no moves.
    ended: FxHashSet<Id>,
    has_one_to_a_size: bool,
}

pub fn of(
    definition: &Arc<Definition>,
    settings: &Settings,
) -> Result<Box<dyn AtomSource>, String> {
    if let Some(key) = definition.special_key() {
        return Err(format!("`{}` has {key}, so it has no misère quotient", definition.name));
    }
    let rules = GameRules::new(definition, settings);
    if !rules.is_impartial() {
        return Err(format!(
            "`{}` is partizan, and misère quotients are of impartial games; \
             --set impartial=true gives both players every move",
            definition.name
        ));
    }
    let (table, numbers, added, ended) = Default::default();
    Ok(Box::new(FileAtoms { rules, table, numbers, added, ended, has_one_to_a_size: true }))
}

impl AtomSource for FileAtoms {
    fn add_size(&mut self, size: u32, builder: &mut QuotientBuilder) -> anyhow::Result<()> {
        let FileAtoms { rules, table, numbers, added, ended, .. } = self;
        let failure = |stop: NoValue| anyhow!("on size {size}: {}", stop.fault());
        let positions = rules.positions(size).map_err(failure)?;
        self.has_one_to_a_size &= positions.len() <= 1;
        builder.budget.check()?;
        for position in positions {
            let root = match table.explore(rules, &position) {
                Ok(root) => root,
                Err(Obstacle::Full) => return Err(Limit::Moves.into()),
                Err(Obstacle::Other(stop)) => return Err(failure(stop)),
            };
            let mut add = |id, numbers: &Notes<Option<u32>>| {
                let options = table.options(id, Player::Left);
                builder.add(options.map(|parts| parts.iter().filter_map(|part| numbers[part])))?;
                added.push(id);
                Ok::<_, Limit>(Some(added.len() as u32 - 1))
            };
            if table.has_moves(root) {
                numbers.fill(table, root, |id, numbers| match table.has_moves(id) {
                    true => add(id, numbers),
                    false => Ok(None),
                })?;
            } else if ended.insert(root) {
                // It is listed, so it is shown with the others.
                add(root, numbers)?;
            }
        }
        Ok(())
    }

    fn spell(&self, position: usize) -> String {
        spell(&self.table.position(self.added[position]))
    }

    fn spell_size(&self, size: u32) -> String {
        format!("size {size}")
    }

    fn layout(&self) -> Layout {
        match self.has_one_to_a_size {
            true => Layout::ByPosition("positions"),
            false => Layout::ByElement("positions"),
        }
    }
}
