//! The positions that play has reached, each with a number and its moves, which are evaluated once.
//! Only the misère search of sums and the quotients need moves to be kept.
//!
//! A position is explored with all its followers before anything is asked of it, so that play which
//! loops or never ends is always found. Nothing here recurses, however long the play.

use std::ops::{Index, Range};

use gainsay_language::{NoValue, Value};
use gainsay_math::limits;
use itertools::Itertools;

use super::budget::Lease;
use super::normal::Normals;
use super::packed::{PackedSet, pack_class, reserve_sparingly, unpack};
use super::rules::{GameRules, Player, endless, looping};

pub type Id = u32;

/// Stands for an option that leaves nothing. It has no moves, and is no position.
const NOTHING: Id = 0;
/// Marks each part of an option but its last.
const MORE: u32 = 1 << 31;
/// What a position takes beside its own bytes and its moves, with room for what is noted of it.
const BYTES_OF_A_NODE: usize = 128;

pub enum Obstacle {
    /// The table has grown past its limit.
    Full,
    Other(NoValue),
}

impl From<NoValue> for Obstacle {
    fn from(cause: NoValue) -> Obstacle {
        Obstacle::Other(cause)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unseen,
    OnThePath,
    Explored,
}

#[derive(Clone, Default)]
struct Node {
    /// In `Graph::moves`. They are the same for both players of an impartial game.
    options: [Range<u32>; 2],
    /// The longest chain of positions below it.
    height: u32,
    hash: u32,
    progress: Progress,
    /// Whether its size is known not to be negative.
    is_admitted: bool,
}

impl Node {
    fn all_options(&self) -> Range<usize> {
        self.options[0].start as usize..self.options[1].end as usize
    }
}

/// The sum that one move leaves.
#[derive(Clone, Copy)]
pub struct Parts<'a>(&'a [u32]);

impl<'a> Parts<'a> {
    pub fn iter(self) -> impl ExactSizeIterator<Item = Id> + 'a {
        self.0.iter().map(|part| part & !MORE)
    }
}

pub struct Graph {
    /// Each under its number less 1.
    positions: PackedSet,
    normals: Normals,
    nodes: Vec<Node>,
    moves: Vec<u32>,
    bytes: usize,
    lease: Lease,
    scratch: Vec<u8>,
}

impl Default for Graph {
    fn default() -> Graph {
        let (positions, normals, moves, bytes, lease, scratch) = Default::default();
        let nodes = vec![Node { progress: Progress::Explored, ..Node::default() }];
        Graph { positions, normals, nodes, moves, bytes, lease, scratch }
    }
}

impl Graph {
    /// About how much memory its positions take, in whatever order they came.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn position(&self, id: Id) -> Value {
        unpack(&self.positions[id as usize - 1])
    }

    pub fn has_moves(&self, id: Id) -> bool {
        self.nodes[id as usize].height > 0
    }

    /// An order of positions, short games first. Unlike that of their numbers, it does not depend
    /// on what was explored before.
    pub fn rank(&self, id: Id) -> (u32, u32) {
        let node = &self.nodes[id as usize];
        (node.height, node.hash)
    }

    pub fn options(&self, id: Id, player: Player) -> impl Iterator<Item = Parts<'_>> {
        self.options_after(id, player, 0)
    }

    /// The options that follow those with so many parts in all.
    pub fn options_after(
        &self,
        id: Id,
        player: Player,
        parts: usize,
    ) -> impl Iterator<Item = Parts<'_>> {
        let Range { start, end } = self.nodes[id as usize].options[player as usize];
        let moves = &self.moves[start as usize + parts..end as usize];
        moves.split_inclusive(|part| part & MORE == 0).map(Parts)
    }

    /// The parts of the options of both players.
    pub fn children(&self, id: Id) -> impl ExactSizeIterator<Item = Id> {
        Parts(&self.moves[self.nodes[id as usize].all_options()]).iter()
    }

    /// Adds a position and its followers, as far as there is room. After an obstacle,
    /// nothing more may be explored.
    pub fn explore(&mut self, rules: &mut GameRules, position: &Value) -> Result<Id, Obstacle> {
        let root = self.number(rules, position)?;
        if self.nodes[root as usize].progress == Progress::Explored {
            return Ok(root);
        }
        let mut path = vec![(root, self.open(rules, root)?)];
        while let Some((id, unvisited)) = path.last_mut() {
            let child = unvisited
                .map(|place| self.moves[place] & !MORE)
                .find(|&child| self.nodes[child as usize].progress != Progress::Explored);
            let depth = match child {
                None => {
                    let height = self.close(*id);
                    path.pop();
                    path.len() + height as usize
                }
                Some(child) if self.nodes[child as usize].progress == Progress::OnThePath => {
                    let cycle = path.iter().map(|(id, _)| *id).skip_while(|&id| id != child);
                    let cycle = cycle.chain([child]).collect_vec();
                    return Err(looping(&cycle, |id| self.position(id)).into());
                }
                Some(child) => {
                    path.push((child, self.open(rules, child)?));
                    path.len() - 1
                }
            };
            if depth > limits::LONGEST_PLAY {
                return Err(endless(position).into());
            }
        }
        Ok(root)
    }

    /// That of its normal form.
    fn number(&mut self, rules: &mut GameRules, position: &Value) -> Result<Id, NoValue> {
        let Graph { positions, normals, nodes, bytes, scratch, .. } = self;
        let place = normals.key(rules, position, |normal| {
            scratch.clear();
            pack_class(normal, scratch)?;
            let hash = PackedSet::hash(scratch);
            let admit = || {
                nodes.push(Node { hash: hash as u32, ..Node::default() });
                *bytes += BYTES_OF_A_NODE + scratch.len();
                Ok(())
            };
            Ok(positions.insert(scratch, hash, admit)? as u64)
        })?;
        Ok(place as Id + 1)
    }

    /// Evaluates the moves of a position, and says where they are.
    fn open(&mut self, rules: &mut GameRules, id: Id) -> Result<Range<usize>, Obstacle> {
        let position = &self.position(id);
        let left = self.store(rules, position, Player::Left)?;
        let right = match rules.is_impartial() {
            true => left.clone(),
            false => self.store(rules, position, Player::Right)?,
        };
        let node = &mut self.nodes[id as usize];
        node.options = [left, right];
        node.progress = Progress::OnThePath;
        Ok(node.all_options())
    }

    fn store(
        &mut self,
        rules: &mut GameRules,
        position: &Value,
        player: Player,
    ) -> Result<Range<u32>, Obstacle> {
        let start = self.moves.len() as u32;
        for option in rules.unchecked_options(position, player)? {
            reserve_sparingly(&mut self.moves, option.len().max(1));
            for (place, part) in option.iter().enumerate() {
                let id = self.number(rules, part)?;
                if !std::mem::replace(&mut self.nodes[id as usize].is_admitted, true) {
                    rules.admit_move(position, part)?;
                }
                self.moves.push(if place + 1 < option.len() { id | MORE } else { id });
            }
            if option.is_empty() {
                self.moves.push(NOTHING);
            }
            self.bytes += size_of::<u32>() * option.len().max(1);
            if self.bytes > limits::TABLE_BYTES {
                return Err(Obstacle::Full);
            }
            self.lease.set(self.bytes)?;
        }
        Ok(start..self.moves.len() as u32)
    }

    /// Marks a position whose followers are all explored, and gives its height.
    fn close(&mut self, id: Id) -> u32 {
        let heights = self.children(id).map(|child| self.nodes[child as usize].height + 1);
        let height = heights.max().unwrap_or(0);
        let node = &mut self.nodes[id as usize];
        node.height = height;
        node.progress = Progress::Explored;
        height
    }
}

/// Something about each position of a table, which follows from the same about its options.
#[derive(Default)]
pub struct Notes<T>(Vec<Option<T>>);

impl<T> Notes<T> {
    /// Notes an explored position, and first its followers. `rule` may read the notes on the parts
    /// of the options of the position that it is given.
    pub fn fill<E>(
        &mut self,
        table: &Graph,
        root: Id,
        mut rule: impl FnMut(Id, &Notes<T>) -> Result<T, E>,
    ) -> Result<(), E> {
        self.0.resize_with(table.nodes.len(), || None);
        let mut path = Vec::new();
        path.extend(self.0[root as usize].is_none().then(|| (root, table.children(root))));
        while let Some((id, children)) = path.last_mut() {
            if let Some(child) = children.find(|&child| self.0[child as usize].is_none()) {
                path.push((child, table.children(child)));
            } else {
                self.0[*id as usize] = Some(rule(*id, self)?);
                path.pop();
            }
        }
        Ok(())
    }
}

impl<T> Index<Id> for Notes<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.0[id as usize].as_ref().expect("followers are noted first")
    }
}
