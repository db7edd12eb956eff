//! `gainsay guess`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use gainsay_engine::background::Background;
use gainsay_engine::conjecture::{Conjecture, NamedExpression, Question};
use gainsay_engine::durable;
use gainsay_engine::guess::{Answer, Progress, Proposal, Request, USUAL_EFFORT, guess, percent};
use gainsay_engine::output::terminal::{self, exact_time};
use gainsay_engine::run::Cancel;
use gainsay_math::limits;
use itertools::Itertools;
use serde_json::json;

use super::starters::create;
use super::{STOPPED, Threads, UNEXPECTED, question, stop, within};

#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 with a proposal; 1 without one; 2 bad input or an error; 3 stopped early.")]
pub struct Args {
    #[command(flatten)]
    question: question::Args,
    /// The expression to explain [default: the file's claim]
    target: Option<String>,
    /// Let proposals use this too, such as "nim_value(row)"; it may be repeated
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    using: Vec<String>,
    /// How much to search: roughly, the seconds that it takes on one core
    #[arg(long, value_name = "N", default_value_t = USUAL_EFFORT, allow_negative_numbers = true)]
    #[arg(value_parser = within(1, limits::EFFORT))]
    effort: usize,
    /// The folder for the conjecture files
    #[arg(long, value_name = "DIR", default_value = "guesses")]
    out: PathBuf,
    /// The results that hold the file's known counterexamples
    #[arg(long, value_name = "DIR", default_value = "results")]
    from: PathBuf,
    /// Print the proposals as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(None)?;
    let Args { question, target, using, effort, out, from, json, threads } = args;
    let load = move || load(question.question(), target, using, from, effort, threads.count());
    let Some(request) = stop::unless_stopped(&cancel, load)? else {
        return Ok(STOPPED.into());
    };
    let (question, source) = (request.question.clone(), request.rulesets[0].clone());
    probe(&out)?;
    let (Answer { proposals, notes, obstacle }, is_finished) = search(request, &cancel)?;

    let files = proposals.iter().map(|proposal| save(proposal, &question, &source, &out));
    let files: Vec<PathBuf> = files.try_collect()?;
    let shown = proposals.iter().zip(&files);
    if json {
        print_result!("{:#}", shown.map(as_json).collect::<serde_json::Value>())?;
    } else if !proposals.is_empty() {
        print_result!("{}", as_text(&proposals, &files))?;
    }
    notes.iter().for_each(|note| say!("note: {note}"));
    let elapsed = exact_time(cancel.age());
    match (is_finished, proposals.is_empty(), obstacle) {
        (false, true, _) => say!("stopped after {elapsed}, before any guess had survived"),
        (false, false, _) => say!("stopped after {elapsed}; these have survived so far"),
        (true, _, Some(obstacle)) => say!("there is nothing to guess: {obstacle}"),
        (true, true, None) => say!(
            "finished in {elapsed}; no guess survived. Try --where for a narrower question, --using \
             for more words, or a higher --effort"
        ),
        (true, false, None) if proposals.iter().all(|it| it.proved.is_none()) => {
            say!("finished in {elapsed}; these are conjectures, and not proved");
        }
        (true, false, None) => say!(
            "finished in {elapsed}; `gainsay prove FILE` stores the certificate of one that is proved"
        ),
    }
    Ok(match (is_finished, proposals.is_empty()) {
        (false, _) => STOPPED.into(),
        (true, true) => UNEXPECTED.into(),
        (true, false) => ExitCode::SUCCESS,
    })
}

fn load(
    mut question: Question,
    target: Option<String>,
    using: Vec<String>,
    results: PathBuf,
    effort: usize,
    threads: usize,
) -> Result<Request> {
    // A first loading checks the offers, and the claim if that is the target.
    question.columns = using.iter().map(|offer| NamedExpression::of(offer)).collect();
    question.keeps_claim = target.is_none();
    let checked = question.load()?;
    crate::api::require_solver(std::slice::from_ref(&checked))?;
    let target = target.unwrap_or_else(|| checked.conjectures[0].statement.claim.clone());
    ensure!(
        !question.keeps_claim || target != "true",
        "{} has no claim, so name a TARGET: the expression to explain",
        question.source
    );
    question.columns = vec![NamedExpression { name: "TARGET".into(), expression: target.clone() }];
    question.keeps_claim = false;
    let rulesets = question::load(&question)?.conjectures;
    Ok(Request { question: question.into(), rulesets, target, using, results, effort, threads })
}

/// Refuses a folder that cannot be written before the search, and leaves no empty one behind.
fn probe(out: &Path) -> Result<()> {
    let is_new = !out.exists();
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    durable::probe(out)?;
    if is_new {
        fs::remove_dir(out)?;
    }
    Ok(())
}

/// It runs on a thread of its own, which a stop leaves behind. The flag says whether it finished.
fn search(request: Request, cancel: &Cancel) -> Result<(Answer, bool)> {
    let progress = Arc::new(Progress::default());
    let shared = progress.clone();
    let work = Background::start(move || guess(request, &shared))?;
    let speak = |seconds| {
        let interim = progress.open();
        let survivors = terminal::counted(interim.proposals.len(), "proposal");
        let (solved, rounds) =
            (limits::grouped(interim.solved), terminal::counted(interim.rounds, "round"));
        let activity = interim.activity;
        say!("[{seconds} s] {activity}, after {solved} objects and {rounds}; {survivors} so far");
    };
    if let Ok(answer) =
        stop::watch(&work, || cancel.reason(), &mut stop::Pauses::seconds(2, 30), speak)?
    {
        return Ok((answer?, true));
    }
    let proposals = std::mem::take(&mut progress.open().proposals);
    Ok((Answer { proposals, ..Answer::default() }, false))
}

/// Under the first name that is free, or that already has this very text.
fn save(
    proposal: &Proposal,
    question: &Question,
    source: &Conjecture,
    out: &Path,
) -> Result<PathBuf> {
    fs::create_dir_all(out)?;
    let text = proposal.conjecture.text(question, source, out)?;
    let stem = Path::new(&question.source).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{}-{}", stem.trim_start_matches('.'), proposal.guess.kind.name());
    let mut path = out.join(format!("{name}.toml"));
    for number in 2.. {
        if create(&path, text.as_bytes())?
            || fs::read(&path).is_ok_and(|own| own == text.as_bytes())
        {
            break;
        }
        path = out.join(format!("{name}-{number}.toml"));
    }
    Ok(path)
}

fn as_text(proposals: &[Proposal], files: &[PathBuf]) -> String {
    let entry = |(place, (proposal, file)): (usize, (&Proposal, &PathBuf))| {
        let standing = match proposal.proved.as_deref() {
            None => format!("holds within {}", proposal.within),
            Some("") => "proved for every size".into(),
            Some(bounds) => format!("proved for every size with {bounds}"),
        };
        format!(
            "{:>2}. {}\n    explains {}; {standing}; {}",
            place + 1,
            proposal.conjecture.title,
            percent(proposal.share),
            file.display()
        )
    };
    gainsay_domain::terminal::printable(
        &proposals.iter().zip(files).enumerate().map(entry).join("\n"),
    )
}

fn as_json((proposal, file): (&Proposal, &PathBuf)) -> serde_json::Value {
    let guess = &proposal.guess;
    let mut fields = json!({
        "file": file.to_string_lossy(),
        "kind": guess.kind.name(),
        "expression": guess.expr.to_string(),
        "target": proposal.subject.to_string(),
        "share": (proposal.share * 1e4).floor() / 1e4,
        "bounds": proposal.conjecture.bounds,
        "proved": proposal.proved.is_some(),
    });
    if let Some(period) = &guess.period {
        fields["period"] = period.length.into();
        fields["from"] = period.from.into();
        fields["step"] = period.step.to_string().into();
    }
    fields
}
