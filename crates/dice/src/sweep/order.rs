//! Dice sets in order: by size, by number of dice, and then die by die.

use anyhow::Result;
use gainsay_domain::{Item, Visit};
use itertools::Itertools;

use super::DiceSpace;
use crate::pool::Pool;
use crate::set::Die;

pub fn sets(space: &DiceSpace, visit: &mut Visit) -> Result<()> {
    for size in (1..=space.max_face).filter(|&size| space.sets_of(size) != Some(0)) {
        let pool = Pool::of_size(size, space.shape);
        let dice = pool.rack.iter().map(|faces| Die::new(faces.to_vec()).to_string()).collect_vec();
        let with_largest = &pool.largest_first[..pool.with_largest];
        let all = (0..dice.len() as u32).collect_vec();
        for count in space.dice.0..=space.dice.1.min(dice.len() as u32) {
            for chosen in (0..dice.len() as u32 - 1).combinations(count as usize - 1) {
                let has_size = chosen.iter().any(|die| with_largest.binary_search(die).is_ok());
                let possible = if has_size { &all[..] } else { with_largest };
                let later = possible.partition_point(|die| Some(die) <= chosen.last());
                let start = chosen.iter().flat_map(|&die| [&dice[die as usize], ","]).join("");
                for &last in &possible[later..] {
                    let text = format!("{{{start}{}}}", dice[last as usize]);
                    visit(Item::Normal { size, text: &text })?;
                }
            }
        }
    }
    Ok(())
}
