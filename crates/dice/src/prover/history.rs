//! The recurrence as linear maps on windows, and what the actual orbit does under them.

use std::collections::HashMap;
use std::iter;

use dashu_int::IBig;
use itertools::Itertools;

use super::cone::{Cone, Vector, dot, negated};
use crate::set::{DiceSet, Die, Play};

/// The dice that tie for best at one pile, a bit each.
pub type Choice = u32;

/// Windows are newest first, and only their direction matters.
pub struct Recurrence {
    /// For each die that may be chosen, `scale` times its worth as a function of the window.
    pub rolls: Vec<Vector>,
    /// The same for the die that is claimed idle.
    pub idle: Option<Vector>,
    pub width: usize,
    scale: usize,
}

impl Recurrence {
    /// None if the dice are too many, or their numbers of sides too unlike, for the integers to
    /// stay short.
    pub fn new(set: &DiceSet, idle: Option<&Die>) -> Option<Self> {
        let scale = set.scale()?;
        let roll = |die: &Die| -> Vector {
            let weight = |face| {
                die.faces().iter().filter(|&&f| f == face).count() * scale / die.faces().len()
            };
            (1..=set.largest_face()).map(|face| -IBig::from(weight(face))).collect()
        };
        let rolls = set.dice().iter().filter(|&die| Some(die) != idle).map(roll).collect_vec();
        let fits = (1..=Choice::BITS as usize).contains(&rolls.len());
        let width = set.largest_face() as usize;
        fits.then(|| Self { rolls, idle: idle.map(roll), width, scale })
    }

    /// The next window if `die` is rolled.
    pub fn step(&self, window: &[IBig], die: usize) -> Vector {
        iter::once(dot(&self.rolls[die], window))
            .chain(window[..self.width - 1].iter().map(|x| x * self.scale))
            .collect()
    }
}

/// The orbit up to some pile, played without the idle die.
pub struct History {
    /// The window at each pile, from 0.
    pub windows: Vec<Vector>,
    /// The choice at each pile, from 1.
    pub choices: Vec<Choice>,
}

/// For each run of `context` choices, the linear equations that held of the window after it
/// whenever it was seen.
#[derive(Default)]
pub struct Equations {
    pub context: usize,
    by_context: HashMap<Vec<Choice>, Vec<Vector>>,
}

impl Equations {
    pub fn is_empty(&self) -> bool {
        self.by_context.is_empty()
    }

    pub fn after(&self, word: &[Choice]) -> &[Vector] {
        let start = word.len().checked_sub(self.context);
        start.and_then(|start| self.by_context.get(&word[start..])).map_or(&[], Vec::as_slice)
    }
}

impl History {
    /// None if the idle die is strictly best on the way.
    pub fn play(recurrence: &Recurrence, play: Play, piles: usize) -> Option<Self> {
        let finished = IBig::from(play.final_sign());
        let mut history =
            Self { windows: vec![vec![finished; recurrence.width]], choices: Vec::new() };
        for pile in 0..piles {
            let window = &history.windows[pile];
            let worths = recurrence.rolls.iter().map(|roll| dot(roll, window)).collect_vec();
            let best = (0..worths.len()).max_set_by_key(|&die| &worths[die]);
            if recurrence.idle.as_ref().is_some_and(|idle| dot(idle, window) > worths[best[0]]) {
                return None;
            }
            history.choices.push(best.iter().map(|die| 1 << die).sum());
            history.windows.push(recurrence.step(window, best[0]));
        }
        Some(history)
    }

    /// Guesses equations from the last three quarters of the history, by when the orbit has usually
    /// settled.
    pub fn equations(&self, context: usize) -> Equations {
        let piles = self.choices.len();
        let width = self.windows[0].len();
        let seen = (context.max(piles / 4)..=piles)
            .into_group_map_by(|&pile| &self.choices[pile - context..pile]);
        let by_context = seen.into_iter().filter_map(|(word, piles)| {
            let mut normals = Cone::everything(width);
            for &pile in &piles {
                normals.cut(&self.windows[pile]);
                normals.cut(&negated(&self.windows[pile]));
            }
            // A few windows always satisfy some equation; it means something only if a further one
            // does too.
            let rank = width - normals.lines().len();
            (rank < width && rank < piles.len()).then(|| (word.to_vec(), normals.lines().to_vec()))
        });
        Equations { context, by_context: by_context.collect() }
    }
}
