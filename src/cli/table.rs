//! `gainsay table`

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gainsay_engine::background::Background;
use gainsay_engine::conjecture::{NamedExpression, Question};
use gainsay_engine::output::terminal::rough_count;
use gainsay_engine::run::Cancel;
use gainsay_engine::table::{COUNTS, Format, Output, Table};
use itertools::chain;

use super::{STOPPED, Threads, question, stop};

/// At a stop, the lines that are on their way get this long to arrive whole.
const GRACE_TO_WRITE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    objects: Objects,
    /// EXPR or NAME=EXPR, such as "g=nim_value(row)". They follow a file's records
    #[arg(value_name = "COLUMN")]
    columns: Vec<String>,
    /// Write a line for each value of this, with how many objects have it; twice, for each pair
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "columns")]
    by: Vec<String>,
    /// How to write the lines
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The flags that `plot` shares.
#[derive(clap::Args)]
pub struct Objects {
    #[command(flatten)]
    question: question::Args,
    /// Count a row and its mirror as two objects
    #[arg(long)]
    ordered: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Objects {
    /// Loads the question as `ask` completes it, and tells `out` how many objects there are.
    pub fn table(
        self,
        ask: impl FnOnce(Question) -> Question,
        format: Format,
        out: &mut StandardOutput,
    ) -> Result<(Question, Table)> {
        let question = ask(self.question.question());
        let conjectures = question::load(&question)?.conjectures;
        let mut counts = conjectures
            .iter()
            .map(|each| (!each.space.is_counted_by_listing()).then(|| each.space.objects())?);
        let all = counts.try_fold(0u128, |all, count| all.checked_add(count?));
        out.update(|state| state.all = all)?;
        let (is_ordered, threads) = (self.ordered, self.threads.count());
        Ok((question, Table { conjectures: conjectures.into(), format, is_ordered, threads }))
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    watch("the table is not complete", has_reader_left, move |out| make(args, out))
}

/// The work is done on a thread of its own, so that no slow object or reader holds up a stop.
/// `loss` says what a stop costs.
pub fn watch(
    loss: &str,
    is_unwanted: fn() -> bool,
    work: impl FnOnce(&mut StandardOutput) -> Result<()> + Send + 'static,
) -> Result<ExitCode> {
    let cancel = stop::listen(None)?;
    let state = Arc::new(Mutex::new(State::default()));
    let mut out = StandardOutput { cancel: cancel.clone(), state: state.clone() };
    let making = Background::start(move || work(&mut out))?;
    let is_over = || cancel.reason_after(GRACE_TO_WRITE).is_some() || is_unwanted();
    let speak = |seconds| {
        // While a pager holds the table up, there is no progress to show.
        let Ok(state) = state.try_lock() else { return };
        let all = state.all.map(|all| format!(" of {}", rough_count(all as f64)));
        say!("[{seconds} s] {}{} objects", rough_count(state.done as f64), all.unwrap_or_default());
    };
    let pauses = &mut stop::Pauses::seconds(5, 120);
    match (stop::watch(&making, || is_over().then_some(()), pauses, speak)?, cancel.reason()) {
        (Ok(Err(_)) | Err(()), Some(reason)) => {
            say!("stopped {reason}; {loss}");
            Ok(STOPPED.into())
        }
        (Ok(Err(error)), None) if !is_broken_pipe(&error) => Err(error),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn make(args: Args, out: &mut StandardOutput) -> Result<()> {
    let is_count = !args.by.is_empty();
    let is_tallied = is_count && !args.objects.ordered;
    let ask = |question| Question {
        columns: chain(&args.columns, &args.by).map(|text| NamedExpression::read(text)).collect(),
        keeps_records: !is_count,
        keeps_claim: is_count && args.format != Format::Bfile,
        is_tallied,
        joins_columns: is_count,
        ..question
    };
    let (question, table) = args.objects.table(ask, args.format, out)?;
    let first = &table.conjectures[0];
    let records = first.claim.records.iter().map(|(name, _)| name.as_str());
    let fixed = if is_count { &COUNTS[..] } else { &["object", "size"] };
    let mut names: HashSet<&str> = records.chain(fixed.iter().copied()).collect();
    for NamedExpression { name, expression } in &question.columns {
        ensure!(names.insert(name) || name == expression.trim(), "two columns are named `{name}`");
    }
    if is_tallied && args.format == Format::Bfile && first.joins_mirrors() {
        say!("note: rows are counted up to reversal; --ordered counts a row and its mirror as two");
    }
    if !is_count {
        return table.write_objects(out);
    }
    let names = match &question.columns[..] {
        [only] if only.name == only.expression.trim() && args.format != Format::Bfile => {
            vec!["value"]
        }
        columns => columns.iter().map(|column| column.name.as_str()).collect(),
    };
    table.write_counts(&names, out)
}

/// Counts of objects. It is locked during each write.
#[derive(Default)]
struct State {
    done: u128,
    all: Option<u128>,
}

pub struct StandardOutput {
    cancel: Cancel,
    state: Arc<Mutex<State>>,
}

impl StandardOutput {
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> Result<T> {
        ensure!(self.cancel.reason().is_none(), "the table was stopped");
        Ok(change(&mut self.state.lock().expect("nothing panics with the state in hand")))
    }
}

impl Output for StandardOutput {
    fn write(&mut self, lines: &[u8]) -> Result<()> {
        self.update(|_| io::stdout().write_all(lines))?.context("cannot write to standard output")
    }

    fn progress(&mut self, objects: u128) -> Result<()> {
        self.update(|state| state.done = objects)
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// A write would tell too, but the next line of a sparse table may never come.
#[cfg(unix)]
fn has_reader_left() -> bool {
    let mut output = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
    // SAFETY: `poll` is given one entry, and only fills in its `revents`.
    unsafe { libc::poll(&mut output, 1, 0) };
    output.revents & (libc::POLLERR | libc::POLLHUP) != 0
}

#[cfg(not(unix))]
fn has_reader_left() -> bool {
    false
}
