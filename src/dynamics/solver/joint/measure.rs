//! Brings a bundle's arms, gaps, directions and masses to where the bodies now are.

use super::{JointBundle, JointRow, JointScope, linear};
use crate::base::math::{Quat, Sym3, Vec3};
use crate::base::simd::Lanes;
use crate::dynamics::solver::records::Motion;
use crate::dynamics::tolerances::{
    ALIGNED_ANGLE_SQUARED, JOINT_REGULARIZATION, ROW_STRIDES, SHARPEST_TURN, WHIRLING_TURN,
};
use crate::state::joint::{Gauge, Posture};

/// The velocity at the end of `arm` for an impulse there, through turning alone: -[arm]× I⁻¹ [arm]×.
#[inline(always)]
pub(super) fn turning_response<F: Lanes>(m: Sym3<F>, Vec3 { x, y, z }: Vec3<F>) -> Sym3<F> {
    let first = Vec3::new(m.xy * z - m.xz * y, m.yy * z - m.yz * y, m.yz * z - m.zz * y);
    let second = Vec3::new(m.xz * x - m.xx * z, m.yz * x - m.xy * z, m.zz * x - m.xz * z);
    Sym3 {
        xx: first.y * z - first.z * y,
        yy: second.z * x - second.x * z,
        zz: (m.xx * y - m.xy * x) * y - (m.xy * y - m.yy * x) * x,
        xy: first.z * x - first.x * z,
        xz: first.x * y - first.y * x,
        yz: second.x * y - second.y * x,
    }
}

/// An arm whose end has moved by `shift`, but not out of the plane that it makes with its load. That would turn the
/// body about the arm, where nothing resists, and a link would spin for ever on the sag of its joints.
#[inline(always)]
fn shifted_arm<F: Lanes>(arm: Vec3<F>, shift: Vec3<F>, load: Vec3<F>) -> Vec3<F> {
    let (normal, along) = (load.cross(arm), load.dot(arm));
    let square = normal.length_squared() + along * along * F::splat(ALIGNED_ANGLE_SQUARED);
    arm + shift - normal * (shift.dot(normal) * square.recip_or_zero())
}

/// The square of a spin, as far as its axis passes within `slop` of the end of `arm`, as a rotor's does.
#[inline(always)]
fn balanced_spin<F: Lanes>(spin: Vec3<F>, arm: Vec3<F>, slop: f32) -> F {
    let (square, near) = (spin.length_squared(), spin.length_squared() * F::splat(slop * slop));
    square * (near * (near + spin.cross(arm).length_squared()).recip_or_zero())
}

impl JointBundle {
    /// Measures again, and notes what that leaves each body owed.
    ///
    /// The integrator warm starts a substep by repeating each body's last change of velocity. The joint's impulse has
    /// turned with the bodies meanwhile, so it owes them the difference between what it would give now and what it
    /// gave.
    #[inline(always)]
    pub(super) fn follow<F: Lanes>(
        &mut self,
        rows: &mut [JointRow],
        velocity: &[Motion<F>; 2],
        scope: &JointScope,
    ) -> Motion<F> {
        let old = self.impulse::<F>(rows);
        let given = [self.change(0, old).angular, self.change(1, old).angular];
        if !rows.is_empty() {
            let relative = self.relative(velocity);
            for row in rows.iter_mut() {
                row.curvature = row.along(&relative).store();
            }
        }
        self.measure::<F>(rows, velocity, scope);
        self.widest = self.widest.load::<F>().at_least(self.gap.load::<F>().length_squared()).store();
        self.set_curvature(velocity, scope.context.h);
        if !rows.is_empty() {
            let relative = self.relative(velocity);
            for row in rows.iter_mut() {
                let change = row.along(&relative) - row.curvature.load();
                let speed =
                    if row.coordinate.is_angular() { relative.angular } else { relative.linear }.length_squared();
                let is_smooth = (change * change).is_lt(speed * F::splat(SHARPEST_TURN * SHARPEST_TURN));
                row.curvature = (change * F::splat(0.5)).masked(is_smooth).store();
                row.hidden = (row.hidden.load::<F>() - row.reel.load::<F>() * F::splat(scope.context.h)).store();
            }
        }
        let new = self.impulse::<F>(rows);
        self.owed_spin =
            [(self.change(0, new).angular - given[0]).store(), (self.change(1, new).angular - given[1]).store()];
        if !rows.is_empty() {
            self.frames.owed_impulse = (new.linear - old.linear).store();
        }
        new
    }

    /// An anchor moves on an arc, while its body moves on a chord. So a joint that stays closed leaves its tangent at
    /// -κ, where κ is half a substep of the centripetal acceleration, and comes in to the next at +κ. Holding those
    /// speeds in place of zero does no work, so what is whirled keeps its energy. A row's κ is half the change of its
    /// speed.
    #[inline(always)]
    pub(super) fn set_curvature<F: Lanes>(&mut self, [a, b]: &[Motion<F>; 2], h: f32) {
        let first = a.angular.cross(a.angular.cross(self.arms[0].load()));
        let second = b.angular.cross(b.angular.cross(self.arms[1].load()));
        self.curvature = ((second - first) * F::splat(0.5 * h)).store();
    }

    #[inline(always)]
    pub(super) fn measure<F: Lanes>(&mut self, rows: &mut [JointRow], velocity: &[Motion<F>; 2], scope: &JointScope) {
        let (a, b) = (scope.attitudes.gather::<F>(&self.slots[0]), scope.attitudes.gather::<F>(&self.slots[1]));
        let inertias = [
            scope.bodies.responses::<F>(&self.slots[0]).inverse_mass.angular,
            scope.bodies.responses::<F>(&self.slots[1]).inverse_mass.angular,
        ];
        let mut arms = [a.turn.rotate(self.first_arms[0].load()), b.turn.rotate(self.first_arms[1].load())];
        let gap = self.first_offset.load() + (b.shift - a.shift) + (arms[1] - arms[0]);
        let has_point_constraint = self.has_point.load::<F>().is_gt(F::zero());
        // Both bodies are pushed at one point, which keeps their angular momentum. A point constraint's is nearer the
        // heavier body's anchor, unless the other is a rotor, and would be flung round that point ever wider. Linear
        // axes turn with the first body, so it is pushed where the second anchor has slid to.
        let (share, load) = (self.inverse_masses.share_of_first::<F>(), self.point_impulse.load::<F>());
        let calm = F::splat((WHIRLING_TURN / scope.context.h) * (WHIRLING_TURN / scope.context.h));
        let slop = scope.context.tuning.slop;
        let spins =
            [balanced_spin(velocity[0].angular, arms[0], slop), balanced_spin(velocity[1].angular, arms[1], slop)];
        let share = (share * calm + spins[1]) / (calm + spins[0] + spins[1]);
        let offset = gap * F::select(has_point_constraint, share, F::one());
        arms = [shifted_arm(arms[0], offset, load), shifted_arm(arms[1], offset - gap, load)];
        self.arms = [arms[0].store(), arms[1].store()];
        self.inverse_inertia = [inertias[0].store(), inertias[1].store()];
        self.gap = gap.store();

        let response = self.inverse_masses.sum::<F>()
            + turning_response(inertias[0], arms[0])
            + turning_response(inertias[1], arms[1]);
        let floor = Sym3::uniform(response.trace() * F::splat(JOINT_REGULARIZATION));
        self.point_effective_mass = ((response + floor).inverse() * self.has_point.load::<F>()).store();
        if !rows.is_empty() {
            self.read_rows(rows, [a.turn * self.frames.first[0].load(), b.turn * self.frames.first[1].load()], gap);
            self.eliminate::<F>(rows);
        }
    }

    #[inline(always)]
    fn read_rows<F: Lanes>(&mut self, rows: &mut [JointRow], frames: [Quat<F>; 2], gap: Vec3<F>) {
        let (axes, last_twist) = (frames[0].to_matrix(), self.frames.twist.load::<F>());
        let posture = Posture::new(axes.transposed() * gap, frames[0].inverse() * frames[1], last_twist);
        let counts_turns = self.frames.counts_turns.load::<F>().is_gt(F::zero());
        self.frames.twist = F::select(counts_turns, posture.angles[0].value, last_twist).store();
        let Gauge { distance_axes, cone_center, cone_scale, slerp_target: [x, y, z, w] } = &self.frames.gauge;
        let gauge = Gauge {
            distance_axes: distance_axes.load::<F>(),
            cone_center: [cone_center[0].load(), cone_center[1].load()],
            cone_scale: [cone_scale[0].load(), cone_scale[1].load()],
            slerp_target: [x.load(), y.load(), z.load(), w.load()],
        };
        for row in rows {
            let (reading, is_present) =
                (posture.read(row.coordinate, &gauge), row.presence.load::<F>().is_gt(F::zero()));
            row.value = reading.value.masked(is_present).store();
            row.direction = (axes * reading.direction).masked(is_present).store();
        }
    }

    /// Gives each row its response and mass with the point constraint and the earlier locks holding.
    #[inline(always)]
    fn eliminate<F: Lanes>(&self, rows: &mut [JointRow]) {
        let inertias = self.inverse_inertia[0].load::<F>() + self.inverse_inertia[1].load();
        let scales = [self.inverse_masses.sum::<F>().trace(), inertias.trace()];
        for index in 0..rows.len() {
            let (earlier, rest) = rows.split_at_mut(index);
            let (row, mut unit) = (&mut rest[0], linear(Vec3::<F>::zero()));
            row.add_to(&mut unit, F::one());
            let mut response = self.response(unit);
            let scale = scales[usize::from(row.coordinate.is_angular())] * row.direction.load::<F>().length_squared();
            let unheld = row.along(&response);
            let floor = (unheld + scale) * F::splat(JOINT_REGULARIZATION);
            response = response - self.response(linear(self.point_effective_mass.load() * response.linear));
            for lock in &earlier[..index.min(self.pattern.locks())] {
                response = response - lock.response.load() * (lock.along(&response) * lock.mass.load());
            }
            row.response = response.store();
            row.mass = (row.along(&response).at_least(F::zero()) + floor).recip_or_zero().store();
            // A body that is swung on a long arm is pulled round faster than it turns, by the root of this ratio.
            let turn = F::splat(0.5) / (row.mass.load::<F>() * unheld).sqrt();
            let turn = turn.within(F::splat(ROW_STRIDES[0]), F::splat(ROW_STRIDES[1]));
            row.stride = if row.coordinate.is_angular() { turn } else { F::splat(f32::INFINITY) }.store();
        }
    }
}
