//! Tables of values: a line for each object, or for each value with how many objects have it.

mod bfile;
mod counts;
mod format;
mod latex;
mod page;
mod reader;
mod stream;

use std::sync::Arc;

use anyhow::Result;
use itertools::chain;

pub use self::counts::{COUNTS, in_order};
pub use self::format::Format;
use self::format::{Heading, Layout};
pub use self::reader::{Row, Unreadable};
pub use self::stream::Gather;

use gainsay_language::TypeName;

use crate::conjecture::{Conjecture, pairs};

/// Lines are passed on once they have this many bytes.
const PIECE_BYTES: usize = 1 << 18;

/// The conjectures are the rulesets of one `Question`.
pub struct Table {
    pub conjectures: Arc<[Arc<Conjecture>]>,
    pub format: Format,
    /// Whether an object and its mirror are two.
    pub is_ordered: bool,
    pub threads: usize,
}

/// Where a table goes. An error from either method ends it.
pub trait Output {
    /// Takes whole lines.
    fn write(&mut self, lines: &[u8]) -> Result<()>;

    /// Hears how many objects have been gone through.
    fn progress(&mut self, objects: u128) -> Result<()>;
}

impl Table {
    /// A line for each object that meets the assumptions.
    pub fn write_objects(&self, out: &mut dyn Output) -> Result<()> {
        if self.format == Format::Bfile {
            return self.write_terms(out);
        }
        let claim = &self.conjectures[0].claim;
        let columns =
            reader::columns(claim).map(|(name, node)| Heading::new(name, node.type_name()));
        let fixed =
            [Heading::new("object", TypeName::Text), Heading::new("size", TypeName::Number)];
        let layout = self.layout(chain(fixed, columns));
        let own = layout.clone();
        let lines = move |conjecture: &Conjecture| Lines {
            layout: own.clone(),
            rules: rules_cell(conjecture),
            bytes: Vec::new(),
        };
        layout.frame(out, |out| {
            let mut write = |_, lines: Lines, objects| {
                out.write(&lines.bytes)?;
                out.progress(objects)
            };
            self.stream(u64::MAX, lines, &mut write).map(drop)
        })
    }

    /// Puts `rules` before the columns, if it is needed.
    fn layout(&self, headings: impl Iterator<Item = Heading>) -> Layout {
        let is_sweep = self.conjectures[0].is_one_of_many;
        let rules = is_sweep.then(|| Heading::new("rules", TypeName::Text));
        Layout { format: self.format, headings: chain(rules, headings).collect() }
    }
}

fn rules_cell(conjecture: &Conjecture) -> Option<String> {
    conjecture.is_one_of_many.then(|| pairs(&conjecture.settings.rules))
}

struct Lines {
    layout: Layout,
    rules: Option<String>,
    bytes: Vec<u8>,
}

impl Gather for Lines {
    fn add(&mut self, row: &Row) {
        let cells = row.cells.iter().map(String::as_str);
        let start = chain(self.rules.as_deref(), [row.object, row.spelled_size]);
        self.layout.line(start.chain(cells), &mut self.bytes);
    }

    fn is_full(&self) -> bool {
        self.bytes.len() >= PIECE_BYTES
    }
}
