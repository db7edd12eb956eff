//! What `gainsay formula` prints.

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;
use gainsay_domain::ClosedForm;
use itertools::Itertools;
use serde_json::json;

use super::period::Period;
use super::piles::Piles;
use super::series::Series;
use crate::certificate::DiceCertificate;
use crate::limits::grouped;
use crate::set::{DiceSet, Play};

/// What is longer than this is left to the JSON.
const LONGEST_TEXT: usize = 2_000;

pub fn proved(
    set: &DiceSet,
    piles: &Piles,
    period: Period,
    series: &Series,
    certificate: &DiceCertificate,
) -> ClosedForm {
    let Series { numerator, denominator, limits, rate } = series;
    let tied = |pile| piles.best(pile).iter().map(|&die| set.dice()[die].to_string()).collect_vec();
    let best = (period.from..period.from + period.length).map(tied).collect_vec();
    // From here on the numerator has no terms, and the recurrence reaches back to no empty pile.
    let recurrence_from = numerator.len().max(denominator.len());
    let recurrence = format!("{} for k >= {recurrence_from}", recurrence(denominator));
    let approach = match *rate > 0.0 {
        true => format!("the distance from the limit shrinks like {rate:.6}^k (rounded)"),
        false => "the limit is reached exactly".into(),
    };
    let facts = vec![
        ("dice", heading(set, certificate.play)),
        ("period", format!("{}, proved for all piles", told(period))),
        ("best dice", fitted(best.iter().map(|tied| tied.join("=")).join(" "), "a long cycle")),
        ("sum of p(k) z^k", generating_function(numerator, denominator)),
        ("recurrence", fitted(recurrence, &format!("of order {}", grouped(denominator.len() - 1)))),
        ("limit", limit(limits)),
        ("rate", approach),
    ];
    let json = json!({
        "dice": set.to_string(),
        "play": certificate.play,
        "proved": true,
        "period": period.length,
        "from": period.from,
        "best": best,
        "numerator": texts(numerator),
        "denominator": texts(denominator),
        "recurrence_from": recurrence_from,
        "limits": texts(limits),
        "rate": (rate * 1e6).round() / 1e6,
        "certificate": certificate,
    });
    ClosedForm { is_proved: true, facts, json }
}

pub fn unproved(set: &DiceSet, play: Play, last: usize, seen: Option<Period>) -> ClosedForm {
    let sight = match seen {
        None => "no period of the best dice".into(),
        Some(period) if period.until < last => {
            format!("period {}, which breaks at pile {}", told(period), grouped(period.until + 1))
        }
        Some(period) => format!("period {}, which is unproved and may yet break", told(period)),
    };
    let facts = vec![
        ("dice", heading(set, play)),
        ("formula", format!("unproved, after a search to pile {}", grouped(last))),
        ("seen", sight),
    ];
    let seen = seen.map(|p| json!({ "period": p.length, "from": p.from, "until": p.until }));
    let json = json!({
        "dice": set.to_string(),
        "play": play,
        "proved": false,
        "searched_to": last,
        "seen": seen,
    });
    ClosedForm { is_proved: false, facts, json }
}

fn heading(set: &DiceSet, play: Play) -> String {
    format!("{set}, in {} play", play.name())
}

fn told(period: Period) -> String {
    format!("{} from pile {}", grouped(period.length), grouped(period.from))
}

fn texts(numbers: &[impl ToString]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}

fn fitted(text: String, summary: &str) -> String {
    if text.len() <= LONGEST_TEXT { text } else { format!("{summary}; --json has it in full") }
}

fn generating_function(numerator: &[IBig], denominator: &[IBig]) -> String {
    let polynomial = |coefficients: &[IBig]| {
        sum(&mut coefficients.iter().cloned().enumerate().map(|(power, c)| match power {
            0 => (c, String::new()),
            1 => (c, "z".into()),
            _ => (c, format!("z^{power}")),
        }))
    };
    let degree = |coefficients: &[IBig]| grouped(coefficients.len() - 1);
    fitted(
        format!("({}) / ({})", polynomial(numerator), polynomial(denominator)),
        &format!("of degree {} over degree {}", degree(numerator), degree(denominator)),
    )
}

fn recurrence(denominator: &[IBig]) -> String {
    let common = super::algebra::content(denominator);
    let terms = denominator.iter().enumerate().skip(1);
    let earlier = sum(&mut terms.map(|(lag, c)| (-c / &common, format!("p(k-{lag})"))));
    let newest = (&denominator[0] / &common, "p(k)".into());
    format!("{} = {earlier}", sum(&mut std::iter::once(newest)))
}

/// Writes out a sum of multiples of names. It stops once it is too long to be shown.
fn sum(terms: &mut dyn Iterator<Item = (IBig, String)>) -> String {
    let mut text = String::new();
    for (multiple, name) in terms.filter(|(multiple, _)| !multiple.is_zero()) {
        text += match (text.is_empty(), multiple < IBig::ZERO) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if name.is_empty() || !(&multiple).unsigned_abs().is_one() {
            text += &multiple.abs().to_string();
        }
        text += &name;
        if text.len() > LONGEST_TEXT {
            break;
        }
    }
    if text.is_empty() { "0".into() } else { text }
}

fn limit(limits: &[RBig]) -> String {
    let count = limits.len();
    let text = match limits {
        [only] => only.to_string(),
        _ => format!(
            "a cycle: {} for k = {} modulo {count}",
            limits.iter().join(", "),
            (0..count).join(", ")
        ),
    };
    fitted(text, &format!("a cycle of length {count}"))
}
