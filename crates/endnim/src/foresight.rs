//! The rows that a world will be given next, solved together once one of them is asked about.

use gainsay_domain::impartial::Take;
use gainsay_math::misere::{Class, ClassId};
use rustc_hash::FxHashMap;

use super::packed::pushed;
use super::row::Row;
use super::solver::PackedSolver;

/// Fewer rows are quicker one by one.
const FEWEST_ROWS: usize = 16;

#[derive(Default)]
pub struct Foresight {
    /// Packed.
    unsolved: Vec<u64>,
    /// Wild rows are left out. Each costs a table of its own, and may never be asked about.
    tame: FxHashMap<u64, ClassId>,
    solver: Option<Box<PackedSolver>>,
}

impl Foresight {
    pub fn expect(&mut self, rows: &mut dyn Iterator<Item = &str>) {
        self.tame.clear();
        self.unsolved.clear();
        self.unsolved.extend(rows.filter_map(|text| packed(&text.parse().ok()?)));
        if self.unsolved.len() < FEWEST_ROWS {
            self.unsolved.clear();
        }
    }

    pub fn class(&mut self, row: &Row, take: &Take) -> Option<&Class> {
        if !self.unsolved.is_empty() {
            let solver = self.solver.get_or_insert_with(|| Box::new(PackedSolver::new(take)));
            self.tame.extend(solver.tame_classes(&self.unsolved));
            self.unsolved.clear();
        }
        let solver = self.solver.as_ref()?;
        Some(&solver.classes[*self.tame.get(&packed(row)?)?])
    }
}

fn packed(row: &Row) -> Option<u64> {
    let (boxes, packed) = row.stacks().iter().fold((0, 0), pushed);
    (boxes < u64::BITS).then_some(packed)
}
