//! The dice from their definition, for `gainsay verify` and the property tests: `game` solves a set
//! under any rules, `signs` and `certificates` recheck proofs about the classic ones, and this file
//! lists the sets and gives the words.

pub mod certificates;
pub mod game;
mod pool;
mod signs;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_domain::plain::{Checked, Deadline, PlainGame, numbers, range};
use gainsay_language::{Eval, NoValue, Value, Word};
use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use itertools::Itertools;

use self::game::{PlainChances, PlainRules};
use crate::certificate::{DiceCertificate, Proof};
use crate::limits;
use crate::set::Play;
use crate::settings::HORIZON;

type Set = Vec<Vec<u32>>;

pub struct PlainDice {
    faces: RangeInclusive<u32>,
    sides: RangeInclusive<u32>,
    counts: RangeInclusive<u32>,
    max_repeats: u32,
    rules: PlainRules,
    horizon: u32,
    set: Set,
    games: HashMap<Set, PlainChances>,
    /// What valid certificates prove of each set.
    certified: HashSet<(String, Fact)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Fact {
    Converges,
    IsPeriodic,
    NeverStrictlyBest(String),
}

impl PlainDice {
    pub fn new(settings: &Settings) -> PlainDice {
        PlainDice {
            faces: range(settings, "face", 1..=u32::MAX),
            sides: range(settings, "sides", 1..=u32::MAX),
            counts: range(settings, "dice", 1..=u32::MAX),
            max_repeats: settings.bounds.get("max_repeats").copied().unwrap_or(1),
            rules: PlainRules::of(settings),
            horizon: settings.value(&HORIZON),
            set: Set::new(),
            games: HashMap::new(),
            certified: HashSet::new(),
        }
    }

    /// A word about this set or another.
    fn of_set(
        &mut self,
        name: &str,
        set: &Set,
        arguments: &[Value],
        deadline: Deadline,
    ) -> Eval<Value> {
        let rules = self.rules;
        let game =
            self.games.entry(set.clone()).or_insert_with(|| PlainChances::new(set.clone(), rules));
        if let ("p" | "q" | "p_seat" | "best", [arguments @ .., k]) = (name, arguments) {
            return of_one_pile(game, name, arguments, pile(k)?, deadline);
        }
        let piles_from =
            |first: i64| (first..=self.horizon.into()).take_while(|_| !deadline.has_passed());
        let by_certificate =
            |fact| self.certified.contains(&(spell_set(set), fact)).then_some(true);
        // The other words rest on a proof, and so on the classic rules.
        Ok(Value::truth(match (name, arguments) {
            _ if !rules.is_classic() => return Err(no_value(name)),
            ("converges", _) => game.converges(piles_from(0)),
            ("converges_by_invariant", _) => {
                game.converges(piles_from(0)).or_else(|| by_certificate(Fact::Converges))
            }
            ("has_formula", _) => by_certificate(Fact::IsPeriodic),
            ("never_strictly_best", [d]) => {
                let die = read_die(d)?;
                let place =
                    set.iter().position(|own| *own == die).ok_or("the die is not in the set")?;
                match piles_from(1).any(|k| game.best(k) == [place]) {
                    true => Some(false),
                    false => by_certificate(Fact::NeverStrictlyBest(spell_die(&die))),
                }
            }
            _ => return Err(no_value(name)),
        }))
    }
}

/// A word whose last argument is the pile `k`.
fn of_one_pile(
    game: &mut PlainChances,
    name: &str,
    arguments: &[Value],
    k: i64,
    deadline: Deadline,
) -> Eval<Value> {
    game.extend(k, deadline);
    deadline.check()?;
    let chance = |p: RBig| Value::Number(Number::from(if name == "q" { RBig::ONE - p } else { p }));
    Ok(match (name, arguments) {
        ("p" | "q", []) => chance(game.p(k)),
        ("p" | "q", [d]) => chance(game.roll(&read_die(d)?, k)),
        ("p_seat", [i]) => {
            let seat = usize::try_from(i.whole()?).ok().filter(|&seat| seat < game.rules.players);
            chance(game.seat(seat.ok_or("there is no such seat")?, k))
        }
        ("best", []) if k >= 1 => {
            Value::sequence(game.best(k).iter().map(|&place| Value::integers(&game.dice[place])))
        }
        _ => return Err(no_value(name)),
    })
}

impl PlainGame for PlainDice {
    fn is_within_bounds(&self, object: &str) -> bool {
        let is_swept = |die: &Vec<u32>| {
            pool::has_swept_weights(die, self.max_repeats)
                && self.sides.contains(&(die.len() as u32))
                && die.iter().all(|face| self.faces.contains(face))
        };
        parse_set(object)
            .is_ok_and(|set| self.counts.contains(&(set.len() as u32)) && set.iter().all(is_swept))
    }

    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>> {
        let pool = pool::pool(size, self.sides.clone(), self.max_repeats);
        let counts = self.counts.clone().take_while(|&count| count as usize <= pool.len());
        counts
            .flat_map(|count| pool.iter().cloned().combinations(count as usize))
            .filter(|set| set.iter().any(|die| die.contains(&size)))
            .take(most.saturating_add(1))
            .map(|set| vec![spell_set(&set)])
            .collect()
    }

    fn load(&mut self, object: &str) -> Result<Value, String> {
        self.games.clear();
        self.set = parse_set(object)?;
        Ok(Value::sequence(self.set.iter().map(|die| Value::integers(die))))
    }

    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value> {
        let name = word.name;
        let (name, set, arguments) = match (name.strip_suffix("_in"), arguments) {
            (Some(name), [other, rest @ ..]) => (name, read_set(other)?, rest),
            _ => (name, self.set.clone(), arguments),
        };
        Ok(match name {
            "largest_face" | "size" => Value::integer(set.concat().into_iter().max().unwrap_or(0)),
            "play" => Value::text(if self.rules.is_misere { "misere" } else { "normal" }),
            "horizon" => Value::integer(self.horizon),
            "min_rolls" => Value::integer(self.rules.min_rolls as i64),
            "max_rolls" => Value::integer(self.rules.max_rolls as i64),
            "blocks" => Value::integer(self.rules.blocks as i64),
            "players" => Value::integer(self.rules.players as i64),
            "piles" => Value::integers(&(1..=self.horizon).collect_vec()),
            _ => self.of_set(name, &set, arguments, deadline)?,
        })
    }

    fn recheck(
        &mut self,
        line: &str,
        folder: &Path,
        solver: Option<&str>,
    ) -> Result<Checked, String> {
        let certificate = DiceCertificate::from_line(line)?;
        let about = |why: String| format!("the certificate of {}: {why}", certificate.dice);
        if (certificate.play == Play::Misere) != self.rules.is_misere || !self.rules.is_classic() {
            return Err(about("it is for other rules than the sweep's".into()));
        }
        let checked = certificates::check(&certificate, folder, solver).map_err(about)?;
        let fact = match certificate.proof {
            Proof::Induction { die, .. } | Proof::Invariant { die, .. } => {
                Fact::NeverStrictlyBest(die)
            }
            Proof::ConvergenceInvariant { .. } => Fact::Converges,
            Proof::Periodic { .. } => Fact::IsPeriodic,
            _ => return Ok(checked),
        };
        self.certified.insert((certificate.dice, fact));
        Ok(checked)
    }

    fn evidence_names(&self) -> &'static [&'static str] {
        &["pile", "cycle"]
    }
}

fn no_value(word: &str) -> NoValue {
    format!("`{word}` has no value here").into()
}

fn spell_die(die: &[u32]) -> String {
    format!("({})", die.iter().join(","))
}

fn spell_set(set: &[Vec<u32>]) -> String {
    format!("{{{}}}", set.iter().map(|die| spell_die(die)).join(","))
}

fn parse_set(text: &str) -> Result<Set, String> {
    let lists = text.replace(['{', '('], "[").replace(['}', ')'], "]");
    serde_json::from_str(&lists).map_err(|_| format!("{text} is not a set of dice"))
}

fn read_die(value: &Value) -> Eval<Vec<u32>> {
    let mut faces = numbers(value, 1..=limits::FACE)?;
    if !(1..=limits::SIDES).contains(&faces.len()) {
        return Err("that is no die".into());
    }
    faces.sort_unstable();
    Ok(faces)
}

fn read_set(value: &Value) -> Eval<Set> {
    let dice: Set = value.items()?.iter().map(read_die).try_collect()?;
    if dice.is_empty() {
        return Err("a set needs a die".into());
    }
    Ok(dice.into_iter().ordered_by_key(|die| (die.len(), die.clone())).dedup().collect())
}

fn pile(value: &Value) -> Eval<i64> {
    let pile = value.whole()?;
    if pile <= limits::HORIZON.into() { Ok(pile) } else { Err("the pile is too large".into()) }
}
