//! A body that moved too far in a step for contacts alone to hold it.

use super::{Outcome, Tuning};
use crate::base::simd::Real;
use crate::state::body::Pace;

#[derive(Clone, Copy)]
pub(crate) struct FastBody {
    pub body: u32,
    /// See [`was_foreseen`].
    pub was_foreseen: bool,
    pub is_projectile: bool,
}

/// Whether a body kept within the way that its first velocities foretold, along which its pairs were tracked. One that
/// began too slow for that may go a slop farther than contacts hold, as whatever falls does in some step.
#[inline(always)]
pub(super) fn was_foreseen<T: Real>(before: &Pace<T>, outcome: &Outcome<T>, tuning: &Tuning) -> T::Mask {
    let (way, sway) = (before.linear * T::splat(tuning.dt), before.sway_speed() * T::splat(tuning.dt));
    let (extent, swayed) = (before.extent, before.sway().of(outcome.turn));
    let along = (outcome.translation.dot(way) * way.length_squared().recip_or_zero()).within(T::zero(), T::one());
    let astray = (outcome.translation - way * along).length() + (swayed - sway).at_least(T::zero());
    let untracked = outcome.translation.length() + swayed - tuning.slop_within(extent.thickness);
    !extent.is_fast(T::select(extent.is_fast(way.length() + sway), astray, untracked))
}
