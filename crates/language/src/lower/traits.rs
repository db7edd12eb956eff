//! What lowering needs to know of an expression, worked out from its parts.

use std::collections::BTreeSet;

use crate::Offers;
use crate::operators::Arithmetic;
use crate::program::{Kind, Node};

#[derive(Clone, Default)]
pub struct Traits {
    /// Any word counts, unless it is within a constant.
    pub reads_object: bool,
    /// The slots that it reads and does not bind.
    pub variables: BTreeSet<usize>,
    /// It has a power, a division or a loop.
    pub is_costly: bool,
    /// Stand-ins reach a word in it that offers them.
    pub has_long_word: bool,
    pub takes_stand_ins: bool,
    /// How deep comparisons of fractions are nested in it.
    pub nested_attempts: usize,
    /// It is a comprehension with a long word in its body.
    lists_long_words: bool,
    /// Stand-ins reach a power in it, which they find without its digits.
    has_power: bool,
}

impl Traits {
    /// `parts` are in the order of `Kind::parts_mut`, and `body` is that of a cache or a define.
    pub fn new(kind: &Kind, parts: &[Traits], body: Option<Traits>, offers: Offers) -> Traits {
        let any = |has: fn(&Traits) -> bool| parts.iter().chain(&body).any(has);
        let depths = parts.iter().chain(&body).map(|part| part.nested_attempts);
        let mut own = Traits {
            reads_object: any(|part| part.reads_object),
            variables: parts.iter().flat_map(|part| &part.variables).copied().collect(),
            is_costly: any(|part| part.is_costly),
            nested_attempts: depths.max().unwrap_or(0),
            ..Traits::default()
        };
        let mut reached: &[Traits] = &[];
        match kind {
            Kind::Variable(slot) => own.variables = [*slot].into(),
            Kind::Subject | Kind::Given(_) | Kind::Word { .. } => own.reads_object = true,
            Kind::Cached { lasting, .. } => {
                own.reads_object = !lasting;
                own.is_costly = false;
                own.lists_long_words = any(|body| body.lists_long_words);
                reached = body.as_slice();
            }
            Kind::Recurrence { reads_object, .. } => {
                own.reads_object |= reads_object;
                own.is_costly = true;
            }
            Kind::Call { .. } => reached = body.as_slice(),
            Kind::If(_) => reached = &parts[1..],
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => {
                for slot in each.clauses.iter().flat_map(|clause| clause.target.slots()) {
                    own.variables.remove(&slot);
                }
                own.is_costly = true;
                own.lists_long_words = parts.last().is_some_and(|body| body.has_long_word);
            }
            Kind::Arithmetic(_, rest) => {
                let has = |wanted| rest.iter().any(|(operator, _)| *operator == wanted);
                own.is_costly |= has(Arithmetic::Power) || has(Arithmetic::Over);
                if !has(Arithmetic::FloorOver) && !has(Arithmetic::Modulo) {
                    own.has_power = has(Arithmetic::Power);
                    reached = parts;
                }
            }
            Kind::Function(function, arguments) => match (function.name(), &arguments[..]) {
                ("abs", _) | ("sum" | "mean" | "min" | "max", [_, _, ..]) => reached = parts,
                ("sum" | "mean" | "min" | "max", [items]) if is_comprehension(items) => {
                    own.has_long_word = parts[0].lists_long_words;
                }
                _ => {}
            },
            _ => {}
        }
        own.has_long_word |= offers.stand_ins || reached.iter().any(|part| part.has_long_word);
        own.has_power |= reached.iter().any(|part| part.has_power);
        own.takes_stand_ins = own.has_long_word || own.has_power;
        own
    }
}

fn is_comprehension(node: &Node) -> bool {
    matches!(node.uncached().kind, Kind::Comprehension(_))
}
