//! Paints pixels, and encodes them as PNG. The font is built in, so every machine gives the same.

use anyhow::Result;
use gainsay_domain::picture::canvas::Point;
use itertools::{Itertools, iproduct};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// Pixels for each unit of a figure, so that it stays sharp in print.
const DENSITY: f64 = 2.0;
const LETTER_HEIGHT: RasterHeight = RasterHeight::Size32;

/// The row or column that holds a place. One on an edge goes to the later, however it was rounded.
pub fn pixel(at: f64) -> i64 {
    (at * DENSITY + 1e-6) as i64
}

pub struct Raster {
    corner: Point,
    width: i64,
    height: i64,
    pixels: Vec<[u8; 3]>,
}

impl Raster {
    /// A white one, for this part of a figure.
    pub fn new(corner: Point, size: Point) -> Raster {
        let (width, height) = ((size.0 * DENSITY) as i64, (size.1 * DENSITY) as i64);
        Raster { corner, width, height, pixels: vec![[255; 3]; (width * height) as usize] }
    }

    /// The nearest corner of a pixel.
    fn nearest(&self, (x, y): Point) -> (i64, i64) {
        let round = |at: f64| pixel(at + 0.5 / DENSITY);
        (round(x - self.corner.0), round(y - self.corner.1))
    }

    fn blend(&mut self, x: i64, y: i64, colour: [u8; 3], cover: u8) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let (pixel, cover) =
                (&mut self.pixels[(y * self.width + x) as usize], u16::from(cover));
            for (old, new) in pixel.iter_mut().zip(colour) {
                *old = ((u16::from(*old) * (255 - cover) + u16::from(new) * cover) / 255) as u8;
            }
        }
    }

    /// A box that is smaller than a pixel takes the one with its centre.
    pub fn boxes(&mut self, centres: &[Point], (width, height): Point, colour: [u8; 3]) {
        let (across, down) = (width.max(1.0 / DENSITY) / 2.0, height.max(1.0 / DENSITY) / 2.0);
        for &(x, y) in centres {
            let (left, top) = self.nearest((x - across, y - down));
            let (right, bottom) = self.nearest((x + across, y + down));
            for y in top..bottom {
                (left..right).for_each(|x| self.blend(x, y, colour, 255));
            }
        }
    }

    pub fn dots(&mut self, centres: &[Point], radius: f64, colour: [u8; 3]) {
        let reach = (radius * DENSITY).ceil() as i64;
        let cover = |(x, y): (i64, i64)| {
            let distance = (x as f64 + 0.5).hypot(y as f64 + 0.5);
            (x, y, ((radius * DENSITY + 0.5 - distance) * 255.0) as u8)
        };
        let stamp = iproduct!(-reach..reach, -reach..reach).map(cover).collect_vec();
        for &centre in centres {
            let (x, y) = self.nearest(centre);
            stamp.iter().for_each(|&(dx, dy, cover)| self.blend(x + dx, y + dy, colour, cover));
        }
    }

    /// This share of the text lies before the place. Unless it is level, it reads upwards.
    pub fn text(&mut self, place: Point, before: f64, is_level: bool, text: &str, colour: [u8; 3]) {
        let glyph = |letter| get_raster(letter, FontWeight::Regular, LETTER_HEIGHT);
        // A letter that the font lacks is shown by its code point, as in a table for LaTeX.
        let spell = |letter: char| match (letter, glyph(letter)) {
            ('…', _) => "..".into(),
            (_, Some(_)) => letter.to_string(),
            (_, None) => format!("[U+{:04X}]", u32::from(letter)),
        };
        let glyphs = text.chars().map(spell).join("").chars().filter_map(glyph).collect_vec();
        let advance = get_raster_width(FontWeight::Regular, LETTER_HEIGHT);
        let start = (before * (advance * glyphs.len()) as f64) as i64;
        let (x, y) = self.nearest(place);
        for (index, glyph) in glyphs.iter().enumerate() {
            for (at, &cover) in glyph.pixels().iter().enumerate() {
                let along = (index * advance + at % glyph.width()) as i64 - start;
                let down = (at / glyph.width()) as i64 - glyph.height() as i64 / 2;
                let (dx, dy) = if is_level { (along, down) } else { (down, -along) };
                self.blend(x + dx, y + dy, colour, cover);
            }
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(4));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
