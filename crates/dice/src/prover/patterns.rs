//! The patterns of signs that an orbit must approach if it does not converge.

use std::collections::HashSet;
use std::iter;

use itertools::Itertools;

use crate::set::{DiceSet, Die};

/// The windows, newest first, that lie on a cycle of the sign automaton and are not all blank.
/// They are in order. Tries all 3^n.
pub fn lasting(set: &DiceSet) -> Vec<Vec<i8>> {
    let successor = |window: &Vec<i8>| -> Vec<i8> {
        let only = |sign: i8| {
            move |die: &Die| die.faces().iter().all(|&face| window[face as usize - 1] == sign)
        };
        let sign =
            i8::from(set.dice().iter().any(only(-1))) - i8::from(set.dice().iter().all(only(1)));
        iter::once(sign).chain(window.iter().copied()).take(window.len()).collect()
    };
    let all = iter::repeat_n(-1..=1, set.largest_face() as usize).multi_cartesian_product();
    let mut windows = all.collect_vec();
    loop {
        let reached: HashSet<_> = windows.iter().map(successor).collect();
        if reached.len() == windows.len() {
            windows.retain(|window| window.iter().any(|&sign| sign != 0));
            return windows;
        }
        windows.retain(|window| reached.contains(window));
    }
}
