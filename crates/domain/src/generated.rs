//! A sweep over the objects that an expression generates, in any domain.
//!
//! The expression can only be run from its start, and its objects come in any order of size. So one
//! task stands for the rest of the stream. Running it takes the next objects from the space's one
//! `Feed`, and hands them out in tasks that spell them. Only a resumed run generates any twice.

mod feed;
mod sorter;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use gainsay_language::{Eval, Evaluator, Fault, NoValue, Node, Program, Value};
use gainsay_math::limits::grouped;
use gainsay_math::text::excerpt;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::feed::{Feed, Item, Rest};
use self::sorter::{RUN_BYTES, Sorter};
use super::worker::{Task, halves};
use super::{
    AnyWorker, Cutoffs, Domain, Effort, FORESIGHT, Object, ObjectEvaluator, Sample, Settings, Sink,
    Space, StoredTask, Visit, locked,
};
use crate::claim::Claim;
use crate::totals::Key;

/// Objects are read before they are judged, which a shorter turn would not repay.
const LEAST_TURN: Duration = Duration::from_millis(20);

/// The expression of an `each`. It reads no object.
pub struct Generator {
    pub program: Program,
    pub node: Node,
}

impl Generator {
    pub fn text(&self) -> &str {
        &self.program.sources[self.node.span.source as usize]
    }

    pub fn for_each(
        &self,
        domain: &dyn Domain,
        settings: &Settings,
        visit: &mut dyn FnMut(Value) -> ControlFlow<()>,
    ) -> Eval<()> {
        let mut evaluator = domain.evaluator(&self.program, settings);
        evaluator.change().load(&domain.spec().least_object)?;
        let evaluator: &mut Evaluator = &mut *evaluator;
        evaluator.for_each_item(&self.node, visit).map_err(|stop| stop.at(self.node.span))
    }
}

/// An item that could not be made, or is no object. The fault's span is in the generator.
pub struct Flaw {
    place: u64,
    pub fault: Fault,
}

impl Flaw {
    pub fn item(&self) -> String {
        format!("item {} of `objects`", grouped(self.place + 1))
    }
}

/// What a brief look shows of a stream.
pub struct Survey {
    pub objects: u64,
    /// Whether those are all.
    pub is_whole: bool,
    /// To sweep those objects on one thread.
    pub seconds: f64,
}

#[derive(Clone)]
pub struct GeneratedSpace {
    domain: Arc<dyn Domain>,
    settings: Settings,
    claim: Arc<Claim>,
    pub generator: Arc<Generator>,
    /// Where the stream was last left, for whichever worker goes on with it.
    feed: Arc<Mutex<Option<Feed>>>,
}

#[derive(Serialize, Deserialize)]
enum Part {
    Rest(Rest),
    Items(Vec<Item>),
}

impl Task for Part {
    /// No size is complete before the whole stream is.
    fn size(&self) -> u32 {
        0
    }
}

/// As in a list, equal objects go by their places.
fn key_of(object: &Object, place: u64) -> Key {
    [&[object.key[0], 1], &object.key[1..], &digits(place)].concat()
}

/// It comes before the key of any object, since a flaw leaves no size whole.
fn key_of_flaw(place: u64) -> Key {
    [[0, 0], digits(place)].concat()
}

fn digits(place: u64) -> [u32; 2] {
    [(place >> u32::BITS) as u32, place as u32]
}

impl GeneratedSpace {
    pub fn new(
        domain: Arc<dyn Domain>,
        settings: Settings,
        claim: Arc<Claim>,
        generator: Arc<Generator>,
    ) -> GeneratedSpace {
        GeneratedSpace { domain, settings, claim, generator, feed: Arc::default() }
    }

    /// Visits the objects in the order in which they are generated, and says whether it came to
    /// their end before `deadline`.
    pub fn scan(
        &self,
        deadline: Instant,
        mut visit: impl FnMut(Object) -> ControlFlow<()>,
    ) -> Result<bool, Flaw> {
        let mut feed = Feed::start(self, Rest::ALL);
        loop {
            let (items, end) = feed.take(deadline);
            for item in &items {
                if visit(self.read(item)?).is_break() {
                    return Ok(false);
                }
            }
            if let Some(end) = end {
                return end.map(|()| true);
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
    }

    /// Counts objects for at most `counting`, and then judges a random few for about `judging`.
    pub fn survey(&self, counting: Duration, judging: Duration) -> Result<Survey, Flaw> {
        let start = Instant::now();
        let mut objects = 0;
        let mut chosen = Vec::new();
        let is_whole = self.scan(start + counting, |object| {
            let place = fastrand::u64(..=objects);
            objects += 1;
            if chosen.len() < FORESIGHT {
                chosen.push((0, object.text));
            } else if place < FORESIGHT as u64 {
                chosen[place as usize].1 = object.text;
            }
            ControlFlow::Continue(())
        })?;
        let generating = start.elapsed().as_secs_f64();
        fastrand::shuffle(&mut chosen);
        let mut worker = self.new_worker();
        let start = Instant::now();
        let left = worker.judge(&chosen, &mut Sink::new(1, Cutoffs::closed(), start + judging));
        let judged = chosen.len() - left.len();
        let each = start.elapsed().as_secs_f64() / judged.max(1) as f64;
        Ok(Survey { objects, is_whole, seconds: generating + each * objects as f64 })
    }

    pub fn describe(&self, flaw: &Flaw) -> String {
        format!("on {}: {}", flaw.item(), self.generator.program.describe(&flaw.fault))
    }

    fn read(&self, (place, text): &Item) -> Result<Object, Flaw> {
        let admitted = self.domain.read(text).and_then(|object| {
            self.domain.admit_object(&object.text, &self.settings.rules).map(|()| object)
        });
        admitted.map_err(|cause| {
            let domain = &self.domain.spec().name;
            let message = format!("`{}` is no object of {domain}: {cause}", excerpt(text));
            let fault = NoValue::from(message).at(self.generator.node.span).fault();
            Flaw { place: *place, fault }
        })
    }

    fn fail(&self, mut flaw: Flaw, sink: &mut Sink) {
        flaw.fault.message = self.generator.program.describe(&flaw.fault);
        flaw.fault.span = None;
        sink.fail(&self.claim, &flaw.fault, key_of_flaw(flaw.place), flaw.item());
    }

    /// Splits the next objects off the rest of the stream.
    fn draw(&self, rest: Rest, sink: &mut Sink) -> Vec<Part> {
        let mut kept = locked(&self.feed);
        let feed = kept.take().filter(|feed| feed.rest() == rest);
        if sink.is_past_error(&key_of_flaw(rest.from)) {
            return Vec::new();
        }
        let mut feed = feed.unwrap_or_else(|| Feed::start(self, rest));
        let (mut items, end) = feed.take(Instant::now() + LEAST_TURN);
        let mut parts = Vec::new();
        match end {
            None => parts.push(Part::Rest(kept.insert(feed).rest())),
            Some(Ok(())) => {}
            Some(Err(flaw)) => self.fail(flaw, sink),
        }
        while !items.is_empty() {
            parts.push(Part::Items(items.split_off(items.len().saturating_sub(FORESIGHT))));
        }
        parts
    }

    fn new_worker(&self) -> GeneratedWorker {
        let evaluator = self.domain.evaluator(&self.claim.program, &self.settings);
        GeneratedWorker { space: self.clone(), evaluator }
    }
}

impl Space for GeneratedSpace {
    fn largest_size(&self) -> u32 {
        u32::MAX - 1
    }

    fn objects(&self) -> Option<u128> {
        None
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        Vec::from_iter((from_size == 0).then(|| StoredTask::new(&Part::Rest(Rest::ALL))))
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        Box::new(self.new_worker())
    }

    fn in_order(&self, visit: &mut Visit) -> Result<()> {
        let refusal = |flaw| anyhow!(self.describe(&flaw));
        let mut feed = Feed::start(self, Rest::ALL);
        let mut sorter = Sorter::new(RUN_BYTES);
        loop {
            let (items, end) = feed.take(Instant::now() + LEAST_TURN);
            for item in &items {
                let object = self.read(item).map_err(refusal)?;
                sorter.add(key_of(&object, item.0), object.text)?;
            }
            if let Some(end) = end {
                break end.map_err(refusal)?;
            }
        }
        sorter.drain(|(key, text)| {
            visit(crate::Item::Written { size: key[0], text: &text, place: None })
        })
    }
}

struct GeneratedWorker {
    space: GeneratedSpace,
    evaluator: ObjectEvaluator,
}

impl GeneratedWorker {
    /// Gives back the items that there was no time for.
    fn judge<'a>(&mut self, items: &'a [Item], sink: &mut Sink) -> &'a [Item] {
        let start = Instant::now();
        let space = &self.space;
        let objects: Vec<Object> = match items.iter().map(|item| space.read(item)).try_collect() {
            Ok(objects) => objects,
            Err(flaw) => {
                space.fail(flaw, sink);
                return &[];
            }
        };
        self.evaluator.change().foresee(&mut objects.iter().map(|object| &*object.text));
        for (done, (object, (place, _))) in objects.into_iter().zip(items).enumerate() {
            if done > 0 && sink.is_due() && start.elapsed() >= LEAST_TURN {
                return &items[done..];
            }
            if sink.has_error() && sink.is_past_error(&key_of(&object, *place)) {
                continue;
            }
            let result = super::listed::judge(&space.claim, &mut self.evaluator, &object.text);
            let key_start = [object.key[0], 1];
            sink.record(&space.claim, key_start, result, || (key_of(&object, *place), object.text));
        }
        &[]
    }
}

/// Not a `Worker`, whose turn would keep the rest of the stream from the other threads.
impl AnyWorker for GeneratedWorker {
    fn run(&mut self, task: &StoredTask, sink: &mut Sink) -> Result<Vec<StoredTask>> {
        let parts = match task.open()? {
            Part::Rest(rest) => self.space.draw(rest, sink),
            Part::Items(items) => {
                let left = self.judge(&items, sink);
                halves(0..left.len()).map(|half| Part::Items(left[half].to_vec())).collect()
            }
        };
        Ok(parts.iter().map(StoredTask::new).collect())
    }

    fn run_with(
        &mut self,
        _riders: &mut [Box<dyn AnyWorker>],
        task: &StoredTask,
        sinks: &mut [Sink],
    ) -> Result<Vec<Vec<StoredTask>>> {
        Ok(vec![self.run(task, &mut sinks[0])?])
    }

    fn cut(&mut self, task: &StoredTask, _count: usize) -> Result<Vec<StoredTask>> {
        Ok(vec![task.clone()])
    }

    /// Each shard must run through the whole stream, so it gets a single task.
    fn cut_for_shards(&mut self, shards: u32) -> Option<Vec<StoredTask>> {
        let task = |lane| StoredTask::new(&Part::Rest(Rest { from: 0, lane, lanes: shards }));
        Some((0..shards).map(task).collect())
    }

    /// The length of the stream is known only at its end.
    fn sample(&mut self, _tasks: &[(StoredTask, f64)], _effort: Effort) -> Result<Sample> {
        Ok(Sample { seconds: None, slow_parts: Default::default() })
    }
}
