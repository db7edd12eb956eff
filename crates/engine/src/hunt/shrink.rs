//! From a counterexample to a small one: by varying its tape, by starting again from others, and
//! last by sweeping the smaller objects that have few parts.

use anyhow::ensure;
use gainsay_domain::totals::Listing;
use itertools::Itertools;

use super::hunter::{Catch, Hunter, STEPS_FOR_AN_OBJECT, Sighting};
use super::search::Search;
use crate::conjecture::Conjecture;

/// A descent ends after so many variations that are no smaller.
const IDLE_VARIATIONS: u32 = 600;
/// The work without a gain after which it ends is that of the first catch, within these limits.
const LEAST_PATIENCE: u64 = 1 << 24;
const MOST_PATIENCE: u64 = 1 << 29;
const STEPS_TO_SWEEP: u64 = 1 << 29;
const MOST_PARTS_SWEPT: u32 = 8;

/// A descent wanders among counterexamples of one size, to find a way down. It cannot go back to
/// one, so some variations start from its least, and strip that of what it can spare.
pub fn shrink(hunter: &mut Hunter, search: &mut Search, first: Catch) {
    let patience = (4 * hunter.work).clamp(LEAST_PATIENCE, MOST_PATIENCE);
    let (mut least, mut until) = (first.key.clone(), hunter.work + patience);
    let mut next = Some(first);
    while let Some(mut catch) = next {
        let (mut idle, mut lowest) = (0, (catch.key.clone(), catch.tape.clone()));
        while idle < IDLE_VARIATIONS && !hunter.is_over() {
            if catch.key < least {
                (least, until) = (catch.key.clone(), hunter.work + patience);
            } else if hunter.work >= until {
                break;
            }
            idle += 1;
            let is_greedy = idle % 3 == 0;
            let tape = if is_greedy { &lowest.1 } else { &catch.tape }.varied(&mut hunter.random);
            if let (Sighting::Failed, varied) = hunter.play(tape, catch.key[0]) {
                idle *= u32::from(varied.key[0] == catch.key[0]);
                if varied.key < lowest.0 {
                    lowest = (varied.key.clone(), varied.tape.clone());
                } else if is_greedy {
                    continue;
                }
                catch = varied;
            }
        }
        next = search.next_catch(hunter, least[0].saturating_mul(2), until);
    }
    sweep(hunter);
}

/// Takes objects of one part, then of up to two, and so on to one more than the best has.
fn sweep(hunter: &mut Hunter) {
    let until = hunter.work + STEPS_TO_SWEEP;
    let (mut last_bounds, mut is_past_best) = (None, false);
    for parts in 1..=MOST_PARTS_SWEPT {
        let Some(best) = hunter.best() else { return };
        let Some(near) = near(hunter, &best, parts) else { continue };
        let is_too_many = || {
            let affordable = until.saturating_sub(hunter.work) / STEPS_FOR_AN_OBJECT / 2;
            near.space.objects().is_none_or(|objects| objects > affordable.into())
        };
        let bounds = near.domain.bounds_on_parts().iter().map(|bound| near.settings.get(bound));
        let bounds = Some(bounds.collect_vec());
        if bounds == last_bounds || is_past_best && is_too_many() {
            return;
        }
        // An error only ends this part of the sweep.
        let _ = near.space.in_order(&mut |item| {
            let is_wanted = item.size() < best.size() && hunter.work < until;
            ensure!(is_wanted && !hunter.is_over(), "enough");
            hunter.work += STEPS_FOR_AN_OBJECT;
            let sighting = hunter.judge(&item.spelled(), item.size());
            ensure!(sighting != Sighting::Failed, "no later one is smaller");
            Ok(())
        });
        if is_past_best || hunter.work >= until {
            return;
        }
        let best = hunter.best().unwrap_or(best);
        is_past_best = near.domain.plain(&near.settings).is_within_bounds(&best.object);
        last_bounds = bounds;
    }
}

/// The conjecture up to the size of the best, and with at most so many parts.
fn near(hunter: &Hunter, best: &Listing, parts: u32) -> Option<Conjecture> {
    let Hunter { conjecture, settings, .. } = hunter;
    let mut bounds = settings.bounds.clone();
    bounds.insert(conjecture.domain.spec().size_bound, best.size());
    for bound in conjecture.domain.bounds_on_parts() {
        bounds.insert(bound.name, settings.get(bound).map_or(parts, |own| own.min(parts)));
    }
    conjecture.generated.is_none().then(|| conjecture.within(bounds))?
}
