//! Names for the elements of a monoid, and relations that define it.

use itertools::Itertools;

use super::{Element, Monoid};

pub struct Presentation {
    pub generators: Vec<String>,
    /// Replacing left sides by right sides, in any order, turns every word into the name of its
    /// element.
    pub relations: Vec<(String, String)>,
    /// Each element's least word, such as `ab^2`.
    pub elements: Vec<String>,
}

impl Presentation {
    pub fn of(monoid: &Monoid) -> Presentation {
        let generators = monoid.generators().map(generator_name).collect_vec();
        let without_one =
            monoid.generators().map(|generator| monoid.without_one(generator)).collect_vec();
        let is_least = |rest: Element, last| {
            monoid.split(monoid.times_generator(rest, last)) == Some((last, rest))
        };
        // One relation for each word that is not least, though it is after dropping any one letter.
        let mut relations = Vec::new();
        for (last, rest) in monoid.generators().cartesian_product(monoid.elements()) {
            if monoid.word(rest).next().is_none_or(|generator| generator <= last)
                && !is_least(rest, last)
                && without_one
                    .iter()
                    .filter_map(|shorter| shorter[rest as usize])
                    .all(|less| is_least(less, last))
            {
                let left = spell([last].into_iter().chain(monoid.word(rest)));
                relations.push((left, spell(monoid.word(monoid.times_generator(rest, last)))));
            }
        }
        let elements = monoid.elements().map(|element| spell(monoid.word(element))).collect();
        Presentation { generators, relations, elements }
    }
}

/// `a` to `z`, then `a1` to `z1`, and so on.
fn generator_name(generator: usize) -> String {
    let letter = char::from(b'a' + (generator % 26) as u8);
    if generator < 26 { letter.to_string() } else { format!("{letter}{}", generator / 26) }
}

fn spell(last_first: impl Iterator<Item = usize>) -> String {
    let power = |(exponent, generator)| match exponent {
        1 => generator_name(generator),
        _ => format!("{}^{exponent}", generator_name(generator)),
    };
    let powers = last_first.dedup_with_count().map(power).collect_vec();
    if powers.is_empty() { "1".to_owned() } else { powers.into_iter().rev().collect() }
}
