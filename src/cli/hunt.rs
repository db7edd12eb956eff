//! `gainsay hunt`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gainsay_domain::proof::Watch;
use gainsay_domain::terminal::table;
use gainsay_engine::background::Background;
use gainsay_engine::conjecture::{Conjecture, pairs};
use gainsay_engine::durable;
use gainsay_engine::hunt::{self, Bag, OpenBag};
use gainsay_engine::output::report;
use gainsay_engine::output::terminal::{counted, exact_time};
use gainsay_engine::run::{Cancel, Interruption};
use gainsay_engine::store::hunted;
use gainsay_math::limits::grouped;
use itertools::Itertools;
use serde_json::{Value, json};

use super::files::Files;
use super::{ERROR, STOPPED, Threads, UNEXPECTED, run, stop, within};

const USUAL_TIME: Duration = Duration::from_secs(60);
const MOST_REMARKS: usize = 6;
const TICK: Duration = Duration::from_millis(2);
/// A hunt that is still at one object so long after its time is left behind.
const GRACE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 a counterexample was found just where the file expects one; 1 otherwise; \
2 bad input, or a claim that has no value on any object; 3 stopped by a signal.")]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The folder for what is found
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Stop after this long, which all the files share [default: 1min, or none with --tries]
    #[arg(long, value_name = "TIME", value_parser = run::time_limit)]
    time_limit: Option<Duration>,
    /// Try at most so many objects for each claim; the result then depends on the seed alone
    #[arg(long, value_name = "N", value_parser = within(1, usize::MAX))]
    #[arg(allow_negative_numbers = true)]
    tries: Option<usize>,
    /// Another seed draws other objects
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// Print what was found as JSON
    #[arg(long)]
    json: bool,
}

/// One thread's hunt.
struct Lane {
    watch: Arc<Watch>,
    bag: Arc<OpenBag>,
    /// `None` once it has ended.
    work: Option<Background<()>>,
}

/// The hunts of one conjecture.
struct Party {
    place: usize,
    lanes: Vec<Lane>,
    deadline: Option<Instant>,
}

impl Party {
    fn bag(&self) -> Bag {
        self.lanes.iter().map(|lane| lane.bag.open().clone()).fold(Bag::default(), Bag::merge)
    }

    /// Once a lane has a counterexample to shrink, those that have none are called off.
    fn has_ended(&mut self) -> Result<bool> {
        let has_found = |lane: &Lane| lane.bag.open().least().is_some();
        let is_found = self.lanes.iter().any(has_found);
        for lane in &mut self.lanes {
            if is_found && !has_found(lane) {
                lane.watch.stop();
            }
            let Some(work) = &lane.work else { continue };
            if work.wait(Duration::ZERO)?.is_some() {
                lane.work = None;
            }
        }
        let is_late = self.deadline.is_some_and(|deadline| deadline.elapsed() > GRACE);
        Ok(is_late || self.lanes.iter().all(|lane| lane.work.is_none()))
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cancel = stop::listen(None)?;
    let Args { files, out, threads, time_limit, tries, seed, json } = args;
    let Some(loaded) = stop::unless_stopped(&cancel, move || files.load(None))? else {
        return Ok(STOPPED.into());
    };
    let admitted = |each: Arc<Conjecture>| hunt::admit(&each).map(|()| each);
    let (conjectures, refusals): (Vec<_>, Vec<_>) =
        loaded.into_iter().map(admitted).partition_result();
    for refusal in refusals.into_iter().dedup_by(|a, b| a.to_string() == b.to_string()) {
        if conjectures.is_empty() {
            return Err(refusal);
        }
        say!("note: {refusal}");
    }
    durable::probe(&out)?;

    let time = time_limit.or(tries.is_none().then_some(USUAL_TIME));
    let plan = Plan { threads: threads.count(), time, tries: tries.map(|n| n as u64), seed };
    let bags = plan.hunt_all(&conjectures, &cancel, &out)?;
    let hunts = conjectures.iter().map(|each| &**each).zip(&bags).collect_vec();
    match json {
        true => print_result!("{:#}", Value::from_iter(hunts.iter().map(|h| object(h, seed))))?,
        false => print_result!("{}", account(&hunts))?,
    }
    let files = hunts.chunk_by(|a, b| a.0.statement.name == b.0.statement.name);
    let status = files.map(|rulesets| remark_on(rulesets, &out)).max().unwrap_or(0);
    report::staleness(&out).inspect(|staleness| say!("note: {staleness}"));
    let ending = cancel.reason().map_or("finished in".into(), |why| format!("stopped {why} after"));
    say!("{ending} {}; the results are in {}", exact_time(cancel.age()), out.display());
    Ok(if cancel.reason() == Some(Interruption::Cancelled) { STOPPED } else { status }.into())
}

struct Plan {
    threads: usize,
    time: Option<Duration>,
    tries: Option<u64>,
    seed: u64,
}

impl Plan {
    /// Hunts side by side, and saves what each has found as soon as it ends.
    fn hunt_all(&self, all: &[Arc<Conjecture>], cancel: &Cancel, out: &Path) -> Result<Vec<Bag>> {
        let start = Instant::now();
        let mut bags = vec![Bag::default(); all.len()];
        let (mut waiting, mut parties) = (0..all.len(), Vec::<Party>::new());
        // Writing these would take from the time of the next.
        let mut fruitless: Vec<&Arc<Conjecture>> = Vec::new();
        let mut pauses = stop::Pauses::seconds(2, 10);
        loop {
            let is_stopped = cancel.reason().is_some();
            while parties.len() < self.threads && !is_stopped {
                let rounds = waiting.len().div_ceil(self.threads) as u32;
                let Some(place) = waiting.next() else { break };
                let share = self.time.map(|time| time.saturating_sub(start.elapsed()) / rounds);
                let deadline = share.and_then(|share| Instant::now().checked_add(share));
                // Which of several lanes finds first depends on the clock.
                let lanes = if self.tries.is_some() { 1 } else { self.threads / all.len() };
                let lanes = (0..lanes.max(1)).map(|lane| self.start(&all[place], lane, deadline));
                parties.push(Party { place, lanes: lanes.try_collect()?, deadline });
            }
            if parties.is_empty() {
                let saved = durable::side_by_side(&fruitless, |each| hunted::save(out, each, &[]));
                return saved.into_iter().collect::<Result<()>>().map(|()| bags);
            }
            std::thread::sleep(TICK);
            let seconds = pauses.ended();
            for mut party in std::mem::take(&mut parties) {
                let conjecture = &all[party.place];
                if party.has_ended()? || is_stopped {
                    bags[party.place] = party.bag();
                    match &bags[party.place].found[..] {
                        [] => fruitless.push(conjecture),
                        found => hunted::save(out, conjecture, found)?,
                    }
                    continue;
                } else if let Some(seconds) = seconds {
                    say!("[{seconds} s] {}: {}", conjecture.label(), progress(&party.bag()));
                }
                parties.push(party);
            }
        }
    }

    /// On a new thread, whose solvers remember nothing of other hunts.
    fn start(&self, hunted: &Arc<Conjecture>, lane: usize, end: Option<Instant>) -> Result<Lane> {
        let (watch, bag) = (Arc::new(Watch::until(end)), Arc::<OpenBag>::default());
        let (seed, tries) = (self.seed ^ (lane as u64).reverse_bits(), self.tries);
        let (conjecture, watched, filled) = (hunted.clone(), watch.clone(), bag.clone());
        let work = move || hunt::hunt(&filled, &conjecture, seed, tries, &watched);
        Ok(Lane { watch, bag, work: Some(Background::start(work)?) })
    }
}

fn progress(bag: &Bag) -> String {
    let reach = match bag.found.first() {
        Some(found) => format!("shrinking a counterexample of size {}", found.listing.size()),
        None => format!("checked up to size {}", bag.largest_met.unwrap_or(0)),
    };
    format!("tried {}; {reach}", counted(bag.tried, "object"))
}

fn object(&(conjecture, bag): &(&Conjecture, &Bag), seed: u64) -> Value {
    json!({
        "conjecture": conjecture.statement.name,
        "rules": pairs(&conjecture.rules()),
        "tried": bag.tried,
        "counterexample": bag.least(),
        "size": bag.found.first().map(|found| found.listing.size()),
        "seed": seed,
        "met": bag.met,
        "costly": bag.costly,
        "undecided": bag.undecided,
        "errors": bag.errors,
        "least_size": bag.sizes.map(|(least, _)| least),
        "largest_size": bag.sizes.map(|(_, most)| most),
    })
}

fn account(hunts: &[(&Conjecture, &Bag)]) -> String {
    let row = |&(conjecture, bag): &(&Conjecture, &Bag)| {
        let shown = |size: Option<u32>| size.map_or(String::new(), |size| size.to_string());
        let size = shown(bag.found.first().map(|found| found.listing.size()));
        let sizes = bag.sizes.map_or(String::new(), |(least, most)| format!("{least} to {most}"));
        let [tried, met, costly] = [bag.tried, bag.met, bag.costly].map(grouped);
        let least = bag.least().unwrap_or("none found").into();
        vec![conjecture.label(), least, size, tried, sizes, met, shown(bag.largest_met), costly]
    };
    let header = [
        "conjecture",
        "counterexample",
        "size",
        "tried",
        "of sizes",
        "checked",
        "up to",
        "too costly",
    ];
    table(&header, &[2, 3, 5, 6, 7], hunts.iter().map(row))
}

/// Says what the table does not show of one file, and gives the exit status that it calls for.
fn remark_on(rulesets: &[(&Conjecture, &Bag)], out: &Path) -> u8 {
    let (mut status, mut remarks) = (0, Vec::new());
    for (conjecture, bag) in rulesets {
        let label = conjecture.label();
        if let Some(error) = &bag.first_error {
            let kind = if bag.met == 0 { "error" } else { "warning" };
            let objects = counted(bag.errors, "object");
            remarks.push(format!(
                "{kind}: {label}: the claim has no value on {objects}, first {error}"
            ));
            status = status.max(if bag.met == 0 { ERROR } else { 0 });
        } else if bag.met == 0 {
            remarks.push(format!(
                "warning: {label}: nothing was checked; no affordable object met the assumptions"
            ));
        }
        if bag.undecided > 0 {
            remarks.push(format!(
                "note: {label}: the claim is unknown on {}",
                counted(bag.undecided, "object")
            ));
        }
        if bag.least().is_some() && !bag.is_shrunk {
            remarks.push(format!(
                "note: {label}: shrinking was cut short, so a longer hunt may get further"
            ));
        } else if let (None, Some(known)) = (bag.least(), hunted::objects(out, conjecture).first())
        {
            remarks.push(format!(
                "note: {label}: an earlier hunt refuted it by {known}, which is kept"
            ));
        }
    }
    remarks.iter().take(MOST_REMARKS).for_each(|remark| say!("{remark}"));
    if let more @ 1.. = remarks.len().saturating_sub(MOST_REMARKS) {
        say!("and {} on its other rulesets; --json has their counts", counted(more, "more remark"));
    }
    let statement = &rulesets[0].0.statement;
    let is_found = rulesets.iter().any(|(_, bag)| bag.least().is_some());
    match (is_found, statement.expect == "refuted") {
        (true, false) => say!("{}: to look for a repair, try `gainsay guess`", statement.name),
        (false, true) => say!("{}: the file expects a counterexample", statement.name),
        _ => return status,
    }
    status.max(UNEXPECTED)
}
