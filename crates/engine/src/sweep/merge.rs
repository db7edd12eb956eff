//! Joins the shards of a sweep into the snapshot of one whole run.
//!
//! Shards divide a band of sizes among them, and where the bands end depends on the bounds of a
//! shard's earlier runs. The commonest bands stand. A shard that had others loses its counts there,
//! and its share is left to be swept.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use gainsay_math::order::Order;
use itertools::Itertools;

use super::fingerprint::{as_typed, fingerprint};
use super::shard::Cut;
use super::{Plan, Shard, Snapshot};
use crate::conjecture::Conjecture;

pub struct Merged {
    pub snapshot: Snapshot,
    /// The shards that had other bands than the rest, each with the least size of which its share
    /// is swept again.
    pub redone: Vec<(String, u32)>,
}

struct Part {
    name: String,
    shard: Shard,
    snapshot: Snapshot,
    /// Those that begin within the bounds, in order.
    bands: Vec<Range<u32>>,
}

impl Part {
    fn new(name: String, shard: Shard, snapshot: Snapshot, largest: u32) -> Part {
        let uncut = snapshot.uncut.iter().map(|task| task.size);
        let starts = snapshot.cuts.keys().copied().chain(uncut).ordered();
        let bands =
            starts.chain([snapshot.opened_below]).tuple_windows().map(|(start, end)| start..end);
        let bands = bands.take_while(|band| band.start <= largest).collect();
        Part { name, shard, snapshot, bands }
    }

    fn has(&self, band: &Range<u32>) -> bool {
        self.bands.binary_search_by_key(&(band.start, band.end), |own| (own.start, own.end)).is_ok()
    }

    /// Its lists stay: what they hold is true whichever shard finds it, and no object can be listed
    /// twice.
    fn redo(&mut self, band: &Range<u32>, cut: &Cut) {
        let Snapshot { totals, tasks, uncut, .. } = &mut self.snapshot;
        totals.sizes.retain(|size, _| !band.contains(size));
        uncut.retain(|task| !band.contains(&task.size));
        tasks.retain(|task| !band.contains(&task.size));
        tasks.extend(cut.share(self.shard));
    }
}

/// Each shard is given with its name for messages.
pub fn merge(
    conjecture: &Conjecture,
    plan: &Plan,
    shards: Vec<(String, Shard, Snapshot)>,
) -> Result<Merged> {
    let largest = conjecture.space.largest_size();
    let part = |(name, shard, snapshot): (String, Shard, Snapshot)| {
        let plan = Plan { shard: Some(shard), ..*plan };
        ensure!(
            snapshot.fingerprint == fingerprint(conjecture, &plan)
                || as_typed(conjecture, &plan).is_some_and(|name| name == snapshot.fingerprint),
            "{name} does not match: its totals are of another sweep than its run.json describes"
        );
        Ok(Part::new(name, shard, snapshot, largest))
    };
    let mut parts: Vec<Part> = shards.into_iter().map(part).try_collect()?;
    let mut whole = Snapshot::new(conjecture, plan);
    whole.opened_below = parts.iter().map(|part| part.snapshot.opened_below).min().unwrap_or(0);
    if is_uneven(&parts, largest) {
        // What lies past the bounds is then not whole, so it is good for these results but for no
        // other bound.
        whole.fingerprint.clear();
    }
    let mut redone = Vec::new();
    for band in commonest_bands(&parts) {
        let names = align(conjecture, &mut parts, &band)?;
        redone.extend(names.into_iter().map(|name| (name, band.start)));
    }
    redone = redone.into_iter().ordered().dedup_by(|a, b| a.0 == b.0).collect();
    for Part { snapshot, .. } in parts {
        whole.seconds += snapshot.seconds;
        whole.seconds_spared += snapshot.seconds_spared;
        whole.tasks.extend(snapshot.tasks.into_iter().chain(snapshot.uncut));
        whole.totals.merge(snapshot.totals);
    }
    Ok(Merged { snapshot: whole, redone })
}

/// A shard may have gone further in an earlier run than the others, or have stopped at an earlier
/// size.
fn is_uneven(parts: &[Part], largest: u32) -> bool {
    let mut snapshots = parts.iter().map(|part| &part.snapshot);
    let mut beyond = snapshots
        .clone()
        .map(|part| (part.opened_below, part.cuts.range(largest + 1..).collect_vec()));
    !beyond.all_equal() || snapshots.any(|part| !part.tasks.is_empty() || !part.uncut.is_empty())
}

fn commonest_bands(parts: &[Part]) -> Vec<Range<u32>> {
    let counts = parts.iter().counts_by(|part| &part.bands);
    let usual = parts
        .iter()
        .min_by_key(|part| (Reverse(counts[&part.bands]), part.snapshot.opened_below, part.shard));
    usual.map_or(Vec::new(), |part| part.bands.clone())
}

/// Makes every shard hold its share of one cut of the band, and names those that had another band.
fn align(conjecture: &Conjecture, parts: &mut [Part], band: &Range<u32>) -> Result<Vec<String>> {
    let (fitting, odd): (Vec<_>, Vec<_>) = parts.iter_mut().partition(|part| part.has(band));
    let mismatch = |part: &Part, other: &Part| {
        format!(
            "{} does not match {}: they cut size {} differently; run both with the same \
             gainsay, flags and --fresh",
            part.name, other.name, band.start
        )
    };
    // A shard that ended at a smaller size has not cut this band.
    let digests = fitting
        .iter()
        .filter_map(|part| Some((part, part.snapshot.cuts.get(&band.start)?)))
        .collect_vec();
    for ((earlier, known), (part, digest)) in digests.iter().tuple_windows() {
        ensure!(digest == known, mismatch(part, earlier));
    }
    let Some(first_odd) = odd.first() else { return Ok(Vec::new()) };
    let task =
        conjecture.space.band(band.clone()).with_context(|| mismatch(first_odd, fitting[0]))?;
    let cut = Cut::new(&mut *conjecture.space.worker(), &task, first_odd.shard.count)?;
    if let Some((part, digest)) = digests.first() {
        ensure!(cut.digest == **digest, mismatch(first_odd, part));
    }
    let redo = |part: &mut Part| {
        part.redo(band, &cut);
        part.name.clone()
    };
    Ok(odd.into_iter().map(redo).collect())
}
