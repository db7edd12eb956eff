//! Tells a sweep that gets on between the emptyings of its tables from one that only crawls.

/// A filling is *thin* if it serves fewer objects than this,
const FEWEST_OBJECTS: u128 = 10;
/// or so many times fewer than the best.
const MOST_SLOWDOWN: u128 = 100;
const MOST_THIN_IN_A_ROW: u32 = 5;

#[derive(Default)]
pub struct Fillings {
    /// The objects that had been judged when the tables were last empty.
    visited: u128,
    best: u128,
    thin_in_a_row: u32,
}

impl Fillings {
    pub fn after(visited: u128) -> Fillings {
        Fillings { visited, ..Fillings::default() }
    }

    pub fn allow_another(&mut self, visited: u128) -> bool {
        let served = visited - std::mem::replace(&mut self.visited, visited);
        self.best = self.best.max(served);
        let is_thin = served < FEWEST_OBJECTS.max(self.best / MOST_SLOWDOWN);
        self.thin_in_a_row = if is_thin { self.thin_in_a_row + 1 } else { 0 };
        self.thin_in_a_row <= MOST_THIN_IN_A_ROW
    }
}
