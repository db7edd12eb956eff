//! What a proof leaves behind for a referee: a line of JSON, which only its own game can read.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The file of a results folder that holds one certificate a line.
pub const FILE_NAME: &str = "certificates.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate(Box<RawValue>);

impl Certificate {
    pub fn of(contents: &impl Serialize) -> Certificate {
        Certificate(serde_json::value::to_raw_value(contents).expect("a certificate is plain data"))
    }

    pub fn line(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Certificate {
    fn eq(&self, other: &Certificate) -> bool {
        self.line() == other.line()
    }
}

impl Eq for Certificate {}

impl Hash for Certificate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.line().hash(state);
    }
}

/// The step of a proof that is left to an SMT solver. It is filed beside its certificate.
pub struct SmtFile {
    /// `KIND-DIGEST.smt2`, with sixteen hex digits that no other certificate shares.
    pub name: String,
    /// The text can be long, so it is made only if the file has to be written.
    pub text: Box<dyn FnOnce() -> Option<String>>,
}
