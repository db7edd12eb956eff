//! A meter of each thread's work, which reads the same on every machine.
//!
//! Solvers count their steps, of some 4 ns each, and ask now and then whether to go on. The answer
//! is always yes, except within [`metered`].

use std::cell::Cell;

use crate::fault::{Eval, NoValue};

thread_local! {
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static ALLOWED: Cell<u64> = const { Cell::new(u64::MAX) };
    /// Whether some work was told to stop, and so may have given anything.
    static WAS_STOPPED: Cell<bool> = const { Cell::new(false) };
}

#[inline(always)]
pub fn count(steps: usize) {
    SPENT.set(SPENT.get().wrapping_add(steps as u64));
}

/// Work that is told so may end at once, with any result.
#[inline(always)]
pub fn is_overspent() -> bool {
    let is_overspent = SPENT.get() > ALLOWED.get();
    if is_overspent {
        WAS_STOPPED.set(true);
    }
    is_overspent
}

/// Counts steps, and stops work that has had too many.
#[inline(always)]
pub fn spend(steps: usize) -> Eval<()> {
    count(steps);
    if is_overspent() { Err(too_costly()) } else { Ok(()) }
}

#[cold]
fn too_costly() -> NoValue {
    NoValue::passing("it is too costly".into())
}

/// Gives the result unless the work was stopped for taking too many steps, and how many it took.
pub fn metered<T>(allowed: u64, work: impl FnOnce() -> T) -> (Option<T>, u64) {
    let outer = (SPENT.replace(0), ALLOWED.replace(allowed), WAS_STOPPED.replace(false));
    let result = work();
    let spent = SPENT.replace(outer.0);
    ALLOWED.set(outer.1);
    ((!WAS_STOPPED.replace(outer.2)).then_some(result), spent)
}
