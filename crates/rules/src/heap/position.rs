//! Positions of several heaps, and their nim-values.

use std::fmt;
use std::str::FromStr;

use gainsay_domain::totals::Key;
use gainsay_language::Fault;
use gainsay_math::misere::quotient::{AtomSource, Layout, QuotientBuilder};
use gainsay_math::misere::{Extent, Ruleset, shrinking_numbers};
use gainsay_math::order::Order;
use gainsay_math::{limits, work};
use itertools::Itertools;
use smallvec::SmallVec;

use super::rules::HeapRules;

/// Heap sizes, largest first and none of them zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heaps(Vec<u32>);

impl Heaps {
    pub fn identify(&self) -> (Key, String) {
        (self.order(), self.to_string())
    }

    pub fn new(mut sizes: Vec<u32>) -> Heaps {
        sizes.retain(|&size| size > 0);
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        Heaps(sizes)
    }

    pub fn checked(sizes: Vec<i64>) -> Result<Heaps, Fault> {
        if let Some(size) = sizes.iter().find(|&&size| size < 0) {
            return Err(format!("a heap cannot have {size} counters").into());
        }
        let is_single = sizes.iter().filter(|&&size| size > 0).count() == 1;
        admit_counters(&sizes, if is_single { limits::HEAP } else { limits::BOXES })?;
        Ok(Heaps::new(sizes.into_iter().map(|size| size as u32).collect()))
    }

    /// Only its nim-value and outcome are within reach if it is a single heap past the usual limit.
    pub fn searchable(self) -> Result<Heaps, Fault> {
        admit_counters(&[self.largest().into()], limits::BOXES).map(|()| self)
    }

    pub fn sizes(&self) -> &[u32] {
        &self.0
    }

    pub fn largest(&self) -> u32 {
        self.0.first().copied().unwrap_or(0)
    }

    /// Its place in the order of "smallest": the largest heap, the number of heaps, then heap by
    /// heap.
    pub fn order(&self) -> Vec<u32> {
        [&[self.largest(), self.0.len() as u32], self.sizes()].concat()
    }

    /// The distinct positions one move away, in order.
    pub fn options(&self, rules: &HeapRules) -> Vec<Heaps> {
        let after = |(place, &heap): (usize, &u32)| {
            let leave = move |left: SmallVec<[u32; 2]>| {
                Heaps::new([&self.0[..place], &left, &self.0[place + 1..]].concat())
            };
            rules.moves(heap).into_iter().inspect(|_| work::count(100)).map(leave)
        };
        let distinct_heaps = self.0.iter().enumerate().dedup_by(|a, b| a.1 == b.1);
        distinct_heaps.flat_map(after).ordered_by_key(Heaps::order).dedup().collect()
    }
}

fn admit_counters(sizes: &[i64], most: u32) -> Result<(), Fault> {
    if sizes.iter().fold(0i64, |sum, &size| sum.saturating_add(size)) <= most.into() {
        return Ok(());
    }
    let most = limits::grouped(most);
    Err(Fault::limit(format!("the position is past the limit of {most} counters")))
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.0.iter().format(","))
    }
}

impl FromStr for Heaps {
    type Err = String;

    fn from_str(text: &str) -> Result<Heaps, String> {
        let sizes = gainsay_domain::input::object::numbers(text)?;
        Ok(Heaps::checked(sizes.into_iter().map(i64::from).collect())?)
    }
}

impl Ruleset for HeapRules {
    type Part = u32;

    fn moves(&self, heap: &u32) -> Vec<SmallVec<[u32; 2]>> {
        // Small heaps first keeps a search shallow.
        HeapRules::moves(self, *heap).into_iter().rev().collect()
    }

    fn extent(&self, heaps: &[u32]) -> Extent {
        let counters = heaps.iter().sum::<u32>() as usize;
        let largest = f64::from(heaps.iter().copied().max().unwrap_or(0));
        let shrinking = || shrinking_numbers(heaps.iter().map(|&heap| heap.into()));
        let (positions, moves_from_one, most_parts) = match self {
            HeapRules::Octal(digits) if self.splits() => {
                (partitions_of(counters), largest * digits.len() as f64, counters)
            }
            HeapRules::Octal(digits) => (shrinking(), digits.len() as f64, heaps.len()),
            HeapRules::Subtraction(amounts) => (shrinking(), amounts.len() as f64, heaps.len()),
            HeapRules::Nim => (shrinking(), largest.midpoint(1.0), heaps.len()),
        };
        Extent { positions, moves: largest * moves_from_one, most_parts }
    }
}

/// The atoms of a misère quotient are single heaps. Position `n` is the heap `n + 1`.
impl AtomSource for HeapRules {
    fn add_size(&mut self, heap: u32, builder: &mut QuotientBuilder) -> anyhow::Result<()> {
        let options = self.moves(heap).into_iter();
        Ok(builder.add(options.map(|heaps| heaps.into_iter().map(|heap| heap - 1)))?)
    }

    fn spell(&self, position: usize) -> String {
        (position + 1).to_string()
    }

    fn spell_size(&self, heap: u32) -> String {
        format!("heap {heap}")
    }

    fn layout(&self) -> Layout {
        Layout::ByPosition("heaps")
    }
}

/// The ways to make heaps of just so many counters, which stand in for the positions of a game that
/// splits heaps. There can be more of those, but the search enforces its limit by itself. It is cut
/// off far past that limit.
fn partitions_of(counters: usize) -> f64 {
    let mut ways = vec![1.0; counters.min(100) + 1];
    for heap in 1..ways.len() {
        (heap..ways.len()).for_each(|total| ways[total] += ways[total - heap]);
    }
    ways[ways.len() - 1]
}
