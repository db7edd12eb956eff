//! A sweep is a tree of tasks. A domain says how to explore one task; running tasks, cutting shards
//! and estimating time are the same for all.

pub mod sampling;

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Add, Div, Range, Sub};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gainsay_language::Span;
use gainsay_math::order::Order;
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Cutoffs, Sink};

/// A task as it is queued and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredTask {
    /// The least size that it holds.
    pub size: u32,
    #[serde(rename = "piece")]
    pub json: String,
}

impl StoredTask {
    pub fn new(task: &impl Task) -> StoredTask {
        StoredTask {
            size: task.size(),
            json: serde_json::to_string(task).expect("a task is plain data"),
        }
    }

    pub(super) fn open<P: Task>(&self) -> Result<P> {
        serde_json::from_str(&self.json)
            .with_context(|| format!("the saved task {} is unreadable", self.json))
    }
}

/// Some of a sweep's objects. Its serialised form is part of the format of saved progress.
pub trait Task: Serialize + DeserializeOwned {
    /// The least size that it holds.
    fn size(&self) -> u32;
}

/// The most sweeps in one pass, so that a set of them fits in a word.
pub const MOST_IN_A_PASS: usize = u64::BITS as usize;

/// One of the sweeps that share a pass.
pub struct Member<'a, W: Worker> {
    pub worker: &'a mut W,
    pub sink: &'a mut Sink,
    /// What is left for this sweep alone.
    pub own_rest: Vec<W::Task>,
}

pub trait Worker: Sized + 'static {
    type Task: Task;

    /// Judges some or all of a task, or only cuts it up, and pushes what is left. It must make some
    /// progress even if the sink is already due. The last task pushed is taken first.
    fn explore(&mut self, task: Self::Task, sink: &mut Sink, rest: &mut Vec<Self::Task>);

    /// Explores a task once for several sweeps, whose spaces name the same pass, and pushes what is
    /// left for them all. It gives back a task that cannot be shared.
    fn explore_together(
        _members: &mut [Member<Self>],
        task: Self::Task,
        _rest: &mut Vec<Self::Task>,
    ) -> Option<Self::Task> {
        Some(task)
    }

    /// Pushes the parts of a task, the same on every machine, or gives it back if it has none.
    fn divide(&mut self, task: Self::Task, rest: &mut Vec<Self::Task>) -> Option<Self::Task>;

    /// Roughly how many objects a task holds.
    fn weight(&self, task: &Self::Task) -> f64;

    /// Tells apart tasks of like weight whose costs differ.
    fn kind(&self, _task: &Self::Task) -> i32 {
        0
    }

    /// What has been seen so far to keep the claim off the fast paths.
    fn slow_parts(&self) -> Vec<SlowPart> {
        Vec::new()
    }
}

/// An expression that slows a sweep.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlowPart {
    pub span: Span,
    /// Why, and what to write instead if that is known. It follows the quoted expression.
    pub cause: &'static str,
}

/// An estimate from random paths through the real tree.
pub struct Sample {
    /// On one thread; `None` if not even one path could be followed in time.
    pub seconds: Option<f64>,
    pub slow_parts: Vec<SlowPart>,
}

impl Sample {
    fn new(seconds: Option<f64>, slow_parts: Vec<SlowPart>) -> Sample {
        Sample { seconds, slow_parts: slow_parts.into_iter().ordered().dedup().collect() }
    }
}

/// How long a sample may take.
#[derive(Clone, Copy)]
pub struct Effort {
    /// It follows further paths for so long.
    pub usual: Duration,
    /// It gives up on its first path after so long.
    pub most: Duration,
}

impl Effort {
    pub const fn patient(usual: Duration) -> Effort {
        Effort { usual, most: Duration::from_secs(5) }
    }
}

pub trait AnyWorker: Any {
    /// Works until the sink is due, and returns what is left.
    fn run(&mut self, task: &StoredTask, sink: &mut Sink) -> Result<Vec<StoredTask>>;

    /// Runs a task for this sweep and some that ride along, and returns what is left of it for
    /// each. This sweep's sink and remainder come first.
    fn run_with(
        &mut self,
        riders: &mut [Box<dyn AnyWorker>],
        task: &StoredTask,
        sinks: &mut [Sink],
    ) -> Result<Vec<Vec<StoredTask>>>;

    /// Cuts a task into about this many, heaviest first, the same on every machine.
    fn cut(&mut self, task: &StoredTask, count: usize) -> Result<Vec<StoredTask>>;

    /// The whole space as one task for each shard, if it cannot be cut finer.
    fn cut_for_shards(&mut self, _shards: u32) -> Option<Vec<StoredTask>> {
        None
    }

    /// Estimates the time for tasks, each of which counts so many times. They are in order of size.
    fn sample(&mut self, tasks: &[(StoredTask, f64)], effort: Effort) -> Result<Sample>;
}

/// The longest that a sample stays on one task. What is left of it is then halved, and one half
/// stands for both.
const SAMPLED_STEP: Duration = Duration::from_millis(15);
/// A sample that has little time shortens its steps, so that this many fit.
const FEWEST_STEPS: u32 = 200;

impl<E: Worker> AnyWorker for E {
    fn run(&mut self, task: &StoredTask, sink: &mut Sink) -> Result<Vec<StoredTask>> {
        let mut rest = vec![task.open()?];
        while let Some(task) = rest.pop() {
            self.explore(task, sink, &mut rest);
            if sink.is_due() {
                break;
            }
        }
        Ok(rest.iter().map(StoredTask::new).collect())
    }

    fn run_with(
        &mut self,
        riders: &mut [Box<dyn AnyWorker>],
        task: &StoredTask,
        sinks: &mut [Sink],
    ) -> Result<Vec<Vec<StoredTask>>> {
        let riders = riders.iter_mut().map(|rider| (&mut **rider as &mut dyn Any).downcast_mut());
        let mut members = Vec::new();
        for (worker, sink) in std::iter::once(Some(self)).chain(riders).zip_eq(sinks) {
            let worker = worker.context("two kinds of space name the same pass")?;
            members.push(Member { worker, sink, own_rest: Vec::new() });
        }
        let mut rest = vec![task.open()?];
        let mut unshared = None;
        while let Some(task) = rest.pop() {
            unshared = E::explore_together(&mut members, task, &mut rest);
            if unshared.is_some() || members.iter().any(|member| member.sink.is_due()) {
                break;
            }
        }
        let left = |member: &Member<E>| {
            rest.iter().chain(&member.own_rest).chain(&unshared).map(StoredTask::new).collect_vec()
        };
        let mut left = members.iter().map(left).collect_vec();
        if let Some(task) = left[0].pop_if(|_| unshared.is_some()) {
            let Member { worker, sink, .. } = &mut members[0];
            left[0].extend(worker.run(&task, sink)?);
        }
        Ok(left)
    }

    fn cut(&mut self, task: &StoredTask, count: usize) -> Result<Vec<StoredTask>> {
        // By weight, and then the oldest last, so that every machine divides the same task next.
        let (mut waiting, mut whole) = (BinaryHeap::new(), Vec::new());
        let (mut by_age, mut parts) = (Vec::new(), vec![task.open()?]);
        loop {
            for part in parts.drain(..) {
                waiting.push((self.weight(&part).to_bits(), Reverse(by_age.len())));
                by_age.push(Some(part));
            }
            if waiting.len() + whole.len() >= count {
                break;
            }
            let Some(rank @ (_, Reverse(age))) = waiting.pop() else { break };
            by_age[age] = by_age[age].take().and_then(|task| self.divide(task, &mut parts));
            whole.extend(by_age[age].is_some().then_some(rank));
        }
        let ranked = whole.into_iter().chain(waiting).filter_map(|(weight, age)| {
            let task = by_age[age.0].as_ref()?;
            Some(((weight, self.kind(task), age), StoredTask::new(task)))
        });
        Ok(ranked.ordered_by(|a, b| b.0.cmp(&a.0)).map(|(_, task)| task).collect())
    }

    fn sample(&mut self, tasks: &[(StoredTask, f64)], effort: Effort) -> Result<Sample> {
        let began = Instant::now();
        let deadline = began + effort.most;
        let mut rung = 0;
        for (task, _) in tasks {
            if task.size >= rung {
                if !sampling::probe(self, task.open()?, deadline) {
                    return Ok(Sample::new(None, self.slow_parts()));
                }
                rung = sampling::next_rung(tasks[0].0.size, task.size);
            }
        }
        let climbing = began.elapsed().as_secs_f64();
        let step = SAMPLED_STEP.min(effort.most / FEWEST_STEPS);
        let start = Instant::now();
        let mut random = fastrand::Rng::new();
        let mut estimates = Vec::new();
        while estimates.is_empty() || start.elapsed() < effort.usual {
            let opened = tasks
                .iter()
                .map(|(task, times)| task.open().map(|task| (task, *times)))
                .try_collect()?;
            let estimate = sampling::total_cost(self, opened, &mut random, |worker, task, rest| {
                let before = Instant::now();
                worker.explore(task, &mut Sink::new(1, Cutoffs::closed(), before + step), rest);
                let seconds = before.elapsed().as_secs_f64();
                (!estimates.is_empty() || Instant::now() <= deadline).then_some(seconds)
            });
            let Some(estimate) = estimate else { break };
            estimates.push(estimate);
        }
        // The first path warms the caches, and so overstates.
        let counted = &estimates[usize::from(estimates.len() > 1)..];
        // What the climb solved is remembered, and so is missing from the paths.
        let mean = || climbing.max(counted.iter().sum::<f64>() / counted.len() as f64);
        Ok(Sample::new((!counted.is_empty()).then(mean), self.slow_parts()))
    }
}

/// The halves of a range that are not empty, the later first, so that the earlier is taken first
/// from a stack.
pub fn halves<N>(range: Range<N>) -> impl Iterator<Item = Range<N>>
where
    N: Copy + PartialOrd + From<u8> + Add<Output = N> + Sub<Output = N> + Div<Output = N>,
{
    let middle = range.start + (range.end - range.start) / N::from(2);
    [middle..range.end, range.start..middle].into_iter().filter(|half| !half.is_empty())
}
