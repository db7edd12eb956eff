//! One set in full: its chances as a table, and as curves over the pile.

use gainsay_domain::picture::axis::Scale;
use gainsay_domain::picture::canvas::{COLOURS, Canvas, GREY, INK, Label, abridged};
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{Settings, Witness};
use gainsay_language::{Brackets, Eval, Trace, Value};
use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use itertools::Itertools;

use crate::limits;
use crate::polynomial::ONE;
use crate::set::DiceSet;
use crate::settings::{DIGITS, HORIZON};
use crate::solver::{Chance, Solver};

const MOST_EVIDENCE: usize = 6;
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 300.0;

fn is_pile(x: &Number) -> bool {
    *x > Number::ZERO && *x <= Number::Small(limits::PILE.into())
}

/// The numbers that a trace binds, or gives to `p` as a pile.
fn piles_named(trace: &Trace) -> Vec<Number> {
    let given = match trace.call.as_ref().and_then(|(_, arguments)| arguments.last()) {
        Some(Some(Value::Number(pile))) => Some(pile.clone()),
        _ => None,
    };
    let bound = trace.bindings.iter().filter_map(|(_, value)| value.parse().ok());
    let inner = trace.parts.iter().flat_map(piles_named);
    given.into_iter().chain(inner).chain(bound).filter(is_pile).collect()
}

fn worths(solver: &mut Solver, x: &Number) -> Eval<Vec<Chance>> {
    solver.set.clone().dice().iter().map(|&die| solver.roll(die, x)).collect()
}

/// The places of the dice that no other is proved to beat.
fn unbeaten(worths: &[Chance]) -> Vec<usize> {
    worths.iter().positions(|own| worths.iter().all(|other| other.low <= own.high)).collect()
}

fn roughly(chance: Chance) -> f64 {
    (chance.low + chance.high) as f64 / (2 * ONE) as f64
}

pub fn sheet(set: DiceSet, settings: &Settings, style: Style) -> Eval<Sheet> {
    let mut solver = Solver::new(set.clone(), settings);
    let play = if solver.is_misere { "misère" } else { "normal" };
    let halves = (1..=2 * settings.value(&HORIZON)).map(|half| Number::fraction(half.into(), 2));
    let (piles, facts) = match style {
        Style::Evidence(trace) => (
            piles_named(trace).into_iter().unique().take(MOST_EVIDENCE).ordered().collect(),
            vec![],
        ),
        _ => (halves.collect_vec(), vec![("dice", set.to_string()), ("play", play.into())]),
    };
    let spell = |chance: Chance| match style {
        Style::Table => format!("{:.4}", roughly(chance)),
        _ => chance.value(settings.value(&DIGITS)).spelled(Brackets::Square),
    };
    let mut rows = Vec::new();
    for x in piles {
        let worths = worths(&mut solver, &x)?;
        let best = unbeaten(&worths).into_iter().map(|place| set.dice()[place]).join(" ");
        let worths = worths.into_iter().map(spell).collect();
        rows.push([vec![x.to_string()], worths, vec![best, spell(solver.chance(&x)?)]].concat());
    }
    let rolls = set.dice().iter().map(|die| format!("p({die},x)")).collect();
    let header = [vec!["x".into()], rolls, vec!["best".into(), "p(x)".into()]].concat();
    let legend = match style {
        Style::Table => "best: no other die is proved better   (--csv has the enclosures)",
        _ => "best: no other die is proved better",
    };
    Ok(Sheet { facts, header, rows, legend })
}

/// Each die's worth as a thin curve, and p as a thick one in the colour of the best. It reaches past
/// any pile that the witness may name.
pub fn picture(set: DiceSet, settings: &Settings, witness: &Witness) -> Eval<String> {
    let named = witness.iter().filter_map(|(_, value)| value.parse().ok().filter(is_pile));
    let past = named.map(|x: Number| x.ratio().to_f64_fast() as u32 + 2);
    let last = past.fold(settings.value(&HORIZON), u32::max).min(limits::PILE);
    let mut solver = Solver::new(set.clone(), settings);
    let play = if solver.is_misere { ", misère play" } else { "" };
    let title = format!("Chances and best dice in {}{play}", abridged(&set.to_string(), 200));
    let mut canvas = Canvas::new(title, WIDTH, HEIGHT);
    let across = Scale { values: (0.0, last.into()), pixels: (66.0, WIDTH - 22.0) };
    let up = Scale { values: (0.0, 1.0), pixels: (HEIGHT - 54.0, 38.0) };
    for quarter in 0..=4 {
        let label = Label::plain(Number::fraction(quarter, 4));
        across.draw_rule(&mut canvas, up.at(quarter as f64 / 4.0), label);
    }
    across.draw_across(&mut canvas, HEIGHT - 46.0, Some(Label::Maths(format!("pile $x${play}"))));
    canvas.side_text(up.at(0.5), Label::Maths("$p$($x$)".into()));

    let steps = 500u32.div_ceil(last).max(4);
    let mut samples = Vec::new();
    for step in 0..=last * steps {
        let worths = worths(&mut solver, &Number::fraction(step.into(), steps.into()))?;
        samples.push((across.at(f64::from(step) / f64::from(steps)), worths));
    }
    // With more dice than colours, only p is drawn.
    let is_coloured = set.dice().len() <= COLOURS.len();
    if is_coloured {
        let key = set.dice().iter().map(ToString::to_string).zip(COLOURS);
        let tie = (set.dice().len() > 1).then(|| ("tie".into(), GREY));
        for (place, (name, colour)) in key.chain(tie).enumerate() {
            let x = 20.0 + 88.0 * place as f64;
            canvas.line([(x, 14.0), (x + 12.0, 14.0)], colour, 2.6);
            canvas.text((x + 16.0, 14.0), "start", Label::plain(name));
        }
        for (place, colour) in (0..set.dice().len()).zip(COLOURS) {
            let curve = samples.iter().map(|(x, worths)| (*x, up.at(roughly(worths[place]))));
            canvas.line(curve, colour, 0.7);
        }
    }
    let point = |(x, worths): &(f64, Vec<Chance>)| {
        (*x, up.at(worths.iter().copied().map(roughly).fold(0.0, f64::max)))
    };
    let colour = |worths: &[Chance]| match unbeaten(worths)[..] {
        _ if !is_coloured => INK,
        [only] => COLOURS[only],
        _ => GREY,
    };
    let mut from = point(&samples[0]);
    for (colour, run) in &samples[1..].iter().chunk_by(|(_, worths)| colour(worths)) {
        let curve = [from].into_iter().chain(run.map(point)).collect_vec();
        from = curve[curve.len() - 1];
        canvas.line(curve, colour, 2.6);
    }
    Ok(canvas.to_string())
}
