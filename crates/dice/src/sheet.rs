//! A dice set's chances, pile by pile.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use dashu_base::{Abs, BitTest};
use dashu_int::UBig;
use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_language::{Trace, Value};
use gainsay_math::exact::{Number, to_decimal};
use itertools::Itertools;

use super::certificate::Proof;
use super::prover::convergence;
use super::set::DiceSet;
use super::settings::{HORIZON, PLAY};
use super::solver::Game;
use super::variants::Variant;
use super::words::WORDS;
use crate::limits;

const LONGEST_PERIOD: i64 = 512;
/// As many as Sietsema's Table 1 has.
const TABLE_PILES: u32 = 15;
/// The evidence shows this many piles on each side of the witness.
const NEARBY_PILES: u32 = 2;

pub fn sheet(set: &DiceSet, settings: &Settings, style: Style) -> Sheet {
    if let Style::Evidence(trace) = style {
        let around = piles_named(trace).last().map_or(1 + NEARBY_PILES, |&pile| pile.max(1));
        let first = around.saturating_sub(NEARBY_PILES).max(1);
        return close_up(set, Variant::of(settings), first..=around + NEARBY_PILES);
    }
    let piles = settings.bounds.get(HORIZON.name).copied().unwrap_or(TABLE_PILES);
    let is_exact = matches!(style, Style::Csv);
    let variant = Variant::of(settings);
    let mut facts = vec![("dice", set.to_string()), ("play", variant.play.name().into())];
    if !variant.is_classic() {
        facts.push(("rules", further_rules(settings).join(", ")));
        facts.push(("converges", "unknown: the proofs cover only the classic rules".into()));
    } else if !is_exact {
        facts.extend(limit(&mut Game::new(set, variant.play), settings.value(&HORIZON)));
    }
    Sheet { facts, ..table(set, variant, piles, is_exact) }
}

/// The rules that were changed, apart from `play`, as `--set` takes them.
pub fn further_rules(settings: &Settings) -> Vec<String> {
    let rules = settings.rules.iter().filter(|(name, _)| **name != PLAY.name);
    rules.map(|(name, value)| format!("{name}={value}")).collect()
}

/// The piles that a trace speaks of, the most telling last: the arguments of `p` and `best`, then
/// the bindings.
fn piles_named(trace: &Trace) -> Vec<u32> {
    let is_near = |pile: &u32| *pile <= limits::HORIZON;
    let mut piles = Vec::new();
    if let Some((word, arguments)) = &trace.call
        && ["p", "q", "best", "p_seat"].contains(&WORDS[*word].word.name)
        && let Some(Some(Value::Number(Number::Small(pile)))) = arguments.last()
    {
        piles.extend(u32::try_from(*pile).ok().filter(is_near));
    }
    piles.extend(trace.parts.iter().rev().flat_map(piles_named));
    let named =
        trace.bindings.iter().filter(|(name, _)| name == "k" || name == "pile" || piles.is_empty());
    let named = named.filter_map(|(_, value)| value.parse().ok().filter(is_near)).collect_vec();
    [piles, named].concat()
}

fn exact(value: RBig) -> String {
    Number::from(value).to_string()
}

/// A gap between two chances to two digits, however small it is. At a late pile their decimals all
/// read 0.5.
fn scientific(gap: &RBig) -> String {
    let bits = gap.denominator().bit_len() - gap.numerator().bit_len();
    // An estimate from below, as 2^10 is over 10^3.
    let mut places = bits.saturating_sub(1) * 3 / 10;
    let mut scaled = gap * RBig::from(UBig::from(10u8).pow(places));
    while scaled < RBig::ONE {
        (scaled, places) = (scaled * RBig::from(10), places + 1);
    }
    if places < 4 {
        to_decimal(gap, places + 1)
    } else {
        format!("{}e-{places}", to_decimal(&scaled, 1))
    }
}

/// Sietsema's Table 1 for any set: to four decimals for reading, or else exact.
fn table(set: &DiceSet, variant: Variant, piles: u32, is_exact: bool) -> Sheet {
    let mut game = Game::new(set, variant);
    let spell = |value: &RBig| if is_exact { exact(value.clone()) } else { to_decimal(value, 4) };
    // The other seat of two players would only repeat p.
    let seats = 1..if variant.players > 2 { variant.players as usize } else { 1 };
    let row = |pile: u32| {
        let best = game.best(pile as usize).to_vec();
        let p = game.p(pile.into());
        let cell = |chance: RBig| {
            let mark = match chance.cmp(&p) {
                _ if is_exact => "",
                Ordering::Less => "",
                Ordering::Equal if best.len() == 1 => " *",
                Ordering::Equal => " =",
                Ordering::Greater => " x",
            };
            spell(&chance) + mark
        };
        let mut row = vec![pile.to_string()];
        row.extend(set.dice().iter().map(|die| cell(game.roll(die, pile.into()))));
        let tie = if best.len() > 1 && !is_exact { " tie" } else { "" };
        row.push(best.iter().map(|&place| &set.dice()[place as usize]).join(" ") + tie);
        row.push(spell(&p));
        row.extend(seats.clone().map(|seat| spell(&game.seat(seat, pile.into()))));
        row
    };
    let rows = (1..=piles).map(row).collect();
    let mut header = vec!["k".into()];
    header.extend(set.dice().iter().map(|die| format!("p({die},k)")));
    header.extend(["best".into(), "p(k)".into()]);
    header.extend(seats.map(|seat| format!("p_seat({seat},k)")));
    Sheet { facts: Vec::new(), header, rows, legend: legend(variant) }
}

fn legend(variant: Variant) -> &'static str {
    match (variant.blocks > 0, variant.max_rolls > 1) {
        _ if variant.players > 2 => {
            "* strictly best   = tied for best, and the first is rolled   (judged exactly)"
        }
        (false, false) => {
            "* strictly best   = tied for best   (judged exactly; --csv has the fractions)"
        }
        (false, true) => "for the first roll: * strictly best   = tied for best   (judged exactly)",
        (true, false) => "x blocked   * the best left   = tied for that   (judged exactly)",
        (true, true) => {
            "for the first roll: x blocked   * the best left   = tied for that   (judged exactly)"
        }
    }
}

/// The exact chance of each die at a few piles.
fn close_up(set: &DiceSet, variant: Variant, piles: RangeInclusive<u32>) -> Sheet {
    let mut game = Game::new(set, variant);
    let mut rows = Vec::new();
    for pile in piles {
        let best = game.best(pile as usize).to_vec();
        let p = game.p(pile.into());
        for (die, place) in set.dice().iter().zip(0..) {
            let chance = game.roll(die, pile.into());
            let standing = match chance.cmp(&p) {
                Ordering::Less => format!("behind by {}", scientific(&(&p - &chance))),
                Ordering::Equal if best.len() == 1 => "best".into(),
                Ordering::Equal if variant.players > 2 && best[0] == place => "tie, rolled".into(),
                Ordering::Equal => "tie".into(),
                Ordering::Greater => format!("blocked, ahead by {}", scientific(&(&chance - &p))),
            };
            let label = if place == 0 { pile.to_string() } else { String::new() };
            let decimal = to_decimal(&chance, 6);
            rows.push(vec![label, die.to_string(), standing, decimal, exact(chance)]);
        }
    }
    Sheet {
        facts: Vec::new(),
        header: ["k", "die", "", "p(die,k)", "exactly"].map(String::from).into(),
        rows,
        legend: if variant.max_rolls > 1 { "each die is the first roll of a turn" } else { "" },
    }
}

fn limit(game: &mut Game, horizon: u32) -> Vec<(&'static str, String)> {
    let verdict = match convergence::decide(&game.rack, &mut game.orbit, horizon) {
        Some(Proof::Diverges { pile, cycle }) => {
            let proof =
                format!("false: from pile {pile}, sure wins and losses end in the cycle ({cycle})");
            return [("converges", proof)].into_iter().chain(limit_cycle(game)).collect();
        }
        Some(Proof::SignsDie) => "true: no pattern of sure wins and losses lasts".into(),
        Some(Proof::ZeroWindow { pile }) => {
            format!("true: p(k) is exactly 1/2 from pile {pile} on")
        }
        Some(Proof::ShrinkingWindow { earlier, pile }) => {
            format!("true: at pile {pile}, p - 1/2 repeats pile {earlier} on a smaller scale")
        }
        _ => format!("unknown: no rule decides it by pile {horizon}"),
    };
    vec![("converges", verdict)]
}

/// The cycle that p seems to approach. Only an exact repeat of a whole window proves one.
fn limit_cycle(game: &mut Game) -> Vec<(&'static str, String)> {
    let window = game.rack.largest_face() as i64;
    let last = (200 * window).clamp(2_000, 8_000);
    let values = (last - window - LONGEST_PERIOD..=last).map(|pile| game.p(pile)).collect_vec();
    let at = |pile: i64| &values[values.len() - 1 - (last - pile) as usize];
    let period_within = |tolerance: RBig| {
        (1..=LONGEST_PERIOD).find(|period| {
            (last - window + 1..=last).all(|pile| (at(pile) - at(pile - period)).abs() <= tolerance)
        })
    };
    let (close, exact_period) =
        (RBig::from_parts(1.into(), 10u64.pow(12).into()), period_within(RBig::ZERO));
    let Some(period) = exact_period.or_else(|| period_within(close.clone())) else {
        let why = format!("no estimate: none up to {LONGEST_PERIOD} shows by pile {last}");
        return vec![("period", why)];
    };
    let cycle = (1..=period).map(|residue| at(last - (last - residue).rem_euclid(period)));
    let estimate = |value: &RBig| match RBig::simplest_in(value - &close, value + &close) {
        simple if *simple.denominator() <= 10_000u32.into() => {
            format!("{} (near {})", to_decimal(value, 4), exact(simple))
        }
        _ => to_decimal(value, 8),
    };
    let (limits, quality) = match exact_period {
        Some(_) => (cycle.map(|value| exact(value.clone())).join(", "), "exact".into()),
        None => (cycle.map(estimate).join(", "), format!("an estimate, from pile {last}")),
    };
    let residues = (1..=period).map(|residue| residue % period).join(", ");
    vec![
        ("period", format!("{period} ({quality})")),
        ("limits", format!("{limits} for k = {residues} mod {period} ({quality})")),
    ]
}
