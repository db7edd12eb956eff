//! `report.html`: one page that shows a results folder, needs no other file, and sweeps nothing
//! again.

mod counts;
mod list;
mod section;
mod table;
mod tally;
mod verdict;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use self::section::Section;
use crate::durable;
use crate::store::{hunted, proof, record, results};

const FILE: &str = "report.html";

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    sections: Vec<Section>,
    /// The name and counterexample of each hunt that has no sweep.
    unswept: Vec<[String; 2]>,
    /// The versions of gainsay that made the results.
    versions: String,
}

/// Writes the page into the results folder and returns its path.
pub fn write(results: &Path) -> Result<PathBuf> {
    let sweeps = record::read_all(results)?;
    let conjectures =
        sweeps.chunk_by(|(_, a), (_, b)| a.summary.conjecture == b.summary.conjecture);
    let page = Page {
        sections: conjectures.map(Section::read).try_collect()?,
        unswept: hunted::unswept(results, &sweeps),
        versions: sweeps.iter().map(|(_, record)| &record.program_version).unique().join(", "),
    };
    let path = results.join(FILE);
    durable::write(path.clone(), durable::text(page.render()?))?;
    // A page that came out the same is not written again, but it is current.
    let _ = std::fs::File::options()
        .write(true)
        .open(&path)
        .and_then(|page| page.set_modified(SystemTime::now()));
    Ok(path)
}

/// What to tell the user if there is a page, and results have changed since it was written.
pub fn staleness(results: &Path) -> Option<String> {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let page = results.join(FILE);
    let written = modified(&page)?;
    let records = record::folders(results)
        .unwrap_or_default()
        .into_iter()
        .flat_map(|folder| [folder.join(record::FILE), folder.join(proof::FILE)]);
    let hunts = hunted::folders(results).into_iter().map(|folder| folder.join(hunted::LIST));
    let mut sources = std::iter::once(results.join(results::SUMMARY)).chain(records).chain(hunts);
    sources.any(|source| modified(&source) > Some(written)).then(|| {
        format!(
            "{} is older than the results; `gainsay report {}` writes it again",
            page.display(),
            results.display()
        )
    })
}
