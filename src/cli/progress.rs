//! Shows a run as it goes: bars on a terminal, a line now and then elsewhere, a file for `status`.

use std::collections::{HashMap, HashSet};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gainsay_domain::terminal::printable;
use gainsay_engine::output::terminal::{MOST_RULESETS, rough_count, rough_time};
use gainsay_engine::run::{Event, Progress};
use gainsay_engine::store::Store;
use gainsay_engine::sweep::{Glance, Job};
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};

use super::stop::Pauses;

const MOST_LINES: usize = 12;
const FIRST_BAR: Duration = Duration::from_millis(300);
const BAR_STEPS: u64 = 1_000;
const FIRST_ERROR: Duration = Duration::from_secs(2);
const STATUS_INTERVAL: Duration = Duration::from_secs(1);

/// An unfinished sweep at one moment. It is only ever shown, so losing it loses nothing.
#[derive(Serialize, Deserialize)]
pub struct Live {
    pub label: String,
    /// Its folder within the results.
    pub folder: PathBuf,
    pub size: Option<u32>,
    /// Whether it is going through generated objects, which come in any order of size.
    #[serde(default)]
    pub is_generating: bool,
    pub visited: u128,
    pub counterexample: Option<String>,
    /// Objects a second.
    pub rate: f64,
    /// By the clock, given the other sweeps of the run.
    pub seconds_left: Option<f64>,
    /// Whether it belongs to an earlier run than the last.
    #[serde(default)]
    pub is_left_behind: bool,
}

impl Live {
    fn path(results: &Path) -> PathBuf {
        Store::folder(results).join("status.json")
    }

    pub fn read(results: &Path) -> Vec<Live> {
        std::fs::read(Live::path(results))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    pub fn time_left(&self) -> String {
        self.seconds_left.map_or("not yet known".into(), rough_time)
    }

    fn line(&self) -> String {
        let stage = if self.is_generating { "generating" } else { "listing" };
        let size = self.size.map_or(stage.into(), |size| format!("size {size}"));
        format!(
            "{size}, {} objects, {}/s, time left {}",
            rough_count(self.visited as f64),
            rough_count(self.rate),
            self.time_left()
        )
    }
}

struct Shown {
    label: String,
    folder: PathBuf,
    visited_before: u128,
    /// A table says it better than a line for each of many rulesets.
    is_in_a_crowd: bool,
    is_generated: bool,
    has_told_error: bool,
}

pub struct Display {
    results: PathBuf,
    sweeps: Vec<Shown>,
    unfinished: HashMap<usize, Live>,
    /// The stopped sweeps of the folder that this run does not resume.
    left_behind: Vec<Live>,
    bars: Option<MultiProgress>,
    shown_bars: HashMap<usize, ProgressBar>,
    start: Instant,
    pauses: Pauses,
    next_status: Duration,
}

impl Display {
    pub fn new(results: &Path, jobs: &[Job]) -> Display {
        let shown = |job: &Job| Shown {
            label: job.conjecture().label(),
            folder: job.conjecture().folder(),
            visited_before: job.glance().visited,
            is_in_a_crowd: job.conjecture().is_one_of_many && jobs.len() > MOST_RULESETS,
            is_generated: job.conjecture().generated.is_some(),
            has_told_error: false,
        };
        let sweeps: Vec<Shown> = jobs.iter().map(shown).collect();
        let own: HashSet<&PathBuf> = sweeps.iter().map(|sweep| &sweep.folder).collect();
        let others = Live::read(results).into_iter().filter(|live| !own.contains(&live.folder));
        Display {
            left_behind: others.map(|live| Live { is_left_behind: true, ..live }).collect(),
            unfinished: HashMap::new(),
            results: results.into(),
            sweeps,
            bars: std::io::stderr().is_terminal().then(MultiProgress::new),
            shown_bars: HashMap::new(),
            start: Instant::now(),
            pauses: Pauses::seconds(5, 120),
            next_status: Duration::ZERO,
        }
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Counterexample { sweep, .. } if self.sweeps[sweep].is_in_a_crowd => {}
            Event::Counterexample { sweep, object } => {
                let label = &self.sweeps[sweep].label;
                self.announce(&format!("{label}: found the counterexample {object}"));
            }
            Event::Progress(progress) => {
                self.take_in(progress);
                self.tell_errors(progress);
                self.draw_bars(progress);
                self.print_lines(progress);
                self.write_status(progress);
            }
        }
    }

    fn announce(&self, news: &str) {
        let say = || say!("{news}");
        self.bars.as_ref().map_or_else(say, |bars| bars.suspend(say));
    }

    /// An error does not end a sweep of generated objects, and should not wait all night to be seen.
    fn tell_errors(&mut self, progress: &Progress) {
        if self.start.elapsed() < FIRST_ERROR {
            return;
        }
        for (index, now) in foremost(progress) {
            let sweep = &self.sweeps[*index];
            let is_news = sweep.is_generated && !sweep.has_told_error && !sweep.is_in_a_crowd;
            if let Some(error) = now.error.as_ref().filter(|_| is_news) {
                let advice = "the sweep goes on, since a smaller object may come later";
                self.announce(&format!("error: {}: {error}; {advice}", sweep.label));
                self.sweeps[*index].has_told_error = true;
            }
        }
    }

    fn take_in(&mut self, progress: &Progress) {
        let seconds = self.start.elapsed().as_secs_f64().max(1e-3);
        for (index, now) in &progress.at_work {
            if now.is_finished {
                self.unfinished.remove(index);
                continue;
            }
            let sweep = &self.sweeps[*index];
            let live = Live {
                label: sweep.label.clone(),
                folder: sweep.folder.clone(),
                size: now.size.filter(|_| !sweep.is_generated),
                is_generating: sweep.is_generated && now.size.is_some(),
                visited: now.visited,
                counterexample: now.first_counterexample.clone(),
                rate: (now.visited - sweep.visited_before) as f64 / seconds,
                seconds_left: progress.seconds_until_done(now),
                is_left_behind: false,
            };
            self.unfinished.insert(*index, live);
        }
    }

    fn draw_bars(&mut self, progress: &Progress) {
        let Some(bars) = self.bars.as_ref().filter(|_| self.start.elapsed() > FIRST_BAR) else {
            return;
        };
        let is_gone = |index: usize| foremost(progress).all(|(own, _)| *own != index);
        for (_, bar) in self.shown_bars.extract_if(|&index, _| is_gone(index)) {
            bar.finish_and_clear();
        }
        for (index, now) in foremost(progress) {
            let live = &self.unfinished[index];
            let bar =
                self.shown_bars.entry(*index).or_insert_with(|| bars.add(new_bar(&live.label)));
            let done =
                now.seconds_left.map_or(0.0, |left| now.seconds_spent / (now.seconds_spent + left));
            bar.set_position((done * BAR_STEPS as f64) as u64);
            bar.set_message(live.line());
        }
    }

    fn print_lines(&mut self, progress: &Progress) {
        let Some(seconds) = self.pauses.ended().filter(|_| self.bars.is_none()) else { return };
        let seconds = grouped(seconds);
        for live in foremost(progress).map(|(index, _)| &self.unfinished[index]) {
            say!("[{seconds} s] {}: {}", live.label, live.line());
        }
        if progress.waiting > 0 {
            say!("[{seconds} s] {} more sweeps wait for their turn", grouped(progress.waiting));
        }
    }

    fn write_status(&mut self, progress: &Progress) {
        let elapsed = self.start.elapsed();
        if !progress.is_checkpoint && elapsed < self.next_status {
            return;
        }
        self.next_status = elapsed + STATUS_INTERVAL;
        // Renamed into place so that no reader sees half of it, but not worth the cost of a sync.
        let path = Live::path(&self.results);
        let draft = path.with_extension("new");
        let own = self.unfinished.iter().ordered_by_key(|&(index, _)| index).map(|(_, live)| live);
        let unfinished: Vec<&Live> = own.chain(&self.left_behind).collect();
        let _ = std::fs::write(&draft, serde_json::to_vec(&unfinished).unwrap_or_default())
            .and_then(|()| std::fs::rename(draft, path));
    }

    pub fn clear(self) {
        self.shown_bars.values().for_each(ProgressBar::finish_and_clear);
    }
}

/// The unfinished sweeps at work for which the screen has room.
fn foremost(progress: &Progress) -> impl Iterator<Item = &(usize, Glance)> {
    progress.at_work.iter().filter(|(_, now)| !now.is_finished).take(MOST_LINES)
}

fn new_bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:24!} {bar:12} {wide_msg}")
        .unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(printable(label))
}
