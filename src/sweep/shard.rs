//! One sweep on several machines. Each cuts every size into the same many tasks, and keeps every Nth.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::snapshot::digest;
use super::{Plan, Snapshot};
use crate::conjecture::Conjecture;
use crate::domains::{Task, Worker};
use crate::limits;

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
            _ if index >= count => Err(format!("the {count} shards are numbered from 0 to {}", count - 1)),
            _ => Ok(Shard { index, count }),
        }
    }
}

impl Shard {
    /// This shard's part of a task, with a digest of the whole cut.
    pub fn share(self, worker: &mut dyn Worker, task: &Task) -> Result<(Vec<Task>, String)> {
        let count = self.count as usize;
        let all = worker.cut(task, if count == 1 { 1 } else { (count * TASKS_PER_SHARD).min(MOST_TASKS) })?;
        let cut = digest(all.iter().map(|task| &task.piece).join("\n"));
        // Each round starts at another shard, so that none always gets the heaviest, or the same part of a pattern.
        let owner = |place: usize| {
            let round = (place / count) as u64 + u64::from(task.size);
            (place + (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize) % count
        };
        let own = all.into_iter().enumerate().filter(|&(place, _)| owner(place) == self.index as usize);
        Ok((own.map(|(_, task)| task).rev().collect(), cut))
    }
}

/// Joins all the shards of a sweep, each given with its name for messages, into the snapshot of one whole run.
pub fn merge(conjecture: &Conjecture, plan: &Plan, shards: Vec<(String, Shard, Snapshot)>) -> Result<Snapshot> {
    let mut whole = Snapshot::new(conjecture, plan);
    let mut cuts = std::collections::BTreeMap::new();
    whole.opened_below = shards.iter().map(|(.., part)| part.opened_below).min().unwrap_or(0);
    // A shard may have gone further in an earlier run than the others, or have stopped at an earlier size.
    let is_uneven = !shards.iter().map(|(.., part)| (part.opened_below, &part.cuts)).all_equal()
        || shards.iter().any(|(.., part)| !part.tasks.is_empty() || !part.uncut.is_empty());
    for (name, shard, part) in shards {
        let expected = super::snapshot::fingerprint(conjecture, &Plan { shard: Some(shard), ..*plan });
        ensure!(
            part.fingerprint == expected,
            "{name} does not match: its totals are of another sweep than its run.json describes"
        );
        for (size, cut) in part.cuts.range(..=conjecture.space.largest_size()) {
            let (first, known) = cuts.entry(*size).or_insert((name.clone(), cut.clone()));
            ensure!(
                known == cut,
                "{name} does not match {first}: they cut size {size} differently; run both with the same gainsay, flags and --fresh"
            );
        }
        whole.seconds += part.seconds;
        whole.tasks.extend(part.tasks.into_iter().chain(part.uncut));
        whole.totals.merge(part.totals);
    }
    if is_uneven {
        // What lies past the bounds is then not whole, so it is good for these results but must not be resumed.
        whole.fingerprint.clear();
    }
    Ok(whole)
}
