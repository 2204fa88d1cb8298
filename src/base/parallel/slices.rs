//! Views through which threads write to their own items of one slice.

use crate::base::simd::prefetch_whole;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};

/// Part of a slice, indexed as the whole is.
pub(crate) struct Window<'a, T> {
    pub(super) first: usize,
    pub(super) items: &'a mut [T],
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

    /// # Safety
    /// Nothing else may use this item while the result lives.
    #[inline(always)]
    pub unsafe fn item(&self, index: usize) -> &'a mut T {
        // SAFETY: by the contract.
        unsafe { &mut self.range(index..index + 1)[0] }
    }

    /// # Safety
    /// Nothing may write to this item while the result lives.
    #[inline(always)]
    pub unsafe fn read(&self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: in bounds by the check, and unchanged by the contract.
        unsafe { &*self.start.add(index) }
    }

    /// The address of an item, for the solver's gather and scatter.
    ///
    /// # Safety
    /// The index must be in range.
    #[inline(always)]
    pub unsafe fn address(&self, index: usize) -> *mut T {
        debug_assert!(index < self.len);
        // SAFETY: by the contract.
        unsafe { self.start.add(index) }
    }

    /// Asks for the memory of an item. Any index is harmless.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch_whole(self.start.wrapping_add(index));
    }
}
