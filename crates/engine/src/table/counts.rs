//! A line for each value of a column, or each pair of values of two, with how many objects have it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use gainsay_domain::totals::{Counts, Outcome, Tallied};
use gainsay_language::{Type, TypeName};
use gainsay_math::limits::{self, grouped};
use gainsay_math::order;
use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use super::format::{Format, Heading, Layout};
use super::reader::Row;
use super::stream::Gather;
use super::{Output, Table, bfile, rules_cell};
use crate::conjecture::{Conjecture, JOINT};
use crate::findings::Findings;
use crate::run::{Cancel, Event, Runner};
use crate::sweep::Plan;

/// So many rulesets are swept, and then written, at a time.
const RULESETS_AT_ONCE: usize = 64;

pub const COUNTS: [&str; 4] = ["objects", "passed", "failed", "undecided"];

pub type Tally = BTreeMap<Tallied, Counts>;

/// The counts of one ruleset.
struct Count<'a> {
    conjecture: &'a Conjecture,
    tally: Tally,
    /// All the sizes within the bounds, if each object's value was its size.
    sizes: Option<RangeInclusive<u32>>,
}

type Take<'a> = dyn FnMut(Count, &mut dyn Output) -> Result<()> + 'a;

impl Table {
    /// `names` are those of the columns that the question joined, or of its only one.
    pub fn write_counts(&self, names: &[&str], out: &mut dyn Output) -> Result<()> {
        let first = &self.conjectures[0];
        let count = match self.is_ordered && first.joins_mirrors() {
            true => Table::count_each_way,
            false => Table::count_in_sweeps,
        };
        let kinds = match &first.claim.tallies[0].1.type_ {
            only if names.len() == 1 => vec![only.into()],
            Type::Mixed(parts) => parts.iter().step_by(2).map(TypeName::from).collect(),
            _ => vec![TypeName::Text; names.len()],
        };
        if self.format == Format::Bfile {
            ensure!(names.len() <= 2, "a b-file takes --by at most twice");
            self.admit_bfile(names.iter().copied().zip(kinds.iter().copied()))?;
            return count(self, out, &mut |count, out| match names.len() {
                1 => out.write(&bfile::counts(&count.tally, count.sizes)?),
                _ => out.write(&bfile::triangle(&count.apart(&kinds)?)?),
            });
        }
        let values = names.iter().zip(&kinds).map(|(name, &kind)| Heading::new(name, kind));
        let counts = &COUNTS[..if first.claim.tallies_each_outcome { COUNTS.len() } else { 1 }];
        let counts = counts.iter().map(|name| Heading::new(name, TypeName::Number));
        let layout = self.layout(chain(values, counts));
        layout.frame(out, |out| {
            count(self, out, &mut |count, out| out.write(&count.lines(&layout, &kinds)?))
        })
    }

    fn count_in_sweeps(&self, out: &mut dyn Output, take: &mut Take) -> Result<()> {
        let cancel = Cancel::default();
        let runner = Runner { threads: self.threads, cancel: cancel.clone() };
        // Only a b-file asks whether each value is a size.
        let plan = Plan { pools_sizes: self.format != Format::Bfile, ..Plan::keeping(0) };
        let mut done = 0u128;
        for conjectures in self.conjectures.chunks(RULESETS_AT_ONCE) {
            let mut refusal = None;
            let run = runner.in_memory(conjectures, plan, &mut |event| {
                if let Event::Progress(progress) = event
                    && let Err(error) = out.progress(done.saturating_add(progress.objects))
                {
                    refusal = Some(error);
                    cancel.cancel();
                }
            })?;
            refusal.map_or(Ok(()), Err)?;
            for sweep in &run.sweeps {
                let findings = &sweep.findings;
                done = done.saturating_add(findings.counts().objects());
                take(count_of(findings)?, out)?;
            }
        }
        Ok(())
    }

    /// A sweep would count an object and its mirror as one.
    fn count_each_way(&self, out: &mut dyn Output, take: &mut Take) -> Result<()> {
        let kind = self.conjectures[0].claim.tallies[0].1.type_name();
        let mut current = 0;
        let mut count = Count::empty(&self.conjectures[0]);
        self.stream::<Counter>(
            u64::MAX,
            |_| Counter::default(),
            &mut |ruleset, counter, objects| {
                if ruleset != current {
                    let next = Count::empty(&self.conjectures[ruleset]);
                    take(std::mem::replace(&mut count, next), out)?;
                    current = ruleset;
                }
                count.sizes.take_if(|_| counter.differs_from_size);
                for (value, counts) in counter.values {
                    let sum = count.tally.entry(in_order(&value, kind)).or_default();
                    *sum = [*sum, counts].into_iter().sum();
                }
                ensure!(
                    count.tally.len() <= limits::TALLY_VALUES,
                    "--by is past the limit of {} distinct values",
                    grouped(limits::TALLY_VALUES)
                );
                out.progress(objects)
            },
        )?;
        take(count, out)
    }
}

/// A spelled value in the form that sorts numbers by their size, before all else.
pub fn in_order(value: &str, kind: TypeName) -> Tallied {
    let number = kind.spells_number(value).then(|| value.parse().ok()).flatten();
    number.map_or_else(|| Tallied::Spelled(value.into()), Tallied::Number)
}

fn count_of(findings: &Findings) -> Result<Count<'_>> {
    let conjecture = &findings.conjecture;
    if let Some(error) = &findings.error {
        let rules = rules_cell(conjecture).map(|rules| format!("({rules}) "));
        bail!("{}{error}", rules.unwrap_or_default());
    }
    ensure!(findings.is_finished, "the count did not finish");
    let mut tally = Tally::new();
    let ends = findings.sizes.keys().minmax().into_option();
    let mut sizes = ends.map(|(&least, &largest)| least..=largest);
    for (size, totals) in &findings.sizes {
        for outcome in [Outcome::Failed, Outcome::Undecided, Outcome::Passed] {
            if outcome == Outcome::Passed || conjecture.claim.tallies_each_outcome {
                let values = totals.tallies.get(conjecture.claim.first_tally(outcome));
                for (value, &objects) in values.into_iter().flat_map(|values| values.iter()) {
                    tally.entry(value.clone()).or_default().add(outcome, objects);
                    sizes.take_if(|_| value.to_string() != size.to_string());
                }
            }
        }
    }
    Ok(Count { conjecture, tally, sizes })
}

impl Count<'_> {
    fn empty(conjecture: &Conjecture) -> Count<'_> {
        let mut least = None;
        // An error is how a visit is ended.
        let _ = conjecture.space.in_order(&mut |item| {
            least = Some(item.size());
            bail!("the first object is enough")
        });
        let sizes = least.map(|least| least..=conjecture.space.largest_size());
        Count { conjecture, tally: Tally::new(), sizes }
    }

    /// The counts in order, each with the values of the columns that were joined.
    fn apart(&self, kinds: &[TypeName]) -> Result<Vec<(Vec<Tallied>, Counts)>> {
        let joint = format!(",{JOINT},");
        let line = |(value, &counts): (&Tallied, &Counts)| {
            if kinds.len() == 1 {
                return Ok((vec![value.clone()], counts));
            }
            let tuple = value.to_string();
            let parts = tuple[1..tuple.len() - 1].split(&joint).collect_vec();
            ensure!(parts.len() == kinds.len(), "--by cannot part texts that hold {JOINT:?}");
            let values = parts.iter().zip(kinds).map(|(part, &kind)| in_order(part, kind));
            Ok((values.collect(), counts))
        };
        let mut lines: Vec<(Vec<Tallied>, Counts)> = self.tally.iter().map(line).try_collect()?;
        order::sort_by(&mut lines, |one, other| one.0.cmp(&other.0));
        Ok(lines)
    }

    fn lines(&self, layout: &Layout, kinds: &[TypeName]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for (values, counts) in self.apart(kinds)? {
            let counts = [counts.checked(), counts.passed, counts.failed, counts.undecided];
            let start = chain(rules_cell(self.conjecture), values.iter().map(Tallied::to_string));
            let cells = start.chain(counts.map(|count| count.to_string())).collect_vec();
            layout.line(cells[..layout.headings.len()].iter().map(String::as_str), &mut bytes);
        }
        Ok(bytes)
    }
}

#[derive(Default)]
struct Counter {
    values: FxHashMap<String, Counts>,
    differs_from_size: bool,
}

impl Gather for Counter {
    fn add(&mut self, row: &Row) {
        self.differs_from_size |= row.cells[0] != row.spelled_size;
        self.values.entry(row.cells[0].clone()).or_default().add(row.outcome, 1);
    }
}
