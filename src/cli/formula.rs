//! `gainsay formula`

use std::process::ExitCode;

use anyhow::Result;
use gainsay_domain::sheet::Sheet;
use gainsay_engine::conjecture::Example;

use super::{UNEXPECTED, object};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 with a proof; 1 without one; 2 bad input or an error.")]
pub struct Args {
    #[command(flatten)]
    object: object::Args,
    /// Print JSON, with every coefficient and the certificate
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Example { domain, settings, object } = args.object.example()?;
    let form = domain.closed_form(&settings, &object).map_err(anyhow::Error::msg)?;
    let sheet = Sheet { facts: form.facts, header: Vec::new(), rows: Vec::new(), legend: "" };
    print_result!("{}", if args.json { form.json.to_string() } else { sheet.text() })?;
    Ok(if form.is_proved { ExitCode::SUCCESS } else { UNEXPECTED.into() })
}
