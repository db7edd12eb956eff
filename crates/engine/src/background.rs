//! Work on other threads, which its caller may leave behind: one object may take any time.
//!
//! Work and results are boxed on their way, so that threads and channels are compiled only once.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use gainsay_math::limits::STACK_BYTES;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub const BROKEN: &str = "gainsay itself failed; please report this";

pub(crate) type Work = Box<dyn FnOnce() + Send>;
type Parcel = Box<dyn Any + Send>;

pub(crate) struct Sender<T>(mpsc::SyncSender<Parcel>, PhantomData<fn(T)>);

/// Results to come, as long as there is a sender. Work that panics gives the error `BROKEN`.
pub struct Background<T>(mpsc::Receiver<Parcel>, PhantomData<fn() -> T>);

/// A sender waits while so many results are not yet taken.
pub(crate) fn channel<T>(room: usize) -> (Sender<T>, Background<T>) {
    let (sender, receiver) = mpsc::sync_channel(room);
    (Sender(sender, PhantomData), Background(receiver, PhantomData))
}

impl<T: Send + 'static> Sender<T> {
    pub fn send(&self, result: T) -> Result<()> {
        send(&self.0, Box::new(result))
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Result<Background<T>> {
        let (sender, result) = channel(1);
        start(Box::new(move || drop(sender.send(work())))).map(|()| result)
    }

    /// It starts after all that was queued before it.
    pub fn queue(pool: &ThreadPool, work: impl FnOnce() -> T + Send + 'static) -> Background<T> {
        let (sender, result) = channel(1);
        queue(pool, Box::new(move || drop(sender.send(work()))));
        result
    }

    /// `None` if nothing has come within this time.
    pub fn wait(&self, longest: Duration) -> Result<Option<T>> {
        Ok(receive(&self.0, longest)?.map(|any| *any.downcast().expect("the sender gives a `T`")))
    }

    pub fn next(&self) -> Result<T> {
        self.wait(Duration::MAX)?.context(BROKEN)
    }
}

fn send(sender: &mpsc::SyncSender<Parcel>, parcel: Parcel) -> Result<()> {
    sender.send(parcel).ok().context("the result is no longer wanted")
}

fn receive(receiver: &mpsc::Receiver<Parcel>, longest: Duration) -> Result<Option<Parcel>> {
    match receiver.recv_timeout(longest) {
        Err(RecvTimeoutError::Disconnected) => bail!(BROKEN),
        parcel => Ok(parcel.ok()),
    }
}

fn start(work: Work) -> Result<()> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(work).map(drop).context("cannot start a thread")
}

fn queue(pool: &ThreadPool, work: Work) {
    // In a pool, a panic would abort the process.
    pool.spawn_fifo(move || drop(catch_unwind(AssertUnwindSafe(work))));
}

pub fn pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.with_context(|| format!("cannot start {threads} threads; try fewer with --threads"))
}

/// The result for each item, in order. Each thread of the pool takes one item at a time.
pub(crate) fn map<T: Sync, R: Send>(
    pool: &ThreadPool,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<Locked<Option<R>>> = items.iter().map(|_| Locked::default()).collect();
    share_out(pool, items.len(), &|place| *results[place].open() = Some(work(&items[place])));
    results.iter().filter_map(|result| result.open().take()).collect()
}

fn share_out(pool: &ThreadPool, count: usize, work: &(dyn Fn(usize) + Sync)) {
    let taken = AtomicUsize::new(0);
    let next = || Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&place| place < count);
    pool.broadcast(|_| std::iter::from_fn(next).for_each(work));
}

/// What another thread can look into at any moment, even after a panic.
#[derive(Default)]
pub struct Locked<T>(Mutex<T>);

impl<T> Locked<T> {
    pub fn open(&self) -> MutexGuard<'_, T> {
        gainsay_domain::locked(&self.0)
    }
}
