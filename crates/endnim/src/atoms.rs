//! Rows as the atoms of a misère quotient.

use gainsay_domain::impartial::Take;
use gainsay_math::misere::quotient::{AtomSource, Layout, QuotientBuilder};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::row::Row;
use super::sweep::order;
use super::sweep::shape::RowBounds;

pub struct RowAtoms {
    take: Take,
    rows: IndexSet<Row, FxBuildHasher>,
}

impl RowAtoms {
    pub fn new(take: Take) -> RowAtoms {
        RowAtoms { take, rows: IndexSet::default() }
    }
}

impl AtomSource for RowAtoms {
    fn add_size(&mut self, boxes: u32, builder: &mut QuotientBuilder) -> anyhow::Result<()> {
        // At least half of the 2^(boxes - 1) rows are in normal form.
        builder.check_room((1 << (boxes - 1)) / 2)?;
        let shape = RowBounds { boxes: (boxes, boxes), stacks: (1, boxes), height: boxes };
        order::rows(&shape, |_, stacks| {
            let row = Row::new(stacks.to_vec());
            // Only the empty row has no number, and it is the empty sum.
            let number = |option: &Row| self.rows.get_index_of(option).map(|number| number as u32);
            builder.add(row.options(&self.take).iter().map(number))?;
            self.rows.insert(row);
            Ok(())
        })
    }

    fn spell(&self, position: usize) -> String {
        self.rows[position].to_string()
    }

    fn spell_size(&self, boxes: u32) -> String {
        if boxes == 1 { "1 box".into() } else { format!("{boxes} boxes") }
    }

    fn layout(&self) -> Layout {
        Layout::ByElement("rows")
    }
}
