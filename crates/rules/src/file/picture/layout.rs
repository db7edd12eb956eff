//! Where the vertices of a connected graph go: the clearest of a line, a ring, and some layouts in
//! which distances on the page are like those in the graph. An edge is about 1 long.

use std::f64::consts::TAU;

use fastrand::Rng;
use gainsay_domain::picture::canvas::Point;
use gainsay_math::graph::{Graph, members};
use itertools::{Itertools, chain, iproduct};

const SEEDS: u64 = 12;
/// The room that a vertex needs from another, and from an edge that passes it.
const FROM_VERTEX: f64 = 0.75;
const FROM_EDGE: f64 = 0.38;
/// An edge through a vertex misleads, where a crossing only clutters.
const COST_OF_A_GRAZE: usize = 8;
const MOST_STRETCH: f64 = 4.0;

type Edge = (usize, usize);

/// They touch the top and the left, at 0.
pub fn of(graph: &Graph) -> Vec<Point> {
    let order = graph.order();
    let distances = (0..order).map(|vertex| distances_from(graph, vertex)).collect_vec();
    let edges = graph.edges().collect_vec();
    let last = (order - 1) as f64;
    if let Some(from_end) = distances.iter().find(|row| row.contains(&last)) {
        return from_end.iter().map(|&x| (x, 0.0)).collect();
    }
    let radius = 0.5 / (TAU / 2.0 / order as f64).sin();
    let on_ring = |vertex| (TAU * vertex as f64 / order as f64).sin_cos();
    let ring = (0..order).map(on_ring).map(|(x, y)| (radius * x, -radius * y)).collect_vec();
    let layouts = chain([ring], (0..SEEDS).map(|seed| relaxed(&distances, seed)));
    let layouts = layouts.map(|points| spread(&points, &edges));
    let best = layouts.min_by_key(|points| clutter(points, &edges)).unwrap_or_default();
    let turns = edges.iter().map(|&(one, other)| turned(&best, minus(best[other], best[one])));
    turns.min_by_key(|points| (extent(points).1 * 100.0) as u32).unwrap_or_default()
}

pub fn extent(points: &[Point]) -> Point {
    points.iter().fold((0.0, 0.0), |most: Point, &(x, y)| (most.0.max(x), most.1.max(y)))
}

fn distances_from(graph: &Graph, start: usize) -> Vec<f64> {
    let mut distances = vec![0.0; graph.order()];
    let (mut seen, mut front, mut distance) = (0, 1 << start, 0.0);
    while front != 0 {
        members(front).for_each(|vertex| distances[vertex] = distance);
        seen |= front;
        front = members(front).fold(0, |next, vertex| next | graph.neighbours(vertex)) & !seen;
        distance += 1.0;
    }
    distances
}

/// Moves pair after pair towards its distance, by ever smaller steps. Near pairs count for more.
fn relaxed(distances: &[Vec<f64>], seed: u64) -> Vec<Point> {
    let mut random = Rng::with_seed(seed);
    let mut points = distances.iter().map(|_| (random.f64(), random.f64())).collect_vec();
    let mut pairs = (0..points.len()).array_combinations().collect_vec();
    let mut step = points.len().pow(2) as f64;
    while step > 0.002 {
        random.shuffle(&mut pairs);
        for &[one, other] in &pairs {
            let (wanted, gap) = (distances[one][other], minus(points[other], points[one]));
            let share = (step / (wanted * wanted)).min(1.0) * (1.0 - wanted / length(gap)) / 2.0;
            points[one] = minus(points[one], times(gap, -share));
            points[other] = minus(points[other], times(gap, share));
        }
        step *= 0.85;
    }
    points
}

/// Enlarged until the nearest two have room, and further if that clears a vertex of an edge.
fn spread(points: &[Point], edges: &[Edge]) -> Vec<Point> {
    let least = gaps(points).map(|gap| FROM_VERTEX / gap).fold(1.0, f64::max).min(MOST_STRETCH);
    let stretched = |more| points.iter().map(|&point| times(point, least * more)).collect_vec();
    let larger = [1.0, 1.25, 1.5, 1.8].into_iter().map(stretched);
    larger.min_by_key(|points| grazes(points, edges)).unwrap_or_default()
}

fn gaps(points: &[Point]) -> impl Iterator<Item = f64> {
    points.iter().array_combinations().map(|[one, other]| length(minus(*one, *other)))
}

/// How far along an edge a vertex is, as a share of it, and how far to its side.
fn seen_from(points: &[Point], (start, end): Edge, vertex: usize) -> Point {
    let edge = minus(points[end], points[start]);
    let (along, aside) = in_frame(minus(points[vertex], points[start]), edge);
    (along / length(edge), aside)
}

fn grazes(points: &[Point], edges: &[Edge]) -> usize {
    let is_grazed = |&(&edge, vertex): &(&Edge, usize)| {
        let (along, aside) = seen_from(points, edge, vertex);
        let is_an_end = [edge.0, edge.1].contains(&vertex);
        !is_an_end && (0.0..1.0).contains(&along) && aside.abs() < FROM_EDGE
    };
    iproduct!(edges, 0..points.len()).filter(is_grazed).count()
}

fn clutter(points: &[Point], edges: &[Edge]) -> usize {
    let side = |edge, vertex| seen_from(points, edge, vertex).1;
    let parts = |edge, (one, other)| side(edge, one) * side(edge, other) < -1e-9;
    let pairs = edges.iter().copied().array_combinations();
    let crossings = pairs.filter(|&[a, b]| parts(a, b) && parts(b, a)).count();
    let overlaps = gaps(points).filter(|&gap| gap < 0.9 * FROM_VERTEX).count();
    (grazes(points, edges) + overlaps * points.len()) * COST_OF_A_GRAZE + crossings
}

/// So that this direction is level, and moved to the corner.
fn turned(points: &[Point], direction: Point) -> Vec<Point> {
    let points = points.iter().map(|&point| in_frame(point, direction)).collect_vec();
    let beyond = extent(&points.iter().map(|&point| minus(points[0], point)).collect_vec());
    points.iter().map(|&point| minus(point, minus(points[0], beyond))).collect()
}

/// How far a point is along a direction, and across it.
fn in_frame((x, y): Point, direction: Point) -> Point {
    let (cosine, sine) = times(direction, 1.0 / length(direction));
    (x * cosine + y * sine, y * cosine - x * sine)
}

fn minus(one: Point, other: Point) -> Point {
    (one.0 - other.0, one.1 - other.1)
}

fn times((x, y): Point, factor: f64) -> Point {
    (x * factor, y * factor)
}

/// Never 0, so that it can divide.
fn length((x, y): Point) -> f64 {
    (x * x + y * y).sqrt().max(1e-9)
}
