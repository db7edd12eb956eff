//! The typed program: checked expressions, with every name resolved. Back ends read it, and keep
//! what they make of a node in tables of their own, by `Node::id`.

mod leeway;
mod traits;

use std::ops::Range;
use std::sync::Arc;

use gainsay_math::exact::Number;
use itertools::{Itertools, chain};

pub use self::leeway::Leeway;
pub(super) use self::traits::{Digits, Supply, Traits};
use super::functions::{Function, Generator};
use super::operators::{Arithmetic, Comparison};
use super::{Fault, Offers, Reads, Span, Type, TypeName};

/// What the expressions of one conjecture share.
#[derive(Default)]
pub struct Program {
    /// The text of each expression, by `Span::source`.
    pub sources: Vec<String>,
    /// The names of loop variables and parameters, by slot. Each has one slot for good, which a
    /// recurrence saves and restores.
    pub variables: Vec<String>,
    pub caches: usize,
    pub(super) recurrences: Vec<Arc<Recurrence>>,
    /// The places in the vocabulary of the words that some expression reaches, with where.
    pub words: Vec<(usize, Span)>,
    /// Parts without loops or variables. One that is past a limit can be refused before the sweep.
    pub constants: Vec<Arc<Node>>,
    /// Every node, by its id.
    pub(super) nodes: Vec<Node>,
}

/// An entry of `[recurrence]`, checked for one list of argument types.
pub(super) struct Recurrence {
    pub name: String,
    pub body: Arc<Node>,
    /// Its parameters and then its loop variables.
    pub slots: Range<usize>,
    pub depth: usize,
}

impl Program {
    pub(super) fn add(&mut self, kind: Kind, type_: Type, span: Span) -> Node {
        let node = Node { id: self.nodes.len(), traits: Traits::of(&kind), kind, type_, span };
        self.nodes.push(node.clone());
        node
    }

    pub(super) fn text(&self, span: Span) -> &str {
        &self.sources[span.source as usize][span.range()]
    }

    /// An expression's text on one line.
    pub fn quote(&self, span: Span) -> String {
        let line = self.text(span).lines().map(str::trim).join(" ");
        match line.char_indices().nth(160) {
            Some((cut, _)) => format!("{}...", &line[..cut]),
            None => line,
        }
    }

    pub fn describe(&self, fault: &Fault) -> String {
        match fault.span {
            Some(span) => format!("`{}`: {}", self.quote(span), fault.message),
            None => fault.message.clone(),
        }
    }
}

/// Its parts are shared, so a copy is cheap.
#[derive(Clone)]
pub struct Node {
    pub(super) id: usize,
    pub(super) kind: Kind,
    pub type_: Type,
    pub(super) traits: Traits,
    pub span: Span,
}

#[derive(Clone)]
#[repr(u8)]
pub(super) enum Kind {
    Truth(bool),
    Number(Number),
    Text(Arc<String>),
    Variable(usize),
    Subject,
    Given(usize),
    Word {
        index: usize,
        arguments: Arc<[Node]>,
        reads: Reads,
        offers: Offers,
    },
    /// Computed when first needed, once for each object or, if `lasting`, once for good.
    Cached {
        cache: usize,
        lasting: bool,
        /// Else it is a part that the checker chose to cache.
        is_define: bool,
        body: Arc<Node>,
    },
    /// A define with parameters, which are the slots from `first_slot` on.
    Call {
        first_slot: usize,
        body: Arc<Node>,
        arguments: Arc<[Node]>,
    },
    /// A call of the entry at this place in `Program::recurrences`.
    Recurrence {
        index: usize,
        arguments: Arc<[Node]>,
        reads_object: bool,
    },
    Function(Function, Arc<[Node]>),
    List(Arc<[Node]>),
    Comprehension(Arc<Loop>),
    /// `all` if the flag is set, else `any`.
    Quantifier(bool, Arc<Loop>),
    Not(Arc<Node>),
    /// `and` if the flag is set, else `or`.
    Connective(bool, Arc<[Node]>),
    Implies(Arc<[Node; 2]>),
    Arithmetic(Arc<Node>, Arc<[(Arithmetic, Node)]>),
    Comparison(Arc<Node>, Arc<[(Comparison, Node)]>),
    If(Arc<[Node; 3]>),
    Index(Arc<[Node; 2]>),
    Slice(Arc<Node>, Arc<[Option<Node>; 3]>),
}

impl Kind {
    /// That of a cache or a define.
    pub fn body(&self) -> Option<&Node> {
        let (Kind::Cached { body, .. } | Kind::Call { body, .. }) = self else { return None };
        Some(body)
    }

    /// Its own parts in order, without the shared body of a cache or a define.
    pub fn parts(&self) -> Vec<&Node> {
        fn run<'a, O>(first: &'a Node, rest: &'a [(O, Node)]) -> Vec<&'a Node> {
            chain([first], rest.iter().map(|(_, operand)| operand)).collect()
        }
        match self {
            Kind::Truth(_)
            | Kind::Number(_)
            | Kind::Text(_)
            | Kind::Variable(_)
            | Kind::Subject
            | Kind::Given(_)
            | Kind::Cached { .. } => Vec::new(),
            Kind::Word { arguments: parts, .. }
            | Kind::Call { arguments: parts, .. }
            | Kind::Recurrence { arguments: parts, .. }
            | Kind::Function(_, parts)
            | Kind::List(parts)
            | Kind::Connective(_, parts) => parts.iter().collect(),
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => {
                let heads =
                    each.clauses.iter().flat_map(|each| chain([&each.source], &each.filters));
                heads.chain([&each.body]).collect()
            }
            Kind::Not(operand) => vec![operand],
            Kind::Implies(parts) | Kind::Index(parts) => parts.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
            Kind::Arithmetic(first, rest) => run(first, rest),
            Kind::Comparison(first, rest) => run(first, rest),
            Kind::Slice(collection, bounds) => {
                chain([&**collection], bounds.iter().flatten()).collect()
            }
        }
    }
}

impl Node {
    pub fn type_name(&self) -> TypeName {
        (&self.type_).into()
    }

    #[inline]
    pub(super) fn is_lazy(&self) -> bool {
        self.traits.supply == Supply::Lazy
    }

    /// The expression itself, without the cache that may have been put round it.
    #[inline]
    pub(super) fn uncached(&self) -> &Node {
        match &self.kind {
            Kind::Cached { body, is_define: false, .. } => body,
            _ => self,
        }
    }

    /// The parts of a comparison that is no chain.
    #[inline(always)]
    pub(super) fn one_comparison(&self) -> Option<(&Node, Comparison, &Node)> {
        let Kind::Comparison(left, links) = &self.kind else { return None };
        let [(operator, right)] = &links[..] else { return None };
        Some((left, *operator, right))
    }

    /// The operands of an `and`, or else the expression itself.
    pub fn conjuncts(&self) -> Vec<&Node> {
        match &self.uncached().kind {
            Kind::Connective(true, operands) => operands.iter().flat_map(Node::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

pub(super) struct Loop {
    pub clauses: Vec<Clause>,
    pub body: Node,
}

impl Loop {
    /// The slots of its variables.
    pub fn slots(&self) -> Vec<usize> {
        self.clauses.iter().flat_map(|clause| clause.target.slots()).collect()
    }
}

pub(super) struct Clause {
    pub target: Target,
    pub source: Node,
    pub filters: Vec<Node>,
}

impl Clause {
    /// The generator that is its source, with the arguments, if it has one.
    #[inline]
    pub fn generator(&self) -> Option<(Generator, &[Node])> {
        match &self.source.uncached().kind {
            Kind::Function(function, arguments) => Some((function.generator()?, arguments)),
            _ => None,
        }
    }
}

pub(super) enum Target {
    Variable(usize),
    Unpack(Vec<Target>, Span),
}

impl Target {
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Target::Variable(slot) => vec![*slot],
            Target::Unpack(parts, _) => parts.iter().flat_map(Target::slots).collect(),
        }
    }
}
