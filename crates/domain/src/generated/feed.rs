//! A generator that can be left and taken up again. It runs on a thread of its own, which fills a
//! small buffer when someone waits for it, and otherwise sleeps.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Instant;

use gainsay_language::{Fault, NoValue};
use gainsay_math::limits;
use serde::{Deserialize, Serialize};

use super::{Flaw, GeneratedSpace};
use crate::locked;

const MOST_ITEMS: usize = 4_096;
const MOST_BYTES: usize = 1 << 18;

/// Its place in the stream, counted from 0, and its spelling.
pub type Item = (u64, String);

/// The items of one lane, from some place on. Each shard has a lane.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rest {
    pub from: u64,
    pub lane: u32,
    pub lanes: u32,
}

impl Rest {
    pub const ALL: Rest = Rest { from: 0, lane: 0, lanes: 1 };

    /// Each round starts at another lane, so that none always gets the same part of a pattern. This
    /// is part of the format of saved progress.
    fn holds(self, place: u64) -> bool {
        let lanes = u64::from(self.lanes);
        let turn = (place / lanes).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        place >= self.from && (place + turn) % lanes == u64::from(self.lane)
    }
}

#[derive(Default)]
struct Buffer {
    items: Vec<Item>,
    bytes: usize,
    end: Option<Result<(), Flaw>>,
    is_abandoned: bool,
}

impl Buffer {
    fn is_full(&self) -> bool {
        self.items.len() >= MOST_ITEMS || self.bytes >= MOST_BYTES
    }
}

#[derive(Default)]
struct Shared {
    buffer: Mutex<Buffer>,
    changed: Condvar,
}

impl Shared {
    fn fill(&self, space: &GeneratedSpace, rest: Rest) {
        let mut place = 0;
        let generated = catch_unwind(AssertUnwindSafe(|| {
            space.generator.for_each(&*space.domain, &space.settings, &mut |value| {
                let item = rest.holds(place).then(|| (place, space.domain.write(&value)));
                place += 1;
                self.put(item)
            })
        }));
        let broke_down = "gainsay itself failed; please report this with the file";
        let generated = generated.unwrap_or_else(|_| Err(NoValue::passing(broke_down.into())));
        self.end(generated.map_err(|stop| Flaw { place, fault: stop.fault() }));
    }

    fn put(&self, item: Option<Item>) -> ControlFlow<()> {
        let mut buffer = locked(&self.buffer);
        if let Some(item) = item {
            buffer.bytes += item.1.len();
            buffer.items.push(item);
        }
        if buffer.is_full() {
            self.changed.notify_all();
            let must_wait = |buffer: &mut Buffer| buffer.is_full() && !buffer.is_abandoned;
            buffer =
                self.changed.wait_while(buffer, must_wait).unwrap_or_else(PoisonError::into_inner);
        }
        if buffer.is_abandoned { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn end(&self, end: Result<(), Flaw>) {
        locked(&self.buffer).end = Some(end);
        self.changed.notify_all();
    }
}

/// Its thread is never waited for, since the next item may take any time.
pub struct Feed {
    shared: Arc<Shared>,
    rest: Rest,
}

impl Feed {
    pub fn start(space: &GeneratedSpace, rest: Rest) -> Feed {
        let shared = Arc::new(Shared::default());
        let filler = shared.clone();
        // A copy that shared the space's feed would keep that from ever being dropped.
        let space = GeneratedSpace { feed: Arc::default(), ..space.clone() };
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        if let Err(error) = thread.spawn(move || filler.fill(&space, rest)) {
            let fault = Fault::passing(format!("cannot start a thread: {error}"));
            shared.end(Err(Flaw { place: rest.from, fault }));
        }
        Feed { shared, rest }
    }

    /// What has not been taken.
    pub fn rest(&self) -> Rest {
        self.rest
    }

    /// The next items, as many as come by `deadline`, and how the stream ended if they are its last.
    pub fn take(&mut self, deadline: Instant) -> (Vec<Item>, Option<Result<(), Flaw>>) {
        let Shared { changed, .. } = &*self.shared;
        changed.notify_all();
        let patience = deadline.saturating_duration_since(Instant::now());
        let must_wait = |buffer: &mut Buffer| !buffer.is_full() && buffer.end.is_none();
        let (mut buffer, _) = changed
            .wait_timeout_while(locked(&self.shared.buffer), patience, must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        let Buffer { items, end, .. } = std::mem::take(&mut *buffer);
        self.rest.from = items.last().map_or(self.rest.from, |(place, _)| place + 1);
        (items, end)
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        locked(&self.shared.buffer).is_abandoned = true;
        self.shared.changed.notify_all();
    }
}
