//! Values and outcomes of the positions of a game in a file, and of their sums.
//!
//! Normal play adds values. Misère play never does: a sum is searched, unless all its parts have
//! been computed tame or the genus of its one part tells.

mod sums;

use gainsay_domain::Method;
use gainsay_domain::impartial::words::Summands;
use gainsay_language::{Eval, Fault, NoValue};
use gainsay_math::limits;
use gainsay_math::misere::{Class, ClassId, Classes, Reach, TameSum, mex};
use gainsay_math::partizan::Game;
use gainsay_math::text::excerpt;
use itertools::Itertools;
use smallvec::SmallVec;

use self::sums::{Sums, TableBoard};
use super::memory::{self, Room};
use super::rules::{GameRules, Player};
use super::spelling::spell;
use super::table::{Id, Notes, Obstacle, Parts, PositionTable};

const PLAYERS: [Player; 2] = [Player::Left, Player::Right];

fn spelled(sum: &Summands) -> String {
    let positions = sum.positions.iter().map(|position| spell(position));
    let nimbers = sum.nimbers.iter().map(|nimber| format!("nim({nimber})"));
    excerpt(&positions.chain(nimbers).join(" + "))
}

fn too_large(sum: &Summands) -> NoValue {
    let steps = limits::grouped(limits::SEARCH_STEPS);
    let message =
        format!("the misère search of {} is past the limit of {steps} steps", spelled(sum));
    Fault::limit(message).into()
}

/// Whether Left wins by moving first, and whether Right does.
type Winners = [bool; 2];
type Ids = SmallVec<[Id; 2]>;

/// All that goes by the numbers of positions, and so is dropped together.
#[derive(Default)]
struct Known {
    table: PositionTable,
    nim_values: Notes<u32>,
    values: Notes<Game>,
    /// In normal play and in misère play, of a game that does not split.
    winners: Notes<[Winners; 2]>,
    /// Of an impartial game that does not split.
    classes: Notes<ClassId>,
    /// `None` for a position that is wild.
    tame: Notes<Option<TameSum>>,
    sums: Sums,
}

pub struct Solver {
    pub rules: GameRules,
    method: Method,
    known: Known,
    classes: Classes,
    /// The most bytes that one question has added to the table.
    heaviest: usize,
}

impl Solver {
    pub fn new(rules: GameRules, method: Method) -> Solver {
        Solver { rules, method, known: Known::default(), classes: Classes::default(), heaviest: 0 }
    }

    /// Of an impartial game.
    pub fn nim_value(&mut self, sum: &Summands) -> Eval<u64> {
        let ids = self.explore(sum)?;
        let Known { table, nim_values, .. } = &mut self.known;
        let rule = |id, values: &Notes<u32>| {
            let of_sum = |parts: Parts| parts.iter().fold(0, |sum, part| sum ^ values[part]);
            mex(table.options(id, Player::Left).map(|parts| of_sum(parts).into()))
        };
        let values = ids.iter().map(|&id| u64::from(*nim_values.fill(table, id, rule)));
        Ok(values.chain(sum.nimbers.iter().copied()).fold(0, |sum, value| sum ^ value))
    }

    /// The canonical form in normal play.
    pub fn value(&mut self, sum: &Summands) -> Eval<Game> {
        if self.rules.is_impartial() {
            return Game::nimber(self.nim_value(sum)?);
        }
        let ids = self.explore(sum)?;
        let Known { table, values, .. } = &mut self.known;
        let rule = |id, values: &Notes<Game>| {
            let of_sum = |parts: Parts| {
                let first = values[parts.first()].clone();
                parts.iter().skip(1).try_fold(first, |sum, part| sum.plus(&values[part]))
            };
            let options = |player| table.options(id, player).map(of_sum).collect::<Eval<_>>();
            Game::new(options(Player::Left)?, options(Player::Right)?)
        };
        let nimber = Game::nimber(sum.nimbers.iter().fold(0, |sum, nimber| sum ^ nimber))?;
        ids.iter().try_fold(nimber, |sum, &id| sum.plus(values.try_fill(table, id, rule)?))
    }

    pub fn outcome(&mut self, sum: &Summands) -> Eval<char> {
        if self.rules.is_impartial() {
            Ok(letter([self.nim_value(sum)? != 0; 2]))
        } else if self.stays_whole(sum) && sum.nimbers.is_empty() {
            Ok(letter(self.winners(sum)?[0]))
        } else {
            self.value(sum)?.outcome()
        }
    }

    pub fn misere_outcome(&mut self, sum: &Summands) -> Eval<char> {
        if self.stays_whole(sum) && sum.nimbers.is_empty() {
            return Ok(letter(self.winners(sum)?[1]));
        }
        if self.stays_whole(sum)
            && self.rules.is_impartial()
            && let Some(is_p) = self.class(sum)?.is_p_beside(&sum.nimbers)
        {
            return Ok(letter([!is_p; 2]));
        }
        let ids = self.explore(sum)?;
        let (sums, mut board, _) = self.prepare_search(&ids);
        sums.winners(&mut board, &ids, &sum.nimbers).map(letter).ok_or_else(|| too_large(sum))
    }

    /// Of the positions of a sum, in an impartial game.
    pub fn class(&mut self, sum: &Summands) -> Eval<&Class> {
        let ids = self.explore(sum)?;
        let id = if self.stays_whole(sum) {
            let Known { table, classes: notes, .. } = &mut self.known;
            let classes = &mut self.classes;
            *notes.fill(table, ids[0], |id, notes| {
                let mut reach = Reach::default();
                table.children(id).for_each(|child| reach.add(&classes[notes[child]]));
                classes.above(&reach, &Reach::default())
            })
        } else {
            let (sums, mut board, classes) = self.prepare_search(&ids);
            sums.class(&mut board, &ids, classes).ok_or_else(|| too_large(sum))?
        };
        Ok(&self.classes[id])
    }

    /// Whether it has one position, which play never makes into several.
    fn stays_whole(&self, sum: &Summands) -> bool {
        sum.positions.len() == 1 && !self.rules.definition.splits
    }

    /// Of a sum that stays whole, in normal play and in misère play.
    fn winners(&mut self, sum: &Summands) -> Eval<[Winners; 2]> {
        let ids = self.explore(sum)?;
        let Known { table, winners, .. } = &mut self.known;
        Ok(*winners.fill(table, ids[0], |id, winners| {
            let can_win = |play: usize, player: Player| {
                let mut options = table.options(id, player);
                options.any(|option| !winners[option.first()][play][1 - player as usize])
            };
            let is_stuck = |player| table.options(id, player).next().is_none();
            [
                PLAYERS.map(|player| can_win(0, player)),
                PLAYERS.map(|player| is_stuck(player) || can_win(1, player)),
            ]
        }))
    }

    fn prepare_search(&mut self, ids: &[Id]) -> (&mut Sums, TableBoard<'_>, &mut Classes) {
        let is_impartial = self.rules.is_impartial();
        let uses_tameness = is_impartial && self.method != Method::Single;
        let Known { table, tame, sums, .. } = &mut self.known;
        for &id in ids.iter().filter(|_| uses_tameness) {
            tame.fill(table, id, |id, tame| {
                let of_sum = |parts: Parts| {
                    parts.iter().try_fold(TameSum::default(), |sum, id| Some(sum.plus(tame[id]?)))
                };
                let options: Option<Vec<_>> = table.options(id, Player::Left).map(of_sum).collect();
                TameSum::above(&options?)
            });
        }
        let board =
            TableBoard { table, is_impartial, tame: uses_tameness.then_some(&*tame), steps: 0 };
        (sums, board, &mut self.classes)
    }

    /// Puts the positions of a sum into the table. They are refused if, and only if, they would not
    /// fit an empty one, so that no result depends on what was asked before.
    fn explore(&mut self, sum: &Summands) -> Eval<Ids> {
        sum.positions.iter().try_for_each(|position| self.rules.letters.admit(position))?;
        if memory::is_overgrown(self.known.table.bytes(), self.heaviest) {
            self.known = Known::default();
        }
        self.explore_in(Room::after(self.known.table.bytes()), sum)
    }

    fn explore_in(&mut self, mut room: Room, sum: &Summands) -> Eval<Ids> {
        let Solver { known, rules, .. } = self;
        let before = known.table.bytes();
        let explored: Result<Ids, Obstacle> =
            sum.positions.iter().map(|each| known.table.explore(rules, each, &mut room)).collect();
        let after = known.table.bytes();
        if after - before > self.heaviest {
            self.heaviest = after - before;
            rules.definition.heaviest.note(self.heaviest);
        }
        let obstacle = match explored {
            Ok(ids) if after <= limits::TABLE_BYTES => return Ok(ids),
            Ok(_) => Obstacle::Full,
            Err(obstacle) => obstacle,
        };
        self.known = Known::default();
        drop(room);
        match obstacle {
            Obstacle::Crowded => {
                let mut room = Room::after(0);
                room.wait();
                self.explore_in(room, sum)
            }
            Obstacle::Full if after - before <= limits::TABLE_BYTES => self.explore(sum),
            Obstacle::Full => {
                let message = format!(
                    "play from {} reaches positions and moves past the limit of {} MB",
                    spelled(sum),
                    limits::TABLE_BYTES >> 20
                );
                Err(Fault::limit(message).into())
            }
            Obstacle::Other(cause) => Err(cause),
        }
    }
}

fn letter(winners: Winners) -> char {
    match winners {
        [true, true] => 'N',
        [true, false] => 'L',
        [false, true] => 'R',
        [false, false] => 'P',
    }
}
