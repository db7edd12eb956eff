//! `run.json`: what one sweep was and how it ended. The summary, the report and `verify` all start
//! from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use gainsay_domain::spreadsheet::{guarded, guarded_unless_number};
use gainsay_domain::{Domain, Method, registry};
use gainsay_language::TypeName;
use gainsay_math::order::{self, Order};
use serde::{Deserialize, Serialize};

use super::annex::Annex;
use super::hunted::{self, StoredHunt};
use super::proof::StoredProof;
use super::versioned;
use crate::conjecture::{self, Stored, stored_game};

pub const FILE: &str = "run.json";
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    pub program_version: String,
    /// What `z3 --version` says, if the claim needs z3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub z3_version: Option<String>,
    pub title: Option<String>,
    pub source: Option<String>,
    pub notes: Option<String>,
    pub assume: Vec<String>,
    pub claim: String,
    /// The whole conjecture file.
    pub text: String,
    /// The whole file that defines the game, unless that is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// Spelled as for `--set`, so `take` is `2,3`.
    pub rules: BTreeMap<String, String>,
    pub bounds: BTreeMap<String, u64>,
    /// The header and rows of the listed objects, if the file lists them.
    pub listed: Option<Vec<Vec<String>>>,
    /// Whether the file generates its objects, which its text then stands for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub generated: bool,
    /// Whether the file sweeps over rules, of which these are one choice.
    #[serde(default)]
    pub one_of_many_rules: bool,
    #[serde(default)]
    pub types: Types,
    pub keep: usize,
    pub first: bool,
    /// `I/N`, if these are the results of one shard.
    pub shard: Option<String>,
    pub summary: SummaryRow,
    /// What went wrong, if the verdict is `error`.
    pub error: Option<String>,
    pub finished: bool,
    /// Time spent sweeping, summed over threads and over resumed runs.
    pub seconds: f64,
    /// The method of the proof beside it, once `with_annexes` has looked.
    #[serde(skip)]
    pub proved_by: Option<String>,
    /// Likewise the least counterexample that a hunt has found.
    #[serde(skip)]
    pub hunted: Option<String>,
}

/// The type of each record and tally by name, since a CSV spells the text "12" as it does 12.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Types {
    pub record: BTreeMap<String, TypeName>,
    pub tally: BTreeMap<String, TypeName>,
}

/// A row of `summary.csv`. Counts are text, since JSON readers round large numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SummaryRow {
    pub conjecture: String,
    pub domain: String,
    pub verdict: String,
    pub expected: String,
    pub objects: String,
    pub checked: String,
    pub passed: String,
    pub failed: String,
    pub undecided: String,
    pub smallest_counterexample: String,
    pub complete_through: String,
    pub bounds: String,
    pub rules: String,
}

impl RunRecord {
    /// Whether the file names its objects, in a list or by `each`.
    pub fn is_listed(&self) -> bool {
        self.listed.is_some() || self.generated
    }

    /// Whether the counts are of every object within the bounds, or in the shard. A stop, an error
    /// and `--first` each leave some out.
    pub fn is_whole(&self) -> bool {
        let may_end_early = self.error.is_some() || self.first && self.summary.verdict == "refuted";
        self.finished && (self.shard.is_some() || !may_end_early || self.met_every_object())
    }

    fn met_every_object(&self) -> bool {
        self.summary.complete_size().is_some_and(|size| {
            conjecture::restore(&self.stored(), Method::Auto)
                .is_ok_and(|conjecture| size >= conjecture.space.largest_size())
        })
    }

    /// Whether the counts of this size are known to be of all its objects.
    pub fn completed(&self, size: u32) -> bool {
        self.finished && self.shard.is_none() || Some(size) <= self.summary.complete_size()
    }

    pub fn stored(&self) -> Stored<'_> {
        let RunRecord { text, bounds, rules, .. } = self;
        Stored {
            name: &self.summary.conjecture,
            text,
            domain: &self.summary.domain,
            game: self.game.as_deref(),
            bounds,
            rules,
            listed: self.listed.as_deref(),
            is_one_of_many: self.one_of_many_rules,
        }
    }

    /// `None` if this release does not know the game.
    pub fn domain(&self) -> Option<Arc<dyn Domain>> {
        match &self.game {
            Some(text) => stored_game(&self.summary.domain, text).ok(),
            None => registry::named(&self.summary.domain).ok(),
        }
    }

    /// Notes the proof and the hunted counterexample that its claim has.
    pub fn with_annexes(self, folder: &Path) -> RunRecord {
        let root = folder.join(if self.one_of_many_rules { "../.." } else { ".." });
        let proof = StoredProof::read(folder).ok().flatten();
        let is_hunted = folder.join(hunted::FILE).exists() || StoredHunt::shelf(&root).exists();
        let own = (proof.is_some() || is_hunted)
            .then(|| conjecture::restore(&self.stored(), Method::Auto));
        let Some(Ok(own)) = own else { return self };
        let proof = proof.filter(|proof| admits_proof(&self.summary.verdict) && proof.is_of(&own));
        let hunted = hunted::objects(&root, &own).into_iter().next();
        RunRecord { proved_by: proof.map(|proof| proof.method), hunted, ..self }
    }

    pub fn read(folder: &Path) -> Result<RunRecord> {
        let path = folder.join(FILE);
        let text =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        versioned::parse(&path, &text, FORMAT.into(), |record: &RunRecord| record.format.into())
    }
}

/// Whether a proof is shown beside this verdict. Any other speaks against it, or leaves a doubt.
pub fn admits_proof(verdict: &str) -> bool {
    matches!(verdict, "holds" | "incomplete")
}

/// The folders under `results` that hold a sweep: `NAME`, or `NAME/RULES` in a sweep over rules.
pub fn folders(results: &Path) -> Result<Vec<PathBuf>> {
    let has_record = |folder: &PathBuf| folder.join(FILE).is_file();
    let within = |own: PathBuf| if has_record(&own) { vec![own] } else { ruleset_folders(&own) };
    Ok(subfolders(results)?.into_iter().flat_map(within).filter(has_record).collect())
}

/// The `key=value` folders of one conjecture's sweep over rules, even those that a kill left
/// without a record.
pub fn ruleset_folders(conjecture: &Path) -> Vec<PathBuf> {
    let names_rules =
        |folder: &Path| folder.file_name().is_some_and(|name| name.to_string_lossy().contains('='));
    let mut found = subfolders(conjecture).unwrap_or_default();
    found.retain(|folder| names_rules(folder));
    found
}

/// Every sweep under `results` with its folder, in the order of `summary.csv`. There is none
/// only if it holds hunts alone.
pub fn read_all(results: &Path) -> Result<Vec<(PathBuf, RunRecord)>> {
    let read = |folder: PathBuf| {
        let record = RunRecord::read(&folder)?.with_annexes(&folder);
        Ok((folder, record))
    };
    let mut records = folders(results)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    ensure!(
        !records.is_empty() || !hunted::folders(results).is_empty(),
        "{} holds no results; `gainsay run` writes them",
        results.display()
    );
    order::sort_by_key(&mut records, |(_, record)| record.summary.order());
    Ok(records)
}

impl SummaryRow {
    /// As `summary.csv` has it.
    pub fn guarded(&self) -> SummaryRow {
        SummaryRow {
            conjecture: guarded(&self.conjecture).into(),
            domain: guarded(&self.domain).into(),
            smallest_counterexample: guarded_unless_number(&self.smallest_counterexample).into(),
            ..self.clone()
        }
    }

    /// The size up to which every object has been judged.
    pub fn complete_size(&self) -> Option<u32> {
        self.complete_through.parse().ok()
    }

    /// By name, then shorter rules first.
    pub fn order(&self) -> (String, usize, String) {
        (self.conjecture.clone(), self.rules.len(), self.rules.clone())
    }
}

pub(super) fn subfolders(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)
        .with_context(|| format!("cannot read the folder {}", folder.display()))?;
    Ok(entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).ordered().collect())
}
