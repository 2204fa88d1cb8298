//! Spreads loops over threads. No result depends on how many there are.

mod deal;
mod pool;
mod queue;
mod scratch;
mod slices;
#[cfg(test)]
mod tests;
mod thread;

use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
pub(crate) use deal::Dealer;
pub use pool::{Pool, Scheduler};
use queue::JobQueue;
pub use queue::Task;
pub(crate) use scratch::{ScratchPool, first_n, make_room};
pub(crate) use slices::{SharedSlice, Window};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Runs loops on the calling thread and on whichever helpers turn up.
#[derive(Clone, Default)]
pub(crate) struct Workers {
    shared: Option<(Arc<JobQueue>, Pool)>,
}

impl Workers {
    pub const SERIAL: &Workers = &Workers { shared: None };

    pub fn new(pool: Pool) -> Self {
        Self { shared: (pool.threads() > 1).then(|| (Arc::new(JobQueue::new(pool.threads())), pool)) }
    }

    /// No result may depend on it.
    pub fn threads(&self) -> usize {
        self.shared.as_ref().map_or(1, |(_, pool)| pool.threads())
    }

    /// Calls `job` once for each index below `count`. A loop that starts while another runs stays on its own thread.
    pub fn for_each(&self, count: usize, job: impl Fn(usize) + Sync) {
        self.run(count, &job);
    }

    /// Has helpers begin the items, in order, while this thread does `own`, which may draw on those that are left. They
    /// then help with the loops of that. With the longest first, threads end together.
    pub fn meanwhile<'a, T: Sync>(
        &self,
        items: &'a [T],
        job: impl Fn(&T) + Sync,
        mut own: impl FnMut(&mut dyn Iterator<Item = &'a T>),
    ) {
        let next = AtomicUsize::new(0);
        let left = || core::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed)));
        let takers = items.len().min(self.threads());
        self.run_after(takers, &|_| left().for_each(&job), &mut || own(&mut left()));
    }

    fn run_after(&self, count: usize, job: &(dyn Fn(usize) + Sync), first: &mut dyn FnMut()) {
        match &self.shared {
            Some((queue, pool)) if count > 0 && queue.try_run_after(&|task| pool.spawn(task), count, job, first) => {}
            _ => {
                first();
                (0..count).for_each(job);
            }
        }
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        match &self.shared {
            Some((queue, pool)) if count > 1 && queue.try_run(&|task| pool.spawn(task), count, job) => {}
            _ => (0..count).for_each(job),
        }
    }

    /// Calls `job` for consecutive ranges of at most `size` indices that together make up `range`.
    pub fn for_each_range(&self, range: Range<usize>, size: usize, job: impl Fn(Range<usize>) + Sync) {
        self.for_each(range.len().div_ceil(size), |chunk| {
            let start = range.start + chunk * size;
            job(start..range.end.min(start + size));
        });
    }

    /// Calls `job` with the index of each chunk's first item, and the chunk.
    pub fn for_each_chunk<T: Send>(&self, items: &mut [T], size: usize, job: impl Fn(usize, &mut [T]) + Sync) {
        let (len, items) = (items.len(), SharedSlice::new(items));
        // SAFETY: the ranges do not overlap.
        self.for_each_range(0..len, size, |range| job(range.start, unsafe { items.range(range) }));
    }

    /// As [`Workers::for_each_chunk`], where each item also owns a run of `run` values in `others`.
    pub fn for_each_chunk_with<T: Send, U: Send>(
        &self,
        items: &mut [T],
        size: usize,
        (others, run): (&mut [U], usize),
        job: impl Fn(usize, &mut [T], &mut [U]) + Sync,
    ) {
        let others = SharedSlice::new(others);
        self.for_each_chunk(items, size, |first, chunk| {
            // SAFETY: the chunks do not overlap, so neither do their runs.
            let own = unsafe { others.range(first * run..(first + chunk.len()) * run) };
            job(first, chunk, own);
        });
    }

    /// Runs `job` on each owner with its span of `items`, `size` owners to a task. The spans must rise.
    pub fn for_each_span<O: Sync, T: Send>(
        &self,
        owners: &[O],
        size: usize,
        items: &mut [T],
        span: impl Fn(&O) -> Range<usize> + Sync,
        job: impl Fn(&O, &mut [T]) + Sync,
    ) {
        let ends = owners.iter().flat_map(|owner| [span(owner).start, span(owner).end]);
        assert!(ends.chain([items.len()]).is_sorted());
        let items = SharedSlice::new(items);
        self.for_each_range(0..owners.len(), size, |range| {
            // SAFETY: the spans are in range and do not overlap, and each owner is in one task.
            owners[range].iter().for_each(|owner| job(owner, unsafe { items.range(span(owner)) }));
        });
    }

    /// Calls `job` with each item and its index.
    pub fn for_each_mut<T: Send>(&self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        self.for_each_chunk(items, 1, |index, item| job(index, &mut item[0]));
    }

    /// Cuts `indices`, which must rise, into chunks. `job` gets each with its items and a scratch value of its own.
    ///
    /// Returns the scratch values that were used, in the order of their chunks.
    pub fn for_each_selection<'s, T: Send, S: Send + Default>(
        &self,
        items: &mut [T],
        indices: &[u32],
        size: usize,
        scratch: &'s mut Vec<S>,
        job: impl Fn(&[u32], Window<T>, &mut S) + Sync,
    ) -> &'s mut [S] {
        let nothing = &mut vec![(); items.len()];
        self.for_each_selection_in((items, nothing), indices, size, scratch, |own, both, part| job(own, both.0, part))
    }

    /// The same for two lists that have the same indices.
    pub fn for_each_selection_in<'s, T: Send, U: Send, S: Send + Default>(
        &self,
        (items, others): (&mut [T], &mut [U]),
        indices: &[u32],
        size: usize,
        scratch: &'s mut Vec<S>,
        job: impl Fn(&[u32], (Window<T>, Window<U>), &mut S) + Sync,
    ) -> &'s mut [S] {
        assert!(indices.iter().step_by(size).is_sorted());
        let (len, items, others) = (items.len().min(others.len()), SharedSlice::new(items), SharedSlice::new(others));
        self.for_each_part(scratch, indices.len().div_ceil(size), |chunk, scratch| {
            let own = &indices[chunk * size..indices.len().min((chunk + 1) * size)];
            let (first, end) = (own[0] as usize, indices.get((chunk + 1) * size).map_or(len, |&next| next as usize));
            // SAFETY: each window ends where the next begins.
            let (items, others) = unsafe { (items.range(first..end), others.range(first..end)) };
            job(own, (Window { first, items }, Window { first, items: others }), scratch);
        })
    }

    /// Calls `job` with each of the first `count` of `parts`, which are made if need be, and returns them.
    pub fn for_each_part<'s, S: Send + Default>(
        &self,
        parts: &'s mut Vec<S>,
        count: usize,
        job: impl Fn(usize, &mut S) + Sync,
    ) -> &'s mut [S] {
        let parts = first_n(parts, count);
        self.for_each_mut(parts, |index, part| {
            // In place, the length of a list would share its cache line with those that other threads push to.
            let mut own = core::mem::take(part);
            job(index, &mut own);
            *part = own;
        });
        parts
    }
}

/// Locks a mutex whose contents a panic cannot leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
