//! The CSVs of one sweep, written a row at a time.

use std::io::{self, Write};

use gainsay_domain::spreadsheet::{cell, guarded, guarded_unless_number, write_csv};
use gainsay_domain::totals::List;
use itertools::Itertools;

use super::{COUNTEREXAMPLES, STATISTICS, TALLY, UNDECIDED};
use crate::durable::Contents;
use crate::findings::{Findings, Found};

/// The four CSVs by name.
pub fn tables(findings: &Findings, keep: usize) -> [(&'static str, Contents<'_>); 4] {
    [
        (COUNTEREXAMPLES, Box::new(move |out| write_list(out, findings, List::Failed, keep))),
        (UNDECIDED, Box::new(move |out| write_list(out, findings, List::Undecided, keep))),
        (STATISTICS, Box::new(|out| write_statistics(out, findings))),
        (TALLY, Box::new(|out| write_tallies(out, findings))),
    ]
}

fn write_list(out: impl Write, findings: &Findings, list: List, keep: usize) -> io::Result<()> {
    let records = &findings.conjecture.claim.records;
    let header = ["object", "size", "witness"]
        .into_iter()
        .chain(records.iter().map(|(name, _)| name.as_str()));
    let row = |Found { listing, description }: &Found| {
        let mut cells =
            vec![guarded_unless_number(&listing.object).into(), listing.size().to_string()];
        if let Some(description) = description {
            cells.push(guarded(&description.witness).into());
            cells.extend(
                description.records.iter().map(|value| value.as_ref().map_or(String::new(), cell)),
            );
        }
        cells.resize(3 + records.len(), String::new());
        cells
    };
    write_csv(out, header, findings.list(list).iter().take(keep).map(row))
}

fn write_statistics(out: impl Write, findings: &Findings) -> io::Result<()> {
    let rows = findings.sizes.iter().map(|(&size, totals)| {
        [size.into()]
            .into_iter()
            .chain(totals.counts.columns())
            .map(|number: u128| number.to_string())
    });
    write_csv(out, ["size", "objects", "checked", "passed", "failed", "undecided"], rows)
}

fn write_tallies(out: impl Write, findings: &Findings) -> io::Result<()> {
    let by_name =
        findings.conjecture.claim.tallies.iter().enumerate().sorted_by_key(|(_, (name, _))| name);
    let rows = by_name.cartesian_product(&findings.sizes).flat_map(
        |((place, (name, _)), (size, totals))| {
            let values = totals
                .tallies
                .get(place)
                .into_iter()
                .flat_map(|values| values.iter())
                .sorted_unstable();
            values.map(move |(value, count)| {
                [guarded(name).into(), size.to_string(), cell(value), count.to_string()]
            })
        },
    );
    write_csv(out, ["tally", "size", "value", "count"], rows)
}
