//! Statements about all piles, with their certificates.

pub mod certificate;
mod cone;
pub mod convergence;
mod history;
mod induction;
mod invariant;
mod obligation;
mod patterns;
mod signs;
pub mod solver;
mod strategy;

pub use strategy::{Limits, prove_convergence, prove_never_strictly_best};
