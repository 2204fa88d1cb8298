use super::{LANES, Lanes};
use bytemuck::cast;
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

/// For each set of lanes, their numbers in order, a byte each.
static PACKED_LANES: [u64; 1 << LANES] = {
    let (mut table, mut lanes) = ([0; 1 << LANES], 1usize);
    while lanes < table.len() {
        table[lanes] = table[lanes & (lanes - 1)] << 8 | lanes.trailing_zeros() as u64;
        lanes += 1;
    }
    table
};

/// A stack of rows of `COLUMNS` words, which takes any of eight rows at once without a branch.
///
/// It panics within eight of `N` rows.
pub(crate) struct LaneStack<const COLUMNS: usize, const N: usize> {
    len: usize,
    columns: [[MaybeUninit<u32>; N]; COLUMNS],
}

impl<const COLUMNS: usize, const N: usize> LaneStack<COLUMNS, N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { len: 0, columns: [const { [MaybeUninit::uninit(); N] }; COLUMNS] }
    }

    #[inline(always)]
    pub fn push(&mut self, row: [u32; COLUMNS]) {
        let len = self.len;
        self.columns.iter_mut().zip(row).for_each(|(column, word)| _ = column[len].write(word));
        self.len = len + 1;
    }

    /// Pushes the lanes that have a bit in `lanes`, lowest first.
    #[inline(always)]
    pub fn push_lanes<F: Lanes>(&mut self, columns: [[u32; LANES]; COLUMNS], lanes: u8) {
        let (len, order) = (self.len, PACKED_LANES[usize::from(lanes)].to_le_bytes());
        assert!(len <= N - LANES);
        for column in 0..COLUMNS {
            let packed: [u32; LANES] = cast(F::lookup([&cast(columns[column]); 2], &order).store());
            self.columns[column][len..len + LANES].copy_from_slice(&packed.map(MaybeUninit::new));
        }
        self.len = len + lanes.count_ones() as usize;
    }

    /// The first word of the last row.
    #[inline(always)]
    pub fn last(&self) -> u32 {
        self.column(0)[self.len.wrapping_sub(1)]
    }

    #[inline(always)]
    pub fn pop_if(&mut self, wanted: bool) {
        self.len = self.len.saturating_sub(wanted.into());
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[u32] {
        // SAFETY: `len` passes only rows that have been written.
        unsafe { core::slice::from_raw_parts(self.columns[column].as_ptr().cast(), self.len) }
    }

    /// Keeps the rows that pass, without a branch.
    #[inline(always)]
    pub fn retain(&mut self, test: impl Fn([u32; COLUMNS]) -> bool) {
        let mut kept = 0;
        for place in 0..self.len {
            let row = core::array::from_fn(|column| self.column(column)[place]);
            self.columns.iter_mut().zip(row).for_each(|(column, word)| _ = column[kept].write(word));
            kept += usize::from(test(row));
        }
        self.len = kept;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}
