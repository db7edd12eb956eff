//! First-order formulas over the natural numbers. The automata, the text for MONA and the direct
//! evaluation all start from here, so the constructors do no more than fold constants.

use std::ops::Not;
use std::sync::Arc;

/// A natural number. A quantifier hides any outer variable of the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

/// How numbers are written, which the atoms of a formula settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Two,
    Fibonacci,
}

/// Why a formula has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecided {
    #[error(
        "bit operators need base 2 and golden_floor the Fibonacci base, and no method reads both"
    )]
    TwoBases,
    #[error("{0}")]
    TooLarge(&'static str),
    #[error("it was stopped")]
    Stopped,
}

/// A sum of multiples, with each variable once, in order, and no factor 0.
pub type Terms = Vec<(i128, Var)>;

#[derive(Debug)]
pub enum Node {
    Equal(Terms, i128),
    AtMost(Terms, i128),
    /// The third is the operator's result on the first two.
    Bits(BitOp, [Var; 3]),
    /// The second is the floor of the first times the golden ratio.
    Golden([Var; 2]),
    Not(Formula),
    /// True if there are no parts.
    All(Vec<Formula>),
    /// False if there are no parts.
    Any(Vec<Formula>),
    Exists(Vec<Var>, Formula),
    /// The formula, with its free variables in order given the values of these.
    Apply(Formula, Vec<Var>),
}

/// Cheap to clone. A clone is the same formula, and is compiled once however often it is used.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    node: Node,
    free: Vec<Var>,
    has_bits: bool,
    has_golden: bool,
}

impl Formula {
    fn new(node: Node) -> Formula {
        let parts = match &node {
            Node::Not(part) | Node::Exists(_, part) | Node::Apply(part, _) => {
                std::slice::from_ref(part)
            }
            Node::All(parts) | Node::Any(parts) => parts,
            _ => &[],
        };
        let in_parts = parts.iter().flat_map(Formula::free).copied();
        let free: Vec<Var> = match &node {
            Node::Equal(terms, _) | Node::AtMost(terms, _) => terms.iter().map(|t| t.1).collect(),
            Node::Bits(_, vars) => (*vars).into(),
            Node::Golden(vars) => (*vars).into(),
            Node::Apply(_, vars) => vars.clone(),
            Node::Exists(bound, _) => in_parts.filter(|var| !bound.contains(var)).collect(),
            Node::Not(_) | Node::All(_) | Node::Any(_) => in_parts.collect(),
        };
        let has_bits = matches!(node, Node::Bits(..)) || parts.iter().any(|p| p.0.has_bits);
        let has_golden = matches!(node, Node::Golden(_)) || parts.iter().any(|p| p.0.has_golden);
        Formula(Arc::new(Shared { node, free: in_order(free), has_bits, has_golden }))
    }

    pub fn constant(truth: bool) -> Formula {
        Formula::new(if truth { Node::All(Vec::new()) } else { Node::Any(Vec::new()) })
    }

    /// The sum of the multiples is `constant`.
    pub fn equal(terms: impl IntoIterator<Item = (i64, Var)>, constant: i64) -> Formula {
        match gather(Vec::from_iter(terms)) {
            terms if terms.is_empty() => Formula::constant(0 == constant),
            terms => Formula::new(Node::Equal(terms, constant.into())),
        }
    }

    /// The sum of the multiples is at most `constant`.
    pub fn at_most(terms: impl IntoIterator<Item = (i64, Var)>, constant: i64) -> Formula {
        match gather(Vec::from_iter(terms)) {
            terms if terms.is_empty() => Formula::constant(0 <= constant),
            terms => Formula::new(Node::AtMost(terms, constant.into())),
        }
    }

    pub fn bits(op: BitOp, x: Var, y: Var, result: Var) -> Formula {
        Formula::new(Node::Bits(op, [x, y, result]))
    }

    pub fn golden_floor(x: Var, result: Var) -> Formula {
        Formula::new(Node::Golden([x, result]))
    }

    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(Vec::from_iter(parts), true, Node::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(Vec::from_iter(parts), false, Node::Any)
    }

    fn join(mut parts: Vec<Formula>, neutral: bool, node: fn(Vec<Formula>) -> Node) -> Formula {
        parts.retain(|part| part.truth() != Some(neutral));
        match parts.iter().position(|part| part.truth().is_some() || parts.len() == 1) {
            Some(decisive) => parts.swap_remove(decisive),
            None => Formula::new(node(parts)),
        }
    }

    pub fn and(self, other: Formula) -> Formula {
        Formula::all([self, other])
    }

    pub fn or(self, other: Formula) -> Formula {
        Formula::any([self, other])
    }

    pub fn implies(self, other: Formula) -> Formula {
        (!self).or(other)
    }

    pub fn iff(self, other: Formula) -> Formula {
        self.clone().implies(other.clone()).and(other.implies(self))
    }

    pub fn exists(vars: impl IntoIterator<Item = Var>, body: Formula) -> Formula {
        let vars = in_order(vars.into_iter().filter(|var| body.free().contains(var)).collect());
        if vars.is_empty() { body } else { Formula::new(Node::Exists(vars, body)) }
    }

    pub fn forall(vars: impl IntoIterator<Item = Var>, body: Formula) -> Formula {
        !Formula::exists(vars, !body)
    }

    /// The formula as a predicate: each of `parameters` takes the value of its argument, all at
    /// once, and other free variables stay. An argument may repeat, and none is ever captured.
    pub fn apply(&self, parameters: &[Var], arguments: &[Var]) -> Formula {
        assert_eq!(parameters.len(), arguments.len(), "one argument for each parameter");
        let argument =
            |var: &Var| parameters.iter().position(|p| p == var).map_or(*var, |i| arguments[i]);
        match self.free().iter().map(argument).collect::<Vec<_>>() {
            same if same == self.free() => self.clone(),
            arguments => Formula::new(Node::Apply(self.clone(), arguments)),
        }
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// In order.
    pub fn free(&self) -> &[Var] {
        &self.0.free
    }

    /// Its value, if it is a plain constant.
    pub fn truth(&self) -> Option<bool> {
        match self.node() {
            Node::All(parts) if parts.is_empty() => Some(true),
            Node::Any(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    pub fn base(&self) -> Result<Base, Undecided> {
        match (self.0.has_bits, self.0.has_golden) {
            (true, true) => Err(Undecided::TwoBases),
            (false, true) => Ok(Base::Fibonacci),
            (_, false) => Ok(Base::Two),
        }
    }

    /// The same for clones, and different for all other formulas that exist at the time.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match (self.truth(), self.node()) {
            (Some(truth), _) => Formula::constant(!truth),
            (_, Node::Not(inner)) => inner.clone(),
            _ => Formula::new(Node::Not(self)),
        }
    }
}

/// Each of them once.
pub(super) fn in_order(mut vars: Vec<Var>) -> Vec<Var> {
    crate::order::sort_by(&mut vars, Ord::cmp);
    vars.dedup();
    vars
}

fn gather(terms: Vec<(i64, Var)>) -> Terms {
    let factor =
        |var| terms.iter().filter(|term| term.1 == var).map(|term| i128::from(term.0)).sum();
    let vars = in_order(terms.iter().map(|term| term.1).collect()).into_iter();
    vars.map(|var| (factor(var), var)).filter(|term: &(i128, Var)| term.0 != 0).collect()
}
