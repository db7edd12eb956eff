//! The CSVs of one sweep, written a row at a time.

use std::io::{self, Write};

use gainsay_domain::claim::Claim;
use gainsay_domain::spreadsheet::{cell, guarded, guarded_unless_number, write_csv};
use gainsay_domain::totals::List;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};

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

pub fn list_header(claim: &Claim) -> Vec<&str> {
    let records = claim.records.iter().map(|(name, _)| name.as_str());
    ["object", "size", "witness"].into_iter().chain(records).collect()
}

pub fn list_row(claim: &Claim, Found { listing, description }: &Found) -> Vec<String> {
    let mut cells = vec![guarded_unless_number(&listing.object).into(), listing.size().to_string()];
    if let Some(description) = description {
        cells.push(guarded(&description.witness).into());
        let records = description.records.iter();
        cells.extend(records.map(|value| value.as_ref().map_or(String::new(), cell)));
    }
    cells.resize(3 + claim.records.len(), String::new());
    cells
}

fn write_list(out: impl Write, findings: &Findings, list: List, keep: usize) -> io::Result<()> {
    let claim = &findings.conjecture.claim;
    let rows = findings.list(list).iter().take(keep).map(|found| list_row(claim, found));
    write_csv(out, list_header(claim), rows)
}

fn write_statistics(out: impl Write, findings: &Findings) -> io::Result<()> {
    let rows = findings.sizes.iter().map(|(&size, totals)| {
        chain([u128::from(size)], totals.counts.columns()).map(|number| number.to_string())
    });
    write_csv(out, ["size", "objects", "checked", "passed", "failed", "undecided"], rows)
}

fn write_tallies(out: impl Write, findings: &Findings) -> io::Result<()> {
    let by_name =
        findings.conjecture.claim.tallies.iter().enumerate().ordered_by_key(|(_, (name, _))| name);
    let all = by_name.cartesian_product(&findings.sizes);
    let rows = all.flat_map(|((place, (name, _)), (size, totals))| {
        let values = totals.tallies.get(place).into_iter().flat_map(|values| values.iter());
        values.ordered().map(move |(value, count)| {
            [guarded(name).into(), size.to_string(), cell(value), count.to_string()]
        })
    });
    write_csv(out, ["tally", "size", "value", "count"], rows)
}
