//! Games that are given by their rules: heap games, and games in files.

pub mod file;
pub mod heap;
