//! What standalone SVG pictures are drawn with, for the report and for papers.
//!
//! They use no style sheet, script or id, so any editor opens them and any number can share a page.
//! Floats only place the marks: what is marked comes from the exact solvers.

pub mod axis;
pub mod canvas;
pub mod columns;
