//! The values of a batch of objects, stored a column at a time. `batch` computes with them, and a
//! world may give its words in them.

mod cells;
mod column;
mod items;
mod packed;
mod ratio;
mod tallies;
mod texts;
mod wide;

pub use self::cells::Cells;
pub use self::column::Column;
pub use self::items::{aligned, masked, pick, places};
pub use self::packed::Packed;
pub use self::ratio::Ratio;
pub use self::wide::{Items, MOST_ITEMS, Wide};

/// A word's call, for a world to answer in columns.
pub struct ColumnCall<'a> {
    /// One that is the object itself is `Value::Subject`.
    pub arguments: &'a [Wide],
    pub subject: &'a Wide,
    pub live: Column,
    pub width: usize,
    pub(crate) left_out: Vec<(Column, &'static str)>,
}

impl ColumnCall<'_> {
    /// Leaves some objects to be evaluated one by one. The cause follows the quoted call.
    pub fn give_up(&mut self, objects: &Column, cause: &'static str) {
        let objects = objects.and(&self.live);
        if !objects.is_empty() {
            self.live = self.live.without(&objects);
            self.left_out.push((objects, cause));
        }
    }
}
