//! One graph of each isomorphism class: the one with the greatest graph6, in ascending order.
//! Results store these spellings, so nothing but that definition may decide them.
//!
//! Without its last vertex such a graph is still the greatest of its class, and such a tree is still
//! a tree. So each comes just once from adding a vertex to a smaller one: Read's orderly generation.

use std::cmp::Reverse;
use std::iter;

use itertools::Itertools;

use super::{Graph, Vertices, are_twins, below, members};
use crate::fault::Fault;
use crate::order::Order;
use crate::{limits, work};

type Graphs = Box<dyn Iterator<Item = Graph>>;

pub fn graphs(order: usize) -> Result<Graphs, Fault> {
    within("graphs", order, limits::VERTICES_OF_ALL_GRAPHS)?;
    Ok(grown(order, |order| {
        (0..1 << order).map(|bits: u64| bits.reverse_bits().rotate_left(order as u32)).collect()
    }))
}

pub fn trees(order: usize) -> Result<Graphs, Fault> {
    within("trees", order, limits::VERTICES_OF_ALL_TREES)?;
    if order == 0 {
        return Ok(Box::new(iter::empty()));
    }
    Ok(grown(order, |order| match order {
        0 => vec![0],
        _ => (0..order).rev().map(|parent| 1 << parent).collect(),
    }))
}

impl Graph {
    /// The member of its class that `graphs` or `trees` gives. Past their limits, a tree still gets
    /// its greatest spelling, and another graph a great one. One with labels stays as it is.
    pub fn as_listed(&self) -> Graph {
        if !self.labels.is_empty() {
            return self.clone();
        }
        if self.edges().count() + 1 == self.order() && self.parts(!0).count() == 1 {
            let rooted = (0..self.order()).map(|root| self.levels(root, self.vertices()));
            let best = rooted.max_by_key(|levels| self.degrees(levels)).unwrap_or_default();
            return self.renumbered(&best.concat());
        }
        let mut best = self.renumbered(&self.greedy_order());
        while self.order() <= limits::VERTICES_OF_ALL_GRAPHS {
            let mut search = Renumbering::of(&best.rows);
            let Some(length) = search.better(0, self.vertices()) else { break };
            let order = search.placed[..length].iter().copied().chain(0..self.order()).unique();
            best = best.renumbered(&order.collect_vec());
        }
        best
    }

    /// A branch of a tree, breadth first, in the order that gives the greatest degrees first. That
    /// order has the greatest spelling, and takes no search.
    fn levels(&self, root: usize, within: Vertices) -> Vec<Vec<usize>> {
        let rest = within ^ 1 << root;
        let branches = members(self.rows[root] & rest).map(|child| self.levels(child, rest));
        let mut levels = vec![vec![root]];
        for branch in branches.ordered_by_key(|branch| Reverse(self.degrees(branch))) {
            levels.resize(levels.len().max(branch.len() + 1), Vec::new());
            levels[1..].iter_mut().zip(branch).for_each(|(level, more)| level.extend(more));
        }
        levels
    }

    fn degrees(&self, levels: &[Vec<usize>]) -> Vec<u32> {
        levels.iter().flatten().map(|&v| self.rows[v].count_ones()).collect()
    }

    /// Each place gets a vertex with the greatest column, and of those the greatest degree.
    fn greedy_order(&self) -> Vec<usize> {
        let (mut order, mut unplaced) = (Vec::<usize>::new(), self.vertices());
        while let Some(next) = members(unplaced).max_by_key(|&v| {
            let column = order.iter().fold(0, |column, u| column << 1 | self.rows[v] >> u & 1);
            (column, self.rows[v].count_ones())
        }) {
            order.push(next);
            unplaced ^= 1 << next;
        }
        order
    }
}

fn within(name: &str, order: usize, most: usize) -> Result<(), Fault> {
    if order > most {
        return Err(Fault::past(most, &format!("vertices for `{name}`")));
    }
    Ok(())
}

/// `choices` gives the sets of neighbours that a vertex may have among so many earlier ones, in
/// ascending order of their spellings.
fn grown(order: usize, choices: fn(usize) -> Vec<Vertices>) -> Graphs {
    let Some(earlier) = order.checked_sub(1) else { return Box::new(iter::once(Graph::default())) };
    let sets = choices(earlier);
    Box::new(grown(earlier, choices).flat_map(move |parent| {
        // Past this column, the last two vertices would do better in each other's places.
        let last = parent.columns().last().unwrap_or(0);
        let fits =
            |set: &&Vertices| (**set & below(earlier.saturating_sub(1))).reverse_bits() <= last;
        let mut child = Graph::default();
        let extended = |&set: &Vertices| {
            child.rows.clone_from(&parent.rows);
            child.push(set);
            Renumbering::of(&child.rows)
                .better(0, child.vertices())
                .is_none()
                .then(|| child.clone())
        };
        sets.iter().take_while(fits).filter_map(extended).collect::<Vec<_>>()
    }))
}

const MOST: usize = limits::VERTICES_OF_ALL_TREES;

/// A search for a numbering with a greater spelling.
struct Renumbering<'a> {
    rows: &'a [Vertices],
    /// For each vertex its earlier twins, which need no trial of their own.
    twins: [Vertices; MOST],
    /// The vertex in each place so far.
    placed: [usize; MOST],
}

impl Renumbering<'_> {
    fn of(rows: &[Vertices]) -> Renumbering<'_> {
        let mut twins = [0; MOST];
        for (v, earlier) in twins.iter_mut().enumerate().take(rows.len()) {
            for u in 0..v {
                *earlier |= Vertices::from(are_twins(rows, u, v)) << u;
            }
        }
        Renumbering { rows, twins, placed: [0; MOST] }
    }

    /// Goes on from places that spell the same as the graph's own. If it finds a greater start, it
    /// leaves that in `placed` and gives its length.
    fn better(&mut self, place: usize, unplaced: Vertices) -> Option<usize> {
        let own = *self.rows.get(place)?;
        work::count(place);
        let (mut tied, mut greater) = (unplaced, 0);
        for (earlier, &u) in self.placed[..place].iter().enumerate() {
            let wanted = (own >> earlier & 1).wrapping_neg();
            greater |= tied & self.rows[u] & !wanted;
            tied &= !(self.rows[u] ^ wanted);
        }
        if greater != 0 {
            self.placed[place] = greater.trailing_zeros() as usize;
            return Some(place + 1);
        }
        // A new vertex is the likeliest to do better in an early place.
        while let Some(v) = tied.checked_ilog2().map(|v| v as usize) {
            tied &= !(1 << v | self.twins[v]);
            self.placed[place] = v;
            if let Some(length) = self.better(place + 1, unplaced ^ 1 << v) {
                return Some(length);
            }
        }
        None
    }
}
