//! The one pass that makes a checked tree fast. It gives nodes the forms in `fast`, and leaves what
//! they mean in place, for witnesses, batches and warnings to read.

#[cfg(test)]
mod tests;
mod traits;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::traits::Traits;
use super::fast::{Fast, FastTest, FastValue, IsOnly, Question, Remembered, SimpleLoop};
use super::functions::Function;
use super::operators::Comparison;
use super::program::{Kind, Loop, Node, Target};
use super::{Offers, Word};

/// A comparison of fractions may evaluate its parts three times, so only so many are nested.
const MOST_NESTED_ATTEMPTS: usize = 3;

#[derive(Default)]
pub struct Lowering {
    /// By the word's place in the vocabulary.
    offers: Vec<Offers>,
    /// Each shared body before and after, by its address, which holding it keeps unique. A define
    /// may be reached by exponentially many paths.
    bodies: FxHashMap<usize, ([Arc<Node>; 2], Traits)>,
    remembered: usize,
}

impl Lowering {
    pub fn new(words: &[Word]) -> Lowering {
        Lowering { offers: words.iter().map(|word| word.offers).collect(), ..Lowering::default() }
    }

    pub fn lower(&mut self, node: &mut Node) -> Traits {
        let body = match &mut node.kind {
            Kind::Cached { body, .. } | Kind::Call { body, .. } => Some(self.shared(body)),
            _ => None,
        };
        let parts: Vec<_> =
            node.kind.parts_mut().into_iter().map(|part| self.lower(part)).collect();
        let offers = match node.kind {
            Kind::Word { index, .. } => self.offers[index],
            _ => Offers::NOTHING,
        };
        let mut traits = Traits::new(&node.kind, &parts, body, offers);
        if traits.reads_object {
            for (part, traits) in node.kind.parts_mut().into_iter().zip(&parts) {
                self.remember(part, traits);
            }
        }
        node.takes_stand_ins = traits.takes_stand_ins;
        node.fast = fast_value(&node.kind, offers)
            .map(Fast::Value)
            .or_else(|| fast_test(&node.kind).map(Fast::Test));
        if parts.iter().any(|part| part.has_long_word)
            && compares_numbers(node)
            && traits.nested_attempts < MOST_NESTED_ATTEMPTS
        {
            traits.nested_attempts += 1;
            node.fast = Some(Fast::Test(FastTest::CompareFractions(node.clone().into())));
        }
        traits
    }

    fn shared(&mut self, body: &mut Arc<Node>) -> Traits {
        let address = Arc::as_ptr(body).addr();
        if !self.bodies.contains_key(&address) {
            let mut lowered = body.clone();
            let traits = self.lower(Arc::make_mut(&mut lowered));
            self.bodies.insert(address, ([body.clone(), lowered], traits));
        }
        let ([_, lowered], traits) = &self.bodies[&address];
        *body = lowered.clone();
        traits.clone()
    }

    fn remember(&mut self, part: &mut Node, traits: &Traits) {
        if !traits.reads_object
            && traits.is_costly
            && (1..=Remembered::MOST_VARIABLES).contains(&traits.variables.len())
            && !matches!(part.kind, Kind::List(_) | Kind::Comprehension(_) | Kind::Slice(..))
        {
            self.remembered += 1;
            let slots = traits.variables.iter().copied().collect();
            let remembered =
                Arc::new(Remembered { id: self.remembered, slots, body: part.clone() });
            part.fast = Some(match part.kind {
                Kind::Quantifier(..)
                | Kind::Not(_)
                | Kind::Connective(..)
                | Kind::Implies(_)
                | Kind::Comparison(..) => Fast::Test(FastTest::Remembered(remembered)),
                _ => Fast::Value(FastValue::Remembered(remembered)),
            });
        }
    }
}

fn compares_numbers(node: &Node) -> bool {
    let Kind::Comparison(_, links) = &node.kind else { return false };
    matches!(node.fast, None | Some(Fast::Test(FastTest::Compare(..))))
        && links.iter().all(|(operator, _)| !operator.is_membership())
}

fn fast_value(kind: &Kind, offers: Offers) -> Option<FastValue> {
    Some(match kind {
        Kind::Word { index, arguments, .. } if offers != Offers::NOTHING => {
            FastValue::Word { word: *index, arguments: arguments.clone(), offers }
        }
        &Kind::Word { index: word, ref arguments, takes_subject } => match arguments[..] {
            [] => FastValue::WordOfSubject { word, arguments: 0 },
            [Node { kind: Kind::Subject, .. }] if takes_subject => {
                FastValue::WordOfSubject { word, arguments: 1 }
            }
            [Node { kind: Kind::Variable(slot), .. }] => FastValue::WordOfVariable { word, slot },
            _ => return None,
        },
        Kind::Function(function, arguments) if let [argument] = &arguments[..] => {
            function_of_one(function, argument)
        }
        Kind::Arithmetic(first, rest) => FastValue::Arithmetic(first.clone(), rest.clone()),
        Kind::Index(parts) => FastValue::Item(parts.clone()),
        _ => return None,
    })
}

fn function_of_one(function: &'static Function, argument: &Node) -> FastValue {
    match (function.name(), &argument.kind) {
        ("len", _) => FastValue::Length(argument.clone().into()),
        ("min" | "max" | "gcd" | "lcm", _) => FastValue::Extreme(function, argument.clone().into()),
        ("sum", Kind::Comprehension(terms))
            if let Kind::Comparison(..) = terms.body.kind
                && let Some(terms) = simple_loop(terms) =>
        {
            FastValue::Count(terms)
        }
        _ => FastValue::FunctionOfOne(function, argument.clone().into()),
    }
}

fn fast_test(kind: &Kind) -> Option<FastTest> {
    match kind {
        Kind::Comparison(left, rest) if let [(operator, right)] = &rest[..] => {
            Some(comparison(left, *operator, right))
        }
        Kind::Quantifier(is_all, tests) => Some(FastTest::Quantify(!is_all, simple_loop(tests)?)),
        _ => None,
    }
}

fn comparison(left: &Node, operator: Comparison, right: &Node) -> FastTest {
    match (&left.fast, &right.kind) {
        (Some(Fast::Value(FastValue::Length(collection))), _) if !operator.is_membership() => {
            FastTest::CompareLength(operator, [Node::clone(collection), right.clone()].into())
        }
        (_, Kind::List(items)) if operator.is_equality() && items.len() == 1 => {
            let is_equal = operator == Comparison::Equal;
            let question = match (&left.fast, &items[0].kind) {
                (
                    &Some(Fast::Value(FastValue::WordOfVariable { word, slot })),
                    &Kind::Variable(item),
                ) => Some(Question { word, argument: slot, item, is_equal }),
                _ => None,
            };
            FastTest::IsOnly(Arc::new(IsOnly {
                collection: left.clone(),
                item: items[0].clone(),
                list: right.span,
                is_equal,
                question,
            }))
        }
        _ => FastTest::Compare(operator, [left.clone(), right.clone()].into()),
    }
}

fn simple_loop(each: &Loop) -> Option<Arc<SimpleLoop>> {
    let [clause] = &each.clauses[..] else { return None };
    let Target::Variable(slot) = clause.target else { return None };
    if !clause.filters.is_empty() || clause.generator().is_some() || clause.source.is_lazy() {
        return None;
    }
    let question = match &each.body.fast {
        Some(Fast::Test(FastTest::IsOnly(test))) => test.question,
        _ => None,
    };
    Some(Arc::new(SimpleLoop {
        slot,
        source: clause.source.clone(),
        body: each.body.clone(),
        question: question.filter(|question| question.argument == slot && question.item != slot),
    }))
}
