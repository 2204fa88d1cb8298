//! Restitution, and the impulses of a single impact.
//!
//! Bounces are settled at the start of each substep, and are never warm started. First each pair that is about to meet
//! is *struck*, as if it were alone, until none is: that passes an impact along a line of bodies. Then the pairs that
//! were coming together from the first are *sustained* at their parting speeds while everything else holds, so that a
//! ball comes back from a plate as it does from what the plate is fixed to.

use super::ContactScope;
use super::bundle::{ABSENT, ByPoint, ContactBundle, ContactRow};
use super::solve::load_of;
use crate::base::math::Vec3;
use crate::base::simd::{Lanes, Mask};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::dynamics::tolerances::SETTLED_BOUNCE;
use crate::state::contact::MAX_POINTS;

impl ContactBundle {
    /// The lanes in which a point with this speed would bounce. Only for a bundle that `bounces`.
    #[inline(always)]
    pub(super) fn is_bouncy<F: Lanes>(&self, speed: F, context: &SolveContext) -> F::Mask {
        self.bounce.restitution.load::<F>().is_gt(F::zero()) & speed.is_lt(F::splat(-context.tuning.bounce_threshold))
    }

    #[inline(always)]
    fn lands<F: Lanes>(&self, separation: F, speed: F, context: &SolveContext) -> F::Mask {
        let (h, fall) = (F::splat(context.h), self.bounce.fall.load::<F>());
        self.is_bouncy(speed, context) & (separation + (speed - fall * h) * h).is_lt(F::zero())
    }

    /// Notes the speed at which each point should part. Returns whether any bounces in this substep.
    #[inline(always)]
    pub(super) fn foresee<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        if !self.bounces {
            return false;
        }
        let speeds = self.speeds(rows, &self.gather::<F>(scope.bodies, Quantity::Velocity));
        self.bounce.rebounds = Default::default();
        let mut any = false;
        for index in 0..rows.len().min(MAX_POINTS) {
            let separation = rows[index].gap.load::<F>() - rows[index].hidden.load();
            let lands = self.lands(separation, speeds[index], scope.context);
            self.bounce.rebounds[index] = (-speeds[index] * self.bounce.restitution.load()).masked(lands).store();
            any |= lands.any();
        }
        any
    }

    /// Returns whether any lane bounced.
    ///
    /// A velocity is that at the middle of the substep before, so bodies that meet at a time t into this one do so
    /// `fall * (t + h / 2)` faster. They then move at their new velocity for all of it, so they are set back by t times
    /// the change. That keeps their energy, wherever in the substep they meet.
    #[inline(always)]
    pub(super) fn strike<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        if !self.bounces {
            return false;
        }
        let (context, before) = (scope.context, self.gather::<F>(scope.bodies, Quantity::Velocity));
        let [first, second] = self.gather::<F>(scope.bodies, Quantity::Displacement);
        let (mut speeds, mut separations) = (self.speeds(rows, &before), self.along(rows, &[first, second]));
        let mut time = F::splat(ABSENT);
        for index in 0..rows.len().min(MAX_POINTS) {
            separations[index] = rows[index].separation(separations[index]);
            let lands = self.lands(separations[index], speeds[index], context);
            time = F::select(lands, time.at_most(separations[index] / -speeds[index]), time);
        }
        let has_hit = time.is_lt(F::splat(ABSENT));
        if !has_hit.any() {
            return false;
        }
        // Bodies that are found overlapping met in the step before.
        let time = time.within(F::splat(-context.tuning.dt), F::splat(context.h));
        let lead = time * self.bounce.is_timed.load();
        let gain = self.bounce.fall.load::<F>() * (lead + F::splat(0.5 * context.h));
        for index in 0..rows.len().min(MAX_POINTS) {
            let touches = has_hit & (separations[index] + speeds[index] * time).is_lt(self.slop(context));
            speeds[index] = F::select(touches, speeds[index] - gain, F::splat(ABSENT));
        }
        let after = self.exchange(rows, before, &speeds, self.bounce.restitution.load(), scope);
        self.scatter(scope.bodies, Quantity::Velocity, after);
        let moved = [first - (after[0] - before[0]) * lead, second - (after[1] - before[1]) * lead];
        self.scatter(scope.bodies, Quantity::Displacement, moved);
        true
    }

    /// An impact of bodies that touch now. Returns whether it changed any speed by much.
    #[inline(always)]
    pub(super) fn collide<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        let before = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let (mut speeds, mut least, mut fastest) = (self.speeds(rows, &before), F::zero(), F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            speeds[index] = F::select(rows[index].is_used::<F>(), speeds[index], F::splat(ABSENT));
            (least, fastest) = (least.at_most(speeds[index]), fastest.at_least(rows[index].approach.load()));
        }
        let is_closing = least.is_lt(fastest * F::splat(-1e-4));
        if !is_closing.any() {
            return false;
        }
        // An impact that has ended is left alone, whichever others share its bundle.
        for index in 0..rows.len().min(MAX_POINTS) {
            speeds[index] = F::select(is_closing, speeds[index], F::splat(ABSENT));
        }
        let restitution = match self.bounces {
            true => self.bounce.restitution.load::<F>().masked(self.is_bouncy(least, scope.context)),
            false => F::zero(),
        };
        let after = self.exchange(rows, before, &speeds, restitution, scope);
        self.scatter(scope.bodies, Quantity::Velocity, after);
        true
    }

    /// Poisson's rule: the impulses that would stop `speeds`, times 1 + e. Friction follows, and in that order no
    /// impact gains energy, however far off centre it is. Returns the new velocities.
    #[inline(always)]
    fn exchange<F: Lanes>(
        &mut self,
        rows: &mut [ContactRow],
        mut velocity: [Motion<F>; 2],
        speeds: &ByPoint<F>,
        restitution: F,
        scope: &ContactScope,
    ) -> [Motion<F>; 2] {
        let none = [F::zero(); MAX_POINTS];
        let mut impulses = self.solve_points(rows, speeds, &none, none);
        let most = self.max_impulse.load::<F>() * F::splat(scope.context.substeps as f32);
        for index in 0..rows.len().min(MAX_POINTS) {
            let (row, total) = (&mut rows[index], impulses[index] * (F::one() + restitution));
            impulses[index] = total.at_most(most - row.total.load()).at_least(F::zero());
            row.total = (row.total.load::<F>() + impulses[index]).store();
            row.approach = row.approach.load::<F>().at_least(-speeds[index]).store();
        }
        self.press(rows, &mut velocity, &impulses);
        let slip = self.friction.slip(self.normal.load(), &velocity, scope.time);
        let friction = self.friction.impulse_against(slip, Vec3::zero(), load_of(rows, &impulses));
        self.friction.count(friction);
        self.rub(&mut velocity, friction);
        velocity
    }

    /// Takes in what striking has done. A point is sustained at no more than it was left with.
    #[inline(always)]
    pub(super) fn review<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        self.follow::<F>(rows, scope);
        self.bounce.sustained = Default::default();
        if !self.bounces {
            self.bounce.rebounds = Default::default();
            return;
        }
        let speeds = self.speeds(rows, &self.gather::<F>(scope.bodies, Quantity::Velocity));
        for index in 0..rows.len().min(MAX_POINTS) {
            let rebound = self.bounce.rebounds[index].load::<F>().at_most(speeds[index]);
            self.bounce.rebounds[index] = rebound.masked(self.is_firm::<F>(scope.context)).store();
        }
    }

    /// The least speed that a point may have while bounces are sustained.
    #[inline(always)]
    fn least_speed<F: Lanes>(&self, row: &ContactRow, index: usize, context: &SolveContext) -> F {
        let rebound = self.bounce.rebounds[index].load::<F>();
        F::select(
            rebound.is_gt(F::zero()),
            rebound,
            row.gap.load::<F>().at_least(F::zero()) * F::splat(-1.0 / context.h),
        )
    }

    /// Returns whether it changed any speed by much.
    #[inline(always)]
    pub(super) fn sustain<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        let mut velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let (mut speeds, mut changes) = (self.speeds(rows, &velocity), [F::zero(); MAX_POINTS]);
        for index in 0..rows.len().min(MAX_POINTS) {
            let slack = speeds[index] - self.least_speed(&rows[index], index, scope.context);
            speeds[index] = F::select(self.is_firm::<F>(scope.context), slack, F::splat(ABSENT));
            changes[index] = self.bounce.sustained[index].load();
        }
        let impulses = self.solve_points(rows, &speeds, &[F::zero(); MAX_POINTS], changes);
        let mut greatest = F::zero();
        for index in 0..rows.len().min(MAX_POINTS) {
            let row = &mut rows[index];
            changes[index] = impulses[index] - changes[index];
            self.bounce.sustained[index] = impulses[index].store();
            row.total = (row.total.load::<F>() + changes[index]).store();
            greatest = greatest.at_least(changes[index].abs() * row.response.load());
        }
        self.press(rows, &mut velocity, &changes);
        self.scatter(scope.bodies, Quantity::Velocity, velocity);
        greatest.is_gt(F::splat(SETTLED_BOUNCE * scope.context.tuning.bounce_threshold)).any()
    }
}
