//! The outcomes in a part of a game with loops, by retrograde analysis.

use smallvec::SmallVec;

use super::part::{Link, Part};
use crate::fold::{DRAWN, LOST, WON};

/// A position is won if some option is lost, and lost once all are won. What is left is drawn.
pub fn outcomes(part: &Part) -> Vec<u32> {
    let count = part.members.len();
    let (mut codes, mut settled) = (vec![DRAWN; count], Vec::new());
    // For each member, its options that are not known to be won, and the members that move to it.
    let (mut hopes, mut sources) = (vec![0; count], vec![SmallVec::<[u32; 4]>::new(); count]);
    for (member, own) in part.members.iter().enumerate() {
        let options = &part.links[own.results.clone()];
        hopes[member] = options.iter().filter(|&&link| link != Link::Solved(WON)).count();
        for link in options {
            if let Link::Inside(option) = *link {
                sources[option as usize].push(member as u32);
            }
        }
        let is_won = options.contains(&Link::Solved(LOST)) || part.is_won_at_once(member);
        if is_won || hopes[member] == 0 {
            codes[member] = if is_won { WON } else { LOST };
            settled.push(member);
        }
    }
    while let Some(option) = settled.pop() {
        for member in sources[option].iter().map(|&member| member as usize) {
            hopes[member] -= 1;
            if codes[member] == DRAWN && (codes[option] == LOST || hopes[member] == 0) {
                codes[member] = if codes[option] == LOST { WON } else { LOST };
                settled.push(member);
            }
        }
    }
    codes
}
