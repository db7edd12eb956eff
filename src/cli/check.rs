//! `gainsay check`

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use gainsay_domain::terminal;
use gainsay_domain::{Effort, Sample};
use gainsay_engine::background::Background;
use gainsay_engine::conjecture::{Conjecture, pairs};
use gainsay_engine::output::terminal::{counted, rough_time};
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::Threads;
use super::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    threads: Threads,
    /// How long to sample each file; longer gives a steadier estimate
    #[arg(long, value_name = "TIME", default_value = "300ms")]
    #[arg(value_parser = humantime::parse_duration)]
    sample_for: Duration,
}

/// Beyond the time asked for, a sample gets this long to finish the object in hand.
const PATIENCE: Duration = Duration::from_secs(8);
/// Of a sweep over rules, only so many rulesets are sampled.
const SAMPLED_RULESETS: usize = 8;

/// Objects that must be made are counted for this many times as long as they are sampled.
const COUNTING: u32 = 10;
const LONGEST_SURVEY: Duration = Duration::from_hours(24);

enum Extent {
    /// `None` is past 2^127.
    Exactly(Option<u128>),
    AtLeast(u64),
}

pub fn run(args: Args) -> Result<()> {
    let conjectures = args.files.load(None)?;
    let threads = args.threads.count();
    let mut rows = Vec::new();
    let mut notes = Vec::new();
    for rulesets in conjectures.chunk_by(|a, b| a.statement.name == b.statement.name) {
        let first = &rulesets[0];
        let sampled =
            rulesets.iter().step_by(rulesets.len().div_ceil(SAMPLED_RULESETS)).collect_vec();
        let effort = args.sample_for / sampled.len() as u32;
        let (extent, samples) = match &first.generated {
            Some(_) => survey(&sampled, effort)?,
            None => (
                count(first, args.sample_for)?,
                sampled.iter().map(|conjecture| sample(conjecture, effort)).collect(),
            ),
        };
        let seconds =
            samples.as_ref().and_then(|all| all.iter().map(|it| it.seconds).sum::<Option<f64>>());
        let seconds = seconds.map(|seconds| seconds * rulesets.len() as f64 / sampled.len() as f64);
        let (objects, at_least) = match extent {
            Extent::Exactly(objects) => (objects.map_or("more than 10^38".into(), grouped), false),
            Extent::AtLeast(objects) => (format!("at least {}", grouped(objects)), true),
        };
        let rules = if first.is_one_of_many {
            format!("each of {}", counted(rulesets.len(), "ruleset"))
        } else {
            pairs(&first.rules())
        };
        let within =
            [pairs(&first.bounds()), rules].into_iter().filter(|part| !part.is_empty()).join("; ");
        let time = |threads: usize| match seconds {
            None => "too slow to sample".into(),
            Some(seconds) if at_least => {
                format!("at least {}", rough_time((seconds / threads as f64).max(1.0)))
            }
            Some(seconds) => rough_time(seconds / threads as f64),
        };
        rows.push(vec![first.statement.name.clone(), objects, time(1), time(threads), within]);
        let conjecture = first.clone();
        for advice in patiently(effort, move || conjecture.space.advice()).unwrap_or_default() {
            notes.push(format!("{}: {}", first.statement.name, terminal::printable(&advice)));
        }
        let slow_parts = samples.iter().flatten().flat_map(|sample| &sample.slow_parts);
        for slow in slow_parts.ordered().dedup() {
            let part = terminal::printable(&first.claim.program.quote(slow.span));
            notes.push(format!("{}: `{part}` {}", first.statement.name, slow.cause));
        }
    }
    let on_all = format!("on {}", counted(threads, "thread"));
    let header = ["conjecture", "objects", "estimated core time", &on_all, "within"];
    notes.insert(0, terminal::table(&header, &[1], rows));
    print_result!("{}", notes.join("\n"))
}

fn count(conjecture: &Arc<Conjecture>, effort: Duration) -> Result<Extent> {
    if !conjecture.space.is_counted_by_listing() {
        return Ok(Extent::Exactly(conjecture.space.objects()));
    }
    let counting = effort.min(LONGEST_SURVEY) * COUNTING;
    let deadline = Instant::now() + counting;
    let counter = Arc::new(AtomicU64::new(0));
    let work = {
        let conjecture = conjecture.clone();
        let counter = counter.clone();
        move || {
            conjecture.space.in_order(&mut |_| {
                counter.fetch_add(1, Ordering::Relaxed);
                ensure!(Instant::now() < deadline, "out of time");
                Ok(())
            })
        }
    };
    let ending = patiently(counting, work);
    let objects = counter.load(Ordering::Relaxed);
    match ending {
        Some(Ok(())) => Ok(Extent::Exactly(Some(objects.into()))),
        Some(Err(cause)) if Instant::now() < deadline => Err(cause.context(conjecture.label())),
        _ => Ok(Extent::AtLeast(objects)),
    }
}

fn sample(conjecture: &Arc<Conjecture>, effort: Duration) -> Option<Sample> {
    let conjecture = conjecture.clone();
    let work = move || {
        let tasks = conjecture.space.stand_ins(0);
        conjecture.space.worker().sample(&tasks, Effort::patient(effort))
    };
    patiently(effort, work)?.ok()
}

/// The objects that the first of these rulesets generates, and a sample of each.
fn survey(
    rulesets: &[&Arc<Conjecture>],
    effort: Duration,
) -> Result<(Extent, Option<Vec<Sample>>)> {
    let effort = effort.min(LONGEST_SURVEY);
    let counting = effort * COUNTING;
    let mut surveys = Vec::new();
    for conjecture in rulesets {
        let space = conjecture.generated.clone().context("its objects are not generated")?;
        let work = move || space.survey(counting, effort).map_err(|flaw| space.describe(&flaw));
        let Some(survey) = patiently(counting + effort, work) else {
            return Ok((Extent::AtLeast(1), None));
        };
        surveys.push(survey.map_err(|flaw| anyhow!("{}: {flaw}", conjecture.label()))?);
    }
    let extent = match surveys.iter().all(|survey| survey.is_whole) {
        true => Extent::Exactly(Some(surveys[0].objects.into())),
        false => Extent::AtLeast(surveys[0].objects),
    };
    let samples = surveys
        .iter()
        .map(|survey| Sample { seconds: Some(survey.seconds), slow_parts: Default::default() });
    Ok((extent, Some(samples.collect())))
}

/// Works on a thread of its own, which is left behind if one object takes too long.
fn patiently<T: Send + 'static>(
    effort: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    Background::start(work).ok()?.wait(effort.saturating_add(PATIENCE)).ok()?
}
