//! The search for the best face, edge or axis among blocks of eight.

use crate::base::simd::{LANES, Lanes, Mask};

/// The greatest of values that are offered eight at a time, and its place among them.
#[derive(Clone, Copy)]
pub(super) struct Greatest<F> {
    value: F,
    /// The block in which each lane saw its value.
    block: F,
}

impl<F: Lanes> Greatest<F> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { value: F::splat(f32::NEG_INFINITY), block: F::zero() }
    }

    #[inline(always)]
    pub fn offer(&mut self, block: usize, value: F) {
        self.block = F::select(value.is_gt(self.value), F::splat(block as i32 as f32), self.block);
        self.value = value.at_least(self.value);
    }

    #[inline(always)]
    pub fn offer_where(&mut self, block: usize, value: F, mask: F::Mask) {
        self.offer(block, F::select(mask, value, F::splat(f32::NEG_INFINITY)));
    }

    /// The value is minus infinity if nothing was offered.
    #[inline(always)]
    pub fn get(self) -> (f32, usize) {
        let value = self.value.greatest();
        let lane = self.value.is_eq(F::splat(value)).bits().trailing_zeros() as usize % LANES;
        (value, self.block.store().0[lane] as i32 as usize * LANES + lane)
    }
}
