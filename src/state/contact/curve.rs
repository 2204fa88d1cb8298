//! Contacts whose geometry bends against the motion: a ball in a bowl or a loop, a disc that rocks on its rim.
//!
//! A manifold is straight while it lasts, so its push lags the true one by half its life. At speed the lag loses speed,
//! and the cure is to collide more often. Under a weight it gives energy, since the bodies sink into the curve and are
//! lifted out for nothing. The push that was missed opposed the motion, so the next manifold makes up for it as
//! friction.

use super::CachedManifold;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::state::body::Body;
use crate::state::tolerances::{CURVE_MEMORY, LASTING_CHANGE, MADE_UP_SHARE, ROCKING_PHASES, SMOOTH_CHANGE};

/// What a lag asks of the next manifold's life.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecycleHint {
    Usual,
    Shorter,
    OneStep,
}

/// Two bodies' motion at a contact.
#[derive(Clone, Copy)]
struct Passing {
    /// The second's centre of mass over the first's.
    linear: Vec3,
    spins: [Vec3; 2],
    /// Of the faster part of either outline.
    speed: f32,
    /// Of the one that turns faster.
    reach: f32,
}

impl Passing {
    #[inline]
    fn of([a, b]: [&Body; 2]) -> Self {
        let (own, other) = (&a.def.state, &b.def.state);
        let (linear, spins) =
            (other.linear_velocity - own.linear_velocity, [own.angular_velocity, other.angular_velocity]);
        let speed = linear.length() + a.extent.swing * spins[0].length() + b.extent.swing * spins[1].length();
        let reach = if spins[1].length_squared() > spins[0].length_squared() { b } else { a }.extent.reach;
        Self { linear, spins, speed, reach }
    }

    /// As it was on average over the last step.
    #[inline]
    fn lately(self, [a, b]: [&Body; 2], dt: f32) -> Self {
        let shift = |body: &Body| body.center.relative_to(body.previous.apply(body.mass.center));
        let spin = |body: &Body| {
            let turn = body.pose().rotation * body.previous.rotation.inverse();
            turn.vector() * (2.0 / dt).copysign(turn.w)
        };
        Self { linear: (shift(b) - shift(a)) / dt, spins: [spin(a), spin(b)], ..self }
    }

    #[inline]
    fn parting_speed(&self, manifold: &CachedManifold, anchor: Vec3) -> f32 {
        let turning = self.spins[1].cross(anchor - manifold.face.offset) - self.spins[0].cross(anchor);
        manifold.face.normal.dot(self.linear + turning)
    }
}

impl CachedManifold {
    /// In radians. A contact loses half the square of its turn between two collisions, as a share of its speed.
    pub const MOST_TURN: f32 = 0.02;

    /// How fast its normal has turned into the motion since it was `earlier`, `time` ago. No path is taken to be
    /// tighter than the `thickness` of the body on it.
    #[inline]
    pub fn turning_from(&self, earlier: Vec3, relative_velocity: Vec3, time: f32, thickness: f32) -> f32 {
        let turning = (earlier - self.face.normal).dot(relative_velocity.normalized()) / time;
        turning.at_most(relative_velocity.length() / thickness)
    }

    /// The rate of turning to go by, once `measured` has followed `old` by `time`. One fold is no curve, so it is let
    /// rise only from one collision to the next.
    #[inline]
    pub fn smoothed_turning(old: f32, measured: f32, time: f32) -> f32 {
        measured.within(old * CURVE_MEMORY / (CURVE_MEMORY + time), 4.0 * old + 0.5 * Self::MOST_TURN / time)
    }

    /// For a manifold that has taken over from `old`, which lasted for a `travel` of the bodies or for a step.
    #[inline]
    pub(super) fn make_up_for_lag(
        &mut self,
        old: &CachedManifold,
        bodies: [&Body; 2],
        travel: f32,
        dt: f32,
        gravity: f32,
    ) -> RecycleHint {
        let (Some(before), Some(now)) = (old.center_of_pressure(), self.center_of_pressure()) else {
            return RecycleHint::Usual;
        };
        let passing = Passing::of(bodies);
        let bend_of = |passing: &Passing| passing.parting_speed(old, before) - passing.parting_speed(self, now);
        // A quick rocking may have turned back since, so the lag goes by the motion that was made.
        let lately = passing.lately(bodies, dt);
        let bend = bend_of(&lately);
        let (life, square) = ((travel * passing.speed.recip_or_zero()).at_least(dt), passing.speed * passing.speed);
        // A rocking at the rate ω bends by ω² v² / g in each second. A bend of more than g loses more than it gives.
        if bend * gravity * life <= ROCKING_PHASES[0] * square || bend >= gravity * life {
            return RecycleHint::Usual;
        }
        let rocks_second = passing.spins[1].length_squared() > passing.spins[0].length_squared();
        let shift = now - before - (self.face.offset - old.face.offset).masked(rocks_second);
        // The friction acts on the coming motion, which differs from the present one as that does from the last.
        let growth = (2.0 * bend_of(&passing) - bend).abs() / bend;
        let share = MADE_UP_SHARE * (1.0 - bend / (gravity * life));
        // A shift across the rolling has done no work.
        let rolling = (lately.spins[1] - lately.spins[0]).cross(self.face.normal).normalized();
        let arm = share * (growth * shift.dot(rolling).abs()).at_most(SMOOTH_CHANGE * passing.reach);
        let turn = share * (growth * (self.face.normal - old.face.normal).length()).at_most(SMOOTH_CHANGE);
        self.surface.rolling_arm += arm;
        self.surface.static_friction += turn;
        self.surface.dynamic_friction += turn;
        match bend * gravity * life > ROCKING_PHASES[1] * square {
            _ if arm > LASTING_CHANGE * passing.reach || turn > LASTING_CHANGE => RecycleHint::OneStep,
            true => RecycleHint::Shorter,
            false => RecycleHint::Usual,
        }
    }

    #[inline]
    fn center_of_pressure(&self) -> Option<Vec3> {
        let (force, moment) =
            (self.force(), self.points().iter().fold(Vec3::ZERO, |sum, it| sum + it.anchor * it.force));
        (force > 0.0).then(|| moment / force)
    }
}
