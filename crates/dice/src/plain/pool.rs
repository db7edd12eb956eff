//! The dice that a sweep chooses from.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

/// Whether no face shows too often, and the die is no multiple of a smaller one. Its faces ascend.
pub fn has_swept_weights(die: &[u32], max_repeats: u32) -> bool {
    let weights = die.chunk_by(u32::eq).map(<[u32]>::len).collect_vec();
    let divides_all = |factor| weights.iter().all(|weight| weight % factor == 0);
    weights.iter().all(|&weight| weight <= max_repeats as usize)
        && !(2..=weights[0]).any(divides_all)
}

/// Every such die with faces up to `size`, in order.
pub fn pool(size: u32, sides: RangeInclusive<u32>, max_repeats: u32) -> Vec<Vec<u32>> {
    sides
        .take_while(|&sides| sides <= size * max_repeats)
        .flat_map(|sides| ascending(1..size + 1, sides, max_repeats))
        .filter(|die| has_swept_weights(die, max_repeats))
        .collect()
}

/// The ascending lists of so many of these faces, in order.
fn ascending(faces: Range<u32>, length: u32, max_repeats: u32) -> Vec<Vec<u32>> {
    if length == 0 {
        return vec![Vec::new()];
    }
    let mut lists = Vec::new();
    for least in faces.clone().filter(|least| (faces.end - least) * max_repeats >= length) {
        for times in (1..=max_repeats.min(length)).rev() {
            let rests = ascending(least + 1..faces.end, length - times, max_repeats);
            let start = vec![least; times as usize];
            lists.extend(rests.iter().map(|rest| [&start[..], rest].concat()));
        }
    }
    lists
}
