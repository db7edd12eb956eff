//! `gainsay verify`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Threads, UNEXPECTED, within};
use crate::limits;
use crate::output::record;
use crate::output::terminal::printable;
use crate::verify::audit::{self, Audit, Effort};

const LONGEST_SILENCE: Duration = Duration::from_secs(30);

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
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let records = record::read_all(&args.dir)?;
    let starts = |program: &str| std::process::Command::new(program).arg("--version").output();
    let solver = match args.solver {
        Some(program) => starts(&program)
            .map(|_| Some(program.clone()))
            .with_context(|| format!("cannot start the solver `{program}`"))?,
        None => starts("z3").is_ok().then(|| "z3".into()),
    };
    let effort = Effort { objects: args.recount, solver: solver.as_deref() };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.count()).stack_size(limits::STACK_BYTES).build()?;
    let mut disagreements = audit::summary(&args.dir, &records);
    pool.in_place_scope_fifo(|scope| -> Result<()> {
        let mut pending = Vec::new();
        for (folder, record) in &records {
            let (sender, receiver) = mpsc::channel();
            let effort = &effort;
            scope.spawn_fifo(move |_| drop(sender.send(audit::audit(folder, record, effort))));
            pending.push((folder.strip_prefix(&args.dir).unwrap_or(folder).display().to_string(), receiver));
        }
        for (name, receiver) in pending {
            let audit = wait_for(&name, &receiver)?;
            let verdict = if audit.disagreements.is_empty() { "agrees" } else { "DISAGREES" };
            let mut lines = vec![format!("{name}: {verdict}; rechecked {}", audit.rechecked())];
            lines.extend(audit.not_rechecked.iter().map(|what| format!("  not rechecked: {what}")));
            print_result!("{}", printable(&lines.join("\n")))?;
            disagreements.extend(audit.disagreements);
        }
        Ok(())
    })?;
    disagreements.iter().try_for_each(|disagreement| print_result!("mismatch: {}", printable(disagreement)))?;
    Ok(if disagreements.is_empty() { ExitCode::SUCCESS } else { UNEXPECTED.into() })
}

fn wait_for(name: &str, audit: &Receiver<Audit>) -> Result<Audit> {
    loop {
        match audit.recv_timeout(LONGEST_SILENCE) {
            Err(RecvTimeoutError::Timeout) => say!("still rechecking {name}"),
            audit => return audit.with_context(|| format!("cannot recheck {name}")),
        }
    }
}
