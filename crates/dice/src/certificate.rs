//! The certificates of the dice. docs/methods.md describes the format.

use gainsay_domain::certificate::Certificate;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::set::{DiceSet, Play};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiceCertificate {
    pub format: u32,
    pub dice: String,
    pub play: Play,
    pub proof: Proof,
}

/// With x(k) = p(k) − 1/2, the window at a pile is x there and at the piles just below, as many as
/// the largest face.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Proof {
    /// From the signs of the window at `pile`, the automaton ends up repeating `cycle` (`+`, `-`,
    /// `0`; oldest first).
    Diverges { pile: u32, cycle: String },
    /// Converges: the sign automaton goes blank from every window.
    SignsDie,
    /// Converges: the window at `pile` is zero.
    ZeroWindow { pile: u32 },
    /// Converges: the window at `pile` is a smaller positive multiple of the one at `earlier`.
    ShrinkingWindow { earlier: u32, pile: u32 },
    /// Converges: from `pile` on the window stays in the cones, and they hold no lasting pattern of
    /// signs.
    ConvergenceInvariant { pile: u32, cones: Vec<Region> },
    /// At `pile`, `die` beats every other die.
    StrictlyBest { die: String, pile: u32 },
    /// Never strictly best: not at piles 1 to `depth`, and not after `depth` such piles in a row.
    Induction { die: String, depth: u32 },
    /// Never strictly best: not up to `pile`, and from there on the window stays in cones where it
    /// is not.
    Invariant { die: String, pile: u32, cones: Vec<Region> },
    /// The best dice repeat from pile `from` to `pile`, and after that the recurrences keep each
    /// other die short of them.
    Periodic { period: u32, from: u32, pile: u32, recurrences: Vec<MarginRecurrence> },
}

/// For a margin g(k) = p(k) − p(d, k), that it is the sum of `weights[i - 1]` g(k − i `stride`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarginRecurrence {
    pub stride: u32,
    /// Fractions.
    pub weights: Vec<String>,
}

/// One cone of an invariant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// Each is integers apart by spaces, newest pile first; their product with a window inside is
    /// at least 0.
    pub facets: Vec<String>,
    /// The places of the cones that can hold the next window.
    pub next: Vec<usize>,
}

impl DiceCertificate {
    pub fn new(set: &DiceSet, play: Play, proof: Proof) -> Self {
        Self { format: FORMAT, dice: set.to_string(), play, proof }
    }

    pub fn sealed(&self) -> Certificate {
        Certificate::of(self)
    }

    pub fn from_line(line: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let unreadable = |error| format!("not a certificate: {error}");
        match serde_json::from_str::<Versioned>(line).map_err(unreadable)?.format {
            FORMAT => serde_json::from_str(line).map_err(unreadable),
            other => Err(format!(
                "the certificate has format {other}, and this gainsay reads format {FORMAT}"
            )),
        }
    }

    /// The name of its SMT-LIB file, which no other certificate shares. Most kinds have none.
    pub fn smt_name(&self) -> Option<String> {
        let kind = match &self.proof {
            Proof::Induction { .. } => "induction",
            Proof::Invariant { .. } => "invariant",
            Proof::ConvergenceInvariant { .. } => "convergence",
            _ => return None,
        };
        let digest = u64::from_be_bytes(*Sha256::digest(self.sealed().line()).first_chunk()?);
        Some(format!("{kind}-{digest:016x}.smt2"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_format_is_refused_by_its_number() {
        let error = DiceCertificate::from_line(r#"{"format":2,"shape":"new"}"#).unwrap_err();
        assert!(error.contains("format 2"), "{error}");
    }

    #[test]
    fn different_certificates_get_different_files() {
        let set = "{(1,2),(1,3),(2,3)}".parse().unwrap();
        let names = |play, depth| {
            DiceCertificate::new(&set, play, Proof::Induction { die: "(1,3)".into(), depth })
                .smt_name()
        };
        assert_ne!(names(Play::Normal, 3), names(Play::Normal, 4));
        assert_ne!(names(Play::Normal, 3), names(Play::Misere, 3));
    }
}
