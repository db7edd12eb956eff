//! Puts any number of objects in order, in bounded memory. Those that do not fit go to a temporary
//! file in sorted runs, which are then merged.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::totals::Key;

pub const RUN_BYTES: usize = 64 << 20;
/// What an entry takes beside its contents, with the allocator's share.
const OVERHEAD_BYTES: usize = 96;
const NO_ROOM: &str = "cannot sort the objects in a temporary file; TMPDIR says where that goes";

/// An object's key and its spelling.
type Entry = (Key, String);

pub struct Sorter {
    run_bytes: usize,
    held: Vec<Entry>,
    held_bytes: usize,
    file: Option<File>,
    runs: Vec<Range<u64>>,
}

impl Sorter {
    pub fn new(run_bytes: usize) -> Sorter {
        Sorter { run_bytes, held: Vec::new(), held_bytes: 0, file: None, runs: Vec::new() }
    }

    pub fn add(&mut self, key: Key, text: String) -> Result<()> {
        self.held_bytes += size_of_val(&*key) + text.capacity() + OVERHEAD_BYTES;
        self.held.push((key, text));
        if self.held_bytes >= self.run_bytes {
            self.write_run().context(NO_ROOM)?;
        }
        Ok(())
    }

    fn write_run(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let mut out = BufWriter::new(self.file.insert(file));
        let start = out.stream_position()?;
        self.held.sort_unstable();
        self.held_bytes = 0;
        for entry in self.held.drain(..) {
            writeln!(out, "{}", serde_json::to_string(&entry)?)?;
        }
        out.flush()?;
        self.runs.push(start..out.stream_position()?);
        Ok(())
    }

    pub fn drain(mut self, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.held.sort_unstable();
        let Some(file) = &self.file else { return self.held.into_iter().try_for_each(visit) };
        let parse = |line: io::Result<String>| Ok(serde_json::from_str(&line?)?);
        let read = |unread| BufReader::new(Run { file, unread }).lines().map(parse);
        let is_before =
            |a: &io::Result<Entry>, b: &io::Result<Entry>| a.as_ref().ok() < b.as_ref().ok();
        let written = self.runs.into_iter().map(read).kmerge_by(is_before);
        let mut all = written.merge_by(self.held.into_iter().map(Ok), is_before);
        all.try_for_each(|entry| visit(entry.context(NO_ROOM)?))
    }
}

/// The runs share one file, since there may be more of them than can be open at once.
struct Run<'a> {
    file: &'a File,
    unread: Range<u64>,
}

impl Read for Run<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.unread.start))?;
        let count = self.file.take(self.unread.end - self.unread.start).read(buffer)?;
        self.unread.start += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_the_same_however_few_objects_fit_in_memory() {
        let mut random = fastrand::Rng::with_seed(13);
        let entries = (0..3_000).map(|n| (vec![random.u32(..40), n], format!("\"{n}\n")));
        let entries = entries.collect_vec();
        for run_bytes in [1, 70_000, RUN_BYTES] {
            let mut sorter = Sorter::new(run_bytes);
            entries.iter().cloned().try_for_each(|(key, text)| sorter.add(key, text)).unwrap();
            assert_eq!(sorter.runs.is_empty(), run_bytes == RUN_BYTES);
            let mut expected = entries.iter().cloned().sorted();
            let compare = |entry| {
                assert_eq!(Some(entry), expected.next());
                Ok(())
            };
            sorter.drain(compare).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}
