//! Work on another thread, which its caller may leave behind: one object may take any time.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use gainsay_math::limits::STACK_BYTES;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub const BROKEN: &str = "gainsay itself failed; please report this";

/// A result to come. Work that panics gives the error `BROKEN`.
pub struct Background<T>(Receiver<Box<dyn Any + Send>>, PhantomData<fn() -> T>);

impl<T: Send + 'static> Background<T> {
    /// Both are boxed, so that threads and channels are compiled only once.
    fn of(work: impl FnOnce() -> T + Send + 'static) -> (Background<T>, Box<dyn FnOnce() + Send>) {
        let (sender, result) = mpsc::channel();
        let background = Background(result, PhantomData);
        (background, Box::new(move || drop(sender.send(Box::new(work())))))
    }

    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Result<Background<T>> {
        let (background, work) = Background::of(work);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(work).context("cannot start a thread")?;
        Ok(background)
    }

    /// It starts after all that was queued before it.
    pub fn queue(pool: &ThreadPool, work: impl FnOnce() -> T + Send + 'static) -> Background<T> {
        let (background, work) = Background::of(work);
        // In a pool, a panic would abort the process.
        pool.spawn_fifo(move || drop(catch_unwind(AssertUnwindSafe(work))));
        background
    }

    /// `None` if it has not ended within this time.
    pub fn wait(&self, longest: Duration) -> Result<Option<T>> {
        match self.0.recv_timeout(longest) {
            Err(RecvTimeoutError::Disconnected) => bail!(BROKEN),
            result => Ok(result.ok().map(|any| *any.downcast().expect("the work gives a `T`"))),
        }
    }

    pub fn join(self) -> Result<T> {
        self.wait(Duration::MAX)?.context(BROKEN)
    }
}

pub fn pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.with_context(|| format!("cannot start {threads} threads; try fewer with --threads"))
}
