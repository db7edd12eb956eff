//! `gainsay show`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use gainsay_domain::sheet::{LEFT_OUT, Style};
use gainsay_engine::conjecture::Example;

use super::object;

const OTHER_PICTURES: [&str; 5] = ["png", "pdf", "eps", "jpg", "jpeg"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    object: object::Args,
    /// Print the table as CSV, with exact values. For dice, --set horizon=N gives N piles
    #[arg(long)]
    csv: bool,
    /// Also write a picture to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Example { domain, settings, object } = args.object.example()?;
    let ending =
        args.svg.as_ref().and_then(|path| path.extension()?.to_str()).unwrap_or("").to_lowercase();
    ensure!(
        !OTHER_PICTURES.contains(&ending.as_str()),
        "--svg writes SVG, so end the name in .svg; rsvg-convert makes other formats from it"
    );
    let style = if args.csv { Style::Csv } else { Style::Table };
    let sheet = domain.sheet(&settings, &object, style)?;
    if let Some(path) = &args.svg {
        let picture = domain.picture(&settings, &object, None);
        std::fs::write(
            path,
            picture
                .with_context(|| format!("{} has no picture of {object}", domain.spec().name))?,
        )
        .with_context(|| format!("cannot write {}", path.display()))?;
    }
    for (name, what) in sheet.facts.iter().filter(|(name, _)| args.csv && *name == LEFT_OUT) {
        say!("note: {name}: {what}");
    }
    if args.csv { super::print_bytes(&sheet.csv()?) } else { print_result!("{}", sheet.text()) }?;
    Ok(ExitCode::SUCCESS)
}
