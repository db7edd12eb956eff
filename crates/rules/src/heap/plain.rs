//! Heap games from their definitions, for `gainsay verify` and the property tests.

mod proof;
pub mod rare;

use std::ops::RangeInclusive;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::{
    PlainRules, PlainSolver, PlainTake, mex, normal_outcome, parse_list, read_list, spell_list,
};
use gainsay_domain::plain::{Deadline, PlainGame, range};
use gainsay_domain::proof::{Rechecked, Watch};
use gainsay_language::{Eval, Value, Word};
use gainsay_math::limits;
use gainsay_math::order::Order;
use itertools::Itertools;

use self::rare::RareHeaps;
use super::finite::METHOD;

#[derive(Clone)]
pub struct HeapMoves {
    pub take: PlainTake,
    /// The digits of an octal code, from the one before the point. They overrule `take`.
    pub code: Option<Vec<u32>>,
}

impl HeapMoves {
    fn is_nim(&self) -> bool {
        self.code.is_none() && self.take.0.is_none()
    }

    /// The two heaps, perhaps empty, that each move leaves of one.
    fn remainders(&self, heap: u32) -> Vec<[u32; 2]> {
        let Some(digits) = &self.code else {
            return self.take.remainders(heap).into_iter().map(|left| [left, 0]).collect();
        };
        let mut remainders = Vec::new();
        for (taken, digit) in (0..=heap).zip(digits) {
            let left = heap - taken;
            let may_leave = |heaps: u32| digit >> heaps & 1 == 1;
            if may_leave(left.min(1)) {
                remainders.push([left, 0]);
            }
            if may_leave(2) {
                remainders.extend((1..left).map(|one| [one, left - one]));
            }
        }
        remainders
    }
}

fn normal(heaps: Vec<u32>) -> Vec<u32> {
    heaps.into_iter().filter(|&heap| heap > 0).sorted_unstable().rev().collect()
}

fn largest(heaps: &[u32]) -> u32 {
    heaps.iter().copied().max().unwrap_or(0)
}

/// Smallest first, and without repeats.
fn in_order(positions: Vec<Vec<u32>>) -> impl Iterator<Item = Vec<u32>> {
    let key = |heaps: &Vec<u32>| (largest(heaps), heaps.len(), heaps.clone());
    positions.into_iter().ordered_by_key(key).dedup()
}

impl PlainRules for HeapMoves {
    fn options(&self, heaps: &[u32]) -> Vec<Vec<u32>> {
        let mut found = Vec::new();
        for (place, &heap) in heaps.iter().enumerate() {
            for left in self.remainders(heap) {
                found.push(normal([&heaps[..place], &left, &heaps[place + 1..]].concat()));
            }
        }
        in_order(found).collect()
    }

    fn position(&self, value: &Value) -> Eval<Vec<u32>> {
        read_list(value).map(normal)
    }

    fn value(&self, heaps: &[u32]) -> Value {
        Value::integers(heaps)
    }
}

/// The nim-value of each single heap from 0, as far as they have been needed.
#[derive(Default)]
pub struct PlainNimValues(Vec<u32>);

impl PlainNimValues {
    /// The xor of the heaps' own values, by the Sprague-Grundy theorem. A whole game tree would be
    /// out of reach at sizes that a sweep of nim-values passes in a moment.
    pub fn of(&mut self, heaps: &[u32], moves: &HeapMoves, deadline: Deadline) -> Eval<u32> {
        for heap in self.0.len() as u32..=largest(heaps) {
            deadline.check()?;
            self.0.push(mex(moves.remainders(heap).iter().map(|left| self.xor(left))));
        }
        Ok(self.xor(heaps))
    }

    fn xor(&self, heaps: &[u32]) -> u32 {
        heaps.iter().fold(0, |sum, &heap| sum ^ self.0[heap as usize])
    }
}

pub struct PlainHeaps {
    sizes: RangeInclusive<u32>,
    counts: RangeInclusive<u32>,
    moves: HeapMoves,
    solver: PlainSolver,
    nim_values: PlainNimValues,
    large_heaps: RareHeaps,
    settings: Settings,
    words: Vec<Word>,
    size: u32,
}

impl PlainHeaps {
    pub fn new(settings: &Settings, words: Vec<Word>) -> PlainHeaps {
        let code = settings.rules.get("code");
        let code = code.map(|code| code.chars().filter_map(|digit| digit.to_digit(8)).collect());
        let moves = HeapMoves { take: PlainTake::of(settings), code };
        PlainHeaps {
            sizes: range(settings, "heap", 1..=u32::MAX),
            counts: range(settings, "heaps", 1..=1),
            large_heaps: RareHeaps::new(&moves),
            solver: PlainSolver::new(moves.clone()),
            moves,
            nim_values: PlainNimValues::default(),
            settings: settings.clone(),
            words,
            size: 0,
        }
    }

    /// A single heap may be past the limit on other positions.
    fn nim_value(&mut self, heaps: &Value, deadline: Deadline) -> Eval<u32> {
        match heaps.wholes()?[..] {
            [heap] if heap > i64::from(limits::BOXES) && heap <= i64::from(limits::HEAP) => {
                self.large_heaps.of(heap as usize, deadline)
            }
            _ => self.nim_values.of(&read_list(heaps)?, &self.moves, deadline),
        }
    }
}

impl PlainGame for PlainHeaps {
    fn is_within_bounds(&self, object: &str) -> bool {
        parse_list(object).is_ok_and(|heaps| {
            // The empty position is one heap of 0.
            let count = heaps.len().max(1) as u32;
            self.sizes.contains(&largest(&heaps)) && self.counts.contains(&count)
        })
    }

    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>> {
        let counts = self.counts.clone().filter(|_| self.sizes.contains(&size));
        let positions = counts
            .flat_map(|count| (1..=size).combinations_with_replacement(count as usize - 1))
            .take(most.saturating_add(1))
            .map(|others| normal([others, vec![size]].concat()));
        in_order(positions.collect()).map(|heaps| vec![spell_list(&heaps)]).collect()
    }

    fn load(&mut self, object: &str) -> Result<Value, String> {
        let heaps = parse_list(object)?;
        self.solver.make_room();
        self.size = largest(&heaps);
        Ok(Value::integers(&heaps))
    }

    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value> {
        let name = word.name;
        self.solver.deadline = deadline;
        match (name, arguments) {
            ("heap" | "size", _) => Ok(Value::integer(self.size)),
            ("code", _) => {
                Ok(Value::text(self.settings.rules.get("code").ok_or("no `code` is set")?))
            }
            ("outcome", parts) => normal_outcome(parts, |heaps| self.nim_value(heaps, deadline)),
            ("take", _) => self.moves.take.value(),
            ("nim_value", [heaps]) => self.nim_value(heaps, deadline).map(Value::integer),
            _ => self.solver.word(name, arguments),
        }
    }

    fn method_of_proof(&self) -> Option<&'static str> {
        Some(METHOD)
    }

    fn recheck_proof(
        &mut self,
        claim: &Claim,
        certificate: &serde_json::Value,
        watch: &Watch,
    ) -> Result<Rechecked, String> {
        proof::recheck(claim, &self.words, &self.settings, &self.moves, certificate, watch)
            .map_err(|unproved| unproved.reason)
    }
}
