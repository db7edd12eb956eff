//! A sweep over objects that someone listed, in any domain.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::explorer::{Explorer, Piece};
use super::{Bench, Domain, Object, Settings, Sink, Space, Task, Worker};
use crate::claim::Claim;
use crate::language::{Given, Value};

pub struct ListedObject {
    pub object: Object,
    /// Its `given` columns. Those that are numbers are known to parse.
    pub cells: Vec<String>,
}

pub struct Listed {
    pub columns: Vec<Given>,
    /// Smallest first, and otherwise as written. An object's key in the totals is its size and its place here.
    pub objects: Vec<ListedObject>,
}

impl Listed {
    pub fn new(columns: Vec<Given>, mut objects: Vec<ListedObject>) -> Listed {
        objects.sort_by(|a, b| a.object.key.cmp(&b.object.key));
        Listed { columns, objects }
    }

    pub fn given(&self, place: usize) -> Vec<Value> {
        let value = |(column, cell): (&Given, &String)| match column.is_number.then(|| cell.parse()) {
            Some(Ok(number)) => Value::Number(number),
            _ => Value::text(cell),
        };
        self.columns.iter().zip(&self.objects[place].cells).map(value).collect()
    }

    /// The header and the rows.
    pub fn table(&self) -> Vec<Vec<String>> {
        let header = ["object"].into_iter().chain(self.columns.iter().map(|column| column.name.as_str()));
        let row = |listed: &ListedObject| [&listed.object.text].into_iter().chain(&listed.cells).cloned().collect();
        [header.map(String::from).collect()].into_iter().chain(self.objects.iter().map(row)).collect()
    }
}

#[derive(Clone)]
pub struct ListedSpace {
    pub domain: &'static dyn Domain,
    pub settings: Settings,
    pub claim: Arc<Claim>,
    pub listed: Arc<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Places {
    size: u32,
    places: Range<usize>,
}

impl Piece for Places {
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

    fn tasks(&self, from_size: u32) -> Vec<Task> {
        let runs = self.listed.objects.iter().map(|listed| listed.object.key[0]).dedup_with_count();
        let pieces = runs.scan(0, |end, (count, size)| {
            *end += count;
            Some(Places { size, places: *end - count..*end })
        });
        pieces.filter(|piece| piece.size >= from_size).map(|piece| Task::new(&piece)).collect()
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(ListedExplorer { bench: self.domain.bench(&self.claim.program, &self.settings), space: self.clone() })
    }
}

struct ListedExplorer {
    space: ListedSpace,
    bench: Bench,
}

impl Explorer for ListedExplorer {
    type Piece = Places;

    fn explore(&mut self, Places { size, mut places }: Places, sink: &mut Sink, rest: &mut Vec<Places>) {
        let ListedSpace { claim, listed, .. } = &self.space;
        while let Some(place) = places.next().filter(|&place| !sink.is_past_failure(&[size, place as u32])) {
            let text = &listed.objects[place].object.text;
            self.bench.given = listed.given(place);
            let result = self.bench.change().load(text).map_err(Into::into).and_then(|()| {
                let outcome = claim.outcome(&mut *self.bench)?;
                let proved = !self.bench.world.certificates().is_empty();
                claim.judgement(&mut *self.bench, outcome, proved)
            });
            let key = [size, place as u32];
            sink.record(claim, key, result.map_err(|stop| stop.fault()), || (key.to_vec(), text.clone()));
            if sink.is_due() && !places.is_empty() {
                return self.halve(size, places, rest);
            }
        }
    }

    fn divide(&mut self, piece: Places, rest: &mut Vec<Places>) -> Option<Places> {
        if piece.places.len() == 1 {
            return Some(piece);
        }
        self.halve(piece.size, piece.places, rest);
        None
    }

    fn weight(&self, piece: &Places) -> f64 {
        piece.places.len() as f64
    }
}

impl ListedExplorer {
    fn halve(&self, size: u32, places: Range<usize>, rest: &mut Vec<Places>) {
        rest.extend(super::explorer::halves(places).map(|places| Places { size, places }));
    }
}
