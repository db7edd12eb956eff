//! One sweep on several machines. Each cuts every size into the same many tasks, and keeps every
//! Nth.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use gainsay_domain::{AnyWorker, StoredTask};
use gainsay_math::limits;
use itertools::Itertools;

use crate::durable::digest;

/// Tasks differ greatly in cost, and only many of them even that out.
const TASKS_PER_SHARD: usize = 1_024;
const MOST_TASKS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split('/').map(|part| part.trim().parse::<u32>().ok()).collect_tuple();
        let Some((Some(index), Some(count))) = numbers else {
            return Err("write I/N, such as 0/16 for the first of 16 shards".into());
        };
        match count {
            0 => Err("there must be at least one shard".into()),
            _ if count > limits::SHARDS => {
                Err(format!("that is past the limit of {} shards", limits::grouped(limits::SHARDS)))
            }
            _ if index >= count => {
                Err(format!("the {count} shards are numbered from 0 to {}", count - 1))
            }
            _ => Ok(Shard { index, count }),
        }
    }
}

/// A task in the pieces that are dealt to the shards.
pub struct Cut {
    size: u32,
    tasks: Vec<StoredTask>,
    pub digest: String,
}

impl Cut {
    pub fn new(worker: &mut dyn AnyWorker, task: &StoredTask, shards: u32) -> Result<Cut> {
        let count =
            if shards == 1 { 1 } else { (shards as usize * TASKS_PER_SHARD).min(MOST_TASKS) };
        let tasks = worker.cut_for_shards(shards).map_or_else(|| worker.cut(task, count), Ok)?;
        Ok(Cut {
            size: task.size,
            digest: digest(tasks.iter().map(|task| &task.json).join("\n")),
            tasks,
        })
    }

    pub fn share(&self, shard: Shard) -> Vec<StoredTask> {
        let count = shard.count as usize;
        // Each round starts at another shard, so that none always gets the heaviest, or the same
        // part of a pattern.
        let owner = |place: usize| {
            let round = (place / count) as u64 + u64::from(self.size);
            (place + (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize) % count
        };
        let own = (0..self.tasks.len()).filter(|&place| owner(place) == shard.index as usize);
        own.map(|place| self.tasks[place].clone()).rev().collect()
    }
}
