//! A body that moved too far in a step for contacts alone to hold it.

use super::Outcome;
use crate::base::simd::Real;
use crate::state::body::Pace;

#[derive(Clone, Copy)]
pub(crate) struct FastBody {
    pub body: u32,
    /// See [`was_foreseen`].
    pub was_foreseen: bool,
    pub is_projectile: bool,
}

/// Whether a body kept within the way that its first velocities foretold, along which its pairs were tracked.
#[inline(always)]
pub(super) fn was_foreseen<T: Real>(before: &Pace<T>, outcome: &Outcome<T>, dt: f32) -> T::Mask {
    let (way, sway) = (before.linear * T::splat(dt), before.sway_speed() * T::splat(dt));
    let along = (outcome.translation.dot(way) * way.length_squared().recip_or_zero()).within(T::zero(), T::one());
    let astray =
        (outcome.translation - way * along).length() + (before.sway().of(outcome.turn) - sway).at_least(T::zero());
    before.extent.is_fast(way.length() + sway) & !before.extent.is_fast(astray)
}
