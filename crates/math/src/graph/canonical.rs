//! One numbering for all the graphs of an isomorphism class. It may change with `canonaut`, a port of
//! nauty, so it serves as a key in memory and is never spelled or stored.

use std::cell::RefCell;

use canonaut::structs::{CanonautManager, DenseGraph};
use itertools::Itertools;

use super::{Graph, are_twins};
use crate::limits::VERTICES;
use crate::work;

impl Graph {
    /// The same for two graphs exactly if they are isomorphic, labels and all.
    pub fn canonical(&self) -> Graph {
        work::count(25 * self.order());
        self.renumbered(&self.order_by_colours().unwrap_or_else(|| self.order_by_search()))
    }

    pub fn is_isomorphic(&self, other: &Graph) -> bool {
        self.order() == other.order() && self.canonical() == other.canonical()
    }

    /// Sorts the vertices by a hash of their surroundings. Mostly that leaves only twins tied, whose
    /// order makes no difference, and it is quicker than the search. Whether it succeeds does not
    /// depend on the numbering, and a clash of hashes can only make it give up.
    fn order_by_colours(&self) -> Option<Vec<usize>> {
        let vertices = 0..self.order();
        let edges = self.edges().collect_vec();
        let mut colours = [0; VERTICES];
        vertices.clone().for_each(|v| colours[v] = mixed(self.label(v).into()));
        let (mut rounds, mut fewest_ties) = (5, usize::MAX);
        loop {
            for _ in 0..rounds {
                let mut sums = colours.map(|colour| colour.rotate_left(17));
                for &(u, v) in &edges {
                    sums[u] = sums[u].wrapping_add(colours[v]);
                    sums[v] = sums[v].wrapping_add(colours[u]);
                }
                vertices.clone().for_each(|v| colours[v] = mixed(sums[v]));
            }
            // A vertex under its colour, in one word.
            let mut keys = vertices.clone().map(|v| colours[v] << 8 | v as u64).collect_vec();
            keys.sort_unstable();
            let vertex = |key: u64| usize::from(key as u8);
            let tied = keys.windows(2).filter(|pair| pair[0] >> 8 == pair[1] >> 8);
            let mut ties = tied.map(|pair| (vertex(pair[0]), vertex(pair[1])));
            let count = ties.clone().count();
            if ties.all(|(u, v)| are_twins(&self.rows, u, v) && self.label(u) == self.label(v)) {
                return Some(keys.into_iter().map(vertex).collect());
            }
            if count >= fewest_ties {
                return None;
            }
            (rounds, fewest_ties) = (3, count);
        }
    }

    fn order_by_search(&self) -> Vec<usize> {
        thread_local! {
            static NAUTY: RefCell<CanonautManager> =
                CanonautManager::new(VERTICES).with_canonization().into();
        }
        let mut dense = DenseGraph::new(self.order());
        self.edges().for_each(|(u, v)| dense.add_edge(u, v));
        if !self.labels.is_empty() {
            dense.set_colors(self.labels.iter().map(|&label| label.into()).collect());
        }
        NAUTY.with_borrow_mut(|nauty| {
            nauty.canonize_graph(&dense);
            nauty.labeling()[..self.order()].iter().map(|&v| v as usize).collect()
        })
    }
}

fn mixed(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}
