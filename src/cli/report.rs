//! `gainsay report`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::output::report;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `gainsay run` wrote
    #[arg(default_value = "results")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let page = report::write(&args.dir)?;
    writeln!(io::stdout(), "{}", page.display())?;
    Ok(ExitCode::SUCCESS)
}
