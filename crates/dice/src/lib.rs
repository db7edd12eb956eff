//! The stochastic subtraction game: choose a die, roll it, and take that many counters.
//!
//! `solver` gives exact chances, `sweep` goes through sets one by one or by families, `prover` and
//! `formula` speak of all piles, and `plain` is the game again from its definition, for `verify`.
//!
//! ```
//! use gainsay_domain::Domain;
//!
//! let dice = gainsay_dice::Dice::default();
//! assert_eq!(dice.read("{(3, 1), (2, 1)}").unwrap().text, "{(1,2),(1,3)}");
//! ```

mod arguments;
mod certificate;
mod domain;
mod formula;
mod limits;
mod others;
mod picture;
mod plain;
mod pool;
mod prover;
mod set;
mod settings;
mod sheet;
mod shortcuts;
mod solver;
mod spelling;
mod sweep;
#[cfg(test)]
mod tests;
mod variants;
mod words;
mod world;

pub use domain::Dice;
