//! The candidate dice of one size.

use std::rc::Rc;

use dashu_base::Gcd;
use gainsay_language::Value;
use gainsay_math::exact::binomial;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::limits;
use super::solver::Rack;

/// Which dice are swept. A die whose multiplicities have a common factor never is, since it plays
/// as one with fewer sides.
#[derive(Clone, Copy)]
pub struct DieBounds {
    /// The fewest and the most, with repeated faces counted.
    pub sides: (u32, u32),
    /// The most times that a die shows one face.
    pub repeats: u32,
}

impl DieBounds {
    /// Entry `i` counts the dice with faces up to `i`. `None` if they pass the limit.
    pub fn counts(self, max_face: u32) -> Option<Vec<u64>> {
        // The dice so far, by their sides and the common factor of their multiplicities.
        let mut ways = FxHashMap::from_iter([((0u32, 0u32), 1u64)]);
        let mut counts = vec![0];
        for _ in 1..=max_face {
            for ((sides, factor), count) in ways.clone() {
                for times in 1..=self.repeats.min(self.sides.1 - sides) {
                    let longer = ways.entry((sides + times, times.gcd(factor))).or_default();
                    *longer = longer.saturating_add(count);
                }
            }
            let swept = (self.sides.0..=self.sides.1).filter_map(|sides| ways.get(&(sides, 1)));
            let count = swept.fold(0u64, |sum, &count| sum.saturating_add(count));
            counts.push((count <= limits::CANDIDATE_DICE).then_some(count)?);
        }
        Some(counts)
    }
}

/// Lists dice in normal order.
struct Lister {
    size: u32,
    repeats: u32,
    faces: Vec<u32>,
    rack: Rack,
}

impl Lister {
    /// Adds each die that has `missing` higher faces after those so far, whose multiplicities have
    /// this greatest common factor.
    fn complete(&mut self, missing: u32, factor: u32) {
        if missing == 0 {
            if factor == 1 {
                self.rack.push(&self.faces);
            }
            return;
        }
        let start = self.faces.len();
        let lowest = self.faces.last().map_or(1, |face| face + 1);
        // The higher faces must have room for the rest.
        let highest = self.size + 1 - missing.div_ceil(self.repeats);
        for face in lowest..=highest {
            let fewest = missing.saturating_sub((self.size - face) * self.repeats).max(1);
            for times in (fewest..=self.repeats.min(missing)).rev() {
                self.faces.resize(start + times as usize, face);
                self.complete(missing - times, times.gcd(factor));
            }
            self.faces.truncate(start);
        }
    }
}

/// A die as the language sees it, and the sequence that holds it alone.
pub struct DieValues {
    die: Rc<Vec<Value>>,
    pub alone: Rc<Vec<Value>>,
}

#[derive(Default)]
pub struct Pool {
    /// In normal order.
    pub rack: Rack,
    /// Places in the rack, those of the dice that show the largest face first.
    pub largest_first: Vec<u32>,
    pub with_largest: usize,
    values: Vec<Option<DieValues>>,
}

impl Pool {
    /// Every die of this shape with faces up to `size`.
    pub fn of_size(size: u32, DieBounds { sides, repeats }: DieBounds) -> Pool {
        let mut lister = Lister { size, repeats, faces: Vec::new(), rack: Rack::default() };
        (sides.0..=sides.1.min(size * repeats)).for_each(|sides| lister.complete(sides, 0));
        Pool::new(lister.rack)
    }

    pub fn new(rack: Rack) -> Pool {
        let shows_largest =
            |&place: &u32| rack.die(place as usize).last() == Some(&(rack.largest_face() as u32));
        let (mut largest_first, others): (Vec<u32>, Vec<u32>) =
            (0..rack.len() as u32).partition(shows_largest);
        let with_largest = largest_first.len();
        largest_first.extend(others);
        Pool { values: rack.iter().map(|_| None).collect(), rack, largest_first, with_largest }
    }

    /// Made when first asked for, since a pool can have a million dice.
    #[inline(always)]
    pub fn values(&mut self, place: usize) -> &DieValues {
        self.values[place].get_or_insert_with(|| DieValues::new(self.rack.die(place)))
    }

    /// Whether these faces are the very ones that `die` gave for this place.
    #[inline]
    pub fn is_shared_with(&self, place: usize, faces: &Rc<Vec<Value>>) -> bool {
        self.values[place].as_ref().is_some_and(|own| Rc::ptr_eq(&own.die, faces))
    }

    #[inline(always)]
    pub fn die(&mut self, place: usize) -> Value {
        Value::Sequence(self.values(place).die.clone())
    }
}

impl DieValues {
    #[cold]
    fn new(faces: &[u32]) -> DieValues {
        let die = Rc::new(faces.iter().map(|&face| Value::integer(face)).collect_vec());
        DieValues { alone: Rc::new(vec![Value::Sequence(die.clone())]), die }
    }
}

/// The ways to choose a number in `fewest..=most` of so many things, or `None` if that is past
/// 2^128.
pub fn subsets(things: u64, fewest: u32, most: u32) -> Option<u128> {
    (u64::from(fewest)..=things.min(most.into()))
        .try_fold(0u128, |sum, chosen| sum.checked_add(binomial(things, chosen)?))
}
