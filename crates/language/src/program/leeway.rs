//! How far two solvers that are both right may differ on an expression.

use rustc_hash::FxHashSet;

use super::{Kind, Node, Program};
use crate::functions::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    None,
    /// It reads a real from a solver. Enclosures overlap, and either side may be `unknown`.
    Enclosures,
    /// It also reads the ends of enclosures, which each solver has of its own.
    Ends,
}

impl Program {
    pub fn leeway<'n>(&'n self, nodes: impl IntoIterator<Item = &'n Node>) -> Leeway {
        let (mut open, mut met) = (Vec::from_iter(nodes), FxHashSet::default());
        let (mut reads_real, mut reads_end) = (false, false);
        while let Some(node) = open.pop() {
            if !met.insert(node.id) {
                continue;
            }
            open.extend(node.kind.parts().into_iter().chain(node.kind.body()));
            match &node.kind {
                Kind::Recurrence { index, .. } => open.push(&self.recurrences[*index].body),
                Kind::Word { .. } => reads_real |= node.type_.has_real(),
                Kind::Function(Function::Lower | Function::Upper, _) => reads_end = true,
                _ => {}
            }
        }
        match (reads_real, reads_end) {
            (false, _) => Leeway::None,
            (true, false) => Leeway::Enclosures,
            (true, true) => Leeway::Ends,
        }
    }
}
