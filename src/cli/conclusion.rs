//! The end of a run: the table of verdicts, what was not as expected, and the exit status.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use gainsay_domain::input::document;
use gainsay_engine::conjecture::Statement;
use gainsay_engine::findings::{Findings, Verdict, is_as_expected};
use gainsay_engine::output::report;
use gainsay_engine::output::terminal::{self, Line, advice_on_unknown, counted, exact_time};
use gainsay_engine::run::{Cancel, Ending, Run, Sweep};
use gainsay_engine::store::{hunted, proof, record, results};
use gainsay_engine::sweep::Plan;
use gainsay_engine::{prove, vacuity};
use gainsay_math::limits::grouped;
use gainsay_math::order;
use itertools::Itertools;

use super::{ERROR, STOPPED, UNEXPECTED};

/// For all the vacuous files of a run together.
const TIME_TO_EXPLAIN_VACUITY: Duration = Duration::from_secs(1);

/// `resumed_by` names the command that goes on after a stop.
pub fn conclude(run: Run, out: &Path, cancel: &Cancel, resumed_by: &str) -> Result<ExitCode> {
    // Freeing a million listed objects one by one would only delay the exit.
    let sweeps = run.sweeps.leak();
    if let Ending::Unwritable(error) = &run.ending {
        bail!(
            "{error:#}\nThe run has stopped. What was saved before is intact, and {resumed_by} \
             resumes."
        );
    }
    let status = announce(sweeps, out)?;
    if run.has_unsaved {
        say!(
            "note: to stop promptly, some files were left as they were last saved, or are not yet \
             written"
        );
    }
    report::staleness(out).inspect(|staleness| say!("note: {staleness}"));
    let elapsed = exact_time(cancel.age());
    let out = out.display();
    if let Ending::Interrupted(reason) = run.ending {
        let advice = format!("progress is saved in {out}, and {resumed_by} resumes");
        say!("stopped {reason} after {elapsed}; {advice}");
        return Ok(STOPPED.into());
    }
    say!("finished in {elapsed}; the results are in {out}");
    Ok(status.into())
}

/// Prints the verdicts, and gives the exit status that they call for.
fn announce(sweeps: &mut [Sweep], out: &Path) -> Result<u8> {
    order::sort_by_key(sweeps, |sweep| results::summary_row(&sweep.findings).order());
    let line = |Sweep { plan, findings, .. }: &Sweep| Line {
        row: results::summary_row(findings),
        is_listed: findings.conjecture.is_listed(),
        is_one_of_many: findings.conjecture.is_one_of_many,
        is_finished: findings.is_whole(plan.first),
        shard: plan.shard.map(|shard| shard.to_string()),
        is_proved: record::admits_proof(&findings.verdict().to_string())
            && proof::exists(out, &findings.conjecture),
        hunted: hunted::objects(out, &findings.conjecture).into_iter().next(),
    };
    let lines = sweeps.iter().map(line).collect_vec();
    print_result!("{}", terminal::verdicts(&lines))?;
    let holding = sweeps
        .iter()
        .zip(&lines)
        .filter(|(sweep, _)| sweep.findings.verdict() == Verdict::Holds)
        .filter(|(_, line)| !line.is_proved && line.hunted.is_none());
    let files = holding.map(|(sweep, _)| sweep).dedup_by(|a, b| name(a) == name(b));
    let provable = files.filter(|sweep| prove::has_method(&sweep.findings.conjecture));
    let provable = provable.map(name).join(", ");
    if !provable.is_empty() {
        say!("note: `gainsay prove` can try for every size: {provable}");
    }

    let vacuous = sweeps.iter().filter(|sweep| sweep.findings.verdict() == Verdict::Vacuous);
    let vacuous_files = vacuous.map(name).dedup().count();
    let was_stopped = sweeps.iter().any(|sweep| !sweep.findings.is_finished);
    let budget = if was_stopped {
        Duration::ZERO
    } else {
        TIME_TO_EXPLAIN_VACUITY / vacuous_files.max(1) as u32
    };

    let mut status = 0;
    for file in sweeps.chunk_by(|a, b| name(a) == name(b)) {
        let rulesets = file.iter().map(|sweep| &sweep.findings).collect_vec();
        status = status.max(remark_on(&rulesets, file[0].plan, budget));
    }
    Ok(status)
}

fn name(sweep: &Sweep) -> &str {
    &sweep.findings.conjecture.statement.name
}

/// Says what the table does not show of one file, and gives the exit status that it calls for.
fn remark_on(rulesets: &[&Findings], plan: Plan, time_to_explain: Duration) -> u8 {
    let statement = &rulesets[0].conjecture.statement;
    let name = &statement.name;
    let counts = rulesets.iter().map(|findings| findings.counts());
    let longest = counts.map(|counts| counts.failed.max(counts.undecided)).max();
    if let Some(found) = longest.filter(|&found| found > plan.keep as u128) {
        say!(
            "note: {name}: only the {} smallest of {} are listed; --keep sets how many",
            grouped(plan.keep),
            grouped(found)
        );
    }
    if let Some(findings) = rulesets.iter().find(|findings| findings.counts().undecided > 0) {
        let (domain, bounds) = (&*findings.conjecture.domain, findings.conjecture.bounds());
        advice_on_unknown(domain, &|bound| bounds.get(bound.name).copied())
            .inspect(|advice| say!("note: {name}: for the undecided objects, {advice}"));
    }
    let mut errors = rulesets.iter().filter_map(|each| Some((each, each.error.as_ref()?)));
    for (findings, error) in errors.by_ref().take(terminal::shown_per_verdict(rulesets.len())) {
        say!("error: {}: {error}", findings.conjecture.label());
    }
    if let more @ 1.. = errors.count() {
        say!("error: {name}: and {}; each run.json has its own", counted(more, "more error"));
    }
    let verdicts = rulesets.iter().map(|findings| findings.verdict());
    let verdict = verdicts.min().unwrap_or(Verdict::Incomplete);
    if verdict == Verdict::Error {
        return ERROR;
    }
    let is_final = plan.shard.is_none() && rulesets.iter().all(|findings| findings.is_finished);
    if !is_final || is_as_expected(rulesets) {
        return 0;
    }
    match (&statement.expect_smallest, verdict) {
        (_, Verdict::Vacuous) => explain_vacuity(rulesets, time_to_explain),
        (Some(expected), Verdict::Refuted) => {
            say!(
                "{name}: the smallest counterexample is not {}, as the file expects",
                expected.text
            )
        }
        _ if has_expect(statement) => say!(
            "{name}: the verdict is \"{verdict}\", but the file expects \"{}\"",
            statement.expect
        ),
        _ => say!("{name}: if this verdict is right, add expect = \"{verdict}\" to its file"),
    }
    if verdict == Verdict::Refuted && statement.expect != "refuted" {
        say!("{name}: to look for a repair, try `gainsay guess` on its file");
    }
    UNEXPECTED
}

fn has_expect(statement: &Statement) -> bool {
    document::parse(&statement.text).is_ok_and(|keys| keys.contains_key("expect"))
}

/// Speaks of the first vacuous ruleset alone.
fn explain_vacuity(rulesets: &[&Findings], budget: Duration) {
    let Some(findings) = rulesets.iter().find(|findings| findings.verdict() == Verdict::Vacuous)
    else {
        return;
    };
    let label = findings.conjecture.label();
    if findings.counts().objects() == 0 {
        say!("{label}: vacuous, as it has no objects to try");
    } else {
        let cause = vacuity::cause(&findings.conjecture, budget);
        say!("{label}: vacuous, as no object within the bounds meets its assumptions: {cause}");
    }
}
