//! Who wins a sum, by playing it out, and its canonical form, by recursion.

use std::collections::HashMap;

use gainsay_domain::impartial::plain::TooLarge;
use gainsay_domain::plain::Deadline;
use gainsay_language::Eval;
use gainsay_math::partizan::Game;
use itertools::Itertools;

use super::super::rules::Player;
use super::graph::{Graph, Id};

/// About this many bytes of searched sums are stored.
const CAPACITY: usize = 500_000_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PlainSum {
    pub parts: Vec<Id>,
    pub nimbers: Vec<u64>,
}

impl PlainSum {
    fn options<'a>(&'a self, graph: &'a Graph, player: Player) -> impl Iterator<Item = PlainSum> {
        let PlainSum { parts, nimbers } = self;
        let in_parts =
            graph.moves(parts, player).map(|parts| PlainSum { parts, nimbers: nimbers.clone() });
        let in_nimbers = (0..nimbers.len()).flat_map(move |place| {
            (0..nimbers[place]).map(move |smaller| PlainSum {
                parts: parts.clone(),
                nimbers: [&nimbers[..place], &[smaller], &nimbers[place + 1..]].concat(),
            })
        });
        in_parts.chain(in_nimbers)
    }
}

#[derive(Default)]
pub struct Sums {
    /// By the sum, whether play is misère, and whether Left is to move.
    mover_wins: HashMap<(PlainSum, bool, bool), bool>,
    stored: usize,
    values: HashMap<Id, Game>,
}

impl Sums {
    pub fn make_room(&mut self) {
        if self.stored > CAPACITY / 2 {
            *self = Sums::default();
        }
    }

    pub fn outcome(
        &mut self,
        graph: &Graph,
        sum: &PlainSum,
        is_misere: bool,
        deadline: Deadline,
    ) -> Result<char, TooLarge> {
        graph.admit_search(&sum.parts, &sum.nimbers)?;
        let mut wins = |is_left| self.wins(graph, (sum.clone(), is_misere, is_left), deadline);
        Ok(match (wins(true)?, wins(false)?) {
            (true, true) => 'N',
            (true, false) => 'L',
            (false, true) => 'R',
            (false, false) => 'P',
        })
    }

    fn wins(
        &mut self,
        graph: &Graph,
        turn: (PlainSum, bool, bool),
        deadline: Deadline,
    ) -> Result<bool, TooLarge> {
        if let Some(&known) = self.mover_wins.get(&turn) {
            return Ok(known);
        }
        let (ref sum, is_misere, is_left) = turn;
        self.stored += 200 + 8 * (sum.parts.len() + sum.nimbers.len());
        if self.stored > CAPACITY || deadline.has_passed() {
            return Err(TooLarge);
        }
        // This stands if there is no move.
        let mut wins = is_misere;
        for option in sum.options(graph, if is_left { Player::Left } else { Player::Right }) {
            wins = !self.wins(graph, (option, is_misere, !is_left), deadline)?;
            if wins {
                break;
            }
        }
        self.mover_wins.insert(turn, wins);
        Ok(wins)
    }

    pub fn value(&mut self, graph: &Graph, sum: &PlainSum, deadline: Deadline) -> Eval<Game> {
        graph.admit_search(&sum.parts, &[])?;
        let of_parts = self.value_of_parts(graph, &sum.parts, deadline)?;
        sum.nimbers.iter().try_fold(of_parts, |all, &nimber| all.plus(&Game::nimber(nimber)?))
    }

    fn value_of_parts(&mut self, graph: &Graph, parts: &[Id], deadline: Deadline) -> Eval<Game> {
        let mut total = Game::zero();
        for &part in parts {
            if !self.values.contains_key(&part) {
                deadline.check()?;
                let mut side = |player| -> Eval<Vec<Game>> {
                    let options = graph.options(part, player).iter();
                    options.map(|option| self.value_of_parts(graph, option, deadline)).try_collect()
                };
                let value = Game::new(side(Player::Left)?, side(Player::Right)?)?;
                self.values.insert(part, value);
            }
            total = total.plus(&self.values[&part])?;
        }
        Ok(total)
    }
}
