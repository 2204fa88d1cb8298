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

/// On cache lines of its own, so that writing it takes nothing else from other cores.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

/// The part of each loop that one thread starts on. It is much the same in every pass, and so in that thread's cache.
#[derive(Default)]
struct Share {
    /// The first in the low half and the end in the high half.
    unclaimed: AtomicU64,
    has_owner: AtomicBool,
}

impl Share {
    /// Its owner takes from the front, and others from the back.
    fn claim(&self, is_own: bool) -> Option<usize> {
        let has_items = |range: u64| (range as u32) < (range >> 32) as u32;
        let shrunk = |range: u64| has_items(range).then(|| if is_own { range + 1 } else { range - (1 << 32) });
        let range = self.unclaimed.fetch_update(AcqRel, Relaxed, shrunk).ok()?;
        Some(if is_own { range as u32 as usize } else { (range >> 32) as usize - 1 })
    }
}

/// What idle helpers watch.
#[derive(Default)]
struct Notice {
    /// How many loops there have been, and how many shares the last has.
    loops: AtomicUsize,
    shares: AtomicUsize,
    job: UnsafeCell<Option<Job>>,
}

/// Where one loop at a time is posted.
#[derive(Default)]
struct Board {
    shares: Box<[Apart<Share>]>,
    notice: Apart<Notice>,
    done_by_helpers: Apart<AtomicUsize>,
    in_use: Apart<AtomicBool>,
    has_panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: `job` is written only by the holder of `in_use` while no item is claimed, and read only with a claim.
unsafe impl Sync for Board {}
// SAFETY: the job is `Sync`, and is not used after its poster returns.
unsafe impl Send for Board {}

impl Board {
    fn new(shares: usize) -> Self {
        Self { shares: (0..shares).map(|_| Apart::default()).collect(), ..Self::default() }
    }

    /// Posts the loop, calls `first`, and joins in. Returns false at once if another loop is running.
    fn try_run(&self, count: usize, job: &(dyn Fn(usize) + Sync), first: &mut dyn FnMut()) -> bool {
        if count > u32::MAX as usize || self.in_use.0.swap(true, Acquire) {
            return false;
        }
        let (shares, done_before) = (self.shares.len().min(count), self.done_by_helpers.0.load(Relaxed));
        self.post(job, count, shares);
        self.guard(first);

        let mut done_after = done_before.wrapping_add(count);
        for (share, is_own) in self.tour(0, shares) {
            while let Some(item) = share.claim(is_own) {
                self.guard(|| job(item));
                done_after = done_after.wrapping_sub(1);
            }
        }
        while !spin_until(|| self.done_by_helpers.0.load(Acquire) == done_after) {}

        let panic = self.has_panicked.load(Relaxed).then(|| {
            self.has_panicked.store(false, Relaxed);
            lock(&self.panic).take()
        });
        self.in_use.0.store(false, Release);
        panic.flatten().is_none_or(|payload| resume_unwind(payload))
    }

    /// For the holder of `in_use`, which must not let go of it until every item is done.
    fn post(&self, job: &(dyn Fn(usize) + Sync), count: usize, shares: usize) {
        let Apart(notice) = &self.notice;
        // SAFETY: nothing is claimed now, and the poster outlasts every claim, so the erased lifetime is kept.
        unsafe {
            let body = core::mem::transmute::<*const (dyn Fn(usize) + Sync + '_), *const (dyn Fn(usize) + Sync)>(job);
            *notice.job.get() = Some(Job { body, lender: Lender::current(), zone: Zone::innermost() });
        }
        // The poster starts first, so its share is rounded up.
        let start = |share: u64| (share * count as u64).div_ceil(shares as u64);
        for (index, Apart(share)) in (0..).zip(&self.shares[..shares]) {
            share.unclaimed.store(start(index + 1) << 32 | start(index), Release);
        }
        notice.shares.store(shares, Relaxed);
        notice.loops.store(notice.loops.load(Relaxed).wrapping_add(1), Release);
    }

    /// The first `shares`, from a thread's own onward, each with whether it is that.
    fn tour(&self, own: usize, shares: usize) -> impl Iterator<Item = (&Share, bool)> {
        (own..shares).chain(0..own.min(shares)).map(move |index| (&self.shares[index].0, index == own))
    }

    /// Keeps a panic for when the loop has ended.
    fn guard(&self, work: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            *lock(&self.panic) = Some(payload);
            self.has_panicked.store(true, Relaxed);
        }
    }

    /// Does what is left of the last loop, from the share `own` onward. Returns how many loops there had been.
    fn help(&self, own: usize) -> usize {
        let Apart(notice) = &self.notice;
        let seen = notice.loops.load(Acquire);
        self.tour(own, notice.shares.load(Relaxed)).for_each(|(share, is_own)| self.drain(share, is_own));
        seen
    }

    fn has_news(&self, seen: usize) -> bool {
        self.notice.0.loops.load(Relaxed) != seen
    }

    fn drain(&self, share: &Share, is_own: bool) {
        let Some(first) = share.claim(is_own) else { return };
        // SAFETY: until its items are counted as done, a claim keeps the poster waiting, and so its job alive.
        let (job, body) = unsafe {
            let job = (*self.notice.0.job.get()).expect("a claimed item has a job");
            (job, &*job.body)
        };
        let (within, mut done) = ((job.lender.enter(), job.zone.and_then(Zone::open)), 0);
        for item in core::iter::once(first).chain(core::iter::from_fn(|| share.claim(is_own))) {
            self.guard(|| body(item));
            done += 1;
        }
        drop(within);
        self.done_by_helpers.0.fetch_add(done, Release);
    }
}

pub(super) struct JobQueue {
    /// With a share for each thread. The first is the poster's.
    loops: Board,
    /// With one share, which all take from the front. Helpers see to it first, since its poster is busy.
    backlog: Board,
    /// Helpers that were asked for and have not left.
    helpers: AtomicUsize,
}

impl JobQueue {
    pub fn new(threads: usize) -> Self {
        Self { loops: Board::new(threads), backlog: Board::new(1), helpers: AtomicUsize::new(0) }
    }

    /// Runs the loop, or returns false at once if another is running.
    pub fn try_run(self: &Arc<Self>, spawn: &dyn Fn(Task), count: usize, job: &(dyn Fn(usize) + Sync)) -> bool {
        self.loops.try_run(count, job, &mut || self.call_helpers(spawn, count - 1))
    }

    /// The same for a loop that this thread joins only after `first`, which may run loops of its own.
    pub fn try_run_after(
        self: &Arc<Self>,
        spawn: &dyn Fn(Task),
        count: usize,
        job: &(dyn Fn(usize) + Sync),
        first: &mut dyn FnMut(),
    ) -> bool {
        self.backlog.try_run(count, job, &mut || {
            self.call_helpers(spawn, count);
            first();
        })
    }

    fn call_helpers(self: &Arc<Self>, spawn: &dyn Fn(Task), wanted: usize) {
        for _ in self.helpers.load(Relaxed)..wanted.min(self.loops.shares.len() - 1) {
            self.helpers.fetch_add(1, Relaxed);
            spawn(Task { queue: self.clone(), poster: thread::identity() });
        }
    }

    fn help(&self) {
        let (_floats, shares) = (StandardFloats::enter(), &self.loops.shares);
        let Some(own) = (1..shares.len()).find(|&it| !shares[it].0.has_owner.swap(true, Relaxed)) else { return };
        loop {
            let (backlogs, loops, mut idle_since) = (self.backlog.help(0), self.loops.help(own), None);
            while !spin_until(|| self.loops.has_news(loops) || self.backlog.has_news(backlogs)) {
                if idle_since.get_or_insert_with(Instant::now).elapsed() > LINGER {
                    return shares[own].0.has_owner.store(false, Relaxed);
                }
            }
        }
    }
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
