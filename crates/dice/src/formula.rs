//! A closed form for p(k), where the best dice are periodic. docs/methods.md has the method.

mod algebra;
mod period;
mod piles;
mod report;
mod series;

use dashu_int::IBig;
use dashu_ratio::RBig;
use gainsay_domain::ClosedForm;

use self::period::{Period, Recurrence, Search};
use self::piles::Piles;
use super::certificate::{DiceCertificate, MarginRecurrence, Proof};
use super::limits::{SCALE, grouped};
use super::set::{DiceSet, Play};

const LARGEST_FACE: u32 = 32;

/// `None` if no period is proved, or the set is past a limit.
pub fn prove(set: &DiceSet, play: Play, horizon: u32) -> Option<Proof> {
    let (piles, search) = search(set, play, horizon).ok()?;
    let Search::Proved(period, recurrences) = search else { return None };
    Some(proof(&piles, period, &recurrences))
}

/// `Err` names the limit that the set is past.
pub fn closed_form(set: &DiceSet, play: Play, horizon: u32) -> Result<ClosedForm, String> {
    let (mut piles, search) = search(set, play, horizon)?;
    Ok(match search {
        Search::Proved(period, recurrences) => {
            let certificate = DiceCertificate::new(set, play, proof(&piles, period, &recurrences));
            let series = series::series(&mut piles, period);
            report::proved(set, &piles, period, &series, &certificate)
        }
        Search::Unproved(seen) => report::unproved(set, play, piles.last(), seen),
    })
}

fn search(set: &DiceSet, play: Play, horizon: u32) -> Result<(Piles, Search), String> {
    let face = set.largest_face();
    if face > LARGEST_FACE {
        return Err(format!("the face {face} is past the limit of {LARGEST_FACE} for a formula"));
    }
    let scale = set.scale().ok_or_else(|| {
        format!(
            "the least common multiple of the dice's sides is past the limit of {} for a formula",
            grouped(SCALE)
        )
    })?;
    // A larger face makes each attempt at a proof dearer.
    let usual = (1 << 19) / face.max(8).pow(2);
    let mut piles = Piles::new(set, scale, play);
    let search = period::search(&mut piles, horizon.clamp(usual, 4 * usual) as usize);
    Ok((piles, search))
}

/// The certificate speaks of chances, so the scale is taken out of the weights.
fn proof(piles: &Piles, period: Period, recurrences: &[Recurrence]) -> Proof {
    let unscaled = |Recurrence { stride, weights }: &Recurrence| {
        let weight = |(weight, lag): (&IBig, usize)| {
            RBig::from_parts_signed(weight.clone(), piles.scale.pow(lag * stride)).to_string()
        };
        let weights = weights.iter().zip(1..).map(weight).collect();
        MarginRecurrence { stride: *stride as u32, weights }
    };
    Proof::Periodic {
        period: period.length as u32,
        from: period.from as u32,
        pile: period.until as u32,
        recurrences: recurrences.iter().map(unscaled).collect(),
    }
}
