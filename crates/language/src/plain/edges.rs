//! How near a comparison of numbers is to coming out otherwise. It only steers a search, so it may
//! use floats.

use rustc_hash::FxHashSet;

use crate::program::{Clause, Kind, Node};
use crate::{Eval, Evaluator, Type};

/// The nodes that lead from an expression down to one of its comparisons of numbers.
pub struct Edge(Vec<Node>);

impl Node {
    pub fn edges(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        gather(self, &mut Vec::new(), &mut FxHashSet::default(), &mut edges);
        edges
    }
}

fn gather(node: &Node, path: &mut Vec<Node>, met: &mut FxHashSet<usize>, edges: &mut Vec<Edge>) {
    if !met.insert(node.id) {
        return;
    }
    path.push(node.clone());
    let inner = match &node.kind {
        Kind::Comprehension(each) | Kind::Quantifier(_, each) => vec![&each.body],
        kind => kind.body().map_or_else(|| kind.parts(), |body| vec![body]),
    };
    if matches!(node.kind, Kind::Comparison(..))
        && inner.iter().all(|side| matches!(side.type_, Type::Whole | Type::Number | Type::Real))
    {
        edges.push(Edge(path.clone()));
    }
    inner.into_iter().for_each(|part| gather(part, path, met, edges));
    path.pop();
}

impl Evaluator {
    /// The least relative gap between the two sides, over all turns of the loops around them.
    pub fn gap(&mut self, edge: &Edge) -> f64 {
        self.gap_along(&edge.0).unwrap_or(f64::INFINITY)
    }

    fn gap_along(&mut self, path: &[Node]) -> Eval<f64> {
        let (node, rest) = path.split_first().expect("a path ends at a comparison");
        match &node.kind {
            kind if rest.is_empty() => {
                let mut least = f64::INFINITY;
                let sides = Vec::from_iter(kind.parts().into_iter().cloned());
                for sides in self.known_all(&sides)?.windows(2) {
                    let (left, right) = (sides[0].real()?, sides[1].real()?);
                    let (left, right) = (left.lower(), right.lower());
                    let [gap, left, right] = [&left.minus(right)?, left, right]
                        .map(|number| number.ratio().to_f64_fast().abs());
                    // A tie gives no direction, and so counts as a gap of a half.
                    least = least.min(if gap > 0.0 { gap } else { 0.5 } / (1.0 + left + right));
                }
                Ok(least)
            }
            Kind::Call { first_slot, arguments, .. } => {
                self.pass(*first_slot, arguments)?;
                self.gap_along(rest)
            }
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => {
                self.least_gap(&each.clauses, rest)
            }
            _ => self.gap_along(rest),
        }
    }

    fn least_gap(&mut self, clauses: &[Clause], path: &[Node]) -> Eval<f64> {
        let Some((clause, inner)) = clauses.split_first() else { return self.gap_along(path) };
        let mut least = f64::INFINITY;
        self.each_passing(clause, &mut |this| {
            least = least.min(this.least_gap(inner, path).unwrap_or(least));
            Ok(false)
        })?;
        Ok(least)
    }
}
