//! What goes without saying about the target, given its type and the assumptions. The trial weeds
//! out any that are false, such as that a difference is never negative.

use gainsay_language::Arithmetic::{Minus, Plus, Times};
use gainsay_language::Comparison::{AtLeast, AtMost, Equal, Greater, Less};
use gainsay_language::{Expr, Form, Sort};
use gainsay_math::exact::Number;
use itertools::{Itertools, chain};

use super::proposal::{Guess, Kind};
use super::roots::plain_defines;
use super::target::Target;
use crate::conjecture::Conjecture;

/// Defines may call themselves.
const DEEPEST_LOOK: usize = 8;

pub fn truisms(target: &Target) -> Vec<Guess> {
    let mut truisms = Vec::new();
    let is_chance = is_chance(&target.expr, &target.reader.rulesets[0], DEEPEST_LOOK);
    let mut values = target.census.examples.iter().map(|example| target.number(example));
    if target.is_number() && (is_chance || values.all(|it| matches!(it, Number::Small(0..)))) {
        truisms.push((Kind::AtLeast, 0.into()));
        truisms.extend(is_chance.then(|| (Kind::AtMost, 1.into())));
    }
    for assumption in target.reader.assumptions() {
        truisms.extend(stated(&assumption, &target.expr));
    }
    let fits =
        |(kind, _): &(Kind, Expr)| matches!(kind, Kind::If | Kind::OnlyIf) != target.is_number();
    truisms.into_iter().filter(fits).map(|(kind, expr)| Guess::new(kind, expr, 0)).collect()
}

/// What an assumption says of the target in so many words.
fn stated(assumption: &Expr, target: &Expr) -> Vec<(Kind, Expr)> {
    match &assumption.form {
        Form::Connective(true, parts) => parts.iter().flat_map(|it| stated(it, target)).collect(),
        Form::Call(name, sides) if name == "implies" => match &sides[..] {
            [condition, consequence] if consequence == target => {
                vec![(Kind::If, condition.clone())]
            }
            [condition, consequence] if condition == target => {
                vec![(Kind::OnlyIf, consequence.clone())]
            }
            _ => Vec::new(),
        },
        Form::Comparison(first, rest) => {
            let lefts = chain([&**first], rest.iter().map(|(_, side)| side));
            let bound = |(left, (operator, right)): (&Expr, &(_, Expr))| {
                let other =
                    [left, right].into_iter().filter(|&side| side != target).exactly_one().ok()?;
                Some(match (*operator, left == target) {
                    (Equal, _) => (Kind::Equals, other.clone()),
                    (AtMost, true) | (AtLeast, false) => (Kind::AtMost, other.clone()),
                    (AtLeast, true) | (AtMost, false) => (Kind::AtLeast, other.clone()),
                    (Less, true) | (Greater, false) => (Kind::AtMost, other.operate(Minus, 1)),
                    (Greater, true) | (Less, false) => (Kind::AtLeast, other.operate(Plus, 1)),
                    _ => return None,
                })
            };
            lefts.zip(rest).filter_map(bound).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether it lies from 0 to 1 by the types of its words, or is a sequence of such numbers.
fn is_chance(expr: &Expr, source: &Conjecture, depth: usize) -> bool {
    let is_one = |part: &Expr| depth > 0 && is_chance(part, source, depth - 1);
    match &expr.form {
        Form::Call(name, parts) if ["min", "max", "mean"].contains(&&**name) => {
            parts.iter().all(is_one)
        }
        Form::Comprehension(body, _) => is_one(body),
        Form::Arithmetic(first, rest) => match &rest[..] {
            [(Minus, part)] => **first == Expr::from(1) && is_one(part),
            _ => is_one(first) && rest.iter().all(|(sign, part)| *sign == Times && is_one(part)),
        },
        _ if let Some((body, _)) = plain_defines(source).iter().find(|(_, name)| name == expr) => {
            is_one(body)
        }
        _ => source
            .domain
            .words()
            .iter()
            .any(|it| it.result == Sort::Chance && expr.head() == Some(it.name)),
    }
}
