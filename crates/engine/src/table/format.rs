//! How the lines of a table are written. In every format, text stays text.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use gainsay_domain::spreadsheet::guarded_unless_number;
use gainsay_language::TypeName;
use itertools::Itertools;
use serde::Serialize;

use super::{Output, latex};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With a header
    #[default]
    Csv,
    /// A tabular, or a longtable if one page is not enough
    Latex,
    /// For the OEIS: size and value, or with --by, value and objects
    Bfile,
    /// A line with the columns' names and types, then an array of strings for each row
    Json,
}

#[derive(Clone, Serialize)]
pub struct Heading {
    name: String,
    #[serde(rename = "type")]
    kind: TypeName,
}

impl Heading {
    pub fn new(name: &str, kind: TypeName) -> Heading {
        Heading { name: name.into(), kind }
    }
}

#[derive(Clone)]
pub struct Layout {
    pub format: Format,
    pub headings: Arc<[Heading]>,
}

impl Layout {
    /// Puts the head and the foot around the lines that `body` writes.
    pub fn frame(
        &self,
        out: &mut dyn Output,
        body: impl FnOnce(&mut dyn Output) -> Result<()>,
    ) -> Result<()> {
        if self.format != Format::Latex {
            out.write(&self.head())?;
            return body(out);
        }
        let mut pages = latex::Pages::new(self.head(), out);
        body(&mut pages).and(pages.finish())
    }

    fn head(&self) -> Vec<u8> {
        let names = self.headings.iter().map(|heading| (heading.name.as_str(), false));
        let mut bytes = Vec::new();
        match self.format {
            Format::Csv => self.cells(names, &mut bytes),
            Format::Latex => {
                let side = |it: &Heading| if it.kind == TypeName::Number { 'r' } else { 'l' };
                let alignment = self.headings.iter().map(side);
                bytes.extend(format!("{{{}}}\n", alignment.format("")).bytes());
                self.cells(names, &mut bytes);
                bytes.extend(b"\\hline\n");
            }
            Format::Bfile => {}
            Format::Json => {
                bytes.extend(serde_json::json!({ "columns": self.headings }).to_string().bytes());
                bytes.push(b'\n');
            }
        }
        bytes
    }

    pub fn line<'a>(&self, cells: impl Iterator<Item = &'a str>, out: &mut Vec<u8>) {
        let kinds = self.headings.iter().map(|heading| heading.kind);
        self.cells(cells.zip(kinds).map(|(cell, kind)| (cell, kind.spells_number(cell))), out);
    }

    /// Each cell comes with whether it is a number.
    fn cells<'a>(&self, cells: impl Iterator<Item = (&'a str, bool)>, out: &mut Vec<u8>) {
        let [start, separator, end] = match self.format {
            Format::Csv => ["", ",", "\n"],
            Format::Latex => ["", " & ", " \\\\\n"],
            Format::Bfile => ["", " ", "\n"],
            Format::Json => ["[", ",", "]\n"],
        };
        for (place, (cell, is_number)) in cells.enumerate() {
            out.extend(if place == 0 { start } else { separator }.as_bytes());
            match (self.format, is_number) {
                (Format::Json, _) => {
                    serde_json::to_writer(&mut *out, cell).expect("memory takes any text")
                }
                (Format::Latex, true) => out.extend(cell.replace('-', "$-$").bytes()),
                (Format::Bfile, _) | (_, true) => out.extend(cell.as_bytes()),
                (Format::Csv, false) => csv_text(&guarded_unless_number(cell), out),
                (Format::Latex, false) => out.extend(latex::text(cell).bytes()),
            }
        }
        out.extend(end.as_bytes());
    }
}

/// Quotes as the results do. A `csv::Writer` cannot share its buffer with the other formats.
fn csv_text(text: &str, out: &mut Vec<u8>) {
    if !text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        return out.extend(text.as_bytes());
    }
    let inside: Cow<str> =
        if text.contains('"') { text.replace('"', "\"\"").into() } else { text.into() };
    out.push(b'"');
    out.extend(inside.as_bytes());
    out.push(b'"');
}
