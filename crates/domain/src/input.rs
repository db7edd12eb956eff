//! Reads what people type and save.

pub mod document;
pub mod object;
pub mod table;
