//! `gainsay prove`: from a conjecture to a theorem for every size. It touches no file.
//!
//! The methods are the game's, and none is taken at its word: a proof counts once the plain side
//! has rechecked it, and a counterexample once the ordinary solver has.

use gainsay_domain::proof::{Proof, Unproved, Watch};
use gainsay_domain::totals::{List, Outcome};
use gainsay_domain::{Method, Settings};

use crate::conjecture::Conjecture;
use crate::findings::{Findings, Verdict};

const NAMED_OBJECTS: &str =
    "the file names its objects, and only a claim about all within the bounds can be proved";

/// The most positions of one size among which a counterexample is looked for.
const LONGEST_LISTING: usize = 1 << 24;

#[derive(Clone, Debug)]
pub enum Answer {
    Proved(Proof),
    /// By this object.
    Refuted(String),
    /// For this reason.
    Unproved(String),
}

impl Answer {
    pub fn verdict(&self) -> &'static str {
        match self {
            Answer::Proved(_) => "proved",
            Answer::Refuted(_) => "refuted",
            Answer::Unproved(_) => "unproved",
        }
    }

    /// What a sweep leaves no room to prove.
    pub fn of_sweep(findings: &Findings) -> Option<Answer> {
        let first = |list| findings.list(list).first().map(|found| &found.listing.object);
        let reason = match findings.verdict() {
            Verdict::Holds => return None,
            Verdict::Refuted if let Some(object) = first(List::Failed) => {
                return Some(Answer::Refuted(object.to_string()));
            }
            Verdict::Undecided if let Some(object) = first(List::Undecided) => {
                format!("the claim is unknown on {object}; `gainsay explain` shows why")
            }
            _ if let Some(error) = &findings.error => format!("the sweep met an error: {error}"),
            Verdict::Vacuous => "no object within the bounds meets the assumptions; \
                if a larger one does, raise the bounds"
                .into(),
            _ => "the sweep did not end; the same command resumes it, and lower bounds shorten it"
                .into(),
        };
        Some(Answer::Unproved(reason))
    }
}

/// Whether some method reads the claim. This takes no time.
pub fn has_method(conjecture: &Conjecture) -> bool {
    let settings = conjecture.for_every_size();
    !conjecture.is_listed() && conjecture.domain.prover(&settings, &conjecture.claim).is_ok()
}

/// Tries to prove a conjecture that has survived a sweep. It needs a full stack, and may outlast
/// its watch while the solver is at a large suspect.
pub fn attempt(conjecture: &Conjecture, watch: &Watch) -> Answer {
    if conjecture.is_listed() {
        return Answer::Unproved(NAMED_OBJECTS.into());
    }
    let settings = conjecture.for_every_size();
    let prover = conjecture.domain.prover(&settings, &conjecture.claim);
    match prover.map_err(Unproved::from).and_then(|prover| prover(watch)) {
        Ok(proof) => {
            watch.report(format!("rechecking {}", proof.extent));
            let flaw = match recheck(conjecture, proof.method, &proof.certificate, watch) {
                Ok(mona) if mona == proof.mona => return Answer::Proved(proof),
                Ok(_) => "its step for MONA comes out otherwise".into(),
                Err(flaw) => flaw,
            };
            Answer::Unproved(format!("a proof was found, but did not pass its recheck: {flaw}"))
        }
        Err(Unproved { reason, suspects }) => {
            let mut in_time = suspects.iter().take_while(|_| !watch.is_over());
            let refuting = in_time.find_map(|suspect| {
                watch.report(format!("solving {suspect}"));
                counterexample(conjecture, &settings, suspect)
            });
            refuting.map_or(Answer::Unproved(reason), Answer::Refuted)
        }
    }
}

/// Holds a certificate to the plain side, and gives the step that is left to MONA.
pub fn recheck(
    conjecture: &Conjecture,
    method: &str,
    certificate: &serde_json::Value,
    watch: &Watch,
) -> Result<Option<String>, String> {
    let settings = Settings { method: Method::Single, ..conjecture.for_every_size() };
    let mut plain = conjecture.domain.plain(&settings);
    if plain.method_of_proof() != Some(method) {
        return Err(format!("this game has no method `{method}`"));
    }
    Ok(plain.recheck_proof(&conjecture.claim, certificate, watch)?.mona)
}

/// The suspect or its mirror, if it is one of the theorem's objects and the claim is false on it.
fn counterexample(conjecture: &Conjecture, settings: &Settings, suspect: &str) -> Option<String> {
    let domain = &conjecture.domain;
    let object = domain.read(suspect).ok()?;
    domain.admit_object(&object.text, &settings.rules).ok()?;
    let plain = domain.plain(settings);
    let mut evaluator = domain.evaluator(&conjecture.claim.program, settings);
    let mirror = domain.mirror(&object.text);
    let failing = [object.text].into_iter().chain(mirror).find(|spelling| {
        plain.is_within_bounds(spelling)
            && evaluator.change().load(spelling).is_ok()
            && matches!(conjecture.claim.outcome(&mut *evaluator), Ok(Outcome::Failed))
    })?;
    // A game in a file can solve positions that its `positions` leaves out.
    let is_among_positions =
        || plain.objects(object.key[0], LONGEST_LISTING).iter().any(|each| each.contains(&failing));
    (domain.text().is_none() || is_among_positions()).then_some(failing)
}
