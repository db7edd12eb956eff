//! Turns signals and time limits into a stop.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use gainsay_engine::run::Cancel;
use gainsay_math::limits;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Most loading is over in a moment, and a run that gets past it leaves results.
const GRACE_TO_LOAD: Duration = Duration::from_millis(800);
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

/// A token that a signal cancels.
pub fn listen(time_limit: Option<Duration>) -> Result<Cancel> {
    let cancel = time_limit.map_or_else(Cancel::new, Cancel::after);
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
    let (sender, receiver) = mpsc::channel();
    let loader = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
    loader.spawn(move || drop(sender.send(load()))).context("cannot start a thread")?;
    let mut next_message = cancel.age() + LONGEST_SILENCE;
    loop {
        if let Some(reason) = cancel.reason_after(GRACE_TO_LOAD) {
            say!("stopped {reason} while loading; nothing was swept, and no result was changed");
            return Ok(None);
        }
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(loaded) => return loaded.map(Some),
            Err(RecvTimeoutError::Disconnected) => {
                bail!("gainsay itself failed; please report this")
            }
            Err(RecvTimeoutError::Timeout) if cancel.age() >= next_message => {
                let seconds = next_message.as_secs();
                say!("[{seconds} s] still loading the files and their saved progress");
                next_message *= 2;
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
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
