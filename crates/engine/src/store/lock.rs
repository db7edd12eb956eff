//! Tells whether a run has a results folder: by a lock, and by a heartbeat where a lock cannot be
//! seen.
//!
//! Some cluster file systems have no locks, or keep each machine's to itself.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::background::{self, Sender, Work};

const LOCK: &str = "lock";
/// It names the machine on which the lock can be seen, if there is one.
const HEARTBEAT: &str = "heartbeat";
const BEAT: Duration = Duration::from_secs(1);
/// Long enough for a network file system's cache, and for clocks that differ a little.
const SILENCE_OF_THE_DEAD: Duration = Duration::from_secs(20);

/// Held until it is dropped or the process ends, however it ends.
pub struct Lock {
    _file: File,
    heart: Option<(Sender<()>, JoinHandle<()>)>,
}

fn this_machine() -> Vec<u8> {
    gethostname::gethostname().into_encoded_bytes()
}

fn is_locked(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Lock {
    /// `None` if another run has it. Without locks a second run is let in: writes are whole, so
    /// counts stay right.
    pub fn take(folder: &Path) -> io::Result<Option<Lock>> {
        // Windows locks only a file that is open for reading or writing.
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(LOCK))?;
        // `is_held` has the lock for an instant, to see whether anyone else does.
        let is_busy = |_| {
            let is_busy = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if is_busy {
                std::thread::sleep(Duration::from_millis(50));
            }
            is_busy
        };
        if (0..5).all(is_busy) {
            return Ok(None);
        }
        let machine = if is_locked(folder) { this_machine() } else { Vec::new() };
        let heart = start_heart(folder.join(HEARTBEAT), machine)?;
        Ok(Some(Lock { _file: file, heart: Some(heart) }))
    }

    pub fn is_held(folder: &Path) -> bool {
        let heartbeat = folder.join(HEARTBEAT);
        let is_out_of_sight =
            std::fs::read(&heartbeat).is_ok_and(|machine| machine != this_machine());
        let last_beat = heartbeat.metadata().and_then(|file| file.modified());
        let is_beating =
            last_beat.is_ok_and(|beat| beat.elapsed().unwrap_or_default() < SILENCE_OF_THE_DEAD);
        is_locked(folder) || is_out_of_sight && is_beating
    }
}

fn start_heart(path: PathBuf, machine: Vec<u8>) -> io::Result<(Sender<()>, JoinHandle<()>)> {
    let mut file = File::create(&path)?;
    file.write_all(&machine)?;
    let (alive, ended) = background::channel(1);
    let beat: Work = Box::new(move || {
        while ended.wait(BEAT).is_ok() {
            let _ = file.set_modified(std::time::SystemTime::now());
        }
        drop(file);
        let _ = std::fs::remove_file(path);
    });
    Ok((alive, std::thread::Builder::new().spawn(beat)?))
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((alive, beating)) = self.heart.take() {
            drop(alive);
            let _ = beating.join();
        }
    }
}
