//! CSV in which users' text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;

use crate::input::object::all_digits;
use crate::input::table::FORMULA_STARTS;
use crate::totals::Tallied;

/// Text that a spreadsheet would take for a formula gets a leading `'`.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}").into() } else { text.into() }
}

/// The same for a spelling that may be a number's, as that of a position or a game may.
pub fn guarded_unless_number(spelled: &str) -> Cow<'_, str> {
    match spelled.strip_prefix('-').is_some_and(|rest| rest.splitn(2, '/').all(all_digits)) {
        true => spelled.into(),
        false => guarded(spelled),
    }
}

pub fn cell(value: &Tallied) -> String {
    match value {
        Tallied::Number(number) => number.to_string(),
        Tallied::Spelled(text) => guarded(text).into(),
    }
}

pub fn csv_writer<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().terminator(csv::Terminator::Any(b'\n')).from_writer(out)
}

pub fn write_csv(
    mut out: impl Write,
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>,
) -> io::Result<()> {
    let mut writer = csv_writer(&mut out as &mut dyn Write);
    writer.write_record(header.into_iter().map(|name| guarded(name.as_ref()).into_owned()))?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

pub fn csv_bytes(
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, rows)?;
    Ok(bytes)
}
