//! Finite simple graphs with a letter on each vertex, held as rows of bits.

mod canonical;
mod graph6;
mod orderly;

use std::cmp::Ordering;
use std::iter;

pub use self::orderly::{graphs, trees};
use crate::fault::Fault;
use crate::limits;

/// A set of vertices, in which bit `v` stands for the vertex `v`.
pub type Vertices = u64;

/// The label of a vertex that has been given none.
pub const BLANK: u8 = b'.';

/// Two are equal if they agree as they are numbered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    /// The neighbours of each vertex.
    rows: Vec<Vertices>,
    /// Empty if all are blank.
    labels: Vec<u8>,
}

/// In ascending order.
#[inline]
pub fn members(mut set: Vertices) -> impl ExactSizeIterator<Item = usize> + Clone {
    (0..set.count_ones()).map(move |_| {
        let least = set.trailing_zeros();
        set &= set - 1;
        least as usize
    })
}

/// The vertices before this one.
#[inline]
fn below(vertex: usize) -> Vertices {
    !Vertices::MAX.unbounded_shl(vertex as u32)
}

/// Whether they have the same neighbours, each other aside. Then they can change places.
#[inline]
fn are_twins(rows: &[Vertices], u: usize, v: usize) -> bool {
    (rows[u] ^ rows[v]) & !(1 << u | 1 << v) == 0
}

/// The label that a text is.
pub fn letter(text: &str) -> Result<u8, Fault> {
    match text.as_bytes() {
        &[letter] if letter.is_ascii_graphic() => Ok(letter),
        _ => {
            let text = crate::text::excerpt(text);
            Err(format!("a label is one ASCII letter, digit or sign, not {text:?}").into())
        }
    }
}

fn too_many_vertices() -> Fault {
    Fault::past(limits::VERTICES, "vertices in a graph")
}

impl Graph {
    /// An edge may be given twice, and either way round.
    pub fn new(
        order: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Graph, Fault> {
        if order > limits::VERTICES {
            return Err(too_many_vertices());
        }
        let mut graph = Graph { rows: vec![0; order], labels: Vec::new() };
        for (u, v) in edges {
            if u.max(v) >= order {
                return Err(graph.no_such_vertex(u.max(v)));
            }
            if u == v {
                return Err(format!("({u}, {v}) is a loop, and a graph has none").into());
            }
            graph.rows[u] |= 1 << v;
            graph.rows[v] |= 1 << u;
        }
        Ok(graph)
    }

    pub fn path(order: usize) -> Result<Graph, Fault> {
        Graph::grid(1, order)
    }

    pub fn cycle(order: usize) -> Result<Graph, Fault> {
        if order < 3 {
            return Err(format!("a cycle has at least 3 vertices, not {order}").into());
        }
        Graph::new(order, (0..order).map(|v| (v, (v + 1) % order)))
    }

    /// Numbered row by row.
    pub fn grid(rows: usize, columns: usize) -> Result<Graph, Fault> {
        let order = rows.saturating_mul(columns);
        let across = (0..order).filter(|v| v % columns > 0).map(|v| (v - 1, v));
        Graph::new(order, across.chain((columns..order).map(|v| (v - columns, v))))
    }

    pub fn no_such_vertex(&self, vertex: impl std::fmt::Display) -> Fault {
        match self.order() {
            0 => format!("there is no vertex {vertex}: the graph has none"),
            order => format!("there is no vertex {vertex}: the graph has 0 to {}", order - 1),
        }
        .into()
    }

    /// The number of vertices.
    #[inline]
    pub fn order(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn vertices(&self) -> Vertices {
        below(self.order())
    }

    #[inline]
    pub fn neighbours(&self, vertex: usize) -> Vertices {
        self.rows[vertex]
    }

    /// In ascending order, each with its lesser end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.order()).flat_map(|u| members(self.rows[u] & !below(u)).map(move |v| (u, v)))
    }

    #[inline]
    pub fn label(&self, vertex: usize) -> u8 {
        self.labels.get(vertex).copied().unwrap_or(BLANK)
    }

    /// Empty if all are blank.
    #[inline]
    pub fn labels(&self) -> &[u8] {
        &self.labels
    }

    pub fn relabelled(&self, set: Vertices, letter: u8) -> Graph {
        let label = |v: usize| if set >> v & 1 == 1 { letter } else { self.label(v) };
        Graph::labelled(self.rows.clone(), (0..self.order()).map(label))
    }

    fn labelled(rows: Vec<Vertices>, labels: impl Iterator<Item = u8> + Clone) -> Graph {
        let is_blank = labels.clone().all(|label| label == BLANK);
        Graph { rows, labels: if is_blank { Vec::new() } else { labels.collect() } }
    }

    /// With all its vertices in this order.
    fn renumbered(&self, order: &[usize]) -> Graph {
        let mut bits = [0; limits::VERTICES];
        order.iter().enumerate().for_each(|(place, &v)| bits[v] = 1 << place);
        let row = |&v: &usize| members(self.rows[v]).map(|u| bits[u]).sum::<Vertices>();
        Graph::labelled(order.iter().map(row).collect(), order.iter().map(|&v| self.label(v)))
    }

    /// What is left if only these vertices are kept, and numbered in order.
    pub fn induced(&self, set: Vertices) -> Graph {
        let kept = set & self.vertices();
        let mut rows: Vec<_> = members(kept).map(|v| self.rows[v] & kept).collect();
        // Each gap between kept vertices is closed in all the rows at once.
        let mut left = kept;
        while left & left.wrapping_add(1) != 0 {
            let before = below(left.trailing_ones() as usize);
            let gap = (left & !before).trailing_zeros() - left.trailing_ones();
            let closed = |row: Vertices| row & before | (row & !before) >> gap;
            rows.iter_mut().for_each(|row| *row = closed(*row));
            left = closed(left);
        }
        let labelled = if self.labels.is_empty() { 0 } else { kept };
        Graph::labelled(rows, members(labelled).map(|v| self.labels[v]))
    }

    /// The connected parts of the subgraph on these vertices, by their least vertices.
    #[inline]
    pub fn parts(&self, within: Vertices) -> impl Iterator<Item = Vertices> {
        let mut unseen = within & self.vertices();
        iter::from_fn(move || {
            let before = unseen;
            let mut frontier = unseen & unseen.wrapping_neg();
            unseen ^= frontier;
            while frontier != 0 {
                let found = self.rows[frontier.trailing_zeros() as usize] & unseen;
                unseen ^= found;
                frontier = frontier & (frontier - 1) | found;
            }
            (before != 0).then_some(before ^ unseen)
        })
    }

    /// Appends a key that tells it from every other graph, and shows where it ends.
    pub fn pack(&self, key: &mut Vec<u8>) {
        key.push((self.order() as u8) << 1 | u8::from(!self.labels.is_empty()));
        for (v, row) in self.rows.iter().enumerate() {
            // A copy of a fixed length is the quickest.
            key.extend_from_slice(&(row & below(v)).to_le_bytes());
            key.truncate(key.len() - size_of::<Vertices>() + v.div_ceil(8));
        }
        key.extend_from_slice(&self.labels);
    }

    /// Takes what `pack` wrote off the front of a key.
    pub fn unpack(key: &mut &[u8]) -> Graph {
        let mut take = |count: usize| key.split_off(..count).expect("a whole key");
        let head = usize::from(take(1)[0]);
        let mut graph = Graph::default();
        for v in 0..head >> 1 {
            let bytes = take(v.div_ceil(8)).iter().rev();
            graph.push(bytes.fold(0, |row, &byte| row << 8 | Vertices::from(byte)));
        }
        graph.labels = take((head & 1) * graph.order()).to_vec();
        graph
    }

    /// Adds a vertex to a graph without labels.
    fn push(&mut self, neighbours: Vertices) {
        let new = 1 << self.order();
        members(neighbours).for_each(|v| self.rows[v] |= new);
        self.rows.push(neighbours);
    }

    /// For each vertex its edges to earlier ones, the first of them in the highest bit.
    fn columns(&self) -> impl Iterator<Item = u64> {
        self.rows.iter().enumerate().map(|(v, row)| (row & below(v)).reverse_bits())
    }
}

/// By the number of vertices, and then as their spellings are ordered.
impl Ord for Graph {
    fn cmp(&self, other: &Graph) -> Ordering {
        (self.order().cmp(&other.order()))
            .then_with(|| self.columns().cmp(other.columns()))
            .then_with(|| self.labels.cmp(&other.labels))
    }
}

impl PartialOrd for Graph {
    fn partial_cmp(&self, other: &Graph) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
