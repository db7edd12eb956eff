//! All the positions that a game in a file lists for the sizes within bounds.
//!
//! A size is listed only when a thread comes to it, so a sweep starts at once whatever its bounds.

mod listings;

use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::anyhow;
use gainsay_domain::claim::Claim;
use gainsay_domain::worker::{Task, Worker, halves};
use gainsay_domain::{AnyWorker, InvalidSettings, Item, Settings, Sink, Space, StoredTask, Visit};
use gainsay_language::{Evaluator, Fault, NoValue};
use gainsay_math::limits;
use serde::{Deserialize, Serialize};

use self::listings::{Listing, Listings};
use super::definition::Definition;
use super::rules::GameRules;
use super::spelling::{key, spell};
use super::world::FileWorld;
use super::{MAX_SIZE, MIN_SIZE};

pub struct FileSpace {
    definition: Arc<Definition>,
    settings: Settings,
    claim: Arc<Claim>,
    sizes: RangeInclusive<u32>,
    /// They last as long as some worker does.
    listings: Mutex<Weak<Listings>>,
}

impl FileSpace {
    pub fn new(
        definition: &Arc<Definition>,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<FileSpace, InvalidSettings> {
        let (least, most) = settings.range(&MIN_SIZE, &MAX_SIZE, settings.required(&MAX_SIZE)?)?;
        Ok(FileSpace {
            definition: definition.clone(),
            settings: settings.clone(),
            claim: claim.clone(),
            sizes: least..=most,
            listings: Mutex::default(),
        })
    }

    fn listings(&self) -> Arc<Listings> {
        let mut shared = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listings = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&listings);
        listings
    }
}

impl Space for FileSpace {
    fn largest_size(&self) -> u32 {
        *self.sizes.end()
    }

    fn objects(&self) -> Option<u128> {
        let mut rules = GameRules::new(&self.definition, &self.settings);
        self.sizes.clone().map(|size| Some(rules.positions(size).ok()?.len() as u128)).sum()
    }

    fn is_counted_by_listing(&self) -> bool {
        true
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let sizes = from_size.max(*self.sizes.start())..=*self.sizes.end();
        sizes.map(|size| StoredTask::new(&Positions { size, places: None })).collect()
    }

    fn first_task(&self, from_size: u32) -> Option<StoredTask> {
        let size = from_size.max(*self.sizes.start());
        self.sizes.contains(&size).then(|| StoredTask::new(&Positions { size, places: None }))
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        let world = FileWorld::new(&self.definition, &self.settings);
        Box::new(FileWorker {
            claim: self.claim.clone(),
            evaluator: self.settings.method.evaluator(&self.claim.program, world),
            listings: self.listings(),
            in_use: None,
        })
    }

    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        let mut rules = GameRules::new(&self.definition, &self.settings);
        for size in self.sizes.clone() {
            let failure = |stop: NoValue| anyhow!("on size {size}: {}", stop.fault());
            for position in rules.positions(size).map_err(failure)? {
                visit(Item::Normal { size, text: &spell(&position) })?;
            }
        }
        Ok(())
    }
}

/// The positions at these places in the listing of a size, or all of them.
#[derive(Serialize, Deserialize)]
struct Positions {
    size: u32,
    places: Option<Range<usize>>,
}

impl Positions {
    fn halves(size: u32, places: Range<usize>) -> impl Iterator<Item = Positions> {
        halves(places).map(move |half| Positions { size, places: Some(half) })
    }
}

impl Task for Positions {
    fn size(&self) -> u32 {
        self.size
    }
}

struct FileWorker {
    claim: Arc<Claim>,
    evaluator: Evaluator<FileWorld>,
    listings: Arc<Listings>,
    /// Holding the last listing keeps it from being dropped.
    in_use: Option<Arc<Listing>>,
}

impl FileWorker {
    fn listing(&mut self, size: u32) -> Result<Arc<Listing>, Fault> {
        let listing = self.listings.of_size(&mut self.evaluator.world.solver.rules, size)?;
        Ok(self.in_use.insert(listing).clone())
    }
}

impl Worker for FileWorker {
    type Task = Positions;

    fn explore(&mut self, task: Positions, sink: &mut Sink, rest: &mut Vec<Positions>) {
        let size = task.size;
        if sink.is_past_error(&[size]) {
            return;
        }
        let listing = match self.listing(size) {
            Ok(listing) => listing,
            Err(fault) => {
                return sink.fail(&self.claim, &fault, vec![size], format!("size {size}"));
            }
        };
        let mut places = task.places.unwrap_or(0..listing.count());
        for place in places.by_ref() {
            let position = listing.position(place);
            if sink.has_error() && sink.is_past_error(&key(size, &position)) {
                return;
            }
            self.evaluator.change().enter(position, Some(size));
            let result = self.claim.judge(&mut self.evaluator);
            let position = &self.evaluator.world.position;
            sink.record(&self.claim, [size, 0], result, || (key(size, position), spell(position)));
            if sink.is_due() {
                break;
            }
        }
        rest.extend(Positions::halves(size, places));
    }

    fn divide(&mut self, task: Positions, rest: &mut Vec<Positions>) -> Option<Positions> {
        // A size that cannot be listed stays whole, and fails when it is explored.
        let whole = || self.listing(task.size).ok().map(|listing| 0..listing.count());
        let Some(places) = task.places.clone().or_else(whole).filter(|places| places.len() > 1)
        else {
            return Some(task);
        };
        rest.extend(Positions::halves(task.size, places));
        None
    }

    fn weight(&self, task: &Positions) -> f64 {
        task.places.as_ref().map_or(limits::ITEMS, Range::len) as f64
    }

    /// Sizes within a few percent of each other are taken to cost alike.
    fn kind(&self, task: &Positions) -> i32 {
        let dropped_bits = task.size.checked_ilog2().unwrap_or(0).saturating_sub(4);
        (task.size >> dropped_bits << dropped_bits) as i32
    }
}
