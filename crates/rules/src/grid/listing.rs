//! Moves without a structure: every option is listed, for many positions at once.

use std::ops::ControlFlow;

use gainsay_language::symbolic::{Nest, Overflow};
use gainsay_math::limits::ITEMS;
use gainsay_math::work;

use super::seen::{Seen, entry_of};
use super::table::{Table, UNSOLVED, ZERO};

/// A batch of positions ends once it has so many options.
const ENOUGH: usize = 1 << 15;

#[derive(Clone)]
pub struct Listing {
    /// From a lane's number and cells, it gives that number, and each part's stand-in and cells.
    nest: Nest,
    /// For each part of an option, its places.
    places: Vec<Vec<u32>>,
    /// Where each lane's options start.
    starts: Vec<usize>,
}

impl Listing {
    pub fn new(nest: Nest, parts: usize) -> Listing {
        Listing { nest, places: vec![Vec::new(); parts], starts: Vec::new() }
    }

    /// Gives the number of lanes that it has listed, which is at least one.
    pub fn prepare(
        &mut self,
        table: &Table,
        inputs: &[&[i64]],
        mut width: usize,
    ) -> Result<usize, Overflow> {
        let Listing { nest, places, starts } = self;
        places.iter_mut().for_each(Vec::clear);
        starts.clear();
        let flow = nest.run(inputs, width, &mut |columns, count| {
            let (lanes, before) = (columns[0], places[0].len());
            let last = lanes[count - 1];
            for lane in starts.len() as i64..=last {
                starts.push(before + lanes.partition_point(|&earlier| earlier < lane));
            }
            for (places, part) in places.iter_mut().zip(columns[1..].chunks(inputs.len())) {
                table.locate(part[0], &part[1..], places);
            }
            match before > if last == 0 { ITEMS } else { ENOUGH } {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })?;
        work::count(2 * places[0].len());
        if flow.is_break() {
            width = starts.len() - 1;
        }
        starts.resize(width + 1, places[0].len());
        if width == 0 { Err(Overflow) } else { Ok(width) }
    }

    pub fn gather(&self, table: &Table, lane: usize, seen: &mut Seen) {
        let options = self.starts[lane]..self.starts[lane + 1];
        if let [places] = &self.places[..] {
            return seen.extend(places[options].iter().map(|&place| table.get(place)));
        }
        seen.extend(options.map(|option| {
            let mut parts = self.places.iter().map(|places| table.get(places[option]));
            let sum = parts.try_fold(0, |sum, part| Ok(sum ^ part.checked_sub(ZERO).ok_or(part)?));
            sum.map_or_else(|stand_in| stand_in, |sum: u16| entry_of(sum.into()))
        }));
    }

    /// Appends the cells of each unsolved part of an option of one position, up to `most` in all.
    pub fn unsolved(
        &mut self,
        table: &Table,
        inputs: &[&[i64]],
        found: &mut Vec<i64>,
        most: usize,
    ) -> bool {
        let (places, mut listed) = (&mut self.places[0], 0);
        let flow = self.nest.run(inputs, 1, &mut |columns, count| {
            for part in columns[1..].chunks(inputs.len()) {
                places.clear();
                table.locate(part[0], &part[1..], places);
                for lane in (0..count).filter(|&lane| table.get(places[lane]) == UNSOLVED) {
                    found.extend(part[1..].iter().map(|column| column[lane]));
                }
            }
            listed += count;
            match found.len() > most || listed > ITEMS {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        work::count(4 * listed);
        flow == Ok(ControlFlow::Continue(()))
    }
}
