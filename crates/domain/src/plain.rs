//! A game a second time, straight from its rules: the second opinion behind `gainsay verify`.
//!
//! Two solvers that share code can share a fault. So a plain one imports nothing from a fast one,
//! and reads its own rules and bounds from their spelling.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Instant;

use gainsay_language::{Eval, NoValue, Value, Word};

use super::Settings;
use crate::claim::Claim;
use crate::proof::{Rechecked, Watch};

/// One game under one sweep's settings. Every object given to it is valid and canonically spelled.
pub trait PlainGame {
    fn is_within_bounds(&self, object: &str) -> bool;

    /// The objects of one size in order, each as all the spellings on which the claim must hold.
    /// It need not go on once it has more than `most`.
    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>>;

    /// Takes up the object that the words are about, and gives it as a value.
    fn load(&mut self, object: &str) -> Result<Value, String>;

    /// A word that needs a search or a solver is unknown unless a rechecked certificate settles it.
    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value>;

    /// Rechecks a certificate, after which words may rely on it. `Err` says why it is no proof.
    /// `folder` holds its SMT-LIB file, and `solver` is a program that takes the path of one.
    fn recheck(
        &mut self,
        _certificate: &str,
        _folder: &Path,
        _solver: Option<&str>,
    ) -> Result<Checked, String> {
        Err("this game makes no certificates".into())
    }

    /// The name of the method whose proofs this game rechecks.
    fn method_of_proof(&self) -> Option<&'static str> {
        None
    }

    /// Rechecks that the method's certificate proves the claim for every size, under the settings that
    /// this game was made with. `Err` says why it does not. The certificate may be any JSON at all.
    fn recheck_proof(
        &mut self,
        _claim: &Claim,
        _certificate: &serde_json::Value,
        _watch: &Watch,
    ) -> Result<Rechecked, String> {
        Err("this game has no method of proof".into())
    }

    /// The parts of a witness that quote a proof, and so are checked with its certificate.
    fn evidence_names(&self) -> &'static [&'static str] {
        &[]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checked {
    Wholly,
    /// The base case holds and the SMT-LIB file asks the right question, but no solver answered it.
    ExceptBySolver,
}

/// When words stop answering. One object can take a plain solver hours.
#[derive(Clone, Copy, Default)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() > deadline)
    }

    pub fn check(self) -> Eval<()> {
        if self.has_passed() { Err(NoValue::passing("out of time".into())) } else { Ok(()) }
    }
}

/// From the bound `min_{what}` to `max_{what}`, with `default` for an end that was not given.
pub fn range(settings: &Settings, what: &str, default: RangeInclusive<u32>) -> RangeInclusive<u32> {
    let given = |end: &str| settings.bounds.get(format!("{end}_{what}").as_str()).copied();
    given("min").unwrap_or(*default.start())..=given("max").unwrap_or(*default.end())
}

pub fn numbers(value: &Value, allowed: RangeInclusive<u32>) -> Eval<Vec<u32>> {
    let within = |number: i64| {
        let fitting = u32::try_from(number).ok().filter(|number| allowed.contains(number));
        fitting.ok_or_else(|| format!("{number} is out of range").into())
    };
    value.wholes()?.into_iter().map(within).collect()
}
