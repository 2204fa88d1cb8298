//! The passes that run in every substep.

use super::ContactScope;
use super::bundle::{ABSENT, ByPoint, ContactBundle, ContactRow};
use super::friction::NormalLoad;
use crate::base::simd::{Lanes, Mask};
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::dynamics::solver::softness::Softness;
use crate::dynamics::tolerances::{CONTACT_DAMPING_RATIO, DEEPEST_IN_SCENERY};
use crate::state::contact::MAX_POINTS;

#[inline(always)]
pub(super) fn impulses_of<F: Lanes>(rows: &[ContactRow]) -> ByPoint<F> {
    let mut impulses = [F::zero(); MAX_POINTS];
    for index in 0..rows.len().min(MAX_POINTS) {
        impulses[index] = rows[index].impulse.load();
    }
    impulses
}

#[inline(always)]
pub(super) fn load_of<F: Lanes>(rows: &[ContactRow], impulses: &ByPoint<F>) -> NormalLoad<F> {
    let (mut impulse, mut moment) = (F::zero(), F::zero());
    for index in 0..rows.len().min(MAX_POINTS) {
        impulse += impulses[index];
        moment += impulses[index] * rows[index].lever.load();
    }
    NormalLoad { impulse, moment }
}

impl ContactBundle {
    /// Keeps the integrator from giving these impulses again in the next substep.
    #[inline(always)]
    pub(super) fn withdraw<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        self.add_impulses(rows, scope, F::one());
    }

    /// Has it give them, though they were not given in this one.
    #[inline(always)]
    pub(super) fn adopt<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        self.add_impulses(rows, scope, -F::one());
    }

    #[inline(always)]
    pub(super) fn add_impulses<F: Lanes>(&self, rows: &[ContactRow], scope: &ContactScope, sign: F) {
        let quantity = Quantity::Unconstrained;
        let (mut velocity, mut impulses) = (self.gather::<F>(scope.bodies, quantity), impulses_of::<F>(rows));
        for impulse in &mut impulses {
            *impulse *= sign;
        }
        self.press(rows, &mut velocity, &impulses);
        self.rub(&mut velocity, self.friction.impulse.load() * sign);
        if self.rolls {
            self.turn(&mut velocity, self.rolling.load() * sign);
        }
        self.scatter(scope.bodies, quantity, velocity);
    }

    /// Solves the points as springs; see [`Softness`]. One that stands clear may just close its gap within the substep.
    #[inline(always)]
    pub(super) fn spring<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let (context, is_stiff) = (scope.context, self.stiffening.load::<F>().is_gt(F::one()));
        let soft = Softness::new(context.stiffness, CONTACT_DAMPING_RATIO, context.h);
        let stiff = Softness::new(2.0 * context.stiffness, 0.5 * CONTACT_DAMPING_RATIO, context.h);
        let rate = F::select(is_stiff, F::splat(stiff.rate), F::splat(soft.rate));
        let spring_softness = F::select(is_stiff, F::splat(stiff.diagonal), F::splat(soft.diagonal));
        let bottom = F::select(is_stiff, self.thickness.load::<F>() * F::splat(-DEEPEST_IN_SCENERY), F::splat(-ABSENT));
        let closing = F::splat(1.0 / context.h);

        let mut velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let (mut speeds, old, mut softness) =
            (self.speeds(rows, &velocity), impulses_of::<F>(rows), [F::zero(); MAX_POINTS]);
        for index in 0..rows.len().min(MAX_POINTS) {
            let (row, gap) = (&rows[index], rows[index].gap.load::<F>());
            let is_clear = gap.is_gt(F::zero());
            let soft = spring_softness.masked(!is_clear);
            let as_spring = gap * F::select(is_clear, closing, rate) + soft * row.response.load() * old[index];
            // The bottom is a rigid stop beside the spring. Whichever allows less speed holds.
            let room = (gap - row.hidden.load() - bottom).at_least(gap);
            let as_stop = room * F::select(room.is_gt(F::zero()), closing, rate);
            softness[index] = soft.masked(as_spring.is_lt(as_stop));
            speeds[index] += as_spring.at_most(as_stop);
        }
        let load = self.settle(rows, &mut velocity, &speeds, &softness);
        // Friction changes slowly enough to wait for relaxing, but not under a fast body, nor when a blow has passed.
        if scope.manifolds.are_listed() || (load.impulse + load.impulse).is_lt(load_of(rows, &old).impulse).any() {
            self.resist_sliding(&mut velocity, load, scope.time);
        }
        self.scatter(scope.bodies, Quantity::Velocity, velocity);
    }

    /// Solves the points as rigid, which takes back the speed that the springs gave, and solves friction.
    #[inline(always)]
    pub(super) fn relax<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        self.follow::<F>(rows, scope);
        let mut velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let mut speeds = self.speeds(rows, &velocity);
        for index in 0..rows.len().min(MAX_POINTS) {
            let allowed = rows[index].gap.load::<F>().at_least(F::zero()) * F::splat(1.0 / scope.context.h);
            speeds[index] = match self.bounces {
                // A point that is about to bounce keeps its speed for that.
                true => {
                    let slack = speeds[index] + allowed;
                    F::select(self.is_bouncy(speeds[index], scope.context), slack.at_least(F::zero()), slack)
                }
                false => speeds[index] + allowed,
            };
        }
        let load = self.settle(rows, &mut velocity, &speeds, &[F::zero(); MAX_POINTS]);
        if self.rolls {
            self.resist_rolling(&mut velocity, load.impulse, scope.manifolds.are_listed());
        }
        self.resist_sliding(&mut velocity, load, scope.time);
        self.tally::<F>(rows);
        self.scatter(scope.bodies, Quantity::Velocity, velocity);
    }

    /// Brings the gaps to where the bodies now are.
    #[inline(always)]
    pub(super) fn follow<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let moved = self.along(rows, &self.gather::<F>(scope.bodies, Quantity::Displacement));
        for index in 0..rows.len().min(MAX_POINTS) {
            rows[index].gap = (rows[index].start.load::<F>() + moved[index]).store();
        }
    }

    /// Takes the place of relaxing after a direct solve.
    #[inline(always)]
    pub(super) fn follow_and_tally<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        self.follow::<F>(rows, scope);
        self.tally::<F>(rows);
    }

    /// Counts this substep's impulses.
    #[inline(always)]
    fn tally<F: Lanes>(&mut self, rows: &mut [ContactRow]) {
        for row in rows {
            row.total = (row.total.load::<F>() + row.impulse.load()).store();
        }
        self.friction.count(self.friction.impulse.load::<F>());
    }

    /// Sets the points' impulses for the substep, and applies the change.
    #[inline(always)]
    fn settle<F: Lanes>(
        &self,
        rows: &mut [ContactRow],
        velocity: &mut [Motion<F>; 2],
        speeds: &ByPoint<F>,
        softness: &ByPoint<F>,
    ) -> NormalLoad<F> {
        let mut changes = impulses_of::<F>(rows);
        let mut impulses = self.solve_points(rows, speeds, softness, changes);
        for index in 0..rows.len().min(MAX_POINTS) {
            impulses[index] = impulses[index].at_most(self.max_impulse.load());
            changes[index] = impulses[index] - changes[index];
            rows[index].impulse = impulses[index].store();
        }
        self.press(rows, velocity, &changes);
        load_of(rows, &impulses)
    }
}
