//! One dice set, or one family of them, as the claim language sees it.

use std::rc::Rc;

use gainsay_domain::certificate::Certificate;
use gainsay_domain::{ObjectWorld, Settings};
use gainsay_language::{Atom, Eval, NoValue, Value, refill};
use gainsay_math::exact::Number;

use super::arguments;
use super::certificate::{DiceCertificate, Proof};
use super::others::OtherSets;
use super::pool::Pool;
use super::set::{DiceSet, Die};
use super::settings::{Limits, proof_limits};
use super::solver::{Chance, Family, Fork, Orbit, Rack, indices};
use super::variants::Variant;

/// Atoms below this ask whether the set has that die, and the rest whether it has at least so many
/// more dice.
pub const COUNT_ATOMS: Atom = 128;
const LAST_PILE: i64 = crate::limits::HORIZON as i64;
const CACHED_SEQUENCES: usize = 16;

pub fn question(atom: Atom) -> Fork {
    atom.checked_sub(COUNT_ATOMS).map_or(Fork::Has(atom as usize), Fork::HasAtLeast)
}

pub fn need(die: usize) -> NoValue {
    NoValue::need(die as Atom)
}

/// What is done about proofs.
#[derive(Default)]
pub struct Proofs {
    pub used: bool,
    /// Present where certificates are wanted, which is not in a sweep.
    pub certificates: Option<Vec<Certificate>>,
    /// The last proof that something is false.
    pub refutation: Option<Proof>,
    /// Answer "unknown" without the solver. Only for choosing how to sweep.
    pub skip_solver: bool,
}

pub struct DiceWorld {
    pub variant: Variant,
    pub limits: Limits,
    pub pool: Pool,
    /// The dice in play, and their places in the pool. For a family, that is the whole pool.
    pub rack: Rack,
    places: Vec<u32>,
    pub orbit: Orbit,
    pub family: Option<Family>,
    pub proofs: Proofs,
    /// Sequences of the dice in play, by mask. Those past `live` are stale, and kept for their
    /// storage.
    sequences: Vec<(u128, Value)>,
    live: usize,
    pub others: OtherSets,
    /// The die last asked about, and its place in the rack. Claims ask about one die at pile after
    /// pile.
    asked: (Rc<Vec<Value>>, Option<usize>),
    no_die: Rc<Vec<Value>>,
}

impl DiceWorld {
    pub fn new(settings: &Settings) -> DiceWorld {
        DiceWorld {
            variant: Variant::of(settings),
            limits: proof_limits(settings),
            pool: Pool::default(),
            rack: Rack::default(),
            places: Vec::new(),
            orbit: Orbit::default(),
            family: None,
            proofs: Proofs::default(),
            sequences: Vec::new(),
            live: 0,
            others: OtherSets::new(Variant::of(settings)),
            asked: Default::default(),
            no_die: Rc::default(),
        }
    }

    /// Takes up the set of the dice at these places in the pool, which ascend.
    #[inline]
    pub fn enter_set(&mut self, places: impl Iterator<Item = u32>) {
        self.places.clear();
        self.rack.clear();
        for place in places {
            self.places.push(place);
            self.rack.push(self.pool.rack.die(place as usize));
        }
        self.orbit.restart(&self.rack, self.variant);
        self.asked = (self.no_die.clone(), None);
        (self.family, self.live, self.proofs.used) = (None, 0, false);
    }

    /// Takes up a family, with the piles solved for a family that held it, if any.
    pub fn enter_family(&mut self, family: Family, orbit: Option<Orbit>) {
        if self.family.is_none() {
            self.enter_set(0..self.pool.rack.len() as u32);
        }
        match orbit {
            Some(orbit) => self.orbit = orbit,
            None => self.orbit.restart(&self.rack, self.variant),
        }
        (self.family, self.live, self.proofs.used) = (Some(family), 0, false);
    }

    pub fn set_pool(&mut self, pool: Pool) {
        (self.pool, self.family) = (pool, None);
    }

    #[inline(always)]
    pub fn solve(&mut self, pile: usize) -> Eval<()> {
        self.orbit.extend_in(&self.rack, self.family.as_ref(), pile).map_err(need)
    }

    #[inline]
    pub fn chance<N: Chance>(&mut self, pile: i64) -> Eval<N> {
        self.solve(pile.max(0) as usize)?;
        Ok(self.orbit.chance(&self.rack, pile))
    }

    /// The chance of the player `seat` places after the mover.
    pub fn seat<N: Chance>(&mut self, seat: &Value, k: &Value) -> Eval<N> {
        let seat = arguments::seat(seat, self.variant.players)?;
        let pile = arguments::pile(k)?;
        self.solve(pile.max(0) as usize)?;
        Ok(self.orbit.seat(&self.rack, seat, pile))
    }

    /// What q(d, k) is the mean of, over the piles that d leaves.
    #[inline]
    pub fn loss_after_roll<N: Chance>(&mut self, pile: i64) -> Eval<N> {
        self.solve(pile.max(0) as usize)?;
        Ok(self.orbit.loss_after_roll(&self.rack, pile))
    }

    /// The set, as the language sees it.
    pub fn dice(&mut self) -> Value {
        match self.places.len() {
            count @ 1..=128 => self.sequence(u128::MAX >> (128 - count)),
            _ => Value::sequence(self.places.iter().map(|&place| self.pool.die(place as usize))),
        }
    }

    #[inline(always)]
    pub fn best(&mut self, pile: usize) -> Eval<Value> {
        self.solve(pile)?;
        Ok(match *self.orbit.best(pile) {
            [only] => {
                Value::Sequence(self.pool.values(self.places[only as usize] as usize).alone.clone())
            }
            _ => self.tied(pile),
        })
    }

    #[inline(never)]
    fn tied(&mut self, pile: usize) -> Value {
        let tied = self.orbit.best(pile);
        if self.places.len() <= 128 {
            return self.sequence(tied.iter().fold(0, |mask, die| mask | 1 << die));
        }
        Value::sequence(tied.iter().map(|&die| self.pool.die(self.places[die as usize] as usize)))
    }

    /// The dice of a mask, without those that the family has ruled out.
    fn sequence(&mut self, mask: u128) -> Value {
        if let Some((_, known)) = self.sequences[..self.live].iter().find(|(key, _)| *key == mask) {
            return known.clone();
        }
        let place = self.live.min(CACHED_SEQUENCES - 1);
        if place == self.sequences.len() {
            self.sequences.push((0, Value::Subject));
        }
        let (present, free) =
            self.family.map_or((mask, 0), |family| (mask & family.possible(), family.free));
        let mut die = |index: usize| self.pool.die(self.places[index] as usize);
        let (key, value) = &mut self.sequences[place];
        if present & free != 0 {
            let guard = |index: usize| (free >> index & 1 == 1).then_some(index as Atom);
            *value = Value::guarded(indices(present).map(|at| (die(at), guard(at))).collect());
        } else if let Value::Sequence(stale) = value {
            refill(stale, indices(present).map(die));
        } else {
            *value = Value::sequence(indices(present).map(die));
        }
        (*key, self.live) = (mask, place + 1);
        value.clone()
    }

    /// Where a die of the set stands in the rack.
    pub fn place_of(&self, die: &Die) -> Eval<usize> {
        let place = self.rack.iter().position(|faces| faces == die.faces());
        match (place, &self.family) {
            (Some(place), Some(family)) if family.free >> place & 1 == 1 => Err(need(place)),
            (Some(place), family)
                if family.is_none_or(|family| family.required >> place & 1 == 1) =>
            {
                Ok(place)
            }
            _ => Err(format!("the die {die} is not in the set").into()),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, faces: &Rc<Vec<Value>>) {
        let is_die = |own: &[u32]| arguments::is_die(own, faces);
        let by_identity =
            self.places.iter().position(|&place| self.pool.is_shared_with(place as usize, faces));
        self.asked = (faces.clone(), by_identity.or_else(|| self.rack.iter().position(is_die)));
    }

    /// Where in the rack the die stands that `best` is being compared with.
    #[inline(always)]
    pub fn place_asked(&mut self, die: &Value) -> Option<usize> {
        let Value::Sequence(faces) = die else { return None };
        if !Rc::ptr_eq(faces, &self.asked.0) {
            self.look_up(faces);
        }
        self.asked.1
    }

    /// `None` where the pile is out of range, or the answer differs within the family.
    #[inline(always)]
    pub fn is_only_best_at(&mut self, place: usize, pile: &Value) -> Option<bool> {
        let &Value::Number(Number::Small(pile @ 1..=LAST_PILE)) = pile else { return None };
        self.solve(pile as usize).ok()?;
        self.is_only_best(place, pile as usize).ok()
    }

    /// Whether a die of the rack is the only best one at a solved pile.
    #[inline(always)]
    pub fn is_only_best(&self, place: usize, pile: usize) -> Eval<bool> {
        match (self.orbit.best(pile), &self.family) {
            (best @ [_, _, ..], Some(family)) => is_only_one_in(family, best, place),
            (best, _) => Ok((best.len() == 1) & (best[0] as usize == place)),
        }
    }

    /// The set, once every die is decided.
    pub fn whole_set(&self) -> Eval<DiceSet> {
        match &self.family {
            None => Ok(DiceSet::of(self.rack.iter())),
            Some(family) if family.free == 0 => {
                Ok(DiceSet::of(indices(family.required).map(|die| self.rack.die(die))))
            }
            Some(family) => Err(NoValue::need_whole(family.free.trailing_zeros())),
        }
    }

    /// Notes a proof about another set, or else about this one.
    pub fn note(&mut self, other: Option<&DiceSet>, proof: Proof) {
        self.proofs.used = true;
        if let Some(certificates) = &mut self.proofs.certificates {
            let set = other.cloned().unwrap_or_else(|| DiceSet::of(self.rack.iter()));
            if matches!(proof, Proof::Diverges { .. } | Proof::StrictlyBest { .. }) {
                self.proofs.refutation = Some(proof.clone());
            }
            let certificate = DiceCertificate::new(&set, self.variant.play, proof).sealed();
            if !certificates.contains(&certificate) {
                certificates.push(certificate);
            }
        }
    }
}

/// Whether, of some tied dice, every member of a family has just the one at this place.
#[inline(never)]
fn is_only_one_in(family: &Family, tied: &[u32], place: usize) -> Eval<bool> {
    let tied = tied.iter().fold(0u128, |mask, die| mask | 1 << die);
    if tied & family.required != 1 << place {
        return Ok(false);
    }
    indices(tied & family.free).next().map_or(Ok(true), |rival| Err(need(rival)))
}

impl ObjectWorld for DiceWorld {
    fn load(&mut self, text: &str) -> Result<(), String> {
        let set: DiceSet = text.parse()?;
        self.set_pool(Pool::new(set.dice().iter().map(Die::faces).collect()));
        self.enter_set(0..set.dice().len() as u32);
        self.proofs.certificates = Some(Vec::new());
        Ok(())
    }

    fn certificates(&mut self) -> Vec<Certificate> {
        self.proofs.certificates.clone().unwrap_or_default()
    }
}
