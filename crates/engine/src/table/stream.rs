//! Evaluates the objects on many threads, and hands back the results in order.
//!
//! One thread cuts the objects into pages. Each page has a channel of its own for its results, and
//! the caller reads those channels in turn. All channels are bounded, so memory stays flat. When
//! the caller leaves, each thread ends at its next send, and is not waited for.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use gainsay_domain::sampling::next_rung;

use super::Table;
use super::page::Page;
use super::reader::{Reader, Row};
use crate::background::{BROKEN, Background};
use crate::conjecture::Conjecture;

/// The columns of a batch still fit in a cache.
const LONGEST_PAGE: usize = 2_048;
/// Pages grow while they take less than this, and shrink so that slow objects reach every thread.
const PAGE_TIME: Duration = Duration::from_millis(20);
const PAGES_PER_THREAD: usize = 4;
const PIECES_PER_PAGE: usize = 2;

/// What makes something of the rows, on the threads that evaluate them. Each page gets a clone.
pub trait Gather: Clone + Send + 'static {
    type Piece: Send + 'static;

    fn add(&mut self, row: &Row);

    /// Whether what it has must be taken before the page ends.
    fn is_full(&self) -> bool;

    fn take(&mut self) -> Self::Piece;
}

/// A `Gather` of any kind, so that the threads and channels are compiled only once.
trait AnyGather: Send {
    /// Gives a piece if that has filled one.
    fn gather(&mut self, row: &Row) -> Option<AnyPiece>;

    fn last_piece(&mut self) -> AnyPiece;

    fn copy(&self) -> Box<dyn AnyGather>;
}

type AnyPiece = Box<dyn Any + Send>;

impl<G: Gather> AnyGather for G {
    fn gather(&mut self, row: &Row) -> Option<AnyPiece> {
        self.add(row);
        self.is_full().then(|| self.last_piece())
    }

    fn last_piece(&mut self) -> AnyPiece {
        Box::new(self.take())
    }

    fn copy(&self) -> Box<dyn AnyGather> {
        Box::new(self.clone())
    }
}

struct Job {
    ruleset: usize,
    page: Page,
    gather: Box<dyn AnyGather>,
    results: SyncSender<Message>,
}

enum Message {
    Piece(AnyPiece),
    End(Result<()>),
}

/// The results of a page, to come.
struct Promise {
    ruleset: usize,
    objects: usize,
    results: Receiver<Message>,
}

/// Gets each piece, after the number of its ruleset and before that of the objects gone through.
type Take<'a, P> = dyn FnMut(usize, P, u128) -> Result<()> + 'a;

impl Table {
    /// It ends at the first object that cannot be evaluated, after all before it were taken.
    pub(super) fn stream_all<G: Gather>(
        &self,
        gather: impl Fn(&Conjecture) -> G,
        take: &mut Take<G::Piece>,
    ) -> Result<()> {
        self.stream(u64::MAX, gather, take).map(drop)
    }

    /// The same, but it also ends once a ruleset has more than `most` objects, and then gives the
    /// size of the next.
    pub fn stream<G: Gather>(
        &self,
        most: u64,
        gather: impl Fn(&Conjecture) -> G,
        take: &mut Take<G::Piece>,
    ) -> Result<Option<u32>> {
        self.stream_any(most, &|each| Box::new(gather(each)), &mut |ruleset, piece, done| {
            take(ruleset, *piece.downcast().expect("a piece is of its gatherer's kind"), done)
        })
    }

    fn stream_any(
        &self,
        most: u64,
        gather: &dyn Fn(&Conjecture) -> Box<dyn AnyGather>,
        take: &mut Take<AnyPiece>,
    ) -> Result<Option<u32>> {
        let (job_sender, jobs) = sync_channel(PAGES_PER_THREAD * self.threads);
        let (promise_sender, promises) = sync_channel(PAGES_PER_THREAD * self.threads);
        let jobs = Arc::new(Mutex::new(jobs));
        let page_length = Arc::new(AtomicUsize::new(1));
        for _ in 0..self.threads {
            let worker = Worker {
                conjectures: self.conjectures.clone(),
                is_ordered: self.is_ordered,
                page_length: page_length.clone(),
            };
            let jobs = jobs.clone();
            Background::start(move || worker.work(&jobs))?;
        }
        drop(jobs);
        let cutter = Cutter { jobs: job_sender, promises: promise_sender, page_length };
        let rulesets: Vec<_> =
            self.conjectures.iter().map(|each| (each.clone(), gather(each))).collect();
        let cutting = Background::start(move || cutter.cut(&rulesets, most))?;

        let mut done = 0;
        for Promise { ruleset, objects, results } in promises {
            done += objects as u128;
            loop {
                match results.recv().context(BROKEN)? {
                    Message::Piece(piece) => take(ruleset, piece, done)?,
                    Message::End(result) => break result?,
                }
            }
        }
        cutting.join()?
    }
}

fn send<T>(sender: &SyncSender<T>, message: T) -> Result<()> {
    if sender.send(message).is_err() {
        bail!("the table is no longer wanted");
    }
    Ok(())
}

struct Cutter {
    jobs: SyncSender<Job>,
    promises: SyncSender<Promise>,
    page_length: Arc<AtomicUsize>,
}

impl Cutter {
    fn cut(
        &self,
        rulesets: &[(Arc<Conjecture>, Box<dyn AnyGather>)],
        most: u64,
    ) -> Result<Option<u32>> {
        for (ruleset, (conjecture, gather)) in rulesets.iter().enumerate() {
            let hand_over = |page: Option<Page>| {
                let Some(page) = page else { return Ok(()) };
                let (sender, results) = sync_channel(PIECES_PER_PAGE);
                send(&self.promises, Promise { ruleset, objects: page.objects(), results })?;
                send(&self.jobs, Job { ruleset, page, gather: gather.copy(), results: sender })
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

struct Worker {
    conjectures: Arc<[Arc<Conjecture>]>,
    is_ordered: bool,
    page_length: Arc<AtomicUsize>,
}

impl Worker {
    fn work(&self, jobs: &Mutex<Receiver<Job>>) -> Result<()> {
        let next = || jobs.lock().ok()?.recv().ok();
        let mut in_use = None;
        while let Some(Job { ruleset, page, mut gather, results }) = next() {
            in_use.take_if(|(own, _)| *own != ruleset);
            let (_, reader) = in_use.get_or_insert_with(|| {
                (ruleset, Reader::new(&self.conjectures[ruleset], self.is_ordered))
            });
            let start = Instant::now();
            let ending = reader.read(&page, &mut |row| {
                gather.gather(row).map_or(Ok(()), |piece| send(&results, Message::Piece(piece)))
            });
            self.adapt(page.objects(), start.elapsed());
            send(&results, Message::Piece(gather.last_piece()))?;
            send(&results, Message::End(ending))?;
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
