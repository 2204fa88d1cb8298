//! The memory of the C libraries: the host's callbacks, or else the system's.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::UnsafeCell;
use core::ffi::c_void;
use std::alloc::System;

#[derive(Clone, Copy)]
pub(super) struct HeapCallbacks {
    pub allocate: unsafe extern "C" fn(u64, u64, *mut c_void) -> *mut c_void,
    pub free: unsafe extern "C" fn(*mut c_void, u64, *mut c_void),
    pub reallocate: Option<unsafe extern "C" fn(*mut c_void, u64, u64, u64, *mut c_void) -> *mut c_void>,
    pub context: *mut c_void,
}

struct Chosen(UnsafeCell<Option<HeapCallbacks>>);

// SAFETY: keel.h has the host set it while no other call runs, and lets any thread call it.
unsafe impl Sync for Chosen {}

static CHOSEN: Chosen = Chosen(UnsafeCell::new(None));

/// # Safety
/// Nothing is allocated, and nothing is allocating.
pub(super) unsafe fn choose(callbacks: Option<HeapCallbacks>) {
    *CHOSEN.0.get() = callbacks;
}

/// The C libraries wrap this in an [`Allocator`](crate::Allocator).
pub struct HostHeap;

// SAFETY: keel.h gives the callbacks this contract, and they change only while nothing is allocated.
unsafe impl GlobalAlloc for HostHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match *CHOSEN.0.get() {
            Some(host) => (host.allocate)(layout.size() as u64, layout.align() as u64, host.context).cast(),
            None => System.alloc(layout),
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        match *CHOSEN.0.get() {
            Some(host) => (host.free)(memory.cast(), layout.size() as u64, host.context),
            None => System.dealloc(memory, layout),
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if (*CHOSEN.0.get()).is_none() {
            return System.alloc_zeroed(layout);
        }
        let memory = self.alloc(layout);
        if !memory.is_null() {
            memory.write_bytes(0, layout.size());
        }
        memory
    }

    /// If it cannot, the allocator around it moves the memory.
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(host) = *CHOSEN.0.get() else { return System.realloc(memory, layout, size) };
        host.reallocate.map_or(core::ptr::null_mut(), |reallocate| {
            reallocate(memory.cast(), layout.size() as u64, size as u64, layout.align() as u64, host.context).cast()
        })
    }
}
