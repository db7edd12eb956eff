//! Rechecks that the best dice are periodic for ever, by the conditions in docs/methods.md.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;

use super::ensure;
use crate::certificate::MarginRecurrence;
use crate::plain::game::PlainChances;

pub fn check(
    game: &mut PlainChances,
    dice: &[Vec<u32>],
    [period, from, last]: [usize; 3],
    recurrences: &[MarginRecurrence],
) -> Result<(), String> {
    let faces = game.largest_face();
    ensure(period >= 1 && from >= 1 && from + faces * period + period <= last + 1, || {
        format!("piles {from} to {last} do not hold {} periods of {period}", faces + 1)
    })?;
    let recurrences: Vec<_> =
        recurrences.iter().map(|recurrence| read(recurrence, period, faces)).try_collect()?;
    // The margins of each die, by pile. Pile 0 only fills a place.
    let mut margin = |die: &[u32], k: usize| game.p(k as i64) - game.roll(die, k as i64);
    let margins =
        dice.iter().map(|die| (0..=last).map(|k| margin(die, k)).collect_vec()).collect_vec();

    let repeats =
        |k: usize, after: usize| margins.iter().all(|g| g[k].is_zero() == g[k + after].is_zero());
    if let Some(k) = (from..=last - period).find(|&k| !repeats(k, period)) {
        return Err(format!("the best dice at piles {k} and {} differ", k + period));
    }
    ensure(from == 1 || !repeats(from - 1, period), || {
        format!("the period starts before pile {from}")
    })?;
    let is_a_period = |length| (from..from + period).all(|k| repeats(k, length));
    ensure(!(1..period).any(is_a_period), || format!("{period} is not the least period"))?;

    for (die, margins) in dice.iter().zip(&margins) {
        for top in (last + 1 - period..=last).filter(|&top| !margins[top].is_zero()) {
            let newest_first = margins[from..=top].iter().rev().step_by(period).collect_vec();
            ensure(recurrences.iter().any(|r| r.keeps_positive(&newest_first, faces)), || {
                let faces = die.iter().join(",");
                format!("no recurrence keeps ({faces}) from being best after pile {top}")
            })?;
        }
    }
    Ok(())
}

/// One whose first weight dominates.
struct Recurrence {
    /// In periods.
    stride: usize,
    weights: Vec<RBig>,
}

fn read(written: &MarginRecurrence, period: usize, faces: usize) -> Result<Recurrence, String> {
    let stride = written.stride as usize;
    ensure(stride >= 1 && stride.is_multiple_of(period), || {
        format!("the stride {stride} is no positive multiple of the period")
    })?;
    ensure((1..=faces).contains(&written.weights.len()), || {
        format!("a recurrence needs 1 to {faces} weights")
    })?;
    let weight = |text: &String| fraction(text).ok_or_else(|| format!("{text:?} is no fraction"));
    let weights: Vec<RBig> = written.weights.iter().map(weight).try_collect()?;
    let ratio = &weights[0] / RBig::from(2);
    let drag = || {
        let negative = weights.iter().zip(1..).filter(|(weight, _)| **weight < RBig::ZERO);
        negative.fold(RBig::ZERO, |sum, (weight, i)| sum - weight / ratio.pow(i))
    };
    ensure(ratio > RBig::ZERO && drag() <= RBig::ONE, || {
        "the first weight of a recurrence does not dominate the others".into()
    })?;
    Ok(Recurrence { stride: stride / period, weights })
}

fn fraction(text: &str) -> Option<RBig> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let below = below.parse::<UBig>().ok().filter(|below| !below.is_zero())?;
    Some(RBig::from_parts(above.parse::<IBig>().ok()?, below))
}

impl Recurrence {
    /// `margins` are positive, one period apart and newest first.
    fn keeps_positive(&self, margins: &[&RBig], faces: usize) -> bool {
        let Recurrence { stride, weights } = self;
        let predicted = |t: usize| {
            let terms = weights.iter().zip(1..).map(|(weight, i)| weight * margins[t + i * stride]);
            terms.fold(RBig::ZERO, |sum, term| sum + term)
        };
        let ratio = &weights[0] / RBig::from(2);
        margins.len() >= weights.len() * stride + faces
            && (0..faces).all(|t| *margins[t] == predicted(t))
            && (0..(weights.len() - 1) * stride)
                .all(|t| *margins[t] >= &ratio * margins[t + stride])
    }
}
