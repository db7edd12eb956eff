//! Dice and dice sets, in normal form and in the order that "smallest" means.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use gainsay_domain::totals::Key;
use gainsay_language::Fault;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Play {
    /// Whoever takes the last counter wins.
    #[default]
    Normal,
    Misere,
}

impl Play {
    /// The sign of p − 1/2 once the pile is empty.
    pub fn final_sign(self) -> i8 {
        if self == Play::Misere { 1 } else { -1 }
    }

    pub fn name(self) -> &'static str {
        if self == Play::Misere { "misère" } else { "normal" }
    }
}

/// Faces in ascending order. A repeated face is that much more likely.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Die(Vec<u32>);

impl Die {
    /// For faces known to be valid; `checked` is for those that a user gave.
    pub fn new(mut faces: Vec<u32>) -> Die {
        faces.sort_unstable();
        Die(faces)
    }

    pub fn checked(faces: Vec<i64>) -> Result<Die, Fault> {
        let face = |face: i64| match face {
            ..1 => Err(format!("a face must be at least 1, not {face}").into()),
            _ if face > limits::FACE.into() => Err(Fault::limit(format!(
                "the face {face} is past the limit of {}",
                limits::grouped(limits::FACE)
            ))),
            _ => Ok(face as u32),
        };
        let faces: Vec<u32> = faces.into_iter().map(face).try_collect()?;
        match faces.len() {
            0 => Err("a die needs at least one face".into()),
            1..=limits::SIDES => Ok(Die::new(faces)),
            sides => Err(Fault::limit(format!(
                "a die of {sides} sides is past the limit of {}",
                limits::grouped(limits::SIDES)
            ))),
        }
    }

    pub fn faces(&self) -> &[u32] {
        &self.0
    }
}

impl Ord for Die {
    fn cmp(&self, other: &Die) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Die {
    fn partial_cmp(&self, other: &Die) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.0.iter().format(","))
    }
}

/// One or more distinct dice, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DiceSet(Vec<Die>);

impl DiceSet {
    pub fn new(mut dice: Vec<Die>) -> Result<DiceSet, String> {
        dice.sort_unstable();
        dice.dedup();
        if dice.is_empty() {
            Err("a dice set needs at least one die".into())
        } else {
            Ok(DiceSet(dice))
        }
    }

    /// The set of one or more dice that are known to be valid.
    pub fn of<'a>(dice: impl Iterator<Item = &'a [u32]>) -> DiceSet {
        DiceSet::new(dice.map(|faces| Die::new(faces.to_vec())).collect())
            .expect("a swept set has a die")
    }

    pub fn identify(&self) -> (Key, String) {
        (key(self.largest_face(), self.0.iter().map(Die::faces)), self.to_string())
    }

    pub fn dice(&self) -> &[Die] {
        &self.0
    }

    pub fn largest_face(&self) -> u32 {
        self.0.iter().flat_map(Die::faces).copied().max().unwrap_or(0)
    }

    /// The least common multiple of the dice's sides, unless it is past its limit.
    pub fn scale(&self) -> Option<usize> {
        (1..=limits::SCALE).find(|scale| self.0.iter().all(|die| scale % die.0.len() == 0))
    }
}

impl fmt::Display for DiceSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0.iter().format(","))
    }
}

impl FromStr for DiceSet {
    type Err = String;

    fn from_str(text: &str) -> Result<DiceSet, String> {
        let groups = super::spelling::groups(text)?;
        let die = |faces: Vec<u32>| Die::checked(faces.into_iter().map(i64::from).collect());
        DiceSet::new(groups.into_iter().map(die).try_collect()?)
    }
}

/// The key of a set whose dice are in order.
pub fn key<'a>(size: u32, dice: impl Iterator<Item = &'a [u32]>) -> Key {
    let mut key = vec![size, 0];
    for faces in dice {
        key[1] += 1;
        key.push(faces.len() as u32);
        key.extend_from_slice(faces);
    }
    key
}
