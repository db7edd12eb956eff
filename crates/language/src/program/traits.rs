//! What is known of a node before it runs, worked out from its parts. The checker caches by it,
//! and the back ends choose their forms by it.

use gainsay_math::order::Order;
use itertools::Itertools;
use smallvec::SmallVec;

use super::{Kind, Node};
use crate::Reads;
use crate::functions::Function;
use crate::operators::Arithmetic;

#[derive(Clone)]
pub struct Traits {
    /// Its value may differ from one object to the next.
    pub reads_object: bool,
    /// It reads the object or calls any word, other than within a constant.
    pub reads_world: bool,
    /// The slots that it reads and does not bind.
    pub variables: SmallVec<[usize; 2]>,
    /// It has a loop or a proof, or computes with what it reads of the object.
    pub is_open_ended: bool,
    /// It has a power, a division, a series or a loop that is not cached.
    pub is_costly: bool,
    pub supply: Supply,
    pub digits: Digits,
    /// How deep comparisons of long words are nested in it.
    pub long_comparisons: usize,
    /// How deep its evaluation nests, through defines too.
    pub depth: usize,
}

/// How the items of an expression can be had.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supply {
    /// Only from its value, which need not be a sequence.
    Whole,
    /// One by one, but a loop is quicker if it holds them.
    Stepwise,
    /// One by one, and there may be too many to hold.
    Lazy,
}

/// What may make a number long, as far as stand-ins for it can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Digits {
    Few,
    OfPower,
    /// A word that offers stand-ins.
    OfLongWord,
}

impl Traits {
    pub(super) fn of(kind: &Kind) -> Traits {
        let parts = kind.parts();
        let body = kind.body();
        let inner = || parts.iter().copied().chain(body).map(|part| &part.traits);
        let variables = parts.iter().flat_map(|part| &part.traits.variables);
        let mut own = Traits {
            reads_object: inner().any(|part| part.reads_object),
            reads_world: inner().any(|part| part.reads_world),
            variables: variables.copied().ordered().dedup().collect(),
            is_open_ended: inner().any(|part| part.is_open_ended || part.reads_object),
            is_costly: inner().any(|part| part.is_costly),
            supply: supply(kind, &parts),
            digits: digits(kind, &parts),
            long_comparisons: inner().map(|part| part.long_comparisons).max().unwrap_or(0),
            depth: parts.iter().map(|part| part.traits.depth + 1).max().unwrap_or(0),
        };
        if let Some(body) = body {
            // A define adds two levels, and a cache that is put round a part adds none.
            let levels = if matches!(kind, Kind::Cached { is_define: false, .. }) { 0 } else { 2 };
            own.depth = own.depth.max(body.traits.depth + levels);
        }
        match kind {
            Kind::Variable(slot) => own.variables.push(*slot),
            Kind::Subject | Kind::Given(_) => (own.reads_object, own.reads_world) = (true, true),
            Kind::Word { reads, .. } => {
                own.reads_object |= !matches!(reads, Reads::Settings | Reads::Arguments);
                own.reads_world = true;
                own.is_open_ended |= matches!(reads, Reads::Proof | Reads::Search | Reads::Solver);
            }
            Kind::Cached { lasting, .. } => (own.reads_world, own.is_costly) = (!lasting, false),
            Kind::Recurrence { reads_object, .. } => {
                own.reads_object |= reads_object;
                own.reads_world |= reads_object;
                (own.is_open_ended, own.is_costly) = (true, true);
                own.depth = own.depth.max(1);
            }
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => {
                let bound = each.slots();
                own.variables.retain(|slot| !bound.contains(slot));
                (own.is_open_ended, own.is_costly) = (true, true);
                own.depth += each.clauses.len() + 1;
            }
            Kind::Arithmetic(_, rest) => {
                own.is_costly |= has(rest, Arithmetic::Power) || has(rest, Arithmetic::Over);
            }
            Kind::Function(Function::Sqrt | Function::Log | Function::Exp, _) => {
                own.is_costly = true;
            }
            Kind::Comparison(..) => {
                own.long_comparisons += usize::from(most_digits(&parts) == Digits::OfLongWord);
            }
            _ => {}
        }
        own
    }
}

fn has(steps: &[(Arithmetic, Node)], wanted: Arithmetic) -> bool {
    steps.iter().any(|(operator, _)| *operator == wanted)
}

fn supply(kind: &Kind, parts: &[&Node]) -> Supply {
    let most = |parts: &[&Node]| {
        parts.iter().map(|part| part.traits.supply).fold(Supply::Whole, Supply::max)
    };
    match kind {
        // A range is within the limit on items even in a loop.
        Kind::Function(Function::Range, _) => Supply::Stepwise,
        Kind::Function(function, _) if function.generator().is_some() => Supply::Lazy,
        Kind::Comprehension(each) => {
            let sources = each.clauses.iter().map(|clause| clause.source.traits.supply);
            sources.fold(Supply::Stepwise, Supply::max)
        }
        Kind::Arithmetic(_, rest) if rest.iter().all(|step| step.0 == Arithmetic::Plus) => {
            most(parts)
        }
        Kind::If(_) => most(&parts[1..]),
        _ => kind.body().map_or(Supply::Whole, |body| body.traits.supply),
    }
}

fn digits(kind: &Kind, parts: &[&Node]) -> Digits {
    use Arithmetic::{Minus, Over, Plus, Power, Times};
    use Function::{Abs, Max, Mean, Min, Sum};
    match (kind, parts) {
        (Kind::Word { offers, .. }, _) if offers.stand_ins => Digits::OfLongWord,
        _ if let Some(body) = kind.body() => body.traits.digits,
        (Kind::If(_), [_, branches @ ..]) => most_digits(branches),
        (Kind::Arithmetic(_, rest), _)
            if rest.iter().all(|step| matches!(step.0, Plus | Minus | Times | Over | Power)) =>
        {
            most_digits(parts).max(if has(rest, Power) { Digits::OfPower } else { Digits::Few })
        }
        (Kind::Function(Abs, _), _) | (Kind::Function(Sum | Mean | Min | Max, _), [_, _, ..]) => {
            most_digits(parts)
        }
        (Kind::Function(Sum | Mean | Min | Max, _), [items])
            if let Kind::Comprehension(each) = &items.uncached().kind
                && each.body.traits.digits == Digits::OfLongWord =>
        {
            Digits::OfLongWord
        }
        _ => Digits::Few,
    }
}

fn most_digits(parts: &[&Node]) -> Digits {
    parts.iter().map(|part| part.traits.digits).fold(Digits::Few, Digits::max)
}
