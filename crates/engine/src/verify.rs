//! `gainsay verify`: holds a results folder against its game's plain solver.
//!
//! It shares with the sweep the claim language, and the reader that spells an object and gives its
//! place in the order. It shares no solver and no way of listing objects.

pub mod audit;
mod world;
