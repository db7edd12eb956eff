//! Whether p(k) tends to 1/2, by proof. `docs/methods.md` has the rules and why they are sound.

use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::signs::{Automaton, Fate, Signs, signs};
use crate::certificate::Proof;
use crate::solver::{Family, Orbit, Rack, Window, indices};

/// There are 2^n windows to try for rule 2.
const LARGEST_FACE_FOR_ALL_WINDOWS: usize = 20;

/// Decides for all the dice of a rack. Any proof but `Proof::Diverges` is that p converges.
pub fn decide(rack: &Rack, orbit: &mut Orbit, horizon: u32) -> Option<Proof> {
    decide_in(rack, None, orbit, horizon).expect("no die is free")
}

/// Given a family, it decides for every member, or names a free die on which the answer may depend.
pub fn decide_in(
    rack: &Rack,
    family: Option<&Family>,
    orbit: &mut Orbit,
    horizon: u32,
) -> Result<Option<Proof>, usize> {
    let generous = match family {
        None => Automaton::new(rack, 0..rack.len(), 0..rack.len()),
        Some(family) => Automaton::new(rack, indices(family.possible()), indices(family.required)),
    };
    let mut certain = None;
    let mut fate = |window: &Signs| {
        let best_case = generous.fate(window);
        let is_open = |family: &&Family| family.free != 0 && !matches!(best_case, Fate::Dies);
        let Some(family) = family.filter(is_open) else { return Ok(best_case) };
        let certain = certain.get_or_insert_with(|| {
            Automaton::new(rack, indices(family.required), indices(family.possible()))
        });
        match certain.fate(window) {
            survives @ Fate::Survives(_) => Ok(survives),
            _ => {
                let free: Vec<usize> = indices(family.free).collect();
                Err(certain.deciding_die(&generous, window, rack, &free).unwrap_or(free[0]))
            }
        }
    };
    let length = rack.largest_face();
    if length <= LARGEST_FACE_FOR_ALL_WINDOWS
        && all_die(generous.lasting_windows(length), &mut fate)?
    {
        return Ok(Some(Proof::SignsDie));
    }
    let mut tried = FxHashSet::default();
    for pile in 0..=horizon {
        orbit.extend_in(rack, family, pile as usize)?;
        let window = signs((0..length as i64).map(|back| orbit.sign(i64::from(pile) - back)));
        if window.iter().all(|&sign| sign == 0) {
            return Ok(Some(Proof::ZeroWindow { pile }));
        }
        if !tried.contains(&window) {
            if let Fate::Survives(cycle) = fate(&window)? {
                return Ok(Some(Proof::Diverges { pile, cycle }));
            }
            tried.insert(window);
        }
        // After one repeat the shapes cycle, so a repeat anywhere shows at the horizon too.
        if (pile == horizon || pile >= 16 && pile.is_power_of_two())
            && let Some(earlier) = larger_multiple(rack, orbit, pile)
        {
            return Ok(Some(Proof::ShrinkingWindow { earlier, pile }));
        }
    }
    Ok(None)
}

fn all_die(
    windows: impl Iterator<Item = Signs>,
    fate: &mut impl FnMut(&Signs) -> Result<Fate, usize>,
) -> Result<bool, usize> {
    let mut need = None;
    for window in windows {
        match fate(&window) {
            Ok(Fate::Dies) => {}
            Ok(_) => return Ok(false),
            Err(die) => need = need.or(Some(die)),
        }
    }
    need.map_or(Ok(true), Err)
}

/// An earlier pile whose window is a larger positive multiple of the one at `pile`.
fn larger_multiple(rack: &Rack, orbit: &Orbit, pile: u32) -> Option<u32> {
    let rolled = |pile: u32| orbit.rolled(rack, pile as usize);
    let mut window = Window::new(rack.largest_face(), orbit.play());
    let mut last = window.clone();
    (1..=pile).for_each(|pile| last.advance(rolled(pile)));
    for earlier in 0..pile {
        if last.is_multiple_of(&window) {
            let growth =
                (earlier + 1..=pile).fold(UBig::ONE, |growth, pile| growth * rolled(pile).len());
            return (last.magnitude() < window.magnitude() * growth).then_some(earlier);
        }
        window.advance(rolled(earlier + 1));
    }
    None
}
