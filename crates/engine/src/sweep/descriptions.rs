//! Which listed objects still need their witnesses, records and certificates, and how much of those
//! is kept.

use std::sync::Arc;

use gainsay_domain::totals::{Description, Key, List, Listing, Totals};
use gainsay_math::limits;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::turn::{Batch, PATIENCE};
use crate::findings::Found;

const MOST_AT_ONCE: usize = 64;
/// Past this, descriptions are worked out again after a stop rather than make every save slow.
const MOST_SAVED_BYTES: usize = 64 << 20;

/// The part of a sweep's lists that its results show.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub totals: &'a Totals,
    pub below_size: u32,
    pub keep: usize,
}

impl<'a> Shown<'a> {
    pub fn listings(self, list: List) -> impl Iterator<Item = &'a Arc<Listing>> {
        self.totals.list(list).iter().take_while(move |listing| listing.size() < self.below_size)
    }

    /// Each object's equal share of the limit on records. Unlike a sum, it is met by the first
    /// object that is too long.
    fn allowance(self, list: List) -> usize {
        let sizes = self.totals.sizes.range(..self.below_size);
        let found: u128 = sizes.map(|(_, size)| size.counts.listed(list)).sum();
        limits::RECORD_BYTES / found.clamp(1, self.keep.max(1) as u128) as usize
    }

    /// The listings to describe, and after them the first whose description is too long.
    fn within_allowance(self, list: List) -> (Vec<&'a Arc<Listing>>, Option<&'a Arc<Listing>>) {
        let allowance = self.allowance(list);
        let fits = |listing: &&Arc<Listing>| {
            listing.description.get().is_none_or(|known| known.bytes() <= allowance)
        };
        let mut listings = self.listings(list).take(self.keep).peekable();
        (listings.peeking_take_while(fits).collect(), listings.next())
    }

    /// The list as it stands, and the first error in describing it.
    pub fn found(self, list: List) -> (Vec<Found>, Option<(&'a [u32], String)>) {
        let (described, too_long) = self.within_allowance(list);
        let failed = described
            .iter()
            .find_map(|&listing| Some((listing, listing.description.get()?.error.clone()?)));
        let refused = too_long.map(|listing| {
            let message = format!(
                "on {}: its records are past the limit of {} bytes, which is its share of the \
                 {} for a list; record less, or lower --keep",
                listing.object,
                limits::grouped(self.allowance(list)),
                limits::grouped(limits::RECORD_BYTES),
            );
            (listing, message)
        });
        let found = |(place, listing): (usize, &Arc<Listing>)| Found {
            listing: listing.clone(),
            description: listing.description.get().filter(|_| place < described.len()).cloned(),
        };
        let error = failed.or(refused).map(|(listing, message)| (&*listing.key, message));
        (self.listings(list).enumerate().map(found).collect(), error)
    }
}

/// The listings that wait to be described. They are gathered only now and then, since most objects
/// that enter a list early are pushed out of it again.
#[derive(Default)]
pub struct Backlog {
    /// The smallest last.
    waiting: Vec<(List, Arc<Listing>)>,
    batches_in_hand: usize,
    /// Whether the lists may hold objects that are neither described nor waiting to be.
    is_stale: bool,
    /// In the seconds that the sweep has spent.
    next_refill: f64,
}

impl Backlog {
    /// Notes that these totals are joining the sweep's.
    pub fn notice(&mut self, new: &Totals) {
        self.is_stale |= all_listings(new).next().is_some();
    }

    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.batches_in_hand == 0
    }

    pub fn is_settled(&self) -> bool {
        self.is_idle() && !self.is_stale
    }

    pub fn is_due(&self, spent: f64, is_ending: bool) -> bool {
        self.is_stale && self.is_idle() && (is_ending || spent >= self.next_refill)
    }

    pub fn refill(&mut self, shown: Shown, spent: f64) {
        let bare = |list: List| {
            let listings = shown.within_allowance(list).0.into_iter();
            listings
                .filter(|listing| listing.description.get().is_none())
                .map(move |listing| (list, listing.clone()))
        };
        self.waiting = List::ALL.into_iter().flat_map(bare).rev().collect();
        self.is_stale = false;
        self.next_refill = spent + 1.0;
    }

    pub fn take(&mut self) -> Option<Batch> {
        if self.waiting.is_empty() {
            return None;
        }
        self.batches_in_hand += 1;
        let count = self.waiting.len().div_ceil(16).min(MOST_AT_ONCE);
        Some(self.waiting.drain(self.waiting.len() - count..).rev().collect())
    }

    /// Takes back a batch with the descriptions of its first listings, which cost so many seconds.
    pub fn settle(&mut self, batch: Batch, made: Vec<Arc<Description>>, shown: Shown, cost: f64) {
        self.batches_in_hand -= 1;
        self.next_refill += PATIENCE * cost;
        let allowances = List::ALL.map(|list| shown.allowance(list));
        let mut batch = batch.into_iter();
        let mut all_fit = true;
        for (description, (list, listing)) in made.into_iter().zip(&mut batch) {
            all_fit &= description.bytes() <= allowances[list as usize];
            let _ = listing.description.set(description);
        }
        self.waiting.extend(batch.rev());
        // A list ends at a description that is too long, so those after it are no longer wanted.
        if !all_fit {
            self.waiting.clear();
            self.is_stale = true;
        }
    }
}

fn all_listings(totals: &Totals) -> impl Iterator<Item = &Arc<Listing>> {
    List::ALL.into_iter().flat_map(|list| totals.list(list))
}

pub fn worth_saving(totals: &Totals) -> Vec<(Key, Arc<Description>)> {
    let described =
        all_listings(totals).filter_map(|listing| Some((listing, listing.description.get()?)));
    let mut bytes = 0;
    described
        .filter(|(_, description)| description.is_worth_saving)
        .take_while(|(_, description)| {
            bytes += description.bytes();
            bytes <= MOST_SAVED_BYTES
        })
        .map(|(listing, description)| (listing.key.to_vec(), description.clone()))
        .collect()
}

pub fn restore(totals: &Totals, saved: Vec<(Key, Arc<Description>)>) {
    let mut saved: FxHashMap<_, _> = saved.into_iter().collect();
    for listing in all_listings(totals) {
        if let Some(description) = saved.remove(&*listing.key) {
            let _ = listing.description.set(description);
        }
    }
}
