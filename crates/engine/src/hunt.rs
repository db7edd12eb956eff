//! `gainsay hunt`: looks for counterexamples past the bounds on size, and shrinks them. It touches
//! no file.
//!
//! A game only makes an object from a tape of choices. The `search` decides which shapes to draw,
//! `shrink` varies the tapes of counterexamples, and the `hunter` judges what both propose. Cost is
//! counted in steps of `gainsay_math::work`, so a hunt of so many tries depends on its seed alone.

mod hunter;
mod search;
mod shrink;

use anyhow::{Result, ensure};
use gainsay_domain::proof::Watch;

use self::hunter::Hunter;
use self::search::Search;
use crate::background::Locked;
use crate::conjecture::Conjecture;
use crate::findings::Found;

/// The most counterexamples that a hunt keeps.
pub const KEPT: usize = 10;

/// What a hunt has found so far.
#[derive(Clone, Default)]
pub struct Bag {
    pub tried: u64,
    /// Of those, the ones that were judged, and whose assumptions are not false.
    pub met: u64,
    pub undecided: u64,
    /// Those that were passed over, as too costly or past a limit.
    pub costly: u64,
    /// Those on which the claim has no value.
    pub errors: u64,
    pub first_error: Option<String>,
    /// The least and the largest size that was judged.
    pub sizes: Option<(u32, u32)>,
    /// The largest size among those that met the assumptions.
    pub largest_met: Option<u32>,
    /// The least first.
    pub found: Vec<Found>,
    /// Whether shrinking got no further, and was not cut short.
    pub is_shrunk: bool,
}

impl Bag {
    pub fn least(&self) -> Option<&str> {
        self.found.first().map(|found| &*found.listing.object)
    }

    /// Adds what another hunt of the same conjecture found.
    pub fn merge(mut self, other: Bag) -> Bag {
        self.tried += other.tried;
        self.met += other.met;
        self.undecided += other.undecided;
        self.costly += other.costly;
        self.errors += other.errors;
        self.first_error = self.first_error.or(other.first_error);
        self.largest_met = self.largest_met.max(other.largest_met);
        self.is_shrunk |= other.is_shrunk;
        other.sizes.into_iter().flat_map(<[u32; 2]>::from).for_each(|size| self.note_size(size));
        other.found.into_iter().for_each(|found| self.keep(found));
        self
    }

    fn note_size(&mut self, size: u32) {
        let (least, most) = self.sizes.unwrap_or((size, size));
        self.sizes = Some((least.min(size), most.max(size)));
    }

    /// Far larger ones than the least are let go, since they would only slow `verify`.
    fn keep(&mut self, found: Found) {
        let place = self.found.binary_search_by(|own| own.listing.key.cmp(&found.listing.key));
        let Err(place) = place else { return };
        self.found.insert(place, found);
        let least = self.found[0].listing.size();
        self.found.retain(|found| found.listing.size() - least <= least / 4);
        self.found.truncate(KEPT);
    }
}

pub type OpenBag = Locked<Bag>;

pub fn admit(conjecture: &Conjecture) -> Result<()> {
    ensure!(
        conjecture.listed.is_none(),
        "{} lists its objects, so there are no others to hunt; `gainsay run` tries them all",
        conjecture.statement.name
    );
    Ok(())
}

/// An object that met the assumptions.
pub struct Met {
    pub object: String,
    pub size: u32,
    /// It or its mirror.
    pub has_failed: bool,
}

/// A hunt of so many steps of work, which always goes the same way.
pub fn briefly(conjecture: &Conjecture, steps: u64) -> Vec<Met> {
    let (bag, watch) = (OpenBag::default(), Watch::default());
    let mut hunter = Hunter::new(conjecture, 0, Some(u64::MAX), &watch, &bag);
    hunter.most_work = Some(steps);
    catch_and_shrink(&mut hunter);
    hunter.met
}

/// Hunts on this thread, which needs a full stack, until it has had its tries or its time, has
/// shrunk a counterexample, or draws nothing new. The conjecture must have been admitted.
pub fn hunt(bag: &OpenBag, conjecture: &Conjecture, seed: u64, tries: Option<u64>, watch: &Watch) {
    let is_shrunk = catch_and_shrink(&mut Hunter::new(conjecture, seed, tries, watch, bag));
    bag.open().is_shrunk = is_shrunk;
}

/// Says whether it did both before the hunt was over.
fn catch_and_shrink(hunter: &mut Hunter) -> bool {
    let mut search = Search::new(hunter.conjecture);
    let Some(catch) = search.next_catch(hunter, u32::MAX, u64::MAX) else { return false };
    shrink::shrink(hunter, &mut search, catch);
    !hunter.is_over()
}
