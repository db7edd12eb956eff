//! `hunted.csv`: counterexamples from past the bounds. `hunted.json` says what they refute, so that
//! they can be rechecked without a sweep.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gainsay_domain::Object;
use gainsay_domain::input::table::unguard;
use gainsay_domain::spreadsheet::csv_bytes;
use gainsay_domain::totals::Listing;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::annex::Annex;
use super::results::{list_header, list_row};
use crate::conjecture::{Conjecture, Stored};
use crate::findings::Found;
use crate::hunt::KEPT;
use crate::sweep::fingerprint::theorem;

pub const FILE: &str = "hunted.json";
pub const LIST: &str = "hunted.csv";

/// The fields after `theorem` are as in `run.json`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredHunt {
    format: u64,
    theorem: Value,
    domain: String,
    text: String,
    game: Option<String>,
    bounds: BTreeMap<String, u64>,
    rules: BTreeMap<String, String>,
}

impl Annex for StoredHunt {
    const FILES: [&str; 2] = [FILE, LIST];
    const FORMAT: u64 = 1;
    const SHELF: &str = "hunts";

    fn format(&self) -> u64 {
        self.format
    }

    fn theorem(&self) -> &Value {
        &self.theorem
    }
}

impl StoredHunt {
    pub fn stored<'a>(&'a self, name: &'a str) -> Stored<'a> {
        let StoredHunt { domain, text, bounds, rules, .. } = self;
        let game = self.game.as_deref();
        Stored { name, text, domain, game, bounds, rules, listed: None, is_one_of_many: false }
    }
}

/// The rows that can be read. `verify` names any damage.
fn rows(list: &Path) -> Vec<Vec<String>> {
    let reader = csv::Reader::from_path(list).into_iter();
    let rows = reader.flat_map(|reader| reader.into_records().map_while(Result::ok));
    rows.map(|row| row.iter().map(String::from).collect()).collect()
}

/// The objects of the list in a folder, whatever they refute.
pub fn objects_in(folder: &Path) -> Vec<String> {
    objects_of(&folder.join(LIST))
}

/// Those of any list of counterexamples.
pub fn objects_of(list: &Path) -> Vec<String> {
    rows(list).iter().map(|row| unguard(&row[0], true).into()).collect()
}

/// The hunted counterexamples of this conjecture, the least first.
pub fn objects(root: &Path, conjecture: &Conjecture) -> Vec<String> {
    StoredHunt::find(root, conjecture).map_or(Vec::new(), |(_, folder)| objects_in(&folder))
}

/// Adds to what earlier hunts of the same claim found.
pub fn save(root: &Path, conjecture: &Conjecture, found: &[Found]) -> Result<()> {
    let Conjecture { statement, domain, claim, .. } = conjecture;
    let header = list_header(claim);
    let mut earlier = Vec::new();
    if let Some((hunt, folder)) = StoredHunt::find(root, conjecture) {
        earlier = rows(&folder.join(LIST));
        for row in &mut earlier {
            // An edited file may record other things.
            row.truncate(if hunt.text == statement.text { header.len() } else { 3 });
            row.resize(header.len(), String::new());
        }
    }
    let is_fruitless = found.is_empty() && earlier.is_empty();
    let rows = chain(found.iter().map(|found| list_row(claim, found)), earlier)
        .filter_map(|row| Some((domain.read(unguard(&row[0], true)).ok()?.key, row)))
        .ordered_by(|a, b| a.0.cmp(&b.0))
        .dedup_by(|a, b| a.0 == b.0);
    let list = String::from_utf8(csv_bytes(header, rows.take(KEPT).map(|(_, row)| row))?)?;
    let hunt = StoredHunt {
        format: StoredHunt::FORMAT,
        theorem: theorem(conjecture),
        domain: domain.spec().name.clone(),
        text: statement.text.clone(),
        game: domain.text().map(|game| game.whole.clone()),
        bounds: conjecture.bounds(),
        rules: conjecture.rules(),
    };
    match is_fruitless {
        true => hunt.write(&root.join(conjecture.folder()), Some(&list)),
        false => hunt.save(root, conjecture, Some(&list)),
    }
}

/// The same for a counterexample that was found in another way, and has no witness.
pub fn save_object(root: &Path, conjecture: &Conjecture, object: &str) -> Result<()> {
    let Object { text, key } = conjecture.domain.read(object).map_err(anyhow::Error::msg)?;
    save(root, conjecture, &[Found { listing: Listing::new(key, text).into(), description: None }])
}

/// The folders under `results` that hold a hunt.
pub fn folders(results: &Path) -> Vec<PathBuf> {
    let names = super::record::subfolders(results).unwrap_or_default().into_iter();
    let all = names.flat_map(|name| chain([name.clone()], super::record::ruleset_folders(&name)));
    all.filter(|folder| folder.join(FILE).exists() || folder.join(LIST).exists()).collect()
}

/// The name and least counterexample of each hunt that has no sweep of its claim beside it.
pub fn unswept(results: &Path, sweeps: &[(PathBuf, super::record::RunRecord)]) -> Vec<[String; 2]> {
    let is_swept = |folder: &PathBuf| {
        sweeps.iter().any(|(own, record)| own == folder && record.hunted.is_some())
    };
    let line = |folder: PathBuf| {
        let least = objects_in(&folder).into_iter().next().filter(|_| !is_swept(&folder))?;
        Some([folder.strip_prefix(results).ok()?.display().to_string(), least])
    };
    folders(results).into_iter().filter_map(line).collect()
}
