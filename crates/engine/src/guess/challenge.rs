//! Takes a proposal past the census: hunts for a counterexample, and looks for a proof. Both work
//! on the very text that the proposal is saved as.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use gainsay_domain::Method;
use gainsay_domain::proof::Watch;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::census::Stray;
use super::effort::Effort;
use super::proposal::{Kind, Proposal};
use crate::background::Background;
use crate::conjecture::{self, Conjecture, Derived, Overrides, Question, pairs};
use crate::hunt;
use crate::prove::{self, Answer};
use crate::store::hunted;
use crate::store::results::COUNTEREXAMPLES;

/// Of the objects that a scout meets.
const SPECIMENS: usize = 200;
const COUNTEREXAMPLES_KEPT: usize = 60;

pub struct Challenger<'a> {
    pub question: &'a Question,
    pub rulesets: &'a [Arc<Conjecture>],
    pub effort: Effort,
    /// If the target is constant within the bounds, only hunts can test a guess, so all are long.
    pub is_only_test: bool,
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
        let is_exact = proposal.guess.kind.is_exact() || proposal.guess.kind == Kind::Period;
        doing("hunting");
        let counterexamples = self.hunt(&proposal.conjecture, is_exact)?;
        if !counterexamples.is_empty() {
            return Ok(Verdict::Refuted(counterexamples));
        }
        doing("proving");
        if proves { self.prove(&proposal.conjecture, is_exact) } else { Ok(Verdict::Open) }
    }

    /// The counterexamples of the first ruleset that has any.
    pub fn hunt(&self, derived: &Derived, is_exact: bool) -> Result<Vec<Stray>> {
        let steps =
            self.effort.steps_to_hunt(is_exact || self.is_only_test) / self.rulesets.len() as u64;
        for conjecture in self.load(derived)? {
            let met = hunt::briefly(&conjecture, steps).into_iter();
            let found = met.filter(|it| it.has_failed).ordered_by_key(|it| it.size).collect_vec();
            if !found.is_empty() {
                let objects = found.into_iter().take(COUNTEREXAMPLES_KEPT).map(|it| it.object);
                return Ok(strays(self.rulesets, &conjecture, objects.collect()));
            }
        }
        Ok(Vec::new())
    }

    /// Objects past a size, on which the claim is cheap to judge.
    pub fn scout(&self, derived: &Derived, past: u32) -> Result<Vec<Stray>> {
        let steps = self.effort.steps_to_hunt(false) / self.rulesets.len() as u64;
        let mut all = Vec::new();
        for conjecture in self.load(derived)? {
            let met = hunt::briefly(&conjecture, steps).into_iter();
            let large = met.filter(|it| it.size > past).map(|it| it.object);
            all.extend(strays(self.rulesets, &conjecture, large.collect()));
        }
        Ok(fastrand::Rng::with_seed(0).choose_multiple(all, SPECIMENS))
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
                    let settings = conjecture.for_every_size();
                    verdict = Verdict::Proved(pairs(&settings.bounds));
                }
                Some(Answer::Refuted(object)) => {
                    return Ok(Verdict::Refuted(strays(self.rulesets, &conjecture, vec![object])));
                }
                _ => return Ok(Verdict::Open),
            }
        }
        Ok(verdict)
    }

    /// None if the file lists its objects, since there is then nothing past them.
    fn load(&self, derived: &Derived) -> Result<Vec<Arc<Conjecture>>> {
        if self.rulesets[0].listed.is_some() {
            return Ok(Vec::new());
        }
        let text = derived.text(self.question, &self.rulesets[0], Path::new("."))?;
        let path = Path::new("proposal.toml");
        Ok(conjecture::from_text(path, &text, &Overrides::default(), Method::Auto)?.conjectures)
    }
}

/// The counterexamples of a conjecture file that a sweep or a hunt has left among the results. The
/// file may have changed since, so they are only objects worth a look.
pub fn known(question: &Question, rulesets: &[Arc<Conjecture>], results: &Path) -> Vec<Stray> {
    let loaded = conjecture::load(Path::new(&question.source), &question.overrides, Method::Auto);
    let all = loaded.map_or(Vec::new(), |loaded| loaded.conjectures).into_iter();
    let of_ruleset = |conjecture: Arc<Conjecture>| {
        let Conjecture { domain, settings, .. } = &*conjecture;
        let plain = domain.plain(&conjecture.for_every_size());
        let swept = hunted::objects_of(&results.join(conjecture.folder()).join(COUNTEREXAMPLES));
        let objects = hunted::objects(results, &conjecture)
            .into_iter()
            .chain(swept.into_iter().take(SPECIMENS));
        let objects = objects.filter_map(|text| Some(domain.read(&text).ok()?.text));
        let is_one = |object: &String| {
            domain.admit_object(object, &settings.rules).is_ok()
                && (conjecture.generated.is_some() || plain.is_within_bounds(object))
        };
        strays(rulesets, &conjecture, objects.filter(is_one).collect())
    };
    all.filter(|conjecture| conjecture.listed.is_none()).flat_map(of_ruleset).collect()
}

/// The objects and their mirrors, under the ruleset that has the finder's rules.
fn strays(rulesets: &[Arc<Conjecture>], finder: &Conjecture, objects: Vec<String>) -> Vec<Stray> {
    let ruleset = rulesets.iter().position(|each| each.settings.rules == finder.settings.rules);
    let Some(ruleset) = ruleset.map(|place| place as u32) else { return Vec::new() };
    let mut strays = Vec::new();
    for object in objects {
        let mirror =
            finder.domain.mirror(&object).filter(|it| !finder.is_listed() && *it != object);
        strays.push((ruleset, object));
        strays.extend(mirror.map(|mirror| (ruleset, mirror)));
    }
    strays
}
