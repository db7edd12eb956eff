//! Misère EndNim: a row of stacks, from either end of which a move takes boxes.
//!
//! `solver` classifies rows, alone or by the block, `world` gives a claim its words, `sweep` goes
//! through all rows, `tiles` proves a claim for every row, and `plain` is the game again from its
//! definition, for `verify`.
//!
//! ```
//! use gainsay_domain::Domain;
//!
//! let endnim = gainsay_endnim::EndNim::default();
//! let row = endnim.read("[4, 4, 1]").unwrap();
//! assert_eq!(endnim.mirror(&row.text).unwrap(), "[1,4,4]");
//! ```

mod atoms;
mod domain;
mod foresight;
mod packed;
mod plain;
mod row;
mod solver;
mod sweep;
#[cfg(test)]
mod tests;
mod tiles;
mod world;

pub use domain::EndNim;
