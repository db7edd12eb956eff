//! Minimal deterministic automata that read one binary digit of each of several numbers at a time,
//! from the top. The transitions of all states share one ordered decision diagram, so a track costs
//! only where it is read. Leading zeros never change what is accepted.

use std::cell::Cell;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::logic::formula::{Undecided, Var};

/// The limit on the transition diagrams for one formula.
const AUTOMATON_NODES: usize = 8_000_000;

pub type Built<T = Automaton> = Result<T, Undecided>;
type Numbered<T> = IndexSet<T, FxBuildHasher>;

/// Keeps the work within the limit on memory, and listens for a request to stop.
pub struct Meter<'a> {
    stop: &'a dyn Fn() -> bool,
    work: Cell<usize>,
    kept: Cell<usize>,
}

impl Meter<'_> {
    pub fn new(stop: &dyn Fn() -> bool) -> Meter<'_> {
        Meter { stop, work: Cell::new(usize::MAX / 2), kept: Cell::new(0) }
    }

    pub fn keep(&self, automaton: &Automaton) {
        self.kept.set(self.kept.get() + automaton.diagram.len() + automaton.roots.len());
    }

    /// Notes some work by an operation that by now holds `nodes`.
    fn note(&self, work: usize, nodes: usize) -> Built<()> {
        self.work.set(self.work.get() + work);
        if self.work.get() > 1 << 14 {
            self.work.set(0);
            if (self.stop)() {
                return Err(Undecided::Stopped);
            }
        }
        if self.kept.get() + nodes > AUTOMATON_NODES {
            return Err(Undecided::TooLarge("the automata pass the limit of 8,000,000 nodes"));
        }
        Ok(())
    }
}

/// A state, or from `FORK` on, a fork of the diagram.
type Link = u32;
const FORK: Link = 1 << 31;

/// Reads a track, and goes on by its digit to a state or to a fork of a later track.
type Fork = (Var, [Link; 2]);

/// Each fork is there once, and after those that it leads to.
#[derive(Clone, Default)]
struct Diagram(Numbered<Fork>);

impl Diagram {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn fork(&mut self, track: Var, ways: [Link; 2]) -> Link {
        if ways[0] == ways[1] { ways[0] } else { FORK + number(&mut self.0, (track, ways)) }
    }

    fn get(&self, link: Link) -> Option<Fork> {
        link.checked_sub(FORK).map(|index| self.0[index as usize])
    }

    fn track(&self, link: Link) -> Option<Var> {
        self.get(link).map(|fork| fork.0)
    }

    /// Where the digits of a track lead, if the link reads no earlier one.
    fn ways(&self, link: Link, track: Var) -> [Link; 2] {
        self.get(link).filter(|fork| fork.0 == track).map_or([link; 2], |fork| fork.1)
    }

    /// Like `fork`, where the ways may read any tracks.
    fn choice(
        &mut self,
        fork: Fork,
        known: &mut FxHashMap<Fork, Link>,
        meter: &Meter,
    ) -> Built<Link> {
        let (track, ways) = fork;
        let first = ways.iter().filter_map(|&way| self.track(way)).fold(track, Var::min);
        let [low, high] = ways.map(|way| self.ways(way, first));
        if first == track {
            return Ok(self.fork(track, [low[0], high[1]]));
        }
        if let Some(&link) = known.get(&fork) {
            return Ok(link);
        }
        meter.note(1, known.len())?;
        let mut way = |digit: usize| self.choice((track, [low[digit], high[digit]]), known, meter);
        let ways = [way(0)?, way(1)?];
        let link = self.fork(first, ways);
        known.insert(fork, link);
        Ok(link)
    }
}

fn number<T: Hash + Eq>(seen: &mut Numbered<T>, item: T) -> u32 {
    seen.insert_full(item).0 as u32
}

/// A link's counterpart, given those of the states and of the forks.
fn image(link: Link, states: &[Link], forks: &[Link]) -> Link {
    link.checked_sub(FORK).map_or_else(|| states[link as usize], |fork| forks[fork as usize])
}

/// It starts in state 0.
#[derive(Clone, Default)]
pub struct Automaton {
    diagram: Diagram,
    roots: Vec<Link>,
    accepting: Vec<bool>,
}

impl Automaton {
    pub fn constant(truth: bool) -> Automaton {
        Automaton { diagram: Diagram::default(), roots: vec![0], accepting: vec![truth] }
    }

    /// The automaton on the tracks from 0 whose next state depends on a weighted sum of the digits.
    pub fn summing<S: Copy + Hash + Eq>(
        weights: &[i128],
        start: S,
        next: &dyn Fn(S, i128) -> S,
        accepts: &dyn Fn(S) -> bool,
        meter: &Meter,
    ) -> Built {
        // The sums that the digits before each track can have.
        let mut sums = vec![Numbered::from_iter([0])];
        let mut size = 1;
        for (track, weight) in weights.iter().enumerate() {
            sums.push(sums[track].iter().flat_map(|&sum| [sum, sum + weight]).collect());
            size += sums[track + 1].len();
            meter.note(size, 2 * size)?;
        }
        let mut states = Numbered::from_iter([start]);
        let mut made = Automaton::default();
        while let Some(&state) = states.get_index(made.roots.len()) {
            meter.note(size, made.diagram.len() + 2 * states.len())?;
            let ends = sums[weights.len()].iter().map(|&sum| number(&mut states, next(state, sum)));
            let mut links: Vec<_> = ends.collect();
            for (track, weight) in weights.iter().enumerate().rev() {
                let way = |sum: i128| links[sums[track + 1].get_index_of(&sum).expect("a sum")];
                let ways = sums[track].iter().map(|&sum| [way(sum), way(sum + weight)]);
                links = ways.map(|ways| made.diagram.fork(Var(track as u32), ways)).collect();
            }
            made.roots.push(links[0]);
            made.accepting.push(accepts(state));
        }
        made.minimal(meter)
    }

    pub fn accepts(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    pub fn states(&self) -> usize {
        self.roots.len()
    }

    /// The state that is never left and gives this answer.
    fn sink(&self, answer: bool) -> Option<Link> {
        (0..self.states() as u32)
            .find(|&s| self.roots[s as usize] == s && self.accepts(s) == answer)
    }

    pub fn complement(&self) -> Automaton {
        let mut complement = self.clone();
        complement.accepting.iter_mut().for_each(|accepts| *accepts ^= true);
        complement
    }

    /// Moore's refinement. Classes are numbered as they appear, so the last round changes nothing.
    fn minimal(self, meter: &Meter) -> Built {
        let mut classes: Vec<_> =
            self.accepting.iter().map(|&accepts| u32::from(accepts != self.accepts(0))).collect();
        let mut diagram = Diagram::default();
        loop {
            meter.note(self.diagram.len() + self.states(), 0)?;
            diagram.0.clear();
            let mut forks = Vec::with_capacity(self.diagram.len());
            for &(track, ways) in &self.diagram.0 {
                forks.push(diagram.fork(track, ways.map(|way| image(way, &classes, &forks))));
            }
            let mut kinds = Numbered::default();
            let kind =
                |(&root, &accepts)| number(&mut kinds, (image(root, &classes, &forks), accepts));
            let finer: Vec<_> = self.roots.iter().zip(&self.accepting).map(kind).collect();
            if finer == classes {
                let (roots, accepting) = kinds.into_iter().unzip();
                return Ok(Automaton { diagram, roots, accepting });
            }
            classes = finer;
        }
    }

    pub fn and(&self, other: &Automaton, meter: &Meter) -> Built {
        self.product(other, false, meter)
    }

    /// The union if `decisive` is true, and else the intersection.
    pub fn product(&self, other: &Automaton, decisive: bool, meter: &Meter) -> Built {
        let mut product = Product {
            factors: [self, other],
            sinks: [self.sink(decisive), other.sink(decisive)],
            states: Numbered::from_iter([Some([0, 0])]),
            known: FxHashMap::default(),
            made: Automaton::default(),
        };
        while let Some(&state) = product.states.get_index(product.made.states()) {
            let (root, accepts) = match state {
                Some([a, b]) => (
                    product.link([self.roots[a as usize], other.roots[b as usize]], meter)?,
                    if self.accepts(a) == decisive { decisive } else { other.accepts(b) },
                ),
                None => (product.made.states() as Link, decisive),
            };
            product.made.roots.push(root);
            product.made.accepting.push(accepts);
        }
        drop(product.known);
        product.made.minimal(meter)
    }

    /// Accepts what some number on `track` completes, however many more digits that number has.
    pub fn exists(&self, track: Var, meter: &Meter) -> Built {
        let start = self.after_zeros(&|other| other != track);
        let mut subsets = Subsets {
            of: self,
            track,
            sinks: [self.sink(false), self.sink(true)],
            states: Numbered::from_iter([start.into()]),
            known: FxHashMap::default(),
            held: 0,
            made: Automaton::default(),
        };
        while let Some(states) = subsets.states.get_index(subsets.made.states()) {
            subsets.made.accepting.push(states.iter().any(|&state| self.accepts(state)));
            let roots = states.iter().map(|&state| self.roots[state as usize]).collect();
            let root = subsets.link(roots, meter)?;
            subsets.made.roots.push(root);
        }
        drop((subsets.known, subsets.states));
        subsets.made.minimal(meter)
    }

    /// Reads each track from another. Several may come from the same.
    pub fn renamed(&self, source: &dyn Fn(Var) -> Var, meter: &Meter) -> Built {
        let states: Vec<_> = (0..self.states() as Link).collect();
        let (mut diagram, mut forks, mut known) = <(Diagram, Vec<_>, _)>::default();
        for &(track, ways) in &self.diagram.0 {
            let fork = (source(track), ways.map(|way| image(way, &states, &forks)));
            forks.push(diagram.choice(fork, &mut known, meter)?);
        }
        let roots = self.roots.iter().map(|&root| image(root, &states, &forks)).collect();
        // The product leaves out the states and forks that are no longer reached.
        Automaton { diagram, roots, accepting: self.accepting.clone() }
            .and(&Automaton::constant(true), meter)
    }

    /// The states one step on, where the tracks have these digits or any. It skips the links that
    /// are `seen`, and adds to them.
    pub fn successors(
        &self,
        states: &[u32],
        digit: &dyn Fn(Var) -> Option<usize>,
        seen: &mut FxHashSet<Link>,
    ) -> Vec<u32> {
        let mut links: Vec<_> = states.iter().map(|&state| self.roots[state as usize]).collect();
        let mut reached = Vec::new();
        while let Some(link) = links.pop() {
            match self.diagram.get(link) {
                _ if !seen.insert(link) => {}
                Some((track, ways)) => {
                    links.extend(digit(track).map_or(&ways[..], |d| &ways[d..=d]))
                }
                None => reached.push(link),
            }
        }
        reached
    }

    /// The states, in order, that words reach which have only zeros on some of the tracks.
    pub fn after_zeros(&self, is_zero: &dyn Fn(Var) -> bool) -> Vec<u32> {
        let (mut states, mut done) = (vec![0], 0);
        let mut seen = FxHashSet::from_iter([0]);
        while done < states.len() {
            let more = self.successors(&states[done..], &|t| is_zero(t).then_some(0), &mut seen);
            done = states.len();
            states.extend(more);
        }
        states.sort_unstable();
        states
    }
}

struct Product<'a> {
    factors: [&'a Automaton; 2],
    sinks: [Option<Link>; 2],
    /// `None` once either factor has settled the answer.
    states: Numbered<Option<[Link; 2]>>,
    known: FxHashMap<[Link; 2], Link>,
    made: Automaton,
}

impl Product<'_> {
    fn link(&mut self, pair: [Link; 2], meter: &Meter) -> Built<Link> {
        if self.sinks[0] == Some(pair[0]) || self.sinks[1] == Some(pair[1]) {
            return Ok(number(&mut self.states, None));
        }
        let [a, b] = self.factors.map(|factor| &factor.diagram);
        let Some(track) = a.track(pair[0]).into_iter().chain(b.track(pair[1])).min() else {
            return Ok(number(&mut self.states, Some(pair)));
        };
        if let Some(&link) = self.known.get(&pair) {
            return Ok(link);
        }
        meter.note(1, self.known.len() + self.states.len())?;
        let (a, b) = (a.ways(pair[0], track), b.ways(pair[1], track));
        let ways = [self.link([a[0], b[0]], meter)?, self.link([a[1], b[1]], meter)?];
        let link = self.made.diagram.fork(track, ways);
        self.known.insert(pair, link);
        Ok(link)
    }
}

/// The subset construction, on sets of links.
struct Subsets<'a> {
    of: &'a Automaton,
    track: Var,
    /// The one that rejects, and the one that accepts.
    sinks: [Option<Link>; 2],
    states: Numbered<Box<[Link]>>,
    known: FxHashMap<Box<[Link]>, Link>,
    /// The memory of all these sets, counted in nodes.
    held: usize,
    made: Automaton,
}

impl Subsets<'_> {
    fn link(&mut self, mut links: Vec<Link>, meter: &Meter) -> Built<Link> {
        let diagram = &self.of.diagram;
        for index in 0..links.len() {
            let [low, high] = diagram.ways(links[index], self.track);
            links[index] = low;
            links.extend((high != low).then_some(high));
        }
        match self.sinks[1] {
            Some(sink) if links.contains(&sink) => links = vec![sink],
            _ => links.retain(|&link| Some(link) != self.sinks[0]),
        }
        links.sort_unstable();
        links.dedup();
        if let Some(&link) = self.known.get(&links[..]) {
            return Ok(link);
        }
        self.held += 2 + links.len() / 8;
        meter.note(links.len(), self.held)?;
        let link = match links.iter().filter_map(|&link| diagram.track(link)).min() {
            None => number(&mut self.states, links[..].into()),
            Some(track) => {
                let ways = links.iter().map(|&link| diagram.ways(link, track));
                let (low, high) = ways.map(|[low, high]| (low, high)).unzip();
                let ways = [self.link(low, meter)?, self.link(high, meter)?];
                self.made.diagram.fork(track, ways)
            }
        };
        self.known.insert(links[..].into(), link);
        Ok(link)
    }
}
