//! The numbers from which a random object is made.
//!
//! A game asks for them one by one. New ones follow a [`Shape`], and are kept as a [`Tape`]. Any
//! tape makes a valid object, so changing a tape shrinks or varies an object of any game.

use std::ops::RangeInclusive;

use fastrand::Rng;
use gainsay_math::work;
use itertools::Itertools;

/// What is chosen before the object is.
#[derive(Clone, Copy)]
pub struct Shape {
    /// About the largest that a size gets.
    pub scale: u32,
    pub parts: u32,
    pub grain: Grain,
}

/// How numbers are spread over their ranges.
#[derive(Clone, Copy)]
pub enum Grain {
    Even,
    /// Most leave the second number when they are divided by the first.
    Remainder(u32, u32),
    /// Many are equal to an earlier one, or nearly.
    Repeats,
    /// Many are near an end, or near a power of two.
    Extremes,
}

impl Grain {
    pub fn random(random: &mut Rng) -> Grain {
        let modulus = 1 + mostly_small(random, 12);
        match random.u8(..8) {
            0..3 => Grain::Even,
            3 => Grain::Remainder(modulus, 0),
            4 => Grain::Remainder(modulus, random.u32(..modulus)),
            5 => Grain::Repeats,
            _ => Grain::Extremes,
        }
    }
}

/// From 1 to `most`, with each number of bits about as likely as any other.
fn mostly_small(random: &mut Rng, most: u32) -> u32 {
    let most = most.max(1);
    let least = 1 << random.u32(..=most.ilog2());
    random.u32(least..=most.min(least - 1 + least))
}

/// The choices that made an object.
#[derive(Clone)]
pub struct Tape {
    shape: Shape,
    numbers: Vec<u32>,
    graphs: Vec<Triangle>,
}

/// A graph on a tape: for each vertex, a 0 or a 1 for each one before it.
#[derive(Clone, Copy)]
struct Triangle {
    start: usize,
    vertices: usize,
}

impl Triangle {
    /// Takes away an edge, or a vertex along with 1 from a number that may have counted it.
    fn shrink(self, numbers: &mut Vec<u32>, random: &mut Rng) {
        let pairs =
            (1..self.vertices).flat_map(|later| (0..later).map(move |other| [other, later]));
        let pairs = (self.start..).zip(pairs).collect_vec();
        if random.bool() {
            let edges = pairs.iter().filter(|(place, _)| numbers[*place] > 0).collect_vec();
            if let Some(&(place, _)) = random.choice(edges) {
                numbers[place] = 0;
            }
            return;
        }
        let counts = [0, if random.bool() { self.start.saturating_sub(1) } else { 0 }];
        counts
            .into_iter()
            .dedup()
            .for_each(|place| numbers[place] = numbers[place].saturating_sub(1));
        let vertex = random.u32(..self.vertices as u32) as usize;
        for (place, _) in pairs.iter().rev().filter(|(_, ends)| ends.contains(&vertex)) {
            numbers.remove(*place);
        }
    }
}

impl Tape {
    pub fn blank(shape: Shape) -> Tape {
        Tape { shape, numbers: Vec::new(), graphs: Vec::new() }
    }

    pub fn at_scale(&self, scale: u32) -> Tape {
        Tape { shape: Shape { scale, ..self.shape }, ..self.clone() }
    }

    /// One that differs by a few changes.
    pub fn varied(&self, random: &mut Rng) -> Tape {
        let mut numbers = self.numbers.clone();
        let graph = random.choice(&self.graphs).filter(|_| random.bool());
        graph.inspect(|graph| graph.shrink(&mut numbers, random));
        while graph.is_none() && !numbers.is_empty() {
            change(&mut numbers, random);
            if random.u8(..3) > 0 {
                break;
            }
        }
        Tape { numbers, ..Tape::blank(self.shape) }
    }
}

/// The first number often counts or sums the others, so it often changes along with one of them.
fn change(numbers: &mut Vec<u32>, random: &mut Rng) {
    let mut place = || random.u32(..numbers.len() as u32) as usize;
    let (one, other) = (place(), place());
    let head = if random.bool() { 0 } else { other };
    let amount = mostly_small(random, numbers[one]);
    let lower = |number: &mut u32, amount| *number = number.saturating_sub(amount);
    let raise = |number: &mut u32| *number = number.saturating_add(amount);
    match random.u8(..14) {
        0..3 => lower(&mut numbers[one], amount),
        3 | 4 => [one, head].into_iter().for_each(|place| lower(&mut numbers[place], amount)),
        5 => {
            lower(&mut numbers[one], amount);
            raise(&mut numbers[other]);
        }
        6 => raise(&mut numbers[one]),
        7 => [one, head].into_iter().for_each(|place| raise(&mut numbers[place])),
        8..11 => {
            let end = numbers.len().min(one + mostly_small(random, numbers.len() as u32) as usize);
            let sum = numbers[one..end].iter().fold(0u32, |sum, &n| sum.saturating_add(n));
            lower(&mut numbers[head], [1, (end - one) as u32, sum][usize::from(random.u8(..3))]);
            numbers.drain(one..end);
        }
        11 => {
            let (parts, spared) = (random.u32(2..6), usize::from(random.bool()));
            numbers[spared..].iter_mut().for_each(|number| *number -= *number / parts);
        }
        12 => numbers.swap(one, other),
        _ => numbers.truncate(one.max(other)),
    }
}

/// Plays a tape, as far as it goes, and then makes new choices.
pub struct Choices {
    tape: Tape,
    made: usize,
    has_counted: bool,
    random: Rng,
}

impl Choices {
    pub fn new(mut tape: Tape, random: Rng) -> Choices {
        tape.graphs.clear();
        Choices { tape, made: 0, has_counted: false, random }
    }

    pub fn into_tape(mut self) -> Tape {
        self.tape.numbers.truncate(self.made);
        self.tape
    }

    /// Any number of a range, which must not be empty.
    pub fn number(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.up_to(*range.end(), range)
    }

    /// A number that grows with the scale, such as a height.
    pub fn size(&mut self, range: RangeInclusive<u32>) -> u32 {
        let (least, scale) = (*range.start(), self.tape.shape.scale);
        let most = least.saturating_add(scale.saturating_mul(2)).min(*range.end());
        self.up_to(least.saturating_add(scale), least..=most)
    }

    /// How many parts there are. Any but an object's first such number is mostly small.
    pub fn count(&mut self, range: RangeInclusive<u32>) -> u32 {
        let parts = self.tape.shape.parts;
        let is_inner = std::mem::replace(&mut self.has_counted, true);
        let least = *range.start();
        self.choose(range, |this| match is_inner {
            true => least.saturating_add(mostly_small(&mut this.random, parts.max(3)) - 1),
            false => parts,
        })
    }

    /// The next part of a total, of which so much is left.
    pub(crate) fn part(&mut self, total: u32, left: u32) -> u32 {
        self.up_to(total.saturating_mul(2).div_ceil(self.tape.shape.parts), 1..=left)
    }

    /// Those of a graph or a tree. Most new graphs are a tree with a few more edges.
    pub(crate) fn edges(&mut self, vertices: u32, is_tree: bool) -> Vec<(usize, usize)> {
        let sparse = f64::from(self.tape.shape.parts) / f64::from(vertices * vertices + 1);
        let density = self.random.f64()
            * [0.0, 2.0 * sparse, 4.0 * sparse, 1.0][usize::from(self.random.u8(..4))];
        let is_joined = is_tree || self.random.u8(..4) > 0;
        // A parent is among the first few vertices or the last few, which makes hubs or long paths.
        let (reach, to_first) = (mostly_small(&mut self.random, vertices), self.random.f64());
        if vertices > 1 {
            self.tape.graphs.push(Triangle { start: self.made, vertices: vertices as usize });
        }
        let mut edges = Vec::new();
        for vertex in 1..vertices {
            let offset = self.random.u32(..reach.min(vertex));
            let parent = if self.random.f64() < to_first { offset } else { vertex - 1 - offset };
            let start = self.made;
            for other in 0..vertex {
                self.choose(0..=1, |this| {
                    u32::from(
                        is_joined && other == parent || !is_tree && this.random.f64() < density,
                    )
                });
            }
            let row = &mut self.tape.numbers[start..self.made];
            if is_tree {
                let parent = row.iter().position(|&bit| bit == 1).unwrap_or(parent as usize);
                row.fill(0);
                row[parent] = 1;
            }
            edges.extend(
                row.iter().positions(|&bit| bit == 1).map(|other| (other, vertex as usize)),
            );
        }
        edges
    }

    /// The first of a few attempts that gives something. The others leave nothing on the tape.
    pub(crate) fn retry<T, E>(
        &mut self,
        mut attempt: impl FnMut(&mut Choices) -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        const ATTEMPTS: usize = 16;
        let start = self.made;
        for _ in 0..ATTEMPTS {
            if let Some(found) = attempt(self)? {
                return Ok(Some(found));
            }
            self.made = start;
            self.tape.numbers.truncate(start);
            self.tape.graphs.retain(|graph| graph.start < start);
        }
        Ok(None)
    }

    /// A new one is at most `usual`.
    fn up_to(&mut self, usual: u32, range: RangeInclusive<u32>) -> u32 {
        let (least, most) = (*range.start(), usual.min(*range.end()).max(*range.start()));
        self.choose(range, |Choices { tape, random, .. }| {
            let even = random.u32(least..=most);
            let nudged = |number: u32, by| number.saturating_add_signed(by).min(most);
            match (tape.shape.grain, random.u8(..8)) {
                (Grain::Remainder(modulus, remainder), 1..) if most - least >= modulus => {
                    (even - even % modulus).saturating_add(remainder)
                }
                (Grain::Repeats, 3..) if !tape.numbers.is_empty() => {
                    let back = mostly_small(random, tape.numbers.len() as u32) as usize;
                    nudged(tape.numbers[tape.numbers.len() - back], random.i32(-3..=3) / 2)
                }
                (Grain::Extremes, 0..3) => least + (mostly_small(random, most - least) - 1),
                (Grain::Extremes, 3) => most - (mostly_small(random, most - least) - 1),
                (Grain::Extremes, 4) => nudged(1 << even.max(1).ilog2(), random.i32(-1..=1)),
                _ => even,
            }
        })
    }

    fn choose(&mut self, range: RangeInclusive<u32>, new: impl FnOnce(&mut Choices) -> u32) -> u32 {
        work::count(10);
        if self.made == self.tape.numbers.len() {
            let number = new(self);
            self.tape.numbers.push(number);
        }
        let number = &mut self.tape.numbers[self.made];
        *number = (*number).min(*range.end()).max(*range.start());
        self.made += 1;
        *number
    }
}
