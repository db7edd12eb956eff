//! The piles, dice and sets that words are given, checked.

use gainsay_language::{Eval, Fault, NoValue, Value};
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::limits;
use super::set::{DiceSet, Die};

#[inline(always)]
pub fn pile(value: &Value) -> Eval<i64> {
    let pile = value.whole()?;
    if pile <= limits::HORIZON.into() { Ok(pile) } else { Err(bad_pile(value)) }
}

#[inline(always)]
pub fn occupied_pile(value: &Value) -> Eval<usize> {
    let pile = pile(value)?;
    if pile >= 1 { Ok(pile as usize) } else { Err(bad_pile(value)) }
}

#[cold]
fn bad_pile(value: &Value) -> NoValue {
    match value.number() {
        Ok(pile) if *pile < Number::ONE => {
            format!("no die is rolled on a pile of {}", pile.abridged()).into()
        }
        Ok(pile) => {
            let (pile, limit) = (pile.abridged(), limits::grouped(limits::HORIZON));
            Fault::limit(format!("the pile {pile} is past the limit of {limit}")).into()
        }
        Err(stop) => stop,
    }
}

pub fn seat(value: &Value, players: u32) -> Eval<usize> {
    let seat = value.whole()?;
    if (0..i64::from(players)).contains(&seat) {
        return Ok(seat as usize);
    }
    let seat = value.number()?.abridged();
    Err(format!("with {players} players the seats are 0 to {}, not {seat}", players - 1).into())
}

pub fn die(value: &Value) -> Eval<Die> {
    Ok(Die::checked(value.wholes()?)?)
}

#[inline]
pub fn is_die(faces: &[u32], given: &[Value]) -> bool {
    let is_face = |(given, &face): (&Value, &u32)| given.equals(&Value::integer(face));
    given.len() == faces.len() && given.iter().zip(faces).all(is_face)
}

pub fn set(value: &Value) -> Eval<DiceSet> {
    Ok(DiceSet::new(value.items()?.iter().map(die).try_collect()?)?)
}
