//! Statements about all piles, with their certificates.

mod cone;
pub mod convergence;
mod history;
mod invariant;
pub mod obligation;
mod patterns;
mod signs;
mod strategy;

pub use strategy::{prove_convergence, prove_never_strictly_best};
