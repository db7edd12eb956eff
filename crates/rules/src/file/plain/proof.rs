//! Rechecks a proof by induction without automata.
//!
//! The step is derived anew and left to MONA. What MONA and the automata share is the translation
//! into formulas, so each formula is evaluated here and held to the plain interpreter.

use std::time::{Duration, Instant};

use gainsay_domain::claim::Claim;
use gainsay_domain::plain::{Deadline, PlainGame};
use gainsay_domain::proof::{Rechecked, Watch};
use gainsay_language::{Eval, Evaluator, NoValue, Truth, Value, World};
use gainsay_math::logic::{Formula, Undecided, Var, mona, plain};
use gainsay_math::work;
use itertools::{Itertools, izip};
use serde::Deserialize;

use super::PlainFile;
use crate::file::induction::{Certificate, Key, MOST_BASE_CASES, Move, Reading, Translation, are};
use crate::file::rules::{GameRules, Player};
use crate::file::spelling::spell;

/// All positions are compared, size by size, until there are so many of either.
const SMALL_POSITIONS: usize = 60;
const SMALL_SIZES: u32 = 40;
/// Random numbers then double, up to so many bits, or until the plain interpreter takes so many steps
/// of `work` at once, or the formulas ten times as many.
const MOST_BITS: u32 = 28;
const DEAR: u64 = 1_000_000;
/// A hundred times as long as those steps take. It is for what `work` does not count, such as
/// searches of long lists.
const STUCK: Duration = Duration::from_millis(400);
/// A list up to this long is compared whole, and a longer one by so many items.
const SHORT: usize = 40;
const SAMPLES: usize = 8;

pub fn recheck(
    file: &mut PlainFile,
    claim: &Claim,
    certificate: &serde_json::Value,
    watch: &Watch,
) -> Result<Rechecked, String> {
    let certificate = Certificate::deserialize(certificate)
        .map_err(|error| format!("the certificate cannot be read: {error}"))?;
    let game = Translation::new(&file.rules.get_mut().definition, &file.settings, claim)?;
    if certificate.from > *file.sizes.start() {
        return Err(format!("the proof starts only at size {}", certificate.from));
    }
    let is_foreign = |key: &Key| matches!(*key, Key::Number(at) if at >= game.cells.len());
    let has_shape = certificate.base.len() <= MOST_BASE_CASES
        && certificate.measure.len() <= game.cells.len() + 2
        && !certificate.measure.iter().any(is_foreign)
        && certificate.base.iter().all(|case| {
            (case.position.len(), case.values.len()) == (game.cells.len(), game.readings.len())
        });
    if !has_shape {
        return Err("the certificate does not have the shape of this game and claim".into());
    }
    for case in &certificate.base {
        watch.check().map_err(|stopped| stopped.reason)?;
        let position = game.position(&case.position);
        let mut word = |word: usize| {
            let deadline = Deadline(Some(Instant::now() + Duration::from_secs(5)));
            file.word(&game.vocabulary[word], std::slice::from_ref(&position), deadline)
        };
        let flaw = match game.solve(&mut word) {
            Some(values) if values == case.values => continue,
            Some(_) => "has other values",
            None => "could not be solved again by the plain solver",
        };
        return Err(format!("the base case {} {flaw}", spell(&position)));
    }
    let exceptions = game.exceptions(&certificate);
    let random = fastrand::Rng::with_seed(0);
    let rules = file.rules.get_mut();
    let mut comparison = Comparison { game: &game, claim, rules, watch, random, is_dear: false };
    comparison.run(&exceptions).map_err(|flaw| match flaw {
        Flaw::Wrong(what) => what,
        Flaw::Undecided(why) => {
            format!("a formula could not be held to the plain interpreter: {why}")
        }
    })?;
    let step = !Formula::any(exceptions.map(|(_, formula)| formula));
    Ok(Rechecked { mona: Some(mona::text(&step).map_err(|why| why.to_string())?) })
}

enum Flaw {
    Wrong(String),
    Undecided(Undecided),
}

type Checked<T = ()> = Result<T, Flaw>;

/// The result, and the steps that it took.
fn counted<T>(task: impl FnOnce() -> T) -> (T, u64) {
    let (result, steps) = work::metered(u64::MAX, task);
    (result.expect("nothing stops it"), steps)
}

struct Comparison<'a> {
    game: &'a Translation,
    claim: &'a Claim,
    rules: &'a mut GameRules,
    watch: &'a Watch,
    random: fastrand::Rng,
    /// Whether the plain interpreter has of late taken too many steps, or met a limit.
    is_dear: bool,
}

impl Comparison<'_> {
    fn run(&mut self, exceptions: &[(&str, Formula)]) -> Checked {
        let game = self.game;
        let mut count = 0;
        for size in 0..SMALL_SIZES {
            for cells in self.listing(size)?.iter().take(2 * SMALL_POSITIONS) {
                self.options(cells)?;
                self.judgement(cells)?;
                count += 1;
                if count <= SAMPLES {
                    self.step(exceptions, size, cells)?;
                }
            }
            if count >= SMALL_POSITIONS {
                break;
            }
        }
        let checks: [fn(&mut Self, &[u32]) -> Checked; 3] =
            [|this, cells| this.listing(cells[0]).map(drop), Self::options, Self::judgement];
        for check in checks {
            self.is_dear = false;
            for bits in (1..=MOST_BITS).flat_map(|bits| [bits; 2]) {
                // Claims tend to turn on numbers that are equal, or nearly.
                let shared = self.random.u32(..1 << bits);
                let cell = |_| match self.random.u32(..6) {
                    near @ ..2 => shared + near,
                    _ => self.random.u32(..1 << bits),
                };
                let cells = game.cells.iter().map(cell).collect_vec();
                let (checked, steps) = counted(|| check(self, &cells));
                match checked {
                    Err(Flaw::Undecided(Undecided::TooLarge(_))) => break,
                    Ok(()) if self.is_dear || steps > 10 * DEAR => break,
                    checked => checked?,
                }
            }
        }
        Ok(())
    }

    fn holds(&self, formula: &Formula, given: &[(&[Var], &[u32])]) -> Checked<bool> {
        if self.watch.is_over() {
            return Err(Flaw::Undecided(Undecided::Stopped));
        }
        let pairs = given.iter().flat_map(|(vars, values)| izip!(*vars, *values));
        let values = pairs.map(|(&var, &value)| (var, value.into())).collect_vec();
        plain::holds(formula, &values).map_err(Flaw::Undecided)
    }

    /// What the plain interpreter gives where no formula says that it fails, or `None` past a limit.
    fn interpret<T>(&mut self, work: impl FnOnce(&mut GameRules) -> Eval<T>) -> Checked<Option<T>> {
        let start = Instant::now();
        let (result, steps) = counted(|| work(self.rules));
        self.is_dear |= steps > DEAR || start.elapsed() > STUCK;
        match result.map_err(NoValue::fault) {
            Err(fault) if fault.is_limit() => {
                self.is_dear = true;
                Ok(None)
            }
            Err(fault) => {
                Err(Flaw::Wrong(format!("the formulas miss an error: {}", fault.message)))
            }
            Ok(value) => Ok(Some(value)),
        }
    }

    fn agree(&self, is_so: bool, what: &str, cells: &[u32]) -> Checked {
        let position = || spell(&self.game.position(cells));
        let differ =
            || format!("the formulas and the plain interpreter differ on {what} {}", position());
        if is_so { Ok(()) } else { Err(Flaw::Wrong(differ())) }
    }

    fn some_of<'i, T>(&mut self, items: &'i [T]) -> Vec<&'i T> {
        self.random.choose_multiple(items, if items.len() <= SHORT { SHORT } else { SAMPLES })
    }

    fn cells_of(&self, position: &Value) -> Checked<Vec<u32>> {
        let foreign = || Flaw::Wrong(format!("the formulas miss the position {}", spell(position)));
        self.game.cells_of(position).ok_or_else(foreign)
    }

    /// The positions of a size. The formulas may list more, which only proves more.
    fn listing(&mut self, size: u32) -> Checked<Vec<Vec<u32>>> {
        let game = self.game;
        let own = (&[game.size][..], &[size][..]);
        if self.holds(&game.listing_fails, &[own])? {
            return Ok(Vec::new());
        }
        // Items cost as options do, even where no loop makes them.
        let list =
            |rules: &mut GameRules| rules.listed(size).inspect(|all| work::count(40 * all.len()));
        let Some(listed) = self.interpret(list)? else {
            return Ok(Vec::new());
        };
        let positions: Vec<_> =
            listed.iter().filter_map(|position| game.cells_of(position)).collect();
        for cells in self.some_of(&positions) {
            let is_listed = self.holds(&game.listed, &[own, (&game.cells, cells)])?;
            self.agree(is_listed, "whether `positions` lists", cells)?;
        }
        Ok(positions)
    }

    /// `None` if the position has no size, or one past the limit.
    fn size(&mut self, cells: &[u32]) -> Checked<Option<u32>> {
        let (game, own) = (self.game, (&self.game.cells[..], cells));
        let fits = Formula::at_most([(1, game.size)], u32::MAX.into()).and(game.sized.clone());
        if self.holds(&game.size_fails, &[own])? {
            return Ok(None);
        }
        let size = self.rules.size(&game.position(cells)).ok();
        let is_right = match size {
            Some(size) => self.holds(&game.sized, &[own, (&[game.size], &[size])])?,
            None => !self.holds(&Formula::exists([game.size], fits), &[own])?,
        };
        self.agree(is_right, "the size of", cells).map(|()| size)
    }

    fn options(&mut self, cells: &[u32]) -> Checked {
        let (game, own) = (self.game, (&self.game.cells[..], cells));
        if self.size(cells)?.is_none()
            || game.readings.is_empty()
            || self.holds(&game.moves_fail, &[own])?
        {
            return Ok(());
        }
        for &player in self.rules.players() {
            let options =
                self.interpret(|rules| rules.unchecked_options(&game.position(cells), player))?;
            let Some(options) = options else { continue };
            let parts =
                |sum: &[Value]| sum.iter().map(|part| self.cells_of(part)).flatten_ok().collect();
            let options: Vec<Vec<u32>> =
                options.iter().map(|sum| parts(sum)).collect::<Checked<_>>()?;
            let moves = game.moves.iter().filter(|one| one.player == player).collect_vec();
            let is = |one: &Move, option: &[u32]| match one.parts.concat() {
                vars if vars.len() == option.len() => are(&vars, option),
                _ => Formula::constant(false),
            };
            let is_given =
                |option: &[u32]| Formula::any(moves.iter().map(|one| one.exists(is(one, option))));
            for option in self.some_of(&options) {
                let mut near = option.clone();
                if let Some(cell) = self.random.choice(&mut near) {
                    *cell = if self.random.bool() {
                        cell.saturating_add(1)
                    } else {
                        cell.saturating_sub(1)
                    };
                }
                for option in [option, &near] {
                    let is_option = self.holds(&is_given(option), &[own])?;
                    self.agree(is_option == options.contains(option), "the options of", cells)?;
                }
            }
            if options.len() <= SHORT {
                let is_new =
                    |one: &Move| !Formula::any(options.iter().map(|option| is(one, option)));
                let has_more = Formula::any(moves.iter().map(|one| one.exists(is_new(one))));
                self.agree(!self.holds(&has_more, &[own])?, "the options of", cells)?;
            }
        }
        Ok(())
    }

    /// The claim, as if the position had various values.
    fn judgement(&mut self, cells: &[u32]) -> Checked {
        let (game, claim, own) = (self.game, self.claim, (&self.game.cells[..], cells));
        let Some(size) = self.size(cells)? else { return Ok(()) };
        for values in self.trial_values(cells) {
            let given = [own, (&game.values[..], &values[..])];
            if self.holds(&game.claim_fails, &given)? {
                continue;
            }
            let world = Supposed {
                words: game.vocabulary.iter().map(|word| word.name).collect(),
                readings: izip!(game.readings.clone(), values.clone()).collect(),
                position: game.position(cells),
                size,
            };
            let judged =
                self.interpret(|_| claim.implied(&mut Evaluator::plain(&claim.program, world)))?;
            if let Some(truth) = judged {
                let is_same = truth == Truth::from(self.holds(&game.claim, &given)?);
                self.agree(is_same, "the claim at", cells)?;
            }
        }
        Ok(())
    }

    /// For a nim-value, those that claims tend to allow, and one by chance.
    fn trial_values(&mut self, cells: &[u32]) -> Vec<Vec<u32>> {
        let xor = cells.iter().fold(0, |all, cell| all ^ cell);
        let choices = self.game.readings.iter().map(|reading| match reading.is_capped {
            true => vec![0, 1],
            false => [0, 1, 2, xor, self.random.u32(..=xor | 7)].into_iter().unique().collect(),
        });
        choices.collect_vec().into_iter().multi_cartesian_product().collect()
    }

    /// Only MONA can tell that there is no exception, but one at a small position shows without it.
    fn step(&mut self, exceptions: &[(&str, Formula)], size: u32, cells: &[u32]) -> Checked {
        let game = self.game;
        for values in game.values.iter().map(|_| 0..2).multi_cartesian_product() {
            for (part, formula) in exceptions {
                let given = [
                    (&[game.size][..], &[size][..]),
                    (&game.cells, cells),
                    (&game.values, &values),
                ];
                if let Ok(true) = self.holds(formula, &given) {
                    let position = spell(&game.position(cells));
                    return Err(Flaw::Wrong(format!("it is false that {part}, at {position}")));
                }
            }
        }
        Ok(())
    }
}

/// A position that is supposed to have certain values.
struct Supposed {
    words: Vec<&'static str>,
    readings: Vec<(Reading, u32)>,
    position: Value,
    size: u32,
}

impl World for Supposed {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        let name = self.words[word];
        let is_misere = matches!(name, "misere_value" | "misere_outcome");
        let of = |player| {
            self.readings.iter().find(|(it, _)| (it.is_misere, it.player) == (is_misere, player))
        };
        let values =
            [Player::Left, Player::Right].into_iter().filter_map(of).map(|it| it.1).collect_vec();
        let is_own = matches!(arguments, [only] if only.equals(&self.position));
        Ok(match (name, &values[..]) {
            ("position", _) => self.position.clone(),
            ("size", _) => Value::integer(self.size),
            ("nim_value" | "misere_value", &[value]) if is_own => Value::integer(value),
            ("outcome" | "misere_outcome", [_, ..]) if is_own => Value::text(match values[..] {
                [0] | [0, 0] => "P",
                [_, 0] => "L",
                [0, _] => "R",
                _ => "N",
            }),
            _ => return Err(format!("the claim reads `{name}`").into()),
        })
    }

    fn subject(&mut self) -> Value {
        self.position.clone()
    }
}
