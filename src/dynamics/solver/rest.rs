//! Decides whether a body has been at rest for long enough to sleep.

use super::Outcome;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::dynamics::tolerances::{STEADY_SHARE, TREND_SHARE, WAKEFUL_ACCELERATION};
use crate::state::body::{Body, BodyState, Trend};

/// When a body may sleep.
#[derive(Clone, Copy)]
pub(crate) struct SleepRule {
    /// No point of it moves faster than this.
    pub speed: f32,
    /// For this long.
    pub time: f32,
}

impl SleepRule {
    /// Takes in a step in which the body has moved on from `before`. Returns whether it may sleep.
    #[inline(always)]
    pub(super) fn judge(self, body: &mut Body, before: &BodyState, outcome: &Outcome, dt: f32) -> bool {
        let linear_speed = outcome.linear_velocity.length();
        if body.def.can_sleep && linear_speed < self.speed {
            let rim = body.rim_motion();
            let speed = linear_speed + rim(outcome.angular_velocity).length();
            // Travel counts too, since a body that is being pushed out of overlap has no velocity.
            let turning = rim(outcome.turn).length().at_most(body.extent.swing * outcome.turn.length());
            if speed.at_least(0.5 * (outcome.translation.length() + turning) / dt) < self.speed {
                let turning = rim(outcome.angular_velocity - before.angular_velocity);
                body.trend.take_in(outcome.linear_velocity - before.linear_velocity + turning, dt, self);
                body.rest_time += dt;
                return body.rest_time >= self.time && !body.trend.is_gathering(self);
            }
        }
        (body.rest_time, body.trend) = (0.0, Trend::default());
        false
    }
}

impl Trend {
    #[inline(always)]
    fn take_in(&mut self, change: Vec3, dt: f32, sleep: SleepRule) {
        let (memory, rate) = (TREND_SHARE * sleep.time, 1.0 / (TREND_SHARE * sleep.time + dt));
        (self.mean, self.size) = ((self.mean * memory + change) * rate, (self.size * memory + change.length()) * rate);
    }

    /// Whether the body is out of balance, however slow it still is.
    #[inline(always)]
    fn is_gathering(&self, sleep: SleepRule) -> bool {
        self.mean.length() > (WAKEFUL_ACCELERATION * sleep.speed).at_least(STEADY_SHARE * self.size)
    }
}
