//! `gainsay report`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use gainsay_engine::output::report;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `gainsay run` wrote
    #[arg(default_value = "results")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let page = report::write(&args.dir)?;
    print_result!("{}", page.display())?;
    Ok(ExitCode::SUCCESS)
}
