//! Proves a claim for every row by a closure of tiles. `plain::verifier` has the proof.
//!
//! The first scheme knows next to nothing. Each failure says what the claim asked for in vain, and
//! the next scheme has that. A failure that asked for nothing is real or comes from folding the
//! heights, so the ordinary solver looks for a row, and then the folding is made finer.

mod closure;
mod suspects;
mod table;
#[cfg(test)]
mod tests;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::{Take, take};
use gainsay_domain::proof::{Proof, Prover, Unproved, Watch};
use gainsay_language::Word;
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use self::closure::{Closure, Failure, Stop};
use self::suspects::Suspects;
use crate::plain::certificate::{
    Context, EXISTS, METHOD, MOST_CONTEXTS, MOST_HEIGHTS, Scheme, Tiles,
};
use crate::plain::reading::{Outline, Reading, Want};

/// A step is one operation on sets. One scheme may take half of those that are left.
const MOST_STEPS: u64 = 4_000_000_000;
const STEPS_FOR_A_SUSPECT: u64 = 100_000;
const MOST_SCHEMES: usize = 48;
const MOST_COUNTED_STACKS: usize = 8;

pub fn prover<'a>(
    settings: &'a Settings,
    claim: &'a Claim,
    words: Vec<Word>,
) -> Result<Prover<'a>, String> {
    let blank = Scheme { period: 1, ..Scheme::default() };
    let outline = Outline::Ends { left: 1, stacks: 0, right: 1 };
    let unreadable = Reading::new(claim, &words, settings)
        .paths(&blank, EXISTS, outline)
        .find_map(|path| path.claimed.err().filter(|fault| fault.is_limit()));
    if let Some(fault) = unreadable {
        return Err(format!("the closure of tiles cannot read {}", claim.describe(&fault)));
    }
    Ok(Box::new(move |watch| {
        let reading = Reading::new(claim, &words, settings);
        let tiles = search(&reading, &take::of(settings), watch, MOST_STEPS)?;
        let count = tiles.summaries.len();
        let noun = if count == 1 { "summary" } else { "summaries" };
        Ok(Proof {
            method: METHOD,
            extent: format!("{} {noun}", grouped(count)),
            certificate: serde_json::to_value(tiles).expect("a certificate is plain data"),
            mona: None,
        })
    }))
}

fn search(
    reading: &Reading,
    take: &Take,
    watch: &Watch,
    mut steps: u64,
) -> Result<Tiles, Unproved> {
    let mut suspects = Suspects::new(reading, take, watch, steps / STEPS_FOR_A_SUSPECT);
    let mut plan = Plan::default();
    let mut reason = format!(
        "the classes of single stacks do not repeat within the limit of {MOST_HEIGHTS} heights"
    );
    for _ in 0..MOST_SCHEMES {
        let Some(scheme) = plan.scheme(take) else { break };
        let mut closure = Closure::new(reading, &scheme, take, watch, steps / 2);
        let stop = match closure.close() {
            Ok(tiles) => return Ok(tiles),
            Err(stop) => stop,
        };
        watch.check()?;
        steps = steps.saturating_sub(closure.steps());
        match stop {
            Stop::Limit(limit) => {
                reason = format!(
                    "the closure of tiles is past the limit on {limit}; try a claim that reads \
                     smaller values, Nim heaps or ends"
                );
                // Knowing more would take more, unless it is under `take` and comes from widening.
                if scheme.split {
                    break;
                }
                plan.refine_folding(&scheme);
            }
            Stop::Failure(failure) => {
                reason = describe(reading.claim, &scheme, &failure);
                suspects.unfold(&scheme, &failure.row);
                let is_plain = !plan.grant(&failure, reading);
                if suspects.look(is_plain)? {
                    break;
                }
                if is_plain {
                    plan.refine_folding(&scheme);
                }
            }
        }
    }
    Err(suspects.conclude(reason))
}

fn describe(claim: &Claim, scheme: &Scheme, failure: &Failure) -> String {
    let stack = |&height: &usize| match scheme.period {
        _ if height <= scheme.exact => height.to_string(),
        1 => format!("{height}+"),
        period => format!("{height}+{period}k"),
    };
    let row = format!("[{}]", failure.row.iter().map(stack).join(","));
    match &failure.path.claimed {
        Err(fault) => {
            format!("at rows like {row} the tiles give no value to {}", claim.describe(fault))
        }
        Ok(_) => format!(
            "the tiles leave open whether the claim holds at rows like {row}; sweep taller stacks \
             under `max_stacks`, or assume such rows away"
        ),
    }
}

/// What the next scheme is to know.
#[derive(Default)]
struct Plan {
    /// Without their options.
    contexts: Vec<Context>,
    reads_tame: bool,
    /// Misère sums are first left to tameness, which takes far fewer contexts.
    has_wild_rows: bool,
    exact: usize,
    stacks: usize,
    /// Whether summaries keep their ends, and under `take` lines are split instead of widened.
    is_fine: bool,
}

impl Plan {
    fn scheme(&self, take: &Take) -> Option<Scheme> {
        let is_misere = self.contexts.iter().any(|context| context.misere);
        let tame = self.reads_tame || is_misere && !self.has_wild_rows;
        let wanted = self.contexts.iter().filter(|context| !context.misere || self.has_wild_rows);
        let ones = [false, true].map(|misere| Context::new(misere, [1]));
        let followers = |context: &Context| {
            let lowered = context.heaps.iter().map(|&heap| 0..=heap).multi_cartesian_product();
            lowered.map(|heaps| Context::new(context.misere, heaps)).collect_vec()
        };
        let contexts = wanted.chain(ones.iter().filter(|_| tame)).flat_map(followers);
        let mut scheme = Scheme {
            contexts: contexts.ordered().dedup().collect(),
            tame,
            exact: self.exact,
            period: 1,
            split: self.is_fine || take.listed().is_none(),
            ends: self.is_fine && take.listed().is_none(),
            stacks: self.stacks,
        };
        if scheme.contexts.len() > MOST_CONTEXTS {
            return None;
        }
        (scheme.exact, scheme.period) = table::folding(&scheme, take)?;
        Some(scheme)
    }

    /// Adds the first thing that a failure lacked, and says whether there was any.
    fn grant(&mut self, failure: &Failure, reading: &Reading) -> bool {
        let wants = &failure.path.wants;
        let context = wants.iter().find_map(|want| match want {
            Want::Context(context) => Some(context),
            _ => None,
        });
        // The rows past `max_stacks` and before `min_stacks` are told by counting.
        let bounds = [*reading.stacks.start(), *reading.stacks.end(), reading.least_boxes.min(3)];
        let counted = bounds.into_iter().map(|bound| (bound as usize).saturating_sub(2));
        let counted = counted.filter(|&stacks| stacks <= MOST_COUNTED_STACKS).max().unwrap_or(0);
        if wants.contains(&Want::Tame) {
            self.reads_tame = true;
        } else if self.stacks < counted {
            self.stacks = counted;
        } else if failure.is_wild && !self.has_wild_rows && context.is_some() {
            self.has_wild_rows = true;
        } else if let Some(context) = context {
            self.contexts.push(context.clone());
        } else if wants.contains(&Want::Stacks) && self.stacks < MOST_COUNTED_STACKS {
            self.stacks += 1;
        } else if wants.contains(&Want::Heights) {
            self.exact += 1 + self.exact / 8;
        } else {
            return false;
        }
        true
    }

    fn refine_folding(&mut self, scheme: &Scheme) {
        if self.is_fine {
            self.exact = scheme.exact + scheme.period.div_ceil(2);
        }
        self.is_fine = !self.is_fine;
    }
}
