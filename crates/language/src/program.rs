//! Checked expressions, with every name resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gainsay_math::exact::Number;
use itertools::{Itertools, chain};

use super::fast::Fast;
use super::functions::{Code, Function, Generator};
use super::operators::{Arithmetic, Comparison};
use super::recurrence::Recurrence;
use super::stream::Supply;
use super::{Fault, Span, TypeName};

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
    /// The arguments of words that are numbers.
    pub(super) numbers: BTreeSet<Span>,
    pub(super) types: BTreeMap<Span, TypeName>,
}

impl Program {
    pub(super) fn text(&self, span: Span) -> &str {
        &self.sources[span.source as usize][span.start as usize..span.end as usize]
    }

    /// An expression's text on one line.
    pub fn quote(&self, span: Span) -> String {
        let line = self.text(span).lines().map(str::trim).join(" ");
        match line.char_indices().nth(160) {
            Some((cut, _)) => format!("{}...", &line[..cut]),
            None => line,
        }
    }

    /// For a node that `Compiler::expression` gave.
    pub fn type_of(&self, node: &Node) -> TypeName {
        self.types[&node.span]
    }

    pub fn describe(&self, fault: &Fault) -> String {
        match fault.span {
            Some(span) => format!("`{}`: {}", self.quote(span), fault.message),
            None => fault.message.clone(),
        }
    }
}

/// Its parts are shared, so a copy is cheap and a fast form can hold the parts that it needs.
#[derive(Clone)]
pub struct Node {
    pub(super) kind: Kind,
    /// A quicker way to the value that `kind` defines. Only `lower` sets it.
    pub(super) fast: Option<Fast>,
    /// Whether it is best worked out from stand-ins for its parts. Only `lower` sets it.
    pub(super) takes_stand_ins: bool,
    pub(super) supply: Supply,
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
        takes_subject: bool,
    },
    /// Computed when first needed, once for each object or, if `lasting`, once for good.
    Cached {
        cache: usize,
        lasting: bool,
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
    Function(&'static Function, Arc<[Node]>),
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
    /// Its own parts, without the shared body of a cache or a define.
    pub fn parts_mut(&mut self) -> Vec<&mut Node> {
        fn run<'a, O: Clone>(
            first: &'a mut Arc<Node>,
            rest: &'a mut Arc<[(O, Node)]>,
        ) -> Vec<&'a mut Node> {
            let rest = Arc::make_mut(rest).iter_mut().map(|(_, operand)| operand);
            chain([Arc::make_mut(first)], rest).collect()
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
            | Kind::Connective(_, parts) => Arc::make_mut(parts).iter_mut().collect(),
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => {
                let Loop { clauses, body } = Arc::make_mut(each);
                let heads = clauses
                    .iter_mut()
                    .flat_map(|clause| chain([&mut clause.source], &mut clause.filters));
                heads.chain([body]).collect()
            }
            Kind::Not(operand) => vec![Arc::make_mut(operand)],
            Kind::Implies(parts) | Kind::Index(parts) => Arc::make_mut(parts).iter_mut().collect(),
            Kind::If(parts) => Arc::make_mut(parts).iter_mut().collect(),
            Kind::Arithmetic(first, rest) => run(first, rest),
            Kind::Comparison(first, rest) => run(first, rest),
            Kind::Slice(collection, bounds) => {
                let bounds = Arc::make_mut(bounds).iter_mut().flatten();
                chain([Arc::make_mut(collection)], bounds).collect()
            }
        }
    }
}

impl Node {
    pub(super) fn new(kind: Kind, span: Span) -> Node {
        Node { supply: Supply::of(&kind), kind, fast: None, takes_stand_ins: false, span }
    }

    /// The expression itself, without the cache that may have been put round it.
    #[inline]
    pub(super) fn uncached(&self) -> &Node {
        match &self.kind {
            Kind::Cached { body, .. } if body.span == self.span => body,
            _ => self,
        }
    }

    /// The operands of an `and`, or else the expression itself.
    pub fn conjuncts(&self) -> Vec<&Node> {
        match &self.uncached().kind {
            Kind::Connective(true, operands) => operands.iter().flat_map(Node::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

#[derive(Clone)]
pub(super) struct Loop {
    pub clauses: Vec<Clause>,
    pub body: Node,
}

#[derive(Clone)]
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
            Kind::Function(Function { code: Code::Generator(generator), .. }, arguments) => {
                Some((*generator, arguments))
            }
            _ => None,
        }
    }
}

#[derive(Clone)]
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
