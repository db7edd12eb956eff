//! Finite commutative monoids, stored as the action of each generator so that memory is linear in
//! the order.

use std::hash::Hash;
use std::iter::successors;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::budget::{Budget, Limit, MAX_PRODUCTS};

pub type Element = u32;

/// Elements are numbered in the order of their least words, so those of the first few generators
/// come first.
pub struct Monoid {
    generators: Vec<Generator>,
    /// For each element but the identity, the last generator of its least word and the element of
    /// the rest.
    splits: Vec<(usize, Element)>,
}

struct Generator {
    source: u32,
    action: Vec<Element>,
}

/// A monoid, with the value behind each element and the element of each value that it was generated
/// from.
pub struct Generated<T> {
    pub monoid: Monoid,
    pub values: IndexSet<T, FxBuildHasher>,
    pub images: Vec<Element>,
}

impl Monoid {
    pub const IDENTITY: Element = 0;

    pub fn trivial() -> Monoid {
        Monoid { generators: Vec::new(), splits: Vec::new() }
    }

    /// All products of `sources` under `product`, which must be commutative and associative. A
    /// source becomes a generator unless it is a product of earlier ones.
    pub fn generate<T: Copy + Eq + Hash>(
        identity: T,
        sources: impl IntoIterator<Item = T>,
        product: impl Fn(T, T) -> T,
        budget: &Budget,
    ) -> Result<Generated<T>, Limit> {
        let mut values: IndexSet<T, FxBuildHasher> = IndexSet::from_iter([identity]);
        let mut monoid = Monoid::trivial();
        let mut images = Vec::new();
        for (source, value) in (0..).zip(sources) {
            if !values.contains(&value) {
                // Products join the queue that they come from, so each power of the generator
                // follows the last.
                let mut next = 0;
                while let Some(&rest) = values.get_index(next) {
                    budget.check()?;
                    if values.insert(product(rest, value)) {
                        monoid.splits.push((monoid.generators.len(), next as Element));
                    }
                    if values.len() * (monoid.generators.len() + 1) > MAX_PRODUCTS {
                        return Err(Limit::Products);
                    }
                    next += 1;
                }
                monoid.generators.push(Generator { source, action: Vec::new() });
            }
            images.push(element_of(&values, value));
        }
        for generator in &mut monoid.generators {
            let factor = values[images[generator.source as usize] as usize];
            for &value in &values {
                budget.check()?;
                generator.action.push(element_of(&values, product(value, factor)));
            }
        }
        Ok(Generated { monoid, values, images })
    }

    pub fn order(&self) -> usize {
        self.splits.len() + 1
    }

    pub fn elements(&self) -> Range<Element> {
        0..self.order() as Element
    }

    pub fn generators(&self) -> Range<usize> {
        0..self.generators.len()
    }

    /// Which of the sources given to [`Monoid::generate`] this generator is.
    pub fn source(&self, generator: usize) -> u32 {
        self.generators[generator].source
    }

    pub fn times_generator(&self, element: Element, generator: usize) -> Element {
        self.generators[generator].action[element as usize]
    }

    /// The last generator of the element's least word and the element of the rest; none for the
    /// identity.
    pub fn split(&self, element: Element) -> Option<(usize, Element)> {
        element.checked_sub(1).map(|index| self.splits[index as usize])
    }

    /// The least word for an element, last generator first.
    pub fn word(&self, element: Element) -> impl Iterator<Item = usize> {
        successors(self.split(element), |&(_, rest)| self.split(rest))
            .map(|(generator, _)| generator)
    }

    pub fn product(&self, x: Element, y: Element) -> Element {
        self.word(y).fold(x, |product, generator| self.times_generator(product, generator))
    }

    /// One row of the multiplication table.
    pub fn multiples(&self, element: Element) -> Vec<Element> {
        let mut row = Vec::with_capacity(self.order());
        row.push(element);
        for &(generator, rest) in &self.splits {
            row.push(self.times_generator(row[rest as usize], generator));
        }
        row
    }

    /// For each element whose least word has this generator, the element of that word with one
    /// fewer of it.
    pub fn without_one(&self, generator: usize) -> Vec<Option<Element>> {
        let mut shorter: Vec<Option<Element>> = vec![None];
        for &(last, rest) in &self.splits {
            let from_rest =
                shorter[rest as usize].map(|element| self.times_generator(element, last));
            shorter.push(if last == generator { Some(rest) } else { from_rest });
        }
        shorter
    }
}

fn element_of<T: Eq + Hash>(values: &IndexSet<T, FxBuildHasher>, value: T) -> Element {
    values.get_index_of(&value).expect("a commutative monoid is closed under its generators")
        as Element
}
