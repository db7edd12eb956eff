//! Games that are given by their rules: heap games, by an octal code or the amounts to take, and
//! games in files, whose positions and moves are written in the claim language.
//!
//! ```
//! use gainsay_domain::sheet::Style;
//! use gainsay_domain::{Domain, Settings};
//! use gainsay_rules::file::FileGame;
//!
//! let text = "game = { positions = '[size]', size = 'position', moves = 'range(position)' }";
//! let nim = FileGame::new("nim", text).unwrap();
//! let sheet = nim.sheet(&Settings::default(), "5", Style::Table).unwrap();
//! assert!(sheet.facts.contains(&("nim_value", "5".into())));
//! ```

pub mod file;
mod fold;
mod grid;
pub mod heap;
