//! What an audit has found so far. Another thread can read it at any moment, so a stop never waits
//! for a solver.

use gainsay_math::limits::grouped;

use crate::background::Locked;
use crate::output::terminal::counted;

pub type Ledger = Locked<Audit>;

impl Ledger {
    pub(super) fn disagree(&self, complaint: String) {
        self.open().disagreements.push(complaint);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Books,
    Certificates,
    Rows,
    Counts,
    Proof,
    Done,
}

#[derive(Clone, Default)]
pub struct Audit {
    /// Each names its file and line.
    pub disagreements: Vec<String>,
    pub not_rechecked: Vec<String>,
    pub(super) stage: Stage,
    pub(super) rows: usize,
    pub(super) rows_listed: usize,
    pub(super) certificates: usize,
    pub(super) has_proof: bool,
    pub(super) is_of_hunt: bool,
    pub(super) recounted: usize,
    pub(super) recounted_through: Option<u32>,
}

impl Audit {
    pub fn rechecked(&self) -> String {
        if self.is_of_hunt {
            return counted(self.rows, "hunted counterexample");
        }
        let through =
            self.recounted_through.map_or(String::new(), |size| format!(" through size {size}"));
        let parts = [counted(self.rows, "listed row"), counted(self.certificates, "certificate")];
        let proof = if self.has_proof { "the proof for every size, " } else { "" };
        format!(
            "{proof}{}, and the counts of {}{through}",
            parts.join(", "),
            counted(self.recounted, "object")
        )
    }

    /// What is still to be rechecked, unless the audit is done.
    pub fn left(&self) -> Option<String> {
        Some(match (self.stage, self.recounted_through) {
            (Stage::Books, _) => "all of it".into(),
            (Stage::Certificates, _) => {
                "the other certificates, the listed rows and the counts".into()
            }
            (Stage::Rows, _) => format!(
                "{} of the listed rows, and the counts",
                grouped(self.rows_listed - self.rows)
            ),
            (Stage::Counts, None) => "the counts".into(),
            (Stage::Counts, Some(size)) => format!("the counts past size {size}"),
            (Stage::Proof, _) => "the proof for every size".into(),
            (Stage::Done, _) => return None,
        })
    }
}
