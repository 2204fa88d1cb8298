//! Blocks of memory that are taken ahead, and lent out in pieces. A piece may outlive the block's owner, and come back
//! on any thread.

use core::alloc::Layout;
use core::cell::UnsafeCell;
use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};
use talc::DefaultBinning;
use talc::base::Talc;
use talc::source::Manual;

/// Up to this, the system's allocator can shrink a block in place.
const ALIGN: usize = 16;
const LAST_RESORT_BYTES: usize = 64 << 10;
/// Four for each world that C can have. Any more lend nothing.
const MAX_LENDING: usize = 16 << 10;

/// It stands at the start of the memory that it manages. Each field is used only under [`locked`].
struct BlockHeader {
    heap: Talc<Manual, DefaultBinning>,
    addresses: Range<usize>,
    lent_bytes: usize,
    /// Once its owner has gone, the last piece to come back frees it.
    is_owned: bool,
}

/// The blocks that have something lent, by address. While there is none, freeing memory costs one load more.
struct Lending {
    count: AtomicUsize,
    blocks: UnsafeCell<[Option<Block>; MAX_LENDING]>,
}

// SAFETY: its blocks are used only under the lock.
unsafe impl Sync for Lending {}

static LENDING: Lending = Lending { count: AtomicUsize::new(0), blocks: UnsafeCell::new([None; MAX_LENDING]) };

impl Lending {
    /// Gives `action` the table, and how many of its blocks begin at or before an address.
    ///
    /// # Safety
    /// The lock is held.
    unsafe fn at<R>(&self, address: usize, action: impl FnOnce(&mut [Option<Block>], usize) -> R) -> R {
        // SAFETY: by the contract.
        let (blocks, count) = (unsafe { &mut *self.blocks.get() }, self.count.load(Relaxed));
        let before = blocks[..count].partition_point(|it| it.is_some_and(|it| it.0.addr().get() <= address));
        action(&mut blocks[..MAX_LENDING.min(count + 1)], before)
    }
}

/// A spin lock, since some systems' mutexes allocate.
fn locked<R>(action: impl FnOnce() -> R) -> R {
    static IS_LOCKED: AtomicBool = AtomicBool::new(false);
    while IS_LOCKED.swap(true, Acquire) {
        std::thread::yield_now();
    }
    let result = action();
    IS_LOCKED.store(false, Release);
    result
}

/// Valid from [`Block::take`] until [`Block::give_up`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Block(NonNull<BlockHeader>);

// SAFETY: its header is used only under the lock.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// Less would not hold the header and the heap's own lists.
    pub const LEAST_BYTES: usize = 16 << 10;

    pub fn take(bytes: usize) -> Option<Self> {
        let layout = Layout::from_size_align(bytes.max(Self::LEAST_BYTES), ALIGN).ok()?;
        // SAFETY: the size is not zero, and the memory is new.
        unsafe { NonNull::new(std::alloc::alloc(layout)).map(|start| Self::at(start, layout.size())) }
    }

    /// # Safety
    /// The memory is aligned, and is the block's alone from now on.
    unsafe fn at(start: NonNull<u8>, bytes: usize) -> Self {
        let (header, first) = (start.cast::<BlockHeader>(), start.addr().get());
        let (heap, addresses) = (Talc::new(Manual), first..first + bytes);
        // SAFETY: by the contract; and the heap gets only what lies past the header.
        unsafe {
            header.write(BlockHeader { heap, addresses, lent_bytes: 0, is_owned: true });
            (*header.as_ptr()).heap.claim(header.add(1).cast().as_ptr(), bytes - size_of::<BlockHeader>());
        }
        Self(header)
    }

    /// A small one in static memory, so that a refusal can still be put into words.
    pub fn last_resort() -> Self {
        #[repr(align(16))]
        struct Storage(UnsafeCell<[u8; LAST_RESORT_BYTES]>, UnsafeCell<Option<Block>>);
        // SAFETY: it is used only under the lock, and through pieces that are lent.
        unsafe impl Sync for Storage {}
        static STORAGE: Storage = Storage(UnsafeCell::new([0; LAST_RESORT_BYTES]), UnsafeCell::new(None));
        let start = NonNull::from(&STORAGE.0).cast::<u8>();
        // SAFETY: the lock is held, so the block is made once.
        locked(|| unsafe {
            let skipped = start.align_offset(ALIGN);
            *(*STORAGE.1.get()).get_or_insert_with(|| Self::at(start.add(skipped), LAST_RESORT_BYTES - skipped))
        })
    }

    /// Its size, and how much of that is lent.
    pub fn usage(self) -> [usize; 2] {
        // SAFETY: the block is valid, and the lock is held.
        locked(|| unsafe { [self.0.as_ref().addresses.len(), self.0.as_ref().lent_bytes] })
    }

    /// For a layout whose size is not zero.
    pub fn lend(self, layout: Layout) -> Option<NonNull<u8>> {
        locked(|| {
            // SAFETY: the block is valid, and the lock is held.
            let header = unsafe { &mut *self.0.as_ptr() };
            if header.lent_bytes == 0 && LENDING.count.load(Relaxed) == MAX_LENDING {
                return None;
            }
            // SAFETY: the size is not zero.
            let piece = unsafe { header.heap.allocate(layout) }?;
            if header.lent_bytes == 0 {
                // SAFETY: the lock is held.
                unsafe {
                    LENDING.at(header.addresses.start, |blocks, before| {
                        blocks[before..].rotate_right(1);
                        blocks[before] = Some(self);
                    });
                }
                LENDING.count.fetch_add(1, Relaxed);
            }
            header.lent_bytes += layout.size();
            Some(piece)
        })
    }

    pub fn give_up(self) {
        // SAFETY: the block is valid, and the lock is held.
        let is_idle = locked(|| unsafe {
            (*self.0.as_ptr()).is_owned = false;
            self.0.as_ref().lent_bytes == 0
        });
        if is_idle {
            self.free();
        }
    }

    /// For one that has no owner and nothing lent.
    fn free(self) {
        // SAFETY: nothing else uses it, and it came from the global allocator with this layout.
        unsafe {
            let (start, size) = (self.0.cast::<u8>().as_ptr(), self.0.as_ref().addresses.len());
            let layout = |size| Layout::from_size_align_unchecked(size, ALIGN);
            // Freed whole, it would teach glibc to keep blocks this large on its heap, where they stay resident.
            match std::alloc::realloc(start, layout(size), Self::LEAST_BYTES) {
                rest if rest.is_null() => std::alloc::dealloc(start, layout(size)),
                rest => std::alloc::dealloc(rest, layout(Self::LEAST_BYTES)),
            }
        }
    }

    /// The block that has lent this, if one has.
    #[inline]
    pub fn of(piece: *mut u8) -> Option<Self> {
        if LENDING.count.load(Relaxed) == 0 {
            return None;
        }
        // SAFETY: the lock is held, and a block in the list is valid.
        locked(|| unsafe {
            let nearest = LENDING.at(piece.addr(), |blocks, before| blocks[before.checked_sub(1)?]);
            nearest.filter(|it| it.0.as_ref().addresses.contains(&piece.addr()))
        })
    }

    /// # Safety
    /// It lent the piece, with this layout.
    pub unsafe fn take_back(self, piece: *mut u8, layout: Layout) {
        // SAFETY: by the contract, the block is in the list; and the lock is held.
        let is_done = locked(|| unsafe {
            let header = self.0.as_ptr();
            (*header).heap.deallocate(piece, layout);
            (*header).lent_bytes -= layout.size();
            if (*header).lent_bytes == 0 {
                LENDING.at(header.addr(), |blocks, before| blocks[before - 1..].rotate_left(1));
                LENDING.count.fetch_sub(1, Relaxed);
            }
            (*header).lent_bytes == 0 && !(*header).is_owned
        });
        if is_done {
            self.free();
        }
    }
}
