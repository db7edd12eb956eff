//! All positions of heaps within bounds.

use std::ops::Range;
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::worker::{Task, Worker, halves};
use gainsay_domain::{AnyWorker, InvalidSettings, Item, Settings, Sink, Space, StoredTask, Visit};
use gainsay_language::Evaluator;
use gainsay_math::exact::{binomial, rough_binomial};
use gainsay_math::limits;
use serde::{Deserialize, Serialize};

use super::position::Heaps;
use super::settings::{MAX_HEAP, MAX_HEAPS, MIN_HEAP, MIN_HEAPS, game};
use super::values::NimValues;
use super::world::HeapWorld;

const BAND: u32 = 1 << 12;

pub struct HeapSpace {
    settings: Settings,
    claim: Arc<Claim>,
    sizes: (u32, u32),
    counts: (u32, u32),
    /// Whether it has the empty position, as one heap of 0. `sizes` starts above that.
    has_empty: bool,
    nim_values: Box<dyn Fn() -> NimValues + Send + Sync>,
}

impl HeapSpace {
    pub fn new(settings: &Settings, claim: &Arc<Claim>) -> Result<HeapSpace, InvalidSettings> {
        let sizes = settings.range(&MIN_HEAP, &MAX_HEAP, settings.required(&MAX_HEAP)?)?;
        let counts = settings.range(&MIN_HEAPS, &MAX_HEAPS, MAX_HEAPS.most)?;
        if counts.1 > 1 && sizes.1.saturating_mul(counts.1) > limits::BOXES {
            let message = format!(
                "these bounds are past the limit of {} counters in a position",
                limits::grouped(limits::BOXES)
            );
            return Err(InvalidSettings::new(&[MAX_HEAP.name], message));
        }
        let has_empty = sizes.0 == 0 && counts.0 == 1;
        let sizes = (sizes.0.max(1), sizes.1);
        let nim_values = Box::new(NimValues::source(&game(settings), settings.method));
        let (settings, claim) = (settings.clone(), claim.clone());
        Ok(HeapSpace { settings, claim, sizes, counts, has_empty, nim_values })
    }

    /// The sizes from this one that make a task. Only single heaps have several in one.
    fn band_from(&self, size: u32) -> Range<u32> {
        let end = if size <= limits::BOXES { size + 1 } else { (size / BAND + 1) * BAND };
        size..end.min(self.sizes.1 + 1)
    }
}

impl Space for HeapSpace {
    fn largest_size(&self) -> u32 {
        self.sizes.1
    }

    fn objects(&self) -> Option<u128> {
        let multisets = |largest: u32, heaps: u32| {
            if largest == 0 {
                Some(0)
            } else {
                binomial((largest + heaps - 1).into(), heaps.into())
            }
        };
        (self.counts.0..=self.counts.1).try_fold(u128::from(self.has_empty), |sum, heaps| {
            sum.checked_add(multisets(self.sizes.1, heaps)? - multisets(self.sizes.0 - 1, heaps)?)
        })
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let of_sizes =
            |next| Positions { heaps: self.counts.0..self.counts.1 + 1, chosen: Vec::new(), next };
        let empty = Positions { heaps: 1..2, ..of_sizes(0..1) };
        let empty = (self.has_empty && from_size == 0).then_some(empty);
        let first = self.band_from(from_size.max(self.sizes.0));
        let bands = std::iter::successors(Some(first), |band| Some(self.band_from(band.end)));
        let others = bands.take_while(|band| !band.is_empty()).map(of_sizes);
        empty.into_iter().chain(others).map(|task| StoredTask::new(&task)).collect()
    }

    /// By largest heap, by number of heaps, and then heap by heap.
    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()> {
        if self.has_empty {
            visit(Item::Normal { size: 0, text: &Heaps::default().to_string() })?;
        }
        for size in self.sizes.0..=self.sizes.1 {
            for count in self.counts.0..=self.counts.1 {
                let mut heaps = vec![1; count as usize];
                heaps[0] = size;
                loop {
                    visit(Item::Normal { size, text: &Heaps::new(heaps.clone()).to_string() })?;
                    let can_grow = |&place: &usize| heaps[place] < heaps[place - 1];
                    let Some(place) = (1..heaps.len()).rfind(can_grow) else { break };
                    heaps[place] += 1;
                    heaps[place + 1..].fill(1);
                }
            }
        }
        Ok(())
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        let world = HeapWorld::new(&self.settings, (self.nim_values)());
        let evaluator = self.settings.method.evaluator(&self.claim.program, world);
        Box::new(HeapWorker { claim: self.claim.clone(), evaluator })
    }
}

/// The positions with some number of heaps that start as chosen, largest first, and go on with one
/// from `next`.
#[derive(Clone, Serialize, Deserialize)]
struct Positions {
    heaps: Range<u32>,
    chosen: Vec<u32>,
    next: Range<u32>,
}

impl Task for Positions {
    fn size(&self) -> u32 {
        self.chosen.first().copied().unwrap_or(self.next.start)
    }
}

struct HeapWorker {
    claim: Arc<Claim>,
    evaluator: Evaluator<HeapWorld>,
}

impl Worker for HeapWorker {
    type Task = Positions;

    fn explore(&mut self, task: Positions, sink: &mut Sink, rest: &mut Vec<Positions>) {
        let key_start = [task.size(), task.heaps.start];
        if sink.is_past_error(&[&key_start, &task.chosen[..], &[task.next.start]].concat()) {
            return;
        }
        let Some(mut only) = self.divide(task, rest) else { return };
        only.chosen.push(only.next.start);
        self.evaluator.change().heaps = Heaps::new(only.chosen);
        let result = self.claim.judge(&mut self.evaluator);
        sink.record(&self.claim, key_start, result, || self.evaluator.world.heaps.identify());
    }

    fn divide(&mut self, mut task: Positions, rest: &mut Vec<Positions>) -> Option<Positions> {
        if task.heaps.len() > 1 {
            rest.extend(
                halves(task.heaps.clone()).map(|heaps| Positions { heaps, ..task.clone() }),
            );
        } else if task.next.len() > 1 {
            rest.extend(halves(task.next.clone()).map(|next| Positions { next, ..task.clone() }));
        } else if task.chosen.len() + 1 < task.heaps.start as usize {
            task.chosen.push(task.next.start);
            rest.push(Positions { next: 1..task.next.end, ..task });
        } else {
            return Some(task);
        }
        None
    }

    fn weight(&self, task: &Positions) -> f64 {
        let later = u64::from(task.heaps.end - 2) - task.chosen.len() as u64;
        (task.next.len() * task.heaps.len()) as f64
            * rough_binomial(u64::from(task.next.end.saturating_sub(2)) + later, later)
    }
}
