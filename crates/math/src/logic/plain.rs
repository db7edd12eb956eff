//! Evaluates a formula on given numbers, with no automata. A quantifier is a search that halves the
//! ranges of its variables, and drops the parts that the atoms rule out.

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formula::{BitOp, Formula, Node, Terms, Undecided, Var};

const MOST_STEPS: usize = 300_000;
/// How often a conjunction passes what one part has learnt on to the others.
const ROUNDS: usize = 4;
const ENDLESS: i128 = i128::MAX;
const TOO_LARGE: Undecided = Undecided::TooLarge("a search meets numbers that are too large");

/// The least and the greatest value of each free variable of a formula.
type Ranges = SmallVec<[(i128, i128); 4]>;
/// `None` if nothing is left.
type Narrowed = Result<Option<Ranges>, Undecided>;

/// Whether the formula is true of these values, which must cover its free variables.
pub fn holds(formula: &Formula, values: &[(Var, u64)]) -> Result<bool, Undecided> {
    let value = |var: &Var| values.iter().find(|given| given.0 == *var).expect("a value").1.into();
    let ranges = formula.free().iter().map(|var| (value(var), value(var))).collect();
    Ok(Search::default().narrow(formula, true, ranges)?.is_some())
}

fn are_points(ranges: &[(i128, i128)]) -> bool {
    ranges.iter().all(|(low, high)| low == high)
}

/// Lets `narrow` work on the ranges of the variables `inner`, where those not in `outer` are open.
fn through(
    outer: &[Var],
    mut ranges: Ranges,
    inner: &[Var],
    narrow: impl FnOnce(Ranges) -> Narrowed,
) -> Narrowed {
    let places = || inner.iter().map(|var| outer.binary_search(var).ok());
    let given = places().map(|place| place.map_or((0, ENDLESS), |place| ranges[place])).collect();
    let Some(narrowed) = narrow(given)? else { return Ok(None) };
    for (place, (low, high)) in izip!(places(), narrowed) {
        if let Some(place) = place {
            ranges[place] = (ranges[place].0.max(low), ranges[place].1.min(high));
        }
    }
    Ok(ranges.iter().all(|(low, high)| low <= high).then_some(ranges))
}

fn hull(first: Option<Ranges>, second: Option<Ranges>) -> Option<Ranges> {
    let both =
        |a: Ranges, b: Ranges| izip!(a, b).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).collect();
    first.into_iter().chain(second).reduce(both)
}

#[derive(Default)]
struct Search {
    steps: usize,
    /// The formulas that hold or fail at a point.
    known: FxHashMap<(usize, Ranges), bool>,
}

impl Search {
    /// Ranges that keep every point at which the formula has the value `truth`. If it is given a
    /// single point, it keeps no other.
    fn narrow(&mut self, formula: &Formula, truth: bool, ranges: Ranges) -> Narrowed {
        self.steps += 1;
        crate::work::count(20);
        if self.steps > MOST_STEPS {
            return Err(Undecided::TooLarge("a search passes the limit of 300,000 steps"));
        }
        let free = formula.free();
        let mut part = |part: &Formula, truth, ranges| {
            through(free, ranges, part.free(), |inner| self.narrow(part, truth, inner))
        };
        match (formula.node(), truth) {
            (Node::AtMost(terms, constant), true) => at_most(terms, 1, *constant, ranges),
            (Node::AtMost(terms, constant), false) => at_most(terms, -1, -constant - 1, ranges),
            (Node::Equal(terms, constant), true) => at_most(terms, 1, *constant, ranges)?
                .map_or(Ok(None), |ranges| at_most(terms, -1, -constant, ranges)),
            (Node::Equal(terms, constant), false) => Ok(hull(
                at_most(terms, 1, constant - 1, ranges.clone())?,
                at_most(terms, -1, -constant - 1, ranges)?,
            )),
            (Node::Bits(op, vars), true) => through(free, ranges, vars, |inner| bits(*op, inner)),
            (Node::Golden(vars), true) => through(free, ranges, vars, golden),
            (Node::Not(inner), _) => part(inner, !truth, ranges),
            (Node::Apply(predicate, arguments), _) => {
                through(free, ranges, arguments, |inner| self.narrow(predicate, truth, inner))
            }
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                let mut ranges = ranges;
                for _ in 0..ROUNDS {
                    let before = ranges.clone();
                    for one in parts {
                        let Some(narrowed) = part(one, truth, ranges)? else { return Ok(None) };
                        ranges = narrowed;
                    }
                    if ranges == before {
                        break;
                    }
                }
                Ok(Some(ranges))
            }
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let mut kept = None;
                for one in parts {
                    kept = hull(kept, part(one, truth, ranges.clone())?);
                    if kept.as_ref() == Some(&ranges) {
                        break;
                    }
                }
                Ok(kept)
            }
            (Node::Exists(_, body), _) if are_points(&ranges) => {
                let key = (formula.identity(), ranges.clone());
                if !self.known.contains_key(&key) {
                    let search = |inner| self.solution(body, inner);
                    let exists = through(free, ranges.clone(), body.free(), search)?.is_some();
                    self.known.insert(key.clone(), exists);
                }
                Ok((self.known[&key] == truth).then_some(ranges))
            }
            (Node::Exists(_, body), true) => part(body, true, ranges),
            (Node::Bits(..) | Node::Golden(_) | Node::Exists(..), false) => {
                let holds = are_points(&ranges) && part(formula, true, ranges.clone())?.is_some();
                Ok((!holds).then_some(ranges))
            }
        }
    }

    fn solution(&mut self, formula: &Formula, ranges: Ranges) -> Narrowed {
        let mut pending = vec![ranges];
        while let Some(given) = pending.pop() {
            let Some(mut ranges) = self.narrow(formula, true, given.clone())? else { continue };
            if are_points(&given) {
                return Ok(Some(given));
            }
            let width = |&(low, high): &(i128, i128)| {
                if low == high { u128::MAX } else { high.abs_diff(low) }
            };
            let place = ranges.iter().map(width).position_min().expect("a range is no point");
            let (low, high) = ranges[place];
            if low < high {
                let middle = low + if high == ENDLESS { low } else { (high - low) / 2 };
                if middle > 1 << 80 {
                    return Err(TOO_LARGE);
                }
                ranges[place] = (middle + 1, high);
                pending.push(ranges.clone());
                ranges[place] = (low, middle);
            }
            pending.push(ranges);
        }
        Ok(None)
    }
}

/// Narrows by `sign` times the sum being at most `bound`.
fn at_most(terms: &Terms, sign: i128, bound: i128, mut ranges: Ranges) -> Narrowed {
    // The least value of each term, where it has one.
    let mut least = SmallVec::<[Option<i128>; 4]>::new();
    let mut slack = bound;
    for (&(factor, _), &(low, high)) in izip!(terms, &ranges) {
        let end = if sign * factor > 0 { low } else { high };
        let term = (end != ENDLESS)
            .then(|| end.checked_mul(sign * factor).ok_or(TOO_LARGE))
            .transpose()?;
        slack = slack
            .checked_sub(term.unwrap_or(0))
            .filter(|s| s.unsigned_abs() < 1 << 120)
            .ok_or(TOO_LARGE)?;
        least.push(term);
    }
    let endless = least.iter().filter(|term| term.is_none()).count();
    for (&(factor, _), term, (low, high)) in izip!(terms, least, &mut ranges) {
        if endless == usize::from(term.is_none()) {
            let most = (slack + term.unwrap_or(0)).div_euclid(factor.abs());
            if sign * factor > 0 { *high = most.min(*high) } else { *low = (-most).max(*low) }
        }
    }
    Ok(ranges.iter().all(|(low, high)| low <= high).then_some(ranges))
}

/// What two of the ranges say of the third. `through` meets that with what was known.
fn bits(op: BitOp, mut ranges: Ranges) -> Narrowed {
    let orders: &[_] =
        if op == BitOp::Xor { &[[0, 1, 2], [0, 2, 1], [1, 2, 0]] } else { &[[0, 1, 2]] };
    let given = ranges.clone();
    for &[x, y, result] in orders {
        let (x, y) = (given[x], given[y]);
        ranges[result] = match (op, are_points(&[x, y])) {
            (BitOp::And, true) => (x.0 & y.0, x.0 & y.0),
            (BitOp::Or, true) => (x.0 | y.0, x.0 | y.0),
            (BitOp::Xor, true) => (x.0 ^ y.0, x.0 ^ y.0),
            (BitOp::And, false) => (0, x.1.min(y.1)),
            (BitOp::Or | BitOp::Xor, false) => (0, x.1.saturating_add(y.1)),
        };
    }
    Ok(Some(ranges))
}

fn golden(ranges: Ranges) -> Narrowed {
    let floor = |n: i128| match n {
        ENDLESS => Ok(ENDLESS),
        _ => Ok((n + n.checked_mul(5 * n).ok_or(TOO_LARGE)?.isqrt()) / 2),
    };
    let (n, result) = (ranges[0], ranges[1]);
    Ok(Some([(result.0 / 2, result.1), (floor(n.0)?, floor(n.1)?)].into_iter().collect()))
}
