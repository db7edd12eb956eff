//! `gainsay verify`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use gainsay_domain::terminal::printable;
use gainsay_engine::background::{self, Background};
use gainsay_engine::store::{hunted, record};
use gainsay_engine::verify::audit::{self, Audit, Effort, Ledger};

use super::{STOPPED, Threads, UNEXPECTED, stop, within};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `gainsay run` wrote
    #[arg(default_value = "results")]
    dir: PathBuf,
    /// Recount each sweep's smallest sizes, as far as they have this many objects in all
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = within(0, usize::MAX))]
    recount: usize,
    /// The program that checks SMT-LIB files, such as cvc5 [default: z3, if it is installed]
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<String>,
    /// Stop after this long, such as 10min, and say what was not rechecked
    #[arg(long, value_name = "TIME", value_parser = super::run::time_limit)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let stop = stop::listen(args.time_limit)?;
    let records = record::read_all(&args.dir)?;
    let starts = |program: &str| std::process::Command::new(program).arg("--version").output();
    let solver = match args.solver {
        Some(program) => starts(&program)
            .map(|_| Some(program.clone()))
            .with_context(|| format!("cannot start the solver `{program}`"))?,
        None => starts("z3").is_ok().then(|| "z3".into()),
    };
    let watched = stop.clone();
    let is_stopped = Box::new(move || watched.reason().is_some());
    let effort = Arc::new(Effort { objects: args.recount, solver, is_stopped });
    let pool = background::pool(args.threads.count())?;
    let mut disagreements =
        if records.is_empty() { Vec::new() } else { audit::summary(&args.dir, &records) };
    let mut pending = Vec::new();
    let sweeps = records.into_iter().map(|(folder, record)| (folder, Some(record)));
    let hunts = hunted::folders(&args.dir).into_iter().map(|folder| (folder, None));
    for (folder, record) in sweeps.chain(hunts) {
        let shown = if record.is_some() { folder.clone() } else { folder.join(hunted::LIST) };
        let name = shown.strip_prefix(&args.dir).unwrap_or(&shown).display().to_string();
        let ledger = Arc::new(Ledger::default());
        let (effort, entries) = (effort.clone(), ledger.clone());
        let work = move || match record {
            Some(record) => audit::audit(&folder, &record, &effort, &entries),
            None => audit::audit_hunt(&folder, &effort, &entries),
        };
        pending.push((name, ledger, Background::queue(&pool, work)));
    }

    let mut pauses = stop::Pauses::seconds(2, 30);
    let mut is_whole = true;
    for (name, ledger, auditing) in pending {
        let speak = |_| {
            let so_far = ledger.open().rechecked();
            say!("still rechecking {name}; so far {so_far}");
        };
        // At a stop, the audit is given as it stands.
        let _ = stop::watch(&auditing, || stop.reason(), &mut pauses, speak)
            .with_context(|| format!("cannot recheck {name}"))?;
        let audit = ledger.open().clone();
        print_result!("{}", printable(&account(&name, &audit)))?;
        is_whole &= audit.left().is_none();
        disagreements.extend(audit.disagreements);
    }
    disagreements
        .iter()
        .try_for_each(|disagreement| print_result!("mismatch: {}", printable(disagreement)))?;
    if let Some(reason) = stop.reason().filter(|_| !is_whole) {
        say!("stopped {reason}; another `gainsay verify` starts from the beginning");
    }
    Ok(match (disagreements.is_empty(), is_whole) {
        (false, _) => UNEXPECTED.into(),
        (true, false) => STOPPED.into(),
        (true, true) => ExitCode::SUCCESS,
    })
}

fn account(name: &str, audit: &Audit) -> String {
    let left = audit.left().map(|left| format!("{left}, as verify was stopped"));
    let verdict = match (audit.disagreements.is_empty(), &left) {
        (false, _) => "DISAGREES",
        (true, Some(_)) => "incomplete",
        (true, None) => "agrees",
    };
    let gaps =
        audit.not_rechecked.iter().chain(&left).map(|what| format!("\n  not rechecked: {what}"));
    format!("{name}: {verdict}; rechecked {}{}", audit.rechecked(), gaps.collect::<String>())
}
