//! A sweep over objects that someone listed, in any domain.

use std::ops::Range;
use std::sync::Arc;

use gainsay_language::{Fault, Given, NoValue, Sort, Value};
use gainsay_math::order;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::worker::{Task, Worker, halves};
use super::{
    AnyWorker, ColumnKind, Domain, FORESIGHT, Object, ObjectEvaluator, Settings, Sink, Space,
    StoredTask,
};
use crate::claim::{Claim, Judgement};

pub struct ListedObject {
    pub object: Object,
    /// Its `given` columns, each known to be of its column's sort.
    pub cells: Vec<String>,
    /// Its line in the CSV, if it came from one.
    pub line: usize,
}

pub struct Listed {
    pub columns: Vec<Given>,
    kinds: Vec<ColumnKind>,
    /// Smallest first, and otherwise as written. An object's key in the totals is its size and its
    /// place here.
    pub objects: Vec<ListedObject>,
}

impl Listed {
    pub fn new(columns: Vec<(Given, ColumnKind)>, mut objects: Vec<ListedObject>) -> Listed {
        order::sort_by(&mut objects, |a, b| a.object.key.cmp(&b.object.key));
        let (columns, kinds) = columns.into_iter().unzip();
        Listed { columns, kinds, objects }
    }

    pub fn given(&self, place: usize) -> Vec<Value> {
        (0..self.columns.len()).map(|column| self.cell(&self.objects[place], column)).collect()
    }

    /// The cells of one column, each after its line.
    pub fn column(&self, column: usize) -> Vec<(usize, Value)> {
        self.objects.iter().map(|listed| (listed.line, self.cell(listed, column))).collect()
    }

    fn cell(&self, listed: &ListedObject, column: usize) -> Value {
        let cell = &listed.cells[column];
        (self.kinds[column].read)(cell).unwrap_or_else(|_| Value::text(cell))
    }

    /// The columns' sorts for a fingerprint. Saved progress has text and numbers as `false` and
    /// `true`.
    pub fn sorts(&self) -> Vec<serde_json::Value> {
        let mark = |column: &Given| match column.sort {
            Sort::Text | Sort::Number => (column.sort == Sort::Number).into(),
            other => other.name().into(),
        };
        self.columns.iter().map(mark).collect()
    }

    /// The header and the rows.
    pub fn table(&self) -> Vec<Vec<String>> {
        let header = chain(["object"], self.columns.iter().map(|column| column.name.as_str()));
        let row = |it: &ListedObject| chain([&it.object.text], &it.cells).cloned().collect();
        chain([header.map(String::from).collect()], self.objects.iter().map(row)).collect()
    }
}

#[derive(Clone)]
pub struct ListedSpace {
    pub domain: Arc<dyn Domain>,
    pub settings: Settings,
    pub claim: Arc<Claim>,
    pub listed: Arc<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Places {
    size: u32,
    places: Range<usize>,
}

impl Places {
    fn halves(size: u32, places: Range<usize>) -> impl Iterator<Item = Places> {
        halves(places).map(move |places| Places { size, places })
    }
}

impl Task for Places {
    fn size(&self) -> u32 {
        self.size
    }
}

impl Space for ListedSpace {
    fn largest_size(&self) -> u32 {
        self.listed.objects.last().map_or(0, |last| last.object.key[0])
    }

    fn objects(&self) -> Option<u128> {
        Some(self.listed.objects.len() as u128)
    }

    fn tasks(&self, from_size: u32) -> Vec<StoredTask> {
        let runs = self.listed.objects.iter().map(|listed| listed.object.key[0]).dedup_with_count();
        let tasks = runs.scan(0, |end, (count, size)| {
            *end += count;
            Some(Places { size, places: *end - count..*end })
        });
        tasks.filter(|task| task.size >= from_size).map(|task| StoredTask::new(&task)).collect()
    }

    fn worker(&self) -> Box<dyn AnyWorker> {
        Box::new(ListedWorker {
            evaluator: self.domain.evaluator(&self.claim.program, &self.settings),
            space: self.clone(),
        })
    }

    fn in_order(&self, visit: &mut super::Visit) -> anyhow::Result<()> {
        self.listed.objects.iter().enumerate().try_for_each(|(place, listed)| {
            let Object { text, key } = &listed.object;
            visit(super::Item::Written { size: key[0], text, place: Some(place) })
        })
    }
}

/// Tries an object as it is written.
pub(super) fn judge(
    claim: &Claim,
    evaluator: &mut ObjectEvaluator,
    object: &str,
) -> Result<Judgement, Fault> {
    evaluator.change().load(object)?;
    let outcome = claim.outcome(&mut **evaluator).map_err(NoValue::fault)?;
    let proved = !evaluator.world.certificates().is_empty();
    claim.judgement(&mut **evaluator, outcome, proved).map_err(NoValue::fault)
}

struct ListedWorker {
    space: ListedSpace,
    evaluator: ObjectEvaluator,
}

impl Worker for ListedWorker {
    type Task = Places;

    fn explore(
        &mut self,
        Places { size, mut places }: Places,
        sink: &mut Sink,
        rest: &mut Vec<Places>,
    ) {
        let ListedSpace { claim, listed, .. } = &self.space;
        let mut foreseen_below = 0;
        while let Some(place) =
            places.next().filter(|&place| !sink.is_past_error(&[size, place as u32]))
        {
            if place >= foreseen_below {
                foreseen_below = places.end.min(place + FORESIGHT);
                let next = listed.objects[place..foreseen_below].iter();
                self.evaluator.change().foresee(&mut next.map(|listed| &*listed.object.text));
            }
            let text = &listed.objects[place].object.text;
            self.evaluator.given = listed.given(place);
            let result = judge(claim, &mut self.evaluator, text);
            let key = [size, place as u32];
            sink.record(claim, key, result, || (key.to_vec(), text.clone()));
            if sink.is_due() && !places.is_empty() {
                return rest.extend(Places::halves(size, places));
            }
        }
    }

    fn divide(&mut self, task: Places, rest: &mut Vec<Places>) -> Option<Places> {
        if task.places.len() == 1 {
            return Some(task);
        }
        rest.extend(Places::halves(task.size, task.places));
        None
    }

    fn weight(&self, task: &Places) -> f64 {
        task.places.len() as f64
    }
}
