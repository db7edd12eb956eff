//! One sweep's CSVs as they stand on disk, and whether they agree with each other.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gainsay_domain::Object;
use gainsay_domain::input::table::unguard;
use gainsay_domain::spreadsheet::guarded;
use itertools::Itertools;

use crate::conjecture::{Conjecture, pairs};
use crate::store::record::{self, RunRecord, SummaryRow};
use crate::store::results::{COUNTEREXAMPLES, STATISTICS, TALLY, UNDECIDED, list_header};

pub struct Row {
    /// The file and the line.
    pub place: String,
    pub cells: Vec<String>,
}

/// Objects, checked, passed, failed and undecided.
pub type Columns = [u128; 5];

/// The failed and the undecided rows, by their size as it is written.
pub type ListsBySize<'a> = [HashMap<String, Vec<&'a Row>>; 2];

pub struct Books {
    pub folder: String,
    pub failed: Vec<Row>,
    pub undecided: Vec<Row>,
    /// By size, each with its place.
    pub statistics: BTreeMap<u32, (Columns, String)>,
    /// By size, then by tally and value.
    pub tallies: HashMap<u32, BTreeMap<(String, String), u128>>,
}

fn rows(folder: &Path, name: &str, header: &[&str]) -> Result<Vec<Row>> {
    let path = folder.join(name);
    let mut reader =
        csv::Reader::from_path(&path).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        reader.headers()?.iter().eq(header.iter().map(|name| guarded(name))),
        "{name} has the wrong columns"
    );
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        let cells = record.iter().map(String::from).collect();
        Row { place: format!("{} line {line}", path.display()), cells }
    };
    reader.records().map_ok(row).try_collect().with_context(|| format!("cannot read {name}"))
}

/// The rows of a list, with their objects as the domain spells them.
pub fn listed_rows(folder: &Path, name: &str, header: &[&str]) -> Result<Vec<Row>> {
    let mut rows = rows(folder, name, header)?;
    for row in &mut rows {
        row.cells[0] = unguard(&row.cells[0], true).into();
    }
    Ok(rows)
}

impl Row {
    /// An `Err` says what is wrong with its spelling or its size.
    pub fn object(&self, conjecture: &Conjecture) -> Result<Object, String> {
        let object = conjecture.domain.read(&self.cells[0])?;
        let (text, size) = (&object.text, object.key[0]);
        if *text != self.cells[0] || size.to_string() != self.cells[1] {
            return Err(format!("it should be spelled {text} and has size {size}"));
        }
        Ok(object)
    }

    fn number<N: std::str::FromStr>(&self, column: usize) -> Result<N> {
        self.cells[column]
            .parse()
            .ok()
            .with_context(|| format!("{}: `{}` is not a count", self.place, self.cells[column]))
    }
}

fn total(counts: impl IntoIterator<Item = u128>) -> u128 {
    counts.into_iter().fold(0, u128::saturating_add)
}

impl Books {
    pub fn read(folder: &Path, conjecture: &Conjecture) -> Result<Books> {
        let listing = list_header(&conjecture.claim);
        let mut statistics = BTreeMap::new();
        let mut tallies = HashMap::<_, BTreeMap<_, _>>::new();
        let header = ["size", "objects", "checked", "passed", "failed", "undecided"];
        for row in rows(folder, STATISTICS, &header)? {
            let counts =
                [row.number(1)?, row.number(2)?, row.number(3)?, row.number(4)?, row.number(5)?];
            let earlier = statistics.insert(row.number(0)?, (counts, row.place.clone()));
            ensure!(earlier.is_none(), "{}: the size is repeated", row.place);
        }
        for row in rows(folder, TALLY, &["tally", "size", "value", "count"])? {
            let key = (row.cells[0].clone(), row.cells[2].clone());
            let count: &mut u128 =
                tallies.entry(row.number(1)?).or_default().entry(key).or_default();
            *count = count.saturating_add(row.number(3)?);
        }
        let failed = listed_rows(folder, COUNTEREXAMPLES, &listing)?;
        let undecided = listed_rows(folder, UNDECIDED, &listing)?;
        Ok(Books { folder: folder.display().to_string(), failed, undecided, statistics, tallies })
    }

    pub fn lists_by_size(&self) -> ListsBySize<'_> {
        [&self.failed, &self.undecided]
            .map(|rows| rows.iter().into_group_map_by(|row| row.cells[1].clone()))
    }

    /// What can be seen to be wrong at any size, without solving anything.
    pub fn inconsistencies(&self, record: &RunRecord, conjecture: &Conjecture) -> Vec<String> {
        let mut found = Vec::new();
        let mut require = |holds: bool, place: &str, complaint: String| {
            found.extend((!holds).then(|| format!("{place}: {complaint}")))
        };
        let lists = self.lists_by_size();
        let mut room = [record.keep as u128; 2];
        for (size, ([objects, checked, passed, failed, undecided], place)) in &self.statistics {
            let adds_up = total([*passed, *failed, *undecided]) == *checked && checked <= objects;
            require(adds_up, place, format!("the counts of size {size} do not add up"));
            for ((rows, count), room) in lists.iter().zip([failed, undecided]).zip(&mut room) {
                let listed = rows.get(&size.to_string()).map_or(0, Vec::len) as u128;
                let complaint = format!("size {size} has {count} to list, but {listed} are listed");
                require(listed == *count.min(room), place, complaint);
                *room = room.saturating_sub(*count);
            }
            for (name, _) in &conjecture.claim.tallies {
                let all = self.tallies.get(size).into_iter().flatten();
                let own = all.filter(|((tally, _), _)| *tally == guarded(name));
                let sum = total(own.map(|(_, count)| *count));
                let complaint = format!(
                    "size {size} has {checked} checked, but the tally `{name}` adds up to {sum}"
                );
                require(sum == *checked, place, complaint);
            }
        }
        for Row { place, cells } in self.failed.iter().chain(&self.undecided) {
            let is_counted = cells[1].parse().is_ok_and(|size| self.statistics.contains_key(&size));
            require(is_counted, place, format!("{}: no object of its size was counted", cells[0]));
        }
        let are_counted = self.tallies.keys().all(|size| self.statistics.contains_key(size));
        require(are_counted, &self.folder, "a tally has a size that was not counted".into());

        let summary = &record.summary;
        let place = format!("{}/{}", self.folder, record::FILE);
        let sums: Columns = std::array::from_fn(|column| {
            total(self.statistics.values().map(|(counts, _)| counts[column]))
        });
        let SummaryRow { objects, checked, passed, failed, undecided, .. } = summary.clone();
        let agree = [objects, checked, passed, failed, undecided] == sums.map(|n| n.to_string());
        require(agree, &place, format!("its totals are not those of {STATISTICS}"));
        let [objects, checked, _, failed, undecided] = sums;
        let is_whole = record.finished && record.shard.is_none();
        let verdicts = [
            (record.error.is_some(), "error"),
            (failed > 0, "refuted"),
            (!is_whole, "incomplete"),
            (checked == 0, "vacuous"),
            (undecided > 0, "undecided"),
        ];
        let verdict =
            verdicts.into_iter().find(|(fits, _)| *fits).map_or("holds", |(_, verdict)| verdict);
        let complaint = format!("the counts make the verdict {verdict}, not {}", summary.verdict);
        require(summary.verdict == verdict, &place, complaint);
        let smallest = &summary.smallest_counterexample;
        let is_first = self.failed.first().map_or(smallest.is_empty() || record.keep == 0, |row| {
            row.cells[0] == *smallest || smallest.is_empty() && !is_whole
        });
        require(is_first, &place, format!("`{smallest}` is not the first counterexample listed"));
        let is_scope =
            summary.bounds == pairs(&record.bounds) && summary.rules == pairs(&record.rules);
        let complaint = "its summary states other bounds or rules than it was run with";
        require(is_scope, &place, complaint.into());
        let is_all = is_whole && record.error.is_none() && !(record.first && failed > 0);
        // Generated objects are counted by the census.
        if is_all && conjecture.generated.is_none() {
            let agree = conjecture.space.objects() == Some(objects);
            require(agree, &place, format!("the bounds do not hold {objects} objects"));
        }
        found
    }
}
