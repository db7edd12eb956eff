//! Proposes conjectures about an expression, the *target*, and refutes most of them itself.
//!
//! A `census` has the target's value on as many objects as the effort allows. `features` are what
//! can be read off an object, and a `sample` has their values on some small ones. From those come
//! `conditions`, `formulas` and a `period`. Each guess stands `trial` on the whole census, and its
//! counterexamples join the sample for the next round of the `search`. `ranking` picks the best
//! that are no `truisms`. Those face a `challenge` past the census, whose counterexamples join it.

mod arithmetic;
mod atoms;
mod census;
mod challenge;
mod conditions;
mod effort;
mod features;
mod formulas;
mod period;
mod proposal;
mod ranking;
mod reader;
mod roots;
mod sample;
mod search;
mod target;
mod trial;
mod truisms;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use gainsay_language::{Comparison, Expr, Type, TypeName};
use itertools::Itertools;

use self::census::{Census, Stray};
use self::challenge::{Challenger, Verdict};
use self::effort::Effort;
pub use self::effort::USUAL_EFFORT;
pub use self::proposal::{Proposal, percent};
use self::reader::Reader;
use self::roots::Roots;
use self::search::Search;
use self::target::Target;
use crate::background::Locked;
use crate::conjecture::{Conjecture, Derived, Question};

/// How often the search starts again from what challenges have found.
const MOST_RESTARTS: usize = 4;

pub struct Request {
    /// Its one column is the target.
    pub question: Arc<Question>,
    pub rulesets: Vec<Arc<Conjecture>>,
    pub target: String,
    /// More that guesses may read. Each has been checked.
    pub using: Vec<String>,
    /// The results in which to look for the source's counterexamples.
    pub results: PathBuf,
    pub effort: usize,
    pub threads: usize,
}

#[derive(Default)]
pub struct Answer {
    /// Best first.
    pub proposals: Vec<Proposal>,
    pub notes: Vec<String>,
    /// Why there can be none, if the search did not even begin.
    pub obstacle: Option<String>,
}

/// How a search is going, for another thread to see.
pub type Progress = Locked<Interim>;

#[derive(Default)]
pub struct Interim {
    /// The most objects that a census has had.
    pub solved: usize,
    /// Of all the stages together.
    pub rounds: usize,
    pub activity: &'static str,
    /// What has survived so far.
    pub proposals: Vec<Proposal>,
}

pub fn guess(request: Request, progress: &Progress) -> Result<Answer> {
    progress.open().activity = "counting the objects";
    let reader = Reader::new(request.rulesets, request.threads)?;
    let written = |text: &String| Expr::written(text).map_err(|mistake| anyhow!(mistake.message));
    let expr = written(&request.target)?;
    let found = reader.type_of(&expr).context("the target has no type")?;
    let kind = TypeName::from(&found);
    ensure!(
        !found.has_real(),
        "the target is {found}, known only by enclosures; ask about a comparison, or `floor(...)`"
    );
    ensure!(
        kind != TypeName::Text || found == Type::Text,
        "the target is {found}; ask about a boolean, a number or a text, such as one of its items"
    );
    let using = request.using.iter().map(written).try_collect()?;
    let roots = Roots::new(&reader, &expr, using);
    let mut answer = Answer::default();
    let mut strays = challenge::known(&request.question, &reader.rulesets, &request.results);
    let stages = Effort::stages(request.effort);
    for (stage, &effort) in stages.iter().enumerate() {
        let (rulesets, threads) = (&reader.rulesets[..], reader.threads());
        let counted = |objects: usize| {
            let mut interim = progress.open();
            (interim.solved, interim.activity) = (interim.solved.max(objects), "solving more");
        };
        let census = Census::take(rulesets, effort, threads, &counted)?;
        let notes = roots.notes.iter().chain(&census.notes).cloned().collect();
        let is_only_test = census.within_bounds().iter().map(|it| it.value).all_equal();
        let challenger = Challenger { question: &request.question, rulesets, effort, is_only_test };
        let mut target = Target::new(expr.clone(), kind, census, &reader);
        progress.open().activity = "hunting";
        target.learn(&strays);
        look_past_the_census(&mut target, &challenger, &mut strays)?;
        answer = Answer { proposals: Vec::new(), notes, obstacle: obstacle(&target) };
        if answer.obstacle.is_none() {
            let search = Search::new(target, &roots, effort);
            let proves = stage + 1 == stages.len();
            answer.proposals = survivors(search, &challenger, proves, &mut strays, progress)?;
            progress.open().proposals.clone_from(&answer.proposals);
        }
    }
    Ok(answer)
}

/// Searches until the best proposals have all stood their challenges.
fn survivors(
    mut search: Search,
    challenger: &Challenger,
    proves: bool,
    strays: &mut Vec<Stray>,
    progress: &Progress,
) -> Result<Vec<Proposal>> {
    let rounds = challenger.effort.rounds();
    let mut rounds = [rounds].into_iter().chain([rounds.div_ceil(3); MOST_RESTARTS]);
    let mut stood: Vec<Proposal> = Vec::new();
    loop {
        for _ in 0..rounds.next().unwrap_or(0) {
            progress.open().activity = "guessing";
            let has_more_to_learn = search.round();
            progress.open().rounds += 1;
            if !has_more_to_learn {
                break;
            }
        }
        let mut proposals = search.proposals();
        let (known, mut refuted) = (strays.len(), Vec::new());
        for proposal in &mut proposals {
            let verdict = match stood.iter().find(|other| other.guess == proposal.guess) {
                Some(same) => same.proved.clone().map_or(Verdict::Open, Verdict::Proved),
                None => {
                    challenger.verdict(proposal, proves, &|it| progress.open().activity = it)?
                }
            };
            match verdict {
                Verdict::Refuted(counterexamples) => {
                    refuted.push(proposal.guess.clone());
                    strays.extend(counterexamples);
                    continue;
                }
                Verdict::Proved(bounds) => proposal.mark_as_proved(bounds),
                Verdict::Open => {}
            }
            stood.push(proposal.clone());
        }
        if refuted.is_empty() {
            return Ok(proposals);
        }
        search.learn(&refuted, &strays[known..]);
    }
}

/// Adds some large objects, and hunts for other values if the target has only one within the bounds.
fn look_past_the_census(
    target: &mut Target,
    challenger: &Challenger,
    strays: &mut Vec<Stray>,
) -> Result<()> {
    let Some(past) = target.census.within_bounds().last().map(|last| last.size) else {
        return Ok(());
    };
    let (expr, bounds) = (target.expr.clone(), target.census.bounds.clone());
    let equals = |value: &Expr| Derived {
        title: "A hunt".into(),
        claim: expr.compare(Comparison::Equal, value),
        bounds: bounds.clone(),
        notes: String::new(),
        assumptions: Vec::new(),
    };
    target.learn(&challenger.scout(&equals(&expr), past)?);
    if challenger.is_only_test
        && let Some(value) = target.literals(&[&target.census.examples[0]])
    {
        let exceptions = challenger.hunt(&equals(&value[0]), true)?;
        target.learn(&exceptions);
        strays.extend(exceptions);
    }
    Ok(())
}

fn obstacle(target: &Target) -> Option<String> {
    let Target { census, expr, .. } = target;
    let within = census.within();
    Some(match census.within_bounds() {
        [] if census.swept == 0 => format!("no object within {within} meets the assumptions"),
        [] => "the least size has too many objects; narrow the bounds, or raise --effort".into(),
        [first, ..] if target.is_constant() => format!(
            "`{}` is constant: it is {} within {within}, and no exception was found past that",
            expr.on_one_line(),
            census.spelling(first)
        ),
        _ => return None,
    })
}
