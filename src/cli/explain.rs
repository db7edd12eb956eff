//! `gainsay explain`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use gainsay_domain::sheet::Style;
use gainsay_domain::terminal::printable;
use gainsay_domain::totals::Outcome;
use gainsay_domain::{Method, Object, ObjectEvaluator, Scope};
use gainsay_engine::conjecture::{Conjecture, pairs, read_object};
use gainsay_language::{Evaluator, Trace};
use itertools::Itertools;

use super::ERROR;
use super::files::Changes;

const LONGEST_VALUE: usize = 400;

#[derive(clap::Args)]
pub struct Args {
    /// A conjecture file
    file: PathBuf,
    /// A dice set such as "{(1,2),(2,3)}", or a row such as "[2,3,1]"
    object: String,
    #[command(flatten)]
    changes: Changes,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let conjectures = args.changes.load(&[args.file], Method::Auto)?.swap_remove(0).conjectures;
    let object = read_object(&*conjectures[0].domain, &args.object)?;
    let lines = lines_with(&conjectures[0], &object)?;
    let all = conjectures.iter().cartesian_product(lines);
    let cases =
        all.map(|(each, line)| (each, line, outcome(each, line, &object.text))).collect_vec();
    // An error has no outcome, and so is the worst.
    let Some((conjecture, line, outcome)) = cases.iter().min_by_key(|(.., outcome)| outcome) else {
        return Ok(ExitCode::SUCCESS);
    };

    let (claim, mut evaluator) = (&conjecture.claim, evaluator(conjecture, *line, &object.text)?);
    let mut bounds = conjecture.bounds();
    let spec = conjecture.domain.spec();
    bounds.retain(|name, _| spec.bound(name).is_some_and(|bound| bound.scope == Scope::Words));
    let within = [pairs(&conjecture.rules()), pairs(&bounds)];
    let within =
        within.iter().filter(|part| !part.is_empty()).map(|part| format!(" ({part})")).join("");
    let (name, text) = (&conjecture.statement.name, &object.text);
    let mut parts = vec![format!("{name} on {text}{within}: {}", spelled(*outcome))];
    if cases.len() > 1 {
        parts[0] += &format!("\nThis is the worst of its {} cases in this file.", cases.len());
    }
    let evaluator: &mut Evaluator = &mut *evaluator;
    let mut last = None;
    let shown =
        claim.assumptions.iter().map(|node| ("assume", node)).chain([("claim", &claim.statement)]);
    for (role, node) in shown {
        let trace = evaluator.trace(&claim.program, claim.brackets, node);
        let mut text = String::new();
        draw(&trace, &format!("{role}: "), "", &mut text);
        parts.push(text.trim_end().into());
        let is_skipped = role == "assume" && trace.value != "true" && trace.value != "unknown";
        last = Some(trace);
        if is_skipped {
            break;
        }
    }
    parts.extend(mirror_note(conjecture, &object, *outcome));
    let style = last.as_ref().map_or(Style::Table, Style::Evidence);
    let evidence = conjecture.domain.sheet(&conjecture.settings, &object.text, style);
    let evidence = evidence.map(|sheet| sheet.text());
    parts.push(evidence.unwrap_or_else(|error| format!("no evidence can be shown: {error}")));
    print_result!("{}", printable(&parts.join("\n\n")))?;
    Ok(if outcome.is_none() { ERROR.into() } else { ExitCode::SUCCESS })
}

/// The places of the object in a list that has columns, or else just `None`.
fn lines_with(conjecture: &Conjecture, object: &Object) -> Result<Vec<Option<usize>>> {
    let Some(listed) = conjecture.listed.as_ref().filter(|listed| !listed.columns.is_empty())
    else {
        return Ok(vec![None]);
    };
    let lines = listed
        .objects
        .iter()
        .positions(|listed| listed.object.text == object.text)
        .map(Some)
        .collect_vec();
    let reads_columns =
        ["given.", "given["].iter().any(|read| conjecture.statement.essence.contains(read));
    ensure!(
        !lines.is_empty() || !reads_columns,
        "{} is not among the file's objects, so it has no `given` columns",
        object.text
    );
    Ok(if lines.is_empty() { vec![None] } else { lines })
}

fn evaluator(
    conjecture: &Conjecture,
    line: Option<usize>,
    object: &str,
) -> Result<ObjectEvaluator> {
    let mut evaluator = conjecture.evaluator();
    conjecture.load(&mut evaluator, line, object).map_err(|cause| anyhow!(cause))?;
    Ok(evaluator)
}

fn outcome(conjecture: &Conjecture, line: Option<usize>, object: &str) -> Option<Outcome> {
    conjecture.claim.outcome(&mut *evaluator(conjecture, line, object).ok()?).ok()
}

fn spelled(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        None => "evaluation fails",
        Some(Outcome::Failed) => "the claim is false",
        Some(Outcome::Undecided) => "undecided, as something is unknown",
        Some(Outcome::Passed) => "the claim is true",
        Some(Outcome::Skipped) => "skipped, as an assumption is false",
    }
}

/// A sweep tries an object both ways round, so say if the other way is worse.
fn mirror_note(conjecture: &Conjecture, object: &Object, own: Option<Outcome>) -> Option<String> {
    let mirror = conjecture.domain.mirror(&object.text).filter(|_| !conjecture.is_listed())?;
    let mirrored = outcome(conjecture, None, &mirror);
    (mirrored < own)
        .then(|| format!("A sweep also tries its mirror {mirror}, on which {}.", spelled(mirrored)))
}

fn draw(trace: &Trace, lead: &str, indent: &str, out: &mut String) {
    let value = match trace.value.char_indices().nth(LONGEST_VALUE) {
        Some((cut, _)) => format!("{}...", &trace.value[..cut]),
        None => trace.value.clone(),
    };
    let bindings = trace.bindings.iter().map(|(name, value)| format!("{name}={value}")).join("; ");
    let remark = trace.remark.clone().or((!bindings.is_empty()).then(|| format!("at {bindings}")));
    *out += &format!(
        "{lead}{}  →  {value}{}\n",
        trace.text,
        remark.map_or(String::new(), |remark| format!("  ({remark})"))
    );
    for (place, part) in trace.parts.iter().enumerate() {
        let (branch, below) =
            if place + 1 == trace.parts.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        draw(part, &format!("{indent}{branch}"), &format!("{indent}{below}"), out);
    }
}
