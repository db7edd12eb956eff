//! `gainsay verify`

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use gainsay_engine::output::record;
use gainsay_engine::output::terminal::printable;
use gainsay_engine::run::Cancel;
use gainsay_engine::verify::audit::{self, Audit, Effort, Ledger};
use gainsay_math::limits;

use super::{STOPPED, Threads, UNEXPECTED, stop, within};

const TICK: Duration = Duration::from_millis(50);
/// The pauses between lines of progress double from the first to the longest.
const FIRST_SILENCE: Duration = Duration::from_secs(2);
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
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.count())
        .stack_size(limits::STACK_BYTES)
        .build()?;
    let mut disagreements = audit::summary(&args.dir, &records);
    let mut pending = Vec::new();
    for (folder, record) in records {
        let (sender, ended) = mpsc::channel();
        let ledger = Arc::new(Ledger::default());
        let name = folder.strip_prefix(&args.dir).unwrap_or(&folder).display().to_string();
        pending.push(Pending { name, ledger: ledger.clone(), ended });
        let effort = effort.clone();
        pool.spawn_fifo(move || {
            // A panic would abort the process. Caught, it shows as an audit that never ended.
            let audited =
                catch_unwind(AssertUnwindSafe(|| audit::audit(&folder, &record, &effort, &ledger)));
            let _ = audited.map(|()| sender.send(()));
        });
    }

    let mut watch = Watch { stop: &stop, last_line: Instant::now(), silence: FIRST_SILENCE };
    let mut is_whole = true;
    for sweep in pending {
        let audit = watch.wait_for(&sweep)?;
        print_result!("{}", printable(&account(&sweep.name, &audit)))?;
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

/// The audit of one sweep, on another thread.
struct Pending {
    name: String,
    ledger: Arc<Ledger>,
    ended: Receiver<()>,
}

struct Watch<'a> {
    stop: &'a Cancel,
    last_line: Instant,
    silence: Duration,
}

impl Watch<'_> {
    /// The audit once it has ended, or as it stands at a stop.
    fn wait_for(&mut self, Pending { name, ledger, ended }: &Pending) -> Result<Audit> {
        while self.stop.reason().is_none() {
            match ended.recv_timeout(TICK) {
                Ok(()) => break,
                Err(RecvTimeoutError::Disconnected) => bail!("cannot recheck {name}"),
                Err(RecvTimeoutError::Timeout) if self.last_line.elapsed() >= self.silence => {
                    let so_far = ledger.open().rechecked();
                    say!("still rechecking {name}; so far {so_far}");
                    self.last_line = Instant::now();
                    self.silence = LONGEST_SILENCE.min(self.silence * 2);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(ledger.open().clone())
    }
}
