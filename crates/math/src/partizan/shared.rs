//! Numbers for canonical forms that mean the same on every thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::store::with_store;
use super::{Closed, Game, Shape};
use crate::fault::Eval;

/// A `Shape` with codes for its options.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Portable {
    Closed(Closed),
    Braced([Box<[u32]>; 2]),
}

/// A list of forms. The place of one is its *code*.
#[derive(Default)]
pub struct SharedForms(Mutex<IndexSet<Portable, FxBuildHasher>>);

/// Those of a shared list that one thread has met.
pub struct Forms {
    shared: Arc<SharedForms>,
    games: Vec<Option<Game>>,
    codes: FxHashMap<Game, u32>,
}

impl Forms {
    pub fn new(shared: Arc<SharedForms>) -> Forms {
        Forms { shared, games: Vec::new(), codes: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.codes.len()
    }

    pub fn code(&mut self, game: &Game) -> u32 {
        if let Some(&code) = self.codes.get(game) {
            return code;
        }
        let portable = match &game.0.shape {
            Shape::Closed(closed) => Portable::Closed(closed.clone()),
            Shape::Braced(options) => Portable::Braced(
                options.each_ref().map(|side| side.iter().map(|it| self.code(it)).collect()),
            ),
        };
        let code = self.list().insert_full(portable).0 as u32;
        self.note(code, game);
        code
    }

    pub fn game(&mut self, code: u32) -> Eval<Game> {
        if let Some(Some(game)) = self.games.get(code as usize) {
            return Ok(game.clone());
        }
        let portable = self.list()[code as usize].clone();
        let game = match portable {
            Portable::Closed(closed) => with_store(|store| store.closed(closed))?,
            Portable::Braced(options) => {
                let [left, right] =
                    options.map(|side| side.iter().map(|&it| self.game(it)).collect::<Eval<_>>());
                let options = [left?, right?];
                with_store(|store| store.braced(options))?
            }
        };
        self.note(code, &game);
        Ok(game)
    }

    fn list(&self) -> MutexGuard<'_, IndexSet<Portable, FxBuildHasher>> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&mut self, code: u32, game: &Game) {
        self.games.resize(self.games.len().max(code as usize + 1), None);
        self.games[code as usize] = Some(game.clone());
        self.codes.insert(game.clone(), code);
    }
}
