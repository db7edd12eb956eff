//! Turns a table's rows into points. Objects that share a point are merged, so memory grows only
//! with the points.

use anyhow::{Result, ensure};
use gainsay_language::TypeName;
use gainsay_math::limits::{self, grouped};
use gainsay_math::order::Order;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use rustc_hash::FxBuildHasher;

use crate::conjecture::{Conjecture, pairs};
use crate::table::{Gather, Output, Row, Table, in_order};

const MOST_POINTS: usize = 5_000_000;
const LARGEST: f64 = 1e300;
/// Floats cannot spread out numbers that differ by a smaller share of their size.
pub const FINEST: f64 = 1e-12;

type Spellings = IndexSet<String, FxBuildHasher>;

pub struct Points {
    /// x, y and perhaps the colour.
    pub dimensions: Vec<Dimension>,
    pub spots: Vec<Spot>,
    pub objects: u64,
}

/// A point, and what lies on it.
pub struct Spot {
    /// The colour's is the mean over the objects.
    pub values: [f64; 3],
    pub objects: u64,
    /// Whether they differ in colour.
    pub is_mixed: bool,
}

/// The values of one expression.
#[derive(Clone)]
pub struct Dimension {
    pub title: String,
    /// What is no number stands for its place in this list.
    pub names: Vec<String>,
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl Dimension {
    pub fn empty(title: &str) -> Dimension {
        let (low, high) = (f64::INFINITY, f64::NEG_INFINITY);
        Dimension { title: title.into(), names: Vec::new(), low, high, is_whole: true }
    }

    pub fn include(&mut self, value: f64) {
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
        self.is_whole &= value as i64 as f64 == value;
    }

    /// Refuses numbers that floats would misplace.
    fn admit(&self, varies: bool) -> Result<()> {
        let (title, size) = (&self.title, self.high.max(-self.low));
        ensure!(
            size <= LARGEST,
            "`{title}` is past the limit of 10^300 for a plot; try `bit_length(floor({title}))`"
        );
        ensure!(
            !varies || self.high - self.low > (size * FINEST).max(1.0 / LARGEST),
            "the values of `{title}` are too close together to draw; subtract what they share, \
             or scale them up"
        );
        Ok(())
    }
}

impl Points {
    pub fn of(table: &Table, out: &mut dyn Output) -> Result<Points> {
        let first = &table.conjectures[0];
        let columns = first.claim.tallies.iter().map(|(name, node)| (&**name, node.type_name()));
        let rules = first.is_one_of_many.then_some(("rules", TypeName::Text));
        let (mut dimensions, kinds): (Vec<_>, Vec<_>) = chain(columns, rules)
            .take(3)
            .map(|(name, kind)| {
                (name, if kind == TypeName::Real { TypeName::Number } else { kind })
            })
            .map(|(name, kind)| (Dimension::empty(name), kind))
            .unzip();
        let own = kinds.clone();
        let gather = move |conjecture: &Conjecture| Places {
            kinds: own.clone(),
            rules: pairs(&conjecture.settings.rules),
            ..Places::default()
        };
        let mut spellings: [Spellings; 3] = Default::default();
        let mut spots = IndexMap::<_, Spot, FxBuildHasher>::default();
        let mut objects = 0;
        table.stream::<Places>(u64::MAX, gather, &mut |_, Places { mut rows, spellings: own, .. }, done| {
            for (place, dimension) in dimensions.iter_mut().enumerate() {
                let (all, is_number) = (&mut spellings[place], kinds[place] == TypeName::Number);
                let names = own[place].iter().map(|it| enter(all, it, is_number)).collect_vec();
                for values in &mut rows {
                    if !is_number {
                        values[place] = names[values[place] as usize];
                    }
                    dimension.include(values[place]);
                }
                ensure!(
                    all.len() <= limits::TALLY_VALUES,
                    "`{}` is past the limit of {} distinct values that are no numbers",
                    dimension.title,
                    grouped(limits::TALLY_VALUES)
                );
            }
            objects += rows.len() as u64;
            for values in rows {
                // The low bits of a whole number's float are all 0, which would hash badly.
                let key = [values[0], values[1]].map(|value| value.to_bits().rotate_left(32));
                let spot = spots.entry(key).or_insert(Spot { values, objects: 0, is_mixed: false });
                spot.objects += 1;
                spot.is_mixed |= values[2] != spot.values[2];
                spot.values[2] += (values[2] - spot.values[2]) / spot.objects as f64;
            }
            ensure!(
                spots.len() <= MOST_POINTS,
                "the plot is past the limit of {} distinct points; lower a bound, or add --where",
                grouped(MOST_POINTS)
            );
            out.progress(done)
        })?;

        let mut spots = spots.into_values().collect_vec();
        for (place, dimension) in dimensions.iter_mut().enumerate() {
            if kinds[place] == TypeName::Number {
                dimension.admit(spellings[place].len() > 1)?;
                continue;
            }
            let order = |name: &&String| in_order(name, kinds[place]);
            let sorted: Spellings =
                spellings[place].iter().ordered_by_key(order).cloned().collect();
            let ranks =
                spellings[place].iter().filter_map(|it| sorted.get_index_of(it)).collect_vec();
            for spot in &mut spots {
                spot.values[place] = ranks[spot.values[place] as usize] as f64;
            }
            dimension.names = sorted.into_iter().collect();
        }
        Ok(Points { dimensions, spots, objects })
    }
}

/// The place of a spelling. Of numbers only two are kept, which tell that they vary.
fn enter(spellings: &mut Spellings, spelling: &str, is_number: bool) -> f64 {
    if is_number && spellings.len() > 1 {
        return 0.0;
    }
    let known = spellings.get_index_of(spelling);
    known.unwrap_or_else(|| spellings.insert_full(spelling.into()).0) as f64
}

/// The rows of one page, in which a name is its place among that page's spellings.
#[derive(Default)]
struct Places {
    kinds: Vec<TypeName>,
    rules: String,
    rows: Vec<[f64; 3]>,
    spellings: [Spellings; 3],
}

impl Gather for Places {
    fn add(&mut self, row: &Row) {
        let mut values = [0.0; 3];
        for (place, &kind) in self.kinds.iter().enumerate() {
            let cell = row.cells.get(place).unwrap_or(&self.rules);
            let is_number = kind == TypeName::Number;
            let name = enter(&mut self.spellings[place], cell, is_number);
            values[place] = if is_number { approximate(cell) } else { name };
        }
        self.rows.push(values);
    }
}

/// A float near an integer or a fraction, whose two parts may each be too large for one. For a
/// real, it is the middle.
fn approximate(number: &str) -> f64 {
    if let Some((lower, upper)) = number.split_once("..") {
        // Infinite ends would have no middle.
        let [lower, upper] = [lower, upper].map(|end| approximate(end).clamp(f64::MIN, f64::MAX));
        return lower.midpoint(upper) + 0.0;
    }
    let leading = |digits: &str| {
        let (start, rest) = digits.split_at(digits.len().min(18));
        (start.parse::<i64>().expect("the column is of numbers") as f64, rest.len() as i32)
    };
    match number.split_once('/').map(|(above, below)| (leading(above), leading(below))) {
        // Adding 0 turns -0, which has other bits, into 0.
        Some(((above, up), (below, down))) => above / below * 10f64.powi(up - down) + 0.0,
        None => number.parse().expect("the column is of numbers"),
    }
}
