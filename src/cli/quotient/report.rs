//! What `gainsay quotient` found, in the shape of its JSON.

use gainsay_domain::Rules;
use gainsay_math::misere::quotient::{AtomSource, Element, Found, Growth, Limit, Presentation};
use itertools::Itertools;
use serde::Serialize;

use super::game::Game;

const FORMAT: u32 = 1;
const MAX_LISTED_POSITIONS: usize = 100_000;
const MAX_TABLE_ORDER: usize = 256;
const EXAMPLES_PER_ELEMENT: usize = 5;

#[derive(Serialize)]
pub struct Report {
    format: u32,
    pub game: String,
    pub take: Option<Vec<u32>>,
    /// Of a game in a file, those that were set.
    #[serde(skip_serializing_if = "Rules::is_empty")]
    pub rules: Rules,
    pub max: u32,
    pub verified: bool,
    pub verified_through: u32,
    pub stopped: Option<Stopped>,
    /// These three are about `max`, so they are null unless it was verified.
    order: Option<usize>,
    p_elements: Option<usize>,
    name: Option<String>,
    pub growth: Vec<Growth>,
    pub largest_verified: Description,
}

#[derive(Serialize)]
pub struct Stopped {
    limit: &'static str,
    pub message: String,
}

#[derive(Serialize)]
pub struct Description {
    max: u32,
    pub order: usize,
    pub p_elements: usize,
    pub name: Option<String>,
    pub generators: Vec<String>,
    pub relations: Vec<(String, String)>,
    pub elements: Vec<ElementRow>,
    pub positions: usize,
    /// The smallest positions, each with its element's name.
    pub map: Vec<(String, String)>,
    pub multiplication: Option<Vec<Vec<Element>>>,
}

#[derive(Serialize)]
pub struct ElementRow {
    pub name: String,
    pub outcome: char,
    pub positions: usize,
    pub examples: Vec<String>,
}

impl Report {
    pub fn new(game: &Game, max: u32, found: &Found) -> Report {
        let largest_verified = Description::of(found, &*game.atoms);
        let asked_for = found.limit.is_none().then_some(&largest_verified);
        Report {
            format: FORMAT,
            game: game.name.clone(),
            take: game.take.clone(),
            rules: if game.take.is_some() { Rules::new() } else { game.rules.clone() },
            max,
            verified: asked_for.is_some(),
            verified_through: found.verified_through,
            stopped: found
                .limit
                .map(|limit| Stopped { limit: limit_name(limit), message: limit.to_string() }),
            order: asked_for.map(|quotient| quotient.order),
            p_elements: asked_for.map(|quotient| quotient.p_elements),
            name: asked_for.and_then(|quotient| quotient.name.clone()),
            growth: found.growth.clone(),
            largest_verified,
        }
    }
}

impl Description {
    fn of(found: &Found, atoms: &dyn AtomSource) -> Description {
        let bipartite = &found.quotient.bipartite;
        let images = &found.quotient.images;
        let monoid = &bipartite.monoid;
        let Presentation { generators, relations, elements } = Presentation::of(monoid);
        let row = |(name, &is_p)| ElementRow {
            name,
            outcome: if is_p { 'P' } else { 'N' },
            positions: 0,
            examples: Vec::new(),
        };
        let mut elements = elements.into_iter().zip(&bipartite.is_p).map(row).collect_vec();
        let mut map = Vec::new();
        for (number, &image) in images.iter().enumerate() {
            let element = &mut elements[image as usize];
            element.positions += 1;
            if element.examples.len() < EXAMPLES_PER_ELEMENT {
                element.examples.push(atoms.spell(number));
            }
            if number < MAX_LISTED_POSITIONS {
                map.push((atoms.spell(number), element.name.clone()));
            }
        }
        Description {
            max: found.verified_through,
            order: monoid.order(),
            p_elements: bipartite.p_elements().count(),
            name: bipartite.known_name(),
            generators,
            relations,
            elements,
            positions: images.len(),
            map,
            multiplication: (monoid.order() <= MAX_TABLE_ORDER)
                .then(|| monoid.elements().map(|element| monoid.multiples(element)).collect()),
        }
    }
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Elements => "elements",
        Limit::Positions => "positions",
        Limit::Moves => "moves",
        Limit::Products => "products",
        Limit::KeptSums => "kept_sums",
        Limit::Proposals => "proposals",
    }
}
