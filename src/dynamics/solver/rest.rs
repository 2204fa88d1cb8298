//! Decides whether bodies have been at rest for long enough to sleep.

use super::Outcome;
use crate::base::math::{Quat, Vec3};
use crate::base::simd::{LANES, LaneRecords, Lanes, is_set};
use crate::dynamics::tolerances::{STEADY_SHARE, TREND_SHARE, WAKEFUL_ACCELERATION};
use crate::state::body::{Body, Pace, Trend};

/// When a body may sleep.
#[derive(Clone, Copy)]
pub(crate) struct SleepRule {
    /// No point of it moves faster than this.
    pub speed: f32,
    /// For this long.
    pub time: f32,
}

/// How eight bodies have rested.
pub(super) struct Rest<F: Lanes> {
    pub time: F,
    pub trend: Trend<F>,
    pub may_sleep: F::Mask,
}

impl<F: Lanes> Rest<F> {
    #[inline(always)]
    pub fn none() -> Self {
        let zero = F::zero();
        Self { time: zero, trend: Trend { mean: Vec3::zero(), size: zero }, may_sleep: is_set(zero) }
    }
}

/// Maps a turn to about the most that it moves a body's rim: little, for a wire that turns about its own length.
struct RimLevers<F> {
    axes: Quat<F>,
    levers: Vec3<F>,
}

impl<F: Lanes> RimLevers<F> {
    /// A box's corner is √(3 I / m) from each principal axis. Twice that allows for mass that lies farther in.
    #[inline(always)]
    fn new(axes: Quat<F>, moments: Vec3<F>, mass: F, pace: &Pace<F>) -> Self {
        let (Vec3 { x, y, z }, reach) = (moments * (F::splat(12.0) / mass), Vec3::splat(pace.extent.reach));
        Self { axes, levers: Vec3::select(pace.is_dynamic, Vec3::new(x.sqrt(), y.sqrt(), z.sqrt()).min(reach), reach) }
    }

    /// In the principal axes.
    #[inline(always)]
    fn motion(&self, turn: Vec3<F>) -> Vec3<F> {
        self.axes.unrotate(turn).scaled(self.levers)
    }
}

impl SleepRule {
    /// What [`SleepRule::judge`] reads of a body.
    #[inline(always)]
    pub(super) fn records_of(body: &Body) -> [[f32; LANES]; 2] {
        let (Quat { x, y, z, w }, moments, Trend { mean, size }) = (body.mass.axes, body.mass.moments, body.trend);
        [
            [x, y, z, w, moments.x, moments.y, moments.z, body.mass.value],
            [mean.x, mean.y, mean.z, size, body.rest_time, body.def.can_sleep.into(), 0.0, 0.0],
        ]
    }

    /// Takes in a step in which the bodies have moved on from `before`.
    #[inline(always)]
    pub(super) fn judge<F: Lanes>(
        self,
        bodies: &LaneRecords<2>,
        before: &Pace<F>,
        outcome: &Outcome<F>,
        dt: f32,
    ) -> Rest<F> {
        let [i, j, k, w, x, y, z, mass] = bodies.fields::<F>(0);
        let rim = RimLevers::new(outcome.rotation * Quat::new(i, j, k, w), Vec3::new(x, y, z), mass, before);
        let [x, y, z, size, time, can_sleep, ..] = bodies.fields::<F>(1);

        let speed = outcome.linear_velocity.length() + rim.motion(outcome.angular_velocity).length();
        // Travel counts too, since a body that is being pushed out of overlap has no velocity.
        let turning = rim.motion(outcome.turn).length().at_most(before.extent.swing * outcome.turn.length());
        let speed = speed.at_least((outcome.translation.length() + turning) * F::splat(0.5 / dt));
        let is_slow = is_set(can_sleep) & speed.is_lt(F::splat(self.speed));

        let change = outcome.linear_velocity - before.linear
            + rim.axes.rotate(rim.motion(outcome.angular_velocity - before.angular));
        let (memory, rate) = (F::splat(TREND_SHARE * self.time), F::splat(1.0 / (TREND_SHARE * self.time + dt)));
        let (mean, size) = ((Vec3::new(x, y, z) * memory + change) * rate, (size * memory + change.length()) * rate);
        // A body that gathers speed is out of balance, however slow it still is.
        let is_gathering =
            mean.length().is_gt(F::splat(WAKEFUL_ACCELERATION * self.speed).at_least(F::splat(STEADY_SHARE) * size));
        let time = time + F::splat(dt);
        Rest {
            time: time.masked(is_slow),
            trend: Trend { mean: mean.masked(is_slow), size: size.masked(is_slow) },
            may_sleep: is_slow & time.is_ge(F::splat(self.time)) & !is_gathering,
        }
    }
}
