//! The passes that run in every substep.

use super::{Bundle, DAMPING_RATIO, Friction, Row};
use crate::math::Vec3;
use crate::simd::Lanes;
use crate::solver::records::{Field, Motion, SharedRecords};
use crate::solver::workspace::Stage;

/// Walks a patch's rows. Along the normal it tracks one speed, and moves the centres of mass once at the end.
pub(super) struct Walk<F> {
    pub motion: [Motion<F>; 2],
    closing: F,
    /// The sum of the impulses so far.
    pub pushed: F,
}

impl<F: Lanes> Walk<F> {
    #[inline(always)]
    pub fn new(bundle: &Bundle, bodies: &SharedRecords, field: Field) -> Self {
        let motion = [bodies.gather::<F>(&bundle.slots[0], field), bodies.gather::<F>(&bundle.slots[1], field)];
        let mut closing = bundle.normal.load().dot(motion[1].linear - motion[0].linear);
        if let Field::Velocity = field {
            closing -= bundle.target_speed.load();
        }
        Self { motion, closing, pushed: F::zero() }
    }

    /// The rate at which a row's gap grows; or, on displacements, how much it has grown.
    #[inline(always)]
    pub fn along(&self, row: &Row) -> F {
        self.closing + row.turning(&self.motion)
    }

    #[inline(always)]
    pub fn apply(&mut self, bundle: &Bundle, row: &Row, impulse: F) {
        // The products with the inertia come first: they do not wait on the impulse.
        let first = bundle.inverse_inertia[0].load() * row.arms[0].load::<F>();
        let second = bundle.inverse_inertia[1].load() * row.arms[1].load::<F>();
        self.motion[0].angular -= first * impulse;
        self.motion[1].angular += second * impulse;
        self.closing += bundle.linear_response.load::<F>() * impulse;
        self.pushed += impulse;
    }

    /// Sets a row's impulse for the substep, within its limits, and applies the change.
    #[inline(always)]
    fn settle(&mut self, bundle: &Bundle, row: &mut Row, wanted: F) -> F {
        let impulse = wanted.within(F::zero(), bundle.max_impulse.load());
        self.apply(bundle, row, impulse - row.impulse.load());
        row.impulse = impulse.store();
        impulse
    }

    #[inline(always)]
    pub fn end(mut self, bundle: &Bundle) -> [Motion<F>; 2] {
        bundle.push(&mut self.motion, bundle.normal.load() * self.pushed);
        self.motion
    }
}

impl Friction {
    /// The second surface's velocity over the first's, along each tangent, less the target.
    #[inline(always)]
    pub(super) fn slip<F: Lanes>(&self, [a, b]: &[Motion<F>; 2]) -> [F; 2] {
        let first = a.linear + a.angular.cross(self.anchors[0].load());
        let relative = b.linear + b.angular.cross(self.anchors[1].load()) - first;
        [
            relative.dot(self.tangents[0].load()) - self.target[0].load(),
            relative.dot(self.tangents[1].load()) - self.target[1].load(),
        ]
    }

    #[inline(always)]
    pub(super) fn in_world<F: Lanes>(&self, s: F, t: F) -> Vec3<F> {
        self.tangents[0].load() * s + self.tangents[1].load() * t
    }
}

impl Bundle {
    #[inline(always)]
    pub(super) fn scatter<F: Lanes>(&self, bodies: &SharedRecords, field: Field, [a, b]: [Motion<F>; 2]) {
        bodies.scatter(&self.slots[0], field, a);
        bodies.scatter(&self.slots[1], field, b);
    }

    /// Applies an impulse at the patch's centre, and a pure angular one.
    #[inline(always)]
    fn grip<F: Lanes>(&self, velocity: &mut [Motion<F>; 2], impulse: Vec3<F>, torque: Vec3<F>) {
        let anchors = &self.friction.anchors;
        self.push(velocity, impulse);
        self.turn(velocity, anchors[0].load().cross(impulse) + torque, anchors[1].load().cross(impulse) + torque);
    }

    #[inline(always)]
    pub(super) fn warm_start<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, _: &Stage) {
        let mut walk = Walk::<F>::new(self, bodies, Field::Velocity);
        for row in rows {
            walk.apply(self, row, row.impulse.load());
        }
        let (mut velocity, friction) = (walk.end(self), &self.friction);
        let mut torque = self.normal.load::<F>() * friction.twist.load();
        if self.rolls {
            torque += self.rolling.load();
        }
        self.grip(&mut velocity, friction.in_world(friction.impulse[0].load(), friction.impulse[1].load()), torque);
        self.scatter(bodies, Field::Velocity, velocity);
    }

    /// Backward Euler on a spring of frequency ω and damping ratio ζ gives the impulse
    /// `share * (old impulse - mass * (speed + rate * gap))`, with `rate = ω / (2ζ + hω)`, `share = a / (1 + a)` and
    /// `a = hω (2ζ + hω)`. A point that stands clear is instead allowed just to close its gap within the substep.
    #[inline(always)]
    pub(super) fn spring<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, stage: &Stage) {
        let is_stiff = self.stiffening.load::<F>().is_gt(F::one());
        let [soft, stiff] = [1.0, 2.0].map(|stiffening| {
            let (omega, damping) = (stage.stiffness * stiffening, 2.0 * DAMPING_RATIO / stiffening);
            let a = stage.h * omega * (damping + stage.h * omega);
            (omega / (damping + stage.h * omega), a / (1.0 + a))
        });
        let rate = F::select(is_stiff, F::splat(stiff.0), F::splat(soft.0));
        let share = F::select(is_stiff, F::splat(stiff.1), F::splat(soft.1));

        let mut walk = Walk::<F>::new(self, bodies, Field::Velocity);
        for row in rows {
            let gap = row.gap.load::<F>();
            let is_clear = gap.is_gt(F::zero());
            let (bias, share) =
                (gap * F::select(is_clear, F::splat(1.0 / stage.h), rate), F::select(is_clear, F::one(), share));
            let mass = row.mass.load::<F>() * share;
            let wanted = (row.impulse.load::<F>() * share - mass * bias) - mass * walk.along(row);
            walk.settle(self, row, wanted);
        }
        self.scatter(bodies, Field::Velocity, walk.end(self));
    }

    #[inline(always)]
    pub(super) fn relax<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, stage: &Stage) {
        let moved = Walk::<F>::new(self, bodies, Field::Displacement);
        for row in rows.iter_mut() {
            row.gap = (row.start.load::<F>() + moved.along(row)).store();
        }
        let mut walk = Walk::<F>::new(self, bodies, Field::Velocity);
        let (mut load, mut leverage) = (F::zero(), F::zero());
        for row in rows {
            let (mass, bias) =
                (row.mass.load::<F>(), row.gap.load::<F>().at_least(F::zero()) * F::splat(1.0 / stage.h));
            let wanted = (row.impulse.load::<F>() - mass * bias) - mass * walk.along(row);
            let impulse = walk.settle(self, row, wanted);
            row.total = (row.total.load::<F>() + impulse).store();
            (load, leverage) = (load + impulse, leverage + impulse * row.lever.load());
        }
        let mut velocity = walk.end(self);
        if self.rolls {
            self.resist_rolling(&mut velocity, load);
        }
        self.resist_sliding(&mut velocity, load, leverage);
        self.scatter(bodies, Field::Velocity, velocity);
    }

    #[inline(always)]
    fn resist_sliding<F: Lanes>(&mut self, velocity: &mut [Motion<F>; 2], load: F, leverage: F) {
        let (normal, coefficient) = (self.normal.load::<F>(), self.friction.coefficient.load::<F>());
        let (old_twist, twist_limit) = (self.friction.twist.load::<F>(), coefficient * leverage);
        let spin = normal.dot(velocity[1].angular - velocity[0].angular);
        let twist = (old_twist - self.friction.twist_mass.load::<F>() * spin).within(-twist_limit, twist_limit);
        velocity[0].angular -= self.inverse_inertia[0].load() * normal * (twist - old_twist);
        velocity[1].angular += self.inverse_inertia[1].load() * normal * (twist - old_twist);

        let friction = &mut self.friction;
        let ([slip_s, slip_t], [ss, tt, st]) = (friction.slip(velocity), &friction.mass);
        let (old_s, old_t) = (friction.impulse[0].load::<F>(), friction.impulse[1].load::<F>());
        let s = old_s - (ss.load::<F>() * slip_s + st.load::<F>() * slip_t);
        let t = old_t - (st.load::<F>() * slip_s + tt.load::<F>() * slip_t);
        let within_cone = (coefficient * load / (s * s + t * t).sqrt()).at_most(F::one());
        let (s, t) = (s * within_cone, t * within_cone);
        friction.twist = twist.store();
        friction.impulse = [s.store(), t.store()];
        friction.total = [(friction.total[0].load::<F>() + s).store(), (friction.total[1].load::<F>() + t).store()];
        let (change, anchors) = (friction.in_world(s - old_s, t - old_t), &self.friction.anchors);
        self.push(velocity, change);
        self.turn(velocity, anchors[0].load().cross(change), anchors[1].load().cross(change));
    }

    #[inline(always)]
    fn resist_rolling<F: Lanes>(&mut self, velocity: &mut [Motion<F>; 2], load: F) {
        // The trace is at least the response about any axis, so this never overshoots, whatever is locked.
        let response = (self.inverse_inertia[0].load::<F>() + self.inverse_inertia[1].load()).diagonal();
        let (old, mass) = (self.rolling.load::<F>(), (response.x + response.y + response.z).recip_or_zero());
        let torque =
            (old - (velocity[1].angular - velocity[0].angular) * mass).capped(self.rolling_arm.load::<F>() * load);
        self.rolling = torque.store();
        self.turn(velocity, torque - old, torque - old);
    }
}
