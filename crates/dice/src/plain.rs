//! The dice from their definition, for `gainsay verify` and the property tests: `turns` solves a
//! set under any rules, `game` and `certificates` recheck proofs about the classic ones, and this
//! file lists the sets and gives the words.

pub mod certificates;
pub mod game;
mod pool;
mod turns;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use dashu_ratio::RBig;
use gainsay_domain::Settings;
use gainsay_domain::plain::{Checked, Deadline, PlainGame, numbers, range};
use gainsay_language::{Eval, NoValue, Truth, Value, Word};
use gainsay_math::exact::Number;
use itertools::Itertools;

use self::game::PlainChances;
use self::turns::{PlainRules, PlainTurns};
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
    games: HashMap<Set, PlainTurns>,
    classic_games: HashMap<Set, PlainChances>,
    /// What valid certificates prove: a set with a die that is never strictly best, or a set alone
    /// if it converges.
    certified: HashSet<(String, Option<String>)>,
    /// The sets whose best dice they prove periodic.
    periodic: HashSet<String>,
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
            classic_games: HashMap::new(),
            certified: HashSet::new(),
            periodic: HashSet::new(),
        }
    }

    /// A word whose last argument is a pile.
    fn of_one_pile(
        &mut self,
        name: &str,
        set: &Set,
        arguments: &[Value],
        deadline: Deadline,
    ) -> Eval<Value> {
        let (k, arguments) = arguments.split_last().ok_or_else(|| no_value(name))?;
        let k = pile(k)?;
        let rules = self.rules;
        let game =
            self.games.entry(set.clone()).or_insert_with(|| PlainTurns::new(set.clone(), rules));
        game.extend_while(k, || !deadline.has_passed());
        deadline.check()?;
        let chance =
            |p: RBig| Value::Number(Number::from(if name == "q" { RBig::ONE - p } else { p }));
        Ok(match (name, arguments) {
            ("p" | "q", []) => chance(game.seat(0, k)),
            ("p" | "q", [d]) => chance(game.roll(&read_die(d)?, k)),
            ("p_seat", [i]) => {
                let seat = usize::try_from(i.whole()?).ok().filter(|&seat| seat < rules.players);
                chance(game.seat(seat.ok_or("there is no such seat")?, k))
            }
            ("best", []) if k >= 1 => {
                Value::sequence(game.best(k).into_iter().map(|place| Value::integers(&set[place])))
            }
            _ => return Err(no_value(name)),
        })
    }

    /// A word that rests on a proof, and so on the classic rules.
    fn of_all_piles(
        &mut self,
        name: &str,
        set: &Set,
        arguments: &[Value],
        deadline: Deadline,
    ) -> Eval<Value> {
        let horizon = self.horizon;
        let piles_from =
            |first: i64| (first..=horizon.into()).take_while(|_| !deadline.has_passed());
        let game = self
            .classic_games
            .entry(set.clone())
            .or_insert_with(|| PlainChances::new(set.clone(), self.rules.is_misere));
        let by_certificate = |die: Option<String>| {
            let is_certified = self.certified.contains(&(spell_set(set), die));
            if is_certified { Truth::True } else { Truth::Unknown }
        };
        Ok(match (name, arguments) {
            ("converges", _) => Value::truth(game.converges(piles_from(0))),
            ("converges_by_invariant", _) => Value::Truth(
                game.converges(piles_from(0)).map_or_else(|| by_certificate(None), Truth::from),
            ),
            ("has_formula", _) => {
                Value::truth(self.periodic.contains(&spell_set(set)).then_some(true))
            }
            ("never_strictly_best", [d]) => {
                let die = read_die(d)?;
                let place =
                    set.iter().position(|own| *own == die).ok_or("the die is not in the set")?;
                let has_witness = piles_from(1).any(|k| game.best(k) == [place]);
                Value::Truth(if has_witness {
                    Truth::False
                } else {
                    by_certificate(Some(spell_die(&die)))
                })
            }
            _ => return Err(no_value(name)),
        })
    }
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
        self.classic_games.clear();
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
            "p" | "q" | "p_seat" | "best" => self.of_one_pile(name, &set, arguments, deadline)?,
            _ if self.rules.is_classic() => self.of_all_piles(name, &set, arguments, deadline)?,
            _ => return Err(no_value(name)),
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
        if matches!(certificate.proof, Proof::Periodic { .. }) {
            self.periodic.insert(certificate.dice.clone());
        }
        self.certified.extend(match certificate.proof {
            Proof::Induction { die, .. } | Proof::Invariant { die, .. } => {
                Some((certificate.dice, Some(die)))
            }
            Proof::ConvergenceInvariant { .. } => Some((certificate.dice, None)),
            _ => None,
        });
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
    let faces = numbers(value, 1..=limits::FACE)?;
    if !(1..=limits::SIDES).contains(&faces.len()) {
        return Err("that is no die".into());
    }
    Ok(faces.into_iter().sorted().collect())
}

fn read_set(value: &Value) -> Eval<Set> {
    let dice: Set = value.items()?.iter().map(read_die).try_collect()?;
    if dice.is_empty() {
        return Err("a set needs a die".into());
    }
    Ok(dice.into_iter().sorted_by_key(|die| (die.len(), die.clone())).dedup().collect())
}

fn pile(value: &Value) -> Eval<i64> {
    Some(value.whole()?)
        .filter(|&pile| pile <= limits::HORIZON.into())
        .ok_or_else(|| "the pile is too large".into())
}
