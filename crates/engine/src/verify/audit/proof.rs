//! Rechecks `proof.json` on the plain side, and gives its arithmetic step to MONA.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gainsay_domain::proof::Watch;
use gainsay_domain::smt;

use super::Ledger;
use crate::conjecture::Conjecture;
use crate::prove;
use crate::store::proof::{FILE, MONA_FILE, StoredProof, text_at};
use crate::store::record::RunRecord;

/// An `Err` says why the folder's proof, if it has one, is none.
pub fn check(
    folder: &Path,
    record: &RunRecord,
    conjecture: &Conjecture,
    ledger: &Ledger,
) -> Result<()> {
    let Some(proof) = StoredProof::read(folder)? else { return Ok(()) };
    let (path, mona_path) = (folder.join(FILE), folder.join(MONA_FILE));
    let (shown, mona_shown) = (path.display(), mona_path.display());
    ensure!(proof.is_of(conjecture), "{shown} is about another claim, game, rules or bounds");
    ensure!(record.summary.failed == "0", "{shown} is about a claim that the sweep refutes");
    let certificate = serde_json::from_str(proof.certificate.get())
        .with_context(|| format!("{shown} is damaged"))?;
    let step = prove::recheck(conjecture, &proof.method, &certificate, &Watch::default())
        .map_err(|flaw| anyhow!("{shown}: {flaw}"))?;
    match text_at(&mona_path)? {
        None if step.is_some() => bail!("{mona_shown} is missing"),
        written => ensure!(written == step, "{mona_shown} is not the step of this proof"),
    }
    if step.is_some() {
        let mut mona = Command::new("mona");
        match smt::feed(mona.arg("-q").arg(std::path::absolute(&mona_path)?), "") {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                ledger.open().not_rechecked.push(format!(
                    "that the step of the proof in {MONA_FILE} is valid, as mona is not installed"
                ));
                return Ok(());
            }
            output => {
                let output = output.context("cannot run mona")?;
                let said = String::from_utf8_lossy(&output.stdout);
                ensure!(
                    output.status.success() && said.lines().any(|line| line == "Formula is valid"),
                    "{mona_shown}: MONA does not find it valid: {}",
                    smt::complaint(&output)
                );
            }
        }
    }
    ledger.open().has_proof = true;
    Ok(())
}
