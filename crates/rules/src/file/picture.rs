//! The kinds of picture that a game's file can name.

mod dominoes;
mod maze;

use gainsay_domain::picture::columns;
use gainsay_domain::plain::numbers;
use gainsay_language::Value;

use super::definition::Definition;

pub const KINDS: [&str; 4] = ["dominoes", "maze", "stacks", "heaps"];

/// `None` if the game names no picture, or the position is not of the shape that it draws.
pub fn draw(definition: &Definition, position: &Value) -> Option<String> {
    let piles = || match position {
        Value::Number(_) => numbers(&Value::sequence([position.clone()]), 0..=u32::MAX).ok(),
        _ => numbers(position, 0..=u32::MAX).ok(),
    };
    match definition.picture.as_deref()? {
        "dominoes" => Some(dominoes::row(position.as_text().ok()?)),
        "maze" => {
            let rows = position.items().ok()?;
            let grid: Option<Vec<_>> = rows.iter().map(|row| numbers(row, 0..=3).ok()).collect();
            Some(maze::board(&grid?))
        }
        "stacks" => Some(columns::row(&piles()?)),
        "heaps" => Some(columns::heaps(&piles()?)),
        _ => None,
    }
}
