//! Long runs, in small: however a sweep is stopped, resumed or shared out, it gives the bytes of an
//! unbroken run.

mod edges;
mod failures;
mod fixtures;
mod generated;
mod harness;
mod history;
mod resuming;
mod shards;
mod sharing;
mod watching;
