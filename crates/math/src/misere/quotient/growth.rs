//! Takes a game's positions one size at a time, so that a limit leaves a whole size verified.

use serde::Serialize;

use super::{Budget, Limit, Quotient, QuotientBuilder};

/// A game's positions that do not split into sums. They are numbered from 0 as they are added.
pub trait AtomSource {
    /// Adds those of this size, each after all that its options are made of. Sizes come in order
    /// from 1. An error that is a [`Limit`] ends the search with what it has verified.
    fn add_size(&mut self, size: u32, builder: &mut QuotientBuilder) -> anyhow::Result<()>;

    fn spell(&self, position: usize) -> String;

    /// A size in the game's own words, to follow "to" in a title.
    fn spell_size(&self, size: u32) -> String;

    fn layout(&self) -> Layout;
}

/// How people are best shown the positions, with the plural that names them.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Each with its element, as suits a game with one position to a size.
    ByPosition(&'static str),
    /// Each element with its number of positions and the smallest few.
    ByElement(&'static str),
}

pub struct Found {
    /// The quotient of the sizes up to `verified_through`.
    pub quotient: Quotient,
    pub verified_through: u32,
    pub limit: Option<Limit>,
    pub growth: Vec<Growth>,
}

/// A size at which the quotient changes.
#[derive(Clone, Serialize)]
pub struct Growth {
    pub from: u32,
    pub order: usize,
    pub p_elements: usize,
    pub name: Option<String>,
}

/// Calls `verified` with each size that is finished and the order of its quotient.
pub fn grow(
    atoms: &mut dyn AtomSource,
    max: u32,
    budget: Budget,
    mut verified: impl FnMut(u32, usize),
) -> anyhow::Result<Found> {
    let mut builder = QuotientBuilder::new(budget);
    let mut growth = Vec::<Growth>::new();
    let mut verified_through = 0;
    let mut limit = None;
    for size in 1..=max {
        if let Err(error) = atoms.add_size(size, &mut builder) {
            limit = Some(error.downcast()?);
            break;
        }
        verified_through = size;
        let bipartite = builder.commit();
        // More positions can only tell more sums apart, so the same order means the same quotient.
        let order = bipartite.monoid.order();
        if growth.last().is_none_or(|last| last.order != order) {
            let p_elements = bipartite.p_elements().count();
            growth.push(Growth { from: size, order, p_elements, name: bipartite.known_name() });
        }
        verified(size, order);
    }
    Ok(Found { quotient: builder.into_committed(), verified_through, limit, growth })
}
