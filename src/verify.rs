//! Plain solvers straight from the rules: the second opinion behind `gainsay verify` and the property tests.
//!
//! They share the claim language with the sweep, but no solver and no way of listing objects.

pub mod audit;
pub mod certificates;
pub mod dice;
pub mod impartial;
mod objects;
#[cfg(test)]
mod tests;
mod worlds;
