//! Reads the results folders of shards, and refuses those that do not make one whole run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gainsay_domain::Method;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::record::{self, RunRecord};
use super::{Store, results};
use crate::conjecture::{self, Conjecture};
use crate::sweep::{self, Job, Merged, Plan, Shard, Snapshot};

type Joined = (Arc<Conjecture>, Plan, Merged);

/// One shard of one sweep.
struct Part {
    /// Such as "shard 2/5 in runs/2".
    name: String,
    shard: Shard,
    folder: PathBuf,
    record: RunRecord,
}

/// Every sweep of these folders, with its shards joined.
pub fn join(dirs: &[PathBuf]) -> Result<Vec<Joined>> {
    let mut sweeps: HashMap<PathBuf, Vec<Part>> = HashMap::new();
    for dir in dirs {
        ensure!(
            !Store::is_in_use(dir),
            "the shard in {} is unfinished: it is still running",
            dir.display()
        );
        let records = record::read_all(dir)?;
        ensure!(!records.is_empty(), "{} holds only hunts, and no shard", dir.display());
        for (folder, record) in records {
            let shard = record.shard.as_deref().with_context(|| {
                format!("{} is not a shard: it was run without --shard", folder.display())
            })?;
            let shard: Shard =
                shard.parse().map_err(|cause| anyhow!("{}: {cause}", folder.display()))?;
            let part =
                Part { name: format!("shard {shard} in {}", dir.display()), shard, folder, record };
            sweeps.entry(part.folder.strip_prefix(dir)?.into()).or_default().push(part);
        }
    }
    let joined = sweeps.iter().ordered_by_key(|&(sweep, _)| sweep).map(|(sweep, parts)| {
        join_sweep(parts).with_context(|| format!("cannot merge {}", sweep.display()))
    });
    joined.collect()
}

fn join_sweep(parts: &[Part]) -> Result<Joined> {
    // The odd one out is named, so the others are compared with the commonest kind.
    let kind = |part: &Part| aspects(part).map(|(_, value)| value);
    let kinds = parts.iter().counts_by(kind);
    let usual =
        parts.iter().rev().max_by_key(|part| kinds[&kind(part)]).context("there is no shard")?;
    for part in parts {
        if let Some(((aspect, _), _)) =
            aspects(part).into_iter().zip(aspects(usual)).find(|(own, usual)| own != usual)
        {
            bail!("{} does not match {}: they differ in {aspect}", part.name, usual.name);
        }
    }
    let mut neighbours = parts.iter().ordered_by_key(|part| part.shard).tuple_windows();
    if let Some((first, second)) = neighbours.find(|(a, b)| a.shard == b.shard) {
        bail!("a shard is repeated: {} and {}", first.name, second.name);
    }
    let count = usual.shard.count;
    let present: HashSet<u32> = parts.iter().map(|part| part.shard.index).collect();
    let missing = (0..count).filter(|index| !present.contains(index)).collect_vec();
    let names = missing.iter().take(20).map(|index| format!("shard {index}/{count}")).join(", ");
    let more = if missing.len() > 20 { " and more" } else { "" };
    ensure!(missing.is_empty(), "missing: {names}{more}");

    let conjecture = conjecture::restore(&usual.record.stored(), Method::Auto)?;
    let plan = Plan { first: usual.record.first, ..Plan::keeping(usual.record.keep) };
    let load = |part: &Part| {
        let snapshot =
            read_snapshot(&part.folder).with_context(|| format!("{} cannot be used", part.name))?;
        let plan = Plan { shard: Some(part.shard), ..plan };
        let is_swept = Job::new(conjecture.clone(), plan, snapshot.clone()).is_swept();
        ensure!(is_swept, "{} is unfinished; run its command again to resume it", part.name);
        Ok((part.name.clone(), part.shard, snapshot))
    };
    let merged = sweep::merge(&conjecture, &plan, parts.iter().map(load).try_collect()?)?;
    Ok((conjecture, plan, merged))
}

/// What all shards of a sweep must agree on.
fn aspects(part: &Part) -> [(&'static str, String); 8] {
    let record = &part.record;
    [
        ("the number of shards", part.shard.count.to_string()),
        ("the text of the conjecture", record.text.clone()),
        ("the text of the game", record.game.clone().unwrap_or_default()),
        ("their bounds", record.summary.bounds.clone()),
        ("their rules", record.summary.rules.clone()),
        ("their listed objects", format!("{:?}", record.listed)),
        ("--keep", record.keep.to_string()),
        ("--first", record.first.to_string()),
    ]
}

fn read_snapshot(folder: &Path) -> Result<Snapshot> {
    let path = folder.join(results::SHARD);
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Snapshot::decode(&bytes).with_context(|| path.display().to_string())
}
