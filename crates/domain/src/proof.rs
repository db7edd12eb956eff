//! Proofs for every size: what `gainsay prove` asks of a game's methods, and what they give back.
//!
//! The theorem is always the same: on every object within the settings, the assumptions and the
//! claim evaluate without error, and the claim is true wherever the assumptions are not false. The
//! settings are [`Settings::for_every_size`](crate::Settings::for_every_size): the bounds on size
//! are gone, and every other bound (with its default) and every rule stays. A method may prove more
//! than that, but never less. Tallies and records are no part of it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// An attempt that has yet to start. It has limits of its own, so it ends without a deadline too.
pub type Prover<'a> = Box<dyn FnOnce(&Watch) -> Result<Proof, Unproved> + 'a>;

#[derive(Clone, Debug)]
pub struct Proof {
    /// One word for the results, such as `tiles`.
    pub method: &'static str,
    /// What it took, for people, such as `19 summaries`.
    pub extent: String,
    /// All that `PlainGame::recheck_proof` needs beside the claim and the settings.
    pub certificate: serde_json::Value,
    /// The arithmetic step, as a formula that MONA finds valid.
    pub mona: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Unproved {
    /// What stood in the way and what to try next, as a phrase with no capital and no full stop.
    pub reason: String,
    /// Objects on which the claim may be false, least first, as text for `Domain::read`. The engine
    /// gives those within the bounds to the ordinary solver, which alone can refute.
    pub suspects: Vec<String>,
}

impl From<String> for Unproved {
    fn from(reason: String) -> Unproved {
        Unproved { reason, suspects: Vec::new() }
    }
}

impl From<&str> for Unproved {
    fn from(reason: &str) -> Unproved {
        reason.to_string().into()
    }
}

/// A certificate that stood up to the plain side.
#[derive(Clone, Debug, Default)]
pub struct Rechecked {
    /// The step that is left to MONA, derived anew. It must equal the proof's, byte for byte.
    pub mona: Option<String>,
}

/// How an attempt is stopped and followed from another thread. The default never stops it.
#[derive(Default)]
pub struct Watch {
    deadline: Option<Instant>,
    is_stopped: AtomicBool,
    progress: Mutex<String>,
}

impl Watch {
    pub fn until(deadline: Option<Instant>) -> Watch {
        Watch { deadline, ..Watch::default() }
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// A method asks at least every tenth of a second. It costs one reading of the clock.
    pub fn is_over(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    pub fn check(&self) -> Result<(), Unproved> {
        if self.is_over() { Err("it was stopped before it ended".into()) } else { Ok(()) }
    }

    /// Says how far it has come, such as `1,200 summaries`.
    pub fn report(&self, progress: String) {
        *self.progress.lock().expect("no holder panics") = progress;
    }

    pub fn progress(&self) -> String {
        self.progress.lock().expect("no holder panics").clone()
    }
}
