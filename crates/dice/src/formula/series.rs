//! What follows from a proved period: the generating function, the limit and the rate.

use dashu_base::Gcd;
use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::algebra::{Polynomial, content, first_relation};
use super::period::Period;
use super::piles::Piles;

pub struct Series {
    /// The sum of p(k) z^k over k ≥ 1, in lowest terms, with a positive constant below the line.
    pub numerator: Vec<IBig>,
    pub denominator: Vec<IBig>,
    /// What p(k) tends to as k is 0, 1, ... modulo the length of this, which is the least possible.
    pub limits: Vec<RBig>,
    /// Roughly, the factor by which the distance from the limit shrinks with each pile. It is 0 if
    /// the limit is reached.
    pub rate: f64,
}

pub fn series(piles: &mut Piles, period: Period) -> Series {
    let (start, characteristic) = window_recurrence(piles, period.from - 1, period.length);
    let (numerator, denominator) = fraction(piles, start, period.length, &characteristic);
    // A root that does not fade is a root of unity, scaled, and its order is at most 2n.
    let mut fading = characteristic;
    let mut cycle = 1usize;
    for order in 1..=2 * piles.largest_face {
        let unity = Polynomial::binomial(order, piles.scale.pow(order * period.length));
        let (_, rest) = unity.cancel(&fading);
        if rest != fading {
            cycle *= order / order.gcd(cycle);
            fading = rest;
        }
    }
    let log_scale = piles.scale.to_f64().value().log2();
    let rate = match fading.degree() {
        0 => 0.0,
        _ => (fading.log_radius() / period.length as f64 - log_scale).exp2(),
    };
    Series { numerator, denominator, limits: limits(piles, start, cycle * period.length), rate }
}

/// The monic polynomial of least degree that, as a recurrence with this stride, the values obey
/// from some pile on; and such a pile. The stride is a multiple of a period that holds after `pile`.
fn window_recurrence(piles: &mut Piles, pile: usize, stride: usize) -> (usize, Polynomial) {
    let mut windows = (pile..).step_by(stride).map(|pile| {
        piles.extend(pile);
        piles.window(pile)
    });
    let relation = first_relation(&mut windows).expect("n + 1 windows are dependent");
    let vanishing = relation.iter().take_while(|weight| weight.is_zero()).count();
    let polynomial: Polynomial = relation.into_iter().skip(vanishing).collect();
    (pile + vanishing * stride, polynomial.primitive())
}

fn fraction(
    piles: &mut Piles,
    start: usize,
    stride: usize,
    characteristic: &Polynomial,
) -> (Vec<IBig>, Vec<IBig>) {
    let scale = piles.scale.clone();
    let mut spread = vec![IBig::ZERO; characteristic.degree() * stride + 1];
    for (lag, weight) in characteristic.coefficients().iter().rev().enumerate() {
        spread[lag * stride] = weight * scale.pow((characteristic.degree() - lag) * stride);
    }
    // The factor z − 1 is for the 1/2 that the values leave out.
    let spread = spread.into_iter().collect::<Polynomial>().primitive();
    let below = Polynomial::binomial(1, IBig::ONE).times(&spread);
    // Past this power the product of the series and the denominator has no terms.
    let last = start + below.degree();
    piles.extend(last);
    let unit = scale.pow(last + piles.largest_face);
    let chances = (1..=last).map(|pile| piles.value(pile) * scale.pow(last - pile) + &unit);
    let product = below.times(&[IBig::ZERO].into_iter().chain(chances).collect());
    let above: Polynomial = product.coefficients().iter().take(last + 1).cloned().collect();

    let (above, below) = above.cancel(&below);
    let below = below.coefficients().iter().map(|c| c * &unit * 2).collect_vec();
    let common = content(below.iter().chain(above.coefficients())) * below[0].signum();
    let reduced = |coefficients: &[IBig]| coefficients.iter().map(|c| c / &common).collect();
    (reduced(above.coefficients()), reduced(&below))
}

/// `stride` is a multiple of the period, and of the length of the limit cycle.
fn limits(piles: &mut Piles, start: usize, stride: usize) -> Vec<RBig> {
    let half = RBig::ONE / RBig::from(2);
    let (start, characteristic) = window_recurrence(piles, start, stride);
    let growth = piles.scale.pow(stride);
    let Some(fading) = characteristic.over(&Polynomial::binomial(1, growth.clone())) else {
        return vec![half];
    };
    let first = start.next_multiple_of(stride);
    piles.extend(first + (fading.degree() + 1) * stride);
    // The recurrence of the part that fades leaves only the part that lasts.
    let limit = |pile: usize| {
        let terms = fading.coefficients().iter().zip((pile..).step_by(stride));
        let lasting: IBig = terms.map(|(weight, pile)| weight * piles.value(pile)).sum();
        let unit = fading.at(&growth) * piles.scale.pow(pile + piles.largest_face);
        (RBig::from_parts_signed(lasting, unit) + RBig::ONE) * &half
    };
    let mut limits = (first..first + stride).map(limit).collect_vec();
    let repeats = |&n: &usize| stride.is_multiple_of(n) && limits[n..] == limits[..stride - n];
    limits.truncate((1..stride).find(repeats).unwrap_or(stride));
    limits
}
