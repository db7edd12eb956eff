//! `proof.json`: a certificate, with the theorem that it proves.
//!
//! It lies among a sweep's results, and counts only while they are about that theorem. A copy is
//! kept under the theorem's digest, and comes back with any later run of the same claim.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gainsay_domain::proof::Proof;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::Store;
use super::kept::digest_of;
use crate::conjecture::Conjecture;
use crate::durable;
use crate::sweep::fingerprint::theorem;

pub const FILE: &str = "proof.json";
pub const MONA_FILE: &str = "proof.mona";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredProof {
    format: u64,
    theorem: Value,
    pub method: String,
    pub certificate: Box<RawValue>,
}

/// `None` if there is no such file.
pub fn text_at(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

impl StoredProof {
    pub fn read(folder: &Path) -> Result<Option<StoredProof>> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let path = folder.join(FILE);
        let Some(text) = text_at(&path)? else { return Ok(None) };
        let damaged = || format!("{} is damaged", path.display());
        let Version { format } = serde_json::from_str(&text).with_context(damaged)?;
        ensure!(
            format <= FORMAT,
            "{} has format {format}, which needs a newer gainsay",
            path.display()
        );
        ensure!(format > 0, damaged());
        serde_json::from_str(&text).with_context(damaged)
    }

    /// The proof in a folder, if it can be read and is of this conjecture.
    pub fn of(conjecture: &Conjecture, folder: &Path) -> Option<StoredProof> {
        StoredProof::read(folder).ok()?.filter(|proof| proof.is_of(conjecture))
    }

    pub fn is_of(&self, conjecture: &Conjecture) -> bool {
        !conjecture.is_listed() && self.theorem == theorem(conjecture)
    }

    fn write(&self, folder: &Path, mona: Option<&str>) -> Result<()> {
        match mona {
            Some(text) => durable::write(folder.join(MONA_FILE), durable::text(text))?,
            None => durable::remove(&folder.join(MONA_FILE))?,
        }
        durable::write(folder.join(FILE), durable::text(serde_json::to_string_pretty(self)? + "\n"))
    }
}

/// Where a conjecture's proof is kept, and where it is shown.
fn folders(root: &Path, conjecture: &Conjecture) -> [PathBuf; 2] {
    let kept = Store::folder(root).join("proofs").join(digest_of(&theorem(conjecture)));
    [kept, root.join(conjecture.folder())]
}

pub fn save(root: &Path, conjecture: &Conjecture, proof: &Proof) -> Result<()> {
    let stored = StoredProof {
        format: FORMAT,
        theorem: theorem(conjecture),
        method: proof.method.into(),
        certificate: to_raw_value(&proof.certificate)?,
    };
    let write = |folder: &PathBuf| stored.write(folder, proof.mona.as_deref());
    folders(root, conjecture).iter().try_for_each(write)
}

/// Whether the results folder has a proof of this conjecture, shown or only kept.
pub fn exists(root: &Path, conjecture: &Conjecture) -> bool {
    folders(root, conjecture).iter().any(|folder| StoredProof::of(conjecture, folder).is_some())
}

/// Puts the kept proof among a conjecture's results, unless they have one. Says whether the proof
/// files that are there now should stay; those that cannot be read are left for `verify` to name.
pub fn bring_back(root: &Path, conjecture: &Conjecture) -> Result<bool> {
    let [kept, own] = folders(root, conjecture);
    let Ok(shown) = StoredProof::read(&own) else { return Ok(true) };
    if shown.is_some_and(|proof| proof.is_of(conjecture)) {
        return Ok(true);
    }
    let Some(proof) = StoredProof::of(conjecture, &kept) else { return Ok(false) };
    proof.write(&own, text_at(&kept.join(MONA_FILE))?.as_deref()).map(|()| true)
}
