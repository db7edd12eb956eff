//! For games whose position is a list of piles of counters, from which a move takes some.

use gainsay_language::{Eval, Value};
use gainsay_math::limits;
use itertools::Itertools;

use crate::{Settings, plain};

/// The amounts that a move may take, unless it may take any.
#[derive(Clone)]
pub struct PlainTake(pub Option<Vec<u32>>);

impl PlainTake {
    pub fn of(settings: &Settings) -> PlainTake {
        let amounts = settings.rules.get("take").map(|amounts| amounts.split(','));
        PlainTake(amounts.map(|amounts| amounts.flat_map(str::parse).collect()))
    }

    /// What each move leaves of one pile.
    pub fn remainders(&self, pile: u32) -> Vec<u32> {
        match &self.0 {
            None => (0..pile).collect(),
            Some(amounts) => amounts.iter().filter_map(|&taken| pile.checked_sub(taken)).collect(),
        }
    }

    pub fn value(&self) -> Eval<Value> {
        Ok(Value::integers(self.0.as_ref().ok_or("no `take` is set")?))
    }
}

pub fn spell_list(piles: &[u32]) -> String {
    format!("[{}]", piles.iter().join(","))
}

pub fn parse_list(text: &str) -> Result<Vec<u32>, String> {
    serde_json::from_str(text).map_err(|_| format!("{text} is not a list of numbers"))
}

pub fn read_list(value: &Value) -> Eval<Vec<u32>> {
    let piles = plain::numbers(value, 0..=limits::BOXES)?;
    if piles.iter().map(|&pile| u64::from(pile)).sum::<u64>() > limits::BOXES.into() {
        return Err("the position is too large".into());
    }
    Ok(piles)
}
