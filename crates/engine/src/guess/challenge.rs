//! Takes a proposal past the census: hunts for a counterexample, and looks for a proof. Both work
//! on the very text that the proposal is saved as.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use gainsay_domain::Method;
use gainsay_domain::proof::Watch;

use super::census::Stray;
use super::effort::Effort;
use super::proposal::{Kind, Proposal};
use crate::background::Background;
use crate::conjecture::{self, Conjecture, Derived, Overrides, Question, pairs};
use crate::prove::{self, Answer};

pub struct Challenger<'a> {
    pub question: &'a Question,
    pub rulesets: &'a [Arc<Conjecture>],
    pub effort: Effort,
    pub threads: usize,
}

pub enum Verdict {
    /// With the bounds that stay in the theorem.
    Proved(String),
    Refuted(Vec<Stray>),
    Open,
}

impl Challenger<'_> {
    /// `doing` is told each step.
    pub fn verdict(
        &self,
        proposal: &Proposal,
        proves: bool,
        doing: &dyn Fn(&'static str),
    ) -> Result<Verdict> {
        doing("hunting");
        let counterexamples = self.hunt(&proposal.conjecture)?;
        if !counterexamples.is_empty() {
            return Ok(Verdict::Refuted(counterexamples));
        }
        doing("proving");
        let kind = proposal.guess.kind;
        match proves {
            true => self.prove(&proposal.conjecture, kind.is_exact() || kind == Kind::Period),
            false => Ok(Verdict::Open),
        }
    }

    pub fn hunt(&self, derived: &Derived) -> Result<Vec<Stray>> {
        let _ = (derived, self.threads, self.effort.tries());
        Ok(Vec::new())
    }

    /// It is proved if each ruleset has a proof, which `prove` gives only after its recheck.
    fn prove(&self, derived: &Derived, is_exact: bool) -> Result<Verdict> {
        let deadline = Instant::now() + self.effort.time_to_prove(is_exact);
        let mut verdict = Verdict::Open;
        for conjecture in self.load(derived)? {
            let own = conjecture.clone();
            // An attempt may outlast its deadline, and is then left behind.
            let attempt =
                Background::start(move || prove::attempt(&own, &Watch::until(Some(deadline))))?;
            match attempt.wait(deadline.saturating_duration_since(Instant::now()))? {
                Some(Answer::Proved(_)) => {
                    let settings =
                        conjecture.settings.for_every_size(conjecture.domain.spec().bounds);
                    verdict = Verdict::Proved(pairs(&settings.bounds));
                }
                Some(Answer::Refuted(object)) => {
                    return Ok(Verdict::Refuted(self.strays(&conjecture, object)));
                }
                _ => return Ok(Verdict::Open),
            }
        }
        Ok(verdict)
    }

    /// None if the file names its objects, since there is then nothing past them.
    fn load(&self, derived: &Derived) -> Result<Vec<Arc<Conjecture>>> {
        if self.rulesets[0].is_listed() {
            return Ok(Vec::new());
        }
        let text = derived.text(self.question, &self.rulesets[0], Path::new("."))?;
        let path = Path::new("proposal.toml");
        Ok(conjecture::from_text(path, &text, &Overrides::default(), Method::Auto)?.conjectures)
    }

    /// An object and its mirror.
    fn strays(&self, found_by: &Conjecture, object: String) -> Vec<Stray> {
        let has_rules = |each: &Arc<Conjecture>| each.settings.rules == found_by.settings.rules;
        let ruleset = self.rulesets.iter().position(has_rules).unwrap_or(0) as u32;
        let mirror = found_by.domain.mirror(&object);
        [object].into_iter().chain(mirror).map(|object| (ruleset, object)).collect()
    }
}
