//! Finds the assumption that makes a sweep vacuous, by sweeping under ever more of its assumptions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gainsay_domain::claim::Claim;
use gainsay_domain::{Cutoffs, GeneratedSpace, ListedSpace, Sink, Space};
use gainsay_language::{Expr, Form, Input, Node};
use itertools::Itertools;

use crate::background::Background;
use crate::conjecture::Conjecture;

/// How long a task runs before its objects are looked at.
const TURN: Duration = Duration::from_millis(5);

/// Says which assumption, or operand of an `and` in one, is the first that no object meets together
/// with those before it. If that takes longer than `budget`, it says only what was shown.
pub fn cause(conjecture: &Arc<Conjecture>, budget: Duration) -> String {
    let claim = &conjecture.claim;
    let spans =
        claim.assumptions.iter().flat_map(Node::conjuncts).map(|node| node.span).collect_vec();
    let deadline = Instant::now() + budget;
    for (place, &span) in spans.iter().enumerate() {
        let is_met = match place + 1 == spans.len() {
            true => Some(false),
            false => try_first(conjecture.clone(), place + 1, deadline),
        };
        let assumption = claim.program.quote(span);
        match (is_met, place) {
            (Some(true), _) => {}
            (Some(false), 0) => return format!("none meets `{assumption}`"),
            (Some(false), _) => {
                return format!("none meets `{assumption}` together with those before it");
            }
            (None, _) => {
                return format!(
                    "a brief search narrows the cause only to `{assumption}` or one after it"
                );
            }
        }
    }
    "the file has none".into()
}

/// Whether some object meets the first assumptions, if that shows in time and nothing fails.
fn try_first(conjecture: Arc<Conjecture>, count: usize, deadline: Instant) -> Option<bool> {
    let time_left = deadline.checked_duration_since(Instant::now())?;
    let search = move || is_met(&*assuming(&conjecture, count)?, deadline).ok();
    Background::start(search).ok()?.wait(time_left).ok()??
}

/// The same objects under only the first assumptions, with nothing else to work out.
fn assuming(conjecture: &Conjecture, count: usize) -> Option<Box<dyn Space>> {
    let mut compiler = conjecture.compiler();
    let mut operands = Vec::new();
    for text in &conjecture.statement.assume {
        operands.extend(conjuncts(Input::from(text).tree(&mut compiler.program.sources).ok()?));
    }
    let mut node = |expr: &Expr| compiler.tree(expr).ok();
    let claim = Arc::new(Claim {
        assumptions: operands[..count].iter().map(&mut node).collect::<Option<_>>()?,
        statement: node(&Form::Truth(true).into())?,
        program: compiler.program,
        brackets: conjecture.claim.brackets,
        tallies: Vec::new(),
        tallies_each_outcome: false,
        records: Vec::new(),
    });
    let (domain, settings) = (conjecture.domain.clone(), conjecture.settings.clone());
    Some(match (conjecture.listed.clone(), &conjecture.generated) {
        (Some(listed), _) => Box::new(ListedSpace { domain, settings, claim, listed }),
        (_, Some(old)) => {
            Box::new(GeneratedSpace::new(domain, settings, claim, old.generator.clone()))
        }
        _ => domain.space(&settings, &claim).ok()?,
    })
}

/// As `Node::conjuncts` gives them.
fn conjuncts(expr: Expr) -> Vec<Expr> {
    match expr.form {
        Form::Connective(true, operands) => operands.into_iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}

fn is_met(space: &dyn Space, deadline: Instant) -> Result<bool> {
    let mut worker = space.worker();
    let mut tasks = space.tasks(0);
    tasks.reverse();
    while let Some(task) = tasks.pop() {
        ensure!(Instant::now() < deadline, "out of time");
        let mut sink = Sink::new(1, Cutoffs::closed(), Instant::now() + TURN);
        tasks.extend(worker.run(&task, &mut sink)?);
        if sink.totals.sizes.values().any(|totals| totals.counts.checked() > 0) {
            return Ok(true);
        }
        ensure!(
            sink.totals.failure.is_none() && sink.breakdown.is_none(),
            "some object could not be judged"
        );
    }
    Ok(false)
}
