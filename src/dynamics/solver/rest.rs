//! Decides whether a body has been at rest for long enough to sleep.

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
    pub(super) fn judge(self, body: &mut Body, before: &BodyState, speed: f32, dt: f32) -> bool {
        let (rests, state) = (body.def.can_sleep && speed < self.speed, &body.def.state);
        body.rest_time = if rests { body.rest_time + dt } else { 0.0 };
        if rests {
            let turning = (state.angular_velocity - before.angular_velocity) * body.extent.reach;
            body.trend.take_in(state.linear_velocity - before.linear_velocity + turning, dt, self);
        } else {
            body.trend = Trend::default();
        }
        rests && body.rest_time >= self.time && !body.trend.is_gathering(self)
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
