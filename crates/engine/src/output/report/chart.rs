//! One chart of the page.

use super::table::HtmlTable;
use crate::store::record::RunRecord;

/// A picture of counts, and the exact counts behind it.
pub struct Chart {
    pub heading: String,
    pub expression: Option<String>,
    /// Of the sizes that were completed, as a part of one would look like a dip or a change of
    /// shares.
    pub svg: Option<String>,
    pub caption: Vec<String>,
    pub tables: Vec<HtmlTable>,
    /// What the tables leave out.
    pub omitted: Option<String>,
}

/// A size as a table names it.
pub fn size_label(record: &RunRecord, size: u32) -> String {
    format!("{size}{}", if record.completed(size) { "" } else { " (partial)" })
}

/// For the caption, if the picture leaves out some of these sizes, which ascend.
pub fn note_on_partial(record: &RunRecord, mut sizes: impl Iterator<Item = u32>) -> Option<String> {
    let least = sizes.find(|&size| !record.completed(size))?;
    Some(format!("From size {least} on, the counts may be partial, and are not drawn."))
}
