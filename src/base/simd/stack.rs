use core::mem::MaybeUninit;

/// A stack for a lane kernel. It is not cleared first: that would be a call, around which every register is spilled.
///
/// `N` should be a power of two. The caller must keep within it, or old entries are overwritten.
pub(crate) struct Stack<T, const N: usize> {
    entries: [MaybeUninit<T>; N],
    len: usize,
}

impl<T: Copy, const N: usize> Stack<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Stack { entries: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: T) {
        self.push_if(true, entry);
    }

    /// Does not branch.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, entry: T) {
        debug_assert!(self.len < N);
        self.entries[self.len % N].write(entry);
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    pub fn room(&self) -> usize {
        N.saturating_sub(self.len)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: `len` passed this value only after this entry was written.
        Some(unsafe { self.entries[self.len % N].assume_init() })
    }
}
