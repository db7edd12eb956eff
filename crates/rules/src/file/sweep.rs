//! All the positions that a game in a file lists for the sizes within bounds.
//!
//! A size is listed only when a thread comes to it, so a sweep starts at once whatever its bounds.
//! Sizes that have few positions are listed and judged together, as a *band*.

mod advice;
mod fronts;
mod judge;
mod lister;
mod listing;
mod listings;
mod sorter;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use gainsay_domain::claim::Claim;
use gainsay_domain::sampling::next_rung;
use gainsay_domain::worker::{SlowPart, Task, Worker, halves};
use gainsay_domain::{
    AnyWorker, Cutoffs, InvalidSettings, Item, Settings, Sink, Space, StoredTask, Visit, locked,
};
use gainsay_language::{Fault, NoValue};
use gainsay_math::limits;
use serde::{Deserialize, Serialize};

use self::fronts::Fronts;
use self::judge::{Judge, is_for_sample};
use self::lister::Lister;
use self::listing::Listing;
use self::listings::Listings;
use super::rules::GameRules;
use super::spelling::spell;
use super::world::Worlds;
use super::{MAX_SIZE, MIN_SIZE};

/// About so many positions make a band. One that has several times as many is halved.
const BAND: usize = 1 << 16;
/// Threads can overlap on sizes that have so many positions, which they cannot on bands.
const DENSE: usize = 1 << 13;
const LONGEST_CATCH_UP: Duration = Duration::from_secs(5);
/// Each term of a kernel takes a column of memory.
const MOST_TERMS: usize = 10_000;

pub struct FileSpace {
    worlds: Arc<Worlds>,
    settings: Settings,
    claim: Arc<Claim>,
    sizes: RangeInclusive<u32>,
    /// They last as long as some worker does.
    listings: Mutex<Weak<Listings>>,
    /// How many positions a size had in the latest listing.
    density: Arc<AtomicUsize>,
    fronts: Arc<Fronts>,
}

impl FileSpace {
    pub fn new(
        worlds: &Arc<Worlds>,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<FileSpace, InvalidSettings> {
        let (least, most) = settings.range(&MIN_SIZE, &MAX_SIZE, settings.required(&MAX_SIZE)?)?;
        Ok(FileSpace {
            worlds: worlds.clone(),
            settings: settings.clone(),
            claim: claim.clone(),
            sizes: least..=most,
            listings: Mutex::default(),
            density: Arc::default(),
            fronts: Arc::default(),
        })
    }

    fn rules(&self) -> GameRules {
        GameRules::new(&self.worlds.definition, &self.settings)
    }

    fn listings(&self) -> Arc<Listings> {
        let mut shared = locked(&self.listings);
        let listings = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&listings);
        listings
    }

    fn file_worker(&self) -> FileWorker {
        let (world, method) = (self.worlds.world(&self.settings), self.settings.method);
        FileWorker {
            lister: Lister::new(&world.solver.rules, method),
            judge: Judge::new(&self.claim, world, method, &self.fronts),
            listings: self.listings(),
            in_use: None,
            reached: 0,
            density: self.density.clone(),
        }
    }
}

impl Space for FileSpace {
    fn largest_size(&self) -> u32 {
        *self.sizes.end()
    }

    fn objects(&self) -> Option<u128> {
        let mut rules = self.rules();
        self.sizes.clone().map(|size| Some(rules.positions(size).ok()?.len() as u128)).sum()
    }

    fn is_counted_by_listing(&self) -> bool {
        true
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let sizes = from_size.max(*self.sizes.start())..=*self.sizes.end();
        sizes.map(|size| StoredTask::new(&Positions::of_sizes(size..size + 1))).collect()
    }

    fn first_task(&self, from_size: u32) -> Option<StoredTask> {
        let size = from_size.max(*self.sizes.start());
        self.sizes.contains(&size).then(|| StoredTask::new(&Positions::of_sizes(size..size + 1)))
    }

    /// A band ends within a rung, so that its first sizes never wait for far costlier ones.
    fn widened(&self, first: StoredTask) -> (StoredTask, u32) {
        let density = self.density.load(Ordering::Relaxed);
        let sizes = if density < DENSE { (BAND / density.max(1)) as u32 } else { 1 };
        let end = next_rung(0, first.size).min(first.size + sizes).min(self.largest_size() + 1);
        (StoredTask::new(&Positions::of_sizes(first.size..end)), end)
    }

    fn advice(&self) -> Vec<String> {
        advice::on(&mut self.rules(), self.sizes.clone())
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        Box::new(self.file_worker())
    }

    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        let mut rules = self.rules();
        let mut lister = Lister::new(&rules, self.settings.method);
        for size in self.sizes.clone() {
            let failure = |stop: NoValue| anyhow!("on size {size}: {}", stop.fault());
            let listing = lister.one_size(&mut rules, size).map_err(failure)?;
            for place in 0..listing.count() {
                visit(Item::Normal { size, text: &spell(&listing.position(place)) })?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Positions {
    Band {
        sizes: Range<u32>,
    },
    /// Those at these places in the listing of a size, or all of them.
    OfSize {
        size: u32,
        places: Option<Range<usize>>,
    },
}

impl Positions {
    fn of_sizes(sizes: Range<u32>) -> Positions {
        match sizes.len() {
            1 => Positions::OfSize { size: sizes.start, places: None },
            _ => Positions::Band { sizes },
        }
    }

    fn halves(size: u32, places: Range<usize>) -> impl Iterator<Item = Positions> {
        halves(places).map(move |half| Positions::OfSize { size, places: Some(half) })
    }
}

impl Task for Positions {
    fn size(&self) -> u32 {
        match self {
            Positions::Band { sizes } => sizes.start,
            Positions::OfSize { size, .. } => *size,
        }
    }
}

struct FileWorker {
    lister: Lister,
    judge: Judge,
    listings: Arc<Listings>,
    /// Holding the last listing keeps it from being dropped.
    in_use: Option<Arc<Listing>>,
    /// The largest size that it has come to.
    reached: u32,
    density: Arc<AtomicUsize>,
}

impl FileWorker {
    fn listing(&mut self, size: u32) -> Result<Arc<Listing>, Fault> {
        let rules = &mut self.judge.evaluator.world.solver.rules;
        self.in_use = None;
        let listing = self.listings.of_size(size, || self.lister.one_size(rules, size))?;
        self.density.store(listing.count(), Ordering::Relaxed);
        Ok(self.in_use.insert(listing).clone())
    }

    fn explore_size(
        &mut self,
        size: u32,
        part: Option<Range<usize>>,
        sink: &mut Sink,
        rest: &mut Vec<Positions>,
    ) {
        let listing = match self.listing(size) {
            Ok(listing) => listing,
            Err(fault) => {
                return sink.fail(&self.judge.claim, &fault, vec![size], format!("size {size}"));
            }
        };
        let mut places = part.clone().unwrap_or(0..listing.count());
        self.judge.judge(&listing, &mut places, sink);
        if places.is_empty() && part.is_none() {
            self.listings.forget(size);
        }
        rest.extend(Positions::halves(size, places));
    }

    /// A sample leaps from size to size. Where play leads through those between, they are solved far
    /// sooner in order, as the sweep will do.
    fn catch_up(&mut self, sizes: Range<u32>) {
        let Some(layout) = self.judge.solved_layout().filter(|_| !sizes.is_empty()) else { return };
        if self.listing(sizes.end).is_ok_and(|listing| listing.layout() == Some(layout)) {
            let mut sink = Sink::new(1, Cutoffs::default(), Instant::now() + LONGEST_CATCH_UP);
            sink.pools_sizes = true;
            let mut rest = vec![Positions::of_sizes(sizes)];
            while let Some(task) = rest.pop().filter(|_| !sink.is_due()) {
                self.explore(task, &mut sink, &mut rest);
            }
        }
    }

    fn explore_band(&mut self, sizes: Range<u32>, sink: &mut Sink, rest: &mut Vec<Positions>) {
        let Some(listing) = self.lister.band(sizes.clone(), 4 * BAND) else {
            return rest.extend(halves(sizes).map(Positions::of_sizes));
        };
        self.reached = self.reached.max(sizes.end - 1);
        self.density.store(listing.count() / sizes.len(), Ordering::Relaxed);
        let mut places = 0..listing.count();
        self.judge.judge(&listing, &mut places, sink);
        if !places.is_empty() {
            let size = listing.size(places.start);
            let own = listing.places_of(size);
            rest.extend(halves(size + 1..sizes.end).map(Positions::of_sizes));
            rest.extend(Positions::halves(size, places.start - own.start..own.len()));
        }
    }
}

impl Worker for FileWorker {
    type Task = Positions;

    fn explore(&mut self, task: Positions, sink: &mut Sink, rest: &mut Vec<Positions>) {
        if sink.is_past_error(&[task.size()]) {
            return;
        }
        let skipped = self.reached..task.size();
        self.reached = self.reached.max(task.size());
        if is_for_sample(sink) {
            self.catch_up(skipped);
        }
        self.judge.announce(task.size(), sink);
        match task {
            Positions::Band { sizes } => self.explore_band(sizes, sink, rest),
            Positions::OfSize { size, places } => self.explore_size(size, places, sink, rest),
        }
        self.judge.fronts.leave();
    }

    fn divide(&mut self, task: Positions, rest: &mut Vec<Positions>) -> Option<Positions> {
        match &task {
            Positions::Band { sizes } => {
                rest.extend(halves(sizes.clone()).map(Positions::of_sizes))
            }
            Positions::OfSize { size, places } => {
                // A size that cannot be listed stays whole, and fails when it is explored.
                let whole = || self.listing(*size).ok().map(|listing| 0..listing.count());
                let Some(places) = places.clone().or_else(whole).filter(|all| all.len() > 1) else {
                    return Some(task);
                };
                rest.extend(Positions::halves(*size, places));
            }
        }
        None
    }

    fn weight(&self, task: &Positions) -> f64 {
        match task {
            Positions::Band { sizes } => (sizes.len() * limits::ITEMS) as f64,
            Positions::OfSize { places, .. } => {
                places.as_ref().map_or(limits::ITEMS, Range::len) as f64
            }
        }
    }

    /// Sizes within a few percent of each other are taken to cost alike.
    fn kind(&self, task: &Positions) -> i32 {
        let dropped_bits = task.size().checked_ilog2().unwrap_or(0).saturating_sub(4);
        (task.size() >> dropped_bits << dropped_bits) as i32
    }

    fn slow_parts(&self) -> Vec<SlowPart> {
        self.judge.slow_part().into_iter().collect()
    }
}
