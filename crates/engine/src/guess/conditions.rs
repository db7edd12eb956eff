//! Joins up to three atoms with `and` and `or`, to tell two sets of examples apart. It is a beam
//! search: only the most telling conditions are extended.

use fixedbitset::FixedBitSet;
use gainsay_language::{Expr, Form};
use gainsay_math::order::Order;
use itertools::{Itertools, chain};
use multiversion::multiversion;
use smallvec::SmallVec;

use super::arithmetic::Terms;
use super::atoms::{Pair, atoms};
use super::effort::Effort;
use super::ranking::worth;

const MOST_ATOMS: usize = 3;

/// One atom, and how it joins those before it.
#[derive(Clone, Copy)]
struct Link {
    pair: usize,
    side: usize,
    is_and: bool,
}

/// How many examples of the first set meet a condition, and how many of the second.
type Counts = [usize; 2];

#[derive(Clone)]
struct Chain {
    links: SmallVec<[Link; MOST_ATOMS]>,
    cost: u32,
    counts: Counts,
}

pub struct Condition {
    pub expr: Expr,
    pub cost: u32,
    pub truths: FixedBitSet,
}

#[derive(Default)]
pub struct Found {
    /// Met by all of the first set and none of the second.
    pub exact: Option<Condition>,
    /// Met by none of the second.
    pub sufficient: Vec<Condition>,
    /// Met by all of the first.
    pub necessary: Vec<Condition>,
}

pub struct Conditions<'a> {
    terms: &'a Terms<'a>,
    pairs: Vec<Pair>,
    effort: Effort,
}

impl<'a> Conditions<'a> {
    pub fn new(terms: &'a Terms, effort: Effort) -> Conditions<'a> {
        Conditions { terms, pairs: atoms(terms), effort }
    }

    /// An example that is in neither set may go either way.
    pub fn separate(&self, sets: [&FixedBitSet; 2]) -> Found {
        let totals = sets.map(|set| set.count_ones(..));
        if totals.contains(&0) {
            return Found::default();
        }
        let mut offered = (0..self.pairs.len()).collect_vec();
        let own_counts = counts_within(&self.pairs, &offered, sets);
        let mut found = Found::default();
        let leaders = [self.effort.beam(); 3].map(Leaders::new);
        let mut standings = Standings { totals, leaders, exact: None };
        let mut beam = vec![Chain { links: SmallVec::new(), cost: 0, counts: totals }];
        for length in 1..=MOST_ATOMS {
            for chain in &beam {
                let truths = self.truths(chain);
                let within = sets.map(|set| set & &truths);
                let shared = counts_within(&self.pairs, &offered, [&within[0], &within[1]]);
                // A longer chain must do better than its start.
                let to_beat = (length > 1).then(|| merits(chain.counts, totals, chain.cost));
                for (&pair, shared) in offered.iter().zip(shared) {
                    for (side, is_and, counts) in
                        joins(chain.counts, own_counts[pair], shared, totals)
                    {
                        let cost = chain.cost_with(self.pairs[pair].atoms[side].cost);
                        let longer = || chain.with(Link { pair, side, is_and }, cost, counts);
                        standings.consider(counts, cost, to_beat, longer);
                    }
                }
            }
            let [telling, sufficient, necessary] = standings.leaders.each_mut().map(Leaders::take);
            found.sufficient.extend(sufficient.iter().map(|chain| self.condition(chain)));
            found.necessary.extend(necessary.iter().map(|chain| self.condition(chain)));
            let start = beam.swap_remove(0);
            beam = chain!(telling, sufficient, necessary).collect();
            if length == 1 {
                // Any atom may come first. Only those and the cheaper ones may follow.
                let leading = beam.iter().map(|chain| chain.links[0].pair);
                offered =
                    chain(0..self.effort.atoms().min(offered.len()), leading).unique().collect();
                beam.extend(self.plainest(&start, &own_counts));
            }
            beam.retain(|chain| standings.exact.as_ref().is_none_or(|it| chain.cost + 3 < it.cost));
            if beam.is_empty() {
                break;
            }
        }
        Found { exact: standings.exact.map(|chain| self.condition(&chain)), ..found }
    }

    /// The cheapest atoms, which may tell little alone and much together.
    fn plainest(&self, empty: &Chain, own_counts: &[Counts]) -> Vec<Chain> {
        let pairs = own_counts.iter().enumerate().take(self.effort.beam());
        let chains = pairs.flat_map(|(pair, &own)| {
            let alone = joins(empty.counts, own, own, empty.counts).into_iter().take(2);
            alone.map(move |(side, is_and, counts)| {
                empty.with(Link { pair, side, is_and }, self.pairs[pair].atoms[side].cost, counts)
            })
        });
        chains.collect()
    }

    fn truths(&self, chain: &Chain) -> FixedBitSet {
        let mut truths = FixedBitSet::with_capacity(self.terms.sample.len());
        truths.insert_range(..);
        for link in &chain.links {
            let mut own = self.pairs[link.pair].truths.clone();
            if link.side == 1 {
                own.toggle_range(..);
            }
            if link.is_and { truths &= own } else { truths |= own }
        }
        truths
    }

    fn condition(&self, chain: &Chain) -> Condition {
        let atom = |link: &Link| &self.pairs[link.pair].atoms[link.side];
        let join = |expr: Expr, link: &Link| {
            Form::Connective(link.is_and, vec![expr, atom(link).expr(self.terms)]).into()
        };
        let mut links = chain.links.clone();
        if let [first, second, ..] = &mut links[..]
            && atom(second).place() < atom(first).place()
        {
            first.is_and = second.is_and;
            std::mem::swap(first, second);
        }
        let expr = links[1..].iter().fold(atom(&links[0]).expr(self.terms), join);
        Condition { expr, cost: chain.cost, truths: self.truths(chain) }
    }
}

impl Chain {
    fn cost_with(&self, atom: u32) -> u32 {
        self.cost + atom + u32::from(!self.links.is_empty())
    }

    fn with(&self, link: Link, cost: u32, counts: Counts) -> Chain {
        Chain { links: self.links.iter().copied().chain([link]).collect(), cost, counts }
    }
}

/// The four ways to join an atom or its negation to a condition, with the counts that each gives.
#[inline]
fn joins(chain: Counts, atom: Counts, both: Counts, all: Counts) -> [(usize, bool, Counts); 4] {
    [
        (0, true, both),
        (1, true, [0, 1].map(|set| chain[set] - both[set])),
        (0, false, [0, 1].map(|set| chain[set] + atom[set] - both[set])),
        (1, false, [0, 1].map(|set| all[set] - atom[set] + both[set])),
    ]
}

#[multiversion(targets("x86_64+popcnt"))]
fn counts_within(pairs: &[Pair], chosen: &[usize], sets: [&FixedBitSet; 2]) -> Vec<Counts> {
    let mut all = vec![[0; 2]; chosen.len()];
    let (first, second) = (sets[0].as_slice(), sets[1].as_slice());
    for (counts, &pair) in all.iter_mut().zip(chosen) {
        for ((own, first), second) in pairs[pair].truths.as_slice().iter().zip(first).zip(second) {
            counts[0] += (own & first).count_ones() as usize;
            counts[1] += (own & second).count_ones() as usize;
        }
    }
    all
}

/// How good a condition is as a step, as a sufficient one, and as a necessary one.
#[inline]
fn merits(counts: Counts, totals: Counts, cost: u32) -> [f64; 3] {
    let [met, wrongly_met] = [0, 1].map(|set| counts[set] as f64 / totals[set] as f64);
    let merit = |is_such, share| if is_such { worth(share, cost) } else { f64::MIN };
    [
        worth(met - wrongly_met, cost),
        merit(counts[1] == 0 && counts[0] > 0, met),
        merit(counts[0] == totals[0] && counts[1] < totals[1], 1.0 - wrongly_met),
    ]
}

struct Standings {
    totals: Counts,
    /// For each of the `merits`.
    leaders: [Leaders; 3],
    /// The cheapest.
    exact: Option<Chain>,
}

impl Standings {
    #[inline]
    fn consider(
        &mut self,
        counts: Counts,
        cost: u32,
        to_beat: Option<[f64; 3]>,
        chain: impl Fn() -> Chain,
    ) {
        if counts == [self.totals[0], 0] {
            if self.exact.as_ref().is_none_or(|known| cost < known.cost) {
                self.exact = Some(chain());
            }
            return;
        }
        for (place, merit) in merits(counts, self.totals, cost).into_iter().enumerate() {
            let leaders = &mut self.leaders[place];
            if merit > leaders.threshold && to_beat.is_none_or(|merits| merit > merits[place]) {
                leaders.add(merit, chain());
            }
        }
    }
}

/// The best chains so far. Two with the same counts and length are taken to be the same.
struct Leaders {
    width: usize,
    threshold: f64,
    chains: Vec<(f64, Chain)>,
}

impl Leaders {
    fn new(width: usize) -> Leaders {
        Leaders { width, threshold: f64::MIN, chains: Vec::new() }
    }

    fn add(&mut self, merit: f64, chain: Chain) {
        self.chains.push((merit, chain));
        if self.chains.len() > 8 * self.width {
            self.prune();
        }
    }

    fn prune(&mut self) {
        let best_first = self.chains.drain(..).ordered_by(|a, b| b.0.total_cmp(&a.0));
        self.chains = best_first.unique_by(|(_, chain)| chain.counts).take(self.width).collect();
        self.threshold = self.chains.get(self.width - 1).map_or(f64::MIN, |last| last.0);
    }

    fn take(&mut self) -> Vec<Chain> {
        self.prune();
        self.threshold = f64::MIN;
        self.chains.drain(..).map(|(_, chain)| chain).collect()
    }
}
