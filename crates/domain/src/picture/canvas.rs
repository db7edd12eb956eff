//! The few shapes that every figure is made of. Text reaches the SVG only through the template,
//! which escapes it.

use askama::Template;
use itertools::Itertools;

pub const INK: &str = "#222";
pub const GREY: &str = "#888";
pub const FAINT: &str = "#e4e4e4";
/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
pub const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/// Pixels from the left and from the top.
pub type Point = (f64, f64);

pub enum Label {
    Plain(String),
    /// Letters between dollar signs are set in italics.
    Maths(String),
    PowerOfTen(String),
}

impl Label {
    pub fn plain(text: impl ToString) -> Label {
        Label::Plain(text.to_string())
    }
}

enum Element {
    Path { outline: String, fill: String, stroke: String, width: f64 },
    Image { corner: Point, size: Point, base64: String },
    Text { x: f64, y: f64, anchor: &'static str, upright: bool, label: Label },
}

#[derive(Template)]
#[template(path = "figure.svg")]
pub struct Canvas {
    title: String,
    width: u32,
    height: u32,
    shapes: Vec<Element>,
}

impl Canvas {
    pub fn new(title: String, width: f64, height: f64) -> Canvas {
        let (width, height) = (width.ceil() as u32, height.ceil() as u32);
        Canvas { title, width, height, shapes: Vec::new() }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, colour: &str, width: f64) {
        let outline = points.into_iter().map(spell).dedup().join("L");
        if outline.contains('L') {
            self.path(format!("M{outline}"), "none", colour, width);
        }
    }

    pub fn dots(&mut self, centres: &[Point], radius: f64, colour: &str, hollow: bool) {
        let circle = format!("a{radius:.1} {radius:.1} 0 1 0 .01 0z");
        let dot = |&(x, y): &Point| format!("M{}{circle}", spell((x, y - radius)));
        let outline = centres.iter().map(dot).dedup().join("");
        self.path(outline, if hollow { "#fff" } else { colour }, colour, 0.9);
    }

    /// Rectangles of one colour, each given by its top left corner and its size.
    pub fn boxes(
        &mut self,
        boxes: impl IntoIterator<Item = (Point, Point)>,
        fill: &str,
        stroke: &str,
    ) {
        let spelled = |(corner, (width, height))| {
            format!("M{}h{width:.2}v{height:.2}h-{width:.2}z", spell(corner))
        };
        self.path(boxes.into_iter().map(spelled).dedup().join(""), fill, stroke, 1.0);
    }

    /// A PNG, for marks that are too many to be paths.
    pub fn image(&mut self, corner: Point, size: Point, base64: String) {
        self.shapes.push(Element::Image { corner, size, base64 });
    }

    /// Text centred vertically on `y`. The anchor is `start`, `middle` or `end`.
    pub fn text(&mut self, (x, y): Point, anchor: &'static str, label: Label) {
        self.shapes.push(Element::Text { x, y: y + 5.0, anchor, upright: true, label });
    }

    /// Text that reads upwards along the left edge.
    pub fn side_text(&mut self, y: f64, label: Label) {
        self.shapes.push(Element::Text { x: 15.0, y, anchor: "middle", upright: false, label });
    }

    fn path(&mut self, outline: String, fill: &str, stroke: &str, width: f64) {
        if !outline.is_empty() {
            let (fill, stroke) = (fill.into(), stroke.into());
            self.shapes.push(Element::Path { outline, fill, stroke, width });
        }
    }
}

fn spell((x, y): Point) -> String {
    format!("{x:.1} {y:.1}")
}

/// Room enough for a label. The viewer chooses the font, so this allows for a wide one:
/// DejaVu Serif, which stands in for Times on many Linux machines.
pub fn text_width(text: &str) -> f64 {
    let width = |c: char| match c {
        ' ' | ',' | '.' | '(' | ')' | '[' | ']' | '/' => 5.4,
        'a'..='z' | '0'..='9' => 9.6,
        _ => 13.0,
    };
    text.chars().map(width).sum()
}

/// At most `most` characters of the text, with both of its ends.
pub fn abridged(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.to_string();
    }
    let end = most / 3;
    text.chars().take(most - end - 1).chain(['…']).chain(text.chars().skip(length - end)).collect()
}
