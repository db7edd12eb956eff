//! The kinds of picture that a game's file can name. A graph needs no name.

mod board;
mod dominoes;
mod graph;
mod layout;
mod maze;

use gainsay_domain::picture::canvas::{Canvas, Label, text_width};
use gainsay_domain::picture::columns;
use gainsay_domain::plain::numbers;
use gainsay_language::Value;

use super::definition::Definition;

pub const KINDS: [&str; 5] = ["board", "dominoes", "maze", "stacks", "heaps"];

/// `None` if the game names no picture, or the position is not of the shape that it draws.
pub fn draw(definition: &Definition, position: &Value) -> Option<String> {
    // In a list by itself, a graph keeps its numbering.
    let items = position.items().unwrap_or_else(|_| vec![position.clone()].into());
    if let [Value::Graph(graph)] = &items[..] {
        return Some(graph::draw(graph));
    }
    let piles = || match position {
        Value::Number(_) => numbers(&Value::sequence([position.clone()]), 0..=u32::MAX).ok(),
        _ => numbers(position, 0..=u32::MAX).ok(),
    };
    match definition.source.picture.as_ref()?.value.as_str() {
        "board" => board::draw(position),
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

/// A fill that is pale enough to write a mark on. Left's are blue and Right's red, by custom.
fn tint(mark: &str) -> &'static str {
    const OTHERS: [&str; 4] = ["#b3e2d5", "#f0d7e5", "#f8e2b3", "#c4c4c4"];
    match mark {
        "." => "#ececec",
        "L" | "l" | "B" | "b" => "#b3d5e8",
        "R" | "r" => "#f5c4a1",
        _ => OTHERS[mark.bytes().map(usize::from).sum::<usize>() % OTHERS.len()],
    }
}

/// What stands for an empty position.
fn nothing(remark: &str) -> String {
    let width = text_width(remark) + 20.0;
    let mut canvas = Canvas::new(format!("A position with {remark}"), width, 36.0);
    canvas.text((width / 2.0, 18.0), "middle", Label::plain(remark));
    canvas.to_string()
}
