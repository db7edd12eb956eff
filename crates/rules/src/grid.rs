//! Nim-values and outcomes of games whose positions are a few natural numbers, in a dense table
//! that the threads share.
//!
//! The rules come as the symbolic back end gives them, and [`plan`] reads their structure. A position
//! from which play reaches anything *odd*, such as a negative number, a hazard, an overflow or a
//! loop, gets no answer and no error: it is left to the general solver.

mod line;
mod listing;
mod plan;
mod ray;
mod seen;
mod side;
mod solver;
mod sparse;
mod table;

use std::sync::{Arc, Mutex, RwLock};

use gainsay_language::symbolic::{Run, Scope, Symbolic, Term, Terms};

use self::solver::Solver;
use self::table::Table;
use crate::fold::Fold;

pub const MOST_CELLS: usize = 6;

/// The rules of a game, for all its positions at once.
pub struct Game {
    pub terms: Terms,
    /// A number or a sequence of numbers, each a natural variable.
    pub position: Symbolic,
    pub size: Term,
    /// Those of Left and of Right, or one list if the game is impartial.
    pub options: Vec<Vec<Run>>,
    /// Whether each option is a sequence of positions.
    pub splits: bool,
    pub hazards: Vec<Scope>,
}

/// What the threads share of one fold of one game.
pub struct Grid {
    table: RwLock<Table>,
    /// With one cell or two, a size has too few positions to share out, and the threads take turns
    /// with it. With more, each has a copy.
    is_copied: bool,
    solver: Mutex<Solver>,
}

impl Grid {
    /// `None` if this fold of such a game is not for a grid.
    pub fn new(game: Game, fold: Fold) -> Option<Grid> {
        let is_copied = game.position.cells()?.len() > 2;
        let (table, solver) = plan::plan(game, fold)?;
        Some(Grid { table: RwLock::new(table), is_copied, solver: Mutex::new(solver) })
    }
}

/// One thread's way into a grid.
pub struct GridReader {
    grid: Arc<Grid>,
    own: Option<Solver>,
    codes: Vec<u32>,
}

impl GridReader {
    pub fn new(grid: Arc<Grid>) -> GridReader {
        let own = grid.is_copied.then(|| grid.solver.lock().unwrap().clone());
        GridReader { grid, own, codes: Vec::new() }
    }

    /// That of a position of one cell.
    pub fn code(&mut self, heap: i64) -> Option<u32> {
        let mut codes = std::mem::take(&mut self.codes);
        let code = self.codes(&[&[heap]], &mut codes).then(|| codes[0]);
        self.codes = codes;
        code
    }

    /// In a game of one heap, a measure of the work so far that is the same on every machine.
    pub fn splits_tried(&self) -> u64 {
        self.grid.solver.lock().unwrap().splits_tried()
    }

    #[cfg(test)]
    pub fn structures(&self) -> String {
        let side = &self.grid.solver.lock().unwrap().sides[0];
        let has = |test: fn(&line::Line) -> bool| side.line.as_ref().is_some_and(test);
        let structures = [
            ("ray", !side.rays.is_empty()),
            ("listing", !side.listings.is_empty()),
            ("offsets", has(|line| !line.offsets.is_empty())),
            ("splits", has(|line| !line.splits.is_empty())),
            ("mask", has(|line| line.space.has_mask())),
        ];
        structures.iter().filter(|each| each.1).map(|each| each.0).collect::<Vec<_>>().join(" ")
    }

    /// Takes a column for each cell, and sets `codes` to a code for each lane, unless one is odd.
    pub fn codes(&mut self, cells: &[&[i64]], codes: &mut Vec<u32>) -> bool {
        let Grid { table, solver, .. } = &*self.grid;
        match &mut self.own {
            Some(own) => own.solve(table, cells, codes),
            None if cells[0].is_empty() => false,
            None if table.read().unwrap().recall(cells, codes) => true,
            None => solver.lock().unwrap().solve(table, cells, codes),
        }
    }
}
