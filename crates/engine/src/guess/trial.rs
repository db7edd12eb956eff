//! Tries guesses on every example of the census, in exact arithmetic.

use fixedbitset::FixedBitSet;
use gainsay_language::{Brackets, Value};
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

#[derive(Default)]
pub struct Trial {
    pub survivors: Vec<Candidate>,
    /// By their places in the census.
    pub counterexamples: Vec<usize>,
    /// Those that held on all the small examples, and fell on a large one.
    pub deceivers: Vec<Guess>,
}

pub fn trial(guesses: Vec<Guess>, target: &Target) -> Trial {
    let Target { census, reader, .. } = target;
    let brackets = reader.rulesets[0].claim.brackets;
    let unproved =
        |guess| Candidate { guess, explained: FixedBitSet::with_capacity(census.complete) };
    let mut trial =
        Trial { survivors: guesses.into_iter().map(unproved).collect(), ..Trial::default() };
    for wave in waves(census.small(), census.examples.len()) {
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
            let explained = those(Finding::IsExplained).filter(|&place| place < census.complete);
            candidate.explained.extend(explained);
            trial.counterexamples.extend(those(Finding::Refutes).take(LESSONS));
            let refutation = those(Finding::Refutes).next();
            if refutation.is_some_and(|place| place >= census.small()) {
                trial.deceivers.push(candidate.guess.clone());
            }
            refutation.is_none()
        });
    }
    trial
}

/// The small examples and then the large, each in random order so that a false guess falls early.
fn waves(small: usize, all: usize) -> Vec<Vec<usize>> {
    let mut waves = Vec::new();
    for mut order in [(0..small).collect_vec(), (small..all).collect_vec()] {
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let mut length = FIRST_WAVE;
        while !order.is_empty() {
            let wave = order.split_off(order.len().saturating_sub(length));
            waves.push(wave.into_iter().sorted().collect());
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
