//! What is known of a claim for every size, as a JSON file and a companion: a proof, or a hunt.
//!
//! It lies among a sweep's results, and counts only while they are about that theorem. A copy is
//! kept under the theorem's digest, and comes back with any later run of the same claim.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::kept::digest_of;
use super::{Store, versioned};
use crate::conjecture::Conjecture;
use crate::durable;
use crate::sweep::fingerprint::theorem;

/// `None` if there is no such file.
pub fn text_at(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub trait Annex: Serialize + DeserializeOwned {
    /// Its own, and its companion.
    const FILES: [&str; 2];
    const FORMAT: u64;
    /// The folder of the copies, among the saved progress.
    const SHELF: &str;

    fn format(&self) -> u64;

    fn theorem(&self) -> &Value;

    fn is_of(&self, conjecture: &Conjecture) -> bool {
        conjecture.listed.is_none() && *self.theorem() == theorem(conjecture)
    }

    fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::FILES[0]);
        let Some(text) = text_at(&path)? else { return Ok(None) };
        let annex = versioned::parse(&path, &text, Self::FORMAT, Self::format)?;
        ensure!(annex.format() > 0, "{} is damaged", path.display());
        Ok(Some(annex))
    }

    /// The one in a folder, if it can be read and is of this conjecture.
    fn of(conjecture: &Conjecture, folder: &Path) -> Option<Self> {
        Self::read(folder).ok()?.filter(|annex| annex.is_of(conjecture))
    }

    fn shelf(root: &Path) -> PathBuf {
        Store::folder(root).join(Self::SHELF)
    }

    /// Where a conjecture's is kept, and where it is shown.
    fn folders(root: &Path, conjecture: &Conjecture) -> [PathBuf; 2] {
        [Self::shelf(root).join(digest_of(&theorem(conjecture))), root.join(conjecture.folder())]
    }

    /// That of this conjecture with its folder, whether it is shown or only kept.
    fn find(root: &Path, conjecture: &Conjecture) -> Option<(Self, PathBuf)> {
        let mut folders = Self::folders(root, conjecture).into_iter();
        folders.find_map(|folder| Some((Self::of(conjecture, &folder)?, folder)))
    }

    fn write(&self, folder: &Path, companion: Option<&str>) -> Result<()> {
        let [own, other] = Self::FILES.map(|name| folder.join(name));
        if companion.is_none() {
            durable::remove(&other)?;
        }
        let json = serde_json::to_string_pretty(self)? + "\n";
        let files = companion.map(|text| (other, text)).into_iter().chain([(own, &*json)]);
        durable::write_all(&Vec::from_iter(files.map(|(path, text)| (path, durable::text(text)))))
    }

    fn save(&self, root: &Path, conjecture: &Conjecture, companion: Option<&str>) -> Result<()> {
        Self::folders(root, conjecture).iter().try_for_each(|folder| self.write(folder, companion))
    }

    /// Puts the kept one among a conjecture's results, unless they have one, and names the files
    /// that should stay. Those that cannot be read are left for `verify` to name.
    fn bring_back(root: &Path, conjecture: &Conjecture) -> Result<Vec<String>> {
        let [kept, own] = Self::folders(root, conjecture);
        if Self::read(&own).is_ok_and(|shown| shown.is_none_or(|it| !it.is_of(conjecture))) {
            let Some(annex) = Self::of(conjecture, &kept) else { return Ok(Vec::new()) };
            annex.write(&own, text_at(&kept.join(Self::FILES[1]))?.as_deref())?;
        }
        Ok(Self::FILES.map(String::from).into())
    }
}
