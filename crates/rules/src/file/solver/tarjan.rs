//! The walk of a game with loops or chance. By Tarjan's method it finds each `part` after those
//! that it leads to, and gives all its members their codes together.
//!
//! As in `walk`, nothing here recurses, and nothing is stored above an error.

use std::ops::Range;

use gainsay_language::Eval;
use gainsay_math::exact::Number;
use gainsay_math::limits::LONGEST_PLAY;
use gainsay_math::work;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::draws;
use super::folds::Rule;
use super::keys::{AGAIN, Key, MORE};
use super::part::{Link, Member, Part};
use super::table::Entry;
use super::walk::Walk;
use crate::file::budget::Lease;
use crate::file::rules::{Player, endless, looping};

/// With room for vectors to grow, and for what a fold notes of each.
const BYTES_OF_A_MEMBER: usize = 200;
const BYTES_OF_AN_OPTION: usize = 32;
const BYTES_OF_A_WEIGHT: usize = 40;

/// The positions that have been reached but have no code yet. The next part is the last of them.
#[derive(Default)]
struct Open {
    members: Vec<Member>,
    places: FxHashMap<Key, u32>,
    keys: Vec<Key>,
    weights: Vec<Number>,
    links: Vec<Link>,
    /// What the weights take.
    bytes_of_weights: usize,
    lease: Lease,
}

/// A member on the path.
struct Frame {
    place: u32,
    unvisited: Range<usize>,
    /// The first member that it is known to lead to.
    earliest: u32,
    /// As in an `Entry`, but with loops it means nothing, and only memory limits play.
    height: u32,
}

impl Frame {
    fn visit(&mut self, open: &mut Open, link: Link, earliest: u32, height: u32) {
        open.links[self.unvisited.start] = link;
        self.unvisited.start += 1;
        self.earliest = self.earliest.min(earliest);
        self.height = self.height.max(height.saturating_add(1));
    }
}

impl Walk<'_> {
    pub fn solve_by_parts(&mut self, root: Key) -> Eval<u32> {
        let has_loops = self.rules.definition.has_loops;
        self.table.book(self.shared)?;
        let open = &mut Open::default();
        let (mut path, mut frame) = (Vec::new(), self.reach(open, root)?);
        loop {
            if !has_loops && path.len() + frame.height as usize > LONGEST_PLAY + 1 {
                return Err(endless(&self.options.keys.position(root)));
            }
            if frame.unvisited.is_empty() {
                let Frame { place, earliest, height, .. } = frame;
                let Some(parent) = path.pop() else { return self.settle(open, &frame) };
                let link = match earliest < place {
                    true => Link::Inside(place),
                    false => Link::Solved(self.settle(open, &frame)?),
                };
                frame = parent;
                frame.visit(open, link, earliest, height);
                continue;
            }
            let key = open.keys[frame.unvisited.start] & !(MORE | AGAIN);
            if let Some(&place) = open.places.get(&key) {
                if !has_loops {
                    let cycle = open.members[place as usize..].iter().map(|member| member.key);
                    let cycle = cycle.chain([key]).collect_vec();
                    return Err(looping(&cycle, |key| self.options.keys.position(key)));
                }
                frame.visit(open, Link::Inside(place), place, 0);
            } else if let Some(entry) = self.table.get(key) {
                frame.visit(open, Link::Solved(entry.code), u32::MAX, entry.height);
            } else {
                path.push(std::mem::replace(&mut frame, self.reach(open, key)?));
            }
        }
    }

    /// Makes a position a member, and lists its moves.
    fn reach(&mut self, open: &mut Open, key: Key) -> Eval<Frame> {
        let Walk { rules, options, table, is_plain, .. } = self;
        let Open { members, places, keys, weights, links, bytes_of_weights, lease } = open;
        let (start, place) = (keys.len(), members.len() as u32);
        let is_admitted: &dyn Fn(Key) -> bool = &|key| table.get(key).is_some();
        if rules.definition.has_chance {
            options.results(rules, key, is_plain.then_some(is_admitted), keys, weights)?;
        } else if *is_plain {
            options.by_plain(rules, key, &[Player::Left], keys, Some(is_admitted))?;
        } else {
            options.list(rules, key, &[Player::Left], keys)?;
        }
        work::spend(100 + 20 * (keys.len() - start))?;
        links.resize(keys.len(), Link::Inside(place));
        members.push(Member { key, results: start..keys.len() });
        places.insert(key, place);
        *bytes_of_weights += bytes_from(weights, start);
        let bytes = members.len() * BYTES_OF_A_MEMBER + keys.len() * BYTES_OF_AN_OPTION;
        lease.set(bytes + *bytes_of_weights)?;
        Ok(Frame { place, unvisited: start..keys.len(), earliest: place, height: 1 })
    }

    /// Solves and stores the part that begins with this member, and gives that one's code.
    fn settle(&mut self, open: &mut Open, first: &Frame) -> Eval<u32> {
        let Open { members, places, keys, weights, links, bytes_of_weights, .. } = open;
        let place = first.place as usize;
        let start = members[place].results.start;
        for link in &mut links[start..] {
            if let Link::Inside(member) = link {
                *member -= first.place;
            }
        }
        let is_misere = self.rule == Rule::MisereOutcome;
        let part = Part { members: &members[place..], keys, weights, links, is_misere };
        let definition = &self.rules.definition;
        let codes = match (definition.has_chance, definition.has_loops) {
            (false, _) => draws::outcomes(&part),
            (true, false) => vec![self.chances.solve(&part)?],
            (true, true) => self.chances.enclose(&part, &self.options.keys)?,
        };
        for (Member { key, .. }, &code) in members.drain(place..).zip(&codes) {
            places.remove(&key);
            if self.may_store(key, place == 0) {
                self.table.insert(self.shared, key, Entry { code, height: first.height })?;
            }
        }
        *bytes_of_weights -= bytes_from(weights, start);
        keys.truncate(start);
        weights.truncate(start);
        links.truncate(start);
        Ok(codes[0])
    }
}

fn bytes_from(weights: &[Number], start: usize) -> usize {
    weights.iter().skip(start).map(|weight| BYTES_OF_A_WEIGHT + weight.stored_bits() / 8).sum()
}
