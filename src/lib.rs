//! Tests conjectures about combinatorial games, exactly and on every core.
//!
//! A [`Conjecture`] is a *claim* about the *objects* of a game, with *bounds* that say how many of
//! them to try. A [`Runner`] *sweeps* it: it judges every object within the bounds. The
//! [`Findings`] are a [`Verdict`], exact counts, and the smallest counterexamples.
//!
//! In EndNim, players take boxes from a stack at either end of a row. Can the second player win
//! every row that is its own mirror image, by copying the first?
//!
//! ```
//! use std::time::Duration;
//!
//! use gainsay::{Cancel, Conjecture, Event, Runner, Verdict};
//!
//! let file = r#"
//!     domain = "endnim"
//!     assume = ["stacks > 1", "row == row[::-1]"]
//!     claim = "nim_value(row) == 0"
//! "#;
//! let conjecture = Conjecture::parse(file, &["max_boxes=12"])?;
//!
//! // Any thread can also call `cancel.cancel()`.
//! let cancel = Cancel::after(Duration::from_secs(60));
//! let findings = Runner::new().cancelled_by(&cancel).run(&conjecture, |event| {
//!     if let Event::Progress(progress) = event {
//!         eprintln!("{} rows so far", progress.objects());
//!     }
//! })?;
//!
//! // There are findings for each ruleset, and this file has one.
//! assert_eq!(findings[0].verdict(), Verdict::Refuted);
//! assert_eq!(findings[0].smallest_counterexample(), Some("[1,1,1]"));
//!
//! // The first player wins it by moving to this row.
//! assert_eq!(gainsay::evaluate("endnim", "[1,1]", "nim_value(row)", &[])?, "0");
//! # Ok::<(), gainsay::Error>(())
//! ```
//!
//! The README and the manual in `docs/` describe the files and their language.

#![warn(missing_docs)]

mod api;
mod cli;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod games;

pub use api::{Cancel, Conjecture, Error, Event, Findings, Progress, Runner, evaluate};
pub use cli::main;
pub use gainsay_engine::findings::Verdict;
