//! `gainsay resume`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use gainsay_engine::run::{Folder, Runner};
use gainsay_engine::store::{History, KeptRun};
use gainsay_engine::sweep::Job;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::run::{sweep, take_up, time_limit};
use super::{STOPPED, Threads, stop, warn};

#[derive(clap::Args)]
pub struct Args {
    /// As `gainsay status --all` lists them [default: the current runs that were stopped]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The folder that keeps the runs
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Save and stop after this long, such as 8h or 90min
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(args.time_limit)?;
    let runner = Runner { threads: args.threads.count(), cancel: cancel.clone() };
    let out = args.out.clone();
    match stop::unless_stopped(&cancel, move || prepare(&args))? {
        None => Ok(STOPPED.into()),
        Some(Some((folder, jobs))) => sweep(&runner, folder, jobs, None, "the same command"),
        Some(None) => {
            let out = out.display();
            say!("no run in {out} is stopped; `gainsay status {out} --all` lists the earlier ones");
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn prepare(args: &Args) -> Result<Option<(Folder, Vec<Job>)>> {
    let history = History::read_all(&args.out, warn)?;
    let mut sweeps = Vec::new();
    for run in chosen(&history, args)? {
        let restored = history.restore(run, &run.rulesets.keys().collect_vec());
        let restored = restored.with_context(|| format!("cannot resume {}", run.id))?;
        let plan = run.question.plan()?;
        say!("resuming {}, a run of {}", run.id, run.question.conjecture);
        sweeps.extend(restored.into_iter().map(|conjecture| (conjecture, plan)));
    }
    if sweeps.is_empty() {
        return Ok(None);
    }
    if sweeps.iter().any(|(conjecture, _)| conjecture.needs_solver()) {
        gainsay_domain::smt::require()?;
    }
    take_up(&args.out, sweeps, false).map(Some)
}

fn chosen<'a>(history: &'a History, args: &Args) -> Result<Vec<&'a KeptRun>> {
    if args.ids.is_empty() {
        return Ok(history.stopped().collect());
    }
    let out = args.out.display();
    let find = |id: &String| {
        let advice = |error| anyhow!("{error} in {out}; `gainsay status {out} --all` lists them");
        history.find(id).map_err(advice)
    };
    let runs: Vec<_> = args.ids.iter().map(find).try_collect()?;
    let name = |run: &KeptRun| run.question.conjecture.clone();
    let runs = runs.into_iter().unique_by(|run| &run.id).ordered_by_key(|run| name(run));
    if let Some((a, b)) = runs.clone().tuple_windows().find(|(a, b)| name(a) == name(b)) {
        bail!(
            "{} and {} are both runs of {}, whose folder shows one run; resume one at a time",
            a.id,
            b.id,
            name(a)
        );
    }
    Ok(runs.collect())
}
