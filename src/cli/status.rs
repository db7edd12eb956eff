//! `gainsay status`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gainsay_domain::terminal::table;
use gainsay_engine::output::report;
use gainsay_engine::output::terminal::{self, Line, counted, rough_count};
use gainsay_engine::store::record::{self, RunRecord};
use gainsay_engine::store::{History, Store, hunted};
use gainsay_math::limits::grouped;
use itertools::Itertools;
use serde_json::{Value, json};

use super::progress::Live;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `gainsay run` writes
    #[arg(default_value = "results")]
    dir: PathBuf,
    /// List every run that the folder keeps, with the id that `gainsay resume` takes
    #[arg(long)]
    all: bool,
    /// Print the verdicts, or that list, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if args.all {
        return super::history::list(&args.dir, args.json);
    }
    if args.json {
        return print_result!("{:#}", verdicts(&args.dir)?);
    }
    let is_running = Store::is_in_use(&args.dir);
    let has_no_results_yet = is_running && record::folders(&args.dir)?.is_empty();
    let records = if has_no_results_yet { Vec::new() } else { record::read_all(&args.dir)? };
    let is_finished: HashMap<&PathBuf, bool> =
        records.iter().map(|(folder, record)| (folder, record.finished)).collect();
    let is_at_work = |live: &Live| is_running && !live.is_left_behind;
    let mut live = Live::read(&args.dir);
    live.retain(|live| {
        is_at_work(live) || is_finished.get(&args.dir.join(&live.folder)) == Some(&false)
    });
    let state = match (is_running, records.iter().all(|(_, record)| record.finished)) {
        (true, _) => "running",
        (false, true) => "finished",
        (false, false) => "stopped; the same `gainsay run` command resumes it",
    };
    let mut parts = vec![format!("{}: {state}", args.dir.display())];
    if !records.is_empty() {
        let line = |(_, record): &(PathBuf, RunRecord)| Line::from(record);
        parts.push(terminal::verdicts(&records.iter().map(line).collect_vec()));
    }
    let unswept = hunted::unswept(&args.dir, &records);
    if !unswept.is_empty() {
        let header = ["hunted, with no sweep of that claim", "counterexample"];
        parts.push(table(&header, &[], unswept.into_iter().map(Vec::from)));
    }
    if !live.is_empty() {
        let row = |live: &Live| {
            let so_far = live
                .counterexample
                .as_ref()
                .map_or("no counterexample".into(), |object| format!("refuted by {object}"));
            let size = live.size.map_or(String::new(), |size| size.to_string());
            let stopped = if is_running && live.is_left_behind { " (stopped)" } else { "" };
            let (label, rate) = (format!("{}{stopped}", live.label), rough_count(live.rate) + "/s");
            vec![label, size, grouped(live.visited), rate, live.time_left(), so_far]
        };
        let header = ["unfinished", "at size", "objects", "rate", "time left", "so far"];
        parts.push(table(&header, &[1, 2, 3], live.iter().map(row)));
    }
    let shown = records.iter().unique_by(|(_, record)| &record.summary.conjecture).count();
    if let others @ 1.. = History::count(&args.dir).saturating_sub(shown)
        && !is_running
    {
        parts.push(format!(
            "The folder keeps {}; --all lists every run.",
            counted(others, "other run")
        ));
    }
    parts.extend(report::staleness(&args.dir));
    print_result!("{}", parts.join("\n\n"))
}

/// The rows of `summary.csv` with their proofs and hunts. `dir` may also be the folder of one sweep.
fn verdicts(dir: &Path) -> Result<Value> {
    let records = match dir.join(record::FILE).is_file() {
        true => vec![(dir.into(), RunRecord::read(dir)?.with_annexes(dir))],
        false => record::read_all(dir)?,
    };
    let object = |(_, record): (PathBuf, RunRecord)| {
        let mut object = json!(record.summary);
        object["proved"] = record.proved_by.is_some().into();
        object["method"] = record.proved_by.into();
        object["hunted"] = record.hunted.into();
        object
    };
    Ok(records.into_iter().map(object).collect())
}
