//! Quicker ways to evaluate common shapes of expression. Each is a hook of the plain interpreter,
//! and leaves to it any node of another shape.
//!
//! Each gives the value or the fault that the plain interpreter gives. On a family it may answer
//! where the plain one would ask for a split, since it reads no more of the object than it needs.

mod calls;
mod families;
mod fractions;
mod integers;
mod loops;
mod remembered;
#[cfg(test)]
mod tests;

use self::loops::is_simple;
use self::remembered::is_remembered;
use super::functions::Function;
use super::operators::Comparison;
use super::plain::Hook;
use super::program::{Digits, Kind, Node, Program};
use super::{Evaluator, Offers, Reads, Span};

/// A comparison of fractions may evaluate its parts three times, so only so many are nested.
const MOST_NESTED_ATTEMPTS: usize = 3;

#[derive(Clone, Copy)]
enum FastForm {
    None,
    /// `word(x)`, without copying `x`.
    WordOfVariable,
    /// A word of the object itself, or of nothing.
    WordOfSubject,
    OfferingWord,
    /// `function(x)`, without a list of arguments.
    FunctionOfOne,
    /// `components(remove(g, vs))`, without the graph between.
    ComponentsOfRest,
    /// A run of operators, in machine words for as long as they will do.
    Arithmetic,
    /// `xs[i]`, without reading the rest of the object.
    Item,
    /// `len(xs)`, without reading the items.
    Length,
    /// `sum(a < b for x in xs)`, without listing the terms.
    Count,
    /// `min`, `max`, `gcd` or `lcm` of a sequence, which needs a guarded item only if that could
    /// change the result.
    Extreme,
    /// One comparison, in machine words if they will do.
    Compare,
    /// `len(xs) < n`, which splits a family only where the length crosses `n`.
    CompareLength,
    /// Comparisons of long fractions, without reducing them.
    CompareFractions,
    /// `xs == [x]` or `xs != [x]`, without building the list.
    IsOnly,
    /// `all` or `any` of a simple loop.
    Quantify,
    Remembered,
}

impl FastForm {
    /// The form for a node's own shape. Whether it is remembered depends on what it is a part of.
    fn of(node: &Node) -> FastForm {
        use Function::{Components, Gcd, Lcm, Len, Max, Min, Remove, Sum};
        match &node.kind {
            _ if compares_reals(node) => Self::None,
            Kind::Word { offers, .. } if *offers != Offers::NOTHING => Self::OfferingWord,
            Kind::Word { arguments, reads, .. } => match (&arguments[..], reads) {
                ([], _) | ([Node { kind: Kind::Subject, .. }], Reads::Arguments) => {
                    Self::WordOfSubject
                }
                ([Node { kind: Kind::Variable(_), .. }], _) => Self::WordOfVariable,
                _ => Self::None,
            },
            Kind::Function(function, arguments) if let [argument] = &arguments[..] => {
                match (function, &argument.kind) {
                    (Components, Kind::Function(Remove, _)) => Self::ComponentsOfRest,
                    (Len, _) => Self::Length,
                    (Min | Max | Gcd | Lcm, _) => Self::Extreme,
                    (Sum, Kind::Comprehension(terms))
                        if matches!(terms.body.kind, Kind::Comparison(..)) && is_simple(terms) =>
                    {
                        Self::Count
                    }
                    _ => Self::FunctionOfOne,
                }
            }
            Kind::Arithmetic(..) => Self::Arithmetic,
            Kind::Index(_) => Self::Item,
            Kind::Comparison(first, links) => Self::of_comparison(node, first, links),
            Kind::Quantifier(_, tests) if is_simple(tests) => Self::Quantify,
            _ => Self::None,
        }
    }

    fn of_comparison(node: &Node, first: &Node, links: &[(Comparison, Node)]) -> FastForm {
        let has_order = links.iter().all(|(operator, _)| !operator.is_membership());
        let is_long = |operand: &Node| operand.traits.digits == Digits::OfLongWord;
        let is_length = matches!(first.kind, Kind::Function(Function::Len, _));
        match links {
            [_] if has_order && is_length && !is_remembered(first, node) => Self::CompareLength,
            [(operator, Node { kind: Kind::List(items), .. })]
                if operator.is_equality() && items.len() == 1 =>
            {
                Self::IsOnly
            }
            _ if has_order
                && (is_long(first) || links.iter().any(|(_, operand)| is_long(operand)))
                && node.traits.long_comparisons <= MOST_NESTED_ATTEMPTS =>
            {
                Self::CompareFractions
            }
            [_] => Self::Compare,
            _ => Self::None,
        }
    }

    fn hook(self) -> Hook {
        let value = |value| Hook { value, ..Hook::PLAIN };
        let truth = |truth| Hook { truth, ..Hook::PLAIN };
        match self {
            Self::None => Hook::PLAIN,
            Self::WordOfVariable => value(Evaluator::word_of_variable),
            Self::WordOfSubject => value(Evaluator::word_of_subject),
            Self::OfferingWord => value(Evaluator::offering_word),
            Self::FunctionOfOne => value(Evaluator::function_of_one),
            Self::ComponentsOfRest => value(Evaluator::components_of_rest),
            Self::Arithmetic => value(Evaluator::arithmetic),
            Self::Item => value(Evaluator::item),
            Self::Length => value(Evaluator::length),
            Self::Count => value(Evaluator::count),
            Self::Extreme => value(Evaluator::extreme),
            Self::Compare => truth(Evaluator::compare),
            Self::CompareLength => truth(Evaluator::compare_length),
            Self::CompareFractions => truth(Evaluator::compare_fractions),
            Self::IsOnly => truth(Evaluator::is_only),
            Self::Quantify => truth(Evaluator::quantify_simply),
            Self::Remembered => {
                Hook { value: Evaluator::remembered, truth: Evaluator::remembered_truth }
            }
        }
    }
}

/// The forms of comparisons take two values to be equal or not, which two reals may leave open.
fn compares_reals(node: &Node) -> bool {
    match &node.kind {
        Kind::Comparison(..) => node.kind.parts().iter().any(|side| side.type_.has_real()),
        Kind::Quantifier(_, tests) => compares_reals(&tests.body),
        _ => false,
    }
}

/// Tests set this variable, which a release build ignores, to show that a command uses only the
/// plain interpreter.
pub fn may_be_fast() -> bool {
    std::env::var_os("GAINSAY_ASSERT_PLAIN").is_none()
}

/// By `Node::id`.
fn forms(program: &Program) -> Vec<FastForm> {
    let mut forms: Vec<_> = program.nodes.iter().map(FastForm::of).collect();
    for node in &program.nodes {
        for part in node.kind.parts().into_iter().filter(|part| is_remembered(part, node)) {
            forms[part.id] = FastForm::Remembered;
        }
    }
    forms
}

impl<W> Evaluator<W> {
    /// An evaluator with the fast forms of what has been compiled so far.
    pub fn new(program: &Program, world: W) -> Evaluator<W> {
        debug_assert!(may_be_fast(), "a fast form was asked for");
        let mut evaluator = Evaluator::plain(program, world);
        evaluator.hooks = forms(program).into_iter().map(FastForm::hook).collect();
        evaluator
    }
}

impl<W: ?Sized> Evaluator<W> {
    /// Turns off, or on again, the forms that let a guarded sequence through. Shards are cut along
    /// the splits that remain, so that they fit together whichever version cut them.
    pub fn split_plainly(&mut self, is_plain: bool) {
        self.memory.splits_plainly = is_plain;
    }

    /// The words that have had to give a long fraction in lowest terms.
    pub fn long_fractions(&self) -> impl Iterator<Item = Span> {
        self.memory.long_fractions.iter().copied()
    }
}
