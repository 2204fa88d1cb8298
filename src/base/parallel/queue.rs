//! The queue on which one thread posts a loop and others claim its items.
//!
//! A loop ends when its items are done, never when all threads arrive, so a helper that comes late or not at all
//! delays nothing. Helpers linger between loops, since a step posts hundreds and waking a thread costs more than most.

use super::{lock, thread};
use crate::base::memory::Lender;
use crate::base::profile::Zone;
use crate::base::simd::StandardFloats;
use core::any::Any;
use core::cell::UnsafeCell;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long an idle helper waits for another loop: longer than a step's serial stretches, far shorter than a frame.
const LINGER: Duration = Duration::from_micros(400);
/// How often a waiting thread spins between offers to give up its core.
const SPINS: u32 = 256;

/// A loop, with what its poster's thread works under.
#[derive(Clone, Copy)]
struct Job {
    body: *const (dyn Fn(usize) + Sync),
    lender: Lender,
    zone: Option<&'static Zone>,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct JobQueue {
    /// The unclaimed items: the first in the low half and the end in the high half. The poster takes from the front and
    /// helpers from the back, so each meets much the same items in every pass and finds them in its cache.
    unclaimed: AtomicU64,
    done_by_helpers: AtomicUsize,
    job: UnsafeCell<Option<Job>>,
    in_use: AtomicBool,
    /// Helpers that were asked for and have not left.
    helpers: AtomicUsize,
    has_panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: `job` is written only by the holder of `in_use` while no item is claimed, and read only with a claim.
unsafe impl Sync for JobQueue {}
// SAFETY: the job is `Sync`, and is not used after its poster returns.
unsafe impl Send for JobQueue {}

impl JobQueue {
    /// Runs the loop, or returns false at once if another is running.
    pub fn try_run(
        self: &Arc<Self>,
        (threads, spawn): (usize, &dyn Fn(Task)),
        count: usize,
        job: &(dyn Fn(usize) + Sync),
    ) -> bool {
        if count > u32::MAX as usize || self.in_use.swap(true, Acquire) {
            return false;
        }
        // SAFETY: nothing is claimed now, and this call outlasts every claim, so the erased lifetime is kept.
        unsafe {
            let body = core::mem::transmute::<*const (dyn Fn(usize) + Sync + '_), *const (dyn Fn(usize) + Sync)>(job);
            *self.job.get() = Some(Job { body, lender: Lender::current(), zone: Zone::innermost() });
        }
        self.done_by_helpers.store(0, Relaxed);
        self.unclaimed.store((count as u64) << 32, Release);
        for _ in self.helpers.load(Relaxed)..threads.min(count) - 1 {
            self.helpers.fetch_add(1, Relaxed);
            spawn(Task { queue: self.clone(), poster: thread::identity() });
        }

        let mut left_to_helpers = count;
        while let Some(item) = self.claim(false) {
            self.run_item(item);
            left_to_helpers -= 1;
        }
        while !spin_until(|| self.done_by_helpers.load(Acquire) == left_to_helpers) {}

        let panic = self.has_panicked.load(Relaxed).then(|| {
            self.has_panicked.store(false, Relaxed);
            lock(&self.panic).take()
        });
        self.in_use.store(false, Release);
        panic.flatten().is_none_or(|payload| resume_unwind(payload))
    }

    fn claim(&self, from_back: bool) -> Option<usize> {
        let shrunk = |range: u64| has_items(range).then(|| if from_back { range - (1 << 32) } else { range + 1 });
        let range = self.unclaimed.fetch_update(AcqRel, Relaxed, shrunk).ok()?;
        Some(if from_back { (range >> 32) as usize - 1 } else { range as u32 as usize })
    }

    /// For a thread that has claimed an item, and not yet said that it is done.
    fn job(&self) -> Job {
        // SAFETY: the claim keeps the poster waiting, and so its job in place.
        unsafe { *self.job.get() }.expect("a claimed item has a job")
    }

    fn run_item(&self, item: usize) {
        // SAFETY: the claim on `item` keeps the poster waiting, and so its job alive.
        let job = unsafe { &*self.job().body };
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| job(item))) {
            *lock(&self.panic) = Some(payload);
            self.has_panicked.store(true, Relaxed);
        }
    }

    fn help(&self) {
        let _floats = StandardFloats::enter();
        loop {
            if let Some(first) = self.claim(true) {
                let within = (self.job().lender.enter(), self.job().zone.and_then(Zone::open));
                let mut done = 0;
                for item in core::iter::once(first).chain(core::iter::from_fn(|| self.claim(true))) {
                    self.run_item(item);
                    done += 1;
                }
                drop(within);
                self.done_by_helpers.fetch_add(done, Release);
            }
            let mut idle_since = None;
            while !spin_until(|| has_items(self.unclaimed.load(Relaxed))) {
                if idle_since.get_or_insert_with(Instant::now).elapsed() > LINGER {
                    return;
                }
            }
        }
    }
}

fn has_items(range: u64) -> bool {
    (range as u32) < (range >> 32) as u32
}

/// Spins briefly for `condition`. If that is not enough, lets another thread have the core and returns false.
fn spin_until(condition: impl Fn() -> bool) -> bool {
    for _ in 0..SPINS {
        if condition() {
            return true;
        }
        core::hint::spin_loop();
    }
    std::thread::yield_now();
    false
}

/// An offer to help with Keel's work. It may be run on any thread, at any time, or be dropped.
pub struct Task {
    queue: Arc<JobQueue>,
    poster: usize,
}

impl Task {
    /// Helps with whatever work there is, and returns once there has been none for a moment.
    pub fn run(self) {
        if thread::identity() != self.poster {
            self.queue.help();
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.queue.helpers.fetch_sub(1, Relaxed);
    }
}

impl core::fmt::Debug for Task {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
