//! Quicker answers to some words, for the language's fast forms.

use gainsay_language::{Atom, Eval, Shortcuts, Value};
use gainsay_math::exact::{Enclosure, StandIn, Unreduced};

use super::arguments::{die, pile};
use super::solver::{Chance, Family};
use super::words::WORDS;
use super::world::{COUNT_ATOMS, DiceWorld};

/// The place of `best` in `WORDS`.
const BEST: usize = 8;
const _: () = assert!(matches!(WORDS[BEST].word.name.as_bytes(), b"best"));

impl Shortcuts for DiceWorld {
    fn subject_length(&mut self) -> Eval<(usize, usize)> {
        let counts = |family: Family| (family.fewest as usize, family.most as usize);
        Ok(self.family.map_or((self.rack.len(), self.rack.len()), counts))
    }

    fn has_at_least(&self, length: usize) -> Atom {
        COUNT_ATOMS + length as Atom
    }

    fn gives_only(&mut self, word: usize, pile: &Value, die: &Value) -> Option<bool> {
        let place = self.place_asked(die).filter(|_| word == BEST)?;
        self.is_only_best_at(place, pile)
    }

    fn run_of_answers(&mut self, word: usize, piles: &[Value], die: &Value, answer: bool) -> usize {
        let Some(place) = self.place_asked(die).filter(|_| word == BEST) else { return 0 };
        piles
            .iter()
            .position(|pile| self.is_only_best_at(place, pile) != Some(answer))
            .unwrap_or(piles.len())
    }

    fn enclosure(&mut self, word: usize, arguments: &[Value]) -> Eval<Option<Enclosure>> {
        stand_in(self, word, arguments)
    }

    fn unreduced(&mut self, word: usize, arguments: &[Value]) -> Eval<Option<Unreduced>> {
        stand_in(self, word, arguments)
    }
}

/// The words `p`, `q`, `p_seat` and `p_in`.
#[inline]
fn stand_in<N: StandIn>(world: &mut DiceWorld, word: usize, arguments: &[Value]) -> Eval<Option<N>>
where
    Option<N>: Chance,
{
    Ok(match (WORDS[word].word.name, arguments) {
        ("p", [k]) => world.chance(pile(k)?)?,
        ("q", [k]) => world.chance::<Option<N>>(pile(k)?)?.complement(),
        ("p", [d, k]) => mean_after::<N>(world, d, k)?.complement(),
        ("q", [d, k]) => mean_after(world, d, k)?,
        ("p_seat", [i, k]) => world.seat(i, k)?,
        ("p_in", [s, k]) => world.others.chance(s, k)?,
        _ => None,
    })
}

fn mean_after<N: StandIn>(world: &mut DiceWorld, d: &Value, k: &Value) -> Eval<Option<N>>
where
    Option<N>: Chance,
{
    let die = die(d)?;
    let pile = pile(k)?;
    let mut total = N::whole(0);
    for &face in die.faces().iter().rev() {
        let chance: Option<N> = world.loss_after_roll(pile.saturating_sub(face.into()))?;
        total = total.zip(chance).and_then(|(total, chance)| total.plus(&chance));
    }
    Ok(total.and_then(|total| total.over(&N::whole(die.faces().len() as i64)?)))
}
