//! Rechecks `proof.json` on the plain side, and gives its arithmetic step to MONA.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gainsay_domain::mona::{self, MonaError};
use gainsay_domain::proof::Watch;

use super::{Effort, Ledger, Stopped};
use crate::conjecture::Conjecture;
use crate::prove;
use crate::store::annex::{Annex, text_at};
use crate::store::proof::{FILE, MONA_FILE, StoredProof};
use crate::store::record::RunRecord;

/// An `Err` says why the folder's proof, if it has one, is none.
pub fn check(
    folder: &Path,
    record: &RunRecord,
    conjecture: &Conjecture,
    effort: &Effort,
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
    let gap = match step.map(|step| mona::is_valid(&step, &*effort.is_stopped)) {
        None | Some(Ok(Some(true))) => {
            ledger.open().has_proof = true;
            return Ok(());
        }
        Some(Ok(None)) => "mona is not installed".into(),
        Some(Err(limit @ MonaError::OutOfTime)) => limit.to_string(),
        Some(Err(MonaError::Stopped)) => bail!(Stopped),
        Some(Ok(Some(false))) => bail!("{mona_shown}: MONA does not find it valid"),
        Some(Err(cause)) => bail!("{mona_shown}: MONA does not find it valid: {cause}"),
    };
    ledger.open().not_rechecked.push(format!("that the step in {MONA_FILE} is valid, as {gap}"));
    Ok(())
}
