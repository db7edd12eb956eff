//! What a results folder holds, and the formats that it is kept in.

pub mod annex;
mod history;
pub mod hunted;
mod kept;
mod lock;
mod progress;
pub mod proof;
pub mod record;
pub mod results;
pub mod shards;
mod versioned;

pub use history::History;
pub use kept::KeptRun;
pub use progress::Store;
