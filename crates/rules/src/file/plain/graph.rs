//! The followers of the positions that have been asked about, and the moves between them.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use gainsay_domain::impartial::plain::{PlainRules, TooLarge, mex};
use gainsay_domain::plain::{Deadline, numbers};
use gainsay_language::{Eval, Value};
use itertools::Itertools;

use super::super::rules::{GameRules, Player};

/// The moves of one play that the stack has room for. It also ends a play that loops.
const DEEPEST: u64 = 16_000;
/// About this many bytes are stored.
pub const CAPACITY: usize = 500_000_000;

/// A position, by its place in the graph.
pub type Id = u32;

#[derive(Default)]
pub struct Graph {
    ids: BTreeMap<Position, Id>,
    nodes: Vec<Node>,
    stored: usize,
}

struct Node {
    /// Left's and Right's, each a sum.
    options: [Vec<Vec<Id>>; 2],
    /// It means something only if the game is impartial.
    nim_value: u32,
    longest_play: u64,
}

pub struct Position(pub Value);

impl Ord for Position {
    fn cmp(&self, other: &Position) -> Ordering {
        self.0.order(&other.0)
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Position) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Position {}

pub fn bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::Text(text) => text.len(),
            Value::Sequence(items) => items.iter().map(bytes).sum(),
            Value::Graph(graph) => size_of_val(&**graph) + 9 * graph.order(),
            _ => 0,
        }
}

impl Graph {
    pub fn is_half_full(&self) -> bool {
        self.stored > CAPACITY / 2
    }

    /// The parts of a sum, in order and without those in which neither player can move.
    /// `depth` moves led to it.
    pub fn explore(
        &mut self,
        rules: &mut GameRules,
        sum: &[Value],
        depth: u64,
        deadline: Deadline,
    ) -> Eval<Vec<Id>> {
        let mut parts = Vec::new();
        for position in sum {
            parts.push(self.add(rules, position, depth, deadline)?);
        }
        parts.retain(|&part| self.longest_play(&[part]) > 0);
        parts.sort_unstable();
        Ok(parts)
    }

    fn add(
        &mut self,
        rules: &mut GameRules,
        position: &Value,
        depth: u64,
        deadline: Deadline,
    ) -> Eval<Id> {
        let key = Position(position.clone());
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        if depth > DEEPEST || self.stored > CAPACITY || deadline.has_passed() {
            return Err(TooLarge.into());
        }
        self.stored += size_of::<Node>() + bytes(position);
        let mut options = [Vec::new(), Vec::new()];
        for player in [Player::Left, Player::Right] {
            if player == Player::Right && rules.is_impartial() {
                options[1] = options[0].clone();
                break;
            }
            let sums = rules.options(position, player)?;
            // They are held while their followers are explored, and then give way to ids.
            let held: usize = sums.iter().flatten().map(bytes).sum();
            self.stored += held + 2 * size_of::<Vec<Id>>() * sums.len();
            for sum in sums {
                options[player as usize].push(self.explore(rules, &sum, depth + 1, deadline)?);
            }
            self.stored -= held;
        }
        let nim_value = mex(options[0].iter().map(|sum| self.nim_value(sum)));
        let plays = options.iter().flatten().map(|sum| self.longest_play(sum).saturating_add(1));
        let longest_play = plays.max().unwrap_or(0);
        let id = self.nodes.len() as Id;
        self.nodes.push(Node { options, nim_value, longest_play });
        self.ids.insert(key, id);
        Ok(id)
    }

    pub fn options(&self, id: Id, player: Player) -> &[Vec<Id>] {
        &self.nodes[id as usize].options[player as usize]
    }

    /// What each of a player's moves leaves of a sum.
    pub fn moves<'a>(&'a self, sum: &'a [Id], player: Player) -> impl Iterator<Item = Vec<Id>> {
        (0..sum.len()).flat_map(move |place| {
            self.options(sum[place], player).iter().map(move |option| {
                let parts = [&sum[..place], option, &sum[place + 1..]].concat();
                parts.into_iter().sorted_unstable().collect()
            })
        })
    }

    /// By the Sprague-Grundy theorem, which spares a game that splits the search of every sum.
    pub fn nim_value(&self, sum: &[Id]) -> u32 {
        sum.iter().fold(0, |all, &part| all ^ self.nodes[part as usize].nim_value)
    }

    fn longest_play(&self, sum: &[Id]) -> u64 {
        sum.iter().map(|&part| self.nodes[part as usize].longest_play).fold(0, u64::saturating_add)
    }

    /// Refuses a sum that a recursive search could not follow to the end.
    pub fn admit_search(&self, sum: &[Id], nimbers: &[u64]) -> Result<(), TooLarge> {
        let moves = nimbers.iter().copied().fold(self.longest_play(sum), u64::saturating_add);
        if moves > DEEPEST { Err(TooLarge) } else { Ok(()) }
    }
}

/// The graph of an impartial game as a game of its own, whose positions are lists of ids.
pub struct Impartial(pub Rc<RefCell<Graph>>);

impl PlainRules for Impartial {
    fn options(&self, sum: &[Id]) -> Vec<Vec<Id>> {
        self.0.borrow().moves(sum, Player::Left).sorted_unstable().dedup().collect()
    }

    fn position(&self, value: &Value) -> Eval<Vec<Id>> {
        numbers(value, 0..=Id::MAX)
    }

    fn value(&self, sum: &[Id]) -> Value {
        Value::integers(sum)
    }
}
