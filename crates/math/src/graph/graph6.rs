//! The spelling of a graph: McKay's graph6, then `:` and the labels if any is set.
//!
//! Each letter from `?` to `~` holds six bits. First comes the number of vertices, in one letter up
//! to 62 and else in three after a `~`. Then comes a bit for each of the pairs (0, 1), (0, 2),
//! (1, 2), (0, 3), ..., and zeros to fill the last letter.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::{Graph, letter, too_many_vertices};
use crate::fault::Fault;
use crate::limits;

const ZERO: u8 = b'?';
const LONG: usize = 63;

fn pairs(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(|v| (0..v).map(move |u| (u, v)))
}

fn refusal(cause: impl fmt::Display) -> Fault {
    format!("it is not graph6: {cause}").into()
}

impl Graph {
    /// What a file of graphs may start with.
    pub const HEADER: &str = ">>graph6<<";

    /// It may start with the header.
    pub fn read(text: &str) -> Result<Graph, Fault> {
        let text = text.trim();
        let text = text.strip_prefix(Graph::HEADER).unwrap_or(text);
        if text.starts_with([':', ';']) || text.starts_with(">>sparse6<<") {
            return Err("it is sparse6, not graph6; nauty's `copyg -g` converts it".into());
        }
        if text.starts_with('&') || text.starts_with(">>digraph6<<") {
            return Err("it is digraph6, not graph6, and a graph here has no directions".into());
        }
        let Some((shape, labels)) = text.split_once(':') else { return unlabelled(text) };
        let rows = unlabelled(shape)?.rows;
        let labels: Vec<u8> = labels.split_inclusive(|_| true).map(letter).try_collect()?;
        if labels.len() != rows.len() {
            let (order, found) = (rows.len(), labels.len());
            return Err(format!("it needs a label for each vertex, so {order}, not {found}").into());
        }
        Ok(Graph::labelled(rows, labels.into_iter()))
    }
}

fn unlabelled(text: &str) -> Result<Graph, Fault> {
    if let Some(stray) = text.chars().find(|letter| !('?'..='~').contains(letter)) {
        return Err(refusal(format!("{stray:?} is not one of the letters from ? to ~")));
    }
    let digits = text.bytes().map(|letter| usize::from(letter - ZERO)).collect_vec();
    let (order, bits) = match digits[..] {
        [] => return Err(refusal("it is empty; the graph without vertices is ?")),
        [LONG, a, b, c, ref bits @ ..] => (a << 12 | b << 6 | c, bits),
        [LONG, ..] => return Err(refusal("it ends within the number of vertices")),
        [order, ref bits @ ..] => (order, bits),
    };
    if order > limits::VERTICES {
        return Err(too_many_vertices());
    }
    let count = order * order.saturating_sub(1) / 2;
    if bits.len() != count.div_ceil(6) {
        let (wanted, found) = (digits.len() - bits.len() + count.div_ceil(6), digits.len());
        return Err(refusal(format!(
            "its start means {order} vertices, so its length must be {wanted}, not {found}"
        )));
    }
    let is_set = |place: usize| bits[place / 6] >> (5 - place % 6) & 1 == 1;
    if (count..6 * bits.len()).any(is_set) {
        return Err(refusal("its last letter has bits beyond the last pair of vertices"));
    }
    let edges = pairs(order).enumerate().filter(|&(place, _)| is_set(place));
    Graph::new(order, edges.map(|(_, edge)| edge))
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = match self.order() {
            order @ ..LONG => vec![order],
            order => vec![LONG, 0, order >> 6, order & 63],
        };
        for (place, (u, v)) in pairs(self.order()).enumerate() {
            if place % 6 == 0 {
                digits.push(0);
            }
            let last = digits.len() - 1;
            digits[last] |= ((self.rows[u] >> v & 1) as usize) << (5 - place % 6);
        }
        let letters = digits.into_iter().map(|digit| digit as u8 + ZERO);
        let colon = (!self.labels.is_empty()).then_some(b':');
        let mut all = letters.chain(colon).chain(self.labels.iter().copied());
        all.try_for_each(|letter| f.write_char(letter.into()))
    }
}
