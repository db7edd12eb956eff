//! The vocabulary of dice sets.

use std::sync::{LazyLock, Mutex};

use gainsay_language::{Entry, Eval, NoValue, Reads, Shortcuts, Sort, Trap, Truth, Value, World};
use gainsay_math::exact::Number;
use gainsay_math::work;
use rustc_hash::FxHashMap;

use super::arguments::{die, occupied_pile, pile, set};
use super::certificate::Proof;
use super::formula;
use super::prover;
use super::prover::convergence;
use super::set::{DiceSet, Die, Play};
use super::settings::{Limits, spell_play};
use super::solver::Chance;
use super::world::{DiceWorld, need};

const DICE: Sort = Sort::Lists("dice");
const D: (&str, Sort) = ("d", Sort::Numbers("die"));
const K: (&str, Sort) = ("k", Sort::Number);
const S: (&str, Sort) = ("s", DICE);
const FACES_ASCEND: Trap =
    Trap::ListsAscending("the faces of a die ascend, so this is never found");

pub static WORDS: [Entry<DiceWorld>; 23] = [
    Entry::<DiceWorld>::new(
        ("dice", &[], DICE),
        Reads::Subject,
        "The set: its dice in order, each a sequence of faces.",
        |world, _| Ok(world.subject()),
    )
    .with_trap(FACES_ASCEND),
    Entry::new(("largest_face", &[], Sort::Number), Reads::Object, "The set's size.", size),
    Entry::new(
        ("horizon", &[], Sort::Number),
        Reads::Settings,
        "The bound of that name.",
        |world, _| Ok(Value::integer(world.limits.horizon)),
    ),
    Entry::new(
        ("piles", &[], Sort::Numbers("numbers")),
        Reads::Settings,
        "1, ..., horizon.",
        |world, _| Ok(Value::sequence((1..=world.limits.horizon).map(Value::integer))),
    ),
    Entry::<DiceWorld>::new(
        ("p", &[K], Sort::Chance),
        Reads::Object,
        "The mover's chance to win, or not to lose, at the start of a turn with k counters, for any integer k.",
        |world, a| world.chance(pile(&a[0])?).map(Value::Number),
    )
    .with_stand_ins(),
    Entry::<DiceWorld>::new(
        ("p", &[D, K], Sort::Chance),
        Reads::Object,
        "The same if d is rolled first. It need not be in the set.",
        |world, a| Ok(Value::Number(mean_after(world, a)?.complement())),
    )
    .with_stand_ins(),
    Entry::<DiceWorld>::new(("q", &[K], Sort::Chance), Reads::Object, "1 - p(k).", |world, a| {
        Ok(Value::Number(world.chance::<Number>(pile(&a[0])?)?.complement()))
    })
    .with_stand_ins(),
    Entry::<DiceWorld>::new(
        ("q", &[D, K], Sort::Chance),
        Reads::Object,
        "1 - p(d, k).",
        |world, a| mean_after(world, a).map(Value::Number),
    )
    .with_stand_ins(),
    Entry::<DiceWorld>::new(
        ("best", &[K], DICE),
        Reads::Object,
        "Every die of the set that attains p(k), ties included; k is at least 1.",
        |world, a| world.best(occupied_pile(&a[0])?),
    )
    .with_trap(FACES_ASCEND),
    Entry::new(
        ("converges", &[], Sort::Truth),
        Reads::Proof,
        "Whether p(k) tends to 1/2: true or false by proof, else unknown.",
        |world, _| converges(world).map(Value::truth),
    ),
    Entry::new(
        ("converges_by_invariant", &[], Sort::Truth),
        Reads::Solver,
        "The same, but what that leaves unknown is also tried with an invariant. Needs z3.",
        |world, _| match converges(world)? {
            Truth::Unknown => ask_solver(world, None),
            decided => Ok(Value::truth(decided)),
        },
    ),
    Entry::new(
        ("never_strictly_best", &[D], Sort::Truth),
        Reads::Solver,
        "Over all piles: false if one up to the horizon shows it, true by proof, else unknown. Needs z3.",
        never_strictly_best,
    ),
    Entry::<DiceWorld>::new(
        ("p_in", &[S, K], Sort::Chance),
        Reads::Settings,
        "p(k) in another set, such as dice + [(1, 3)].",
        |world, a| world.others.chance(&a[0], &a[1]).map(Value::Number),
    )
    .with_stand_ins()
    .taking_guarded(),
    Entry::<DiceWorld>::new(
        ("best_in", &[S, K], DICE),
        Reads::Settings,
        "best(k) in another set.",
        |world, a| world.others.best(&a[0], &a[1]),
    )
    .taking_guarded()
    .with_trap(FACES_ASCEND),
    Entry::new(
        ("converges_in", &[S], Sort::Truth),
        Reads::Proof,
        "converges in another set.",
        |world, a| {
            let (set, horizon) = (set(&a[0])?, world.limits.horizon);
            let game = world.others.game(&set);
            let convergence = convergence::decide(&game.rack, &mut game.orbit, horizon);
            Ok(Value::truth(noted(world, Some(&set), convergence)))
        },
    ),
    Entry::new(("size", &[], Sort::Number), Reads::Object, "The same as `largest_face`.", size),
    Entry::<DiceWorld>::new(
        ("play", &[], Sort::Text),
        Reads::Settings,
        "The rule of that name: \"normal\" or \"misere\".",
        |world, _| Ok(Value::text(if world.variant.play == Play::Misere { "misere" } else { "normal" })),
    )
    .with_trap(Trap::Spelling { respell: spell_play, reader: None }),
    Entry::<DiceWorld>::new(
        ("p_seat", &[("i", Sort::Number), K], Sort::Chance),
        Reads::Object,
        "p(k) for the player i places after the mover, from 0 to players - 1.",
        |world, a| world.seat(&a[0], &a[1]).map(Value::Number),
    )
    .with_stand_ins(),
    Entry::new(("min_rolls", &[], Sort::Number), Reads::Settings, "The rule of that name.", |world, _| {
        Ok(Value::integer(world.variant.min_rolls))
    }),
    Entry::new(("max_rolls", &[], Sort::Number), Reads::Settings, "The rule of that name.", |world, _| {
        Ok(Value::integer(world.variant.max_rolls))
    }),
    Entry::new(("blocks", &[], Sort::Number), Reads::Settings, "The rule of that name.", |world, _| {
        Ok(Value::integer(world.variant.blocks))
    }),
    Entry::new(("players", &[], Sort::Number), Reads::Settings, "The rule of that name.", |world, _| {
        Ok(Value::integer(world.variant.players))
    }),
    Entry::new(
        ("has_formula", &[], Sort::Truth),
        Reads::Search,
        "Whether the best dice are periodic in the end, so that p has a closed form: true by proof, else unknown.",
        |world, _| has_formula(world),
    ),
];

fn size(world: &mut DiceWorld, _: &[Value]) -> Eval<Value> {
    Ok(Value::integer(world.rack.largest_face() as i64))
}

/// q(d, k).
fn mean_after(world: &mut DiceWorld, arguments: &[Value]) -> Eval<Number> {
    let (die, pile) = (die(&arguments[0])?, pile(&arguments[1])?);
    let mut total = Number::ZERO;
    for &face in die.faces().iter().rev() {
        total = total.plus(&world.loss_after_roll(pile.saturating_sub(face.into()))?)?;
    }
    Ok(total.over(&Number::Small(die.faces().len() as i64))?)
}

fn converges(world: &mut DiceWorld) -> Eval<Truth> {
    let DiceWorld { rack, orbit, family, limits, .. } = world;
    let convergence =
        convergence::decide_in(rack, family.as_ref(), orbit, limits.horizon).map_err(need)?;
    Ok(noted(world, None, convergence))
}

/// Notes a proof. Any but `Proof::Diverges` says that the word in hand is true.
fn noted(world: &mut DiceWorld, other: Option<&DiceSet>, proof: Option<Proof>) -> Truth {
    let Some(proof) = proof else { return Truth::Unknown };
    let is_true = !matches!(proof, Proof::Diverges { .. });
    world.note(other, proof);
    is_true.into()
}

fn never_strictly_best(world: &mut DiceWorld, arguments: &[Value]) -> Eval<Value> {
    let die = die(&arguments[0])?;
    let place = world.place_of(&die)?;
    for pile in 1..=world.limits.horizon {
        world.solve(pile as usize)?;
        if world.is_only_best(place, pile as usize)? {
            world.note(None, Proof::StrictlyBest { die: die.to_string(), pile });
            return Ok(Value::truth(false));
        }
    }
    ask_solver(world, Some(die))
}

fn has_formula(world: &mut DiceWorld) -> Eval<Value> {
    let set = world.whole_set()?;
    if world.proofs.skip_solver {
        return Ok(Value::Truth(Truth::Unknown));
    }
    work::spend(1_000 * (set.largest_face() as usize).pow(3))?;
    let proof = formula::prove(&set, world.variant.play, world.limits.horizon);
    Ok(Value::truth(noted(world, None, proof)))
}

/// Tries to prove that a die is never strictly best or, given none, that p converges.
fn ask_solver(world: &mut DiceWorld, idle: Option<Die>) -> Eval<Value> {
    type Problem = (DiceSet, Option<Die>, Play, Limits);
    /// A proof is asked for again when its certificate is written, perhaps on another thread.
    static ANSWERS: LazyLock<Mutex<FxHashMap<Problem, Option<Proof>>>> =
        LazyLock::new(Mutex::default);
    const REMEMBERED: usize = 4_096;
    let answers = || ANSWERS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());

    let set = world.whole_set()?;
    if world.proofs.skip_solver {
        return Ok(Value::Truth(Truth::Unknown));
    }
    work::spend(1_000_000 * (set.largest_face() as usize).pow(2))?;
    let limits = world.limits;
    let problem = (set, idle, world.variant.play, limits);
    let remembered = answers().get(&problem).cloned();
    let proof = match (remembered, &problem) {
        (Some(proof), _) => Ok(proof),
        (None, (set, Some(die), play, _)) => {
            prover::prove_never_strictly_best(set, die, *play, limits)
        }
        (None, (set, None, play, _)) => prover::prove_convergence(set, *play, limits),
    };
    let proof = proof.map_err(|error| NoValue::passing(error.to_string()))?;
    if answers().len() >= REMEMBERED {
        answers().clear();
    }
    answers().insert(problem, proof.clone());
    Ok(Value::truth(noted(world, None, proof)))
}

impl World for DiceWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (WORDS[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        self.dice()
    }

    fn evidence(&mut self) -> Vec<(String, String)> {
        match self.proofs.refutation.take() {
            Some(Proof::Diverges { pile, cycle }) => {
                vec![("pile".into(), pile.to_string()), ("cycle".into(), cycle)]
            }
            Some(Proof::StrictlyBest { pile, .. }) => vec![("pile".into(), pile.to_string())],
            _ => Vec::new(),
        }
    }

    fn shortcuts(&mut self) -> Option<&mut dyn Shortcuts> {
        Some(self)
    }
}
