//! A graph, with its connected parts side by side. A vertex is a ring with its number, or if it has
//! a label, a box with that letter too.

use gainsay_domain::picture::canvas::{Canvas, INK, Label, Point, abridged};
use gainsay_math::graph::{BLANK, Graph, members};

use super::layout;

/// The usual length of an edge.
const UNIT: f64 = 58.0;
const RADIUS: f64 = 11.5;
const BOX: Point = (36.0, 22.0);
/// Around the middles of the vertices of a part.
const MARGIN: f64 = 24.0;
const SHELF_WIDTH: f64 = 520.0;

pub fn draw(graph: &Graph) -> String {
    if graph.order() == 0 {
        return super::nothing("no vertices");
    }
    let mut places = vec![(0.0, 0.0); graph.order()];
    let (mut corner, mut width, mut height): (Point, f64, f64) = Default::default();
    for part in graph.parts(graph.vertices()) {
        let points = layout::of(&graph.induced(part));
        let (right, bottom) = layout::extent(&points);
        let size = (right * UNIT + 2.0 * MARGIN, bottom * UNIT + 2.0 * MARGIN);
        if corner.0 + size.0 > SHELF_WIDTH {
            corner = (0.0, height);
        }
        for (vertex, (x, y)) in members(part).zip(points) {
            places[vertex] = (corner.0 + MARGIN + x * UNIT, corner.1 + MARGIN + y * UNIT);
        }
        corner.0 += size.0;
        (width, height) = (width.max(corner.0), height.max(corner.1 + size.1));
    }

    let title = format!("The graph {}", abridged(&graph.to_string(), 200));
    let mut canvas = Canvas::new(title, width, height);
    for (one, other) in graph.edges() {
        canvas.line([places[one], places[other]], INK, 1.2);
    }
    for (vertex, &(x, y)) in places.iter().enumerate() {
        let mut name = vertex.to_string();
        if graph.label(vertex) == BLANK {
            canvas.dots(&[(x, y)], RADIUS, INK, true);
        } else {
            let letter = char::from(graph.label(vertex)).to_string();
            canvas.boxes([((x - BOX.0 / 2.0, y - BOX.1 / 2.0), BOX)], super::tint(&letter), INK);
            name = format!("{vertex}:{letter}");
        }
        canvas.text((x, y), "middle", Label::Plain(name));
    }
    canvas.to_string()
}
