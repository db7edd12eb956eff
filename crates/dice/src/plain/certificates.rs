//! Rechecks a certificate from the rules. It shares with the prover only the format and a way to
//! start a program.

mod formula;
mod periodic;
mod smtlib;
mod steps;

use std::fs;
use std::path::{self, Path};
use std::process::Command;

use dashu_int::IBig;
use dashu_ratio::RBig;
use formula::Formula;
use gainsay_domain::plain::Checked;
use gainsay_domain::smt::{complaint, feed};
use itertools::Itertools;
use steps::Cone;

use super::game::PlainChances;
use super::signs::{LARGEST_FACE_FOR_ALL_WINDOWS, magnitude, signs};
use crate::certificate::{DiceCertificate, FORMAT, Proof, Region};
use crate::limits;
use crate::set::{DiceSet, Play};

/// Listing the lasting patterns takes 3^n runs of the automaton.
const LARGEST_FACE_FOR_PATTERNS: usize = 12;

/// Err says why the certificate is no proof. `folder` holds its SMT-LIB file, and `solver` is a
/// program, such as z3 or cvc5, that takes the path of one.
pub fn check(
    certificate: &DiceCertificate,
    folder: &Path,
    solver: Option<&str>,
) -> Result<Checked, String> {
    ensure(certificate.format == FORMAT, || {
        format!("format {} is not format {FORMAT}", certificate.format)
    })?;
    let set: DiceSet = certificate.dice.parse()?;
    let steps = check_piles(&set, certificate.play, &certificate.proof)?;
    let Some(name) = certificate.smt_name() else { return Ok(Checked::Wholly) };
    check_file(&folder.join(&name), &steps, solver).map_err(|why| format!("{name}: {why}"))?;
    Ok(if solver.is_some() { Checked::Wholly } else { Checked::ExceptBySolver })
}

/// Checks all that concerns particular piles, and returns the formulas that remain to be shown
/// unsatisfiable.
fn check_piles(set: &DiceSet, play: Play, proof: &Proof) -> Result<Vec<Formula>, String> {
    let dice = set.dice().iter().map(|die| die.faces().to_vec()).collect_vec();
    let game = &mut PlainChances::classic(dice.clone(), play == Play::Misere);
    let place = |name: &str| {
        let place = set.dice().iter().position(|die| die.to_string() == name);
        place.ok_or_else(|| format!("{name:?} is no die of {set}"))
    };
    match proof {
        Proof::Diverges { pile, cycle } => check_cycle(game, bounded(*pile)?, cycle)?,
        Proof::SignsDie => {
            ensure(game.largest_face() <= LARGEST_FACE_FOR_ALL_WINDOWS, || {
                "it has too many windows to try".into()
            })?;
            ensure(game.signs_always_die(), || "some window of signs never goes blank".into())?;
        }
        Proof::ZeroWindow { pile } => {
            let window = game.window(bounded(*pile)?);
            ensure(magnitude(&window).is_zero(), || {
                format!("the window at pile {pile} is not zero")
            })?;
        }
        Proof::ShrinkingWindow { earlier, pile } => {
            check_shrinking(game, bounded(*earlier)?, bounded(*pile)?)?
        }
        Proof::StrictlyBest { die, pile } => {
            let beats_all = *pile >= 1 && game.best(bounded(*pile)?) == [place(die)?];
            ensure(beats_all, || format!("{die} is not strictly best at pile {pile}"))?;
        }
        Proof::Periodic { period, from, pile, recurrences } => {
            let piles = [bounded(*period)?, bounded(*from)?, bounded(*pile)?];
            periodic::check(game, &dice, piles.map(|pile| pile as usize), recurrences)?
        }
        Proof::Induction { die, depth } => {
            check_idle(game, place(die)?, bounded(*depth)?)?;
            return Ok(vec![steps::induction(&dice, place(die)?, *depth as usize)]);
        }
        Proof::Invariant { die, pile, cones } => {
            check_idle(game, place(die)?, bounded(*pile)?)?;
            let cones = entered_cones(game, bounded(*pile)?, cones)?;
            return Ok(steps::invariant(&dice, &cones, &steps::strictly_best(&dice, place(die)?)));
        }
        Proof::ConvergenceInvariant { pile, cones } => {
            ensure(game.largest_face() <= LARGEST_FACE_FOR_PATTERNS, || {
                "it has too many patterns to list".into()
            })?;
            let cones = entered_cones(game, bounded(*pile)?, cones)?;
            return Ok(steps::invariant(&dice, &cones, &steps::in_a_lasting_pattern(game)));
        }
    }
    Ok(Vec::new())
}

fn check_cycle(game: &mut PlainChances, pile: i64, claimed: &str) -> Result<(), String> {
    let start = signs(&game.window(pile));
    let cycle = game.sign_cycle(&start);
    ensure(cycle != [0], || format!("the signs at pile {pile} die out"))?;
    let cycle: String = cycle.iter().map(|sign| ['-', '0', '+'][(sign + 1) as usize]).collect();
    let is_a_rotation = claimed.len() == cycle.len() && cycle.repeat(2).contains(claimed);
    ensure(is_a_rotation, || {
        format!("the signs at pile {pile} lead to the cycle {cycle}, not {claimed:?}")
    })
}

fn check_shrinking(game: &mut PlainChances, earlier: i64, pile: i64) -> Result<(), String> {
    let before = game.window(earlier);
    let after = game.window(pile);
    let large = magnitude(&before);
    let small = magnitude(&after);
    let in_proportion = before.iter().zip(&after).all(|(b, a)| b * &small == a * &large);
    ensure(earlier < pile && small < large && in_proportion, || {
        format!(
            "the window at pile {pile} is no later, smaller multiple of the one at pile {earlier}"
        )
    })
}

fn check_idle(game: &mut PlainChances, die: usize, last: i64) -> Result<(), String> {
    match (1..=last).find(|&pile| game.best(pile) == [die]) {
        Some(pile) => Err(format!("the base case fails: the die is strictly best at pile {pile}")),
        None => Ok(()),
    }
}

/// Reads the cones, and checks that the window at `pile` is in one.
fn entered_cones(
    game: &mut PlainChances,
    pile: i64,
    regions: &[Region],
) -> Result<Vec<Cone>, String> {
    let window = game.window(pile);
    let facet = |text: &String| -> Result<Vec<RBig>, String> {
        let weights: Option<Vec<_>> =
            text.split(' ').map(|weight| weight.parse::<IBig>().ok().map(RBig::from)).collect();
        weights
            .filter(|weights| weights.len() == window.len())
            .ok_or(format!("{text:?} is not {} integers", window.len()))
    };
    let cone = |region: &Region| -> Result<Cone, String> {
        ensure(region.next.iter().all(|&next| next < regions.len()), || {
            "a cone leads to one that is not listed".into()
        })?;
        let facets = region.facets.iter().map(facet).try_collect()?;
        Ok(Cone { facets, next: region.next.clone() })
    };
    let cones: Vec<Cone> = regions.iter().map(cone).try_collect()?;
    let meets = |facet: &Vec<RBig>| {
        facet.iter().zip(&window).fold(RBig::ZERO, |sum, (a, x)| sum + a * x) >= RBig::ZERO
    };
    let entered = cones.iter().any(|cone| cone.facets.iter().all(meets));
    ensure(entered, || {
        format!("the base case fails: the window at pile {pile} is in none of the cones")
    })?;
    Ok(cones)
}

fn check_file(file: &Path, steps: &[Formula], solver: Option<&str>) -> Result<(), String> {
    let unreadable = |error| format!("cannot read it: {error}");
    let text = fs::read_to_string(file).map_err(unreadable)?;
    ensure(smtlib::read(&text)? == steps, || {
        "it does not state the step that this certificate needs".into()
    })?;
    let Some(solver) = solver else { return Ok(()) };
    // An absolute path cannot be taken for an option.
    let file = path::absolute(file).map_err(unreadable)?;
    let output = feed(Command::new(solver).arg(file), "")
        .map_err(|error| format!("cannot run {solver}: {error}"))?;
    let answers = String::from_utf8_lossy(&output.stdout);
    let accepted = output.status.success() && answers.lines().eq(steps.iter().map(|_| "unsat"));
    ensure(accepted, || format!("{solver} did not answer unsat: {}", complaint(&output)))
}

fn bounded(pile: u32) -> Result<i64, String> {
    let limit = limits::HORIZON;
    ensure(pile <= limit, || {
        format!("pile {pile} is past the limit of {}", limits::grouped(limit))
    })?;
    Ok(pile.into())
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

#[cfg(test)]
mod tests;
