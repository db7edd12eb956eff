//! The sets that `p_in` and its like are asked about.
//!
//! One that is made from the dice of a family, such as `dice + [(1, 2)]`, is a family too, and a
//! free die of it is decided only when it would be best.

use std::rc::Rc;

use gainsay_language::{Atom, Eval, NoValue, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arguments::{die, is_die, occupied_pile, pile, set};
use super::set::{DiceSet, Die};
use super::solver::{Chance, Family, Game, Orbit, Rack};
use super::variants::Variant;

const CACHED_GAMES: usize = 16;
/// So many different families can be asked about in turn without solving one again.
const CACHED_LINEAGES: usize = 4;

type Guarded = Rc<Vec<(Value, Option<Atom>)>>;

pub struct OtherSets {
    variant: Variant,
    games: FxHashMap<DiceSet, Game>,
    /// The one used last comes first.
    lineages: Vec<Lineage>,
}

/// Families of the same candidates, each within the one before, as a sweep meets them.
struct Lineage {
    /// In order, as in the rack.
    dice: Vec<Value>,
    rack: Rack,
    solved: Vec<(Family, Orbit)>,
    /// The argument that gave the last family, and the place in the rack of each of its items.
    items: Guarded,
    places: Vec<usize>,
}

impl OtherSets {
    pub fn new(variant: Variant) -> OtherSets {
        OtherSets { variant, games: FxHashMap::default(), lineages: Vec::new() }
    }

    pub fn game(&mut self, set: &DiceSet) -> &mut Game {
        if self.games.len() >= CACHED_GAMES && !self.games.contains_key(set) {
            self.games.clear();
        }
        self.games.entry(set.clone()).or_insert_with(|| Game::new(set, self.variant))
    }

    pub fn chance<N: Chance>(&mut self, dice: &Value, k: &Value) -> Eval<N> {
        if let Value::Guarded(items) = dice {
            let lineage = self.lineage(items)?;
            let pile = pile(k)?;
            let (rack, orbit) = lineage.solve(pile.max(0) as usize)?;
            return Ok(orbit.chance(rack, pile));
        }
        let Game { rack, orbit } = self.game(&set(dice)?);
        let pile = pile(k)?;
        orbit.extend(rack, pile.max(0) as usize);
        Ok(orbit.chance(rack, pile))
    }

    pub fn best(&mut self, dice: &Value, k: &Value) -> Eval<Value> {
        if let Value::Guarded(items) = dice {
            return self.lineage(items)?.best(occupied_pile(k)?);
        }
        let set = set(dice)?;
        let best = self.game(&set).best(occupied_pile(k)?);
        let die = |&place: &u32| Value::integers(set.dice()[place as usize].faces());
        Ok(Value::sequence(best.iter().map(die)))
    }

    /// The lineage that ends in the family of these items, if each member is a valid set.
    fn lineage(&mut self, items: &Guarded) -> Eval<&mut Lineage> {
        let variant = self.variant;
        let known = self.lineages.iter().position(|known| Rc::ptr_eq(&known.items, items));
        let known = known.or_else(|| self.lineages.iter_mut().position(|known| known.enter(items)));
        match known {
            Some(place) => self.lineages[..=place].rotate_right(1),
            None => {
                self.lineages.truncate(CACHED_LINEAGES - 1);
                self.lineages.insert(0, Lineage::new(items, variant)?);
            }
        }
        Ok(&mut self.lineages[0])
    }
}

impl Lineage {
    fn new(items: &Guarded, variant: Variant) -> Eval<Lineage> {
        let first_guard = items.iter().find_map(|(_, guard)| *guard).unwrap_or_default();
        let checked = items.iter().map(|(item, guard)| {
            die(item).map_err(|fault| fault.unless(guard.or(Some(first_guard))))
        });
        let given: Vec<Die> = checked.try_collect()?;
        let dice = given.iter().cloned().sorted_unstable().dedup().collect_vec();
        if dice.len() > Family::MOST_DICE {
            return Err(NoValue::need_whole(first_guard));
        }
        let rack: Rack = dice.iter().map(|die| die.faces()).collect();
        let places = given.iter().map(|die| dice.partition_point(|own| own < die)).collect_vec();
        // Without a sure die, the set may be empty.
        let family = family(items, &places).ok_or_else(|| NoValue::need(first_guard))?;
        Ok(Lineage {
            dice: dice.iter().map(|die| Value::integers(die.faces())).collect(),
            solved: vec![(family, Orbit::new(&rack, variant))],
            rack,
            items: items.clone(),
            places,
        })
    }

    /// Moves to the family of these items, if it lies within the first.
    fn enter(&mut self, items: &Guarded) -> bool {
        // Items mostly come in order, so each search starts where the last ended.
        let mut last = 0;
        let places = items.iter().map(|(item, _)| {
            let Value::Sequence(faces) = item else { return None };
            let mut places = (last..self.dice.len()).chain(0..last);
            last = places.find(|&place| is_die(self.rack.die(place), faces))?;
            Some(last)
        });
        let Some(places) = places.collect::<Option<Vec<_>>>() else { return false };
        let Some(new) = family(items, &places) else { return false };
        let holds = |(old, _): &(Family, Orbit)| {
            old.required & !new.required == 0 && new.possible() & !old.possible() == 0
        };
        let Some(nearest) = self.solved.iter().rposition(holds) else { return false };
        self.solved.truncate(nearest + 1);
        if self.solved[nearest].0 != new {
            self.solved.push((new, self.solved[nearest].1.clone()));
        }
        self.items = items.clone();
        self.places = places;
        true
    }

    fn solve(&mut self, pile: usize) -> Eval<(&Rack, &mut Orbit)> {
        let last = self.solved.len() - 1;
        let (family, orbit) = &mut self.solved[last];
        if let Err(die) = orbit.extend_in(&self.rack, Some(&*family), pile) {
            return Err(NoValue::need(self.guards(die).flatten().next().unwrap_or_default()));
        }
        Ok((&self.rack, &mut self.solved[last].1))
    }

    /// Those of the items that are this die.
    fn guards(&self, die: usize) -> impl Iterator<Item = Option<Atom>> {
        let items = self.items.iter().zip(&self.places);
        items.filter(move |&(_, &place)| place == die).map(|((_, guard), _)| *guard)
    }

    fn best(&mut self, pile: usize) -> Eval<Value> {
        let tied = self.solve(pile)?.1.best(pile).to_vec();
        let mut best = Vec::new();
        for die in tied.into_iter().map(|die| die as usize) {
            match self.guards(die).minmax().into_option() {
                None => {}
                Some((Some(guard), other)) if other != Some(guard) => {
                    return Err(NoValue::need(guard));
                }
                Some((guard, _)) => best.push((self.dice[die].clone(), guard)),
            }
        }
        Ok(Value::guarded(best))
    }
}

/// `None` if no die is sure to be there.
fn family(items: &Guarded, places: &[usize]) -> Option<Family> {
    let mut required = 0u128;
    let mut possible = 0;
    for ((_, guard), place) in items.iter().zip(places) {
        required |= u128::from(guard.is_none()) << place;
        possible |= 1 << place;
    }
    let free = possible & !required;
    let most = Family::MOST_DICE as u32;
    (required != 0).then_some(Family { required, free, one_of: required, fewest: 1, most })
}
