//! Makes objects from tapes, judges each within an allowance of work, and keeps the counts.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gainsay_domain::plain::PlainGame;
use gainsay_domain::proof::Watch;
use gainsay_domain::totals::{Key, List, Listing, Outcome};
use gainsay_domain::{Drawer, Object, ObjectEvaluator, Settings};
use gainsay_language::{Choices, Edge, Evaluator, Fault, NoValue, Tape};
use gainsay_math::work;
use itertools::chain;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{KEPT, Met, OpenBag};
use crate::conjecture::Conjecture;
use crate::findings::{self, Found};

/// What it takes to spell and read an object, in steps.
pub const STEPS_FOR_AN_OBJECT: u64 = 400;
/// One object may take this share of all the work so far, within the next two limits.
const SHARE: u64 = 32;
const LEAST_ALLOWANCE: u64 = 1 << 22;
const MOST_ALLOWANCE: u64 = 1 << 27;
/// An object that takes longer may be spending time where no steps are counted.
const LONG: Duration = Duration::from_millis(50);
const MOST_MET: usize = 50_000;
const MOST_REMEMBERED: usize = 3 << 20;

/// A counterexample, with the choices that made it.
pub struct Catch {
    pub key: Key,
    pub tape: Tape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sighting {
    /// No object, or none that is wanted and new.
    Nothing,
    Costly,
    /// The assumptions are false, or the claim has no value.
    Missed,
    Met,
    Failed,
}

pub struct Hunter<'a> {
    pub conjecture: &'a Conjecture,
    /// Without the bounds on size.
    pub settings: Settings,
    pub random: Rng,
    /// In steps.
    pub work: u64,
    pub most_work: Option<u64>,
    /// Under a limit on work, the first objects that met the assumptions, and all that failed.
    pub met: Vec<Met>,
    draw: Drawer,
    /// It tells what is within the bounds. Generated objects have none.
    plain: Option<Box<dyn PlainGame>>,
    evaluator: ObjectEvaluator,
    seen: FxHashSet<u64>,
    tries: Option<u64>,
    watch: &'a Watch,
    bag: &'a OpenBag,
}

fn drawer(conjecture: &Conjecture, settings: &Settings) -> Drawer {
    let domain = conjecture.domain.clone();
    let Some(space) = &conjecture.generated else { return domain.drawer(settings) };
    let generator = space.generator.clone();
    let mut evaluator = domain.solitary_evaluator(&generator.program, settings);
    Box::new(move |choices| {
        evaluator.change().load(&domain.spec().least_object).ok()?;
        let evaluator: &mut Evaluator = &mut *evaluator;
        Some(domain.write(&evaluator.draw(&generator.node, choices).ok()??))
    })
}

impl<'a> Hunter<'a> {
    pub fn new(
        conjecture: &'a Conjecture,
        seed: u64,
        tries: Option<u64>,
        watch: &'a Watch,
        bag: &'a OpenBag,
    ) -> Hunter<'a> {
        let (domain, settings) = (&conjecture.domain, conjecture.for_every_size());
        Hunter {
            conjecture,
            random: Rng::with_seed(seed),
            work: 0,
            most_work: None,
            met: Vec::new(),
            draw: drawer(conjecture, &settings),
            plain: conjecture.generated.is_none().then(|| domain.plain(&settings)),
            evaluator: domain.solitary_evaluator(&conjecture.claim.program, &settings),
            settings,
            seen: FxHashSet::default(),
            tries,
            watch,
            bag,
        }
    }

    pub fn is_over(&self) -> bool {
        self.most_work.is_some_and(|most| self.work >= most)
            || self.tries.is_some_and(|tries| self.bag.open().tried >= tries)
            || self.watch.is_over()
    }

    /// The least counterexample so far.
    pub fn best(&self) -> Option<Arc<Listing>> {
        self.bag.open().found.first().map(|found| found.listing.clone())
    }

    /// `None` if it is too costly.
    fn metered<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // Under some settings, even the least object is dear.
        let boost = if self.bag.open().met > 0 { 1 } else { 8 };
        let (allowed, start) = (
            (boost * self.work / SHARE).clamp(LEAST_ALLOWANCE, boost * MOST_ALLOWANCE),
            Instant::now(),
        );
        let (result, steps) = work::metered(allowed, || work(self));
        let time = Some(start.elapsed()).filter(|&time| self.tries.is_none() && time > LONG);
        // Work that was refused beforehand has not taken what it asked for.
        let steps = if result.is_some() { steps } else { allowed };
        self.work += steps.max(time.map_or(0, |time| time.as_nanos() as u64 / 4));
        result
    }

    /// Judges the object of a tape, unless it is larger than `most`. The key is that object's.
    pub fn play(&mut self, tape: Tape, most: u32) -> (Sighting, Catch) {
        let mut choices = Choices::new(tape, self.random.fork());
        self.work += STEPS_FOR_AN_OBJECT;
        let object = self.metered(|this| this.object(&mut choices, most));
        let (sighting, key) = match object {
            None => (Sighting::Costly, Key::new()),
            Some(None) => (Sighting::Nothing, Key::new()),
            Some(Some(Object { text, key })) => (self.judge(&text, key[0]), key),
        };
        (sighting, Catch { key, tape: choices.into_tape() })
    }

    fn object(&mut self, choices: &mut Choices, most: u32) -> Option<Object> {
        let text = (self.draw)(choices)?;
        work::spend(20 * text.len()).ok()?;
        let domain = &self.conjecture.domain;
        domain.read(&text).ok().filter(|Object { text, key }| {
            key[0] <= most
                && domain.admit_object(text, &self.settings.rules).is_ok()
                && self.plain.as_ref().is_none_or(|plain| plain.is_within_bounds(text))
        })
    }

    /// Judges an object that is within the bounds.
    pub fn judge(&mut self, object: &str, size: u32) -> Sighting {
        if self.seen.len() == MOST_REMEMBERED {
            self.seen.clear();
        }
        let hash = FxBuildHasher.hash_one(object);
        if !self.seen.insert(hash) {
            return Sighting::Nothing;
        }
        let result = self.metered(|this| this.outcome(object));
        let mut bag = self.bag.open();
        bag.tried += 1;
        let (outcome, spelling) = match result {
            Some(Ok(judged)) => judged,
            Some(Err(fault)) if !fault.is_limit() && !fault.is_full() => {
                bag.errors += 1;
                bag.first_error.get_or_insert(fault.message);
                return Sighting::Missed;
            }
            stop => {
                bag.costly += 1;
                drop(bag);
                // A later allowance may do.
                self.seen.remove(&hash);
                if stop.is_some_and(|stop| stop.is_err_and(|fault| fault.is_full())) {
                    let Conjecture { domain, claim, .. } = self.conjecture;
                    self.evaluator = domain.solitary_evaluator(&claim.program, &self.settings);
                }
                return Sighting::Costly;
            }
        };
        bag.note_size(size);
        if self.most_work.is_some()
            && outcome != Outcome::Skipped
            && (self.met.len() < MOST_MET || outcome == Outcome::Failed)
        {
            self.met.push(Met {
                object: object.into(),
                size,
                has_failed: outcome == Outcome::Failed,
            });
        }
        if outcome != Outcome::Skipped {
            bag.met += 1;
            bag.largest_met = bag.largest_met.max(Some(size));
        }
        bag.undecided += u64::from(outcome == Outcome::Undecided);
        drop(bag);
        match outcome {
            Outcome::Skipped => Sighting::Missed,
            Outcome::Passed | Outcome::Undecided => Sighting::Met,
            Outcome::Failed => {
                self.keep(spelling.as_deref().unwrap_or(object));
                Sighting::Failed
            }
        }
    }

    /// The worse of the object and its mirror, with the mirror if that is what fails.
    fn outcome(&mut self, object: &str) -> Result<(Outcome, Option<String>), Fault> {
        let Conjecture { domain, claim, generated, .. } = self.conjecture;
        let mirror = domain.mirror(object).filter(|mirror| generated.is_none() && mirror != object);
        let mut worst = Outcome::Skipped;
        for spelling in chain([object], mirror.as_deref()) {
            self.evaluator.change().load(spelling).map_err(Fault::limit)?;
            let outcome = claim.outcome(&mut *self.evaluator).map_err(NoValue::fault);
            worst = worst.min(outcome.map_err(|fault| claim.on(spelling, fault))?);
            if worst == Outcome::Failed {
                return Ok((worst, (spelling != object).then(|| spelling.into())));
            }
        }
        Ok((worst, None))
    }

    fn keep(&mut self, object: &str) {
        let Ok(Object { text, key }) = self.conjecture.domain.read(object) else { return };
        if self.bag.open().found.get(KEPT - 1).is_some_and(|last| *last.listing.key < *key) {
            return;
        }
        let listing = Arc::new(Listing::new(key, text));
        let description = self.metered(|this| {
            findings::describe(this.conjecture, &mut this.evaluator, List::Failed, &listing).ok()
        });
        self.bag.open().keep(Found { listing, description: description.flatten().map(Arc::new) });
    }

    /// That of the object last judged.
    pub fn gap(&mut self, edge: &Edge) -> f64 {
        let gap = self.metered(|this| (&mut *this.evaluator as &mut Evaluator).gap(edge));
        gap.unwrap_or(f64::INFINITY)
    }
}
