//! The subtraction game with continuous dice: choose an interval, and take a uniform amount from it.
//!
//! `solver` encloses the chances by pieces of polynomials, and `plain` again on a grid, for `verify`.
//!
//! ```
//! use gainsay_domain::Domain;
//!
//! let dice = gainsay_continuous::ContinuousDice::default();
//! assert_eq!(dice.read("{[1, 3], [0, 1]}").unwrap().text, "{[0,1],[1,3]}");
//! ```

mod domain;
mod limits;
mod plain;
mod polynomial;
mod set;
mod settings;
mod show;
mod solver;
mod sweep;
mod world;

pub use domain::ContinuousDice;
