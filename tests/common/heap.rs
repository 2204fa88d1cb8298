//! An allocator that counts what each thread takes, and can be made to refuse.
#![allow(dead_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub allocations: usize,
    /// In bytes, above what was held at the start.
    pub held: isize,
    pub peak: isize,
}

/// Which allocations fail, counted from zero.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Only(usize),
    From(usize),
    /// All but the blocks that steps set aside.
    AllButSpares,
}

impl Refusal {
    fn applies(self, number: usize, layout: Layout) -> bool {
        match self {
            Self::Only(chosen) => number == chosen,
            Self::From(first) => number >= first,
            Self::AllButSpares => layout.align() != 16 || layout.size() < 256 << 10,
        }
    }
}

/// Blocks this small are never refused: Rust cannot report their failure.
const SMALL: usize = 64 << 10;

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, held: 0, peak: 0 }) };
    static REFUSES: Cell<Option<Refusal>> = const { Cell::new(None) };
    static CAP: Cell<isize> = const { Cell::new(isize::MAX) };
}

pub struct Counting;

// SAFETY: it passes every request on to the system's allocator, or refuses it.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, held, peak } = USAGE.get();
        let held = held.saturating_add(layout.size() as isize);
        let is_refused = REFUSES.get().is_some_and(|refusal| refusal.applies(allocations, layout));
        if is_refused || (held > CAP.get() && layout.size() > SMALL) {
            USAGE.set(Usage { allocations: allocations + 1, ..USAGE.get() });
            return std::ptr::null_mut();
        }
        USAGE.set(Usage { allocations: allocations + 1, held, peak: peak.max(held) });
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { held: USAGE.get().held - layout.size() as isize, ..USAGE.get() });
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn measure(action: impl FnOnce()) -> Usage {
    USAGE.take();
    action();
    USAGE.get()
}

/// Runs `action` with only `bytes` more to be had. If it cannot do without more, and does not say so, the process aborts.
pub fn capped<R>(bytes: usize, action: impl FnOnce() -> R) -> R {
    CAP.set(USAGE.get().held + bytes as isize);
    let result = action();
    CAP.set(isize::MAX);
    result
}

pub fn refusing<R>(refusal: Refusal, action: impl FnOnce() -> R) -> R {
    USAGE.take();
    REFUSES.set(Some(refusal));
    let result = action();
    REFUSES.set(None);
    result
}
