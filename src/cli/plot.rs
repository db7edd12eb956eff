//! `gainsay plot`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use gainsay_engine::conjecture::{NamedExpression, Question};
use gainsay_engine::plot::Plot;
use gainsay_engine::table::Format;
use itertools::{Itertools, chain};

use super::table;

#[derive(clap::Args)]
pub struct Args {
    /// What goes across: EXPR, or TITLE=EXPR
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    x: String,
    /// What goes up
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    y: String,
    /// What colours a point [default: how many objects lie on it]
    #[arg(long, alias = "color", value_name = "EXPR", allow_hyphen_values = true)]
    colour: Option<String>,
    /// The picture to write, whose name ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    objects: table::Objects,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let plot = Plot::to(&args.out)?;
    let is_unwanted = || false;
    table::watch("no picture was written", is_unwanted, move |out| {
        let columns = chain([args.x, args.y], args.colour).map(|text| NamedExpression::read(&text));
        let ask = |question| Question { columns: columns.collect(), ..question };
        let (question, table) = args.objects.table(ask, Format::default(), out)?;
        let name = PathBuf::from(&question.source);
        let mut title = name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !question.conditions.is_empty() {
            title += &format!(" where {}", question.conditions.iter().join("; "));
        }
        if table.conjectures[0].joins_mirrors() && !table.is_ordered {
            say!("note: rows are drawn up to reversal; --ordered draws a row and its mirror");
        }
        print_result!("{}", plot.draw(&table, &title, out)?)
    })
}
