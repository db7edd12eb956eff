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
mod explain;
mod files;
mod guess;
mod history;
mod hunt;
mod inputs;
mod merge;
mod object;
mod plot;
mod progress;
mod prove;
mod question;
mod quotient;
mod resume;
mod run;
mod starters;
mod status;
mod stop;
mod table;
mod verify;
mod words;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use gainsay_engine::background::BROKEN;
use gainsay_engine::output::report;
use gainsay_math::limits;
use itertools::Itertools;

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
    /// Sweep conjecture files, then try to prove them for every size
    Prove(prove::Args),
    /// Look for counterexamples far past the bounds on size, and shrink them
    Hunt(hunt::Args),
    /// Check conjecture files, count their objects and estimate the time
    Check(check::Args),
    /// Write a commented starter file
    New(starters::NewArgs),
    /// Write the conjectures and the scripts for long runs that come with gainsay
    Init(starters::InitArgs),
    /// Show one dice set, row or position in full
    Show(object::ShowArgs),
    /// Print the value of one expression on one object
    Eval(object::EvalArgs),
    /// Write the values of expressions for all objects, or count the objects by a value
    Table(table::Args),
    /// Draw the objects as a scatter plot or a heat map
    Plot(plot::Args),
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
    Report {
        /// The folder that `gainsay run` wrote
        #[arg(default_value = "results")]
        dir: PathBuf,
    },
    /// Compute a game's misère quotient and verify it for all sums
    Quotient(quotient::Args),
    /// Prove the period of a heap game's nim-values, or p(k) in closed form for dice
    Formula(object::FormulaArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// The commands by what people do with them, as `--help` lists them.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Start", &["init", "new", "words"]),
    ("Test conjectures", &["check", "run", "hunt", "explain"]),
    ("Explore a game", &["show", "eval", "table", "plot", "guess"]),
    ("Prove", &["prove", "formula", "quotient"]),
    ("Work with results", &["status", "resume", "merge", "verify", "report"]),
    ("Get help", &["help", "completions"]),
];

/// Clap can list commands under only one heading.
fn help_template() -> String {
    let mut program = Arguments::command();
    program.build();
    let (heading, literal) =
        (program.get_styles().get_header(), program.get_styles().get_literal());
    let line = |name: &&str| {
        let about = program.find_subcommand(name)?.get_about()?;
        Some(format!("  {literal}{name:11}{literal:#}  {about}\n"))
    };
    let groups = GROUPS.map(|(title, names)| {
        format!("{heading}{title}:{heading:#}\n{}\n", names.iter().filter_map(line).join(""))
    });
    format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{heading}Options:{heading:#}\n\
         {{options}}{{after-help}}",
        groups.concat()
    )
}

/// Runs the `gainsay` program on this process's arguments.
pub fn main() -> ExitCode {
    crate::games::install();
    let matches = Arguments::command().help_template(help_template()).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = limits::with_full_stack(|| dispatch(command));
    let result = result.context(BROKEN).flatten();
    result.unwrap_or_else(|error| {
        say!("error: {error:#}");
        ERROR.into()
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    let success = |()| ExitCode::SUCCESS;
    match command {
        Command::Run(args) => run::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Hunt(args) => hunt::run(args),
        Command::Check(args) => check::run(args).map(success),
        Command::New(args) => starters::new(args).map(success),
        Command::Init(args) => starters::init(args).map(success),
        Command::Show(args) => object::show(args).map(success),
        Command::Eval(args) => object::eval(args).map(success),
        Command::Table(args) => table::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Guess(args) => guess::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Words(args) => words::run(args).map(success),
        Command::Status(args) => status::run(args).map(success),
        Command::Resume(args) => resume::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Report { dir } => print_result!("{}", report::write(&dir)?.display()).map(success),
        Command::Quotient(args) => quotient::run(args),
        Command::Formula(args) => object::formula(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gainsay", &mut script);
            print_bytes(&script).map(success)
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
