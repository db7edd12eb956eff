//! The automata of the atoms, on the tracks from 0, in either base.
//!
//! The places of the Fibonacci base are worth 1, 2, 3, 5, ..., and a numeral has no two ones side by
//! side. An automaton need only be right where every track holds a numeral, so whatever picks a
//! number, as `exists` does, must first ask for one.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::automaton::{Automaton, Built, Meter};
use crate::logic::formula::{Base, BitOp, Undecided, Var};

/// The value of the digits so far, and what one more place adds to it.
type Prefix = (i128, i128);

pub struct Numerals<'a> {
    pub base: Base,
    pub meter: Meter<'a>,
}

impl Numerals<'_> {
    fn append(&self, (value, growth): Prefix, digit: i128) -> Prefix {
        let longer = value + growth + digit;
        (longer, if self.base == Base::Two { longer } else { value + digit })
    }

    /// Rejects what is no numeral on one of these tracks.
    pub fn restricted(&self, mut automaton: Automaton, tracks: &[Var]) -> Built {
        if self.base == Base::Fibonacci {
            let next = |last: Option<i128>, digit| (last? + digit < 2).then_some(digit);
            let numeral = Automaton::summing(&[1], Some(0), &next, &|s| s.is_some(), &self.meter)?;
            for &track in tracks {
                automaton =
                    automaton.and(&numeral.renamed(&|_| track, &self.meter)?, &self.meter)?;
            }
        }
        Ok(automaton)
    }

    pub fn exists(&self, track: Var, automaton: Automaton) -> Built {
        self.restricted(automaton, &[track])?.exists(track, &self.meter)
    }

    pub fn number(&self, track: Var, mut number: i128) -> Built {
        let places =
            std::iter::successors(Some(self.append((0, 0), 1)), |&p| Some(self.append(p, 0)));
        let places: Vec<_> = places.map(|p| p.0).take_while(|&place| place <= number).collect();
        let mut digits = Vec::new();
        for &place in places.iter().rev() {
            digits.push(i128::from(place <= number));
            number %= place;
        }
        let next = |read: Option<i128>, digit| match read? {
            0 if digit == 0 => Some(0),
            read => (digits.get(read as usize) == Some(&digit)).then_some(read + 1),
        };
        let is_done = |read| read == Some(digits.len() as i128);
        Automaton::summing(&[1], Some(0), &next, &is_done, &self.meter)?
            .renamed(&|_| track, &self.meter)
    }

    /// Accepts where the sum of the multiples, less `constant`, has a sign that `accepts`.
    pub fn linear(&self, factors: &[i128], constant: i128, accepts: fn(i128) -> bool) -> Built {
        if constant != 0 {
            // On a track of its own, a constant costs states by its length and not by its value.
            let track = Var(factors.len() as u32);
            let relation = self.linear(&[factors, &[-constant.signum()]].concat(), 0, accepts)?;
            let fixed = relation.and(&self.number(track, constant.abs())?, &self.meter)?;
            return self.exists(track, fixed);
        }
        // Digits move the sum by less than these, so past `above` or `below` its sign is settled.
        // The states between are finitely many, since the ratio of a prefix's two parts is the
        // base up to a bounded error.
        let down = 1 - factors.iter().filter(|&&factor| factor < 0).sum::<i128>();
        let up = 1 + factors.iter().filter(|&&factor| factor > 0).sum::<i128>();
        let (above, below) = ((2 * down, down), (-2 * up, -up));
        let next = |prefix, digits| match self.append(prefix, digits) {
            (value, growth) if value >= above.0 && growth >= above.1 => above,
            (value, growth) if value <= below.0 && growth <= below.1 => below,
            longer => longer,
        };
        Automaton::summing(
            factors,
            (0, 0),
            &next,
            &|prefix| accepts(prefix.0.signum()),
            &self.meter,
        )
    }

    pub fn bits(&self, op: BitOp) -> Built {
        let result = |ones| match op {
            BitOp::And => ones == 2,
            BitOp::Or => ones >= 1,
            BitOp::Xor => ones == 1,
        };
        let next = |right: Option<i128>, sum: i128| right.filter(|_| result(sum % 4) == (sum >= 4));
        Automaton::summing(&[1, 1, 4], Some(0), &next, &|right| right.is_some(), &self.meter)
    }

    /// For n > 0, the floor of nφ is n - 1 moved up one place, plus 1.
    pub fn golden_floor(&self) -> Built {
        let meter = &self.meter;
        let [n, floor, less, moved] = [0, 1, 2, 3].map(Var);
        // The state is the last digit of `moved`, which `less` must have next.
        let next = |due: Option<i128>, sum: i128| (due? == sum % 2).then_some(sum / 2);
        let shift =
            Automaton::summing(&[0, 0, 1, 2], Some(0), &next, &|due| due == Some(0), meter)?;
        let lowered = self.linear(&[1, 0, -1], 1, |sign| sign == 0)?;
        let raised = self.linear(&[0, 1, 0, -1], 1, |sign| sign == 0)?;
        let partly = self.exists(less, shift.and(&lowered, meter)?)?;
        let positive = self.exists(moved, partly.and(&raised, meter)?)?;
        let zero = self.number(n, 0)?.and(&self.number(floor, 0)?, meter)?;
        positive.product(&zero, true, meter)
    }

    /// The least number on a track in any accepted word, where all tracks are `restricted`.
    pub fn least(&self, automaton: &Automaton, track: Var) -> Built<Option<u64>> {
        let start = automaton.after_zeros(&|other| other == track);
        let mut seen = [(); 2].map(|()| FxHashSet::from_iter(start.iter().copied()));
        // The numerals in their order, each with the states that it reaches by a new link.
        let mut queue = VecDeque::from([((0, 0), start)]);
        while let Some((prefix, states)) = queue.pop_front() {
            let Ok(value) = u64::try_from(prefix.0) else {
                return Err(Undecided::TooLarge("the least exception has a number past 2^64"));
            };
            if states.iter().any(|&state| automaton.accepts(state)) {
                return Ok(Some(value));
            }
            for (digit, seen) in seen.iter_mut().enumerate() {
                let next = automaton.successors(&states, &|t| (t == track).then_some(digit), seen);
                if !next.is_empty() {
                    queue.push_back((self.append(prefix, digit as i128), next));
                }
            }
        }
        Ok(None)
    }
}
