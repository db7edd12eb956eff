//! Evaluates the objects on many threads, and hands back the results in order.
//!
//! One thread cuts the objects into pages. Each page has a channel of its own for its results, and
//! the caller reads those channels in turn. All channels are bounded, so memory stays flat. When
//! the caller leaves, each thread ends at its next send, and is not waited for.

use std::any::Any;
use std::mem::replace;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gainsay_domain::sampling::next_rung;

use super::Table;
use super::page::Page;
use super::reader::{Reader, Row};
use crate::background::{Background, Sender, channel};
use crate::conjecture::Conjecture;

/// The columns of a batch still fit in a cache.
const LONGEST_PAGE: usize = 2_048;
/// Pages grow while they take less than this, and shrink so that slow objects reach every thread.
const PAGE_TIME: Duration = Duration::from_millis(20);
const PAGES_PER_THREAD: usize = 4;
const PIECES_PER_PAGE: usize = 2;

/// What makes something of the rows, on the threads that evaluate them. Each page gets a new one.
pub trait Gather: Any + Send {
    fn add(&mut self, row: &Row);

    /// Whether it must be handed over before the page ends.
    fn is_full(&self) -> bool {
        false
    }
}

/// Makes a `Gather` of any kind, so that the threads are compiled only once.
type Begin = Arc<dyn Fn(&Conjecture) -> Box<dyn Gather> + Send + Sync>;

struct Job {
    ruleset: usize,
    page: Page,
    results: Sender<Message>,
}

enum Message {
    Piece(Box<dyn Gather>),
    End(Result<()>),
}

/// The results of a page, to come.
struct Promise {
    ruleset: usize,
    objects: usize,
    results: Background<Message>,
}

/// Gets each piece, after the number of its ruleset and before that of the objects gone through.
type Take<'a, P> = dyn FnMut(usize, P, u128) -> Result<()> + 'a;

impl Table {
    /// It ends at the first object that cannot be evaluated, after all before it were taken. It also
    /// ends once a ruleset has more than `most` objects, and then gives the size of the next.
    pub fn stream<G: Gather>(
        &self,
        most: u64,
        begin: impl Fn(&Conjecture) -> G + Send + Sync + 'static,
        take: &mut Take<G>,
    ) -> Result<Option<u32>> {
        let begin: Begin = Arc::new(move |conjecture| Box::new(begin(conjecture)));
        self.stream_any(most, begin, &mut |ruleset, piece, done| {
            let piece: Box<dyn Any> = piece;
            take(ruleset, *piece.downcast().expect("`begin` made it"), done)
        })
    }

    fn stream_any(
        &self,
        most: u64,
        begin: Begin,
        take: &mut Take<Box<dyn Gather>>,
    ) -> Result<Option<u32>> {
        let (job_sender, jobs) = channel(PAGES_PER_THREAD * self.threads);
        let (promise_sender, promises) = channel(PAGES_PER_THREAD * self.threads);
        let page_length = Arc::new(AtomicUsize::new(1));
        let workers = Arc::new(Workers {
            conjectures: self.conjectures.clone(),
            is_ordered: self.is_ordered,
            begin,
            jobs: Mutex::new(jobs),
            page_length: page_length.clone(),
        });
        for workers in std::iter::repeat_n(workers, self.threads) {
            Background::start(move || workers.work())?;
        }
        let cutter = Cutter { jobs: job_sender, promises: promise_sender, page_length };
        let rulesets = self.conjectures.clone();
        let cutting = Background::start(move || cutter.cut(&rulesets, most))?;

        let mut done = 0;
        while let Ok(Promise { ruleset, objects, results }) = promises.next() {
            done += objects as u128;
            loop {
                match results.next()? {
                    Message::Piece(piece) => take(ruleset, piece, done)?,
                    Message::End(result) => break result?,
                }
            }
        }
        cutting.next()?
    }
}

struct Cutter {
    jobs: Sender<Job>,
    promises: Sender<Promise>,
    page_length: Arc<AtomicUsize>,
}

impl Cutter {
    fn cut(&self, rulesets: &[Arc<Conjecture>], most: u64) -> Result<Option<u32>> {
        for (ruleset, conjecture) in rulesets.iter().enumerate() {
            let hand_over = |page: Option<Page>| {
                let Some(page) = page else { return Ok(()) };
                let (sender, results) = channel(PIECES_PER_PAGE);
                self.promises.send(Promise { ruleset, objects: page.objects(), results })?;
                self.jobs.send(Job { ruleset, page, results: sender })
            };
            let mut open: Option<Page> = None;
            let mut page_start = 0;
            let mut count = 0;
            let mut left_out = None;
            let ending = conjecture.space.in_order(&mut |item| {
                if count == most {
                    left_out = Some(item.size());
                    bail!("no more objects are wanted");
                }
                count += 1;
                // Lines come out by the page, and must not wait for far larger objects.
                if item.size() >= next_rung(0, page_start) {
                    hand_over(open.take())?;
                }
                if open.is_none() {
                    page_start = item.size();
                }
                if !open.as_mut().is_some_and(|page| page.add(&item)) {
                    hand_over(open.take())?;
                    open.insert(Page::for_item(&item)).add(&item);
                }
                let length = self.page_length.load(Ordering::Relaxed);
                hand_over(open.take_if(|page| page.objects() >= length))
            });
            hand_over(open)?;
            if left_out.is_some() {
                return Ok(left_out);
            }
            ending?;
        }
        Ok(None)
    }
}

/// What the threads that evaluate have in common.
struct Workers {
    conjectures: Arc<[Arc<Conjecture>]>,
    is_ordered: bool,
    begin: Begin,
    jobs: Mutex<Background<Job>>,
    page_length: Arc<AtomicUsize>,
}

impl Workers {
    fn work(&self) -> Result<()> {
        let next = || self.jobs.lock().ok()?.next().ok();
        let mut in_use = None;
        while let Some(Job { ruleset, page, results }) = next() {
            let conjecture = &self.conjectures[ruleset];
            in_use.take_if(|(own, _)| *own != ruleset);
            let (_, reader) =
                in_use.get_or_insert_with(|| (ruleset, Reader::new(conjecture, self.is_ordered)));
            let start = Instant::now();
            let mut piece = (self.begin)(conjecture);
            let ending = reader.read(&page, &mut |row| {
                piece.add(row);
                if piece.is_full() {
                    results.send(Message::Piece(replace(&mut piece, (self.begin)(conjecture))))?;
                }
                Ok(())
            });
            self.adapt(page.objects(), start.elapsed());
            results.send(Message::Piece(piece))?;
            results.send(Message::End(ending))?;
        }
        Ok(())
    }

    fn adapt(&self, objects: usize, time: Duration) {
        if time > 2 * PAGE_TIME {
            self.page_length.store(objects.div_ceil(2), Ordering::Relaxed);
        } else if time < PAGE_TIME {
            self.page_length.fetch_max(LONGEST_PAGE.min(2 * objects), Ordering::Relaxed);
        }
    }
}
