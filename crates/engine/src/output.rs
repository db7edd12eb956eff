//! What is shown to people from a results folder.

pub mod report;
pub mod terminal;
