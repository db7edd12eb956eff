//! A game with loops or chance. Every follower of a position is listed, and then all of them are
//! worked out from their moves again and again, until nothing changes.

use std::collections::{BTreeMap, VecDeque};

use gainsay_domain::impartial::plain::TooLarge;
use gainsay_domain::plain::Deadline;
use gainsay_language::{Eval, Value};
use gainsay_math::exact::Number;
use gainsay_math::real::Real;

use super::super::rules::{GameRules, MoveResult, Player};
use super::graph::{CAPACITY, Position, bytes};

/// Bounds on chances are multiples of one part in so many.
const WHOLE: i64 = 1 << 60;
const MOST_ROUNDS: usize = 2_000_000;

struct Step {
    weight: Number,
    /// Its chance in parts of `WHOLE`, rounded down.
    share: i64,
    to: u32,
    again: bool,
}

/// Without chance, each move has one step.
type Moves = Vec<Vec<Step>>;

/// Each pair of lists is for normal and for misère play.
#[derive(Default)]
pub struct Followers {
    ids: BTreeMap<Position, u32>,
    moves: Vec<Moves>,
    stored: usize,
    outcomes: [Vec<char>; 2],
    exact: [Vec<Option<Number>>; 2],
    /// Whether play ends, with probability 1.
    ends: Vec<bool>,
    /// The mover's least chances to win and to lose.
    bounds: [Vec<(i64, i64)>; 2],
}

impl Followers {
    pub fn word(
        &mut self,
        rules: &mut GameRules,
        name: &str,
        position: &Value,
        deadline: Deadline,
    ) -> Eval<Value> {
        let id = self.explore(rules, position, deadline);
        let value = id.and_then(|id| self.answer(name, id, rules.definition.has_loops, deadline));
        if value.is_err() || self.stored > CAPACITY / 4 * 3 {
            *self = Followers::default();
        }
        value
    }

    fn explore(&mut self, rules: &mut GameRules, root: &Value, deadline: Deadline) -> Eval<usize> {
        let mut waiting = VecDeque::new();
        let root = self.id(root.clone(), &mut waiting);
        while let Some(position) = waiting.pop_front() {
            if self.stored > CAPACITY || deadline.has_passed() {
                return Err(TooLarge.into());
            }
            let sure = |position| vec![MoveResult { weight: Number::ONE, position, again: false }];
            let listed = match rules.definition.has_chance {
                true => rules.moves_of_chance(&position)?,
                false => rules
                    .options(&position, Player::Left)?
                    .into_iter()
                    .flatten()
                    .map(sure)
                    .collect(),
            };
            let mut moves = Moves::with_capacity(listed.len());
            for results in listed {
                let total =
                    results.iter().try_fold(Number::ZERO, |sum, it| sum.plus(&it.weight))?;
                let mut steps = Vec::with_capacity(results.len());
                for MoveResult { weight, position, again } in results {
                    let share =
                        Number::Small(WHOLE).times(&weight)?.floor_over(&total)?.clamped()?;
                    self.stored += size_of::<Step>() + weight.stored_bits() / 8;
                    steps.push(Step { weight, share, to: self.id(position, &mut waiting), again });
                }
                moves.push(steps);
            }
            self.moves.push(moves);
        }
        Ok(root as usize)
    }

    fn id(&mut self, position: Value, waiting: &mut VecDeque<Value>) -> u32 {
        let next = self.ids.len() as u32;
        *self.ids.entry(Position(position.clone())).or_insert_with(|| {
            self.stored += 200 + bytes(&position);
            waiting.push_back(position);
            next
        })
    }

    fn answer(&mut self, name: &str, id: usize, loops: bool, deadline: Deadline) -> Eval<Value> {
        let is_misere = name.starts_with("misere");
        let (all, play) = (&self.moves[..], usize::from(is_misere));
        if name.ends_with("outcome") {
            settle(all, &mut self.outcomes[play], 'D', deadline, |moves, _, known| {
                let mut options = moves.iter().map(|steps| known[steps[0].to as usize]);
                Ok(match options.clone().all(|option| option == 'N') {
                    true if is_misere && moves.is_empty() => 'N',
                    true => 'P',
                    false if options.any(|option| option == 'P') => 'N',
                    false => 'D',
                })
            })?;
            return Ok(Value::text(self.outcomes[play][id]));
        }
        if loops {
            settle(all, &mut self.ends, false, deadline, |moves, _, ends| {
                Ok(moves.iter().all(|steps| steps.iter().any(|step| ends[step.to as usize])))
            })?;
            if self.ends.contains(&false) {
                return Err("play need not end".into());
            }
            settle(all, &mut self.bounds[play], (0, 0), deadline, |moves, _, known| {
                let wins = moves.iter().map(|steps| least_chance(steps, known, true)).max();
                let loses = moves.iter().map(|steps| least_chance(steps, known, false)).min();
                Ok(wins.zip(loses).unwrap_or(if is_misere { (WHOLE, 0) } else { (0, WHOLE) }))
            })?;
        } else {
            let stored = &mut self.stored;
            settle(all, &mut self.exact[play], None, deadline, |moves, own, known| {
                let chance = |step: &Step| known[step.to as usize].clone();
                if own.is_some() || moves.iter().flatten().any(|step| chance(step).is_none()) {
                    return Ok(own.clone());
                }
                let means = moves.iter().map(|steps| mean(steps, |step| chance(step).unwrap()));
                let best = means.collect::<Eval<Vec<_>>>()?.into_iter().max();
                let best = best.unwrap_or(Number::Small(is_misere.into()));
                *stored += best.stored_bits() / 8;
                if *stored > CAPACITY { Err(TooLarge.into()) } else { Ok(Some(best)) }
            })?;
            self.exact[play][id].as_ref().ok_or("play can loop")?;
        }
        let end = |id: usize, is_upper: bool| match self.bounds[play].get(id) {
            Some(&(_, loses)) if is_upper => Number::fraction(WHOLE - loses, WHOLE as u64),
            Some(&(wins, _)) => Number::fraction(wins, WHOLE as u64),
            None => self.exact[play][id].clone().expect("all the followers are solved"),
        };
        if name != "move_chances" {
            return Ok(Real::between(end(id, false), end(id, true)).into());
        }
        let of_move = |steps: &Vec<Step>| {
            let end = |is_upper| mean(steps, |step| end(step.to as usize, step.again == is_upper));
            Ok(Real::between(end(false)?, end(true)?).into())
        };
        all[id].iter().map(of_move).collect::<Eval<Vec<Value>>>().map(Value::sequence)
    }
}

/// Gives a value to each position that has none yet. `rule` takes its moves, its value so far, and
/// those of all positions.
fn settle<T: Clone + PartialEq>(
    all: &[Moves],
    values: &mut Vec<T>,
    start: T,
    deadline: Deadline,
    mut rule: impl FnMut(&Moves, &T, &[T]) -> Eval<T>,
) -> Eval<()> {
    let new = values.len()..all.len();
    values.resize(all.len(), start);
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for id in new.clone().rev() {
            if id % 64 == 0 && deadline.has_passed() {
                return Err(TooLarge.into());
            }
            let value = rule(&all[id], &values[id], values)?;
            has_changed |= value != values[id];
            values[id] = value;
        }
        if !has_changed {
            return Ok(());
        }
    }
    Err(TooLarge.into())
}

/// `next` gives the chance of whoever moves after a step.
fn mean(steps: &[Step], next: impl Fn(&Step) -> Number) -> Eval<Number> {
    let total = steps.iter().try_fold(Number::ZERO, |sum, step| sum.plus(&step.weight))?;
    steps.iter().try_fold(Number::ZERO, |sum, step| {
        let own = if step.again { next(step) } else { Number::ONE.minus(&next(step))? };
        Ok(sum.plus(&own.times(&step.weight.over(&total)?)?)?)
    })
}

/// Of winning, or else of losing, for whoever makes this move.
fn least_chance(steps: &[Step], known: &[(i64, i64)], of_winning: bool) -> i64 {
    let after = |step: &Step| {
        let (wins, loses) = known[step.to as usize];
        if step.again == of_winning { wins } else { loses }
    };
    let sum: i128 = steps.iter().map(|step| i128::from(step.share) * i128::from(after(step))).sum();
    steps.iter().map(after).min().unwrap_or(0).max((sum / i128::from(WHOLE)) as i64)
}
