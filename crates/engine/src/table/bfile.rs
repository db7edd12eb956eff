//! B-files for the OEIS: two integers a line, the first of which go up by one.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use dashu_int::IBig;
use gainsay_domain::totals::{Counts, Tallied};
use gainsay_language::TypeName;
use gainsay_math::limits::{self, grouped};
use gainsay_math::text::excerpt;
use itertools::{Itertools, chain, izip};

use super::counts::Tally;
use super::reader::Row;
use super::stream::Gather;
use super::{Output, Table};

const ONLY_INTEGERS: &str = "a b-file holds only integers";

impl Table {
    /// Refuses what can be seen before any object is.
    pub(super) fn admit_bfile<'a>(
        &self,
        mut columns: impl Iterator<Item = (&'a str, TypeName)>,
    ) -> Result<()> {
        ensure!(
            !self.conjectures[0].is_one_of_many,
            "a b-file cannot hold a sweep over rules; choose the rules with --set"
        );
        columns.try_for_each(|(name, kind)| match kind {
            TypeName::Number | TypeName::Game => Ok(()),
            TypeName::Boolean => bail!(
                "{ONLY_INTEGERS}, but `{name}` is true or false; write `1 if ... else 0`, \
                 or count where it is true with --where and --by size"
            ),
            TypeName::Real => bail!("{ONLY_INTEGERS}, but `{name}` is a real; take its `floor`"),
            TypeName::Text | TypeName::Sequence => {
                bail!("{ONLY_INTEGERS}, but `{name}` is not a number; use --format csv")
            }
        })
    }

    /// The last column for each size. What is written before a refusal is still a b-file.
    pub(super) fn write_terms(&self, out: &mut dyn Output) -> Result<()> {
        let claim = &self.conjectures[0].claim;
        let asked = if claim.tallies.is_empty() { &claim.records } else { &claim.tallies };
        ensure!(asked.len() == 1, "a b-file needs exactly one column");
        self.admit_bfile(asked.iter().map(|(name, node)| (&**name, node.type_name())))?;
        let mut last: Option<Term> = None;
        self.stream::<Terms>(u64::MAX, |_| Terms(Vec::new()), &mut |_, Terms(terms), objects| {
            for term in terms {
                last.as_ref().map_or(Ok(()), |last| term.follows(last))?;
                let value = integer(&term.value).with_context(|| format!("on {}", term.object))?;
                out.write(format!("{} {value}\n", term.size).as_bytes())?;
                last = Some(term);
            }
            out.progress(objects)
        })?;
        Ok(())
    }
}

/// A line for each value from the least to the greatest, and for each of `also`.
pub fn counts(tally: &Tally, also: Option<RangeInclusive<u32>>) -> Result<Vec<u8>> {
    let values: Vec<IBig> = tally.keys().map(|value| integer(&value.to_string())).try_collect()?;
    let ends = also.into_iter().flat_map(|also| [*also.start(), *also.end()]).map(IBig::from);
    let Some((least, greatest)) = chain(values.iter().cloned(), ends).minmax().into_option() else {
        return Ok(Vec::new());
    };
    let span = span(&greatest - &least)?;
    let mut counted = values.iter().zip(tally.values()).peekable();
    let lines = (0..=span).map(|step| {
        let index = &least + IBig::from(step);
        let counts = counted.next_if(|(value, _)| **value == index);
        format!("{index} {}\n", counts.map_or(0, |(_, counts)| counts.checked()))
    });
    Ok(lines.collect::<String>().into_bytes())
}

/// The counts of pairs as a triangle read by rows. A row is a first value, and runs from the least
/// second value of all to its own greatest. The indices start at the least first value.
pub fn triangle(pairs: &[(Vec<Tallied>, Counts)]) -> Result<Vec<u8>> {
    let column = |place: usize| -> Result<Vec<IBig>> {
        pairs.iter().map(|(values, _)| integer(&values[place].to_string())).collect()
    };
    let (rows, columns) = (column(0)?, column(1)?);
    let Some(least) = columns.iter().min() else { return Ok(Vec::new()) };
    let (mut terms, mut row, mut row_start) = (Vec::new(), &rows[0], 0);
    for (own_row, column, (_, counts)) in izip!(&rows, &columns, pairs) {
        if own_row != row {
            // A row without objects is a single 0.
            row_start = span(own_row - row - IBig::ONE + IBig::from(terms.len()))?;
            row = own_row;
        }
        terms.resize(span(column - least + IBig::from(row_start))?, 0);
        terms.push(counts.checked());
    }
    let line = |(step, term): (usize, u128)| format!("{} {term}\n", &rows[0] + IBig::from(step));
    Ok(terms.into_iter().enumerate().map(line).collect::<String>().into_bytes())
}

/// A number of lines, if it is within the limit.
fn span(lines: IBig) -> Result<usize> {
    usize::try_from(lines).ok().filter(|&lines| lines < limits::TALLY_VALUES).with_context(|| {
        format!(
            "a b-file has a line for every index, and these values are past the limit of {} lines; \
             count by a smaller value, such as size, or use --format csv",
            grouped(limits::TALLY_VALUES)
        )
    })
}

fn integer(spelled: &str) -> Result<IBig> {
    spelled.parse().ok().with_context(|| {
        format!(
            "{ONLY_INTEGERS}, not {}; for fractions write one of `numerator(...)` and \
             one of `denominator(...)`, or use --format csv",
            excerpt(spelled)
        )
    })
}

struct Term {
    object: String,
    size: u64,
    value: String,
}

impl Term {
    fn follows(&self, last: &Term) -> Result<()> {
        let (object, size) = (&self.object, self.size);
        ensure!(
            size != last.size,
            "a b-file has one line for each size, but {} and {object} both have size {size}; \
             count the objects with --by size, keep one of each size with --where, or use --format csv",
            last.object
        );
        ensure!(
            size == last.size + 1,
            "a b-file has a line for every size, but none lies between {} and {object}; \
             give size {} a value, as in `x if ... else 0` in place of --where, or use --format csv",
            last.object,
            last.size + 1
        );
        Ok(())
    }
}

struct Terms(Vec<Term>);

impl Gather for Terms {
    fn add(&mut self, row: &Row) {
        let size = row.size.into();
        let value = row.cells.last().expect("a b-file has a column").clone();
        self.0.push(Term { object: excerpt(row.object), size, value });
    }

    /// A term may be long, and may have taken long.
    fn is_full(&self) -> bool {
        !self.0.is_empty()
    }
}
