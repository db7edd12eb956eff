//! Collects the summaries of all middles under one scheme, and reads the claim in their tables.
//!
//! Only the edges to the right are kept, since those to the left are the mirror's.

use fixedbitset::FixedBitSet;
use gainsay_domain::impartial::Take;
use gainsay_domain::proof::Watch;
use gainsay_math::limits::grouped;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::table::{Line, Set, Tiler};
use crate::plain::certificate::{Scheme, Summary, Tiles, WILD};
use crate::plain::reading::{Outline, Path, Reading};

const MOST_SUMMARIES: usize = 50_000;
const MOST_LINES: usize = 8_000;
/// For the edges, which take far more than anything else.
const MOST_BYTES: usize = 500 << 20;

pub enum Stop {
    /// What there is too much of. The watch stops a closure in this way too.
    Limit(String),
    Failure(Failure),
}

/// A cell in which the claim may be false, or have no value.
pub struct Failure {
    /// The folded heights of a row that the edges lead to it.
    pub row: Vec<usize>,
    pub is_wild: bool,
    pub path: Path,
}

struct Node {
    /// The folded heights of the first middle M that had the summary.
    middle: Vec<usize>,
    mirror: usize,
    /// By the height b: the left lines and the right lines that Mb may have, and its summaries.
    lefts: Vec<Vec<u32>>,
    rights: Vec<FixedBitSet>,
    next: Vec<Vec<u32>>,
    has_new_edges: bool,
}

pub struct Closure<'a> {
    reading: &'a Reading<'a>,
    scheme: &'a Scheme,
    watch: &'a Watch,
    /// Under `take` hardly any two lines are equal, so one serves for all that it holds.
    shares_lines: bool,
    most_steps: u64,
    bytes: usize,
    tiler: Tiler,
    lines: Vec<Line>,
    numbers: FxHashMap<Line, u32>,
    nodes: IndexMap<Summary, Node, FxBuildHasher>,
    judged: FxHashSet<(Set, Outline)>,
}

impl<'a> Closure<'a> {
    pub fn new(
        reading: &'a Reading<'a>,
        scheme: &'a Scheme,
        take: &Take,
        watch: &'a Watch,
        most_steps: u64,
    ) -> Closure<'a> {
        Closure {
            reading,
            scheme,
            watch,
            shares_lines: take.listed().is_some(),
            most_steps,
            bytes: 0,
            tiler: Tiler::new(scheme, take),
            lines: Vec::new(),
            numbers: FxHashMap::default(),
            nodes: IndexMap::default(),
            judged: FxHashSet::default(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.tiler.steps
    }

    pub fn close(&mut self) -> Result<Tiles, Stop> {
        let lone = self.tiler.lone_stacks().ok_or_else(too_many_cases)?;
        self.judge(lone[0], Outline::Empty, &Vec::new)?;
        for (height, &classes) in lone.iter().enumerate().skip(1) {
            self.judge(classes, Outline::Lone(height), &|| vec![height])?;
        }
        let lines = [self.number(&lone) as usize; 2];
        self.node(Summary { lines, ..Summary::default() }, Vec::new())?;
        for height in 1..self.scheme.heights() {
            for line in self.nodes[0].lefts[height].clone() {
                self.add_edge(0, height, line as usize)?;
            }
        }
        while self.nodes.values().any(|node| node.has_new_edges) {
            for place in 0..self.nodes.len() {
                if std::mem::take(&mut self.nodes[place].has_new_edges) {
                    self.surround(place)?;
                }
            }
        }
        self.check_limits().map(|()| self.certificate())
    }

    fn check_limits(&self) -> Result<(), Stop> {
        self.watch.report(format!("{} summaries", grouped(self.nodes.len())));
        Err(Stop::Limit(match () {
            _ if self.tiler.has_overflowed => return Err(too_many_cases()),
            _ if self.nodes.len() > MOST_SUMMARIES => {
                format!("summaries, {}", grouped(MOST_SUMMARIES))
            }
            _ if self.lines.len() > MOST_LINES => format!("lines, {}", grouped(MOST_LINES)),
            _ if self.bytes > MOST_BYTES => format!("memory, {} MB", MOST_BYTES >> 20),
            _ if self.steps() > self.most_steps || self.watch.is_over() => {
                format!("work, at {} summaries", grouped(self.nodes.len()))
            }
            _ => return Ok(()),
        }))
    }

    /// For a summary of N, adds the edges from aN to aNb.
    fn surround(&mut self, place: usize) -> Result<(), Stop> {
        self.check_limits()?;
        let (heights, mirror) = (self.scheme.heights(), self.nodes[place].mirror);
        let mut rights = FixedBitSet::new();
        for (b, a) in iproduct!(1..heights, 1..heights) {
            rights.clear();
            for &nb in &self.nodes[place].next[b] {
                let lines = &self.nodes[self.nodes[nb as usize].mirror].lefts[a];
                self.tiler.steps += lines.len() as u64;
                lines.iter().for_each(|&line| rights.grow_and_insert(line as usize));
            }
            for index in 0..self.nodes[mirror].next[a].len() {
                let an = self.nodes[self.nodes[mirror].next[a][index] as usize].mirror;
                self.tiler.steps += 1 + rights.len() as u64 / 256;
                if !rights.is_subset(&self.nodes[an].rights[b]) {
                    for right in rights.difference(&self.nodes[an].rights[b]).collect_vec() {
                        self.add_edge(an, b, right)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add_edge(&mut self, from: usize, height: usize, right: usize) -> Result<(), Stop> {
        let Some((&Summary { ends, stacks, .. }, node)) = self.nodes.get_index_mut(from) else {
            return Ok(());
        };
        self.bytes += (right + 1).saturating_sub(node.rights[height].len()).div_ceil(8);
        node.rights[height].grow_and_insert(right);
        if stacks + 3 > *self.reading.stacks.end() as usize {
            return Ok(());
        }
        let last = height * usize::from(self.scheme.ends);
        let ends = [if ends[0] > 0 { ends[0] } else { last }, last];
        let stacks = (stacks + 1).min(self.scheme.stacks);
        for index in 0..self.nodes[from].lefts[height].len() {
            self.tiler.steps += 4;
            let lines = [self.nodes[from].lefts[height][index] as usize, right];
            let [one, other] = lines.map(|line| self.tiler.members(self.lines[line][0]));
            if one.iter().any(|class| other.contains(class)) {
                let summary = Summary { lines, ends, stacks };
                let to = match self.nodes.get_index_of(&summary) {
                    Some(known) => known,
                    None => {
                        let middle = [&self.nodes[from].middle[..], &[height]].concat();
                        self.node(summary, middle)?
                    }
                };
                self.bytes += 8;
                self.nodes[from].next[height].push(to as u32);
                let mirror = self.nodes[from].mirror;
                self.nodes[from].has_new_edges = true;
                self.nodes[mirror].has_new_edges = true;
            }
        }
        Ok(())
    }

    /// Adds a new summary and its mirror.
    fn node(&mut self, summary: Summary, middle: Vec<usize>) -> Result<usize, Stop> {
        self.check_limits()?;
        let Summary { lines, ends, stacks } = summary;
        let may_go_on = |steps| steps <= self.most_steps && !self.watch.is_over();
        let table = self.tiler.table(lines.map(|line| &self.lines[line]), may_go_on);
        self.check_limits()?;
        let table = table.ok_or_else(too_many_cases)?;
        let heights = self.scheme.heights();
        for (left, right) in iproduct!(1..heights, 1..heights) {
            let classes = self.tiler.cell(&table, left, right);
            let row = || [&[left], &middle[..], &[right]].concat();
            self.judge(classes, Outline::Ends { left, stacks, right }, &row)?;
            let turned = Outline::Ends { left: right, stacks, right: left };
            self.judge(classes, turned, &|| row().into_iter().rev().collect())?;
        }
        let mirrored = Summary { lines: [lines[1], lines[0]], ends: [ends[1], ends[0]], stacks };
        let (place, sides) = (self.nodes.len(), if mirrored == summary { 1 } else { 2 });
        let middles = [middle.clone(), middle.into_iter().rev().collect()];
        for (side, middle) in middles.into_iter().enumerate().take(sides) {
            let numbers =
                |cases: &[Line]| cases.iter().map(|case| self.number(case)).unique().collect();
            let lefts: Vec<Vec<u32>> =
                table[side].iter().map(|column| &column.cases[..]).map(numbers).collect();
            self.bytes += lefts.iter().map(|lines| 128 + 4 * lines.len()).sum::<usize>();
            let node = Node {
                middle,
                mirror: place + sides - 1 - side,
                lefts,
                rights: vec![FixedBitSet::new(); heights],
                next: vec![Vec::new(); heights],
                has_new_edges: false,
            };
            self.nodes.insert([summary, mirrored][side], node);
        }
        Ok(place)
    }

    fn judge(
        &mut self,
        classes: Set,
        outline: Outline,
        row: &dyn Fn() -> Vec<usize>,
    ) -> Result<(), Stop> {
        if self.judged.insert((classes, outline)) {
            for &class in self.tiler.members(classes) {
                if let Some(path) = self.reading.objection(self.scheme, class, outline) {
                    let is_wild = class & WILD != 0;
                    return Err(Stop::Failure(Failure { row: row(), is_wild, path }));
                }
            }
            self.tiler.steps += 1_000;
            self.check_limits()?;
        }
        Ok(())
    }

    /// The number of the line that stands for this one.
    fn number(&mut self, line: &Line) -> u32 {
        if let Some(&known) = self.numbers.get(line) {
            return known;
        }
        let tiler = &mut self.tiler;
        let mut holds = |other: &Line| {
            line.iter().zip(other).all(|(&part, &whole)| tiler.union(part, whole) == whole)
        };
        let holder = self.lines.iter().position(|other| self.shares_lines && holds(other));
        let number = holder.unwrap_or_else(|| {
            // Without widening, the lines that differ in what they doubt are too many.
            let widen = |&classes: &Set| match tiler.members(classes).len() {
                2.. if !self.scheme.split => tiler.union(classes, tiler.firm),
                _ => classes,
            };
            self.lines.push(line.iter().map(widen).collect());
            self.lines.len() - 1
        });
        self.bytes += 64 + 4 * line.len();
        *self.numbers.entry(line.clone()).or_insert(number as u32)
    }

    fn certificate(&self) -> Tiles {
        let mut fans = IndexSet::<Vec<usize>, FxBuildHasher>::default();
        let mut fan = |lines: &FixedBitSet| fans.insert_full(lines.ones().collect()).0;
        let edges = |(&summary, node): (_, &Node)| {
            (summary, node.rights[1..].iter().map(&mut fan).collect())
        };
        let summaries = self.nodes.iter().map(edges).collect();
        let spelled =
            |line: &Line| line.iter().map(|&set| self.tiler.members(set).to_vec()).collect();
        let lines = self.lines.iter().map(spelled).collect();
        Tiles { scheme: self.scheme.clone(), lines, fans: fans.into_iter().collect(), summaries }
    }
}

fn too_many_cases() -> Stop {
    Stop::Limit("the cases in one table".into())
}
