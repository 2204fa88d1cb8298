//! The passes that run in every substep.

use super::{JointBundle, JointRow, JointScope, joint_softness, linear};
use crate::base::math::Vec3;
use crate::base::simd::{Lanes, Mask};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords};
use crate::state::joint::share_borne;

impl JointBundle {
    #[inline(always)]
    pub(super) fn gather<F: Lanes>(&self, bodies: &SharedRecords, quantity: Quantity) -> [Motion<F>; 2] {
        [bodies.gather(&self.slots[0], quantity), bodies.gather(&self.slots[1], quantity)]
    }

    #[inline(always)]
    pub(super) fn scatter<F: Lanes>(&self, bodies: &SharedRecords, quantity: Quantity, [a, b]: [Motion<F>; 2]) {
        bodies.scatter(&self.slots[0], quantity, a);
        bodies.scatter(&self.slots[1], quantity, b);
    }

    /// Has the integrator give these impulses in the next substep.
    #[inline(always)]
    pub(super) fn adopt<F: Lanes>(&self, rows: &[JointRow], bodies: &SharedRecords) {
        let (velocity, impulse) = (self.gather::<F>(bodies, Quantity::Unconstrained), self.impulse::<F>(rows));
        self.scatter(bodies, Quantity::Unconstrained, self.apply(velocity, impulse * -F::one()));
    }

    #[inline(always)]
    fn pay<F: Lanes>(&mut self, rows: &[JointRow], [mut a, mut b]: [Motion<F>; 2]) -> [Motion<F>; 2] {
        a.angular -= self.owed_spin[0].load();
        b.angular += self.owed_spin[1].load();
        self.owed_spin = Default::default();
        if !rows.is_empty() {
            let impulse = core::mem::take(&mut self.frames.owed_impulse).load::<F>();
            a.linear -= self.inverse_masses.change(0, impulse);
            b.linear += self.inverse_masses.change(1, impulse);
        }
        [a, b]
    }

    /// Solves the locks and stops as damped springs.
    #[inline(always)]
    pub(super) fn spring<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let velocity = self.pay::<F>(rows, self.gather(scope.bodies, Quantity::Velocity));
        let (relative, softness) = (self.relative(&velocity), joint_softness(scope.context));
        let (share, rate) = (F::splat(softness.share), F::splat(softness.rate));
        // The turn from +κ to -κ is rigid. A spring that bore it would be stretched, and be damped as it went round.
        let curving = self.curvature.load::<F>() * (F::splat(2.0) - share);
        let change = if rows.is_empty() {
            let old = self.point_impulse.load::<F>();
            let new = old * share
                - self.point_effective_mass.load() * ((relative.linear + self.gap.load() * rate) * share + curving);
            self.point_impulse = new.store();
            linear(new - old)
        } else {
            // A spring lets through a share of the motion that there would be without it.
            let locks = self.pattern.locks();
            let leak = (relative - self.response(self.impulse(&rows[..locks]))) * (F::one() - share);
            let (point, mut relative) =
                self.hold_point(relative, leak.linear - self.gap.load() * (share * rate) - curving);
            for row in &mut rows[..locks] {
                let target = row.along(&leak) + (row.holding_speed::<F>(false) - row.above::<F>(0) * rate) * share;
                let change = (target - row.along(&relative)) * row.mass.load();
                row.push(&mut relative, change);
            }
            self.settle(rows, point, relative, false, scope.context)
        };
        let change = if self.is_breakable { change - self.shed_excess(rows, false) } else { change };
        self.scatter(scope.bodies, Quantity::Velocity, self.apply(velocity, change));
    }

    /// Follows the bodies' move, and solves the locks and stops as rigid.
    #[inline(always)]
    pub(super) fn relax<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let before = self.follow::<F>(rows, &velocity, scope);
        let relative = self.relative(&velocity);
        let mut change = if rows.is_empty() {
            let change = self.point_effective_mass.load() * (self.curvature.load() - relative.linear);
            self.point_impulse = (before.linear + change).store();
            linear(change)
        } else {
            let (point, relative) = self.hold_locks(rows, relative);
            self.settle(rows, point, relative, true, scope.context)
        };
        if self.is_breakable {
            change = change - self.shed_excess(rows, true);
        }
        self.total = (self.total.load() + before + change).store();
        self.move_targets::<F>(rows, scope.context.h);
        self.scatter(scope.bodies, Quantity::Velocity, self.apply(velocity, change));
    }

    /// Takes the place of relaxing after a direct solve.
    #[inline(always)]
    pub(super) fn follow_and_tally<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        self.total = (self.total.load() + self.impulse::<F>(rows)).store();
        self.follow::<F>(rows, &self.gather(scope.bodies, Quantity::Velocity), scope);
        self.move_targets::<F>(rows, scope.context.h);
    }

    /// A target that moves is taken where it is at the end of the coming substep.
    #[inline(always)]
    pub(super) fn move_targets<F: Lanes>(&self, rows: &mut [JointRow], time: f32) {
        for row in rows.iter_mut().filter(|_| self.targets_move) {
            let shift = row.speed.load::<F>() * self.frames.moves_targets.load() * F::splat(time);
            row.rest = [(row.rest[0].load::<F>() + shift).store(), (row.rest[1].load::<F>() + shift).store()];
        }
    }

    /// Passes a bounce on through the point constraint and the locks.
    #[inline(always)]
    pub(super) fn hold<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        let (locks, relative) = (&mut rows[..self.pattern.locks()], self.relative(&velocity));
        let point = self.hold_locks(locks, relative).0;
        let mut impulse = self.substitute(locks, point).1;
        if self.is_breakable {
            impulse = impulse * self.share_borne(impulse, true);
        }
        self.total = (self.total.load() + impulse).store();
        self.scatter(scope.bodies, Quantity::Velocity, self.apply(velocity, impulse));
    }

    /// The share of an impulse that breakable joints can still give in this step. If `is_final`, those that cannot give
    /// it all have broken.
    #[inline(always)]
    fn share_borne<F: Lanes>(&mut self, impulse: Motion<F>, is_final: bool) -> F {
        let (total, strength) = (self.total.load::<F>(), &mut *self.strength);
        let share = share_borne(total.linear, impulse.linear, strength.budgets[0].load())
            .at_most(share_borne(total.angular, impulse.angular, strength.budgets[1].load()))
            .masked(strength.has_broken.load::<F>().is_eq(F::zero()));
        if is_final {
            strength.has_broken = F::one().masked(share.is_lt(F::one())).store();
        }
        share
    }

    /// Cuts this substep's impulses to what the joints can bear, and returns what was cut.
    #[inline(always)]
    fn shed_excess<F: Lanes>(&mut self, rows: &mut [JointRow], is_final: bool) -> Motion<F> {
        let impulse = self.impulse::<F>(rows);
        let share = self.share_borne(impulse, is_final);
        self.scale_impulses(rows, share);
        impulse * (F::one() - share)
    }

    #[inline(always)]
    pub(super) fn scale_impulses<F: Lanes>(&mut self, rows: &mut [JointRow], share: F) {
        if share.is_lt(F::one()).any() {
            self.point_impulse = (self.point_impulse.load() * share).store();
            for row in rows {
                row.impulse = (row.impulse.load::<F>() * share).store();
            }
        }
    }

    /// The impulse that brings the point constraint's motion to `target`, and the relative motion after it.
    #[inline(always)]
    pub(super) fn hold_point<F: Lanes>(&self, relative: Motion<F>, target: Vec3<F>) -> (Vec3<F>, Motion<F>) {
        let change = self.point_effective_mass.load() * (target - relative.linear);
        (change, relative + self.response(linear(change)))
    }

    /// The same, for holding the point constraint and the locks as they are.
    #[inline(always)]
    pub(super) fn hold_locks<F: Lanes>(&self, rows: &mut [JointRow], relative: Motion<F>) -> (Vec3<F>, Motion<F>) {
        let (point, mut relative) = self.hold_point(relative, self.curvature.load());
        for row in &mut rows[..self.pattern.locks()] {
            let change = (row.holding_speed::<F>(true) - row.along(&relative)) * row.mass.load();
            row.push(&mut relative, change);
        }
        (point, relative)
    }

    /// Solves the rows after the locks, keeps every change of impulse, and returns their sum.
    #[inline(always)]
    fn settle<F: Lanes>(
        &mut self,
        rows: &mut [JointRow],
        point: Vec3<F>,
        mut relative: Motion<F>,
        is_relaxing: bool,
        context: &SolveContext,
    ) -> Motion<F> {
        for row in &mut rows[self.pattern.locks()..] {
            let old = row.impulse.load::<F>();
            let resting = old - row.along(&relative) * row.mass.load();
            let new = row.settle(resting, is_relaxing, context);
            row.push(&mut relative, new - old);
        }
        let (point, sum) = self.substitute(rows, point);
        self.point_impulse = (self.point_impulse.load() + point).store();
        for row in rows {
            row.impulse = (row.impulse.load::<F>() + row.change.load()).store();
        }
        sum
    }

    /// Adds to each lock's change, and the point constraint's, its answer to the later rows. Returns the point
    /// constraint's, and the sum of all.
    #[inline(always)]
    pub(super) fn substitute<F: Lanes>(&self, rows: &mut [JointRow], point: Vec3<F>) -> (Vec3<F>, Motion<F>) {
        let mut sum = linear(Vec3::<F>::zero());
        for index in (0..rows.len()).rev() {
            let row = &mut rows[index];
            if index < self.pattern.locks() {
                let response = row.response.load::<F>();
                let disturbance = response.linear.dot(sum.linear) + response.angular.dot(sum.angular);
                row.change = (row.change.load::<F>() - disturbance * row.mass.load()).store();
            }
            row.add_to(&mut sum, row.change.load());
        }
        let point = point - self.point_effective_mass.load() * self.response(sum).linear;
        (point, sum + linear(point))
    }
}
