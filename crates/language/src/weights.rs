//! A die that is typed with weights: `(1:1/3, 2:2/3)` stands for `(1,2,2)`.

use gainsay_math::exact::Number;
use gainsay_math::limits::{SIDES, grouped};
use gainsay_math::order;
use gainsay_math::text::excerpt;

use super::Fault;

/// The fewest faces that have the proportions written between a die's brackets.
pub fn weighted_faces(inside: &str) -> Result<Vec<Number>, Fault> {
    let (mut entries, mut share) = (Vec::new(), Number::ZERO);
    for entry in inside.trim().trim_end_matches([',', ';']).split([',', ';']).map(str::trim) {
        let Some((face, weight)) = entry.split_once(':') else {
            let entry = excerpt(entry);
            return Err(format!("`{entry}` has no weight; write one like `(1:1/3, 2:2/3)`").into());
        };
        let (face, weight): (Number, Number) = (face.trim().parse()?, weight.trim().parse()?);
        if weight <= Number::ZERO {
            return Err(format!("the weight in `{}` is not positive", excerpt(entry)).into());
        }
        // Euclid's algorithm gives the greatest share that divides every weight.
        let mut rest = weight.clone();
        while rest != Number::ZERO {
            let next = share.modulo(&rest)?;
            share = std::mem::replace(&mut rest, next);
        }
        entries.push((face, weight));
    }
    order::sort_by(&mut entries, Ord::cmp);
    let mut faces = Vec::new();
    for (face, weight) in entries {
        let times = weight.over(&share)?.clamped()?;
        if times > (SIDES - faces.len()) as i64 {
            return Err(Fault::limit(format!(
                "these weights need a die that is past the limit of {} sides; write 1/3 for 0.3333",
                grouped(SIDES)
            )));
        }
        faces.extend(std::iter::repeat_n(face, times as usize));
    }
    Ok(faces)
}
