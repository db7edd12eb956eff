//! `gainsay run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gainsay_engine::conjecture::Conjecture;
use gainsay_engine::output::terminal::counted;
use gainsay_engine::run::{Folder, Run, Runner, USUAL_KEEP};
use gainsay_engine::sweep::{Job, Plan, Shard};
use gainsay_math::limits;
use itertools::Itertools;

use super::files::Files;
use super::progress::Display;
use super::{STOPPED, Threads, conclusion, history, stop, warn, within};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The folder for results and saved progress
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// How many rows each CSV lists; the counts are exact regardless
    #[arg(long, value_name = "N", default_value_t = USUAL_KEEP)]
    #[arg(value_parser = within(0, limits::KEEP), allow_negative_numbers = true)]
    keep: usize,
    /// Finish the least size that has a counterexample, and report no larger one
    #[arg(long)]
    first: bool,
    /// Save and stop after this long, such as 8h or 90min
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// Do part I of N, counted from 0, for `gainsay merge` to join
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Ignore saved progress
    #[arg(long)]
    fresh: bool,
}

pub fn time_limit(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("the time limit must be more than zero".into()),
        parsed => parsed.map_err(|cause| format!("{cause}; write a time such as 8h, 90min or 30s")),
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(args.time_limit)?;
    let runner = Runner { threads: args.threads.count(), cancel: cancel.clone() };
    let plan = Plan { first: args.first, shard: args.shard, ..Plan::keeping(args.keep) };
    let resumed_by =
        if args.fresh { "the same command without --fresh" } else { "the same command" };
    let prepare = move || prepare(&args.files, &args.out, plan, args.fresh);
    let Some((folder, jobs)) = stop::unless_stopped(&cancel, prepare)? else {
        return Ok(STOPPED.into());
    };
    sweep(&runner, folder, jobs, Some(&history::command()), resumed_by)
}

/// Does the jobs in view of the user, and says what came of them.
pub fn sweep(
    runner: &Runner,
    mut folder: Folder,
    jobs: Vec<Job>,
    command: Option<&str>,
    resumed_by: &str,
) -> Result<ExitCode> {
    let run = in_view(runner, &mut folder, jobs, command)?;
    conclusion::conclude(run, folder.root(), &runner.cancel, resumed_by)
}

pub fn in_view(
    runner: &Runner,
    folder: &mut Folder,
    jobs: Vec<Job>,
    command: Option<&str>,
) -> Result<Run> {
    let out = folder.root().to_owned();
    let mut display = Display::new(&out, &jobs);
    let run = runner.in_folder(folder, jobs, command, &mut |event| display.show(event))?;
    display.clear();
    folder.replaced().for_each(|earlier| say!("note: {}", history::replacement(earlier, &out)));
    Ok(run)
}

pub fn prepare(
    files: &Files,
    out: &Path,
    plan: Plan,
    is_fresh: bool,
) -> Result<(Folder, Vec<Job>)> {
    let conjectures = files.load(Some(out))?;
    let counted_ahead =
        conjectures.iter().filter(|each| !each.is_listed() && !each.space.is_counted_by_listing());
    for conjecture in counted_ahead.filter(|conjecture| conjecture.space.objects().is_none()) {
        say!(
            "warning: {} has more than 10^38 objects, so only its smaller sizes can be finished",
            conjecture.label()
        );
    }
    let sweeps = conjectures.into_iter().map(|conjecture| (conjecture, plan)).collect();
    let (folder, jobs) = take_up(out, sweeps, is_fresh)?;
    let resumed = jobs.iter().filter(|job| job.glance().visited > 0).count();
    if resumed > 0 {
        let sweeps = counted(resumed, "sweep");
        say!("resuming {sweeps} from saved progress; --fresh would start anew");
    }
    Ok((folder, jobs))
}

/// Opens the folder, and begins each sweep from its saved progress unless the run `is_fresh`.
pub fn take_up(
    out: &Path,
    sweeps: Vec<(Arc<Conjecture>, Plan)>,
    is_fresh: bool,
) -> Result<(Folder, Vec<Job>)> {
    let conjectures = sweeps.iter().map(|(conjecture, _)| conjecture.clone()).collect_vec();
    let mut folder = Folder::open(out, &conjectures, warn)?;
    let begin = if is_fresh { Folder::start_over } else { Folder::resume };
    let jobs = sweeps.into_iter().map(|(conjecture, plan)| begin(&mut folder, conjecture, plan));
    let jobs: Vec<Job> = jobs.try_collect()?;
    if is_fresh {
        return Ok((folder, jobs));
    }
    for (earlier, causes) in folder.causes_of_restarts(&jobs) {
        say!(
            "note: {}: starting from the beginning, as its last run differs in {}",
            earlier.question.conjecture,
            causes.join(" and in ")
        );
    }
    Ok((folder, jobs))
}
