//! Turns signals and time limits into a stop, and waits for work until one comes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gainsay_engine::background::Background;
use gainsay_engine::run::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Most loading is over in a moment, and a run that gets past it leaves results.
const GRACE_TO_LOAD: Duration = Duration::from_millis(800);
const TICK: Duration = Duration::from_millis(20);

/// A token that a signal cancels.
pub fn listen(time_limit: Option<Duration>) -> Result<Cancel> {
    let cancel = time_limit.map_or_else(Cancel::default, Cancel::after);
    let register = |signal, flag| {
        signal_hook::flag::register(signal, flag).context("cannot listen for signals")
    };
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        register(signal, cancel.flag())?;
    }
    // Caught, a file past its quota is an error that can be reported, rather than sudden death.
    #[cfg(unix)]
    register(signal_hook::consts::SIGXFSZ, Default::default())?;
    Ok(cancel)
}

/// Does work that changes no result on a thread of its own, and leaves it behind at a stop.
pub fn unless_stopped<T: Send + 'static>(
    cancel: &Cancel,
    load: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let loading = Background::start(load)?;
    let stop = || cancel.reason_after(GRACE_TO_LOAD);
    let speak = |seconds| say!("[{seconds} s] still loading the files and their saved progress");
    match watch(&loading, stop, &mut Pauses::seconds(5, u64::MAX), speak)? {
        Ok(loaded) => loaded.map(Some),
        Err(reason) => {
            say!("stopped {reason} while loading; nothing was swept, and no result was changed");
            Ok(None)
        }
    }
}

/// Gives the result of the work, or else the first reason that `stop` has to leave it behind.
/// After each pause, `speak` gets the seconds gone by.
pub fn watch<T: Send + 'static, Reason>(
    work: &Background<T>,
    stop: impl Fn() -> Option<Reason>,
    pauses: &mut Pauses,
    mut speak: impl FnMut(u64),
) -> Result<Result<T, Reason>> {
    loop {
        if let Some(reason) = stop() {
            return Ok(Err(reason));
        }
        if let Some(result) = work.wait(TICK)? {
            return Ok(Ok(result));
        }
        pauses.ended().into_iter().for_each(&mut speak);
    }
}

/// The pauses between lines of progress, in seconds. They double until they reach the longest.
pub struct Pauses {
    start: Instant,
    end: u64,
    longest: u64,
}

impl Pauses {
    pub fn seconds(first: u64, longest: u64) -> Pauses {
        Pauses { start: Instant::now(), end: first, longest }
    }

    /// The seconds since the start, if a pause is over. The next then begins.
    pub fn ended(&mut self) -> Option<u64> {
        let now = Some(self.start.elapsed().as_secs()).filter(|&now| now >= self.end)?;
        self.end = now + now.min(self.longest);
        Some(now)
    }
}

/// The signal of a closed terminal, unless it is being ignored, as under `nohup`.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    // SAFETY: with no new action, `sigaction` only fills in the present one.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}
