//! Recognises the tame quotients T_n, and R_8, by finding an isomorphism.

use itertools::Itertools;

use super::{Bipartite, Budget, Element, Monoid};

impl Bipartite {
    /// `T_n` or `R_8`, if this is isomorphic to it.
    pub fn known_name(&self) -> Option<String> {
        let order = self.monoid.order();
        let (name, model) = match order {
            1 | 2 => (format!("T_{}", order - 1), tame(order as u32 - 1)),
            8 => {
                ("R_8".to_owned(), model([(Kind::Unit, 1), (Kind::Kernel, 2), (Kind::Between, 1)]))
            }
            6.. if (order - 2).is_power_of_two() => {
                (format!("T_{}", order.ilog2()), tame(order.ilog2()))
            }
            _ => return None,
        };
        model.is_isomorphic_to(self).then_some(name)
    }

    fn is_isomorphic_to(&self, other: &Bipartite) -> bool {
        self.monoid.order() == other.monoid.order()
            && self.p_elements().count() == other.p_elements().count()
            && self.is_p[0] == other.is_p[0]
            && self.embedding_extends(other, &[Monoid::IDENTITY], 0)
    }

    /// Whether `map`, which embeds the products of the generators before this one, extends to all
    /// elements.
    fn embedding_extends(&self, other: &Bipartite, map: &[Element], generator: usize) -> bool {
        if generator == self.monoid.generators().end {
            return true;
        }
        other.monoid.elements().filter(|image| !map.contains(image)).any(|image| {
            let mut map = map.to_vec();
            let later = self.monoid.elements().skip(map.len());
            let splits = later.filter_map(|element| self.monoid.split(element));
            for (_, rest) in splits.take_while(|&(last, _)| last == generator) {
                map.push(other.monoid.product(map[rest as usize], image));
            }
            self.embeds(other, &map, generator)
                && self.embedding_extends(other, &map, generator + 1)
        })
    }

    fn embeds(&self, other: &Bipartite, map: &[Element], last_generator: usize) -> bool {
        let keeps_products_with = |generator| {
            let times = |x| map[self.monoid.times_generator(x, generator) as usize];
            (0..)
                .zip(map)
                .all(|(x, &image)| times(x) == other.monoid.product(image, times(Monoid::IDENTITY)))
        };
        map.iter().zip(&self.is_p).all(|(&image, &is_p)| other.is_p[image as usize] == is_p)
            && map.iter().all_unique()
            && (0..=last_generator).all(keeps_products_with)
    }
}

/// With a nim-value, this fixes an element of T_n or R_8. A product of two that are not units is in
/// the kernel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Unit,
    Between,
    Kernel,
}

/// T_n is the quotient of the nimbers below 2^n.
fn tame(n: u32) -> Bipartite {
    model((0..n).map(|bit| (if bit == 0 { Kind::Unit } else { Kind::Kernel }, 1 << bit)))
}

fn model(generators: impl IntoIterator<Item = (Kind, u32)>) -> Bipartite {
    let product = |(x, m), (y, n): (Kind, u32)| match (x, y) {
        (Kind::Unit, kind) | (kind, Kind::Unit) => (kind, m ^ n),
        _ => (Kind::Kernel, m ^ n),
    };
    let model = Monoid::generate((Kind::Unit, 0), generators, product, &Budget::default());
    let model = model.expect("a model is no larger than the quotient that it is compared with");
    let is_p = |value| matches!(value, (Kind::Unit, 1) | (Kind::Kernel, 0));
    Bipartite { monoid: model.monoid, is_p: model.values.into_iter().map(is_p).collect() }
}
