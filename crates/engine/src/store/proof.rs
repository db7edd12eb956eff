//! `proof.json`: a certificate, with the theorem that it proves.

use std::path::Path;

use anyhow::Result;
use gainsay_domain::proof::Proof;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::annex::Annex;
use crate::conjecture::Conjecture;
use crate::sweep::fingerprint::theorem;

pub const FILE: &str = "proof.json";
pub const MONA_FILE: &str = "proof.mona";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredProof {
    format: u64,
    theorem: Value,
    pub method: String,
    pub certificate: Box<RawValue>,
}

impl Annex for StoredProof {
    const FILES: [&str; 2] = [FILE, MONA_FILE];
    const FORMAT: u64 = 1;
    const SHELF: &str = "proofs";

    fn format(&self) -> u64 {
        self.format
    }

    fn theorem(&self) -> &Value {
        &self.theorem
    }
}

pub fn save(root: &Path, conjecture: &Conjecture, proof: &Proof) -> Result<()> {
    let stored = StoredProof {
        format: StoredProof::FORMAT,
        theorem: theorem(conjecture),
        method: proof.method.into(),
        certificate: to_raw_value(&proof.certificate)?,
    };
    stored.save(root, conjecture, proof.mona.as_deref())
}

/// Whether the results folder has a proof of this conjecture, shown or only kept.
pub fn exists(root: &Path, conjecture: &Conjecture) -> bool {
    StoredProof::find(root, conjecture).is_some()
}
