//! Which shapes to draw.
//!
//! Each *arm* draws at one scale, with about one number of parts. The arm that owes least goes
//! next, and owes what it has spent: more if it seldom meets the assumptions with a new object. So
//! cheap shapes get many tries. The next scale opens only once objects of this one were solved.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::RangeInclusive;

use gainsay_language::{Edge, Grain, Node, Shape, Tape};
use itertools::chain;

use super::hunter::{Catch, Hunter, Sighting};
use crate::conjecture::Conjecture;

const PARTS: [RangeInclusive<u32>; 6] = [1..=2, 3..=3, 4..=4, 5..=6, 7..=12, 13..=40];
/// Those of the arms that climb.
const CLIMBING_PARTS: [RangeInclusive<u32>; 2] = [1..=4, 2..=10];
const FIRST_SCALE: u32 = 3;
const DRAWS_TO_RISE: u64 = 4;
const MOST_PENALTY: u64 = 16;
/// Sizes that agree in about so many leading bits share their last tape.
const BITS_OF_A_SIZE: u32 = 4;
/// A climb ends after so many steps that get no nearer.
const IDLE_STEPS: u32 = 40;
/// After so many draws without a new object, there is taken to be none.
const BARREN_DRAWS: u32 = 100_000;

struct Arm {
    scale: u32,
    parts: RangeInclusive<u32>,
    climbs: bool,
    climb: Option<Climb>,
    /// That of the last draw, if it met the assumptions.
    grain: Option<Grain>,
    draws: u64,
    met: u64,
    affordable: u64,
}

/// A walk towards the edge of one comparison, among objects that meet the assumptions.
struct Climb {
    edge: usize,
    tape: Tape,
    /// Whether it misses the assumptions, and its gap.
    distance: (bool, f64),
    idle: u32,
}

pub struct Search {
    arms: Vec<Arm>,
    /// What each arm owes, and its place.
    debts: BinaryHeap<Reverse<(u64, usize)>>,
    largest_scale: u32,
    edges: Vec<Edge>,
    /// By size, the last tape that met the assumptions, if there are any. Where few objects do,
    /// those near these are the likeliest.
    last_met: BTreeMap<u32, Tape>,
}

impl Search {
    pub fn new(conjecture: &Conjecture) -> Search {
        let (spec, claim) = (conjecture.domain.spec(), &conjecture.claim);
        let mut search = Search {
            arms: Vec::new(),
            debts: BinaryHeap::new(),
            largest_scale: spec.bound(spec.size_bound).map_or(FIRST_SCALE, |bound| bound.most),
            edges: chain([&claim.statement], &claim.assumptions).flat_map(Node::edges).collect(),
            last_met: BTreeMap::new(),
        };
        let climbs = !search.edges.is_empty();
        PARTS.into_iter().for_each(|parts| search.open(FIRST_SCALE, parts, false, 0));
        for parts in CLIMBING_PARTS.into_iter().filter(|_| climbs) {
            search.open(FIRST_SCALE, parts, true, 0);
        }
        search
    }

    fn open(&mut self, scale: u32, parts: RangeInclusive<u32>, climbs: bool, debt: u64) {
        self.debts.push(Reverse((debt, self.arms.len())));
        let (climb, grain, draws, met, affordable) = Default::default();
        self.arms.push(Arm { scale, parts, climbs, climb, grain, draws, met, affordable });
    }

    /// A new counterexample of at most this size, unless the hunter's work first gets to `until`.
    pub fn next_catch(&mut self, hunter: &mut Hunter, most: u32, until: u64) -> Option<Catch> {
        let mut barren = 0;
        while barren < BARREN_DRAWS && hunter.work < until && !hunter.is_over() {
            let Reverse((debt, place)) = self.debts.pop()?;
            let before = hunter.work;
            let (sighting, catch) = self.pull(place, hunter, most);
            let arm = &mut self.arms[place];
            arm.draws += 1;
            arm.met += u64::from(matches!(sighting, Sighting::Met | Sighting::Failed));
            let penalty = ((arm.draws + 1) / (arm.met + 1)).min(MOST_PENALTY);
            let debt = debt + (hunter.work - before) * penalty;
            self.debts.push(Reverse((debt, place)));
            if sighting != Sighting::Costly {
                arm.affordable += 1;
                if arm.affordable == DRAWS_TO_RISE && arm.scale < self.largest_scale {
                    let scale = (arm.scale + arm.scale.div_ceil(2)).min(self.largest_scale);
                    let (parts, climbs) = (arm.parts.clone(), arm.climbs);
                    self.open(scale, parts, climbs, debt);
                }
            }
            match sighting {
                Sighting::Failed => return Some(catch),
                _ if catch.key.is_empty() || sighting == Sighting::Nothing => barren += 1,
                _ => barren = 0,
            }
        }
        None
    }

    fn pull(&mut self, place: usize, hunter: &mut Hunter, most: u32) -> (Sighting, Catch) {
        let (arm, random) = (&mut self.arms[place], &mut hunter.random);
        let grain = arm.grain.filter(|_| random.u8(..4) > 0);
        let grain = grain.unwrap_or_else(|| Grain::random(random));
        arm.climb.take_if(|climb| climb.idle >= IDLE_STEPS);
        let borrows = (arm.climbs || arm.met * MOST_PENALTY < arm.draws) && random.bool();
        let model =
            self.last_met.range(..=random.u32(..=arm.scale)).next_back().filter(|_| borrows);
        let tape = match (&arm.climb, model) {
            (Some(climb), _) => climb.tape.varied(random),
            (None, Some((&size, tape))) => tape.at_scale(arm.scale.min(size + 1)).varied(random),
            _ => {
                Tape::blank(Shape { scale: arm.scale, parts: random.u32(arm.parts.clone()), grain })
            }
        };
        let (sighting, catch) = hunter.play(tape, most);
        let is_met = sighting == Sighting::Met;
        arm.grain = is_met.then_some(grain);
        if is_met && !hunter.conjecture.claim.assumptions.is_empty() {
            let size = catch.key[0];
            let dropped_bits = size.checked_ilog2().unwrap_or(0).saturating_sub(BITS_OF_A_SIZE);
            self.last_met.insert(size >> dropped_bits << dropped_bits, catch.tape.clone());
        }
        arm.climb.iter_mut().for_each(|climb| climb.idle += 1);
        if arm.climbs && (is_met || sighting == Sighting::Missed) {
            let climb = arm.climb.get_or_insert_with(|| Climb {
                edge: hunter.random.u32(..self.edges.len() as u32) as usize,
                tape: catch.tape.clone(),
                distance: (true, f64::INFINITY),
                idle: 0,
            });
            let distance = (!is_met, hunter.gap(&self.edges[climb.edge]));
            if distance < climb.distance {
                climb.idle = 0;
            }
            if distance <= climb.distance {
                (climb.distance, climb.tape) = (distance, catch.tape.clone());
            }
        }
        (sighting, catch)
    }
}
