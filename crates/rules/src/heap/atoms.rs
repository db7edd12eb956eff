//! Single heaps as the atoms of a misère quotient. Position `n` is the heap `n + 1`.

use gainsay_math::misere::quotient::{AtomSource, Layout, QuotientBuilder};

use super::rules::HeapRules;

impl AtomSource for HeapRules {
    fn add_size(&mut self, heap: u32, builder: &mut QuotientBuilder) -> anyhow::Result<()> {
        let options = self.moves(heap).into_iter();
        Ok(builder.add(options.map(|heaps| heaps.into_iter().map(|heap| heap - 1)))?)
    }

    fn spell(&self, position: usize) -> String {
        (position + 1).to_string()
    }

    fn spell_size(&self, heap: u32) -> String {
        format!("heap {heap}")
    }

    fn layout(&self) -> Layout {
        Layout::ByPosition("heaps")
    }
}
