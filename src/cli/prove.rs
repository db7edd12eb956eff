//! `gainsay prove`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use gainsay_domain::proof::{Proof, Watch};
use gainsay_domain::terminal::{printable, table};
use gainsay_engine::background::{self, BROKEN, Background};
use gainsay_engine::conjecture::{Conjecture, pairs};
use gainsay_engine::findings::Findings;
use gainsay_engine::output::report;
use gainsay_engine::output::terminal::{MOST_RULESETS, exact_time};
use gainsay_engine::prove::{self, Answer};
use gainsay_engine::run::{Ending, Interruption, Runner, USUAL_KEEP};
use gainsay_engine::store::{hunted, proof, results};
use gainsay_engine::sweep::Plan;
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;
use serde_json::{Value, json};

use super::files::Files;
use super::{STOPPED, Threads, UNEXPECTED, history, run, stop};

const TICK: Duration = Duration::from_millis(5);

#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 each verdict is proved, or refuted where the file expects that; 1 some verdict is \
not; 2 bad input; 3 stopped by a signal.")]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The folder for results and proofs
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// End each sweep at the least size that has a counterexample
    #[arg(long)]
    first: bool,
    /// Stop after this long, such as 10min, and leave the rest unproved
    #[arg(long, value_name = "TIME", value_parser = run::time_limit)]
    time_limit: Option<Duration>,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(args.time_limit)?;
    let runner = Runner { threads: args.threads.count(), cancel: cancel.clone() };
    let Args { files, out, first, json, .. } = args;
    let plan = Plan { first, ..Plan::keeping(USUAL_KEEP) };
    let root = out.clone();
    let prepare = move || run::prepare(&files, &root, plan, false);
    let Some((mut folder, jobs)) = stop::unless_stopped(&cancel, prepare)? else {
        return Ok(STOPPED.into());
    };
    let run = run::in_view(&runner, &mut folder, jobs, Some(&history::command()))?;
    if let Ending::Unwritable(error) = &run.ending {
        bail!("{error:#}\nThe run has stopped. What was saved before is intact.");
    }
    let sweeps = run.sweeps.iter().map(|sweep| &sweep.findings);
    let sweeps = sweeps.ordered_by_key(|each| results::summary_row(each).order()).collect_vec();
    let answers = answer_all(&runner, &sweeps, &out)?;
    let verdicts = sweeps.iter().map(|each| &*each.conjecture).zip(&answers).collect_vec();
    match json {
        true => print_result!("{:#}", Value::from_iter(verdicts.iter().map(object)))?,
        false => print_result!("{}", account(&verdicts))?,
    }

    report::staleness(&out).inspect(|staleness| say!("note: {staleness}"));
    let is_unproved = |answer: &Answer| matches!(answer, Answer::Unproved(_));
    let stop = cancel.reason().filter(|_| answers.iter().any(is_unproved));
    let ending = stop.map_or("finished in".into(), |reason| format!("stopped {reason} after"));
    say!("{ending} {}; the results are in {}", exact_time(cancel.age()), out.display());
    let is_as_expected = |(conjecture, answer): &(&Conjecture, &Answer)| match answer {
        Answer::Proved(_) => true,
        Answer::Refuted(_) => conjecture.statement.expect == "refuted",
        Answer::Unproved(_) => false,
    };
    Ok(match stop {
        Some(Interruption::Cancelled) => STOPPED.into(),
        _ if verdicts.iter().all(is_as_expected) => ExitCode::SUCCESS,
        _ => UNEXPECTED.into(),
    })
}

/// Attempts side by side what the sweeps leave open, and saves each answer as soon as it is found.
fn answer_all(runner: &Runner, sweeps: &[&Findings], out: &Path) -> Result<Vec<Answer>> {
    let pool = background::pool(runner.threads)?;
    let mut answers = sweeps.iter().map(|findings| Answer::of_sweep(findings)).collect_vec();
    let begin = |place: usize| {
        let watch = Arc::new(Watch::default());
        let (conjecture, watched) = (sweeps[place].conjecture.clone(), watch.clone());
        (place, watch, Background::queue(&pool, move || prove::attempt(&conjecture, &watched)))
    };
    let mut open = answers.iter().positions(Option::is_none).map(begin).collect_vec();
    let mut pauses = stop::Pauses::seconds(2, 30);
    while !open.is_empty() {
        let stop = runner.cancel.reason();
        for (order, (place, watch, attempt)) in open.iter().enumerate() {
            let patience = if order == 0 { TICK } else { Duration::ZERO };
            let answer = attempt.wait(patience).unwrap_or(Some(Answer::Unproved(BROKEN.into())));
            let conjecture = &sweeps[*place].conjecture;
            match &answer {
                Some(Answer::Proved(found)) => proof::save(out, conjecture, found)?,
                Some(Answer::Refuted(object)) => hunted::save_object(out, conjecture, object)?,
                _ => {}
            }
            answers[*place] = answer.or_else(|| stop.map(|reason| cut_short(watch, reason)));
        }
        open.retain(|(place, ..)| answers[*place].is_none());
        let Some(seconds) = pauses.ended() else { continue };
        for (place, watch, _) in open.iter().take(runner.threads) {
            let (label, so_far) = (sweeps[*place].conjecture.label(), so_far(watch));
            say!("[{seconds} s] proving {label}{so_far}; {} left", grouped(open.len()));
        }
    }
    Ok(answers.into_iter().flatten().collect())
}

fn so_far(watch: &Watch) -> String {
    Some(watch.progress())
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!(" ({it})"))
}

fn cut_short(watch: &Watch, reason: Interruption) -> Answer {
    watch.stop();
    Answer::Unproved(format!("stopped {reason}{}", so_far(watch)))
}

fn object(&(conjecture, answer): &(&Conjecture, &Answer)) -> Value {
    let (method, counterexample, reason) = match answer {
        Answer::Proved(proof) => (Some(proof.method), None, None),
        Answer::Refuted(object) => (None, Some(object), None),
        Answer::Unproved(reason) => (None, None, Some(reason)),
    };
    json!({
        "conjecture": conjecture.statement.name,
        "rules": pairs(&conjecture.rules()),
        "verdict": answer.verdict(),
        "method": method,
        "counterexample": counterexample,
        "reason": reason,
    })
}

/// A line for each verdict, and a count of them for each long sweep over rules.
fn account(verdicts: &[(&Conjecture, &Answer)]) -> String {
    let row = |&(conjecture, answer): &(&Conjecture, &Answer)| {
        let grounds = match answer {
            Answer::Proved(Proof { method, extent, .. }) => {
                format!("for every size{}, by {method}: {extent}", limits(conjecture))
            }
            Answer::Refuted(object) => format!("by {object}"),
            Answer::Unproved(reason) => reason.clone(),
        };
        vec![conjecture.label(), answer.verdict().into(), grounds]
    };
    let files = verdicts.chunk_by(|a, b| a.0.statement.name == b.0.statement.name);
    let counts = files.filter(|rulesets| rulesets.len() > MOST_RULESETS).map(|rulesets| {
        let counts =
            rulesets.iter().map(|(_, answer)| answer.verdict()).ordered().dedup_with_count();
        let counts = counts.map(|(count, verdict)| format!("{verdict} {}", grouped(count)));
        format!("{}: {}", printable(&rulesets[0].0.statement.name), counts.format(", "))
    });
    let table = table(&["conjecture", "verdict", "grounds"], &[], verdicts.iter().map(row));
    [table].into_iter().chain(counts).join("\n")
}

/// The bounds that stay in the theorem, and the rules unless its label has them.
fn limits(conjecture: &Conjecture) -> String {
    let settings = conjecture.for_every_size();
    let rules = (!conjecture.is_one_of_many).then(|| pairs(&settings.rules));
    let parts = [pairs(&settings.bounds)].into_iter().chain(rules);
    match parts.filter(|part| !part.is_empty()).join("; ") {
        all if all.is_empty() => all,
        all => format!(" with {all}"),
    }
}
