//! The colour of each point, and the key that explains it. All are safe for colour-blind readers.

use std::cmp::Reverse;

use gainsay_domain::picture::canvas::COLOURS;
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::axis::{Axis, label};
use super::figure::Colour;
use super::points::{Dimension, Points, Spot};

pub const SHADES: usize = 256;
const OTHER: Colour = [0xbb; 3];
const MIXED: Colour = [0x22; 3];
/// From so many objects on a point, their number is shown by its logarithm.
const CROWD: u64 = 1_000;

pub enum Key {
    None,
    /// The title, and a name for each colour.
    Legend(String, Vec<String>),
    Bar(String, Axis),
}

pub struct Colouring {
    pub palette: Vec<Colour>,
    /// The place in the palette of each point.
    pub of_spots: Vec<u8>,
    pub key: Key,
}

impl Colouring {
    pub fn of(points: &Points) -> Colouring {
        let spots = &points.spots;
        let most = spots.iter().map(|spot| spot.objects).max().unwrap_or(0);
        match points.dimensions.get(2).filter(|_| most > 0) {
            Some(colour) if !colour.names.is_empty() => Colouring::by_name(spots, colour),
            Some(Dimension { title, .. }) => {
                let mean = if spots.iter().any(|spot| spot.is_mixed) { "mean of " } else { "" };
                let dimension = Dimension::empty(&format!("{mean}{title}"));
                Colouring::by_number(spots, dimension, |spot| spot.values[2])
            }
            None if most >= CROWD => {
                let names = (0..=most.ilog10()).map(|power| grouped(10u64.pow(power))).collect();
                let dimension = Dimension { names, low: 0.0, ..Dimension::empty("objects") };
                Colouring::by_number(spots, dimension, |spot| (spot.objects as f64).log10())
            }
            None if most > 1 => {
                Colouring::by_number(spots, Dimension::empty("objects"), |spot| spot.objects as f64)
            }
            None => Colouring {
                palette: vec![from_hex(COLOURS[0])],
                of_spots: vec![0; spots.len()],
                key: Key::None,
            },
        }
    }

    fn by_number(spots: &[Spot], mut dimension: Dimension, value: fn(&Spot) -> f64) -> Colouring {
        spots.iter().for_each(|spot| dimension.include(value(spot)));
        dimension.is_whole |= !dimension.names.is_empty();
        let axis = Axis::new(&dimension, 0.0);
        // The palest yellows are left out, as they hardly show on white.
        let shade = |shade| colorous::VIRIDIS.eval_rational(shade, SHADES + 12).into_array();
        let of_spot = |spot| (axis.share(value(spot)) * SHADES as f64) as u8;
        Colouring {
            palette: (0..SHADES).map(shade).collect(),
            of_spots: spots.iter().map(of_spot).collect(),
            key: Key::Bar(dimension.title, axis),
        }
    }

    /// The commonest names have a colour each.
    fn by_name(spots: &[Spot], dimension: &Dimension) -> Colouring {
        let mut counts = vec![0; dimension.names.len()];
        let pure = spots.iter().filter(|spot| !spot.is_mixed);
        pure.for_each(|spot| counts[spot.values[2] as usize] += 1);
        let seen = counts.iter().positions(|&count| count > 0).collect_vec();
        let commonest = seen.iter().copied().ordered_by_key(|&name| Reverse(counts[name]));
        let shown = commonest.take(COLOURS.len()).ordered().collect_vec();
        let mut names = shown.iter().map(|&name| label(&dimension.names[name])).collect_vec();
        let mut palette = COLOURS[..shown.len()].iter().map(|hex| from_hex(hex)).collect_vec();
        if seen.len() > shown.len() {
            names.push(match seen.iter().filter(|name| !shown.contains(name)).exactly_one() {
                Ok(&name) => label(&dimension.names[name]),
                Err(_) => format!("({} more)", grouped(seen.len() - shown.len())),
            });
            palette.push(OTHER);
        }
        if spots.iter().any(|spot| spot.is_mixed) {
            names.push("(mixed)".into());
            palette.push(MIXED);
        }
        let of_spot = |spot: &Spot| match spot.is_mixed {
            true => palette.len() - 1,
            false => shown.binary_search(&(spot.values[2] as usize)).unwrap_or(shown.len()),
        };
        let of_spots = spots.iter().map(|spot| of_spot(spot) as u8).collect();
        Colouring { palette, of_spots, key: Key::Legend(dimension.title.clone(), names) }
    }
}

fn from_hex(colour: &str) -> Colour {
    [1, 3, 5].map(|at| u8::from_str_radix(&colour[at..at + 2], 16).expect("it is #rrggbb"))
}
