//! What a job hands to a worker, and what it gets back.

use std::sync::Arc;

use gainsay_domain::totals::{Description, List, Listing, Totals};
use gainsay_domain::{Effort, StoredTask};

/// Side work waits until the sweep has run this many times as long as that work last took.
pub const PATIENCE: f64 = 200.0;

/// Some listed objects, smallest first.
pub type Batch = Vec<(List, Arc<Listing>)>;

#[derive(Clone)]
pub enum Work {
    Sweep(StoredTask),
    /// Cut a task, and keep this shard's part.
    Cut(StoredTask),
    /// Work out witnesses, records and certificates.
    Describe(Batch),
    /// Estimate the time for these tasks, each of which counts so many times.
    Sample(Vec<(StoredTask, f64)>, Effort),
}

pub enum Done {
    Swept(Totals, Vec<StoredTask>),
    Cut(Vec<StoredTask>, String),
    /// As many of the listings as there was time for, from the first.
    Described(Vec<Arc<Description>>),
    Sampled(Option<f64>),
    /// A fault of the machine or of gainsay. The work stays open for the next run.
    BrokeDown(String),
}
