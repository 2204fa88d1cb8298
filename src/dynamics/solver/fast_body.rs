//! A body that moved too far in a step for contacts alone to hold it.

use super::Outcome;
use crate::base::simd::Real;
use crate::state::body::{BodyState, Extent};

#[derive(Clone, Copy)]
pub(crate) struct FastBody {
    pub body: u32,
    /// Whether it kept within the way that its first velocities foretold, along which its pairs were tracked.
    pub was_foreseen: bool,
    pub is_projectile: bool,
}

impl FastBody {
    #[inline(always)]
    pub(super) fn new(body: u32, extent: &Extent, before: &BodyState, outcome: &Outcome, dt: f32) -> Self {
        let (way, turn) = (before.linear_velocity * dt, before.angular_velocity.length() * dt);
        let along = (outcome.translation.dot(way) * way.length_squared().recip_or_zero()).within(0.0, 1.0);
        let astray =
            (outcome.translation - way * along).length() + extent.swing * (outcome.turn.length() - turn).at_least(0.0);
        let was_tracked = extent.is_fast(way.length() + extent.swing * turn);
        let is_projectile = way.length() > 2.0 * extent.reach;
        Self { body, was_foreseen: was_tracked && !extent.is_fast(astray), is_projectile }
    }
}
