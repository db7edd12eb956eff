//! Files that are replaced whole or not at all, whatever happens to the process, the power or the
//! disk.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use rayon_core::ThreadPoolBuilder;
use sha2::{Digest, Sha256};

use crate::background;

/// Each has a few files open, and some systems allow a process only 256.
const MOST_WRITERS: usize = 16;
const BUFFER_BYTES: usize = 64 << 10;
const BYTES_BETWEEN_CHECKS: usize = 4 << 20;
const GIVEN_UP: &str = "there is no time left to write it";

/// Does a write for each item, several at once. A write mostly waits for the disk, which serves
/// many in one wait.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], write: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let writers =
        || ThreadPoolBuilder::new().num_threads(items.len().min(MOST_WRITERS)).build().ok();
    match (items.len() > 1).then(writers).flatten() {
        Some(writers) => background::map(&writers, items, write),
        None => items.iter().map(write).collect(),
    }
}

pub trait Stream: Write + Seek {}

impl<S: Write + Seek> Stream for S {}

/// Writes what a file is to hold, so that it need never be in memory. It may be called more than
/// once.
pub type Contents<'a> = Box<dyn Fn(&mut dyn Stream) -> io::Result<()> + 'a>;

pub fn text<'a>(text: impl AsRef<[u8]> + 'a) -> Contents<'a> {
    Box::new(move |out| out.write_all(text.as_ref()))
}

/// Replaces files that belong together. All are written out before any is put in place, so a full
/// disk changes none.
pub fn write_all(files: &[(PathBuf, Contents)]) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let mut staged = Vec::new();
    for (path, contents) in files.iter().filter(|(path, contents)| !holds(path, contents)) {
        staged.push((path, stage(path, contents).with_context(|| failed(path))?));
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().with_context(|| failed(path)))
}

pub fn write(path: PathBuf, contents: Contents) -> Result<()> {
    write_all(&[(path, contents)])
}

fn stage(path: &Path, contents: &Contents) -> io::Result<AtomicWriteFile> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, AtomicWriteFile::open(target(path))?);
    contents(&mut out)?;
    let file = out.into_inner()?;
    file.sync_all()?;
    Ok(file)
}

/// Where a symbolic link leads, even if nothing is there yet. Renaming onto the link would replace
/// the link itself.
fn target(path: &Path) -> PathBuf {
    match fs::read_link(path) {
        Ok(link) => path.canonicalize().unwrap_or_else(|_| path.with_file_name(link)),
        Err(_) => path.into(),
    }
}

fn holds(path: &Path, contents: &Contents) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut old = Comparison(BufReader::new(file));
    contents(&mut old).is_ok() && matches!(old.0.read(&mut [0]), Ok(0))
}

/// A stream that fails at the first byte that is not the next of a file.
struct Comparison(BufReader<File>);

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut old = vec![0; bytes.len().min(BUFFER_BYTES)];
        self.0.read_exact(&mut old)?;
        if bytes.starts_with(&old) { Ok(old.len()) } else { Err(ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Comparison {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// The same contents, which fail once `is_late` unless they are short.
pub fn hurried<'a>(contents: Contents<'a>, is_late: &'a dyn Fn() -> bool) -> Contents<'a> {
    Box::new(move |out| contents(&mut Hurried { out, is_late, unchecked_bytes: 0 }))
}

pub fn was_given_up(error: &anyhow::Error) -> bool {
    // The CSV and JSON writers wrap the error, and keep only its text.
    error.root_cause().to_string() == GIVEN_UP
}

struct Hurried<'a> {
    out: &'a mut dyn Stream,
    is_late: &'a dyn Fn() -> bool,
    unchecked_bytes: usize,
}

impl Write for Hurried<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unchecked_bytes += bytes.len();
        if self.unchecked_bytes > BYTES_BETWEEN_CHECKS {
            if (self.is_late)() {
                return Err(io::Error::other(GIVEN_UP));
            }
            self.unchecked_bytes = 0;
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Seek for Hurried<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.out.seek(to)
    }
}

/// Makes a folder unless it is there, and makes sure that a file can be written in it.
pub fn probe(folder: &Path) -> Result<()> {
    // Named as a leftover, in case of a kill.
    let path = folder.join(".probe.json.000000");
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, "\n"));
    let _ = fs::remove_file(path);
    written.with_context(|| format!("cannot write to the folder {}", folder.display()))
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

/// Removes what a killed writer left half written in a folder: files named like
/// `.summary.csv.Xa3b9Z`.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if let ["", _, "csv" | "json" | "jsonl" | "smt2", random] =
            name.split('.').collect::<Vec<_>>()[..]
            && random.len() == 6
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The checksum that guards a file, or names it.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}
