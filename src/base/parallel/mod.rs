//! Spreads loops over threads. How work is cut never depends on how many there are, so neither do results.

mod pool;
mod queue;
#[cfg(test)]
mod tests;
mod thread;

use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};
pub use pool::{Pool, Scheduler};
use queue::JobQueue;
pub use queue::Task;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Runs loops on the calling thread and on whichever helpers turn up.
#[derive(Clone, Default)]
pub(crate) struct Workers {
    shared: Option<(Arc<JobQueue>, Pool)>,
}

impl Workers {
    pub const SERIAL: &Workers = &Workers { shared: None };

    pub fn new(pool: Pool) -> Self {
        Self { shared: (pool.threads() > 1).then(|| (Arc::default(), pool)) }
    }

    /// For reports only: work must not be cut by it.
    pub fn threads(&self) -> usize {
        self.shared.as_ref().map_or(1, |(_, pool)| pool.threads())
    }

    /// Calls `job` once for each index below `count`. A loop that starts while another runs stays on its own thread.
    pub fn for_each(&self, count: usize, job: impl Fn(usize) + Sync) {
        self.run(count, &job);
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        match &self.shared {
            Some((queue, pool)) if count > 1 && queue.try_run(pool, count, job) => {}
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
        assert!(indices.iter().step_by(size).is_sorted());
        let (len, items) = (items.len(), SharedSlice::new(items));
        let scratch = first_n(scratch, indices.len().div_ceil(size));
        self.for_each_mut(scratch, |chunk, scratch| {
            let own = &indices[chunk * size..indices.len().min((chunk + 1) * size)];
            let (first, end) = (own[0] as usize, indices.get((chunk + 1) * size).map_or(len, |&next| next as usize));
            // SAFETY: each window ends where the next begins.
            job(own, Window { first, items: unsafe { items.range(first..end) } }, scratch);
        });
        scratch
    }
}

/// Has a list hold `count` values without growing. Room to spare costs only address space, while each buffer that is
/// outgrown stays in the heap.
pub(crate) fn make_room<T>(list: &mut Vec<T>, count: usize) {
    const MOST_SPARE_BYTES: usize = 8 << 20;
    if list.capacity() < count {
        let spare = (7 * count).min(MOST_SPARE_BYTES / size_of::<T>().max(1)).max(count);
        list.reserve_exact(count + spare - list.len());
    }
}

/// The first `count` values of a list that only grows, so that their buffers are kept from step to step.
pub(crate) fn first_n<S: Default>(scratch: &mut Vec<S>, count: usize) -> &mut [S] {
    make_room(scratch, count);
    if scratch.len() < count {
        scratch.resize_with(count, S::default);
    }
    &mut scratch[..count]
}

/// Scratch values for tasks to borrow. There are only as many as have been in use at once, so they stay in cache.
#[derive(Default)]
pub(crate) struct ScratchPool<T>(Mutex<Vec<Box<T>>>);

impl<T: Default> ScratchPool<T> {
    /// Which value the task gets depends on timing, so nothing that it finds there may reach a result.
    pub fn lend<R>(&self, task: impl FnOnce(&mut T) -> R) -> R {
        let mut value = lock(&self.0).pop().unwrap_or_default();
        let result = task(&mut value);
        lock(&self.0).push(value);
        result
    }

    pub fn sum(&self, measure: impl Fn(&T) -> usize) -> usize {
        lock(&self.0).iter().map(|value| measure(value)).sum()
    }
}

/// Locks a mutex whose contents a panic cannot leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Part of a slice, indexed as the whole is.
pub(crate) struct Window<'a, T> {
    first: usize,
    items: &'a mut [T],
}

impl<T> Index<u32> for Window<'_, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize - self.first]
    }
}

impl<T> IndexMut<u32> for Window<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize - self.first]
    }
}

/// A slice that several threads write, each to items of its own.
pub(crate) struct SharedSlice<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: each item is used by one thread at a time, as the unsafe methods demand.
unsafe impl<T: Send> Sync for SharedSlice<'_, T> {}

impl<'a, T> SharedSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else may use these items while the result lives.
    #[inline(always)]
    pub unsafe fn range(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: in bounds by the check, and exclusive by the contract.
        unsafe { core::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// The address of an item. The index is checked in debug builds only.
    #[inline(always)]
    pub fn pointer(&self, index: usize) -> *mut T {
        debug_assert!(index < self.len);
        self.start.wrapping_add(index)
    }
}
