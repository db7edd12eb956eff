//! Tries guesses on the examples of the census, in exact arithmetic.

use std::ops::Range;

use gainsay_language::{Brackets, Value};
use gainsay_math::order::Order;
use itertools::Itertools;

use super::census::Example;
use super::proposal::{Guess, Kind};
use super::ranking::Candidate;
use super::target::Target;

const FIRST_WAVE: usize = 2_048;
const LONGEST_WAVE: usize = 65_536;
/// So many counterexamples to each guess are learned from.
const LESSONS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Refutes,
    IsExplained,
    IsSilent,
}

pub struct Trial {
    pub survivors: Vec<Candidate>,
    /// By their places in the census.
    pub counterexamples: Vec<usize>,
}

/// Those before the place `from` have been tried already.
pub fn trial(mut candidates: Vec<Candidate>, from: usize, target: &Target) -> Trial {
    let Target { census, reader, .. } = target;
    let brackets = reader.rulesets[0].claim.brackets;
    candidates.iter_mut().for_each(|candidate| candidate.explained.grow(census.examples.len()));
    let mut trial = Trial { survivors: candidates, counterexamples: Vec::new() };
    let small = census.small().max(from);
    let swept = census.swept.max(from);
    for wave in waves([from..small, swept..census.examples.len(), small..swept]) {
        if trial.survivors.is_empty() {
            break;
        }
        let guesses = trial.survivors.iter().map(|it| &it.guess).collect_vec();
        let exprs = guesses.iter().map(|guess| &guess.expr).collect_vec();
        let examples = wave.iter().map(|&place| &census.examples[place]).collect_vec();
        let rows = reader.read(&exprs, &examples, |guess, example, value| {
            judge(guesses[guess], value, example, target, brackets).unwrap_or(Finding::Refutes)
        });
        let mut columns = 0..;
        trial.survivors.retain_mut(|candidate| {
            let column = columns.next().unwrap_or_default();
            let those = |finding| {
                let found = wave.iter().zip(&rows).filter(move |(_, row)| row[column] == finding);
                found.map(|(&place, _)| place)
            };
            candidate.explained.extend(those(Finding::IsExplained));
            trial.counterexamples.extend(those(Finding::Refutes).take(LESSONS));
            those(Finding::Refutes).next().is_none()
        });
    }
    trial
}

/// Each part in random order, so that a false guess falls early.
fn waves(parts: [Range<usize>; 3]) -> Vec<Vec<usize>> {
    let mut waves = Vec::new();
    for mut order in parts.map(Vec::from_iter) {
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let mut length = FIRST_WAVE;
        while !order.is_empty() {
            let wave = order.split_off(order.len().saturating_sub(length));
            waves.push(wave.into_iter().ordered().collect());
            length = LONGEST_WAVE.min(4 * length);
        }
    }
    waves
}

/// `None` if the guess's expression has no value there, or an unknown one.
fn judge(
    guess: &Guess,
    value: Option<Value>,
    example: &Example,
    target: &Target,
    brackets: Brackets,
) -> Option<Finding> {
    let value = value?;
    let (applies, holds) = match (guess.kind, &value) {
        (Kind::Iff | Kind::If | Kind::OnlyIf, Value::Truth(truth)) => {
            let is_met = truth.known().ok()?;
            let applies = guess.kind == Kind::Iff || is_met == (guess.kind == Kind::If);
            (applies, target.holds(guess.case, example) == Some(is_met))
        }
        (Kind::Equals, Value::Number(number)) => (true, target.number(example) == number),
        (Kind::AtMost, Value::Number(bound)) => {
            (target.number(example) >= bound, target.number(example) == bound)
        }
        (Kind::AtLeast, Value::Number(bound)) => {
            (target.number(example) <= bound, target.number(example) == bound)
        }
        _ => (
            example.size >= guess.period.as_ref()?.from,
            value.spelled(brackets) == target.census.spelling(example),
        ),
    };
    Some(match (applies, holds) {
        (false, _) => Finding::IsSilent,
        (true, true) => Finding::IsExplained,
        (true, false) => Finding::Refutes,
    })
}
