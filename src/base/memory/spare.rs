//! Memory that is set aside before work that cannot stop half way, for the allocator to fall back on.

use super::block::Block;
use core::alloc::Layout;
use core::cell::Cell;
use core::ptr::NonNull;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

thread_local!(static LENDER: Cell<Lender> = const { Cell::new(Lender::NONE) });

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// Whether Keel's allocator has served this program yet.
pub(crate) fn is_installed() -> bool {
    IS_INSTALLED.load(Relaxed)
}

#[inline]
pub(super) fn note_installed() {
    if !is_installed() {
        IS_INSTALLED.store(true, Relaxed);
    }
}

/// The spare that a thread's allocations may draw on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lender {
    block: Option<Block>,
    /// Whether it is asked before the allocator is.
    is_first: bool,
}

impl Lender {
    pub const NONE: Self = Self { block: None, is_first: false };

    #[inline]
    pub fn current() -> Self {
        LENDER.get()
    }

    /// Makes it this thread's until the result is dropped. Its spare must last that long, or be replaced on this
    /// thread.
    #[inline]
    pub fn enter(self) -> impl Drop {
        struct Restore(Lender);
        impl Drop for Restore {
            fn drop(&mut self) {
                LENDER.set(self.0);
            }
        }
        Restore(LENDER.replace(self))
    }

    /// Takes the place of the one that this thread has entered.
    pub fn take_over(self) {
        LENDER.set(self);
    }

    /// Tries an allocation that work can do without, unless it would have to come from the spare.
    pub fn spared(allocate: impl FnOnce() -> bool) -> bool {
        let (is_first, _own) = (Self::current().is_first, Self::NONE.enter());
        !is_first && allocate()
    }

    /// Tries the allocator and the spare in turn.
    #[inline]
    pub(super) fn or(self, layout: Layout, allocate: impl FnOnce() -> Option<NonNull<u8>>) -> Option<NonNull<u8>> {
        let lend = || self.block?.lend(layout);
        if self.is_first { lend().or_else(allocate) } else { allocate().or_else(lend) }
    }

    #[inline]
    pub(super) fn is_first(self) -> bool {
        self.is_first
    }
}

/// Without Keel's allocator nothing could draw on one, so it is only asked for and given back.
pub(crate) struct Spare(Lender);

impl Default for Spare {
    fn default() -> Self {
        Self(Lender::NONE)
    }
}

impl Spare {
    /// With `is_first`, work that draws on it does not call the allocator while it lasts.
    pub fn new(bytes: usize, is_first: bool) -> Option<Self> {
        let _own = Lender::NONE.enter();
        let spare = Self(Lender { block: Some(Block::take(bytes)?), is_first });
        Some(if is_installed() { spare } else { Self::default() })
    }

    pub fn lender(&self) -> Lender {
        self.0
    }

    pub fn is_held(&self) -> bool {
        self.0.block.is_some()
    }

    pub fn is_first(&self) -> bool {
        self.0.is_first
    }

    pub fn undrawn(&self) -> usize {
        let [size, drawn] = self.usage();
        size - drawn
    }

    /// Its size, and how much of that has been drawn.
    pub fn usage(&self) -> [usize; 2] {
        self.0.block.map_or([0; 2], Block::usage)
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        let _own = Lender::NONE.enter();
        self.0.block.into_iter().for_each(Block::give_up);
    }
}
