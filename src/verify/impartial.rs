//! Rows and heaps by game-tree search, from the definitions. It assumes nothing about tameness or the genus.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use itertools::Itertools;

#[derive(Clone)]
pub enum PlainRules {
    /// With the amounts that a move may take, unless it may take any.
    EndNim(Option<Vec<u32>>),
    Subtraction(Option<Vec<u32>>),
    /// The digits of the code, from the one before the point.
    Octal(Vec<u32>),
}

impl PlainRules {
    pub fn normal(&self, position: &[u32]) -> Vec<u32> {
        let parts = position.iter().copied().filter(|&part| part > 0).collect_vec();
        match self {
            PlainRules::EndNim(_) => parts.iter().rev().copied().collect_vec().max(parts),
            _ => parts.into_iter().sorted().rev().collect(),
        }
    }

    pub fn size(&self, position: &[u32]) -> u32 {
        match self {
            PlainRules::EndNim(_) => position.iter().sum(),
            _ => position.iter().copied().max().unwrap_or(0),
        }
    }

    pub fn options(&self, position: &[u32]) -> Vec<Vec<u32>> {
        let mut found = BTreeSet::new();
        for (place, &part) in position.iter().enumerate() {
            let mut leave = |rest: &[u32]| {
                let option = self.normal(&[&position[..place], rest, &position[place + 1..]].concat());
                found.insert((self.size(&option), option.len(), option));
            };
            match self {
                PlainRules::EndNim(_) if place != 0 && place != position.len() - 1 => {}
                PlainRules::EndNim(take) | PlainRules::Subtraction(take) => {
                    (1..=part)
                        .filter(|taken| take.as_ref().is_none_or(|take| take.contains(taken)))
                        .for_each(|taken| leave(&[part - taken]));
                }
                PlainRules::Octal(digits) => {
                    for (taken, digit) in (0..=part).zip(digits) {
                        let left = part - taken;
                        let splits = (1..left).map(|one| vec![one, left - one]);
                        let ways = [if left == 0 { vec![] } else { vec![left] }].into_iter().chain(splits);
                        ways.filter(|heaps| digit >> heaps.len() & 1 == 1).for_each(|heaps| leave(&heaps));
                    }
                }
            }
        }
        found.into_iter().map(|(.., option)| option).collect()
    }
}

/// A position, by its place in `PlainSolver::options`.
pub type Id = usize;

#[derive(Debug)]
pub struct TooLarge;

/// Past this many stored moves and sums, a position is left unchecked rather than fill the memory.
const CAPACITY: usize = 20_000_000;

pub struct PlainSolver {
    pub rules: PlainRules,
    ids: HashMap<Vec<u32>, Id>,
    options: Vec<Rc<[Id]>>,
    nim_values: Vec<u32>,
    tame: Vec<bool>,
    terms: Vec<Vec<u32>>,
    /// An index from which the terms of the position and of all its followers have period 2.
    settles: Vec<usize>,
    sums: HashMap<(Vec<Id>, Vec<u64>), bool>,
    stored: usize,
}

fn mex(values: impl IntoIterator<Item = u32>) -> u32 {
    let values: BTreeSet<u32> = values.into_iter().collect();
    (0..).find(|value| !values.contains(value)).unwrap_or(0)
}

impl PlainSolver {
    pub fn new(rules: PlainRules) -> PlainSolver {
        let (ids, options, nim_values, tame, terms, settles, sums) = Default::default();
        PlainSolver { rules, ids, options, nim_values, tame, terms, settles, sums, stored: 0 }
    }

    /// Frees the memory if it is half used. Earlier ids are then void.
    pub fn make_room(&mut self) {
        if self.stored > CAPACITY / 2 {
            *self = PlainSolver::new(self.rules.clone());
        }
    }

    fn store(&mut self, amount: usize) -> Result<(), TooLarge> {
        self.stored += amount;
        if self.stored > CAPACITY { Err(TooLarge) } else { Ok(()) }
    }

    pub fn solve(&mut self, position: &[u32]) -> Result<Id, TooLarge> {
        let position = self.rules.normal(position);
        if let Some(&id) = self.ids.get(&position) {
            return Ok(id);
        }
        let options: Rc<[Id]> = self.rules.options(&position).iter().map(|option| self.solve(option)).try_collect()?;
        self.store(options.len() + position.len() + 16)?;
        let id = self.options.len();
        self.ids.insert(position, id);
        self.options.push(options.clone());
        self.terms.push(Vec::new());
        self.nim_values.push(mex(options.iter().map(|&option| self.nim_values[option])));
        let values = [self.nim_values[id], self.term(id, 0)];
        let is_tame_itself = values[0] == values[1] || values == [0, 1] || values == [1, 0];
        self.tame.push(is_tame_itself && options.iter().all(|&option| self.tame[option]));
        let mut settles = options.iter().map(|&option| self.settles[option]).max().unwrap_or(0);
        while self.term(id, settles) != self.term(id, settles + 2) {
            settles += 1;
        }
        self.settles.push(settles);
        Ok(id)
    }

    pub fn nim_value(&self, id: Id) -> u32 {
        self.nim_values[id]
    }

    pub fn is_tame(&self, id: Id) -> bool {
        self.tame[id]
    }

    /// The misère value of the position plus `j` Nim heaps of 2.
    fn term(&mut self, id: Id, j: usize) -> u32 {
        while self.terms[id].len() <= j {
            let next = self.terms[id].len();
            let mut reached = self.options[id].clone().iter().map(|&option| self.term(option, next)).collect_vec();
            reached.extend(self.terms[id].last().into_iter().flat_map(|&last| [last, last ^ 1]));
            self.terms[id].push(if reached.is_empty() { 1 } else { mex(reached) });
        }
        self.terms[id][j]
    }

    pub fn genus_term(&mut self, id: Id, j: usize) -> u32 {
        // Early terms are worked out in full, so that they test the claim that the terms repeat.
        let far = self.settles[id] + 16;
        self.term(id, if j > far { far + (j - far) % 2 } else { j })
    }

    pub fn genus(&mut self, id: Id) -> String {
        let mut terms = (0..self.settles[id] + 2).map(|j| self.term(id, j)).collect_vec();
        while terms.len() > 2 && terms.last() == terms.get(terms.len() - 3) {
            terms.pop();
        }
        let spelled = terms.iter().map(|term| if *term > 9 { format!("({term})") } else { term.to_string() });
        format!("{}^{}", self.nim_values[id], spelled.format(""))
    }

    pub fn phi(&mut self, id: Id) -> String {
        let (value, misere) = (self.nim_values[id], self.term(id, 0));
        match value {
            _ if !self.tame[id] => "wild".into(),
            0 | 1 if misere == value => ["b^2", "ab^2"][value as usize].into(),
            0 | 1 => ["1", "a"][value as usize].into(),
            _ => (0..26).filter(|bit| value & 1 << bit != 0).map(|bit| char::from(b'a' + bit)).collect(),
        }
    }

    pub fn pattern(&mut self, id: Id) -> Result<String, TooLarge> {
        let columns: [&[u64]; 10] = [&[], &[1], &[2], &[2, 2], &[3], &[3, 2], &[4], &[5], &[6], &[7]];
        columns.iter().map(|heaps| Ok(if self.is_p(vec![id], heaps.to_vec())? { 'P' } else { 'N' })).collect()
    }

    /// Whether the player to move loses the misère sum of positions and Nim heaps.
    pub fn is_p(&mut self, mut parts: Vec<Id>, mut heaps: Vec<u64>) -> Result<bool, TooLarge> {
        parts.sort_unstable();
        heaps.sort_unstable();
        let sum = (parts, heaps);
        if let Some(&known) = self.sums.get(&sum) {
            return Ok(known);
        }
        let (parts, heaps) = &sum;
        let (mut can_move, mut can_win) = (false, false);
        for (place, &part) in parts.iter().enumerate() {
            for &option in self.options[part].clone().iter() {
                can_move = true;
                can_win =
                    can_win || self.is_p([&parts[..place], &[option], &parts[place + 1..]].concat(), heaps.clone())?;
            }
        }
        for (place, &heap) in heaps.iter().enumerate() {
            self.store(heap.min(CAPACITY as u64) as usize / 16)?;
            for smaller in 0..heap {
                can_move = true;
                can_win =
                    can_win || self.is_p(parts.clone(), [&heaps[..place], &[smaller], &heaps[place + 1..]].concat())?;
            }
        }
        self.store(8)?;
        self.sums.insert(sum, can_move && !can_win);
        Ok(can_move && !can_win)
    }
}
