//! Buffers that are kept from step to step, so that a warm step allocates nothing.

use super::lock;
use crate::base::memory::{Footprint, Lender};
use std::sync::Mutex;

/// Has a list hold `count` values without growing. Room to spare costs only address space, while each buffer that is
/// outgrown stays in the heap.
pub(crate) fn make_room<T>(list: &mut Vec<T>, count: usize) {
    const MOST_SPARE_BYTES: usize = 8 << 20;
    if list.capacity() < count {
        let spare = (7 * count).min(MOST_SPARE_BYTES / size_of::<T>().max(1)).max(count);
        if !Lender::spared(|| list.try_reserve_exact(count + spare - list.len()).is_ok()) {
            list.reserve(count - list.len());
        }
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
}

impl<T: Footprint> Footprint for ScratchPool<T> {
    fn bytes(&self) -> usize {
        lock(&self.0).iter().map(|value| size_of::<T>() + T::bytes(value)).sum()
    }
}
