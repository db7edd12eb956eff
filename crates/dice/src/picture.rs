//! A dice set in three panels over the piles: p(k), the best dice, and the distance of p(k) from a
//! fair share on a log scale.

use std::cmp::Reverse;
use std::f64::consts::LOG10_2;

use dashu_base::EstimatedLog2;
use dashu_ratio::RBig;
use gainsay_domain::picture::axis::Scale;
use gainsay_domain::picture::canvas::{
    COLOURS, Canvas, GREY, INK, Label, Point, abridged, text_width,
};
use gainsay_domain::{Settings, Witness};
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::set::{DiceSet, Play};
use super::settings::HORIZON;
use super::sheet::further_rules;
use super::solver::Game;
use super::variants::Variant;

/// Beyond this the marks only pile up, and exact chances take long.
const MOST_PILES: u32 = 10_000;
const MOST_LANES: usize = 12;
const WIDTH: f64 = 600.0;
const PANEL_HEIGHT: f64 = 130.0;
const LANE_HEIGHT: f64 = 17.0;

struct Pile {
    p: f64,
    /// log10 of the distance from a fair share, unless there is none.
    distance: Option<f64>,
    best: Vec<u32>,
}

impl Pile {
    fn is_even(&self) -> bool {
        self.distance.is_none()
    }

    fn is_tied(&self) -> bool {
        self.best.len() > 1
    }
}

/// A line of the middle panel: one die, or all the dice that have no line of their own.
struct Lane {
    name: String,
    colour: &'static str,
    /// The piles at which it is the only best die, then those at which it ties.
    piles: [Vec<usize>; 2],
}

/// The picture of piles 1 to `piles`, or of the first 10,000 with a note that says so.
pub fn dice(set: &DiceSet, settings: &Settings, piles: u32) -> String {
    let variant = Variant::of(settings);
    let fair = fair_share(variant);
    let solved = solve(set, variant, piles.clamp(1, MOST_PILES));
    let lanes = lanes(set, &solved);
    let left = lanes.iter().map(|lane| text_width(&lane.name) + 36.0).fold(76.0, f64::max);
    let across = Scale::slots(1.0, solved.len() as f64, (left, WIDTH - 22.0));
    let lanes_top = 36.0 + PANEL_HEIGHT + 20.0;
    let distances_top = lanes_top + lanes.len().max(2) as f64 * LANE_HEIGHT + 22.0;
    let room_for_zero = if solved.iter().any(Pile::is_even) { 30.0 } else { 0.0 };
    let bottom = distances_top + PANEL_HEIGHT + room_for_zero;

    let misere = (variant.play == Play::Misere).then(|| "misère play".into());
    let rules = misere.into_iter().chain(further_rules(settings));
    let convention = rules.map(|rule| format!(", {rule}")).join("");
    let title = format!("Chances and best dice in {}{convention}", abridged(&set.to_string(), 200));
    let mut canvas = Canvas::new(title, WIDTH, bottom + 46.0);
    draw_key(&mut canvas, &across, variant);
    draw_chances(&mut canvas, &across, 36.0, &solved, &lanes, &fair);
    draw_lanes(&mut canvas, &across, lanes_top, &lanes);
    draw_distances(&mut canvas, &across, distances_top, &solved, &fair);
    let cut = (piles > MOST_PILES).then(|| format!(" (the first {})", grouped(MOST_PILES)));
    let label = format!("counters $k${}{convention}", cut.unwrap_or_default());
    across.draw_across(&mut canvas, bottom, Some(Label::Maths(label)));
    canvas.to_string()
}

/// How many piles to draw. A counterexample's picture goes a little past any pile that its witness
/// may name, and otherwise has few enough for each pile to show.
pub fn piles(set: &DiceSet, settings: &Settings, witness: Option<&Witness>) -> u32 {
    let Some(witness) = witness else {
        return settings.bounds.get(HORIZON.name).copied().unwrap_or(40);
    };
    let numbers = witness.iter().filter_map(|(_, value)| value.parse::<u32>().ok());
    let named = numbers.filter(|&pile| pile <= HORIZON.most).max();
    let piles = named.map_or(settings.value(&HORIZON).min(60), |pile| pile + 10);
    piles.max(30).max(3 * set.largest_face())
}

/// The chance of each player if all are equal: to win, or in misère play not to lose.
fn fair_share(variant: Variant) -> RBig {
    let one_in_all = RBig::ONE / RBig::from(variant.players);
    if variant.play == Play::Misere { RBig::ONE - one_in_all } else { one_in_all }
}

fn solve(set: &DiceSet, variant: Variant, piles: u32) -> Vec<Pile> {
    let mut game = Game::new(set, variant);
    let fair = fair_share(variant);
    let pile = |k: u32| {
        let p = game.p(k.into());
        // The logarithm is taken of the fraction, since the distance itself soon underflows a
        // float.
        let distance = (p != fair).then(|| f64::from((&p - &fair).log2_est()) * LOG10_2);
        Pile { p: p.to_f64_fast(), distance, best: game.best(k as usize).to_vec() }
    };
    (1..=piles).map(pile).collect()
}

fn lanes(set: &DiceSet, solved: &[Pile]) -> Vec<Lane> {
    // For each die, how often it is the only best one, and how often it ties.
    let mut times = vec![[0; 2]; set.dice().len()];
    for pile in solved {
        pile.best.iter().for_each(|&die| times[die as usize][usize::from(pile.is_tied())] += 1);
    }
    let mut ranked = (0..times.len() as u32).ordered_by_key(|&die| Reverse(times[die as usize]));
    let own_lanes = if times.len() > MOST_LANES { MOST_LANES - 1 } else { MOST_LANES };
    let commonest = ranked.by_ref().take(own_lanes).ordered();
    let others = ranked.ordered().collect_vec();
    let lane = |name, colour, dice: &[u32]| {
        let has_one = |pile: &Pile| pile.best.iter().any(|die| dice.binary_search(die).is_ok());
        let piles = [false, true].map(|tied| {
            let places = solved.iter().positions(|pile| pile.is_tied() == tied && has_one(pile));
            places.map(|place| place + 1).collect()
        });
        Lane { name, colour, piles }
    };
    let name = |die: u32| abridged(&set.dice()[die as usize].to_string(), 20);
    let own = commonest.zip(COLOURS.into_iter().cycle());
    let mut lanes = own.map(|(die, colour)| lane(name(die), colour, &[die])).collect_vec();
    if !others.is_empty() {
        lanes.push(lane(format!("{} others", grouped(others.len())), GREY, &others));
    }
    lanes
}

/// The radius of a pile's dot, if the piles are far enough apart for a hollow one to show.
fn dot_radius(across: &Scale) -> Option<f64> {
    (across.unit() >= 4.0).then(|| (across.unit() * 0.4).min(3.2))
}

/// Dots, hollow for a tie; or for crowded piles strokes, short for a tie.
fn draw_marks(
    canvas: &mut Canvas,
    across: &Scale,
    centres: &[Point],
    colour: &'static str,
    tied: bool,
) {
    if let Some(radius) = dot_radius(across) {
        return canvas.dots(centres, radius, colour, tied);
    }
    // A die that is seldom best is the interesting one, so its few strokes must not be hairlines.
    let least_width = if centres.len() <= 20 { 1.8 } else { 0.6 };
    let (width, height) = ((across.unit() * 0.75).max(least_width), if tied { 4.0 } else { 13.0 });
    let stroke = |(x, y): &Point| ((x - width / 2.0, y - height / 2.0), (width, height));
    canvas.boxes(centres.iter().map(stroke), colour, "none");
}

fn draw_key(canvas: &mut Canvas, across: &Scale, variant: Variant) {
    let first = if variant.max_rolls > 1 { " first" } else { "" };
    let left = if variant.blocks > 0 { " after blocking" } else { "" };
    let remark = format!("{first} die{left}");
    let x = WIDTH - 250.0 - (text_width(&remark) - text_width(" die"));
    let alone = format!("the only best{remark}");
    for (x, meaning, tied) in [(x, alone.as_str(), false), (WIDTH - 108.0, "tied for best", true)] {
        draw_marks(canvas, across, &[(x, 13.0)], INK, tied);
        canvas.text((x + 9.0, 13.0), "start", Label::plain(meaning));
    }
}

fn draw_chances(
    canvas: &mut Canvas,
    across: &Scale,
    top: f64,
    solved: &[Pile],
    lanes: &[Lane],
    fair: &RBig,
) {
    let up = Scale { values: (0.0, 1.0), pixels: (top + PANEL_HEIGHT, top) };
    let share = fair.to_f64_fast();
    let quarters = (0..=4).map(|count| RBig::from(count) / RBig::from(4));
    // Among many players, only a fair share has a line between the ends.
    let ticks = quarters.step_by(if share == 0.5 { 1 } else { 4 });
    let has_room = |tick: &RBig| (tick.to_f64_fast() - share).abs() > 0.09;
    for tick in ticks.filter(has_room).merge([fair.clone()]) {
        across.draw_rule(canvas, up.at(tick.to_f64_fast()), Label::plain(tick));
    }
    canvas.side_text(up.at(0.5), Label::Maths("$p$($k$)".into()));
    let points =
        (1..).zip(solved).map(|(k, pile)| (across.at(k.into()), up.at(pile.p))).collect_vec();
    let Some(radius) = dot_radius(across) else {
        canvas.line(points.iter().copied(), "#bbb", 0.5);
        return canvas.dots(&points, 0.4, INK, false);
    };
    canvas.line(points.iter().copied(), "#bbb", 0.8);
    let tied = solved.iter().positions(Pile::is_tied).map(|place| points[place]);
    canvas.dots(&tied.collect_vec(), radius, INK, true);
    for lane in lanes {
        let alone = lane.piles[0].iter().map(|k| points[k - 1]).collect_vec();
        canvas.dots(&alone, radius, lane.colour, false);
    }
}

fn draw_lanes(canvas: &mut Canvas, across: &Scale, top: f64, lanes: &[Lane]) {
    let middle = top + lanes.len().max(2) as f64 * LANE_HEIGHT / 2.0;
    canvas.side_text(middle, Label::plain("best"));
    for (place, lane) in lanes.iter().enumerate() {
        let y = middle + (place as f64 - (lanes.len() - 1) as f64 / 2.0) * LANE_HEIGHT;
        across.draw_rule(canvas, y, Label::plain(&lane.name));
        for (piles, tied) in lane.piles.iter().zip([false, true]) {
            let centres = piles.iter().map(|&k| (across.at(k as f64), y)).collect_vec();
            draw_marks(canvas, across, &centres, lane.colour, tied);
        }
    }
}

fn draw_distances(canvas: &mut Canvas, across: &Scale, top: f64, solved: &[Pile], fair: &RBig) {
    let least = solved.iter().filter_map(|pile| pile.distance).fold(-1.0, f64::min);
    let up = Scale::rounded(least, 0.0, (top + PANEL_HEIGHT, top));
    up.draw_powers(canvas, across);
    canvas.side_text(top + PANEL_HEIGHT / 2.0, Label::Maths(format!("|$p$($k$) − {fair}|")));
    // Zero has no logarithm, so it gets a line of its own below the scale.
    let zero = top + PANEL_HEIGHT + 20.0;
    if solved.iter().any(Pile::is_even) {
        across.draw_rule(canvas, zero, Label::plain("exactly 0"));
    }
    let height = |pile: &Pile| pile.distance.map_or(zero, |distance| up.at(distance));
    let points =
        (1..).zip(solved).map(|(k, pile)| (across.at(k.into()), height(pile))).collect_vec();
    canvas.dots(&points, dot_radius(across).map_or(0.4, |radius| radius * 0.6), INK, false);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str) -> DiceSet {
        text.parse().unwrap()
    }

    #[test]
    fn a_die_that_only_ties_is_never_marked_as_the_only_best() {
        let set = set("{(1,2),(1,3),(2,3)}");
        let lanes = lanes(&set, &solve(&set, Play::Normal.into(), 13));
        assert_eq!(lanes[1].name, "(1,3)");
        assert_eq!(lanes[1].piles, [vec![], vec![1, 3, 4, 7, 8, 12, 13]]);
        assert_eq!(lanes[2].piles[0][0], 2);
    }

    #[test]
    fn a_picture_reaches_past_the_witness_whatever_its_name() {
        let witness = [("d", "(1,2)"), ("n", "85")];
        assert_eq!(piles(&set("{(1,2)}"), &Settings::default(), Some(&witness)), 95);
    }

    #[test]
    fn the_log_scale_reaches_below_the_least_float() {
        // With the die (1,2) the distance halves every two piles.
        let solved = solve(&set("{(1,2)}"), Play::Normal.into(), 3000);
        let distance = solved[2999].distance.unwrap();
        assert!((-455.0..-450.0).contains(&distance), "{distance}");
        assert!(dice(&set("{(1,2)}"), &Settings::default(), 3000).contains(">−500</tspan>"));
    }

    #[test]
    fn an_exact_half_gets_a_line_of_its_own() {
        assert!(dice(&set("{(1,2)}"), &Settings::default(), 5).contains("exactly 0"));
        assert!(!dice(&set("{(1)}"), &Settings::default(), 5).contains("exactly 0"));
    }

    #[test]
    fn many_dice_and_many_piles_are_abridged_openly() {
        let many = set(&(1..=30).map(|face| format!("({face})")).join(" "));
        let rules = [("play".into(), "misere".into())].into();
        let picture = dice(&many, &Settings { rules, ..Settings::default() }, 100_000);
        assert!(
            picture.contains("19 others") && picture.contains("(the first 10,000), misère play")
        );
    }
}
