//! The codes of positions under one fold, in an open hash table that the threads share.
//!
//! Looking up and storing take no lock. A thread takes one only to book room for its next few
//! entries, and then learns whether the table has moved to larger slots. What it stored in the old
//! ones meanwhile may be lost, which costs a little time and nothing else.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use gainsay_domain::locked;
use gainsay_language::Eval;

use super::keys::Key;
use crate::file::budget::{self, Lease};

const BOOKED_AT_ONCE: usize = 256;
/// A table with fewer stays in the nearer caches.
const CACHED_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub code: u32,
    /// The positions of the longest play that was followed from here, so at least 1.
    pub height: u32,
}

/// Either word is 0 until it is written.
#[derive(Default)]
#[repr(align(16))]
struct Slot {
    key: AtomicU64,
    entry: AtomicU64,
}

struct Slots {
    all: Vec<Slot>,
    _lease: Lease,
}

impl Default for Slots {
    fn default() -> Slots {
        Slots { all: vec![Slot::default()], _lease: Lease::default() }
    }
}

impl Slots {
    /// Keys keep their order when the table grows, so moving them is one pass through memory.
    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(mixed) * self.all.len() as u128) >> 64) as usize
    }

    /// The slot with this key, or else the free one where it belongs, and which of the two.
    #[inline(always)]
    fn find(&self, key: Key) -> (&Slot, bool) {
        let mut place = self.home(key);
        loop {
            let slot = &self.all[place];
            match slot.key.load(Relaxed) {
                found if found == key => return (slot, true),
                0 => return (slot, false),
                _ => place = if place + 1 == self.all.len() { 0 } else { place + 1 },
            }
        }
    }

    fn grown(&self) -> Eval<Slots> {
        let wanted = (2 * self.all.len()).max(4 * BOOKED_AT_ONCE);
        let count = wanted.min(budget::bytes_left()? / size_of::<Slot>());
        let (mut all, mut lease) = (Vec::new(), Lease::default());
        lease.set(count * size_of::<Slot>())?;
        if count < wanted / 4 * 3 || all.try_reserve_exact(count).is_err() {
            return Err(budget::exhausted());
        }
        ask_for_huge_pages(all.spare_capacity_mut());
        all.resize_with(count, Slot::default);
        let grown = Slots { all, _lease: lease };
        for old in &self.all {
            let (key, entry) = (old.key.load(Relaxed), old.entry.load(Relaxed));
            if key != 0 {
                let (new, _) = grown.find(key);
                new.key.store(key, Relaxed);
                new.entry.store(entry, Relaxed);
            }
        }
        Ok(grown)
    }
}

/// With small pages, nearly every lookup in a large table also misses the cache of addresses.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is empty or within `memory`, and this advice changes no contents.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

/// The newest slots, and how many of them are booked.
#[derive(Default)]
pub struct SharedTable(Mutex<(Arc<Slots>, usize)>);

/// One thread's hold on a [`SharedTable`].
#[derive(Default)]
pub struct Table {
    slots: Arc<Slots>,
    booked: usize,
}

impl Table {
    /// Has the processor fetch the slots of these keys side by side, ahead of their lookups.
    #[inline]
    pub fn fetch(&self, keys: impl Iterator<Item = Key>) {
        let slots = &*self.slots;
        if slots.all.len() < CACHED_SLOTS {
            return;
        }
        for slot in keys.map(|key| &slots.all[slots.home(key)]) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has this instruction, which changes no memory.
            unsafe {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(slot).cast());
            }
            #[cfg(not(target_arch = "x86_64"))]
            slot.key.load(Relaxed);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Entry> {
        let (slot, true) = self.slots.find(key) else { return None };
        let word = slot.entry.load(Relaxed);
        (word != 0).then_some(Entry { code: word as u32, height: (word >> 32) as u32 })
    }

    /// It must always be given the same `shared`, as `book` must.
    #[inline]
    pub fn insert(&mut self, shared: &SharedTable, key: Key, entry: Entry) -> Eval<()> {
        self.book(shared)?;
        loop {
            let (slot, is_there) = self.slots.find(key);
            if is_there || slot.key.compare_exchange(0, key, Relaxed, Relaxed).is_ok() {
                slot.entry.store(u64::from(entry.height) << 32 | u64::from(entry.code), Relaxed);
                self.booked -= usize::from(!is_there);
                return Ok(());
            }
        }
    }

    /// Sees that there is room for one more entry.
    #[inline]
    pub fn book(&mut self, shared: &SharedTable) -> Eval<()> {
        if self.booked > 0 {
            return Ok(());
        }
        let (slots, booked) = &mut *locked(&shared.0);
        self.slots = slots.clone();
        if *booked + BOOKED_AT_ONCE > slots.all.len() / 8 * 5 {
            *slots = Arc::new(slots.grown()?);
            self.slots = slots.clone();
        }
        *booked += BOOKED_AT_ONCE;
        self.booked = BOOKED_AT_ONCE;
        Ok(())
    }
}
