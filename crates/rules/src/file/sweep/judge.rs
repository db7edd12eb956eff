//! Judges the positions of a listing: one of each group that the claim cannot tell apart, where it
//! can, and otherwise every one.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gainsay_domain::claim::{Claim, Judgement};
use gainsay_domain::totals::List;
use gainsay_domain::worker::SlowPart;
use gainsay_domain::{Method, Sink};
use gainsay_language::{Evaluator, Fault};

use super::fronts::Fronts;
use super::listing::Listing;
use super::sorter::{ALONE, Sorter};
use crate::file::spelling::{key, spell};
use crate::file::unfolded::Layout;
use crate::file::world::FileWorld;

const WIDEST_BATCH: usize = 2_048;
/// Nothing interrupts a batch, so they widen only while they take less than this.
const BATCH_TIME: Duration = Duration::from_millis(5);
/// Solving out of turn is at least so many times slower.
const JUDGING_DISCOUNT: f64 = 4.0;
const MOST_GROUPS: usize = 200_000;
/// So many in a sample suggest that groups save little.
const MANY_GROUPS: usize = 500;
const IS_SLOW: &str = "has no form for kernels, so positions are judged one by one";

pub struct Judge {
    pub claim: Arc<Claim>,
    pub evaluator: Evaluator<FileWorld>,
    method: Method,
    /// The one that the sorter is for, if there is any.
    layout: Option<Layout>,
    sorter: Option<Sorter>,
    width: usize,
    pub fronts: Arc<Fronts>,
    /// By how many seconds sorting, and so solving, has lately outweighed judging. Unless it has,
    /// other threads are not worth waiting for.
    solving_lead: f64,
    groups: Vec<Group>,
    /// The groups that have positions which the sink has not counted.
    uncounted: Vec<u32>,
    /// How many positions have been sorted, and how many of them had to be judged themselves.
    pub sorted: usize,
    pub judged: usize,
    slow_part: Option<SlowPart>,
}

#[derive(Clone, Default)]
struct Group {
    judgement: Option<Box<Judgement>>,
    list: Option<List>,
    uncounted: u32,
    /// That of the first of those.
    size: u32,
}

impl Judge {
    pub fn new(
        claim: &Arc<Claim>,
        world: FileWorld,
        method: Method,
        fronts: &Arc<Fronts>,
    ) -> Judge {
        Judge {
            claim: claim.clone(),
            evaluator: method.evaluator(&claim.program, world),
            method,
            layout: None,
            sorter: None,
            width: 1,
            fronts: fronts.clone(),
            solving_lead: 0.0,
            groups: Vec::new(),
            uncounted: Vec::new(),
            sorted: 0,
            judged: 0,
            slow_part: None,
        }
    }

    /// Takes places off the range until the sink is due, and all of them once it is past an error.
    pub fn judge(&mut self, listing: &Listing, places: &mut Range<usize>, sink: &mut Sink) {
        let mut groups = Vec::new();
        while places.start < places.end {
            let batch = places.start..places.end.min(places.start + self.width);
            if is_past_error(listing, batch.start, sink) {
                places.start = places.end;
                break;
            }
            let wavefront = self.wavefront(sink).filter(|&own| listing.layout() == Some(own));
            if let Some(layout) = wavefront {
                let stretch = listing.progress(batch.start)..listing.progress(batch.end);
                self.fronts.advance(layout, stretch.start);
                if !self.fronts.wait(layout, stretch, || sink.is_due()) {
                    break;
                }
            }
            let start = Instant::now();
            self.sort(listing, batch.clone(), &mut groups, sink);
            let sorting = start.elapsed();
            if let Some(layout) = wavefront {
                self.fronts.advance(layout, listing.progress(batch.end));
            }
            places.start = self.count(listing, batch.start, &groups, sink);
            self.adapt(batch.len(), sorting, start.elapsed() - sorting);
            if sink.is_due() {
                break;
            }
        }
        self.hand_over(sink);
    }

    /// Tells the other threads that this size is in hand, before it is listed.
    pub fn announce(&self, size: u32, sink: &Sink) {
        if let Some(layout) = self.wavefront(sink) {
            self.fronts.advance(layout, size.into());
        }
    }

    /// The layout of the last batch, if solving in order matters to it.
    pub fn solved_layout(&self) -> Option<Layout> {
        let solves = self.sorter.as_ref().is_some_and(Sorter::solves) && self.solving_lead > 0.0;
        self.layout.filter(|_| solves)
    }

    fn wavefront(&self, sink: &Sink) -> Option<Layout> {
        self.solved_layout().filter(|_| !is_for_sample(sink))
    }

    fn adapt(&mut self, width: usize, sorting: Duration, judging: Duration) {
        let lead = sorting.as_secs_f64() - judging.as_secs_f64() / JUDGING_DISCOUNT;
        self.solving_lead = 0.98 * self.solving_lead + lead;
        if sorting < BATCH_TIME {
            self.width = self.width.max(2 * width).min(WIDEST_BATCH);
        } else if sorting > 4 * BATCH_TIME {
            self.width = width.div_ceil(2);
        }
    }

    pub fn slow_part(&self) -> Option<SlowPart> {
        self.slow_part.clone().filter(|_| self.judged > MANY_GROUPS)
    }

    fn sort(
        &mut self,
        listing: &Listing,
        batch: Range<usize>,
        groups: &mut Vec<u32>,
        sink: &mut Sink,
    ) {
        let columns = listing.columns().filter(|_| self.method != Method::Single);
        let sorted = columns.and_then(|(layout, columns)| {
            self.prepare(layout, sink);
            let sorter = self.sorter.as_mut()?;
            let columns = columns.iter().map(|column| &column[batch.clone()]);
            let sorted = sorter.sort(columns, &mut self.evaluator.world.solver, groups);
            self.groups.resize(sorter.entries() + 1, Group::default());
            sorted
        });
        match sorted {
            Some(()) => self.sorted += batch.len(),
            None => *groups = vec![ALONE; batch.len()],
        }
    }

    fn prepare(&mut self, layout: Layout, sink: &mut Sink) {
        if self.layout == Some(layout) && self.groups.len() <= MOST_GROUPS {
            return;
        }
        self.hand_over(sink);
        self.groups.clear();
        if self.layout.replace(layout) != Some(layout) {
            self.sorter = Sorter::new(&self.claim, &self.evaluator.world.solver.rules, layout);
            let obstacle = self.sorter.as_ref().and_then(|sorter| sorter.obstacle.as_ref());
            self.slow_part = obstacle.map(|unfit| SlowPart { span: unfit.span, cause: IS_SLOW });
        } else if self.judged > self.sorted / 2 {
            self.sorter = None;
        } else {
            self.sorter.iter_mut().for_each(Sorter::forget_groups);
        }
    }

    /// Goes through the positions from `start` on, which are in these groups, and says how far.
    fn count(&mut self, listing: &Listing, start: usize, groups: &[u32], sink: &mut Sink) -> usize {
        // The positions are in order, so a list that refuses one refuses the rest.
        let mut is_open = [true; List::ALL.len()];
        let (mut place, end) = (start, start + groups.len());
        while place < end {
            let size = listing.size(place);
            let stop = match sink.pools_sizes || listing.size(end - 1) == size {
                true => end,
                false => (place..end).find(|&at| listing.size(at) != size).unwrap_or(end),
            };
            let earlier = self.uncounted.first().map(|&id| self.groups[id as usize].size);
            if !sink.pools_sizes && earlier != Some(size) {
                self.hand_over(sink);
            }
            for (place, &id) in (place..).zip(&groups[place - start..stop - start]) {
                if let Some(group) = self.groups.get_mut(id as usize)
                    && group.uncounted > 0
                    && group.list.is_none_or(|list| !is_open[list as usize])
                {
                    group.uncounted += 1;
                } else if let ControlFlow::Break(next) =
                    self.admit(listing, place, id, &mut is_open, sink)
                {
                    return next;
                }
            }
            place = stop;
        }
        end
    }

    /// Counts a position that may need judging or listing. If the batch must end here, it breaks
    /// with the first place that is left.
    #[inline(never)]
    fn admit(
        &mut self,
        listing: &Listing,
        place: usize,
        id: u32,
        is_open: &mut [bool],
        sink: &mut Sink,
    ) -> ControlFlow<usize> {
        let (size, mut flow) = (listing.size(place), ControlFlow::Continue(()));
        if id == ALONE || self.groups[id as usize].judgement.is_none() {
            self.evaluator.change().enter(listing.position(place), Some(size));
            let result = self.claim.judge(&mut self.evaluator);
            let has_counted = !(self.uncounted.is_empty() && sink.totals.sizes.is_empty());
            if has_counted && result.as_ref().is_err_and(Fault::is_full) {
                // A turn that fails is thrown away, so this position must begin one of its own.
                sink.make_due();
                return ControlFlow::Break(place);
            }
            if result.is_err() || sink.is_due() || is_past_error(listing, place, sink) {
                flow = ControlFlow::Break(place + 1);
            }
            match result {
                Ok(judgement) if id != ALONE => {
                    self.judged += 1;
                    self.groups[id as usize].list = judgement.list();
                    self.groups[id as usize].judgement = Some(Box::new(judgement));
                }
                result => {
                    let position = &self.evaluator.world.position;
                    let identify = || (key(size, position), spell(position));
                    sink.record(&self.claim, [size, 0], result, identify);
                    return flow;
                }
            }
        }
        let group = &mut self.groups[id as usize];
        if group.uncounted == 0 {
            group.size = size;
            self.uncounted.push(id);
        }
        group.uncounted += 1;
        if let Some(list) = group.list.filter(|&list| is_open[list as usize]) {
            let position = listing.position(place);
            let key = key(size, &position);
            is_open[list as usize] = sink.wants(list, &key);
            sink.offer(list, key, || spell(&position));
        }
        flow
    }

    fn hand_over(&mut self, sink: &mut Sink) {
        for id in self.uncounted.drain(..) {
            let Group { judgement, uncounted, size, .. } = &mut self.groups[id as usize];
            let judgement = judgement.as_ref().expect("a group is judged before it is counted");
            sink.count(*size, judgement, std::mem::take(uncounted).into());
        }
    }
}

/// No position is proved, so only a sample has that list closed.
pub fn is_for_sample(sink: &Sink) -> bool {
    !sink.wants(List::Proved, &[])
}

fn is_past_error(listing: &Listing, place: usize, sink: &Sink) -> bool {
    sink.has_error() && sink.is_past_error(&key(listing.size(place), &listing.position(place)))
}
