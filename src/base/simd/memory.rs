//! Hints that bring memory to the lanes sooner. None changes a result.

/// Asks for the cache line that holds the start of `item`.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch accepts any address, and SSE is part of x86-64.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for a line for each 64 of an item's first `bytes`.
#[inline(always)]
pub(crate) fn prefetch_bytes<T>(item: *const T, bytes: usize) {
    for offset in (0..bytes).step_by(64) {
        prefetch(item.wrapping_byte_add(offset));
    }
}

/// Asks for every line of an item.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: *const T) {
    prefetch_bytes(item, size_of::<T>());
    if align_of::<T>() < 64 {
        prefetch(item.wrapping_byte_add(size_of::<T>() - 1));
    }
}

/// Asks for a large array that is read at random to be moved onto huge pages, where a miss need not walk the page
/// tables as well. It takes about as long as a copy. Only Linux, from 6.1, listens.
pub(crate) fn gather_pages<T>(items: &[T]) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        const MADV_COLLAPSE: libc::c_int = 25;
        let start = items.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let whole = size_of_val(items).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if whole > 0 {
            // SAFETY: the range lies within the slice, and this advice keeps its contents.
            unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), whole, MADV_COLLAPSE) };
        }
    }
    let _ = items;
}

/// Where the items of an array lie, for code that knows nothing else of them.
#[derive(Clone, Copy)]
pub(crate) struct ItemPlaces {
    first: *const u8,
    stride: usize,
}

impl ItemPlaces {
    pub const NOWHERE: Self = Self { first: core::ptr::null(), stride: 0 };

    #[inline(always)]
    pub fn of<T>(items: &[T]) -> Self {
        Self { first: items.as_ptr().cast(), stride: size_of::<T>() }
    }

    /// Asks for an item's first four cache lines, which are about all of a collider or of a mesh's leaf.
    #[inline(always)]
    pub fn prefetch(self, index: u32) {
        prefetch_bytes(self.first.wrapping_add(index as usize * self.stride), 256);
    }
}
