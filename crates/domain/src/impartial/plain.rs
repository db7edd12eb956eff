//! Any impartial game by search of its tree, from the definitions. It assumes nothing about
//! tameness or the genus.

mod lists;
mod words;

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

pub use self::lists::{PlainTake, parse_list, read_list, spell_list};
pub use self::words::normal_outcome;

use gainsay_language::{Eval, Value};

use crate::plain::Deadline;

/// A position is a list of numbers.
pub trait PlainRules {
    /// The distinct positions one move away, in normal form and in order.
    fn options(&self, position: &[u32]) -> Vec<Vec<u32>>;

    /// The position that a word was given, in normal form.
    fn position(&self, value: &Value) -> Eval<Vec<u32>>;

    fn value(&self, position: &[u32]) -> Value;
}

/// A position, by its place in `PlainSolver::nodes`.
pub type Id = usize;

/// For the memory, or for the time that is left.
#[derive(Debug)]
pub struct TooLarge;

/// Past this many stored moves and sums, a position is left unchecked rather than fill the memory.
const CAPACITY: usize = 20_000_000;

/// Misère values are worked out only when they are asked for.
pub struct PlainSolver {
    rules: Box<dyn PlainRules>,
    pub deadline: Deadline,
    ids: HashMap<Vec<u32>, Id>,
    nodes: Vec<Node>,
    sums: HashMap<(Vec<Id>, Vec<u64>), bool>,
    stored: usize,
}

#[derive(Default)]
struct Node {
    options: Rc<[Id]>,
    nim_value: u32,
    tame: Option<bool>,
    terms: Vec<u32>,
    settles: Option<usize>,
}

pub fn mex(values: impl IntoIterator<Item = u32>) -> u32 {
    let values = values.into_iter().collect_vec();
    let mut is_reached = vec![false; values.len()];
    for &value in values.iter().filter(|&&value| (value as usize) < values.len()) {
        is_reached[value as usize] = true;
    }
    is_reached.into_iter().take_while(|&is_reached| is_reached).count() as u32
}

impl PlainSolver {
    pub fn new(rules: impl PlainRules + 'static) -> Self {
        let (deadline, ids, nodes, sums) = Default::default();
        PlainSolver { rules: Box::new(rules), deadline, ids, nodes, sums, stored: 0 }
    }

    /// Frees the memory if it is half used. Earlier ids are then void.
    pub fn make_room(&mut self) {
        if self.stored > CAPACITY / 2 {
            (self.deadline, self.ids, self.nodes, self.sums, self.stored) = Default::default();
        }
    }

    fn store(&mut self, amount: usize) -> Result<(), TooLarge> {
        self.stored += amount;
        if self.stored > CAPACITY || self.deadline.has_passed() { Err(TooLarge) } else { Ok(()) }
    }

    pub fn solve(&mut self, position: &[u32]) -> Result<Id, TooLarge> {
        if let Some(&id) = self.ids.get(position) {
            return Ok(id);
        }
        let options: Rc<[Id]> =
            self.rules.options(position).iter().map(|option| self.solve(option)).try_collect()?;
        self.store(options.len() + position.len() + 16)?;
        let nim_value = mex(options.iter().map(|&option| self.nodes[option].nim_value));
        let id = self.nodes.len();
        self.ids.insert(position.to_vec(), id);
        self.nodes.push(Node { options, nim_value, ..Node::default() });
        Ok(id)
    }

    fn options(&self, id: Id) -> Rc<[Id]> {
        self.nodes[id].options.clone()
    }

    pub fn is_tame(&mut self, id: Id) -> bool {
        if let Some(known) = self.nodes[id].tame {
            return known;
        }
        let values = [self.nodes[id].nim_value, self.term(id, 0)];
        let is_tame_itself = values[0] == values[1] || values == [0, 1] || values == [1, 0];
        let is_tame = is_tame_itself && self.options(id).iter().all(|&option| self.is_tame(option));
        *self.nodes[id].tame.insert(is_tame)
    }

    /// An index from which the terms of the position and of all its followers have period 2.
    fn settles(&mut self, id: Id) -> usize {
        if let Some(known) = self.nodes[id].settles {
            return known;
        }
        let mut settles =
            self.options(id).iter().map(|&option| self.settles(option)).max().unwrap_or(0);
        while self.term(id, settles) != self.term(id, settles + 2) {
            settles += 1;
        }
        *self.nodes[id].settles.insert(settles)
    }

    /// The misère value of the position plus `j` copies of the nimber *2.
    pub fn term(&mut self, id: Id, j: usize) -> u32 {
        while self.nodes[id].terms.len() <= j {
            let next = self.nodes[id].terms.len();
            let mut reached =
                self.options(id).iter().map(|&option| self.term(option, next)).collect_vec();
            reached
                .extend(self.nodes[id].terms.last().into_iter().flat_map(|&last| [last, last ^ 1]));
            self.nodes[id].terms.push(if reached.is_empty() { 1 } else { mex(reached) });
        }
        self.nodes[id].terms[j]
    }

    pub fn genus_term(&mut self, id: Id, j: usize) -> u32 {
        // Early terms are worked out in full, so that they test the claim that the terms repeat.
        let far = self.settles(id) + 16;
        self.term(id, if j > far { far + (j - far) % 2 } else { j })
    }

    pub fn genus(&mut self, id: Id) -> String {
        let mut terms = (0..self.settles(id) + 2).map(|j| self.term(id, j)).collect_vec();
        while terms.len() > 2 && terms.last() == terms.get(terms.len() - 3) {
            terms.pop();
        }
        let spelled =
            terms.iter().map(|term| if *term > 9 { format!("({term})") } else { term.to_string() });
        format!("{}^{}", self.nodes[id].nim_value, spelled.format(""))
    }

    pub fn phi(&mut self, id: Id) -> String {
        let value = self.nodes[id].nim_value;
        let misere = self.term(id, 0);
        match value {
            _ if !self.is_tame(id) => "wild".into(),
            0 | 1 if misere == value => ["b^2", "ab^2"][value as usize].into(),
            0 | 1 => ["1", "a"][value as usize].into(),
            _ => (0..26)
                .filter(|bit| value & 1 << bit != 0)
                .map(|bit| char::from(b'a' + bit))
                .collect(),
        }
    }

    pub fn pattern(&mut self, id: Id) -> Result<String, TooLarge> {
        let columns: [&[u64]; 10] =
            [&[], &[1], &[2], &[2, 2], &[3], &[3, 2], &[4], &[5], &[6], &[7]];
        columns
            .iter()
            .map(|nimbers| Ok(if self.is_p(vec![id], nimbers.to_vec())? { 'P' } else { 'N' }))
            .collect()
    }

    /// Whether the player to move loses the misère sum of positions and nimbers.
    pub fn is_p(&mut self, mut parts: Vec<Id>, mut nimbers: Vec<u64>) -> Result<bool, TooLarge> {
        parts.sort_unstable();
        nimbers.sort_unstable();
        let sum = (parts, nimbers);
        if let Some(&known) = self.sums.get(&sum) {
            return Ok(known);
        }
        let (parts, nimbers) = &sum;
        let mut can_move = false;
        let mut can_win = false;
        for (place, &part) in parts.iter().enumerate() {
            for &option in self.options(part).iter() {
                can_move = true;
                can_win = can_win
                    || self.is_p(
                        [&parts[..place], &[option], &parts[place + 1..]].concat(),
                        nimbers.clone(),
                    )?;
            }
        }
        for (place, &nimber) in nimbers.iter().enumerate() {
            self.store(nimber.min(CAPACITY as u64) as usize / 16)?;
            for smaller in 0..nimber {
                can_move = true;
                can_win = can_win
                    || self.is_p(
                        parts.clone(),
                        [&nimbers[..place], &[smaller], &nimbers[place + 1..]].concat(),
                    )?;
            }
        }
        self.store(8)?;
        self.sums.insert(sum, can_move && !can_win);
        Ok(can_move && !can_win)
    }
}
