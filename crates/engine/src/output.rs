//! The results folder and what is shown from it.

pub mod extent;
pub mod record;
pub mod report;
pub mod results;
pub mod terminal;
