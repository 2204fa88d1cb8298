//! The passes that run in every substep.

use super::{Bundle, Movers, Row, Softness, linear};
use crate::math::Vec3;
use crate::simd::Lanes;
use crate::solver::records::{Field, Motion, SharedRecords};
use crate::solver::workspace::Stage;

impl Bundle {
    #[inline(always)]
    pub(super) fn gather<F: Lanes>(&self, bodies: &SharedRecords, field: Field) -> [Motion<F>; 2] {
        [bodies.gather(&self.slots[0], field), bodies.gather(&self.slots[1], field)]
    }

    #[inline(always)]
    pub(super) fn scatter<F: Lanes>(&self, bodies: &SharedRecords, field: Field, [a, b]: [Motion<F>; 2]) {
        bodies.scatter(&self.slots[0], field, a);
        bodies.scatter(&self.slots[1], field, b);
    }

    #[inline(always)]
    pub(super) fn warm_start<F: Lanes>(&mut self, rows: &mut [Row], movers: &Movers, _: &Stage) {
        let velocity = self.gather::<F>(movers.bodies, Field::Velocity);
        self.scatter(movers.bodies, Field::Velocity, self.apply(velocity, self.impulse(rows)));
    }

    #[inline(always)]
    fn pay<F: Lanes>(&mut self, rows: &[Row], [mut a, mut b]: [Motion<F>; 2]) -> [Motion<F>; 2] {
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
    pub(super) fn spring<F: Lanes>(&mut self, rows: &mut [Row], movers: &Movers, stage: &Stage) {
        let velocity = self.pay::<F>(rows, self.gather(movers.bodies, Field::Velocity));
        let (relative, softness) = (self.relative(&velocity), Softness::of(stage));
        let (share, rate) = (F::splat(softness.share), F::splat(softness.rate));
        let change = if rows.is_empty() {
            let old = self.pin_impulse.load::<F>();
            let new = (old - self.pin_mass.load() * (relative.linear + self.gap.load() * rate)) * share;
            self.pin_impulse = new.store();
            linear(new - old)
        } else {
            // A spring lets through a share of the motion that there would be without it.
            let locks = self.pattern.locks();
            let leak = (relative - self.response(self.impulse(&rows[..locks]))) * (F::one() - share);
            let (pin, mut relative) = self.hold_pin(relative, leak.linear - self.gap.load() * (share * rate));
            for row in &mut rows[..locks] {
                let target = row.along(&leak) - row.above::<F>(0) * (share * rate);
                let change = (target - row.along(&relative)) * row.mass.load();
                row.push(&mut relative, change);
            }
            self.settle(rows, pin, relative, false, stage)
        };
        self.scatter(movers.bodies, Field::Velocity, self.apply(velocity, change));
    }

    /// Follows the bodies' move, and solves the locks and stops as rigid, unless the direct solver is to.
    #[inline(always)]
    pub(super) fn relax<F: Lanes>(&mut self, rows: &mut [Row], movers: &Movers, stage: &Stage) {
        let before = self.follow::<F>(rows, movers.attitudes);
        if self.is_braced {
            return;
        }
        let velocity = self.gather::<F>(movers.bodies, Field::Velocity);
        let relative = self.relative(&velocity);
        let change = if rows.is_empty() {
            let change = -(self.pin_mass.load() * relative.linear);
            self.pin_impulse = (before.linear + change).store();
            self.total.linear = (self.total.linear.load() + before.linear + change).store();
            linear(change)
        } else {
            let (pin, relative) = self.hold_locks(rows, relative);
            let change = self.settle(rows, pin, relative, true, stage);
            self.total = (self.total.load() + before + change).store();
            change
        };
        self.scatter(movers.bodies, Field::Velocity, self.apply(velocity, change));
    }

    /// Counts the impulses that the direct solver has left for this substep.
    #[inline(always)]
    pub(super) fn tally<F: Lanes>(&mut self, rows: &mut [Row], _: &Movers, _: &Stage) {
        self.total = (self.total.load() + self.impulse::<F>(rows)).store();
    }

    /// The impulse that brings the pin's motion to `target`, and the relative motion after it.
    #[inline(always)]
    pub(super) fn hold_pin<F: Lanes>(&self, relative: Motion<F>, target: Vec3<F>) -> (Vec3<F>, Motion<F>) {
        let change = self.pin_mass.load() * (target - relative.linear);
        (change, relative + self.response(linear(change)))
    }

    /// The same, for bringing the pin and the locks to rest.
    #[inline(always)]
    pub(super) fn hold_locks<F: Lanes>(&self, rows: &mut [Row], relative: Motion<F>) -> (Vec3<F>, Motion<F>) {
        let (pin, mut relative) = self.hold_pin(relative, Vec3::zero());
        for row in &mut rows[..self.pattern.locks()] {
            let change = -row.along(&relative) * row.mass.load();
            row.push(&mut relative, change);
        }
        (pin, relative)
    }

    /// Solves the rows after the locks, keeps every change of impulse, and returns their sum.
    #[inline(always)]
    fn settle<F: Lanes>(
        &mut self,
        rows: &mut [Row],
        pin: Vec3<F>,
        mut relative: Motion<F>,
        is_relaxing: bool,
        stage: &Stage,
    ) -> Motion<F> {
        for row in &mut rows[self.pattern.locks()..] {
            let old = row.impulse.load::<F>();
            let resting = old - row.along(&relative) * row.mass.load();
            row.push(&mut relative, row.settle(resting, is_relaxing, stage) - old);
        }
        let (pin, sum) = self.substitute(rows, pin);
        self.pin_impulse = (self.pin_impulse.load() + pin).store();
        for row in rows {
            row.impulse = (row.impulse.load::<F>() + row.change.load()).store();
        }
        sum
    }

    /// Adds to each lock's change, and the pin's, its answer to the later rows. Returns the pin's, and the sum of all.
    #[inline(always)]
    pub(super) fn substitute<F: Lanes>(&self, rows: &mut [Row], pin: Vec3<F>) -> (Vec3<F>, Motion<F>) {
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
        let pin = pin - self.pin_mass.load() * self.response(sum).linear;
        (pin, sum + linear(pin))
    }
}
