//! Brings items that lie apart in memory into lanes.

use super::{F8, LANES, Lanes, Mask, Real};

/// `N` records for each of eight items. Those of a lane that is not set are zero.
pub(crate) struct LaneRecords<const N: usize>([[F8; LANES]; N]);

impl<const N: usize> LaneRecords<N> {
    pub const ZERO: Self = Self([[F8::ZERO; LANES]; N]);

    #[inline(always)]
    pub fn set(&mut self, lane: usize, records: [[f32; LANES]; N]) {
        for record in 0..N {
            self.0[record][lane] = F8(records[record]);
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [[f32; LANES]; N] {
        core::array::from_fn(|record| self.0[record][lane].0)
    }

    /// The fields of one record, each in lanes.
    #[inline(always)]
    pub fn fields<F: Lanes>(&self, record: usize) -> [F; LANES] {
        F::gather(self.0[record].each_ref())
    }
}

/// The mask of a field that was made from a `bool`.
#[inline(always)]
pub(crate) fn is_set<T: Real>(field: T) -> T::Mask {
    field.is_gt(T::zero())
}

#[inline(always)]
pub(crate) fn is_true_in(mask: impl Mask, lane: usize) -> bool {
    mask.bits() >> lane & 1 != 0
}
