//! `report.html`: one page that shows a results folder, needs no other file, and sweeps nothing again.

mod counts;
mod gallery;
mod list;
mod section;
mod table;
mod tally;
mod verdict;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use askama::Template;
use atomic_write_file::AtomicWriteFile;
use itertools::Itertools;

use self::section::Section;
use super::record;

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    sections: Vec<Section>,
    /// The versions of gainsay that made the results.
    versions: String,
}

/// Writes the page into the results folder and returns its path.
pub fn write(results: &Path) -> Result<PathBuf> {
    let sweeps = record::read_all(results)?;
    let conjectures = sweeps.chunk_by(|(_, a), (_, b)| a.summary.conjecture == b.summary.conjecture);
    let page = Page {
        sections: conjectures.map(Section::read).try_collect()?,
        versions: sweeps.iter().map(|(_, record)| &record.program_version).unique().join(", "),
    };
    let html = page.render()?;
    let path = results.join("report.html");
    let save = |mut file: AtomicWriteFile| file.write_all(html.as_bytes()).and_then(|()| file.commit());
    AtomicWriteFile::open(&path).and_then(save).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
