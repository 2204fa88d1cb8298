//! A row's spring, as both the passes and the direct solver take it. It rests anywhere within a range.

use crate::base::simd::Real;

/// A drive is always damped, and a soft limit only outside its range.
#[inline(always)]
pub(super) fn acting_damping<T: Real>(damping: T, value: T, [low, high]: [T; 2]) -> T {
    damping.masked(low.is_eq(high) | value.is_lt(low) | value.is_gt(high))
}

/// The spring's pull toward each end of its range. `firmness` is the sum of its mass, damping and stiffness, so that
/// the pull moves the row by no more than `stride` in a substep.
#[inline(always)]
pub(super) fn pulls<T: Real>(stiffness: T, value: T, [low, high]: [T; 2], stride: T, firmness: T) -> [T; 2] {
    let strongest = stride * firmness;
    [
        (stiffness * (low - value)).within(-strongest, strongest),
        (stiffness * (high - value)).within(-strongest, strongest),
    ]
}
