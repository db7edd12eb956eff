//! The solver stores one position for all that play alike: its `normal`, and of a graph only the
//! class of isomorphism. That is right if every position has the options of its normal form, up to
//! the same likeness. The rules need not see to that, so it is tested: on small positions before
//! anything is solved, and on a share of those that play reaches.

use fastrand::Rng;
use gainsay_language::{Eval, NoValue, Value};
use gainsay_math::exact::Number;
use gainsay_math::graph::Graph;
use gainsay_math::order::Order;
use gainsay_math::work;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::packed::{PackedSet, identity, pack, pack_class};
use super::rules::{GameRules, Player, named};

/// What is remembered of spellings starts afresh at about so many bytes.
const MOST_REMEMBERED_BYTES: usize = 48 << 20;
const BYTES_OF_A_SPELLING: usize = 64;
/// The small positions that are tested: those listed first, and in all with their followers.
const SMALL_LISTED: usize = 250;
const SMALL_IN_ALL: usize = 800;
/// The work of listing those, of testing them, or of one later test.
const MOST_STEPS: u64 = 10_000_000;
/// Tests look at one option for so many that the solver looks up, after a head start.
const LOOKUPS_TO_A_TEST: usize = 200;
const HEAD_START: usize = 2_000 * LOOKUPS_TO_A_TEST;

/// Remembers under which key each spelling is stored, since a normal form is dear.
#[derive(Default)]
pub struct Normals {
    spellings: PackedSet,
    keys: Vec<u64>,
    bytes: usize,
    scratch: Vec<u8>,
    /// The lookups that have yet to pay for the tests so far.
    debt: usize,
}

impl Normals {
    /// `store` gives the key of a normal form, and must pack it by `pack_class`.
    #[inline]
    pub fn key(
        &mut self,
        rules: &mut GameRules,
        position: &Value,
        store: impl FnOnce(&Value) -> Eval<u64>,
    ) -> Eval<u64> {
        if !rules.definition.has_normal_forms {
            return store(position);
        }
        self.debt = self.debt.saturating_sub(1);
        self.scratch.clear();
        pack(position, &mut self.scratch)?;
        let hash = PackedSet::hash(&self.scratch);
        if let Some(place) = self.spellings.find(&self.scratch, hash) {
            return Ok(self.keys[place]);
        }
        if self.debt < HEAD_START {
            let mut test = Test::new(rules, hash);
            let (difference, _) = work::metered(MOST_STEPS, || test.position(position));
            self.debt += LOOKUPS_TO_A_TEST * test.parts.len().max(1);
            difference.flatten().into_iter().for_each(|difference| refuse(rules, difference));
        }
        admit(rules)?;
        let key = store(&rules.normal(position)?)?;
        if self.bytes > MOST_REMEMBERED_BYTES {
            (self.spellings, self.keys, self.bytes) = Default::default();
        }
        self.bytes += BYTES_OF_A_SPELLING + self.scratch.len();
        self.spellings.insert(&self.scratch, hash, || Ok(()))?;
        self.keys.push(key);
        Ok(key)
    }
}

/// Refuses a game that has failed a test. The default rules were tested when it was loaded.
///
/// Which position shows the failure may depend on what was asked before, so it is no result.
#[inline]
pub fn admit(rules: &mut GameRules) -> Eval<()> {
    if !rules.definition.has_normal_forms {
        return Ok(());
    }
    if !std::mem::replace(&mut rules.is_tested, true)
        && let Some(difference) = among_small_positions(rules)
    {
        refuse(rules, difference);
    }
    rules.definition.refusal.get().map_or(Ok(()), |cause| Err(NoValue::passing(cause.clone())))
}

fn refuse(rules: &GameRules, difference: String) {
    rules.definition.refusal.get_or_init(|| match rules.ruleset.as_str() {
        "" => difference,
        ruleset => format!("under {ruleset}, {difference}"),
    });
}

/// The first difference between a small position and its normal form, in words.
pub fn among_small_positions(rules: &mut GameRules) -> Option<String> {
    let (mut listed, mut difference) = (Vec::new(), None);
    work::metered(MOST_STEPS, || rules.list_first(SMALL_LISTED, &mut listed));
    let mut listed = listed.into_iter();
    let (mut test, mut seen) = (Test::new(rules, 0), FxHashSet::default());
    work::metered(MOST_STEPS, || {
        while difference.is_none() && seen.len() < SMALL_IN_ALL && !work::is_overspent() {
            // Followers are taken at random, so that some lie deep in play.
            let Some(position) = listed.next().or_else(|| test.take_follower()) else { break };
            let mut spelling = Vec::new();
            if pack(&position, &mut spelling).is_ok() && seen.insert(spelling) {
                difference = test.position(&position);
            }
        }
    });
    difference
}

/// Options as they are written, by the sorted identities of the normal forms of their parts.
type Sums = FxHashMap<Vec<Vec<u8>>, Vec<Value>>;

struct Test<'a> {
    rules: &'a mut GameRules,
    random: Rng,
    /// Those of all the options that it has looked at.
    parts: Vec<Value>,
}

impl Test<'_> {
    fn new(rules: &mut GameRules, seed: u64) -> Test<'_> {
        Test { rules, random: Rng::with_seed(seed), parts: Vec::new() }
    }

    fn take_follower(&mut self) -> Option<Value> {
        let place = self.random.choice(0..self.parts.len())?;
        Some(self.parts.swap_remove(place))
    }

    /// If `normal` fails here, the solver says so when it comes here.
    fn position(&mut self, position: &Value) -> Option<String> {
        let normal = self.rules.normal(position).ok()?;
        if !normal.equals(position) {
            if let Some(difference) = self.difference([position, &normal]) {
                let (position, normal) = (named(position), named(&normal));
                return Some(format!("`normal` takes {position} for {normal}, but {difference}"));
            }
        } else if normal.graph().is_err() {
            for &player in self.rules.players() {
                let options = self.rules.options(position, player).ok()?;
                self.parts.extend(options.into_iter().flatten());
            }
        }
        let twin = self.renumbered(normal.graph().ok()?)?.into();
        let difference = self.difference([&normal, &twin])?;
        Some(format!(
            "the graphs {} and {} are isomorphic, but {difference}; mark a special vertex by a \
             label, or keep the numbering by making each position a list [graph]",
            named(&normal),
            named(&twin)
        ))
    }

    fn renumbered(&mut self, graph: &Graph) -> Option<Graph> {
        let mut new = (0..graph.order()).collect_vec();
        self.random.shuffle(&mut new);
        let bare = Graph::new(new.len(), graph.edges().map(|(u, v)| (new[u], new[v]))).ok()?;
        let labels = graph.labels().iter().zip(&new);
        Some(labels.fold(bare, |twin, (&label, &vertex)| twin.relabelled(1 << vertex, label)))
    }

    fn difference(&mut self, pair: [&Value; 2]) -> Option<String> {
        self.rules.players().iter().find_map(|&player| {
            let strict = self.difference_for(player, pair, false)?;
            // A part without moves changes no sum, and `normal` may well drop its cause.
            let splits = self.rules.definition.splits;
            if splits { self.difference_for(player, pair, true) } else { Some(strict) }
        })
    }

    fn difference_for(
        &mut self,
        player: Player,
        pair: [&Value; 2],
        drops_ended: bool,
    ) -> Option<String> {
        let sums = pair.map(|position| self.sums(position, player, drops_ended));
        let sums = match sums.map(|sums| sums.map_err(NoValue::fault)) {
            [Ok(one), Ok(other)] => [one, other],
            [Ok(_), Err(fault)] | [Err(fault), Ok(_)] => {
                let is_of_rules = !fault.is_limit() && !fault.is_passing();
                return is_of_rules.then(|| format!("only one has an error {}", fault.message));
            }
            [Err(_), Err(_)] => return None,
        };
        let whose = match player {
            _ if self.rules.is_impartial() => "a",
            Player::Left => "Left's",
            Player::Right => "Right's",
        };
        [0, 1].into_iter().find_map(|own| {
            let unmatched = sums[own].iter().filter(|(sum, _)| !sums[1 - own].contains_key(*sum));
            let (_, sum) = unmatched.min_by_key(|&(identities, _)| identities)?;
            let (from, other) = (named(pair[own]), named(pair[1 - own]));
            if self.rules.definition.has_chance {
                let to = sum.iter().map(named).join(" or ");
                return Some(format!(
                    "the move {from} -> {to} has none of like chances from {other}"
                ));
            }
            let to =
                if sum.is_empty() { "nothing".into() } else { sum.iter().map(named).join(" + ") };
            Some(format!("{whose} move {from} -> {to} has no like from {other}"))
        })
    }

    fn sums(&mut self, position: &Value, player: Player, drops_ended: bool) -> Eval<Sums> {
        if self.rules.definition.has_chance {
            return self.moves_of_chance(position);
        }
        let mut sums = Sums::default();
        for option in self.rules.options(position, player)? {
            let mut identities = Vec::new();
            for part in &option {
                let (normal, mut bytes) = (self.rules.normal(part)?, Vec::new());
                if !(drops_ended && self.has_ended(&normal)?) {
                    pack_class(&normal, &mut bytes)?;
                    work::spend(10 * bytes.len())?;
                    identities.push(identity(&bytes).to_vec());
                }
            }
            self.parts.extend(option.iter().cloned());
            sums.entry(identities.into_iter().ordered().collect()).or_insert(option.into_vec());
        }
        Ok(sums)
    }

    /// Two moves are alike if they give each normal form the same chance, with the same mover.
    fn moves_of_chance(&mut self, position: &Value) -> Eval<Sums> {
        let mut moves = Sums::default();
        for results in self.rules.moves_of_chance(position)? {
            let total = results.iter().try_fold(Number::ZERO, |sum, it| sum.plus(&it.weight))?;
            let mut chances = FxHashMap::default();
            for result in &results {
                let mut bytes = Vec::new();
                pack_class(&self.rules.normal(&result.position)?, &mut bytes)?;
                work::spend(10 * bytes.len())?;
                let next = [identity(&bytes), &[result.again.into()]].concat();
                let chance = chances.entry(next).or_insert(Number::ZERO);
                *chance = chance.plus(&result.weight.over(&total)?)?;
            }
            let positions = results.into_iter().map(|result| result.position).collect_vec();
            self.parts.extend_from_slice(&positions);
            let chances = chances.into_iter().ordered();
            let likeness = chances.flat_map(|(next, it)| [next, it.to_string().into()]);
            moves.entry(likeness.collect()).or_insert(positions);
        }
        Ok(moves)
    }

    fn has_ended(&mut self, position: &Value) -> Eval<bool> {
        self.rules.players().iter().try_fold(true, |has_ended, &player| {
            Ok(has_ended && self.rules.unchecked_options(position, player)?.is_empty())
        })
    }
}
