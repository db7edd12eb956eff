//! All the objects within some bounds: as tasks for a sweep, or one after another for a table.

use std::ops::Range;

use itertools::Itertools;

use crate::worker::sampling::next_rung;
use crate::worker::{AnyWorker, StoredTask};

/// The objects of one sweep.
pub trait Space: Send + Sync {
    /// The largest size within the bounds.
    fn largest_size(&self) -> u32;

    /// How many objects there are, or `None` if they are generated or past 2^127.
    fn objects(&self) -> Option<u128>;

    /// Whether `objects` must make them all, and so is too slow to ask before a sweep.
    fn is_counted_by_listing(&self) -> bool {
        false
    }

    /// Tasks that together hold every object from this size up to the largest.
    fn tasks(&self, from_size: u32) -> Vec<StoredTask>;

    /// The first of `tasks`, in a space that may have too many sizes to open them all at once. It
    /// must hold just one size.
    fn first_task(&self, _from_size: u32) -> Option<StoredTask> {
        None
    }

    /// That first task with as many later sizes as are now worth opening too, and where they end.
    fn widened(&self, first: StoredTask) -> (StoredTask, u32) {
        let end = first.size + 1;
        (first, end)
    }

    /// In a space whose tasks may hold several sizes, the task for just these. They may lie past
    /// the bounds.
    fn band(&self, _sizes: Range<u32>) -> Option<StoredTask> {
        None
    }

    /// Names what its workers solve, whatever the claim and the bounds. Spaces that give the same
    /// name can share one pass over a task that they all have; see `Worker::explore_together`.
    fn pass(&self) -> Option<String> {
        None
    }

    /// How its game's own rules are run, and what would make them faster. It may take long.
    fn advice(&self) -> Vec<String> {
        Vec::new()
    }

    fn worker(&self) -> Box<dyn AnyWorker>;

    /// Hands over every object, smallest first.
    fn in_order(&self, visit: &mut Visit) -> anyhow::Result<()>;

    /// Tasks that stand for all from a size on, each with how many times it counts.
    fn stand_ins(&self, from_size: u32) -> Vec<(StoredTask, f64)> {
        let Some(first) = self.first_task(from_size) else {
            return self.tasks(from_size).into_iter().map(|task| (task, 1.0)).collect();
        };
        let start = first.size;
        let next = |task: &StoredTask| next_rung(start, task.size).min(self.largest_size() + 1);
        let rungs = std::iter::successors(Some(first), |task| self.first_task(next(task)));
        rungs.map(|task| (task.clone(), f64::from(next(&task) - task.size))).collect()
    }
}

/// One object, as `Space::in_order` hands it over.
pub enum Item<'a> {
    /// In normal form. It stands for its mirror too, if the domain has mirrors.
    Normal { size: u32, text: &'a str },
    /// The same for an object that is spelled `[1,2,3]`, and whose mirror is the reverse. A run of
    /// these with one size and length is evaluated as a batch; see `ObjectWorld::start_batch`.
    Numbers { size: u32, numbers: &'a [u32] },
    /// An object that is taken only as written, with its place in a list that has columns.
    Written { size: u32, text: &'a str, place: Option<usize> },
}

impl Item<'_> {
    pub fn size(&self) -> u32 {
        let (Item::Normal { size, .. } | Item::Numbers { size, .. } | Item::Written { size, .. }) =
            self;
        *size
    }

    pub fn spelled(&self) -> String {
        match self {
            Item::Numbers { numbers, .. } => format!("[{}]", numbers.iter().format(",")),
            Item::Normal { text, .. } | Item::Written { text, .. } => text.to_string(),
        }
    }
}

/// Takes the next object. An error says that it wants no more, and must be passed on at once.
pub type Visit<'a> = dyn FnMut(Item) -> anyhow::Result<()> + 'a;
