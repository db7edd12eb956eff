//! `gainsay status --all`, and what a run says of the one that it replaces.

use std::path::Path;

use anyhow::Result;
use gainsay_domain::terminal;
use gainsay_engine::conjecture::pairs;
use gainsay_engine::output::terminal::counted;
use gainsay_engine::store::annex::Annex;
use gainsay_engine::store::hunted::StoredHunt;
use gainsay_engine::store::{History, KeptRun, hunted, proof, record};
use gainsay_math::limits::grouped;
use itertools::Itertools;
use serde_json::json;

use super::warn;

/// A cell of the table is cut to this many characters. The JSON has it whole.
const LONGEST_CELL: usize = 60;

/// A run, whether it is shown, whether it is proved, and a counterexample that a hunt has found.
type Entry<'a> = (&'a KeptRun, bool, bool, Option<String>);

pub fn list(dir: &Path, as_json: bool) -> Result<()> {
    let history = History::read_all(dir, warn)?;
    let is_current = |run: &KeptRun| {
        history.current_run(&run.question.conjecture).is_some_and(|current| current.id == run.id)
    };
    let is_proved = |run: &KeptRun| {
        let rulesets = || history.restore(run, &run.rulesets.keys().collect_vec());
        record::admits_proof(&run.verdict().to_string())
            && run.question.listed.is_none()
            && rulesets().is_ok_and(|all| all.iter().all(|each| proof::exists(dir, each)))
    };
    let has_hunts = !hunted::folders(dir).is_empty() || StoredHunt::shelf(dir).exists();
    let hunted = |run: &KeptRun| {
        let rulesets = has_hunts.then(|| history.restore(run, &run.rulesets.keys().collect_vec()));
        rulesets?.ok()?.iter().find_map(|each| hunted::objects(dir, each).into_iter().next())
    };
    let runs =
        history.newest_first().map(|run| (run, is_current(run), is_proved(run), hunted(run)));
    let runs = runs.collect_vec();
    if as_json {
        return print_result!("{:#}", runs.iter().map(object).collect::<serde_json::Value>());
    }
    if runs.is_empty() {
        return print_result!("{} keeps no runs; `gainsay run` writes them", dir.display());
    }
    let header =
        ["id", "date (UTC)", "name", "claim", "bounds", "rules", "how far", "verdict", "command"];
    print_result!(
        "{}\n\n* marks the runs whose results are shown; `{}` brings back another",
        terminal::table(&header, &[], runs.iter().map(row)),
        resume_command("ID", dir)
    )
}

fn object(&(run, is_current, is_proved, ref hunted): &Entry) -> serde_json::Value {
    let question = &run.question;
    json!({
        "id": run.id,
        "date": run.date,
        "conjecture": question.conjecture,
        "domain": question.domain,
        "claim": question.claim,
        "bounds": question.bounds,
        "rules": run.rulesets.keys().collect_vec(),
        "keep": question.keep,
        "first": question.first,
        "shard": question.shard,
        "verdict": run.verdict().to_string(),
        "proved": is_proved,
        "hunted": hunted,
        "finished": run.is_finished(),
        "complete_through": run.complete_through(),
        "objects": run.total(|reach| reach.objects).to_string(),
        "checked": run.total(|reach| reach.checked).to_string(),
        "command": run.command,
        "current": is_current,
    })
}

fn row(&(run, is_current, is_proved, ref hunted): &Entry) -> Vec<String> {
    let short = |text: &str| {
        let line = text.split_whitespace().join(" ");
        line.char_indices()
            .nth(LONGEST_CELL)
            .map_or(line.clone(), |(at, _)| format!("{}…", &line[..at]))
    };
    let rules = match run.rulesets.keys().exactly_one() {
        Ok(rules) => short(&pairs(rules)),
        Err(_) => counted(run.rulesets.len(), "ruleset"),
    };
    vec![
        format!("{}{}", run.id, if is_current { " *" } else { "" }),
        run.date.get(..16).unwrap_or(&run.date).replace('T', " "),
        run.question.conjecture.clone(),
        short(&run.question.claim),
        pairs(&run.question.bounds),
        rules,
        how_far(run),
        format!(
            "{}{}{}",
            run.verdict(),
            if is_proved { ", proved" } else { "" },
            if hunted.is_some() { ", refuted by a hunt" } else { "" }
        ),
        run.command.clone().unwrap_or_default(),
    ]
}

fn how_far(run: &KeptRun) -> String {
    let parts = [
        Some(format!("{} checked", grouped(run.total(|reach| reach.checked)))),
        run.complete_through().map(|size| format!("through size {size}")),
        (!run.is_finished()).then(|| "stopped".into()),
    ];
    parts.into_iter().flatten().join(", ")
}

pub fn replacement(earlier: &KeptRun, out: &Path) -> String {
    let rulesets = Some(earlier.rulesets.len()).filter(|&count| count > 1);
    format!(
        "{}: this replaces a run that went further ({}{}); `{}` brings it back",
        earlier.question.conjecture,
        rulesets.map_or(String::new(), |count| counted(count, "ruleset") + ", "),
        how_far(earlier),
        resume_command(&earlier.id, out)
    )
}

fn resume_command(id: &str, out: &Path) -> String {
    match out == Path::new("results") {
        true => format!("gainsay resume {id}"),
        false => format!("gainsay resume {id} --out {}", quoted(&out.to_string_lossy())),
    }
}

/// The command line of this process.
pub fn command() -> String {
    let arguments = std::env::args_os().skip(1).map(|argument| quoted(&argument.to_string_lossy()));
    format!("gainsay {}", arguments.format(" "))
}

/// As one word of a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=,:+@%".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
