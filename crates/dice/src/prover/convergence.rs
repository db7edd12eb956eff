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
    let automaton = Automaton::new(rack, 0..rack.len(), 0..rack.len());
    let extend = |orbit: &mut Orbit, pile| {
        orbit.extend(rack, pile);
        Ok(())
    };
    let fate = |window: &Signs| Ok::<_, std::convert::Infallible>(automaton.fate(window));
    let Ok(convergence) = apply_rules(rack, orbit, horizon, &automaton, fate, extend);
    convergence
}

/// Decides for every member of a family, or names a free die on which the answer may depend.
pub fn decide_family(
    rack: &Rack,
    family: &Family,
    orbit: &mut Orbit,
    horizon: u32,
) -> Result<Option<Proof>, usize> {
    let possible = family.required | family.free;
    let generous = Automaton::new(rack, indices(possible), indices(family.required));
    let mut certain = None;
    let fate = |window: &Signs| {
        let best_case = generous.fate(window);
        if matches!(best_case, Fate::Dies) || family.free == 0 {
            return Ok(best_case);
        }
        let certain = certain.get_or_insert_with(|| {
            Automaton::new(rack, indices(family.required), indices(possible))
        });
        match certain.fate(window) {
            survives @ Fate::Survives(_) => Ok(survives),
            _ => {
                let free: Vec<usize> = indices(family.free).collect();
                Err(certain.deciding_die(&generous, window, rack, &free).unwrap_or(free[0]))
            }
        }
    };
    apply_rules(rack, orbit, horizon, &generous, fate, |orbit, pile| {
        orbit.extend_family(rack, family, pile)
    })
}

fn apply_rules<Need>(
    rack: &Rack,
    orbit: &mut Orbit,
    horizon: u32,
    generous: &Automaton,
    mut fate: impl FnMut(&Signs) -> Result<Fate, Need>,
    extend: impl Fn(&mut Orbit, usize) -> Result<(), Need>,
) -> Result<Option<Proof>, Need> {
    let length = rack.largest_face();
    if length <= LARGEST_FACE_FOR_ALL_WINDOWS
        && all_die(generous.lasting_windows(length), &mut fate)?
    {
        return Ok(Some(Proof::SignsDie));
    }
    let mut tried = FxHashSet::default();
    for pile in 0..=horizon {
        extend(orbit, pile as usize)?;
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

fn all_die<Need>(
    windows: impl Iterator<Item = Signs>,
    fate: &mut impl FnMut(&Signs) -> Result<Fate, Need>,
) -> Result<bool, Need> {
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
    let mut window = Window::default();
    rack.start(&mut window, orbit.play());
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
