//! The nim-values of single heaps. In normal play a sum needs no search: its value is their xor.

use std::sync::Arc;

use gainsay_domain::Method;
use gainsay_language::symbolic::{Operation, Run, Step, Symbolic, Term, Terms};
use gainsay_language::{Fault, NoValue};
use gainsay_math::misere::mex;
use gainsay_math::{limits, work};

use super::period::Periodicity;
use super::rules::HeapRules;
use crate::fold::Fold;
use crate::grid::{Game, Grid, GridReader};

/// The options that a search for a period looks at, unless it is told how far to go.
const USUAL_OPTIONS: u64 = 20_000_000_000;

pub enum NimValues {
    /// A heap of Nim is its own nim-value.
    OfNim,
    Grid(Box<GridReader>, Periodicity),
    /// Those of the heaps so far, each from all its moves.
    Listed(Vec<u32>),
}

impl NimValues {
    /// It gives one for each thread, and they share their work.
    pub fn source(rules: &HeapRules, method: Method) -> impl Fn() -> NimValues + use<> {
        let (is_fast, most_taken) = (method != Method::Single, rules.most_taken());
        let grid = is_fast.then(|| Grid::new(game(rules)?, Fold::NimValue)).flatten().map(Arc::new);
        move || match (&grid, most_taken) {
            (Some(grid), _) => {
                NimValues::Grid(Box::new(GridReader::new(grid.clone())), Periodicity::default())
            }
            (_, None) if is_fast => NimValues::OfNim,
            _ => NimValues::Listed(Vec::new()),
        }
    }

    /// Every call must pass the same rules.
    pub fn of(&mut self, rules: &HeapRules, heaps: &[u32]) -> Result<u32, Fault> {
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ self.of_heap(rules, heap)?))
    }

    fn of_heap(&mut self, rules: &HeapRules, heap: u32) -> Result<u32, Fault> {
        match self {
            NimValues::OfNim => Ok(heap),
            NimValues::Grid(grid, periodicity) => {
                let mut value = |heap: u32| grid.code(heap.into());
                let value = periodicity.reduce(rules, heap, &mut value).and_then(value);
                let cause = "a heap up to this has a nim-value past the limit of 65,532";
                value.ok_or_else(|| Fault::limit(cause.into()))
            }
            NimValues::Listed(values) => {
                for next in values.len() as u32..=heap {
                    work::spend(next as usize).map_err(NoValue::fault)?;
                    let sum =
                        |left: &[u32]| left.iter().fold(0, |sum, &n| sum ^ values[n as usize]);
                    values.push(mex(rules.moves(next).iter().map(|left| sum(left).into())));
                }
                Ok(values[heap as usize])
            }
        }
    }
}

/// The nim-values of the heaps from 0 to the last, for as long as `goes_on` says so of a heap now
/// and then. They end early at a value that is past the limit.
pub fn ascending(
    rules: &HeapRules,
    last: Option<u32>,
    mut goes_on: impl FnMut(u32) -> bool,
) -> impl Iterator<Item = u32> {
    let grid = game(rules).and_then(|game| Grid::new(game, Fold::NimValue));
    let mut grid = grid.map(|grid| GridReader::new(Arc::new(grid)));
    let most_taken = rules.most_taken().unwrap_or(0) as u64;
    (0..=last.unwrap_or(limits::HEAP)).map_while(move |heap| {
        let grid = grid.as_mut()?;
        let is_spent = || grid.splits_tried() + u64::from(heap) * most_taken > USUAL_OPTIONS;
        if heap.is_multiple_of(512) && (!goes_on(heap) || last.is_none() && is_spent()) {
            return None;
        }
        grid.code(heap.into())
    })
}

/// An empty heap has no move, so it may stand for no heap. Nim needs no grid.
fn game(rules: &HeapRules) -> Option<Game> {
    let digits: Vec<(i64, u8)> = match rules {
        HeapRules::Nim => return None,
        HeapRules::Subtraction(amounts) => amounts.iter().map(|&n| (n.into(), 3)).collect(),
        HeapRules::Octal(digits) => (0..).zip(digits.iter().copied()).collect(),
    };
    let mut terms = Terms::default();
    let (heap, mut runs) = (terms.variable(true), Vec::new());
    let mut allow = |step: Step, parts: &[Term]| {
        let item = Symbolic::sequence(parts.iter().copied().map(Symbolic::Number));
        runs.push(Run { scope: vec![step], item });
    };
    for (taken, digit) in digits {
        let left = terms.sum(-taken, [(heap, 1)]);
        if digit & 1 != 0 {
            allow(Step::Guard(terms.equal(left, Term::ZERO)), &[left]);
        }
        if digit & 2 != 0 {
            allow(Step::Guard(terms.less(Term::ZERO, left)), &[left]);
        }
        if digit & 4 != 0 {
            let (variable, two) = (terms.variable(true), terms.constant(2));
            let half = terms.apply(Operation::FloorOver, left, two);
            let (start, stop) = (Term::ONE, terms.plus(half, Term::ONE));
            let parts = [variable, terms.minus(left, variable)];
            allow(Step::Loop { variable, start, stop, lasts: Term::TRUE }, &parts);
        }
    }
    let (position, options) = (Symbolic::Number(heap), vec![runs]);
    Some(Game { terms, position, size: heap, options, splits: true, hazards: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_gives_the_nim_values_that_all_the_moves_do() {
        let mut random = fastrand::Rng::with_seed(21);
        for case in 0..60 {
            let rules = match case % 10 {
                0 => HeapRules::Subtraction(vec![random.u32(1..4), random.u32(4..90)]),
                1 if case == 1 => HeapRules::Nim,
                _ => {
                    let digits =
                        [4 * random.u8(..2), random.u8(..8), random.u8(..8), random.u8(..8)];
                    HeapRules::Octal(digits[..random.usize(2..5)].into())
                }
            };
            let [mut fast, mut plain] = [Method::default(), Method::Single]
                .map(|method| NimValues::source(&rules, method)());
            assert!(!matches!(fast, NimValues::Listed(_)));
            for heap in (0..if case % 3 == 0 { 1_200 } else { 400 }).rev() {
                assert_eq!(fast.of(&rules, &[heap]), plain.of(&rules, &[heap]), "{rules:?} {heap}");
            }
        }
    }

    #[test]
    fn the_largest_heap_of_dawsons_kayles_follows_from_its_period_of_34() {
        let rules = HeapRules::octal("0.07").unwrap();
        let [far, near] = [(Method::default(), 30_000_000), (Method::Single, 68 + 30_000_000 % 34)]
            .map(|(method, heap)| NimValues::source(&rules, method)().of(&rules, &[heap]));
        assert_eq!(far.unwrap(), near.unwrap());
    }

    #[test]
    fn the_octal_game_127_has_its_published_period() {
        let rules = HeapRules::octal("0.127").unwrap();
        let mut values = NimValues::source(&rules, Method::default())();
        let mut repeats = |heap| values.of(&rules, &[heap, heap + 4]) == Ok(0);
        assert_eq!((1..50_000).rfind(|&heap| !repeats(heap)), Some(46_577));
    }
}
