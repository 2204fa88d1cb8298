//! The global allocator of the C libraries, which a Rust program may choose too.

use super::block::Block;
use super::spare::{Lender, note_installed};
use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

/// In bytes. A refusal of anything larger is passed on, since the caller may be able to bear it.
const SMALL: usize = 1024;

static HELD: AtomicUsize = AtomicUsize::new(0);

/// What it has taken from the allocator within, and not given back.
pub(crate) fn held_bytes() -> usize {
    HELD.load(Relaxed)
}

/// Wraps a program's allocator, so that a step can draw on memory that it has set aside.
///
/// With it, a step goes on when `A` refuses, and after [`World::reserve`](crate::World::reserve) does not call `A`.
/// Without it, a step only asks first whether there is room. Keel never installs it in a Rust program.
///
/// ```
/// #[global_allocator]
/// static HEAP: keel::Allocator<std::alloc::System> = keel::Allocator(std::alloc::System);
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator<A>(pub A);

impl<A> Allocator<A> {
    #[inline]
    fn take(layout: Layout, allocate: impl FnOnce() -> *mut u8, prepare: impl FnOnce(NonNull<u8>)) -> *mut u8 {
        note_installed();
        let mut is_lent = true;
        let own = || NonNull::new(allocate()).inspect(|_| is_lent = false);
        let last_resort = || (layout.size() <= SMALL).then(|| Block::last_resort().lend(layout)).flatten();
        let Some(memory) = Lender::current().or(layout, own).or_else(last_resort) else { return null_mut() };
        if is_lent {
            prepare(memory);
        } else {
            HELD.fetch_add(layout.size(), Relaxed);
        }
        memory.as_ptr()
    }
}

// SAFETY: each piece comes from `A` or from a block, and goes back to where it came from.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Allocator<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        Self::take(layout, || unsafe { self.0.alloc(layout) }, drop)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same, and the piece has that size.
        unsafe { Self::take(layout, || self.0.alloc_zeroed(layout), |piece| piece.write_bytes(0, layout.size())) }
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: by the caller's contract, it came from one of the two with this layout.
        unsafe {
            if let Some(block) = Block::of(memory) {
                return block.take_back(memory, layout);
            }
            self.0.dealloc(memory, layout);
        }
        HELD.fetch_sub(layout.size(), Relaxed);
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: by the caller's contract, the new layout is valid and the old is that of `memory`.
        unsafe {
            if !Lender::current().is_first() && Block::of(memory).is_none() {
                let resized = self.0.realloc(memory, layout, size);
                if !resized.is_null() {
                    HELD.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
                    return resized;
                }
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(memory, size.min(layout.size()));
                self.dealloc(memory, layout);
            }
            moved
        }
    }
}
