//! A row's spring, as both the passes and the direct solver take it. It rests anywhere within a range.

use crate::base::simd::Real;
use crate::dynamics::solver::direct::Law;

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

/// The spring's laws below and above its range. Its stiffness is h² k, and its damping h c. It is made no firmer than
/// `rigid`.
pub(in crate::dynamics::solver) fn spring_laws(
    [stiffness, damping, speed]: [f64; 3],
    value: f64,
    rest: [f64; 2],
    [mass, stride, rigid]: [f64; 3],
    h: f32,
) -> [Law; 2] {
    let damping = acting_damping(damping, value, rest);
    let scale = (rigid / (stiffness + damping)).at_most(1.0);
    let (stiffness, damping) = (stiffness * scale, damping * scale);
    let pulls = pulls(stiffness, value, rest, stride, mass + stiffness + damping);
    pulls.map(|pull| Law { weight: stiffness + damping, offset: pull / f64::from(h) + damping * speed })
}
