//! The results folder and what is shown from it.

pub mod picture;
pub mod record;
pub mod report;
pub mod results;
pub mod sheet;
pub mod terminal;
