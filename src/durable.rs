//! Files that are replaced whole or not at all, whatever happens to the process, the power or the disk.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;

/// Each has a few files open, and some systems allow a process only 256.
const MOST_WRITERS: usize = 16;

/// Does a write for each item, several at once. A write mostly waits for the disk, which serves many in one wait.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], write: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    let writers = || rayon::ThreadPoolBuilder::new().num_threads(items.len().min(MOST_WRITERS)).build().ok();
    match (items.len() > 1).then(writers).flatten() {
        Some(writers) => writers.install(|| items.par_iter().with_max_len(1).map(write).collect()),
        None => items.iter().map(write).collect(),
    }
}

/// Replaces files that belong together. All are written out before any is put in place, so a full disk changes none.
pub fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, bytes)| !holds(path, bytes)) {
        let stage = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(bytes)?;
            file.sync_all().map(|()| file)
        };
        staged.push((path, stage().with_context(|| failed(path))?));
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().with_context(|| failed(path)))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64) && fs::read(path).is_ok_and(|old| old == bytes)
}

pub fn write(path: PathBuf, bytes: Vec<u8>) -> Result<()> {
    write_all(&[(path, bytes)])
}

/// Makes sure that a file can be written in a folder, and leaves none there.
pub fn probe(folder: &Path) -> Result<()> {
    let attempt = || {
        let mut file = AtomicWriteFile::open(folder.join("probe.json"))?;
        file.write_all(b"\n")?;
        file.discard()
    };
    attempt().with_context(|| format!("cannot write to the folder {}", folder.display()))
}

/// Removes a file that may not be there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", path.display()))
        }
        _ => Ok(()),
    }
}

/// Removes what a killed writer left half written in a folder: files named like `.summary.csv.Xa3b9Z`.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if let ["", _, "csv" | "json" | "jsonl" | "smt2", random] = name.split('.').collect::<Vec<_>>()[..]
            && random.len() == 6
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
