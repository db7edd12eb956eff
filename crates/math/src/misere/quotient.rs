//! Misère quotients of any impartial ruleset, by the method of Plambeck and Siegel: propose a
//! monoid, verify it for all sums, and mend it where it first fails.
//!
//! A ruleset is given as *atoms*, numbered from 0, whose options are sums of earlier atoms. Sums
//! are ordered by their count of the last atom, then of the one before, and so on. Every move goes
//! down in this order, and adding the same sum to both sides keeps it; "least" always refers to it.

mod atoms;
mod budget;
mod builder;
mod growth;
mod known;
mod monoid;
mod presentation;
mod proposal;
#[cfg(test)]
mod tests;
mod verifier;

use std::rc::Rc;

pub use budget::{Budget, Limit};
pub use builder::QuotientBuilder;
pub use growth::{AtomSource, Found, Growth, Layout, grow};
pub use monoid::{Element, Monoid};
pub use presentation::Presentation;

/// A commutative monoid with some elements marked as P: sums that the player to move loses.
pub struct Bipartite {
    pub monoid: Monoid,
    pub is_p: Vec<bool>,
}

impl Bipartite {
    pub fn p_elements(&self) -> impl Iterator<Item = Element> {
        self.monoid.elements().filter(|&element| self.is_p[element as usize])
    }
}

/// A bipartite monoid and the image of each atom in it. The images generate the monoid.
#[derive(Clone)]
pub struct Quotient {
    pub bipartite: Rc<Bipartite>,
    pub images: Vec<Element>,
}

impl Quotient {
    fn monoid(&self) -> &Monoid {
        &self.bipartite.monoid
    }

    fn image_of_sum(&self, sum: &[u32]) -> Element {
        let images = sum.iter().map(|&atom| self.images[atom as usize]);
        images.reduce(|x, y| self.monoid().product(x, y)).unwrap_or(Monoid::IDENTITY)
    }

    /// The least sum with this image, last atom first.
    fn least_sum(&self, element: Element) -> Vec<u32> {
        self.monoid().word(element).map(|generator| self.monoid().source(generator)).collect()
    }
}
