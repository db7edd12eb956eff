//! `gainsay merge`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use gainsay_engine::run::{Folder, Runner};
use gainsay_engine::store::shards;
use itertools::Itertools;

use super::{Threads, history, stop, warn};

#[derive(clap::Args)]
pub struct Args {
    /// The results folder of every shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the joined results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(None)?;
    let out = args.out.canonicalize().ok();
    for dir in &args.shards {
        ensure!(
            out.is_none() || dir.canonicalize().ok() != out,
            "--out must be a folder of its own, but {} is also given as a shard",
            dir.display()
        );
    }
    let joined = shards::join(&args.shards)?;
    for (conjecture, _, merged) in &joined {
        for (name, size) in &merged.redone {
            say!(
                "note: {}: {name} grouped its sizes unlike the others, as their earlier runs had \
                 different bounds, so its share from size {size} is swept again here",
                conjecture.label()
            );
        }
    }
    let conjectures = joined.iter().map(|(conjecture, ..)| conjecture.clone()).collect_vec();
    if conjectures.iter().any(|conjecture| conjecture.needs_solver()) {
        gainsay_domain::smt::require()?;
    }
    let mut folder = Folder::open(&args.out, &conjectures, warn)?;
    let jobs = joined
        .into_iter()
        .map(|(conjecture, plan, merged)| folder.take_merged(conjecture, plan, merged.snapshot))
        .try_collect()?;
    let runner = Runner { threads: args.threads.count(), cancel };
    super::run::sweep(&runner, folder, jobs, Some(&history::command()), "the same command")
}
