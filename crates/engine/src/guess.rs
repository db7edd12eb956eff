//! Proposes conjectures about an expression, the *target*, and refutes most of them itself.
//!
//! A `census` has the target's value on as many objects as the effort allows. `features` are what
//! can be read off an object, and a `sample` has their values on some small ones. From those come
//! `conditions`, `formulas` and a `period`. Each guess stands `trial` on the whole census, and its
//! counterexamples join the sample for the next round of the `search`. `ranking` picks the best.

mod arithmetic;
mod atoms;
mod census;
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

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use gainsay_language::{Expr, Type, TypeName};
use gainsay_math::limits::grouped;
use itertools::Itertools;

use self::census::Census;
use self::effort::Effort;
pub use self::effort::USUAL_EFFORT;
pub use self::proposal::{Proposal, percent};
use self::reader::Reader;
use self::roots::Roots;
use self::search::Search;
use self::target::Target;
use crate::conjecture::Conjecture;

pub struct Request {
    /// Those of one `Question`, whose one column is the target.
    pub rulesets: Vec<Arc<Conjecture>>,
    pub target: String,
    /// More that guesses may read. Each has been checked.
    pub using: Vec<String>,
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
#[derive(Default)]
pub struct Progress(Mutex<Interim>);

#[derive(Default)]
pub struct Interim {
    pub activity: String,
    /// What has survived so far.
    pub proposals: Vec<Proposal>,
}

impl Progress {
    pub fn now(&self) -> MutexGuard<'_, Interim> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn guess(request: Request, progress: &Progress) -> Result<Answer> {
    progress.now().activity = "counting the objects".into();
    let reader = Reader::new(request.rulesets, request.threads)?;
    let written = |text: &String| Expr::written(text).map_err(|mistake| anyhow!(mistake.message));
    let expr = written(&request.target)?;
    let found = reader.type_of(&expr).context("the target has no type")?;
    let kind = TypeName::from(&found);
    ensure!(
        kind != TypeName::Text || found == Type::Text,
        "the target is {found}; ask about a boolean, a number or a text, such as one of its items"
    );
    let using = request.using.iter().map(written).try_collect()?;
    let roots = Roots::new(&reader, &expr, using);
    let mut answer = Answer::default();
    let mut has_interim = false;
    for effort in Effort::stages(request.effort) {
        let counted =
            |objects| progress.now().activity = format!("solved {} objects", grouped(objects));
        let census = Census::take(&reader.rulesets, effort, reader.threads(), &counted)?;
        let notes = roots.notes.iter().chain(&census.notes).cloned().collect();
        answer = Answer { proposals: Vec::new(), notes, obstacle: obstacle(&census, &expr) };
        if answer.obstacle.is_some() {
            continue;
        }
        let target = Target::new(expr.clone(), kind, &census, &reader);
        let mut search = Search::new(&target, &roots, effort);
        for round in 1..=effort.rounds() {
            let objects = grouped(census.examples.len());
            progress.now().activity =
                format!("round {round} of guesses, each tried on {objects} objects");
            let has_more_to_learn = search.round();
            if !has_interim {
                progress.now().proposals = search.proposals();
            }
            if !has_more_to_learn {
                break;
            }
        }
        answer.proposals = search.proposals();
        has_interim = !answer.proposals.is_empty();
        progress.now().proposals = search.proposals();
    }
    Ok(answer)
}

fn obstacle(census: &Census, target: &Expr) -> Option<String> {
    let within = census.within();
    let values = census.within_bounds().iter().map(|example| census.spelling(example));
    match values.dedup().take(2).collect_vec()[..] {
        [] if census.examples.is_empty() => {
            Some(format!("no object within {within} meets the assumptions"))
        }
        [] => {
            Some("the least size has too many objects; narrow the bounds, or raise --effort".into())
        }
        [value] => {
            Some(format!("`{}` is constant: it is {value} within {within}", target.on_one_line()))
        }
        _ => None,
    }
}
