//! The mathematics that every layer shares.

pub mod exact;
pub mod fault;
pub mod limits;
pub mod misere;
pub mod partizan;
pub mod text;
