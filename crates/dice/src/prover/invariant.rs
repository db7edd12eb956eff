//! Finds a union of cones that the orbit enters and never leaves.
//!
//! A word is a run of choices, and its cone is every window that can follow it. Start from a word
//! of the actual orbit and add each word that can come next, forgetting the oldest choice. Longer
//! words give thinner cones, and cut off the parts of the space that the orbit never visits. This
//! is only a search: z3 judges what it finds.

use std::cell::OnceCell;

use dashu_int::IBig;
use gainsay_math::order::Order;
use indexmap::IndexSet;
use itertools::Itertools;

use super::cone::{Cone, Vector, dot, negated, primitive, unit};
use super::history::{Choice, Equations, History, Recurrence};
use crate::certificate::Region;

/// Cones get too many edges in more dimensions.
pub const LARGEST_FACE: u32 = 10;
const MOST_CONES: usize = 2_000;
const MOST_RAYS: usize = 400;
/// Rays handled in one search: a bound on the time that is the same on every machine.
const WORK: usize = 12_000_000;

/// The lengths of context tried for equations, each with the shortest word that is worth the
/// trouble.
const CONTEXTS: [(usize, usize); 3] = [(0, 0), (8, 16), (16, 48)];

/// Looks for an invariant, with words of at most `longest` choices, in which the recurrence's idle
/// die is never strictly best and no window takes its extremes in one of the `patterns`. Its cones
/// come after the first pile whose window is in one.
pub fn find(
    recurrence: &Recurrence,
    patterns: &[Vec<i8>],
    history: &History,
    longest: u32,
) -> Option<(u32, Vec<Region>)> {
    let mut closure = WordClosure { recurrence, patterns, history, work: 0 };
    let guesses: [OnceCell<Equations>; CONTEXTS.len()] = Default::default();
    let no_equations = Equations::default();
    let longest = history.choices.len().min(longest as usize);
    let lengths = std::iter::successors(Some(0), |&length| {
        (length < longest).then(|| longer(length).min(longest))
    });
    for length in lengths {
        let worthwhile =
            CONTEXTS.iter().zip(&guesses).filter(|((_, shortest), _)| length >= *shortest);
        let guessed = worthwhile
            .map(|(&(context, _), guess)| guess.get_or_init(|| history.equations(context)));
        for equations in guessed.filter(|equations| !equations.is_empty()).chain([&no_equations]) {
            if let Some(words) = closure.close(length, equations) {
                return closure.describe(words);
            }
            if closure.work > WORK {
                return None;
            }
        }
    }
    None
}

/// 0, 2, 4, 6, 8, 12, 16, 20, 24, 28, 32, 40, ...
fn longer(length: usize) -> usize {
    if length < 8 {
        return length + 2;
    }
    let power_of_two_below = 1 << length.ilog2();
    length + usize::max(power_of_two_below / 4, 4)
}

/// The windows that can follow a word, as a cone of starting windows and the linear map that the
/// word applies.
#[derive(Clone)]
struct Reach {
    starts: Cone,
    /// Where each unit vector ends up.
    columns: Vec<Vector>,
}

impl Reach {
    fn pulled_back(&self, normal: &[IBig]) -> Vector {
        self.columns.iter().map(|column| dot(column, normal)).collect()
    }

    fn keep(&mut self, normal: &[IBig]) {
        self.starts.cut(&self.pulled_back(normal));
    }

    fn keep_best(&mut self, recurrence: &Recurrence, die: usize) {
        for (_, rival) in recurrence.rolls.iter().enumerate().filter(|&(other, _)| other != die) {
            self.keep(&difference(&recurrence.rolls[die], rival));
        }
    }

    fn reaches(&self, normal: &[IBig]) -> bool {
        self.starts.reaches(&self.pulled_back(normal))
    }

    fn advance(&mut self, recurrence: &Recurrence, die: usize) {
        self.columns.iter_mut().for_each(|column| *column = recurrence.step(column, die));
    }

    /// Whether some window but zero has its largest |x| wherever `signs` has a sign, and with that
    /// sign.
    fn meets(&self, signs: &[i8]) -> bool {
        let signed =
            |axis: usize, sign: i8| unit(signs.len(), axis).iter().map(|x| x * sign).collect_vec();
        let Some(first) = signs.iter().position(|&sign| sign != 0) else { return false };
        let top = signed(first, signs[first]);
        let mut part = self.clone();
        for (axis, &sign) in signs.iter().enumerate() {
            part.keep(&difference(&top, &signed(axis, 1)));
            part.keep(&difference(&top, &signed(axis, -1)));
            if sign != 0 {
                part.keep(&difference(&signed(axis, sign), &top));
            }
        }
        part.reaches(&top)
    }

    /// The inequalities of the cone of windows: the generators of its dual.
    fn facets(&self) -> Vec<Vector> {
        let width = self.columns.len();
        let rows = (0..width).map(|axis| self.pulled_back(&unit(width, axis))).collect_vec();
        let mut dual = Cone::everything(width);
        for start in self.starts.generators() {
            dual.cut(&primitive(rows.iter().map(|row| dot(row, &start)).collect()));
        }
        dual.generators()
    }
}

fn difference(a: &[IBig], b: &[IBig]) -> Vector {
    a.iter().zip(b).map(|(x, y)| x - y).collect()
}

/// Closes a list of words under taking successors, within one allowance of work.
struct WordClosure<'a> {
    recurrence: &'a Recurrence,
    patterns: &'a [Vec<i8>],
    history: &'a History,
    work: usize,
}

impl WordClosure<'_> {
    /// Every word that the orbit's last one leads to, each with the places of its successors. None
    /// if one is unsafe.
    fn close(&mut self, length: usize, equations: &Equations) -> Option<Vec<(Reach, Vec<usize>)>> {
        let choices = &self.history.choices;
        let mut words = IndexSet::from([choices[choices.len() - length..].to_vec()]);
        let mut closed = Vec::new();
        while let Some(word) = words.get_index(closed.len()).cloned() {
            let reach = self.follow(&word, equations)?;
            if words.len() > MOST_CONES || self.patterns.iter().any(|signs| reach.meets(signs)) {
                return None;
            }
            let successors = self.successors(&word, &reach, equations)?.into_iter();
            let next = successors.map(|word| words.insert_full(word).0).ordered().dedup();
            closed.push((reach, next.collect()));
        }
        Some(closed)
    }

    /// None if the work runs out.
    fn follow(&mut self, word: &[Choice], equations: &Equations) -> Option<Reach> {
        let Recurrence { rolls, idle, width, .. } = self.recurrence;
        let columns = (0..*width).map(|axis| unit(*width, axis)).collect();
        let mut reach = Reach { starts: Cone::everything(*width), columns };
        for done in 0..=word.len() {
            for equation in equations.after(&word[..done]) {
                reach.keep(equation);
                reach.keep(&negated(equation));
            }
            let Some(&choice) = word.get(done) else { break };
            for die in (0..rolls.len()).filter(|die| choice >> die & 1 == 1) {
                reach.keep_best(self.recurrence, die);
                let rays = reach.starts.rays().count();
                self.work += (rays + width) * rolls.len();
                if rays > MOST_RAYS || self.work > WORK {
                    return None;
                }
            }
            let die = choice.trailing_zeros() as usize;
            if let Some(idle) = idle {
                reach.keep(&difference(&rolls[die], idle));
            }
            reach.advance(self.recurrence, die);
        }
        Some(reach)
    }

    /// The words that can come next. None if the idle die can be strictly best, or an equation can
    /// break.
    fn successors(
        &self,
        word: &[Choice],
        reach: &Reach,
        equations: &Equations,
    ) -> Option<Vec<Vec<Choice>>> {
        let Recurrence { rolls, idle, .. } = self.recurrence;
        let mut parts = Vec::new();
        for (die, roll) in rolls.iter().enumerate() {
            let mut part = reach.clone();
            part.keep_best(self.recurrence, die);
            if idle.as_ref().is_some_and(|idle| part.reaches(&difference(idle, roll))) {
                return None;
            }
            let tied = rolls.iter().positions(|rival| !part.reaches(&difference(roll, rival)));
            let choice: Choice = tied.map(|rival| 1 << rival).sum();
            part.advance(self.recurrence, die);
            parts.push((choice, part));
        }
        // Where more dice tie, the part is only the rim of another part.
        let is_rim = |choice: Choice| {
            parts.iter().any(|&(other, _)| other != choice && other & choice == other)
        };
        let whole = parts.iter().filter(|(choice, _)| !is_rim(*choice)).map(|(choice, part)| {
            let next = word.iter().chain([choice]).skip(1).copied().collect_vec();
            let breaks =
                |equation: &Vector| part.reaches(equation) || part.reaches(&negated(equation));
            (!equations.after(&next).iter().any(breaks)).then_some(next)
        });
        whole.collect()
    }

    /// Also establishes the base case: None unless a window of the history is in a cone.
    fn describe(&self, words: Vec<(Reach, Vec<usize>)>) -> Option<(u32, Vec<Region>)> {
        let facets = words.iter().map(|(reach, _)| reach.facets()).collect_vec();
        let holds = |cone: &[Vector], window: &[IBig]| {
            cone.iter().all(|facet| dot(facet, window) >= IBig::ZERO)
        };
        let mut windows = self.history.windows.iter();
        let pile = windows.position(|window| facets.iter().any(|cone| holds(cone, window)))?;
        let cones = facets.iter().zip(words).map(|(facets, (_, next))| Region {
            facets: facets.iter().map(|facet| facet.iter().join(" ")).collect(),
            next,
        });
        Some((pile as u32, cones.collect()))
    }
}
