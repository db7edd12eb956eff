//! The `.progress` folder inside a results folder: the lock, and one snapshot for each fingerprint.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::lock::Lock;
use crate::durable;
use crate::sweep::Snapshot;

const FOLDER: &str = ".progress";

/// Holds the lock on a results folder until it is dropped or the process ends, however it ends.
pub struct Store {
    folder: PathBuf,
    _lock: Lock,
}

impl Store {
    pub fn folder(results: &Path) -> PathBuf {
        results.join(FOLDER)
    }

    pub fn open(results: &Path) -> Result<Store> {
        let folder = Store::folder(results);
        let unwritable = || {
            format!("cannot write to the folder {}; choose another with --out", results.display())
        };
        fs::create_dir_all(&folder).with_context(unwritable)?;
        let Some(lock) = Lock::take(&folder).with_context(unwritable)? else {
            bail!(
                "the folder {0} is in use by another gainsay run; see `gainsay status {0}`, \
                 or choose another with --out",
                results.display()
            );
        };
        durable::remove_leftovers(results);
        durable::remove_leftovers(&folder);
        durable::write(folder.join(".gitignore"), durable::text("*\n"))?;
        Ok(Store { folder, _lock: lock })
    }

    /// Whether a run has the folder now.
    pub fn is_in_use(results: &Path) -> bool {
        Lock::is_held(&Store::folder(results))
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

    /// Gives a snapshot another name. If one has that name already, the one that is further on
    /// gets it, and the other is kept as `.old`.
    pub fn rename(&self, old: &str, new: &str) -> Result<()> {
        let Some(snapshot) = self.load(old)? else { return Ok(()) };
        let keep = |name: &str| {
            let path = self.path(name);
            fs::rename(&path, self.path(old).with_extension("old"))
                .with_context(|| format!("cannot rename {}", path.display()))
        };
        match self.load(new)? {
            Some(other) if !snapshot.is_ahead_of(&other) => return keep(old),
            Some(_) => keep(new)?,
            None => {}
        }
        self.save(&Snapshot { fingerprint: new.into(), ..snapshot }, &|| false)?;
        durable::remove(&self.path(old))
    }

    pub fn has(&self, fingerprint: &str) -> bool {
        self.path(fingerprint).exists()
    }

    /// Keeps a snapshot that cannot be used under another name, in case it can be mended.
    pub fn set_aside(&self, fingerprint: &str) -> Result<()> {
        let path = self.path(fingerprint);
        fs::rename(&path, path.with_extension("damaged"))
            .with_context(|| format!("cannot rename {}", path.display()))
    }

    /// Once `is_late`, a long snapshot is left as it was, and this gives false.
    pub fn save(&self, snapshot: &Snapshot, is_late: &dyn Fn() -> bool) -> Result<bool> {
        let contents = durable::hurried(Box::new(|out| snapshot.write(out)), is_late);
        match durable::write(self.path(&snapshot.fingerprint), contents) {
            Err(error) if durable::was_given_up(&error) => Ok(false),
            written => written.map(|()| true),
        }
    }
}
