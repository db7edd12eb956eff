//! Intervals and sets of them, in normal form and in the order that "smallest" means.

use std::fmt;
use std::str::FromStr;

use gainsay_domain::input::object::{Item, only_numbers, parse};
use gainsay_domain::totals::Key;
use gainsay_language::Fault;
use gainsay_math::order::Order;
use itertools::Itertools;

use crate::limits;

/// It takes a uniform amount from `a` to `b`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Die {
    pub a: u32,
    pub b: u32,
}

impl Die {
    pub fn checked(ends: &[i64]) -> Result<Die, Fault> {
        match *ends {
            [a, b] if a.min(b) < 0 => Err(format!("the end {} is negative", a.min(b)).into()),
            [a, b] if a >= b => {
                Err(format!("the interval [{a},{b}] needs its first end below its second").into())
            }
            [_, b] if b > limits::FACE.into() => {
                Err(Fault::limit(format!("the end {b} is past the limit of {}", limits::FACE)))
            }
            [a, b] => Ok(Die { a: a as u32, b: b as u32 }),
            _ => Err(format!("an interval has two ends, as in [0,1], not {}", ends.len()).into()),
        }
    }

    /// All with no end past `largest`, in order.
    pub fn up_to(largest: u32) -> impl Iterator<Item = Die> + Clone {
        (0..largest).flat_map(move |a| (a + 1..=largest).map(move |b| Die { a, b }))
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.a, self.b)
    }
}

/// Distinct dice, in order.
#[derive(Clone, Default)]
pub struct DiceSet(Vec<Die>);

impl DiceSet {
    pub fn new(dice: Vec<Die>) -> DiceSet {
        DiceSet(dice.into_iter().ordered().dedup().collect())
    }

    pub fn dice(&self) -> &[Die] {
        &self.0
    }

    pub fn largest_face(&self) -> u32 {
        self.0.iter().map(|die| die.b).max().unwrap_or(0)
    }

    pub fn identify(&self) -> (Key, String) {
        let ends = self.0.iter().flat_map(|die| [die.a, die.b]);
        let key = [self.largest_face(), self.0.len() as u32].into_iter().chain(ends);
        (key.collect(), self.to_string())
    }
}

impl fmt::Display for DiceSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0.iter().format(","))
    }
}

/// Reads `{[0,1],[1,3]}`, `[[0,1],[1,3]]` or `[0,1] [1,3]`.
impl FromStr for DiceSet {
    type Err = String;

    fn from_str(text: &str) -> Result<DiceSet, String> {
        const FORM: &str = "a set is one or more intervals with whole ends, like `{[0,1],[1,3]}`";
        let items = parse(text).map_err(|cause| format!("{cause}; {FORM}"))?;
        let dice = match items.as_slice() {
            [Item::List(_, inner)] if only_numbers(inner).is_none_or(|ends| ends.is_empty()) => {
                inner
            }
            _ => &items,
        };
        let die = |item: &Item| -> Result<Die, Fault> {
            let Item::List(_, ends) = item else { return Err(FORM.into()) };
            Die::checked(&only_numbers(ends).ok_or(FORM)?.into_iter().map(i64::from).collect_vec())
        };
        let set = DiceSet::new(dice.iter().map(die).try_collect()?);
        match set.0.len() {
            0 => Err(FORM.into()),
            count if count > limits::DICE as usize => {
                Err(format!("a set of {count} dice is past the limit of {}", limits::DICE))
            }
            _ => Ok(set),
        }
    }
}
