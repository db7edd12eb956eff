//! The `.progress` folder inside a results folder: the lock, and one snapshot for each fingerprint.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Snapshot;
use crate::durable;

const FOLDER: &str = ".progress";
const LOCK: &str = "lock";

/// Holds the lock on a results folder until it is dropped or the process ends, however it ends.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    pub fn folder(results: &Path) -> PathBuf {
        results.join(FOLDER)
    }

    pub fn open(results: &Path) -> Result<Store> {
        let folder = Store::folder(results);
        let unwritable = || format!("cannot write to the folder {}; choose another with --out", results.display());
        fs::create_dir_all(&folder).with_context(unwritable)?;
        let lock = File::options().append(true).create(true).open(folder.join(LOCK)).with_context(unwritable)?;
        // `status` holds the lock for an instant, to see whether anyone else does.
        let is_busy = |_| match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                std::thread::sleep(Duration::from_millis(50));
                true
            }
            // Some cluster file systems have no locks. Writes are whole even so, and so counts stay right.
            _ => false,
        };
        if (0..5).all(is_busy) {
            bail!(
                "the folder {0} is in use by another gainsay run; see `gainsay status {0}`, or choose another with --out",
                results.display()
            );
        }
        durable::remove_leftovers(results);
        durable::remove_leftovers(&folder);
        durable::write(folder.join(".gitignore"), "*\n".into())?;
        Ok(Store { folder, _lock: lock })
    }

    /// Whether a run has the folder now.
    pub fn is_in_use(results: &Path) -> bool {
        let lock = File::open(Store::folder(results).join(LOCK));
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn path(&self, fingerprint: &str) -> PathBuf {
        self.folder.join(format!("{fingerprint}.json"))
    }

    pub fn load(&self, fingerprint: &str) -> Result<Option<Snapshot>> {
        let path = self.path(fingerprint);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let decode = || {
            let snapshot = Snapshot::decode(&bytes)?;
            ensure!(snapshot.fingerprint == fingerprint, "it belongs to another sweep");
            Ok(Some(snapshot))
        };
        decode().with_context(|| format!("the snapshot {} cannot be used", path.display()))
    }

    /// Keeps a snapshot that cannot be used under another name, in case it can be mended.
    pub fn set_aside(&self, fingerprint: &str) -> Result<()> {
        let path = self.path(fingerprint);
        fs::rename(&path, path.with_extension("damaged")).with_context(|| format!("cannot rename {}", path.display()))
    }

    pub fn save(&self, snapshot: &Snapshot) -> Result<()> {
        durable::write(self.path(&snapshot.fingerprint), snapshot.encode()?)
    }
}
