//! The command line: arguments, messages and exit status.

/// A message on standard error. If nobody is listening, the sweep must still go on.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let message = gainsay_domain::terminal::printable(&format!($($format)*));
        let _ = writeln!(std::io::stderr(), "{message}");
    }};
}

/// A result on standard output. A reader that has gone away, as after `| head`, is no error.
macro_rules! print_result {
    ($($format:tt)*) => {
        $crate::cli::print_bytes((format!($($format)*) + "\n").as_bytes())
    };
}

mod check;
mod conclusion;
mod eval;
mod explain;
mod files;
mod formula;
mod guess;
mod history;
mod inputs;
mod merge;
mod object;
mod progress;
mod question;
mod quotient;
mod report;
mod resume;
mod run;
mod show;
mod starters;
mod status;
mod stop;
mod table;
mod verify;
mod words;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use gainsay_math::limits;

const UNEXPECTED: u8 = 1;
const ERROR: u8 = 2;
const STOPPED: u8 = 3;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "\
Exit status: 0 every verdict is the expected one; 1 some verdict is not; 2 bad input or an error; \
3 stopped early, and the same command resumes."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Sweep conjecture files and write the results
    Run(run::Args),
    /// Check conjecture files, count their objects and estimate the time
    Check(check::Args),
    /// Write a commented starter file
    New(starters::NewArgs),
    /// Write the conjectures and the scripts for long runs that come with gainsay
    Init(starters::InitArgs),
    /// Show one dice set, row or position in full
    Show(show::Args),
    /// Print the value of one expression on one object
    Eval(eval::Args),
    /// Write the values of expressions for all objects, or count the objects by a value
    Table(table::Args),
    /// Propose conjectures about an expression, or repairs of a refuted claim
    Guess(guess::Args),
    /// Show why a claim is true, false or unknown on one object
    Explain(explain::Args),
    /// List the words that expressions can use, and the bounds and rules
    Words(words::Args),
    /// Show the progress and verdicts of a running or stopped sweep
    Status(status::Args),
    /// Go on with stopped runs, or bring back the results of earlier ones
    Resume(resume::Args),
    /// Join shards into the results of one whole run
    Merge(merge::Args),
    /// Recheck results with separate, plain solvers
    Verify(verify::Args),
    /// Write report.html, one page that shows the results
    Report(report::Args),
    /// Compute a game's misère quotient and verify it for all sums
    Quotient(quotient::Args),
    /// Prove that the best dice are periodic, and print p(k) in closed form
    Formula(formula::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `gainsay` program on this process's arguments.
pub fn main() -> ExitCode {
    crate::games::install();
    let command = Arguments::parse().command;
    let result = limits::with_full_stack(|| dispatch(command));
    let result = result.context("gainsay itself failed; please report this").flatten();
    result.unwrap_or_else(|error| {
        say!("error: {error:#}");
        ERROR.into()
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::New(args) => starters::new(args),
        Command::Init(args) => starters::init(args),
        Command::Show(args) => show::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Table(args) => table::run(args),
        Command::Guess(args) => guess::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Words(args) => words::run(args),
        Command::Status(args) => status::run(args),
        Command::Resume(args) => resume::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Report(args) => report::run(args),
        Command::Quotient(args) => quotient::run(args),
        Command::Formula(args) => formula::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gainsay", &mut script);
            print_bytes(&script).map(|()| ExitCode::SUCCESS)
        }
    }
}

fn print_bytes(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

fn warn(warning: &str) {
    say!("warning: {warning}");
}

/// Parses a count for a flag.
fn within(least: usize, most: usize) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| match text.replace('_', "").parse::<i128>() {
        Ok(count) if count > most as i128 => {
            Err(format!("that is past the limit of {}", limits::grouped(most)))
        }
        Ok(count) if count >= least as i128 => Ok(count as usize),
        _ => Err(format!("write a whole number of at least {least}")),
    }
}

#[derive(clap::Args)]
struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = within(1, limits::THREADS), allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl Threads {
    fn count(&self) -> usize {
        self.threads.unwrap_or_else(gainsay_engine::run::cores)
    }
}
