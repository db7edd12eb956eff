//! A drawing of boxes, dots and text, which is written as SVG or as PNG.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use gainsay_domain::picture::canvas::{Canvas, Label, Point, text_width};
use itertools::chain;

use super::raster::Raster;

pub type Colour = [u8; 3];

pub const INK: Colour = [0x22; 3];
pub const FAINT: Colour = [0xe8; 3];
const MARGIN: f64 = 14.0;
/// More marks than this go into an SVG as one image, so that it stays small and opens at once.
const MOST_PATHS: usize = 20_000;

/// Boxes or dots of one colour and size.
pub struct Marks {
    pub colour: Colour,
    pub size: Point,
    pub is_round: bool,
    pub centres: Vec<Point>,
}

impl Marks {
    /// A box with this top left corner.
    pub fn one(colour: Colour, (x, y): Point, size: Point) -> Marks {
        Marks { colour, size, is_round: false, centres: vec![(x + size.0 / 2.0, y + size.1 / 2.0)] }
    }

    fn paint(&self, raster: &mut Raster) {
        match self.is_round {
            true => raster.dots(&self.centres, self.size.0 / 2.0, self.colour),
            false => raster.boxes(&self.centres, self.size, self.colour),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let ([red, green, blue], size) = (self.colour, self.size);
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        let boxed = |&(x, y): &Point| ((x - size.0 / 2.0, y - size.1 / 2.0), size);
        match self.is_round {
            // The canvas puts an outline around a dot.
            true => canvas.dots(&self.centres, size.0 / 2.0 - 0.45, &colour, false),
            false => canvas.boxes(self.centres.iter().map(boxed), &colour, "none"),
        }
    }
}

/// It grows to hold its text.
pub struct Figure {
    title: String,
    size: Point,
    /// The top left corner and the size of the room between the axes.
    frame: (Point, Point),
    /// The marks within that room, and those around it.
    pub field: Vec<Marks>,
    pub lines: Vec<Marks>,
    texts: Vec<(Point, &'static str, String)>,
    side_text: (f64, String),
}

impl Figure {
    pub fn new(title: &str, corner: Point, size: Point) -> Figure {
        Figure {
            title: legible(title),
            size: (corner.0 + size.0 + MARGIN, corner.1 + size.1),
            frame: (corner, size),
            field: Vec::new(),
            lines: Vec::new(),
            texts: Vec::new(),
            side_text: Default::default(),
        }
    }

    /// The anchor is `start`, `middle` or `end`.
    pub fn text(&mut self, (x, y): Point, anchor: &'static str, text: &str) {
        let text = legible(text);
        self.include((x + text_width(&text) * (1.0 - share_before(anchor)), y + 4.0));
        self.texts.push(((x, y), anchor, text));
    }

    pub fn side_text(&mut self, y: f64, text: &str) {
        let half = text_width(text) / 2.0;
        self.include((0.0, y.max(half) + half));
        self.side_text = (y.max(half), legible(text));
    }

    fn include(&mut self, (x, y): Point) {
        self.size = (self.size.0.max((x + MARGIN).ceil()), self.size.1.max((y + MARGIN).ceil()));
    }

    pub fn svg(&self) -> Result<String> {
        let mut canvas = Canvas::new(self.title.clone(), self.size.0, self.size.1);
        if self.field.iter().map(|marks| marks.centres.len()).sum::<usize>() > MOST_PATHS {
            let (corner, size) = self.frame;
            let mut raster = Raster::new(corner, size);
            self.field.iter().for_each(|marks| marks.paint(&mut raster));
            canvas.image(corner, size, BASE64_STANDARD.encode(raster.png()?));
        } else {
            self.field.iter().for_each(|marks| marks.draw(&mut canvas));
        }
        self.lines.iter().for_each(|marks| marks.draw(&mut canvas));
        for (place, anchor, text) in &self.texts {
            canvas.text(*place, anchor, Label::plain(text));
        }
        canvas.side_text(self.side_text.0, Label::plain(&self.side_text.1));
        Ok(canvas.to_string())
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut raster = Raster::new((0.0, 0.0), self.size);
        chain(&self.field, &self.lines).for_each(|marks| marks.paint(&mut raster));
        for (place, anchor, text) in &self.texts {
            raster.text(*place, share_before(anchor), true, text, INK);
        }
        raster.text((MARGIN, self.side_text.0), 0.5, false, &self.side_text.1, INK);
        raster.png()
    }
}

/// How much of a text lies before its anchor.
fn share_before(anchor: &str) -> f64 {
    match anchor {
        "start" => 0.0,
        "middle" => 0.5,
        _ => 1.0,
    }
}

/// On one line, and without the characters that XML forbids.
pub fn legible(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
}
