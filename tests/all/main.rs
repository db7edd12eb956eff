//! The tests of the whole program. They are one test program, so that they are linked once and run side by side.

mod as_people_write;
mod bad_input;
mod commands;
mod common;
mod dice_shards;
mod docs;
mod formula;
mod games;
mod guess;
mod known_sums;
mod layers;
mod long_runs;
mod partial_answers;
mod quotient;
mod recurrence;
mod reference;
mod report;
mod shipped;
mod table;
mod traps;
mod variants;
mod verify;
mod words;
